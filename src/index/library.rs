//! What is known of each blob: shared by every snapshot of a run, and through the cache by later runs.

use std::sync::{Arc, LazyLock, OnceLock};

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Skipped;
use super::concordance::Concordance;
use super::digest::Digest;
use super::effects::Effects;
use super::losses::Losses;
use super::parses::Lineage;
use crate::cache::{Cache, Key, Shelf};
use crate::git::{BlobId, Entry, Snapshot};
use crate::lang::{self, Facts, Language, Limits, Text, Tier};
use crate::settings::{self, Settings};

/// As git does, only so many of a file's first bytes are searched for a zero.
const BINARY_PROBE: usize = 8000;

/// How the text starts that Git LFS commits in place of a file.
const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/";

pub struct Library {
    pub settings: Settings,
    cache: Option<Arc<Cache>>,
    pub(super) concordance: Option<Concordance>,
    blobs: DashMap<(BlobId, Language), Arc<Blob>, FxBuildHasher>,
    effects: DashMap<Key, Arc<OnceLock<Option<Arc<Effects>>>>, FxBuildHasher>,
    lineages: DashMap<Key, Arc<Lineage>, FxBuildHasher>,
    losses: Arc<Losses>,
}

/// One blob, read as one language.
pub(super) struct Blob {
    language: Language,
    key: Key,
    is_cacheable: bool,
    facts: OnceLock<Option<Arc<Facts>>>,
    /// Why its text cannot be read, once that was tried.
    failure: Arc<OnceLock<String>>,
    digest: OnceLock<Option<Arc<Digest>>>,
}

impl Blob {
    fn digest_key(&self) -> Key {
        Key::of((self.key, "digest"))
    }

    pub fn is_loaded(&self) -> bool {
        self.facts.get().is_some_and(Option::is_some)
    }

    pub fn failure(&self) -> Option<&str> {
        self.failure.get().map(String::as_str)
    }

    pub fn save(&self, tier: Tier) {
        self.facts.get().into_iter().flatten().for_each(|facts| facts.save(tier));
    }
}

impl Library {
    pub fn new(settings: Settings, cache: Option<Arc<Cache>>) -> Library {
        let concordance = cache.clone().map(|cache| Concordance::new(cache, settings.max_file_size));
        let (blobs, effects, lineages, losses) = Default::default();
        Library { settings, cache, concordance, blobs, effects, lineages, losses }
    }

    /// Does the set-up that every command needs, for a core that would otherwise wait for git.
    pub fn warm_up() {
        let (facts, _) = standard_library();
        facts.skeleton.ids().filter(|&id| facts.declares(id)).take(1).for_each(|id| _ = facts.outline(id));
    }

    pub(super) fn keep_all(&self) {
        self.cache.iter().for_each(|cache| cache.keep_all());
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
        self.lineages.clear();
    }

    /// The files that the cache knew, but that then could not be read.
    pub fn lost(&self) -> Vec<Skipped> {
        self.losses.all()
    }

    pub(super) fn blob(&self, entry: &Entry, language: Language) -> Arc<Blob> {
        let new = || {
            let key = Key::of((entry.blob, language, self.settings.limits(), self.settings.max_file_size));
            let (facts, failure, digest) = Default::default();
            Arc::new(Blob { language, key, is_cacheable: entry.is_fixed(), facts, failure, digest })
        };
        self.blobs.entry((entry.blob, language)).or_insert_with(new).clone()
    }

