//! Folds the entries of an audit that tell nothing more than an earlier one.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::model::{ApiChange, Audit, Class, Kind, Reason};

/// An entry, with those that tell nothing more.
pub struct ApiStory<'r> {
    pub entry: &'r ApiChange,
    pub folded: Vec<&'r ApiChange>,
    pub bond: Bond,
}

/// Why entries are folded into another.
#[derive(Clone, Copy)]
pub enum Bond {
    /// They went with that header.
    Header,
    /// One macro makes the same member in their classes.
    Macro,
    /// They are renamed in the same way, or their values are shifted alike.
    Pattern,
}

/// So many entries make a pattern.
const MANY: usize = 4;

/// The stories of a class, header by header.
pub fn by_header(report: &Audit, class: Class) -> Vec<(&str, Vec<ApiStory<'_>>)> {
    let groups = report.of(class).chunk_by(|&entry| &*entry.site().path);
    groups
        .into_iter()
        .map(|(path, entries)| (path, stories(entries)))
        .collect()
}

fn stories<'r>(entries: impl Iterator<Item = &'r ApiChange>) -> Vec<ApiStory<'r>> {
    let entries = entries.collect_vec();
    let counts = entries.iter().filter_map(|entry| pattern(entry)).counts();
    let mut stories: Vec<ApiStory> = Vec::new();
    let (mut members, mut patterns) = (FxHashMap::default(), FxHashMap::default());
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
        let (place, bond) = if with_header {
            (0, Bond::Header)
        } else if is_repeated {
            (
                *members.entry(likeness).or_insert(stories.len()),
                Bond::Macro,
            )
        } else if let Some(pattern) = pattern(entry).filter(|pattern| counts[pattern] >= MANY) {
            (
                *patterns.entry(pattern).or_insert(stories.len()),
                Bond::Pattern,
            )
        } else {
            (stories.len(), Bond::Pattern)
        };
        match stories.get_mut(place) {
            Some(story) => {
                story.folded.push(entry);
                story.bond = bond;
            }
            None => stories.push(ApiStory {
                entry,
                folded: Vec::new(),
                bond,
            }),
        }
    }
    stories
}

/// For a rename, how the two names differ before what they end in. For a new value, by how much it
/// differs, and in which enum.
fn pattern(entry: &ApiChange) -> Option<(&str, String, bool)> {
    let [
        Reason {
            words,
            subject: Some(subject),
            ..
        },
    ] = &entry.reasons[..]
    else {
        return None;
    };
    let pattern = match subject.split_once(" → ") {
        Some((old, new)) => {
            let step = new.parse::<i64>().ok()?.wrapping_sub(old.parse().ok()?);
            format!("{} {step}", entry.name.owner())
        }
        None if words.starts_with("renamed") && entry.members.is_empty() => {
            let ends = entry.name.bytes().rev().zip(subject.bytes().rev());
            let shared = ends.take_while(|(one, other)| one == other).count();
            let start =
                |name: &str| name[..name.floor_char_boundary(name.len() - shared)].to_owned();
            start(&entry.name) + " " + &start(subject)
        }
        None => return None,
    };
    Some((words, pattern, entry.accepted))
}
