//! Finds renamed symbols among those that seem removed and added.
//!
//! Something large is known by its tokens. Something small, such as a field or a getter, looks like
//! many others; it is known by uses that changed from the one word to the other, or by its place.

use std::cell::LazyCell;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use similar::{Algorithm, DiffOp, TextDiff};

use super::{Group, Matched};
use crate::compare::entries::Entry;
use crate::compare::likeness::Sketch;
use crate::model::{Form, Interned, Kind, Side, Sides, Wording};

/// So many tokens are unlikely to be the same by chance.
const SUBSTANTIAL: usize = 20;

/// With more candidate pairs than this, only near ones in one scope, with equal tokens or with
/// equal words are weighed.
const MAX_PAIRS: usize = 250_000;

/// However many symbols there are, each is weighed against so many of each of those kinds.
const LEAST_RIVALS: usize = 8;

/// A replacement is no sign of a rename if the changed code uses one of its words so many times as
/// often on the other side.
const STRAYS_PER_REPLACED: usize = 20;

/// Words that gave way to others in code that is otherwise the same.
type Replacements = FxHashSet<(Interned, Interned)>;

struct Single<'m, 'e> {
    nth: usize,
    group: &'m Group<'e>,
    sketch: Sketch,
    /// The name that its class or namespace has now.
    parent: String,
}

/// True if it found any.
pub fn find(matched: &mut Matched, entries: &Sides<Vec<Entry>>) -> bool {
    if Side::BOTH
        .iter()
        .any(|&side| matched.singles(side).next().is_none())
    {
        return false;
    }
    let replacements = replacements(matched, entries);
    // Classes go first: once they are matched, their members are too, by name.
    [true, false].into_iter().any(|is_type| {
        let scored = score_all(matched, &replacements, is_type);
        matched.join_best(scored)
    })
}

fn score_all(
    matched: &Matched,
    replacements: &Replacements,
    is_type: bool,
) -> Vec<(f32, Sides<usize>)> {
    let Sides { old, new } = Sides::from_fn(|side| {
        let wanted = matched
            .singles(side)
            .filter(|(_, group)| group.main().wording().contents.is_empty() != is_type);
        let nameable = wanted.filter(|(_, group)| {
            !matches!(
                group.main().symbol.kind,
                Kind::Constructor | Kind::Destructor
            )
        });
        let parent = |group: &Group| {
            if side == Side::Old {
                matched.expected_name(group).owner().to_owned()
            } else {
                group.main().symbol.name.owner().to_owned()
            }
        };
        nameable
            .map(|(nth, group)| Single {
                nth,
                group,
                sketch: matched.sketch(side, group),
                parent: parent(group),
            })
            .collect::<Vec<_>>()
    });
    let is_crowded = old.len() * new.len() > MAX_PAIRS;
    let keys = |single: &Single| {
        if is_crowded {
            vec![
                single.group.entry().open.scope ^ single.group.entry().pair as u64,
                single.sketch.whole,
                single.group.main().symbol.word.precomputed_hash(),
            ]
        } else {
            vec![0]
        }
    };
    let mut by_key = new
        .iter()
        .flat_map(|single| keys(single).into_iter().map(move |key| (key, single)))
        .into_group_map();
    let most_rivals = (MAX_PAIRS / old.len().max(1)).max(LEAST_RIVALS);
    let position = |single: &Single| (single.group.entry().pair, single.group.entry().open.item);
    for rivals in by_key.values_mut() {
        rivals.sort_by_key(|rival| position(rival));
    }
    let mut scored = Vec::new();
    for one in &old {
        let mut rivals = Vec::new();
        for alike in keys(one).iter().filter_map(|key| by_key.get(key)) {
            let nearest = alike.partition_point(|other| position(other) < position(one));
            let first = nearest
                .saturating_sub(most_rivals / 2)
                .min(alike.len().saturating_sub(most_rivals));
            rivals.extend(alike[first..].iter().take(most_rivals));
        }
        for other in rivals.into_iter().unique_by(|other: &&Single| other.nth) {
            scored.extend(
                score(one, other, replacements)
                    .map(|score| (score, Sides::new(one.nth, other.nth))),
            );
        }
    }
    scored
}

