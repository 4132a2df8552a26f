//! git-symdiff reviews a change symbol by symbol.
//!
//! Each module is a stage, and knows only those before it: `git`, `lang`, `index`, `resolve`,
//! `compare`, the views of those, `render`, and `cli`. `docs/architecture.md` has the tour.

mod api;
mod check;
mod cli;
mod compare;
mod git;
mod index;
mod lang;
mod query;
mod render;
mod resolve;
mod review;
mod settings;

use std::process::ExitCode;

use clap::Parser;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Room for the deepest syntax trees and lookups that the limits allow. Only what is used is ever touched.
const STACK_SIZE: usize = 128 << 20;

fn main() -> ExitCode {
    let cli = cli::Cli::parse();
    match rayon::ThreadPoolBuilder::new().stack_size(STACK_SIZE).build() {
        Ok(pool) => pool.install(|| cli.run()),
        Err(error) => {
            eprintln!("error: cannot start threads: {error}");
            ExitCode::from(2)
        }
    }
}
