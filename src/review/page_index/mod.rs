//! The code behind a page: its lines, what their names mean, and where else those symbols stand.
//!
//! Every name in the excerpts is resolved. The symbols that they mean are then looked for in the
//! whole new snapshot, and those that it lacks in the old one. That brings in more lines, but no
//! more symbols.

mod names;

pub use names::Line;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

use bstr::ByteSlice;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::excerpts::{Excerpt, MOST_USES};
use crate::languages::Codebase;
use crate::model::{
    FileId, Form, Interned, Item, Kind, Name, Role, Side, Sides, Skipped, Symbol, SymbolId, Words,
    is_called_implicitly,
};
use crate::snapshot::conventions::is_entry_point;
use names::NameOnPage;

/// The excerpts may have so many lines in all.
pub const MOST_LINES: usize = 60_000;

/// The symbols share so many lines for their references, and as many for their definitions.
const SHARED_LINES: usize = 30_000;

#[derive(Default)]
pub struct PageIndex<'i> {
    pub paths: BTreeMap<(Side, FileId), String>,
    /// How many lines each file has in all.
    pub lengths: FxHashMap<(Side, FileId), u32>,
    pub lines: BTreeMap<Line, Code<'i>>,
    pub symbols: Vec<PageSymbol>,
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
    /// Places in `PageIndex::symbols`.
    pub symbols: Vec<usize>,
}

pub struct PageSymbol {
    pub name: Name,
    pub kind: Kind,
    pub definitions: Vec<Home>,
    pub declarations: Vec<Home>,
    /// The first few, each with what holds it.
    pub references: Vec<(Line, Name)>,
    pub reference_count: usize,
    /// How many more uses may mean it.
    pub unsure: usize,
    pub bases: Vec<(Line, Name)>,
    pub heirs: Vec<(Line, Name)>,
}

pub struct Home {
    pub line: Line,
    pub extent: RangeInclusive<u32>,
}

impl PageSymbol {
    pub fn is_unreferenced(&self) -> bool {
        let is_override = self.kind.is_function() && !self.bases.is_empty();
        // A prototype or an interface dictates parameters.
        let needs_none = is_override
            || matches!(self.kind, Kind::Parameter | Kind::TemplateParameter)
            || is_entry_point(&self.name)
            || self.name.form() == Form::MadeByMacro
            || is_called_implicitly(self.kind, &self.name);
        self.reference_count + self.unsure == 0 && !needs_none
    }
}

/// A local belongs to its side. Any other symbol is one on both.
type Key = (SymbolId, Option<Side>);

fn key(target: &Symbol, side: Side) -> Key {
    (target.id, target.is_local.then_some(side))
}

pub fn build<'i>(codebases: Sides<&'i Codebase>, excerpts: &[Excerpt]) -> PageIndex<'i> {
    let mut page_index = PageIndex::default();
    let shown = page_index.take(codebases, excerpts);
    let near = in_lines(codebases, &shown);
    let mut targets: Vec<(Key, Arc<Symbol>)> = Vec::new();
    for name in near.iter().filter(|name| shown.contains(&name.line)) {
        targets.extend(
            name.targets
                .iter()
                .map(|target| (key(target, name.line.side), target.clone())),
        );
    }
    let targets = targets.into_iter().unique_by(|&(key, _)| key).collect_vec();
    let places: FxHashMap<Key, usize> = targets
        .iter()
        .enumerate()
        .map(|(nth, &(key, _))| (key, nth))
        .collect();
    page_index.symbols = targets
        .iter()
        .map(|(_, target)| PageSymbol::new(target))
        .collect();

    let mut far = Vec::new();
    for side in [Side::New, Side::Old] {
        // With one snapshot there is no other place to look.
        if side == Side::Old && std::ptr::eq(codebases.old, codebases.new) {
            break;
        }
        let is_open = |(target, symbol): (&(Key, Arc<Symbol>), &PageSymbol)| {
            !target.1.is_local && symbol.definitions.is_empty() && symbol.declarations.is_empty()
        };
        let open = targets
            .iter()
            .zip(&page_index.symbols)
            .map(is_open)
            .collect_vec();
        let words = targets
            .iter()
            .zip(&open)
            .filter(|(_, open)| **open)
            .map(|((_, target), _)| target.word)
            .collect();
        let found = page_index.with_words(codebases[side], side, &words);
        page_index.record(&found, |key| {
            places.get(&key).copied().filter(|&nth| open[nth])
        });
        far.extend(found);
    }
    page_index.record(&near, |key| {
        places.get(&key).copied().filter(|_| key.1.is_some())
    });
    page_index.fill(codebases, shown);
    for name in near.iter().chain(&far) {
        page_index.link(name, &places);
    }
    for code in page_index.lines.values_mut() {
        code.links.sort_by_key(|link| link.columns.start);
        code.links
            .dedup_by(|next, kept| next.columns.start < kept.columns.end);
    }
    super::once_each(&mut page_index.skipped);
    page_index
}

