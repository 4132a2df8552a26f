//! `unreferenced`: the definitions that nothing refers to, or may refer to.

use bstr::ByteSlice;
use itertools::Itertools;
use rayon::prelude::*;

use super::Scope;
use super::census::Census;
use super::scan::Named;
use crate::index::{FileId, Index, Skipped};

/// Headers in these folders are not the project's interface.
const PRIVATE_FOLDERS: [&str; 14] = [
    "test",
    "tests",
    "testing",
    "unittests",
    "example",
    "examples",
    "samples",
    "benchmarks",
    "third_party",
    "third-party",
    "thirdparty",
    "vendor",
    "external",
    "deps",
];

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

pub fn unreferenced(scope: &Scope, with_public: bool) -> Report {
    let index = scope.index;
    index.take_survey();
    let has_include_folder = index.sources().any(|file| index.path(file).starts_with(b"include/"));
    let included = index.sources().flat_map(|file| index.included(file));
    let files: Vec<FileId> =
        scope.files.iter().chain(&scope.others).copied().chain(included).sorted().dedup().collect();
    let count = |&file: &FileId| Census::of(scope, file, is_public_header(index, file, has_include_folder));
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

fn is_public_header(index: &Index, file: FileId, has_include_folder: bool) -> bool {
    let path = index.path(file);
    let is_private = |folder: &[u8]| PRIVATE_FOLDERS.iter().any(|name| folder.eq_ignore_ascii_case(name.as_bytes()));
    index.is_header(file)
        && if has_include_folder { path.starts_with(b"include/") } else { !path.split_str("/").any(is_private) }
}
