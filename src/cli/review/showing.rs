//! The arguments and formats that `diff`, `show` and `review` share.

use anyhow::Result;
use bstr::{BStr, ByteSlice};
use clap::{Args, ValueEnum};

use crate::cli::inputs::{Inputs, Revisions};
use crate::cli::judging::everywhere;
use crate::cli::output::{Markdown, Output, Presentation};
use crate::git;
use crate::languages::Codebase;
use crate::model::{Comparison, Side, Sides};
use crate::render::{Terminal, html, json, summary};
use crate::review::impact::{self, Impacts};
use crate::review::{Foldable, Review, excerpts, page_index};

#[derive(Args)]
pub struct Showing {
    #[command(flatten)]
    pub tracing: Tracing,
    #[arg(long, value_enum, default_value = "text")]
    pub format: Format,
    #[command(flatten)]
    markdown: Markdown,
    #[command(flatten)]
    presentation: Presentation,
}

/// What a report is about.
pub struct Title {
    pub text: String,
    pub is_commit: bool,
}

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
        let most_files = if self.impact_files == 0 {
            usize::MAX
        } else {
            self.impact_files
        };
        let options = impact::Options {
            edited: self.impact == Which::All,
            most_files,
        };
        let impacts = impact::trace(inputs.sides(), comparison, options, everywhere(inputs)?);
        Ok(impacts.with_extremes(inputs.sides(), comparison))
    }
}

impl Showing {
    pub fn output(&self, inputs: &Inputs<2>) -> Output {
        self.presentation.output(inputs.repository.as_ref())
    }

    /// `list` prints the text format. With `unfolds`, generated and vendored files are listed as
    /// others are.
    pub fn write(
        &self,
        output: &mut Output,
        inputs: &Inputs<2>,
        review: &Review,
        title: &Title,
        unfolds: bool,
        list: impl FnOnce(&mut Terminal, &Foldable),
    ) -> Result<()> {
        let to_fold = || {
            if unfolds {
                Foldable::default()
            } else {
                foldable(inputs.sides(), review)
            }
        };

        match self.format {
            Format::Text => output.print(|terminal| list(terminal, &to_fold())),
            Format::Json => output.write(&json::review(review, &foldable(inputs.sides(), review))),
            Format::Markdown => {
                let commit = title.is_commit.then_some(title.text.as_str());
                output.write(&summary::review(
                    review,
                    commit,
                    &to_fold(),
                    &self.markdown.options(),
                ))
            }
            Format::Html => {
                let page_index = page_index::build(inputs.sides(), &excerpts::of_review(review));
                output.write(&html::review(&title.text, review, &page_index))
            }
        }
    }
}

/// The new side's attributes speak for the files that it has, and the old side's for the rest.
fn foldable(codebases @ Sides { old, new }: Sides<&Codebase>, review: &Review) -> Foldable {
    let changed = |side: Side| {
        review
            .comparison
            .files
            .iter()
            .filter_map(move |pair| Some(codebases[side].path(pair[side]?)))
    };
    let mut paths = marked(new, changed(Side::New).collect());
    paths.extend(marked(
        old,
        changed(Side::Old)
            .filter(|path| new.find(path).is_none())
            .collect(),
    ));
    if !paths.is_empty() {
        let impacts = review
            .comparison
            .symbols
            .iter()
            .filter_map(|symbol| review.impacts.of(symbol));
        let users = impacts.flat_map(Foldable::users).map(BStr::new);
        paths.extend(marked(new, users.collect()));
    }
    Foldable::new(paths)
}

fn marked(codebase: &Codebase, paths: Vec<&BStr>) -> Vec<String> {
    let read = |path: &BStr| codebase.with_text(codebase.find(path)?, <[u8]>::to_vec);
    git::generated_or_vendored(paths, read)
        .into_iter()
        .map(|path| path.to_str_lossy().into_owned())
        .collect()
}

impl Title {
    /// What is compared, as it was asked for.
    pub fn of(revisions: &Revisions) -> Title {
        let mut named: Vec<_> = revisions
            .revisions
            .iter()
            .map(|revision| revision.to_string_lossy())
            .collect();
        if revisions.merge {
            named.insert(0, "--merge".into());
        }
        if let Some(target) = &revisions.onto {
            named.insert(0, format!("--onto {target}").into());
        }
        if revisions.merge_base {
            named.insert(0, "--merge-base".into());
        }
        let text = match (named.is_empty(), revisions.staged) {
            (true, true) => "Staged changes".to_owned(),
            (true, false) => "Changes not staged".to_owned(),
            (false, true) => format!("--staged {}", named.join(" ")),
            (false, false) => named.join(" "),
        };
        Title {
            text,
            is_commit: false,
        }
    }
}
