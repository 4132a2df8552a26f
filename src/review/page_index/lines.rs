//! Lines of files, and which of them a declaration has.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use crate::languages::Codebase;
use crate::model::{FileId, Holds, Side, Sides, Site};

/// A line of a file on one side.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Line {
    pub side: Side,
    pub file: FileId,
    pub number: u32,
}

impl Line {
    /// Another line of the same file.
    pub fn at(self, number: u32) -> Line {
        Line { number, ..self }
    }
}

/// A line and a column.
type Position = (u32, u32);

/// Finds the declaration around a site.
pub struct Extents<'i> {
    codebases: Sides<&'i Codebase>,
    /// From where to where each item of a file reaches.
    items: FxHashMap<(Side, FileId), Vec<RangeInclusive<Position>>>,
}

impl<'i> Extents<'i> {
    pub fn new(codebases: Sides<&'i Codebase>) -> Extents<'i> {
        let items = FxHashMap::default();
        Extents { codebases, items }
    }

    /// The lines of the innermost item. A namespace does not count, as it only groups others.
    pub fn around(&mut self, side: Side, file: FileId, site: &Site) -> RangeInclusive<u32> {
        let codebase = self.codebases[side];
        let items = self.items.entry((side, file)).or_insert_with(|| {
            let Ok(text) = codebase.text(file) else {
                return Vec::new();
            };
            let items = codebase.program(file).items(file).into_iter();
            items
                .filter(|item| item.holds != Holds::Declarations && !item.span.is_empty())
                .map(|item| text.position(item.span.start)..=text.position(item.span.end - 1))
                .collect()
        });
        let position = (site.line, site.column);
        match items.iter().rfind(|item| item.contains(&position)) {
            Some(item) => item.start().0..=item.end().0,
            None => site.line..=site.line,
        }
    }
}
