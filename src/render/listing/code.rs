//! The edited lines of an entry.

use itertools::Itertools;

use super::{INDENT, Listing};
use crate::model::{CodeLine, Edit, Side, Sides};
use crate::render::edits::outdented;
use crate::render::terminal::{DIM, GREEN, Line, PLAIN, RED};
use crate::render::{count, patch};
use crate::review::outline::Part;

/// A line of code is cut after so many columns.
const MOST_COLUMNS: usize = 200;

impl Listing<'_, '_> {
    /// `path` is the file that the reader takes the lines to be in.
    pub(super) fn edits(&mut self, edits: &[&Edit], path: &str, with_neighbours: bool) {
        let mut path = path.to_owned();
        for edit in outdented(edits, with_neighbours) {
            let latest = edit.lines.new.first().or(edit.lines.old.first());
            if let Some(line) = latest.filter(|line| *line.path != *path) {
                path = line.path.to_string();
                self.terminal
                    .line(Line::default().pad_to(INDENT).add(&path, DIM));
            }
            self.context(&edit.context[0]);
            let Sides { old, new } = edit
                .lines
                .as_ref()
                .map(|lines| lines.iter().map(|line| format!("{}\n", line.text)).join(""));
            let styles = Sides::new([RED, RED.reversed()], [GREEN, GREEN.reversed()]);
            let marked = patch::marked(Sides::new(&old, &new), styles, !self.terminal.has_colour());
            for (side, texts) in Side::BOTH.into_iter().zip(marked) {
                for (line, text) in edit.lines[side].iter().zip(texts) {
                    let sign = Line::of(Sides::new("-", "+")[side], styles[side][0]);
                    self.code_line(line, sign, text);
                }
            }
            self.context(&edit.context[1]);
        }
    }

    fn context(&mut self, line: &Option<CodeLine>) {
        if let Some(line) = line {
            self.code_line(line, Line::of(" ", PLAIN), Line::of(&line.text, DIM));
        }
    }

    fn code_line(&mut self, line: &CodeLine, sign: Line, text: Line) {
        let gutter = Line::of(format!("{:>7} ", line.number), DIM)
            .join(sign)
            .plain(" ");
        self.terminal.line(gutter.join(text.cut(0, MOST_COLUMNS)));
    }

    /// The code of a part, and what it leaves out.
    pub(super) fn code(&mut self, part: &Part) {
        let (code, symbol) = (&part.code, part.story.symbol);
        let path = symbol.site().map_or("", |site| &site.path);
        self.edits(&code.shown, path, code.with_neighbours);
        if code.left_out > 0 && !code.shown.is_empty() {
            let more = format!("… {}", count(code.left_out, "more line"));
            self.terminal
                .line(Line::default().pad_to(INDENT).add(more, DIM));
        }
        self.has_folded |= code.left_out > 0 || !code.folded.is_empty();
        for phrase in self.teller().rest(part) {
            self.terminal.paragraph(INDENT, &phrase);
        }
    }
}
