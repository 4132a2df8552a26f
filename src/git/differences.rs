//! Lists the files that differ between two trees.

use anyhow::Result;
use bstr::BString;
use gix::ObjectId;
use gix::objs::tree::EntryKind;
use itertools::Itertools;

use super::file_list::{BlobId, Content, Entry};
use super::{FileList, Repository, Revision, damage};

type Child = (BString, EntryKind, ObjectId);

impl Repository {
    /// Equal folders are not opened.
    pub fn differing_files(&self, sides: [Revision; 2]) -> Result<[FileList; 2]> {
        let mut entries: [Vec<Entry>; 2] = Default::default();
        let trees = sides.map(|side| {
            if let Revision::Tree(tree) = side {
                Some(tree)
            } else {
                None
            }
        });
        let mut pending = vec![(BString::default(), trees)];
        while let Some((folder, [old, new])) = pending.pop() {
            let by_name = |one: &Child, other: &Child| one.0.cmp(&other.0);
            for both in self
                .children(old)?
                .into_iter()
                .merge_join_by(self.children(new)?, by_name)
            {
                let children: [Option<Child>; 2] = both.left_and_right().into();
                let Some((name, ..)) = children
                    .iter()
                    .flatten()
                    .next()
                    .filter(|_| children[0] != children[1])
                else {
                    continue;
                };
                let (path, mut trees) =
                    (BString::from([folder.as_slice(), name].concat()), [None; 2]);
                for (side, child) in children.iter().enumerate() {
                    match *child {
                        Some((_, EntryKind::Tree, id)) => trees[side] = Some(id),
                        Some((_, kind @ (EntryKind::Blob | EntryKind::BlobExecutable), id)) => {
                            let content = Content::Object {
                                is_executable: kind == EntryKind::BlobExecutable,
                            };
                            entries[side].push(Entry {
                                path: path.clone(),
                                blob: BlobId(id),
                                content,
                            })
                        }
                        _ => {}
                    }
                }
                pending.extend(
                    (trees != [None; 2]).then(|| ([path.as_slice(), b"/"].concat().into(), trees)),
                );
            }
        }
        Ok(entries.map(|entries| FileList::new(entries, Some(self.objects.clone()))))
    }

    fn children(&self, tree: Option<ObjectId>) -> Result<Vec<Child>> {
        let Some(id) = tree else {
            return Ok(Vec::new());
        };
        let corrupt =
            |error: &dyn std::fmt::Display| damage::corrupt(format_args!("tree {id}"), error);
        let tree = damage::find(&self.repo, id)?
            .try_into_tree()
            .map_err(|error| corrupt(&error))?;
        let children = tree.iter().map_ok(|child| {
            (
                child.filename().to_owned(),
                child.mode().kind(),
                child.object_id(),
            )
        });
        let mut children: Vec<Child> = children.try_collect().map_err(|error| corrupt(&error))?;
        children.sort_by(|one, other| one.0.cmp(&other.0));
        Ok(children)
    }
}
