//! Finds objects, or says why one cannot be had and what brings it back.

use std::fmt::Display;

use anyhow::{Error, Result, anyhow};
use gix::ObjectId;

const RESTORE: &str = "run git fsck, and restore what it lists from another clone";

pub(super) fn find(repo: &gix::Repository, id: ObjectId) -> Result<gix::Object<'_>> {
    find_if_there(repo, id)?.ok_or_else(|| match promisor(repo) {
        Some(remote) => anyhow!(
            "object {id} is missing from this partial clone; fetch it with git cat-file -e {id}, \
             or everything with git fetch --refetch --no-filter {remote}"
        ),
        None => anyhow!("object {id} is missing; {RESTORE}"),
    })
}

pub(super) fn find_if_there(
    repo: &gix::Repository,
    id: ObjectId,
) -> Result<Option<gix::Object<'_>>> {
    repo.try_find_object(id)
        .map_err(|error| corrupt(format_args!("object {id}"), error))
}

pub(super) fn corrupt(what: impl Display, cause: impl Display) -> Error {
    anyhow!("{what} is corrupt ({cause}); {RESTORE}")
}

/// The remote that has what a partial clone left out.
fn promisor(repo: &gix::Repository) -> Option<String> {
    let config = repo.config_snapshot();
    let mut remotes = repo.remote_names().into_iter().map(|name| name.to_string());
    let marked = remotes
        .find(|name| config.boolean(format!("remote.{name}.promisor").as_str()) == Some(true));
    marked.or_else(|| {
        config
            .string("extensions.partialClone")
            .map(|name| name.to_string())
    })
}
