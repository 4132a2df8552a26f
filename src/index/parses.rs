//! Keeps a file's parsed items in the cache.

use std::sync::{Arc, Mutex};

use crate::cache::{Cache, Key, Shelf};
use crate::lang::{ItemId, Memory, Syntax, Tier};

pub(super) struct Parses {
    cache: Arc<Cache>,
    /// One record for each tier, as most files are needed only for their outlines.
    records: [(Key, Mutex<Option<Record>>); 2],
}

/// Encoded parses, each behind its item and its length. Only those that are asked for are decoded.
struct Record {
    bytes: Vec<u8>,
    starts: rustc_hash::FxHashMap<ItemId, usize>,
    has_grown: bool,
}

impl Record {
    fn new(bytes: Vec<u8>) -> Record {
        let (mut starts, mut rest) = (rustc_hash::FxHashMap::default(), bytes.as_slice());
        while let Ok(((item, parse), after)) = postcard::take_from_bytes::<(ItemId, &[u8])>(rest) {
            starts.insert(item, bytes.len() - after.len() - parse.len());
            rest = after;
        }
        Record { bytes, starts, has_grown: false }
    }
}

impl Parses {
    pub fn new(cache: Arc<Cache>, file: Key) -> Parses {
        let records = [Tier::Outline, Tier::Body].map(|tier| (Key::of((file, tier)), Mutex::new(None)));
        Parses { cache, records }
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
    fn recall(&self, item: ItemId, tier: Tier) -> Option<Syntax> {
        self.with_record(tier, |record| postcard::from_bytes(&record.bytes[*record.starts.get(&item)?..]).ok())
    }

    fn remember(&self, item: ItemId, tier: Tier, syntax: &Syntax) {
        let Some(Ok(parse)) = self.cache.has_room(Shelf::Parses).then(|| postcard::to_stdvec(syntax)) else { return };
        self.with_record(tier, |record| {
            postcard::to_io(&(item, parse.len()), &mut record.bytes).ok()?;
            record.starts.insert(item, record.bytes.len());
            record.bytes.extend(parse);
            record.has_grown = true;
            Some(())
        });
    }
}
