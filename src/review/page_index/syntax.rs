//! Tells keywords, literals and comments apart, by the tokens of the file's own language.

use std::ops::Range;

use bstr::ByteSlice;
use rustc_hash::FxHashMap;

use crate::languages::Codebase;
use crate::model::{Directive, FileId, Span, Text, Token, TokenKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Keyword,
    Number,
    String,
    Comment,
}

/// For each line, the columns that have a colour, in order.
pub fn by_line(
    codebase: &Codebase,
    file: FileId,
    text: &Text,
) -> FxHashMap<u32, Vec<(Range<usize>, Syntax)>> {
    let mut painter = Painter {
        codebase,
        file,
        text,
        spans: Vec::new(),
    };
    painter.tokens(&codebase.tokens(file), text.whole(), false);
    let mut lines: FxHashMap<u32, Vec<_>> = FxHashMap::default();
    for (span, syntax) in painter.spans {
        let (first, column) = text.position(span.start);
        let mut start = column as usize - 1;
        for (number, part) in (first..).zip(text.slice(span).lines()) {
            lines
                .entry(number)
                .or_default()
                .push((start..start + part.len(), syntax));
            start = 0;
        }
    }
    lines
}

struct Painter<'p> {
    codebase: &'p Codebase,
    file: FileId,
    text: &'p Text,
    spans: Vec<(Span, Syntax)>,
}

impl Painter<'_> {
    /// `tokens` are those of `span`.
    fn tokens(&mut self, tokens: &[Token], span: Span, in_directive: bool) {
        let mut from = span.start;
        for token in tokens {
            // A lexer may put tokens of its own in the place of others.
            let rest = self.text.bytes().get(token.at as usize..);
            if token.at < from || !rest.is_some_and(|rest| rest.starts_with(token.text)) {
                continue;
            }
            self.gap(Span::new(from, token.at));
            from = token.end();
            let syntax = match token.kind {
                TokenKind::Keyword(_) => Syntax::Keyword,
                TokenKind::Number => Syntax::Number,
                TokenKind::String | TokenKind::Char => Syntax::String,
                TokenKind::Directive(directive) if !in_directive => {
                    self.directive(token.span(), directive);
                    continue;
                }
                _ => continue,
            };
            self.spans.push((token.span(), syntax));
        }
        self.gap(Span::new(from, span.end));
    }

    /// A directive is one token, so what follows its sign is lexed again.
    fn directive(&mut self, span: Span, directive: Directive) {
        let program = self.codebase.program(self.file);
        let tokens = program.tokens(self.file, Span::new(span.start + 1, span.end));
        let Some((name, operands)) = tokens.split_first() else {
            return;
        };
        let rest = Span::new(name.end().min(span.end), span.end);
        self.spans
            .push((Span::new(span.start, rest.start), Syntax::Keyword));
        if directive == Directive::Include {
            self.spans.push((rest, Syntax::String));
        } else {
            self.tokens(operands, rest, true);
        }
    }

    /// Comments are among what a lexer skips.
    fn gap(&mut self, span: Span) {
        let whole = self.text.slice(span);
        let skipped = whole.trim_ascii();
        let marks = self.codebase.language(self.file).notation().comment_marks;
        if marks.iter().any(|mark| skipped.starts_with_str(mark)) {
            let start = span.end - whole.trim_ascii_start().len() as u32;
            let comments = Span::new(start, start + skipped.len() as u32);
            self.spans.push((comments, Syntax::Comment));
        }
    }
}
