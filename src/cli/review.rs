//! `review`, and the arguments and formats that it shares with `diff`.

use anyhow::Result;
use bstr::ByteSlice;
use clap::{Args, ValueEnum};

use super::Outcome;
use super::check::{FailOn, everywhere};
use super::inputs::{Inputs, Revisions};
use super::output::{Markdown, Presentation};
use super::session::Session;
use crate::compare::{self, Comparison};
use crate::render::listing::{self, Detail};
use crate::render::{self, html, json, summary};
use crate::review::{self, Impacts, atlas, excerpts, impact};
use crate::{api, check};

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Review {
    #[command(flatten)]
    revisions: Revisions,
    /// Fold nothing: every finding, API change, member and reference
    #[arg(short, long)]
    all: bool,
    /// The lowest level of finding that gives exit status 1
    #[arg(long, value_enum, value_name = "LEVEL", default_value = "never")]
    fail_on: FailOn,
    #[command(flatten)]
    tracing: Tracing,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    markdown: Markdown,
    #[command(flatten)]
    presentation: Presentation,
}

const EXAMPLES: &str = "\
Examples:
  git symdiff review main...HEAD                                what this branch breaks and changes
  git symdiff review main...HEAD --format markdown              the same, sized for a comment
  git symdiff review main...HEAD --format html > review.html    a page to click through";

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Markdown,
    /// One page that works offline
    Html,
}

#[derive(Args)]
pub struct Tracing {
    /// Which changed symbols get their untouched uses listed
    #[arg(long, value_enum, value_name = "WHICH", default_value = "breaking")]
    impact: Which,
    /// For each, search at most so many unchanged files; 0 for no bound
    #[arg(long, value_name = "COUNT", default_value_t = 100)]
    impact_files: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Which {
    /// None, which is quickest
    None,
    /// Those removed, renamed or given another signature
    Breaking,
    /// The edited ones too
    All,
}

impl Tracing {
    pub fn trace(&self, inputs: &Inputs<2>, comparison: &Comparison) -> Result<Impacts> {
        if self.impact == Which::None {
            return Ok(Impacts::default());
        }
        let most_files = if self.impact_files == 0 { usize::MAX } else { self.impact_files };
        let options = impact::Options { edited: self.impact == Which::All, most_files };
        Ok(impact::trace(inputs.indexes, comparison, options, everywhere(inputs)?))
    }
}

impl Review {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        let inputs = self.revisions.open(session)?;
        let options = compare::Options { paths: inputs.selection.clone(), locals: false, references: true };
        let mut comparison = compare::compare(inputs.indexes, options);
        let impacts = self.tracing.trace(&inputs, &comparison)?;
        let verdict = check::check(inputs.indexes, &comparison, &inputs.library.settings.rules, everywhere(&inputs)?);
        let outcome = self.fail_on.outcome(&verdict);
        let mut audit = api::audit(inputs.indexes, &super::api::options(&inputs, None)?)?;
        if let Some(report) = &mut audit {
            let mut selection = inputs.selection.clone();
            report.entries.retain(|entry| selection.contains(entry.site().path.as_bytes().as_bstr()));
            report.skipped.retain(|file| selection.contains(file.path.as_bytes().as_bstr()));
        }
        comparison.symbols.retain(|symbol| symbol.kind.is_some());
        let review = review::Review::new(comparison, impacts, Some(verdict), audit);

        let mut output = self.presentation.output(inputs.repository.as_ref());
        match self.format {
            Format::Json => output.write(&json::review(&review))?,
            Format::Markdown => output.write(&summary::review(&review, None, &self.markdown.options()))?,
            Format::Html => output.write(&page(&inputs, &review, &title(&self.revisions)))?,
            Format::Text => output.print(|terminal| {
                let detail = if self.all { Detail::All } else { Detail::Normal };
                let options =
                    listing::Options { detail, patches: false, every_impact: true, is_filtered: false, unknown: 0 };
                render::review::print(terminal, &review, options);
            })?,
        }
        Ok(outcome)
    }
}

pub fn page(inputs: &Inputs<2>, review: &review::Review, title: &str) -> String {
    html::review(title, review, &atlas::chart(inputs.indexes, &excerpts::of_review(review)))
}

/// What is compared, as it was asked for.
pub fn title(revisions: &Revisions) -> String {
    let named: Vec<_> = revisions.revisions.iter().map(|revision| revision.to_string_lossy()).collect();
    match (named.is_empty(), revisions.staged) {
        (true, true) => "Staged changes".to_owned(),
        (true, false) => "Changes not staged".to_owned(),
        (false, true) => format!("--staged {}", named.join(" ")),
        (false, false) => named.join(" "),
    }
}
