//! Tidies template arguments. The grammar cannot tell them from comparisons, and knows no macros
//! among them.

use std::ops::Range;

use super::Draft;
use crate::languages::cpp::syntax::head::{Expect, Head};
use crate::model::{Keyword, TokenKind};

impl Draft<'_, '_> {
    /// Tidies the template arguments and the `decltype`s among some tokens that spell a type.
    pub(super) fn spelled_type(&mut self, range: Range<usize>) {
        let (run, mut i) = (self.run, range.start);
        while i < range.end {
            let end = run.skip_with_angles(i, range.end);
            match run.text(i) {
                _ if self.is_hidden(i) => {}
                b"<" if end > i + 1 && !run.is(i - 1, "template") => {
                    self.template_arguments(i, end)
                }
                b"(" if run.keyword(i.wrapping_sub(1)) == Some(Keyword::TypeOf)
                    && self.tidied.insert(i) =>
                {
                    self.parenthesised(i)
                }
                _ => {}
            }
            i = end;
        }
    }

    /// Tidies a `<` in an expression, and returns where to go on.
    pub(super) fn angle(&mut self, open: usize, limit: usize) -> usize {
        let run = self.run;
        if run.before(open) == b"]" && self.is_lambda_after(open) {
            return open + 1;
        }
        let end = run
            .may_take_angles(open.wrapping_sub(1))
            .then(|| run.balanced_angle_end(open, limit));
        let Some(end) = end.flatten() else {
            // A comparison that the grammar cannot mistake.
            self.show(open, "<=");
            return open + 1;
        };
        let is_followed_by_no_operand = end == limit
            || matches!(run.text(end), b"::" | b"{" | b"," | b";" | b"...")
            || (run.text(end) == b"(" && run.text(end + 1) == b")");
        let is_announced =
            run.is(open.wrapping_sub(2), "template") || run.before(open).ends_with(b"_cast");
        let is_one_sided = matches!(run.before(end - 1), b"*" | b"&" | b"&&")
            || run.keyword(open + 1) == Some(Keyword::Specifier)
            || (run.is_long_macro(open + 1) && run.is_word(open + 2));
        if !(is_followed_by_no_operand || is_announced || is_one_sided) {
            return open + 1;
        }
        self.template_arguments(open, end);
        end
    }

    pub(super) fn template_arguments(&mut self, open: usize, end: usize) {
        if !self.tidied.insert(open) {
            return;
        }
        // The space keeps two of them from being a shift.
        self.show(end - 1, "> ");
        for part in self.run.split_at_commas(open + 1..end - 1) {
            self.template_argument(part);
        }
    }

    fn template_argument(&mut self, whole: Range<usize>) {
        let run = self.run;
        let mut part = self.without_trailing_macros(whole.clone());
        part.end -= usize::from(part.len() > 1 && run.before(part.end) == b"...");
        let head = Head::read(run, part.clone(), Expect::Type);
        let outermost = || run.outermost_with_angles(part.clone());
        let is_operator = |i: usize| {
            i + 1 < part.end
                && run.before(i) != b"*"
                && !matches!(
                    run.text(i + 1),
                    b"const" | b"volatile" | b"*" | b"&" | b"&&" | b"(" | b"["
                )
        };
        let has_product = outermost()
            .any(|i| matches!(run.text(i), b"*" | b"&" | b"&&" | b"^") && is_operator(i));
        let is_type = head.end == part.end && head.has_type && run.text(part.start) != b"~";
        let is_call = run.before(part.end) == b")" && head.group.is_none();
        let has_operator = || {
            head.group.is_none()
                && outermost()
                    .any(|i| is_binary_operator(run.text(i)) && i > part.start && i + 1 < part.end)
        };
        let is_macro_call =
            is_call && run.is_long_macro(part.start) && run.call_end(part.start) == part.end;
        if is_type && self.is_function_type(&head, part.clone()) {
            self.head(&head);
            self.function_type(part);
        } else if is_type && !has_product && !is_call {
            // Or the grammar would try each `<` as a comparison too, and give up where there are many.
            self.open(part.start, "volatile");
            self.head(&head);
        } else if has_operator() || is_macro_call {
            self.open(part.start, "(");
            self.close(part.end, ")");
            self.expression(part);
        } else if run.text(part.start) == b"..."
            || (outermost().any(|i| run.is_macro_shaped(i))
                && (!self.is_expression(part.clone()) || self.is_series(part.clone())))
        {
            self.replace(whole, "x");
        } else {
            self.expression(part);
        }
    }

