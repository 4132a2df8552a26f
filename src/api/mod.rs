//! Says how the code of a library's users fares between two snapshots.
//!
//! Each language judges its own public files. `lineage` tells it which files and symbols were
//! renamed. `origins` finds the commit of each change, and `stories` folds those that repeat.

mod lineage;
mod origins;
pub mod stories;

pub use origins::Tracer;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::languages::{self, ApiOptions, Codebase, Language, PublicApi, is_matched};
use crate::model::{ApiChange, Audit, Class, Sides};
use lineage::Lineage;

/// `None` if neither snapshot has a public file.
pub fn audit(codebases: Sides<&Codebase>, options: &ApiOptions) -> anyhow::Result<Option<Audit>> {
    let apis = public_apis(codebases, options);
    let mut public = apis.iter().map(|api| api.files()).collect_vec();
    public.retain(|files| files.count > 0);
    if public.is_empty() {
        return Ok(None);
    }
    let changed = apis.iter().flat_map(|api| api.changed_paths());
    let Lineage {
        renames,
        files,
        skipped: unread,
    } = Lineage::of(codebases, &changed.collect_vec())?;
    let mut entries = apis
        .iter()
        .flat_map(|api| api.changes(&renames, &files))
        .collect_vec();
    for entry in entries.iter_mut().filter(|entry| entry.class <= Class::Abi) {
        entry.accepted = is_matched(&options.accepted, &entry.name);
    }
    let breaks_binaries = options.abi.then(|| {
        entries
            .iter()
            .any(|entry| entry.class == Class::Abi && !entry.accepted)
    });
    keep_worst(&mut entries);
    entries.sort_by_cached_key(|entry| {
        (
            entry.class,
            entry.site().clone(),
            entry.kind,
            entry.name.clone(),
        )
    });

    let mut skipped = apis.iter().flat_map(|api| api.unread()).collect_vec();
    let is_complete = skipped.is_empty();
    skipped.extend(apis.iter().flat_map(|api| api.fragments()).chain(unread));
    skipped.sort();
    skipped.dedup();
    Ok(Some(Audit {
        entries,
        public,
        breaks_binaries,
        is_complete,
        skipped,
    }))
}

/// A declaration that breaks source needs no entry for compiled programs, and one that breaks those
/// is not compatible.
fn keep_worst(entries: &mut Vec<ApiChange>) {
    let key = |entry: &ApiChange| {
        (
            entry.name.clone(),
            entry.versions.old.as_ref().map(|old| old.site.clone()),
        )
    };
    let of = |class: Class| -> FxHashSet<_> {
        entries
            .iter()
            .filter(|entry| entry.class == class)
            .map(key)
            .collect()
    };
    let (breaking, abi) = (of(Class::Breaking), of(Class::Abi));
    let removed = entries
        .iter()
        .filter(|entry| entry.class == Class::Breaking && entry.versions.new.is_none());
    let removed: FxHashSet<String> = removed.map(|entry| entry.name.to_string()).collect();
    entries.retain(|entry| match entry.class {
        Class::Abi => {
            !breaking.contains(&key(entry))
                && !entry.name.owners().any(|owner| removed.contains(owner))
        }
        Class::Compatible => !abi.contains(&key(entry)),
        _ => true,
    });
}

fn public_apis<'c>(
    codebases: Sides<&'c Codebase>,
    options: &'c ApiOptions,
) -> Vec<Box<dyn PublicApi + 'c>> {
    let of = |language: &'static dyn Language| {
        language.public_api(
            codebases.map(|codebase| codebase.program_of(language)),
            options,
        )
    };
    languages::ALL.into_iter().filter_map(of).collect()
}
