//! Reads references through `git rev-parse`, in repositories that keep them in a form that gix cannot read.

use anyhow::Result;
use gix::ObjectId;
use gix::revision::plumbing::Spec;

use super::program::ask;

pub(super) fn is_used(repo: &gix::Repository) -> bool {
    repo.config_snapshot().string("extensions.refStorage").is_some_and(|format| format != "files")
}

/// `None` if git knows no such revision.
pub(super) fn parse(revision: &str) -> Result<Option<Spec>> {
    // For these two git prints the parents, which do not tell whose they are.
    for (suffix, spec) in [("^!", Spec::ExcludeParents as fn(_) -> _), ("^@", Spec::IncludeOnlyParents)] {
        if let Some(commit) = revision.strip_suffix(suffix) {
            return Ok(if let Some(Spec::Include(id)) = parse(commit)? { Some(spec(id)) } else { None });
        }
    }
    let printed = ask(&["rev-parse", "--revs-only", "--end-of-options", revision, "--"])?.unwrap_or_default();
    let ids = |sign: &str| -> Vec<ObjectId> {
        printed.lines().filter_map(|line| line.strip_prefix(sign)?.parse().ok()).collect()
    };
    Ok(match (&ids("")[..], &ids("^")[..]) {
        (&[id], []) => Some(Spec::Include(id)),
        ([], &[id]) => Some(Spec::Exclude(id)),
        (&[to], &[from]) => Some(Spec::Range { from, to }),
        (&[ours, theirs], _) => Some(Spec::Merge { theirs, ours }),
        _ => None,
    })
}

pub(super) fn is_unborn() -> bool {
    matches!((parse("HEAD"), ask(&["symbolic-ref", "--quiet", "HEAD"])), (Ok(None), Ok(Ok(_))))
}
