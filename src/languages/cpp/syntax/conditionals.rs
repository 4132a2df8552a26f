//! Picks `#if` branches, so that readers see code that one build could see.

use std::ops::Range;

use super::skeleton::Branch;
use crate::model::{Cause, Directive, Problem, Span, Token, TokenKind};

/// The most readings of one declaration.
const MAX_READINGS: usize = 12;

/// One `#if`, as ranges of tokens. A branch starts at its directive.
struct Group {
    branches: Vec<Range<usize>>,
    end: usize,
}

impl Group {
    fn start(&self) -> usize {
        self.branches[0].start
    }
}

/// The groups of a run of tokens, in order. The run may begin or end inside one.
fn groups(tokens: &[Token]) -> Vec<Group> {
    let (mut open, mut closed): (Vec<Vec<usize>>, Vec<Group>) = (Vec::new(), Vec::new());
    let mut close = |starts: Vec<usize>, end: usize| {
        let ends = starts[1..].iter().copied().chain([end]);
        closed.push(Group {
            branches: starts
                .iter()
                .zip(ends)
                .map(|(&start, end)| start..end)
                .collect(),
            end,
        });
    };
    for (i, token) in tokens.iter().enumerate() {
        match (token.kind, open.last_mut()) {
            (TokenKind::Directive(Directive::If), _) => open.push(vec![i]),
            (TokenKind::Directive(Directive::Else), Some(starts)) => starts.push(i),
            (TokenKind::Directive(Directive::Else), None) => open.push(vec![0, i]),
            (TokenKind::Directive(Directive::EndIf), Some(_)) => {
                close(open.pop().unwrap_or_default(), i)
            }
            _ => {}
        }
    }
    for starts in open {
        close(starts, tokens.len());
    }
    closed.sort_by_key(|group| (group.start(), std::cmp::Reverse(group.end)));
    closed
}

/// The first `#if` of a whole file that is never ended, or directive that ends none.
pub fn unbalanced(tokens: &[Token]) -> Option<Problem> {
    let mut open = Vec::new();
    for token in tokens {
        match token.kind {
            TokenKind::Directive(Directive::If) => open.push(token.at),
            TokenKind::Directive(Directive::Else | Directive::EndIf) if open.is_empty() => {
                return Some(Problem {
                    at: token.at,
                    cause: Cause::UnopenedIf,
                });
            }
            TokenKind::Directive(Directive::EndIf) => _ = open.pop(),
            _ => {}
        }
    }
    open.last().map(|&at| Problem {
        at,
        cause: Cause::UnclosedIf,
    })
}

fn code<'t, 'a>(tokens: &'t [Token<'a>]) -> impl DoubleEndedIterator<Item = &'t Token<'a>> {
    tokens.iter().filter(|token| !token.is_directive())
}

/// The branches of a whole file, apart from an include guard that starts at `guard`.
pub fn branches(tokens: &[Token], guard: Option<u32>, end: u32) -> Vec<Branch> {
    let span = |range: Range<usize>| {
        Span::new(
            tokens[range.start].at,
            tokens.get(range.end).map_or(end, |token| token.at),
        )
    };
    let real = groups(tokens)
        .into_iter()
        .filter(|group| Some(tokens[group.start()].at) != guard);
    let mut branches: Vec<Branch> = Vec::new();
    for group in real {
        let whole = span(group.start()..group.end);
        branches.extend(group.branches.into_iter().map(|branch| Branch {
            head: tokens[branch.start].span(),
            span: span(branch),
            group: whole,
            outer: None,
        }));
    }
    branches.sort_by_key(|branch| branch.span.start);
    let mut open: Vec<(u32, u32)> = Vec::new();
    for (nth, branch) in branches.iter_mut().enumerate() {
        while open.pop_if(|(_, end)| *end <= branch.span.start).is_some() {}
        branch.outer = open.last().map(|&(outer, _)| outer);
        open.push((nth as u32, branch.span.end));
    }
    branches
}

/// What the main line of a file leaves out.
pub enum Aside<'a> {
    Directive(Token<'a>),
    /// A later branch, without its directive, and the offset of its `#if`.
    Branch(Vec<Token<'a>>, u32),
}

impl Aside<'_> {
    pub fn at(&self) -> u32 {
        match self {
            Aside::Directive(token) => token.at,
            Aside::Branch(tokens, _) => tokens[0].at,
        }
    }
}

