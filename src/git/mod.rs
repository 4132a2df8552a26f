//! Turns revisions, the index and the work tree into snapshots. Only this stage knows gix, and it
//! never writes to the repository.

mod folder;
pub mod history;
pub mod range;
mod revisions;
mod snapshot;
mod staged;
mod tree;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use bstr::{BStr, BString, ByteSlice};

pub use folder::read_folders;
pub use revisions::{Commit, Side};
pub use snapshot::{BlobId, Entry, Snapshot};

use snapshot::Objects;

/// Says which paths are source files. Only those are read before they are asked for.
pub type IsSource<'a> = &'a (dyn Fn(&BStr) -> bool + Sync);

pub struct Repository {
    repo: gix::Repository,
    objects: Arc<Objects>,
}

impl Repository {
    /// Finds the repository as git would, from the current folder and the environment.
    pub fn discover() -> Result<Repository> {
        let here = std::env::current_dir().context("cannot read the current folder")?;
        let shared = gix::ThreadSafeRepository::discover_with_environment_overrides_opts(
            &here,
            Default::default(),
            |options, _| options.bail_if_untrusted(true),
        )
        .map_err(|error| open_error(&here, &error.to_string()))?;
        let mut repo = shared.to_thread_local();
        repo.object_cache_size_if_unset(8 << 20);
        Ok(Repository { repo, objects: Arc::new(Objects::new(shared)) })
    }

    pub fn snapshot(&self, side: Side, is_source: IsSource) -> Result<Snapshot> {
        let entries = match side {
            Side::Nothing => Vec::new(),
            Side::Tree(tree) => self.tree_entries(tree)?,
            Side::Index => self.index_entries()?,
            Side::WorkTree => self.work_tree_entries(is_source)?,
        };
        Ok(Snapshot::new(entries, Some(self.objects.clone())))
    }

    pub fn work_tree(&self) -> Option<&Path> {
        self.repo.workdir()
    }

    /// The git folder that linked work trees share.
    pub fn common_folder(&self) -> PathBuf {
        self.repo.common_dir().to_owned()
    }

    pub fn hooks_folder(&self) -> Result<PathBuf> {
        let configured = self
            .repo
            .config_snapshot()
            .trusted_path("core.hooksPath")
            .map_err(|error| anyhow!("cannot read core.hooksPath: {error}"))?;
        // git runs hooks from the top of the work tree, so a relative path starts there.
        let top = self.work_tree().unwrap_or(self.repo.git_dir());
        let folder = configured.map_or_else(|| self.common_folder().join("hooks"), |path| top.join(path));
        Ok(folder.canonicalize().unwrap_or(folder))
    }

    pub fn config(&self, key: &str) -> Option<String> {
        self.repo.config_snapshot().string(key).map(|value| value.to_str_lossy().into_owned())
    }

    /// Pathspecs, which are relative to the current folder.
    pub fn pathspecs(&self, patterns: &[BString]) -> Result<Pathspecs> {
        let prefix = self.repo.prefix().ok().flatten().filter(|_| !patterns.is_empty());
        Pathspecs::new(patterns, prefix, self.work_tree().unwrap_or(self.repo.git_dir()))
    }
}

fn open_error(here: &Path, cause: &str) -> anyhow::Error {
    let here = here.display();
    match cause {
        _ if cause.contains("Could not find a git repository") => {
            anyhow!("{here} is not in a git repository; to compare two files or folders, use --no-index OLD NEW")
        }
        _ if cause.contains("unsafe") || cause.contains("trust") => anyhow!(
            "the repository at {here} belongs to another user; if you trust it, add it to git's safe.directory setting"
        ),
        _ => anyhow!("cannot open the repository at {here}: {cause}"),
    }
}

/// A set of paths, written as git's pathspecs are. No pathspec means every path.
#[derive(Clone)]
pub struct Pathspecs(gix::pathspec::Search);

impl Pathspecs {
    /// Pathspecs that are relative to the top of a snapshot.
    pub fn from_top(patterns: &[BString]) -> Result<Pathspecs> {
        Pathspecs::new(patterns, None, Path::new(""))
    }

    fn new(patterns: &[BString], prefix: Option<&Path>, root: &Path) -> Result<Pathspecs> {
        let parse = |pattern: &BString| {
            gix::pathspec::parse(pattern, Default::default())
                .map_err(|error| anyhow!("bad pathspec '{pattern}': {error}"))
        };
        let patterns = patterns.iter().map(parse).collect::<Result<Vec<_>>>()?;
        let search = gix::pathspec::Search::from_specs(patterns, prefix, root)
            .map_err(|error| anyhow!("bad pathspec: {error}"))?;
        Ok(Pathspecs(search))
    }

    pub fn contains(&mut self, path: &BStr) -> bool {
        let found = self.0.pattern_matching_relative_path(path, Some(false), &mut |_, _, _, _| false);
        found.is_some_and(|found| !found.is_excluded())
    }
}
