//! Finds the symbols that both sides have, but under another condition or with other comments.
//!
//! Both are told from the skeleton. Only an item that has such a change is parsed, for its names.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{ConditionChange, KeptSymbol};
use crate::compare::items::{hash_of_bytes, unbalanced};
use crate::compare::{Comparison, NEW, OLD};
use crate::index::{FileId, Index, ItemRef, Part};
use crate::lang::{Comments, Condition, Conditions, Interned, ItemId, ItemKind, Kind};
use crate::resolve::with_resolver;

/// The tests that only the old condition makes, and those that only the new one does.
type Tests = [Vec<Interned>; 2];

/// The old and the new version of some items of one pair of files.
#[derive(Default)]
struct Counterparts {
    all: BTreeSet<[ItemId; 2]>,
    /// Those whose code did not change.
    unedited: BTreeSet<[ItemId; 2]>,
}

/// What changed about an item of the new side.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Difference {
    Condition(Tests),
    Comments,
}

/// The changes of condition, and the symbols of which only the comments changed.
pub fn changes(indexes: [&Index; 2], comparison: &Comparison) -> (Vec<ConditionChange>, Vec<KeptSymbol>) {
    let in_files = counterparts(comparison).into_par_iter();
    let mut found: Vec<_> = in_files.flat_map_iter(|(files, items)| in_file(indexes, files, &items)).collect();
    found.sort_by(|(_, one), (_, other)| one.site.cmp(&other.site));

    let edited = comparison.symbols.iter().filter(|symbol| symbol.changed_sites().next().is_some());
    let mut otherwise_changed: FxHashSet<_> = edited.filter_map(|symbol| symbol.ids[NEW]).collect();
    let (mut conditions, mut comments) = (Vec::new(), Vec::new());
    let once_each = found.into_iter().unique_by(|(difference, symbol)| (difference.clone(), symbol.id));
    for (difference, symbols) in once_each.into_group_map() {
        match difference {
            Difference::Comments => comments = symbols,
            Difference::Condition(tests) => {
                otherwise_changed.extend(symbols.iter().map(|symbol| symbol.id));
                conditions.push(ConditionChange { tests, symbols });
            }
        }
    }
    conditions.sort_by_cached_key(|change| (change.symbols[0].site.clone(), change.tests.concat().iter().join("")));
    comments.retain(|symbol| !otherwise_changed.contains(&symbol.id));
    (conditions, comments)
}

fn counterparts(comparison: &Comparison) -> BTreeMap<[FileId; 2], Counterparts> {
    let mut by_files: BTreeMap<[FileId; 2], Counterparts> = BTreeMap::new();
    for sifted in &comparison.sifted {
        if let [Some(old), Some(new)] = sifted.pair.files {
            let all: BTreeSet<_> = sifted.settled.iter().map(|&(_, items)| items).collect();
            by_files.insert([old, new], Counterparts { unedited: all.clone(), all });
        }
    }
    for symbol in comparison.symbols.iter().chain(&comparison.unchanged).filter(|symbol| !symbol.local) {
        for site in &symbol.sites {
            let [Some(old), Some(new)] = &site.versions else { continue };
            let counterparts = by_files.entry([old.file, new.file]).or_default();
            counterparts.all.insert([old.item, new.item]);
            if symbol.changes.is_empty() {
                counterparts.unedited.insert([old.item, new.item]);
            }
        }
    }
    by_files
}

