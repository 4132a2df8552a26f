//! Questions about one snapshot, and about one symbol's history.
//!
//! `pattern` says what a NAME matches, `scan` finds and resolves its occurrences, and `generated`
//! adds what macros make. `lines` and `xref` are views of those. `unreferenced` is a view of the
//! `usage`, and `log` of each commit's comparison. `calls` follows the call graph, and `tests`
//! says which functions are tests. `miss` says what to try when nothing is found. `listing` is
//! all that one file declares and uses.

pub mod calls;
mod forwarded;
mod generated;
pub mod lines;
pub mod listing;
pub mod log;
mod miss;
mod pattern;
mod scan;
mod tests;
pub mod unreferenced;
mod usage;
pub mod xref;

pub use miss::{Miss, MissReason};
pub use pattern::{Pattern, Spelling};
pub use scan::Located;
pub use tests::Tests;

use crate::git::Selection;
use crate::languages::Codebase;
use crate::model::{FileId, Kind};

/// Where a query looks, and for which kinds of symbol.
pub struct Scope<'q> {
    codebase: &'q Codebase,
    /// The files to report on, sorted. It takes a search to tell whether some of them are source, so
    /// that is asked only of those that hold a word.
    files: Vec<FileId>,
    /// Those that pathspecs and settings leave out.
    others: Vec<FileId>,
    /// If empty, all kinds are allowed.
    kinds: &'q [Kind],
}

impl<'q> Scope<'q> {
    pub fn new(codebase: &'q Codebase, selection: &mut Selection, kinds: &'q [Kind]) -> Scope<'q> {
        let (files, others): (Vec<FileId>, Vec<FileId>) = codebase
            .ids()
            .filter(|&file| codebase.has_type(file) || codebase.is_submodule(file))
            .partition(|&file| selection.contains(codebase.path(file)));
        Scope {
            codebase,
            files,
            others,
            kinds,
        }
    }

    /// The source files and submodules to report on. It may read the whole snapshot.
    pub fn sources(&self) -> impl Iterator<Item = FileId> {
        let files = self.files.iter().copied();
        files.filter(|&file| self.codebase.is_source(file) || self.codebase.is_submodule(file))
    }

    fn holds(&self, file: FileId) -> bool {
        self.files.binary_search(&file).is_ok()
    }

    fn allows(&self, kind: Kind) -> bool {
        self.kinds.is_empty() || self.kinds.contains(&kind)
    }
}

/// True if any file of a snapshot declares a name that a pattern matches.
pub fn is_declared(codebase: &Codebase, pattern: &Pattern) -> bool {
    let scan = scan::Scan::of(codebase, pattern, codebase.possible_sources());
    scan.symbols()
        .any(|symbol| pattern.matches_name(&symbol.name))
}
