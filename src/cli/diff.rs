//! `diff` and `show`.

use std::ffi::OsString;

use anyhow::{Result, ensure};
use clap::Args;

use super::Outcome;
use super::filters::{self, Kinds};
use super::inputs::{Inputs, Paths, Revisions};
use super::review::showing::{Format, Showing, Title};
use super::session::Session;
use crate::compare::{self, Account};
use crate::git::{Commit, Repository};
use crate::model::{Certainty, Comparison};
use crate::render::listing::{self, Detail};
use crate::review::Review;
use crate::review::impact::Impacts;

#[derive(Args)]
#[group(skip)]
pub struct Diff {
    #[command(flatten)]
    revisions: Revisions,
    #[command(flatten)]
    view: View,
}

#[derive(Args)]
pub struct Show {
    /// One commit [default: HEAD]
    #[arg(value_name = "COMMIT")]
    arguments: Vec<OsString>,
    #[command(flatten)]
    paths: Paths,
    #[command(flatten)]
    view: View,
}

#[derive(Args)]
struct View {
    /// Only the names of the changed symbols and files, and the totals
    #[arg(long, conflicts_with_all = ["patch", "all"])]
    stat: bool,
    /// Show each symbol's own patch, with the changed words marked
    #[arg(short, long)]
    patch: bool,
    /// Fold nothing: every member and every reference
    #[arg(short, long)]
    all: bool,
    /// List locals and parameters too
    #[arg(long)]
    locals: bool,
    /// List references to what is outside the snapshot or unknown too
    #[arg(long)]
    external: bool,
    #[command(flatten)]
    kinds: Kinds,
    /// Only symbols of this name, which may be qualified and may hold * and ?
    #[arg(long = "name", value_name = "NAME")]
    names: Vec<String>,
    /// Exit with status 1 if a symbol, its references or its condition changed
    #[arg(long)]
    exit_code: bool,
    #[command(flatten)]
    showing: Showing,
}

impl Diff {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        self.view.report(
            self.revisions.open(session)?,
            &Title::of(&self.revisions),
            None,
        )
    }
}

impl Show {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        let repository = Repository::discover()?;
        let (revisions, pathspecs) = self.paths.split(&repository, &self.arguments)?;
        ensure!(
            revisions.len() <= 1,
            "show takes one commit; put paths after --, or compare two with diff"
        );
        let commit = repository.commit(revisions.first().map_or("HEAD", String::as_str))?;
        let sides = repository.sides_of(&commit)?;
        let title = Title {
            text: format!("{:.12} {}", commit.id, commit.subject),
            is_commit: true,
        };
        self.view.report(
            Inputs::open(session, repository, sides, &pathspecs)?,
            &title,
            Some(commit),
        )
    }
}

impl View {
    fn report(&self, inputs: Inputs<2>, title: &Title, commit: Option<Commit>) -> Result<Outcome> {
        let mut comparison = compare::compare(
            inputs.sides(),
            compare::Options {
                paths: inputs.selection.clone(),
                locals: self.locals,
                references: true,
            },
        );
        let mut account = Account::of(inputs.sides(), &comparison);
        let unknown = self.filter(&mut comparison, &mut account)?;
        // A file that could not be read may hold a change.
        let differs = comparison.symbols.iter().any(|symbol| symbol.is_listed())
            || !account.conditions.is_empty()
            || !comparison.skipped.is_empty();
        let shows_impact = !self.stat || self.showing.format != Format::Text;
        let impacts = if shows_impact {
            self.showing.tracing.trace(&inputs, &comparison)?
        } else {
            Impacts::default()
        };
        let review = Review::new(comparison, account, impacts, None, None);
        // A symbol that is asked for by name is shown wherever it is.
        let unfolds = self.all || !self.names.is_empty();
        self.showing
            .write(&inputs, &review, title, unfolds, |terminal, foldable| {
                if let Some(commit) = &commit {
                    listing::print_commit(terminal, &commit.id, &commit.subject);
                }
                let detail = if self.stat {
                    Detail::Stat
                } else if self.all {
                    Detail::All
                } else {
                    Detail::Normal
                };
                let is_filtered = !self.names.is_empty() || !self.kinds.kinds.is_empty();
                let options = listing::Options {
                    detail,
                    foldable,
                    patches: self.patch,
                    every_impact: self.all,
                    is_filtered,
                    unknown,
                };
                listing::print(terminal, &review, options);
            })?;
        Ok(Outcome::flagged_if(self.exit_code && differs))
    }

    /// Returns how many references of unknown meaning it left out.
    fn filter(&self, comparison: &mut Comparison, account: &mut Account) -> Result<usize> {
        let names = filters::names(&self.names)?;
        let is_named = |name: &str| self.names.is_empty() || names.is_match(name);
        account
            .retain_symbols(|symbol| self.kinds.allow(Some(symbol.kind)) && is_named(&symbol.name));
        comparison.symbols.retain(|symbol| {
            self.kinds.allow(symbol.kind)
                && (is_named(&symbol.name) || symbol.old_name.as_deref().is_some_and(is_named))
        });
        let external = comparison
            .symbols
            .extract_if(.., |symbol| symbol.kind.is_none() && !self.external);
        Ok(external
            .flat_map(|symbol| symbol.references)
            .filter(|reference| reference.certainty == Certainty::Unknown)
            .count())
    }
}
