//! Sets aside what changed only in generated and vendored files.

use std::collections::BTreeSet;

use super::Review;
use super::impact::Impact;
use crate::compare::{ConditionChange, FileNote, KeptSymbol};
use crate::model::SymbolChange;

/// The paths of generated and vendored files.
#[derive(Default)]
pub struct Foldable(BTreeSet<String>);

/// A comparison in two: what is listed, and a count of the rest.
pub struct Folding<'c> {
    pub symbols: Vec<&'c SymbolChange>,
    pub conditions: Vec<&'c ConditionChange>,
    pub comments: Vec<&'c KeptSymbol>,
    pub notes: Vec<&'c FileNote>,
    pub folded_symbols: usize,
    pub folded_files: BTreeSet<&'c str>,
}

impl Foldable {
    pub fn new(paths: Vec<String>) -> Foldable {
        Foldable(paths.into_iter().collect())
    }

    /// The files whose uses of a changed symbol were left alone. One that people edit keeps the
    /// symbol in sight.
    pub fn users(traced: &Impact) -> impl Iterator<Item = &str> {
        traced.left_alone().map(|(mention, _)| &*mention.site.path)
    }

    pub fn has(&self, path: &str) -> bool {
        self.0.contains(path)
    }

    /// True if the symbol changed in these files and in no other.
    pub fn holds(&self, symbol: &SymbolChange) -> bool {
        !self.0.is_empty() && places(symbol).iter().all(|&path| self.0.contains(path))
    }

    pub fn split<'c>(&self, review: &'c Review) -> Folding<'c> {
        let Review {
            comparison,
            account,
            impacts,
            ..
        } = review;
        let is_folded = |symbol: &&SymbolChange| {
            self.holds(symbol)
                && impacts
                    .of(symbol)
                    .into_iter()
                    .flat_map(Self::users)
                    .all(|path| self.0.contains(path))
        };
        let (folded, symbols): (Vec<_>, _) = comparison
            .symbols
            .iter()
            .filter(|symbol| symbol.is_listed())
            .partition(is_folded);
        let (folded_notes, notes): (Vec<_>, _) = account
            .notes
            .iter()
            .partition(|note| self.0.contains(&note.path));
        let is_marked = |symbol: &KeptSymbol| self.0.contains(&*symbol.site.path);
        let (folded_conditions, conditions): (Vec<_>, _) = account
            .conditions
            .iter()
            .partition(|change| change.symbols.iter().all(is_marked));
        let (mut folded_kept, comments): (Vec<_>, _) = account
            .comments
            .iter()
            .partition(|symbol| is_marked(symbol));
        folded_kept.extend(
            folded_conditions
                .into_iter()
                .flat_map(|change| &change.symbols),
        );

        let mut folded_files: BTreeSet<&str> =
            folded.iter().flat_map(|symbol| places(symbol)).collect();
        folded_files.extend(folded_notes.iter().map(|note| note.path.as_str()));
        folded_files.extend(folded_kept.iter().map(|symbol| &*symbol.site.path));
        Folding {
            symbols,
            conditions,
            comments,
            notes,
            folded_symbols: folded.len() + folded_kept.len(),
            folded_files,
        }
    }
}

/// The files in which it changed: where it is declared, or if it stayed as it was, where it is
/// referred to.
fn places(symbol: &SymbolChange) -> Vec<&str> {
    let declared = symbol
        .changed_sites()
        .flat_map(|pair| pair.versions.iter().flatten());
    let declared: Vec<&str> = declared.map(|version| &*version.site.path).collect();
    let mentions = symbol
        .references
        .iter()
        .flat_map(|reference| reference.mentions.iter().flatten());
    if !declared.is_empty() {
        declared
    } else if !symbol.references.is_empty() {
        mentions.map(|mention| &*mention.site.path).collect()
    } else {
        symbol.site().map(|site| &*site.path).into_iter().collect()
    }
}
