//! `log`.

use std::ffi::OsString;
use std::num::NonZeroUsize;

use anyhow::{Context, Result};
use clap::Args;

use super::Outcome;
use super::inputs::{Inputs, Paths};
use super::lines::{Matching, warn};
use super::output::{Format, Presentation};
use super::session::Session;
use crate::git::Repository;
use crate::query::Scope;
use crate::query::log::{self, Question};
use crate::render::queries;

#[derive(Args)]
pub struct Log {
    /// A name, which may be qualified and may hold * and ?
    name: String,
    /// As for git log: REV, A..B, A...B, ^A B, A^- and so on [default: HEAD]
    #[arg(value_name = "REVISION")]
    revisions: Vec<OsString>,
    #[command(flatten)]
    matching: Matching,
    /// Show the symbol's own patch in each commit, with the changed words marked
    #[arg(short, long)]
    patch: bool,
    /// Stop after so many commits
    #[arg(short = 'n', long, value_name = "NUMBER")]
    max_count: Option<NonZeroUsize>,
    #[command(flatten)]
    paths: Paths,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    presentation: Presentation,
}

impl Log {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        let pattern = self.matching.pattern(&self.name)?;
        let kinds = &self.matching.kinds.kinds;
        let repository = Repository::discover()?;
        let (mut revisions, pathspecs) = self.paths.split(&repository, &self.revisions)?;
        if revisions.is_empty() {
            revisions.push("HEAD".to_owned());
        }
        let range = repository.range(&revisions)?;
        let Inputs {
            repository,
            codebases: [newest],
            loader,
            mut selection,
            ..
        } = Inputs::open(session, repository, [range.newest], &pathspecs)?;
        let repository = &repository.context("log needs a repository")?;
        let question = Question {
            repository,
            loader: &loader,
            selection: selection.clone(),
            pattern: &pattern,
            kinds,
        };
        let mut history = log::Log::new(question, &range)?;

        // Text is printed as it is found, so that a pager shows the newest commits at once.
        let mut output = self.presentation.output(Some(repository));
        let (mut count, mut entries) = (0, Vec::new());
        while !output.is_closed()
            && self.max_count.is_none_or(|most| count < most.get())
            && let Some(entry) = history.next_entry()?
        {
            match self.format {
                Format::Json => entries.push(entry),
                Format::Text => {
                    output.write(if count > 0 { "\n" } else { "" })?;
                    output.print(|terminal| queries::log::print(terminal, &entry, self.patch))?;
                }
            }
            count += 1;
        }
        let miss =
            (count == 0).then(|| log::miss(&Scope::new(newest, &mut selection, kinds), &pattern));
        if self.format == Format::Json {
            output.write(&queries::json::log(
                &entries,
                miss.as_ref(),
                &history.skipped,
            ))?;
        } else {
            drop(output);
            warn(&self.name, miss.as_ref(), &history.skipped);
        }
        Ok(Outcome::flagged_if(count == 0))
    }
}
