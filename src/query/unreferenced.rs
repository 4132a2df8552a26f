//! `unreferenced`: the definitions that nothing refers to, or may refer to.

use itertools::Itertools;
use rayon::prelude::*;

use super::Scope;
use super::census::Census;
use super::scan::Named;
use crate::index::{FileId, Skipped};

pub struct Report {
    pub symbols: Vec<Unreferenced>,
    /// How many are left out because they are part of the public API.
    pub public: usize,
    /// How many are left out because they hold a place in a layout or a numbering.
    pub placeholders: usize,
    pub skipped: Vec<Skipped>,
}

pub struct Unreferenced {
    pub named: Named,
    pub is_public: bool,
}

pub fn unreferenced(scope: &Scope, public_headers: &[FileId], with_public: bool) -> Report {
    let index = scope.index;
    index.take_survey();
    let included = index.sources().flat_map(|file| index.included(file));
    let files: Vec<FileId> =
        scope.files.iter().chain(&scope.others).copied().chain(included).sorted().dedup().collect();
    let count = |&file: &FileId| Census::of(scope, file, public_headers.binary_search(&file).is_ok());
    let mut census = files.par_iter().with_max_len(1).map(count).reduce(Census::default, Census::merge);

    let defined = std::mem::take(&mut census.defined).into_iter().sorted_by(|one, other| one.site.cmp(&other.site));
    let unused = defined.unique_by(|symbol| symbol.id).filter(|symbol| !census.may_use(symbol));
    let (mut symbols, public): (Vec<_>, Vec<_>) = unused
        .map(|named| Unreferenced { is_public: census.public.contains(&named.id), named })
        .partition(|symbol| with_public || !symbol.is_public);
    let is_held_back =
        |symbol: &mut Unreferenced| scope.kinds.is_empty() && census.placeholders.contains(&symbol.named.id);
    let placeholders = symbols.extract_if(.., is_held_back).count();
    census.skipped.sort();
    Report { symbols, public: public.len(), placeholders, skipped: census.skipped }
}
