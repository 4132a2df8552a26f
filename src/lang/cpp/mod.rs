//! The C and C++ front end.
//!
//! `lexer` and `split` make the skeleton. To parse an item, `tidy` rewrites its tokens into text
//! that the grammar takes, `tree` parses that, `lower` turns the tree into [`Syntax`], and `loose`
//! reads whatever was left out.

mod abridge;
mod clauses;
mod conditionals;
mod directives;
mod expander;
mod grammar;
mod head;
mod keywords;
mod lexer;
mod loose;
mod lower;
mod macros;
mod parse;
mod predicates;
mod run;
mod shape;
mod split;
mod standard;
mod tables;
mod tidy;
mod tree;
mod variables;

pub use clauses::Clause;
pub use expander::{Expansion, Refusal, expand};
pub use keywords::is_macro_shaped;
pub use macros::Macro;
pub use standard::{is_standard_header, is_standard_name};
pub use variables::{Variable, likely_variables};

use super::{
    Access, Cause, Dialect, Facts, FrontEnd, ItemId, Limits, Problem, Skeleton, Span, Syntax, Text, Tier, Token,
    TokenKind,
};
use crate::lang::Interned;
use crate::lang::conditions::Tests;

/// What a declaration stands in, which decides what its shape means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Context {
    File,
    Namespace,
    Record(Interned, Access),
    Enum,
}

impl Context {
    pub(super) fn class(self) -> Option<Interned> {
        match self {
            Context::Record(name, _) => Some(name),
            _ => None,
        }
    }
}

pub(super) fn readings(text: &Text, span: Span, dialect: Dialect) -> Vec<Vec<Token<'_>>> {
    conditionals::readings(&lexer::lex(text.bytes(), span, dialect).tokens).0
}

pub(super) struct Cpp;

impl FrontEnd for Cpp {
    fn skeleton(&self, text: &Text, dialect: Option<Dialect>, context: Context, limits: Limits) -> Skeleton {
        let mut lexed = lexer::lex(text.bytes(), text.whole(), dialect.unwrap_or(Dialect::Cpp));
        let mut skeleton =
            Skeleton { dialect: dialect.unwrap_or_else(|| keywords::dialect_of(&lexed.tokens)), ..Skeleton::default() };
        if dialect.is_none() && skeleton.dialect == Dialect::C {
            let reserved = lexed
                .tokens
                .iter_mut()
                .filter(|token| matches!(token.kind, TokenKind::Keyword(_)) || token.text == b"restrict");
            reserved.for_each(|token| token.kind = keywords::classify(token.text, Dialect::C));
        }
        let conflict = memchr::memmem::find_iter(text.bytes(), b"<<<<<<< ")
            .map(|at| at as u32)
            .find(|&at| text.position(at).1 == 1 && lexed.tokens.binary_search_by_key(&at, |token| token.at).is_ok());
        skeleton.problems.extend(conflict.map(|at| Problem { at, cause: Cause::ConflictMarker }));
        skeleton.problems.extend(lexed.unclosed_comment.map(|at| Problem { at, cause: Cause::Unclosed }));
        split::split(text.bytes(), lexed.tokens, context, limits.nesting, &mut skeleton);
        skeleton
    }

    fn parse(&self, facts: &Facts, item: ItemId, tier: Tier) -> Syntax {
        parse::parse(facts, item, tier)
    }

    fn clauses<'a>(&self, facts: &'a Facts, item: ItemId) -> Option<Vec<Clause<'a>>> {
        clauses::of(facts, item)
    }

    fn parse_abridged(&self, facts: &Facts, item: ItemId, wanted: &[Span]) -> Option<Syntax> {
        parse::parse_abridged(facts, item, wanted)
    }

    fn tests(&self, head: &[Token]) -> Tests {
        predicates::of(head)
    }

    /// Tokens cut at `;`, braces and directives.
    fn statements<'a>(&self, text: &'a Text, span: Span, dialect: Dialect) -> Vec<Vec<Token<'a>>> {
        let tokens = lexer::lex(text.bytes(), span, dialect).tokens;
        let pieces = tokens.chunk_by(|one, next| !one.is_directive() && !next.is_directive());
        let pieces = pieces.flat_map(|piece| piece.split(|token| matches!(token.text, b";" | b"{" | b"}")));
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

    fn tokens<'a>(&self, text: &'a Text, span: Span, dialect: Dialect) -> Vec<Token<'a>> {
        let tokens = lexer::lex(text.bytes(), span, dialect).tokens;
        if !tokens.iter().any(Token::is_directive) {
            return tokens;
        }
        tokens
            .into_iter()
            .flat_map(|token| if token.is_directive() { lexer::lex_directive(token, dialect) } else { vec![token] })
            .collect()
    }
}
