//! Lines of styled text that are safe to show in a terminal.

mod line;

pub use line::Line;

use std::fmt::Write;

use owo_colors::{OwoColorize, Style};

use crate::model::{Site, Skipped};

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

/// A line that no CI runner takes for a command. GitHub's acts on `::` after any white space at the
/// start of a line, and on `##[` anywhere. Azure's acts on `##vso[` anywhere.
pub fn without_commands(mut line: String) -> String {
    if line.trim_start().starts_with("::") {
        line = line.replacen(':', "<U+003A>", 1);
    }
    if line.contains("##") {
        line = line
            .replace("##[", "##<U+005B>")
            .replace("##vso[", "##vso<U+005B>");
    }
    line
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
        Terminal {
            width,
            colour,
            text: String::new(),
        }
    }

    pub fn finish(self) -> String {
        self.text
    }

    pub fn has_colour(&self) -> bool {
        self.colour
    }

    pub(super) fn line(&mut self, line: Line) {
        let mut whole = String::new();
        for (text, style) in line.0 {
            if self.colour && !style.is_plain() {
                _ = write!(whole, "{}", text.style(style))
            } else {
                whole.push_str(&text)
            }
        }
        self.text.push_str(&without_commands(whole));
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
        self.line(if right.width() == 0 {
            left
        } else {
            left.plain("  ").pad_to(column).join(right)
        });
    }

    /// Fills lines with comma-separated entries, after `lead` on the first and spaces on the
    /// others.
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
                Line::of("warning", YELLOW.bold())
                    .plain(": ")
                    .add(&file.path, BOLD)
                    .plain(": ")
                    .plain(&file.reason),
            );
        }
    }

    pub fn warning(&mut self, message: &str) {
        self.line(
            Line::of("warning", YELLOW.bold())
                .plain(": ")
                .plain(message),
        );
    }

    pub fn error(&mut self, message: &str) {
        self.line(Line::of("error", RED.bold()).plain(": ").plain(message));
    }
}
