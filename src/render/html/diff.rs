//! Old and new code, with the lines and the words that differ.

use std::collections::BTreeMap;

use bstr::ByteSlice;
use itertools::Itertools;
use serde::Serialize;
use similar::{Algorithm, DiffTag};

use super::code::{self, Contents, Range};
use crate::model::{Side, Sides};
use crate::render::patch::word_diff;
use crate::render::terminal::visible;
use crate::review::page_index::Code;

/// Where each changed part of a line starts and ends, in the UTF-16 units that a script counts.
type Marks = Vec<(usize, usize)>;

#[derive(Serialize)]
pub struct Diff {
    /// The old and the new code.
    pub sides: [Option<Range>; 2],
    /// For each run of lines: whether it is the same on both sides, and its length on each. There
    /// are none if the page had no room for some of the lines.
    runs: Vec<(bool, usize, usize)>,
    /// For each side, by line.
    marks: [BTreeMap<u32, Marks>; 2],
}

/// The old and the new signature, each on one line.
#[derive(Serialize)]
pub struct Signatures {
    pub sides: [(String, Marks); 2],
}

impl Diff {
    pub fn of(ranges: Sides<Option<Range>>, contents: &Contents) -> Diff {
        let mut diff = Diff {
            sides: [ranges.old, ranges.new],
            runs: Vec::new(),
            marks: Default::default(),
        };
        let held = ranges.map(|range| match range {
            Some(Range(file, _, first, last)) => (first..=last)
                .map(|number| Some((number, contents.line(file, number)?)))
                .collect(),
            None => Some(Vec::new()),
        });
        if let Some(lines) = held.both() {
            diff.compare(lines.map(Vec::as_slice));
        }
        diff
    }

    /// Indentation is no difference.
    fn compare(&mut self, lines: Sides<&[(u32, &Code)]>) {
        let trimmed =
            lines.map(|lines| lines.iter().map(|(_, code)| code.text.trim()).collect_vec());
        for run in similar::capture_diff_slices(Algorithm::Patience, &trimmed.old, &trimmed.new) {
            let run_lines = Sides::new(&lines.old[run.old_range()], &lines.new[run.new_range()]);
            let is_same = run.tag() == DiffTag::Equal;
            self.runs
                .push((is_same, run_lines.old.len(), run_lines.new.len()));
            if run.tag() == DiffTag::Replace {
                let texts = run_lines
                    .map(|lines| lines.iter().map(|(_, code)| code::shown(code)).join("\n"));
                let marks = changed_words(&texts);
                for (side, by_line) in Side::BOTH.into_iter().zip(&mut self.marks) {
                    let numbers = run_lines[side].iter().map(|&(number, _)| number);
                    let marked = numbers.zip(marks[side].iter().cloned());
                    by_line.extend(marked.filter(|(_, marks)| !marks.is_empty()));
                }
            }
        }
    }

    /// How many lines went, and how many came.
    pub fn counts(&self) -> (usize, usize) {
        let changed = self.runs.iter().filter(|(is_same, ..)| !is_same);
        changed.fold((0, 0), |sum, &(_, old, new)| (sum.0 + old, sum.1 + new))
    }
}

impl Signatures {
    pub fn of(texts: Sides<&str>) -> Signatures {
        let texts = texts.map(visible);
        let marks = changed_words(&texts);
        Signatures {
            sides: Side::BOTH.map(|side| (texts[side].clone(), marks[side].concat())),
        }
    }
}

/// The marks of each line of both texts.
fn changed_words(texts: &Sides<String>) -> Sides<Vec<Marks>> {
    let width = |text: &str| text.encode_utf16().count();
    word_diff(texts.as_ref().map(String::as_str)).map(|pieces| {
        let (mut lines, mut marks, mut column) = (Vec::new(), Marks::new(), 0);
        for (text, is_changed) in pieces {
            for (nth, part) in text.split('\n').enumerate() {
                if nth > 0 {
                    lines.push(std::mem::take(&mut marks));
                    column = 0;
                }
                let (end, core) = (column + width(part.trim_end()), width(part.trim()));
                if is_changed && core > 0 {
                    marks.push((end - core, end));
                }
                column += width(part);
            }
        }
        lines.push(marks);
        lines
    })
}
