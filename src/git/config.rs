//! git's settings, for what is done outside this stage.

use std::path::Path;

use bstr::ByteSlice;

use super::{Repository, open};

pub struct Config(gix::config::File);

/// The permissions that `core.sharedRepository` asks for. By default, those that the umask leaves.
#[derive(Clone, Copy, Default)]
pub struct Sharing(gix_fs::SharedPermissions);

impl Repository {
    pub fn config(&self) -> Config {
        Config(self.repo.config_snapshot().plumbing().clone())
    }

    pub fn sharing(&self) -> Sharing {
        Sharing(self.repo.refs.shared_repository_permissions)
    }
}

impl Config {
    /// For a command that needs no repository: the settings of the one that it runs in, if that can
    /// be opened, and else the user's and the system's.
    pub fn discover() -> Config {
        Config(match open::discover() {
            Ok(repository) => repository
                .to_thread_local()
                .config_snapshot()
                .plumbing()
                .clone(),
            Err(_) => open::config_without_repository().unwrap_or_default(),
        })
    }

    pub fn get(&self, key: &str) -> Option<String> {
        self.0
            .string(key)
            .map(|value| value.to_str_lossy().into_owned())
    }
}

impl Sharing {
    /// Only the owner can do it. A link is left alone, as anyone who shares the folder may have put
    /// it there.
    pub fn apply(self, path: &Path) -> std::io::Result<()> {
        if path.is_symlink() {
            Ok(())
        } else {
            gix_fs::set_shared_repository_permissions(path, self.0)
        }
    }
}
