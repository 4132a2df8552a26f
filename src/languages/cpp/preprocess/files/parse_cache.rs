//! Keeps parsed items in the cache, by their own text, so that they outlive edits to the rest of
//! their file.
//!
//! A long function has an entry of its own. Other items are too many for that, and share records
//! with what else was parsed at the same path.

use std::cell::LazyCell;
use std::hash::BuildHasher;
use std::sync::{Arc, Mutex};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::cache::{Cache, Key, Shelf};
use crate::languages::cpp::syntax::{Facts, Fingerprint, ParseStore, Syntax, Tier};
use crate::model::ItemId;
use crate::snapshot::Losses;

const LONG_BYTES: usize = 1500;

/// A file's records are each for about so much of its text, so that a lookup or an edit touches few
/// bytes.
const RECORD_SOURCE_BYTES: u32 = 16 << 10;

/// The parses of every version of one file.
pub(super) struct ParseCache {
    cache: Arc<Cache>,
    losses: Arc<Losses>,
    path: Key,
    /// For each tier, as most files are needed only for their outlines.
    records: [Mutex<FxHashMap<Key, Record>>; 2],
}

/// Encoded parses, each behind its fingerprint and its length. Only those that are asked for are
/// decoded.
#[derive(Default)]
struct Record {
    bytes: Vec<u8>,
    parses: FxHashMap<Fingerprint, Stored>,
    has_grown: bool,
}

struct Stored {
    range: std::ops::Range<usize>,
    is_used: bool,
}

impl Record {
    fn new(bytes: Vec<u8>) -> Record {
        let (mut parses, mut rest) = (FxHashMap::default(), bytes.as_slice());
        while let Ok(((fingerprint, parse), after)) =
            postcard::take_from_bytes::<(Fingerprint, &[u8])>(rest)
        {
            let end = bytes.len() - after.len();
            parses.insert(
                fingerprint,
                Stored {
                    range: end - parse.len()..end,
                    is_used: false,
                },
            );
            rest = after;
        }
        Record {
            bytes,
            parses,
            has_grown: false,
        }
    }

    fn get(&mut self, fingerprint: Fingerprint) -> Option<Syntax> {
        let stored = self.parses.get_mut(&fingerprint)?;
        stored.is_used = true;
        postcard::from_bytes(&self.bytes[stored.range.clone()]).ok()
    }

    fn add(&mut self, fingerprint: Fingerprint, parse: &[u8]) -> Option<()> {
        postcard::to_io(&(fingerprint, parse.len()), &mut self.bytes).ok()?;
        let range = self.bytes.len()..self.bytes.len() + parse.len();
        self.bytes.extend(parse);
        self.parses.insert(
            fingerprint,
            Stored {
                range,
                is_used: true,
            },
        );
        self.has_grown = true;
        Some(())
    }

    /// Without what only other versions of the file had, unless this run needed it.
    fn pruned(self, current: &FxHashSet<Fingerprint>) -> Vec<u8> {
        let mut kept = Record::default();
        for (fingerprint, stored) in self
            .parses
            .into_iter()
            .filter(|(fingerprint, stored)| stored.is_used || current.contains(fingerprint))
        {
            kept.add(fingerprint, &self.bytes[stored.range]);
        }
        kept.bytes
    }
}

impl ParseCache {
    pub fn new(cache: Arc<Cache>, losses: Arc<Losses>, path: Key) -> ParseCache {
        ParseCache {
            cache,
            losses,
            path,
            records: Default::default(),
        }
    }

    fn with_record<T>(
        &self,
        facts: &Facts,
        tier: Tier,
        fingerprint: Fingerprint,
        work: impl FnOnce(&mut Record) -> Option<T>,
    ) -> Option<T> {
        let count = (facts.skeleton.length() / RECORD_SOURCE_BYTES).next_power_of_two();
        let key = Key::of((
            self.path,
            tier,
            count,
            FxBuildHasher.hash_one(fingerprint) as u32 % count,
        ));
        let load = || Record::new(self.cache.get_bytes(Shelf::Parses, key).unwrap_or_default());
        work(
            self.records[tier as usize]
                .lock()
                .ok()?
                .entry(key)
                .or_insert_with(load),
        )
    }
}

impl ParseStore for ParseCache {
    fn recall_or(
        &self,
        facts: &Facts,
        item: ItemId,
        tier: Tier,
        parse: &dyn Fn() -> Syntax,
    ) -> Syntax {
        let (span, fingerprint) = (facts.skeleton.item(item).span, facts.fingerprint(item));
        let own_key =
            (tier == Tier::Body && span.range().len() >= LONG_BYTES).then(|| Key::of(fingerprint));
        let recalled = match own_key {
            Some(key) => self.cache.get::<Syntax>(Shelf::Parses, key),
            None => self.with_record(facts, tier, fingerprint, |record| record.get(fingerprint)),
        };
        recalled
            .map(|syntax| syntax.moved_to(span.start))
            .unwrap_or_else(|| {
                let syntax = parse();
                if self.losses.is_empty() && self.cache.has_room(Shelf::Parses) {
                    let Ok(bytes) = postcard::to_stdvec(&syntax) else {
                        return syntax;
                    };
                    match own_key {
                        Some(key) => self.cache.put_bytes(Shelf::Parses, key, bytes),
                        None => {
                            _ = self.with_record(facts, tier, fingerprint, |record| {
                                record.add(fingerprint, &bytes)
                            })
                        }
                    }
                }
                syntax
            })
    }

    fn save(&self, facts: &Facts, tier: Tier) {
        // The lock keeps the other side from loading a record as it was before.
        let Ok(mut records) = self.records[tier as usize].lock() else {
            return;
        };
        let current = LazyCell::new(|| {
            facts
                .skeleton
                .ids()
                .map(|id| facts.fingerprint(id))
                .collect()
        });
        for (key, record) in records.drain().filter(|(_, record)| record.has_grown) {
            let is_all_used = record.parses.values().all(|stored| stored.is_used);
            self.cache.put_bytes(
                Shelf::Parses,
                key,
                if is_all_used {
                    record.bytes
                } else {
                    record.pruned(&current)
                },
            );
        }
    }
}