fn in_file(indexes: [&Index; 2], files: [FileId; 2], items: &Counterparts) -> Vec<(Difference, KeptSymbol)> {
    let (Ok(old), Ok(new)) = (indexes[OLD].read(files[OLD]), indexes[NEW].read(files[NEW])) else { return Vec::new() };
    let mut differences = other_conditions(indexes, [old, new], &items.all);
    for &[old_id, new_id] in &items.unedited {
        if comments(indexes[OLD], old.item(old_id)).differ_from(&comments(indexes[NEW], new.item(new_id))) {
            differences.push((new_id, Difference::Comments));
        }
    }
    if differences.is_empty() {
        return Vec::new();
    }
    with_resolver(indexes[NEW], files[NEW], |resolver| {
        let mut found = Vec::new();
        let Ok(part) = resolver.index.read(files[NEW]) else { return found };
        for (id, difference) in differences {
            let declared = resolver.outline_occurrences(part.item(id)).declared;
            for entity in declared.into_iter().filter(|entity| !entity.decl().local) {
                let symbol = resolver.symbol(entity);
                if symbol.kind != Kind::Namespace {
                    let (name, site) = (symbol.name.into(), entity.site());
                    found.push((difference.clone(), KeptSymbol { id: symbol.id, name, kind: symbol.kind, site }));
                }
            }
        }
        found
    })
}

fn comments<'a>(index: &'a Index, item: ItemRef<'a>) -> Comments<'a> {
    let first = index.decorations(item).last().map_or(item.id, |first| first.id);
    Comments::of(&item.part.facts, first, item.id)
}

fn other_conditions(
    indexes: [&Index; 2],
    parts: [&Part; 2],
    items: &BTreeSet<[ItemId; 2]>,
) -> Vec<(ItemId, Difference)> {
    let conditions = parts.map(|part| Conditions::new(&part.facts));
    let condition = |side: usize, id: ItemId| conditions[side].of(parts[side].facts.skeleton.item(id).span);
    let follows_class = |side: usize, id: ItemId| {
        named_class(parts[side].item(id)).is_some_and(|class| condition(side, class).hash == condition(side, id).hash)
    };
    let mut changed = items.iter().copied().collect_vec();
    changed.retain(|&[old, new]| condition(OLD, old).hash != condition(NEW, new).hash);
    changed.retain(|&[old, new]| !follows_class(OLD, old) || !follows_class(NEW, new));
    if changed.is_empty() {
        return Vec::new();
    }

    // Equal items in several branches may have been paired crosswise. Then the other side has a copy in the same branch.
    let key = |side: usize, item: ItemRef| {
        let class = named_class(item).map(|class| item.part.item(class).get().name);
        (hash_of_bytes(indexes[side], item), class, condition(side, item.id).hash)
    };
    let without_copy = unbalanced([OLD, NEW].map(|side| parts[side].items().map(move |item| key(side, item))));
    changed.retain(|ids| [OLD, NEW].iter().all(|&side| without_copy.contains(&key(side, parts[side].item(ids[side])))));

    let mut known: FxHashMap<[u64; 2], Tests> = FxHashMap::default();
    let mut differences = Vec::new();
    for [old, new] in changed {
        let pair = [condition(OLD, old), condition(NEW, new)];
        let tests = known.entry(pair.map(|one| one.hash)).or_insert_with(|| unshared(&conditions, pair));
        if tests.iter().any(|tests| !tests.is_empty()) {
            differences.push((new, Difference::Condition(tests.clone())));
        }
    }
    differences
}

/// The type that an item is a member of, if that has a name under which its change can be told.
fn named_class(item: ItemRef) -> Option<ItemId> {
    let (skeleton, parent) = (&item.part.facts.skeleton, item.get().parent?);
    let is_member = skeleton.item(parent).kind.is_type() && !matches!(item.get().kind, ItemKind::Macro { .. });
    (is_member && !skeleton.names_in(parent..parent + 1).is_empty()).then_some(parent)
}

fn unshared(conditions: &[Conditions; 2], pair: [Condition; 2]) -> Tests {
    let tests = [OLD, NEW].map(|side| conditions[side].tests(pair[side]));
    [OLD, NEW].map(|side| {
        let others: FxHashSet<&Interned> = tests[1 - side].iter().collect();
        tests[side].iter().copied().filter(|test| !others.contains(test)).unique().collect()
    })
}
