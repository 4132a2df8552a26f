//! Questions about one snapshot, and about one symbol's history.
//!
//! `pattern` says what a NAME matches, `scan` finds and resolves its occurrences, and `generated`
//! adds what macros make. `lines` and `xref` are views of those. `unreferenced` is a view of the
//! `census`, and `log` of each commit's comparison. `miss` says what to try when nothing is found.

mod census;
mod generated;
mod implicit;
pub mod lines;
pub mod log;
mod miss;
mod pattern;
mod rows;
mod scan;
pub mod unreferenced;
pub mod xref;

pub use implicit::{is_called_implicitly, is_entry_point};
pub use miss::{Miss, Reason};
pub use pattern::{Pattern, Spelling};
pub use rows::{Role, Row, rows};
pub use scan::Named;

use crate::compare::Selection;
use crate::index::{FileId, Index};
use crate::lang::Kind;

/// Where a query looks, and for which kinds of symbol.
pub struct Scope<'q> {
    index: &'q Index,
    /// The files to report on, sorted.
    files: Vec<FileId>,
    /// The source files that pathspecs and settings leave out.
    others: Vec<FileId>,
    /// None means all.
    kinds: &'q [Kind],
}

impl<'q> Scope<'q> {
    pub fn new(index: &'q Index, selection: &mut Selection, kinds: &'q [Kind]) -> Scope<'q> {
        let (files, mut others): (Vec<FileId>, Vec<FileId>) = index
            .files()
            .filter(|&file| index.is_source(file) || index.is_submodule(file))
            .partition(|&file| selection.contains(index.path(file)));
        others.retain(|&file| index.is_source(file));
        Scope { index, files, others, kinds }
    }

    fn holds(&self, file: FileId) -> bool {
        self.files.binary_search(&file).is_ok()
    }

    fn allows(&self, kind: Kind) -> bool {
        self.kinds.is_empty() || self.kinds.contains(&kind)
    }
}
