//! Tells apart the declarators of one declaration, as in `int a, *b;`.

use itertools::Itertools;

use super::item_tree::{Decl, Syntax, Traits};
use crate::model::{Span, Token};

/// Sorted.
pub struct Declarators(Vec<Span>);

impl Declarators {
    pub fn of(syntax: &Syntax) -> Declarators {
        let declared = syntax
            .decls
            .iter()
            .filter(|decl| !decl.local && !decl.is(Traits::UNNAMED) && !decl.kind.is_tag());
        Declarators(
            declared
                .map(|decl| decl.extent.own)
                .sorted_unstable_by_key(|span| span.start)
                .dedup()
                .collect(),
        )
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Those of an item's tokens that lie in `spans_for`.
    pub fn tokens_for<'a>(&self, decl: &Decl, all: &[Token<'a>]) -> Vec<Token<'a>> {
        let from = |at: u32| all.partition_point(|token| token.at < at);
        let within = |span: Span| &all[from(span.start)..from(span.end)];
        self.spans_for(decl).map(within).concat()
    }

    /// What says something about one of the declared names: its own declarator, and what stands
    /// before and after them all.
    pub fn spans_for(&self, decl: &Decl) -> [Span; 3] {
        let only = |span| [span, Span::default(), Span::default()];
        let Some((first, last)) = self.0.first().zip(self.0.last()) else {
            return only(Span::new(0, u32::MAX));
        };
        let started = &self.0[..self.0.partition_point(|span| span.start <= decl.at)];
        match started.last().filter(|span| span.contains(decl.at)) {
            // In `struct a { } b;` the struct is the type of `b`, and `b` is no part of the struct.
            None if decl.kind.is_tag() => only(decl.extent.own),
            own => [
                Span::new(0, first.start),
                own.copied().unwrap_or_default(),
                Span::new(last.end, u32::MAX),
            ],
        }
    }
}
