//! Finds the definitions that macros make, which stand where their name is not written.

use rustc_hash::FxHashSet;

use super::Scope;
use super::pattern::Pattern;
use super::scan::Scan;
use crate::languages::{Codebase, MacroDefinition};
use crate::model::{FileId, Interned, Words};

/// Through how many macros that use each other a name is followed.
const MAX_NESTING: usize = 4;

impl Scan {
    /// Adds what the macros whose bodies hold the word make of it, and failing that, what pasting
    /// does.
    pub fn with_generated(mut self, scope: &Scope, pattern: &Pattern) -> Scan {
        let generators = std::mem::take(&mut self.generators);
        let scan = self.with([made_by(scope, pattern, generators)]);
        match pattern.plain() {
            Some(word) if scan.symbols().next().is_none() => {
                // The macro may be defined in a file that is not reported on, and used in one that
                // is.
                let words = Words::new([word]);
                let others = scope.codebase.search(&words, &scope.others).any().found;
                let holders =
                    macros_with(scope.codebase, &others, &words).map(|definition| definition.name);
                scan.with([made_by(
                    scope,
                    pattern,
                    holders
                        .chain(pasting_macros(scope.codebase, word))
                        .collect(),
                )])
            }
            _ => scan,
        }
    }
}

/// Scans the uses of these macros, and of the macros that use them.
fn made_by(scope: &Scope, pattern: &Pattern, mut macros: Vec<Interned>) -> Scan {
    let codebase = scope.codebase;
    let sources = codebase.possible_sources();
    let (mut scan, mut seen) = (Scan::default(), FxHashSet::default());
    for _ in 0..MAX_NESTING {
        macros.retain(|&name| seen.insert(name));
        let words = Words::new(macros.iter().map(Interned::as_str));
        let mut files = codebase.search(&words, sources).any().found;
        if files.is_empty() {
            break;
        }
        codebase.by_language(&files, |program, files| program.preload(files));
        macros = macros_with(codebase, &files, &words)
            .map(|definition| definition.name)
            .collect();
        files.retain(|&file| scope.holds(file));
        let uses = |file| {
            let mut items = codebase.program(file).items_with(file, &words);
            items.retain(|&item| codebase.program(file).is_macro_use(file, item));
            items
        };
        scan = scan.with([Scan::of_items(codebase, pattern, &files, uses)]);
    }
    scan
}

/// The macros that paste something to a start of the word that ends in `_`, or to an end that
/// starts so.
fn pasting_macros(codebase: &Codebase, word: &str) -> Vec<Interned> {
    let pieces = word
        .match_indices('_')
        .flat_map(|(at, _)| [&word[..=at], &word[at..]]);
    let words = Words::new(pieces.filter(|piece| piece.len() > 1 && piece.len() < word.len()));
    let files = codebase
        .search(&words, codebase.possible_sources())
        .any()
        .found;

    macros_with(codebase, &files, &words)
        .filter(|definition| definition.pastes)
        .map(|definition| definition.name)
        .collect()
}

fn macros_with(
    codebase: &Codebase,
    files: &[FileId],
    words: &Words,
) -> impl Iterator<Item = MacroDefinition> {
    files.iter().flat_map(move |&file| {
        let program = codebase.program(file);
        program
            .items_with(file, words)
            .into_iter()
            .filter_map(move |item| program.macro_defined_by(file, item))
    })
}
