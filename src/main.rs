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

/// Freed memory goes back to the system only so late. It is soon needed again, and the system would
/// clear it first.
const PURGE_DELAY_MS: std::ffi::c_long = 4000;

fn main() -> ExitCode {
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, PURGE_DELAY_MS);
    cli::Cli::from_arguments().run()
}
