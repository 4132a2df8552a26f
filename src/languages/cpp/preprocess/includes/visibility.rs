//! What each file can see: what it includes, and for a header, what its includers do.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use bstr::ByteSlice;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Includes, split};
use crate::languages::cpp::preprocess::platforms::Systems;
use crate::model::FileId;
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

impl Includes {
    /// The files that every build of this one includes.
    pub fn always_included(&self, from: FileId) -> FxHashSet<FileId> {
        let (mut pending, mut seen) = (vec![from], FxHashSet::default());
        while let Some(file) = pending.pop() {
            let certain = self.edges(file).iter().filter(|edge| edge.is_certain);
            pending.extend(
                certain
                    .map(|edge| edge.target)
                    .filter(|&target| seen.insert(target)),
            );
        }
        seen
    }

    /// A file and all that it includes, sorted.
    pub fn visible(&self, file: FileId) -> &[FileId] {
        self.sight(file)
            .own
            .get_or_init(|| self.reach(vec![file, self.files.standard_library()]))
    }

    pub fn sees(&self, file: FileId, other: FileId) -> bool {
        self.visible(file).binary_search(&other).is_ok()
    }

    fn sight(&self, file: FileId) -> &Sight {
        self.sights.get_or_init(file, Sight::default)
    }

    /// For a header, also what a file that includes it can see. Some are valid only when included.
    pub fn visible_from_hosts(&self, file: FileId) -> &[FileId] {
        if !self.may_have_host(file) {
            return self.visible(file);
        }
        let host = |&header: &FileId| *self.sight(header).host.get_or_init(|| self.host(header));
        self.sight(file).from_hosts.get_or_init(|| {
            let hosts = std::iter::successors(Some(file), host).take(HOST_DEPTH + 1);
            self.reach(hosts.chain([self.files.standard_library()]).collect())
        })
    }

    /// What a file and some that include it can see.
    pub fn visible_through(&self, file: FileId, includers: &[FileId]) -> Box<[FileId]> {
        let seen = includers
            .iter()
            .flat_map(|&includer| self.visible_from_hosts(includer));
        seen.chain(self.visible(file))
            .copied()
            .sorted_unstable()
            .dedup()
            .collect()
    }

    /// A source file that includes nothing may be included itself.
    fn may_have_host(&self, file: FileId) -> bool {
        file != self.files.standard_library()
            && (self.snapshot.is_header(file) || self.of(file).next().is_none())
    }

    /// What the first of these files includes through any of them. An `#if` is taken to keep
    /// another system's headers from it.
    fn reach(&self, mut pending: Vec<FileId>) -> Box<[FileId]> {
        if !self.files.is_readable(pending[0]) {
            return Box::default();
        }
        let systems = Systems::of(self.snapshot.path(pending[0]));
        let mut seen = vec![0u64; self.snapshot.ids().len() / 64 + 1];
        let mut is_new = |file: FileId| {
            let (word, bit) = (&mut seen[file as usize / 64], 1 << (file % 64));
            std::mem::replace(word, *word | bit) & bit == 0
        };
        pending.retain(|&file| is_new(file));
        while let Some(file) = pending.pop() {
            let edges = self
                .edges(file)
                .iter()
                .filter(|edge| edge.systems.overlap(systems));
            pending.extend(
                edges
                    .map(|edge| edge.target)
                    .filter(|&target| is_new(target)),
            );
        }
        let mut files =
            Vec::with_capacity(seen.iter().map(|word| word.count_ones() as usize).sum());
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
        if !self.may_have_host(header) {
            return None;
        }
        let path = self.snapshot.path(header);
        let (folder, name) = split(path);
        let outer = split(folder.strip_suffix(b"/").unwrap_or(folder)).0;

        let mut candidates: Vec<FileId> = self
            .snapshot
            .under(outer)
            .filter(|&file| {
                file != header
                    && [folder, outer].contains(&split(self.snapshot.path(file)).0)
                    && self.snapshot.file_type(file).is_some()
            })
            .collect();
        let stem = |path: &[u8]| {
            split(path)
                .1
                .split(|byte| b".-".contains(byte))
                .next()
                .unwrap_or_default()
                .to_vec()
        };
        let (own_stem, folder_name) = (
            stem(path),
            stem(folder.strip_suffix(b"/").unwrap_or(folder)),
        );
        candidates.sort_by_cached_key(|&file| {
            let other = self.snapshot.path(file);
            (
                !own_stem.starts_with(&stem(other)),
                stem(other) != folder_name,
                split(other).0 != folder,
                !self.snapshot.is_header(file),
                file.abs_diff(header),
            )
        });
        let is_host = |&file: &FileId| {
            let may_include = self.files.has_digest(file)
                || self
                    .snapshot
                    .with_text(file, |text| text.contains_str(name))
                    == Some(true);
            may_include && self.included(file).any(|target| target == header)
        };
        let near = candidates.into_iter().take(HOST_CANDIDATES);
        near.chain(self.umbrellas(folder)).find(is_host)
    }

    /// The files that are named after a folder or one above it, and stand beside one of those: for
    /// `lib/src/Core/`, such as `lib/Core` and `lib/src.h`.
    fn umbrellas(&self, folder: &[u8]) -> Vec<FileId> {
        let mut umbrellas = Vec::new();
        for end in folder.rfind_iter("/") {
            let (above, name) = split(&folder[..end]);
            for start in above.rfind_iter("/").map(|slash| slash + 1).chain([0]) {
                let stem = [&above[..start], name].concat();
                umbrellas.extend(self.snapshot.find(&stem));
                umbrellas.extend(
                    self.snapshot
                        .under(&[&stem[..], b"."].concat())
                        .collect_vec(),
                );
            }
        }
        umbrellas.retain(|&file| self.snapshot.file_type(file).is_some());
        umbrellas
    }

    /// Reads these files and all that they include, on all cores.
    pub fn preload(&self, files: &[FileId]) {
        rayon::scope(|scope| {
            for &file in files {
                self.preload_in(scope, file);
            }
        });
    }

    fn preload_in<'s>(&'s self, scope: &rayon::Scope<'s>, file: FileId) {
        if self.sight(file).is_preloaded.swap(true, Ordering::Relaxed) {
            return;
        }
        progress::plan(1);
        scope.spawn(move |scope| {
            for edge in progress::step(|| self.edges(file)) {
                self.preload_in(scope, edge.target);
            }
        });
    }
}
