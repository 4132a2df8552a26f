//! Macro definitions, and a bounded expander for their uses outside function bodies.

use std::borrow::Cow;
use std::rc::Rc;

use crate::lang::{Token, TokenKind};

/// An expansion that needs more tokens or deeper arguments than this is given up.
const MAX_TOKENS: usize = 400_000;
const MAX_DEPTH: usize = 64;

pub struct Macro<'a> {
    pub name: Token<'a>,
    /// A trailing `...` stands for `__VA_ARGS__`.
    pub parameters: Option<Vec<Token<'a>>>,
    pub variadic: bool,
    pub body: Vec<Token<'a>>,
}

impl<'a> Macro<'a> {
    /// Reads the tokens of a `#define`, from its `#`.
    pub fn read(tokens: Vec<Token<'a>>) -> Option<Macro<'a>> {
        let [_, directive, name, rest @ ..] = tokens.as_slice() else { return None };
        if directive.text != b"define" {
            return None;
        }
        let close = rest
            .iter()
            .position(|token| token.text == b")")
            .filter(|_| rest[0].text == b"(" && rest[0].at == name.end());
        let list = close.map(|close| &rest[1..close]);
        let parameters =
            list.map(|list| list.split(|token| token.text == b",").filter_map(|part| part.first().copied()).collect());
        let variadic = list.and_then(<[_]>::last).is_some_and(|last| last.text == b"...");
        Some(Macro { name: *name, parameters, variadic, body: rest[close.map_or(0, |close| close + 1)..].to_vec() })
    }

    /// Which parameter a word of the body stands for.
    pub fn parameter(&self, word: &[u8]) -> Option<usize> {
        let word = if word == b"__VA_ARGS__" {
            b"..."
        } else if word == b"..." {
            return None;
        } else {
            word
        };
        self.parameters.as_ref()?.iter().position(|parameter| parameter.text == word)
    }

    /// True if the token of the body is pasted or turned into a string, and so names nothing itself.
    pub fn is_fragment(&self, nth: usize) -> bool {
        let text = |nth: usize| self.body.get(nth).map_or(&b""[..], |token| token.text);
        let after_comma = text(nth.wrapping_sub(2)) == b",";
        text(nth + 1) == b"##"
            || text(nth.wrapping_sub(1)) == b"#"
            || text(nth.wrapping_sub(1)) == b"##" && !after_comma
    }
}

/// What a macro use stands for.
pub struct Expansion {
    pub text: Vec<u8>,
    /// For each token that was written at the use, its offset in `text` and its offset there.
    pub written: Vec<(u32, u32)>,
}

#[derive(Clone)]
struct Piece<'a> {
    text: Cow<'a, [u8]>,
    is_name: bool,
    written_at: Option<u32>,
    /// The macros whose expansion made it, which it may not expand again.
    within: Option<Rc<Within<'a>>>,
}

struct Within<'a> {
    name: &'a [u8],
    outer: Option<Rc<Within<'a>>>,
    depth: usize,
}

impl<'a> Piece<'a> {
    fn new(token: &Token<'a>, written_at: Option<u32>, within: Option<Rc<Within<'a>>>) -> Piece<'a> {
        Piece {
            text: Cow::Borrowed(token.text),
            is_name: matches!(token.kind, TokenKind::Word | TokenKind::Keyword(_)),
            written_at,
            within,
        }
    }

    fn is(&self, text: &[u8]) -> bool {
        *self.text == *text
    }

    fn may_expand(&self) -> bool {
        self.is_name
            && std::iter::successors(self.within.as_deref(), |within| within.outer.as_deref())
                .all(|within| !self.is(within.name))
    }
}

/// Expands every macro in `tokens` that `find` knows. `None` if that runs past the limits.
pub fn expand<'a>(tokens: &[Token<'a>], find: &mut dyn FnMut(&[u8]) -> Option<Rc<Macro<'a>>>) -> Option<Expansion> {
    let input = tokens.iter().map(|token| Piece::new(token, Some(token.at), None)).collect();
    let pieces = Expander { find, budget: MAX_TOKENS }.expand(input, 0)?;
    let mut expansion = Expansion { text: Vec::new(), written: Vec::new() };
    for (nth, piece) in pieces.iter().enumerate().filter(|(_, piece)| !piece.is(b"#")) {
        expansion.written.extend(piece.written_at.map(|at| (expansion.text.len() as u32, at)));
        expansion.text.extend_from_slice(&piece.text);
        // Tokens that touch in the source still do, so `>>` stays a shift and signatures read as written.
        let touches = |next: &Piece| matches!((&piece.text, &next.text), (Cow::Borrowed(one), Cow::Borrowed(next)) if one.as_ptr_range().end == next.as_ptr());
        if !pieces.get(nth + 1).is_some_and(touches) {
            expansion.text.push(b' ');
        }
    }
    Some(expansion)
}

