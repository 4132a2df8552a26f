//! An audit of a release, in each format.

mod json;
mod markdown;
mod terminal;

use itertools::Itertools;
use rustc_hash::FxHashMap;

pub use json::{Api, json};
pub use markdown::{items, markdown};
pub use terminal::{print, print_classes};

use super::count;
use crate::api::{Class, Entry, Report};
use crate::lang::Kind;
use crate::lang::qualified::{last_part, owner};

/// "2 breaking (1 accepted), 5 added", or that there is nothing.
fn totals(report: &Report) -> String {
    let total = |class: Class| {
        let (all, accepted) = (report.of(class).count(), report.of(class).filter(|entry| entry.accepted).count());
        let accepted = if accepted > 0 { format!(" ({accepted} accepted)") } else { String::new() };
        (all > 0).then(|| format!("{all} {}{accepted}", class.word()))
    };
    match Class::ALL.into_iter().filter_map(total).join(", ") {
        totals if totals.is_empty() => format!("No API change found in {}", count(report.headers, "public header")),
        totals => totals,
    }
}

fn title(class: Class) -> &'static str {
    match class {
        Class::Breaking => "Breaking",
        Class::Deprecated => "Deprecated",
        Class::Added => "Added",
        Class::Compatible => "Compatible",
    }
}

/// An entry, with those that tell nothing more.
struct Story<'r> {
    entry: &'r Entry,
    /// For a header, the symbols that went with it. For a generated member, the same one in other classes.
    folded: Vec<&'r Entry>,
}

/// The stories of a class, header by header.
fn by_header(report: &Report, class: Class) -> Vec<(&str, Vec<Story<'_>>)> {
    let groups = report.of(class).chunk_by(|&entry| &*entry.site().path);
    groups.into_iter().map(|(path, entries)| (path, stories(entries))).collect()
}

fn stories<'r>(entries: impl Iterator<Item = &'r Entry>) -> Vec<Story<'r>> {
    let mut stories: Vec<Story> = Vec::new();
    let mut places = FxHashMap::default();
    for entry in entries {
        let is_gone = |entry: &Entry| entry.is_removal() && !entry.accepted;
        let with_header =
            stories.first().is_some_and(|first| first.entry.kind.is_none() && is_gone(first.entry) && is_gone(entry));
        let is_repeated =
            entry.generator.is_some() && entry.kind.is_some_and(|kind| matches!(kind, Kind::Field | Kind::Method));
        let likeness = (last_part(&entry.name), entry.signatures(), &entry.reasons, entry.accepted);
        let place = match () {
            _ if with_header => 0,
            _ if is_repeated => *places.entry(likeness).or_insert(stories.len()),
            _ => stories.len(),
        };
        match stories.get_mut(place) {
            Some(story) => story.folded.push(entry),
            None => stories.push(Story { entry, folded: Vec::new() }),
        }
    }
    stories
}

impl Story<'_> {
    /// The words that lead up to the names of the folded entries, and those names.
    fn rest(&self) -> Option<(&'static str, Vec<&str>)> {
        let names = self.folded.iter().map(|entry| entry.name.as_str());
        match self.entry.kind {
            _ if self.folded.is_empty() => None,
            None => Some(("with", names.unique().collect())),
            Some(_) => Some(("also in", names.map(owner).collect())),
        }
    }
}

/// The old signature if it differs, and the newest one, unless that only repeats the name.
fn signatures(entry: &Entry) -> (Option<&str>, Option<&str>) {
    let only_names = |text: &&str| {
        let word = text.strip_prefix(entry.kind_word()).or(text.strip_prefix("#define")).unwrap_or(text).trim_start();
        last_part(&entry.name) == word
    };
    match entry.signatures() {
        [Some(old), Some(new)] if old != new && entry.class != Class::Deprecated => (Some(old), Some(new)),
        [old, new] => (None, new.or(old).filter(|text| !only_names(text))),
    }
}
