//! Finds the functions that were extracted from others, or inlined into them.
//!
//! Inlining is an extraction read backwards. So a function that only one side has is the **part**,
//! and one that holds its statements on the other side is a **whole**.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::alignment::{Step, align};
use super::passages::Passage;
use super::{Draft, NewWords};
use crate::compare::likeness::Sketch;
use crate::model::{ChangeKind, Interned, Peer, Side, Sides};

/// With more pairs than this, a part is weighed only against the wholes that call it.
const MOST_PAIRS: usize = 100_000;

struct Function {
    /// Its place among the drafts.
    draft: usize,
    /// What only this side's version has.
    own: Sketch,
    /// The names that only this side's version has so often, but for parameters and short names.
    names: FxHashSet<Interned>,
    /// The words that it has newly on the part's side.
    calls: FxHashSet<Interned>,
    /// The other side lacks it.
    is_alone: bool,
}

struct Transfer<'f> {
    part: &'f Function,
    whole: &'f Function,
    /// The whole calls the part, where the part's statements stood.
    is_called: bool,
}

pub fn find(drafts: &mut [Draft], new_words: &NewWords) {
    for side in Side::BOTH {
        for (part, wholes) in transfers(drafts, side, new_words) {
            carry(drafts, side, part, &wholes);
        }
    }
}

/// Each part that `side` has, with its wholes.
fn transfers(drafts: &[Draft], side: Side, new_words: &NewWords) -> Vec<(usize, Vec<usize>)> {
    let mut parts = functions(drafts, side, side, new_words);
    parts.retain(|part| part.is_alone);
    if parts.is_empty() {
        return Vec::new();
    }
    // A large part picks its statements first, before a small one takes some that only look like its own.
    parts.sort_by_key(|part| std::cmp::Reverse(part.own.size()));
    let wholes = functions(drafts, side.other(), side, new_words);
    let word_of = |part: &Function| Interned::new(drafts[part.draft].symbol.name.word());
    let calls = wholes
        .iter()
        .enumerate()
        .flat_map(|(nth, whole)| whole.calls.iter().map(move |&word| (word, nth)));
    let callers = calls.into_group_map();
    let is_crowded = parts.len() * wholes.len() > MOST_PAIRS;

    let mut found = Vec::new();
    for part in &parts {
        let word = word_of(part);
        // A whole may reach it through another part.
        let between = parts
            .iter()
            .filter(|other| !is_crowded && other.calls.contains(&word));
        let words = between.map(word_of).chain([word]);
        let callers: FxHashSet<usize> = words
            .filter_map(|word| callers.get(&word))
            .flatten()
            .copied()
            .collect();
        let rivals = if is_crowded {
            callers.iter().copied().sorted().collect_vec()
        } else {
            (0..wholes.len()).collect()
        };
        for nth in rivals {
            let (whole, is_called) = (&wholes[nth], callers.contains(&nth));
            found.extend(is_transfer(part, whole, is_called).then_some(Transfer {
                part,
                whole,
                is_called,
            }));
        }
    }
    let found = without_lookalikes(found);
    let by_part = found.chunk_by(|one, next| one.part.draft == next.part.draft);
    by_part
        .map(|all| {
            (
                all[0].part.draft,
                all.iter().map(|one| one.whole.draft).collect(),
            )
        })
        .collect()
}

/// Drops what has a likelier explanation than a transfer.
fn without_lookalikes(mut found: Vec<Transfer>) -> Vec<Transfer> {
    // `lock` and `unlock` are much alike, but each calls its own part.
    let called = found.iter().filter(|one| one.is_called);
    let settled: FxHashSet<usize> = called
        .flat_map(|one| [one.part.draft, one.whole.draft])
        .collect();
    found.retain(|one| {
        one.is_called || !settled.contains(&one.part.draft) || !settled.contains(&one.whole.draft)
    });
    // A function that is gone was rewritten, not split, if it has one heir or one heir has it all.
    let heirs = found.iter().counts_by(|one| one.whole.draft);
    let has_it_all =
        |one: &&Transfer| 10 * one.part.own.shared(&one.whole.own) >= 9 * one.whole.own.size();
    let rewritten: FxHashSet<usize> = found
        .iter()
        .filter(has_it_all)
        .map(|one| one.whole.draft)
        .collect();
    found.retain(|Transfer { whole, .. }| {
        !whole.is_alone || (heirs[&whole.draft] > 1 && !rewritten.contains(&whole.draft))
    });
    found
}

