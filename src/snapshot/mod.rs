//! The files of one revision: their paths, types and texts, and which of them hold a word.
//!
//! Nothing here knows a language. Texts are read when they are first asked for.

mod blobs;
pub mod conventions;
mod imported;
mod importers;
mod losses;
mod per_file;
mod remembering;
mod rounds;
mod search;
mod word_index;

pub use blobs::{BlobStore, SharedFacts};
pub use imported::{is_imported, says_it_is_generated};
pub use losses::Losses;
pub use per_file::PerFile;
pub use rounds::{Reopen, Rounds};
pub use search::{FilesByWord, Search};

use std::sync::atomic::Ordering;
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use bstr::{BStr, ByteSlice};
use rayon::prelude::*;

use crate::git::{BlobId, Entry, FileList};
use crate::model::{
    FileId, FilePair, FileType, Interned, LanguageName, Mention, Name, Place, ReferenceRole, Side,
    Sides, Site, Skipped, Span, Text, is_word_byte,
};
use blobs::Blob;
use importers::Importers;

/// A run often searches several times, so the texts that it only looks at are kept up to this size.
const SEARCHED_BYTES: usize = 48 << 20;

pub struct Snapshot {
    list: Arc<FileList>,
    pub store: Arc<BlobStore>,
    /// By the path alone.
    types: Arc<[Option<&'static FileType>]>,
    script_type: ScriptType,
    opened: PerFile<Opened>,
    natures: Arc<PerFile<Nature>>,
    importers: Arc<Importers>,
}

/// Tells a file's type from its first line.
type ScriptType = fn(&[u8]) -> Option<&'static FileType>;

/// A file that was asked for.
struct Opened {
    path: Arc<str>,
    blob: Arc<Blob>,
}

/// What a file is, where its path does not say.
#[derive(Default)]
struct Nature {
    script_type: OnceLock<Option<&'static FileType>>,
    is_foreign: OnceLock<bool>,
    has_importer: OnceLock<bool>,
}

impl Snapshot {
    pub fn new(
        list: FileList,
        store: Arc<BlobStore>,
        type_of: impl Fn(&BStr) -> Option<&'static FileType> + Sync,
        script_type: ScriptType,
    ) -> Snapshot {
        let types: Vec<_> = list
            .entries
            .par_iter()
            .with_min_len(4096)
            .map(|entry| type_of(entry.path.as_bstr()))
            .collect();
        Snapshot {
            opened: PerFile::new(list.entries.len()),
            natures: Arc::new(PerFile::new(list.entries.len())),
            importers: Arc::default(),
            list: Arc::new(list),
            store,
            types: types.into(),
            script_type,
        }
    }

    /// A copy that keeps its texts in another store.
    pub fn reopen(&self, store: &Arc<BlobStore>) -> Snapshot {
        Snapshot {
            list: self.list.clone(),
            store: store.clone(),
            types: self.types.clone(),
            script_type: self.script_type,
            opened: PerFile::new(self.types.len()),
            natures: self.natures.clone(),
            importers: self.importers.clone(),
        }
    }

    /// All files. A language may use the ids after these for what it has built in.
    pub fn ids(&self) -> std::ops::Range<FileId> {
        0..self.types.len() as FileId
    }

    /// It may read the whole snapshot. For a search, `possible_sources` will do.
    pub fn sources(&self) -> impl Iterator<Item = FileId> {
        self.ids().filter(|&file| self.is_source(file))
    }

    pub fn sources_of(&self, language: LanguageName) -> impl Iterator<Item = FileId> {
        self.sources()
            .filter(move |&file| self.is_in(file, language))
    }

    pub fn is_in(&self, file: FileId, language: LanguageName) -> bool {
        self.file_type(file)
            .is_some_and(|file_type| file_type.language == language)
    }

    pub fn find(&self, path: &(impl AsRef<[u8]> + ?Sized)) -> Option<FileId> {
        self.list
            .find(path.as_ref().as_bstr())
            .map(|position| position as FileId)
    }

    /// The files whose paths start so.
    pub fn under(&self, folder: &[u8]) -> impl Iterator<Item = FileId> {
        let first = self
            .list
            .entries
            .partition_point(|entry| entry.path.as_slice() < folder);
        (first as FileId..self.ids().end)
            .take_while(move |&file| self.path(file).starts_with(folder))
    }

