//! Finds the files that import a file, without parsing any. That makes a source file of a table
//! such as `opcodes.def`.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use bstr::ByteSlice;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Snapshot;
use crate::model::{FileId, Words};

/// After so many searches for one name each, the imports of all files are listed once.
const MOST_SEARCHES: usize = 64;

/// A folder with more files than this, and no source file, holds data.
const MOST_TABLES: usize = 64;

/// The files that import a path with some last part, each with that path.
type Imports = Vec<(FileId, Box<[u8]>)>;

#[derive(Default)]
pub(super) struct Importers {
    searches: AtomicUsize,
    by_name: OnceLock<FxHashMap<Box<[u8]>, Imports>>,
    possible_sources: OnceLock<Vec<FileId>>,
}

fn last_part(path: &[u8]) -> &[u8] {
    path.rsplit(|byte| b"/\\".contains(byte))
        .next()
        .unwrap_or(path)
}

impl Snapshot {
    /// The files that a search for source reads. It reports only those that are source.
    pub fn possible_sources(&self) -> &[FileId] {
        self.importers.possible_sources.get_or_init(|| {
            let folder = |file| {
                let path = self.path(file).as_bytes();
                &path[..path.len() - last_part(path).len()]
            };
            // A folder of data is not read to see whether it holds scripts.
            let is_named = |file| {
                self.type_by_path(file)
                    .is_some_and(|own| !own.needs_importer)
            };
            let (mut files, unsure): (Vec<FileId>, Vec<FileId>) = self
                .ids()
                .filter(|&file| self.has_type(file))
                .partition(|&file| {
                    is_named(file) || self.entry(file).is_executable() == Some(true)
                });
            for (own, others) in unsure.into_iter().into_group_map_by(|&file| folder(file)) {
                let is_beside = |file| folder(file) == own && is_named(file);
                if others.len() <= MOST_TABLES || self.under(own).any(is_beside) {
                    files.extend(others);
                }
            }
            files.sort_unstable();
            files
        })
    }

    /// The files with an import whose path ends as this one's does. It may search on all cores, so
    /// no lock may be held.
    pub fn possible_importers(&self, file: FileId) -> Vec<FileId> {
        let path = self.path(file).as_bytes();
        let name = last_part(path);
        let is_it = |written: &[u8]| {
            let parts = written.rsplit(|byte| b"/\\".contains(byte));
            let mut parts = parts.take_while(|part| !part.starts_with(b".") && !part.is_empty());
            let mut own = path.rsplit_str("/");
            parts.all(|part| own.next() == Some(part))
        };
        let imports = self.imports_named(name).into_iter();
        imports
            .filter(|(other, written)| *other != file && is_it(written))
            .map(|(other, _)| other)
            .dedup()
            .collect()
    }

    fn imports_named(&self, name: &[u8]) -> Imports {
        let Importers {
            searches, by_name, ..
        } = &*self.importers;
        if by_name.get().is_none() && searches.fetch_add(1, Ordering::Relaxed) < MOST_SEARCHES {
            let words = Words::new([name.to_str_lossy()]);
            let holders = self.possible_holders(&words, self.possible_sources());
            return self.imports_of(&holders, |path| last_part(path) == name);
        }
        if by_name.get().is_none() {
            let all = self
                .imports_of(self.possible_sources(), |_| true)
                .into_iter();
            _ = by_name.set(
                all.into_group_map_by(|(_, path)| Box::from(last_part(path)))
                    .into_iter()
                    .collect(),
            );
        }
        by_name
            .get()
            .and_then(|all| all.get(name))
            .cloned()
            .unwrap_or_default()
    }

    /// Each blob is read for this only once, whichever snapshots ask.
    fn imports_of(&self, files: &[FileId], is_wanted: impl Fn(&[u8]) -> bool + Sync) -> Imports {
        let blob = |file: FileId| self.store.blob(self.blob(file));
        let of_file = |&file: &FileId| {
            let imported_paths = self.file_type(file)?.imported_paths?;
            let in_text = |text: &[u8]| imported_paths(text).into_iter().map(Box::from).collect();
            let read = || self.with_text(file, in_text).unwrap_or_default();
            let blob = blob(file);
            let wanted = blob
                .imported_paths
                .get_or_init(read)
                .iter()
                .filter(|path| is_wanted(path));
            Some(wanted.map(|path| (file, path.clone())).collect_vec())
        };
        // Both sides of a change may ask at once. They share the reading, and wait only afterwards.
        files
            .par_iter()
            .filter(|&&file| !blob(file).is_claimed.swap(true, Ordering::Relaxed))
            .for_each(|file| _ = of_file(file));
        files
            .par_iter()
            .filter_map(of_file)
            .flatten_iter()
            .collect()
    }

    /// True if a file that is source by its name imports this one, directly or through others.
    pub(super) fn has_source_importer(&self, file: FileId) -> bool {
        let (mut pending, mut seen) = (vec![file], FxHashSet::default());
        while let Some(imported) = pending.pop() {
            for importer in self.possible_importers(imported) {
                if self.is_named_as_source(importer) {
                    return true;
                }
                pending.extend(seen.insert(importer).then_some(importer));
            }
        }
        false
    }
}