/// All names in the items that touch some lines.
fn in_lines(codebases: Sides<&Codebase>, lines: &BTreeSet<Line>) -> Vec<NameOnPage> {
    let files = lines
        .iter()
        .map(|line| (line.side, line.file))
        .dedup()
        .collect_vec();
    let look = |(side, file): (Side, FileId)| {
        let Ok(text) = codebases[side].text(file) else {
            return Vec::new();
        };
        let is_shown = |item: Item| {
            let (first, last) = names::lines_of(text, item).into_inner();
            lines
                .range(
                    Line {
                        side,
                        file,
                        number: first,
                    }..=Line {
                        side,
                        file,
                        number: last,
                    },
                )
                .next()
                .is_some()
        };
        let items = (0..)
            .zip(codebases[side].program(file).items(file))
            .filter(|&(_, item)| is_shown(item));
        names::find(
            codebases[side],
            side,
            file,
            items.map(|(id, _)| id).collect(),
            &|_| true,
        )
        .0
    };
    files
        .into_par_iter()
        .with_max_len(1)
        .flat_map_iter(look)
        .collect()
}

impl PageSymbol {
    fn new(target: &Symbol) -> PageSymbol {
        let (definitions, declarations, references, bases, heirs) = Default::default();
        let (name, kind) = (target.name.clone(), target.kind);
        PageSymbol {
            name,
            kind,
            definitions,
            declarations,
            references,
            reference_count: 0,
            unsure: 0,
            bases,
            heirs,
        }
    }
}

impl<'i> PageIndex<'i> {
    /// The lines of as many excerpts as there is room for.
    fn take(&mut self, codebases: Sides<&Codebase>, excerpts: &[Excerpt]) -> BTreeSet<Line> {
        let mut shown = BTreeSet::new();
        for Excerpt {
            side,
            path,
            lines,
            is_whole,
        } in excerpts
        {
            let codebase = codebases[*side];
            let by_lossy_name = || {
                codebase
                    .ids()
                    .find(|&file| codebase.path(file).to_str_lossy() == **path)
            };
            let Some(file) = codebase.find(&**path).or_else(by_lossy_name) else {
                continue;
            };
            let text = codebase.text(file).into_iter().filter(|_| *is_whole);
            let whole = text
                .flat_map(|text| {
                    codebase
                        .program(file)
                        .items(file)
                        .into_iter()
                        .map(|item| names::lines_of(text, item))
                })
                .filter(|item| item.contains(lines.start()))
                .min_by_key(|item| item.end() - item.start());
            let new = whole.unwrap_or(lines.clone()).map(|number| Line {
                side: *side,
                file,
                number,
            });
            let new = new.filter(|line| !shown.contains(line)).collect_vec();
            self.paths.insert((*side, file), path.to_string());
            if shown.len() + new.len() > MOST_LINES {
                self.left_out += 1
            } else {
                shown.extend(new)
            }
        }
        shown
    }

    /// Where some words stand in a snapshot.
    fn with_words(
        &mut self,
        codebase: &Codebase,
        side: Side,
        words: &FxHashSet<Interned>,
    ) -> Vec<NameOnPage> {
        let finder = Words::new(words.iter().map(Interned::as_str));
        let search = codebase.search(&finder, codebase.possible_sources()).any();
        self.skipped.extend(
            search
                .unreadable
                .iter()
                .filter_map(|&file| codebase.unreadable(file)),
        );
        let look = |&file: &FileId| {
            let items = codebase.program(file).items_with(file, &finder);
            names::find(codebase, side, file, items, &|word| words.contains(&word))
        };
        let (found, skipped): (Vec<_>, Vec<_>) =
            search.found.par_iter().with_max_len(1).map(look).unzip();
        self.skipped.extend(skipped.into_iter().flatten());
        found.into_iter().flatten().collect()
    }

