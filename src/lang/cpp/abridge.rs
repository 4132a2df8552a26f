//! Leaves out the statements of a function that cannot bear on what some places in it mean.
//!
//! What stays is the statements that hold those places, the blocks around them, all labels, and each earlier statement
//! of those blocks that might be a declaration. In doubt, a statement stays.

use std::ops::Range;

use super::run::Run;
use super::shape;
use crate::lang::{Keyword, Span, Token};

struct Abridger<'r, 'a> {
    run: &'r Run<'a>,
    wanted: &'r [Span],
    is_kept: Vec<bool>,
}

#[derive(Default)]
struct Statement {
    tokens: Range<usize>,
    is_needed: bool,
    may_declare: bool,
}

/// `wanted` is sorted. The brackets of `run` must be balanced.
pub(super) fn abridge<'a>(run: &Run<'a>, body: Span, wanted: &[Span]) -> Vec<Token<'a>> {
    let first_from = |offset: u32| run.tokens.partition_point(|token| token.at < offset);
    let mut abridger = Abridger { run, wanted, is_kept: vec![true; run.len()] };
    abridger.block(first_from(body.start)..first_from(body.end));
    run.tokens.iter().zip(abridger.is_kept).filter_map(|(&token, is_kept)| is_kept.then_some(token)).collect()
}

impl Abridger<'_, '_> {
    /// True if anything in it is needed.
    fn block(&mut self, inside: Range<usize>) -> bool {
        let (mut statements, mut start) = (Vec::new(), inside.start);
        while start < inside.end {
            let statement = self.statement(start, inside.end);
            start = statement.tokens.end;
            statements.push(statement);
        }
        statements.into_iter().rev().fold(false, |is_later_needed, statement| {
            if !(statement.is_needed || is_later_needed && statement.may_declare) {
                self.is_kept[statement.tokens].fill(false);
            }
            is_later_needed || statement.is_needed
        })
    }

    /// A statement, with every `else`, `catch` and closing `while` that belongs to it.
    fn statement(&mut self, start: usize, limit: usize) -> Statement {
        let run = self.run;
        let (mut statement, mut i, mut open_loops) = (Statement::default(), start, 0);
        while i < limit {
            let (end, may_end) = match (run.keyword(i), run.text(i)) {
                (_, b"{") => (run.skip(i), true),
                (Some(_), b"else" | b"try" | b"do") => (i + 1, false),
                (Some(_), b"if" | b"while" | b"for" | b"switch" | b"catch") => {
                    (run.find(i..limit.min(i + 4), "(").map_or(i + 1, |open| run.skip(open)), false)
                }
                (Some(_), b"case" | b"default") => {
                    (run.find(i..limit, ":").map_or(limit, |colon| colon + 1), i == start)
                }
                (None, _) if run.is_word(i) && run.text(i + 1) == b":" => {
                    statement.is_needed = true;
                    (i + 2, i == start)
                }
                // A macro that heads a loop.
                (None, _) if run.is_word(i) && run.text(i + 1) == b"(" && run.text(run.call_end(i)) == b"{" => {
                    (run.call_end(i), false)
                }
                _ => {
                    let end = shape::statement_end(run, i..limit);
                    statement.may_declare |= !is_plainly_no_declaration(run, i, end);
                    (end, true)
                }
            };
            statement.is_needed |= if run.text(i) == b"{" { self.block(run.inside(i)) } else { self.is_wanted(i..end) };
            open_loops += usize::from(run.is(i, "do"));
            i = end.min(limit);
            if may_end && open_loops > 0 && run.is(i, "while") {
                open_loops -= 1;
            } else if may_end && !run.is(i, "else") && !run.is(i, "catch") {
                break;
            }
        }
        Statement { tokens: start..i, ..statement }
    }

    fn is_wanted(&self, tokens: Range<usize>) -> bool {
        let span = self.run.span(tokens);
        let next = self.wanted.partition_point(|wanted| wanted.end <= span.start);
        self.wanted.get(next).is_some_and(|wanted| wanted.start < span.end)
    }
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
