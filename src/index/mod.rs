//! The facts of one snapshot, read on demand, and what only a snapshot can say about them: which
//! files a file sees, what its macros make, and which namespace each item is in.

mod concordance;
mod digest;
mod effects;
mod expansions;
mod includes;
mod library;
mod losses;
mod macros;
mod names;
mod parses;
mod part;
mod placement;
mod platforms;
mod search;
mod survey;
mod table;
mod visibility;
mod words;

use std::sync::{Arc, OnceLock};

use bstr::{BStr, ByteSlice};
use rayon::prelude::*;
use serde::Serialize;

pub use library::Library;
pub use part::{ItemRef, Part};
pub use placement::{Placement, join};
pub use platforms::for_different_systems;
pub use search::{Holders, Search};
pub use words::{Words, is_word_byte};

use crate::git::{BlobId, Entry, Snapshot};
use crate::lang::{Dialect, Language, Problem, Tier};
use digest::Digest;
use library::Blob;
use table::Table;

/// A file's place among the sorted paths of its snapshot.
pub type FileId = u32;

pub struct Index {
    snapshot: Snapshot,
    library: Arc<Library>,
    /// One for each entry, and a last one for the built-in description of the standard library.
    files: Vec<OnceLock<Box<Opened>>>,
    languages: Vec<Option<Language>>,
    has_c_files: bool,
    paths: OnceLock<includes::Paths>,
    survey: OnceLock<survey::Survey>,
    macros: Table,
    names: Table,
}

/// A file that was asked for, from outside or from within.
#[derive(Default)]
struct Opened {
    /// The standard library has none.
    blob: Option<Arc<Blob>>,
    file: OnceLock<Option<File>>,
    part: OnceLock<Option<Part>>,
    is_other_language: OnceLock<bool>,
}

/// A file as other files see it.
struct File {
    digest: Arc<Digest>,
    links: includes::Links,
    sight: visibility::Sight,
    effects: OnceLock<Option<Arc<effects::Effects>>>,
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

impl Skipped {
    fn not_read(path: String, why: &str) -> Skipped {
        Skipped { path, reason: format!("not read: {why}"), line: None }
    }
}

impl Index {
    pub fn new(snapshot: Snapshot, library: Arc<Library>) -> Index {
        let files = (0..=snapshot.entries.len()).map(|_| OnceLock::new()).collect();
        let languages: Vec<_> = snapshot
            .entries
            .par_iter()
            .with_min_len(4096)
            .map(|entry| library.settings.language(entry.path.as_bstr()))
            .collect();
        let has_c_files = languages.contains(&Some(Language::C));
        let (paths, survey, macros, names) = Default::default();
        Index { snapshot, library, files, languages, has_c_files, paths, survey, macros, names }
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
        self.language(file).is_some() && !self.is_other_language(file)
    }

    fn is_other_language(&self, file: FileId) -> bool {
        let look = || self.library.is_other_language(&self.snapshot, self.entry(file));
        self.library.settings.is_fragment(self.path(file)) && *self.open(file).is_other_language.get_or_init(look)
    }

    /// `None` if its mode is not known.
    pub fn is_executable(&self, file: FileId) -> Option<bool> {
        self.entry(file).is_executable()
    }

    pub fn is_submodule(&self, file: FileId) -> bool {
        self.snapshot.entries[file as usize].is_submodule()
    }

    /// Whatever is not a source file of its own can only be read by being included.
    pub fn is_header(&self, file: FileId) -> bool {
        self.language(file).is_none_or(Language::is_header)
    }

    fn language(&self, file: FileId) -> Option<Language> {
        self.languages.get(file as usize).copied().flatten()
    }

    fn entry(&self, file: FileId) -> &Entry {
        &self.snapshot.entries[file as usize]
    }

    /// True if C's rules hold. A header that merely could be C follows them only in a C project.
    pub fn is_c(&self, part: &Part) -> bool {
        part.facts.skeleton.dialect == Dialect::C && self.has_c_files
    }

