//! git-symdiff reviews a change symbol by symbol.
//!
//! Each module is a stage, and knows only those before it: `model`, `git`, `cache`, `snapshot`,
//! `languages`, `settings`, `loader`, `compare`, the views of those, `render`, and `cli`.
//! `docs/architecture.md` has the tour.

mod api;
mod cache;
mod check;
mod cli;
mod compare;
mod git;
mod languages;
mod loader;
mod model;
mod progress;
mod query;
mod render;
mod review;
mod settings;
mod snapshot;

use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    cli::Cli::from_arguments().run()
}
