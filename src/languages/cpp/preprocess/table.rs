//! Finds, by name, entries in the lists of many files.

use std::cmp::Ordering;
use std::hash::Hash;

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_64;

use crate::model::FileId;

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
        let Some(all) = self.0.get(&name) else {
            return SmallVec::new();
        };
        let Some(mut files) = files else {
            return SmallVec::from_slice(&all);
        };
        // Either list may be thousands long, so each skips ahead to the other.
        let (mut places, mut found) = (all.as_slice(), SmallVec::new());
        while let (Some(&(home, _)), Some(&file)) = (places.first(), files.first()) {
            match home.cmp(&file) {
                Ordering::Less => {
                    places = &places[places.partition_point(|&(home, _)| home < file)..]
                }
                Ordering::Greater => files = &files[files.partition_point(|&file| file < home)..],
                Ordering::Equal => {
                    let own;
                    (own, places) =
                        places.split_at(places.partition_point(|&(home, _)| home == file));
                    found.extend_from_slice(own);
                }
            }
        }
        found
    }
}

/// Stands for a name, so that a name costs nothing until it is looked up.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NameHash(#[serde(with = "postcard::fixint::le")] u64);

impl NameHash {
    pub fn of(name: impl AsRef<[u8]>) -> NameHash {
        NameHash(xxh3_64(name.as_ref()))
    }

    /// Namespaces are listed apart, as nearly every file opens one that any other would do for.
    pub fn of_namespace(name: &str) -> NameHash {
        NameHash(!xxh3_64(name.as_bytes()))
    }
}