struct Expander<'f, 'a> {
    find: &'f mut dyn FnMut(&[u8]) -> Option<Rc<Macro<'a>>>,
    budget: usize,
}

impl<'a> Expander<'_, 'a> {
    fn expand(&mut self, mut pending: Vec<Piece<'a>>, depth: usize) -> Option<Vec<Piece<'a>>> {
        pending.reverse();
        let mut done = Vec::new();
        while let Some(piece) = pending.pop() {
            // Only declarations are wanted, and most of the cost is in bodies and initialisers.
            if depth == 0 && (piece.is(b"=") || piece.is(b"{") && done.last().is_some_and(|last: &Piece| last.is(b")")))
            {
                copy_value(piece, &mut pending, &mut done);
                continue;
            }
            let definition = piece.may_expand().then(|| (self.find)(&piece.text)).flatten();
            let Some(definition) = definition
                .filter(|found| found.parameters.is_none() || pending.last().is_some_and(|next| next.is(b"(")))
            else {
                done.push(piece);
                continue;
            };
            let arguments =
                if definition.parameters.is_some() { take_arguments(&mut pending, &definition)? } else { Vec::new() };
            let nesting = piece.within.as_ref().map_or(0, |within| within.depth) + 1;
            if nesting.max(depth) > MAX_DEPTH {
                return None;
            }
            let within = Rc::new(Within { name: definition.name.text, outer: piece.within, depth: nesting });
            let replacement = self.substitute(&definition, &arguments, &within, depth)?;
            pending.extend(replacement.into_iter().rev());
        }
        Some(done)
    }

    fn substitute(
        &mut self,
        definition: &Macro<'a>,
        arguments: &[Vec<Piece<'a>>],
        within: &Rc<Within<'a>>,
        depth: usize,
    ) -> Option<Vec<Piece<'a>>> {
        let mut output: Vec<Piece> = Vec::new();
        let mut left_is_empty = false;
        let mut braces = 0;
        for (nth, token) in definition.body.iter().enumerate().filter(|(_, token)| !matches!(token.text, b"#" | b"##"))
        {
            let before = definition.body.get(nth.wrapping_sub(1)).map_or(&b""[..], |token| token.text);
            let argument = definition.parameter(token.text).map(|nth| arguments.get(nth).cloned().unwrap_or_default());
            braces += i32::from(token.text == b"{" && (braces > 0 || matches!(before, b")" | b"=")))
                - i32::from(token.text == b"}" && braces > 0);
            let expands_early = braces == 0;
            let mut pieces = match argument {
                Some(_) if before == b"#" => {
                    vec![Piece { text: Cow::Borrowed(b"\"\""), is_name: false, written_at: None, within: None }]
                }
                Some(argument) if definition.is_fragment(nth) => argument,
                Some(argument) if expands_early => self.expand(argument, depth + 1)?,
                Some(argument) => argument,
                None => vec![Piece::new(token, None, None)],
            };
            pieces.iter_mut().for_each(|piece| piece.within = Some(within.clone()));
            let is_empty = pieces.is_empty();
            match output.last_mut().filter(|_| before == b"##" && !left_is_empty) {
                // `, ## __VA_ARGS__` drops the comma when there is nothing after it.
                Some(left) if left.is(b",") => output.truncate(output.len() - usize::from(is_empty)),
                Some(left) if !is_empty => {
                    left.text.to_mut().extend_from_slice(&pieces.remove(0).text);
                    self.budget = self.budget.checked_sub(left.text.len())?;
                    left.written_at = None;
                }
                _ => {}
            }
            left_is_empty = is_empty && (before != b"##" || left_is_empty);
            self.budget = self.budget.checked_sub(pieces.len() + 1)?;
            output.extend(pieces);
        }
        Some(output)
    }
}

/// Moves a body from its `{`, or an initialiser from its `=`, to `done` as it is.
fn copy_value<'a>(first: Piece<'a>, pending: &mut Vec<Piece<'a>>, done: &mut Vec<Piece<'a>>) {
    let is_body = first.is(b"{");
    let mut open = usize::from(is_body);
    done.push(first);
    let is_end = |next: &Piece| is_body || matches!(&*next.text, b";" | b"," | b">" | b")" | b"}");
    while let Some(next) = pending.pop_if(|next| open > 0 || !is_end(next)) {
        open = open + usize::from(next.is(b"(") || next.is(b"{")) - usize::from(next.is(b")") || next.is(b"}"));
        done.push(next);
    }
}

/// Takes a call's parentheses off the end of `pending`.
fn take_arguments<'a>(pending: &mut Vec<Piece<'a>>, definition: &Macro) -> Option<Vec<Vec<Piece<'a>>>> {
    let most = if definition.variadic { definition.parameters.as_ref()?.len() } else { usize::MAX };
    let (mut arguments, mut depth) = (vec![Vec::new()], 0);
    pending.pop();
    loop {
        let piece = pending.pop()?;
        match &*piece.text {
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
