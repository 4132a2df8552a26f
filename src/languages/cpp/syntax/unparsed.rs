//! The ways to read a text that need no parser.

use super::keywords::Dialect;
use super::skeleton::{Context, Skeleton};
use super::{conditionals, keywords, lexer, split};
use crate::model::{Cause, Limits, Problem, Span, Text, Token, TokenKind};

/// With no `dialect`, the text itself decides.
pub(super) fn skeleton(
    text: &Text,
    dialect: Option<Dialect>,
    context: Context,
    limits: Limits,
) -> Skeleton {
    let mut lexed = lexer::lex(text.bytes(), text.whole(), dialect.unwrap_or(Dialect::Cpp));
    let mut skeleton = Skeleton {
        dialect: dialect.unwrap_or_else(|| keywords::dialect_of(&lexed.tokens)),
        ..Skeleton::default()
    };
    if dialect.is_none() && skeleton.dialect == Dialect::C {
        for token in &mut lexed.tokens {
            if matches!(token.kind, TokenKind::Keyword(_)) || token.text == b"restrict" {
                token.kind = keywords::classify(token.text, Dialect::C);
            }
        }
    }
    let conflict = memchr::memmem::find_iter(text.bytes(), b"<<<<<<< ")
        .map(|at| at as u32)
        .find(|&at| {
            text.position(at).1 == 1
                && lexed
                    .tokens
                    .binary_search_by_key(&at, |token| token.at)
                    .is_ok()
        });
    skeleton.problems.extend(conflict.map(|at| Problem {
        at,
        cause: Cause::ConflictMarker,
    }));
    skeleton
        .problems
        .extend(lexed.unclosed_comment.map(|at| Problem {
            at,
            cause: Cause::UnclosedComment,
        }));
    skeleton
        .problems
        .extend(conditionals::unbalanced(&lexed.tokens));
    split::split(
        text.bytes(),
        lexed.tokens,
        context,
        limits.nesting,
        &mut skeleton,
    );
    skeleton
}

/// Tokens cut at `;`, braces and directives.
pub(super) fn statements<'a>(text: &'a Text, span: Span, dialect: Dialect) -> Vec<Vec<Token<'a>>> {
    let tokens = lexer::lex(text.bytes(), span, dialect).tokens;
    let pieces = tokens.chunk_by(|one, next| !one.is_directive() && !next.is_directive());
    let pieces =
        pieces.flat_map(|piece| piece.split(|token| matches!(token.text, b";" | b"{" | b"}")));
    pieces
        .filter_map(|piece| {
            Some(if piece.first()?.is_directive() {
                lexer::lex_directive(piece[0], dialect)
            } else {
                piece.to_vec()
            })
        })
        .collect()
}

pub(super) fn tokens<'a>(text: &'a Text, span: Span, dialect: Dialect) -> Vec<Token<'a>> {
    let tokens = lexer::lex(text.bytes(), span, dialect).tokens;
    if !tokens.iter().any(Token::is_directive) {
        return tokens;
    }
    tokens
        .into_iter()
        .flat_map(|token| {
            if token.is_directive() {
                lexer::lex_directive(token, dialect)
            } else {
                vec![token]
            }
        })
        .collect()
}

pub(super) fn readings(text: &Text, span: Span, dialect: Dialect) -> Vec<Vec<Token<'_>>> {
    conditionals::readings(&lexer::lex(text.bytes(), span, dialect).tokens).0
}
