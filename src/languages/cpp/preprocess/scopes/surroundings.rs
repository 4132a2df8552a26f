//! Hashes all that the meaning of a file's names depends on, so that the cache can keep it.
//!
//! Through the survey, a symbol's id depends on every header, and on who includes which. So only an
//! edit inside a file that nothing includes leaves the other files alone.

use std::hash::{Hash, Hasher};

use itertools::Itertools;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::Xxh3Default;

use super::Scopes;
use crate::languages::cpp::file_types;
use crate::model::FileId;

impl Scopes {
    /// For a file that may see `visible`. `None` before the survey, and if a file may change unseen.
    pub fn surroundings(&self, file: FileId, visible: &[FileId]) -> Option<u64> {
        let survey = self.survey()?;
        let mut hasher = Xxh3Default::new();
        (*survey.common.get_or_init(|| self.common_surroundings()))?.hash(&mut hasher);
        for &other in visible.iter().chain(survey.includers(file)) {
            self.hash_contents(other, &mut hasher)?;
        }
        Some(hasher.finish())
    }

    fn common_surroundings(&self) -> Option<u64> {
        let (snapshot, mut hasher) = (&self.snapshot, Xxh3Default::new());
        snapshot.store.flags.definitions.hash(&mut hasher);
        for file in snapshot.ids() {
            snapshot.path(file).hash(&mut hasher);
        }
        let mut pending = snapshot.sources_of(file_types::LANGUAGE).collect_vec();
        let headers = pending.iter().filter(|&&file| snapshot.is_header(file));
        let mut shared: FxHashSet<FileId> = headers.copied().collect();
        while let Some(file) = pending.pop() {
            let included = self.includes.included(file).collect_vec();
            let file_type = snapshot.file_type(file).map(|own| own.name);
            (file, file_type, &included).hash(&mut hasher);
            pending.extend(included.into_iter().filter(|&other| shared.insert(other)));
        }
        for file in shared.into_iter().sorted_unstable() {
            self.hash_contents(file, &mut hasher)?;
            self.macros.macros_in_sight(file).hash(&mut hasher);
        }
        Some(hasher.finish())
    }

    fn hash_contents(&self, file: FileId, hasher: &mut Xxh3Default) -> Option<()> {
        let is_read = file != self.files.standard_library() && self.files.digest(file).is_some();
        (file, is_read.then(|| self.snapshot.blob(file))).hash(hasher);
        (!is_read || self.snapshot.entry(file).is_fixed()).then_some(())
    }
}
