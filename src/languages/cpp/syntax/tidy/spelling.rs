//! Rewrites that depend only on a token and its neighbours.

use super::{Draft, Reading};
use crate::languages::cpp::syntax::head::{Expect, Head};
use crate::languages::cpp::syntax::macros::Macro;
use crate::model::{Keyword, TokenKind};

impl Draft<'_, '_> {
    pub(super) fn respell(&mut self) {
        let mut i = 0;
        while i < self.run.len() {
            i = if self.is_hidden(i) {
                None
            } else {
                self.respell_at(i)
            }
            .unwrap_or(i)
            .max(i + 1);
        }
    }

    /// Returns where to go on, if that is not the next token.
    fn respell_at(&mut self, i: usize) -> Option<usize> {
        let run = self.run;
        if let Some(end) = run.attribute_end(i) {
            self.attribute(i, end);
            return Some(end);
        }
        match (run.kind(i), run.text(i)) {
            (TokenKind::Word, _) if run.is_template_word(i) => {
                self.replace(i..i + 1, "template");
            }
            (TokenKind::Word, _) if run.makes_name_part(i) => {
                self.replace(i..run.call_end(i), "x");
                return Some(run.call_end(i));
            }
            (TokenKind::Word, _) if self.is_stray_macro(i) || run.is_shield(i) => {
                self.hide(i..i + 1)
            }
            (_, b"@") => return Some(self.at_sign(i)),
            // A pointer to a block, or a handle of C++/CLI.
            (_, b"^")
                if run.before(i) == b"("
                    && (run.text(i + 1) == b")"
                        || (run.is_word(i + 1) && run.text(i + 2) == b")")) =>
            {
                self.show(i, "*")
            }
            (TokenKind::Word, _)
                if run.text(i).iter().all(|byte| !byte.is_ascii_lowercase())
                    && run.text(run.call_end(i)) == b"*"
                    && matches!(run.text(run.call_end(i) + 1), b")" | b">" | b",") =>
            {
                // A macro that makes a type: `(LIST(int) *) p`.
                self.show(i, "x");
                self.hide(i + 1..run.call_end(i));
            }
            (TokenKind::Word, _) => self.show(i, "x"),
            // `"name"_a = 1` assigns to what the grammar takes for a constant.
            (TokenKind::String, text) if !text.ends_with(b"\"") && run.text(i + 1) == b"=" => {
                self.show(i, "x")
            }
            (TokenKind::Number | TokenKind::Char, _)
            | (TokenKind::Keyword(_), b"true" | b"false" | b"nullptr") => self.show(i, "0"),
            (TokenKind::String, _) if run.before(i) == b"extern" => self.hide(i..i + 1),
            (TokenKind::String, _) => return Some(self.strings(i)),
            (TokenKind::Keyword(Keyword::Builtin), _) => {
                let mut earlier = (0..i)
                    .rev()
                    .map(|j| run.keyword(j))
                    .skip_while(|keyword| *keyword == Some(Keyword::Specifier));
                self.show(
                    i,
                    if earlier.next() == Some(Some(Keyword::Builtin)) {
                        ""
                    } else {
                        "int"
                    },
                );
            }
            (TokenKind::Keyword(Keyword::Specifier), b"const" | b"typedef") => {}
            (TokenKind::Keyword(Keyword::Specifier), b"explicit") => self.hide(i..run.call_end(i)),
            (TokenKind::Keyword(Keyword::Specifier), _) => self.hide(i..i + 1),
            (TokenKind::Keyword(Keyword::TypeOf), _) => self.type_of(i),
            (TokenKind::Keyword(_), b"operator") => {
                let end = run.operator_end(i, run.len());
                self.name_as_one(i..end, run.name(i));
                return Some(end);
            }
            (TokenKind::Keyword(_), b"__auto_type") => self.show(i, "auto"),
            (
                TokenKind::Keyword(_),
                b"alignof" | b"_Alignof" | b"__alignof" | b"__alignof__" | b"typeid",
            ) => self.show(i, "sizeof"),
            (TokenKind::Keyword(_), b"static_assert" | b"_Static_assert") => self.show(i, "x"),
            (TokenKind::Keyword(_), text) if text.ends_with(b"_cast") => self.show(i, "x"),
            (TokenKind::Keyword(_), b"throw" | b"co_yield" | b"co_await") => self.show(
                i,
                if matches!(run.text(i + 1), b";" | b"") {
                    "0"
                } else {
                    "!"
                },
            ),
            (TokenKind::Keyword(_), b"delete") if run.text(i + 1) == b"[" => {
                self.hide(i + 1..i + 3)
            }
            (TokenKind::Keyword(_), b"sizeof") if run.text(i + 1) == b"..." => {
                self.hide(i + 1..i + 2)
            }
            // A template as an argument: `apply<T::template rebind>`.
            (TokenKind::Keyword(_), b"template")
                if matches!(run.before(i), b"::" | b"->" | b".")
                    && run.is_word(i + 1)
                    && run.text(i + 2) != b"<" =>
            {
                self.hide(i..i + 1)
            }
            (TokenKind::Keyword(_), b"goto") if run.text(i + 1) == b"*" => self.hide(i..i + 1),
            (_, b"~") if matches!(run.before(i), b"." | b"->" | b"::") && run.is_word(i + 1) => {
                self.name_as_one(i..i + 2, run.name(i));
                self.mark(i..i + 2, Reading::Never);
                return Some(i + 2);
            }
            // Or the grammar might read `(~a)` as the name of a destructor.
            (_, b"~") => self.show(i, "!"),
            // The grammar knows no pack of pointers.
            (_, b"*")
                if run.text(i + 1) == b"..."
                    && run.text(i + 2) != b"*"
                    && (run.text(i + 2) != b")" || self.follows_name(run.partner(i + 2))) =>
            {
                self.hide(i..i + 1)
            }
            // The grammar knows no `new T*[n]`.
            (_, b"*")
                if run.text(i + 1) == b"["
                    && (i.saturating_sub(24)..i)
                        .rev()
                        .take_while(|&j| run.text(j) != b";")
                        .any(|j| run.is(j, "new")) =>
            {
                self.hide(
                    (0..i)
                        .rev()
                        .take_while(|&j| run.text(j) == b"*")
                        .last()
                        .unwrap_or(i)..i + 1,
                );
            }
            (_, b"->*" | b".*") => self.show(i, "%"),
            (_, b"::") if run.text(i + 1) == b"*" => self.hide(self.path_start(i)..i + 1),
            // A CUDA launch: `kernel<<<blocks, threads>>>(arguments)`.
            (_, b"<<") if run.text(i + 1) == b"<" => {
                let close = run
                    .outermost(i..run.len())
                    .take(200)
                    .find(|&j| (j..j + 3).all(|j| run.text(j) == b">"))?;
                self.hide(i..close + 3);
            }
            _ => {}
        }
        None
    }

