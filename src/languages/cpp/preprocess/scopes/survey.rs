//! What is known once every file of a snapshot has been read: who includes whom, and so which
//! namesakes in different headers are one symbol.

use std::sync::{Arc, OnceLock};

use dashmap::DashMap;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::Scopes;
use crate::languages::cpp::file_types;
use crate::languages::cpp::preprocess::part::ItemRef;
use crate::languages::cpp::syntax::ItemKind;
use crate::model::{FileId, Interned};
use crate::progress;

/// Each header that defines a name, with the first header of its family.
type Families = Arc<[(FileId, FileId)]>;

pub struct Survey {
    headers: Vec<FileId>,
    includers: Vec<Vec<FileId>>,
    /// By name and namespace; a macro has none.
    families: DashMap<(Interned, Option<Interned>), Families, FxBuildHasher>,
    /// The part of their `surroundings` that all files have.
    pub(super) common: OnceLock<Option<u64>>,
}

impl Survey {
    /// The files that include this one directly, sorted.
    pub fn includers(&self, file: FileId) -> &[FileId] {
        &self.includers[file as usize]
    }
}

impl Scopes {
    /// Publishes some files, on all cores.
    pub fn prepare_survey(&self, files: &[FileId]) {
        self.includes.preload(files);
        files
            .par_iter()
            .for_each(|&file| progress::step(|| self.publish(&[file])));
    }

    /// Every source file must have been prepared.
    pub fn take_survey(&self) {
        let sources = self.snapshot.sources_of(file_types::LANGUAGE).collect_vec();
        let mut includers = vec![Vec::new(); self.snapshot.ids().len() + 1];
        for &file in &sources {
            for target in self.includes.included(file) {
                includers[target as usize].push(file);
            }
        }
        let headers = sources
            .into_iter()
            .filter(|&file| self.snapshot.is_header(file))
            .collect();
        self.survey.get_or_init(|| Survey {
            headers,
            includers,
            families: DashMap::default(),
            common: OnceLock::new(),
        });
    }

    pub fn survey(&self) -> Option<&Survey> {
        self.survey.get()
    }

    /// Tells apart a name that unrelated headers each define. Headers are related, and their
    /// definitions alternatives, if one file includes both or one includes the other.
    pub fn home(&self, item: ItemRef, name: Interned) -> Option<FileId> {
        let (survey, file) = (self.survey()?, item.part.file);
        let namespace = (!matches!(item.get().kind, ItemKind::Macro { .. }))
            .then(|| self.placement(item).namespace);
        let known = survey
            .families
            .get(&(name, namespace))
            .map(|families| families.clone());
        let families = known.unwrap_or_else(|| {
            let families = self.families(survey, self.defining_headers(survey, name, namespace));
            if families.len() > 1 {
                survey.families.insert((name, namespace), families.clone());
            }
            families
        });
        let own = families.iter().find(|&&(header, _)| header == file);
        let family = own
            .or_else(|| {
                families
                    .iter()
                    .find(|&&(header, _)| self.are_related(survey, file, header))
            })?
            .1;
        families
            .iter()
            .any(|&(_, other)| other != family)
            .then_some(family)
    }

    fn defining_headers(
        &self,
        survey: &Survey,
        name: Interned,
        namespace: Option<Interned>,
    ) -> Vec<FileId> {
        let mut headers = match namespace {
            None => self.macros.files_defining(name),
            Some(namespace) => {
                let is_forward = |item: &ItemRef| {
                    item.get().body.is_none()
                        && item.outline().decls.iter().all(|decl| decl.kind.is_tag())
                };
                let items = self
                    .declarers(name, &survey.headers)
                    .into_iter()
                    .filter(|&item| {
                        self.placement(item).namespace == namespace && !is_forward(&item)
                    });
                items.map(|item| item.part.file).collect()
            }
        };
        // A file that is no source may have been read too, in the search for a header's host.
        headers.retain(|file| survey.headers.binary_search(file).is_ok());
        headers.sort_unstable();
        headers.dedup();
        headers
    }

    fn families(&self, survey: &Survey, headers: Vec<FileId>) -> Families {
        let mut families: Vec<(FileId, FileId)> = Vec::new();
        for header in headers {
            let related: Vec<FileId> = families
                .iter()
                .filter(|&&(other, _)| self.are_related(survey, header, other))
                .map(|&(_, family)| family)
                .collect();
            let joined = related.iter().copied().min().unwrap_or(header);
            for (_, family) in &mut families {
                if related.contains(family) {
                    *family = joined;
                }
            }
            families.push((header, joined));
        }
        families.into()
    }

    fn are_related(&self, survey: &Survey, one: FileId, other: FileId) -> bool {
        self.includes.sees(one, other)
            || self.includes.sees(other, one)
            || survey
                .includers(one)
                .iter()
                .any(|includer| survey.includers(other).binary_search(includer).is_ok())
    }
}
