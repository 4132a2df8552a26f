//! Lists every file that differs, and says what kind of difference it has.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{FileChange, FileNote, FileStatus};
use crate::compare::files::{new_mode, path_of};
use crate::languages::Codebase;
use crate::model::{Comparison, Contents, FilePair, Sides, Sifted};

pub fn list(
    codebases: Sides<&Codebase>,
    comparison: &Comparison,
    notes: &[FileNote],
) -> Vec<FileChange> {
    let noted: FxHashSet<&str> = notes.iter().map(|note| note.path.as_str()).collect();
    let compared = comparison.sifted.par_iter().map(|sifted| {
        let has_note = noted.contains(path_of(codebases, sifted.pair).as_str());
        describe(
            codebases,
            sifted.pair,
            if has_note {
                Contents::Code
            } else {
                contents(codebases, sifted)
            },
        )
    });
    let mut files: Vec<FileChange> = compared.collect();
    for &(pair, contents) in &comparison.uncompared {
        files.push(describe(codebases, pair, contents));
    }
    files.sort_by(|one, other| (one.contents, &one.path).cmp(&(other.contents, &other.path)));
    files
}

fn contents(codebases: Sides<&Codebase>, sifted: &Sifted) -> Contents {
    let Sides {
        old: Some(old),
        new: Some(new),
    } = sifted.pair
    else {
        return Contents::Code;
    };
    if codebases.old.blob(old) == codebases.new.blob(new) {
        return Contents::Same;
    }
    if sifted.open.iter().any(|items| !items.is_empty()) {
        return Contents::Code;
    }
    // Items do not hold every token, so only the whole text can show that no code changed.
    let (old, new) = (codebases.old.tokens(old), codebases.new.tokens(new));
    let is_same_code = old
        .iter()
        .map(|token| token.text)
        .eq(new.iter().map(|token| token.text));
    if is_same_code {
        Contents::Comments
    } else {
        Contents::Code
    }
}

fn describe(codebases: Sides<&Codebase>, pair: FilePair, contents: Contents) -> FileChange {
    let path = path_of(codebases, pair);
    let old_path = pair
        .old
        .map(|file| codebases.old.path(file).to_string())
        .filter(|old| *old != path);
    let status = match (pair.old, pair.new) {
        (None, _) => FileStatus::Added,
        (_, None) => FileStatus::Removed,
        _ if old_path.is_some() => FileStatus::Renamed,
        _ => FileStatus::Modified,
    };
    FileChange {
        path,
        old_path,
        status,
        contents,
        executable: new_mode(codebases, pair),
    }
}
