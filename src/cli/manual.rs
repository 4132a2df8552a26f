//! `completions` and `man`, both made from the definitions of the flags.

use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::output::Presentation;
use super::{Cli, Outcome};

#[derive(Args)]
pub struct Completions {
    shell: Shell,
}

#[derive(Args)]
pub struct Man;

impl Completions {
    pub fn run(self) -> Result<Outcome> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "git-symdiff", &mut script);
        print(&script)
    }
}

impl Man {
    pub fn run(self) -> Result<Outcome> {
        let mut page = Vec::new();
        clap_mangen::Man::new(Cli::command()).render(&mut page)?;
        print(&page)
    }
}

fn print(text: &[u8]) -> Result<Outcome> {
    Presentation::default().output(None).unpaged().write(&String::from_utf8_lossy(text))?;
    Ok(Outcome::Done)
}
