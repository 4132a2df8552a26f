//! Follows `GIT_OBJECT_DIRECTORY` and `GIT_ALTERNATE_OBJECT_DIRECTORIES`, by which git shows a
//! server's hooks the objects of a push that it has not accepted yet.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use bstr::ByteSlice;
use gix::ThreadSafeRepository;
use gix::odb::Store;
use tempfile::TempDir;

const SEPARATOR: u8 = if cfg!(windows) { b';' } else { b':' };

/// gix reads one object folder and the alternates that a file in it lists. So it is given a
/// temporary folder that holds only such a list, and which must be kept while objects are read.
pub(super) fn follow_environment(repository: &mut ThreadSafeRepository) -> Result<Option<TempDir>> {
    let variable = |name: &str| std::env::var_os(name).filter(|value| !value.is_empty());
    let (main, others) = (
        variable("GIT_OBJECT_DIRECTORY"),
        variable("GIT_ALTERNATE_OBJECT_DIRECTORIES"),
    );
    if main.is_none() && others.is_none() {
        return Ok(None);
    }
    // git reads relative paths from the top of the work tree, wherever it runs.
    let here = std::env::current_dir()?;
    let top = here.join(repository.work_tree.as_deref().unwrap_or(Path::new("")));
    let usual = repository.objects.clone();
    let main = main.map_or_else(|| here.join(usual.path()), |path| top.join(path));
    ensure!(
        main.is_dir(),
        "GIT_OBJECT_DIRECTORY names {}, which is no folder; correct or unset it",
        main.display()
    );

    let mut folders = vec![main];
    folders.extend(
        split(others.unwrap_or_default().as_encoded_bytes())
            .into_iter()
            .map(|path| top.join(path)),
    );
    // gix would take their own relative alternates from the temporary folder.
    for folder in folders.clone() {
        let alternates = gix::odb::alternate::resolve(folder, &here);
        folders.extend(
            alternates
                .map_err(|error| anyhow!("cannot read the alternates ({error}); run git fsck"))?,
        );
    }
    let listing =
        list_as_alternates(&folders).context("cannot write a temporary file; set TMPDIR")?;
    let store = Store::at_opts(
        listing.path().into(),
        usual.object_hash(),
        &mut usual.replacements(),
        Default::default(),
    );
    repository.objects = store
        .context("cannot read the object folders that git's variables name")?
        .into();
    Ok(Some(listing))
}

/// A path that holds the separator is quoted as in C.
fn split(mut list: &[u8]) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    while !list.is_empty() {
        let (path, length) = match gix::quote::ansi_c::undo(list.as_bstr()) {
            Ok(unquoted) if list.starts_with(b"\"") => unquoted,
            _ => {
                let length = list.find_byte(SEPARATOR).unwrap_or(list.len());
                (list[..length].as_bstr().into(), length)
            }
        };
        if !path.is_empty() {
            paths.push(path.to_path_lossy().into_owned());
        }
        list = list.get(length + 1..).unwrap_or_default();
    }
    paths
}

fn list_as_alternates(folders: &[PathBuf]) -> std::io::Result<TempDir> {
    let mut list = Vec::new();
    for folder in folders {
        let escaped = folder
            .as_os_str()
            .as_encoded_bytes()
            .replace("\\", "\\\\")
            .replace("\"", "\\\"");
        list.extend([b"\"", escaped.as_slice(), b"\"\n"].concat());
    }
    let listing = TempDir::with_prefix("git-symdiff-")?;
    std::fs::create_dir(listing.path().join("info"))?;
    std::fs::write(listing.path().join("info/alternates"), list)?;
    Ok(listing)
}
