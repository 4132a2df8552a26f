//! Finds and opens the repository as git would.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use bstr::{BString, ByteSlice};
use gix::ThreadSafeRepository;
use gix::discover::upwards;
use gix::sec::Trust;
use itertools::Itertools;

use super::program::ask;

const OVERRIDES: [&str; 2] = [
    // It guards what is stored, and we store nothing.
    "core.safecrlf=false",
    // Each thread has one, and a snapshot's blobs share few bases.
    "core.deltaBaseCacheLimit=2m",
];

pub(super) fn discover() -> Result<ThreadSafeRepository> {
    let here = std::env::current_dir().context("cannot read the current folder")?;
    let given = given_with_dash_c()?;
    let open = |trust: Option<Trust>| {
        let search = upwards::Options {
            match_ceiling_dir_or_error: false,
            ..Default::default()
        };
        ThreadSafeRepository::discover_with_environment_overrides_opts(
            &here,
            search,
            |options, _| {
                let options = trust.map_or(options, |trust| {
                    gix::open::Options::default().with_enforced_trust(trust)
                });
                options
                    .bail_if_untrusted(true)
                    .cli_overrides(given.clone())
                    .config_overrides(OVERRIDES)
            },
        )
    };
    let opened = match open(None) {
        // gix reads `safe.directory` from files only, so git has the last word on whom to trust.
        Err(error) if error.is_permission_denied() => {
            let trusted = ask(&["rev-parse", "--git-dir"])?.map_err(|refusal| {
                anyhow!("this repository belongs to another user, and git says: {refusal}")
            })?;
            let opened = open(Some(Trust::Full)).map_err(|error| explain(&here, &error))?;
            // git passes over a folder that it does not take for a repository, and vouches for one
            // further up.
            ensure!(
                opened.git_dir().canonicalize()?
                    == Path::new(trusted.trim_end_matches('\n')).canonicalize()?,
                "{} belongs to another user; if you trust it, add it to git's safe.directory setting",
                opened.git_dir().display()
            );
            Ok(opened)
        }
        opened => opened.map_err(|error| explain(&here, &error)),
    };
    opened.map(|repository| with_implied_work_tree(repository, here))
}

/// The system's and the user's settings, and those given with `git -c`.
pub(super) fn config_without_repository() -> Option<gix::config::File> {
    gix::config(
        None,
        &gix::open::Options::default().cli_overrides(given_with_dash_c().ok()?),
    )
    .ok()
}

/// When `GIT_DIR` alone is given, git takes the current folder for the top of the work tree. gix
/// takes the one beside it.
fn with_implied_work_tree(
    mut repository: ThreadSafeRepository,
    here: PathBuf,
) -> ThreadSafeRepository {
    let is_set = |name: &str| std::env::var_os(name).is_some();
    if is_set("GIT_DIR") && !is_set("GIT_WORK_TREE") {
        let local = repository.to_thread_local();
        let config = local.config_snapshot();
        let is_bare =
            config.boolean("core.bare") == Some(true) && local.git_dir() == local.common_dir();
        if !is_bare && config.string("core.worktree").is_none() {
            repository.work_tree = Some(here);
        }
    }
    repository
}

fn explain(here: &Path, error: &gix::Error) -> anyhow::Error {
    let here = here.display();
    match error.downcast_any_ref::<upwards::Error>() {
        Some(_) => {
            anyhow!(
                "{here} is not in a git repository; to compare two files or folders, use --no-index OLD NEW"
            )
        }
        None => {
            anyhow!(
                "cannot open the repository at {here} ({}); see what git status says",
                error.iter_errors().join(": ")
            )
        }
    }
}

/// The settings of `git -c KEY=VALUE symdiff`, which git hands on quoted as for a shell.
fn given_with_dash_c() -> Result<Vec<BString>> {
    let Some(quoted) = std::env::var_os("GIT_CONFIG_PARAMETERS") else {
        return Ok(Vec::new());
    };
    // A key with no value, which means true, is written `'KEY'=`.
    let line = [b"git ", quoted.as_encoded_bytes(), b" "]
        .concat()
        .replace("'= ", "' ");
    let words = gix::command::parse::command_line(line.as_bstr())
        .map_err(|error| anyhow!("cannot read GIT_CONFIG_PARAMETERS ({error}); unset it"))?;
    Ok(words
        .args
        .iter()
        .map(|word| word.as_encoded_bytes().into())
        .collect())
}
