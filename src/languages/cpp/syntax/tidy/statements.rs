//! Tidies statements.

use std::ops::Range;

use super::{Draft, Place, Reading};
use crate::languages::cpp::syntax::head::{Expect, Head};
use crate::languages::cpp::syntax::keywords::is_macro_shaped;
use crate::languages::cpp::syntax::shape::{self, Declaration, Style};
use crate::model::{Keyword, TokenKind};

impl Draft<'_, '_> {
    pub fn statements(&mut self, range: Range<usize>) {
        let mut i = range.start;
        while i < range.end {
            i = self.statement(i, range.end).max(i + 1);
        }
    }

    /// For the body of a macro that stands for a type.
    pub fn type_as_statement(&mut self) {
        self.close(self.run.len(), ");");
        self.open(0, "sizeof(");
    }

    /// Tidies a statement, or the part of one before its inner statement, and returns the end.
    fn statement(&mut self, i: usize, limit: usize) -> usize {
        let run = self.run;
        if let Some(end) = run.attribute_end(i) {
            return end;
        }
        match (run.keyword(i), run.text(i)) {
            // A requirement: `{ a + b } -> same_as<T>;`
            (_, b"{") if matches!(run.text(run.skip(i)), b"->" | b"noexcept") => {
                let end = shape::statement_end(run, i..limit);
                self.hide(run.skip(i)..end);
                self.show(i, "(");
                self.show(run.partner(i), ");");
                self.expression(run.inside(i));
                end
            }
            (_, b"{") => {
                self.statements(run.inside(i));
                run.skip(i)
            }
            (_, b";") | (Some(_), b"else" | b"do" | b"try") => i + 1,
            (None, b"@")
                if run.is_word(i + 1) && self.is_hidden(i + 1) && run.text(i + 1) != b"throw" =>
            {
                run.call_end(i + 1)
            }
            (None, b"@") => i + 1,
            (Some(_), b"if" | b"while" | b"switch" | b"for" | b"catch") => self.control(i, limit),
            (Some(_), b"case" | b"default") => self.case(i, limit),
            (Some(_), b"using" | b"namespace") => {
                let end = shape::statement_end(run, i..limit);
                self.keyworded(&Head::default(), i, i..end);
                end
            }
            (None, _) if run.is_word(i) && run.text(i + 1) == b":" => {
                if run.text(i + 2) != b"{" && run.keyword(i + 2) != Some(Keyword::Statement) {
                    self.close(i + 2, ";");
                }
                i + 2
            }
            _ => self
                .macro_statement(i, limit)
                .or_else(|| self.local_declaration(i, limit))
                .unwrap_or_else(|| self.expression_statement(i, limit)),
        }
    }

    fn control(&mut self, keyword: usize, limit: usize) -> usize {
        let run = self.run;
        let Some(open) = (keyword + 1..keyword + 4)
            .take_while(|&i| run.text(i) != b"{")
            .find(|&i| run.text(i) == b"(")
        else {
            self.close(keyword + 1, "(0)");
            return keyword + 1;
        };
        // `if CONSTEXPR (a)`, or `if MACRO(a)` whose expansion brings the parentheses.
        self.hide(keyword + 1..open);
        let inside = run.inside(open);
        match run.find(inside.clone(), ";") {
            _ if run.text(keyword) == b"catch" => self.parameters(open),
            Some(semicolon) => {
                self.statements(inside.start..semicolon + 1);
                self.expression(semicolon + 1..inside.end);
            }
            // Objective-C's `for (T *item in list)`.
            None if run.text(keyword) == b"for" && run.find(inside.clone(), ":").is_none() => {
                let word = run
                    .outermost(inside.clone())
                    .find(|&i| run.text(i) == b"in");
                if let Some(word) = word {
                    self.replace(
                        word..word + 1,
                        if word == inside.start + 1 { "x :" } else { ":" },
                    );
                    self.mark(word..word + 1, Reading::Never);
                }
                self.expression(inside);
            }
            None if run.text(keyword) == b"for" || run.find(inside.clone(), ",").is_none() => {
                self.expression(inside)
            }
            None => self.parenthesised(open),
        }
        if run.skip(open) >= limit {
            self.close(run.skip(open), ";");
        }
        run.skip(open)
    }

    fn case(&mut self, keyword: usize, limit: usize) -> usize {
        let Some(colon) = self
            .run
            .outermost(keyword..limit)
            .take(256)
            .find(|&i| self.run.text(i) == b":")
        else {
            return keyword + 1;
        };
        if let Some(dots) = self.run.find(keyword..colon, "...") {
            self.show(dots, "-");
        }
        self.expression(keyword + 1..colon);
        colon + 1
    }

