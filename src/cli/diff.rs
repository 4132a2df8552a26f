//! `diff` and `show`.

use std::ffi::OsString;

use anyhow::{Result, ensure};
use bstr::BString;
use clap::Args;

use super::Outcome;
use super::filters::{self, Kinds};
use super::inputs::{Inputs, Origin, Paths, Revisions};
use super::output::{self, Output};
use super::review::showing::{Format, Showing, Title};
use super::session::Session;
use crate::compare::{self, Account};
use crate::git::{Commit, Repository, Revision};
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
    /// One commit, or a range to go through from its oldest commit [default: HEAD]
    #[arg(value_name = "COMMIT")]
    arguments: Vec<OsString>,
    /// For a merge, list only what its resolution changed, as git show --remerge-diff does
    #[arg(long)]
    remerge_diff: bool,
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
        let inputs = self.revisions.open(session)?;
        if let Origin::Merge(merge) = &inputs.origin {
            tell_conflicts(&merge.conflicts, "our");
        }
        self.view.report(
            &mut self.view.showing.output(&inputs),
            inputs,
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
        let named = revisions.first().map_or("HEAD", String::as_str);
        let is_range = named.contains("..") && repository.commit(named).is_err();
        ensure!(
            !is_range || matches!(self.view.showing.format, Format::Text | Format::Markdown),
            "this format holds one commit; name one, or compare the range's ends with diff"
        );
        let commits = if is_range {
            repository.series(named)?
        } else {
            vec![repository.commit(named)?]
        };
        ensure!(
            !commits.is_empty(),
            "'{named}' holds no commit; check it with git log"
        );
        let (mut output, mut outcome, mut spare) = (None, Outcome::Done, Some(repository));
        for commit in commits {
            let repository = spare.take().map_or_else(Repository::discover, Ok)?;
            let sides = self.sides(&repository, &commit)?;
            let title = Title {
                text: format!("{:.12} {}", commit.id, commit.subject),
                is_commit: true,
                revisions: vec![format!("{}^!", commit.id)],
            };
            let inputs = Inputs::open(session, repository, sides, &pathspecs)?;
            let output = match &mut output {
                Some(output) => {
                    Output::write(output, "\n")?;
                    output
                }
                None => output.insert(self.view.showing.output(&inputs)),
            };
            if let Outcome::Flagged = self.view.report(output, inputs, &title, Some(commit))? {
                outcome = Outcome::Flagged;
            }
            if output.is_closed() {
                break;
            }
        }
        Ok(outcome)
    }

    fn sides(&self, repository: &Repository, commit: &Commit) -> Result<[Revision; 2]> {
        let [parent, own] = repository.sides_of(commit)?;
        let (true, [ours, theirs, more @ ..]) = (self.remerge_diff, &commit.parents[..]) else {
            return Ok([parent, own]);
        };
        ensure!(
            more.is_empty(),
            "--remerge-diff takes a merge of two commits; leave it out for this one"
        );
        let merge = repository.merge(ours, theirs)?;
        tell_conflicts(&merge.conflicts, "the first parent's");
        Ok([merge.result, own])
    }
}

impl View {
    fn report(
        &self,
        output: &mut Output,
        inputs: Inputs<2>,
        title: &Title,
        commit: Option<Commit>,
    ) -> Result<Outcome> {
        let mut comparison = compare::compare(
            inputs.sides(),
            compare::Options {
                paths: inputs.selection.clone(),
                locals: self.locals,
                references: true,
            },
        );
        compare::explain(inputs.sides(), &mut comparison.symbols);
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
        self.showing.write(
            output,
            &inputs,
            &review,
            title,
            unfolds,
            |terminal, foldable| {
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
            },
        )?;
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

/// For the commands that have no findings in which to say it.
pub fn tell_conflicts(paths: &[BString], whose: &str) {
    output::to_stderr(|terminal| {
        for path in paths {
            terminal.warning(&format!(
                "{path} conflicts, and has {whose} text in those places"
            ));
        }
    });
}
