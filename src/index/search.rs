//! Finds the files and items that hold a word, without parsing any.

use aho_corasick::AhoCorasick;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{FileId, Index, ItemRef};

/// Identifiers to look for, as whole words.
pub struct Words {
    words: Vec<String>,
    finder: AhoCorasick,
}

/// The outcome of a search. Both lists are sorted.
#[derive(Default)]
pub struct Search {
    pub found: Vec<FileId>,
    /// These may hold anything. `Index::skipped` says why.
    pub unreadable: Vec<FileId>,
}

/// The files that hold each of some words.
#[derive(Default)]
pub struct Holders {
    by_word: FxHashMap<String, Vec<FileId>>,
    /// These may hold anything. `Index::skipped` says why.
    pub unreadable: Vec<FileId>,
}

impl Holders {
    /// Sorted.
    pub fn of(&self, name: &str) -> &[FileId] {
        self.by_word.get(core(name)).map_or(&[], Vec::as_slice)
    }
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// A name such as `~Socket` or `operator==` is looked for by its longest run of letters.
fn core(name: &str) -> &str {
    let runs = name.split(|character: char| !character.is_ascii() || !is_word_byte(character as u8));
    runs.max_by_key(|run| run.len()).filter(|run| !run.is_empty()).unwrap_or(name)
}

impl Words {
    pub fn new<'w>(names: impl IntoIterator<Item = &'w str>) -> Words {
        let mut words: Vec<String> =
            names.into_iter().map(core).filter(|word| !word.is_empty()).map(str::to_owned).collect();
        words.sort_unstable();
        words.dedup();
        Words { finder: AhoCorasick::new(&words).expect("identifiers make a small automaton"), words }
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// Where the words stand in a text, comments and strings included.
    pub fn offsets(&self, text: &[u8]) -> impl Iterator<Item = u32> {
        self.matches(text).map(|found| found.start() as u32)
    }

    fn matches(&self, text: &[u8]) -> impl Iterator<Item = aho_corasick::Match> {
        let is_edge = |at: usize| text.get(at).is_none_or(|&byte| !is_word_byte(byte));
        self.finder
            .find_overlapping_iter(text)
            .filter(move |found| is_edge(found.start().wrapping_sub(1)) && is_edge(found.end()))
    }
}

impl Index {
    /// Those of `files` that hold one of the words.
    pub fn search(&self, words: &Words, files: &[FileId]) -> Search {
        let Holders { by_word, unreadable } = self.search_each(words, files);
        Search { found: by_word.into_values().flatten().sorted_unstable().dedup().collect(), unreadable }
    }

    pub fn search_each(&self, words: &Words, files: &[FileId]) -> Holders {
        let mut holders = Holders::default();
        let held =
            |text: &[u8]| words.matches(text).map(|found| found.pattern().as_usize()).unique().collect::<Vec<_>>();
        for (file, held) in self.look_into(if words.is_empty() { &[] } else { files }, held) {
            holders.unreadable.extend(held.is_none().then_some(file));
            held.into_iter()
                .flatten()
                .for_each(|nth| holders.by_word.entry(words.words[nth].clone()).or_default().push(file));
        }
        holders
    }

    /// Those of `files` whose text passes a test. It reads every one of them.
    pub fn search_by(&self, files: &[FileId], is_wanted: impl Fn(&[u8]) -> bool + Sync) -> Search {
        let outcomes = self.look_into(files, is_wanted);
        let with = |wanted| outcomes.iter().filter(|&&(_, outcome)| outcome == wanted).map(|&(file, _)| file).collect();
        Search { found: with(Some(true)), unreadable: with(None) }
    }

    /// Keeps no text that was not in memory already.
    fn look_into<T: Send>(&self, files: &[FileId], look: impl Fn(&[u8]) -> T + Sync) -> Vec<(FileId, Option<T>)> {
        let outcome = |file: FileId| match self.files[file as usize].get() {
            Some(_) => self.read(file).ok().map(|part| look(part.facts.text.bytes())),
            None => {
                self.library.text(&self.snapshot, &self.snapshot.entries[file as usize]).ok().map(|text| look(&text))
            }
        };
        files.par_iter().map(|&file| (file, outcome(file))).collect()
    }

    /// The items of a file in whose own text one of the words stands.
    pub fn items_with(&self, file: FileId, words: &Words) -> Vec<ItemRef<'_>> {
        let Ok(part) = self.read(file) else { return Vec::new() };
        let mut offsets: Vec<u32> = words.offsets(part.facts.text.bytes()).collect();
        offsets.sort_unstable();
        let holds = |span: crate::lang::Span| {
            offsets.get(offsets.partition_point(|&at| at < span.start)).is_some_and(|&at| span.contains(at))
        };
        part.items().filter(|item| item.get().pieces(item.get().kind.is_container()).any(holds)).collect()
    }
}
