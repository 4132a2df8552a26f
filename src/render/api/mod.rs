//! An audit of a release, in each format.

mod json;
mod markdown;
mod terminal;

use itertools::Itertools;

pub use json::json;
pub use markdown::markdown;
pub use terminal::print;

use super::count;
use crate::api::{Class, Entry, Report};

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

/// The entries of a class, header by header.
fn by_header(report: &Report, class: Class) -> Vec<(&str, Vec<&Entry>)> {
    let groups = report.of(class).chunk_by(|&entry| &*entry.site().path);
    groups.into_iter().map(|(path, entries)| (path, entries.collect())).collect()
}

/// The old signature if it differs, and the newest one, unless that only repeats the name.
fn signatures(entry: &Entry) -> (Option<&str>, Option<&str>) {
    let only_names = |text: &&str| {
        let word = text.strip_prefix(entry.kind_word()).or(text.strip_prefix("#define")).unwrap_or(text).trim_start();
        entry.name.rsplit("::").next() == Some(word)
    };
    match entry.signatures() {
        [Some(old), Some(new)] if old != new => (Some(old), Some(new)),
        [old, new] => (None, new.or(old).filter(|text| !only_names(text))),
    }
}
