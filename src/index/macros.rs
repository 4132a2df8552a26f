//! Which definitions of a macro are in force at a place.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use ustr::Ustr;

use super::{FileId, Index, ItemRef};
use crate::lang::{Facts, ItemId, ItemKind};

/// A `#define` or an `#undef`.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    file: FileId,
    item: ItemId,
    at: u32,
    is_definition: bool,
    /// The `#undef` that ends a definition, in its own file.
    until: Option<u32>,
    /// How many earlier lives the macro has had in this file.
    life: u32,
}

impl Index {
    pub(super) fn publish_macros(&self, file: FileId, facts: &Facts) {
        let skeleton = &facts.skeleton;
        let mut by_name: FxHashMap<Ustr, SmallVec<[Entry; 1]>> = FxHashMap::default();
        for (id, item) in skeleton
            .items
            .iter()
            .enumerate()
            .filter(|(_, item)| matches!(item.kind, ItemKind::Macro { .. } | ItemKind::Undef))
        {
            let (earlier, at) = (by_name.entry(item.name).or_default(), item.span.start);
            let is_definition = item.kind != ItemKind::Undef;
            let recent = earlier.iter_mut().rev().take(64).filter(|entry| entry.is_definition);
            let mut life = 0;
            for entry in recent {
                if !is_definition && entry.until.is_none() && skeleton.implies(entry.at, at) {
                    entry.until = Some(at);
                }
                life = life.max(entry.life + u32::from(entry.until.is_some() && !skeleton.are_exclusive(entry.at, at)));
            }
            earlier.push(Entry { file, item: id as ItemId, at, is_definition, until: None, life });
        }
        by_name.into_iter().for_each(|(name, entries)| self.macros.entry(name).or_default().extend(entries));
    }

    /// The definitions that may be in force at an offset of a file that sees `visible`. With no
    /// offset, as in a macro's body, any of the file's own may be.
    pub fn macros(&self, name: Ustr, file: FileId, at: Option<u32>, visible: &[FileId]) -> SmallVec<[ItemRef<'_>; 1]> {
        let Some(entries) = self.macros.get(&name) else { return SmallVec::new() };
        let mut entries: SmallVec<[Entry; 4]> =
            entries.iter().filter(|entry| visible.binary_search(&entry.file).is_ok()).copied().collect();
        entries.sort_unstable_by_key(|entry| (entry.file, entry.item));
        let Ok(part) = self.read(file) else { return SmallVec::new() };
        let skeleton = &part.facts.skeleton;
        let is_undefined_here = at.is_some_and(|at| {
            entries.iter().any(|entry| {
                entry.file == file && !entry.is_definition && entry.at < at && skeleton.implies(at, entry.at)
            })
        });
        let in_force = |entry: &&Entry| match at {
            _ if entry.file != file => entry.until.is_none() && !is_undefined_here,
            Some(at) => {
                entry.at < at && entry.until.is_none_or(|until| at <= until) && !skeleton.are_exclusive(entry.at, at)
            }
            None => true,
        };
        let definitions = entries.iter().filter(|entry| entry.is_definition).filter(in_force);
        definitions.filter_map(|entry| Some(self.read(entry.file).ok()?.item(entry.item))).collect()
    }

    /// The files read so far that define a macro.
    pub(super) fn files_defining(&self, name: Ustr) -> Vec<FileId> {
        self.macros
            .get(&name)
            .map(|entries| entries.iter().filter(|entry| entry.is_definition).map(|entry| entry.file).collect())
            .unwrap_or_default()
    }

    /// Tells a macro from an earlier one of its name that was `#undef`ined.
    pub fn life_of_macro(&self, item: ItemRef) -> u32 {
        let entries = self.macros.get(&item.get().name);
        entries
            .and_then(|entries| {
                entries
                    .iter()
                    .find(|entry| (entry.file, entry.item) == (item.part.file, item.id))
                    .map(|entry| entry.life)
            })
            .unwrap_or(0)
    }
}
