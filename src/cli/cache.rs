//! `cache`, and where the cache is.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, Subcommand};
use indicatif::BinaryBytes;

use super::Outcome;
use super::output::Presentation;
use crate::cache;
use crate::git::Repository;

const DEFAULT_MIB: u32 = 2048;

#[derive(Args)]
pub struct Cache {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Clone, Copy, Subcommand)]
enum Action {
    /// Show how large the cache is, and where (the default)
    Size,
    /// Empty the cache
    Clear,
}

impl Cache {
    pub fn run(self) -> Result<Outcome> {
        let folder = match folder(None) {
            Some(named) => named,
            None => in_git_folder(&Repository::discover()?),
        };
        let (size, place) = (BinaryBytes(cache::size(&folder)), folder.canonicalize().unwrap_or(folder.clone()));
        let report = match self.action.unwrap_or(Action::Size) {
            Action::Size => format!("{size} of at most {} in {}", BinaryBytes(capacity()?), place.display()),
            Action::Clear => {
                cache::clear(&folder).with_context(|| format!("cannot clear the cache in {}", place.display()))?;
                format!("Cleared {size} in {}", place.display())
            }
        };
        Presentation::default().output(None).unpaged().print(|terminal| terminal.plain(&report))?;
        Ok(Outcome::Done)
    }
}

/// Outside a repository there is none, unless the user names one.
pub fn folder(repository: Option<&Repository>) -> Option<PathBuf> {
    let named = std::env::var_os("SYMDIFF_CACHE_DIR").filter(|folder| !folder.is_empty());
    named.map(PathBuf::from).or(repository.map(in_git_folder))
}

fn in_git_folder(repository: &Repository) -> PathBuf {
    repository.common_folder().join("symdiff")
}

/// In bytes.
pub fn capacity() -> Result<u64> {
    let named = std::env::var("SYMDIFF_CACHE_MIB").ok().filter(|text| !text.is_empty());
    let mebibytes = named.map_or(Ok(DEFAULT_MIB), |text| text.parse());
    Ok(u64::from(mebibytes.ok().context("SYMDIFF_CACHE_MIB must be a whole number of mebibytes, such as 500")?) << 20)
}
