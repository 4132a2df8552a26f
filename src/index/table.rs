//! Finds, by name, entries in the lists of many files.

use std::cmp::Ordering;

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
    /// Places stay sorted, so the order in which files are added does not show.
    pub fn add(&self, file: FileId, names: impl Iterator<Item = NameHash>) {
        for (name, nth) in names.zip(0..) {
            let mut places = self.0.entry(name).or_default();
            let after = places.partition_point(|&place| place < (file, nth));
            places.insert(after, (file, nth));
        }
    }

    /// The places in some sorted files, or in all.
    pub fn find(&self, name: NameHash, files: Option<&[FileId]>) -> SmallVec<[Place; 4]> {
        let Some(all) = self.0.get(&name) else { return SmallVec::new() };
        let Some(mut files) = files else { return SmallVec::from_slice(&all) };
        // Either list may be thousands long, so each skips ahead to the other.
        let (mut places, mut found) = (all.as_slice(), SmallVec::new());
        while let (Some(&(home, _)), Some(&file)) = (places.first(), files.first()) {
            match home.cmp(&file) {
                Ordering::Less => places = &places[places.partition_point(|&(home, _)| home < file)..],
                Ordering::Greater => files = &files[files.partition_point(|&file| file < home)..],
                Ordering::Equal => {
                    let own;
                    (own, places) = places.split_at(places.partition_point(|&(home, _)| home == file));
                    found.extend_from_slice(own);
                }
            }
        }
        found
    }
}
