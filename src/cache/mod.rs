//! Keeps values between runs, for any number of processes at once.
//!
//! It only ever saves time. A key says all that its value depends on, this build's sources
//! included, and a value that fails its checksum is a miss. After any failure the run goes on
//! without it.

mod store;

use std::hash::Hash;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock};

use rusqlite::ErrorCode;
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64_with_seed};

use crate::git::Sharing;
use store::{Row, Store};

/// The database, and the two files that SQLite keeps beside it while it is in use.
const FILES: [&str; 3] = ["symdiff.db", "symdiff.db-wal", "symdiff.db-shm"];

/// Values are written once so many bytes wait. What is left is written at the end, on one core.
const BATCH_BYTES: u64 = 256 << 10;

/// A new cache may not outlive its run, as in CI, so each shelf gets only so many bytes unless it
/// is to `keep_all`.
const FIRST_RUN_BYTES: u64 = 1 << 20;

/// Each kind of value has its own part of the room, so that the bulky ones cannot push out the
/// rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shelf {
    Volumes,
    Words,
    Facts,
    Parses,
    Listings,
}

impl Shelf {
    const ALL: [Shelf; 5] = [
        Shelf::Volumes,
        Shelf::Words,
        Shelf::Facts,
        Shelf::Parses,
        Shelf::Listings,
    ];

    fn share(self, capacity: u64) -> u64 {
        let percent = match self {
            Shelf::Volumes => 1,
            Shelf::Words => 15,
            Shelf::Facts => 46,
            Shelf::Parses => 22,
            Shelf::Listings => 8,
        };
        capacity / 100 * percent
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, serde::Deserialize)]
pub struct Key(i64);

impl Key {
    pub fn of(dependencies: impl Hash) -> Key {
        let mut hasher = Xxh3Default::new();
        (env!("SOURCE_FINGERPRINT"), dependencies).hash(&mut hasher);
        Key(hasher.digest() as i64)
    }

    fn checksum(self, bytes: &[u8]) -> [u8; 8] {
        xxh3_64_with_seed(bytes, self.0 as u64).to_le_bytes()
    }

    fn verify(self, mut value: Vec<u8>) -> Option<Vec<u8>> {
        let (bytes, checksum) = value.split_last_chunk()?;
        let length = (self.checksum(bytes) == *checksum).then_some(bytes.len())?;
        value.truncate(length);
        Some(value)
    }
}

pub struct Cache {
    folder: PathBuf,
    capacity: u64,
    sharing: Sharing,
    is_new: bool,
    is_sparing: AtomicBool,
    /// The connections that no thread is using.
    stores: Mutex<Vec<Store>>,
    waiting: Mutex<Waiting>,
    /// Threads take turns here, as SQLite would make them poll.
    writing: Mutex<()>,
    failure: OnceLock<Failure>,
}

#[derive(Default)]
struct Waiting {
    rows: FxHashMap<Key, Row>,
    size: u64,
    /// What this run has put on each shelf. More than fits would only push out its own first
    /// values.
    totals: [u64; Shelf::ALL.len()],
}

enum Failure {
    /// Another process holds it, or this run is over. Neither is worth a word.
    Unavailable,
    Damaged,
    Other(String),
}

impl From<rusqlite::Error> for Failure {
    fn from(error: rusqlite::Error) -> Failure {
        use ErrorCode::*;
        match error.sqlite_error_code() {
            Some(DatabaseBusy | DatabaseLocked | FileLockingProtocolFailed) => Failure::Unavailable,
            Some(
                CannotOpen | ReadOnly | PermissionDenied | DiskFull | SystemIoFailure | OutOfMemory,
            ) => Failure::Other(error.to_string()),
            _ => Failure::Damaged,
        }
    }
}

impl Cache {
    /// Nothing is opened or made until it is needed.
    pub fn new(folder: PathBuf, capacity: u64, sharing: Sharing) -> Cache {
        let is_new = !folder.join(FILES[0]).exists();
        let (stores, waiting, writing, failure) = Default::default();
        Cache {
            folder,
            capacity,
            sharing,
            is_new,
            is_sparing: is_new.into(),
            stores,
            waiting,
            writing,
            failure,
        }
    }

    /// Opens a connection ahead of need.
    pub fn warm_up(&self) {
        self.read(|_| Ok(()));
    }

    /// True while it takes only a little.
    pub fn is_sparing(&self) -> bool {
        self.is_sparing.load(Ordering::Relaxed)
    }

    /// For a run that reads everything anyway.
    pub fn keep_all(&self) {
        self.is_sparing.store(false, Ordering::Relaxed);
    }

    pub fn get<T: DeserializeOwned>(&self, shelf: Shelf, key: Key) -> Option<T> {
        postcard::from_bytes(&self.get_bytes(shelf, key)?).ok()
    }

    pub fn get_bytes(&self, shelf: Shelf, key: Key) -> Option<Vec<u8>> {
        let waiting = self
            .waiting
            .lock()
            .ok()?
            .rows
            .get(&key)
            .map(|row| row.value.clone());
        key.verify(waiting.or_else(|| self.read(|store| store.get(shelf, key.0)))??)
    }

    /// Newest first.
    pub fn all<T: DeserializeOwned>(&self, shelf: Shelf) -> Vec<(Key, T)> {
        let rows = self.read(|store| store.all(shelf)).into_iter().flatten();
        rows.filter_map(|(key, value)| {
            Some((
                Key(key),
                postcard::from_bytes(&Key(key).verify(value)?).ok()?,
            ))
        })
        .collect()
    }

