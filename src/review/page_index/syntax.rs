//! Tells keywords, literals and comments apart, by the tokens of the file's own language.

use std::ops::Range;

use bstr::ByteSlice;
use rustc_hash::FxHashMap;

use crate::languages::{Codebase, Notation};
use crate::model::{FileId, Span, Text, TokenKind};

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
    let mut lines: FxHashMap<u32, Vec<_>> = FxHashMap::default();
    for (span, syntax) in spans(codebase, file, text) {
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

fn spans(codebase: &Codebase, file: FileId, text: &Text) -> Vec<(Span, Syntax)> {
    let notation = codebase.language(file).notation();
    let (mut spans, mut from, mut follows_mark) = (Vec::new(), 0, false);
    for token in codebase.tokens(file) {
        // A lexer may put tokens of its own in the place of others.
        let rest = text.bytes().get(token.at as usize..).unwrap_or_default();
        if token.at < from || !rest.starts_with(token.text) {
            continue;
        }
        let gap = Span::new(from, token.at);
        spans.extend(comments(text, gap, notation));
        let is_mark = notation
            .directive_mark
            .is_some_and(|mark| mark.as_bytes() == token.text)
            && (from == 0 || text.slice(gap).contains(&b'\n'));
        let syntax = match token.kind {
            TokenKind::Number => Some(Syntax::Number),
            TokenKind::String | TokenKind::Char => Some(Syntax::String),
            TokenKind::Keyword(_) => Some(Syntax::Keyword),
            _ => (is_mark || follows_mark).then_some(Syntax::Keyword),
        };
        spans.extend(syntax.map(|syntax| (token.span(), syntax)));
        (from, follows_mark) = (token.end(), is_mark);
    }
    spans.extend(comments(text, Span::new(from, text.whole().end), notation));
    spans
}

/// Comments are among what a lexer skips between two tokens.
fn comments(text: &Text, gap: Span, notation: &Notation) -> Option<(Span, Syntax)> {
    let skipped = text.slice(gap).trim_ascii_start();
    let start = gap.end - skipped.len() as u32;
    let span = Span::new(start, start + skipped.trim_ascii_end().len() as u32);
    let mut marks = notation.comment_marks.iter();
    marks
        .any(|mark| skipped.starts_with_str(mark))
        .then_some((span, Syntax::Comment))
}
