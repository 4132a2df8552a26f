//! What a page lists, and what it shows for each.

use bstr::ByteSlice;
use itertools::Itertools;
use serde::Serialize;
use similar::{Algorithm, DiffTag};

use super::code::{Files, Range, Row};
use crate::compare::{ConditionChange, FileChange, FileNote, KeptSymbol};
use crate::model::{
    ApiChange, ChangeKind, Class, Finding, Level, Mention, ReferenceChange, Side, Sides, Site,
    SiteChange, SitePair, Skipped,
};
use crate::query::{Located, xref};
use crate::render::review::faults;
use crate::render::terminal::{position, visible};
use crate::render::{account, count, impact};
use crate::review::Review;
use crate::review::excerpts::{CONTEXT, MOST_USES};
use crate::review::impact::Impact;
use crate::review::stories::{self, Heading, Story};

const NOTES: &str = "Notes";

#[derive(Default, Serialize)]
pub struct Entry {
    group: &'static str,
    /// What happened to it, in a word.
    label: &'static str,
    kind: &'static str,
    name: String,
    place: String,
    notes: Vec<String>,
    panes: Vec<Pane>,
    lists: Vec<List>,
}

#[derive(Serialize)]
struct Pane {
    /// One range, or the old and the new one.
    sides: Vec<Option<Range>>,
    /// For each run of lines: whether it is the same on both sides, and its length on each.
    runs: Vec<(bool, usize, usize)>,
}

#[derive(Serialize)]
struct List {
    title: &'static str,
    count: usize,
    rows: Vec<Row>,
}

fn list(title: &'static str, rows: impl Iterator<Item = Option<Row>>) -> Option<List> {
    let rows = rows.collect_vec();
    (!rows.is_empty()).then(|| List {
        title,
        count: rows.len(),
        rows: rows.into_iter().take(MOST_USES).flatten().collect(),
    })
}

fn single(range: Option<Range>) -> Option<Pane> {
    range.map(|range| Pane {
        sides: vec![Some(range)],
        runs: Vec::new(),
    })
}

fn around(files: &Files, side: Side, site: &Site) -> Option<Range> {
    files.range(
        side,
        site,
        site.line.saturating_sub(CONTEXT).max(1)..=site.line + CONTEXT,
    )
}

pub fn of_review(review: &Review, files: &Files) -> Vec<Entry> {
    let api = |classes: &'static [Class]| {
        let entries = review
            .api
            .iter()
            .flat_map(|api| &api.entries)
            .filter(|entry| classes.contains(&entry.class));
        entries.map(|entry| api_entry(entry, files))
    };
    let stories = stories::arrange(&review.comparison.symbols, false);
    let stories = stories
        .iter()
        .map(|one| story(one, one.impact(&review.impacts).as_ref(), files));
    let (notes, findings): (Vec<_>, Vec<_>) = faults(review)
        .map(|one| finding(one, files))
        .partition(|entry| entry.group == NOTES);
    findings
        .into_iter()
        .chain(api(&[Class::Breaking, Class::Deprecated]))
        .chain(notes)
        .chain(review.account.conditions.iter().map(condition))
        .chain(stories)
        .chain(comments(&review.account.comments))
        .chain(review.account.notes.iter().map(file_note))
        .chain(
            review
                .account
                .files
                .chunk_by(|one, next| one.contents == next.contents)
                .map(changed_files),
        )
        .chain(api(&[Class::Added, Class::Compatible]))
        .collect()
}

fn finding(finding: &Finding, files: &Files) -> Entry {
    let cause = finding
        .cause
        .iter()
        .map(|(site, how)| format!("{}: {how}", position(site)));
    let doubt = finding.doubt.iter().map(|doubt| format!("Doubt: {doubt}"));
    Entry {
        group: if finding.level == Level::Note {
            NOTES
        } else {
            "Findings"
        },
        label: finding.level.word(),
        kind: finding.rule.word(),
        name: visible(&finding.name),
        place: visible(&position(&finding.place.site)),
        notes: [finding.message.clone()]
            .into_iter()
            .chain(cause)
            .chain(doubt)
            .chain(finding.history.clone())
            .map(|note| visible(&note))
            .collect(),
        panes: single(around(files, Side::New, &finding.place.site))
            .into_iter()
            .collect(),
        lists: Vec::new(),
    }
}

