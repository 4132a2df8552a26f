//! Arguments in, a report and an exit status out. One file for each command.

mod api;
mod diff;
mod filters;
mod index;
mod inputs;
mod output;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

/// Review a change to C or C++ symbol by symbol, with no build.
#[derive(Parser)]
#[command(name = "git-symdiff", bin_name = "git symdiff", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    diff: diff::Diff,
}

const EXAMPLES: &str = "\
Examples:
  git symdiff                    what is changed but not staged
  git symdiff main...HEAD        what this branch changes
  git symdiff show -p HEAD~2     one commit, with each symbol's patch";

#[derive(Subcommand)]
enum Command {
    /// List the definitions and references that a change adds, removes and moves (the default)
    Diff(diff::Diff),
    /// List what one commit changes, against its first parent
    Show(diff::Show),
    /// List the public symbols that were added, broken and deprecated between two releases
    Api(api::Api),
    /// Print every definition, declaration and reference of one snapshot
    Index(index::Index),
}

/// How a command that did its job ended.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Done,
    /// It found an error or nothing, or a gate tripped.
    Flagged,
}

impl Outcome {
    fn flagged_if(holds: bool) -> Outcome {
        if holds { Outcome::Flagged } else { Outcome::Done }
    }
}

impl Cli {
    pub fn run(self) -> ExitCode {
        match self.dispatch() {
            Ok(Outcome::Done) => ExitCode::SUCCESS,
            Ok(Outcome::Flagged) => ExitCode::from(1),
            Err(error) => {
                output::to_stderr(|terminal| terminal.error(&format!("{error:#}")));
                ExitCode::from(2)
            }
        }
    }

    fn dispatch(self) -> Result<Outcome> {
        match self.command.unwrap_or(Command::Diff(self.diff)) {
            Command::Diff(command) => command.run(),
            Command::Show(command) => command.run(),
            Command::Api(command) => command.run(),
            Command::Index(command) => command.run(),
        }
    }
}