    /// `MACRO(a) b`, where the macro brings what joins them.
    fn is_series(&self, part: Range<usize>) -> bool {
        let next = self.run.call_end(part.start);
        self.run.is_macro_shaped(part.start)
            && next < part.end
            && self.run.kind(next) != TokenKind::Punctuation
    }

    /// `R(int)` or `R (C::*)(A) const`, as against the call `f(1)`.
    fn is_function_type(&self, head: &Head, part: Range<usize>) -> bool {
        let run = self.run;
        let is_list = |&i: &usize| {
            run.text(i) == b"("
                && !run.is_long_macro(i.wrapping_sub(1))
                && run
                    .keyword(i.wrapping_sub(1))
                    .is_none_or(|keyword| keyword == Keyword::Builtin)
        };
        let Some(open) = run
            .outermost_with_angles(part.clone())
            .filter(is_list)
            .last()
        else {
            return false;
        };
        let is_parameter = |part: Range<usize>| {
            let head = Head::read(run, part.clone(), Expect::Parameter);
            head.end == part.end && (head.has_keyword || !self.is_expression(part))
        };
        let is_qualified = run.skip(open) < part.end
            && matches!(
                run.before(part.end),
                b"&" | b"&&" | b"const" | b"volatile" | b"noexcept"
            );
        let is_last = run.skip(open) == part.end || is_qualified;
        let returns_pointer = matches!(run.before(open), b"*" | b"&" | b"&&")
            && (head.has_keyword || run.inside(open).is_empty());
        is_last
            && (head.group.is_some()
                || is_qualified
                || returns_pointer
                || run.is(part.start, "const")
                || run
                    .split_at_commas(run.inside(open))
                    .into_iter()
                    .any(is_parameter))
    }

    /// Tidies the last list of parameters among some tokens, and hides the qualifiers after it.
    pub(super) fn function_type(&mut self, range: Range<usize>) {
        let run = self.run;
        let lists = run
            .outermost_with_angles(range.clone())
            .filter(|&i| run.text(i) == b"(" && !self.is_hidden(i));
        if let Some(open) = lists.last() {
            self.parameters(open);
            self.hide(run.skip(open)..range.end);
        }
    }

    /// Hides the macros after a whole argument, which bring their own commas: `T MORE(2)`.
    pub(super) fn without_trailing_macros(&mut self, part: Range<usize>) -> Range<usize> {
        let run = self.run;
        let ends_argument = |i: usize| {
            matches!(run.kind(i), TokenKind::Word | TokenKind::Number | TokenKind::Keyword(Keyword::Builtin))
                || matches!(run.text(i), b">" | b"]" | b"this" | b"true" | b"false" | b"...")
                || (run.text(i) == b"const" && run.before(i) == b")")
                || (matches!(run.text(i), b"&" | b"&&") && run.before(i) == b"const")
                // Other parentheses may be a cast.
                || (run.text(i) == b")" && run.is_word(run.partner(i).wrapping_sub(1)))
        };
        let is_trailing = |i: usize| {
            let mut uses = std::iter::successors(Some(i), |&i| {
                (i < part.end && run.is_macro_shaped(i)).then(|| run.call_end(i))
            });
            i > part.start
                && run.is_long_macro(i)
                && ends_argument(i - 1)
                && !self.is_hidden(i - 1)
                && uses.any(|end| end == part.end)
        };
        let is_comparison = |i: usize| {
            run.before(i) == b">" && run.outermost_with_angles(part.clone()).any(|j| j + 1 == i)
        };
        let first = run
            .outermost_with_angles(part.clone())
            .find(|&i| is_trailing(i) && !is_comparison(i));
        let end = first.unwrap_or(part.end);
        self.hide(end..part.end);
        part.start..end
    }
}

fn is_binary_operator(text: &[u8]) -> bool {
    matches!(
        text,
        b"||"
            | b"&&"
            | b"=="
            | b"!="
            | b"<="
            | b">="
            | b"<"
            | b"<<"
            | b"+"
            | b"-"
            | b"*"
            | b"/"
            | b"%"
            | b"|"
            | b"&"
            | b"^"
            | b"?"
            | b"and"
            | b"or"
    )
}