fn api_entry(entry: &ApiChange, files: &Files) -> Entry {
    let sides = Sides::from_fn(|side| around(files, side, &entry.versions[side].as_ref()?.site));
    let notes = entry
        .reasons
        .iter()
        .map(ToString::to_string)
        .chain(entry.note.clone());
    Entry {
        group: if entry.class <= Class::Deprecated {
            "Public API"
        } else {
            "Compatible API"
        },
        label: entry.class.word(),
        kind: entry.kind_word(),
        name: visible(&entry.name),
        place: visible(&position(entry.site())),
        notes: notes
            .chain(entry.accepted.then(|| "accepted".to_owned()))
            .map(|note| visible(&note))
            .collect(),
        panes: vec![Pane {
            sides: sides.into_iter().collect(),
            runs: Vec::new(),
        }],
        lists: Vec::new(),
    }
}

fn story(story: &Story, impact: Option<&Impact>, files: &Files) -> Entry {
    let symbol = story.symbol;

    let row = |side, mention: &Mention| {
        files.row(
            side,
            &mention.site,
            mention.within.as_deref().unwrap_or_default(),
        )
    };
    let mut lists = Vec::new();
    if let Some(impact) = impact {
        lists.extend(list(
            "Overriders not updated",
            impact
                .untouched_overriders()
                .map(|mention| row(Side::New, mention)),
        ));
        lists.extend(list(
            "References not updated",
            impact
                .untouched
                .iter()
                .map(|mention| row(Side::New, mention)),
        ));
        lists.extend(list(
            "Unsure uses",
            impact.unsure.iter().map(|mention| row(Side::New, mention)),
        ));
        let updated = impact
            .overriders
            .iter()
            .filter(|overrider| overrider.updated);
        lists.extend(list(
            "Overriders updated",
            updated.map(|overrider| row(Side::Old, &overrider.mention)),
        ));
    }
    for (title, change, side) in [
        ("References removed", SiteChange::Removed, Side::Old),
        ("References moved", SiteChange::Moved, Side::New),
        ("References added", SiteChange::Added, Side::New),
    ] {
        let references = symbol
            .references
            .iter()
            .filter(|reference| reference.change == change);
        lists.extend(list(
            title,
            references
                .map(ReferenceChange::latest)
                .map(|mention| row(side, mention)),
        ));
    }
    let notes = [
        symbol
            .old_name
            .as_ref()
            .filter(|_| symbol.has(ChangeKind::Renamed))
            .map(|old| format!("was {}", visible(old))),
        (!story.folded.is_empty())
            .then(|| format!("with {}", count(story.folded.len(), "more symbol"))),
        impact.and_then(impact::sentence),
    ];
    Entry {
        group: if story.heading == Heading::References {
            "References only"
        } else {
            "Symbols"
        },
        label: story.heading.word(),
        kind: symbol.kind.map_or("external", |kind| kind.word()),
        name: visible(&symbol.name),
        place: visible(&symbol.site().map(position).unwrap_or_default()),
        notes: notes.into_iter().flatten().collect(),
        panes: symbol
            .changed_sites()
            .chain(story.sites_outside())
            .map(|pair| side_by_side(pair, files))
            .collect(),
        lists,
    }
}

fn condition(change: &ConditionChange) -> Entry {
    let name = visible(&account::condition(change, str::to_owned));
    Entry {
        group: "Conditions",
        label: "condition",
        name,
        notes: kept(&change.symbols),
        ..Entry::default()
    }
}

fn comments(symbols: &[KeptSymbol]) -> Option<Entry> {
    let name = count(symbols.len(), "symbol");
    let entry = Entry {
        group: "Only comments changed",
        label: "comments",
        name,
        notes: kept(symbols),
        ..Entry::default()
    };
    (!symbols.is_empty()).then_some(entry)
}

fn kept(symbols: &[KeptSymbol]) -> Vec<String> {
    let note = |symbol: &KeptSymbol| {
        format!(
            "{} {}, {}",
            symbol.kind.word(),
            symbol.name,
            position(&symbol.site)
        )
    };
    symbols
        .iter()
        .map(|symbol| visible(&note(symbol)))
        .collect()
}

