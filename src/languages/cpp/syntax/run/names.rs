//! Finds where a name ends, and spells it.

use super::Run;
use crate::model::{Interned, Keyword, Token, TokenKind};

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

impl Run<'_> {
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

    /// True for the last token of `operator()` or `operator+`.
    pub(super) fn ends_operator_name(&self, i: usize) -> bool {
        let is_keyword =
            |j: usize| self.is(j, "operator") && self.operator_end(j, self.len()) == i + 1;
        self.kind(i) == TokenKind::Punctuation
            && [1, 2]
                .into_iter()
                .filter_map(|back| i.checked_sub(back))
                .any(is_keyword)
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
}
