//! A run of code tokens with its brackets matched, and the small shapes that all readers share.

mod angles;
mod names;

pub use names::Path;

use std::ops::Range;

use super::keywords::is_macro_shaped;
use crate::model::{Cause, Interned, Keyword, Problem, Span, Token, TokenKind, spell};

pub struct Run<'a> {
    source: &'a [u8],
    pub tokens: Vec<Token<'a>>,
    /// For a bracket, its partner. An unclosed one has the end of its surroundings; any other
    /// token, itself.
    partner: Vec<u32>,
    pub unbalanced: Option<Problem>,
    pub depth: usize,
}

impl<'a> Run<'a> {
    pub fn new(source: &'a [u8], tokens: Vec<Token<'a>>) -> Run<'a> {
        let mut run = Run {
            source,
            partner: Vec::new(),
            tokens,
            unbalanced: None,
            depth: 0,
        };
        run.match_brackets(false);
        if run
            .unbalanced
            .is_some_and(|problem| problem.cause == Cause::Unclosed)
        {
            run.match_brackets(true);
        }
        run
    }

    /// With `by_margin`, a `}` in the first column also closes the indented blocks that were left
    /// open, so that one missing brace does not swallow the rest of the file.
    fn match_brackets(&mut self, by_margin: bool) {
        self.partner = (0..self.len() as u32).collect();
        self.unbalanced = None;
        let mut open: Vec<usize> = Vec::new();
        let mut braces = 0;
        for i in 0..self.len() {
            let opener = match self.tokens[i].text {
                text @ (b"(" | b"[" | b"{") => {
                    braces += usize::from(text == b"{");
                    open.push(i);
                    self.depth = self.depth.max(open.len());
                    continue;
                }
                b")" => b"(",
                b"]" => b"[",
                b"}" => b"{",
                _ => continue,
            };
            if opener == b"{" && braces > 0 {
                let at_margin = by_margin && self.starts_line(self.tokens[i].at);
                while let Some(&top) = open.last()
                    && (self.text(top) != b"{"
                        || (at_margin && braces > 1 && self.is_indented(top)))
                {
                    braces -= usize::from(self.text(top) == b"{");
                    self.partner[top] = i as u32 - 1;
                    self.report(top, Cause::Unclosed);
                    open.pop();
                }
            }
            match open.pop_if(|top| self.text(*top) == opener) {
                Some(top) => {
                    braces -= usize::from(opener == b"{");
                    (self.partner[top], self.partner[i]) = (i as u32, top as u32);
                }
                None => self.report(i, Cause::Unopened),
            }
        }
        for top in open.into_iter().rev() {
            self.partner[top] = self.len() as u32;
            self.report(top, Cause::Unclosed);
        }
    }

    fn report(&mut self, i: usize, cause: Cause) {
        self.unbalanced.get_or_insert(Problem {
            at: self.tokens[i].at,
            cause,
        });
    }

    /// True if a `;` stands right inside these braces. A run of a class lacks its members, so the
    /// source is asked if the braces are empty.
    pub fn holds_semicolon(&self, open: usize) -> bool {
        match &self.tokens[open..] {
            [open, close, ..] if close.text == b"}" => {
                let between = self.source.get(open.at as usize..close.at as usize);
                between.is_some_and(|text| text.contains(&b';'))
            }
            _ => self.find(self.inside(open), ";").is_some(),
        }
    }

    fn starts_line(&self, offset: u32) -> bool {
        offset == 0 || self.source[offset as usize - 1] == b'\n'
    }

    /// True unless the statement that holds this token starts at the margin.
    fn is_indented(&self, i: usize) -> bool {
        let start = (0..i)
            .rev()
            .take(512)
            .take_while(|&j| !matches!(self.text(j), b";" | b"{" | b"}"))
            .last()
            .unwrap_or(i);
        !self.starts_line(self.at(start))
    }

    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    /// A token's text; empty outside the run, so that readers can look around freely.
    pub fn text(&self, i: usize) -> &'a [u8] {
        self.tokens.get(i).map_or(b"", |token| token.text)
    }

    pub fn before(&self, i: usize) -> &'a [u8] {
        self.text(i.wrapping_sub(1))
    }

    pub fn kind(&self, i: usize) -> TokenKind {
        self.tokens
            .get(i)
            .map_or(TokenKind::Punctuation, |token| token.kind)
    }

    pub fn keyword(&self, i: usize) -> Option<Keyword> {
        match self.kind(i) {
            TokenKind::Keyword(keyword) => Some(keyword),
            _ => None,
        }
    }

    /// True if the token is this keyword or punctuation, not a C name that is spelled like it.
    pub fn is(&self, i: usize, text: &str) -> bool {
        self.text(i) == text.as_bytes() && !self.is_word(i)
    }

    pub fn is_word(&self, i: usize) -> bool {
        self.kind(i) == TokenKind::Word
    }

    pub fn is_macro_shaped(&self, i: usize) -> bool {
        self.is_word(i) && is_macro_shaped(self.text(i))
    }

    /// True for the empty macro in `max NO_EXPAND (a, b)`, which keeps a system header's `max` from
    /// replacing the name.
    pub fn is_shield(&self, i: usize) -> bool {
        matches!(
            self.before(i),
            b"min"
                | b"max"
                | b"fpclassify"
                | b"isfinite"
                | b"isinf"
                | b"isnan"
                | b"isnormal"
                | b"signbit"
        ) && self.is_macro_shaped(i)
            && self.text(i + 1) == b"("
    }

    pub fn at(&self, i: usize) -> u32 {
        self.tokens.get(i).map_or_else(
            || self.tokens.last().map_or(0, Token::end),
            |token| token.at,
        )
    }

    pub fn span(&self, tokens: Range<usize>) -> Span {
        let last = self.tokens[..tokens.end.min(self.len())].last();
        Span::new(self.at(tokens.start), last.map_or(0, Token::end))
    }

    pub fn tokens_in(&self, span: Span) -> Range<usize> {
        let first_from = |offset: u32| self.tokens.partition_point(|token| token.at < offset);
        first_from(span.start)..first_from(span.end)
    }

    pub fn partner(&self, i: usize) -> usize {
        self.partner.get(i).map_or(i, |&partner| partner as usize)
    }

    /// The token after this one, or after the brackets that it opens.
    pub fn skip(&self, i: usize) -> usize {
        (self.partner(i).max(i) + 1).min(self.len().max(i + 1))
    }

    /// The tokens between a bracket and its partner.
    pub fn inside(&self, open: usize) -> Range<usize> {
        open + 1..self.partner(open).max(open + 1)
    }

    /// The tokens of a range that no bracket within it encloses.
    pub fn outermost(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(range.start), |&i| Some(self.skip(i)))
            .take_while(move |&i| i < range.end)
    }

    pub fn find(&self, range: Range<usize>, text: &str) -> Option<usize> {
        self.outermost(range).find(|&i| self.is(i, text))
    }

    pub fn touches_next(&self, i: usize) -> bool {
        i + 1 < self.len() && self.tokens[i].end() == self.at(i + 1)
    }

    pub fn is_first_on_line(&self, i: usize) -> bool {
        i == 0
            || i >= self.len()
            || self
                .source
                .get(self.tokens[i - 1].end() as usize..self.at(i) as usize)
                .is_some_and(|gap| gap.contains(&b'\n'))
    }

    /// True for a name such as `PP_CAT`, which hardly anything but a macro has.
    pub fn is_long_macro(&self, i: usize) -> bool {
        self.is_macro_shaped(i) && self.text(i)[1..].contains(&b'_')
    }

    pub fn spell(&self, tokens: Range<usize>) -> Interned {
        Interned::new(&spell(tokens.map(|i| self.text(i))))
    }

    /// The end of the attribute that starts here, if one does.
    pub fn attribute_end(&self, i: usize) -> Option<usize> {
        if self.text(i) == b"[" && self.text(i + 1) == b"[" {
            return Some(self.skip(i));
        }
        (self.keyword(i) == Some(Keyword::Attribute)).then(|| {
            let is_asm = matches!(self.text(i), b"asm" | b"__asm" | b"__asm__");
            let modifiers = (i + 1..i + 4)
                .take_while(|j| is_asm && self.kind(*j) != TokenKind::Punctuation)
                .count();
            if self.text(i + 1 + modifiers) == b"(" {
                self.skip(i + 1 + modifiers)
            } else {
                i + 1
            }
        })
    }

    /// The end of a word and of the parentheses after it, if it has any.
    pub fn call_end(&self, word: usize) -> usize {
        if self.text(word + 1) == b"(" {
            self.skip(word + 1)
        } else {
            word + 1
        }
    }
}
