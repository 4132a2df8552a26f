//! Which definitions of a macro are in force at a place, and what its uses make.

mod effects;
mod expansions;
mod rows;
mod tables;

pub use effects::{Effects, Generator, Slot};

use std::sync::Arc;

use smallvec::SmallVec;

use super::files::{Files, MAX_EARLIER, MacroEntry};
use super::includes::Includes;
use super::part::ItemRef;
use super::table::{NameHash, Place};
use crate::languages::cpp::syntax::Skeleton;
use crate::model::{FileId, Interned};
use crate::snapshot::{PerFile, Snapshot};
use effects::SharedEffects;
use tables::{Inclusion, Readers};

pub struct Macros {
    pub(super) includes: Arc<Includes>,
    files: Arc<Files>,
    snapshot: Arc<Snapshot>,
    effects: Arc<PerFile<Option<Arc<Effects>>>>,
    shared_effects: Arc<SharedEffects>,
    inclusions: PerFile<Vec<Inclusion>>,
    readers: PerFile<Readers>,
}

impl Macros {
    pub fn new(includes: Arc<Includes>) -> Macros {
        let (files, snapshot) = (includes.files.clone(), includes.files.snapshot.clone());
        Macros {
            effects: Arc::new(files.per_file()),
            inclusions: files.per_file(),
            readers: files.per_file(),
            shared_effects: snapshot.store.shared(),
            includes,
            files,
            snapshot,
        }
    }

    pub(super) fn reopen(&self, includes: Arc<Includes>) -> Macros {
        Macros {
            effects: self.effects.clone(),
            ..Macros::new(includes)
        }
    }

    /// The definitions that may be in force at an offset of a file that sees `visible`. With no
    /// offset, as in a macro's body, any of the file's own may be.
    pub fn in_force(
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
        let places = self.files.macro_table.find(name, Some(visible));
        let Some(part) = places.first().and_then(|_| self.files.part(file)) else {
            return SmallVec::new();
        };
        let skeleton = &part.facts.skeleton;
        let with_entry = |&place: &Place| Some((place.0, self.macro_entry(place)?));
        let (before, rest) = places.split_at(places.partition_point(|&(home, _)| home < file));
        let (own, after) = rest.split_at(rest.partition_point(|&(home, _)| home == file));
        let own = at.map_or(own, |at| self.nearest_before(own, at, skeleton));
        let entries: SmallVec<[_; 4]> = [before, own, after]
            .into_iter()
            .flatten()
            .filter_map(with_entry)
            .collect();
        let is_undefined = |header: FileId, at: u32| {
            entries.iter().any(|&(home, entry)| {
                // An `#include` after the `#undef` brings the macro back.
                let is_back = || {
                    self.first_included(file, header)
                        .is_some_and(|included| (entry.at..at).contains(&included))
                };
                home == file
                    && !entry.is_definition
                    && entry.at < at
                    && skeleton.implies(at, entry.at)
                    && !is_back()
            })
        };
        let in_force = |&(home, entry): &(FileId, &MacroEntry)| match at {
            _ if home != file => {
                entry.until.is_none() && !at.is_some_and(|at| is_undefined(home, at))
            }
            Some(at) => {
                entry.at < at
                    && entry.until.is_none_or(|until| at <= until)
                    && !skeleton.are_exclusive(entry.at, at)
            }
            None => true,
        };
        let all = entries
            .iter()
            .copied()
            .filter(|(_, entry)| entry.is_definition)
            .filter(in_force);
        let mut definitions: SmallVec<[_; 4]> = all.collect();
        // Beside the file's own, those of a header that it includes only later do not count.
        if let Some(at) = at.filter(|_| definitions.iter().any(|&(home, _)| home == file)) {
            definitions.retain(|&mut (home, _)| {
                home == file || self.first_included(file, home) < Some(at)
            });
        }
        if let [_, _, ..] = definitions[..]
            && let Some(&(last, _)) = definitions
                .iter()
                .find(|&&(home, entry)| self.overrides(home, entry, &definitions, file, at))
        {
            definitions.retain(|(home, _)| *home == last);
        }
        definitions
            .into_iter()
            .filter_map(|(home, entry)| Some(self.files.part(home)?.item(entry.item)))
            .collect()
    }

    /// True if a header takes a macro back and defines it anew, after all its other `definitions`
    /// have been read.
    fn overrides(
        &self,
        header: FileId,
        entry: &MacroEntry,
        definitions: &[(FileId, &MacroEntry)],
        file: FileId,
        at: Option<u32>,
    ) -> bool {
        let is_anew = || {
            self.entries(header, entry.name)
                .any(|earlier| !earlier.is_definition && earlier.at < entry.at)
        };
        if header == file || !entry.is_certain || !is_anew() {
            return false;
        }
        let first_included = |wanted| self.first_included(file, wanted);
        let Some(own) = first_included(header).filter(|&own| at.is_some_and(|at| own < at)) else {
            return false;
        };
        let is_earlier = |&(other, theirs): &(FileId, &MacroEntry)| {
            if other == file {
                theirs.at < own
            } else {
                self.includes.sees(header, other)
                    || first_included(other).is_some_and(|theirs| theirs < own)
            }
        };
        definitions.iter().all(is_earlier) && self.includes.always_included(file).contains(&header)
    }

    /// Where the first `#include` of a file stands that leads to another.
    fn first_included(&self, file: FileId, wanted: FileId) -> Option<u32> {
        let leads_there = |targets: &[FileId]| {
            targets
                .iter()
                .any(|&target| self.includes.sees(target, wanted))
        };
        let (include, _) = self
            .includes
            .of(file)
            .find(|(_, targets)| leads_there(targets))?;
        Some(include.at)
    }

    /// True if a file sees any macro of this name.
    pub fn is_defined(&self, name: Interned, file: FileId) -> bool {
        !self
            .in_force(name, file, None, self.includes.visible(file))
            .is_empty()
    }

    /// Those of a file's own entries for a macro that may bear on an offset.
    fn nearest_before<'p>(&self, own: &'p [Place], at: u32, skeleton: &Skeleton) -> &'p [Place] {
        let offset = |place: Place| self.macro_entry(place).map_or(0, |entry| entry.at);
        let earlier = &own[..own.partition_point(|&place| offset(place) < at)];
        let mut seen = (0..earlier.len())
            .rev()
            .filter(|&nth| !skeleton.are_exclusive(offset(earlier[nth]), at));
        &earlier[if earlier.len() > MAX_EARLIER {
            seen.nth(MAX_EARLIER).unwrap_or(0)
        } else {
            0
        }..]
    }

    fn macro_entry(&self, (file, nth): Place) -> Option<&MacroEntry> {
        Some(&self.files.digest(file)?.macros[nth as usize])
    }

    /// The files read so far that define a macro.
    pub fn files_defining(&self, name: Interned) -> Vec<FileId> {
        let places = self
            .files
            .macro_table
            .find(NameHash::of(name.as_str()), None)
            .into_iter();
        places
            .filter(|&place| {
                self.macro_entry(place)
                    .is_some_and(|entry| entry.is_definition)
            })
            .map(|(file, _)| file)
            .collect()
    }

    /// Tells a macro from an earlier one of its name that was `#undef`ined.
    pub fn life_of_macro(&self, item: ItemRef) -> u32 {
        let entries = self
            .files
            .digest(item.part.file)
            .map_or(&[][..], |digest| &digest.macros);
        entries
            .binary_search_by_key(&item.id, |entry| entry.item)
            .map_or(0, |nth| entries[nth].life)
    }
}