/// The functions that have statements of their own on `side`.
fn functions(drafts: &[Draft], side: Side, of_parts: Side, new_words: &NewWords) -> Vec<Function> {
    let function = |(nth, draft): (usize, &Draft)| {
        let words = |side: Side| {
            let words = bodies(&draft.steps, side).flat_map(|passage| &passage.words);
            words.map(move |word| {
                *new_words
                    .get(word)
                    .filter(|_| side == Side::Old)
                    .unwrap_or(word)
            })
        };
        let own = Sketch::of(words(side)).without(&Sketch::of(words(side.other())));
        (own.size() > 0).then(|| Function {
            draft: nth,
            own,
            names: own_names(&draft.steps, side),
            calls: words(of_parts).collect(),
            is_alone: draft
                .symbol
                .has(Sides::new(ChangeKind::Removed, ChangeKind::Added)[side]),
        })
    };
    let is_function = |draft: &Draft| draft.symbol.kind.is_some_and(|kind| kind.is_function());
    // One word in place of another, as where a wrapper is called now, takes no statement away.
    let is_swap = |step: &Step| {
        step.both()
            .is_some_and(|Sides { old, new }| old.words.len() == new.words.len())
    };
    let all = drafts
        .iter()
        .enumerate()
        .filter(|(_, draft)| is_function(draft) && !draft.steps.iter().all(is_swap));
    all.filter_map(function).collect()
}

fn own_names(steps: &[Step], side: Side) -> FxHashSet<Interned> {
    let names = |side: Side| {
        let each = bodies(steps, side).flat_map(|passage| {
            let parameters = &passage.version.wording.parameters;
            let is_parameter = |name: &Interned| parameters.iter().any(|(_, other)| other == name);
            passage
                .names
                .iter()
                .copied()
                .filter(move |name| name.len() > 2 && !is_parameter(name))
        });
        each.counts()
    };
    let others = names(side.other());
    let own = names(side)
        .into_iter()
        .filter(|(name, times)| others.get(name) < Some(times));
    own.map(|(name, _)| name).collect()
}

fn bodies(steps: &[Step], side: Side) -> impl Iterator<Item = &Passage> {
    let passages = steps.iter().filter_map(move |step| step[side].as_ref());
    passages.filter(|passage| !passage.is_head)
}

/// Sizes are those of a `Sketch`, in which a short statement has about ten.
fn is_transfer(part: &Function, whole: &Function, is_called: bool) -> bool {
    let shared = part.own.shared(&whole.own);
    let share_of = |function: &Function| shared as f32 / function.own.size() as f32;
    if is_called {
        // A small part's statements are rewritten for its parameters, so only its names are left.
        let shared_names = part.names.intersection(&whole.names).count();
        (shared_names > 0 && 3 * shared_names >= 2 * part.names.len())
            || (shared >= 6 && share_of(part) >= 0.6)
            || (shared >= 12 && share_of(part) >= 0.35 && share_of(whole) >= 0.25)
            || (shared >= 24 && share_of(whole) >= 0.6)
    } else {
        shared >= 40 && share_of(part) >= 0.7
    }
}

fn unbraced(passage: &Passage) -> impl Iterator<Item = &Interned> {
    passage
        .words
        .iter()
        .filter(|word| !matches!(word.as_str(), "{" | "}"))
}

/// Takes the statements that went with the part out of both drafts. Those that were rewritten on
/// the way become steps of the part.
fn carry(drafts: &mut [Draft], side: Side, part: usize, wholes: &[usize]) {
    let place = |passage: &Passage| (passage.version.file, passage.offsets[0]);
    let own = bodies(&drafts[part].steps, side).cloned().collect_vec();
    let mut carried = FxHashSet::default();
    let mut rewritten: FxHashMap<_, Vec<Step>> = FxHashMap::default();
    for &whole in wholes {
        let theirs = bodies(&drafts[whole].steps, side.other())
            .cloned()
            .collect_vec();
        let passages = Sides::from_fn(|which| if which == side { &own } else { &theirs }.clone());
        // What no step names was only broken into other lines.
        let mut left = Sides::<FxHashSet<_>>::default();
        for step in align(passages) {
            match step.both() {
                None => Side::BOTH.into_iter().for_each(|which| {
                    left[which].extend(step[which].as_ref().map(place));
                }),
                Some(Sides { old, new }) if unbraced(old).eq(unbraced(new)) => {}
                Some(pair) => rewritten.entry(place(pair[side])).or_default().push(step),
            }
        }
        carried.extend(own.iter().map(place).filter(|at| !left[side].contains(at)));
        for step in &mut drafts[whole].steps {
            step[side.other()].take_if(|passage| {
                !passage.is_head && !left[side.other()].contains(&place(passage))
            });
        }
        drafts[whole]
            .steps
            .retain(|step| step.iter().flatten().any(|passage| passage.has_words));
        drafts[whole].has_transfer = true;
        let symbol = drafts[whole].symbol;
        drafts[part].peers.push(Peer {
            name: symbol.name.clone(),
            ids: symbol.ids,
        });
    }
    let mut steps = Vec::new();
    for passage in own.into_iter().filter(|passage| passage.has_words) {
        if let Some(pairs) = rewritten.remove(&place(&passage)) {
            let other = |step: &Step| step[side.other()].as_ref().map(|passage| passage.hash);
            steps.extend(pairs.into_iter().unique_by(other));
        } else if !carried.contains(&place(&passage)) {
            steps.push(Sides::only(side, passage));
        }
    }
    drafts[part].steps = steps;
    drafts[part].has_transfer = true;
}
