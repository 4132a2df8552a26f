//! What a change breaks, anywhere in the new snapshot.
//!
//! The rules belong to the languages. `questions` picks the files that they look at, `engine` runs
//! them and subtracts what was broken before, and `allow` drops what a comment permits.

mod allow;
mod edits;
mod engine;
mod foreign;
pub mod left_behind;
pub mod overlap;
mod questions;
mod unread_file;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::git::Selection;
use crate::languages::rules::HUNCH;
use crate::languages::{self, Codebase};
use crate::model::{Comparison, Finding, Level, Levels, RuleName, Sides, Skipped};

#[derive(Default)]
pub struct Verdict {
    pub findings: Vec<Finding>,
    /// What would be findings if the work tree showed that the name is the project's own. Each
    /// has the level `Off` until `left_behind` raises or drops it.
    pub hunches: Vec<Finding>,
    pub skipped: Vec<Skipped>,
    /// How many source files the change touches.
    pub files: usize,
}

impl Verdict {
    /// The skipped files that no finding names.
    pub fn unnamed(&self) -> Vec<Skipped> {
        let unread = self
            .findings
            .iter()
            .filter(|finding| finding.rule == RuleName::UnreadFile);
        let is_named = |file: &Skipped| unread.clone().any(|finding| finding.name == file.path);
        self.skipped
            .iter()
            .filter(|file| !is_named(file))
            .cloned()
            .collect()
    }
}

/// A snapshot that the new one was made from, and how the two compare. A merge has several.
#[derive(Clone, Copy)]
pub struct Parent<'p> {
    pub codebase: &'p Codebase,
    pub comparison: &'p Comparison,
    /// Whether to collect `Verdict::hunches`, which the work tree or another parent may confirm.
    pub wants_hunches: bool,
    /// What it has broken is not reported. False for a branch that the judged range itself merges.
    pub excuses: bool,
}

/// `reported` says in which files findings count.
pub fn check(
    new: &Codebase,
    parents: &[Parent],
    levels: &Levels,
    mut reported: Selection,
) -> Verdict {
    let mut findings = Vec::new();
    let mut skipped = Vec::new();
    for language in languages::ALL {
        let rules = language
            .rules()
            .iter()
            .filter(|rule| levels.get(&rule.name) != Some(&Level::Off))
            .collect_vec();
        let sources = new
            .possible_sources()
            .iter()
            .copied()
            .filter(|&file| new.is_in(file, language.name()) && reported.contains(new.path(file)))
            .collect_vec();
        let (found, unreadable) = engine::run(language, &rules, new, parents, &sources);
        findings.extend(found);
        skipped.extend(
            unreadable
                .into_iter()
                .filter_map(|file| new.unreadable(file)),
        );
    }
    skipped.extend(new.store.losses.all());
    skipped.extend(
        parents
            .iter()
            .flat_map(|parent| &parent.comparison.skipped)
            .cloned(),
    );
    skipped.sort();
    skipped.dedup_by(|one, other| one.path == other.path);

    findings.extend(unread_file::findings(
        Sides::new(parents[0].codebase, new),
        &skipped,
    ));
    findings = one_for_each_place(findings);
    findings.retain(|finding| !allow::is_allowed(finding));
    let is_hunch = |finding: &mut Finding| finding.doubt.as_deref() == Some(HUNCH);
    let mut hunches = findings.extract_if(.., is_hunch).collect_vec();
    hunches.retain(|hunch| {
        !levels.contains_key(&hunch.rule) && !foreign::holds(new, parents[0].codebase, hunch)
    });
    for hunch in &mut hunches {
        hunch.level = Level::Off;
    }
    foreign::excuse(new, parents[0].codebase, &mut findings);
    for finding in &mut findings {
        finding.level = levels.get(&finding.rule).copied().unwrap_or(finding.level);
    }
    findings.retain(|finding| finding.level != Level::Off);
    edits::add(Sides::new(parents[0].codebase, new), &mut findings);
    Verdict {
        findings: in_order(findings),
        hunches,
        skipped,
        files: parents[0].comparison.files.len(),
    }
}

/// What each language that has a rule says of it.
pub fn explain(name: RuleName) -> String {
    match name {
        RuleName::UnreadFile => return unread_file::EXPLANATION.to_owned(),
        RuleName::MergeConflict => return overlap::CONFLICT.to_owned(),
        RuleName::EditedOnBothSides => return overlap::BOTH_SIDES.to_owned(),
        _ => {}
    }
    let rules = languages::ALL.iter().flat_map(|language| language.rules());
    rules
        .filter(|rule| rule.name == name)
        .map(|rule| rule.explanation)
        .unique()
        .join(" ")
}

/// Two rules may see one mistake. The earlier rule knows its cause, and so speaks for both.
fn one_for_each_place(mut findings: Vec<Finding>) -> Vec<Finding> {
    let mut speakers = FxHashMap::default();
    findings.sort_by_key(|finding| finding.rule);
    findings.retain(|finding| {
        finding.rule == RuleName::UnreadFile
            || *speakers
                .entry(finding.place.site.clone())
                .or_insert(finding.rule)
                == finding.rule
    });
    findings
}

/// The gravest first, and those with one cause together. Broken syntax and a lost header lead, as
/// they explain the names that are lost with them.
pub fn in_order(findings: Vec<Finding>) -> Vec<Finding> {
    let key = |finding: &Finding| {
        (
            std::cmp::Reverse(finding.level),
            !matches!(
                finding.rule,
                RuleName::BrokenSyntax | RuleName::DanglingInclude | RuleName::MissingInclude
            ),
            finding.rule,
            finding.name.clone(),
            finding.place.site.clone(),
        )
    };
    findings
        .into_iter()
        .sorted_by_cached_key(key)
        .unique_by(|finding| {
            (
                finding.rule,
                finding.name.clone(),
                finding.place.site.clone(),
            )
        })
        .collect()
}
