//! Snapshots of plain files and folders, for `--no-index`.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use bstr::{BString, ByteSlice};
use rayon::prelude::*;
use walkdir::WalkDir;

use super::IsSource;
use super::file_list::{Entry, FileList};

/// Two folders, or two files. Both files go by the new one's path, so they are compared with each
/// other.
pub fn read_folders(old: &Path, new: &Path, is_source: IsSource) -> Result<[FileList; 2]> {
    let is_folder = |path: &Path| {
        path.metadata()
            .map(|found| found.is_dir())
            .map_err(|error| {
                anyhow!(
                    "cannot read '{}': {error}; --no-index takes two existing files or folders",
                    path.display()
                )
            })
    };
    let folders = is_folder(old)?;
    ensure!(
        folders == is_folder(new)?,
        "--no-index compares two files or two folders, not one of each"
    );
    Ok([old, new].map(|root| {
        FileList::new(
            if folders {
                walk(root, is_source)
            } else {
                vec![read(with_slashes(new), root)]
            },
            None,
        )
    }))
}

fn walk(root: &Path, is_source: IsSource) -> Vec<Entry> {
    let relative = |path: &Path| with_slashes(path.strip_prefix(root).unwrap_or(path));
    let found: Vec<_> = WalkDir::new(root)
        .into_iter()
        .filter_entry(|entry| entry.file_name() != ".git")
        .collect();
    let entries = found.into_par_iter().filter_map(|found| match found {
        Err(error) => Some(Entry::unreadable(
            relative(error.path().unwrap_or(root)),
            &format!("unreadable: {error}"),
        )),
        Ok(found) if found.depth() > 0 && found.path_is_symlink() => {
            Entry::link_on_disk(relative(found.path()), found.path(), gix::hash::Kind::Sha1)
        }
        Ok(found) if !found.file_type().is_file() => None,
        Ok(found) if is_source(relative(found.path()).as_bstr()) => {
            Some(read(relative(found.path()), found.path()).packed())
        }
        Ok(found) => Some(Entry::on_disk(
            relative(found.path()),
            found.into_path(),
            gix::hash::Kind::Sha1,
        )),
    });
    entries.collect()
}

fn read(path: BString, location: &Path) -> Entry {
    match std::fs::read(location) {
        Ok(bytes) => Entry::in_memory(path, Ok(bytes), gix::hash::Kind::Sha1),
        // Its location keeps it apart from the other side's, and reading it again says why.
        Err(_) => Entry::unhashed(path, location.to_owned()),
    }
}

fn with_slashes(path: &Path) -> BString {
    path.as_os_str()
        .as_encoded_bytes()
        .replace(std::path::MAIN_SEPARATOR_STR, "/")
        .into()
}
