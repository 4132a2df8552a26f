//! Leaves out the statements of a function that cannot bear on what some places in it mean.
//!
//! What stays is the statements that hold those places, the blocks around them, all labels, and
//! each earlier statement of those blocks that might declare a word of what stays. In doubt, a
//! statement stays.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::clauses::{self, Piece};
use super::run::Run;
use crate::model::{Span, Token};

struct Abridger<'r, 'a> {
    run: &'r Run<'a>,
    wanted: &'r [Span],
    is_kept: Vec<bool>,
    /// The words of all that is kept so far. The body is read from its end.
    needed: FxHashSet<&'a [u8]>,
}

/// `wanted` is sorted. The brackets of `run` must be balanced.
pub(super) fn abridge<'a>(run: &Run<'a>, body: Span, wanted: &[Span]) -> Vec<Token<'a>> {
    let mut abridger = Abridger {
        run,
        wanted,
        is_kept: vec![true; run.len()],
        needed: FxHashSet::default(),
    };
    abridger.block(run.tokens_in(body));
    run.tokens
        .iter()
        .zip(abridger.is_kept)
        .filter_map(|(&token, is_kept)| is_kept.then_some(token))
        .collect()
}

impl Abridger<'_, '_> {
    /// True if anything in it is kept.
    fn block(&mut self, inside: Range<usize>) -> bool {
        let (statements, mut keeps_any) = (clauses::statements(self.run, inside), false);
        for statement in statements.into_iter().rev() {
            let mut is_kept = false;
            for (piece, tokens) in statement.iter().rev().cloned() {
                is_kept |= match piece {
                    Piece::Block => self.block(self.run.inside(tokens.start)),
                    Piece::Label => true,
                    Piece::Doubtful if keeps_any && self.may_declare_needed(tokens.clone()) => true,
                    _ => self.is_wanted(tokens),
                };
            }
            keeps_any |= is_kept;
            for (piece, tokens) in statement {
                if !is_kept {
                    self.is_kept[tokens].fill(false);
                } else if piece != Piece::Block {
                    self.needed.extend(
                        tokens
                            .filter(|&i| self.run.is_word(i))
                            .map(|i| self.run.text(i)),
                    );
                }
            }
        }
        keeps_any
    }

    fn is_wanted(&self, tokens: Range<usize>) -> bool {
        let span = self.run.span(tokens);
        let next = self
            .wanted
            .partition_point(|wanted| wanted.end <= span.start);
        self.wanted
            .get(next)
            .is_some_and(|wanted| wanted.start < span.end)
    }

    fn may_declare_needed(&self, tokens: Range<usize>) -> bool {
        let (run, start) = (self.run, tokens.start);
        // A declared name comes after its type, and is no member, no qualifier and no initial
        // value.
        let may_be_name = |i: usize| {
            i > start
                && !matches!(run.before(i), b"." | b"->" | b"::" | b"=")
                && run.text(i + 1) != b"::"
        };
        // A using-directive may bring in any name.
        tokens.into_iter().any(|i| {
            run.is(i, "using")
                || (run.is_word(i) && may_be_name(i) && self.needed.contains(run.text(i)))
        })
    }
}
