//! Which symbols a name or a position means.

use anyhow::Result;
use itertools::Itertools;

use crate::index::{FileId, Index, ItemRef};
use crate::lang::{Kind, Span};
use crate::query::scan::{Meaning, Named, Occurrence, Scan};
use crate::query::{Miss, Pattern, Reason, Scope, Spelling};

pub enum Target {
    Name(Box<Pattern>),
    Position { file: FileId, line: u32, column: Option<u32> },
}

/// The symbols that are meant, and the occurrences of their words.
pub(super) fn find(scope: &Scope, target: &Target) -> Result<(Result<Vec<Named>, Miss>, Scan)> {
    let index = scope.index;
    match target {
        Target::Name(pattern) => {
            let mut scan = Scan::of(index, pattern, &scope.files).with_generated(scope, pattern);
            let chosen = by_name(scope, pattern, &scan);
            if chosen.is_empty() {
                let is_in_text = !pattern.search(index, &scope.files).found.is_empty();
                return Ok((Err(Miss::of(scope, pattern, &scan, is_in_text)), scan));
            }
            if chosen.iter().any(|symbol| !symbol.local) {
                scan = scan.with([Scan::of(index, pattern, &scope.others)]);
            }
            Ok((Ok(chosen), scan))
        }
        &Target::Position { file, line, column } => {
            let there = at_position(index, file, line, column)?;
            let meant = meant_by(scope, &there);
            let is_in_doubt = there.iter().all(|found| found.symbols().is_empty());
            let words = meant.iter().map(|symbol| (symbol.word, symbol.local));
            let words = words.chain(there.iter().filter(|_| is_in_doubt).map(|found| (found.word, false)));
            let mut scan = Scan::default();
            for (word, is_local) in words.unique() {
                let pattern = Pattern::of_word(&word)?;
                let found = match is_local {
                    true => Scan::of(index, &pattern, &[file]),
                    false => Scan::of(index, &pattern, &index.sources().collect_vec()).with_generated(scope, &pattern),
                };
                scan = scan.with([found]);
            }
            let is_possible =
                |symbol: &&Named| scope.allows(symbol.kind) && there.iter().any(|found| found.may_mean(index, symbol));
            let chosen = match is_in_doubt {
                true => scan.symbols().filter(is_possible).unique_by(|symbol| symbol.id).cloned().collect(),
                false => meant,
            };
            Ok((if chosen.is_empty() { Err(miss_at(&there)) } else { Ok(chosen) }, scan))
        }
    }
}

/// A symbol whose whole name was given comes before others, any other before a local, and a class before its constructors.
fn by_name(scope: &Scope, pattern: &Pattern, scan: &Scan) -> Vec<Named> {
    let is_wanted = |symbol: &&Named| scope.allows(symbol.kind) && pattern.matches_name(&symbol.name);
    let rank = |symbol: &&Named| {
        let is_constructor = symbol.kind == Kind::Constructor && pattern.plain().is_some();
        (symbol.local, is_constructor, !pattern.is_qualified() || *symbol.name != pattern.text)
    };
    scan.symbols().unique_by(|symbol| symbol.id).filter(is_wanted).min_set_by_key(rank).into_iter().cloned().collect()
}

/// The occurrence at a column, or all those of a line.
fn at_position(index: &Index, file: FileId, line: u32, column: Option<u32>) -> Result<Vec<Occurrence>> {
    let Ok(part) = index.read(file) else { return Ok(Vec::new()) };
    let text = &part.facts.text;
    let is_on_line = |span: Span| (text.position(span.start).0..=text.position(span.end).0).contains(&line);
    let items = |_| part.items().filter(|item: &ItemRef| is_on_line(item.get().span)).collect();
    // A wildcard would stop at the `::` of `operator std::string`.
    let any_word = Pattern::new(".+", Spelling { regex: true, ignore_case: false })?;
    let scan = Scan::of_items(index, &any_word, &[file], items);
    let is_there = |found: &Occurrence| {
        let (own_line, start) = text.position(found.span.start);
        let columns = start..start + found.span.range().len() as u32;
        own_line == line && column.is_none_or(|column| columns.contains(&column))
    };
    Ok(scan.occurrences.into_iter().filter(|found| found.file == file && is_there(found)).collect())
}

/// What a line declares outside functions comes before its locals and what it uses.
fn meant_by(scope: &Scope, there: &[Occurrence]) -> Vec<Named> {
    let is_minor = |found: &Occurrence| match &found.meaning {
        Meaning::Declares { symbol, generated: false, .. } => symbol.local,
        _ => true,
    };
    let symbols = there.iter().flat_map(|found| found.symbols().iter().map(|symbol| (is_minor(found), symbol)));
    let best = symbols.filter(|(_, symbol)| scope.allows(symbol.kind)).min_set_by_key(|&(is_minor, _)| is_minor);
    best.into_iter().map(|(_, symbol)| symbol).unique_by(|symbol| symbol.id).cloned().collect()
}

fn miss_at(there: &[Occurrence]) -> Miss {
    let kinds = there.iter().flat_map(Occurrence::symbols).map(|symbol| symbol.kind).sorted().dedup().collect_vec();
    Miss::because(match there.first() {
        None => Reason::NoNameThere,
        Some(found) if kinds.is_empty() => Reason::Unresolved(found.word.to_string()),
        Some(_) => Reason::OtherKinds(kinds),
    })
}
