//! A bounded macro expander.

use std::rc::Rc;

use anyhow::Result;
use bumpalo::Bump;

use super::macros::Macro;
use crate::model::{Limits, Token, TokenKind};

/// What a macro use stands for.
pub struct Expansion {
    pub text: Vec<u8>,
    /// For each token that was written at the use, its offset in `text` and its offset there.
    pub written: Vec<(u32, u32)>,
    /// How much of the limit on tokens it used.
    pub cost: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Refusal {
    PastLimits,
    UnclosedCall,
}

/// What becomes of the macros in function bodies and initialisers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bodies {
    /// Enough to find declarations, at a fraction of the cost.
    Kept,
    Expanded,
}

type Find<'f, 'a> = &'f mut dyn FnMut(&[u8]) -> Option<Rc<Macro<'a>>>;

#[derive(Clone, Copy)]
struct Piece<'p> {
    text: &'p [u8],
    is_name: bool,
    written_at: Option<u32>,
    /// The macros whose expansion made it, which it may not expand again.
    within: Option<&'p Within<'p>>,
}

struct Within<'p> {
    name: &'p [u8],
    outer: Option<&'p Within<'p>>,
    depth: usize,
}

impl<'p> Piece<'p> {
    fn new(token: &Token<'p>, written_at: Option<u32>) -> Piece<'p> {
        let is_name = matches!(token.kind, TokenKind::Word | TokenKind::Keyword(_));
        Piece {
            text: token.text,
            is_name,
            written_at,
            within: None,
        }
    }

    fn is_within_itself(&self) -> bool {
        std::iter::successors(self.within, |within| within.outer)
            .any(|within| self.text == within.name)
    }
}

/// Expands every macro in `tokens` that `find` knows.
pub fn expand<'a>(
    tokens: &[Token<'a>],
    limits: Limits,
    bodies: Bodies,
    find: Find<'_, 'a>,
) -> Result<Expansion, Refusal> {
    let arena = Bump::new();
    let input = tokens
        .iter()
        .map(|token| Piece::new(token, Some(token.at)))
        .collect();
    let mut expander = Expander {
        find,
        arena: &arena,
        budget: limits.macro_tokens,
        nesting: limits.nesting,
        bodies,
    };
    let pieces = expander.expand(input, 0)?;
    let mut expansion = Expansion {
        text: Vec::new(),
        written: Vec::new(),
        cost: limits.macro_tokens - expander.budget,
    };
    for (nth, piece) in pieces
        .iter()
        .enumerate()
        .filter(|(_, piece)| piece.text != b"#")
    {
        expansion
            .written
            .extend(piece.written_at.map(|at| (expansion.text.len() as u32, at)));
        expansion.text.extend_from_slice(piece.text);
        // Tokens that touch in the source still do, so `>>` stays a shift and signatures read as
        // written.
        if pieces
            .get(nth + 1)
            .is_none_or(|next| piece.text.as_ptr_range().end != next.text.as_ptr())
        {
            expansion.text.push(b' ');
        }
    }
    Ok(expansion)
}

struct Expander<'f, 'a, 'p> {
    find: Find<'f, 'a>,
    arena: &'p Bump,
    budget: usize,
    nesting: usize,
    bodies: Bodies,
}

