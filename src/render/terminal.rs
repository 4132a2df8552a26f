//! Lines of styled text that are safe to show in a terminal.

use std::fmt::Write;
use std::ops::Range;

use bstr::ByteSlice;
use owo_colors::{OwoColorize, Style};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::index::{Site, Skipped};

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = Style::new().red();
pub const GREEN: Style = Style::new().green();
pub const YELLOW: Style = Style::new().yellow();
pub const CYAN: Style = Style::new().cyan();
pub const MAGENTA: Style = Style::new().magenta();

/// True for what could steer a terminal, or reorder or hide the text around it.
pub fn is_unsafe(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text as it may be shown: tabs as spaces, and unsafe characters by their number.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\t' => shown.push_str("    "),
            _ if is_unsafe(character) => _ = write!(shown, "<U+{:04X}>", u32::from(character)),
            _ => shown.push(character),
        }
    }
    shown
}

#[derive(Clone, Default)]
pub struct Line(Vec<(String, Style)>);

impl Line {
    pub fn of(text: impl AsRef<str>, style: Style) -> Line {
        Line::default().add(text, style)
    }

    pub fn add(mut self, text: impl AsRef<str>, style: Style) -> Line {
        self.0.extend((!text.as_ref().is_empty()).then(|| (visible(text.as_ref()), style)));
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
        self.0.iter().take_while(|(_, other)| *other != style).map(|(text, _)| text.width()).sum()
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
        let column =
            |offset: usize| visible(&text[indentation.min(offset)..offset.min(text.len())].to_str_lossy()).width();
        let (first, last) =
            marks.first().zip(marks.last()).map_or((0, 0), |(first, last)| (column(first.0.start), column(last.0.end)));
        let context = room.saturating_sub(last - first) / 2;
        let start = if last < room {
            0
        } else {
            first.saturating_sub(context.max(room / 8)).min(line.width().saturating_sub(room))
        };
        line.cut(start, room)
    }

    fn marked(text: &[u8], marks: &[(Range<usize>, Style)], mut from: usize) -> Line {
        let mut line = Line::default();
        for (range, style) in marks {
            if let Some((before, marked)) = text.get(from..range.start).zip(text.get(range.clone())) {
                line = line.plain(before.to_str_lossy()).add(marked.to_str_lossy(), *style);
                from = range.end;
            }
        }
        line.plain(text.get(from..).unwrap_or_default().to_str_lossy())
    }

    /// The `room` columns from `start`, with `…` where anything is cut off.
    pub fn cut(self, start: usize, room: usize) -> Line {
        let is_cut_right = self.width() > start + room;
        let window = start + usize::from(start > 0)..(start + room).saturating_sub(usize::from(is_cut_right));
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

pub fn position(site: &Site) -> String {
    format!("{}:{}", site.path, site.line)
}

/// Where something was and where it is, with the path once if that is the same.
pub fn journey(old: &Site, new: &Site) -> String {
    if old.path == new.path {
        format!("{} (was {})", position(new), old.line)
    } else {
        format!("{} → {}", position(old), position(new))
    }
}

/// Collects a report's lines.
pub struct Terminal {
    pub width: usize,
    colour: bool,
    text: String,
}

impl Terminal {
    pub fn new(width: usize, colour: bool) -> Terminal {
        Terminal { width, colour, text: String::new() }
    }

    pub fn finish(self) -> String {
        self.text
    }

    pub fn has_colour(&self) -> bool {
        self.colour
    }

    pub(super) fn line(&mut self, line: Line) {
        for (text, style) in line.0 {
            if self.colour && !style.is_plain() {
                _ = write!(self.text, "{}", text.style(style))
            } else {
                self.text.push_str(&text)
            }
        }
        self.text.push('\n');
    }

    /// Ends a paragraph, if one is open.
    pub(super) fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    /// `left`, and `right` at the right margin.
    pub(super) fn spread(&mut self, left: Line, right: Line) {
        let column = self.width.min(120).saturating_sub(right.width());
        self.line(if right.width() == 0 { left } else { left.plain("  ").pad_to(column).join(right) });
    }

    /// Fills lines with comma-separated entries, after `lead` on the first and spaces on the others.
    pub(super) fn wrapped(&mut self, lead: Line, entries: impl IntoIterator<Item = Line>) {
        let indent = lead.width();
        let mut line = lead;
        for (nth, entry) in entries.into_iter().enumerate() {
            if nth > 0 && line.width() + entry.width() + 3 > self.width.min(120) {
                self.line(std::mem::take(&mut line).plain(","));
                line = line.pad_to(indent);
            } else if nth > 0 {
                line = line.plain(", ");
            }
            line = line.join(entry);
        }
        self.line(line);
    }

    pub(super) fn paragraph(&mut self, indent: usize, text: &str) {
        let mut line = Line::default();
        for word in text.split(' ') {
            if line.width() + word.len() >= self.width.min(100) {
                self.line(std::mem::take(&mut line));
            }
            line = line.plain(" ").pad_to(indent).plain(word);
        }
        self.line(line);
    }

    pub fn plain(&mut self, text: &str) {
        self.line(Line::of(text, PLAIN));
    }

    pub fn skipped(&mut self, skipped: &[Skipped]) {
        for file in skipped {
            self.line(
                Line::of("warning", YELLOW.bold()).plain(": ").add(&file.path, BOLD).plain(": ").plain(&file.reason),
            );
        }
    }

    pub fn warning(&mut self, message: &str) {
        self.line(Line::of("warning", YELLOW.bold()).plain(": ").plain(message));
    }

    pub fn error(&mut self, message: &str) {
        self.line(Line::of("error", RED.bold()).plain(": ").plain(message));
    }
}
