//! The facts of one snapshot, read on demand, and what only a snapshot can say about them: which
//! files a file sees, what its macros make, and which namespace each item is in.

mod expansions;
mod includes;
mod library;
mod macros;
mod names;
mod part;
mod placement;
mod platforms;
mod search;
mod survey;

use std::sync::{Arc, OnceLock};

use bstr::{BStr, ByteSlice};
use dashmap::DashMap;
use rustc_hash::FxBuildHasher;
use serde::Serialize;
use ustr::Ustr;

pub use library::Library;
pub use part::{ItemRef, Part};
pub use placement::{Placement, join};
pub use platforms::for_different_systems;
pub use search::{Holders, Search, Words};

use crate::git::{BlobId, Snapshot};
use crate::lang::{Dialect, Facts, Language, Problem};

/// A file's place among the sorted paths of its snapshot.
pub type FileId = u32;

type Table<T> = DashMap<Ustr, Vec<T>, FxBuildHasher>;

pub struct Index {
    snapshot: Snapshot,
    library: Arc<Library>,
    /// One for each entry, and a last one for the built-in description of the standard library.
    files: Vec<OnceLock<Box<Result<File, String>>>>,
    paths: OnceLock<includes::Paths>,
    has_c_files: OnceLock<bool>,
    survey: OnceLock<survey::Survey>,
    macros: Table<macros::Entry>,
    names: Table<names::Slot>,
}

/// A file that could be read.
struct File {
    part: Part,
    links: includes::Links,
    published: OnceLock<()>,
}

/// A position for people: line and byte column from 1.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, schemars::JsonSchema)]
pub struct Site {
    pub path: Arc<str>,
    pub line: u32,
    pub column: u32,
}

/// A file that was not read, or not fully understood.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, schemars::JsonSchema)]
pub struct Skipped {
    pub path: String,
    pub reason: String,
    /// The first line that was not understood, in a file that was read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
}

impl Index {
    pub fn new(snapshot: Snapshot, library: Arc<Library>) -> Index {
        let files = (0..=snapshot.entries.len()).map(|_| OnceLock::new()).collect();
        Index {
            snapshot,
            library,
            files,
            paths: OnceLock::new(),
            has_c_files: OnceLock::new(),
            survey: OnceLock::new(),
            macros: Table::default(),
            names: Table::default(),
        }
    }

    pub fn files(&self) -> std::ops::Range<FileId> {
        0..self.standard_library()
    }

    pub fn sources(&self) -> impl Iterator<Item = FileId> {
        self.files().filter(|&file| self.is_source(file))
    }

    pub fn standard_library(&self) -> FileId {
        self.snapshot.entries.len() as FileId
    }

    pub fn find(&self, path: &BStr) -> Option<FileId> {
        self.snapshot.find(path).map(|position| position as FileId)
    }

    pub fn path(&self, file: FileId) -> &BStr {
        self.snapshot.entries.get(file as usize).map_or(b"<standard library>".as_bstr(), |entry| entry.path.as_bstr())
    }

    pub fn blob(&self, file: FileId) -> BlobId {
        self.snapshot.entries[file as usize].blob
    }

    pub fn is_source(&self, file: FileId) -> bool {
        self.language(file).is_some()
    }

    pub fn is_submodule(&self, file: FileId) -> bool {
        self.snapshot.entries[file as usize].is_submodule()
    }

    /// Whatever is not a source file of its own can only be read by being included.
    pub fn is_header(&self, file: FileId) -> bool {
        self.language(file).is_none_or(Language::is_header)
    }

    fn language(&self, file: FileId) -> Option<Language> {
        self.library.settings.language(self.path(file))
    }

    /// True if C's rules hold. A header that merely could be C follows them only in a C project.
    pub fn is_c(&self, part: &Part) -> bool {
        let has_c_files = || self.files().any(|file| self.language(file) == Some(Language::C));
        part.facts.skeleton.dialect == Dialect::C && *self.has_c_files.get_or_init(has_c_files)
    }

    /// A file as it is written, or why it cannot be read.
    pub fn read(&self, file: FileId) -> Result<&Part, &str> {
        self.file(file).map(|file| &file.part)
    }

    fn file(&self, id: FileId) -> Result<&File, &str> {
        let file = self.files[id as usize].get_or_init(|| Box::new(self.facts(id).map(|facts| self.load(id, facts))));
        file.as_ref().as_ref().map_err(String::as_str)
    }

    fn facts(&self, file: FileId) -> Result<Arc<Facts>, String> {
        match self.snapshot.entries.get(file as usize) {
            Some(entry) => self.library.facts(&self.snapshot, entry, self.language(file).unwrap_or(Language::Header)),
            None => Ok(library::standard_library()),
        }
    }

    fn load(&self, id: FileId, facts: Arc<Facts>) -> File {
        self.publish_macros(id, &facts);
        File {
            links: self.link(id, &facts),
            part: Part::written(id, self.path(id).to_str_lossy().into(), facts),
            published: OnceLock::new(),
        }
    }

    /// Names a file that cannot be read, or the first of its problems.
    pub fn skipped(&self, file: FileId, parse_problems: &[Problem]) -> Option<Skipped> {
        let path = self.path(file).to_string();
        let part = match self.read(file) {
            Ok(part) => part,
            Err(why) => return Some(Skipped { path, reason: format!("not read: {why}"), line: None }),
        };
        let mut problems = part.facts.skeleton.problems.iter().chain(parse_problems);
        let first = problems.next()?;
        let others = match problems.count() {
            0 => String::new(),
            count => format!(", and {count} more"),
        };
        let line = part.facts.text.position(first.at).0;
        Some(Skipped {
            path,
            reason: format!("partly understood: line {line} has {}{others}", first.cause.describe()),
            line: Some(line),
        })
    }
}
