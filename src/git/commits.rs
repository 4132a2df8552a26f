//! Reads commits, and says what a commit or an unfinished merge is compared with.

use anyhow::{Result, bail};
use bstr::ByteSlice;
use gix::ObjectId;

use super::{Repository, Side, damage};

pub struct Commit {
    pub id: String,
    pub subject: String,
    pub parents: Vec<String>,
    pub(super) parent_ids: Vec<ObjectId>,
    tree: ObjectId,
}

/// A merge that is not committed yet.
pub struct Merge {
    pub base: Side,
    pub parents: Vec<Side>,
}

impl Repository {
    /// As for `git show`, `A^!` and `A^-` name the commit `A` too.
    pub fn commit(&self, revision: &str) -> Result<Commit> {
        let revision = ["^!", "^-", "^-1"].iter().find_map(|suffix| revision.strip_suffix(suffix)).unwrap_or(revision);
        self.commit_at(self.commit_id(self.single(revision)?, revision)?)
    }

    pub(super) fn commit_at(&self, id: ObjectId) -> Result<Commit> {
        let object = damage::find(&self.repo, id)?;
        let decoded =
            object.try_to_commit_ref().map_err(|error| damage::corrupt(format_args!("commit {id}"), error))?;
        Ok(Commit {
            id: id.to_string(),
            subject: decoded.message_summary().to_str_lossy().into_owned(),
            parents: decoded.parents().map(|parent| parent.to_string()).collect(),
            parent_ids: decoded.parents().collect(),
            tree: decoded.tree(),
        })
    }

    /// A commit against its first parent.
    pub fn sides_of(&self, commit: &Commit) -> Result<[Side; 2]> {
        let parent = match commit.parent_ids.first() {
            None => Side::Nothing,
            Some(parent) if self.is_shallow() && !self.repo.has_object(parent) => {
                bail!("the parent of {:.12} is not in this clone; fetch it with git fetch --deepen=1", commit.id)
            }
            Some(&parent) => self.tree_at(parent)?,
        };
        Ok([parent, self.tree_side(commit.tree)?])
    }

    pub(super) fn tree_at(&self, commit: ObjectId) -> Result<Side> {
        self.tree_side(self.commit_at(commit)?.tree)
    }

    fn tree_side(&self, tree: ObjectId) -> Result<Side> {
        damage::find(&self.repo, tree).map(|_| Side::Tree(tree))
    }

    pub fn merge_in_progress(&self) -> Result<Option<Merge>> {
        let others = self.merge_heads();
        if others.is_empty() {
            return Ok(None);
        }
        let heads = std::iter::once("HEAD").chain(others.iter().map(String::as_str));
        let ids = heads.map(|head| self.commit_id(self.single(head)?, head)).collect::<Result<Vec<_>>>()?;
        // Unrelated histories have no base.
        let mut base = Some(ids[0]);
        for &head in &ids[1..] {
            base = base.map(|base| self.merge_bases(base, head)).transpose()?.and_then(|bases| bases.first().copied());
        }
        let parents = ids.iter().map(|&id| self.tree_at(id)).collect::<Result<_>>()?;
        Ok(Some(Merge { base: base.map_or(Ok(Side::Nothing), |base| self.tree_at(base))?, parents }))
    }

    /// git runs `pre-merge-commit` before it writes `MERGE_HEAD`, but names the heads in the hook's environment.
    fn merge_heads(&self) -> Vec<String> {
        match std::fs::read_to_string(self.repo.git_dir().join("MERGE_HEAD")) {
            Ok(heads) => heads.lines().map(str::to_owned).collect(),
            Err(_) => std::env::vars_os()
                .filter_map(|(name, _)| name.to_str()?.strip_prefix("GITHEAD_")?.parse::<ObjectId>().ok())
                .filter(|id| self.repo.has_object(id))
                .map(|id| id.to_string())
                .collect(),
        }
    }

    /// `None` if the two commits have no common ancestor.
    pub fn merge_base(&self, one: &str, other: &str) -> Result<Option<Side>> {
        let id = |revision| self.commit_id(self.single(revision)?, revision);
        self.merge_bases(id(one)?, id(other)?)?.first().map(|&base| self.tree_at(base)).transpose()
    }

    /// The best first.
    pub(super) fn merge_bases(&self, one: ObjectId, other: ObjectId) -> Result<Vec<ObjectId>> {
        let bases = self.repo.merge_bases_many(one, &[other]).map_err(|error| damage::corrupt("the history", error))?;
        Ok(bases.into_iter().map(gix::Id::detach).collect())
    }

    pub(super) fn is_shallow(&self) -> bool {
        self.repo.is_shallow().unwrap_or(false)
    }
}
