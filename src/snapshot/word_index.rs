//! Says which blobs hold a word, without reading them.
//!
//! Blobs that are read together make a volume. A volume's words are hashed, sorted and cut into
//! pages, so finding a word takes one small page from each volume. A volume also keeps its words
//! as text, in which a part of a word can be looked for.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use bstr::ByteSlice;
use dashmap::DashSet;
use itertools::Itertools;
use rayon::prelude::*;
use regex::bytes::Regex;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::cache::{Cache, Key, Shelf};
use crate::git::BlobId;
use crate::model::for_each_word;

/// A posting is the hash of a word, with a blob's place in its volume in these low bits.
const PLACE_BITS: u32 = 10;
pub(super) const VOLUME_BLOBS: usize = 1 << PLACE_BITS;
const PLACE: u64 = VOLUME_BLOBS as u64 - 1;

const PAGE_POSTINGS: usize = 512;

/// A vocabulary is unpacked in blocks of about this size, which can all use the same memory.
const BLOCK_BYTES: usize = 64 << 10;

/// Each change adds a small volume. Past so many, the smallest are dropped, and their blobs make
/// one new volume.
const MAX_VOLUMES: usize = 512;

/// For a sparing cache a search indexes only so many bytes, as that costs more than the search
/// itself.
const SPARING_BYTES: usize = 1 << 20;

pub(super) struct WordIndex {
    cache: Arc<Cache>,
    /// Says which volumes are this build's, and hold no blob that is too large now.
    edition: Key,
    catalogue: OnceLock<Catalogue>,
    /// The blobs that this run has offered, which the catalogue does not learn of.
    offered: DashSet<BlobId>,
    indexed_bytes: AtomicUsize,
}

#[derive(Serialize, Deserialize)]
struct Volume {
    edition: Key,
    blobs: Vec<[u8; 12]>,
    pages: u64,
    /// A page turned out to be gone.
    #[serde(skip)]
    is_torn: AtomicBool,
}

struct Catalogue {
    volumes: Vec<(Key, Volume)>,
    /// Each blob's volume, and its place there.
    places: FxHashMap<[u8; 12], (u32, u32)>,
}

/// A volume in the making.
#[derive(Default)]
pub(super) struct Draft {
    blobs: Vec<[u8; 12]>,
    postings: Vec<u64>,
    /// Recent postings by their hash, which keeps out most repeats.
    recent: Vec<u64>,
    /// Each word once, on a line of its own, in blocks.
    vocabulary: Vec<Vec<u8>>,
    spelled: FxHashSet<u64>,
}

/// What to look for.
#[derive(Clone, Copy)]
pub(super) enum Wanted<'w> {
    Words(&'w [&'w str]),
    /// The words in which this matches somewhere. They all count as the first.
    Part(&'w Regex),
}

fn posting(word: &[u8], place: usize) -> u64 {
    xxh3_64(word) & !PLACE | place as u64
}

fn page_of(posting: u64, pages: u64) -> u64 {
    ((posting >> 32) * pages) >> 32
}

fn vocabulary_key(volume: Key) -> Key {
    Key::of((volume, "vocabulary"))
}

impl Draft {
    /// A volume takes at most `VOLUME_BLOBS`.
    pub fn add(&mut self, blob: BlobId, text: &[u8]) {
        const RECENT: usize = 1 << 13;
        self.recent.resize(RECENT, 0);
        for_each_word(text, |_, word| {
            let posting = posting(word, self.blobs.len());
            if std::mem::replace(
                &mut self.recent[(posting >> PLACE_BITS) as usize % RECENT],
                posting,
            ) != posting
            {
                self.postings.push(posting);
                if self.spelled.insert(posting >> PLACE_BITS) {
                    let last = self.vocabulary.pop_if(|block| block.len() < BLOCK_BYTES);
                    let mut block = last.unwrap_or_default();
                    block.extend_from_slice(word);
                    block.push(b'\n');
                    self.vocabulary.push(block);
                }
            }
        });
        self.blobs.push(blob.prefix());
    }
}

impl WordIndex {
    pub fn new(cache: Arc<Cache>, max_file_size: u32) -> WordIndex {
        WordIndex {
            cache,
            edition: Key::of(max_file_size),
            catalogue: OnceLock::new(),
            offered: DashSet::new(),
            indexed_bytes: AtomicUsize::new(0),
        }
    }

    pub fn knows(&self, blob: BlobId) -> bool {
        let Catalogue { volumes, places } = self.catalogue();
        places
            .get(&blob.prefix())
            .is_some_and(|&(nth, _)| !volumes[nth as usize].1.is_torn.load(Ordering::Relaxed))
    }

    /// Whether a search that has read a blob of so many bytes anyway should index it.
    pub fn wants(&self, blob: BlobId, bytes: usize) -> bool {
        let is_cheap =
            || self.indexed_bytes.fetch_add(bytes, Ordering::Relaxed) + bytes <= SPARING_BYTES;
        self.offered.insert(blob) && (!self.cache.is_sparing() || is_cheap())
    }

    pub fn has_room(&self) -> bool {
        self.cache.has_room(Shelf::Words)
    }

