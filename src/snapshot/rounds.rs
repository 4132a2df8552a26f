//! Bounds the memory of a job that goes through every file.
//!
//! What is made of a text lives as long as its snapshot, so that all code can borrow it. A large
//! job therefore works in rounds. Each has a copy of the snapshot that starts with no text in
//! memory, and shares with the others only what is small.

use std::ops::Deref;
use std::sync::Arc;

use super::{BlobStore, Snapshot};

/// A round ends once it has read so much text. What is made of that takes about eight times as much.
const ROUND_BYTES: usize = 64 << 20;

/// What the first snapshot reads is never freed, so a job of more files starts in a copy.
const MANY_FILES: usize = 5000;

/// A snapshot, with what has been made of it.
pub trait Reopen: Deref<Target = Snapshot> {
    /// A copy that gives the same answers, and keeps its texts in another store.
    fn reopen(&self, store: &Arc<BlobStore>) -> Self;
}

/// For `N` snapshots that share a store, as their copies then do.
pub struct Rounds<'r, T: Reopen, const N: usize> {
    first: [&'r T; N],
    later: Option<[T; N]>,
    round_bytes: usize,
    /// How much text the current store may hold. The first has what earlier work read, too.
    limit: usize,
}

impl<'r, T: Reopen> Rounds<'r, T, 1> {
    pub fn of(first: &'r T, files: usize) -> Self {
        Rounds::of_all([first], files, ROUND_BYTES)
    }

    /// The copy in which to do the next few files.
    pub fn current(&mut self) -> &T {
        self.all_current()[0]
    }
}

impl<'r, T: Reopen, const N: usize> Rounds<'r, T, N> {
    pub fn of_all(first: [&'r T; N], files: usize, round_bytes: usize) -> Self {
        Rounds {
            first,
            later: None,
            round_bytes,
            limit: if files > MANY_FILES { 0 } else { ROUND_BYTES },
        }
    }

    pub fn all_current(&mut self) -> [&T; N] {
        if self.latest()[0].store.held_bytes() >= self.limit {
            self.end_round();
            let store = self.first[0].store.reopen();
            self.later = Some(self.first.map(|first| first.reopen(&store)));
            self.limit = self.round_bytes;
        }
        self.latest()
    }

    fn latest(&self) -> [&T; N] {
        self.later.as_ref().map_or(self.first, <[T; N]>::each_ref)
    }

    fn end_round(&mut self) {
        if let Some(ended) = self.later.take() {
            ended[0].store.save();
        }
    }
}

impl<T: Reopen, const N: usize> Drop for Rounds<'_, T, N> {
    fn drop(&mut self) {
        self.end_round();
    }
}
