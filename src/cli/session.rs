//! The threads, the cache and the build's flags that a command works with.

use std::num::NonZeroU16;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Context, Result};
use clap::Args;
use itertools::Itertools;

use super::{cache, output, progress};
use crate::cache::Cache;
use crate::git::Repository;
use crate::languages::{self, Language};
use crate::loader::Loader;
use crate::model::{Flags, Limits};
use crate::settings::{Settings, compile_commands};

#[derive(Args)]
pub struct Resources {
    /// Work on so many threads [default: one for each core]
    #[arg(
        short,
        long,
        global = true,
        value_name = "COUNT",
        help_heading = "Resources"
    )]
    jobs: Option<NonZeroU16>,
    /// Neither read nor write the cache
    #[arg(long, global = true, help_heading = "Resources")]
    no_cache: bool,
    /// Take include folders and definitions from this compile_commands.json
    #[arg(long, global = true, value_name = "FILE", help_heading = "Resources")]
    compile_commands: Option<PathBuf>,
}

pub struct Session {
    uses_cache: bool,
    compile_commands: Option<PathBuf>,
    cache: OnceLock<Option<Arc<Cache>>>,
    loaders: Mutex<Vec<Arc<Loader>>>,
}

impl Resources {
    pub fn lend<T: Send>(&self, work: impl FnOnce(&Session) -> Result<T> + Send) -> Result<T> {
        let threads = self.jobs.map_or(0, |jobs| jobs.get().into());
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .stack_size(Limits::STACK_BYTES)
            .build();
        let pool = pool.context("cannot start threads; try fewer with --jobs")?;
        let session = Session {
            uses_cache: !self.no_cache,
            compile_commands: self.compile_commands.clone(),
            cache: OnceLock::new(),
            loaders: Mutex::default(),
        };
        progress::start();
        pool.install(|| {
            rayon::spawn(|| languages::ALL.into_iter().for_each(Language::warm_up));
            let outcome = work(&session);
            session.end();
            outcome
        })
    }
}

impl Session {
    /// Chooses the cache, and lets another core open it while the snapshots are listed.
    pub fn open_cache(&self, repository: Option<&Repository>) -> Result<()> {
        let chosen = if self.uses_cache {
            cache::choose(repository)?.map(Arc::new)
        } else {
            None
        };
        let cache = self.cache.get_or_init(|| chosen);
        if let Some(cache) = cache.clone() {
            rayon::spawn(move || cache.warm_up());
        }
        Ok(())
    }

    /// `top` is the folder that holds the source, if one does.
    pub fn loader(&self, settings: Settings, top: Option<&Path>) -> Result<Arc<Loader>> {
        let flags = self.flags(&settings, top.unwrap_or(Path::new(".")))?;
        let loader = Arc::new(Loader::new(
            settings,
            flags,
            self.cache.get().cloned().flatten(),
        ));
        if let Ok(mut loaders) = self.loaders.lock() {
            loaders.push(loader.clone());
        }
        Ok(loader)
    }

    fn flags(&self, settings: &Settings, top: &Path) -> Result<Flags> {
        match (&self.compile_commands, &settings.compile_commands) {
            (Some(given), _) => compile_commands::read(given, top),
            // A clone that nobody has built yet must not block every commit.
            (None, Some(set)) => compile_commands::read(&top.join(set), top).or_else(|error| {
                output::to_stderr(|terminal| terminal.warning(&format!("{error:#}")));
                Ok(Flags::default())
            }),
            (None, None) => Ok(Flags::default()),
        }
    }

    fn end(self) {
        let loaders = self.loaders.into_inner().unwrap_or_default();
        for loader in &loaders {
            loader.store.save();
        }
        let lost = loaders
            .iter()
            .flat_map(|loader| loader.store.losses.all())
            .sorted()
            .dedup()
            .collect_vec();
        let trouble = self
            .cache
            .into_inner()
            .flatten()
            .and_then(|cache| cache.close());
        output::to_stderr(|terminal| {
            terminal.skipped(&lost);
            if let Some(trouble) = &trouble {
                terminal.warning(trouble);
            }
        });
    }
}
