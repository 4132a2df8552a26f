//! Lists the index, and the work tree's version of the files in it.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use bstr::{BStr, ByteSlice};
use gix::index::entry::{Flags, Mode, Stage, Stat};
use itertools::Itertools;
use rayon::prelude::*;

use super::file_list::{BlobId, Content, Entry};
use super::{IsSource, Repository};

enum OnDisk {
    AsStaged,
    Differs,
    Link,
    Gone,
}

impl Repository {
    pub(super) fn index(&self) -> Result<gix::index::File> {
        // git reads a relative GIT_INDEX_FILE from the top of the work tree, wherever it runs.
        let named = std::env::var_os("GIT_INDEX_FILE")
            .map(|path| self.work_tree().unwrap_or(Path::new("")).join(path));
        let path = named.unwrap_or_else(|| self.repo.index_path());
        let index = gix::index::File::at_or_default(
            &path,
            self.repo.object_hash(),
            true,
            Default::default(),
        );
        index.map_err(|error| {
            anyhow!(
                "cannot read the index {} ({error}); delete it and run git reset, which unstages everything",
                path.display()
            )
        })
    }

    pub(super) fn index_entries(&self) -> Result<Vec<Entry>> {
        let index = self.index()?;
        let mut entries = Vec::with_capacity(index.entries().len());
        for entry in distinct(&index).filter(|entry| !entry.flags.contains(Flags::INTENT_TO_ADD)) {
            self.add_as_staged(entry, entry.path(&index), &mut entries)?;
        }
        Ok(entries)
    }

    fn add_as_staged(
        &self,
        entry: &gix::index::Entry,
        path: &BStr,
        entries: &mut Vec<Entry>,
    ) -> Result<()> {
        let (path, blob) = (path.to_owned(), BlobId(entry.id));
        match entry.mode {
            _ if entry.stage() != Stage::Unconflicted => entries.push(Entry::unreadable(
                path,
                "unmerged; resolve the conflict and git add it",
            )),
            Mode::DIR => entries.extend(self.list_tree((entry.id, path))?),
            Mode::SYMLINK => entries.push(Entry::link(path, blob)),
            Mode::COMMIT => entries.push(Entry {
                path,
                blob,
                content: Content::Submodule,
            }),
            mode => {
                let content = Content::Object {
                    is_executable: mode == Mode::FILE_EXECUTABLE,
                };
                entries.push(Entry {
                    path,
                    blob,
                    content,
                })
            }
        }
        Ok(())
    }

    pub(super) fn work_tree_entries(&self, is_source: IsSource) -> Result<Vec<Entry>> {
        let root = self.work_tree().context(
            "this repository is bare, so it has no work tree; name the revisions to read",
        )?;
        let index = self.index()?;
        let options = self.repo.stat_options().unwrap_or_default();
        let has_links = self.repo.config_snapshot().boolean("core.symlinks") != Some(false);
        let staged: Vec<_> = distinct(&index).collect();
        let links = linked_folders(staged.iter().map(|entry| entry.path(&index)), root);
        let state = |entry: &gix::index::Entry| {
            let is_behind_link = links
                .iter()
                .any(|link| entry.path(&index).starts_with(link));
            if is_behind_link && !entry.flags.contains(Flags::SKIP_WORKTREE) {
                OnDisk::Gone
            } else {
                on_disk(entry, &index, root, options, has_links)
            }
        };
        let states: Vec<OnDisk> = staged.par_iter().map(|entry| state(entry)).collect();

        let mut entries = Vec::with_capacity(staged.len());
        let mut filters = None;
        for (entry, state) in staged.into_iter().zip(states) {
            let path = entry.path(&index);
            match state {
                OnDisk::Gone => {}
                OnDisk::AsStaged => self.add_as_staged(entry, path, &mut entries)?,
                OnDisk::Link => {
                    let link = Entry::link_on_disk(
                        path.to_owned(),
                        &root.join(path.to_path_lossy()),
                        entry.id.kind(),
                    );
                    entries.push(
                        link.unwrap_or_else(|| Entry::link(path.to_owned(), BlobId(entry.id))),
                    )
                }
                OnDisk::Differs if !is_source(path) => entries.push(Entry::on_disk(
                    path.to_owned(),
                    root.join(path.to_path_lossy()),
                    self.repo.object_hash(),
                )),
                OnDisk::Differs => {
                    let filters = match &mut filters {
                        Some(filters) => filters,
                        None => filters.insert(self.filters()?),
                    };
                    entries.push(Entry::in_memory(
                        path.to_owned(),
                        read_as_git_would(filters, root, path, &index),
                        self.repo.object_hash(),
                    ));
                }
            }
        }
        Ok(entries)
    }

