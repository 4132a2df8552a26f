//! Cuts a function's body into statements, and those into pieces, by its tokens alone.

use std::ops::Range;

use itertools::Itertools;
use smallvec::SmallVec;

use super::run::Run;
use super::source::ItemSource;
use super::{conditionals, lexer, shape};
use crate::model::{Keyword, Token};

/// A function's head, the head of a control statement, a simple statement, or a stretch that only
/// some builds see.
pub struct Clause<'a> {
    pub tokens: Vec<Token<'a>>,
    /// How many blocks it is in.
    pub depth: usize,
}

/// A statement with every `else`, `catch` and closing `while` that belongs to it.
pub(super) type Statement = SmallVec<[(Piece, Range<usize>); 2]>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Piece {
    Block,
    /// `if (a)`, `else`, or a macro that heads a loop.
    Control,
    Case,
    Label,
    /// A simple statement that is plainly no declaration.
    Action,
    /// Any other simple statement.
    Doubtful,
}

/// All the tokens of a function. `None` if its brackets cannot be followed.
pub(super) fn of(source: ItemSource<'_>) -> Option<Vec<Clause<'_>>> {
    let (item, bytes) = (source.item, source.text.bytes());
    let tokens = lexer::lex(bytes, item.span, source.dialect).tokens;
    let has_directives = tokens.iter().any(Token::is_directive);
    let run = Run::new(
        bytes,
        if has_directives {
            conditionals::readings(&tokens).0.swap_remove(0)
        } else {
            tokens.clone()
        },
    );
    let body = run.tokens_in(item.body?);
    if run.unbalanced.is_some() || run.depth > source.limits.nesting {
        return None;
    }
    let mut clauses = vec![Clause {
        tokens: run.tokens[..body.start].to_vec(),
        depth: 0,
    }];
    add_block(&run, body.clone(), 1, &mut clauses);
    clauses.push(Clause {
        tokens: run.tokens[body.end..].to_vec(),
        depth: 0,
    });
    let is_aside = |token: &Token| {
        has_directives
            && run
                .tokens
                .binary_search_by_key(&token.at, |read| read.at)
                .is_err()
    };
    let stretches = tokens.chunk_by(|one, next| !one.is_directive() && !next.is_directive());
    let asides = stretches
        .filter(|stretch| is_aside(&stretch[0]))
        .map(|stretch| match stretch {
            &[line] if line.is_directive() => lexer::lex_directive(line, source.dialect),
            code => code.to_vec(),
        });
    clauses.extend(asides.map(|tokens| Clause { tokens, depth: 0 }));
    Some(clauses)
}

fn add_block<'a>(run: &Run<'a>, inside: Range<usize>, depth: usize, clauses: &mut Vec<Clause<'a>>) {
    for (piece, tokens) in statements(run, inside).into_iter().flatten() {
        if piece == Piece::Block {
            // Its brace tells it from the block before.
            clauses.push(Clause {
                tokens: vec![run.tokens[tokens.start]],
                depth,
            });
            add_block(run, run.inside(tokens.start), depth + 1, clauses);
        } else {
            clauses.push(Clause {
                tokens: run.tokens[tokens].to_vec(),
                depth,
            });
        }
    }
}

/// The brackets of `run` must be balanced.
pub(super) fn statements(run: &Run, range: Range<usize>) -> Vec<Statement> {
    let from = |start: usize| (start < range.end).then(|| statement(run, start..range.end));
    std::iter::successors(from(range.start), |statement| from(statement.last()?.1.end))
        .collect_vec()
}

fn statement(run: &Run, range: Range<usize>) -> Statement {
    let (mut pieces, mut i, mut open_loops) = (Statement::new(), range.start, 0);
    while i < range.end {
        let (piece, end) = piece(run, i..range.end);
        let needs_more = piece == Piece::Control
            || (matches!(piece, Piece::Case | Piece::Label) && !pieces.is_empty());
        open_loops += usize::from(run.is(i, "do"));
        pieces.push((piece, i..end.min(range.end)));
        i = end;
        if !needs_more && open_loops > 0 && run.is(i, "while") {
            open_loops -= 1;
        } else if !needs_more && !run.is(i, "else") && !run.is(i, "catch") {
            break;
        }
    }
    pieces
}

/// The first piece of a range, and its end.
fn piece(run: &Run, Range { start, end: limit }: Range<usize>) -> (Piece, usize) {
    match (run.keyword(start), run.text(start)) {
        (_, b"{") => (Piece::Block, run.skip(start)),
        (Some(_), b"else" | b"try" | b"do") => (Piece::Control, start + 1),
        (Some(_), b"if" | b"while" | b"for" | b"switch" | b"catch") => (
            Piece::Control,
            run.find(start..limit.min(start + 4), "(")
                .map_or(start + 1, |open| run.skip(open)),
        ),
        (Some(_), b"case" | b"default") => (
            Piece::Case,
            run.find(start..limit, ":").map_or(limit, |colon| colon + 1),
        ),
        _ if run.is_word(start) && run.text(start + 1) == b":" => (Piece::Label, start + 2),
        _ if run.is_word(start)
            && run.text(start + 1) == b"("
            && run.text(run.call_end(start)) == b"{"
            && run.text(run.skip(run.call_end(start))) != b";" =>
        {
            (Piece::Control, run.call_end(start))
        }
        _ => {
            let end = shape::statement_end(run, start..limit);
            (
                if is_action(run, start, end) {
                    Piece::Action
                } else {
                    Piece::Doubtful
                },
                end,
            )
        }
    }
}

fn is_action(run: &Run, start: usize, end: usize) -> bool {
    let continues_value = |i: usize| matches!(run.text(i), b"." | b"->" | b"<<" | b";");
    let assigns = |i: usize| matches!(run.text(i), b"++" | b"--") || run.text(i).ends_with(b"=");
    match run.path(start, end) {
        Some(name) if run.text(name.end) == b"(" => continues_value(run.skip(name.end)),
        Some(name) => continues_value(name.end) || assigns(name.end),
        None => {
            run.keyword(start) == Some(Keyword::Statement)
                || matches!(
                    run.text(start),
                    b"(" | b"*" | b"++" | b"--" | b";" | b"this" | b"delete" | b"throw"
                )
        }
    }
}
