//! The code behind a page: its lines, what their names mean, and where else those symbols stand.
//!
//! `shown` takes the lines of the excerpts, and `names` resolves every name in them. `symbols` asks
//! `xref` about all that those mean. That brings in more lines, but no more symbols. `code` reads
//! the lines, and `syntax` says how to colour them.

mod code;
mod lines;
mod names;
mod shown;
mod symbols;
mod syntax;

pub use code::{Code, File};
pub use lines::Line;
pub use shown::MOST_LINES;
pub use symbols::{Home, PageSymbol, Rows};
pub use syntax::Syntax;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::Foldable;
use super::excerpts::Excerpt;
use crate::git::Selection;
use crate::languages::Codebase;
use crate::model::{FileId, Side, Sides, Site, Skipped};
use shown::Shown;
use symbols::Symbols;

pub struct PageIndex<'i> {
    pub files: BTreeMap<(Side, FileId), File>,
    pub lines: BTreeMap<Line, Code<'i>>,
    pub symbols: Vec<PageSymbol>,
    /// The lines of each excerpt that reaches over a whole declaration.
    pub wholes: FxHashMap<(Side, Site), RangeInclusive<u32>>,
    /// How many excerpts there was no room for.
    pub left_out: usize,
    pub skipped: Vec<Skipped>,
}

/// References are listed if they are in the files that are `reported` on, and last if they are in
/// `generated` ones.
pub fn build<'i>(
    codebases: Sides<&'i Codebase>,
    excerpts: &[Excerpt],
    reported: Selection,
    generated: &Foldable,
) -> PageIndex<'i> {
    let shown = Shown::take(codebases, excerpts);
    let mut found = Symbols::find(codebases, &shown.lines, reported);
    found.cut(codebases, &shown.lines, generated);
    let (files, lines) = code::read(codebases, &shown, &found);
    super::once_each(&mut found.skipped);
    PageIndex {
        files,
        lines,
        symbols: found.symbols,
        wholes: shown.wholes,
        left_out: shown.left_out,
        skipped: found.skipped,
    }
}
