//! Markdown for a pull request: what breaks stands open, and the rest is folded.

mod entries;
mod fit;
mod gist;
mod items;

use super::markdown::{code, text};
use super::review::{faults, headline};
use super::{api, findings};
use crate::check::Verdict;
use crate::model::{Class, Finding, Level, Sides, Skipped};
use crate::review::outline::{Depth, Entry, Outline};
use crate::review::reach::Reach;
use crate::review::stories::Heading;
use crate::review::{Foldable, Review};
use fit::{Section, fit};

pub struct Options {
    /// For each side, the URL that a path and `#L12` are put after.
    pub link_bases: Sides<Option<String>>,
    pub most_bytes: usize,
}

/// An open list of more items than this would bury the sections after it.
const MOST_OPEN: usize = 40;

fn open(title: &'static str, items: Vec<String>) -> Section {
    Section {
        title,
        is_folded: false,
        items,
    }
}

fn folded(title: &'static str, items: Vec<String>) -> Section {
    Section {
        title,
        is_folded: true,
        items,
    }
}

fn open_if_short(title: &'static str, items: Vec<String>) -> Section {
    Section {
        title,
        is_folded: items.len() > MOST_OPEN,
        items,
    }
}

fn at_level<'f>(
    findings: impl Iterator<Item = &'f Finding>,
    level: Level,
    options: &Options,
) -> Vec<String> {
    findings
        .filter(|finding| finding.level == level)
        .map(|finding| items::finding(finding, options))
        .collect()
}

fn unread(skipped: &[Skipped]) -> Section {
    folded(
        "Not fully read",
        skipped
            .iter()
            .map(|file| format!("- {}: {}", code(&file.path), text(&file.reason)))
            .collect(),
    )
}

pub fn check(verdict: &Verdict, options: &Options) -> String {
    let at = |level| at_level(verdict.findings.iter(), level, options);
    let sections = [
        open("Errors", at(Level::Error)),
        open_if_short("Warnings", at(Level::Warning)),
        unread(&verdict.skipped),
        folded("Notes", at(Level::Note)),
    ];
    fit(
        &format!(
            "## What this change breaks\n\n**{}**",
            findings::summary(verdict)
        ),
        &sections,
        options.most_bytes,
    )
}

/// For `diff` and `show` too, whose review has no findings and no API changes.
pub fn review(
    review: &Review,
    commit: Option<&str>,
    foldable: &Foldable,
    options: &Options,
) -> String {
    let folding = foldable.split(review);
    let outline = Outline::of(&folding.symbols, &review.impacts, Depth::Normal);
    let (behind, sound): (Vec<&Entry>, Vec<_>) = outline.entries.iter().partition(|entry| {
        let impact = entry.first().impact(&review.impacts);
        impact.is_some_and(|impact| impact.leaves_something())
    });
    let item = |entry: &&Entry| entries::entry(entry, &review.impacts, options);
    let under = |headings: &[Heading]| {
        let wanted = sound
            .iter()
            .filter(|entry| headings.contains(&entry.heading));
        wanted.map(item).collect()
    };
    let referenced = outline.referenced.iter();
    let highlights =
        referenced.filter_map(|symbol| entries::highlight(symbol, &review.impacts, options));
    let of_api = |class| {
        let link = |side, site: &_| items::link(side, site, options);
        review
            .api
            .as_ref()
            .map(|report| api::items(report, class, &link))
            .unwrap_or_default()
    };
    let of_reach = |list: fn(&Reach, &Options) -> Vec<String>| {
        let reach = review.reach.as_ref();
        reach.map(|reach| list(reach, options)).unwrap_or_default()
    };
    let at = |level| at_level(faults(review), level, options);
    let sections = [
        open("Errors", at(Level::Error)),
        open_if_short("Warnings", at(Level::Warning)),
        open("Breaking API changes", of_api(Class::Breaking)),
        open_if_short(
            "Changed, with uses not updated",
            behind.iter().map(item).collect(),
        ),
        unread(&review.comparison.skipped),
        open_if_short(
            "Reached by no test (a static estimate)",
            of_reach(items::unreached),
        ),
        open_if_short("Deprecated API", of_api(Class::Deprecated)),
        open_if_short(
            "Removed, changed and renamed",
            under(&[Heading::Removed, Heading::Changed, Heading::Renamed]),
        ),
        open_if_short(
            "Under another condition",
            folding
                .conditions
                .iter()
                .map(|change| items::condition(change, options))
                .collect(),
        ),
        open_if_short(
            "Moved",
            under(&[Heading::Moved, Heading::Inlined, Heading::Extracted]),
        ),
        open_if_short("Added", under(&[Heading::Added])),
        open_if_short("Edited", under(&[Heading::Edited, Heading::Declared])),
        folded(
            "Tests that may reach it (a static estimate)",
            of_reach(items::tests),
        ),
        folded("Notes", at(Level::Note)),
        folded("Added API", of_api(Class::Added)),
        folded("Compatible API changes", of_api(Class::Compatible)),
        folded(
            "Changed files",
            review.account.files.iter().map(items::file).collect(),
        ),
        folded("Updated to follow", under(&[Heading::Follows])),
        folded(
            "Outside symbols",
            folding
                .notes
                .iter()
                .copied()
                .map(items::file_note)
                .collect(),
        ),
        folded(
            "Only comments changed",
            folding
                .comments
                .iter()
                .map(|symbol| format!("- {}", items::kept(symbol, options)))
                .collect(),
        ),
        folded("First uses, last uses and new writes", highlights.collect()),
    ];
    let title = if review.verdict.is_some() {
        "Review by symbol"
    } else {
        "Changes by symbol"
    };
    let commit = commit
        .map(|commit| format!("{}\n\n", items::short_code(commit)))
        .unwrap_or_default();
    let folded = items::folded_files(&folding)
        .map(|line| format!("\n\n{line}"))
        .unwrap_or_default();
    let gist = gist::gist(&outline, options.most_bytes / 4)
        .map(|gist| gist + "\n\n")
        .unwrap_or_default();
    fit(
        &format!(
            "## {title}\n\n{commit}{gist}**{}**{folded}",
            headline(review)
        ),
        &sections,
        options.most_bytes,
    )
}
