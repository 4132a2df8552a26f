//! What a comparison finds.

use std::sync::Arc;

use serde::Serialize;

use super::items::Sifted;
use super::{Contents, FilePair, NEW, OLD};
use crate::index::{FileId, Site, Skipped};
use crate::lang::{ItemId, Kind};
use crate::resolve::{Certainty, SymbolId};

pub struct Comparison {
    pub symbols: Vec<SymbolChange>,
    pub skipped: Vec<Skipped>,
    /// The source files that differ.
    pub files: Vec<FilePair>,
    /// Of the files that differ and are no source, those that the new snapshot has, and those that only the old has.
    pub other_new_files: Vec<FileId>,
    pub other_deleted_files: Vec<FileId>,
    /// For the `Account`: the files that were compared, the others, and the symbols that proved to be no news.
    pub(super) sifted: Vec<Sifted>,
    pub(super) uncompared: Vec<(FilePair, Contents)>,
    pub(super) unchanged: Vec<SymbolChange>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Added,
    Removed,
    Moved,
    Renamed,
    Signature,
    Body,
}

impl Change {
    pub fn word(self) -> &'static str {
        match self {
            Change::Added => "added",
            Change::Removed => "removed",
            Change::Moved => "moved",
            Change::Renamed => "renamed",
            Change::Signature => "signature",
            Change::Body => "body",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum SiteChange {
    Removed,
    Moved,
    Added,
    Modified,
}

pub struct SymbolChange {
    /// The new name, or the old one if it was removed.
    pub name: Arc<str>,
    /// Also set for a member of a renamed class, which is not `Renamed` itself.
    pub old_name: Option<Arc<str>>,
    /// `None` for what is not in the snapshot.
    pub kind: Option<Kind>,
    pub ids: [Option<SymbolId>; 2],
    pub changes: Vec<Change>,
    pub follows_rename: bool,
    pub generated: bool,
    pub local: bool,
    pub is_file_local: bool,
    /// Every definition and declaration that the change touched, equal ones included.
    pub sites: Vec<SitePair>,
    pub references: Vec<ReferenceChange>,
    /// The references that follow its rename.
    pub updated: Vec<Site>,
}

pub struct SitePair {
    pub is_definition: bool,
    /// `None` if nothing about this site itself changed.
    pub change: Option<SiteChange>,
    pub versions: [Option<Arc<Version>>; 2],
}

/// One definition or declaration as one side has it.
pub struct Version {
    pub site: Site,
    pub file: FileId,
    /// The item of the file that holds or generates it.
    pub item: ItemId,
    pub is_file_local: bool,
    /// It stands in the braces of its class.
    pub in_class: bool,
    pub is_virtual: bool,
    /// The fewest and the most arguments of a function or macro.
    pub arity: Option<(usize, usize)>,
    /// Its head on one line.
    pub signature: String,
    /// Its value on one line, if it has a short one.
    pub value: Option<String>,
    /// Its whole lines, and the number of the first.
    pub source: String,
    pub first_line: u32,
}

pub struct ReferenceChange {
    pub change: SiteChange,
    pub certainty: Certainty,
    pub mentions: [Option<Mention>; 2],
    /// It came or went with the whole definition that holds it.
    pub with_holder: bool,
}

/// One reference as one side has it.
#[derive(Clone)]
pub struct Mention {
    pub site: Site,
    pub length: usize,
    /// The symbol that holds it.
    pub within: Option<Arc<str>>,
    pub line: Arc<[u8]>,
}

impl SymbolChange {
    pub(super) fn new(name: Arc<str>, kind: Option<Kind>, ids: [Option<SymbolId>; 2]) -> SymbolChange {
        SymbolChange {
            name,
            old_name: None,
            kind,
            ids,
            changes: Vec::new(),
            follows_rename: false,
            generated: false,
            local: false,
            is_file_local: false,
            sites: Vec::new(),
            references: Vec::new(),
            updated: Vec::new(),
        }
    }

    pub fn has(&self, change: Change) -> bool {
        self.changes.contains(&change)
    }

    /// True if it is listed, or if `check` must know of it.
    pub(super) fn is_news(&self) -> bool {
        self.is_listed() || self.old_name.is_some()
    }

    pub fn is_listed(&self) -> bool {
        !self.changes.is_empty() || !self.references.is_empty() || self.changed_sites().next().is_some()
    }

    pub fn changed_sites(&self) -> impl Iterator<Item = &SitePair> {
        self.sites.iter().filter(|pair| pair.change.is_some())
    }

    pub fn versions(&self, side: usize) -> impl Iterator<Item = &Version> {
        self.sites.iter().filter_map(move |pair| pair.versions[side].as_deref())
    }

    /// The site that speaks for it: a changed one before others, a definition before a declaration.
    pub fn main_site(&self) -> Option<&SitePair> {
        self.sites.iter().min_by_key(|pair| (pair.change.is_none(), !pair.is_definition))
    }

    pub fn site(&self) -> Option<&Site> {
        self.main_site()
            .map(|pair| &pair.latest().site)
            .or_else(|| self.references.first().map(|reference| &reference.latest().site))
    }
}

fn latest<T>(sides: &[Option<T>; 2]) -> &T {
    sides[NEW].as_ref().or(sides[OLD].as_ref()).expect("a change has at least one side")
}

impl SitePair {
    pub fn latest(&self) -> &Version {
        latest(&self.versions).as_ref()
    }
}

impl ReferenceChange {
    pub fn latest(&self) -> &Mention {
        latest(&self.mentions)
    }
}
