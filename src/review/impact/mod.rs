//! Who used a changed symbol, and which of those uses the change did not touch.
//!
//! The old snapshot says who used it. A use is untouched if the new snapshot has the same
//! statement.

mod extremes;
mod subject;
mod uses;

use std::collections::HashMap;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::git::Selection;
use crate::languages::Codebase;
use crate::model::{
    Comparison, FileId, Kind, Mention, ReferenceChange, Side, Sides, Skipped, SymbolChange,
    SymbolId, Words,
};
pub use extremes::Extreme;
use subject::{Subject, Visibility, subject};
use uses::{Sought, Spelling, Use};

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
    /// By the id that both sides have.
    extremes: FxHashMap<SymbolId, Extreme>,
    pub skipped: Vec<Skipped>,
}

/// All positions are in the new snapshot, but for those of updated overriders.
#[derive(Clone, Default)]
pub struct Impact {
    /// How many of its references the change edited or removed.
    pub updated: usize,
    /// The other references, if the change may affect them.
    pub untouched: Vec<Mention>,
    /// How many of those now mean another symbol, as this one was removed.
    pub rebound: usize,
    /// The other references, if it cannot.
    pub unaffected: Vec<Mention>,
    /// The change can affect no use at all.
    pub is_harmless: bool,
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
    pub is_affected: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Highlight {
    Extreme(Extreme),
    NewWrite,
}

/// Why there may be more uses.
#[derive(Clone, Copy)]
pub enum Gap {
    /// It is called with no use of its name, and not every such call is seen.
    Unnamed,
    /// Of the unchanged files that hold its word, only some were looked at.
    Common { searched: usize, holders: usize },
}

impl Impacts {
    pub fn of(&self, symbol: &SymbolChange) -> Option<&Impact> {
        self.by_old_id.get(&symbol.ids.old?)
    }

    /// Also looks for the unchanged symbols that gained their first use, or lost their last.
    pub fn with_extremes(self, codebases: Sides<&Codebase>, comparison: &Comparison) -> Impacts {
        let extremes = extremes::find(codebases, comparison);
        Impacts { extremes, ..self }
    }

    /// Why a symbol that did not change itself is worth a line, with the reference to show.
    pub fn highlight<'c>(
        &self,
        symbol: &'c SymbolChange,
    ) -> Option<(Highlight, &'c ReferenceChange)> {
        if let Some(extreme) = self.extreme_of(symbol) {
            return Some((Highlight::Extreme(extreme), symbol.references.first()?));
        }
        let write = symbol.new_write();
        let write = write.filter(|write| !extremes::is_in_test(write.latest()))?;
        Some((Highlight::NewWrite, write))
    }

    pub fn extreme_of(&self, symbol: &SymbolChange) -> Option<Extreme> {
        self.extremes.get(&symbol.ids.old?).copied()
    }
}

impl Impact {
    pub fn references(&self) -> usize {
        self.updated + self.untouched.len() + self.unaffected.len()
    }

    pub fn untouched_overriders(&self) -> impl Iterator<Item = &Mention> {
        self.overriders
            .iter()
            .filter(|overrider| !overrider.updated && overrider.is_affected)
            .map(|overrider| &overrider.mention)
    }

    /// The lines that the change left alone, each with a remark if it is no plain reference.
    pub fn left_alone(&self) -> impl Iterator<Item = (&Mention, Option<&'static str>)> {
        let overriders = self
            .untouched_overriders()
            .map(|mention| (mention, Some("overrider")));
        let references = self.untouched.iter().map(|mention| (mention, None));
        let all = overriders
            .chain(references)
            .chain(self.unsure.iter().map(|mention| (mention, Some("unsure"))));
        all.unique_by(|&(mention, _)| (&mention.site.path, mention.site.line))
    }

    /// True if a reviewer should hear of it, though nobody asked.
    pub fn needs_telling(&self) -> bool {
        self.left_alone().next().is_some() || (self.gap.is_some() && !self.is_harmless)
    }

