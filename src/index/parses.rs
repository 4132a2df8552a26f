//! Keeps parsed items in the cache, by their own text, so that they outlive edits to the rest of their file.
//!
//! A long function has an entry of its own. Other items are too many for that, and share a record with all that was
//! parsed at the same path.

use std::sync::{Arc, Mutex};

use rustc_hash::{FxHashMap, FxHashSet};

use super::losses::Losses;
use crate::cache::{Cache, Key, Shelf};
use crate::lang::{Facts, ItemId, Memory, Print, Syntax, Tier};

const LONG_BYTES: usize = 1500;

/// The parses of every version of one file.
pub(super) struct Lineage {
    cache: Arc<Cache>,
    losses: Arc<Losses>,
    /// One record for each tier, as most files are needed only for their outlines.
    records: [(Key, Mutex<Option<Record>>); 2],
}

/// Encoded parses, each behind its print and its length. Only those that are asked for are decoded.
#[derive(Default)]
struct Record {
    bytes: Vec<u8>,
    places: FxHashMap<Print, Place>,
    has_grown: bool,
}

struct Place {
    range: std::ops::Range<usize>,
    is_used: bool,
}

impl Record {
    fn new(bytes: Vec<u8>) -> Record {
        let (mut places, mut rest) = (FxHashMap::default(), bytes.as_slice());
        while let Ok(((print, parse), after)) = postcard::take_from_bytes::<(Print, &[u8])>(rest) {
            let end = bytes.len() - after.len();
            places.insert(print, Place { range: end - parse.len()..end, is_used: false });
            rest = after;
        }
        Record { bytes, places, has_grown: false }
    }

    fn get(&mut self, print: Print) -> Option<Syntax> {
        let place = self.places.get_mut(&print)?;
        place.is_used = true;
        postcard::from_bytes(&self.bytes[place.range.clone()]).ok()
    }

    fn add(&mut self, print: Print, parse: &[u8]) -> Option<()> {
        postcard::to_io(&(print, parse.len()), &mut self.bytes).ok()?;
        let range = self.bytes.len()..self.bytes.len() + parse.len();
        self.bytes.extend(parse);
        self.places.insert(print, Place { range, is_used: true });
        self.has_grown = true;
        Some(())
    }

    /// Without what only other versions of the file had, unless this run needed it.
    fn pruned(self, facts: &Facts) -> Vec<u8> {
        if self.places.values().all(|place| place.is_used) {
            return self.bytes;
        }
        let current: FxHashSet<Print> = facts.skeleton.ids().map(|id| facts.print(id)).collect();
        let mut kept = Record::default();
        for (print, place) in self.places.into_iter().filter(|(print, place)| place.is_used || current.contains(print))
        {
            kept.add(print, &self.bytes[place.range]);
        }
        kept.bytes
    }
}

impl Lineage {
    pub fn new(cache: Arc<Cache>, losses: Arc<Losses>, path: Key) -> Lineage {
        let records = [Tier::Outline, Tier::Body].map(|tier| (Key::of((path, tier)), Mutex::new(None)));
        Lineage { cache, losses, records }
    }

    fn with_record<T>(&self, tier: Tier, work: impl FnOnce(&mut Record) -> Option<T>) -> Option<T> {
        let (key, record) = &self.records[tier as usize];
        let load = || Record::new(self.cache.get_bytes(Shelf::Parses, *key).unwrap_or_default());
        work(record.lock().ok()?.get_or_insert_with(load))
    }
}

impl Memory for Lineage {
    fn recall_or(&self, facts: &Facts, item: ItemId, tier: Tier, parse: &dyn Fn() -> Syntax) -> Syntax {
        let (span, print) = (facts.skeleton.item(item).span, facts.print(item));
        let own_key = (tier == Tier::Body && span.range().len() >= LONG_BYTES).then(|| Key::of(print));
        let recalled = match own_key {
            Some(key) => self.cache.get::<Syntax>(Shelf::Parses, key),
            None => self.with_record(tier, |record| record.get(print)),
        };
        recalled.map(|syntax| syntax.moved_to(span.start)).unwrap_or_else(|| {
            let syntax = parse();
            if self.losses.is_empty() && self.cache.has_room(Shelf::Parses) {
                let Ok(bytes) = postcard::to_stdvec(&syntax) else { return syntax };
                match own_key {
                    Some(key) => self.cache.put_bytes(Shelf::Parses, key, bytes),
                    None => _ = self.with_record(tier, |record| record.add(print, &bytes)),
                }
            }
            syntax
        })
    }

    fn save(&self, facts: &Facts, tier: Tier) {
        let (key, record) = &self.records[tier as usize];
        // The lock keeps the other side from loading the record as it was before.
        let Ok(mut record) = record.lock() else { return };
        if let Some(record) = record.take().filter(|record| record.has_grown) {
            self.cache.put_bytes(Shelf::Parses, *key, record.pruned(facts));
        }
    }
}
