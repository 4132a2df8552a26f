//! The lines of as many excerpts as a page has room for.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use bstr::ByteSlice;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::lines::{Extents, Line};
use crate::languages::Codebase;
use crate::model::{FileId, Side, Sides, Site};
use crate::review::excerpts::{Coverage, Excerpt};

/// The excerpts may have so many lines in all.
pub const MOST_LINES: usize = 60_000;

#[derive(Default)]
pub struct Shown {
    pub lines: BTreeSet<Line>,
    /// Those of them that stand in lists.
    pub rows: Vec<Line>,
    /// The files of all excerpts, whether there was room or not.
    pub files: BTreeSet<(Side, FileId)>,
    pub wholes: FxHashMap<(Side, Site), RangeInclusive<u32>>,
    pub left_out: usize,
}

impl Shown {
    pub fn take(codebases: Sides<&Codebase>, excerpts: &[Excerpt]) -> Shown {
        let (mut shown, mut extents) = (Shown::default(), Extents::new(codebases));
        for &Excerpt {
            side,
            ref site,
            ref coverage,
        } in excerpts
        {
            let Some(file) = find_file(codebases[side], &site.path) else {
                continue;
            };
            shown.files.insert((side, file));
            let line = Line {
                side,
                file,
                number: site.line,
            };
            let numbers = match coverage {
                Coverage::Row => site.line..=site.line,
                Coverage::Lines(numbers) => numbers.clone(),
                Coverage::Whole => {
                    let numbers = extents.around(side, file, site);
                    shown.wholes.insert((side, site.clone()), numbers.clone());
                    numbers
                }
            };
            let lines = numbers.map(|number| line.at(number));
            let new = lines
                .filter(|line| !shown.lines.contains(line))
                .collect_vec();
            if shown.lines.len() + new.len() > MOST_LINES {
                shown.left_out += 1;
                continue;
            }
            shown.lines.extend(new);
            if matches!(coverage, Coverage::Row) {
                shown.rows.push(line);
            }
        }
        shown
    }
}

/// A site's path has lost the bytes that are not UTF-8.
fn find_file(codebase: &Codebase, path: &str) -> Option<FileId> {
    let is_meant = |&file: &FileId| codebase.path(file).to_str_lossy() == path;
    codebase
        .find(path)
        .or_else(|| codebase.ids().find(is_meant))
}
