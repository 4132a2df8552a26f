//! Finds included files with no compiler flags, and from them what each file can see.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use bstr::{BStr, BString, ByteSlice};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::hash::BuildHasher;

use super::{FileId, Index, platforms};
use crate::lang::{Facts, Include, is_standard_header};

/// How many of a header's neighbours are searched for a file that includes it.
const HOST_CANDIDATES: usize = 48;

/// How many includers up a header may borrow names from.
const HOST_DEPTH: usize = 3;

/// Where more files than this answer to an include, as one for each processor does, the commonest platform stands for all.
const MAX_ALTERNATIVES: usize = 4;

/// The files of a snapshot by the hash of their last name part.
pub(super) struct Paths(FxHashMap<u64, Vec<FileId>>);

pub(super) struct Links {
    /// For each `#include`, the files that it may mean. None if it is outside the snapshot.
    targets: Vec<Vec<FileId>>,
    /// For each `#include`, whether it stands in an `#if`.
    optional: Vec<bool>,
    visible: OnceLock<Vec<FileId>>,
    visible_from_hosts: OnceLock<Vec<FileId>>,
    preloaded: AtomicBool,
}

fn split(path: &[u8]) -> (&[u8], &[u8]) {
    path.split_at(path.rfind_byte(b'/').map_or(0, |slash| slash + 1))
}

fn shared_folders(one: &[u8], other: &[u8]) -> usize {
    one.iter().zip(other).take_while(|(a, b)| a == b).filter(|(byte, _)| **byte == b'/').count()
}