    /// Scripts, templates, code in other languages, and whatever else is neither source nor prose.
    pub fn build_files(&self) -> Vec<FileId> {
        let is_build_file = |&file: &FileId| {
            let by_path = self.type_by_path(file);
            by_path.is_none_or(|own| own.needs_importer || own.is_script)
                && !conventions::is_prose(self.path(file))
        };
        self.ids().filter(is_build_file).collect()
    }

    pub fn entry(&self, file: FileId) -> &Entry {
        &self.list.entries[file as usize]
    }

    pub fn path(&self, file: FileId) -> &BStr {
        self.list
            .entries
            .get(file as usize)
            .map_or("<standard library>".into(), |entry| entry.path.as_bstr())
    }

    pub fn blob(&self, file: FileId) -> BlobId {
        self.entry(file).blob
    }

    pub fn is_submodule(&self, file: FileId) -> bool {
        self.entry(file).is_submodule()
    }

    /// What its path says that it is. If that says nothing, it may be a script.
    pub fn file_type(&self, file: FileId) -> Option<&'static FileType> {
        let by_path = self.type_by_path(file)?;
        let name = || self.path(file).rsplit_str("/").next().unwrap_or_default();
        if !by_path.needs_importer || name().contains(&b'.') {
            return Some(by_path);
        }
        let by_first_line = || {
            let first_line = |text: &[u8]| {
                let line = text.lines().next().filter(|line| line.starts_with(b"#!"));
                line.unwrap_or_default().to_vec()
            };
            let line = self.remembered(file, "first line", || self.with_text(file, first_line))?;
            (self.script_type)(&line)
        };
        let known = &self.nature(file).script_type;
        known.get_or_init(by_first_line).or(Some(by_path))
    }

    /// False if its path alone says that it is no source.
    pub fn has_type(&self, file: FileId) -> bool {
        self.type_by_path(file).is_some()
    }

