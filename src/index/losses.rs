//! The files that the cache knew, but that then could not be read. What is worked out after that must not be kept.

use std::sync::Mutex;

use super::Skipped;
use crate::git::Entry;

#[derive(Default)]
pub(super) struct Losses(Mutex<Vec<Skipped>>);

impl Losses {
    pub fn is_empty(&self) -> bool {
        self.0.lock().is_ok_and(|lost| lost.is_empty())
    }

    pub fn add(&self, entry: &Entry, why: &str) {
        if let Ok(mut lost) = self.0.lock() {
            lost.push(Skipped::not_read(entry.path.to_string(), why));
        }
    }

    pub fn all(&self) -> Vec<Skipped> {
        self.0.lock().map(|lost| lost.clone()).unwrap_or_default()
    }
}
