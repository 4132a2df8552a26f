//! Reads references through `git rev-parse`, in repositories that keep them in a form that gix
//! cannot read.

use super::program::{ask, rev_parse};

pub(super) fn is_used(repo: &gix::Repository) -> bool {
    repo.config_snapshot()
        .string("extensions.refStorage")
        .is_some_and(|format| format != "files")
}

pub(super) fn is_unborn() -> bool {
    matches!(
        (rev_parse("HEAD"), ask(&["symbolic-ref", "--quiet", "HEAD"])),
        (Ok(None), Ok(Ok(_)))
    )
}
