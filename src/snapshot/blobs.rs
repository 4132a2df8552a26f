//! What is known of each blob: shared by every snapshot of a run, and through the cache by later
//! runs.

use std::any::Any;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

use super::losses::Losses;
use super::word_index::WordIndex;
use crate::cache::Cache;
use crate::git::{BlobId, Entry, FileList};
use crate::model::{Flags, Limits, Text, decode};

/// As git does, only so many of a file's first bytes are searched for a zero.
const BINARY_PROBE: usize = 8000;

/// How the text starts that Git LFS commits in place of a file.
const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/";

pub struct BlobStore {
    pub limits: Limits,
    pub flags: Arc<Flags>,
    pub cache: Option<Arc<Cache>>,
    pub losses: Arc<Losses>,
    pub(super) word_index: Option<Arc<WordIndex>>,
    held_bytes: AtomicUsize,
    blobs: DashMap<BlobId, Arc<Blob>, FxBuildHasher>,
    shared: DashMap<std::any::TypeId, Arc<dyn SharedFacts>>,
}

/// What one language has worked out from blobs.
pub trait SharedFacts: Any + Send + Sync {
    /// Hands what is new to the cache.
    fn save(&self) {}
}

impl BlobStore {
    pub fn new(limits: Limits, flags: Flags, cache: Option<Arc<Cache>>) -> BlobStore {
        let word_index = cache
            .clone()
            .map(|cache| Arc::new(WordIndex::new(cache, limits.file_bytes)));
        let (losses, held_bytes, blobs, shared) = Default::default();
        BlobStore {
            limits,
            flags: Arc::new(flags),
            cache,
            losses,
            word_index,
            held_bytes,
            blobs,
            shared,
        }
    }

    /// One that has the same cache, and no blob in memory.
    pub fn reopen(&self) -> Arc<BlobStore> {
        let (held_bytes, blobs, shared) = Default::default();
        Arc::new(BlobStore {
            limits: self.limits,
            flags: self.flags.clone(),
            cache: self.cache.clone(),
            losses: self.losses.clone(),
            word_index: self.word_index.clone(),
            held_bytes,
            blobs,
            shared,
        })
    }

    /// How much text is in memory.
    pub(super) fn held_bytes(&self) -> usize {
        self.held_bytes.load(Ordering::Relaxed)
    }

    pub(super) fn hold(&self, bytes: usize) {
        self.held_bytes.fetch_add(bytes, Ordering::Relaxed);
    }

    /// The one value of a language's type of facts.
    pub fn shared<T: SharedFacts + Default>(&self) -> Arc<T> {
        let entry = self.shared.entry(std::any::TypeId::of::<T>());
        let shared: Arc<dyn Any + Send + Sync> =
            entry.or_insert_with(|| Arc::new(T::default())).clone();
        shared.downcast().expect("it is filed under its own type")
    }

    pub fn save(&self) {
        for facts in &self.shared {
            facts.save();
        }
    }

    /// Drops what no snapshot holds any more.
    pub fn forget(&self) {
        self.save();
        self.held_bytes.store(0, Ordering::Relaxed);
        self.blobs.clear();
        self.shared.clear();
    }

    pub(super) fn blob(&self, id: BlobId) -> Arc<Blob> {
        self.blobs.entry(id).or_default().clone()
    }
}

#[derive(Default)]
pub(super) struct Blob {
    text: OnceLock<Option<Arc<Text>>>,
    /// Why its text cannot be read, once that was tried.
    failure: Arc<OnceLock<String>>,
    pub imported_paths: OnceLock<Vec<Box<[u8]>>>,
    /// A thread has set out to read those.
    pub is_claimed: AtomicBool,
    /// An answer about it came from the cache.
    pub is_recalled: AtomicBool,
}

impl Blob {
    pub fn is_loaded(&self) -> bool {
        self.text.get().is_some()
    }

    pub fn text(&self, read: impl FnOnce() -> Result<Vec<u8>, String>) -> Result<&Arc<Text>, &str> {
        let text = self.text.get_or_init(|| {
            let bytes = read().map_err(|why| self.failure.set(why)).ok()?;
            Some(Arc::new(Text::new(bytes)))
        });
        // Asking for the bytes of a text on demand shows whether they can be had.
        let text = text.as_ref().inspect(|text| _ = text.bytes());
        match self.failure.get() {
            Some(why) => Err(why),
            None => text.ok_or("unreadable"),
        }
    }

    /// `only` lists just this blob. If it turns out to be lost, its text is `length` spaces.
    pub fn text_on_demand(
        &self,
        only: FileList,
        length: usize,
        losses: &Arc<Losses>,
    ) -> Option<&Arc<Text>> {
        let (failure, losses) = (self.failure.clone(), losses.clone());
        let read = move || {
            read_text(&only, &only.entries[0], u32::MAX, <[u8]>::to_vec).unwrap_or_else(|why| {
                losses.add(&only.entries[0], failure.get_or_init(|| why));
                vec![b' '; length]
            })
        };
        self.text
            .get_or_init(|| Some(Arc::new(Text::on_demand(read))))
            .as_ref()
    }
}

pub(super) fn read_text<T>(
    list: &FileList,
    entry: &Entry,
    limit: u32,
    look: impl FnOnce(&[u8]) -> T,
) -> Result<T, String> {
    list.with_bytes(entry, |bytes| {
        let size = bytes.len();
        if size > limit as usize {
            return Err(format!(
                "too large ({size} bytes, and the limit is {limit}); raise max-file-size in .symdiff.toml"
            ));
        }
        if bytes.starts_with(LFS_POINTER) {
            return Err("a Git LFS pointer, whose contents are stored outside the repository".to_owned());
        }
        let text = decode(bytes);
        if text[..text.len().min(BINARY_PROBE)].contains(&0) {
            return Err("binary".to_owned());
        }
        Ok(look(&text))
    })?
}