    pub fn leaves_something(&self) -> bool {
        !self.untouched.is_empty() || self.untouched_overriders().next().is_some()
    }
}

/// Uses count in the files that are `reported` on.
pub fn trace(
    codebases: Sides<&Codebase>,
    comparison: &Comparison,
    options: Options,
    mut reported: Selection,
) -> Impacts {
    let old = codebases.old;
    let subjects: Vec<Subject> = comparison
        .symbols
        .iter()
        .filter_map(|symbol| subject(old, symbol, options))
        .collect();
    if subjects.is_empty() {
        return Impacts::default();
    }
    let pairs = pairs_by_file(comparison, Side::Old);
    let (chosen, mut skipped) = choose_files(old, &subjects, &pairs, options, &mut reported);
    let wanted = subjects
        .iter()
        .zip(&chosen)
        .flat_map(|(subject, (files, _))| files.iter().map(|&file| (file, subject.sought)));
    let old_plan = wanted.unique().into_group_map();
    let new_plan = new_plan(comparison, &old_plan, &subjects);
    let (old_uses, new_uses) =
        rayon::join(|| scan(old, &old_plan), || scan(codebases.new, &new_plan));

    let (mut changed, mut unchanged) = (Vec::new(), Vec::new());
    for (file, (uses, problem)) in old_uses {
        match pairs.get(&file) {
            Some(&pair) => changed.extend(uses.into_iter().map(|used| (pair, used))),
            None => {
                unchanged.extend(uses);
                skipped.extend(problem);
            }
        }
    }
    let new_pairs = pairs_by_file(comparison, Side::New);
    let with_pair =
        |(file, (uses, _)): (FileId, (Vec<Use>, _))| std::iter::repeat(new_pairs[&file]).zip(uses);
    let now: Vec<(usize, Use)> = new_uses.into_iter().flat_map(with_pair).collect();
    let fates = changed
        .iter()
        .map(|(_, used)| used)
        .zip(uses::survivors(&changed, &now));
    let fates = fates.chain(unchanged.iter().map(|used| (used, Some(used))));
    let by_word = fates.into_group_map_by(|(used, _)| used.word.as_str());

    let impacts = subjects.iter().zip(chosen).map(|(subject, (_, gap))| {
        let fates = by_word
            .get(subject.sought.word)
            .map_or(&[][..], Vec::as_slice);
        (
            subject.id,
            Impact {
                gap: gap.or((subject.sought.spelling != Spelling::Named).then_some(Gap::Unnamed)),
                ..subject.impact(fates)
            },
        )
    });
    let mut by_old_id = impacts.collect();
    resolve_again(codebases.new, &subjects, &mut by_old_id);
    Impacts {
        by_old_id,
        skipped,
        ..Impacts::default()
    }
}

/// For each changed file of a side, the number of its pair.
fn pairs_by_file(comparison: &Comparison, side: Side) -> FxHashMap<FileId, usize> {
    let pairs = comparison.files.iter().enumerate();
    pairs
        .filter_map(|(nth, pair)| Some((pair[side]?, nth)))
        .collect()
}

/// The old files in which to look for one subject, and why those may not be all.
type Choice = (Vec<FileId>, Option<Gap>);

