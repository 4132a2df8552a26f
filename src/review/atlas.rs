//! The code behind a page: its lines, what their names mean, and where else those symbols stand.
//!
//! Every name in the excerpts is resolved. The symbols that they mean are then looked for in the whole
//! new snapshot, and those that it lacks in the old one. That brings in more lines, but no more symbols.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use bstr::ByteSlice;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::excerpts::{Excerpt, MOST_USES};
use super::sightings::{self, Sighting, Target, Wanted};
pub use super::sightings::{Line, Role};
use crate::compare::{NEW, OLD};
use crate::index::{FileId, Index, ItemRef, Skipped, Words};
use crate::lang::{Interned, Kind};
use crate::query::{is_called_implicitly, is_entry_point};
use crate::resolve::SymbolId;

/// The excerpts may have so many lines in all.
pub const MOST_LINES: usize = 60_000;

/// The symbols share so many lines for their references, and as many for their definitions.
const SHARED_LINES: usize = 30_000;

#[derive(Default)]
pub struct Atlas<'i> {
    pub paths: BTreeMap<(usize, FileId), String>,
    /// How many lines each file has in all.
    pub lengths: FxHashMap<(usize, FileId), u32>,
    pub lines: BTreeMap<Line, Code<'i>>,
    pub symbols: Vec<Symbol>,
    /// How many excerpts there was no room for.
    pub left_out: usize,
    pub skipped: Vec<Skipped>,
}

pub struct Code<'i> {
    pub text: &'i [u8],
    pub links: Vec<Link>,
}

pub struct Link {
    pub columns: std::ops::Range<usize>,
    pub role: Role,
    /// Places in `Atlas::symbols`.
    pub symbols: Vec<usize>,
}

pub struct Symbol {
    pub name: Interned,
    pub kind: Kind,
    pub definitions: Vec<Home>,
    pub declarations: Vec<Home>,
    /// The first few, each with what holds it.
    pub references: Vec<(Line, Interned)>,
    pub reference_count: usize,
    /// How many more uses may mean it.
    pub unsure: usize,
    pub bases: Vec<(Line, Interned)>,
    pub heirs: Vec<(Line, Interned)>,
}

pub struct Home {
    pub line: Line,
    pub extent: RangeInclusive<u32>,
}

impl Symbol {
    pub fn is_unreferenced(&self) -> bool {
        let is_override = self.kind.is_function() && !self.bases.is_empty();
        // A prototype or an interface dictates parameters.
        let needs_none = is_override
            || matches!(self.kind, Kind::Parameter | Kind::TemplateParameter)
            || is_entry_point(&self.name)
            || self.name.ends_with(')')
            || is_called_implicitly(self.kind, &self.name);
        self.reference_count + self.unsure == 0 && !needs_none
    }
}

/// A local belongs to its side. Any other symbol is one on both.
type Key = (SymbolId, Option<usize>);

fn key(target: &Target, side: usize) -> Key {
    (target.id, target.local.then_some(side))
}

pub fn chart<'i>(indexes: [&'i Index; 2], excerpts: &[Excerpt]) -> Atlas<'i> {
    let mut atlas = Atlas::default();
    let shown = atlas.take(indexes, excerpts);
    let near = in_lines(indexes, &shown);
    let mut targets: Vec<(Key, Target)> = Vec::new();
    for sighting in near.iter().filter(|sighting| shown.contains(&sighting.line)) {
        targets.extend(sighting.targets.iter().map(|target| (key(target, sighting.line.side), *target)));
    }
    let targets = targets.into_iter().unique_by(|&(key, _)| key).collect_vec();
    let places: FxHashMap<Key, usize> = targets.iter().enumerate().map(|(nth, &(key, _))| (key, nth)).collect();
    atlas.symbols = targets.iter().map(|(_, target)| Symbol::new(target)).collect();

    let mut far = Vec::new();
    for side in [NEW, OLD] {
        // With one snapshot there is no other place to look.
        if side == OLD && std::ptr::eq(indexes[OLD], indexes[NEW]) {
            break;
        }
        let is_open = |(target, symbol): (&(Key, Target), &Symbol)| {
            !target.1.local && symbol.definitions.is_empty() && symbol.declarations.is_empty()
        };
        let open = targets.iter().zip(&atlas.symbols).map(is_open).collect_vec();
        let words = targets.iter().zip(&open).filter(|(_, open)| **open).map(|((_, target), _)| target.word).collect();
        let found = atlas.with_words(indexes[side], side, &words);
        atlas.record(&found, |key| places.get(&key).copied().filter(|&nth| open[nth]));
        far.extend(found);
    }
    atlas.record(&near, |key| places.get(&key).copied().filter(|_| key.1.is_some()));
    atlas.fill(indexes, shown);
    near.iter().chain(&far).for_each(|sighting| atlas.link(sighting, &places));
    for code in atlas.lines.values_mut() {
        code.links.sort_by_key(|link| link.columns.start);
        code.links.dedup_by(|next, kept| next.columns.start < kept.columns.end);
    }
    super::once_each(&mut atlas.skipped);
    atlas
}

