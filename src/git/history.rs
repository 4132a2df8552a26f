//! Walks the commits of a range, and lists the files that each one changes.

use anyhow::{Result, anyhow, bail};
use bstr::{BString, ByteSlice};
use gix::ObjectId;
use gix::objs::tree::EntryKind;
use gix::revision::plumbing::Spec;
use gix::revision::walk::Sorting;
use gix::traverse::commit::simple::CommitTimeOrder;
use itertools::Itertools;

use super::snapshot::{BlobId, Content, Entry};
use super::{Commit, Repository, Side, Snapshot};

/// The commits that can be reached from some, but not from others.
pub struct Range {
    tips: Vec<ObjectId>,
    hidden: Vec<ObjectId>,
    /// The tree of the first tip.
    pub newest: Side,
}

pub struct Step {
    pub commit: Commit,
    pub author: String,
    /// The author's date, as `2020-01-31`.
    pub date: String,
    /// Its parents are not in this shallow clone.
    pub is_cut_off: bool,
}

type Child = (BString, EntryKind, ObjectId);

impl Repository {
    /// Gives revisions the meaning that `git log` gives them.
    pub fn range(&self, revisions: &[String]) -> Result<Range> {
        let commit = |name: &str| Ok::<_, anyhow::Error>(ObjectId::from_hex(self.commit(name)?.id.as_bytes())?);
        let peeled = |id: ObjectId| commit(&id.to_string());
        let parents = |id: ObjectId| -> Result<Vec<ObjectId>> {
            self.commit(&id.to_string())?.parents.iter().map(|parent| commit(parent)).collect()
        };
        let (mut tips, mut hidden) = (Vec::new(), Vec::new());
        for revision in revisions {
            match self.repo.rev_parse(revision.as_str()).map(gix::revision::Spec::detach) {
                Ok(Spec::Include(_)) | Err(_) => tips.push(commit(revision)?),
                Ok(Spec::Exclude(id)) => hidden.push(peeled(id)?),
                Ok(Spec::Range { from, to }) => {
                    hidden.push(peeled(from)?);
                    tips.push(peeled(to)?);
                }
                Ok(Spec::Merge { theirs, ours }) => {
                    let ends = [peeled(ours)?, peeled(theirs)?];
                    hidden.extend(self.repo.merge_base(ends[0], ends[1]).ok().flatten().map(gix::Id::detach));
                    tips.extend(ends);
                }
                Ok(Spec::IncludeOnlyParents(id)) => tips.extend(parents(id)?),
                Ok(Spec::ExcludeParents(id)) => {
                    hidden.extend(parents(id)?);
                    tips.push(peeled(id)?);
                }
            }
        }
        let Some(first) = tips.first() else {
            bail!("these revisions name no commit to start from; add one, such as HEAD")
        };
        Ok(Range { newest: self.side(&first.to_string())?, tips, hidden })
    }

    /// Newest first.
    pub fn history(&self, range: &Range) -> Result<impl Iterator<Item = Result<Step>>> {
        let damaged = |error: &dyn std::fmt::Display| anyhow!("cannot walk the history ({error}); run git fsck");
        let walk = self.repo.rev_walk(range.tips.clone()).with_hidden(range.hidden.clone());
        let walk = walk.sorting(Sorting::ByCommitTime(CommitTimeOrder::NewestFirst)).all();
        let shallow = self.repo.shallow_commits().ok().flatten();
        Ok(walk.map_err(|error| damaged(&error))?.map(move |info| {
            let info = info.map_err(|error| damaged(&error))?;
            let object = info.object().map_err(|error| damaged(&error))?;
            let (author, commit) = (object.author().ok(), self.commit(&info.id.to_string())?);
            let time = author.and_then(|author| author.time().ok());
            Ok(Step {
                author: author.map(|author| author.name.to_str_lossy().into_owned()).unwrap_or_default(),
                date: time.map(|time| time.format_or_unix(gix::date::time::format::SHORT)).unwrap_or_default(),
                is_cut_off: !commit.parents.is_empty() && shallow.as_ref().is_some_and(|ids| ids.contains(&info.id)),
                commit,
            })
        }))
    }

    /// Only the files that differ between two trees. Equal folders are not opened.
    pub fn differing_files(&self, sides: [Side; 2]) -> Result<[Snapshot; 2]> {
        let mut entries: [Vec<Entry>; 2] = Default::default();
        let trees = sides.map(|side| if let Side::Tree(tree) = side { Some(tree) } else { None });
        let mut pending = vec![(BString::default(), trees)];
        while let Some((folder, [old, new])) = pending.pop() {
            let by_name = |one: &Child, other: &Child| one.0.cmp(&other.0);
            for both in self.children(old)?.into_iter().merge_join_by(self.children(new)?, by_name) {
                let children: [Option<Child>; 2] = both.left_and_right().into();
                let Some((name, ..)) = children.iter().flatten().next().filter(|_| children[0] != children[1]) else {
                    continue;
                };
                let (path, mut trees) = (BString::from([folder.as_slice(), name].concat()), [None; 2]);
                for (side, child) in children.iter().enumerate() {
                    match *child {
                        Some((_, EntryKind::Tree, id)) => trees[side] = Some(id),
                        Some((_, EntryKind::Blob | EntryKind::BlobExecutable, id)) => {
                            entries[side].push(Entry { path: path.clone(), blob: BlobId(id), content: Content::Object })
                        }
                        _ => {}
                    }
                }
                pending.extend((trees != [None; 2]).then(|| ([path.as_slice(), b"/"].concat().into(), trees)));
            }
        }
        Ok(entries.map(|entries| Snapshot::new(entries, Some(self.objects.clone()))))
    }

    fn children(&self, tree: Option<ObjectId>) -> Result<Vec<Child>> {
        let Some(id) = tree else { return Ok(Vec::new()) };
        let damaged = |error: &dyn std::fmt::Display| {
            anyhow!("cannot read the tree {id} ({error}); in a partial clone fetch it, otherwise run git fsck")
        };
        let tree = self.repo.find_tree(id).map_err(|error| damaged(&error))?;
        let children =
            tree.iter().map_ok(|child| (child.filename().to_owned(), child.mode().kind(), child.object_id()));
        let mut children: Vec<Child> = children.try_collect().map_err(|error| damaged(&error))?;
        children.sort_by(|one, other| one.0.cmp(&other.0));
        Ok(children)
    }
}
