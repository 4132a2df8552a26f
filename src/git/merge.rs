//! Merges and cherry-picks in memory, with gix's merge. No object is stored.

use anyhow::{Context, Result, anyhow, bail, ensure};
use bstr::{BString, ByteSlice};
use gix::ObjectId;
use gix::merge::tree::{FileFavor, Options, Outcome, TreatAsUnresolved, TreeFavor};
use itertools::Itertools;

use super::Repository;
use super::commits::Commit;
use super::notation::Named;
use super::revisions::Revision;

/// How many commits are searched for a merge.
const MOST_STEPS: usize = 200;

/// What would come of putting two lines of history together.
pub struct Merge {
    pub ours: Tip,
    pub theirs: Tip,
    /// What both sides are compared with.
    pub base: Revision,
    /// Where the text conflicts, it has our side.
    pub result: Revision,
    /// Sorted.
    pub conflicts: Vec<BString>,
    /// The ids of the commits that are applied, if it is a cherry-pick.
    pub picked: Vec<String>,
}

impl Merge {
    pub fn is_pick(&self) -> bool {
        !self.picked.is_empty()
    }
}

/// One side of a merge.
pub struct Tip {
    /// As the user named it.
    pub name: String,
    pub commit: String,
    pub tree: Revision,
}

/// A handle that writes objects to memory, and the conflicts so far.
struct Merger {
    repo: gix::Repository,
    options: Options,
    conflicts: Vec<BString>,
}

fn failed(error: gix::Error) -> anyhow::Error {
    anyhow!(
        "cannot merge ({}); see what git merge-tree says",
        error.iter_errors().join(": ")
    )
}

impl Merger {
    fn new(repository: &Repository) -> Result<Merger> {
        let mut repo = repository.repo.clone().with_object_memory();
        // A merge driver is a program that may write anywhere, so files are merged as text.
        let mut config = repo.config_snapshot_mut();
        let sections = config
            .sections_and_ids_by_name("merge")
            .into_iter()
            .flatten();
        let drivers = sections.filter(|(section, _)| section.header().subsection_name().is_some());
        for driver in drivers.map(|(_, id)| id).collect_vec() {
            config.remove_section_by_id(driver);
        }
        drop(config);
        let options = repo
            .tree_merge_options()
            .map_err(failed)?
            .with_file_favor(Some(FileFavor::Ours))
            .with_tree_favor(Some(TreeFavor::Ours));
        Ok(Merger {
            repo,
            options,
            conflicts: Vec::new(),
        })
    }

    /// Applies the change from `base` to `theirs` to `ours`. All are trees.
    fn apply(&mut self, base: ObjectId, ours: ObjectId, theirs: ObjectId) -> Result<ObjectId> {
        let outcome =
            self.repo
                .merge_trees(base, ours, theirs, Default::default(), self.options.clone());
        let Outcome {
            mut tree,
            conflicts,
            ..
        } = outcome.map_err(failed)?;
        let open = conflicts
            .iter()
            .filter(|conflict| conflict.is_unresolved(TreatAsUnresolved::forced_resolution()));
        self.conflicts
            .extend(open.map(|conflict| conflict.ours.location().to_owned()));
        Ok(tree.write().map_err(failed)?.detach())
    }

    /// Lets the repository's snapshots read what was made.
    fn finish(mut self, repository: &Repository) -> Vec<BString> {
        for (&id, (_, bytes)) in self
            .repo
            .objects
            .take_object_memory()
            .unwrap_or_default()
            .iter()
        {
            repository.objects.made.insert(id, bytes.as_slice().into());
        }
        self.conflicts.into_iter().sorted().dedup().collect()
    }
}

impl Repository {
    /// As `git merge-tree OURS THEIRS`.
    pub fn merge(&self, ours: &str, theirs: &str) -> Result<Merge> {
        let mut merger = Merger::new(self)?;
        // Several merge bases are first merged into one, as git does.
        let bases = self.bases(ours, theirs)?;
        let plain = merger.repo.tree_merge_options().map_err(failed)?;
        let base = merger
            .repo
            .virtual_merge_base(bases, plain)
            .map_err(failed)?
            .tree_id
            .detach();
        let result = merger.apply(base, self.commit(ours)?.tree, self.commit(theirs)?.tree)?;
        Ok(Merge {
            ours: self.tip(ours)?,
            theirs: self.tip(theirs)?,
            base: Revision::Tree(base),
            result: Revision::Tree(result),
            conflicts: merger.finish(self),
            picked: Vec::new(),
        })
    }

