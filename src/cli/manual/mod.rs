//! `completions` and `man`, both made from the definitions of the flags.

mod completions;
mod page;

use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::output::Presentation;
use super::{Cli, Outcome};

#[derive(Args)]
pub struct Completions {
    /// The shell that is to read the script
    shell: Shell,
}

#[derive(Args)]
pub struct Man;

impl Completions {
    pub fn run(self) -> Result<Outcome> {
        print(&completions::script(self.shell, &Cli::command()))
    }
}

impl Man {
    pub fn run(self) -> Result<Outcome> {
        print(&page::roff(Cli::command())?)
    }
}

fn print(text: &[u8]) -> Result<Outcome> {
    Presentation::default()
        .output(None)
        .unpaged()
        .write(&String::from_utf8_lossy(text))?;
    Ok(Outcome::Done)
}
