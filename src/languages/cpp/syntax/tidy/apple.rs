//! Tidies Apple's additions: blocks, and the methods and expressions of Objective-C.

use super::{Draft, Reading};
use crate::model::{Keyword, TokenKind};

impl Draft<'_, '_> {
    /// Shows a method as a block that declares its parameters.
    pub fn method(&mut self) {
        let run = self.run;
        let body = run.find(0..run.len(), "{").unwrap_or(run.len());
        self.hide(0..body);
        for i in run.outermost(0..body).filter(|&i| run.text(i) != b"(") {
            let (ty, name) = (i + 1, run.skip(i + 1));
            if run.text(i) == b":"
                && run.text(ty) == b"("
                && run.is_word(name)
                && run.find(run.inside(ty), "(").is_none()
            {
                // Only the last word and the stars: `nullable NSString *`, `id<Delegate>`.
                let last = run.find(run.inside(ty), "<").unwrap_or(name - 1);
                let word = (ty + 1..last)
                    .rfind(|&j| run.is_word(j))
                    .filter(|_| !run.text(last).starts_with(b"<"));
                match word {
                    Some(word) => {
                        self.show(word, "x");
                        if run.keyword(word - 1) == Some(Keyword::Tag) {
                            self.show(word - 1, "struct");
                        }
                    }
                    None => self.open(name, "int"),
                }
                for star in (word.unwrap_or(last)..last).filter(|&j| run.text(j) == b"*") {
                    self.show(star, "*");
                }
                self.open(ty, "static");
                self.show(name, "x");
                self.close(name + 1, ";");
            } else if self.is_hidden(i) {
                self.mark(i..i + 1, Reading::MacroOnly);
            }
        }
        self.statements(body..run.len());
    }

    /// Of an `@interface` and its like, only the types can be names of C.
    pub fn interface(&mut self) {
        let run = self.run;
        for i in (0..run.len()).filter(|&i| run.is_word(i)) {
            let is_type = run.is_word(i + 1)
                || matches!(run.text(i + 1), b"*" | b"::")
                || (run.before(i) == b"(" && run.text(i + 1) == b")");
            if !is_type || run.before(i) == b"@" {
                self.mark(i..i + 1, Reading::MacroOnly);
            }
        }
    }

    /// Shows `^int (int a) { }` as a lambda. False if no block starts here.
    pub(super) fn block_literal(&mut self, caret: usize) -> bool {
        let run = self.run;
        let body = run
            .outermost(caret..run.len())
            .take(8)
            .find(|&i| matches!(run.text(i), b"{" | b";" | b","));
        let Some(body) = body.filter(|&body| run.text(body) == b"{" && self.starts_operand(caret))
        else {
            return false;
        };
        let parameters = (run.before(body) == b")").then(|| run.partner(body - 1));
        self.show(caret, "[]");
        self.hide(caret + 1..parameters.unwrap_or(body));
        if let Some(open) = parameters {
            self.parameters(open);
        }
        true
    }

    /// Shows `[object selector:a other:b]` as `x(object, a, b)`.
    pub(super) fn message(&mut self, open: usize) {
        let (run, inside) = (self.run, self.run.inside(open));
        let is_selector = |&i: &usize| {
            let is_name = run.is_word(i) || run.keyword(i).is_some();
            i > inside.start
                && is_name
                && (i + 1 == inside.end || run.text(i + 1) == b":")
                && !self.starts_operand(i)
        };
        let selectors: Vec<usize> = run.outermost(inside.clone()).filter(is_selector).collect();
        if selectors.is_empty() || !(self.starts_operand(open) || run.before(open) == b")") {
            return;
        }
        self.show(open, "x(");
        self.show(inside.end, ")");
        for selector in selectors {
            self.hide(selector..selector + 1);
            self.mark(selector..selector + 1, Reading::Never);
            if selector + 1 < inside.end {
                self.show(selector + 1, ",");
            }
        }
    }

    /// Takes the `@` off a literal or a statement, or hides the address after an embedded
    /// compiler's. Returns where to go on.
    pub(super) fn at_sign(&mut self, at: usize) -> usize {
        let run = self.run;
        self.hide(at..at + 1);
        let end = run.call_end(at + 1);
        match run.text(at + 1) {
            b"selector" | b"protocol" | b"encode" | b"available" => {
                self.replace(at + 1..end, "0");
                self.mark(at + 1..end, Reading::MacroOnly);
                return end;
            }
            b"try" | b"finally" | b"autoreleasepool" | b"throw" | b"catch" | b"synchronized" => {
                self.mark(at + 1..at + 2, Reading::Never);
                if run.is_word(at + 1) {
                    self.hide(
                        at + 1..if run.text(at + 1) == b"throw" {
                            at + 2
                        } else {
                            end
                        },
                    );
                    return end;
                }
            }
            b"[" | b"{" => {
                self.replace(at + 1..run.skip(at + 1), "0");
                return run.skip(at + 1);
            }
            _ if !self.starts_operand(at)
                && (!run.touches_next(at) || run.kind(at + 1) == TokenKind::Number) =>
            {
                self.hide(at..run.skip(at + 1));
                return run.skip(at + 1);
            }
            _ => {}
        }
        at + 1
    }

    /// False if the token before this one ends an operand.
    pub(super) fn starts_operand(&self, i: usize) -> bool {
        let before = i.wrapping_sub(1);
        match self.run.kind(before) {
            TokenKind::Punctuation => {
                !matches!(self.run.text(before), b")" | b"]" | b"}")
                    || (self.run.text(before) == b"}" && self.run.text(i) == b"[")
            }
            TokenKind::Keyword(keyword) => {
                keyword == Keyword::Statement
                    || matches!(self.run.text(before), b"throw" | b"sizeof" | b"delete")
            }
            _ => false,
        }
    }
}
