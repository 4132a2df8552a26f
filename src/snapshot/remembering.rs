//! Keeps what is worked out about a file in the cache, and recalls it.

use std::hash::Hash;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Snapshot;
use crate::cache::{Cache, Key, Shelf};
use crate::model::FileId;

impl Snapshot {
    /// `None` too if the file may change under its blob's id.
    pub fn cache(&self, file: FileId) -> Option<&Arc<Cache>> {
        self.store
            .cache
            .as_ref()
            .filter(|_| self.entry(file).is_fixed())
    }

    /// Stands for something that depends on a file's contents and type, on the limits, and on
    /// `what`.
    pub fn key(&self, file: FileId, what: impl Hash) -> Key {
        Key::of((
            self.blob(file),
            self.type_by_path(file).map(|file_type| file_type.name),
            self.store.limits,
            what,
        ))
    }

    /// What an earlier run made under the file's `key`, or else what `make` makes now.
    pub fn remembered<T: Serialize + DeserializeOwned>(
        &self,
        file: FileId,
        what: impl Hash,
        make: impl FnOnce() -> Option<T>,
    ) -> Option<T> {
        self.remembered_on(Shelf::Facts, file, what, make)
    }

    pub fn remembered_on<T: Serialize + DeserializeOwned>(
        &self,
        shelf: Shelf,
        file: FileId,
        what: impl Hash,
        make: impl FnOnce() -> Option<T>,
    ) -> Option<T> {
        let Some(cache) = self.cache(file) else {
            return make();
        };
        self.recall_from(shelf, file, &what).or_else(|| {
            let value = make()?;
            if self.store.losses.is_empty() {
                cache.put(shelf, self.key(file, &what), &value);
            }
            Some(value)
        })
    }

    /// What an earlier run made under the file's `key`.
    pub fn recall<T: DeserializeOwned>(&self, file: FileId, what: impl Hash) -> Option<T> {
        self.recall_from(Shelf::Facts, file, what)
    }

    fn recall_from<T: DeserializeOwned>(
        &self,
        shelf: Shelf,
        file: FileId,
        what: impl Hash,
    ) -> Option<T> {
        let value = self.cache(file)?.get(shelf, self.key(file, what))?;
        self.rely_on_cache(file);
        Some(value)
    }

    /// If the file then cannot be read, that is a loss, and no caller need name it.
    pub(super) fn rely_on_cache(&self, file: FileId) {
        self.open(file)
            .blob
            .is_recalled
            .store(true, Ordering::Relaxed);
    }
}
