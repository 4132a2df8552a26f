//! The change under review, as the rules ask about it.

use std::sync::{Arc, OnceLock};

use dashmap::DashMap;
use rustc_hash::FxHashMap;

use super::doubts::Addition;
use crate::compare::{Comparison, NEW, OLD, SymbolChange};
use crate::index::{FileId, Index};

pub struct Change<'c> {
    pub old: &'c Index,
    pub new: &'c Index,
    pub comparison: &'c Comparison,
    /// The old version of each changed source file; none for a new file.
    earlier: FxHashMap<FileId, Option<FileId>>,
    pub(super) additions: OnceLock<Vec<Addition>>,
    pub(super) still_declared: DashMap<String, Arc<OnceLock<bool>>>,
}

pub fn old_name(symbol: &SymbolChange) -> &str {
    symbol.old_name.as_deref().unwrap_or(&symbol.name)
}

impl<'c> Change<'c> {
    pub fn new(indexes: [&'c Index; 2], comparison: &'c Comparison) -> Change<'c> {
        let earlier = comparison.files.iter().filter_map(|pair| Some((pair.files[NEW]?, pair.files[OLD]))).collect();
        Change {
            old: indexes[OLD],
            new: indexes[NEW],
            comparison,
            earlier,
            additions: OnceLock::new(),
            still_declared: DashMap::new(),
        }
    }

    pub fn symbols(&self) -> impl Iterator<Item = &'c SymbolChange> + use<'c> {
        self.comparison.symbols.iter().filter(|symbol| symbol.kind.is_some() && !symbol.local)
    }

    pub fn touches(&self, file: FileId) -> bool {
        self.earlier.contains_key(&file)
    }

    pub fn touched(&self) -> impl Iterator<Item = (FileId, Option<FileId>)> {
        self.earlier.iter().map(|(&file, &old)| (file, old))
    }

    pub fn old_version(&self, file: FileId) -> Option<FileId> {
        self.earlier.get(&file).copied().unwrap_or_else(|| self.old.find(self.new.path(file)))
    }

    /// The files of the new snapshot that declared a symbol before the change or do now.
    pub fn homes(&self, symbol: &SymbolChange) -> Vec<Option<FileId>> {
        let successor = |old: FileId| {
            self.comparison.files.iter().find(|pair| pair.files[OLD] == Some(old)).and_then(|pair| pair.files[NEW])
        };
        symbol
            .versions(OLD)
            .map(|version| successor(version.file))
            .chain(symbol.versions(NEW).map(|version| Some(version.file)))
            .collect()
    }

    /// False if a file certainly cannot see a symbol, which saves parsing it.
    pub fn may_see(&self, file: FileId, homes: &[Option<FileId>]) -> bool {
        let sees = |home: &Option<FileId>| {
            home.is_none_or(|home| {
                home == file
                    || self.new.is_header(home)
                        && (self.new.is_header(file) || self.new.visible(file).binary_search(&home).is_ok())
            })
        };
        self.touches(file) || homes.iter().any(sees)
    }
}