/// All names in the items that touch some lines.
fn in_lines(indexes: [&Index; 2], lines: &BTreeSet<Line>) -> Vec<Sighting> {
    let files = lines.iter().map(|line| (line.side, line.file)).dedup().collect_vec();
    let look = |(side, file): (usize, FileId)| {
        let is_shown = |item: ItemRef| {
            let (first, last) = sightings::lines_of(item).into_inner();
            lines.range(Line { side, file, number: first }..=Line { side, file, number: last }).next().is_some()
        };
        sightings::find(indexes[side], side, file, &Wanted { item: &is_shown, word: &|_| true }).0
    };
    files.into_par_iter().with_max_len(1).flat_map_iter(look).collect()
}

impl Symbol {
    fn new(target: &Target) -> Symbol {
        let (definitions, declarations, references, bases, heirs) = Default::default();
        let (name, kind) = (target.name, target.kind);
        Symbol { name, kind, definitions, declarations, references, reference_count: 0, unsure: 0, bases, heirs }
    }
}

impl<'i> Atlas<'i> {
    /// The lines of as many excerpts as there is room for.
    fn take(&mut self, indexes: [&Index; 2], excerpts: &[Excerpt]) -> BTreeSet<Line> {
        let mut shown = BTreeSet::new();
        for Excerpt { side, path, lines, is_whole } in excerpts {
            let index = indexes[*side];
            let by_lossy_name = || index.files().find(|&file| index.path(file).to_str_lossy() == **path);
            let Some(file) = index.find(path.as_bytes().as_bstr()).or_else(by_lossy_name) else { continue };
            let items = index.read(file).into_iter().filter(|_| *is_whole).flat_map(|part| part.items());
            let whole = items
                .map(sightings::lines_of)
                .filter(|item| item.contains(lines.start()))
                .min_by_key(|item| item.end() - item.start());
            let new = whole.unwrap_or(lines.clone()).map(|number| Line { side: *side, file, number });
            let new = new.filter(|line| !shown.contains(line)).collect_vec();
            self.paths.insert((*side, file), path.to_string());
            if shown.len() + new.len() > MOST_LINES { self.left_out += 1 } else { shown.extend(new) }
        }
        shown
    }

    /// Where some words stand in a snapshot.
    fn with_words(&mut self, index: &Index, side: usize, words: &FxHashSet<Interned>) -> Vec<Sighting> {
        let finder = Words::new(words.iter().map(Interned::as_str));
        let search = index.search(&finder, &index.sources().collect_vec());
        self.skipped.extend(search.unreadable.iter().filter_map(|&file| index.skipped(file, &[])));
        let look = |&file: &FileId| {
            let items: FxHashSet<_> = index.items_with(file, &finder).iter().map(|item| item.id).collect();
            let wanted = Wanted { item: &|item| items.contains(&item.id), word: &|word| words.contains(&word) };
            sightings::find(index, side, file, &wanted)
        };
        let (found, skipped): (Vec<_>, Vec<_>) = search.found.par_iter().with_max_len(1).map(look).unzip();
        self.skipped.extend(skipped.into_iter().flatten());
        found.into_iter().flatten().collect()
    }

