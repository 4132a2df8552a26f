//! The files of one revision.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use bstr::{BStr, BString, ByteSlice};
use dashmap::DashMap;
use gix::objs::Kind;
use rayon::slice::ParallelSliceMut;
use thread_local::ThreadLocal;

use super::packs::Packs;

/// A larger file that is no source is taken to differ, without being read.
const MAX_HASHED: u64 = 1 << 20;

/// Equal for equal contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BlobId(pub(super) gix::ObjectId);

impl BlobId {
    /// The first bytes, which tell apart all the blobs that one cache will see.
    pub fn prefix(self) -> [u8; 12] {
        std::array::from_fn(|nth| self.0.as_bytes()[nth])
    }

    pub(super) fn of(bytes: &[u8], hash: gix::hash::Kind) -> Result<BlobId, String> {
        gix::objs::compute_hash(hash, Kind::Blob, bytes)
            .map(BlobId)
            .map_err(|error| error.to_string())
    }
}

#[derive(Clone)]
pub struct Entry {
    /// From the top of the snapshot, with `/` between the parts.
    pub path: BString,
    pub blob: BlobId,
    pub(super) content: Content,
}

#[derive(Clone)]
pub(super) enum Content {
    Object {
        is_executable: bool,
    },
    Memory(Arc<[u8]>),
    /// As `Memory`, but compressed.
    Packed(Arc<[u8]>),
    /// No source file, so it is read again only if one includes it.
    Disk(Box<PathBuf>),
    Submodule,
    Unreadable(Arc<str>),
}

impl Entry {
    pub(super) fn unreadable(path: BString, why: &str) -> Entry {
        let blob = BlobId::of(why.as_bytes(), gix::hash::Kind::Sha1)
            .unwrap_or(BlobId(gix::hash::Kind::Sha1.null()));
        Entry {
            path,
            blob,
            content: Content::Unreadable(why.into()),
        }
    }

    pub(super) fn in_memory(
        path: BString,
        bytes: Result<Vec<u8>, String>,
        hash: gix::hash::Kind,
    ) -> Entry {
        match bytes.and_then(|bytes| Ok((BlobId::of(&bytes, hash)?, bytes))) {
            Ok((blob, bytes)) => Entry {
                path,
                blob,
                content: Content::Memory(bytes.into()),
            },
            Err(why) => Entry::unreadable(path, &format!("unreadable: {why}")),
        }
    }

    /// For one of so many files that their bytes would take much room.
    pub(super) fn packed(mut self) -> Entry {
        if let Content::Memory(bytes) = &self.content {
            self.content = Content::Packed(lz4_flex::block::compress_prepend_size(bytes).into());
        }
        self
    }

    pub(super) fn on_disk(path: BString, location: PathBuf, hash: gix::hash::Kind) -> Entry {
        let is_small = location
            .metadata()
            .is_ok_and(|found| found.len() <= MAX_HASHED);
        let blob = is_small
            .then(|| BlobId::of(&std::fs::read(&location).ok()?, hash).ok())
            .flatten();
        let stand_in = Entry::unhashed(path, location);
        Entry {
            blob: blob.unwrap_or(stand_in.blob),
            ..stand_in
        }
    }

    /// A file that is not read unless it is asked for. Its location stands in for its contents.
    pub(super) fn unhashed(path: BString, location: PathBuf) -> Entry {
        let stand_in = Entry::unreadable(path, &location.to_string_lossy());
        Entry {
            content: Content::Disk(Box::new(location)),
            ..stand_in
        }
    }

    /// `target` is the blob that git has for the link. The stand-in differs from it, as a file may
    /// have that blob too.
    pub(super) fn link(path: BString, target: BlobId) -> Entry {
        let link = Entry::unreadable(path, "a symbolic link, which is never followed");
        Entry {
            blob: BlobId::of(target.0.as_bytes(), target.0.kind()).unwrap_or(link.blob),
            ..link
        }
    }

    /// `None` if there is no link at `location`.
    pub(super) fn link_on_disk(
        path: BString,
        location: &Path,
        hash: gix::hash::Kind,
    ) -> Option<Entry> {
        let target = location.read_link().ok()?;
        Some(Entry::link(
            path,
            BlobId::of(target.as_os_str().as_encoded_bytes(), hash).ok()?,
        ))
    }

    /// `None` unless a tree or the index has the file as it is.
    pub fn is_executable(&self) -> Option<bool> {
        match self.content {
            Content::Object { is_executable } => Some(is_executable),
            _ => None,
        }
    }

    /// False if `blob` only stands in for contents that were not read, or that may have changed
    /// since.
    pub fn is_fixed(&self) -> bool {
        matches!(
            self.content,
            Content::Object { .. } | Content::Memory(_) | Content::Packed(_)
        )
    }

    pub fn is_submodule(&self) -> bool {
        matches!(self.content, Content::Submodule)
    }
}