    /// For each blob, which of the words it holds, or `None` if that is not known.
    pub fn look_up(
        &self,
        wanted: Wanted,
        blobs: impl Iterator<Item = Option<BlobId>>,
    ) -> Vec<Option<Vec<usize>>> {
        let Catalogue { volumes, places } = self.catalogue();
        let places = blobs
            .map(|blob| places.get(&blob?.prefix()).copied())
            .collect_vec();
        let mut is_needed = vec![false; volumes.len()];
        for &(volume, _) in places.iter().flatten() {
            is_needed[volume as usize] = true;
        }
        let held: Vec<_> = volumes
            .par_iter()
            .zip(is_needed)
            .map(|((key, volume), is_needed)| {
                is_needed.then(|| self.consult(*key, volume, wanted))?
            })
            .collect();
        let answer = |(volume, place): (u32, u32)| {
            Some(held[volume as usize].as_ref()?[place as usize].clone())
        };
        places.into_iter().map(|place| answer(place?)).collect()
    }

    /// A volume that has lost a page is dropped.
    fn consult(&self, key: Key, volume: &Volume, wanted: Wanted) -> Option<Vec<Vec<usize>>> {
        let hashes = match wanted {
            Wanted::Words(words) => {
                let hashes = words.iter().map(|word| posting(word.as_bytes(), 0));
                Some(hashes.zip(0..).collect())
            }
            Wanted::Part(part) => self.words_with(key, part),
        };
        let held = hashes.and_then(|hashes| self.holders(key, volume, hashes));
        if held.is_none() {
            volume.is_torn.store(true, Ordering::Relaxed);
            self.cache.remove(Shelf::Volumes, key);
        }
        held
    }

    fn words_with(&self, volume: Key, part: &Regex) -> Option<Vec<(u64, usize)>> {
        let packed = self.cache.get_bytes(Shelf::Words, vocabulary_key(volume))?;
        let mut hashes = Vec::new();
        for block in postcard::from_bytes::<Vec<&[u8]>>(&packed).ok()? {
            let text = lz4_flex::block::decompress_size_prepended(block).ok()?;
            for found in part.find_iter(&text) {
                let start = text[..found.start()]
                    .rfind_byte(b'\n')
                    .map_or(0, |at| at + 1);
                let word = text[start..].lines().next().unwrap_or_default();
                hashes.push((posting(word, 0), 0));
            }
        }
        Some(hashes)
    }

    /// For each blob of a volume, the numbers of those hashed words that it holds.
    fn holders(
        &self,
        key: Key,
        volume: &Volume,
        mut hashes: Vec<(u64, usize)>,
    ) -> Option<Vec<Vec<usize>>> {
        let mut held = vec![Vec::new(); volume.blobs.len()];
        let page = |&(hash, _): &(u64, usize)| page_of(hash, volume.pages);
        hashes.sort_unstable();
        for hashes in hashes.chunk_by(|one, next| page(one) == page(next)) {
            let steps: Vec<u64> = self
                .cache
                .get(Shelf::Words, Key::of((key, page(&hashes[0]))))?;
            let mut posting = 0;
            for step in steps {
                posting += step;
                if let Ok(at) = hashes.binary_search_by_key(&(posting & !PLACE), |&(hash, _)| hash)
                {
                    held[(posting & PLACE) as usize].push(hashes[at].1);
                }
            }
        }
        Some(held)
    }

    pub fn publish(
        &self,
        Draft {
            blobs,
            mut postings,
            vocabulary,
            ..
        }: Draft,
    ) {
        if blobs.is_empty() {
            return;
        }
        postings.sort_unstable();
        postings.dedup();
        let (key, pages) = (
            Key::of((self.edition, &blobs)),
            (postings.len() / PAGE_POSTINGS) as u64 + 1,
        );
        let blocks = vocabulary
            .iter()
            .map(|block| lz4_flex::block::compress_prepend_size(block));
        self.cache
            .put(Shelf::Words, vocabulary_key(key), &blocks.collect_vec());
        let mut rest = postings.as_slice();
        for page in 0..pages {
            let own;
            (own, rest) =
                rest.split_at(rest.partition_point(|&posting| page_of(posting, pages) <= page));
            let steps = std::iter::once(&0)
                .chain(own)
                .zip(own)
                .map(|(before, posting)| posting - before)
                .collect_vec();
            self.cache.put(Shelf::Words, Key::of((key, page)), &steps);
        }
        if self.has_room() {
            self.cache.put(
                Shelf::Volumes,
                key,
                &Volume {
                    edition: self.edition,
                    blobs,
                    pages,
                    is_torn: false.into(),
                },
            );
        }
    }

    fn catalogue(&self) -> &Catalogue {
        self.catalogue.get_or_init(|| {
            let mut volumes: Vec<(Key, Volume)> = self.cache.all(Shelf::Volumes);
            if volumes.len() > MAX_VOLUMES {
                let worth = |volume: &Volume| {
                    if volume.edition == self.edition {
                        volume.blobs.len()
                    } else {
                        0
                    }
                };
                volumes.sort_by_key(|(_, volume)| std::cmp::Reverse(worth(volume)));
                for (key, _) in volumes.drain(MAX_VOLUMES / 2..) {
                    self.cache.remove(Shelf::Volumes, key);
                }
            }
            volumes.retain(|(_, volume)| volume.edition == self.edition);
            let mut places = FxHashMap::default();
            places.reserve(volumes.iter().map(|(_, volume)| volume.blobs.len()).sum());
            for (nth, (_, volume)) in volumes.iter().enumerate().rev() {
                places.extend(
                    volume
                        .blobs
                        .iter()
                        .zip(0..)
                        .map(|(&blob, place)| (blob, (nth as u32, place))),
                );
            }
            Catalogue { volumes, places }
        })
    }
}
