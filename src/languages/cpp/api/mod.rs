//! Says how the users of a library's headers fare between two snapshots.
//!
//! `public` finds the public headers, and `headers` what became of them. A comparison sees only changed
//! tokens, so `surface` asks the resolver what the headers that a change reaches offer on each
//! side, and `judge` weighs that for users' source, and `abi` for their compiled programs.

mod abi;
mod conventions;
mod entry;
mod headers;
mod judge;
mod public;
mod surface;

pub use public::public_headers;

use bstr::BStr;
use rustc_hash::FxHashSet;

use super::preprocess::CppProgram;
use crate::languages::public_api::{ApiOptions, PublicApi, Renames};
use crate::model::{ApiChange, FilePair, Interned, PublicFiles, Sides, Skipped};
use headers::Headers;

pub struct HeaderApi<'p> {
    headers: Headers<'p>,
    options: &'p ApiOptions,
}

impl<'p> HeaderApi<'p> {
    pub fn new(programs: Sides<&'p CppProgram>, options: &'p ApiOptions) -> HeaderApi<'p> {
        HeaderApi {
            headers: Headers::find(programs, options),
            options,
        }
    }
}

impl PublicApi for HeaderApi<'_> {
    fn files(&self) -> PublicFiles {
        PublicFiles {
            count: self.headers.count(),
            noun: "header",
            basis: match self.options.headers {
                Some(_) => "named by pathspec",
                None if self.headers.are_installed() => "under include/",
                None => "outside tests and examples",
            },
        }
    }

    fn changed_paths(&self) -> Vec<&BStr> {
        self.headers.changed_paths()
    }

    fn changes(&self, renames: &Renames, files: &[FilePair]) -> Vec<ApiChange> {
        let reached = self.headers.reached();
        let surfaces = surface::read(self.headers.programs, &reached, self.options, None);
        let mut changes = judge::entries(&self.headers, &surfaces, renames);
        if self.options.abi {
            changes.extend(abi::entries(&surfaces));
        }
        drop(surfaces);
        changes.extend(self.headers.entries(files));
        changes
    }

    fn changes_of(&self, words: &FxHashSet<Interned>, paths: &[&str]) -> Vec<ApiChange> {
        let headers = self.headers.changed_or(paths);
        if headers.is_empty() {
            return Vec::new();
        }
        let surfaces = surface::read(self.headers.programs, &headers, self.options, Some(words));
        let mut changes = judge::entries(&self.headers, &surfaces, &Renames::default());
        changes.extend(self.headers.entries(&[]));
        if self.options.abi {
            changes.extend(abi::entries(&surfaces));
        }
        changes
    }

    fn unread(&self) -> Vec<Skipped> {
        self.headers.unread()
    }

    fn fragments(&self) -> Vec<Skipped> {
        self.headers.fragments()
    }
}
