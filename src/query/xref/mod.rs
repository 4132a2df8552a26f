//! `xref`: all that is known of one symbol.

mod batch;
mod target;

pub use batch::Batch;
pub use target::Target;

use anyhow::Result;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Scope;
use super::miss::Miss;
use super::scan::{Inheritance, Located, Meaning, Occurrence, Scan};
use crate::languages::Codebase;
use crate::model::{CouldBe, FileId, Kind, Name, Site, Skipped, SymbolId, is_called_implicitly};
use target::find;

pub struct Report<'q> {
    pub symbols: Vec<CrossReference<'q>>,
    pub miss: Option<Miss>,
    pub skipped: Vec<Skipped>,
}

pub struct CrossReference<'q> {
    pub named: Located,
    pub generated: bool,
    /// The language calls it with no use of its name, as it does a destructor.
    pub is_implicit: bool,
    pub definitions: Vec<XrefLine<'q>>,
    pub declarations: Vec<XrefLine<'q>>,
    pub references: Vec<XrefLine<'q>>,
    /// The uses that may mean it, or may mean something else.
    pub unsure: Vec<XrefLine<'q>>,
    /// How many references, sure or not, are in files that are not reported on.
    pub elsewhere: usize,
    pub bases: Vec<Located>,
    pub derived: Vec<Located>,
    pub overrides: Vec<Located>,
    pub overridden_by: Vec<Located>,
}

pub struct XrefLine<'q> {
    pub file: FileId,
    pub site: Site,
    pub length: usize,
    pub line: &'q [u8],
    pub within: Option<Name>,
}

impl CrossReference<'_> {
    pub fn is_unreferenced(&self) -> bool {
        self.references.is_empty() && self.unsure.is_empty() && self.elsewhere == 0
    }

    /// Its definition, or else its declaration.
    pub fn site(&self) -> &Site {
        self.definitions
            .iter()
            .chain(&self.declarations)
            .next()
            .map_or(&self.named.site, |place| &place.site)
    }
}

pub fn xref<'q>(scope: &Scope<'q>, target: &Target) -> Result<Report<'q>> {
    let (mut chosen, mut scan) = find(scope, target)?;
    if needs_survey(scope.codebase, chosen.as_deref().unwrap_or_default(), &scan) {
        scope.codebase.survey();
        (chosen, scan) = find(scope, target)?;
    }
    let (chosen, miss) =
        chosen.map_or_else(|miss| (Vec::new(), Some(miss)), |chosen| (chosen, None));
    Ok(Report {
        symbols: describe_each(scope, chosen, &scan),
        miss,
        skipped: scan.skipped,
    })
}

fn describe_each<'q>(
    scope: &Scope<'q>,
    chosen: Vec<Located>,
    scan: &Scan,
) -> Vec<CrossReference<'q>> {
    let mentions = scan
        .occurrences
        .iter()
        .flat_map(|found| found.symbols().iter().map(move |symbol| (symbol.id, found)));
    let mentions = mentions.into_group_map();
    let unresolved = scan
        .occurrences
        .iter()
        .filter(|found| found.symbols().is_empty())
        .into_group_map_by(|found| found.word);
    let describe = |named: Located| {
        let possible = unresolved
            .get(&named.word)
            .into_iter()
            .flatten()
            .filter(|found| found.may_mean(scope.codebase, &named));
        let found = mentions
            .get(&named.id)
            .into_iter()
            .flatten()
            .chain(possible)
            .copied();
        let found = found.sorted_by_key(|found| (found.file, found.span.start));
        describe(scope, named, found, &scan.inheritances)
    };
    chosen
        .into_iter()
        .map(describe)
        .sorted_by_cached_key(|symbol| symbol.site().clone())
        .collect()
}

/// Only a survey tells apart namesakes in unrelated headers, and ties an opaque tag to its
/// definition.
fn needs_survey(codebase: &Codebase, chosen: &[Located], scan: &Scan) -> bool {
    let ids: FxHashSet<SymbolId> = chosen
        .iter()
        .filter(|symbol| symbol.kind != Kind::Namespace)
        .map(|symbol| symbol.id)
        .collect();
    let mut first_headers: FxHashMap<SymbolId, FileId> = FxHashMap::default();
    scan.occurrences.iter().any(|found| match &found.meaning {
        Meaning::Declares(symbol)
            if (symbol.is_definition || !symbol.kind.is_tag())
                && ids.contains(&symbol.id)
                && codebase.is_header(found.file) =>
        {
            *first_headers.entry(symbol.id).or_insert(found.file) != found.file
        }
        Meaning::Unresolved {
            could_be: CouldBe::Tag,
            ..
        } => {
            let is_in_source =
                |symbol: &Located| symbol.is_file_local && found.may_mean(codebase, symbol);
            chosen.iter().any(is_in_source)
        }
        _ => false,
    })
}

fn describe<'q, 's>(
    scope: &Scope<'q>,
    named: Located,
    occurrences: impl Iterator<Item = &'s Occurrence>,
    inheritances: &[Inheritance],
) -> CrossReference<'q> {
    let (up, down) = (
        relatives(&named, inheritances, true),
        relatives(&named, inheritances, false),
    );
    let ([bases, derived], [overrides, overridden_by]) = if named.kind.is_function() {
        (Default::default(), [up, down])
    } else {
        ([up, down], Default::default())
    };
    let mut symbol = CrossReference {
        generated: false,
        is_implicit: is_called_implicitly(named.kind, &named.name),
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
            Meaning::Declares(declared) => {
                symbol.generated |= declared.is_generated;
                if declared.is_definition {
                    &mut symbol.definitions
                } else {
                    &mut symbol.declarations
                }
            }
            _ if !scope.holds(found.file) => {
                symbol.elsewhere += 1;
                continue;
            }
            Meaning::Refers(targets) if targets.len() == 1 => &mut symbol.references,
            _ => &mut symbol.unsure,
        };
        list.extend(scope.codebase.text(found.file).ok().map(|text| {
            let site = scope.codebase.site(found.file, found.span.start);
            let line = text.line(site.line);
            XrefLine {
                file: found.file,
                site,
                length: found.span.range().len(),
                line,
                within: found.within.clone(),
            }
        }));
    }
    symbol
}

/// A class's direct bases or heirs, and a method's through any number of classes.
fn relatives(named: &Located, inheritances: &[Inheritance], upwards: bool) -> Vec<Located> {
    let (mut found, mut pending) = (Vec::<Located>::new(), vec![named.id]);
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
