//! Finds the items that stand under other `#if` tests than they did.

use std::collections::BTreeSet;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::items::hash_of_bytes;
use crate::languages::cpp::preprocess::{CppProgram, ItemRef};
use crate::languages::cpp::syntax::{Condition, Conditions, ItemKind};
use crate::model::{ChangedTests, FileId, Interned, ItemId, Side, Sides};

pub fn changed(
    programs: Sides<&CppProgram>,
    files: Sides<FileId>,
    items: &BTreeSet<Sides<ItemId>>,
) -> Vec<(ItemId, ChangedTests)> {
    let (Some(old), Some(new)) = (
        programs.old.files.read(files.old),
        programs.new.files.read(files.new),
    ) else {
        return Vec::new();
    };
    let parts = Sides::new(old, new);
    let conditions = parts.map(|part| Conditions::new(&part.facts));
    let condition =
        |side: Side, id: ItemId| conditions[side].of(parts[side].facts.skeleton.item(id).span);
    let follows_class = |side: Side, id: ItemId| {
        named_class(parts[side].item(id))
            .is_some_and(|class| condition(side, class).hash == condition(side, id).hash)
    };
    let mut changed = items.iter().copied().collect_vec();
    changed.retain(|&Sides { old, new }| {
        condition(Side::Old, old).hash != condition(Side::New, new).hash
    });
    changed.retain(|&Sides { old, new }| {
        !follows_class(Side::Old, old) || !follows_class(Side::New, new)
    });
    if changed.is_empty() {
        return Vec::new();
    }

    // Equal items in several branches may have been paired crosswise. Then the other side has a
    // copy in the same branch.
    let key = |side: Side, item: ItemRef| {
        let class = named_class(item).map(|class| item.part.item(class).get().name);
        (
            hash_of_bytes(programs[side], item),
            class,
            condition(side, item.id).hash,
        )
    };
    let without_copy =
        Sides::from_fn(|side| parts[side].items().map(move |item| key(side, item))).unbalanced();
    changed.retain(|ids| {
        Side::BOTH
            .iter()
            .all(|&side| without_copy.contains(&key(side, parts[side].item(ids[side]))))
    });

    let mut known: FxHashMap<Sides<u64>, ChangedTests> = FxHashMap::default();
    let mut differences = Vec::new();
    for Sides { old, new } in changed {
        let pair = Sides::new(condition(Side::Old, old), condition(Side::New, new));
        let tests = known
            .entry(pair.map(|one| one.hash))
            .or_insert_with(|| unshared(&conditions, pair));
        if tests.iter().any(|tests| !tests.is_empty()) {
            differences.push((new, tests.clone()));
        }
    }
    differences
}

/// The type that an item is a member of, if that has a name under which its change can be told.
fn named_class(item: ItemRef) -> Option<ItemId> {
    let (skeleton, parent) = (&item.part.facts.skeleton, item.get().parent?);
    let is_member =
        skeleton.item(parent).kind.is_type() && !matches!(item.get().kind, ItemKind::Macro { .. });
    (is_member && !skeleton.names_in(parent..parent + 1).is_empty()).then_some(parent)
}

fn unshared(conditions: &Sides<Conditions>, pair: Sides<Condition>) -> ChangedTests {
    let tests = Sides::from_fn(|side| conditions[side].tests(pair[side]));
    Sides::from_fn(|side| {
        let others: FxHashSet<&Interned> = tests[side.other()].iter().collect();
        tests[side]
            .iter()
            .copied()
            .filter(|test| !others.contains(test))
            .unique()
            .collect()
    })
}