    /// A macro that is a statement with no semicolon, or the head of a loop.
    fn macro_statement(&mut self, i: usize, limit: usize) -> Option<usize> {
        let run = self.run;
        if !run.is_word(i) {
            return None;
        }
        let next = run.call_end(i);
        let starts_statement = next >= limit
            || (run.text(next) == b"("
                && run.text(next + 1) == b"void"
                && next > i + 1
                && run.text(next + 3) != b";")
            || run.text(next) == b"{"
            || run.is(next, "using")
            || run.keyword(next) == Some(Keyword::Statement);
        let starts_line_with_operator = run.is_long_macro(i)
            && run.is_first_on_line(next)
            && matches!(run.text(next), b"*" | b"++" | b"--" | b"[" | b"::");
        let starts_something = (run.kind(next) != TokenKind::Punctuation
            || starts_line_with_operator)
            && !matches!(run.text(next), b"and" | b"or")
            && run.kind(next) != TokenKind::String;
        if next > i + 1 {
            let is_type = run.is_macro_shaped(i)
                && run.is_word(next)
                && !run.is_first_on_line(next)
                && matches!(run.text(next + 1), b"=" | b";" | b"," | b"[");
            if !starts_statement && (!starts_something || is_type) {
                return None;
            }
            self.expression(i..next);
            if run.text(next) == b"{"
                && !run.inside(next).is_empty()
                && !self.is_block(next)
                && run.text(run.skip(next)) == b";"
            {
                self.close(next, "=");
                return Some(self.expression_statement(next, limit));
            } else if run.text(next) == b"{"
                || (run.is_macro_shaped(i)
                    && run.is(self.end_of_statement(next + 1, limit), "else"))
            {
                self.open(i, "if(");
                self.close(next, ")");
            } else {
                self.close(next, ";");
            }
            return Some(next);
        }
        // Qt adds `emit` to the language; it is the one such word that is not spelled like a macro.
        let is_emit = matches!(run.text(i), b"emit" | b"Q_EMIT") && starts_something;
        let is_alone =
            starts_something && run.is_first_on_line(next) && run.text(i).contains(&b'_');
        // `Py_BEGIN_ALLOW_THREADS` has a prefix in small letters.
        let is_mostly_capitals = is_alone
            && is_macro_shaped(
                run.text(i)
                    .splitn(2, |&byte| byte == b'_')
                    .last()
                    .unwrap_or_default(),
            )
            && run.text(i).iter().filter(|&&byte| byte == b'_').count() > 1;
        let is_macro = is_emit
            || is_mostly_capitals
            || (run.is_macro_shaped(i) && (starts_statement || is_alone))
            || run.keyword(next) == Some(Keyword::Statement);
        is_macro.then(|| {
            self.replace(i..next, if next >= limit { ";" } else { " " });
            if is_emit {
                self.mark(i..next, Reading::MacroOnly);
            }
            next
        })
    }

    fn local_declaration(&mut self, i: usize, limit: usize) -> Option<usize> {
        let run = self.run;
        let head = Head::read(run, i..limit, Expect::Declaration(Default::default()));
        let ends_well =
            head.end >= limit || matches!(run.text(head.end), b";" | b"=" | b"," | b"{");
        let is_call = head.group.is_some()
            && !head.has_keyword
            && run.text(head.end) == b";"
            && head.parameters.is_some();
        // `archive & field(name, value);`
        let is_operand = head.name.is_some_and(|name| {
            let has_several = head
                .parameters
                .is_some_and(|open| run.split_at_commas(run.inside(open)).len() > 1);
            run.before(name.start) == b"&"
                && !head.has_keyword
                && (has_several || !name.is_one_word())
        });
        if !head.has_type
            || is_operand
            || !ends_well
            || is_call
            || (!head.declares_something() && head.tag.is_none())
        {
            return None;
        }
        let body = (head.parameters.is_some() && run.text(head.end) == b"{").then_some(head.end);
        let end = body.map_or_else(
            || self.end_of_statement(head.end, limit),
            |body| run.skip(body),
        );
        self.declaration(
            &Declaration {
                head,
                body,
                style: Style::Plain,
            },
            i..end,
            Place::Block,
        );
        Some(end)
    }

    fn expression_statement(&mut self, i: usize, limit: usize) -> usize {
        let run = self.run;
        let end = self.end_of_statement(run.skip(i), limit);
        // `static const DEFINE_LOCK(lock);`
        self.hide(
            i..(i..end)
                .find(|&j| run.keyword(j) != Some(Keyword::Specifier))
                .unwrap_or(i),
        );
        self.expression(i..end);
        self.end_with_semicolon(i..end);
        end
    }

    /// After the `;`, or before the next statement if a macro stood in for it.
    fn end_of_statement(&self, from: usize, limit: usize) -> usize {
        let run = self.run;
        let stop = run
            .outermost(from..limit)
            .find(|&i| run.text(i) == b";" || run.keyword(i) == Some(Keyword::Statement));
        stop.map_or(limit, |i| i + usize::from(run.text(i) == b";"))
    }
}
