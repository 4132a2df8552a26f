//! Facts by blob, shared by every snapshot of a run.

use std::sync::{Arc, LazyLock, OnceLock};

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

use crate::git::{BlobId, Entry, Snapshot};
use crate::lang::{self, Facts, Language};
use crate::settings::{self, Settings};

type Outcome = Result<Arc<Facts>, String>;

pub struct Library {
    pub settings: Settings,
    facts: DashMap<(BlobId, Language), Arc<OnceLock<Outcome>>, FxBuildHasher>,
}

impl Library {
    pub fn new(settings: Settings) -> Library {
        Library { settings, facts: DashMap::default() }
    }

    /// Drops the facts that no index holds any more.
    pub fn forget(&self) {
        self.facts.clear();
    }

    pub(super) fn facts(&self, snapshot: &Snapshot, entry: &Entry, language: Language) -> Outcome {
        let cell = self.facts.entry((entry.blob, language)).or_default().clone();
        cell.get_or_init(|| Ok(Arc::new(Facts::read(self.text(snapshot, entry)?, language)))).clone()
    }

    pub(super) fn text(&self, snapshot: &Snapshot, entry: &Entry) -> Result<Vec<u8>, String> {
        let bytes = snapshot.read(entry)?;
        let limit = self.settings.max_file_size;
        if bytes.len() > limit as usize {
            return Err(format!(
                "too large ({} bytes, and the limit is {limit}); raise max-file-size in {}",
                bytes.len(),
                settings::FILE_NAME
            ));
        }
        let text = lang::decode(&bytes);
        // As git does, only the start is looked at.
        if text.iter().take(8000).any(|&byte| byte == 0) { Err("binary".to_owned()) } else { Ok(text) }
    }
}

pub(super) fn standard_library() -> Arc<Facts> {
    static FACTS: LazyLock<Arc<Facts>> =
        LazyLock::new(|| Arc::new(Facts::read(include_bytes!("standard.hpp").to_vec(), Language::CppHeader)));
    FACTS.clone()
}
