//! Gives revisions the meaning that `git diff` gives them.

use anyhow::{Result, anyhow, bail};
use bstr::ByteSlice;
use gix::ObjectId;
use gix::revision::plumbing::Spec;

use super::Repository;

/// One side of a comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Nothing,
    Tree(ObjectId),
    Index,
    WorkTree,
}

pub struct Commit {
    pub id: String,
    pub subject: String,
    pub tree: Side,
    pub parents: Vec<String>,
}

/// A merge that is not committed yet.
pub struct Merge {
    pub base: Side,
    pub parents: Vec<Side>,
}

impl Repository {
    pub fn merge_in_progress(&self) -> Result<Option<Merge>> {
        let Ok(heads) = std::fs::read_to_string(self.repo.git_dir().join("MERGE_HEAD")) else { return Ok(None) };
        let ids = std::iter::once("HEAD")
            .chain(heads.lines())
            .map(|revision| self.single(revision))
            .collect::<Result<Vec<_>>>()?;
        // Unrelated histories have no base.
        let base = ids.iter().skip(1).try_fold(ids[0], |base, &head| self.merge_base(base, head, "MERGE_HEAD"));
        let parents = ids.iter().map(|&id| self.tree_of(id, "MERGE_HEAD")).collect::<Result<_>>()?;
        Ok(Some(Merge { base: base.map_or(Ok(Side::Nothing), |base| self.tree_of(base, "MERGE_HEAD"))?, parents }))
    }

    /// The old and the new side that these arguments of `git diff` name.
    pub fn sides(&self, revisions: &[String], staged: bool) -> Result<[Side; 2]> {
        let newest = if staged { Side::Index } else { Side::WorkTree };
        match revisions {
            [] if staged => Ok([self.head()?, Side::Index]),
            [] => Ok([Side::Index, Side::WorkTree]),
            [one] => match self.parse(one)? {
                Spec::Include(id) | Spec::Exclude(id) => Ok([self.tree_of(id, one)?, newest]),
                _ if staged => bail!("--staged compares the index with one revision, not with the range '{one}'"),
                Spec::Range { from, to } => Ok([self.tree_of(from, one)?, self.tree_of(to, one)?]),
                Spec::Merge { theirs, ours } => {
                    Ok([self.tree_of(self.merge_base(theirs, ours, one)?, one)?, self.tree_of(ours, one)?])
                }
                Spec::ExcludeParents(id) | Spec::IncludeOnlyParents(id) => {
                    self.sides_of(&self.commit(&id.to_string())?)
                }
            },
            [old, new] if !staged => Ok([self.side(old)?, self.side(new)?]),
            _ => bail!(
                "too many revisions; give at most {}, and put paths after --",
                if staged { "one with --staged" } else { "two" }
            ),
        }
    }

    /// A commit against its first parent.
    pub fn sides_of(&self, commit: &Commit) -> Result<[Side; 2]> {
        let parent = commit.parents.first().map(|parent| {
            self.side(parent).map_err(|_| {
                anyhow!("the parent of {:.12} is not in this clone; fetch it with git fetch --deepen=1", commit.id)
            })
        });
        Ok([parent.transpose()?.unwrap_or(Side::Nothing), commit.tree])
    }

    pub fn side(&self, revision: &str) -> Result<Side> {
        self.tree_of(self.single(revision)?, revision)
    }

    pub fn is_revision(&self, text: &str) -> bool {
        self.parse(text).is_ok()
    }

    pub fn commit(&self, revision: &str) -> Result<Commit> {
        let not_commit = |_| anyhow!("'{revision}' is not a commit");
        let commit = self
            .repo
            .find_object(self.single(revision)?)
            .map_err(|_| self.unknown(revision))?
            .peel_to_commit()
            .map_err(not_commit)?;
        let decoded =
            commit.decode().map_err(|error| anyhow!("commit '{revision}' is corrupt ({error}); run git fsck"))?;
        Ok(Commit {
            id: commit.id.to_string(),
            subject: decoded.message_summary().to_str_lossy().into_owned(),
            tree: Side::Tree(decoded.tree()),
            parents: decoded.parents().map(|parent| parent.to_string()).collect(),
        })
    }

    /// `HEAD`, or nothing on a branch that has no commit yet.
    fn head(&self) -> Result<Side> {
        if self.repo.head().is_ok_and(|head| head.is_unborn()) { Ok(Side::Nothing) } else { self.side("HEAD") }
    }

    fn parse(&self, revision: &str) -> Result<Spec> {
        self.repo.rev_parse(revision).map(gix::revision::Spec::detach).map_err(|_| self.unknown(revision))
    }

    fn single(&self, revision: &str) -> Result<ObjectId> {
        match self.parse(revision)? {
            Spec::Include(id) => Ok(id),
            _ => bail!("'{revision}' is a range, but one revision is needed here"),
        }
    }

    fn tree_of(&self, id: ObjectId, revision: &str) -> Result<Side> {
        let object = self.repo.find_object(id).map_err(|_| self.unknown(revision))?;
        Ok(Side::Tree(object.peel_to_tree().map_err(|_| anyhow!("'{revision}' is not a commit or a tree"))?.id))
    }

    fn merge_base(&self, one: ObjectId, other: ObjectId, range: &str) -> Result<ObjectId> {
        let commit = |id: ObjectId| Some(self.repo.find_object(id).ok()?.peel_to_commit().ok()?.id);
        let base =
            commit(one).zip(commit(other)).and_then(|(one, other)| self.repo.merge_base(one, other).ok().flatten());
        base.map(gix::Id::detach)
            .ok_or_else(|| anyhow!("the ends of '{range}' have no common ancestor{}", self.shallow_hint()))
    }

    fn unknown(&self, revision: &str) -> anyhow::Error {
        anyhow!("unknown revision '{revision}'; check it with git log, or put paths after --{}", self.shallow_hint())
    }

    fn shallow_hint(&self) -> &'static str {
        if self.repo.shallow_commits().is_ok_and(|commits| commits.is_some()) {
            " (this clone is shallow: git fetch --unshallow brings the rest)"
        } else {
            ""
        }
    }
}
