//! `dump`, a hidden command for whoever debugs a language.

use anyhow::Result;
use clap::Args;
use itertools::Itertools;

use super::Outcome;
use super::inputs::SnapshotArguments;
use super::output::Presentation;
use super::session::Session;
use super::target::find_file;
use crate::model::Token;
use crate::query::listing::Listing;
use crate::render::rows;

#[derive(Args)]
pub struct Dump {
    /// A source file
    path: String,
    #[command(flatten)]
    revision: SnapshotArguments,
    #[command(flatten)]
    presentation: Presentation,
}

impl Dump {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        let inputs = self.revision.open(session)?;
        let ([codebase], file) = (
            inputs.codebases,
            find_file(&inputs, Some(&self.revision), &self.path)?,
        );
        let program = codebase.program(file);
        let token = |token: &Token| format!("{} {:?} {}", token.at, token.kind, token.word());
        let mut stages = vec![
            ("tokens", codebase.tokens(file).iter().map(token).join("\n")),
            (
                "items",
                program
                    .items(file)
                    .iter()
                    .enumerate()
                    .map(|(id, item)| format!("{id}: {item:?}"))
                    .join("\n"),
            ),
        ];
        stages.extend(program.stages(file));
        let (path, listing) = (codebase.path(file).to_string(), Listing::of(codebase, file));
        self.presentation
            .output(inputs.repository.as_ref())
            .print(|terminal| {
                for (title, text) in stages {
                    terminal.plain(&format!("== {title}"));
                    for line in text.lines() {
                        terminal.plain(line);
                    }
                }
                terminal.plain("== occurrences");
                rows::print(terminal, &path, &listing);
                terminal.skipped(listing.skipped(&path).as_slice());
            })?;
        Ok(Outcome::Done)
    }
}
