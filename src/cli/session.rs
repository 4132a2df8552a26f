//! The threads and the cache that a command works with.

use std::num::NonZeroU16;
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::Args;

use crate::git::Repository;
use crate::index::Library;
use crate::settings::Settings;

/// Room for the deepest syntax trees and lookups that the limits allow. Only what is used is ever touched.
const STACK_SIZE: usize = 128 << 20;

#[derive(Args)]
pub struct Resources {
    /// Work on so many threads [default: one for each core]
    #[arg(short, long, global = true, value_name = "COUNT", help_heading = "Resources")]
    jobs: Option<NonZeroU16>,
}

pub struct Session;

impl Resources {
    pub fn lend<T: Send>(&self, work: impl FnOnce(&Session) -> Result<T> + Send) -> Result<T> {
        let threads = self.jobs.map_or(0, |jobs| jobs.get().into());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_SIZE).build();
        pool.context("cannot start threads; try fewer with --jobs")?.install(|| work(&Session))
    }
}

impl Session {
    pub fn library(&self, settings: Settings, _: Option<&Repository>) -> Arc<Library> {
        Arc::new(Library::new(settings))
    }
}
