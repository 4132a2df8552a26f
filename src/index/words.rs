//! Finds whole words in a text, comments and strings included.

use aho_corasick::{AhoCorasick, MatchKind, packed};
use memchr::memmem;

/// Identifiers to look for.
pub struct Words {
    /// Sorted.
    pub(super) words: Vec<String>,
    finder: Finder,
}

/// The quickest for the number of words. Left to choose, `AhoCorasick` looks for rare bytes, and identifiers have none.
enum Finder {
    One(Box<memmem::Finder<'static>>),
    Few(packed::Searcher),
    Many(AhoCorasick),
}

impl Finder {
    fn new(words: &[String]) -> Finder {
        if let [word] = words {
            return Finder::One(Box::new(memmem::Finder::new(word).into_owned()));
        }
        let few = packed::Config::new().match_kind(packed::MatchKind::LeftmostLongest).builder().extend(words).build();
        few.map(Finder::Few).unwrap_or_else(|| {
            let many = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).prefilter(false).build(words);
            Finder::Many(many.expect("identifiers make a small automaton"))
        })
    }

    fn find(&self, text: &[u8], from: usize) -> Option<(usize, usize)> {
        let found = match self {
            Finder::One(finder) => return finder.find(&text[from..]).map(|at| (0, from + at)),
            Finder::Few(searcher) => searcher.find(&text[from..])?,
            Finder::Many(automaton) => automaton.find(&text[from..])?,
        };
        Some((found.pattern().as_usize(), from + found.start()))
    }
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// A name such as `~Socket` or `operator==` is looked for by its longest run of letters.
pub(super) fn core(name: &str) -> &str {
    let runs = name.split(|character: char| !character.is_ascii() || !is_word_byte(character as u8));
    runs.max_by_key(|run| run.len()).filter(|run| !run.is_empty()).unwrap_or(name)
}

/// True for what `for_each_word` yields: a run of letters that is no number.
pub(super) fn is_plain(word: &[u8]) -> bool {
    word.iter().all(|&byte| is_word_byte(byte)) && !word[0].is_ascii_digit()
}

pub(super) fn for_each_word(text: &[u8], mut take: impl FnMut(&[u8])) {
    // Edges are found 64 bytes at a time, as a branch for each byte would mostly be mispredicted.
    let (mut start, mut was_in_word) = (0, 0);
    for (nth, block) in text.chunks(64).chain([&[][..]]).enumerate() {
        let letters = block.iter().rev().fold(0u64, |letters, &byte| letters << 1 | u64::from(is_word_byte(byte)));
        let mut edges = letters ^ (letters << 1 | was_in_word);
        while edges != 0 {
            let (bit, at) = (edges.trailing_zeros(), nth * 64 + edges.trailing_zeros() as usize);
            if letters >> bit & 1 == 1 {
                start = at;
            } else if !text[start].is_ascii_digit() {
                take(&text[start..at]);
            }
            edges &= edges - 1;
        }
        was_in_word = letters >> 63;
    }
}

impl Words {
    pub fn new<'w>(names: impl IntoIterator<Item = &'w str>) -> Words {
        let mut words: Vec<String> =
            names.into_iter().map(core).filter(|word| !word.is_empty()).map(str::to_owned).collect();
        words.sort_unstable();
        words.dedup();
        Words { finder: Finder::new(&words), words }
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// In order.
    pub fn offsets(&self, text: &[u8]) -> impl Iterator<Item = u32> {
        self.matches(text).map(|(_, at)| at as u32)
    }

    /// Which word stands at which offset.
    pub(super) fn matches(&self, text: &[u8]) -> impl Iterator<Item = (usize, usize)> {
        let next = |&(nth, at): &(usize, usize)| self.finder.find(text, at + self.words[nth].len());
        let found = std::iter::successors(self.finder.find(text, 0), next);
        let is_edge = |at: usize| text.get(at).is_none_or(|&byte| !is_word_byte(byte));
        found.filter(move |&(nth, at)| is_edge(at.wrapping_sub(1)) && is_edge(at + self.words[nth].len()))
    }
}
