//! Says what a server's hook should compare when a push creates or deletes a reference.

use anyhow::{Result, anyhow};
use gix::ObjectId;

use super::Repository;
use super::program::ask;

impl Repository {
    /// For `OLD NEW` or `OLD..NEW` with the all-zero id at one end: two revisions that span the
    /// commits of the push. They are equal if it brings none.
    pub fn pushed(&self, revisions: &[String]) -> Result<Option<[String; 2]>> {
        let ends = match revisions {
            [old, new] => Some((old.as_str(), new.as_str())),
            [range] => range.split_once("...").or(range.split_once("..")),
            _ => None,
        };
        let is_zero = |name: &str| name.parse::<ObjectId>().is_ok_and(|id| id.is_null());
        Ok(match ends {
            Some((old, new)) if is_zero(new) => Some([old.to_owned(), old.to_owned()]),
            Some((old, new)) if is_zero(old) => {
                let tip = self.commit(new)?.id;
                Some([self.newest_known(&tip)?, tip])
            }
            _ => None,
        })
    }

    /// The newest commit behind `tip` that some reference reaches already, or else the empty tree.
    fn newest_known(&self, tip: &str) -> Result<String> {
        let listed = ask(&[
            "rev-list",
            "--topo-order",
            "--boundary",
            tip,
            "--not",
            "--all",
            "--",
        ])?
        .map_err(|complaint| {
            anyhow!("cannot list the commits that {tip:.12} brings; git says: {complaint}")
        })?;
        Ok(
            match listed.lines().find_map(|line| line.strip_prefix('-')) {
                Some(known) => known.to_owned(),
                None if listed.is_empty() => tip.to_owned(),
                None => self.repo.object_hash().empty_tree().to_string(),
            },
        )
    }
}
