//! Lists the files of the work tree that are neither tracked nor ignored.

use std::sync::atomic::AtomicBool;

use anyhow::{Result, anyhow, ensure};
use bstr::{BStr, BString, ByteSlice};
use gix::dir::entry::{Kind, Status};
use gix::dir::walk::delegate::Collect;
use rustc_hash::FxHashSet;

use super::file_list::{Content, Entry};
use super::staged::read_as_git_would;
use super::{IsSource, Repository};

impl Repository {
    pub fn untracked_paths(&self) -> Result<Vec<BString>> {
        Ok(self
            .walk_untracked(&self.index()?)?
            .into_iter()
            .map(|found| found.rela_path)
            .collect())
    }

    /// The work tree's tracked files, and its untracked ones.
    pub(super) fn entries_with_untracked(&self, is_source: IsSource) -> Result<Vec<Entry>> {
        let (mut entries, index) = (self.work_tree_entries(is_source)?, self.index()?);
        let mut found = self.walk_untracked(&index)?;
        // A sparse index does not list the files of a folder that it leaves out.
        let tracked: FxHashSet<&BStr> = entries.iter().map(|entry| entry.path.as_bstr()).collect();
        found.retain(|found| !tracked.contains(found.rela_path.as_bstr()));

        let mut filters = self.filters()?;
        for gix::dir::Entry {
            rela_path: path,
            disk_kind,
            ..
        } in found
        {
            let location = self.top().join(path.to_path_lossy());
            entries.push(match disk_kind {
                Some(Kind::File) if is_source(path.as_bstr()) => {
                    let bytes = read_as_git_would(&mut filters, self.top(), path.as_bstr(), &index);
                    Entry::in_memory(path, bytes, self.repo.object_hash())
                }
                Some(Kind::File) => Entry::unhashed(path, location),
                Some(Kind::Symlink) => {
                    Entry::unreadable(path, "a symbolic link, which is never followed")
                }
                Some(Kind::Repository) => Entry {
                    content: Content::Submodule,
                    ..Entry::unhashed(path, location)
                },
                _ => Entry::unreadable(path, "not a regular file"),
            });
        }
        Ok(entries)
    }

    fn walk_untracked(&self, index: &gix::index::File) -> Result<Vec<gix::dir::Entry>> {
        let failed = |error: gix::Error| {
            anyhow!("cannot list the untracked files ({error}); see what git status says")
        };
        let options = self.repo.dirwalk_options().map_err(failed)?;
        let (mut found, everything): (_, [&BStr; 0]) = (Collect::default(), []);
        let walk = self
            .repo
            .dirwalk(
                index,
                everything,
                &AtomicBool::new(false),
                options,
                &mut found,
            )
            .map_err(failed)?;
        ensure!(
            walk.dirwalk.read_dir_errors == 0,
            "cannot list the untracked files, as a folder cannot be read; git status names it, and .gitignore can leave it out"
        );
        let entries = found.unorded_entries.into_iter().map(|(entry, _)| entry);
        Ok(entries
            .filter(|entry| entry.status == Status::Untracked)
            .collect())
    }
}
