//! Finds the source files that differ, and which of them were renamed.

use itertools::{EitherOrBoth, Itertools};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::items::Sifted;
use super::{FileNote, NEW, OLD, Selection};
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
    pub pairs: Vec<FilePair>,
    pub submodules: Vec<Skipped>,
    /// The files that are not source: those that went, and those that came or changed.
    pub others: [Vec<FileId>; 2],
}

pub fn changed(indexes: [&Index; 2], selection: &mut Selection) -> Changed {
    let [old, new] = indexes;
    let mut changed = Changed::default();
    let mut alone: [Vec<FileId>; 2] = Default::default();
    for both in old.files().merge_join_by(new.files(), |&one, &other| old.path(one).cmp(new.path(other))) {
        let (side, file) = match both {
            EitherOrBoth::Both(one, other) if old.blob(one) == new.blob(other) => continue,
            EitherOrBoth::Left(file) => (OLD, file),
            EitherOrBoth::Right(file) | EitherOrBoth::Both(_, file) => (NEW, file),
        };
        match both {
            _ if !selection.contains(indexes[side].path(file)) => {}
            _ if indexes[side].is_submodule(file) => changed.submodules.extend(indexes[side].skipped(file, &[])),
            _ if !indexes[side].is_source(file) => changed.others[side].push(file),
            EitherOrBoth::Both(one, other) => changed.pairs.push(FilePair { files: [Some(one), Some(other)] }),
            _ => alone[side].push(file),
        }
    }
    changed.pairs.extend(pair_renamed(indexes, alone));
    changed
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

    pub(super) fn note(&self, indexes: [&Index; 2], sifted: &Sifted) -> Option<FileNote> {
        let files = [self.files[OLD]?, self.files[NEW]?];
        let [old_path, path] = [OLD, NEW].map(|side| indexes[side].path(files[side]).to_string());
        let written = [OLD, NEW].map(|side| {
            indexes[side].includes(files[side]).map(|(include, _)| include.path.as_str()).collect::<Vec<_>>()
        });
        let includes = [OLD, NEW].map(|side| {
            written[side]
                .iter()
                .filter(|path| !written[1 - side].contains(path))
                .map(|path| path.to_string())
                .collect::<Vec<_>>()
        });
        let lines = [OLD, NEW].map(|side| {
            let text = |line| {
                indexes[side]
                    .read(files[side])
                    .map(|part| part.facts.text.line(line).trim_ascii().to_vec())
                    .unwrap_or_default()
            };
            sifted.open[side]
                .iter()
                .filter_map(|open| open.nameless_line)
                .dedup()
                .map(|line| (line, text(line)))
                .collect::<Vec<_>>()
        });
        let is_news = old_path != path
            || includes.iter().any(|paths| !paths.is_empty())
            || lines.iter().any(|lines| !lines.is_empty());
        is_news.then(|| FileNote { old_path: (old_path != path).then_some(old_path), path, includes, lines })
    }
}
