//! Finds whole words in a text, comments and strings included.

use aho_corasick::packed;
use itertools::Itertools;
use memchr::memmem;
use rustc_hash::{FxHashMap, FxHashSet};

use super::interned::Interned;
use super::item::{Item, ItemId};
use super::text::Span;

/// Identifiers to look for.
pub struct Words {
    names: FxHashSet<Interned>,
    /// What is searched for of each name, sorted.
    pub words: Vec<&'static str>,
    finder: Finder,
}

/// The quickest way for the number of words.
enum Finder {
    Each,
    Few(packed::Searcher),
    /// The plain words, and the others, each with its place in the list.
    Many(FxHashMap<&'static [u8], usize>, Vec<(usize, &'static str)>),
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// A name such as `~Socket` or `operator==` is looked for by its longest run of letters.
pub fn searched_part(name: &str) -> &str {
    // In a quoted name, what follows an escape has several spellings.
    let quote = name.find('"').unwrap_or(name.len());
    let escape = name[quote..].find(|character: char| character == '\\' || !character.is_ascii());
    let name = escape.map_or(name, |escape| &name[..quote + escape]);
    let runs =
        name.split(|character: char| !character.is_ascii() || !is_word_byte(character as u8));
    runs.max_by_key(|run| run.len())
        .filter(|run| !run.is_empty())
        .unwrap_or(name)
}

/// True for what `for_each_word` yields: a run of letters that is no number.
pub fn is_plain(word: &[u8]) -> bool {
    word.iter().all(|&byte| is_word_byte(byte)) && !word[0].is_ascii_digit()
}

pub fn for_each_word(text: &[u8], mut take: impl FnMut(usize, &[u8])) {
    // Edges are found 64 bytes at a time, as a branch for each byte would mostly be mispredicted.
    let (mut start, mut was_in_word) = (0, 0);
    for (nth, block) in text.chunks(64).chain([&[][..]]).enumerate() {
        let letters = block.iter().rev().fold(0u64, |letters, &byte| {
            letters << 1 | u64::from(is_word_byte(byte))
        });
        let mut edges = letters ^ (letters << 1 | was_in_word);
        while edges != 0 {
            let (bit, at) = (
                edges.trailing_zeros(),
                nth * 64 + edges.trailing_zeros() as usize,
            );
            if letters >> bit & 1 == 1 {
                start = at;
            } else if !text[start].is_ascii_digit() {
                take(start, &text[start..at]);
            }
            edges &= edges - 1;
        }
        was_in_word = letters >> 63;
    }
}

impl Words {
    pub fn new(names: impl IntoIterator<Item: AsRef<str>>) -> Words {
        let names: FxHashSet<_> = names
            .into_iter()
            .map(|name| Interned::new(name.as_ref()))
            .collect();
        let words = names
            .iter()
            .map(|name| searched_part(name.as_str()))
            .filter(|word| !word.is_empty())
            .sorted_unstable()
            .dedup()
            .collect_vec();
        let few = || {
            packed::Config::new()
                .match_kind(packed::MatchKind::LeftmostLongest)
                .builder()
                .extend(&words)
                .build()
        };
        let many = || {
            let others = words
                .iter()
                .copied()
                .enumerate()
                .filter(|(_, word)| !is_plain(word.as_bytes()));
            Finder::Many(
                words.iter().map(|word| word.as_bytes()).zip(0..).collect(),
                others.collect(),
            )
        };
        let finder = if words.len() <= 1 {
            Finder::Each
        } else {
            few().map_or_else(many, Finder::Few)
        };
        Words {
            names,
            words,
            finder,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// True for the very names that were given.
    pub fn has(&self, name: Interned) -> bool {
        self.names.contains(&name)
    }

    /// In order.
    pub fn offsets(&self, text: &[u8]) -> impl Iterator<Item = u32> + use<> {
        self.matches(text).into_iter().map(|(at, _)| at as u32)
    }

    /// The items of a text in whose own spans one of the words stands.
    pub fn items_in(&self, text: &[u8], items: impl IntoIterator<Item = Item>) -> Vec<ItemId> {
        let offsets: Vec<u32> = self.offsets(text).collect();
        let holds = |span: Span| {
            offsets
                .get(offsets.partition_point(|&at| at < span.start))
                .is_some_and(|&at| span.contains(at))
        };
        (0..)
            .zip(items)
            .filter(|(_, item)| item.own_spans().any(holds))
            .map(|(id, _)| id)
            .collect()
    }

    /// At which offset which word stands, in order.
    pub fn matches(&self, text: &[u8]) -> Vec<(usize, usize)> {
        let each = |(nth, word): (usize, &'static str)| {
            memmem::find_iter(text, word).map(move |at| (at, nth))
        };
        let mut found = Vec::new();
        match &self.finder {
            Finder::Each => found.extend(self.words.iter().copied().enumerate().flat_map(each)),
            Finder::Few(searcher) => found.extend(
                searcher
                    .find_iter(text)
                    .map(|found| (found.start(), found.pattern().as_usize())),
            ),
            Finder::Many(plain, others) => {
                for_each_word(text, |at, word| {
                    found.extend(plain.get(word).map(|&nth| (at, nth)))
                });
                found.extend(others.iter().copied().flat_map(each));
                found.sort_unstable();
            }
        }
        let is_edge = |at: usize| text.get(at).is_none_or(|&byte| !is_word_byte(byte));
        found.retain(|&(at, nth)| {
            is_edge(at.wrapping_sub(1)) && is_edge(at + self.words[nth].len())
        });
        found
    }
}
