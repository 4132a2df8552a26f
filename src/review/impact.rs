//! Who used a changed symbol, and which of those uses the change did not touch.
//!
//! The old snapshot says who used it. A use is untouched if the new snapshot has the same statement.

use std::cmp::Reverse;
use std::collections::HashMap;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::spots::{self, Meaning, Spot};
use crate::compare::{Change, Comparison, Mention, NEW, OLD, Selection, SymbolChange};
use crate::index::{FileId, Holders, Index, Skipped, Words};
use crate::lang::Kind;
use crate::resolve::SymbolId;

#[derive(Clone, Copy)]
pub struct Options {
    /// Symbols whose body alone changed are traced too.
    pub edited: bool,
    /// For one symbol, at most so many unchanged files are parsed.
    pub most_files: usize,
}

#[derive(Default)]
pub struct Impacts {
    by_old_id: FxHashMap<SymbolId, Impact>,
    pub skipped: Vec<Skipped>,
}

/// All positions are in the new snapshot, but for those of updated overriders.
#[derive(Clone, Default)]
pub struct Impact {
    /// How many of its references the change edited or removed.
    pub updated: usize,
    pub untouched: Vec<Mention>,
    /// The untouched uses that may mean it, or may mean something else.
    pub unsure: Vec<Mention>,
    pub overriders: Vec<Overrider>,
    pub gap: Option<Gap>,
}

#[derive(Clone)]
pub struct Overrider {
    /// Its declaration, which is `within` itself.
    pub mention: Mention,
    pub updated: bool,
}

/// Why there may be more uses.
#[derive(Clone, Copy)]
pub enum Gap {
    /// It is called with no use of its name.
    Unnamed,
    /// Of the unchanged files that hold its word, only some were looked at.
    Common { searched: usize, holders: usize },
}

impl Impacts {
    pub fn of(&self, symbol: &SymbolChange) -> Option<&Impact> {
        self.by_old_id.get(&symbol.ids[OLD]?)
    }
}

impl Impact {
    pub fn references(&self) -> usize {
        self.updated + self.untouched.len()
    }

    pub fn untouched_overriders(&self) -> impl Iterator<Item = &Mention> {
        self.overriders.iter().filter(|overrider| !overrider.updated).map(|overrider| &overrider.mention)
    }

    pub fn leaves_something(&self) -> bool {
        !self.untouched.is_empty() || self.untouched_overriders().next().is_some()
    }
}

/// A symbol whose uses are traced.
struct Subject<'c> {
    id: SymbolId,
    kind: Kind,
    word: &'c str,
    /// The old files that are known to declare it.
    homes: Vec<FileId>,
    reach: Reach,
    is_unnamed: bool,
}

/// Which files can use a symbol.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    Homes,
    Includers,
    /// It links, and a declaration that the change did not touch may be anywhere.
    Anywhere,
}

/// Uses count in the files that are `reported` on.
pub fn trace(indexes: [&Index; 2], comparison: &Comparison, options: Options, mut reported: Selection) -> Impacts {
    let old = indexes[OLD];
    let subjects: Vec<Subject> = comparison.symbols.iter().filter_map(|symbol| subject(old, symbol, options)).collect();
    if subjects.is_empty() {
        return Impacts::default();
    }
    let named = || subjects.iter().filter(|subject| !subject.is_unnamed);
    let pairs: FxHashMap<FileId, usize> =
        comparison.files.iter().enumerate().filter_map(|(nth, pair)| Some((pair.files[OLD]?, nth))).collect();
    let sources = old.sources().filter(|&file| reported.contains(old.path(file))).collect_vec();
    let far = named().filter(|subject| subject.reach != Reach::Homes).map(|subject| subject.word);
    let holders = old.search_each(&Words::new(far), &sources);

    let chosen: Vec<_> =
        subjects.par_iter().map(|subject| subject.files(old, &holders, &pairs, options.most_files)).collect();
    let wanted =
        subjects.iter().zip(&chosen).flat_map(|(subject, (files, _))| files.iter().map(|&file| (file, subject.word)));
    let old_plan = wanted.unique().into_group_map();
    let new_plan = new_plan(comparison, &old_plan, &subjects);
    let (old_spots, new_spots) = rayon::join(|| scan(old, &old_plan), || scan(indexes[NEW], &new_plan));

    let mut skipped: Vec<Skipped> = holders.unreadable.iter().filter_map(|&file| old.skipped(file, &[])).collect();
    let (mut changed, mut unchanged) = (Vec::new(), Vec::new());
    for (file, (spots, problem)) in old_spots {
        match pairs.get(&file) {
            Some(&pair) => changed.extend(spots.into_iter().map(|spot| (pair, spot))),
            None => {
                unchanged.extend(spots);
                skipped.extend(problem);
            }
        }
    }
    let new_pairs: FxHashMap<FileId, usize> =
        comparison.files.iter().enumerate().filter_map(|(nth, pair)| Some((pair.files[NEW]?, nth))).collect();
    let with_pair = |(file, (spots, _)): (FileId, (Vec<Spot>, _))| std::iter::repeat(new_pairs[&file]).zip(spots);
    let now: Vec<(usize, Spot)> = new_spots.into_iter().flat_map(with_pair).collect();
    let fates = changed.iter().map(|(_, spot)| spot).zip(spots::survivors(&changed, &now));
    let fates = fates.chain(unchanged.iter().map(|spot| (spot, Some(spot))));
    let by_word = fates.into_group_map_by(|(spot, _)| spot.word.as_str());

    let impacts = subjects.iter().zip(chosen).map(|(subject, (_, gap))| {
        let fates = by_word.get(subject.word).filter(|_| !subject.is_unnamed).map_or(&[][..], Vec::as_slice);
        (subject.id, Impact { gap, ..subject.impact(fates) })
    });
    Impacts { by_old_id: impacts.collect(), skipped }
}