    /// A file as it is written, or why it cannot be read.
    pub fn read(&self, id: FileId) -> Result<&Part, &str> {
        // Asking for the text shows whether it can be had.
        let part = self.part(id).inspect(|part| _ = part.facts.text.bytes());
        self.blob_record(id).and_then(Blob::failure).map_or(part.ok_or("unreadable"), Err)
    }

    /// As `read`, for a header that a lookup lands in, whose text is seldom needed.
    fn part(&self, id: FileId) -> Option<&Part> {
        let opened = self.open(id);
        let read = || {
            let facts = match &opened.blob {
                Some(blob) => self.library.facts(blob, &self.snapshot, self.entry(id))?,
                None => library::standard_library().0.clone(),
            };
            Some(Part::written(id, self.path(id).to_str_lossy().into(), facts))
        };
        opened.part.get_or_init(read).as_ref()
    }

    /// About how many bytes of code a file has. Its text is not needed for that.
    pub fn weight(&self, file: FileId) -> u32 {
        self.part(file).map_or(0, |part| part.facts.skeleton.length())
    }

    /// The files that the cache spoke for, but that could not be read when their text was needed.
    pub fn lost(&self) -> Vec<Skipped> {
        self.library.lost()
    }

    /// Frees the parsed bodies of a file that is unlikely to be asked for again.
    pub fn finish_with(&self, file: FileId) {
        self.blob_record(file).into_iter().for_each(|blob| blob.save(Tier::Body));
    }

    fn open(&self, id: FileId) -> &Opened {
        self.files[id as usize].get_or_init(|| {
            let language = self.language(id).unwrap_or(Language::Header);
            let blob = self.snapshot.entries.get(id as usize).map(|entry| self.library.blob(entry, language));
            Box::new(Opened { blob, ..Opened::default() })
        })
    }

    fn blob_record(&self, file: FileId) -> Option<&Blob> {
        self.open(file).blob.as_deref()
    }

    /// `None` if it cannot be read.
    fn file(&self, id: FileId) -> Option<&File> {
        let opened = self.open(id);
        let link = || {
            let digest = match &opened.blob {
                Some(blob) => self.library.digest(blob, &self.snapshot, self.entry(id))?,
                None => library::standard_library().1.clone(),
            };
            self.macros.add(id, digest.macros.iter().map(|entry| entry.name));
            let (sight, effects, published) = Default::default();
            Some(File { links: self.link(id, &digest), digest, sight, effects, published })
        };
        opened.file.get_or_init(link).as_ref()
    }

    /// Looks at a file's text, which is not kept unless it was in memory already.
    pub fn with_text<T>(&self, file: FileId, look: impl FnOnce(&[u8]) -> T) -> Option<T> {
        let blob = self.files[file as usize].get().and_then(|opened| opened.blob.as_ref());
        if blob.is_some_and(|blob| blob.is_loaded()) {
            self.read(file).ok().map(|part| look(part.facts.text.bytes()))
        } else {
            self.library.with_text(&self.snapshot, self.entry(file), look).ok()
        }
    }

    /// Names a file that cannot be read, or the first of its problems.
    pub fn skipped(&self, file: FileId, parse_problems: &[Problem]) -> Option<Skipped> {
        let part = match self.read(file) {
            Ok(part) => part,
            Err(why) => return Some(Skipped::not_read(self.path(file).to_string(), why)),
        };
        let expanding = self.effects(file).into_iter().flat_map(|effects| &effects.problems);
        let mut problems = part.facts.skeleton.problems.iter().chain(parse_problems).chain(expanding);
        let first = problems.next()?;
        let others = match problems.count() {
            0 => String::new(),
            count => format!(", and {count} more"),
        };
        let line = part.facts.text.position(first.at).0;
        Some(Skipped {
            path: self.path(file).to_string(),
            reason: format!("partly understood: line {line} has {}{others}", first.cause.describe()),
            line: Some(line),
        })
    }
}
