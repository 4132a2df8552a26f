//! Tidies the parameters of functions and templates.

use std::ops::Range;

use super::{Draft, Place, Reading};
use crate::languages::cpp::syntax::head::{Expect, Head, has_typed_parameters};
use crate::languages::cpp::syntax::item_tree::Traits;
use crate::model::TokenKind;

impl Draft<'_, '_> {
    /// In a block, `T x(y);` is all but always a variable. Braces tell the grammar so.
    pub(super) fn parameters_or_arguments(
        &mut self,
        open: usize,
        must_be_function: bool,
        place: Place,
    ) -> Traits {
        let run = self.run;
        let parts = run.split_at_commas(run.inside(open));
        let starts_with_literal = |part: &Range<usize>| {
            matches!(run.kind(part.start), TokenKind::Number | TokenKind::String)
        };
        let is_function = must_be_function
            || place == Place::Class
            || parts.is_empty()
            || parts.iter().any(|part| run.text(part.start) == b"...")
            || (has_typed_parameters(run, open) && !parts.iter().any(starts_with_literal));
        let could_be_parameter = |part: &Range<usize>| {
            (Head::read(run, part.clone(), Expect::Parameter).end == part.end
                && run.kind(part.start) != TokenKind::Punctuation)
                || run.text(part.start) == b"::"
                || run.find(part.clone(), "=").is_some()
        };
        if is_function || (place == Place::Namespace && parts.iter().all(could_be_parameter)) {
            self.parameters(open);
            return if is_function {
                Traits::empty()
            } else {
                Traits::MAYBE_VARIABLE
            };
        }
        self.show(open, "{");
        self.show(run.partner(open), "}");
        self.expression(run.inside(open));
        Traits::empty()
    }

    pub(super) fn parameters(&mut self, open: usize) {
        let run = self.run;
        if !self.tidied.insert(open) {
            return;
        }
        for part in run.split_at_commas(run.inside(open)) {
            let head = Head::read(run, part.clone(), Expect::Parameter);
            self.head(&head);
            // Or the grammar might read `void (*f)()` as an argument, and the function as a
            // variable.
            if head.group.is_some() && head.has_type {
                self.open(part.start, "register");
            }
            match (head.name, head.parameters) {
                // `int UNUSED(x)`
                (Some(name), Some(open))
                    if run.is_macro_shaped(name.start) && run.inside(open).len() == 1 =>
                {
                    self.hide(name.start..open + 1);
                    self.hide(open + 2..open + 3);
                }
                (_, Some(open)) => self.parameters(open),
                _ => {}
            }
            if run.text(head.end) == b"=" {
                self.default_argument(&head, part.end);
            } else if head.end < part.end {
                self.replace(part, "int");
            }
        }
    }

    fn default_argument(&mut self, head: &Head, end: usize) {
        if head.name.is_none() {
            self.open(
                head.group.map_or(head.end, |open| self.run.partner(open)),
                "x",
            );
        }
        if self.run.text(head.end + 1) == b"{" {
            self.replace(head.end + 1..end, "0");
        } else {
            let value = self.without_trailing_macros(head.end + 1..end);
            self.expression(value);
        }
    }

    /// Every template parameter is shown as a value, whose default may be any type or expression.
    pub(super) fn template_parameters(&mut self, open: usize) {
        let run = self.run;
        let Some(end) = run.angle_end(open, run.len()) else {
            return;
        };
        self.show(end - 1, "> ");
        for mut part in run.split_at_commas(open + 1..end - 1) {
            if run.is(part.start, "template") {
                let inner_end = run
                    .angle_end(part.start + 1, part.end)
                    .unwrap_or(part.start);
                self.hide(part.start..inner_end);
                self.mark(part.start..inner_end, Reading::MacroOnly);
                part.start = inner_end;
            }
            let has_name = run.is_word(part.start + 1) || run.is_word(part.start + 2);
            if matches!(run.text(part.start), b"class" | b"typename") && has_name {
                part.end = self.without_trailing_macros(part.start + 1..part.end).end;
            }
            let equals = run
                .outermost_with_angles(part.clone())
                .find(|&i| run.text(i) == b"=");
            let head_end = equals.unwrap_or(part.end);
            let is_type = matches!(run.text(part.start), b"class" | b"typename")
                && head_end <= part.start + 3;
            if is_type {
                self.show(part.start, "int");
            } else if run.is_macro_shaped(part.start)
                && run.text(part.start + 1) == b"("
                && self.without_trailing_macros(part.clone()).end == run.call_end(part.start)
            {
                self.replace(part, "int x = 0");
                continue;
            } else {
                self.head(&Head::read(run, part.start..head_end, Expect::Parameter));
            }
            if let Some(equals) = equals {
                if matches!(run.before(equals), b"*" | b"&") {
                    self.open(equals, "x");
                }
                let default = self.without_trailing_macros(equals + 1..part.end);
                self.wrap(default.clone());
                if is_type {
                    self.head(&Head::read(run, default, Expect::Type));
                } else {
                    self.expression(default);
                }
            }
        }
    }
}