/// The words to look for in each file.
type Plan<'w> = HashMap<FileId, Vec<&'w str>>;

/// Each word is looked for again in the new version of the same files, and in new files.
fn new_plan<'w>(comparison: &Comparison, old_plan: &Plan<'w>, subjects: &[Subject<'w>]) -> Plan<'w> {
    let all = subjects.iter().filter(|subject| !subject.is_unnamed).map(|subject| subject.word).unique().collect_vec();
    let words = |old: Option<FileId>| old.map_or(Some(&all), |old| old_plan.get(&old)).cloned();
    comparison.files.iter().filter_map(|pair| Some((pair.files[NEW]?, words(pair.files[OLD])?))).collect()
}

type Scanned = (FileId, (Vec<Spot>, Option<Skipped>));

fn scan(index: &Index, plan: &Plan) -> Vec<Scanned> {
    let files = plan.iter().sorted_unstable().collect_vec();
    files.into_par_iter().with_max_len(1).map(|(&file, words)| (file, spots::find(index, file, words))).collect()
}

fn subject<'c>(old: &Index, symbol: &'c SymbolChange, options: Options) -> Option<Subject<'c>> {
    let breaks = [Change::Removed, Change::Renamed, Change::Signature].into_iter().any(|change| symbol.has(change));
    let (kind, name) = (symbol.kind?, symbol.old_name.as_deref().unwrap_or(&symbol.name));
    let is_unnamed = super::is_called_unnamed(kind, name);
    // Nothing can name `TEST(Suite, Name)`.
    let is_nameless = name.ends_with(')') && !is_unnamed;
    if !(breaks || options.edited && symbol.has(Change::Body)) || symbol.follows_rename || symbol.local || is_nameless {
        return None;
    }
    let homes = symbol.versions(OLD).map(|version| version.file).unique().collect_vec();
    let links = (kind.is_function() || kind == Kind::Variable)
        && !symbol.versions(OLD).any(|version| version.in_class || version.is_file_local);
    let reach = match () {
        _ if links && (kind != Kind::Method || !homes.iter().any(|&home| old.is_header(home))) => Reach::Anywhere,
        _ if homes.iter().any(|&home| old.is_header(home)) => Reach::Includers,
        _ => Reach::Homes,
    };
    Some(Subject { id: symbol.ids[OLD]?, kind, word: name.rsplit("::").next()?, homes, reach, is_unnamed })
}

impl Subject<'_> {
    /// The old files to look in. Past the bound, those whose paths are nearest to its own come first.
    fn files(
        &self,
        old: &Index,
        holders: &Holders,
        changed: &FxHashMap<FileId, usize>,
        most: usize,
    ) -> (Vec<FileId>, Option<Gap>) {
        if self.is_unnamed {
            return (Vec::new(), Some(Gap::Unnamed));
        }
        if self.reach == Reach::Homes {
            return (self.homes.clone(), None);
        }
        let (mut files, mut others): (Vec<FileId>, Vec<FileId>) =
            holders.of(self.word).iter().partition(|file| changed.contains_key(file));
        let gap = (others.len() > most).then_some(Gap::Common { searched: most, holders: others.len() });
        let shared = |one, other| old.path(one).iter().zip(old.path(other).iter()).take_while(|(a, b)| a == b).count();
        others.sort_by_cached_key(|&file| Reverse(self.homes.iter().map(|&home| shared(home, file)).max()));
        others.truncate(most);
        // A header may lean on what its includers include.
        let may_see = |&file: &FileId| {
            self.reach == Reach::Anywhere
                || old.is_header(file)
                || self.homes.iter().any(|home| old.visible(file).binary_search(home).is_ok())
        };
        files.extend(others.into_par_iter().filter(may_see).collect::<Vec<_>>());
        (files, gap)
    }

    /// From each old spot of its word, with the new one that it still is.
    fn impact(&self, fates: &[(&Spot, Option<&Spot>)]) -> Impact {
        let mut impact = Impact::default();
        for (spot, now) in fates {
            let now = now.map(|now| &now.mention);
            match &spot.meaning {
                Meaning::Refers(targets) if targets[..] == [self.id] => match now {
                    Some(now) => impact.untouched.push(now.clone()),
                    None => impact.updated += 1,
                },
                Meaning::Refers(targets) if targets.contains(&self.id) => impact.unsure.extend(now.cloned()),
                Meaning::AnyMember if matches!(self.kind, Kind::Method | Kind::Field) => {
                    impact.unsure.extend(now.cloned())
                }
                _ => {}
            }
        }
        let (mut seen, mut pending) = (FxHashSet::from_iter([self.id]), vec![self.id]);
        while let Some(id) = pending.pop() {
            for (spot, now) in fates {
                if let Meaning::Overrides { method, bases } = &spot.meaning
                    && bases.contains(&id)
                    && seen.insert(*method)
                {
                    pending.push(*method);
                    impact
                        .overriders
                        .push(Overrider { mention: now.unwrap_or(spot).mention.clone(), updated: now.is_none() });
                }
            }
        }
        impact.untouched.sort_by(|one, other| one.site.cmp(&other.site));
        impact.unsure.sort_by(|one, other| one.site.cmp(&other.site));
        impact.overriders.sort_by(|one, other| one.mention.site.cmp(&other.mention.site));
        impact
    }
}
