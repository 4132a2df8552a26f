//! What is known of each blob: shared by every snapshot of a run, and through the cache by later runs.

use std::sync::{Arc, LazyLock, Mutex, OnceLock};

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Skipped;
use super::concordance::Concordance;
use super::digest::Digest;
use super::effects::Effects;
use super::parses::Parses;
use crate::cache::{Cache, Key, Shelf};
use crate::git::{BlobId, Entry, Snapshot};
use crate::lang::{self, Facts, Language, Limits, Tier};
use crate::settings::{self, Settings};

/// As git does, only so many of a file's first bytes are searched for a zero.
const BINARY_PROBE: usize = 8000;

pub struct Library {
    pub settings: Settings,
    cache: Option<Arc<Cache>>,
    pub(super) concordance: Option<Concordance>,
    blobs: DashMap<(BlobId, Language), Arc<Blob>, FxBuildHasher>,
    effects: DashMap<Key, Arc<OnceLock<Option<Arc<Effects>>>>, FxBuildHasher>,
    lost: Mutex<Vec<Skipped>>,
}

/// One blob, read as one language.
pub(super) struct Blob {
    language: Language,
    key: Key,
    is_cacheable: bool,
    facts: OnceLock<Result<Arc<Facts>, String>>,
    digest: OnceLock<Option<Arc<Digest>>>,
    parses: OnceLock<Arc<Parses>>,
}

impl Blob {
    fn digest_key(&self) -> Key {
        Key::of((self.key, "digest"))
    }

    pub fn loaded_facts(&self) -> Option<&Facts> {
        self.facts.get()?.as_deref().ok()
    }

    pub fn save(&self, tier: Tier) {
        self.parses.get().into_iter().for_each(|parses| parses.save(tier));
    }
}

impl Library {
    pub fn new(settings: Settings, cache: Option<Arc<Cache>>) -> Library {
        let concordance = cache.clone().map(|cache| Concordance::new(cache, settings.max_file_size));
        let (blobs, effects, lost) = Default::default();
        Library { settings, cache, concordance, blobs, effects, lost }
    }

    /// Hands what was parsed to the cache.
    pub fn save(&self) {
        self.blobs.iter().for_each(|blob| [Tier::Outline, Tier::Body].into_iter().for_each(|tier| blob.save(tier)));
    }

    /// Drops the facts that no index holds any more.
    pub fn forget(&self) {
        self.save();
        self.blobs.clear();
        self.effects.clear();
    }

    /// The files that the cache knew, but that then could not be read.
    pub fn lost(&self) -> Vec<Skipped> {
        self.lost.lock().map(|lost| lost.clone()).unwrap_or_default()
    }

    pub(super) fn note_lost(&self, file: Skipped) {
        self.lost.lock().into_iter().for_each(|mut lost| lost.push(file.clone()));
    }

    pub(super) fn blob(&self, entry: &Entry, language: Language) -> Arc<Blob> {
        let new = || {
            let key = Key::of((entry.blob, language, self.settings.limits(), self.settings.max_file_size));
            let (facts, digest, parses) = Default::default();
            Arc::new(Blob { language, key, is_cacheable: entry.is_fixed(), facts, digest, parses })
        };
        self.blobs.entry((entry.blob, language)).or_insert_with(new).clone()
    }

    pub(super) fn facts(&self, blob: &Blob, snapshot: &Snapshot, entry: &Entry) -> Result<Arc<Facts>, String> {
        let read = || {
            let (text, limits) = (self.with_text(snapshot, entry, <[u8]>::to_vec)?, self.settings.limits());
            let Some(cache) = self.cache_for(blob) else {
                return Ok(Arc::new(Facts::read(text, blob.language, limits)));
            };
            let mut facts = match cache.get(Shelf::Facts, blob.key) {
                Some(skeleton) => Facts::with_skeleton(text, skeleton, limits),
                None => {
                    let facts = Facts::read(text, blob.language, limits);
                    cache.put(Shelf::Facts, blob.key, &facts.skeleton);
                    facts
                }
            };
            facts.memory = Some(blob.parses.get_or_init(|| Arc::new(Parses::new(cache.clone(), blob.key))).clone());
            Ok(Arc::new(facts))
        };
        blob.facts.get_or_init(read).clone()
    }

    pub(super) fn digest(&self, blob: &Blob, snapshot: &Snapshot, entry: &Entry) -> Option<Arc<Digest>> {
        let make = || Some(Digest::of(&*self.facts(blob, snapshot, entry).ok()?));
        blob.digest.get_or_init(|| snapshot.has(entry).then(|| self.remembered(blob, blob.digest_key(), make))?).clone()
    }

    /// True if the digest can be had without reading the blob.
    pub(super) fn has_digest(&self, blob: &Blob) -> bool {
        let cached = || self.cache_for(blob)?.get_bytes(Shelf::Facts, blob.digest_key());
        blob.digest.get().is_some() || cached().is_some()
    }

    /// `in_sight` stands for the macros that the file can see.
    pub(super) fn effects(
        &self,
        blob: &Blob,
        in_sight: u64,
        make: impl FnOnce() -> Option<Effects>,
    ) -> Option<Arc<Effects>> {
        let key = Key::of((blob.key, "effects", in_sight));
        let cell = self.effects.entry(key).or_default().clone();
        cell.get_or_init(|| self.remembered(blob, key, make)).clone()
    }

    fn remembered<T: Serialize + DeserializeOwned>(
        &self,
        blob: &Blob,
        key: Key,
        make: impl FnOnce() -> Option<T>,
    ) -> Option<Arc<T>> {
        let cache = self.cache_for(blob);
        let value = cache.and_then(|cache| cache.get(Shelf::Facts, key)).or_else(|| {
            let value = make()?;
            // What was worked out without some header must not outlive the run.
            cache.filter(|_| self.lost().is_empty()).into_iter().for_each(|cache| cache.put(Shelf::Facts, key, &value));
            Some(value)
        });
        value.map(Arc::new)
    }

    fn cache_for(&self, blob: &Blob) -> Option<&Arc<Cache>> {
        self.cache.as_ref().filter(|_| blob.is_cacheable)
    }

    pub(super) fn with_text<T>(
        &self,
        snapshot: &Snapshot,
        entry: &Entry,
        look: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, String> {
        let limit = self.settings.max_file_size;
        snapshot.with_bytes(entry, |bytes| {
            if bytes.len() > limit as usize {
                let (size, settings) = (bytes.len(), settings::FILE_NAME);
                return Err(format!(
                    "too large ({size} bytes, and the limit is {limit}); raise max-file-size in {settings}"
                ));
            }
            let text = lang::decode(bytes);
            let is_binary = memchr::memchr(0, &text[..text.len().min(BINARY_PROBE)]).is_some();
            if is_binary { Err("binary".to_owned()) } else { Ok(look(&text)) }
        })?
    }
}

pub(super) fn standard_library() -> &'static (Arc<Facts>, Arc<Digest>) {
    static LIBRARY: LazyLock<(Arc<Facts>, Arc<Digest>)> = LazyLock::new(|| {
        let facts = Facts::read(include_bytes!("standard.hpp").to_vec(), Language::CppHeader, Limits::default());
        let digest = Digest::of(&facts);
        (Arc::new(facts), Arc::new(digest))
    });
    &LIBRARY
}
