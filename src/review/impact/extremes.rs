//! The unchanged symbols that gained their first use, or lost their last.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::uses::{self, Use};
use crate::languages::Codebase;
use crate::model::{
    Certainty, Comparison, FileId, Side, Sides, SiteChange, SymbolChange, SymbolId, Words,
};

/// A name that more files than this hold is taken to be in use.
const FEW_FILES: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Extreme {
    LastUse,
    FirstUse,
}

pub fn find(codebases: Sides<&Codebase>, comparison: &Comparison) -> FxHashMap<SymbolId, Extreme> {
    let mut found = FxHashMap::default();
    for (side, change, extreme) in [
        (Side::Old, SiteChange::Added, Extreme::FirstUse),
        (Side::New, SiteChange::Removed, Extreme::LastUse),
    ] {
        let candidates = comparison.symbols.iter().filter(|symbol| {
            let mut references = symbol.references.iter();
            symbol.sites.is_empty()
                && references
                    .all(|one| one.change == change && one.certainty == Certainty::Resolved)
        });
        let changed = comparison.files.iter().filter_map(|pair| pair[side]);
        let unused = unused(
            codebases[side],
            candidates.collect(),
            &changed.collect_vec(),
        );
        found.extend(unused.into_iter().map(|id| (id, extreme)));
    }
    found
}

/// Those of some symbols to which nothing in a snapshot refers.
fn unused(
    codebase: &Codebase,
    mut symbols: Vec<&SymbolChange>,
    changed: &[FileId],
) -> Vec<SymbolId> {
    // Most are used in the changed files, which spares reading all others.
    for is_near in [true, false] {
        if symbols.is_empty() {
            break;
        }
        let files = if is_near {
            changed
        } else {
            codebase.possible_sources()
        };
        let words = Words::new(symbols.iter().map(|symbol| symbol.name.word()));
        let holders = codebase.search(&words, files);
        let is_unused = |symbol: &&SymbolChange| {
            let (word, holders) = (symbol.name.word(), holders.of(symbol.name.word()));
            // What is not resolved may be it: a word in a macro, a member of an unknown type.
            let may_be_it = |used: &Use| {
                !used.is_resolved() || symbol.ids.old.is_some_and(|id| used.may_mean(id))
            };
            let holds_use =
                |&file: &FileId| uses::find(codebase, file, &[word]).0.iter().any(may_be_it);
            holders.len() <= FEW_FILES && !holders.iter().any(holds_use)
        };
        symbols = symbols.into_par_iter().filter(is_unused).collect();
    }
    symbols.iter().filter_map(|symbol| symbol.ids.old).collect()
}
