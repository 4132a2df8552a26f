//! Finds the definitions that macros make, which stand where their name is not written.

use bstr::ByteSlice;
use rustc_hash::FxHashSet;

use super::Scope;
use super::pattern::Pattern;
use super::scan::Scan;
use crate::index::{FileId, Index, ItemRef, Words};
use crate::lang::{Interned, ItemKind};

/// Through how many macros that use each other a name is followed.
const MAX_NESTING: usize = 4;

impl Scan {
    /// Adds what the macros whose bodies hold the word make of it, and failing that, what pasting does.
    pub fn with_generated(mut self, scope: &Scope, pattern: &Pattern) -> Scan {
        let generators = std::mem::take(&mut self.generators);
        let scan = self.with([made_by(scope, pattern, generators)]);
        match pattern.plain() {
            Some(word) if scan.symbols().next().is_none() => {
                // The macro may be defined in a file that is not reported on, and used in one that is.
                let words = Words::new([word]);
                let others = scope.index.search(&words, &scope.others).found;
                let holders = macros_with(scope.index, &others, &words).map(|item| item.get().name);
                scan.with([made_by(scope, pattern, holders.chain(pasting_macros(scope.index, word)).collect())])
            }
            _ => scan,
        }
    }
}

/// Scans the uses of these macros, and of the macros that use them.
fn made_by(scope: &Scope, pattern: &Pattern, mut macros: Vec<Interned>) -> Scan {
    let index = scope.index;
    let sources: Vec<FileId> = index.sources().collect();
    let (mut scan, mut seen) = (Scan::default(), FxHashSet::default());
    for _ in 0..MAX_NESTING {
        macros.retain(|&name| seen.insert(name));
        let words = Words::new(macros.iter().map(Interned::as_str));
        let mut files = index.search(&words, &sources).found;
        if files.is_empty() {
            break;
        }
        index.preload(files.iter().copied());
        macros = macros_with(index, &files, &words).map(|item| item.get().name).collect();
        files.retain(|&file| scope.holds(file));
        let uses = |file| {
            let mut items = index.items_with(file, &words);
            items.retain(|item| matches!(item.get().kind, ItemKind::MacroUse { .. }));
            items
        };
        scan = scan.with([Scan::of_items(index, pattern, &files, uses)]);
    }
    scan
}

/// The macros that paste something to a start of the word that ends in `_`, or to an end that starts so.
fn pasting_macros(index: &Index, word: &str) -> Vec<Interned> {
    let pieces = word.match_indices('_').flat_map(|(at, _)| [&word[..=at], &word[at..]]);
    let words = Words::new(pieces.filter(|piece| piece.len() > 1 && piece.len() < word.len()));
    let files = index.search(&words, &index.sources().collect::<Vec<_>>()).found;
    let pastes = |item: &ItemRef| item.part.facts.text.slice(item.get().span).contains_str("##");
    macros_with(index, &files, &words).filter(pastes).map(|item| item.get().name).collect()
}

fn macros_with<'i>(index: &'i Index, files: &[FileId], words: &Words) -> impl Iterator<Item = ItemRef<'i>> {
    let items = files.iter().flat_map(move |&file| index.items_with(file, words));
    items.filter(|item| matches!(item.get().kind, ItemKind::Macro { .. }))
}