    /// False once this run has filled the shelf, or cannot write.
    pub fn has_room(&self, shelf: Shelf) -> bool {
        let is_short = |waiting: &Waiting| waiting.totals[shelf as usize] < self.allowance(shelf);
        self.failure.get().is_none() && self.waiting.lock().is_ok_and(|waiting| is_short(&waiting))
    }

    pub fn put(&self, shelf: Shelf, key: Key, value: &impl Serialize) {
        if let Some(Ok(bytes)) = self.has_room(shelf).then(|| postcard::to_stdvec(value)) {
            self.put_bytes(shelf, key, bytes);
        }
    }

    pub fn put_bytes(&self, shelf: Shelf, key: Key, mut bytes: Vec<u8>) {
        bytes.extend(key.checksum(&bytes));
        self.queue(Row {
            shelf,
            key: key.0,
            value: Some(bytes),
        });
    }

    pub fn remove(&self, shelf: Shelf, key: Key) {
        self.queue(Row {
            shelf,
            key: key.0,
            value: None,
        });
    }

    /// Writes what waits. Returns what the user should know if the cache failed.
    pub fn close(&self) -> Option<String> {
        self.write_beyond(0);
        // The last connection to close folds SQLite's log into the database.
        if let Ok(mut stores) = self.stores.lock() {
            stores.clear();
        }
        // The file never shrinks by itself, as it must when the capacity is lowered.
        if self
            .folder
            .join(FILES[0])
            .metadata()
            .is_ok_and(|file| file.len() > self.capacity)
        {
            _ = clear(&self.folder);
        }
        let folder = self.folder.display();
        let why = match self.failure.get_or_init(|| Failure::Unavailable) {
            Failure::Unavailable => return None,
            Failure::Damaged => match clear(&self.folder) {
                Ok(()) => {
                    return Some(format!(
                        "the cache in {folder} was damaged, and will be built again"
                    ));
                }
                Err(error) => format!("it is damaged, and cannot be removed: {error}"),
            },
            Failure::Other(why) => why.clone(),
        };
        Some(format!(
            "cannot use the cache in {folder} ({why}); set SYMDIFF_CACHE_DIR, or pass --no-cache"
        ))
    }

    fn allowance(&self, shelf: Shelf) -> u64 {
        shelf.share(self.capacity).min(if self.is_sparing() {
            FIRST_RUN_BYTES
        } else {
            u64::MAX
        })
    }

    fn queue(&self, row: Row) {
        if let Ok(mut waiting) = self.waiting.lock() {
            waiting.totals[row.shelf as usize] += row.size();
            if row.value.is_none()
                || waiting.totals[row.shelf as usize] <= self.allowance(row.shelf)
            {
                waiting.size += row.size();
                waiting.rows.insert(Key(row.key), row);
            }
        }
        self.write_beyond(BATCH_BYTES);
    }

    fn write_beyond(&self, least: u64) {
        let Ok(mut waiting) = self.waiting.lock() else {
            return;
        };
        if waiting.size < least || waiting.rows.is_empty() {
            return;
        }
        let rows: Vec<Row> = std::mem::take(&mut waiting.rows).into_values().collect();
        waiting.size = 0;
        drop(waiting);
        let _turn = self.writing.lock();
        self.with_store(|store| store.write(&rows, self.capacity));
    }

    fn read<T>(&self, query: impl FnOnce(&Store) -> rusqlite::Result<T>) -> Option<T> {
        if self.is_new {
            None
        } else {
            self.with_store(query)
        }
    }

    fn with_store<T>(&self, work: impl FnOnce(&Store) -> rusqlite::Result<T>) -> Option<T> {
        if self.failure.get().is_some() {
            return None;
        }
        let open = || {
            self.make_files()
                .map_err(|error| Failure::Other(error.to_string()))?;
            Ok(Store::open(&self.folder.join(FILES[0]))?)
        };
        let idle = self.stores.lock().ok()?.pop();
        let outcome = idle.map_or_else(open, Ok).and_then(|store| {
            let outcome = work(&store)?;
            if let Ok(mut stores) = self.stores.lock() {
                stores.push(store);
            }
            Ok(outcome)
        });
        outcome.map_err(|failure| self.failure.set(failure)).ok()
    }

    /// SQLite would let only the owner write a database that it makes. It gives its other files the
    /// database's permissions.
    fn make_files(&self) -> std::io::Result<()> {
        // Closing a file drops all of this process's locks on it, so no other thread may open it
        // meanwhile.
        let _alone = self.stores.lock();
        std::fs::create_dir_all(&self.folder)?;
        // What exists already may be another user's. If that is in the way, SQLite says so.
        _ = self.sharing.apply(&self.folder);
        _ = std::fs::File::create_new(self.folder.join(FILES[0]));
        for name in FILES {
            _ = self.sharing.apply(&self.folder.join(name));
        }
        Ok(())
    }
}

/// In bytes.
pub fn size(folder: &Path) -> u64 {
    FILES
        .iter()
        .filter_map(|name| folder.join(name).metadata().ok())
        .map(|file| file.len())
        .sum()
}

/// Removes our files only, as the folder may be the user's.
pub fn clear(folder: &Path) -> std::io::Result<()> {
    FILES
        .iter()
        .try_for_each(|name| match std::fs::remove_file(folder.join(name)) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
            _ => Ok(()),
        })
}
