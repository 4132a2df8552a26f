//! `check`.

use anyhow::Result;
use clap::{Args, ValueEnum};
use itertools::Itertools;

use super::Outcome;
use super::inputs::{Inputs, Revisions};
use super::output::{self, Markdown, Presentation};
use super::session::Session;
use crate::check::left_behind::{self, WorkTree};
use crate::check::{self, Parent, Verdict};
use crate::compare;
use crate::git::{Pathspecs, Repository, Revision, Selection};
use crate::languages::Codebase;
use crate::model::{Level, RuleName, Sides};
use crate::render::{ci, findings, summary};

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
    explain: Option<Option<RuleName>>,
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
    /// The pre-commit framework names the ends of a push, or of `--from-ref` and `--to-ref`.
    Range(String, String),
    /// For a push that holds the first commit, the pre-commit framework names only the branch.
    WholeBranch(String),
    /// The pre-commit framework runs outside a commit, as for `run --all-files`, and names nothing.
    LatestChange,
}

/// The verdict, and the repository that it is about.
type Judged = (Verdict, Option<Repository>);

const NOTHING_STAGED: &str = "Nothing is staged in any source file, so nothing was checked.\nTo judge the work tree: git symdiff check HEAD\n";

const NAME_A_RANGE: &str = "To judge a branch: pre-commit run --from-ref main --to-ref HEAD";

impl FailOn {
    pub(super) fn outcome(self, verdict: &Verdict) -> Outcome {
        Outcome::flagged_if(
            verdict
                .findings
                .iter()
                .any(|finding| self.trips_at(finding.level)),
        )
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
            let rules = RuleName::value_variants()
                .iter()
                .filter(|&&rule| wanted.is_none_or(|wanted| wanted == rule));
            self.presentation.output(None).print(|terminal| {
                for &rule in rules {
                    findings::explain(terminal, rule, &check::explain(rule));
                }
            })?;
            return Ok(Outcome::Done);
        }
        let subject = self.choose_subject();
        let (verdict, repository) = match &subject {
            Subject::Revisions => self.judge_revisions(session)?,
            Subject::NextCommit => self.judge_next_commit(session)?,
            Subject::Range(from, to) => self.judge_sides(session, range_sides(from, to)?)?,
            Subject::WholeBranch(branch) => self.judge_sides(
                session,
                [Revision::Nothing, Repository::discover()?.side(branch)?],
            )?,
            Subject::LatestChange => self.judge_latest_change(session)?,
        };
        let is_unstaged =
            matches!(subject, Subject::NextCommit) && is_empty(&verdict) && !self.quiet;
        if is_unstaged && !matches!(self.format, Format::Text | Format::Markdown) {
            tell(NOTHING_STAGED);
        }
        let mut output = self.presentation.output(repository.as_ref()).unpaged();
        match self.format {
            Format::Json => output.write(&findings::json(&verdict))?,
            Format::Sarif => output.write(&ci::sarif::log(&verdict))?,
            Format::Gitlab => {
                output.write(&ci::gitlab::code_quality(&verdict))?;
                output::to_stderr(|terminal| terminal.skipped(&verdict.unnamed()));
            }
            _ if self.quiet && verdict.findings.is_empty() && verdict.skipped.is_empty() => {}
            Format::Text | Format::Markdown if is_unstaged => output.write(NOTHING_STAGED)?,
            Format::Markdown => {
                output.write(&summary::check(&verdict, &self.markdown.options()))?
            }
            Format::Github => output.write(&ci::github::annotations(&verdict))?,
            Format::Text => {
                output.print(|terminal| findings::print(terminal, &verdict, self.all))?
            }
        }
        Ok(self.fail_on.outcome(&verdict))
    }

    /// With no revisions: what the pre-commit framework names, or else the index.
    fn choose_subject(&mut self) -> Subject {
        let revisions = &mut self.revisions;
        if revisions.no_index || !revisions.revisions.is_empty() {
            return Subject::Revisions;
        }
        if revisions.staged {
            return Subject::NextCommit;
        }
        let variable = |name: &str| std::env::var(name).ok();
        if let Some((from, to)) = variable("PRE_COMMIT_FROM_REF").zip(variable("PRE_COMMIT_TO_REF"))
        {
            return Subject::Range(from, to);
        }
        if let Some(branch) = variable("PRE_COMMIT_LOCAL_BRANCH") {
            return Subject::WholeBranch(branch);
        }
        revisions.staged = true;
        // git names the index to the hooks of a commit.
        if variable("PRE_COMMIT").is_some() && std::env::var_os("GIT_INDEX_FILE").is_none() {
            return Subject::LatestChange;
        }
        Subject::NextCommit
    }

    fn judge_revisions(&self, session: &Session) -> Result<Judged> {
        let inputs = self.revisions.open(session)?;
        Ok((judge(&inputs)?, inputs.repository))
    }

    fn judge_sides(&self, session: &Session, sides: [Revision; 2]) -> Result<Judged> {
        let inputs = Inputs::open(
            session,
            Repository::discover()?,
            sides,
            &self.revisions.paths.pathspecs,
        )?;
        Ok((judge(&inputs)?, inputs.repository))
    }

    fn judge_next_commit(&self, session: &Session) -> Result<Judged> {
        let inputs = self.revisions.open(session)?;
        let mut merged = Vec::new();
        if let Some(repository) = &inputs.repository {
            for revision in repository.being_merged()? {
                merged.push(inputs.loader.load(repository, revision)?);
            }
        }
        let old = [inputs.sides().old]
            .into_iter()
            .chain(&merged)
            .collect_vec();
        let mut verdict = judge_against(&inputs, &old, inputs.sides().new, true)?;
        if left_behind::is_worth_a_look(&verdict) {
            ask_work_tree(&inputs, &old, &mut verdict)?;
        }
        Ok((verdict, inputs.repository))
    }

    /// Judges the first of these that holds a source file: the index, the work tree, the last
    /// commit, everything.
    fn judge_latest_change(&self, session: &Session) -> Result<Judged> {
        let staged = self.judge_next_commit(session)?;
        if !is_empty(&staged.0) {
            return Ok(staged);
        }
        let repository = Repository::discover()?;
        let mut changes = vec![(
            "the changes in the work tree",
            [Revision::Index, Revision::WorkTree],
        )];
        // A first commit has no parent, and a shallow clone may lack it.
        if let (Ok(parent), Ok(head)) = (repository.side("HEAD^"), repository.side("HEAD")) {
            changes.push(("the last commit", [parent, head]));
        }
        for (what, sides) in changes {
            let judged = self.judge_sides(session, sides)?;
            if !is_empty(&judged.0) {
                tell(&format!(
                    "Nothing is staged, so this judges {what}.\n{NAME_A_RANGE}"
                ));
                return Ok(judged);
            }
        }
        tell(&format!(
            "No change to a source file is in sight, so this judges all files as new.\n{NAME_A_RANGE}"
        ));
        self.judge_sides(session, [Revision::Nothing, Revision::Index])
    }
}

