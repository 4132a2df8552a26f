//! Folds the entries of an audit that tell nothing more than an earlier one.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::model::{ApiChange, Audit, Class, Kind};

/// An entry, with those that tell nothing more.
pub struct ApiStory<'r> {
    pub entry: &'r ApiChange,
    /// For a header, the symbols that went with it. For a generated member, the same one in other
    /// classes.
    pub folded: Vec<&'r ApiChange>,
}

/// The stories of a class, header by header.
pub fn by_header(report: &Audit, class: Class) -> Vec<(&str, Vec<ApiStory<'_>>)> {
    let groups = report.of(class).chunk_by(|&entry| &*entry.site().path);
    groups
        .into_iter()
        .map(|(path, entries)| (path, stories(entries)))
        .collect()
}

fn stories<'r>(entries: impl Iterator<Item = &'r ApiChange>) -> Vec<ApiStory<'r>> {
    let mut stories: Vec<ApiStory> = Vec::new();
    let mut places = FxHashMap::default();
    for entry in entries {
        let is_gone = |entry: &ApiChange| entry.is_removal() && !entry.accepted;
        let with_header = stories.first().is_some_and(|first| {
            first.entry.kind.is_none() && is_gone(first.entry) && is_gone(entry)
        });
        let is_repeated = entry.generator.is_some()
            && entry
                .kind
                .is_some_and(|kind| matches!(kind, Kind::Field | Kind::Method));
        let likeness = (
            entry.name.word(),
            entry.signatures(),
            &entry.reasons,
            entry.accepted,
        );
        let place = if with_header {
            0
        } else if is_repeated {
            *places.entry(likeness).or_insert(stories.len())
        } else {
            stories.len()
        };
        match stories.get_mut(place) {
            Some(story) => story.folded.push(entry),
            None => stories.push(ApiStory {
                entry,
                folded: Vec::new(),
            }),
        }
    }
    stories
}
