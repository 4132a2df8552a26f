//! `api`.

use std::ffi::OsString;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};

use super::inputs::{Inputs, Paths, Revisions};
use super::output::{self, Presentation};
use super::session::Session;
use super::{Outcome, filters};
use crate::api::{self, Class, Origin, Report, Tracer};
use crate::git::{Pathspecs, Repository};
use crate::index::{Index, Library};
use crate::render;
use crate::settings::FILE_NAME;

#[derive(Args)]
pub struct Api {
    /// The earlier release: a revision, OLD..NEW, or with --no-index a folder
    old: OsString,
    /// The later release [default: HEAD]
    new: Option<OsString>,
    /// Compare two folders or headers, which need not be in a repository
    #[arg(long)]
    no_index: bool,
    /// Name the commit that made each change
    #[arg(long, conflicts_with = "no_index")]
    commits: bool,
    /// Exit with status 1 if there is an entry of one of these classes, other than an accepted break
    #[arg(long, value_name = "CLASS", value_delimiter = ',', value_parser = class_parser())]
    fail_on: Vec<Class>,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    presentation: Presentation,
    /// The public headers [default: those in the settings, or else those under include/]
    #[arg(last = true, value_name = "PATHSPEC")]
    headers: Vec<OsString>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
}

fn class_parser() -> impl TypedValueParser<Value = Class> {
    PossibleValuesParser::new(Class::ALL.map(Class::word))
        .try_map(|word| Class::ALL.into_iter().find(|class| class.word() == word).ok_or("no such class"))
}

impl Api {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        let releases = self.releases()?;
        let inputs = self.open(session, &releases)?;
        let named = (!self.headers.is_empty()).then(|| inputs.selection.included.clone());
        let options = options(&inputs, named)?;
        let mut report = api::audit(inputs.indexes, &options)?.ok_or_else(|| self.no_header(&options))?;
        if let Some(repository) = inputs.repository.as_ref().filter(|_| self.commits) {
            trace(repository, &inputs.library, &releases, &mut report, &options)?;
        }
        let mut output = self.presentation.output(inputs.repository.as_ref());
        match self.format {
            Format::Json => output.write(&render::api::json(&report))?,
            Format::Text => output.print(|terminal| render::api::print(terminal, &report))?,
            Format::Markdown => output.write(&render::api::markdown(&report, &releases))?,
        }
        if !matches!(self.format, Format::Json) {
            output::to_stderr(|terminal| terminal.skipped(&report.skipped));
        }
        Ok(Outcome::flagged_if(self.fail_on.iter().any(|&class| report.may_have(class))))
    }

    fn releases(&self) -> Result<[String; 2]> {
        let old = self.old.to_string_lossy();
        let or_head = |name: &str| if name.is_empty() { "HEAD" } else { name }.to_owned();
        Ok(match (&self.new, old.split_once("..")) {
            (Some(new), _) => [old.to_string(), new.to_string_lossy().into_owned()],
            _ if self.no_index => bail!("--no-index takes two files or folders: --no-index OLD NEW"),
            (None, Some((old, new))) => [old, new.trim_start_matches('.')].map(or_head),
            (None, None) => [&old, ""].map(or_head),
        })
    }

    fn open(&self, session: &Session, releases: &[String; 2]) -> Result<Inputs<2>> {
        let revisions = [&self.old].into_iter().chain(&self.new).cloned().collect();
        if self.no_index {
            let paths = Paths { pathspecs: self.headers.clone() };
            return Revisions { revisions, staged: false, no_index: true, paths }.open(session);
        }
        let repository = Repository::discover()?;
        let old = self.old.to_string_lossy().into_owned();
        let is_range = self.new.is_none() && old.contains("..");
        let sides = if is_range { repository.sides(&[old], false)? } else { repository.sides(releases, false)? };
        Inputs::open(session, repository, sides, &self.headers)
    }

    fn no_header(&self, options: &api::Options) -> anyhow::Error {
        match options.headers {
            Some(_) if !self.headers.is_empty() => {
                anyhow!("no public header: the pathspecs after -- match no C or C++ header in either release")
            }
            Some(_) => anyhow!("no public header: headers under [api] in {FILE_NAME} matches none in either release"),
            None => anyhow!(
                "no public header found in either release; name them after --, as in -- 'src/*.h', or with \
                 headers = [\"src/*.h\"] under [api] in {FILE_NAME}"
            ),
        }
    }
}

/// The settings' options. Headers that are `named` take the place of those that the settings name.
pub(super) fn options(inputs: &Inputs<2>, named: Option<Pathspecs>) -> Result<api::Options> {
    let settings = &inputs.library.settings.api;
    let place = |key: &str| format!("{FILE_NAME}: api.{key}");
    Ok(api::Options {
        headers: named.or(inputs.library.settings.public_headers()?),
        excluded: inputs.selection.excluded.clone(),
        private_namespaces: filters::names(&settings.private_namespaces).context(place("private-namespaces"))?,
        private_names: filters::names(&settings.private_names).context(place("private-names"))?,
        accepted: filters::names(&settings.accept).context(place("accept"))?,
    })
}

fn trace(
    repository: &Repository,
    library: &Arc<Library>,
    [old, new]: &[String; 2],
    report: &mut Report,
    options: &api::Options,
) -> Result<()> {
    let mut commits = repository.commits_between(old, new)?;
    commits.sort_by_key(|commit| commit.parents.len() > 1);
    let index = |side| {
        let snapshot = repository.snapshot(side, &|path| library.settings.language(path).is_some())?;
        anyhow::Ok(Index::new(snapshot, library.clone()))
    };
    let mut tracer = Tracer::new(report, options);
    for commit in commits {
        let [before, after] = repository.sides_of(&commit)?;
        let is_merge = commit.parents.len() > 1;
        tracer.visit(&Origin { id: commit.id, subject: commit.subject }, is_merge, [&index(before)?, &index(after)?]);
    }
    Ok(())
}