    /// Files each sighting under those of its symbols that have a `place`.
    fn record(&mut self, sightings: &[Sighting], place: impl Fn(Key) -> Option<usize>) {
        let unknown =
            sightings.iter().filter(|sighting| sighting.targets.is_empty()).counts_by(|sighting| sighting.word);
        for sighting @ Sighting { line, .. } in sightings {
            for target in &sighting.targets {
                for (base, _) in &sighting.bases {
                    place(key(base, line.side))
                        .into_iter()
                        .for_each(|nth| self.symbols[nth].heirs.push((*line, target.name)));
                }
                let Some(nth) = place(key(target, line.side)) else { continue };
                let symbol = &mut self.symbols[nth];
                symbol.bases.extend(sighting.bases.iter().map(|(base, line)| (*line, base.name)));
                let home = Home { line: *line, extent: sighting.extent.clone() };
                if sighting.role != Role::Reference && symbol.definitions.is_empty() && symbol.declarations.is_empty() {
                    symbol.unsure += unknown.get(&target.word).filter(|_| !target.local).unwrap_or(&0);
                }
                match sighting.role {
                    Role::Definition => symbol.definitions.push(home),
                    Role::Declaration => symbol.declarations.push(home),
                    Role::Reference if sighting.targets.len() > 1 => symbol.unsure += 1,
                    Role::Reference => {
                        symbol.reference_count += 1;
                        symbol.references.push((*line, sighting.within.unwrap_or_default()));
                    }
                }
            }
        }
    }

    /// Cuts each symbol's lists to its share, and reads all lines that are needed.
    fn fill(&mut self, indexes: [&'i Index; 2], shown: BTreeSet<Line>) {
        let share = (SHARED_LINES / self.symbols.len().max(1)).clamp(6, MOST_USES);
        let mut needed = shown.clone();
        for symbol in &mut self.symbols {
            let mut homes = symbol.definitions.iter().chain(&symbol.declarations);
            let is_on_page = homes.any(|home| shown.contains(&home.line));
            symbol.references.truncate(if is_on_page { MOST_USES.min(8 * share) } else { share });
            for relatives in [&mut symbol.bases, &mut symbol.heirs] {
                *relatives = relatives.iter().copied().unique_by(|&(_, name)| name).collect();
            }
            needed.extend(symbol.references.iter().chain(&symbol.bases).chain(&symbol.heirs).map(|&(line, _)| line));
            for Home { line, extent } in symbol.definitions.iter().chain(&symbol.declarations) {
                let first = line.number.saturating_sub(2).max(*extent.start());
                needed.extend(
                    (first..=*extent.end()).take(share).chain([line.number]).map(|number| Line { number, ..*line }),
                );
            }
        }
        for (place, lines) in &needed.into_iter().chunk_by(|line| (line.side, line.file)) {
            let index = indexes[place.0];
            let Ok(part) = index.read(place.1) else { continue };
            let text = &part.facts.text;
            let last = text.position(text.whole().end.saturating_sub(1)).0;
            self.paths.insert(place, index.path(place.1).to_string());
            self.lengths.insert(place, last);
            let lines = lines.filter(|line| line.number <= last);
            self.lines.extend(lines.map(|line| (line, Code { text: text.line(line.number), links: Vec::new() })));
        }
    }

    fn link(&mut self, sighting: &Sighting, places: &FxHashMap<Key, usize>) {
        let Some(code) = self.lines.get_mut(&sighting.line) else { return };
        let start = sighting.column as usize;
        // What a macro pastes together is written nowhere.
        let is_written = code.text.get(start..).is_some_and(|rest| rest.starts_with(sighting.word.as_bytes()));
        let symbols = sighting.targets.iter().map(|target| places.get(&key(target, sighting.line.side)).copied());
        if let Some(symbols) = symbols.collect::<Option<Vec<_>>>().filter(|symbols| is_written && !symbols.is_empty()) {
            code.links.push(Link { columns: start..start + sighting.word.len(), role: sighting.role, symbols });
        }
    }
}
