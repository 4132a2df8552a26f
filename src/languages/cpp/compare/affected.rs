//! Which uses a new signature may affect, as far as tokens tell.

use similar::{Algorithm, DiffTag};

use crate::languages::cpp::syntax::is_macro_shaped;
use crate::model::{Interned, Kind, Sides, Token, TokenKind, Uses, Version};

/// Those that depend on a function's exact type.
const BY_TYPE: Uses = Uses::MENTION.union(Uses::OVERRIDE);

pub fn by_new_signature(kind: Kind, versions: Sides<&Version>) -> Uses {
    if kind == Kind::Macro {
        return Uses::all();
    }
    let Sides { old, new } = versions.map(|version| &version.wording.signature);
    let position = |word: &str| old.iter().position(|other| *other == word);
    let mut affected = Uses::empty();
    for operation in similar::capture_diff_slices(Algorithm::Myers, old, new) {
        let (tag, gone, came) = operation.as_tag_tuple();
        let words = Sides::new(&old[gone.clone()], &new[came]);
        let is_past_template = position("template").is_none() || position(">") < Some(gone.start);
        affected |= if tag == DiffTag::Equal {
            Uses::empty()
        } else if let Some(uses) = by_specifiers(kind, versions.new.in_class, words) {
            uses
        } else if kind.is_function() && is_past_template && Some(gone.end) <= position("(") {
            Uses::CALL | BY_TYPE
        } else if kind.is_record() && is_past_template {
            // A class with other bases is still the class that its name stands for.
            Uses::empty()
        } else {
            Uses::all()
        };
    }
    affected
}

/// `None` unless all that went and came only says something about the declaration.
fn by_specifiers(kind: Kind, in_class: bool, words: Sides<&[Interned]>) -> Option<Uses> {
    let first = words.new.first().filter(|_| words.old.is_empty());
    if first.is_some_and(|first| *first == "=") && !words.new.contains(&",".into()) {
        // A default argument, or `= 0` and its kind.
        let is_deleted = words.new.contains(&"delete".into());
        return Some(if is_deleted {
            Uses::all()
        } else {
            Uses::OVERRIDE
        });
    }
    if let [[], only] | [only, []] = [words.old, words.new]
        && is_annotation(only)
    {
        return Some(by_annotation(words.new));
    }
    let is_constant_now = words.new.contains(&"constexpr".into());
    let gone = words.old.iter().map(|word| match &**word {
        "static" if in_class => None,
        "static" | "extern" | "inline" | "explicit" | "virtual" | "override" | "final"
        | "private" | "protected" => Some(Uses::empty()),
        "const" if is_constant_now => Some(Uses::empty()),
        _ => None,
    });
    let came = words.new.iter().map(|word| match &**word {
        "const" | "constexpr" if !kind.is_function() => Some(Uses::ASSIGNMENT),
        "const" => Some(BY_TYPE),
        "static" if in_class => Some(BY_TYPE),
        "static" => Some(Uses::ELSEWHERE),
        "noexcept" | "final" => Some(Uses::OVERRIDE),
        "constexpr" | "constinit" | "extern" | "inline" | "virtual" | "override" | "public" => {
            Some(Uses::empty())
        }
        _ => None,
    });
    gone.chain(came).collect()
}

/// An attribute, or a macro that is no parameter, as it has no comma beside it.
fn is_annotation(words: &[Interned]) -> bool {
    let is_marker = |word: &Interned| *word == "__attribute__" || is_macro_shaped(word.as_bytes());
    match words {
        [only] => is_marker(only),
        [first, second, .., last] if *second == "(" => is_marker(first) && *last == ")",
        [first, second, ..] => *first == "[" && *second == "[",
        [] => false,
    }
}

fn by_annotation(came: &[Interned]) -> Uses {
    let says = |signs: &[&str]| {
        let mut words = came.iter().map(|word| word.to_lowercase());
        words.any(|word| signs.iter().any(|sign| word.contains(sign)))
    };
    if says(&["deprecated"]) {
        Uses::all()
    } else if says(&["nodiscard", "result"]) {
        Uses::CALL_FOR_EFFECT
    } else {
        Uses::empty()
    }
}

pub fn manner_of_use(statement: &[Token], nth: usize) -> Uses {
    let (before, after) = (&statement[..nth], &statement[nth + 1..]);
    let next = after.first().map_or(&b""[..], |token| token.text);
    let is_assignment = next.ends_with(b"=") && !matches!(next, b"==" | b"!=" | b"<=" | b">=");
    let is_step = |text: &[u8]| matches!(text, b"++" | b"--");
    let follows_step = without_object(before)
        .last()
        .is_some_and(|last| is_step(last.text))
        && !matches!(next, b"." | b"->" | b"::" | b"[" | b"(");
    if is_assignment || is_step(next) || follows_step {
        return Uses::ASSIGNMENT;
    }
    if next != b"(" {
        return Uses::MENTION;
    }
    let rest = &after[group_length(after.iter())..];
    if rest.first().is_none_or(|token| token.text == b";")
        && ends_before_statement(without_object(before))
    {
        Uses::CALL_FOR_EFFECT
    } else {
        Uses::CALL
    }
}

/// Takes `a.b()->` or `ns::` off the end.
fn without_object<'s, 't>(mut tokens: &'s [Token<'t>]) -> &'s [Token<'t>] {
    while let [rest @ .., last] = tokens
        && matches!(last.text, b"." | b"->" | b"::")
    {
        tokens = rest;
        while tokens
            .last()
            .is_some_and(|last| matches!(last.text, b")" | b"]"))
        {
            tokens = &tokens[..tokens.len() - group_length(tokens.iter().rev())];
        }
        if let [rest @ .., last] = tokens
            && (last.kind == TokenKind::Word || last.text == b"this")
        {
            tokens = rest;
        }
    }
    tokens
}

/// True if what follows these tokens is a statement of its own, or is cast to `void`.
fn ends_before_statement(tokens: &[Token]) -> bool {
    match tokens.last().map(|last| last.text) {
        None | Some(b";" | b"{" | b"}" | b"else" | b"do") => true,
        Some(b":") => !tokens.iter().any(|token| token.text == b"?"),
        Some(b")") => {
            let (before, group) = tokens.split_at(tokens.len() - group_length(tokens.iter().rev()));
            matches!(group, [_, only, _] if only.text == b"void")
                || before
                    .last()
                    .is_some_and(|last| matches!(last.text, b"if" | b"for" | b"while"))
        }
        Some(_) => false,
    }
}

/// How many tokens the first bracket and its partner span, in either direction.
fn group_length<'s, 't: 's>(tokens: impl Iterator<Item = &'s Token<'t>>) -> usize {
    let (mut depth, mut length) = (0, 0);
    for token in tokens {
        length += 1;
        depth += match token.text {
            b"(" | b"[" => 1,
            b")" | b"]" => -1,
            _ => 0,
        };
        if depth == 0 {
            break;
        }
    }
    length
}
