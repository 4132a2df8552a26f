//! Lists every file that differs, and says what kind of difference it has.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Contents, FileChange, FileNote, FileStatus};
use crate::compare::items::Sifted;
use crate::compare::{Comparison, FilePair, NEW, OLD};
use crate::index::Index;

pub fn list(indexes: [&Index; 2], comparison: &Comparison, notes: &[FileNote]) -> Vec<FileChange> {
    let noted: FxHashSet<&str> = notes.iter().map(|note| note.path.as_str()).collect();
    let compared = comparison.sifted.par_iter().map(|sifted| {
        let has_note = noted.contains(sifted.pair.path(indexes).as_str());
        describe(indexes, sifted.pair, if has_note { Contents::Code } else { contents(indexes, sifted) })
    });
    let mut files: Vec<FileChange> = compared.collect();
    for &(pair, contents) in &comparison.uncompared {
        files.push(describe(indexes, pair, contents));
    }
    files.sort_by(|one, other| (one.contents, &one.path).cmp(&(other.contents, &other.path)));
    files
}

fn contents(indexes: [&Index; 2], sifted: &Sifted) -> Contents {
    let [Some(old), Some(new)] = sifted.pair.files else { return Contents::Code };
    if indexes[OLD].blob(old) == indexes[NEW].blob(new) {
        return Contents::Same;
    }
    if sifted.open.iter().any(|items| !items.is_empty()) {
        return Contents::Code;
    }
    // Items do not hold every token, so only the whole text can show that no code changed.
    let (Ok(old), Ok(new)) = (indexes[OLD].read(old), indexes[NEW].read(new)) else { return Contents::Unread };
    let [old, new] = [old, new].map(|part| part.facts.tokens_in(part.facts.text.whole()));
    let is_same_code = old.iter().map(|token| token.text).eq(new.iter().map(|token| token.text));
    if is_same_code { Contents::Comments } else { Contents::Code }
}

fn describe(indexes: [&Index; 2], pair: FilePair, contents: Contents) -> FileChange {
    let path = pair.path(indexes);
    let old_path = pair.files[OLD].map(|file| indexes[OLD].path(file).to_string()).filter(|old| *old != path);
    let status = match pair.files {
        [None, _] => FileStatus::Added,
        [_, None] => FileStatus::Removed,
        _ if old_path.is_some() => FileStatus::Renamed,
        _ => FileStatus::Modified,
    };
    FileChange { path, old_path, status, contents, executable: pair.new_mode(indexes) }
}
