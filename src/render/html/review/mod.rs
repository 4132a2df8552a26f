//! The entries of a review, most important first.

mod account;
mod api;
mod findings;
mod reach;
mod story;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::code::Contents;
use super::entry::{Entry, Group};
use crate::model::{Class, Level, SymbolChange};
use crate::render::review::faults;
use crate::review::excerpts::Originals;
use crate::review::{Review, stories};

pub fn entries(review: &Review, contents: &Contents) -> Vec<Entry> {
    let generated = contents.generated;
    let originals = Originals::of(review, generated);
    let api = |group: Group, classes: [Class; 2]| {
        let changes = review.api.iter().flat_map(|api| &api.entries);
        let changes = changes.filter(|change| classes.contains(&change.class));
        let entries = changes.map(|change| api::entry(change, &originals, contents));
        grouped(&group, entries.collect())
    };
    let stories = |symbols: Vec<&SymbolChange>| {
        let stories = stories::arrange(symbols, false);
        let entries = stories
            .iter()
            .map(|one| story::entry(one, &review.impacts, contents));
        entries.collect_vec()
    };

    let (mut findings, mut notes, mut set_aside) = (Vec::new(), Vec::new(), Vec::new());
    for finding in faults(review) {
        let entries = if findings::is_about_a_copy(finding, generated) {
            &mut set_aside
        } else if finding.level == Level::Note {
            &mut notes
        } else {
            &mut findings
        };
        entries.push(findings::entry(finding, contents));
    }

    let listed = generated.split(review).symbols;
    let is_listed: FxHashSet<_> = listed.iter().copied().map(std::ptr::from_ref).collect();
    let symbols = review.comparison.symbols.iter();
    let folded = symbols.filter(|&symbol| !is_listed.contains(&std::ptr::from_ref(symbol)));
    set_aside.extend(stories(folded.collect()));

    let outside = review.account.notes.iter();
    let (folded_outside, outside): (Vec<_>, Vec<_>) =
        outside.partition(|note| generated.has(&note.path));
    set_aside.extend(folded_outside.into_iter().map(account::outside_symbols));

    let conditions = review.account.conditions.iter();
    [
        grouped(&Group::open("Findings"), findings),
        api(
            Group::open("Public API"),
            [Class::Breaking, Class::Deprecated],
        ),
        grouped(&Group::open("Notes"), notes),
        review.reach.iter().map(reach::entry).collect(),
        conditions
            .map(|change| account::condition(change, contents))
            .collect(),
        stories(listed),
        account::comments(&review.account.comments, contents)
            .into_iter()
            .collect(),
        outside.into_iter().map(account::outside_symbols).collect(),
        account::files(&review.account.files),
        api(
            Group::minor("Compatible API"),
            [Class::Added, Class::Compatible],
        ),
        grouped(&Group::minor("Generated and vendored"), set_aside),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn grouped(group: &Group, mut entries: Vec<Entry>) -> Vec<Entry> {
    for entry in &mut entries {
        entry.group = group.clone();
    }
    entries
}
