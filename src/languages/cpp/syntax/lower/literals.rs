//! The built-in types that keywords and literals have.

use crate::languages::cpp::syntax::integers::integer;
use crate::languages::cpp::syntax::item_tree::Term;
use crate::languages::cpp::syntax::run::Run;
use crate::model::{Interned, Keyword, TokenKind};

/// One name for every spelling of the type that starts here: `long unsigned int` is `unsigned
/// long`.
pub fn builtin(run: &Run, start: usize) -> Interned {
    let words = || {
        (start..)
            .take_while(|&i| matches!(run.keyword(i), Some(Keyword::Builtin | Keyword::Specifier)))
            .filter(|&i| run.keyword(i) == Some(Keyword::Builtin))
            .map(|i| run.text(i))
    };
    let count = |word: &[u8]| words().filter(|text| *text == word).count();
    let base = words()
        .find(|text| {
            !matches!(
                *text,
                b"signed" | b"__signed__" | b"unsigned" | b"long" | b"int"
            )
        })
        .unwrap_or(b"int");
    let size = match (base, count(b"long")) {
        (b"int", 0) => "int",
        (b"int", 1) => "long",
        (b"int", _) | (b"__int64", _) => "long long",
        (b"double", 1) => "long double",
        (b"char", _) if count(b"signed") + count(b"__signed__") > 0 => "signed char",
        (b"_Bool", _) => "bool",
        _ => str::from_utf8(base).unwrap_or_default(),
    };
    if count(b"unsigned") > 0 {
        Interned::new(&format!("unsigned {size}"))
    } else {
        Interned::new(size)
    }
}

pub fn literal(run: &Run, i: usize) -> Term {
    let text = run.text(i);
    let character = || match text {
        [b'L', ..] => "wchar_t",
        [b'u', b'8', ..] => "char",
        [b'u', ..] => "char16_t",
        [b'U', ..] => "char32_t",
        _ => "char",
    };
    let ty = match (run.kind(i), text) {
        (TokenKind::String, [.., b'"']) => {
            return Term::String {
                character: Interned::new(character()),
            };
        }
        (_, b"nullptr") => return Term::Null,
        (TokenKind::Char, _) => Some(character()),
        (TokenKind::Number, _) => number(text),
        (_, b"true" | b"false") => Some("bool"),
        _ => None,
    };
    // Longer values never tell specialisations apart, and are not worth keeping.
    let spelling = if text.len() <= 5 {
        run.name(i)
    } else {
        Interned::default()
    };
    ty.map_or(Term::Unknown, |ty| Term::Literal {
        ty: Interned::new(ty),
        spelling,
    })
}

/// `None` for a user-defined literal, and for one so large that its type depends on the platform.
fn number(text: &[u8]) -> Option<&'static str> {
    let mut text = text.to_ascii_lowercase();
    text.retain(|&byte| byte != b'\'');
    if text.contains(&b'_') {
        return None;
    }
    let is_hex = text.starts_with(b"0x");
    let is_float = text.contains(&b'.') || text.contains(if is_hex { &b'p' } else { &b'e' });
    let digits = text.iter().rposition(|byte| {
        byte.is_ascii_digit() || *byte == b'.' || (is_hex && !is_float && byte.is_ascii_hexdigit())
    })?;
    let value = str::from_utf8(&text).ok().and_then(integer);
    let fits = |most: i64| value.is_some_and(|value| (0..=most).contains(&value));
    Some(match (is_float, &text[digits + 1..]) {
        (true, b"") => "double",
        (true, b"f") => "float",
        (true, b"l") => "long double",
        (false, b"") if fits(i32::MAX.into()) => "int",
        (false, b"") if text[0] == b'0' && fits(u32::MAX.into()) => "unsigned int",
        (false, b"u") if fits(u32::MAX.into()) => "unsigned int",
        (false, b"l" | b"z") => "long",
        (false, b"ul" | b"lu" | b"uz" | b"zu") => "unsigned long",
        (false, b"ll") => "long long",
        (false, b"ull" | b"llu") => "unsigned long long",
        _ => return None,
    })
}