/// `folder` and `path` joined, with `.` and `..` worked out.
fn normalise(folder: &[u8], path: &[u8]) -> BString {
    let mut parts: Vec<&[u8]> = Vec::new();
    for part in folder.split_str("/").chain(path.split_str("/")) {
        match part {
            b"" | b"." => {}
            b".." => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    bstr::join("/", parts).into()
}

impl Index {
    pub(super) fn link(&self, file: FileId, facts: &Facts) -> Links {
        let targets =
            facts.skeleton.includes.iter().map(|include| self.find_include(self.path(file), include)).collect();
        let optional = facts
            .skeleton
            .includes
            .iter()
            .map(|include| facts.skeleton.branches_at(include.at).next().is_some())
            .collect();
        Links {
            targets,
            optional,
            visible: OnceLock::new(),
            visible_from_hosts: OnceLock::new(),
            preloaded: AtomicBool::new(false),
        }
    }

    /// The files that an include in the file at `from` may mean: the one beside it, or else the
    /// nearest whose path ends so. Several that are equally near are alternatives, one per platform.
    pub fn find_include(&self, from: &BStr, include: &Include) -> Vec<FileId> {
        let beside =
            (!include.angled).then(|| self.find(normalise(split(from).0, include.path.as_bytes()).as_bstr())).flatten();
        if let Some(file) = beside.filter(|&file| self.path(file) != from) {
            return vec![file];
        }
        let ending = normalise(b"", include.path.as_bytes());
        let is_standard = is_standard_header(&include.path);
        let rank = |file: FileId| {
            let root = self
                .path(file)
                .strip_suffix(ending.as_slice())
                .filter(|root| root.is_empty() || root.ends_with(b"/"))?;
            let is_include_folder = root.ends_with(b"include/");
            let may_stand_in = !is_standard || is_include_folder || !include.angled && self.is_source(file);
            let nearness = (
                shared_folders(root, from),
                std::cmp::Reverse(root.find_iter("/").count() - usize::from(is_include_folder)),
            );
            (may_stand_in && self.path(file) != from && !self.is_submodule(file)).then_some(nearness)
        };
        let ranked: Vec<_> =
            self.files_named(split(&ending).1).iter().filter_map(|&file| Some((rank(file)?, file))).collect();
        let best = ranked.iter().map(|&(rank, _)| rank).max();
        let nearest: Vec<FileId> =
            ranked.into_iter().filter(|&(rank, _)| Some(rank) == best).map(|(_, file)| file).collect();
        if nearest.len() <= MAX_ALTERNATIVES {
            return nearest;
        }
        nearest.into_iter().min_by_key(|&file| platforms::rarity(self.path(file))).into_iter().collect()
    }

    fn files_named(&self, name: &[u8]) -> &[FileId] {
        let paths = self.paths.get_or_init(|| {
            let mut by_name: FxHashMap<u64, Vec<FileId>> = FxHashMap::default();
            self.files().for_each(|file| {
                by_name.entry(FxBuildHasher.hash_one(split(self.path(file)).1)).or_default().push(file)
            });
            Paths(by_name)
        });
        paths.0.get(&FxBuildHasher.hash_one(name)).map_or(&[], Vec::as_slice)
    }

    /// Each `#include` of a file, with the files that it may mean.
    pub fn includes(&self, file: FileId) -> impl Iterator<Item = (&Include, &[FileId])> {
        self.file(file)
            .into_iter()
            .flat_map(|file| file.part.facts.skeleton.includes.iter().zip(file.links.targets.iter().map(Vec::as_slice)))
    }

    pub fn included(&self, file: FileId) -> impl Iterator<Item = FileId> {
        self.includes(file).flat_map(|(_, targets)| targets.iter().copied())
    }

    /// True if every build of one file includes the other.
    pub fn always_includes(&self, from: FileId, to: FileId) -> bool {
        let (mut pending, mut seen) = (vec![from], FxHashSet::default());
        while let Some(Ok(file)) = pending.pop().map(|file| self.file(file)) {
            let certain = file
                .links
                .targets
                .iter()
                .zip(&file.links.optional)
                .filter(|(targets, is_optional)| targets.len() == 1 && !**is_optional);
            pending.extend(certain.map(|(targets, _)| targets[0]).filter(|&target| seen.insert(target)));
        }
        seen.contains(&to)
    }

    /// A file and all that it includes, sorted.
    pub fn visible(&self, file: FileId) -> &[FileId] {
        self.file(file)
            .map_or(&[], |found| found.links.visible.get_or_init(|| self.reach(vec![file, self.standard_library()])))
    }

    /// For a header, also what a file that includes it can see. Some are valid only when included.
    pub fn visible_from_hosts(&self, file: FileId) -> &[FileId] {
        let hosts = || {
            std::iter::successors(Some(file), |&header| self.host(header))
                .take(HOST_DEPTH + 1)
                .chain([self.standard_library()])
                .collect()
        };
        match self.file(file) {
            Ok(found) if self.is_header(file) => found.links.visible_from_hosts.get_or_init(|| self.reach(hosts())),
            _ => self.visible(file),
        }
    }

    /// What the first of these files includes through any of them. An `#if` is taken to keep another
    /// system's headers from it.
    fn reach(&self, mut pending: Vec<FileId>) -> Vec<FileId> {
        let root = self.path(pending[0]);
        let mut seen: FxHashSet<FileId> = pending.iter().copied().collect();
        while let Some(file) = pending.pop() {
            let Ok(found) = self.file(file) else { continue };
            for (targets, &is_optional) in found.links.targets.iter().zip(&found.links.optional) {
                let is_for_root =
                    |target: FileId| !is_optional || !platforms::for_different_systems(root, self.path(target));
                pending.extend(targets.iter().copied().filter(|&target| is_for_root(target) && seen.insert(target)));
            }
        }
        let mut files: Vec<FileId> = seen.into_iter().collect();
        files.sort_unstable();
        files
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
        let mentions = |file: FileId| {
            self.library
                .text(&self.snapshot, &self.snapshot.entries[file as usize])
                .is_ok_and(|text| text.contains_str(name))
        };
        let is_host = |file: FileId| {
            (self.files[file as usize].get().is_some() || mentions(file))
                && self.included(file).any(|target| target == header)
        };
        candidates.into_iter().take(HOST_CANDIDATES).find(|&file| is_host(file))
    }

    /// Reads these files and all that they include, on all cores.
    pub fn preload(&self, files: impl IntoIterator<Item = FileId> + Send) {
        fn visit<'s>(index: &'s Index, file: FileId, scope: &rayon::Scope<'s>) {
            if index.file(file).is_ok_and(|found| !found.links.preloaded.swap(true, Ordering::Relaxed)) {
                index.included(file).for_each(|target| scope.spawn(move |scope| visit(index, target, scope)));
            }
        }
        rayon::scope(|scope| files.into_iter().for_each(|file| scope.spawn(move |scope| visit(self, file, scope))));
    }
}
