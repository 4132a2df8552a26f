//! The names that are written in some lines, and what they mean.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use super::lines::Line;
use crate::languages::Codebase;
use crate::model::{Depth, Detail, Filter, Interned, Item, Kind, Role, Sides, Symbol};

pub struct WrittenName {
    pub line: Line,
    /// In bytes, from 0.
    pub columns: Range<usize>,
    pub role: Role,
    /// One symbol, or the candidates.
    pub targets: Vec<Arc<Symbol>>,
}

pub fn find(codebases: Sides<&Codebase>, lines: &BTreeSet<Line>) -> Vec<WrittenName> {
    let files = lines.iter().map(|line| line.at(0)).dedup().collect_vec();
    files
        .into_par_iter()
        .with_max_len(1)
        .flat_map_iter(|top| in_file(codebases[top.side], top, lines))
        .collect()
}

/// `top` is any line of the file.
fn in_file(codebase: &Codebase, top: Line, lines: &BTreeSet<Line>) -> Vec<WrittenName> {
    let (file, program) = (top.file, codebase.program(top.file));
    let Ok(text) = codebase.text(file) else {
        return Vec::new();
    };
    let is_shown = |item: Item| {
        item.own_spans().any(|span| {
            let (first, last) = text.lines_of(span).into_inner();
            lines.range(top.at(first)..=top.at(last)).next().is_some()
        })
    };
    let items = (0..).zip(program.items(file));
    let items = items.filter(|&(_, item)| is_shown(item)).map(|(id, _)| id);

    let mut names = Vec::new();
    let mut add = |at: u32, word: Interned, role: Role, targets: &[Arc<Symbol>]| {
        let (number, column) = text.position(at);
        let (line, start) = (top.at(number), column as usize - 1);
        // What a macro pastes together is written nowhere.
        let is_written = text.bytes()[at as usize..].starts_with(word.as_bytes());
        let is_linked =
            |target: &&Arc<Symbol>| target.kind != Kind::Namespace && !target.is_builtin;
        let targets = targets.iter().filter(is_linked).cloned().collect_vec();
        if is_written && lines.contains(&line) && !targets.is_empty() {
            let columns = start..start + word.len();
            names.push(WrittenName {
                line,
                columns,
                role,
                targets,
            });
        }
    };
    for found in program.occurrences(file, &Filter::new(items, Depth::Whole, Detail::Names)) {
        for symbol in found.declarations.iter().map(|one| &one.symbol) {
            add(
                symbol.at,
                symbol.word,
                Role::of(symbol),
                std::slice::from_ref(symbol),
            );
        }
        for reference in &found.references {
            add(
                reference.at,
                reference.word,
                Role::Reference,
                &reference.targets,
            );
        }
    }
    names
}
