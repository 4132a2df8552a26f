//! Which definitions of a macro are in force at a place.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::digest::NameHash;
use super::table::Place;
use super::{FileId, Index, ItemRef};
use crate::lang::{Interned, ItemId, ItemKind, Skeleton};

/// How many earlier `#define`s and `#undef`s of a name, in its own file, are weighed at a place.
const MAX_EARLIER: usize = 64;

/// A `#define` or an `#undef`.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct MacroEntry {
    pub name: NameHash,
    pub item: ItemId,
    at: u32,
    is_definition: bool,
    /// The `#undef` that ends a definition, in its own file.
    until: Option<u32>,
    /// How many earlier lives the macro has had in this file.
    life: u32,
}

impl MacroEntry {
    pub fn outlives_file(&self) -> bool {
        self.is_definition && self.until.is_none()
    }
}

/// In the order of the items.
pub(super) fn entries(skeleton: &Skeleton) -> Vec<MacroEntry> {
    let undefined = skeleton.items.iter().filter(|item| item.kind == ItemKind::Undef);
    let mut histories: FxHashMap<Interned, Vec<usize>> = undefined.map(|item| (item.name, Vec::new())).collect();
    let mut entries: Vec<MacroEntry> = Vec::new();
    for (item, id) in skeleton.items.iter().zip(0..) {
        if !matches!(item.kind, ItemKind::Macro { .. } | ItemKind::Undef) {
            continue;
        }
        let (at, is_definition, mut life) = (item.span.start, item.kind != ItemKind::Undef, 0);
        if let Some(history) = histories.get_mut(&item.name) {
            for &nth in history.iter().rev().take(MAX_EARLIER) {
                let earlier = &mut entries[nth];
                if !is_definition && earlier.outlives_file() && skeleton.implies(earlier.at, at) {
                    earlier.until = Some(at);
                }
                let has_ended = earlier.until.is_some() && !skeleton.are_exclusive(earlier.at, at);
                life = life.max(if earlier.is_definition { earlier.life + u32::from(has_ended) } else { 0 });
            }
            history.push(entries.len());
        }
        entries.push(MacroEntry {
            name: NameHash::of(item.name.as_str()),
            item: id,
            at,
            is_definition,
            until: None,
            life,
        });
    }
    entries
}

impl Index {
    /// The definitions that may be in force at an offset of a file that sees `visible`. With no
    /// offset, as in a macro's body, any of the file's own may be.
    pub fn macros(
        &self,
        name: Interned,
        file: FileId,
        at: Option<u32>,
        visible: &[FileId],
    ) -> SmallVec<[ItemRef<'_>; 1]> {
        self.macros_by_hash(NameHash::of(name.as_str()), file, at, visible)
    }

    pub(super) fn macros_by_hash(
        &self,
        name: NameHash,
        file: FileId,
        at: Option<u32>,
        visible: &[FileId],
    ) -> SmallVec<[ItemRef<'_>; 1]> {
        let places = self.macros.find(name, Some(visible));
        let Some(part) = places.first().and_then(|_| self.part(file)) else { return SmallVec::new() };
        let skeleton = &part.facts.skeleton;
        let with_entry = |&place: &Place| Some((place.0, self.macro_entry(place)?));
        let (before, rest) = places.split_at(places.partition_point(|&(home, _)| home < file));
        let (own, after) = rest.split_at(rest.partition_point(|&(home, _)| home == file));
        let own = at.map_or(own, |at| self.nearest_before(own, at, skeleton));
        let entries: SmallVec<[_; 4]> = [before, own, after].into_iter().flatten().filter_map(with_entry).collect();
        let is_undefined_here = at.is_some_and(|at| {
            entries.iter().any(|&(home, entry)| {
                home == file && !entry.is_definition && entry.at < at && skeleton.implies(at, entry.at)
            })
        });
        let in_force = |&(home, entry): &(FileId, &MacroEntry)| match at {
            _ if home != file => entry.until.is_none() && !is_undefined_here,
            Some(at) => {
                entry.at < at && entry.until.is_none_or(|until| at <= until) && !skeleton.are_exclusive(entry.at, at)
            }
            None => true,
        };
        let definitions = entries.into_iter().filter(|(_, entry)| entry.is_definition).filter(in_force);
        definitions.filter_map(|(home, entry)| Some(self.part(home)?.item(entry.item))).collect()
    }

    /// Those of a file's own entries for a macro that may bear on an offset.
    fn nearest_before<'p>(&self, own: &'p [Place], at: u32, skeleton: &Skeleton) -> &'p [Place] {
        let offset = |place: Place| self.macro_entry(place).map_or(0, |entry| entry.at);
        let earlier = &own[..own.partition_point(|&place| offset(place) < at)];
        let mut seen = (0..earlier.len()).rev().filter(|&nth| !skeleton.are_exclusive(offset(earlier[nth]), at));
        &earlier[if earlier.len() > MAX_EARLIER { seen.nth(MAX_EARLIER).unwrap_or(0) } else { 0 }..]
    }

    fn macro_entry(&self, (file, nth): Place) -> Option<&MacroEntry> {
        Some(&self.file(file)?.digest.macros[nth as usize])
    }

    /// The files read so far that define a macro.
    pub(super) fn files_defining(&self, name: Interned) -> Vec<FileId> {
        let places = self.macros.find(NameHash::of(name.as_str()), None).into_iter();
        places
            .filter(|&place| self.macro_entry(place).is_some_and(|entry| entry.is_definition))
            .map(|(file, _)| file)
            .collect()
    }

    /// Tells a macro from an earlier one of its name that was `#undef`ined.
    pub fn life_of_macro(&self, item: ItemRef) -> u32 {
        let entries = self.file(item.part.file).map_or(&[][..], |file| &file.digest.macros);
        entries.binary_search_by_key(&item.id, |entry| entry.item).map_or(0, |nth| entries[nth].life)
    }
}