    /// If the cache has the skeleton, the text is read only when it is needed.
    pub(super) fn facts(&self, blob: &Blob, snapshot: &Snapshot, entry: &Entry) -> Option<Arc<Facts>> {
        let (cache, limits) = (self.cache_for(blob), self.settings.limits());
        let recall = || {
            let (length, skeleton, prints) = cache?.get::<(usize, _, _)>(Shelf::Facts, blob.key)?;
            let (own, failure, losses) = (snapshot.only(entry), blob.failure.clone(), self.losses.clone());
            let text = Text::on_demand(move || {
                with_text(&own, &own.entries[0], u32::MAX, <[u8]>::to_vec).unwrap_or_else(|why| {
                    losses.add(&own.entries[0], failure.get_or_init(|| why));
                    vec![b' '; length]
                })
            });
            Some(Facts::with_skeleton(text, skeleton, prints, limits))
        };
        let read = || match self.with_text(snapshot, entry, <[u8]>::to_vec) {
            Ok(text) => {
                let facts = Facts::read(text, blob.language, limits);
                if let Some(cache) = cache.filter(|cache| cache.has_room(Shelf::Facts)) {
                    let prints: Vec<_> = facts.skeleton.ids().map(|id| facts.print(id)).collect();
                    cache.put(Shelf::Facts, blob.key, &(facts.text.bytes().len(), &facts.skeleton, prints));
                }
                Some(facts)
            }
            Err(why) => {
                let why = blob.failure.get_or_init(|| why);
                blob.digest.get().into_iter().flatten().for_each(|_| self.losses.add(entry, why));
                None
            }
        };
        let with_memory = |mut facts: Facts| {
            facts.memory = cache.map(|cache| self.lineage(cache, entry) as _);
            Arc::new(facts)
        };
        blob.facts.get_or_init(|| recall().or_else(read).map(with_memory)).clone()
    }

    /// False too if it cannot be read, so that it is named with the reason.
    pub(super) fn is_other_language(&self, snapshot: &Snapshot, entry: &Entry) -> bool {
        let blob = self.blob(entry, Language::Header);
        let look =
            || self.with_text(snapshot, entry, |text| lang::fragments::is_other_language(&entry.path, text)).ok();
        self.remembered(&blob, Key::of((blob.key, "other language", &entry.path)), look).is_some_and(|answer| *answer)
    }

    fn lineage(&self, cache: &Arc<Cache>, entry: &Entry) -> Arc<Lineage> {
        let path = Key::of(&entry.path);
        self.lineages
            .entry(path)
            .or_insert_with(|| Arc::new(Lineage::new(cache.clone(), self.losses.clone(), path)))
            .clone()
    }

    pub(super) fn digest(&self, blob: &Blob, snapshot: &Snapshot, entry: &Entry) -> Option<Arc<Digest>> {
        let make = || self.facts(blob, snapshot, entry).map(|facts| Digest::of(&facts));
        blob.digest.get_or_init(|| self.remembered(blob, blob.digest_key(), make)).clone()
    }

    /// True if the digest can be had without reading the blob.
    pub(super) fn has_digest(&self, blob: &Blob) -> bool {
        let cached = || self.cache_for(blob)?.get(Shelf::Facts, blob.digest_key());
        blob.digest.get().is_some() || cached().map(|digest| blob.digest.set(Some(Arc::new(digest)))).is_some()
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
            cache.filter(|_| self.losses.is_empty()).into_iter().for_each(|cache| cache.put(Shelf::Facts, key, &value));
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
        with_text(snapshot, entry, self.settings.max_file_size, look)
    }
}

fn with_text<T>(snapshot: &Snapshot, entry: &Entry, limit: u32, look: impl FnOnce(&[u8]) -> T) -> Result<T, String> {
    snapshot.with_bytes(entry, |bytes| {
        if bytes.len() > limit as usize {
            let (size, settings) = (bytes.len(), settings::FILE_NAME);
            return Err(format!(
                "too large ({size} bytes, and the limit is {limit}); raise max-file-size in {settings}"
            ));
        }
        if bytes.starts_with(LFS_POINTER) {
            return Err("a Git LFS pointer, whose contents are stored outside the repository".to_owned());
        }
        let text = lang::decode(bytes);
        let is_binary = memchr::memchr(0, &text[..text.len().min(BINARY_PROBE)]).is_some();
        if is_binary { Err("binary".to_owned()) } else { Ok(look(&text)) }
    })?
}

pub(super) fn standard_library() -> &'static (Arc<Facts>, Arc<Digest>) {
    static LIBRARY: LazyLock<(Arc<Facts>, Arc<Digest>)> = LazyLock::new(|| {
        let facts = Facts::read(include_bytes!("standard.hpp").to_vec(), Language::CppHeader, Limits::default());
        let digest = Digest::of(&facts);
        (Arc::new(facts), Arc::new(digest))
    });
    &LIBRARY
}
