//! Integer literals and arithmetic, for `#if` tests and for template arguments.

/// The value of a literal. `None` for anything else.
pub fn integer(spelling: &str) -> Option<i64> {
    let digits = spelling.trim_end_matches(['u', 'U', 'l', 'L']);
    match digits.as_bytes() {
        b"true" => Some(1),
        b"false" => Some(0),
        [b'0', b'x' | b'X', ..] => i64::from_str_radix(&digits[2..], 16).ok(),
        [b'0', b'b' | b'B', ..] => i64::from_str_radix(&digits[2..], 2).ok(),
        &[b'\'', letter, b'\''] => Some(letter.into()),
        [b'0', ..] => i64::from_str_radix(digits, 8).ok(),
        _ => digits.parse().ok(),
    }
}

pub fn unary(operator: &str, operand: i64) -> Option<i64> {
    match operator {
        "!" | "not" => Some(i64::from(operand == 0)),
        "-" => operand.checked_neg(),
        "+" => Some(operand),
        "~" => Some(!operand),
        _ => None,
    }
}

/// `None` stands for a value that is not known. `&&` and `||` may do without it.
pub fn binary(
    operator: &str,
    left: Option<i64>,
    right: impl FnOnce() -> Option<i64>,
) -> Option<i64> {
    let deciding = match operator {
        "||" | "or" => true,
        "&&" | "and" => false,
        _ => return arithmetic(operator, left?, right()?),
    };
    let decides = |side: Option<i64>| side.is_some_and(|value| (value != 0) == deciding);
    if decides(left) {
        return Some(deciding.into());
    }
    let right = right();
    if decides(right) {
        Some(deciding.into())
    } else {
        left.and(right).and(Some((!deciding).into()))
    }
}

fn arithmetic(operator: &str, left: i64, right: i64) -> Option<i64> {
    match operator {
        "==" => Some((left == right).into()),
        "!=" => Some((left != right).into()),
        "<" => Some((left < right).into()),
        ">" => Some((left > right).into()),
        "<=" => Some((left <= right).into()),
        ">=" => Some((left >= right).into()),
        "+" => left.checked_add(right),
        "-" => left.checked_sub(right),
        "*" => left.checked_mul(right),
        "/" => left.checked_div(right),
        "%" => left.checked_rem(right),
        "&" => Some(left & right),
        "|" => Some(left | right),
        "^" => Some(left ^ right),
        "<<" => left.checked_shl(right.try_into().ok()?),
        ">>" => left.checked_shr(right.try_into().ok()?),
        _ => None,
    }
}
