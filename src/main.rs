//! git-symdiff reviews a change symbol by symbol.
//!
//! Each module is a stage, and knows only those before it: `git`, `lang`, `cache`, `index`, `resolve`,
//! `compare`, the views of those, `render`, and `cli`. `docs/architecture.md` has the tour.

mod api;
mod cache;
mod check;
mod cli;
mod compare;
mod git;
mod index;
mod lang;
mod progress;
mod query;
mod render;
mod resolve;
mod review;
mod settings;

use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    cli::Cli::from_arguments().run()
}