/// How strongly the evidence says that these are one symbol; `None` if too weakly.
fn score(old: &Single, new: &Single, replacements: &Replacements) -> Option<f32> {
    let (before, after) = (old.group.main(), new.group.main());
    let uses_followed = replacements.contains(&(before.symbol.word, after.symbol.word));
    let (same_parent, same_word) = (
        old.parent == new.parent,
        before.symbol.word == after.symbol.word,
    );
    let size = old.sketch.tokens.min(new.sketch.tokens);
    let is_member = before.version.in_class || after.version.in_class;
    let is_operator = [before, after]
        .iter()
        .any(|one| one.symbol.name.form() == Form::Operator);
    if before.symbol.kind.family() != after.symbol.kind.family()
        || (same_parent && same_word)
        || (is_operator && !same_word)
        || before.symbol.is_generated != after.symbol.is_generated
        // Nothing else is known of a local.
        || ((before.symbol.is_local || after.symbol.is_local) && !(uses_followed && same_parent))
    {
        return None;
    }
    let is_near = old.group.shares_file_with(new.group);
    let names = LazyCell::new(|| {
        TextDiff::from_chars(
            before.symbol.word.to_lowercase(),
            after.symbol.word.to_lowercase(),
        )
        .ratio()
    });
    let is_same_in_place = || {
        old.sketch.whole == new.sketch.whole
            && (before.wording().body.len() >= SUBSTANTIAL / 3
                || (old.group.entry().open.gap == new.group.entry().open.gap && *names >= 0.6))
    };
    // The more else speaks for the pair, the less alike its tokens need be.
    let needed = if uses_followed && same_parent {
        match size {
            ..SUBSTANTIAL if *names >= 0.6 => 0.1,
            ..SUBSTANTIAL => 0.3,
            _ => 0.4,
        }
    } else if same_word && (size >= SUBSTANTIAL || !is_member) {
        0.7
    } else if (uses_followed && size >= SUBSTANTIAL / 2)
        || (same_parent && is_near && size >= SUBSTANTIAL)
    {
        0.8
    } else if size >= 2 * SUBSTANTIAL {
        0.9
    } else if same_parent && is_near && is_same_in_place() {
        1.0
    } else {
        return None;
    };
    let likeness = Some(needed)
        .filter(|&needed| old.sketch.at_most(&new.sketch) >= needed)
        .map(|_| old.sketch.likeness(&new.sketch))
        .filter(|&likeness| likeness >= needed)?;
    let bonus = |holds: bool, worth: f32| if holds { worth } else { 0.0 };
    let distance = before.version.site.line.abs_diff(after.version.site.line) as f32;
    Some(
        likeness
            + bonus(uses_followed, 1.0)
            + bonus(same_parent, 0.3)
            + bonus(is_near, 0.1)
            + 0.2 * *names
            - distance * 1e-6,
    )
}

fn replacements(matched: &Matched, entries: &Sides<Vec<Entry>>) -> Replacements {
    let mut found = Vec::new();
    let mut note = |old: &[Interned], new: &[Interned]| {
        for operation in similar::capture_diff_slices(Algorithm::Myers, old, new) {
            if let DiffOp::Replace {
                old_index,
                old_len,
                new_index,
                new_len,
            } = operation
                && old_len == new_len
                && old_len <= 3
            {
                found.extend(
                    old[old_index..][..old_len]
                        .iter()
                        .copied()
                        .zip(new[new_index..].iter().copied()),
                );
            }
        }
    };
    for Sides { old, new } in matched
        .pairs()
        .map(|groups| groups.map(|group| group.main().wording()))
    {
        note(&old.signature, &new.signature);
        note(&old.body, &new.body);
        let names = |wording: &Wording| {
            wording
                .parameters
                .iter()
                .map(|&(_, name)| name)
                .collect_vec()
        };
        if old.signature == new.signature {
            note(&names(old), &names(new));
        }
    }
    // Uses outside any symbol, such as those in `#if`.
    let Sides { old, new } = Sides::from_fn(|side| {
        let nameless = entries[side]
            .iter()
            .filter(|entry| entry.declared.is_none());
        nameless
            .flat_map(|entry| {
                entry
                    .references
                    .iter()
                    .map(|reference| (entry.pair, reference.word))
            })
            .into_group_map()
    });
    for (pair, words) in &old {
        if let Some(now) = new.get(pair) {
            note(words, now);
        }
    }
    let uses = Sides::from_fn(|side| {
        let all = entries[side].iter().flat_map(|entry| &entry.references);
        all.map(|reference| reference.word).counts()
    });
    let is_usual = |((old, new), times): &((Interned, Interned), usize)| {
        let mut strays = [uses.new.get(old), uses.old.get(new)].into_iter().flatten();
        strays.all(|&count| count < times * STRAYS_PER_REPLACED)
    };
    let counted = found.into_iter().counts().into_iter();
    counted.filter(is_usual).map(|(words, _)| words).collect()
}
