//! `unreferenced`: the definitions that nothing refers to, or may refer to.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Scope;
use super::scan::Located;
use super::usage::Usage;
use crate::model::{FileId, Skipped};

pub struct Report {
    pub symbols: Vec<Unreferenced>,
    /// How many are left out because they are part of the public API.
    pub public: usize,
    /// How many are left out because they hold a place in a layout or a numbering.
    pub placeholders: usize,
    pub skipped: Vec<Skipped>,
}

pub struct Unreferenced {
    pub named: Located,
    pub is_public: bool,
}

pub fn unreferenced(scope: &Scope, public_files: &FxHashSet<FileId>, with_public: bool) -> Report {
    let codebase = scope.codebase;
    codebase.survey();
    let included = codebase.sources().flat_map(|file| codebase.imported(file));
    let files: Vec<FileId> = scope
        .files
        .iter()
        .chain(&scope.others)
        .copied()
        .chain(included)
        .sorted()
        .dedup()
        .collect();
    let count = |&file: &FileId| Usage::of(scope, file, public_files.contains(&file));
    let mut usage = files
        .par_iter()
        .with_max_len(1)
        .map(count)
        .reduce(Usage::default, Usage::merge);

    let defined = std::mem::take(&mut usage.defined)
        .into_iter()
        .sorted_by(|one, other| one.site.cmp(&other.site));
    let unused = defined
        .unique_by(|symbol| symbol.id)
        .filter(|symbol| !usage.may_use(symbol));
    let (mut symbols, public): (Vec<_>, Vec<_>) = unused
        .map(|named| Unreferenced {
            is_public: usage.public.contains(&named.id),
            named,
        })
        .partition(|symbol| with_public || !symbol.is_public);
    let is_held_back = |symbol: &mut Unreferenced| {
        scope.kinds.is_empty() && usage.placeholders.contains(&symbol.named.id)
    };
    let placeholders = symbols.extract_if(.., is_held_back).count();
    usage.skipped.sort();
    Report {
        symbols,
        public: public.len(),
        placeholders,
        skipped: usage.skipped,
    }
}
