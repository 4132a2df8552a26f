//! Finds, by name, entries in the lists of many files.

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::FileId;
use super::digest::NameHash;

/// A file, and a position in one of its lists.
pub type Place = (FileId, u32);

#[derive(Default)]
pub struct Table(DashMap<NameHash, SmallVec<[Place; 2]>, FxBuildHasher>);

impl Table {
    pub fn add(&self, file: FileId, names: impl Iterator<Item = NameHash>) {
        names.zip(0..).for_each(|(name, nth)| self.0.entry(name).or_default().push((file, nth)));
    }

    /// Sorted, so the order in which files were added does not show.
    pub fn find(&self, name: NameHash, is_wanted: impl Fn(FileId) -> bool) -> SmallVec<[Place; 4]> {
        let Some(all) = self.0.get(&name) else { return SmallVec::new() };
        let mut places: SmallVec<[Place; 4]> = all.iter().copied().filter(|&(file, _)| is_wanted(file)).collect();
        places.sort_unstable();
        places
    }
}
