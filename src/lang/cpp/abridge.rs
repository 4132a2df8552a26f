//! Leaves out the statements of a function that cannot bear on what some places in it mean.
//!
//! What stays is the statements that hold those places, the blocks around them, all labels, and each earlier statement
//! of those blocks that might declare a word of what stays. In doubt, a statement stays.

use std::ops::Range;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::run::Run;
use super::shape;
use crate::lang::{Keyword, Span, Token};

struct Abridger<'r, 'a> {
    run: &'r Run<'a>,
    wanted: &'r [Span],
    is_kept: Vec<bool>,
    /// The words of all that is kept so far. The body is read from its end.
    needed: FxHashSet<&'a [u8]>,
}

/// A statement with every `else`, `catch` and closing `while` that belongs to it, in pieces.
type Statement = SmallVec<[(Piece, Range<usize>); 2]>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Piece {
    Block,
    Label,
    /// It may be a declaration.
    Doubtful,
    Other,
}

/// `wanted` is sorted. The brackets of `run` must be balanced.
pub(super) fn abridge<'a>(run: &Run<'a>, body: Span, wanted: &[Span]) -> Vec<Token<'a>> {
    let first_from = |offset: u32| run.tokens.partition_point(|token| token.at < offset);
    let mut abridger = Abridger { run, wanted, is_kept: vec![true; run.len()], needed: FxHashSet::default() };
    abridger.block(first_from(body.start)..first_from(body.end));
    run.tokens.iter().zip(abridger.is_kept).filter_map(|(&token, is_kept)| is_kept.then_some(token)).collect()
}

impl Abridger<'_, '_> {
    /// True if anything in it is kept.
    fn block(&mut self, inside: Range<usize>) -> bool {
        let (mut statements, mut start, mut keeps_any) = (Vec::new(), inside.start, false);
        while start < inside.end {
            let statement = statement(self.run, start..inside.end);
            start = statement.last().map_or(inside.end, |(_, tokens)| tokens.end);
            statements.push(statement);
        }
        for statement in statements.into_iter().rev() {
            let mut is_kept = false;
            for (piece, tokens) in statement.iter().rev().cloned() {
                is_kept |= match piece {
                    Piece::Block => self.block(self.run.inside(tokens.start)),
                    Piece::Label => true,
                    Piece::Doubtful if keeps_any && self.may_declare_needed(tokens.clone()) => true,
                    Piece::Doubtful | Piece::Other => self.is_wanted(tokens),
                };
            }
            keeps_any |= is_kept;
            for (piece, tokens) in statement {
                if !is_kept {
                    self.is_kept[tokens].fill(false);
                } else if piece != Piece::Block {
                    self.needed.extend(tokens.filter(|&i| self.run.is_word(i)).map(|i| self.run.text(i)));
                }
            }
        }
        keeps_any
    }

    fn is_wanted(&self, tokens: Range<usize>) -> bool {
        let span = self.run.span(tokens);
        let next = self.wanted.partition_point(|wanted| wanted.end <= span.start);
        self.wanted.get(next).is_some_and(|wanted| wanted.start < span.end)
    }

    fn may_declare_needed(&self, tokens: Range<usize>) -> bool {
        let (run, start) = (self.run, tokens.start);
        // A declared name comes after its type, and is no member, no qualifier and no initial value.
        let may_be_name =
            |i: usize| i > start && !matches!(run.before(i), b"." | b"->" | b"::" | b"=") && run.text(i + 1) != b"::";
        // A using-directive may bring in any name.
        tokens
            .into_iter()
            .any(|i| run.is(i, "using") || run.is_word(i) && may_be_name(i) && self.needed.contains(run.text(i)))
    }
}

/// The first statement of a range.
fn statement(run: &Run, range: Range<usize>) -> Statement {
    let (mut pieces, mut i, limit, mut open_loops) = (Statement::new(), range.start, range.end, 0);
    while i < limit {
        let is_first = pieces.is_empty();
        let (piece, end, may_end) = match (run.keyword(i), run.text(i)) {
            (_, b"{") => (Piece::Block, run.skip(i), true),
            (Some(_), b"else" | b"try" | b"do") => (Piece::Other, i + 1, false),
            (Some(_), b"if" | b"while" | b"for" | b"switch" | b"catch") => {
                (Piece::Other, run.find(i..limit.min(i + 4), "(").map_or(i + 1, |open| run.skip(open)), false)
            }
            (Some(_), b"case" | b"default") => {
                (Piece::Other, run.find(i..limit, ":").map_or(limit, |colon| colon + 1), is_first)
            }
            (None, _) if run.is_word(i) && run.text(i + 1) == b":" => (Piece::Label, i + 2, is_first),
            // A macro that heads a loop.
            (None, _) if run.is_word(i) && run.text(i + 1) == b"(" && run.text(run.call_end(i)) == b"{" => {
                (Piece::Other, run.call_end(i), false)
            }
            _ => {
                let end = shape::statement_end(run, i..limit);
                (if is_plainly_no_declaration(run, i, end) { Piece::Other } else { Piece::Doubtful }, end, true)
            }
        };
        open_loops += usize::from(run.is(i, "do"));
        pieces.push((piece, i..end.min(limit)));
        i = end;
        if may_end && open_loops > 0 && run.is(i, "while") {
            open_loops -= 1;
        } else if may_end && !run.is(i, "else") && !run.is(i, "catch") {
            break;
        }
    }
    pieces
}

fn is_plainly_no_declaration(run: &Run, start: usize, end: usize) -> bool {
    let continues_value = |i: usize| matches!(run.text(i), b"." | b"->" | b"<<" | b";");
    match run.path(start, end) {
        Some(name) if run.text(name.end) == b"(" => continues_value(run.skip(name.end)),
        Some(name) => continues_value(name.end) || matches!(run.text(name.end), b"++" | b"--" | [.., b'=']),
        None => {
            run.keyword(start) == Some(Keyword::Statement)
                || matches!(run.text(start), b"(" | b"*" | b"++" | b"--" | b";" | b"this" | b"delete" | b"throw")
        }
    }
}
