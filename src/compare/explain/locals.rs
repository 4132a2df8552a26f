//! Finds the locals and parameters that have another name.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::alignment::Step;
use super::passages::Passage;
use crate::languages::Codebase;
use crate::model::{Depth, Detail, FileId, Filter, Interned, Role, Side, Sides, Words};

type Place = (FileId, u32);

#[derive(Default)]
pub struct RenamedLocals {
    pub names: Vec<Sides<Interned>>,
    /// The new name for each place of the old side that means one of them.
    new_names: FxHashMap<Place, Interned>,
}

/// One word in place of another, in statements of the same length.
struct Swap<'s> {
    passages: Sides<&'s Passage>,
    nth: usize,
}

impl Swap<'_> {
    fn words(&self) -> Sides<Interned> {
        self.passages.map(|passage| passage.words[self.nth])
    }

    fn place(&self, side: Side) -> Place {
        let passage = self.passages[side];
        (passage.version.file, passage.offsets[self.nth])
    }

    /// Only this spares parsing most functions: a new name was not there before, and is not called.
    fn may_be_local(&self) -> bool {
        let (old, new) = (&self.passages.old.version.wording, self.words().new);
        let is_name =
            |word: &Interned| word.starts_with(|first: char| first.is_alphabetic() || first == '_');
        let is_own = |pair: &[Interned]| pair[1] == new && !matches!(&*pair[0], "." | "->" | "::");
        self.words().iter().all(is_name)
            && self
                .passages
                .new
                .words
                .get(self.nth + 1)
                .is_none_or(|next| &**next != "(")
            && !old.body.windows(2).any(is_own)
    }
}

impl RenamedLocals {
    pub fn find(codebases: Sides<&Codebase>, steps: &[Step]) -> RenamedLocals {
        let pairs = steps.iter().filter_map(Sides::both);
        let swaps = pairs
            .filter(|Sides { old, new }| old.words.len() == new.words.len())
            .flat_map(|passages| {
                (0..passages.old.words.len()).map(move |nth| Swap { passages, nth })
            })
            .filter(|swap| swap.words().old != swap.words().new)
            .into_group_map_by(Swap::words);
        let swaps = swaps
            .into_values()
            .filter(|alike| alike[0].may_be_local())
            .flatten();
        let swaps = swaps
            .sorted_by_key(|swap| swap.place(Side::New))
            .collect_vec();
        let roles = Sides::from_fn(|side| roles(codebases[side], side, &swaps));
        let role = |swap: &Swap, side: Side| roles[side].get(&swap.place(side));
        let declares = |swap: &&Swap| {
            Side::BOTH
                .into_iter()
                .all(|side| role(swap, side).is_some_and(|&role| role != Role::Reference))
        };
        let names = swaps
            .iter()
            .filter(declares)
            .map(Swap::words)
            .unique()
            .collect_vec();
        let known: FxHashSet<_> = names.iter().collect();
        let uses = swaps.iter().filter(|swap| {
            known.contains(&swap.words())
                && Side::BOTH
                    .into_iter()
                    .all(|side| role(swap, side).is_some())
        });
        let new_names = uses
            .map(|swap| (swap.place(Side::Old), swap.words().new))
            .collect();
        RenamedLocals { names, new_names }
    }

    /// For a word of the old side.
    pub fn new_name(&self, passage: &Passage, nth: usize) -> Option<Interned> {
        self.new_names
            .get(&(passage.version.file, passage.offsets[nth]))
            .copied()
    }
}

/// The places at which the swapped words declare or mean a local.
fn roles(codebase: &Codebase, side: Side, swaps: &[Swap]) -> FxHashMap<Place, Role> {
    let by_item = swaps.iter().into_group_map_by(|swap| {
        let version = &swap.passages[side].version;
        (version.file, version.item)
    });
    let mut roles = FxHashMap::default();
    for ((file, item), swaps) in by_item {
        let words = Words::new(swaps.iter().map(|swap| swap.words()[side]));
        let filter = Filter {
            word: &|word| words.has(word),
            ..Filter::new([item], Depth::Words(&words), Detail::Names)
        };
        for found in codebase.program(file).occurrences(file, &filter) {
            let symbols = found.declarations.iter().map(|declared| &declared.symbol);
            let locals = symbols.filter(|symbol| symbol.is_local);
            roles.extend(locals.map(|local| ((file, local.at), Role::of(local))));
            let uses = found
                .references
                .iter()
                .filter(|reference| matches!(&reference.targets[..], [only] if only.is_local));
            roles.extend(uses.map(|reference| ((file, reference.at), Role::Reference)));
        }
    }
    roles
}
