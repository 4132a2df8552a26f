//! `index`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
use clap::{Args, ValueEnum};
use rayon::prelude::*;

use super::Outcome;
use super::inputs::SnapshotArguments;
use super::output::{self, Presentation};
use super::session::Session;
use crate::model::Skipped;
use crate::progress;
use crate::query::Scope;
use crate::query::listing::Listing;
use crate::render::rows;
use crate::snapshot::Rounds;

/// So many files are indexed before their rows are written, which bounds memory.
const BATCH: usize = 64;

#[derive(Args)]
pub struct Index {
    #[command(flatten)]
    revision: SnapshotArguments,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    presentation: Presentation,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    /// One JSON object a line
    Jsonl,
}

impl Index {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        let mut inputs = self.revision.open(session)?;
        let [codebase] = inputs.codebases;
        let scope = Scope::new(codebase, &mut inputs.selection, &[]);
        let files: Vec<_> = scope.sources().collect();
        progress::plan(files.len());
        codebase.survey();
        let mut output = self.presentation.output(inputs.repository.as_ref());
        let mut skipped: Vec<Skipped> = Vec::new();
        let mut rounds = Rounds::of(codebase, files.len());
        for batch in files.chunks(BATCH) {
            let codebase = rounds.current();
            // The largest go first, so that no core is left alone with one at the end.
            let mut by_size = batch.to_vec();
            by_size.par_sort_by_cached_key(|&file| Reverse(codebase.program(file).weight(file)));
            let terminals: Vec<_> = by_size
                .into_iter()
                .map(|file| (file, output.terminal()))
                .collect();
            let written = terminals
                .into_iter()
                .par_bridge()
                .map(|(file, mut terminal)| {
                    let listing = progress::step(|| Listing::of(codebase, file));
                    let path = codebase.path(file).to_string();
                    let pieces = match self.format {
                        Format::Text => {
                            rows::print(&mut terminal, &path, &listing);
                            vec![terminal.finish()]
                        }
                        Format::Jsonl => rows::json_lines(&path, &listing),
                    };
                    (file, (pieces, listing.skipped(&path)))
                });
            for (pieces, problem) in written.collect::<BTreeMap<_, _>>().into_values() {
                pieces.iter().try_for_each(|piece| output.write(piece))?;
                skipped.extend(problem);
            }
            if output.is_closed() {
                break;
            }
        }
        drop(output);
        output::to_stderr(|terminal| terminal.skipped(&skipped));
        Ok(Outcome::Done)
    }
}
