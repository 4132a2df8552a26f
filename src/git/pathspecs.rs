//! Sets of paths, written as git's pathspecs are.

use std::ffi::OsStr;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use bstr::{BStr, BString, ByteSlice};
use gix::pathspec::{Defaults, Search};

use super::Repository;

/// No pathspec means every path.
#[derive(Clone)]
pub struct Pathspecs(Search);

impl Repository {
    /// True for what git takes for a pathspec with no `--` before it: a path that exists, a
    /// wildcard, or magic.
    pub fn looks_like_pathspec(&self, argument: &OsStr) -> bool {
        let exists = |path: &Path| path.symlink_metadata().is_ok();
        match argument.as_encoded_bytes() {
            text if text.find_byteset("*?[").is_some() => true,
            [b':', b'(' | b'!' | b'^', ..] => true,
            // Otherwise it is a search for a commit's message.
            [b':', b'/', path @ ..] => exists(&self.top().join(path.to_path_lossy())),
            _ => exists(Path::new(argument)),
        }
    }

    /// Pathspecs that are relative to the current folder, and follow `git --literal-pathspecs` and
    /// its like.
    pub fn pathspecs(&self, patterns: &[BString]) -> Result<Pathspecs> {
        let prefix = self
            .repo
            .prefix()
            .ok()
            .flatten()
            .filter(|_| !patterns.is_empty());
        let defaults = self
            .repo
            .pathspec_defaults()
            .map_err(|error| anyhow!("bad pathspec options: {error}"))?;
        Pathspecs::new(patterns, defaults, prefix, self.top())
    }
}

impl Pathspecs {
    /// Pathspecs that are relative to the top of a snapshot.
    pub fn from_top(patterns: &[BString]) -> Result<Pathspecs> {
        Pathspecs::new(patterns, Defaults::default(), None, Path::new(""))
    }

    /// These paths and no others.
    pub fn exactly<'p>(paths: impl Iterator<Item = &'p BStr>) -> Result<Pathspecs> {
        let mut patterns: Vec<BString> = paths
            .map(|path| [b":(literal)", path.as_bytes()].concat().into())
            .collect();
        if patterns.is_empty() {
            patterns.push(":(exclude)*".into());
        }
        Pathspecs::from_top(&patterns)
    }

    fn new(
        patterns: &[BString],
        defaults: Defaults,
        prefix: Option<&Path>,
        root: &Path,
    ) -> Result<Pathspecs> {
        let parse = |pattern: &BString| {
            let parsed = gix::pathspec::parse(pattern, defaults)
                .map_err(|error| anyhow!("bad pathspec '{pattern}': {error}"))?;
            ensure!(
                parsed.attributes.is_empty(),
                "bad pathspec '{pattern}': attr is not supported; name the paths"
            );
            Ok(parsed)
        };
        let patterns = patterns.iter().map(parse).collect::<Result<Vec<_>>>()?;
        Search::from_specs(patterns, prefix, root)
            .map(Pathspecs)
            .map_err(|error| anyhow!("bad pathspec: {error}"))
    }

    pub fn contains(&mut self, path: &BStr) -> bool {
        let found = self
            .0
            .pattern_matching_relative_path(path, Some(false), &mut |_, _, _, _| false);
        found.is_some_and(|found| !found.is_excluded())
    }
}

/// The paths that a command reports on.
#[derive(Clone)]
pub struct Selection {
    pub included: Pathspecs,
    pub excluded: Option<Pathspecs>,
}

impl Selection {
    pub fn contains(&mut self, path: &bstr::BStr) -> bool {
        self.included.contains(path)
            && !self
                .excluded
                .as_mut()
                .is_some_and(|excluded| excluded.contains(path))
    }
}