    /// True if these parentheses belong to what stands before them.
    pub(super) fn follows_name(&self, open: usize) -> bool {
        let before = open.wrapping_sub(1);
        let is_name = self.run.kind(before) != TokenKind::Punctuation
            && self.run.keyword(before) != Some(Keyword::Statement);
        is_name
            || matches!(self.run.text(before), b")" | b"]" | b">")
            || self.run.is(before.wrapping_sub(1), "operator")
    }

    /// A word that can only be a macro: `40 MEGABYTES`, `list<__owned node *>`, `(char FAR *)`, `=
    /// HEAD TAIL`.
    pub(super) fn is_stray_macro(&self, i: usize) -> bool {
        let run = self.run;
        let follows_number = run.kind(i.wrapping_sub(1)) == TokenKind::Number
            && !run.is_first_on_line(i)
            && run.text(i + 1) != b"(";
        let precedes_pointer = matches!(run.before(i), b"<" | b"(" | b",")
            && run.is_word(i + 1)
            && !run.text(i + 1).starts_with(b"__")
            && run.text(i + 2) == b"*";
        // A cast whose type has a keyword needs no other word for it.
        let is_type_keyword =
            |j: usize| matches!(run.keyword(j), Some(Keyword::Builtin | Keyword::Tag));
        let ends_cast = |star: usize| run.text(star) == b"*" && run.text(star + 1) == b")";
        let follows_type = run.keyword(i.wrapping_sub(1)) == Some(Keyword::Builtin)
            || (run.is_word(i.wrapping_sub(1)) && is_type_keyword(i.wrapping_sub(2)));
        let is_in_cast = (follows_type && run.is_macro_shaped(i) && ends_cast(i + 1))
            || (run.before(i) == b"("
                && run.keyword(i + 1) == Some(Keyword::Builtin)
                && ends_cast(i + 2));
        let first_of_series = (i.saturating_sub(16)..=i)
            .rev()
            .take_while(|&j| run.is_macro_shaped(j))
            .last();
        let continues_value = first_of_series
            .is_some_and(|first| first < i && run.before(first) == b"=")
            && !run.is_first_on_line(i)
            && (run.is_macro_shaped(i + 1) || run.text(i + 1) == b";");
        // One that stands for `typename`.
        let precedes_qualified_name = matches!(run.before(i), b"<" | b"(" | b"," | b"=" | b"new")
            && run.is_long_macro(i)
            && run.is_word(i + 1)
            && matches!(run.text(i + 2), b"::" | b"<");
        follows_number
            || precedes_qualified_name
            || is_in_cast
            || continues_value
            || (run.text(i).starts_with(b"__") && precedes_pointer)
    }

