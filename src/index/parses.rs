//! Keeps a file's parsed items in the cache.
//!
//! A long function is kept by its own text, so that it outlives edits to the rest of its file. Other
//! items are too many for that, and share a record of their file.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::library::Losses;
use crate::cache::{Cache, Key, Shelf};
use crate::lang::{Facts, ItemId, Memory, Syntax, Tier};

const LONG_BYTES: usize = 1500;

pub(super) struct Parses {
    cache: Arc<Cache>,
    losses: Arc<Losses>,
    /// One record for each tier, as most files are needed only for their outlines.
    records: [(Key, Mutex<Option<Record>>); 2],
}

/// Encoded parses, each behind its item and its length. Only those that are asked for are decoded.
struct Record {
    bytes: Vec<u8>,
    starts: FxHashMap<ItemId, usize>,
    has_grown: bool,
}

impl Record {
    fn new(bytes: Vec<u8>) -> Record {
        let (mut starts, mut rest) = (FxHashMap::default(), bytes.as_slice());
        while let Ok(((item, parse), after)) = postcard::take_from_bytes::<(ItemId, &[u8])>(rest) {
            starts.insert(item, bytes.len() - after.len() - parse.len());
            rest = after;
        }
        Record { bytes, starts, has_grown: false }
    }

    fn get(&self, item: ItemId) -> Option<Syntax> {
        postcard::from_bytes(&self.bytes[*self.starts.get(&item)?..]).ok()
    }

    fn add(&mut self, item: ItemId, syntax: &Syntax) -> Option<()> {
        let parse = postcard::to_stdvec(syntax).ok()?;
        postcard::to_io(&(item, parse.len()), &mut self.bytes).ok()?;
        self.starts.insert(item, self.bytes.len());
        self.bytes.extend(parse);
        self.has_grown = true;
        Some(())
    }
}

impl Parses {
    pub fn new(cache: Arc<Cache>, losses: Arc<Losses>, file: Key) -> Parses {
        let records = [Tier::Outline, Tier::Body].map(|tier| (Key::of((file, tier)), Mutex::new(None)));
        Parses { cache, losses, records }
    }

    /// Hands what is new to the cache, and frees it.
    pub fn save(&self, tier: Tier) {
        let (key, record) = &self.records[tier as usize];
        let record = record.lock().ok().and_then(|mut record| record.take());
        if let Some(record) = record.filter(|record| record.has_grown) {
            self.cache.put_bytes(Shelf::Parses, *key, record.bytes);
        }
    }

    fn with_record<T>(&self, tier: Tier, work: impl FnOnce(&mut Record) -> Option<T>) -> Option<T> {
        let (key, record) = &self.records[tier as usize];
        let load = || Record::new(self.cache.get_bytes(Shelf::Parses, *key).unwrap_or_default());
        work(record.lock().ok()?.get_or_insert_with(load))
    }
}

impl Memory for Parses {
    fn recall_or(&self, facts: &Facts, item: ItemId, tier: Tier, parse: &dyn Fn() -> Syntax) -> Syntax {
        let span = facts.skeleton.item(item).span;
        let is_long = tier == Tier::Body && span.range().len() >= LONG_BYTES;
        let own_key = is_long.then(|| Key::of((facts.limits, facts.parse_inputs(item))));
        let recalled = match own_key {
            Some(key) => self.cache.get::<Syntax>(Shelf::Parses, key).map(|syntax| syntax.moved_to(span.start)),
            None => self.with_record(tier, |record| record.get(item)),
        };
        recalled.unwrap_or_else(|| {
            let syntax = parse();
            match own_key {
                _ if !self.losses.is_empty() || !self.cache.has_room(Shelf::Parses) => {}
                Some(key) => self.cache.put(Shelf::Parses, key, &syntax),
                None => _ = self.with_record(tier, |record| record.add(item, &syntax)),
            }
            syntax
        })
    }
}
