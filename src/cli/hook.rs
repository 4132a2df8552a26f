//! `hook install` and `hook uninstall`.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;
use clap::{Args, Subcommand, ValueEnum};

use super::Outcome;
use super::output::Presentation;
use crate::git::Repository;

/// Every version of our scripts has this line, and is known by it.
const MARK: &str = "# git-symdiff hook";

/// A hook that was there before gets this ending, and our script runs it first.
const EARLIER: &str = "before-symdiff";

#[derive(Subcommand)]
pub enum Hook {
    /// Run `check` before each commit, keeping any hook that is already there
    Install(Which),
    /// Remove our hooks, and put back those that were there before
    Uninstall(Which),
}

#[derive(Args)]
pub struct Which {
    /// [default: pre-commit to install, both to uninstall]
    #[arg(value_enum, value_name = "HOOK")]
    hooks: Vec<Script>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Script {
    PreCommit,
    PrePush,
}

impl Script {
    fn name(self) -> &'static str {
        match self {
            Script::PreCommit => "pre-commit",
            Script::PrePush => "pre-push",
        }
    }

    fn text(self) -> &'static str {
        match self {
            Script::PreCommit => include_str!("../../hooks/pre-commit"),
            Script::PrePush => include_str!("../../hooks/pre-push"),
        }
    }
}

/// Acts on one hook's file, and says what it did.
type Action = fn(&Path, Script) -> Result<String>;

impl Hook {
    pub fn run(self) -> Result<Outcome> {
        let folder = Repository::discover()?.hooks_folder()?;
        ensure!(
            folder.is_dir() || !folder.exists() || matches!(self, Hook::Uninstall(_)),
            "git looks for hooks in {}, which is no folder; change or unset core.hooksPath",
            folder.display()
        );
        let (which, default, act): (_, &[Script], Action) = match &self {
            Hook::Install(which) => (which, &[Script::PreCommit], install),
            Hook::Uninstall(which) => (which, Script::value_variants(), uninstall),
        };
        let mut output = Presentation::default().output(None).unpaged();
        for &script in if which.hooks.is_empty() { default } else { &which.hooks } {
            let path = folder.join(script.name());
            let done = act(&path, script).with_context(|| format!("cannot change {}", path.display()))?;
            output.print(|terminal| terminal.plain(&format!("{}: {done}", path.display())))?;
        }
        Ok(Outcome::Done)
    }
}

/// True for a link that leads nowhere, too.
fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

fn is_ours(path: &Path) -> bool {
    fs::read(path).is_ok_and(|text| text.lines().any(|line| line.starts_with(MARK.as_bytes())))
}

fn install(path: &Path, script: Script) -> Result<String> {
    let earlier = path.with_extension(EARLIER);
    let keeps_earlier = exists(path) && !is_ours(path);
    ensure!(
        !keeps_earlier || !exists(&earlier),
        "it is another hook, and so is {}; merge the two or remove one",
        earlier.display()
    );
    if path.is_symlink() && is_ours(path) {
        return Ok("already installed, as a link".to_owned());
    }
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let draft = path.with_extension("symdiff-new");
    fs::write(&draft, script.text())?;
    #[cfg(unix)]
    fs::set_permissions(&draft, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    if keeps_earlier {
        fs::rename(path, &earlier)?;
    }
    fs::rename(&draft, path)?;
    Ok(if keeps_earlier {
        format!("installed; the hook that was there is now {}.{EARLIER}, and runs first", script.name())
    } else {
        "installed".to_owned()
    })
}

fn uninstall(path: &Path, _: Script) -> Result<String> {
    let earlier = path.with_extension(EARLIER);
    Ok(match (is_ours(path), exists(&earlier)) {
        (false, _) if exists(path) => "not ours, so left alone",
        (false, _) => "not installed",
        (true, true) => fs::rename(&earlier, path).map(|()| "removed; the earlier hook is back")?,
        (true, false) => fs::remove_file(path).map(|()| "removed")?,
    }
    .to_owned())
}