    fn type_by_path(&self, file: FileId) -> Option<&'static FileType> {
        *self.types.get(file as usize)?
    }

    /// True if it belongs to a language. That holds for a file that cannot be read too, so that
    /// reports name it with the reason.
    pub fn is_source(&self, file: FileId) -> bool {
        if !self.may_be_source(file) {
            return false;
        }
        if !self.needs_importer(file) {
            return true;
        }
        // Not `get_or_init`: the search runs other tasks on this thread, which may ask the same.
        let known = &self.nature(file).has_importer;
        known.get().copied().unwrap_or_else(|| {
            let has_importer = self.has_source_importer(file);
            *known.get_or_init(|| has_importer)
        })
    }

    /// True if its name is that of a source file.
    pub fn is_named_as_source(&self, file: FileId) -> bool {
        self.file_type(file)
            .is_some_and(|file_type| !file_type.needs_importer)
    }

    fn needs_importer(&self, file: FileId) -> bool {
        self.file_type(file)
            .is_some_and(|file_type| file_type.needs_importer)
    }

    /// As `is_source`, but it reads no other file.
    pub fn may_be_source(&self, file: FileId) -> bool {
        let Some(file_type) = self.file_type(file) else {
            return false;
        };
        if file_type.needs_importer && self.is_submodule(file) {
            return false;
        }
        let Some(is_foreign) = file_type.is_foreign else {
            return true;
        };
        let path = self.path(file);
        let look = || self.with_text(file, |text| is_foreign(path, text));
        !*self
            .nature(file)
            .is_foreign
            .get_or_init(|| self.remembered(file, ("foreign", path), look) == Some(true))
    }

    /// Whatever is not a source file of its own can only be read by being included.
    pub fn is_header(&self, file: FileId) -> bool {
        self.file_type(file)
            .is_none_or(|file_type| file_type.is_header)
    }

    /// A file's text, which is then kept, or why it cannot be read.
    pub fn text(&self, file: FileId) -> Result<&Arc<Text>, &str> {
        if !self.ids().contains(&file) {
            return Err("built in");
        }
        let blob = &self.open(file).blob;
        let keep = |bytes: &[u8]| {
            self.store.hold(bytes.len());
            bytes.to_vec()
        };
        let text = blob.text(|| self.read(file, keep));
        if let Err(why) = text
            && blob.is_recalled.load(Ordering::Relaxed)
        {
            self.store.losses.add(self.entry(file), why);
        }
        text
    }

    /// As `text`, for a file whose length is known: it is read only if its bytes are asked for.
    pub fn text_on_demand(&self, file: FileId, length: usize) -> Option<&Arc<Text>> {
        let blob = &self.open(file).blob;
        if !blob.is_loaded() {
            self.store.hold(length);
        }
        blob.text_on_demand(self.list.only(self.entry(file)), length, &self.store.losses)
    }

    /// Looks at a file's text, which is kept only while few others are.
    pub fn with_text<T>(&self, file: FileId, look: impl FnOnce(&[u8]) -> T) -> Option<T> {
        self.try_with_text(file, look).ok()
    }

    fn try_with_text<T>(&self, file: FileId, look: impl FnOnce(&[u8]) -> T) -> Result<T, String> {
        let is_loaded = |opened: &Opened| opened.blob.is_loaded();
        if self.store.held_bytes() < SEARCHED_BYTES || self.opened.get(file).is_some_and(is_loaded)
        {
            Ok(look(self.text(file)?.bytes()))
        } else {
            self.read(file, look)
        }
    }

    /// `None` if the file can be read.
    pub fn unreadable(&self, file: FileId) -> Option<Skipped> {
        let why = self.try_with_text(file, |_| ()).err()?;
        Some(Skipped::not_read(self.path(file).to_string(), &why))
    }

    /// The line and column of an offset.
    pub fn position(&self, file: FileId, at: u32) -> (u32, u32) {
        self.text(file).map_or((1, 1), |text| text.position(at))
    }

    pub fn site(&self, file: FileId, at: u32) -> Site {
        self.site_at(file, self.position(file, at))
    }

    pub fn site_at(&self, file: FileId, (line, column): (u32, u32)) -> Site {
        Site {
            path: self.open(file).path.clone(),
            line,
            column,
        }
    }

    /// The name at an offset, or the word that stands for it there.
    pub fn word_at(&self, file: FileId, at: u32, name: &str) -> Span {
        let rest = self
            .text(file)
            .map_or(&[][..], |text| &text.bytes()[at as usize..]);
        let length = match (rest.strip_prefix(name.as_bytes()), rest) {
            (Some(after), _) if after.first().is_none_or(|&next| !is_word_byte(next)) => name.len(),
            (_, [sigil, b'"', quoted @ ..]) if !is_word_byte(*sigil) => {
                quoted.iter().take_while(|&&byte| byte != b'"').count() + 3
            }
            _ => rest
                .iter()
                .take_while(|&&byte| is_word_byte(byte))
                .count()
                .max(1),
        };
        Span::new(at, at + length as u32)
    }

    pub fn place(&self, file: FileId, at: u32, length: usize) -> Place {
        self.text(file)
            .map(|text| Place::new(text, self.site(file, at), length))
            .unwrap_or_default()
    }

    pub fn mention(
        &self,
        file: FileId,
        at: u32,
        word: Interned,
        role: ReferenceRole,
        within: Option<Name>,
    ) -> Mention {
        let site = self.site(file, at);
        let line = self
            .text(file)
            .map(|text| text.shared_line(site.line))
            .unwrap_or_default();
        Mention {
            site,
            length: word.len(),
            role,
            within,
            line,
        }
    }

    fn open(&self, file: FileId) -> &Opened {
        self.opened.get_or_init(file, || Opened {
            path: self.path(file).to_str_lossy().into(),
            blob: self.store.blob(self.blob(file)),
        })
    }

    fn nature(&self, file: FileId) -> &Nature {
        self.natures.get_or_init(file, Nature::default)
    }

    fn read<T>(&self, file: FileId, look: impl FnOnce(&[u8]) -> T) -> Result<T, String> {
        blobs::read_text(
            &self.list,
            self.entry(file),
            self.store.limits.file_bytes,
            look,
        )
    }
}

/// Names a side of a pair of files that cannot be read. Its symbols must not seem gone or new.
pub fn unreadable_side(snapshots: Sides<&Snapshot>, files: FilePair) -> Option<Skipped> {
    [Side::New, Side::Old]
        .into_iter()
        .find_map(|side| snapshots[side].unreadable(files[side]?))
}
