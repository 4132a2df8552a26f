//! The commits between two revisions.

use anyhow::{Result, anyhow};
use gix::ObjectId;
use gix::revision::walk::Sorting;

use super::{Commit, Repository};

impl Repository {
    /// The commits that `git log OLD..NEW` lists, newest first.
    pub fn commits_between(&self, old: &str, new: &str) -> Result<Vec<Commit>> {
        let failed = |error: &dyn std::fmt::Display| {
            anyhow!("cannot list the commits from '{old}' to '{new}' ({error}); fetch the history, or run git fsck")
        };
        let id = |revision| ObjectId::from_hex(self.commit(revision)?.id.as_bytes()).map_err(|error| failed(&error));
        let walk = self.repo.rev_walk([id(new)?]).with_hidden([id(old)?]);
        let walk = walk.sorting(Sorting::ByCommitTime(Default::default())).all().map_err(|error| failed(&error))?;
        walk.map(|found| self.commit(&found.map_err(|error| failed(&error))?.id.to_string())).collect()
    }
}
