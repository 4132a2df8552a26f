//! Reads all lines that a page holds, and links the names in them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use itertools::Itertools;
use rayon::prelude::*;

use super::lines::Line;
use super::shown::Shown;
use super::symbols::{Home, Symbols};
use super::syntax::{self, Syntax};
use crate::languages::Codebase;
use crate::model::{FileId, Role, Side, Sides};

/// The rows of all lists share so many lines for their context.
const CONTEXT_LINES: usize = 60_000;

pub struct File {
    pub path: String,
    /// How many lines it has in all.
    pub length: u32,
}

/// All columns are in bytes, from 0.
pub struct Code<'i> {
    pub text: &'i [u8],
    /// In order, and none overlaps another.
    pub links: Vec<Link>,
    pub syntax: Vec<(Range<usize>, Syntax)>,
}

pub struct Link {
    pub columns: Range<usize>,
    pub role: Role,
    /// Places in `PageIndex::symbols`.
    pub symbols: Vec<usize>,
}

pub fn read<'i>(
    codebases: Sides<&'i Codebase>,
    shown: &Shown,
    found: &Symbols,
) -> (BTreeMap<(Side, FileId), File>, BTreeMap<Line, Code<'i>>) {
    let mut by_file = needed(shown, found)
        .into_iter()
        .into_group_map_by(|line| (line.side, line.file));
    for &file in &shown.files {
        by_file.entry(file).or_default();
    }
    let read_file = |((side, file), lines): (_, Vec<Line>)| {
        let (record, lines) = read_file(codebases[side], file, &lines);
        (((side, file), record), lines)
    };
    let (files, lines): (_, Vec<_>) = by_file.into_par_iter().map(read_file).unzip();
    let mut lines = lines.into_iter().flatten().collect();
    link(&mut lines, found);
    (files, lines)
}

/// The excerpts, the start of each definition, and each row with the lines around it.
fn needed(shown: &Shown, found: &Symbols) -> BTreeSet<Line> {
    let mut needed = shown.lines.clone();
    let mut rows: BTreeSet<Line> = shown.rows.iter().copied().collect();
    for symbol in &found.symbols {
        rows.extend(symbol.rows());
        for Home { line, extent } in symbol.homes() {
            rows.insert(*line);
            let start = (line.number..=*extent.end()).take(found.share());
            needed.extend(start.map(|number| line.at(number)));
        }
    }
    let context = (CONTEXT_LINES / (2 * rows.len()).max(1)).clamp(2, 12) as u32;
    for row in rows {
        let around = row.number.saturating_sub(context).max(1)..=row.number + context;
        needed.extend(around.map(|number| row.at(number)));
    }
    needed
}

fn read_file<'i>(
    codebase: &'i Codebase,
    file: FileId,
    lines: &[Line],
) -> (File, Vec<(Line, Code<'i>)>) {
    let path = codebase.path(file).to_string();
    let Ok(text) = codebase.text(file) else {
        return (File { path, length: 0 }, Vec::new());
    };
    let length = text.line_at(text.whole().end.saturating_sub(1));
    let mut syntax = syntax::by_line(codebase, file, text);
    let code = |&line: &Line| {
        let code = Code {
            text: text.line(line.number),
            links: Vec::new(),
            syntax: syntax.remove(&line.number).unwrap_or_default(),
        };
        (line, code)
    };
    let lines = lines.iter().filter(|line| line.number <= length);
    (File { path, length }, lines.map(code).collect())
}

fn link(lines: &mut BTreeMap<Line, Code>, found: &Symbols) {
    for name in &found.names {
        let places = name
            .targets
            .iter()
            .map(|target| found.place(target, name.line.side));
        if let Some(code) = lines.get_mut(&name.line)
            && let Some(symbols) = places.collect()
        {
            let (columns, role) = (name.columns.clone(), name.role);
            code.links.push(Link {
                columns,
                role,
                symbols,
            });
        }
    }
    for code in lines.values_mut() {
        code.links.sort_by_key(|link| link.columns.start);
        code.links
            .dedup_by(|next, kept| next.columns.start < kept.columns.end);
    }
}
