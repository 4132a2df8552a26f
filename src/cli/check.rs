//! `check`.

use anyhow::Result;
use clap::{Args, ValueEnum};

use super::Outcome;
use super::inputs::{Inputs, Revisions};
use super::output::{self, Markdown, Presentation};
use super::session::Session;
use crate::check::{self, Verdict};
use crate::compare::{self, Selection};
use crate::git::{Pathspecs, Repository, Side};
use crate::render::{ci, findings, summary};
use crate::settings::rules::{Level, Rule};

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    revisions: Revisions,
    /// The lowest level of finding that gives exit status 1
    #[arg(long, value_enum, value_name = "LEVEL", default_value = "error")]
    fail_on: FailOn,
    /// List every finding, however many have one cause
    #[arg(short, long)]
    all: bool,
    /// Print nothing if there is nothing to report
    #[arg(short, long)]
    quiet: bool,
    /// Explain a rule, or all of them, and check nothing
    #[arg(long, value_name = "RULE", num_args = 0..=1)]
    explain: Option<Option<Rule>>,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    markdown: Markdown,
    #[command(flatten)]
    presentation: Presentation,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
    /// SARIF 2.1.0
    Sarif,
    /// Annotations for GitHub Actions
    Github,
    /// A GitLab Code Quality report
    Gitlab,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum FailOn {
    Error,
    Warning,
    Note,
    Never,
}

/// What is judged.
enum Subject {
    Revisions,
    NextCommit,
    /// For a push that holds the first commit, the pre-commit framework names only the branch.
    WholeBranch(String),
}

impl FailOn {
    pub(super) fn outcome(self, verdict: &Verdict) -> Outcome {
        Outcome::flagged_if(verdict.findings.iter().any(|finding| self.trips_at(finding.level)))
    }

    fn trips_at(self, level: Level) -> bool {
        match self {
            FailOn::Error => level >= Level::Error,
            FailOn::Warning => level >= Level::Warning,
            FailOn::Note => level >= Level::Note,
            FailOn::Never => false,
        }
    }
}

impl Check {
    pub fn run(mut self, session: &Session) -> Result<Outcome> {
        if let Some(wanted) = self.explain {
            let rules = Rule::value_variants().iter().filter(|&&rule| wanted.is_none_or(|wanted| wanted == rule));
            self.presentation
                .output(None)
                .print(|terminal| rules.for_each(|&rule| findings::explain(terminal, rule, check::explain(rule))))?;
            return Ok(Outcome::Done);
        }
        let subject = self.choose_subject();
        let between = |sides: &dyn Fn(&Repository) -> Result<[Side; 2]>| {
            let repository = Repository::discover()?;
            let sides = sides(&repository)?;
            Inputs::open(session, repository, sides, &self.revisions.paths.pathspecs)
        };
        let inputs = match &subject {
            Subject::WholeBranch(branch) => between(&|repository| Ok([Side::Nothing, repository.side(branch)?]))?,
            Subject::NextCommit | Subject::Revisions => self.revisions.open(session)?,
        };
        let mut verdict = judge(&inputs)?;
        if let (Subject::NextCommit, Some(repository)) = (subject, &inputs.repository)
            && let Some(merge) = repository.merge_in_progress()?
        {
            let from_base = |side| judge(&between(&|_| Ok([merge.base, side]))?);
            let parents = merge.parents.iter().map(|&parent| from_base(parent)).collect::<Result<Vec<_>>>()?;
            verdict = verdict.for_merge(from_base(Side::Index)?, &parents);
        }
        let mut output = self.presentation.output(inputs.repository.as_ref()).unpaged();
        match self.format {
            Format::Json => output.write(&findings::json(&verdict))?,
            Format::Sarif => output.write(&ci::sarif::log(&verdict))?,
            Format::Gitlab => {
                output.write(&ci::gitlab::code_quality(&verdict))?;
                output::to_stderr(|terminal| terminal.skipped(&ci::unnamed(&verdict)));
            }
            _ if self.quiet && verdict.findings.is_empty() && verdict.skipped.is_empty() => {}
            Format::Markdown => output.write(&summary::check(&verdict, &self.markdown.options()))?,
            Format::Github => output.write(&ci::github::annotations(&verdict))?,
            Format::Text => output.print(|terminal| findings::print(terminal, &verdict, self.all))?,
        }
        Ok(self.fail_on.outcome(&verdict))
    }

    /// With no revisions: what the pre-commit framework names, or else the index.
    fn choose_subject(&mut self) -> Subject {
        let revisions = &mut self.revisions;
        if revisions.no_index || !revisions.revisions.is_empty() {
            return Subject::Revisions;
        }
        let named = |name: &str| std::env::var(format!("PRE_COMMIT_{name}")).ok().filter(|_| !revisions.staged);
        match (named("FROM_REF").zip(named("TO_REF")), named("LOCAL_BRANCH")) {
            (Some((from, to)), _) => {
                revisions.revisions.push(format!("{from}...{to}").into());
                Subject::Revisions
            }
            (None, Some(branch)) => Subject::WholeBranch(branch),
            (None, None) => {
                revisions.staged = true;
                Subject::NextCommit
            }
        }
    }
}

/// Pathspecs pick the changes that are judged. What those break is reported wherever it is.
pub(super) fn judge(inputs: &Inputs<2>) -> Result<Verdict> {
    let comparison = compare::compare(
        inputs.indexes,
        compare::Options { paths: inputs.selection.clone(), locals: false, references: true },
    );
    Ok(check::check(inputs.indexes, &comparison, &inputs.library.settings.rules, everywhere(inputs)?))
}

/// All paths but those that the settings exclude.
pub(super) fn everywhere(inputs: &Inputs<2>) -> Result<Selection> {
    Ok(Selection { included: Pathspecs::from_top(&[])?, excluded: inputs.selection.excluded.clone() })
}
