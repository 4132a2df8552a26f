//! Which symbols a name or a position means.

use anyhow::Result;
use itertools::Itertools;

use crate::languages::Codebase;
use crate::model::{FileId, Kind, Span};
use crate::query::Scope;
use crate::query::miss::{Miss, MissReason};
use crate::query::pattern::{Pattern, Spelling};
use crate::query::scan::{Located, Meaning, Occurrence, Scan};

pub enum Target {
    Name(Box<Pattern>),
    Position {
        file: FileId,
        line: u32,
        column: Option<u32>,
    },
}

/// The symbols that are meant, and the occurrences of their words.
pub(super) fn find(scope: &Scope, target: &Target) -> Result<(Result<Vec<Located>, Miss>, Scan)> {
    let codebase = scope.codebase;
    match target {
        Target::Name(pattern) => {
            let mut scan = Scan::of(codebase, pattern, &scope.files)
                .with_generated(scope, pattern)
                .with_forwarded(scope);
            let chosen = by_name(scope, pattern, &scan);
            if chosen.is_empty() {
                let holders = pattern.search(codebase, &scope.files).found;
                return Ok((Err(Miss::of(scope, pattern, &scan, &holders)), scan));
            }
            if chosen.iter().any(|symbol| !symbol.is_local) {
                scan = scan.with([Scan::of(codebase, pattern, &scope.others)]);
            }
            Ok((Ok(chosen), scan))
        }
        &Target::Position { file, line, column } => {
            let there = at_position(codebase, file, line, column)?;
            let meant = meant_by(scope, &there);
            let is_in_doubt = there.iter().all(|found| found.symbols().is_empty());
            let words = meant.iter().map(|symbol| (symbol.word, symbol.is_local));
            let words = words.chain(
                there
                    .iter()
                    .filter(|_| is_in_doubt)
                    .map(|found| (found.word, false)),
            );
            let mut scan = Scan::default();
            for (word, is_local) in words.unique() {
                let pattern = Pattern::of_word(&word)?;
                let found = if is_local {
                    Scan::of(codebase, &pattern, &[file])
                } else {
                    Scan::of(codebase, &pattern, codebase.possible_sources())
                        .with_generated(scope, &pattern)
                        .with_forwarded(scope)
                };
                scan = scan.with([found]);
            }
            let is_possible = |symbol: &&Located| {
                scope.allows(symbol.kind)
                    && there.iter().any(|found| found.may_mean(codebase, symbol))
            };
            let chosen = if is_in_doubt {
                scan.symbols()
                    .filter(is_possible)
                    .unique_by(|symbol| symbol.id)
                    .cloned()
                    .collect()
            } else {
                meant
            };
            Ok((
                if chosen.is_empty() {
                    Err(miss_at(&there))
                } else {
                    Ok(chosen)
                },
                scan,
            ))
        }
    }
}

/// A symbol whose whole name was given comes before others, any other before a local, and a class
/// before its constructors.
fn by_name(scope: &Scope, pattern: &Pattern, scan: &Scan) -> Vec<Located> {
    let is_wanted =
        |symbol: &&Located| scope.allows(symbol.kind) && pattern.matches_name(&symbol.name);
    let rank = |symbol: &&Located| {
        let is_constructor = symbol.kind == Kind::Constructor && pattern.plain().is_some();
        (
            symbol.is_local,
            is_constructor,
            !pattern.is_qualified() || *symbol.name != pattern.text,
        )
    };
    scan.symbols()
        .unique_by(|symbol| symbol.id)
        .filter(is_wanted)
        .min_set_by_key(rank)
        .into_iter()
        .cloned()
        .collect()
}

/// The occurrence at a column, or all those of a line.
fn at_position(
    codebase: &Codebase,
    file: FileId,
    line: u32,
    column: Option<u32>,
) -> Result<Vec<Occurrence>> {
    let Ok(text) = codebase.text(file) else {
        return Ok(Vec::new());
    };
    let is_on_line =
        |span: Span| (text.line_at(span.start)..=text.line_at(span.end)).contains(&line);
    let items = |_| {
        (0..)
            .zip(codebase.program(file).items(file))
            .filter(|(_, item)| is_on_line(item.span))
            .map(|(id, _)| id)
            .collect()
    };
    // A wildcard would stop at the `::` of `operator std::string`.
    let any_word = Pattern::new(
        ".+",
        Spelling {
            regex: true,
            ignore_case: false,
        },
    )?;
    let scan = Scan::of_items(codebase, &any_word, &[file], items);
    let is_there = |found: &Occurrence| {
        let (own_line, start) = text.position(found.span.start);
        let columns = start..start + found.span.range().len() as u32;
        own_line == line && column.is_none_or(|column| columns.contains(&column))
    };
    Ok(scan
        .occurrences
        .into_iter()
        .filter(|found| found.file == file && is_there(found))
        .collect())
}

/// What a line declares outside functions comes before its locals and what it uses.
fn meant_by(scope: &Scope, there: &[Occurrence]) -> Vec<Located> {
    let is_minor = |found: &Occurrence| match &found.meaning {
        Meaning::Declares(symbol) if !symbol.is_generated => symbol.is_local,
        _ => true,
    };
    let symbols = there.iter().flat_map(|found| {
        found
            .symbols()
            .iter()
            .map(|symbol| (is_minor(found), symbol))
    });
    let best = symbols
        .filter(|(_, symbol)| scope.allows(symbol.kind))
        .min_set_by_key(|&(is_minor, _)| is_minor);
    best.into_iter()
        .map(|(_, symbol)| symbol)
        .unique_by(|symbol| symbol.id)
        .cloned()
        .collect()
}

fn miss_at(there: &[Occurrence]) -> Miss {
    let kinds = there
        .iter()
        .flat_map(Occurrence::symbols)
        .map(|symbol| symbol.kind)
        .sorted()
        .dedup()
        .collect_vec();
    Miss::because(match there.first() {
        None => MissReason::NoNameThere,
        Some(found) if kinds.is_empty() => MissReason::Unresolved(found.word.to_string()),
        Some(_) => MissReason::OtherKinds(kinds),
    })
}
