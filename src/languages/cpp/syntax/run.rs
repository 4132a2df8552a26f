//! A run of code tokens with its brackets matched, and the small shapes that all readers share.

use std::ops::Range;

use super::keywords::is_macro_shaped;
use crate::model::{Cause, Interned, Keyword, Problem, Span, Token, TokenKind, spell};

/// How far to look for the `>` of a `<`. Without a bound, `a < b < c ...` would take quadratic
/// time.
const ANGLE_REACH: usize = 2000;

pub struct Run<'a> {
    source: &'a [u8],
    pub tokens: Vec<Token<'a>>,
    /// For a bracket, its partner. An unclosed one has the end of its surroundings; any other
    /// token, itself.
    partner: Vec<u32>,
    pub unbalanced: Option<Problem>,
    pub depth: usize,
}

/// A name such as `a::b<c>::d`.
#[derive(Clone, Copy, Debug)]
pub struct Path {
    pub start: usize,
    /// Where the last part starts: at its word, `~` or `operator`.
    pub last: usize,
    pub end: usize,
}

impl Path {
    pub fn is_one_word(&self) -> bool {
        self.end == self.start + 1
    }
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

    /// As `outermost`, and without template arguments.
    pub fn outermost_with_angles(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(range.start), move |&i| {
            Some(self.skip_with_angles(i, range.end))
        })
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

    /// Splits at commas outside brackets and template arguments. An empty range has no parts.
    pub fn split_at_commas(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let (mut parts, mut start, mut i) = (Vec::new(), range.start, range.start);
        while i < range.end {
            if self.text(i) == b"," {
                parts.push(start..i);
                start = i + 1;
            }
            i = self.skip_with_angles(i, range.end);
        }
        parts.extend((!range.is_empty()).then_some(start..range.end));
        parts
    }

    /// As `skip`, and over template arguments too.
    pub fn skip_with_angles(&self, i: usize, limit: usize) -> usize {
        let angles = (self.text(i) == b"<" && self.may_take_angles(i.wrapping_sub(1)))
            .then(|| self.angle_end(i, limit));
        angles.flatten().unwrap_or_else(|| self.skip(i))
    }

    pub fn may_take_angles(&self, i: usize) -> bool {
        self.is_word(i)
            || self.text(i) == b"template"
            || self.text(i).ends_with(b"_cast")
            || (self.text(i) == b")" && self.is_long_macro(self.partner(i).wrapping_sub(1)))
    }

    /// True for a name such as `PP_CAT`, which hardly anything but a macro has.
    pub fn is_long_macro(&self, i: usize) -> bool {
        self.is_macro_shaped(i) && self.text(i)[1..].contains(&b'_')
    }

    /// True for a macro use that makes one part of a name: `TRAITS(T)::size`, `CAT(a, b)<T>::type`.
    pub fn makes_name_part(&self, word: usize) -> bool {
        if self.text(word + 1) != b"(" || !self.is_macro_shaped(word) {
            return false;
        }
        let end = self.skip(word + 1);
        match self.text(end) {
            b"::" => self.touches_next(end - 1) || !self.touches_next(end),
            b"<" if self.is_long_macro(word) => self
                .balanced_angle_end(end, self.len())
                .is_some_and(|after| {
                    self.kind(after) == TokenKind::Punctuation
                        && !matches!(self.text(after), b"-" | b"*" | b"!")
                        || matches!(self.before(word), b"::" | b"typedef" | b"typename")
                }),
            _ => false,
        }
    }

    /// True for `template`, and for a macro that stands where only that word can: `A::NESTED b<c>`.
    pub fn is_template_word(&self, i: usize) -> bool {
        self.is(i, "template")
            || (matches!(self.before(i), b"::" | b"." | b"->")
                && self.is_macro_shaped(i)
                && self.is_word(i + 1)
                && self.text(i + 2) == b"<")
    }

    /// The most `<` that may open template arguments and are open at once. The grammar tries each
    /// in both meanings.
    pub fn angle_depth(&self) -> usize {
        let (mut depth, mut deepest, mut outside) = (0, 0, Vec::new());
        for i in 0..self.len() {
            let least = outside.last().copied().unwrap_or(0);
            match self.text(i) {
                b"(" | b"[" | b"{" => outside.push(depth),
                b")" | b"]" | b"}" => depth = outside.pop().unwrap_or(0),
                b";" => depth = least,
                b"<" if self.may_take_angles(i.wrapping_sub(1)) => depth += 1,
                b">" if depth > least => depth -= 1,
                _ => {}
            }
            deepest = deepest.max(depth);
        }
        deepest
    }