/// As the framework does: from the merge base, or from `from` itself if there is none.
fn range_sides(from: &str, to: &str) -> Result<[Revision; 2]> {
    let repository = Repository::discover()?;
    let ends = [repository.side(from)?, repository.side(to)?];
    Ok([repository.merge_base(from, to)?.unwrap_or(ends[0]), ends[1]])
}

/// True if there was nothing to judge.
fn is_empty(verdict: &Verdict) -> bool {
    verdict.files == 0 && verdict.findings.is_empty() && verdict.skipped.is_empty()
}

fn tell(text: &str) {
    output::to_stderr(|terminal| {
        for line in text.lines() {
            terminal.plain(line);
        }
    });
}

fn judge(inputs: &Inputs<2>) -> Result<Verdict> {
    let Sides { old, new } = inputs.sides();
    judge_against(inputs, &[old], new, false)
}

/// Pathspecs pick the changes that are judged. What those break is reported wherever it is.
fn judge_against(
    inputs: &Inputs<2>,
    parents: &[&Codebase],
    new: &Codebase,
    wants_hunches: bool,
) -> Result<Verdict> {
    let compare = |&old| {
        let options = compare::Options {
            paths: inputs.selection.clone(),
            locals: false,
            references: true,
        };
        compare::compare(Sides::new(old, new), options)
    };
    let comparisons = parents.iter().map(compare).collect_vec();
    let parents = parents
        .iter()
        .zip(&comparisons)
        .map(|(codebase, comparison)| Parent {
            codebase,
            comparison,
            wants_hunches,
        })
        .collect_vec();
    Ok(check::check(
        new,
        &parents,
        &inputs.loader.settings.rules,
        everywhere(inputs)?,
    ))
}

/// Adds what was left behind to a verdict on the index.
fn ask_work_tree(inputs: &Inputs<2>, parents: &[&Codebase], verdict: &mut Verdict) -> Result<()> {
    let Some(repository) = inputs
        .repository
        .as_ref()
        .filter(|repository| repository.work_tree().is_some())
    else {
        return Ok(());
    };
    let codebase = match inputs
        .loader
        .load(repository, Revision::WorkTreeWithUntracked)
    {
        Ok(codebase) => codebase,
        Err(error) => {
            output::to_stderr(|terminal| {
                terminal.warning(&format!(
                    "the work tree was not searched for what is missing: {error}"
                ))
            });
            return Ok(());
        }
    };
    let index = inputs.sides().new;
    let options = compare::Options {
        paths: everywhere(inputs)?,
        locals: true,
        references: false,
    };
    let unstaged = compare::compare(Sides::new(index, &codebase), options);
    if !unstaged.files.is_empty() {
        let whole = judge_against(inputs, parents, &codebase, true)?;
        left_behind::add_cures(
            verdict,
            &WorkTree {
                index,
                codebase: &codebase,
                unstaged: &unstaged,
                verdict: &whole,
            },
        );
    }
    Ok(())
}

/// All paths but those that the settings exclude.
pub(super) fn everywhere(inputs: &Inputs<2>) -> Result<Selection> {
    Ok(Selection {
        included: Pathspecs::from_top(&[])?,
        excluded: inputs.selection.excluded.clone(),
    })
}
