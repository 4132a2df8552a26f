//! Lists a tree object.

use anyhow::Result;
use bstr::{BString, ByteVec};
use gix::ObjectId;
use gix::objs::tree::EntryKind;

use super::snapshot::{BlobId, Content, Entry};
use super::{Repository, damage};

impl Repository {
    pub(super) fn tree_entries(&self, tree: ObjectId) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        self.list_tree(tree, BString::default(), &mut entries)?;
        Ok(entries)
    }

    /// `folder` is empty or ends in `/`.
    pub(super) fn list_tree(&self, tree: ObjectId, folder: BString, entries: &mut Vec<Entry>) -> Result<()> {
        let mut pending = vec![(tree, folder)];
        while let Some((id, folder)) = pending.pop() {
            let damaged =
                |error: &dyn std::fmt::Display| damage::corrupt(format_args!("the tree of '/{folder}'"), error);
            let tree = damage::find(&self.repo, id)?.try_into_tree().map_err(|error| damaged(&error))?;
            for child in tree.iter() {
                let child = child.map_err(|error| damaged(&error))?;
                let mut path = BString::from([folder.as_slice(), child.filename()].concat());
                let blob = BlobId(child.object_id());
                match child.mode().kind() {
                    EntryKind::Tree => {
                        path.push_byte(b'/');
                        pending.push((blob.0, path));
                    }
                    EntryKind::Link => entries.push(Entry::link(path)),
                    EntryKind::Commit => entries.push(Entry { path, blob, content: Content::Submodule }),
                    EntryKind::Blob | EntryKind::BlobExecutable => {
                        entries.push(Entry { path, blob, content: Content::Object })
                    }
                }
            }
        }
        Ok(())
    }
}