    /// An attribute's own words mean something only if they are macros; its arguments are code.
    fn attribute(&mut self, start: usize, end: usize) {
        let run = self.run;
        self.hide(start..end);
        match run.text(start) {
            b"[" | b"__attribute__" | b"__attribute" => {
                for i in run.outermost(start + 3 - usize::from(run.text(start) == b"[")..end) {
                    self.mark(i..i + 1, Reading::MacroOnly);
                }
            }
            b"__declspec" | b"__pragma" => self.mark(start..end, Reading::MacroOnly),
            b"noexcept"
                if matches!(
                    run.before(start),
                    b"(" | b"=" | b"," | b"<" | b"!" | b"&&" | b"||" | b"return"
                ) =>
            {
                self.show(start, "0")
            }
            _ => {}
        }
    }

    /// Joins `"%" PRIu64 "\n"` into one string.
    fn strings(&mut self, first: usize) -> usize {
        let run = self.run;
        let mut start = first;
        loop {
            let word = if run.before(start) == b")" {
                run.partner(start - 1)
            } else {
                start
            }
            .wrapping_sub(1);
            if !((run.is_word(word) && word + 1 == start)
                || (run.is_macro_shaped(word) && !run.is_first_on_line(word)))
            {
                break;
            }
            start = word;
        }
        let mut end = first + 1;
        while run.kind(end) == TokenKind::String || run.is_word(end) {
            end = if run.is_word(end) {
                run.call_end(end)
            } else {
                end + 1
            };
        }
        self.hide(start..end);
        self.show(first, "\"\"");
        end
    }

    /// The grammar takes a template's name in more places than it takes `decltype`.
    fn type_of(&mut self, i: usize) {
        let run = self.run;
        let inside = run.inside(i + 1);
        if run.text(i + 1) != b"(" {
            self.hide(i..i + 1);
        } else if run.text(i + 2) == b"auto" || run.text(i) == b"_BitInt" {
            self.hide(i..run.call_end(i));
            self.show(i, "auto");
        } else {
            let is_type = self.is_type(inside.clone());
            self.show(i, "x");
            self.show(i + 1, if is_type { "<" } else { "<(" });
            self.show(inside.end, if is_type { "> " } else { ")>" });
        }
    }

    /// True if the tokens are a type and cannot be an expression.
    pub fn is_type(&self, tokens: std::ops::Range<usize>) -> bool {
        let run = self.run;
        let last = run.before(tokens.end);
        let ends_as_type = matches!(last, b"*" | b"&" | b"&&" | b"const");
        if !ends_as_type
            && !matches!(
                run.keyword(tokens.start),
                Some(Keyword::Builtin | Keyword::Specifier | Keyword::Tag)
            )
        {
            return false;
        }
        let head = Head::read(run, tokens.clone(), Expect::Parameter);
        head.end == tokens.end
            && head.has_type
            && head.name.is_none()
            && (last != b")" || head.group.is_some())
    }

    /// Where the qualifier that ends at this `::` begins.
    fn path_start(&self, mut separator: usize) -> usize {
        let run = self.run;
        loop {
            let mut word = separator.saturating_sub(1);
            if run.text(word) == b">" {
                let opener = (word.saturating_sub(64)..word).rev().find(|&i| {
                    run.text(i) == b"<" && run.angle_end(i, separator) == Some(separator)
                });
                word = opener.unwrap_or(separator).saturating_sub(1);
            }
            if run.before(word) != b"::" {
                return word;
            }
            separator = word - 1;
            if !run.is_word(separator.wrapping_sub(1)) && run.before(separator) != b">" {
                return separator;
            }
        }
    }

    /// Hides `#` and `##`. A pasted name stays as a placeholder that names nothing.
    pub fn macro_operators(&mut self, definition: &Macro) {
        let run = self.run;
        for i in 0..run.len() {
            let is_parameter = definition.parameter(run.text(i)).is_some();
            match (run.before(i), run.text(i)) {
                (_, b"##") => self.hide(i..i + 1),
                (_, b"#") => self.show(i, "\"\""),
                _ if !definition.is_fragment(i) => {}
                (b"#" | b"##", _) => self.hide(i..i + 1),
                _ => self.replace(i..i + 1, "x"),
            }
            if (definition.is_fragment(i) && !is_parameter) || run.text(i).starts_with(b"__VA_") {
                self.mark(i..i + 1, Reading::Never);
            }
        }
    }
}
