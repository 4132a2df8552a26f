//! Tidies expressions, above all the arguments of what may be macros.

use std::ops::Range;

use super::Draft;
use crate::languages::cpp::syntax::head::{Expect, Head};
use crate::model::{Keyword, TokenKind};

/// The literals of a list longer than this are data, which there is no need to parse.
const LONG_LIST: usize = 200;

impl Draft<'_, '_> {
    pub(super) fn expression(&mut self, range: Range<usize>) {
        let run = self.run;
        let mut next = range.start;
        while next < range.end {
            let i = next;
            next = run.skip(i);
            match run.text(i) {
                _ if self.is_hidden(i) => {}
                b"<" => next = self.angle(i, range.end),
                // `return max NO_EXPAND (a, b)`
                _ if run.is_long_macro(i)
                    && run.text(i + 1) == b"("
                    && i > range.start
                    && run.is_word(i - 1)
                    && !run.is_macro_shaped(i - 1)
                    && !run.is_first_on_line(i) =>
                {
                    self.hide(i..i + 1)
                }
                b"^" if self.block_literal(i) => next = run.find(i..run.len(), "{").unwrap_or(next),
                b"(" if run.keyword(i.wrapping_sub(1)) == Some(Keyword::TypeOf)
                    && !self.tidied.insert(i) => {}
                b"{" if self.is_block(i) => self.statements(run.inside(i)),
                b"{" => self.list(i),
                b"(" if run.before(i) == b"]" && self.is_lambda_after(i) => self.parameters(i),
                b"(" if run.is_word(i.wrapping_sub(1))
                    || matches!(run.before(i), b"static_assert" | b"_Static_assert") =>
                {
                    self.arguments(i)
                }
                b"(" => self.parenthesised(i),
                b"[" => {
                    self.message(i);
                    self.expression(run.inside(i))
                }
                // `[&] NOINLINE { }` and `[]() -> int NOEXCEPT { }`
                _ if run.is_macro_shaped(i)
                    && run.text(i + 1) == b"{"
                    && matches!(run.before(i), b")" | b"]")
                    && self.is_block(i + 1) =>
                {
                    self.hide(i..i + 1)
                }
                // The grammar wants parameters before a lambda's return type.
                b"->" if run.before(i) == b"]" && self.is_lambda_after(i) => self.open(i, "()"),
                _ => {}
            }
        }
    }

    pub(super) fn parenthesised(&mut self, open: usize) {
        let (run, inside) = (self.run, self.run.inside(open));
        // The grammar commits to a fold expression at `(a =`.
        let assigns = |i: usize| {
            run.text(i).ends_with(b"=") && !matches!(run.text(i), b"==" | b"!=" | b"<=" | b">=")
        };
        let first = run
            .split_at_commas(inside.clone())
            .into_iter()
            .next()
            .filter(|first| first.end < inside.end);
        if first.is_some_and(|first| {
            run.text(open + 2).ends_with(b"=") || run.outermost(first).any(assigns)
        }) {
            self.open(open + 1, "0,");
        }
        // A cast has one type, so in `(__force __le16)` or `(char __user *)` the other words are
        // annotations.
        if inside
            .clone()
            .all(|i| run.is_word(i) || run.keyword(i).is_some() || run.text(i) == b"*")
        {
            let is_reserved = |i: &usize| {
                run.is_word(*i)
                    && run.text(*i).starts_with(b"__")
                    && run.keyword(i - 1) != Some(Keyword::Tag)
            };
            let has_other_type = inside.clone().any(|i| {
                (run.is_word(i) && !is_reserved(&i))
                    || matches!(run.keyword(i), Some(Keyword::Builtin | Keyword::Tag))
            });
            let is_product = inside.len() > 1
                && run.before(inside.end) != b"*"
                && run.find(inside.clone(), "*").is_some();
            let ty = inside
                .clone()
                .filter(is_reserved)
                .max_by_key(|&i| run.text(i).iter().any(u8::is_ascii_digit))
                .filter(|_| !has_other_type);
            for i in inside
                .clone()
                .filter(is_reserved)
                .filter(|_| !is_product && run.keyword(open + 1) != Some(Keyword::Other))
            {
                self.show(i, if Some(i) == ty { "x" } else { "" });
            }
        }
        // Or it might read `(a) && (b)` as a cast of an address.
        let is_name = run
            .path(inside.start, inside.end)
            .is_some_and(|path| path.end == inside.end);
        if is_name && run.text(inside.end + 1) == b"&&" && !self.follows_name(open) {
            self.open(open + 1, "0,");
        }
        if self.is_type(inside.clone()) {
            self.spelled_type(inside.clone());
        }
        // A macro's argument that is kept together by parentheses: `DEFINE((int a, int b))`.
        let is_declaration =
            |part: &Range<usize>| !self.is_expression(part.clone()) && !self.is_type(part.clone());
        let is_argument = matches!(run.before(open), b"(" | b",")
            && matches!(run.text(inside.end + 1), b")" | b",");
        if is_argument
            && run.text(open + 1) != b"{"
            && run
                .split_at_commas(inside.clone())
                .iter()
                .any(is_declaration)
        {
            return self.replace(inside, "x");
        }
        self.expression(inside);
    }

