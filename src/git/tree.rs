//! Lists a tree object.

use anyhow::Result;
use bstr::{BString, ByteVec};
use gix::ObjectId;
use gix::objs::tree::EntryKind;
use rayon::prelude::*;

use super::snapshot::{BlobId, Content, Entry, Objects};
use super::{Repository, damage};

/// A tree, and its path, which is empty or ends in `/`.
type Folder = (ObjectId, BString);

impl Repository {
    /// Level by level, each on all cores.
    pub(super) fn list_tree(&self, top: Folder) -> Result<Vec<Entry>> {
        let (mut entries, mut level, objects) = (Vec::new(), vec![top], &self.objects);
        while !level.is_empty() {
            let listed = level.into_par_iter().with_min_len(16).map(|folder| list_folder(objects, folder));
            let listed = listed.collect::<Result<Vec<_>>>()?;
            level = Vec::new();
            for (files, folders) in listed {
                entries.extend(files);
                level.extend(folders);
            }
        }
        Ok(entries)
    }
}

fn list_folder(objects: &Objects, (id, folder): Folder) -> Result<(Vec<Entry>, Vec<Folder>)> {
    let damaged = |error: &dyn std::fmt::Display| damage::corrupt(format_args!("the tree of '/{folder}'"), error);
    let tree = damage::find(objects.handle(), id)?.try_into_tree().map_err(|error| damaged(&error))?;
    let (mut files, mut folders) = (Vec::new(), Vec::new());
    for child in tree.iter() {
        let child = child.map_err(|error| damaged(&error))?;
        let mut path = BString::from([folder.as_slice(), child.filename()].concat());
        let blob = BlobId(child.object_id());
        match child.mode().kind() {
            EntryKind::Tree => {
                path.push_byte(b'/');
                folders.push((blob.0, path));
            }
            EntryKind::Link => files.push(Entry::link(path)),
            EntryKind::Commit => files.push(Entry { path, blob, content: Content::Submodule }),
            EntryKind::Blob | EntryKind::BlobExecutable => files.push(Entry { path, blob, content: Content::Object }),
        }
    }
    Ok((files, folders))
}