/// The code of each group's first branch, and all else in order.
pub fn main_line(mut tokens: Vec<Token<'_>>) -> (Vec<Token<'_>>, Vec<Aside<'_>>) {
    let mut later: Vec<(Range<usize>, u32)> = Vec::new();
    for group in groups(&tokens) {
        let first = group
            .branches
            .iter()
            .position(|branch| code(&tokens[branch.clone()]).next().is_some());
        let rest = group
            .branches
            .iter()
            .skip(first.map_or(usize::MAX, |first| first + 1));
        later.extend(
            rest.filter(|branch| branch.len() > 1)
                .map(|branch| (branch.start + 1..branch.end, tokens[group.start()].at)),
        );
    }
    later.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));

    // In place, as tokens take several times the room of their text.
    let (mut kept, mut asides, mut i) = (0, Vec::new(), 0);
    while let Some(&token) = tokens.get(i) {
        if let Some((range, group)) = later.pop_if(|(range, _)| range.start <= i) {
            if range.start == i {
                i = range.end;
                asides.push(Aside::Branch(tokens[range].to_vec(), group));
            }
            continue;
        }
        if token.is_directive() {
            asides.push(Aside::Directive(token));
        } else {
            tokens[kept] = token;
            kept += 1;
        }
        i += 1;
    }
    tokens.truncate(kept);
    (tokens, asides)
}

/// Ways to read one declaration that together hold all its branches, and whether they really do.
/// Branches made of whole statements stand side by side in every reading; of others, one is picked.
pub fn readings<'a>(tokens: &[Token<'a>]) -> (Vec<Vec<Token<'a>>>, bool) {
    let mut choices: Vec<Group> = groups(tokens)
        .into_iter()
        .filter(|group| !stands_side_by_side(tokens, group))
        .collect();
    for group in &mut choices {
        group
            .branches
            .retain(|branch| code(&tokens[branch.clone()]).next().is_some());
    }
    choices.retain(|group| group.branches.len() > 1);

    let mut unread: Vec<bool> = tokens.iter().map(|token| !token.is_directive()).collect();
    let mut readings = Vec::new();
    while readings.len() < MAX_READINGS && (readings.is_empty() || unread.contains(&true)) {
        let mut shown: Vec<bool> = tokens.iter().map(|token| !token.is_directive()).collect();
        for group in &choices {
            let picked = group
                .branches
                .iter()
                .position(|branch| unread[branch.clone()].contains(&true));
            let picked = picked.unwrap_or(group.branches.len().min(readings.len() + 1) - 1);
            let others = group
                .branches
                .iter()
                .enumerate()
                .filter(|&(nth, _)| nth != picked);
            for (_, branch) in others {
                shown[branch.clone()].fill(false);
            }
        }
        for (unread, shown) in unread.iter_mut().zip(&shown) {
            *unread &= !shown;
        }
        readings.push(
            tokens
                .iter()
                .zip(shown)
                .filter_map(|(token, shown)| shown.then_some(*token))
                .collect(),
        );
    }
    (readings, !unread.contains(&true))
}

fn stands_side_by_side(tokens: &[Token], group: &Group) -> bool {
    let ends_statement = |range: Range<usize>, ends: &[&[u8]]| {
        code(&tokens[range])
            .next_back()
            .is_none_or(|last| ends.contains(&last.text))
    };
    let is_whole = |branch: &Range<usize>| {
        let mut depth = 0;
        let never_negative = code(&tokens[branch.clone()]).all(|token| {
            depth += i32::from(matches!(token.text, b"(" | b"{"))
                - i32::from(matches!(token.text, b")" | b"}"));
            depth >= 0
        });
        let continues = code(&tokens[branch.clone()])
            .next()
            .is_some_and(|first| matches!(first.text, b"else" | b"catch"));
        never_negative && depth == 0 && !continues && ends_statement(branch.clone(), &[b";", b"}"])
    };
    let before_else = code(&tokens[group.end..])
        .next()
        .is_some_and(|next| next.text == b"else");
    group.start() > 0
        && !before_else
        && ends_statement(0..group.start(), &[b";", b"{", b"}", b":"])
        && group.branches.iter().all(is_whole)
}
