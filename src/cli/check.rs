//! `check`.

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};

use super::Outcome;
use super::inputs::{Inputs, Revisions};
use super::judging::{judge, judge_index};
use super::output::{self, Markdown, Presentation};
use super::session::Session;
use crate::check::{self, Verdict};

use crate::git::{Repository, Revision};

use crate::model::{Level, RuleName};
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
    /// Judge each commit of a range against its parent, so that none of them breaks a bisection
    #[arg(long, conflicts_with_all = ["staged", "no_index", "merge", "onto"])]
    each: bool,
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
        self.revisions.take_bare_paths()?;
        let subject = self.choose_subject();
        let (verdict, repository) = match &subject {
            Subject::Revisions if self.each => self.judge_each(session)?,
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
        if revisions.no_index
            || revisions.merge
            || revisions.onto.is_some()
            || self.each
            || !revisions.revisions.is_empty()
        {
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
        Ok((judge(&inputs, None)?, inputs.repository))
    }

    fn judge_each(&self, session: &Session) -> Result<Judged> {
        let repository = Repository::discover()?;
        let (revisions, pathspecs) = self.revisions.read(&repository)?;
        let range = match &revisions[..] {
            [range] if range.contains("..") => range.replace("...", ".."),
            [old, new] => format!("{old}..{new}"),
            _ => bail!("--each takes a range, as in --each main..topic"),
        };
        let mut all = Verdict::default();
        for commit in repository.series(&range)? {
            let inputs = Inputs::open(
                session,
                Repository::discover()?,
                repository.sides_of(&commit)?,
                &pathspecs,
            )?;
            let Verdict {
                mut findings,
                skipped,
                files,
                ..
            } = judge(&inputs, None)?;
            for finding in &mut findings {
                finding
                    .history
                    .push(format!("in {:.12} \"{}\"", commit.id, commit.subject));
            }
            all.findings.extend(findings);
            all.skipped.extend(skipped);
            all.files += files;
        }
        all.findings
            .sort_by_key(|finding| std::cmp::Reverse(finding.level));
        Ok((all, Some(repository)))
    }

    fn judge_sides(&self, session: &Session, sides: [Revision; 2]) -> Result<Judged> {
        let inputs = Inputs::open(
            session,
            Repository::discover()?,
            sides,
            &self.revisions.paths.pathspecs,
        )?;
        Ok((judge(&inputs, None)?, inputs.repository))
    }

    fn judge_next_commit(&self, session: &Session) -> Result<Judged> {
        let inputs = self.revisions.open(session)?;
        Ok((judge_index(&inputs)?, inputs.repository))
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