    /// Files each name under those of its symbols that have a `place`.
    fn record(&mut self, names: &[NameOnPage], place: impl Fn(Key) -> Option<usize>) {
        let unknown = names
            .iter()
            .filter(|name| name.targets.is_empty())
            .counts_by(|name| name.word);
        for name @ NameOnPage { line, .. } in names {
            for target in &name.targets {
                for (base, _) in &name.bases {
                    if let Some(nth) = place(key(base, line.side)) {
                        self.symbols[nth].heirs.push((*line, target.name.clone()));
                    }
                }
                let Some(nth) = place(key(target, line.side)) else {
                    continue;
                };
                let symbol = &mut self.symbols[nth];
                symbol.bases.extend(
                    name.bases
                        .iter()
                        .map(|(base, line)| (*line, base.name.clone())),
                );
                let home = Home {
                    line: *line,
                    extent: name.extent.clone(),
                };
                if name.role != Role::Reference
                    && symbol.definitions.is_empty()
                    && symbol.declarations.is_empty()
                {
                    symbol.unsure += unknown
                        .get(&target.word)
                        .filter(|_| !target.is_local)
                        .unwrap_or(&0);
                }
                match name.role {
                    Role::Definition => symbol.definitions.push(home),
                    Role::Declaration => symbol.declarations.push(home),
                    Role::Reference if name.targets.len() > 1 => symbol.unsure += 1,
                    Role::Reference => {
                        symbol.reference_count += 1;
                        symbol.references.push((
                            *line,
                            name.within.clone().unwrap_or_else(|| Name::plain("")),
                        ));
                    }
                }
            }
        }
    }

    /// Cuts each symbol's lists to its share, and reads all lines that are needed.
    fn fill(&mut self, codebases: Sides<&'i Codebase>, shown: BTreeSet<Line>) {
        let share = (SHARED_LINES / self.symbols.len().max(1)).clamp(6, MOST_USES);
        let mut needed = shown.clone();
        for symbol in &mut self.symbols {
            let mut homes = symbol.definitions.iter().chain(&symbol.declarations);
            let is_on_page = homes.any(|home| shown.contains(&home.line));
            symbol.references.truncate(if is_on_page {
                MOST_USES.min(8 * share)
            } else {
                share
            });
            for relatives in [&mut symbol.bases, &mut symbol.heirs] {
                *relatives = relatives
                    .iter()
                    .unique_by(|(_, name)| name)
                    .cloned()
                    .collect();
            }
            needed.extend(
                symbol
                    .references
                    .iter()
                    .chain(&symbol.bases)
                    .chain(&symbol.heirs)
                    .map(|&(line, _)| line),
            );
            for Home { line, extent } in symbol.definitions.iter().chain(&symbol.declarations) {
                let first = line.number.saturating_sub(2).max(*extent.start());
                needed.extend(
                    (first..=*extent.end())
                        .take(share)
                        .chain([line.number])
                        .map(|number| Line { number, ..*line }),
                );
            }
        }
        for (place, lines) in &needed.into_iter().chunk_by(|line| (line.side, line.file)) {
            let codebase = codebases[place.0];
            let Ok(text) = codebase.text(place.1) else {
                continue;
            };
            let last = text.line_at(text.whole().end.saturating_sub(1));
            self.paths.insert(place, codebase.path(place.1).to_string());
            self.lengths.insert(place, last);
            let lines = lines.filter(|line| line.number <= last);
            self.lines.extend(lines.map(|line| {
                (
                    line,
                    Code {
                        text: text.line(line.number),
                        links: Vec::new(),
                    },
                )
            }));
        }
    }

    fn link(&mut self, name: &NameOnPage, places: &FxHashMap<Key, usize>) {
        let Some(code) = self.lines.get_mut(&name.line) else {
            return;
        };
        let start = name.column as usize;
        // What a macro pastes together is written nowhere.
        let is_written = code
            .text
            .get(start..)
            .is_some_and(|rest| rest.starts_with(name.word.as_bytes()));
        let symbols = name
            .targets
            .iter()
            .map(|target| places.get(&key(target, name.line.side)).copied());
        if let Some(symbols) = symbols
            .collect::<Option<Vec<_>>>()
            .filter(|symbols| is_written && !symbols.is_empty())
        {
            code.links.push(Link {
                columns: start..start + name.word.len(),
                role: name.role,
                symbols,
            });
        }
    }
}