impl<'a: 'p, 'p> Expander<'_, 'a, 'p> {
    fn expand(
        &mut self,
        mut pending: Vec<Piece<'p>>,
        depth: usize,
    ) -> Result<Vec<Piece<'p>>, Refusal> {
        pending.reverse();
        let mut done: Vec<Piece> = Vec::with_capacity(pending.len());
        while let Some(piece) = pending.pop() {
            let opens_body =
                || piece.text == b"{" && done.last().is_some_and(|last| last.text == b")");
            let opens_value =
                || piece.text == b"=" && done.last().is_none_or(|last| last.text != b"operator");
            if self.bodies == Bodies::Kept && depth == 0 && (opens_value() || opens_body()) {
                copy_value(piece, &mut pending, &mut done);
                continue;
            }
            let applies = |found: &Rc<Macro>| {
                (found.parameters.is_none() || pending.last().is_some_and(|next| next.text == b"("))
                    && !piece.is_within_itself()
            };
            let Some(definition) = piece
                .is_name
                .then(|| (self.find)(piece.text))
                .flatten()
                .filter(applies)
            else {
                done.push(piece);
                continue;
            };
            let arguments =
                take_arguments(&mut pending, &definition).ok_or(Refusal::UnclosedCall)?;
            self.spend(arguments.iter().map(Vec::len).sum())?;
            let nesting = piece.within.map_or(0, |within| within.depth) + 1;
            if nesting.max(depth) > self.nesting {
                return Err(Refusal::PastLimits);
            }
            let within = &*self.arena.alloc(Within {
                name: definition.name.text,
                outer: piece.within,
                depth: nesting,
            });
            let replacement = self.substitute(&definition, &arguments, depth)?;
            pending.extend(replacement.into_iter().rev().map(|piece| Piece {
                within: Some(within),
                ..piece
            }));
        }
        Ok(done)
    }

    fn substitute(
        &mut self,
        definition: &Macro<'a>,
        arguments: &[Vec<Piece<'p>>],
        depth: usize,
    ) -> Result<Vec<Piece<'p>>, Refusal> {
        let settled = definition
            .with_options_settled(|nth| arguments.get(nth).is_some_and(|one| !one.is_empty()));
        let definition = settled.as_ref().unwrap_or(definition);
        let mut output: Vec<Piece> = Vec::with_capacity(definition.body.len());
        let mut expanded: Vec<Option<Vec<Piece>>> = vec![None; arguments.len()];
        let (mut left_is_empty, mut braces) = (false, 0);
        for (nth, token) in definition
            .body
            .iter()
            .enumerate()
            .filter(|(_, token)| !matches!(token.text, b"#" | b"##"))
        {
            let before = definition
                .body
                .get(nth.wrapping_sub(1))
                .map_or(&b""[..], |token| token.text);
            braces +=
                i32::from(token.text == b"{" && (braces > 0 || matches!(before, b")" | b"=")))
                    - i32::from(token.text == b"}" && braces > 0);
            let own = Piece::new(token, None);
            let mut pieces: &[Piece] = match own
                .is_name
                .then(|| definition.parameter(token.text))
                .flatten()
            {
                None => &[own],
                Some(parameter) if before == b"#" => {
                    let text = self.quote(arguments.get(parameter).map_or(&[], Vec::as_slice));
                    &[Piece {
                        text,
                        is_name: false,
                        ..own
                    }]
                }
                Some(parameter) if parameter >= arguments.len() => &[],
                Some(parameter)
                    if definition.is_fragment(nth)
                        || (braces != 0 && self.bodies == Bodies::Kept) =>
                {
                    &arguments[parameter]
                }
                Some(parameter) => match &mut expanded[parameter] {
                    Some(known) => known,
                    unknown => {
                        unknown.insert(self.expand(arguments[parameter].clone(), depth + 1)?)
                    }
                },
            };
            let is_empty = pieces.is_empty();
            match output
                .last_mut()
                .filter(|_| before == b"##" && !left_is_empty)
            {
                // `, ## __VA_ARGS__` drops the comma when there is nothing after it.
                Some(left) if left.text == b"," => {
                    output.truncate(output.len() - usize::from(is_empty))
                }
                // Some compilers take `name ## (a, b)`, which makes no token, for a call.
                Some(_) if pieces.first().is_some_and(|right| right.text == b"(") => {}
                Some(left) if !is_empty => {
                    (left.text, left.written_at) = (self.paste(left.text, pieces[0].text)?, None);
                    pieces = &pieces[1..];
                }
                _ => {}
            }
            left_is_empty = is_empty && (before != b"##" || left_is_empty);
            // A long string counts as the many tokens that would fill its place.
            self.spend(
                pieces
                    .iter()
                    .map(|piece| 1 + piece.text.len() / 64)
                    .sum::<usize>()
                    + 1,
            )?;
            output.extend_from_slice(pieces);
        }
        Ok(output)
    }

    fn paste(&mut self, left: &[u8], right: &[u8]) -> Result<&'p [u8], Refusal> {
        self.spend(left.len() + right.len())?;
        Ok(self.stored([left, right].concat()))
    }

    fn quote(&self, pieces: &[Piece]) -> &'p [u8] {
        let words = bstr::join(" ", pieces.iter().map(|piece| piece.text));
        self.stored(format!("\"{}\"", words.escape_ascii()).into_bytes())
    }

    fn stored(&self, mut text: Vec<u8>) -> &'p [u8] {
        // The spare byte keeps it from touching its neighbour in the arena.
        text.push(b' ');
        &self.arena.alloc_slice_copy(&text)[..text.len() - 1]
    }

    fn spend(&mut self, tokens: usize) -> Result<(), Refusal> {
        self.budget = self.budget.checked_sub(tokens).ok_or(Refusal::PastLimits)?;
        Ok(())
    }
}

/// Moves a body from its `{`, or an initialiser from its `=`, to `done` as it is.
fn copy_value<'p>(first: Piece<'p>, pending: &mut Vec<Piece<'p>>, done: &mut Vec<Piece<'p>>) {
    let is_body = first.text == b"{";
    let mut open = usize::from(is_body);
    done.push(first);
    let is_end = |next: &Piece| is_body || matches!(next.text, b";" | b"," | b">" | b")" | b"}");
    while let Some(next) = pending.pop_if(|next| open > 0 || !is_end(next)) {
        open = open + usize::from(matches!(next.text, b"(" | b"{"))
            - usize::from(matches!(next.text, b")" | b"}"));
        done.push(next);
    }
}

/// Takes a call's parentheses off the end of `pending`, if the macro has parameters.
fn take_arguments<'p>(
    pending: &mut Vec<Piece<'p>>,
    definition: &Macro,
) -> Option<Vec<Vec<Piece<'p>>>> {
    let Some(parameters) = &definition.parameters else {
        return Some(Vec::new());
    };
    let most = if definition.variadic {
        parameters.len()
    } else {
        usize::MAX
    };
    let (mut arguments, mut depth) = (vec![Vec::new()], 0);
    pending.pop();
    loop {
        let piece = pending.pop()?;
        match piece.text {
            b")" if depth == 0 => return Some(arguments),
            b"," if depth == 0 && arguments.len() < most => {
                arguments.push(Vec::new());
                continue;
            }
            b"(" => depth += 1,
            b")" => depth -= 1,
            _ => {}
        }
        arguments.last_mut()?.push(piece);
    }
}
