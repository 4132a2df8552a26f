//! Tells the files that a change takes from another project, or from a generator.

use bstr::ByteSlice;

use super::Snapshot;
use super::conventions::{is_licence, is_vendored};
use crate::git::generated_or_vendored;
use crate::model::FileId;

/// What a generator writes at the top of a file, and how far down that is looked for.
const GENERATED_MARKS: [&str; 3] = ["@generated", "DO NOT EDIT", "is an amalgamation"];
const TOP_BYTES: usize = 1000;

/// True for a file of `new` that differs from `old`, and that is not the project's own writing.
pub fn is_imported(old: &Snapshot, new: &Snapshot, file: FileId) -> bool {
    let path = new.path(file);
    if old
        .find(path)
        .is_some_and(|earlier| old.blob(earlier) == new.blob(file))
    {
        return false;
    }
    let read = |path: &_| new.with_text(new.find(path)?, <[u8]>::to_vec);
    is_vendored(path)
        || comes_with_licence(old, new, path)
        || says_it_is_generated(new, file)
        || !generated_or_vendored(vec![path], read).is_empty()
}

pub fn says_it_is_generated(snapshot: &Snapshot, file: FileId) -> bool {
    let is_marked = |text: &[u8]| {
        let top = &text[..text.len().min(TOP_BYTES)];
        GENERATED_MARKS.iter().any(|mark| top.contains_str(mark))
    };
    snapshot.with_text(file, is_marked) == Some(true)
}

/// True if the change also adds a licence to a folder above the path, other than the top one.
fn comes_with_licence(old: &Snapshot, new: &Snapshot, path: &[u8]) -> bool {
    let mut folders = path.find_iter("/").map(|slash| &path[..=slash]);
    folders.any(|folder| {
        let is_new_licence = |file| {
            let path = new.path(file);
            is_licence(&path[folder.len()..])
                && !new.is_named_as_source(file)
                && old.find(path).is_none()
        };
        old.under(folder).next().is_none() && new.under(folder).any(is_new_licence)
    })
}
