//! Why a query found nothing, and what to try instead.

use std::sync::Mutex;

use bstr::ByteSlice;
use itertools::Itertools;
use regex::bytes::RegexBuilder;
use rustc_hash::FxHashMap;

use super::Scope;
use super::pattern::Pattern;
use super::scan::Scan;
use crate::model::{FileId, Kind, Name, is_word_byte};

const MAX_SUGGESTIONS: usize = 5;

pub struct Miss {
    pub reason: MissReason,
    /// Names that were perhaps meant, nearest first.
    pub near: Vec<String>,
}

pub enum MissReason {
    /// The snapshot or the pathspecs hold no source file.
    NoFiles,
    NoSuchName,
    /// The word stands only in comments, strings and other text that is not code.
    OnlyInText,
    /// It is declared or used, but its definition is not in these files.
    NotDefined,
    /// It is a symbol of these kinds, which were not asked for.
    OtherKinds(Vec<Kind>),
    /// No commit of a range changed it.
    Unchanged,
    /// No name stands at a position.
    NoNameThere,
    /// The word at a position means nothing that is known.
    Unresolved(String),
}

impl Miss {
    pub(super) fn because(reason: MissReason) -> Miss {
        Miss {
            reason,
            near: Vec::new(),
        }
    }

    /// `scan` holds what else the pattern's last part means.
    /// `holders` are the files that may hold the name in a comment or a string.
    pub(super) fn of(scope: &Scope, pattern: &Pattern, scan: &Scan, holders: &[FileId]) -> Miss {
        let named = || {
            scan.symbols()
                .filter(|symbol| pattern.matches_name(&symbol.name))
        };
        let reason = if scope.sources().next().is_none() {
            MissReason::NoFiles
        } else if named().any(|symbol| scope.allows(symbol.kind)) {
            MissReason::NotDefined
        } else if named().next().is_some() {
            MissReason::OtherKinds(named().map(|symbol| symbol.kind).sorted().dedup().collect())
        } else if scan.symbols().next().is_some() {
            return Miss {
                reason: MissReason::NoSuchName,
                near: near_names(pattern, scan),
            };
        } else if !scan.occurrences.is_empty() {
            MissReason::NotDefined
        } else if pattern.is_written_in(scope.codebase, holders) {
            MissReason::OnlyInText
        } else {
            MissReason::NoSuchName
        };
        let word = pattern
            .plain()
            .filter(|_| matches!(reason, MissReason::NoSuchName | MissReason::OnlyInText));
        Miss {
            reason,
            near: word.map(|word| near_words(scope, word)).unwrap_or_default(),
        }
    }
}

/// The symbols that have the word, with those whose qualifiers are most like the pattern's first.
fn near_names(pattern: &Pattern, scan: &Scan) -> Vec<String> {
    let distance = |name: &Name| {
        name.tails()
            .map(|tail| distance(tail.as_bytes(), pattern.text.as_bytes()))
            .min()
    };
    let names = scan
        .symbols()
        .map(|symbol| (symbol.is_local, &symbol.name))
        .unique();
    let near = names.sorted_by_cached_key(|&(is_local, name)| (is_local, distance(name), name));
    near.take(MAX_SUGGESTIONS)
        .map(|(_, name)| name.to_string())
        .collect()
}

/// The words of the files that differ from this one by case or by a slip or two.
fn near_words(scope: &Scope, word: &str) -> Vec<String> {
    if !word.bytes().all(is_word_byte) {
        return Vec::new();
    }
    let slips = (word.len() / 4).min(2);
    // A slip leaves the start or the end as it is, so only the words around those are measured.
    let kept = if slips == 0 {
        word.len()
    } else {
        (word.len() - 1) / 2
    };
    let ends = format!(r"(?-u)\b{}|{}\b", &word[..kept], &word[word.len() - kept..]);
    let Ok(finder) = RegexBuilder::new(&ends).case_insensitive(true).build() else {
        return Vec::new();
    };
    let counts: Mutex<FxHashMap<(usize, String), usize>> = Mutex::default();
    scope
        .codebase
        .search_by(&scope.sources().collect_vec(), |text| {
            let words = finder.find_iter(text).map(|found| {
                let before = text[..found.start()]
                    .iter()
                    .rev()
                    .take(word.len() + 3)
                    .take_while(|&&byte| is_word_byte(byte));
                let after = text[found.end()..]
                    .iter()
                    .take(word.len() + 3)
                    .take_while(|&&byte| is_word_byte(byte));
                &text[found.start() - before.count()..found.end() + after.count()]
            });
            for other in words
                .filter(|other| {
                    other.len().abs_diff(word.len()) <= slips && *other != word.as_bytes()
                })
                .unique()
            {
                let distance = distance(other, word.as_bytes());
                if let Some(mut counts) = (distance <= slips).then(|| counts.lock().ok()).flatten()
                {
                    *counts
                        .entry((distance, other.to_str_lossy().into_owned()))
                        .or_default() += 1;
                }
            }
            false
        });
    let counts = counts.into_inner().unwrap_or_default().into_iter();
    let ranked = counts
        .map(|((distance, other), files)| (distance, std::cmp::Reverse(files), other))
        .sorted();
    ranked
        .take(MAX_SUGGESTIONS)
        .map(|(_, _, other)| other)
        .collect()
}

/// How many letters must be added, dropped, replaced or swapped with the next, leaving case aside.
fn distance(one: &[u8], other: &[u8]) -> usize {
    let [one, other] = [one, other].map(|word| word.to_str_lossy().to_ascii_lowercase());
    strsim::osa_distance(&one, &other)
}
