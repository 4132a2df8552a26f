//! Words that are stored once, and so are copied, compared and hashed as cheaply as numbers.
//!
//! The `ustr` crate has this interface, but sets up twelve megabytes first, which is much of a
//! short run.

use std::cell::Cell;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use bumpalo::Bump;
use hashbrown::HashTable;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use xxhash_rust::xxh3::xxh3_64;

#[derive(Clone, Copy)]
pub struct Interned(&'static Entry);

struct Entry {
    hash: u64,
    text: &'static str,
}

static EMPTY: Entry = Entry { hash: 0, text: "" };

/// Many, so that threads seldom wait for one another.
static SHARDS: [Mutex<HashTable<Interned>>; 64] = [const { Mutex::new(HashTable::new()) }; 64];

thread_local! {
    static ARENA: &'static Bump = Box::leak(Box::default());
    /// Recent words by their hash. Most words are repeats, and finding them here takes no lock.
    static RECENT: [Cell<Option<Interned>>; 4096] = const { [const { Cell::new(None) }; 4096] };
}

fn shard(hash: u64) -> MutexGuard<'static, HashTable<Interned>> {
    // The table itself uses the highest and the lowest bits.
    SHARDS[(hash >> 32) as usize % SHARDS.len()]
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
}

impl Interned {
    pub fn new(text: &str) -> Interned {
        if text.is_empty() {
            return Interned::default();
        }
        let hash = xxh3_64(text.as_bytes());
        RECENT.with(|recent| {
            let slot = &recent[hash as usize % recent.len()];
            let known = slot
                .get()
                .filter(|word| word.0.hash == hash && word.0.text == text);
            let word = known.unwrap_or_else(|| Interned::shared(text, hash));
            slot.set(Some(word));
            word
        })
    }

    fn shared(text: &str, hash: u64) -> Interned {
        let new = || {
            ARENA.with(|&arena| {
                Interned(arena.alloc(Entry {
                    hash,
                    text: arena.alloc_str(text),
                }))
            })
        };
        *shard(hash)
            .entry(hash, |word| word.0.text == text, |word| word.0.hash)
            .or_insert_with(new)
            .get()
    }

    /// `None` if no such word was ever made.
    pub fn existing(text: &str) -> Option<Interned> {
        let hash = xxh3_64(text.as_bytes());
        shard(hash).find(hash, |word| word.0.text == text).copied()
    }

    pub fn as_str(&self) -> &'static str {
        self.0.text
    }

    /// The same in every run.
    pub fn precomputed_hash(self) -> u64 {
        self.0.hash
    }
}

impl Default for Interned {
    fn default() -> Interned {
        Interned(&EMPTY)
    }
}

impl From<&str> for Interned {
    fn from(text: &str) -> Interned {
        Interned::new(text)
    }
}

impl std::ops::Deref for Interned {
    type Target = str;

    fn deref(&self) -> &str {
        self.0.text
    }
}

impl AsRef<str> for Interned {
    fn as_ref(&self) -> &str {
        self.0.text
    }
}

impl PartialEq for Interned {
    fn eq(&self, other: &Interned) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Interned {}

impl PartialEq<&str> for Interned {
    fn eq(&self, other: &&str) -> bool {
        self.0.text == *other
    }
}

impl PartialEq<str> for Interned {
    fn eq(&self, other: &str) -> bool {
        self.0.text == other
    }
}

impl Ord for Interned {
    fn cmp(&self, other: &Interned) -> std::cmp::Ordering {
        self.0.text.cmp(other.0.text)
    }
}

impl PartialOrd for Interned {
    fn partial_cmp(&self, other: &Interned) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Interned {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.0.hash);
    }
}

impl fmt::Display for Interned {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(self.0.text)
    }
}

impl fmt::Debug for Interned {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:?}", self.0.text)
    }
}

impl Serialize for Interned {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.0.text)
    }
}

impl<'de> Deserialize<'de> for Interned {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Interned, D::Error> {
        <&str>::deserialize(deserializer).map(Interned::from)
    }
}
