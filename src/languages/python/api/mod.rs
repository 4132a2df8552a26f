//! What a release of a Python library changes for its users.
//!
//! `files` picks the public modules, `library` says what each offers, and `judge` compares that.

mod files;
mod judge;
mod library;
mod parameters;

pub use files::public_files;

use bstr::BStr;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::file_types::LANGUAGE;
use super::modules::join;
use super::sources::Sources;
use crate::languages::public_api::{ApiOptions, PublicApi, Renames};
use crate::model::{ApiChange, FileId, FilePair, Interned, PublicFiles, Side, Sides, Skipped};
use library::Library;

pub struct Releases<'p> {
    sources: Sides<&'p Sources>,
    options: &'p ApiOptions,
    public: Sides<Vec<FileId>>,
}

impl<'p> Releases<'p> {
    pub fn new(sources: Sides<&'p Sources>, options: &'p ApiOptions) -> Releases<'p> {
        let public = sources.map(|sources| {
            let (named, excluded) = (options.headers.clone(), options.excluded.clone());
            public_files(sources, named, excluded, options.assumes_library)
        });
        Releases {
            sources,
            options,
            public,
        }
    }

    /// The files of the public packages that differ. A private one may define what others export.
    fn changed(&self, side: Side) -> Vec<FileId> {
        let (own, other) = (self.sources[side], self.sources[side.other()]);
        let top = |&file: &FileId| {
            let module = own.modules.of_file(file);
            join(own.modules.root(module), own.modules.name(module)[0])
        };
        let tops = self.public[side].iter().map(top).unique().collect_vec();
        let files = tops.iter().flat_map(|top| {
            // `pkg/a.py` and `pkg.py`, but not `pkg_scripts/a.py`.
            let is_inside =
                |&file: &FileId| matches!(own.path(file).get(top.len()), Some(b'/' | b'.'));
            own.under(top.as_bytes()).filter(is_inside)
        });
        let differs = |&file: &FileId| {
            other
                .find(own.path(file))
                .is_none_or(|same| other.blob(same) != own.blob(file))
        };
        files
            .filter(differs)
            .filter(|&file| own.is_in(file, LANGUAGE))
            .unique()
            .collect()
    }
}

impl PublicApi for Releases<'_> {
    fn files(&self) -> PublicFiles {
        let paths = Side::BOTH.map(|side| {
            self.public[side]
                .iter()
                .map(move |&file| self.sources[side].path(file))
        });
        PublicFiles {
            count: paths.into_iter().flatten().unique().count(),
            noun: "module",
            basis: match self.options.headers {
                Some(_) => "named by pathspec",
                None => "of the project's packages",
            },
        }
    }

    fn changed_paths(&self) -> Vec<&BStr> {
        let paths = |side: Side| {
            self.changed(side)
                .into_iter()
                .map(move |file| self.sources[side].path(file))
        };
        Side::BOTH.into_iter().flat_map(paths).unique().collect()
    }

    fn changes(&self, renames: &Renames, _: &[FilePair]) -> Vec<ApiChange> {
        if self.changed_paths().is_empty() {
            return Vec::new();
        }
        for side in Side::BOTH {
            self.public[side]
                .par_iter()
                .for_each(|&file| _ = self.sources[side].facts(file));
        }
        let libraries = Sides::from_fn(|side| {
            Library::new(self.sources[side], &self.public[side], self.options)
        });
        judge::changes(libraries.as_ref(), renames)
    }

    fn changes_of(&self, words: &FxHashSet<Interned>, _: &[&str]) -> Vec<ApiChange> {
        let mut changes = self.changes(&Renames::default(), &[]);
        changes.retain(|change| {
            change
                .name
                .parts()
                .iter()
                .any(|&part| words.contains(&Interned::new(part)))
        });
        changes
    }

    fn unread(&self) -> Vec<Skipped> {
        let unread = |side: Side| {
            let sources = self.sources[side];
            let broken = self
                .changed(side)
                .into_iter()
                .filter(|&file| !sources.is_understood(file));
            let does_not_parse =
                |file| Skipped::not_read(sources.path(file).to_string(), "it does not parse");
            broken.map(move |file| {
                sources
                    .unreadable(file)
                    .unwrap_or_else(|| does_not_parse(file))
            })
        };
        Side::BOTH.into_iter().flat_map(unread).collect()
    }

    fn fragments(&self) -> Vec<Skipped> {
        Vec::new()
    }
}