/// One entry for files whose contents differ in the same way.
fn changed_files(alike: &[FileChange]) -> Entry {
    let name = format!(
        "{}: {}",
        account::contents(alike[0].contents),
        count(alike.len(), "file")
    );
    let notes = alike
        .iter()
        .map(|file| visible(&account::file(file, str::to_owned)))
        .collect();
    Entry {
        group: "Changed files",
        label: "files",
        name,
        notes,
        ..Entry::default()
    }
}

fn file_note(note: &FileNote) -> Entry {
    let mut notes = Vec::new();
    for (side, verb) in [(Side::Old, "removed"), (Side::New, "added")] {
        notes.extend(
            note.includes[side]
                .iter()
                .map(|path| format!("{verb}: #include {path}")),
        );
        notes.extend(
            note.lines[side]
                .iter()
                .map(|(line, text)| format!("{verb} at line {line}: {}", text.to_str_lossy())),
        );
    }
    let notes = notes.iter().map(|note| visible(note)).collect();
    Entry {
        group: "Outside symbols",
        label: "file",
        name: visible(&note.path),
        notes,
        ..Entry::default()
    }
}

fn side_by_side(pair: &SitePair, files: &Files) -> Pane {
    let versions = pair.versions.as_ref().map(Option::as_deref);
    let Sides { old, new } = versions.map(|version| {
        version
            .iter()
            .flat_map(|one| one.source.lines())
            .map(str::trim)
            .collect_vec()
    });
    let runs = similar::capture_diff_slices(Algorithm::Patience, &old, &new);
    Pane {
        sides: Sides::from_fn(|side| {
            versions[side].and_then(|one| files.range(side, &one.site, one.lines()))
        })
        .into_iter()
        .collect(),
        runs: runs
            .iter()
            .map(|run| {
                (
                    run.tag() == DiffTag::Equal,
                    run.old_range().len(),
                    run.new_range().len(),
                )
            })
            .collect(),
    }
}

pub fn of_xref(report: &xref::Report, files: &Files) -> Vec<Entry> {
    let uses = |title, places: &[xref::XrefLine]| {
        list(
            title,
            places.iter().map(|place| {
                files.row(
                    Side::New,
                    &place.site,
                    place.within.as_deref().unwrap_or_default(),
                )
            }),
        )
    };
    let relatives = |title, all: &[Located]| {
        list(
            title,
            all.iter()
                .map(|named| files.row(Side::New, &named.site, &named.name)),
        )
    };
    let entry = |symbol: &xref::CrossReference| {
        let lists = [
            uses("References", &symbol.references),
            uses("Unsure uses", &symbol.unsure),
            relatives("Bases", &symbol.bases),
            relatives("Derived classes", &symbol.derived),
            relatives("Overrides", &symbol.overrides),
            relatives("Overridden by", &symbol.overridden_by),
        ];
        let notes = [
            (symbol.is_unreferenced() && !symbol.is_implicit)
                .then(|| "Nothing refers to it.".to_owned()),
            (symbol.elsewhere > 0).then(|| {
                format!(
                    "{} in other files",
                    count(symbol.elsewhere, "more reference")
                )
            }),
        ];
        let homes = symbol.definitions.iter().chain(&symbol.declarations);
        Entry {
            group: "Symbols",
            label: symbol.named.kind.word(),
            kind: "",
            name: visible(&symbol.named.name),
            place: visible(&position(symbol.site())),
            notes: notes.into_iter().flatten().collect(),
            panes: homes
                .filter_map(|place| single(files.home(Side::New, &place.site, &symbol.named.name)))
                .collect(),
            lists: lists.into_iter().flatten().collect(),
        }
    };
    report.symbols.iter().map(entry).collect()
}

/// One entry that names some files, if there are any.
pub fn unread<'s>(name: &str, skipped: impl Iterator<Item = &'s Skipped>) -> Option<Entry> {
    let notes = skipped
        .map(|file| visible(&format!("{}: {}", file.path, file.reason)))
        .collect_vec();
    let name = format!("{name}: {}", count(notes.len(), "file"));
    (!notes.is_empty()).then(|| Entry {
        group: "Skipped",
        label: "warning",
        name,
        notes,
        ..Entry::default()
    })
}
