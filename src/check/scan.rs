//! Visits the uses and declarations of some words.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::change::Change;
use super::finding::Place;
use crate::compare::SymbolChange;
use crate::index::{FileId, Holders, Index, Words};
use crate::lang::qualified::last_part;
use crate::progress;
use crate::resolve::{Entity, Resolver, Use, with_resolver};

/// The files to look in, each with the words to look for there.
pub type Plan<'w> = Vec<(FileId, Vec<&'w str>)>;

/// The files that hold the word of a symbol and can see that symbol.
pub fn where_seen<'w>(
    change: &Change,
    holders: &Holders,
    symbols: impl Iterator<Item = (&'w str, &'w SymbolChange)>,
) -> Plan<'w> {
    let asked: Vec<_> = symbols.map(|(word, symbol)| (word, change.homes(symbol))).collect();
    let pairs: Vec<_> =
        asked.iter().flat_map(|(word, homes)| holders.of(word).iter().map(move |&file| (file, *word, homes))).collect();
    plan(
        pairs
            .into_par_iter()
            .filter(|&(file, _, homes)| change.may_see(file, homes))
            .map(|(file, word, _)| (file, word))
            .collect(),
    )
}

/// The files that hold a word.
pub fn anywhere<'w>(holders: &Holders, words: impl Iterator<Item = &'w str>) -> Plan<'w> {
    plan(words.flat_map(|word| holders.of(word).iter().map(move |&file| (file, word))).collect())
}

/// A plan in which each file stands once.
pub fn merged(plan: Plan<'_>) -> Plan<'_> {
    let by_file = plan.into_iter().into_group_map().into_iter();
    by_file.map(|(file, words)| (file, words.into_iter().flatten().unique().collect())).sorted_unstable().collect()
}

fn plan(pairs: Vec<(FileId, &str)>) -> Plan<'_> {
    pairs.into_iter().unique().into_group_map().into_iter().sorted_unstable().collect()
}

/// Runs `look` on each file of a plan, on all cores.
pub fn each_file<T: Send>(plan: &Plan, look: impl Fn(FileId, &[&str]) -> Vec<T> + Sync) -> Vec<T> {
    progress::plan(plan.len());
    plan.par_iter().with_max_len(1).flat_map_iter(|(file, words)| progress::step(|| look(*file, words))).collect()
}

/// What `judge` makes of each use of the words in a file.
pub fn uses<T>(
    index: &Index,
    file: FileId,
    words: &[&str],
    judge: impl for<'a> Fn(&Resolver<'a>, Use<'a>) -> Option<T>,
) -> Vec<T> {
    let judged = with_resolver(index, file, |resolver| {
        let words = Words::new(words.iter().copied());
        let judge_all = |uses: Vec<_>| {
            let wanted = uses.into_iter().filter(|used: &Use| words.has(&used.name.word));
            wanted.filter_map(|used| judge(resolver, used)).collect_vec()
        };
        // An abridged parse is enough to clear a function. What is said against one rests on all of it.
        let items = resolver.index.items_with(file, &words).into_iter();
        let suspect = items.filter(|&item| !judge_all(resolver.occurrences_of(item, &words).uses).is_empty());
        suspect.flat_map(|item| judge_all(resolver.occurrences(item).uses)).collect()
    });
    index.finish_with(file);
    judged
}

/// What `judge` makes of each declaration of the words in a file, outside function bodies.
pub fn declarations<T>(
    index: &Index,
    file: FileId,
    words: &[&str],
    judge: impl for<'a> Fn(&Resolver<'a>, Entity<'a>) -> Option<T>,
) -> Vec<T> {
    with_resolver(index, file, |resolver| {
        let Ok(part) = resolver.index.read(file) else { return Vec::new() };
        let makers: FxHashSet<&str> = words.iter().filter_map(|word| Some(word.split_once('(')?.0)).collect();
        let words = Words::new(words.iter().copied());
        let is_wanted = |name: &str| words.has(last_part(name));
        let named = part
            .facts
            .skeleton
            .names
            .iter()
            .filter(|(name, _)| is_wanted(name) || makers.contains(name.as_str()))
            .map(|&(_, id)| id)
            .dedup();
        let generated =
            resolver.index.items_with(file, &words).into_iter().flat_map(|item| resolver.index.generated(item));
        let entities = named
            .map(|id| part.item(id))
            .chain(generated)
            .flat_map(|item| crate::resolve::Unit::outline(item).entities());
        entities
            .filter(|entity| entity.decl().is_symbol() && !entity.decl().local && is_wanted(&entity.decl().name))
            .filter_map(|entity| judge(resolver, entity))
            .collect()
    })
}

pub fn place_of_use(used: &Use) -> Place {
    Place::of(used.unit.item.part, used.name.at, used.name.word.len())
}

pub fn place_of(entity: Entity) -> Place {
    let written = entity.unit.item.part.written_at(entity.decl().at).is_some();
    Place::of(entity.unit.item.part, entity.decl().at, if written { entity.decl().name.len() } else { 1 })
}
