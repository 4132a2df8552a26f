//! `unreferenced`: the definitions that nothing refers to, or may refer to.

use globset::GlobSet;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::usage::{Definition, Usage};
use super::{Scope, Tests};
use crate::languages::{Codebase, is_matched};
use crate::model::{FileId, Interned, Kind, Site, Skipped, Symbol, Words};
use crate::snapshot::Rounds;

/// So many files are counted at a time.
const BATCH: usize = 128;

pub struct Report {
    pub symbols: Vec<Unreferenced>,
    /// How many are left out because they are part of the public API.
    pub public: usize,
    /// How many are left out because they hold a place in a layout or a numbering.
    pub placeholders: usize,
    /// How many are left out because they are tests or entry points, or other files mention them.
    pub used_outside: usize,
    pub skipped: Vec<Skipped>,
}

pub struct Options {
    pub public_files: FxHashSet<FileId>,
    pub tests: Tests,
    pub entry_points: GlobSet,
    pub with_public: bool,
    pub with_used_outside: bool,
}

pub struct Unreferenced {
    pub name: Interned,
    pub kind: Kind,
    pub site: Site,
    pub is_public: bool,
}

pub fn unreferenced(scope: &Scope, options: &Options) -> Report {
    let mut usage = count_usage(scope, options);
    let mut unused = usage.take_unused();
    let is_public = |symbol: &Definition| usage.public.contains(&symbol.id);
    let public = unused
        .extract_if(.., |symbol| !options.with_public && is_public(symbol))
        .count();
    let is_held_back =
        |symbol: &mut Definition| scope.kinds.is_empty() && usage.placeholders.contains(&symbol.id);
    let placeholders = unused.extract_if(.., is_held_back).count();
    let used_outside = if options.with_used_outside {
        0
    } else {
        drop_used_outside(scope.codebase, &mut unused)
    };
    let listed = |symbol: Definition| Unreferenced {
        is_public: is_public(&symbol),
        name: symbol.name,
        kind: symbol.kind,
        site: scope.codebase.site_at(symbol.file, symbol.position),
    };
    let symbols = unused.into_iter().map(listed).collect();
    usage.skipped.sort();
    Report {
        symbols,
        public,
        placeholders,
        used_outside,
        skipped: usage.skipped,
    }
}

/// That of the whole snapshot, whatever the scope reports on.
fn count_usage(scope: &Scope, options: &Options) -> Usage {
    let codebase = scope.codebase;
    codebase.survey();
    let included = codebase.sources().flat_map(|file| codebase.imported(file));
    let sources = scope.sources().chain(codebase.sources());
    let files = sources.chain(included).sorted().dedup().collect_vec();
    let is_entry = |symbol: &Symbol| {
        options.tests.has(symbol) || is_matched(&options.entry_points, &symbol.name)
    };
    let (mut usage, mut rounds) = (Usage::default(), Rounds::of(codebase, files.len()));
    for batch in files.chunks(BATCH) {
        let codebase = rounds.current();
        let count = |&file: &FileId| {
            let is_public = options.public_files.contains(&file);
            Usage::of(codebase, file, scope, is_public, &is_entry)
        };
        let counted = batch.par_iter().with_max_len(1).map(count);
        usage = usage.merge(counted.reduce(Usage::default, Usage::merge));
    }
    usage
}

/// Returns how many there were.
fn drop_used_outside(codebase: &Codebase, symbols: &mut Vec<Definition>) -> usize {
    // A script cannot reach a member by its word alone, and has words of its own such as `size`.
    let nameable = symbols.iter().filter(|symbol| !symbol.is_member);
    let words = Words::new(nameable.map(|symbol| symbol.word));
    let mentions = codebase.search_any(&words, &codebase.build_files());
    // The uses in a script of the symbol's own language have been counted.
    let is_read = |file, symbol: &Definition| {
        let language = codebase.language(symbol.file).name();
        codebase.is_in(file, language) && codebase.is_named_as_source(file)
    };
    let is_used = |symbol: &mut Definition| {
        let mut mentioners = mentions.of(&symbol.word).iter();
        symbol.is_entry
            || (!symbol.is_member
                && mentioners.any(|&file| file != symbol.file && !is_read(file, symbol)))
    };
    symbols.extract_if(.., is_used).count()
}
