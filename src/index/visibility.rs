//! What each file can see: what it includes, and for a header, what its includers do.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use bstr::ByteSlice;
use rustc_hash::FxHashSet;

use super::includes::split;
use super::platforms::Systems;
use super::{FileId, Index};
use crate::progress;

/// How many of a header's neighbours are searched for a file that includes it.
const HOST_CANDIDATES: usize = 48;

/// How many includers up a header may borrow names from.
const HOST_DEPTH: usize = 3;

#[derive(Default)]
pub(super) struct Sight {
    own: OnceLock<Box<[FileId]>>,
    from_hosts: OnceLock<Box<[FileId]>>,
    host: OnceLock<Option<FileId>>,
    is_preloaded: AtomicBool,
}

impl Index {
    /// The files that every build of this one includes.
    pub fn always_included(&self, from: FileId) -> FxHashSet<FileId> {
        let (mut pending, mut seen) = (vec![from], FxHashSet::default());
        while let Some(file) = pending.pop() {
            let certain = self.edges(file).iter().filter(|edge| edge.is_certain);
            pending.extend(certain.map(|edge| edge.target).filter(|&target| seen.insert(target)));
        }
        seen
    }

    /// A file and all that it includes, sorted.
    pub fn visible(&self, file: FileId) -> &[FileId] {
        let reach = || self.reach(vec![file, self.standard_library()]);
        self.file(file).map_or(&[], |found| found.sight.own.get_or_init(reach))
    }

    /// For a header, also what a file that includes it can see. Some are valid only when included.
    pub fn visible_from_hosts(&self, file: FileId) -> &[FileId] {
        let host = |&header: &FileId| *self.file(header)?.sight.host.get_or_init(|| self.host(header));
        let hosts =
            || std::iter::successors(Some(file), host).take(HOST_DEPTH + 1).chain([self.standard_library()]).collect();
        match self.file(file) {
            Some(found) if self.is_header(file) => found.sight.from_hosts.get_or_init(|| self.reach(hosts())),
            _ => self.visible(file),
        }
    }

    /// What the first of these files includes through any of them. An `#if` is taken to keep another
    /// system's headers from it.
    fn reach(&self, mut pending: Vec<FileId>) -> Box<[FileId]> {
        let systems = Systems::of(self.path(pending[0]));
        let mut seen = vec![0u64; self.files.len().div_ceil(64)];
        let mut is_new = |file: FileId| {
            let (word, bit) = (&mut seen[file as usize / 64], 1 << (file % 64));
            std::mem::replace(word, *word | bit) & bit == 0
        };
        pending.retain(|&file| is_new(file));
        while let Some(file) = pending.pop() {
            let edges = self.edges(file).iter().filter(|edge| edge.systems.overlap(systems));
            pending.extend(edges.map(|edge| edge.target).filter(|&target| is_new(target)));
        }
        let mut files = Vec::with_capacity(seen.iter().map(|word| word.count_ones() as usize).sum());
        for (nth, mut word) in (0..).zip(seen) {
            while word != 0 {
                files.push(nth * 64 + word.trailing_zeros());
                word &= word - 1;
            }
        }
        files.into()
    }

    /// A nearby file that includes this header. Searching the whole snapshot would make every
    /// change cost as much as the repository is large.
    fn host(&self, header: FileId) -> Option<FileId> {
        if !self.is_header(header) || header == self.standard_library() {
            return None;
        }
        let path = self.path(header);
        let (folder, name) = split(path);
        let outer = split(folder.strip_suffix(b"/").unwrap_or(folder)).0;
        let first = self.snapshot.entries.partition_point(|entry| entry.path.as_slice() < outer) as FileId;
        let neighbours = (first..self.standard_library()).take_while(|&file| self.path(file).starts_with(outer));
        let mut candidates: Vec<FileId> = neighbours
            .filter(|&file| {
                file != header && [folder, outer].contains(&split(self.path(file)).0) && self.is_source(file)
            })
            .collect();
        let stem = |path: &[u8]| split(path).1.split(|byte| b".-".contains(byte)).next().unwrap_or_default().to_vec();
        let (own_stem, folder_name) = (stem(path), stem(folder.strip_suffix(b"/").unwrap_or(folder)));
        candidates.sort_by_cached_key(|&file| {
            let other = self.path(file);
            (
                !own_stem.starts_with(&stem(other)),
                stem(other) != folder_name,
                split(other).0 != folder,
                !self.is_header(file),
                file.abs_diff(header),
            )
        });
        let is_host = |&file: &FileId| {
            let may_include =
                self.has_digest(file) || self.with_text(file, |text| text.contains_str(name)) == Some(true);
            may_include && self.included(file).any(|target| target == header)
        };
        candidates.into_iter().take(HOST_CANDIDATES).find(is_host)
    }

    fn has_digest(&self, file: FileId) -> bool {
        self.blob_record(file).is_some_and(|blob| self.library.has_digest(blob))
    }

    /// Reads these files and all that they include, on all cores.
    pub fn preload(&self, files: impl IntoIterator<Item = FileId> + Send) {
        fn visit<'s>(index: &'s Index, file: FileId, scope: &rayon::Scope<'s>) {
            let known = index.files[file as usize].get().and_then(|opened| opened.file.get()?.as_ref());
            if known.is_some_and(|found| found.sight.is_preloaded.load(Ordering::Relaxed)) {
                return;
            }
            progress::plan(1);
            scope.spawn(move |scope| {
                let found = progress::step(|| index.file(file));
                if found.is_some_and(|found| !found.sight.is_preloaded.swap(true, Ordering::Relaxed)) {
                    index.included(file).for_each(|target| visit(index, target, scope));
                }
            });
        }
        rayon::scope(|scope| files.into_iter().for_each(|file| visit(self, file, scope)));
    }
}