/// The object database, with a handle for each thread.
pub(super) struct Objects {
    shared: gix::ThreadSafeRepository,
    handles: ThreadLocal<gix::Repository>,
    /// The trees and blobs that a merge has made. They are never stored.
    pub(super) made: DashMap<gix::ObjectId, Arc<[u8]>>,
    packs: OnceLock<Packs>,
}

impl Objects {
    pub(super) fn new(shared: gix::ThreadSafeRepository) -> Objects {
        Objects {
            shared,
            handles: ThreadLocal::new(),
            made: DashMap::new(),
            packs: OnceLock::new(),
        }
    }

    pub(super) fn made(&self, id: gix::ObjectId) -> Option<Arc<[u8]>> {
        self.made.get(&id).map(|bytes| bytes.clone())
    }

    /// From now on, many versions of the same trees and files will be read.
    pub(super) fn expect_history(&self) {
        self.packs.get_or_init(|| Packs::open(&self.shared.objects));
    }

    /// An object that can be had without asking gix for it.
    pub(super) fn at_hand(&self, id: gix::ObjectId, kind: Kind) -> Option<Arc<[u8]>> {
        self.made(id).or_else(|| self.packs.get()?.read(id, kind))
    }

    pub(super) fn handle(&self) -> &gix::Repository {
        self.handles.get_or(|| self.shared.to_thread_local())
    }
}

pub struct FileList {
    /// Sorted by path.
    pub entries: Vec<Entry>,
    objects: Option<Arc<Objects>>,
}

impl FileList {
    pub(super) fn new(mut entries: Vec<Entry>, objects: Option<Arc<Objects>>) -> FileList {
        entries.par_sort_by(|one, other| one.path.cmp(&other.path));
        FileList { entries, objects }
    }

    #[cfg(fuzzing)]
    pub fn in_memory(files: std::collections::BTreeMap<&[u8], &[u8]>) -> FileList {
        let entry = |(path, bytes): (&[u8], &[u8])| {
            Entry::in_memory(path.into(), Ok(bytes.into()), gix::hash::Kind::Sha1)
        };
        FileList::new(files.into_iter().map(entry).collect(), None)
    }

    pub fn find(&self, path: &BStr) -> Option<usize> {
        self.entries
            .binary_search_by(|entry| entry.path.as_bstr().cmp(path))
            .ok()
    }

    /// A snapshot of one entry, which can outlive this one.
    pub fn only(&self, entry: &Entry) -> FileList {
        FileList {
            entries: vec![entry.clone()],
            objects: self.objects.clone(),
        }
    }

    /// The same paths, with other contents for those that can be read.
    pub fn edited(&self, edit: impl Fn(&[u8]) -> Vec<u8>) -> FileList {
        let edited = |entry: &Entry| {
            let bytes = self.with_bytes(entry, &edit).ok()?;
            // Git's own hash of the contents would take longer than the edit.
            let digest = xxhash_rust::xxh3::xxh3_128(&bytes).to_le_bytes();
            Some(Entry {
                path: entry.path.clone(),
                blob: BlobId::of(&digest, entry.blob.0.kind()).ok()?,
                content: Content::Memory(bytes.into()),
            })
        };
        let entries = self.entries.iter();
        FileList {
            entries: entries
                .map(|entry| edited(entry).unwrap_or_else(|| entry.clone()))
                .collect(),
            objects: self.objects.clone(),
        }
    }

    /// False for an object that the repository lacks. It reads no contents.
    pub fn has(&self, entry: &Entry) -> bool {
        match (&entry.content, &self.objects) {
            (Content::Object { .. }, Some(objects)) => {
                objects.made.contains_key(&entry.blob.0)
                    || objects.handle().has_object(entry.blob.0)
            }
            _ => true,
        }
    }

    /// An entry's bytes, or why they cannot be had.
    pub fn read(&self, entry: &Entry) -> Result<Vec<u8>, String> {
        self.with_bytes(entry, <[u8]>::to_vec)
    }

    /// As `read`, but in a buffer that the next call uses again.
    pub fn with_bytes<T>(&self, entry: &Entry, look: impl FnOnce(&[u8]) -> T) -> Result<T, String> {
        match (&entry.content, &self.objects) {
            (Content::Object { .. }, Some(objects)) => {
                if let Some(bytes) = objects.at_hand(entry.blob.0, Kind::Blob) {
                    return Ok(look(&bytes));
                }
                super::damage::find(objects.handle(), entry.blob.0)
                    .map(|object| look(&object.data))
                    .map_err(|error| error.to_string())
            }
            (Content::Object { .. }, None) => Err("not in a repository".to_owned()),
            (Content::Memory(bytes), _) => Ok(look(bytes)),
            (Content::Packed(packed), _) => lz4_flex::block::decompress_size_prepended(packed)
                .map(|bytes| look(&bytes))
                .map_err(|error| error.to_string()),
            (Content::Disk(location), _) => std::fs::read(&**location)
                .map(|bytes| look(&bytes))
                .map_err(|error| format!("unreadable: {error}")),
            (Content::Submodule, _) => Err("a submodule, which is not entered".to_owned()),
            (Content::Unreadable(why), _) => Err(why.to_string()),
        }
    }
}