    /// The token after the `>` that closes this `<`, if there is one.
    pub fn angle_end(&self, open: usize, limit: usize) -> Option<usize> {
        // If they do not balance, some inner `<` was a comparison.
        self.shallowest_angle(open, limit).map(|(_, end)| end)
    }

    /// As `angle_end`, where it is likelier that this `<` is the comparison.
    pub fn balanced_angle_end(&self, open: usize, limit: usize) -> Option<usize> {
        self.shallowest_angle(open, limit)
            .filter(|&(left_open, _)| left_open == 0)
            .map(|(_, end)| end)
    }

    /// The first `>` that leaves the fewest open: how many, and the token after it.
    fn shallowest_angle(&self, open: usize, limit: usize) -> Option<(usize, usize)> {
        let (mut depth, mut shallowest) = (1, None);
        for i in self.outermost(open + 1..limit).take(ANGLE_REACH) {
            match self.text(i) {
                b"<" if self.may_take_angles(i - 1) => depth += 1,
                b">" if depth == 1 => return Some((0, i + 1)),
                b">" => {
                    depth -= 1;
                    shallowest = shallowest
                        .filter(|&(least, _)| least <= depth)
                        .or(Some((depth, i + 1)));
                }
                b";" | b")" | b"]" | b"}" => break,
                b"{" if self.find(self.inside(i), ";").is_some() => break,
                _ => {}
            }
        }
        shallowest
    }

    pub fn path(&self, start: usize, limit: usize) -> Option<Path> {
        let mut i = start + usize::from(self.text(start) == b"::");
        loop {
            i += usize::from(i > start && self.is_template_word(i));
            let last = i;
            i += usize::from(self.text(i) == b"~");
            if self.is(i, "operator") {
                i = self.operator_end(i, limit);
            } else if self.is_word(i) && i < limit {
                i = if self.makes_name_part(i) {
                    self.call_end(i)
                } else {
                    i + 1
                };
            } else {
                return None;
            }
            if self.text(i) == b"<" {
                i = self.angle_end(i, limit).unwrap_or(i);
            }
            // In `API ::ns::Type` the space shows that the macro is no qualifier.
            let detached =
                self.is_macro_shaped(i - 1) && !self.touches_next(i - 1) && self.touches_next(i);
            if self.text(i) != b"::" || self.text(i + 1) == b"*" || detached {
                return Some(Path {
                    start,
                    last,
                    end: i,
                });
            }
            i += 1;
        }
    }

    /// The end of the name that this `operator` keyword begins.
    pub fn operator_end(&self, keyword: usize, limit: usize) -> usize {
        let i = keyword + 1;
        let end = match self.text(i) {
            b"(" | b"[" => i + 2,
            b"new" | b"delete" if self.text(i + 1) == b"[" => i + 3,
            b"new" | b"delete" | b"co_await" => i + 1,
            b">" if self.touches_next(i) && self.text(i + 1).starts_with(b">") => i + 2,
            _ if self.kind(i) == TokenKind::String => i + 1 + usize::from(self.is_word(i + 1)),
            _ if self.kind(i) == TokenKind::Punctuation && self.text(i) != b"::" => i + 1,
            _ => {
                let mut end = i;
                while end < limit
                    && !matches!(self.text(end), b";" | b")" | b",")
                    && (self.text(end) != b"(" || self.keyword(end - 1) == Some(Keyword::TypeOf))
                {
                    end = self.skip_with_angles(end, limit);
                }
                end
            }
        };
        end.min(limit)
    }

    /// The name that starts here, with no template arguments: `f`, `~T`, `operator==`.
    pub fn name(&self, i: usize) -> Interned {
        match self.text(i) {
            b"~" => self.spell(i..i + 2),
            _ if self.is(i, "operator") => {
                let spelled = self.spell(i..self.operator_end(i, self.len()));
                Interned::new(&spelled.replace("\"\" ", "\"\""))
            }
            _ => self.tokens.get(i).map(Token::word).unwrap_or_default(),
        }
    }

    pub fn is_made_by_macro(&self, name: Path) -> bool {
        self.is_word(name.last) && name.last + 1 < name.end && self.text(name.last + 1) == b"("
    }

    /// As `name`, but a name that a macro makes is the whole of that macro's use.
    pub fn declared_name(&self, name: Path) -> Interned {
        if self.is_made_by_macro(name) {
            self.spell(name.last..name.end)
        } else {
            self.name(name.last)
        }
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
            let is_modifier = |j: &usize| {
                self.text(i).ends_with(b"asm") || (self.text(i) == b"__asm__" && *j > i)
            };
            let modifiers = (i + 1..i + 4)
                .take_while(|j| is_modifier(j) && self.kind(*j) != TokenKind::Punctuation)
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
