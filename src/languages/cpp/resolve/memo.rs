//! Remembers what was worked out for one file.

use std::cell::{Cell, RefCell};
use std::hash::Hash;

use rustc_hash::FxHashMap;

pub struct Memo<K, V>(RefCell<FxHashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Memo(RefCell::default())
    }
}

impl<K: Hash + Eq, V: Copy> Memo<K, V> {
    pub fn get_or(&self, key: K, work_out: impl FnOnce() -> V) -> V {
        if let Some(known) = self.get(&key) {
            return known;
        }
        let value = work_out();
        self.set(key, value);
        value
    }

    /// As `get_or`, for work that may ask for its own result, and then gets `meanwhile`.
    pub fn get_or_meanwhile(&self, key: K, meanwhile: V, work_out: impl FnOnce() -> V) -> V
    where
        K: Copy,
    {
        self.get_or(key, || {
            self.set(key, meanwhile);
            work_out()
        })
    }

    pub fn get(&self, key: &K) -> Option<V> {
        self.0.borrow().get(key).copied()
    }

    pub fn set(&self, key: K, value: V) {
        self.0.borrow_mut().insert(key, value);
    }
}

pub fn once<T: Copy>(cell: &Cell<Option<T>>, work_out: impl FnOnce() -> T) -> T {
    let value = cell.get().unwrap_or_else(work_out);
    cell.set(Some(value));
    value
}
