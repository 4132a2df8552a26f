//! Gives revisions the meaning that `git diff` gives them.

use anyhow::{Result, anyhow, bail, ensure};
use gix::ObjectId;
use gix::object::Kind;

use super::notation::{Meaning, Named};
use super::{Repository, damage, reftable};

/// One side of a comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Revision {
    Nothing,
    Tree(ObjectId),
    Index,
    WorkTree,
    /// With the untracked files that are not ignored.
    WorkTreeWithUntracked,
}

impl Repository {
    /// The old and the new side that these arguments of `git diff` name.
    pub fn sides(&self, revisions: &[String], staged: bool) -> Result<[Revision; 2]> {
        Ok(match (&self.ends(revisions)?[..], staged) {
            ([], false) => [Revision::Index, Revision::WorkTree],
            ([], true) => [self.head()?, Revision::Index],
            ([old], false) => [self.side_of(old)?, Revision::WorkTree],
            ([old], true) => [self.side_of(old)?, Revision::Index],
            ([old, new], false) => [self.side_of(old)?, self.side_of(new)?],
            (_, false) => {
                bail!(
                    "too many revisions in '{}'; give at most two, and put paths after --",
                    revisions.join(" ")
                )
            }
            (_, true) => bail!(
                "--staged compares the index with one revision, not with '{}'",
                revisions.join(" ")
            ),
        })
    }

    /// The commits or trees that these arguments of `git diff` name. Of two, the old one comes
    /// first.
    pub fn ends(&self, revisions: &[String]) -> Result<Vec<Named>> {
        let mut ends = Vec::new();
        for revision in revisions {
            match self.parse(revision)? {
                Meaning::List(list) => ends.extend(list),
                Meaning::Symmetric([left, right]) => {
                    let base = self.common_ancestors(&left, &right)?[0];
                    ends.extend([
                        Named {
                            id: base,
                            is_excluded: true,
                            ..left
                        },
                        right,
                    ]);
                }
            }
        }
        // `A^!` is that commit against its first parent, as for `show`, however many parents it
        // has.
        if matches!(revisions, [only] if only.ends_with("^!"))
            && let Some(commit) = ends.pop()
        {
            let nothing = Named {
                name: "nothing".to_owned(),
                id: self.repo.object_hash().empty_tree(),
                is_excluded: true,
            };
            ends = vec![ends.into_iter().next().unwrap_or(nothing), commit];
        }
        if matches!(&ends[..], [_, second] if second.is_excluded) {
            ends.reverse();
        }
        Ok(ends)
    }

    /// What `--merge-base` makes of its revisions: the first gives way to its merge base with the
    /// second, or with `HEAD`.
    pub fn with_merge_base(&self, revisions: &[String]) -> Result<Vec<String>> {
        let named = |name: &str| {
            anyhow::Ok(Named {
                name: name.to_owned(),
                id: self.single(name)?,
                is_excluded: false,
            })
        };
        let (one, other) = match revisions {
            [one] => (named(one)?, named("HEAD")?),
            [one, other] => (named(one)?, named(other)?),
            _ => bail!("--merge-base takes one commit or two, as in --merge-base main"),
        };
        let [base] = self.common_ancestors(&one, &other)?[..] else {
            bail!(
                "'{}' and '{}' have several merge bases; name one from git merge-base --all",
                one.name,
                other.name
            )
        };
        Ok([&[base.to_string()], &revisions[1..]].concat())
    }

    /// At least one, and the best first.
    fn common_ancestors(&self, one: &Named, other: &Named) -> Result<Vec<ObjectId>> {
        let bases = self.merge_bases(
            self.commit_id(one.id, &one.name)?,
            self.commit_id(other.id, &other.name)?,
        )?;
        ensure!(
            !bases.is_empty(),
            "'{}' and '{}' have no common ancestor{}",
            one.name,
            other.name,
            self.shallow_hint()
        );
        Ok(bases)
    }

    pub fn side(&self, revision: &str) -> Result<Revision> {
        self.tree_of(self.single(revision)?, revision)
    }

    pub fn side_of(&self, named: &Named) -> Result<Revision> {
        self.tree_of(named.id, &named.name)
    }

    /// `HEAD`, or nothing on a branch that has no commit yet.
    fn head(&self) -> Result<Revision> {
        self.side("HEAD").or_else(|error| {
            if self.is_unborn() {
                Ok(Revision::Nothing)
            } else {
                Err(error)
            }
        })
    }

    fn is_unborn(&self) -> bool {
        if reftable::is_used(&self.repo) {
            reftable::is_unborn()
        } else {
            self.repo.head().is_ok_and(|head| head.is_unborn())
        }
    }

    /// The object that `revision` gave the id of, or the one that it tags.
    fn untagged(&self, id: ObjectId, revision: &str) -> Result<gix::Object<'_>> {
        let object =
            damage::find_if_there(&self.repo, id)?.ok_or_else(|| self.unknown(revision))?;
        object
            .peel_tags_to_end()
            .map_err(|error| damage::corrupt(format_args!("the tag '{revision}'"), error))
    }

    pub(super) fn commit_id(&self, id: ObjectId, revision: &str) -> Result<ObjectId> {
        let object = self.untagged(id, revision)?;
        ensure!(object.kind == Kind::Commit, "'{revision}' is not a commit");
        Ok(object.id)
    }

    fn tree_of(&self, id: ObjectId, revision: &str) -> Result<Revision> {
        let object = self.untagged(id, revision)?;
        match object.kind {
            Kind::Commit => self.tree_at(object.id),
            Kind::Tree => Ok(Revision::Tree(object.id)),
            Kind::Blob | Kind::Tag => {
                bail!("'{revision}' is not a commit or a tree; put a file's path after --")
            }
        }
    }

    pub(super) fn unknown(&self, revision: &str) -> anyhow::Error {
        if revision.split(['.', '^', '~']).any(|name| name == "HEAD") && self.is_unborn() {
            return anyhow!(
                "unknown revision '{revision}': this branch has no commit yet; make one, or name another"
            );
        }
        anyhow!(
            "unknown revision '{revision}'; check it with git log, or put paths after --{}",
            self.shallow_hint()
        )
    }

    fn shallow_hint(&self) -> &'static str {
        if self.is_shallow() {
            " (this clone is shallow: git fetch --unshallow brings the rest)"
        } else {
            ""
        }
    }
}
