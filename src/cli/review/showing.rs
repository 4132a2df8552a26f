//! The arguments and formats that `diff`, `show` and `review` share.

use anyhow::Result;
use bstr::{BStr, ByteSlice};
use clap::{Args, ValueEnum};

use crate::cli::inputs::{Inputs, Revisions};
use crate::cli::judging::everywhere;
use crate::cli::output::{Markdown, Output, Presentation};
use crate::git::{self, Repository};
use crate::languages::Codebase;
use crate::model::{Comparison, Side, Sides};
use crate::render::{Terminal, html, json, summary};
use crate::review::impact::{self, Impacts};
use crate::review::{Foldable, Review, excerpts, page_index};
use crate::snapshot;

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
    /// The revisions with which `git diff` would show the same change, if there are any.
    pub revisions: Vec<String>,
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
        let to_fold = |marked: Marked| {
            if unfolds {
                Foldable::default()
            } else {
                foldable(inputs.sides(), review, marked)
            }
        };

        match self.format {
            Format::Text => output.print(|terminal| list(terminal, &to_fold(by_attributes))),
            Format::Json => output.write(&json::review(
                review,
                &foldable(inputs.sides(), review, by_attributes),
            )),
            Format::Markdown => {
                let commit = title.is_commit.then_some(title.text.as_str());
                output.write(&summary::review(
                    review,
                    commit,
                    &to_fold(by_attributes),
                    &self.markdown.options(),
                ))
            }
            Format::Html => {
                let generated = to_fold(by_attributes_or_own_word);
                let excerpts = excerpts::of_review(review, &generated);
                let index =
                    page_index::build(inputs.sides(), &excerpts, everywhere(inputs)?, &generated);
                let title = title.of_page(inputs.repository.as_ref());
                output.write(&html::review(&title, review, &generated, &index))
            }
        }
    }
}

/// Picks the generated and vendored files from some paths.
type Marked = fn(&Codebase, Vec<&BStr>) -> Vec<String>;

/// The new side's attributes speak for the files that it has, and the old side's for the rest.
fn foldable(
    codebases @ Sides { old, new }: Sides<&Codebase>,
    review: &Review,
    marked: Marked,
) -> Foldable {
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

fn by_attributes(codebase: &Codebase, paths: Vec<&BStr>) -> Vec<String> {
    let read = |path: &BStr| codebase.with_text(codebase.find(path)?, <[u8]>::to_vec);
    git::generated_or_vendored(paths, read)
        .into_iter()
        .map(|path| path.to_str_lossy().into_owned())
        .collect()
}

/// A page drops nothing that it folds, so it can take a file's own word for it.
fn by_attributes_or_own_word(codebase: &Codebase, paths: Vec<&BStr>) -> Vec<String> {
    let says_so = |path: &&BStr| {
        let file = codebase.find(path);
        file.is_some_and(|file| snapshot::says_it_is_generated(codebase, file))
    };
    let (saying, others): (Vec<_>, _) = paths.into_iter().partition(says_so);
    let mut marked = by_attributes(codebase, others);
    marked.extend(saying.iter().map(ToString::to_string));
    marked
}

impl Title {
    fn of_page(&self, repository: Option<&Repository>) -> html::Title {
        let commit = repository.and_then(|repository| repository.compared_commit(&self.revisions));
        html::Title {
            repository: repository.and_then(Repository::name),
            commit: commit.as_ref().map(|commit| format!("{:.12}", commit.id)),
            subject: commit.map_or_else(|| self.text.clone(), |commit| commit.subject),
        }
    }

    /// What is compared, as it was asked for.
    pub fn of(revisions: &Revisions) -> Title {
        let mut named: Vec<_> = revisions
            .revisions
            .iter()
            .map(|revision| revision.to_string_lossy())
            .collect();
        let is_plain = !revisions.merge && revisions.onto.is_none() && !revisions.merge_base;
        let plain = named.iter().filter(|_| is_plain);
        let plain = plain.map(ToString::to_string).collect();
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
            revisions: plain,
        }
    }
}
