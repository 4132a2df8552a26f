//! Finds the files that differ, and which of them were renamed.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Contents, NEW, OLD, Selection};
use crate::index::{FileId, Index, Skipped};
use crate::lang::hash_tokens;

/// A statement that more files than this share says nothing about where a file went.
const COMMON: usize = 32;

#[derive(Clone, Copy)]
pub struct FilePair {
    pub files: [Option<FileId>; 2],
}

#[derive(Default)]
pub struct Changed {
    /// The source files whose contents or paths differ.
    pub pairs: Vec<FilePair>,
    /// All other files that differ, and why they are not compared.
    pub uncompared: Vec<(FilePair, Contents)>,
    pub submodules: Vec<Skipped>,
    /// The files that are not source: those that went, and those that came or changed.
    pub others: [Vec<FileId>; 2],
}

pub fn changed(indexes: [&Index; 2], selection: &mut Selection) -> Changed {
    let [old, new] = indexes;
    let mut changed = Changed::default();
    let mut alone: [Vec<FileId>; 2] = Default::default();
    for both in old.files().merge_join_by(new.files(), |&one, &other| old.path(one).cmp(new.path(other))) {
        let pair = FilePair { files: both.left_and_right().into() };
        let is_same = matches!(pair.files, [Some(one), Some(other)] if old.blob(one) == new.blob(other));
        if is_same && pair.new_mode(indexes).is_none() {
            continue;
        }
        let (side, file) = pair.latest();
        let (index, path) = (indexes[side], indexes[side].path(file));
        if !selection.included.contains(path) {
            continue;
        }
        let is_source = |side: usize| pair.files[side].is_some_and(|file| indexes[side].is_source(file));
        if !selection.contains(path) {
            changed.uncompared.push((pair, Contents::Excluded));
        } else if is_same {
            changed.uncompared.push((pair, Contents::Same));
        } else if index.is_submodule(file) {
            changed.submodules.extend(index.skipped(file, &[]));
            changed.uncompared.push((pair, Contents::Unread));
        } else if !is_source(NEW) && !is_source(OLD) {
            changed.others[side].push(file);
            changed.uncompared.push((pair, Contents::NotSource));
        } else if pair.files.contains(&None) {
            alone[side].push(file);
        } else {
            changed.pairs.push(pair);
        }
    }
    changed.pairs.extend(pair_renamed(indexes, alone));
    pair_equal(indexes, &mut changed.uncompared);
    changed
}

/// Files that are not read count as renamed only if their contents are the same.
fn pair_equal(indexes: [&Index; 2], files: &mut Vec<(FilePair, Contents)>) {
    let key = |&(pair, contents): &(FilePair, Contents)| {
        let (side, file) = pair.latest();
        (indexes[side].blob(file), contents)
    };
    let removed = files.extract_if(.., |(pair, _)| pair.files[NEW].is_none());
    let mut removed = removed.into_group_map_by(key);
    for file in files.iter_mut().filter(|(pair, _)| pair.files[OLD].is_none()) {
        if let Some((old, _)) = removed.get_mut(&key(file)).and_then(Vec::pop) {
            file.0.files[OLD] = old.files[OLD];
        }
    }
    files.extend(removed.into_values().flatten());
}

/// A file was renamed if half of the smaller of the two is in both. The largest overlap wins.
fn pair_renamed(indexes: [&Index; 2], mut alone: [Vec<FileId>; 2]) -> Vec<FilePair> {
    let mut overlaps: Vec<(usize, bool, [FileId; 2])> = Vec::new();
    if !alone.iter().any(Vec::is_empty) {
        let [gone, came] = [OLD, NEW].map(|side| {
            alone[side].par_iter().map(|&file| (file, statements(indexes[side], file))).collect::<Vec<_>>()
        });
        let holders = gone
            .iter()
            .enumerate()
            .flat_map(|(nth, (_, statements))| statements.keys().map(move |&hash| (hash, nth)))
            .into_group_map();
        let by_blob = gone.iter().enumerate().map(|(nth, &(file, _))| (indexes[OLD].blob(file), nth)).into_group_map();
        let name = |side: usize, file| indexes[side].path(file).rsplit(|&byte| byte == b'/').next();
        for (file, own) in &came {
            let shared = own.iter().flat_map(|(hash, &size)| {
                holders
                    .get(hash)
                    .filter(|files| files.len() <= COMMON)
                    .into_iter()
                    .flatten()
                    .map(move |&nth| (nth, size))
            });
            let mut shared = shared.into_grouping_map().sum();
            shared.extend(
                by_blob
                    .get(&indexes[NEW].blob(*file))
                    .into_iter()
                    .flatten()
                    .take(COMMON)
                    .map(|&nth| (nth, usize::MAX / 4)),
            );
            let alike = shared
                .into_iter()
                .filter(|&(nth, size)| 2 * size >= own.values().sum::<usize>().min(gone[nth].1.values().sum()));
            overlaps.extend(
                alike.map(|(nth, size)| (size, name(OLD, gone[nth].0) == name(NEW, *file), [gone[nth].0, *file])),
            );
        }
    }
    overlaps.sort_unstable_by(|one, other| other.cmp(one));
    let mut pairs = Vec::new();
    for (_, _, files) in overlaps {
        if let [Ok(old), Ok(new)] = [OLD, NEW].map(|side| alone[side].binary_search(&files[side])) {
            pairs.push(FilePair { files: [Some(alone[OLD].remove(old)), Some(alone[NEW].remove(new))] });
        }
    }
    pairs.extend(alone[OLD].iter().map(|&file| FilePair { files: [Some(file), None] }));
    pairs.extend(alone[NEW].iter().map(|&file| FilePair { files: [None, Some(file)] }));
    pairs
}

/// The hash of each distinct statement of a file, with its size in tokens.
fn statements(index: &Index, file: FileId) -> FxHashMap<u64, usize> {
    let statements = index.read(file).map(|part| part.facts.statements(part.facts.text.whole())).unwrap_or_default();
    statements.iter().map(|statement| (hash_tokens(statement), statement.len())).collect()
}

impl FilePair {
    /// False if a side cannot be read. Its symbols are then not reported as gone or new.
    pub fn is_comparable(&self, indexes: [&Index; 2]) -> bool {
        self.unreadable(indexes).is_none()
    }

    pub(super) fn unreadable(&self, indexes: [&Index; 2]) -> Option<Skipped> {
        [NEW, OLD].into_iter().find_map(|side| {
            self.files[side]
                .filter(|&file| indexes[side].read(file).is_err())
                .and_then(|file| indexes[side].skipped(file, &[]))
        })
    }

    /// The side and the file that speak for it: the new one, unless it was removed.
    fn latest(&self) -> (usize, FileId) {
        [NEW, OLD].into_iter().find_map(|side| Some((side, self.files[side]?))).expect("a pair has at least one side")
    }

    pub(super) fn path(&self, indexes: [&Index; 2]) -> String {
        let (side, file) = self.latest();
        indexes[side].path(file).to_string()
    }

    /// Whether it is executable now, if that is known to have changed.
    pub(super) fn new_mode(&self, indexes: [&Index; 2]) -> Option<bool> {
        let is_executable = |side: usize| indexes[side].is_executable(self.files[side]?);
        let (was, is) = (is_executable(OLD)?, is_executable(NEW)?);
        (was != is).then_some(is)
    }
}
