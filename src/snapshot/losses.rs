//! The files that the cache knew, but that then could not be read. What is worked out after that
//! must not be kept.

use std::collections::BTreeSet;
use std::sync::Mutex;

use crate::git::Entry;
use crate::model::Skipped;

#[derive(Default)]
pub struct Losses(Mutex<BTreeSet<Skipped>>);

impl Losses {
    pub fn is_empty(&self) -> bool {
        self.0.lock().is_ok_and(|lost| lost.is_empty())
    }

    pub fn add(&self, entry: &Entry, why: &str) {
        if let Ok(mut lost) = self.0.lock() {
            lost.insert(Skipped::not_read(entry.path.to_string(), why));
        }
    }

    pub fn all(&self) -> Vec<Skipped> {
        self.0
            .lock()
            .map(|lost| lost.iter().cloned().collect())
            .unwrap_or_default()
    }
}
