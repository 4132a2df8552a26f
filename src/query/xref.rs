//! `xref`: all that is known of one symbol.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::implicit::is_called_implicitly;
use super::scan::{Doubt, Inheritance, Meaning, Named, Occurrence, Scan};
use super::{Miss, Pattern, Reason, Scope};
use crate::index::{FileId, Index, ItemRef, Site, Skipped};
use crate::lang::{Kind, Span};
use crate::resolve::SymbolId;

pub enum Target {
    Name(Box<Pattern>),
    Position { file: FileId, line: u32, column: Option<u32> },
}

pub struct Report<'q> {
    pub symbols: Vec<Symbol<'q>>,
    pub miss: Option<Miss>,
    pub skipped: Vec<Skipped>,
}

pub struct Symbol<'q> {
    pub named: Named,
    pub generated: bool,
    /// The language calls it with no use of its name, as it does a destructor.
    pub is_implicit: bool,
    pub definitions: Vec<Place<'q>>,
    pub declarations: Vec<Place<'q>>,
    pub references: Vec<Place<'q>>,
    /// The uses that may mean it, or may mean something else.
    pub unsure: Vec<Place<'q>>,
    /// How many references, sure or not, are in files that are not reported on.
    pub elsewhere: usize,
    pub bases: Vec<Named>,
    pub derived: Vec<Named>,
    pub overrides: Vec<Named>,
    pub overridden_by: Vec<Named>,
}

pub struct Place<'q> {
    pub site: Site,
    pub length: usize,
    pub line: &'q [u8],
    pub within: Option<Arc<str>>,
}

impl Symbol<'_> {
    pub fn is_unreferenced(&self) -> bool {
        self.references.is_empty() && self.unsure.is_empty() && self.elsewhere == 0
    }

    /// Its definition, or else its declaration.
    pub fn site(&self) -> &Site {
        self.definitions.iter().chain(&self.declarations).next().map_or(&self.named.site, |place| &place.site)
    }
}

pub fn xref<'q>(scope: &Scope<'q>, target: &Target) -> Result<Report<'q>> {
    let (mut chosen, mut scan) = find(scope, target)?;
    if needs_survey(scope.index, chosen.as_deref().unwrap_or_default(), &scan) {
        scope.index.take_survey();
        (chosen, scan) = find(scope, target)?;
    }
    let (chosen, miss) = chosen.map_or_else(|miss| (Vec::new(), Some(miss)), |chosen| (chosen, None));
    let mentions =
        scan.occurrences.iter().flat_map(|found| found.symbols().iter().map(move |symbol| (symbol.id, found)));
    let mentions = mentions.into_group_map();
    let unresolved =
        scan.occurrences.iter().filter(|found| found.symbols().is_empty()).into_group_map_by(|found| found.word);
    let describe = |named: Named| {
        let possible =
            unresolved.get(&named.word).into_iter().flatten().filter(|found| found.may_mean(scope.index, &named));
        let found = mentions.get(&named.id).into_iter().flatten().chain(possible).copied();
        let found = found.sorted_by_key(|found| (found.file, found.span.start));
        describe(scope, named, found, &scan.inheritances)
    };
    let symbols = chosen.into_iter().map(describe).sorted_by_cached_key(|symbol| symbol.site().clone()).collect();
    Ok(Report { symbols, miss, skipped: scan.skipped })
}

/// The symbols that are meant, and the occurrences of their words.
fn find(scope: &Scope, target: &Target) -> Result<(Result<Vec<Named>, Miss>, Scan)> {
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
    let scan = Scan::of_items(index, &Pattern::of_word("*")?, &[file], items);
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

/// Only a survey tells apart namesakes in unrelated headers, and ties an opaque tag to its definition.
fn needs_survey(index: &Index, chosen: &[Named], scan: &Scan) -> bool {
    let ids: FxHashSet<SymbolId> =
        chosen.iter().filter(|symbol| symbol.kind != Kind::Namespace).map(|symbol| symbol.id).collect();
    let mut first_headers: FxHashMap<SymbolId, FileId> = FxHashMap::default();
    scan.occurrences.iter().any(|found| match &found.meaning {
        Meaning::Declares { symbol, is_definition: true, .. }
            if ids.contains(&symbol.id) && index.is_header(found.file) =>
        {
            *first_headers.entry(symbol.id).or_insert(found.file) != found.file
        }
        Meaning::Unresolved { doubt: Doubt::Tag, .. } => {
            let is_in_source = |symbol: &Named| symbol.is_file_local && found.may_mean(index, symbol);
            chosen.iter().any(is_in_source)
        }
        _ => false,
    })
}

fn describe<'q, 's>(
    scope: &Scope<'q>,
    named: Named,
    occurrences: impl Iterator<Item = &'s Occurrence>,
    inheritances: &[Inheritance],
) -> Symbol<'q> {
    let (up, down) = (relatives(&named, inheritances, true), relatives(&named, inheritances, false));
    let ([bases, derived], [overrides, overridden_by]) =
        if named.kind.is_function() { (Default::default(), [up, down]) } else { ([up, down], Default::default()) };
    let mut symbol = Symbol {
        generated: false,
        is_implicit: is_called_implicitly(named.kind, &named.word),
        named,
        definitions: Vec::new(),
        declarations: Vec::new(),
        references: Vec::new(),
        unsure: Vec::new(),
        elsewhere: 0,
        bases,
        derived,
        overrides,
        overridden_by,
    };
    for found in occurrences {
        let list = match &found.meaning {
            &Meaning::Declares { is_definition, generated, .. } => {
                symbol.generated |= generated;
                if is_definition { &mut symbol.definitions } else { &mut symbol.declarations }
            }
            _ if !scope.holds(found.file) => {
                symbol.elsewhere += 1;
                continue;
            }
            Meaning::Refers(targets) if targets.len() == 1 => &mut symbol.references,
            _ => &mut symbol.unsure,
        };
        list.extend(scope.index.read(found.file).ok().map(|part| {
            let site = part.site(found.span.start);
            let line = part.facts.text.line(site.line);
            Place { site, length: found.span.range().len(), line, within: found.within.clone() }
        }));
    }
    symbol
}

/// A class's direct bases or heirs, and a method's through any number of classes.
fn relatives(named: &Named, inheritances: &[Inheritance], upwards: bool) -> Vec<Named> {
    let (mut found, mut pending) = (Vec::<Named>::new(), vec![named.id]);
    while let Some(id) = pending.pop() {
        for Inheritance { heir, base } in inheritances {
            let (from, to) = if upwards { (heir, base) } else { (base, heir) };
            if from.id == id && to.id != named.id && found.iter().all(|known| known.id != to.id) {
                found.push(to.clone());
                pending.extend(named.kind.is_function().then_some(to.id));
            }
        }
    }
    found.sort_by(|one, other| one.site.cmp(&other.site));
    found
}
