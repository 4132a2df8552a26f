//! What only a whole snapshot can say about its files, worked out on demand.
//!
//! There are four layers, and each knows only those before it: `files` reads them, `includes` says
//! which files a file sees, `macros` what its macros make, and `scopes` which items may declare a
//! name, and in which namespace.

mod files;
mod includes;
mod macros;
mod part;
mod platforms;
mod scopes;
mod table;

pub use files::warm_up_parser;
pub use part::{ItemRef, Part};
pub use platforms::{for_different_systems, is_for_other_system};

use std::ops::Deref;
use std::sync::Arc;

use crate::snapshot::{BlobStore, Reopen, Snapshot};
use files::Files;
use includes::Includes;
use macros::Macros;
use scopes::Scopes;

pub struct CppProgram {
    snapshot: Arc<Snapshot>,
    pub files: Arc<Files>,
    pub includes: Arc<Includes>,
    pub macros: Arc<Macros>,
    pub scopes: Scopes,
}

impl CppProgram {
    pub fn new(snapshot: Arc<Snapshot>) -> CppProgram {
        let files = Arc::new(Files::new(snapshot.clone()));
        let includes = Arc::new(Includes::new(files.clone()));
        let macros = Arc::new(Macros::new(includes.clone()));
        let scopes = Scopes::new(macros.clone());
        CppProgram {
            snapshot,
            files,
            includes,
            macros,
            scopes,
        }
    }

    /// For a copy of its snapshot. Each layer keeps its tables, and none of the texts and parses.
    pub fn reopen_on(&self, snapshot: Arc<Snapshot>) -> CppProgram {
        let files = Arc::new(self.files.reopen(snapshot.clone()));
        let includes = Arc::new(self.includes.reopen(files.clone()));
        let macros = Arc::new(self.macros.reopen(includes.clone()));
        let scopes = self.scopes.reopen(macros.clone());
        CppProgram {
            snapshot,
            files,
            includes,
            macros,
            scopes,
        }
    }
}

impl Reopen for CppProgram {
    fn reopen(&self, store: &Arc<BlobStore>) -> CppProgram {
        self.reopen_on(Arc::new(self.snapshot.reopen(store)))
    }
}

impl Deref for CppProgram {
    type Target = Snapshot;

    fn deref(&self) -> &Snapshot {
        &self.snapshot
    }
}
