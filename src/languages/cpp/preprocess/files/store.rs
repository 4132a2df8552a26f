//! The facts of each blob: shared by every snapshot of a run, and through the cache by later runs.

use std::sync::{Arc, LazyLock, OnceLock};

use dashmap::DashMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::digest::Digest;
use super::parse_cache::ParseCache;
use crate::cache::{Key, Shelf};
use crate::git::BlobId;
use crate::languages::cpp::file_types;
use crate::languages::cpp::syntax::{Dialect, Facts, Tier};
use crate::model::{FileId, Limits, Text};
use crate::snapshot::{SharedFacts, Snapshot};

#[derive(Default)]
pub(super) struct FactStore {
    /// By the dialect that the name says, and whether it is that of a header.
    blobs: DashMap<(BlobId, Option<Dialect>, bool), Arc<BlobFacts>, FxBuildHasher>,
    parse_caches: DashMap<Key, Arc<ParseCache>, FxBuildHasher>,
    built_in: OnceLock<Arc<BlobFacts>>,
}

/// One blob, read in one dialect.
#[derive(Default)]
pub(super) struct BlobFacts {
    dialect: Option<Dialect>,
    facts: OnceLock<Option<Arc<Facts>>>,
    digest: OnceLock<Option<Arc<Digest>>>,
}

static STANDARD_LIBRARY: LazyLock<Arc<BlobFacts>> = LazyLock::new(|| built_in(&[]));

/// What every file sees: the standard library, and the macros that the build defines.
fn built_in(definitions: &[(String, String)]) -> Arc<BlobFacts> {
    let mut text = include_str!("standard.hpp").to_owned();
    for (name, body) in definitions {
        text += &format!("#define {name} {body}").replace('\n', " ");
        text.push('\n');
    }
    let dialect = Some(Dialect::Cpp);
    let facts = Facts::read(
        Arc::new(Text::new(text.into_bytes())),
        dialect,
        Limits::default(),
    );
    let digest = Some(Arc::new(Digest::of(&facts, false))).into();
    Arc::new(BlobFacts {
        dialect,
        facts: Some(Arc::new(facts)).into(),
        digest,
    })
}

/// Reads the standard library, and parses one item of it.
pub fn warm_up_parser() {
    if let Some(Some(facts)) = STANDARD_LIBRARY.facts.get()
        && let Some(first) = facts.skeleton.ids().find(|&id| facts.declares(id))
    {
        facts.outline(first);
    }
}

impl BlobFacts {
    pub fn save(&self, tier: Tier) {
        if let Some(Some(facts)) = self.facts.get() {
            facts.save(tier);
        }
    }

    pub fn has_digest(&self, snapshot: &Snapshot, file: FileId) -> bool {
        if self.digest.get().is_none()
            && let Some(digest) = snapshot.recall(file, "digest")
        {
            self.digest.get_or_init(|| Some(digest));
        }
        self.digest.get().is_some()
    }
}

impl SharedFacts for FactStore {
    fn save(&self) {
        for blob in &self.blobs {
            blob.save(Tier::Outline);
            blob.save(Tier::Body);
        }
    }
}

impl FactStore {
    pub fn blob(&self, snapshot: &Snapshot, file: FileId) -> Arc<BlobFacts> {
        if !snapshot.ids().contains(&file) {
            return match snapshot.store.flags.definitions.as_slice() {
                [] => STANDARD_LIBRARY.clone(),
                definitions => self.built_in.get_or_init(|| built_in(definitions)).clone(),
            };
        }
        let dialect = file_types::dialect(snapshot.file_type(file));
        let entry = self
            .blobs
            .entry((snapshot.blob(file), dialect, snapshot.is_header(file)));
        entry
            .or_insert_with(|| {
                Arc::new(BlobFacts {
                    dialect,
                    ..BlobFacts::default()
                })
            })
            .clone()
    }

    pub fn facts(&self, blob: &BlobFacts, snapshot: &Snapshot, file: FileId) -> Option<Arc<Facts>> {
        let make = || {
            let mut facts = recall(snapshot, file).or_else(|| read(blob, snapshot, file))?;
            if let Some(cache) = snapshot.cache(file) {
                let path = Key::of(snapshot.path(file));
                let new = || {
                    Arc::new(ParseCache::new(
                        cache.clone(),
                        snapshot.store.losses.clone(),
                        path,
                    ))
                };
                facts.parse_store = Some(self.parse_caches.entry(path).or_insert_with(new).clone());
            }
            Some(Arc::new(facts))
        };
        blob.facts.get_or_init(make).clone()
    }

    pub fn digest(
        &self,
        blob: &BlobFacts,
        snapshot: &Snapshot,
        file: FileId,
    ) -> Option<Arc<Digest>> {
        let make = || {
            self.facts(blob, snapshot, file)
                .map(|facts| Arc::new(Digest::of(&facts, snapshot.is_header(file))))
        };
        blob.digest
            .get_or_init(|| snapshot.remembered(file, "digest", make))
            .clone()
    }
}

/// If the cache has the skeleton, the text is read only when it is needed.
fn recall(snapshot: &Snapshot, file: FileId) -> Option<Facts> {
    let (length, skeleton, fingerprints) = snapshot.recall(file, "skeleton")?;
    let text = snapshot.text_on_demand(file, length)?.clone();
    Some(Facts::with_skeleton(
        text,
        skeleton,
        fingerprints,
        snapshot.store.limits,
    ))
}

fn read(blob: &BlobFacts, snapshot: &Snapshot, file: FileId) -> Option<Facts> {
    let text = snapshot.text(file).ok()?;
    let facts = Facts::read(text.clone(), blob.dialect, snapshot.store.limits);
    if let Some(cache) = snapshot
        .cache(file)
        .filter(|cache| cache.has_room(Shelf::Facts))
    {
        let fingerprints = facts
            .skeleton
            .ids()
            .map(|id| facts.fingerprint(id))
            .collect_vec();
        cache.put(
            Shelf::Facts,
            snapshot.key(file, "skeleton"),
            &(text.bytes().len(), &facts.skeleton, fingerprints),
        );
    }
    Some(facts)
}
