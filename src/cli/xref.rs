//! `xref`.

use std::path::{Component, Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use bstr::ByteSlice;
use clap::{Args, ValueEnum};

use super::Outcome;
use super::inputs::{Inputs, SnapshotArguments};
use super::lines::{Matching, warn};
use super::output::Presentation;
use super::session::Session;
use crate::git::Repository;
use crate::model::{FileId, Sides};
use crate::query::Scope;
use crate::query::xref::{self, Target};
use crate::render::{html, queries};
use crate::review::{Foldable, excerpts, page_index};

#[derive(Args)]
pub struct Xref {
    /// A name, which may be qualified and may hold * and ?, or PATH:LINE[:COLUMN]
    #[arg(value_name = "NAME|POSITION")]
    target: String,
    #[command(flatten)]
    matching: Matching,
    /// Show every symbol that matches, instead of a list to choose from
    #[arg(short, long)]
    all: bool,
    #[command(flatten)]
    revision: SnapshotArguments,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    presentation: Presentation,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    /// path:line:column:text, for editors
    Grep,
    Json,
    /// One page that works offline
    Html,
}

impl Xref {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        let mut inputs = self.revision.open(session)?;
        let target = match position(&self.target) {
            Some((path, line, column)) => Target::Position {
                file: find_file(&inputs, &self.revision, path)?,
                line,
                column,
            },
            None => Target::Name(Box::new(self.matching.pattern(&self.target)?)),
        };
        let scope = Scope::new(
            inputs.codebases[0],
            &mut inputs.selection,
            &self.matching.kinds.kinds,
        );
        let report = xref::xref(&scope, &target)?;
        let symbols = &report.symbols;
        let mut output = self.presentation.output(inputs.repository.as_ref());
        match self.format {
            Format::Json => output.write(&queries::json::xref(&report))?,
            _ if symbols.is_empty() => {}
            Format::Html => {
                let page_index = page_index::build(
                    Sides::from_fn(|_| inputs.codebases[0]),
                    &excerpts::of_xref(&report),
                    inputs.selection.clone(),
                    &Foldable::default(),
                );
                let title = html::Title {
                    repository: inputs.repository.as_ref().and_then(Repository::name),
                    commit: self.revision.rev.clone(),
                    subject: self.target.clone(),
                };
                output.write(&html::xref(&title, &report, &page_index))?
            }
            Format::Grep => output.print(|terminal| {
                for symbol in symbols {
                    queries::xref::print_grep(terminal, symbol);
                }
            })?,
            Format::Text if symbols.len() > 1 && !self.all => output.print(|terminal| {
                queries::xref::print_candidates(terminal, &self.target, symbols)
            })?,
            Format::Text => output.print(|terminal| {
                for symbol in symbols {
                    queries::xref::print(terminal, symbol);
                }
            })?,
        }
        drop(output);
        if self.format != Format::Json {
            warn(&self.target, report.miss.as_ref(), &report.skipped);
            if symbols.is_empty() {
                self.revision.mention_untracked(&mut inputs);
            }
        }
        Ok(Outcome::flagged_if(symbols.is_empty()))
    }
}

/// Reads `PATH:LINE[:COLUMN]`, with or without the colon that compilers put after it.
fn position(text: &str) -> Option<(&str, u32, Option<u32>)> {
    fn number_at_end(text: &str) -> Option<(&str, u32)> {
        let (rest, digits) = text
            .rsplit_once(':')
            .filter(|(rest, _)| !rest.is_empty() && !rest.ends_with(':'))?;
        let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        is_number.then(|| (rest, digits.parse().unwrap_or(u32::MAX)))
    }
    let (rest, last) = number_at_end(text.strip_suffix(':').unwrap_or(text))?;
    Some(number_at_end(rest).map_or((rest, last, None), |(path, line)| (path, line, Some(last))))
}

/// A path is taken from the current folder, or else from the top, where the paths of reports start.
pub(super) fn find_file(
    inputs: &Inputs<1>,
    revision: &SnapshotArguments,
    path: &str,
) -> Result<FileId> {
    let [codebase] = inputs.codebases;
    let top = inputs
        .repository
        .as_ref()
        .and_then(|repository| repository.work_tree()?.canonicalize().ok());
    let from_here = top
        .zip(
            std::env::current_dir()
                .and_then(|here| here.canonicalize())
                .ok(),
        )
        .and_then(|(top, here)| {
            without_dots(&here.join(path))
                .strip_prefix(top)
                .ok()
                .map(Path::to_owned)
        });
    let find = |path: PathBuf| {
        let parts: Vec<&[u8]> = path.iter().map(|part| part.as_encoded_bytes()).collect();
        codebase.find(bstr::join("/", parts).as_bstr())
    };
    let file = from_here
        .and_then(find)
        .or_else(|| find(without_dots(Path::new(path))));
    let advice = match revision {
        SnapshotArguments { rev: Some(_), .. } => "git ls-tree -r lists the files of a revision",
        SnapshotArguments {
            untracked: true, ..
        } => "if git ignores it, git add -f it",
        _ => "if it is new, pass --untracked or git add it",
    };
    let file =
        file.ok_or_else(|| anyhow!("there is no file '{path}' in this snapshot; {advice}"))?;
    if !codebase.is_source(file) {
        bail!("'{path}' is not a source file; [extensions] in .symdiff.toml can make it one");
    }
    codebase
        .text(file)
        .map_err(|why| anyhow!("cannot read '{path}': {why}"))?;
    Ok(file)
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.pop() => {}
            _ => plain.push(part),
        }
    }
    plain
}