    /// As `git cherry-pick` of one commit or a range, with `target` checked out.
    pub fn pick(&self, target: &str, picked: &str) -> Result<Merge> {
        let commits = if picked.contains("..") {
            self.series(picked)?
        } else {
            vec![self.commit(picked)?]
        };
        let (Some(first), Some(last)) = (commits.first(), commits.last()) else {
            bail!("'{picked}' holds no commit to apply; check it with git log")
        };
        let (mut merger, mut result) = (Merger::new(self)?, self.commit(target)?.tree);
        for commit in &commits {
            let base = match self.sides_of(commit)?[0] {
                Revision::Tree(tree) => tree,
                _ => self.repo.object_hash().empty_tree(),
            };
            result = merger.apply(base, result, commit.tree)?;
        }
        Ok(Merge {
            ours: self.tip(target)?,
            theirs: Tip {
                name: picked.to_owned(),
                ..self.tip(&last.id)?
            },
            base: self.sides_of(first)?[0],
            result: Revision::Tree(result),
            conflicts: merger.finish(self),
            picked: commits.iter().map(|commit| commit.id.clone()).collect(),
        })
    }

    /// The commits of a range apart from merges, oldest first.
    pub fn series(&self, range: &str) -> Result<Vec<Commit>> {
        let range = self.range(&[range.to_owned()])?;
        let mut pending: Vec<Commit> = self
            .history(&range)?
            .map_ok(|step| step.commit)
            .try_collect()?;
        // Dates may be equal or out of order, so each commit waits for its parents.
        let mut series = Vec::new();
        while let Some(ready) = pending.iter().rposition(|commit| {
            pending
                .iter()
                .rev()
                .all(|other| !commit.parents.contains(&other.id))
        }) {
            series.push(pending.remove(ready));
        }
        series.retain(|commit| commit.parents.len() < 2);
        Ok(series)
    }

    /// What `old` would be, had it branched from `upstream` where `new` does; and the conflicts.
    pub fn rebased(
        &self,
        old: &str,
        new: &str,
        upstream: &str,
    ) -> Result<(Revision, Vec<BString>)> {
        let fork = |tip| anyhow::Ok(self.commit_at(self.bases(upstream, tip)?[0])?.tree);
        let mut merger = Merger::new(self)?;
        // Where they conflict, the old version's text is the one to compare with.
        let tree = merger.apply(fork(old)?, self.commit(old)?.tree, fork(new)?)?;
        Ok((Revision::Tree(tree), merger.finish(self)))
    }

    /// The branch that `branch` is to be merged into.
    pub fn upstream_of(&self, branch: &str) -> Result<String> {
        let usual = ["origin/HEAD", "main", "master"].map(str::to_owned);
        let mut names = [format!("{branch}@{{upstream}}")].into_iter().chain(usual);
        // The copy of a branch on a remote is an upstream too, but is no base for it.
        let is_base = |name: &String| {
            self.commit(name).is_ok() && name != branch && !self.is_own_copy(name, branch)
        };
        names.find(is_base).with_context(|| {
            format!("'{branch}' has no upstream; name the branch that it is for with --base")
        })
    }

    fn is_own_copy(&self, name: &str, branch: &str) -> bool {
        let merged = self
            .repo
            .config_snapshot()
            .string(format!("branch.{branch}.merge").as_str());
        name.ends_with("@{upstream}")
            && merged.is_some_and(|merged| {
                merged
                    .strip_prefix(b"refs/heads/")
                    .is_some_and(|rest| rest.as_bstr() == branch)
            })
    }

    /// The other parents of the newest merge among the first parents from `new` back to `old`.
    pub fn merged_between(&self, old: &Named, new: &Named) -> Option<Vec<Tip>> {
        let (old, mut commit) = (
            self.commit_id(old.id, &old.name).ok()?,
            self.commit_at(self.commit_id(new.id, &new.name).ok()?)
                .ok()?,
        );
        let old = old.to_string();
        for _ in 0..MOST_STEPS {
            if commit.id == old {
                return None;
            }
            if commit.parents.len() > 1 {
                let others = commit.parents.iter().filter(|&parent| *parent != old);
                return Some(others.filter_map(|id| self.tip(id).ok()).collect());
            }
            commit = self.commit_at(*commit.parent_ids.first()?).ok()?;
        }
        None
    }

    fn bases(&self, one: &str, other: &str) -> Result<Vec<ObjectId>> {
        let id = |name: &str| self.commit_id(self.single(name)?, name);
        let bases = self.merge_bases(id(one)?, id(other)?)?;
        let cure = if self.is_shallow() {
            "this clone is shallow, and git fetch --unshallow brings the rest"
        } else {
            "compare them with git symdiff check OLD NEW"
        };
        ensure!(
            !bases.is_empty(),
            "'{one}' and '{other}' have no common ancestor; {cure}"
        );
        Ok(bases)
    }

    fn tip(&self, name: &str) -> Result<Tip> {
        let commit = self.commit(name)?;
        let name = if name == commit.id { &name[..12] } else { name };
        Ok(Tip {
            name: name.to_owned(),
            tree: self.tree_at(commit.id.parse()?)?,
            commit: commit.id,
        })
    }
}