/// A choice for each subject, and the files that could not be searched.
fn choose_files(
    old: &Codebase,
    subjects: &[Subject],
    changed: &FxHashMap<FileId, usize>,
    options: Options,
    reported: &mut Selection,
) -> (Vec<Choice>, Vec<Skipped>) {
    let sources = old
        .possible_sources()
        .iter()
        .copied()
        .filter(|&file| reported.contains(old.path(file)))
        .collect_vec();
    let named = subjects
        .iter()
        .filter(|subject| subject.sought.is_spelled());
    let (near, far): (Vec<&Subject>, Vec<_>) =
        named.partition(|subject| subject.visibility == Visibility::Homes);
    let words =
        |subjects: &[&Subject]| Words::new(subjects.iter().map(|subject| subject.sought.word));
    let holders = old.search(&words(&far), &sources);
    let imported = near.iter().flat_map(|subject| subject.imported(old));
    let tables = old.search(&words(&near), &imported.sorted().dedup().collect_vec());
    // No search narrows the files for calls that spell no name. Telling source may read them all.
    let is_unspelled =
        |one: &Subject| one.visibility != Visibility::Homes && !one.sought.is_spelled();
    let mut unsearched = Vec::new();
    if subjects.iter().any(is_unspelled) {
        unsearched.extend(sources.into_iter().filter(|&file| old.is_source(file)));
    }

    let chosen = subjects
        .par_iter()
        .map(|subject| match subject.visibility {
            Visibility::Homes => (subject.near_files(old, &tables), None),
            _ if subject.sought.is_spelled() => {
                let holders = holders.of(subject.sought.word);
                subject.far_files(old, holders, changed, options.most_files)
            }
            _ => subject.far_files(old, &unsearched, changed, options.most_files),
        })
        .collect();
    let unreadable = holders.unreadable.iter();
    (
        chosen,
        unreadable
            .filter_map(|&file| old.unreadable(file))
            .collect(),
    )
}

/// An overload, a base's member or a namesake may take over what a removed symbol leaves behind. And
/// a use may still find a symbol that is in another scope now.
fn resolve_again(new: &Codebase, subjects: &[Subject], impacts: &mut FxHashMap<SymbolId, Impact>) {
    let gone = || {
        subjects
            .iter()
            .filter(|subject| subject.is_removed || subject.rehomed_as.is_some())
    };
    let left = gone().flat_map(|subject| {
        impacts[&subject.id]
            .untouched
            .iter()
            .map(|mention| (mention, subject.sought))
    });
    let plan = left.filter_map(|(mention, word)| Some((new.find(&*mention.site.path)?, word)));
    let uses = scan(new, &plan.unique().into_group_map())
        .into_iter()
        .flat_map(|(_, (uses, _))| uses);
    let resolved: FxHashMap<_, _> = uses
        .filter(Use::is_resolved)
        .map(|used| (used.mention.site.clone(), used))
        .collect();
    for subject in gone() {
        let Some(impact) = impacts.get_mut(&subject.id) else {
            continue;
        };
        let now = |mention: &Mention| resolved.get(&mention.site);
        if let Some(id) = subject.rehomed_as {
            let finds_it =
                |mention: &mut Mention| now(mention).is_some_and(|used| used.may_mean(id));
            impact
                .unaffected
                .extend(impact.untouched.extract_if(.., finds_it));
        } else {
            impact.rebound = impact.untouched.iter().filter_map(now).count();
            // Each build has its own copy of such a macro, and the other builds keep theirs.
            let has_copy =
                |mention: &mut Mention| subject.kind == Kind::Macro && now(mention).is_some();
            impact
                .unaffected
                .extend(impact.untouched.extract_if(.., has_copy));
        }
    }
}

/// The words to look for in each file.
type Plan<'w> = HashMap<FileId, Vec<Sought<'w>>>;

/// Each word is looked for again in the new version of the same files, and in new files.
fn new_plan<'w>(
    comparison: &Comparison,
    old_plan: &Plan<'w>,
    subjects: &[Subject<'w>],
) -> Plan<'w> {
    let all = subjects
        .iter()
        .map(|subject| subject.sought)
        .unique()
        .collect_vec();
    let words = |old: Option<FileId>| old.map_or(Some(&all), |old| old_plan.get(&old)).cloned();
    comparison
        .files
        .iter()
        .filter_map(|pair| Some((pair.new?, words(pair.old)?)))
        .collect()
}

type Scanned = (FileId, (Vec<Use>, Option<Skipped>));

fn scan(codebase: &Codebase, plan: &Plan) -> Vec<Scanned> {
    let files = plan.iter().sorted_by_key(|&(file, _)| file).collect_vec();
    files
        .into_par_iter()
        .with_max_len(1)
        .map(|(&file, words)| (file, uses::find(codebase, file, words)))
        .collect()
}
