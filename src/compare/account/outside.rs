//! Finds what changed in a file that belongs to no symbol.

use std::collections::BTreeSet;
use std::hash::Hash;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use similar::{Algorithm, DiffTag};

use super::FileNote;
use crate::compare::items::Sifted;
use crate::compare::{NEW, OLD};
use crate::index::Index;
use crate::lang::{Facts, Span, hash_tokens};

pub fn note(indexes: [&Index; 2], sifted: &Sifted) -> Option<FileNote> {
    let files = [sifted.pair.files[OLD]?, sifted.pair.files[NEW]?];
    let facts: [&Facts; 2] = [&indexes[OLD].read(files[OLD]).ok()?.facts, &indexes[NEW].read(files[NEW]).ok()?.facts];
    let written = [OLD, NEW]
        .map(|side| indexes[side].includes(files[side]).map(|(include, _)| include.path.as_str()).collect_vec());
    let includes = [OLD, NEW].map(|side| {
        let others: FxHashSet<&str> = written[1 - side].iter().copied().collect();
        written[side].iter().filter(|path| !others.contains(*path)).map(|path| path.to_string()).collect_vec()
    });

    let directives = facts.map(|facts| facts.skeleton.directives.clone());
    let mut spans = differing(directives, |side, &span| hash_tokens(&facts[side].tokens_in(span)));
    for side in [OLD, NEW] {
        for open in sifted.open[side].iter().filter(|open| open.is_nameless) {
            spans[side].push(facts[side].skeleton.item(open.item).span);
        }
    }
    // Of something that takes several lines, only those that differ are news.
    let lines = [OLD, NEW].map(|side| lines_of(facts[side], &spans[side]));
    let lines = differing(lines, |_, (_, text)| text.clone());

    let is_news = includes.iter().any(|paths| !paths.is_empty()) || lines.iter().any(|lines| !lines.is_empty());
    is_news.then(|| FileNote { path: sifted.pair.path(indexes), includes, lines })
}

fn lines_of(facts: &Facts, spans: &[Span]) -> Vec<(u32, Vec<u8>)> {
    let line = |offset| facts.text.position(offset).0;
    let numbers: BTreeSet<u32> = spans.iter().flat_map(|span| line(span.start)..=line(span.end)).collect();
    numbers.into_iter().map(|number| (number, facts.text.line(number).trim_ascii().to_vec())).collect()
}

/// What is left of two lists without the longest sequence of keys that they share.
fn differing<T: Clone, K: Hash + Ord>(sides: [Vec<T>; 2], key: impl Fn(usize, &T) -> K) -> [Vec<T>; 2] {
    let [old, new] = [OLD, NEW].map(|side| sides[side].iter().map(|value| key(side, value)).collect_vec());
    let mut left: [Vec<T>; 2] = Default::default();
    for operation in similar::capture_diff_slices(Algorithm::Myers, &old, &new) {
        if operation.tag() != DiffTag::Equal {
            left[OLD].extend_from_slice(&sides[OLD][operation.old_range()]);
            left[NEW].extend_from_slice(&sides[NEW][operation.new_range()]);
        }
    }
    left
}
