//! `defs` and `refs`, and the arguments that the other queries share with them.

use anyhow::Result;
use clap::{Args, ValueEnum};

use super::Outcome;
use super::filters::Kinds;
use super::inputs::SnapshotArguments;
use super::output::{self, Presentation};
use super::session::Session;
use crate::model::Skipped;
use crate::query::lines::{self, Listing, Options};
use crate::query::{Miss, Pattern, Scope, Spelling};
use crate::render::queries;

#[derive(Args)]
pub struct Defs {
    #[command(flatten)]
    search: Search,
    /// Only the defining lines
    #[arg(long, conflicts_with = "text")]
    only: bool,
}

#[derive(Args)]
pub struct Refs {
    #[command(flatten)]
    search: Search,
}

#[derive(Args)]
struct Search {
    /// A name, which may be qualified and may hold * and ?
    name: String,
    #[command(flatten)]
    matching: Matching,
    /// Match the word in comments and strings too
    #[arg(long)]
    text: bool,
    /// Only the number of matching lines in each file
    #[arg(short, long, conflicts_with = "format")]
    count: bool,
    #[command(flatten)]
    revision: SnapshotArguments,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    presentation: Presentation,
}

/// How NAME is matched.
#[derive(Args)]
pub struct Matching {
    /// Match NAME in upper or lower case
    #[arg(short, long)]
    ignore_case: bool,
    /// NAME is a regular expression, which must match a whole name
    #[arg(long)]
    regex: bool,
    #[command(flatten)]
    pub kinds: Kinds,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    /// path:line:column:text, for editors
    Grep,
    Json,
}

impl Matching {
    pub fn pattern(&self, name: &str) -> Result<Pattern> {
        Pattern::new(
            name,
            Spelling {
                ignore_case: self.ignore_case,
                regex: self.regex,
            },
        )
    }
}

/// Says on standard error what a JSON document would hold besides its results.
pub fn warn(asked: &str, miss: Option<&Miss>, skipped: &[Skipped]) {
    output::to_stderr(|terminal| {
        terminal.skipped(skipped);
        if let Some(miss) = miss {
            queries::print_miss(terminal, asked, miss);
        }
    });
}

impl Defs {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        self.search.run(session, "defs", lines::defs, self.only)
    }
}

impl Refs {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        self.search.run(session, "refs", lines::refs, false)
    }
}

impl Search {
    fn run(
        &self,
        session: &Session,
        command: &str,
        query: fn(&Scope, &Pattern, Options) -> Listing,
        only: bool,
    ) -> Result<Outcome> {
        let pattern = self.matching.pattern(&self.name)?;
        let mut inputs = self.revision.open(session)?;
        let scope = Scope::new(
            inputs.codebases[0],
            &mut inputs.selection,
            &self.matching.kinds.kinds,
        );
        let listing = query(
            &scope,
            &pattern,
            Options {
                text: self.text,
                only_definitions: only,
            },
        );
        let mut output = self.presentation.output(inputs.repository.as_ref());
        match self.format {
            Format::Json => output.write(&queries::json::lines(&listing))?,
            _ if listing.files.is_empty() => {}
            _ if self.count => {
                output.print(|terminal| queries::lines::print_counts(terminal, &listing))?
            }
            Format::Grep => {
                output.print(|terminal| queries::lines::print_grep(terminal, &listing))?
            }
            Format::Text => output.print(|terminal| {
                queries::lines::print(terminal, &format!("{command}:{}", self.name), &listing)
            })?,
        }
        drop(output);
        if self.format != Format::Json {
            warn(&self.name, listing.miss.as_ref(), &listing.skipped);
            if listing.files.is_empty() {
                self.revision.mention_untracked(&mut inputs);
            }
        }
        Ok(Outcome::flagged_if(listing.files.is_empty()))
    }
}
