//! Rewrites the macros with which COM declares interfaces into the C++ that they stand for. They are
//! a platform's standard, and come from headers outside the snapshot.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::keywords::{Dialect, classify, is_macro_shaped};
use crate::model::{Token, TokenKind};

/// Each pattern, and what each of its tokens becomes. `$` is an argument and `-` is nothing.
const MACROS: [(&str, &str); 9] = [
    ("DECLARE_INTERFACE ( $ )", "struct - $ -"),
    ("DECLARE_INTERFACE_ ( $ , $ )", "struct - $ : $ -"),
    ("DECLARE_INTERFACE_IID ( $ , $ )", "struct - $ - - -"),
    (
        "DECLARE_INTERFACE_IID_ ( $ , $ , $ )",
        "struct - $ : $ - - -",
    ),
    ("MIDL_INTERFACE ( $ )", "struct - - -"),
    ("STDMETHOD ( $ )", "virtual+long - $ -"),
    ("STDMETHOD_ ( $ , $ )", "virtual - $ - $ -"),
    ("IFACEMETHOD ( $ )", "virtual+long - $ -"),
    ("IFACEMETHOD_ ( $ , $ )", "virtual - $ - $ -"),
];

/// These words mean something else in a text that uses none of the above.
const IN_METHODS: [(&str, &str); 3] = [
    ("( THIS )", "( - )"),
    ("( THIS_", "( -"),
    ("PURE ;", "=+0 ;"),
];

/// A text that uses any of them holds one of these.
static SIGNS: LazyLock<[Finder; 2]> = LazyLock::new(|| ["METHOD", "_INTERFACE"].map(Finder::new));
static INTERFACE: LazyLock<Finder> = LazyLock::new(|| Finder::new("interface "));

/// `tokens` are those of `text`.
pub fn rewrite<'a>(text: &[u8], tokens: &mut Vec<Token<'a>>, dialect: Dialect) {
    if INTERFACE.find(text).is_some() {
        for i in 0..tokens.len() {
            if is_interface_keyword(tokens, i) {
                tokens[i] = made("struct", tokens[i].at, dialect);
            }
        }
    }
    let is_macro = |token: &Token| {
        is_macro_shaped(token.text) && MACROS.iter().any(|&(pattern, _)| starts(pattern, token))
    };
    if SIGNS.iter().all(|sign| sign.find(text).is_none()) || !tokens.iter().any(is_macro) {
        return;
    }
    let (mut rest, mut rewritten) = (tokens.as_slice(), Vec::with_capacity(tokens.len()));
    while let Some(first) = rest.first() {
        let mut candidates = MACROS
            .iter()
            .chain(&IN_METHODS)
            .filter(|&&(pattern, _)| starts(pattern, first));
        let (made, after) = candidates
            .find_map(|&(pattern, result)| replace(rest, pattern, result, dialect))
            .unwrap_or_else(|| (vec![*first], &rest[1..]));
        rewritten.extend(made);
        rest = after;
    }
    *tokens = rewritten;
}

fn starts(pattern: &str, token: &Token) -> bool {
    pattern
        .as_bytes()
        .strip_prefix(token.text)
        .is_some_and(|rest| rest.starts_with(b" "))
}

/// `interface IName {`, `interface IName : IBase` or `typedef interface IName`.
fn is_interface_keyword(tokens: &[Token], i: usize) -> bool {
    let text = |i: usize| tokens.get(i).map_or(&b""[..], |token| token.text);
    if text(i) != b"interface" || !tokens.get(i + 1).is_some_and(Token::is_word) {
        return false;
    }
    match text(i.wrapping_sub(1)) {
        b"@" | b"(" | b"struct" | b"class" => false,
        b"typedef" => text(i + 2) != b";",
        _ => matches!(text(i + 2), b":" | b"{") || text(i + 1).starts_with(b"DECLSPEC_"),
    }
}

/// What the first tokens become if they match a pattern, and the tokens after them.
fn replace<'t, 'a>(
    mut tokens: &'t [Token<'a>],
    pattern: &'static str,
    result: &'static str,
    dialect: Dialect,
) -> Option<(Vec<Token<'a>>, &'t [Token<'a>])> {
    let mut replaced = Vec::new();
    for (wanted, becomes) in pattern.split(' ').zip(result.split(' ')) {
        let length = match wanted {
            "$" => argument_length(tokens)?,
            _ => (tokens.first()?.text == wanted.as_bytes()).then_some(1)?,
        };
        let matched;
        (matched, tokens) = tokens.split_at(length);
        match becomes {
            "-" => {}
            _ if becomes == wanted => replaced.extend(matched),
            _ => replaced.extend(
                becomes
                    .split('+')
                    .zip(matched[0].at..)
                    .map(|(text, at)| made(text, at, dialect)),
            ),
        }
    }
    Some((replaced, tokens))
}

fn argument_length(tokens: &[Token]) -> Option<usize> {
    const LONGEST: usize = 32;
    let mut depth = 0;
    tokens.iter().take(LONGEST).position(|token| {
        let is_end = depth == 0 && matches!(token.text, b"," | b")");
        depth += i32::from(token.text == b"(") - i32::from(token.text == b")");
        is_end
    })
}

fn made(text: &'static str, at: u32, dialect: Dialect) -> Token<'static> {
    let kind = match text.as_bytes()[0] {
        b'0' => TokenKind::Number,
        b'a'..=b'z' => classify(text.as_bytes(), dialect),
        _ => TokenKind::Punctuation,
    };
    Token {
        kind,
        text: text.as_bytes(),
        at,
    }
}
