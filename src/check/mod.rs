//! What a change breaks, anywhere in the new snapshot.
//!
//! Each rule names the words that the change makes suspect. The files that hold them are found with
//! one search, and only the items that hold them are parsed. A fault is reported if the old snapshot
//! did not have it, and as an error only if nothing out of sight could make the code right.

mod change;
mod doubts;
mod finding;
mod rules;
mod scan;

use itertools::Itertools;
use rayon::prelude::*;

pub use finding::{Finding, Place, Verdict};
pub use rules::explain;

use crate::compare::{Comparison, NEW, Selection};
use crate::index::{Index, Skipped, Words};
use crate::settings::rules::{Level, Levels, Rule};
use change::Change;

/// `reported` says in which files findings count.
pub fn check(indexes: [&Index; 2], comparison: &Comparison, levels: &Levels, mut reported: Selection) -> Verdict {
    let change = Change::new(indexes, comparison);
    let active: Vec<_> = rules::ALL.iter().filter(|rule| levels.get(&rule.name) != Some(&Level::Off)).collect();
    let words: Vec<String> = active.iter().flat_map(|rule| (rule.words)(&change)).collect();
    let new = indexes[NEW];
    let sources: Vec<_> = new.sources().filter(|&file| reported.contains(new.path(file))).collect();
    let holders = new.search_each(&Words::new(words.iter().map(String::as_str)), &sources);

    let found: Vec<Finding> = active.par_iter().flat_map_iter(|rule| (rule.find)(&change, &holders)).collect();

    let unreadable = holders.unreadable.iter().filter_map(|&file| new.skipped(file, &[]));
    let mut skipped: Vec<Skipped> = comparison.skipped.iter().cloned().chain(unreadable).chain(new.lost()).collect();
    skipped.sort();
    skipped.dedup_by(|one, other| one.path == other.path);
    let mut findings: Vec<Finding> = found
        .into_iter()
        .chain(rules::unread_file::findings(&change, &skipped))
        .filter(|finding| !finding.is_allowed())
        .collect();
    findings.iter_mut().for_each(|finding| finding.level = levels.get(&finding.rule).copied().unwrap_or(finding.level));
    findings.retain(|finding| finding.level != Level::Off);
    Verdict { findings: in_order(findings), skipped, files: comparison.files.len() }
}

/// The gravest first, and those with one cause together. A lost header leads, as it explains the names lost with it.
fn in_order(findings: Vec<Finding>) -> Vec<Finding> {
    let key = |finding: &Finding| {
        (
            std::cmp::Reverse(finding.level),
            finding.rule != Rule::DanglingInclude,
            finding.rule,
            finding.name.clone(),
            finding.place.site.clone(),
        )
    };
    findings
        .into_iter()
        .sorted_by_cached_key(key)
        .unique_by(|finding| (finding.rule, finding.name.clone(), finding.place.site.clone()))
        .collect()
}

impl Verdict {
    /// For a merge: adds what the merge breaks as seen from elsewhere, and drops what a parent had broken already.
    pub fn for_merge(self, from_base: Verdict, parents: &[Verdict]) -> Verdict {
        let is_inherited = |finding: &Finding| {
            let is_same = |earlier: &Finding| {
                (earlier.rule, &earlier.name, &earlier.place.site.path)
                    == (finding.rule, &finding.name, &finding.place.site.path)
            };
            finding.rule != Rule::UnreadFile && parents.iter().flat_map(|parent| &parent.findings).any(is_same)
        };
        let findings =
            self.findings.into_iter().chain(from_base.findings).filter(|finding| !is_inherited(finding)).collect();
        Verdict { findings: in_order(findings), ..self }
    }
}
