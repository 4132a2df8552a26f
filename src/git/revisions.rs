//! Gives revisions the meaning that `git diff` gives them.

use anyhow::{Result, anyhow, bail, ensure};
use gix::ObjectId;
use gix::object::Kind;
use gix::revision::plumbing::Spec;

use super::{Repository, damage, reftable};

/// One side of a comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Nothing,
    Tree(ObjectId),
    Index,
    WorkTree,
}

impl Repository {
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
                    let bases = self.merge_bases(self.commit_id(theirs, one)?, self.commit_id(ours, one)?)?;
                    let Some(&base) = bases.first() else {
                        bail!("the ends of '{one}' have no common ancestor{}", self.shallow_hint())
                    };
                    Ok([self.tree_at(base)?, self.tree_of(ours, one)?])
                }
                Spec::ExcludeParents(id) | Spec::IncludeOnlyParents(id) => {
                    self.sides_of(&self.commit_at(self.commit_id(id, one)?)?)
                }
            },
            [old, new] if !staged => Ok([self.side(old)?, self.side(new)?]),
            _ => bail!(
                "too many revisions; give at most {}, and put paths after --",
                if staged { "one with --staged" } else { "two" }
            ),
        }
    }

    pub fn side(&self, revision: &str) -> Result<Side> {
        self.tree_of(self.single(revision)?, revision)
    }

    pub fn is_revision(&self, text: &str) -> bool {
        self.parse(text).is_ok()
    }

    /// `HEAD`, or nothing on a branch that has no commit yet.
    fn head(&self) -> Result<Side> {
        self.side("HEAD").or_else(|error| if self.is_unborn() { Ok(Side::Nothing) } else { Err(error) })
    }

    fn is_unborn(&self) -> bool {
        match reftable::is_used(&self.repo) {
            true => reftable::is_unborn(),
            false => self.repo.head().is_ok_and(|head| head.is_unborn()),
        }
    }

    pub(super) fn parse(&self, revision: &str) -> Result<Spec> {
        if reftable::is_used(&self.repo) {
            return reftable::parse(revision)?.ok_or_else(|| self.unknown(revision));
        }
        self.repo.rev_parse(revision).map(gix::revision::Spec::detach).map_err(|error| match error.is_corrupted() {
            true => damage::corrupt(format_args!("what '{revision}' leads to"), error.probable_cause()),
            false => self.unknown(revision),
        })
    }

    pub(super) fn single(&self, revision: &str) -> Result<ObjectId> {
        match self.parse(revision)? {
            Spec::Include(id) => Ok(id),
            _ => bail!("'{revision}' is a range, but one revision is needed here"),
        }
    }

    /// The object that `revision` gave the id of, or the one that it tags.
    fn untagged(&self, id: ObjectId, revision: &str) -> Result<gix::Object<'_>> {
        let object = damage::find_if_there(&self.repo, id)?.ok_or_else(|| self.unknown(revision))?;
        object.peel_tags_to_end().map_err(|error| damage::corrupt(format_args!("the tag '{revision}'"), error))
    }

    pub(super) fn commit_id(&self, id: ObjectId, revision: &str) -> Result<ObjectId> {
        let object = self.untagged(id, revision)?;
        ensure!(object.kind == Kind::Commit, "'{revision}' is not a commit");
        Ok(object.id)
    }

    fn tree_of(&self, id: ObjectId, revision: &str) -> Result<Side> {
        let object = self.untagged(id, revision)?;
        match object.kind {
            Kind::Commit => self.tree_at(object.id),
            Kind::Tree => Ok(Side::Tree(object.id)),
            Kind::Blob | Kind::Tag => bail!("'{revision}' is not a commit or a tree; put a file's path after --"),
        }
    }

    fn unknown(&self, revision: &str) -> anyhow::Error {
        if revision.split(['.', '^', '~']).any(|name| name == "HEAD") && self.is_unborn() {
            return anyhow!("unknown revision '{revision}': this branch has no commit yet; make one, or name another");
        }
        anyhow!("unknown revision '{revision}'; check it with git log, or put paths after --{}", self.shallow_hint())
    }

    fn shallow_hint(&self) -> &'static str {
        if self.is_shallow() { " (this clone is shallow: git fetch --unshallow brings the rest)" } else { "" }
    }
}
