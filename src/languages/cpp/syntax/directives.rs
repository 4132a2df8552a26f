//! Reads preprocessor lines.

use bstr::ByteSlice;

use super::item_tree::{Base, NameUse, ROOT_SCOPE, Syntax, Term, Wants};
use super::keywords::Dialect;
use super::lexer::lex_directive;
use super::macros::Macro;
use super::skeleton::{Include, ItemKind, Skeleton};
use crate::model::{Directive, Interned, Span, Token, TokenKind};

/// The item that a directive stands for, and its name. An include is added to the skeleton.
pub fn read(
    token: Token,
    guard: Option<Span>,
    skeleton: &mut Skeleton,
) -> Option<(ItemKind, Interned)> {
    let in_guard = guard.is_some_and(|guard| guard.contains(token.at));
    let operand = || {
        lex_directive(token, skeleton.dialect)
            .get(2)
            .map(Token::word)
    };
    match token.kind {
        TokenKind::Directive(Directive::Define) => {
            Some((ItemKind::Macro { guard: in_guard }, operand()?))
        }
        TokenKind::Directive(Directive::Undef) => Some((ItemKind::Undef, operand()?)),
        TokenKind::Directive(Directive::If | Directive::Else) if !in_guard => {
            Some((ItemKind::Condition, Interned::default()))
        }
        TokenKind::Directive(Directive::Include) => match include(token) {
            Some(include) => {
                skeleton.includes.push(include);
                None
            }
            None => Some((ItemKind::Condition, Interned::default())),
        },
        _ => None,
    }
}

/// True if the directive counts for the file even where it stands inside a declaration.
pub fn matters_inside_code(token: &Token) -> bool {
    matches!(
        token.kind,
        TokenKind::Directive(Directive::Define | Directive::Undef | Directive::Include)
    )
}

pub fn is_pragma_once(token: &Token) -> bool {
    token.kind == TokenKind::Directive(Directive::Other)
        && matches!(
            &lex_directive(*token, Dialect::C)[..],
            [_, pragma, once, ..] if pragma.text == b"pragma" && once.text == b"once"
        )
}

fn include(token: Token) -> Option<Include> {
    let open = token.text.find_byteset(b"<\"")?;
    let angled = token.text[open] == b'<';
    let rest = &token.text[open + 1..];
    let path = rest[..rest.find_byte(if angled { b'>' } else { b'"' })?]
        .to_str_lossy()
        .replace('\\', "/");
    Some(Include {
        path,
        angled,
        at: token.at + open as u32 + 1,
        parent: None,
        context: None,
    })
}

/// From the `#ifndef` to the end of the `#define` that guard a header against a second inclusion.
pub fn include_guard(tokens: &[Token], dialect: Dialect) -> Option<Span> {
    let leading = tokens
        .iter()
        .take_while(|token| token.is_directive())
        .count();
    tokens[..leading]
        .windows(2)
        .enumerate()
        .take(8)
        .find_map(|(nth, pair)| {
            let (test, definition) = (
                lex_directive(pair[0], dialect),
                Macro::read(lex_directive(pair[1], dialect))?,
            );
            let mut tested = test
                .iter()
                .skip(1)
                .map(|token| token.text)
                .filter(|text| !matches!(*text, b"(" | b")" | b"if" | b"defined"));
            let tests_name = matches!(tested.next(), Some(b"ifndef" | b"!"))
                && tested.eq([definition.name.text]);
            let is_flag = definition.parameters.is_none()
                && definition
                    .body
                    .iter()
                    .all(|token| token.text == b"1" || token.text == definition.name.text);
            let has_contents = tokens
                .get(nth + 2)
                .is_some_and(|next| next.kind != TokenKind::Directive(Directive::EndIf));
            (tests_name && is_flag && (has_contents || tokens.len() == 3))
                .then(|| Span::new(pair[0].at, pair[1].end()))
        })
}

/// Adds the macros that a condition names.
pub fn add_macro_uses(directive: Token, dialect: Dialect, syntax: &mut Syntax) {
    if !matches!(
        directive.kind,
        TokenKind::Directive(Directive::If | Directive::Else | Directive::Include)
    ) {
        return;
    }
    let tokens = lex_directive(directive, dialect);
    let in_header_name = |nth: usize| {
        tokens[..nth]
            .iter()
            .rev()
            .take_while(|token| token.text != b")")
            .any(|token| {
                token.text.starts_with(b"__has_")
                    || (token.text == b"<"
                        && directive.kind == TokenKind::Directive(Directive::Include))
            })
    };
    for (_, token) in
        tokens.iter().enumerate().skip(2).filter(|&(nth, token)| {
            token.is_word() && token.text != b"defined" && !in_header_name(nth)
        })
    {
        syntax.add_term(Term::Name(NameUse {
            wants: Wants::Macro,
            ..NameUse::new(token.word(), token.at, ROOT_SCOPE, Base::Plain)
        }));
    }
}
