//! `interdiff`.

use anyhow::Result;
use clap::Args;

use super::Outcome;
use super::diff::tell_conflicts;
use super::inputs::{Inputs, Paths};
use super::review::View;
use super::review::showing::Title;
use super::session::Session;
use crate::git::Repository;

#[derive(Args)]
pub struct Interdiff {
    /// The earlier version of the branch
    old: String,
    /// The later version
    new: String,
    /// The branch that both are for [default: NEW's upstream, origin/HEAD, main or master]
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    #[command(flatten)]
    paths: Paths,
    #[command(flatten)]
    view: View,
}

impl Interdiff {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        let (repository, Interdiff { old, new, .. }) = (Repository::discover()?, &self);
        let latest = repository.side(new)?;
        let base = self
            .base
            .clone()
            .map_or_else(|| repository.upstream_of(new), Ok)?;
        let (rebased, conflicts) = repository.rebased(old, new, &base)?;
        tell_conflicts(&conflicts, "the earlier version's");
        let title = Title {
            text: format!("interdiff {old} {new}"),
            is_commit: false,
            revisions: Vec::new(),
        };
        self.view.report(
            Inputs::open(
                session,
                repository,
                [rebased, latest],
                &self.paths.pathspecs,
            )?,
            &title,
        )
    }
}
