//! `xref`: all that is known of one symbol.

mod target;

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

pub use target::Target;

use super::implicit::is_called_implicitly;
use super::scan::{Doubt, Inheritance, Meaning, Named, Occurrence, Scan};
use super::{Miss, Scope};
use crate::index::{FileId, Index, Site, Skipped};
use crate::lang::Kind;
use crate::resolve::SymbolId;
use target::find;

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
