//! The comments that belong to an item. In any language, a comment is the text that yields no
//! token.

use bstr::ByteSlice;

use crate::languages::{Codebase, Program};
use crate::model::{FileId, Holds, Item, ItemId, Span, Text, Token};

pub struct CommentedFile<'c> {
    program: &'c dyn Program,
    file: FileId,
    text: &'c Text,
    items: Vec<Item>,
}

impl<'c> CommentedFile<'c> {
    pub fn open(codebase: &'c Codebase, file: FileId) -> Option<Self> {
        let program = codebase.program(file);
        Some(CommentedFile {
            program,
            file,
            text: codebase.text(file).ok()?,
            items: program.items(file),
        })
    }

    pub fn comments(&self, id: ItemId) -> Comments<'_> {
        let (item, first) = (
            self.items[id as usize],
            self.program.first_decoration(self.file, id) as usize,
        );
        let start = self.items[first].span.start;
        let from = match self.items[..first].last() {
            None => 0,
            Some(previous) if previous.span.end <= start => previous.span.end,
            Some(around) => around
                .body
                .filter(|_| around.holds != Holds::Nothing)
                .map_or(start, |body| body.start),
        };
        let mut own: Vec<Span> = item.own_spans().collect();
        let next = self.items[item.end as usize..]
            .iter()
            .find(|next| next.span.start >= item.span.end);
        let rest = Span::new(
            item.span.end,
            next.map_or(self.text.whole().end, |next| next.span.start),
        );
        match self.text.slice(rest).find_byte(b'\n') {
            Some(length) => own.push(Span::new(rest.start, rest.start + length as u32)),
            None if next.is_none() => own.push(rest),
            // The rest of the line belongs to the next item.
            None => {}
        }
        Comments {
            source: self,
            before: Span::new(from.min(start), start),
            own,
        }
    }

    fn tokens_in(&self, span: Span) -> Vec<Token<'_>> {
        self.program.tokens(self.file, span)
    }
}

/// The text of an item and around it in which its comments lie.
pub struct Comments<'f> {
    source: &'f CommentedFile<'f>,
    /// From the item before it.
    before: Span,
    /// Its own text without the items inside it, and the rest of its last line.
    own: Vec<Span>,
}

impl Comments<'_> {
    /// White space does not count. Text that is the same byte for byte is not lexed.
    pub fn differ_from(&self, other: &Comments) -> bool {
        let before = self.source.text.slice(self.before) != other.source.text.slice(other.before);
        let own = !self.own_text().eq(other.own_text());
        (before && self.above() != other.above()) || (own && self.within() != other.within())
    }

    fn own_text(&self) -> impl Iterator<Item = &[u8]> {
        self.own.iter().map(|&span| self.source.text.slice(span))
    }

    /// The lines right above the item, up to a blank one or one that has code.
    fn above(&self) -> Vec<u8> {
        let start = self
            .source
            .tokens_in(self.before)
            .last()
            .map_or(self.before.start, |token| token.end());
        let text = self.source.text.slice(Span::new(start, self.before.end));
        let mut comment = Vec::new();
        // The first line is the end of one that has code, unless the file starts with it.
        for line in text.lines_with_terminator().skip(usize::from(start > 0)) {
            if line.ends_with(b"\n") && line.trim_ascii().is_empty() {
                comment.clear();
            }
            comment.extend(printed(line));
        }
        comment
    }

    fn within(&self) -> Vec<u8> {
        let mut comment = Vec::new();
        for &span in &self.own {
            let mut from = span.start;
            for token in self.source.tokens_in(span) {
                comment.extend(printed(self.source.text.slice(Span::new(from, token.at))));
                from = token.end();
            }
            comment.extend(printed(self.source.text.slice(Span::new(from, span.end))));
        }
        comment
    }
}

/// Without white space, and the backslashes that join lines.
fn printed(text: &[u8]) -> impl Iterator<Item = u8> {
    text.iter()
        .copied()
        .filter(|&byte| !byte.is_ascii_whitespace() && byte != b'\\')
}
