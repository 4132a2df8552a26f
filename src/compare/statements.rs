//! The statements of an item, by which a reference is known again in another version.

use std::cell::OnceCell;
use std::sync::Arc;

use crate::languages::Codebase;
use crate::model::{FileId, Interned, Item, Token, hash_tokens};

/// Statements are told apart by so many of their first tokens.
const STATEMENT_TOKENS: usize = 256;

/// A statement may be huge, so its references share what is worked out about it.
pub struct Statements<'c>(Vec<Statement<'c>>);

struct Statement<'c> {
    tokens: Vec<Token<'c>>,
    words: OnceCell<Arc<[Interned]>>,
    hash: OnceCell<u64>,
}

impl<'c> Statements<'c> {
    pub fn of(codebase: &'c Codebase, file: FileId, item: Item) -> Statements<'c> {
        let statements = item
            .own_spans()
            .flat_map(|span| codebase.program(file).statements(file, span));
        Statements(
            statements
                .map(|tokens| Statement {
                    tokens,
                    words: OnceCell::new(),
                    hash: OnceCell::new(),
                })
                .collect(),
        )
    }

    /// The first tokens of the statement at an offset.
    pub fn words(&self, offset: u32) -> Arc<[Interned]> {
        let Some(Statement { tokens, words, .. }) = self.at(offset, 0) else {
            return Arc::default();
        };
        words
            .get_or_init(|| {
                tokens
                    .iter()
                    .take(STATEMENT_TOKENS)
                    .map(Token::word)
                    .collect()
            })
            .clone()
    }

    /// The tokens of the statement at an offset, and which of them is there.
    pub fn around(&self, offset: u32) -> Option<(&[Token<'c>], usize)> {
        let tokens = &self.at(offset, 0)?.tokens;
        let nth = tokens
            .binary_search_by_key(&offset, |token| token.at)
            .ok()?;
        // Every name of a huge statement would otherwise be a walk through all of it.
        (tokens.len() <= STATEMENT_TOKENS).then_some((tokens, nth))
    }

    /// A hash of the statement `step` places after the one at an offset.
    pub fn hash(&self, offset: u32, step: isize) -> u64 {
        self.at(offset, step).map_or(0, |statement| {
            *statement
                .hash
                .get_or_init(|| hash_tokens(&statement.tokens))
        })
    }

    fn at(&self, offset: u32, step: isize) -> Option<&Statement<'c>> {
        let is_before = |statement: &Statement| {
            statement
                .tokens
                .last()
                .is_none_or(|last| last.end() <= offset)
        };
        self.0
            .get(self.0.partition_point(is_before).wrapping_add_signed(step))
    }
}
