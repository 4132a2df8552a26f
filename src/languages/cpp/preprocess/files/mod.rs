//! The facts of each file on its own, read when they are first asked for.

mod digest;
mod macro_entries;
mod parse_cache;
mod store;

pub use digest::outer_names;
pub use macro_entries::{MAX_EARLIER, MacroEntry};
pub use store::warm_up_parser;

use std::sync::{Arc, OnceLock};

use bstr::ByteSlice;

use super::part::{ItemRef, Part};
use super::table::Table;
use crate::languages::cpp::file_types;
use crate::languages::cpp::syntax::{Dialect, Tier};
use crate::model::{FileId, ItemId};
use crate::snapshot::{PerFile, Snapshot};
use digest::Digest;
use store::{BlobFacts, FactStore};

pub struct Files {
    pub snapshot: Arc<Snapshot>,
    store: Arc<FactStore>,
    opened: PerFile<Opened>,
    digests: Arc<PerFile<Option<Arc<Digest>>>>,
    has_c_files: bool,
    /// The macros of the files whose digests were asked for.
    pub(super) macro_table: Arc<Table>,
}

struct Opened {
    blob: Arc<BlobFacts>,
    part: OnceLock<Option<Part>>,
}

impl Files {
    pub fn new(snapshot: Arc<Snapshot>) -> Files {
        let is_c = |file| file_types::dialect(snapshot.file_type(file)) == Some(Dialect::C);
        Files {
            store: snapshot.store.shared(),
            opened: PerFile::new(snapshot.ids().len() + 1),
            digests: Arc::new(PerFile::new(snapshot.ids().len() + 1)),
            has_c_files: snapshot.ids().any(is_c),
            macro_table: Arc::default(),
            snapshot,
        }
    }

    pub(super) fn reopen(&self, snapshot: Arc<Snapshot>) -> Files {
        Files {
            digests: self.digests.clone(),
            macro_table: self.macro_table.clone(),
            ..Files::new(snapshot)
        }
    }

    /// The built-in description of the standard library comes after the files of the snapshot.
    pub fn standard_library(&self) -> FileId {
        self.snapshot.ids().end
    }

    /// A value for each file, and for the standard library.
    pub(super) fn per_file<T>(&self) -> PerFile<T> {
        PerFile::new(self.snapshot.ids().len() + 1)
    }

    /// A file as it is written. `None` if it cannot be read.
    pub fn read(&self, file: FileId) -> Option<&Part> {
        self.part(file)
            .filter(|part| part.is_builtin || self.snapshot.text(file).is_ok())
    }

    /// As `read`, for a header that a lookup lands in, whose text is seldom needed.
    pub fn part(&self, file: FileId) -> Option<&Part> {
        let opened = self.open(file);
        let read = || {
            let facts = self.store.facts(&opened.blob, &self.snapshot, file)?;
            let path = self.snapshot.path(file).to_str_lossy().into();
            let is_c = facts.skeleton.dialect == Dialect::C && self.has_c_files;
            Some(Part::written(
                file,
                path,
                facts,
                is_c,
                file == self.standard_library(),
            ))
        };
        opened.part.get_or_init(read).as_ref()
    }

    pub fn item(&self, file: FileId, id: ItemId) -> Option<ItemRef<'_>> {
        Some(self.read(file)?.item(id))
    }

    pub fn items(&self, file: FileId) -> impl Iterator<Item = ItemRef<'_>> {
        self.read(file).into_iter().flat_map(Part::items)
    }

    pub fn is_c(&self, file: FileId) -> bool {
        self.read(file).is_some_and(|part| part.is_c)
    }

    /// `None` if the file cannot be read.
    pub(super) fn digest(&self, file: FileId) -> Option<&Digest> {
        let read = || {
            let digest = self
                .store
                .digest(&self.open(file).blob, &self.snapshot, file)?;
            self.macro_table
                .add(file, digest.macros.iter().map(|entry| entry.name));
            Some(digest)
        };
        self.digests.get_or_init(file, read).as_deref()
    }

    pub fn is_readable(&self, file: FileId) -> bool {
        self.digest(file).is_some()
    }

    pub fn length(&self, file: FileId) -> u32 {
        self.digest(file).map_or(0, |digest| digest.length)
    }

    pub fn has_computed_include(&self, file: FileId) -> bool {
        self.digest(file)
            .is_some_and(|digest| digest.has_computed_include)
    }

    /// True if the digest can be had without reading the file.
    pub(super) fn has_digest(&self, file: FileId) -> bool {
        self.digests.get(file).is_some() || self.open(file).blob.has_digest(&self.snapshot, file)
    }

    /// Frees the parsed bodies of a file.
    pub fn finish_with(&self, file: FileId) {
        self.open(file).blob.save(Tier::Body);
    }

    fn open(&self, file: FileId) -> &Opened {
        self.opened.get_or_init(file, || Opened {
            blob: self.store.blob(&self.snapshot, file),
            part: OnceLock::new(),
        })
    }

    /// The container around an item, which for a generated item may be in the file itself.
    pub fn container<'a>(&'a self, item: ItemRef<'a>) -> Option<ItemRef<'a>> {
        match (item.get().parent, &item.part.origin) {
            (Some(parent), _) => Some(item.part.item(parent)),
            (None, Some(origin)) => match origin.host {
                Some(host) if host.parent.is_some() => {
                    Some(self.part(host.file)?.item(host.parent?))
                }
                _ => self.container(self.part(item.part.file)?.item(origin.item)),
            },
            (None, None) => None,
        }
    }

    /// The nearest class or enum around an item that keeps its members to itself.
    pub fn class_around<'a>(&'a self, item: ItemRef<'a>) -> Option<ItemRef<'a>> {
        let containers =
            std::iter::successors(self.container(item), |&inner| self.container(inner));
        containers
            .take_while(|container| container.get().kind.is_type())
            .find(|container| !container.get().transparent)
    }

    pub fn is_member(&self, item: ItemRef, class: ItemRef) -> bool {
        let is_class = |container: &ItemRef| {
            container.id == class.id && std::ptr::eq(container.part, class.part)
        };
        let containers =
            std::iter::successors(self.container(item), |&inner| self.container(inner));
        containers
            .into_iter()
            .find(|container| is_class(container) || !container.get().transparent)
            .is_some_and(|container| is_class(&container))
    }

    pub fn macro_uses_in<'a>(&'a self, class: ItemRef<'a>) -> impl Iterator<Item = ItemRef<'a>> {
        let inside = class
            .part
            .expansions
            .range(class.id + 1..class.get().end)
            .map(move |(&id, _)| class.part.item(id));
        inside.filter(move |&item| self.is_member(item, class))
    }
}