    /// True if the `]` before this token closes a lambda's captures.
    pub(super) fn is_lambda_after(&self, i: usize) -> bool {
        let before = self.run.partner(i - 1).wrapping_sub(1);
        let is_operand = self.run.kind(before) != TokenKind::Punctuation
            && self.run.keyword(before) != Some(Keyword::Statement);
        !is_operand && !matches!(self.run.text(before), b")" | b"]" | b">")
    }

    pub(super) fn is_block(&self, open: usize) -> bool {
        let run = self.run;
        run.keyword(open + 1) == Some(Keyword::Statement)
            || run
                .outermost(run.inside(open))
                .any(|i| run.text(i) == b";" || run.keyword(i) == Some(Keyword::Statement))
    }

    fn list(&mut self, open: usize) {
        let run = self.run;
        let inside = run.inside(open);
        if inside.len() > LONG_LIST {
            for entry in run
                .split_at_commas(inside.clone())
                .into_iter()
                .filter(|entry| !entry.clone().any(|i| run.is_word(i)))
            {
                self.hide(entry.start..(entry.end + 1).min(inside.end));
            }
        }
        // A macro may bring its own comma.
        for i in run.outermost(inside.clone()).filter(|&i| run.is_word(i)) {
            let next = run.call_end(i);
            let starts_entry = matches!(
                run.kind(next),
                TokenKind::Word | TokenKind::Number | TokenKind::Char
            ) || (run.kind(next) == TokenKind::String
                && next > i + 1
                && run.is_first_on_line(next))
                || (matches!(run.text(next), b"{" | b".")
                    && run.is_macro_shaped(i)
                    && run.is_first_on_line(next));
            if next < inside.end && starts_entry && !self.is_hidden(i) && !self.is_hidden(next) {
                self.close(next, ",");
            }
        }
        self.expression(inside);
    }

    fn arguments(&mut self, open: usize) {
        let run = self.run;
        let (parts, after) = (
            run.split_at_commas(run.inside(open)),
            run.text(run.skip(open)),
        );
        // A function type, as in `function<R(int)>` or `R(*)(int)`.
        let is_argument_of_template =
            after == b">" && matches!(run.text(open.wrapping_sub(2)), b"<" | b"::");
        if (is_argument_of_template && parts.iter().any(|part| !self.is_expression(part.clone())))
            || (after == b"("
                && matches!(run.text(open + 1), b"*" | b"&")
                && run.inside(open).len() == 1)
        {
            return;
        }
        for part in parts {
            let part = self.without_trailing_macros(part);
            if self.is_type(part.clone()) {
                self.head(&Head::read(run, part.clone(), Expect::Parameter));
                self.wrap(part);
            } else if self.is_expression(part.clone()) {
                self.expression(part);
            } else if run.find(part.clone(), ";").is_some()
                || (run.keyword(part.start) == Some(Keyword::Statement) && part.len() > 1)
            {
                self.open(part.start, "{");
                self.close(part.end, "}");
                self.statements(part);
            } else {
                self.replace(part, "x");
            }
        }
    }

    /// False for the odd things that macros take: nothing, an operator, a declaration, statements.
    pub(super) fn is_expression(&self, part: Range<usize>) -> bool {
        let run = self.run;
        let is_punctuation = |i: usize| run.kind(i) == TokenKind::Punctuation;
        if part.is_empty()
            || (part.len() == 1
                && !matches!(
                    run.text(part.start),
                    b"this" | b"true" | b"false" | b"nullptr"
                )
                && (is_punctuation(part.start) || run.keyword(part.start).is_some()))
        {
            return false;
        }
        let starts_well = !is_punctuation(part.start)
            || matches!(
                run.text(part.start),
                b"(" | b"["
                    | b"{"
                    | b"*"
                    | b"&"
                    | b"-"
                    | b"+"
                    | b"!"
                    | b"~"
                    | b"++"
                    | b"--"
                    | b"::"
                    | b"^"
                    | b"@"
                    | b"#"
                    | b"##"
            );
        let ends_well = !is_punctuation(part.end - 1)
            || matches!(
                run.before(part.end),
                b")" | b"]" | b"}" | b">" | b"++" | b"--" | b"..."
            );
        let is_declaration = match run.keyword(part.start) {
            Some(Keyword::Builtin) => !matches!(run.text(part.start + 1), b"(" | b"{"),
            Some(Keyword::Specifier) => {
                run.text(part.start) != b"typename" || !matches!(run.before(part.end), b")" | b"}")
            }
            Some(Keyword::Tag | Keyword::Statement) => true,
            _ => {
                run.text(part.start) == b"auto"
                    || run.path(part.start, part.end).is_some_and(|path| {
                        path.end < part.end
                            && (run.is_word(path.end) || run.is(path.end, "const"))
                            && !self.is_hidden(path.end)
                            && !self.is_hidden(part.start)
                    })
            }
        };
        // `()` is an empty list to a macro.
        let is_list = run.text(part.start) == b"(" && run.text(part.start + 1) == b")";
        let has_lone_colon = run.text(part.start + 1) == b":";
        starts_well
            && ends_well
            && !is_declaration
            && !has_lone_colon
            && !is_list
            && run.find(part, ";").is_none()
    }
}
