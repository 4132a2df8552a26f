//! One line of styled text, measured and cut in columns.

use std::ops::Range;

use bstr::ByteSlice;
use owo_colors::Style;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::{DIM, PLAIN, visible};

#[derive(Clone, Default)]
pub struct Line(pub(super) Vec<(String, Style)>);

impl Line {
    pub fn of(text: impl AsRef<str>, style: Style) -> Line {
        Line::default().add(text, style)
    }

    pub fn add(mut self, text: impl AsRef<str>, style: Style) -> Line {
        self.0
            .extend((!text.as_ref().is_empty()).then(|| (visible(text.as_ref()), style)));
        self
    }

    pub fn plain(self, text: impl AsRef<str>) -> Line {
        self.add(text, PLAIN)
    }

    pub fn join(mut self, other: Line) -> Line {
        self.0.extend(other.0);
        self
    }

    pub fn width(&self) -> usize {
        self.0.iter().map(|(text, _)| text.width()).sum()
    }

    /// Where the first text of a style begins.
    pub fn column_of(&self, style: Style) -> usize {
        self.0
            .iter()
            .take_while(|(_, other)| *other != style)
            .map(|(text, _)| text.width())
            .sum()
    }

    pub fn pad_to(self, column: usize) -> Line {
        let gap = column.saturating_sub(self.width());
        self.plain(" ".repeat(gap))
    }

    /// A line of source with some byte ranges marked, cut with `…` so that they stay within `room`.
    pub fn source(text: &[u8], marks: &[(Range<usize>, Style)], room: usize) -> Line {
        let whole = Line::marked(text.trim_end(), marks, 0);
        if whole.width() <= room {
            return whole;
        }
        let indentation = text.len() - text.trim_start().len();
        let line = Line::marked(text.trim_end(), marks, indentation);
        let column = |offset: usize| {
            visible(&text[indentation.min(offset)..offset.min(text.len())].to_str_lossy()).width()
        };
        let (first, last) = marks
            .first()
            .zip(marks.last())
            .map_or((0, 0), |(first, last)| {
                (column(first.0.start), column(last.0.end))
            });
        let context = room.saturating_sub(last - first) / 2;
        let start = if last < room {
            0
        } else {
            first
                .saturating_sub(context.max(room / 8))
                .min(line.width().saturating_sub(room))
        };
        line.cut(start, room)
    }

    fn marked(text: &[u8], marks: &[(Range<usize>, Style)], mut from: usize) -> Line {
        let mut line = Line::default();
        for (range, style) in marks {
            if let Some((before, marked)) = text.get(from..range.start).zip(text.get(range.clone()))
            {
                line = line
                    .plain(before.to_str_lossy())
                    .add(marked.to_str_lossy(), *style);
                from = range.end;
            }
        }
        line.plain(text.get(from..).unwrap_or_default().to_str_lossy())
    }

    /// The `room` columns from `start`, with `…` where anything is cut off.
    pub fn cut(self, start: usize, room: usize) -> Line {
        let is_cut_right = self.width() > start + room;
        let window = start + usize::from(start > 0)
            ..(start + room).saturating_sub(usize::from(is_cut_right));
        let (mut line, mut column) = (Line::of(if start > 0 { "…" } else { "" }, DIM), 0);
        for (text, style) in self.0 {
            let is_inside = |character: &char| {
                let from = column;
                column += character.width().unwrap_or(0);
                window.start <= from && column <= window.end
            };
            line = line.add(text.chars().filter(is_inside).collect::<String>(), style);
        }
        line.add(if is_cut_right { "…" } else { "" }, DIM)
    }
}