    pub(super) fn filters(&self) -> Result<gix::filter::Pipeline<'_>> {
        Ok(self
            .repo
            .filter_pipeline(None)
            .map_err(|error| anyhow!("cannot read git's attributes: {error}"))?
            .0)
    }
}

/// One entry for each path; an unmerged path has several.
fn distinct(index: &gix::index::File) -> impl Iterator<Item = &gix::index::Entry> {
    index
        .entries()
        .chunk_by(|one, other| one.path(index) == other.path(index))
        .map(|stages| &stages[0])
}

/// The folders above `paths` that are now symbolic links, each with its last `/`. As for git, what
/// they held is gone.
fn linked_folders<'p>(paths: impl Iterator<Item = &'p BStr>, root: &Path) -> Vec<&'p [u8]> {
    let parents = paths
        .filter_map(|path| Some(&path.as_bytes()[..=path.rfind_byte(b'/')?]))
        .dedup();
    let folders = parents
        .flat_map(|parent| parent.find_iter("/").map(move |at| &parent[..=at]))
        .unique()
        .collect_vec();
    folders
        .into_par_iter()
        .filter(|folder| {
            root.join(folder[..folder.len() - 1].to_path_lossy())
                .is_symlink()
        })
        .collect()
}

fn on_disk(
    entry: &gix::index::Entry,
    index: &gix::index::File,
    root: &Path,
    options: gix::index::entry::stat::Options,
    has_links: bool,
) -> OnDisk {
    if entry
        .flags
        .intersects(Flags::SKIP_WORKTREE | Flags::ASSUME_VALID)
        || matches!(entry.mode, Mode::DIR | Mode::COMMIT)
    {
        return OnDisk::AsStaged;
    }
    let metadata = match gix::index::fs::Metadata::from_path_no_follow(
        &root.join(entry.path(index).to_path_lossy()),
    ) {
        Ok(metadata) => metadata,
        Err(error) if error.kind() == std::io::ErrorKind::PermissionDenied => {
            return OnDisk::Differs;
        }
        Err(_) => return OnDisk::Gone,
    };
    let is_settled = entry.stage() == Stage::Unconflicted
        && !entry.flags.contains(Flags::INTENT_TO_ADD)
        && !entry.stat.is_racy(index.timestamp(), options);
    // Under `core.symlinks=false`, a link is checked out as a plain file.
    if metadata.is_symlink() || (!has_links && entry.mode == Mode::SYMLINK && is_settled) {
        OnDisk::Link
    } else if !metadata.is_file() {
        OnDisk::Gone
    } else if is_settled
        && Stat::from_fs(&metadata).is_ok_and(|stat| stat.matches(&entry.stat, options))
    {
        OnDisk::AsStaged
    } else {
        OnDisk::Differs
    }
}

/// Applies what `git add` would: line ends, `working-tree-encoding` and clean filters.
pub(super) fn read_as_git_would(
    filters: &mut gix::filter::Pipeline,
    root: &Path,
    path: &BStr,
    index: &gix::index::State,
) -> Result<Vec<u8>, String> {
    let path = path.to_path_lossy();
    let file = std::fs::File::open(root.join(&path)).map_err(|error| error.to_string())?;
    let mut bytes = Vec::new();
    let mut converted = filters
        .convert_to_git(file, &path, index)
        .map_err(|error| error.to_string())?;
    converted
        .read_to_end(&mut bytes)
        .map_err(|error| error.to_string())?;
    Ok(bytes)
}
