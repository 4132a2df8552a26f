//! Finds the files and items that hold a word, without parsing any.

use aho_corasick::AhoCorasick;
use rayon::prelude::*;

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

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

impl Words {
    /// A name such as `~Socket` or `operator==` is looked for by its longest run of letters.
    pub fn new<'w>(names: impl IntoIterator<Item = &'w str>) -> Words {
        let core = |name: &'w str| {
            name.split(|character: char| !character.is_ascii() || !is_word_byte(character as u8))
                .max_by_key(|run| run.len())
                .filter(|run| !run.is_empty())
                .unwrap_or(name)
        };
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
        let is_edge = |at: usize| text.get(at).is_none_or(|&byte| !is_word_byte(byte));
        let matches = self.finder.find_overlapping_iter(text);
        matches
            .filter(move |found| is_edge(found.start().wrapping_sub(1)) && is_edge(found.end()))
            .map(|found| found.start() as u32)
    }
}

impl Index {
    /// Those of `files` that hold one of the words.
    pub fn search(&self, words: &Words, files: &[FileId]) -> Search {
        if words.is_empty() {
            Search::default()
        } else {
            self.search_by(files, |text| words.offsets(text).next().is_some())
        }
    }

    /// Those of `files` whose text passes a test. It reads every one of them.
    pub fn search_by(&self, files: &[FileId], is_wanted: impl Fn(&[u8]) -> bool + Sync) -> Search {
        let outcome = |file: FileId| match self.files[file as usize].get() {
            Some(_) => self.read(file).ok().map(|part| is_wanted(part.facts.text.bytes())),
            None => self
                .library
                .text(&self.snapshot, &self.snapshot.entries[file as usize])
                .ok()
                .map(|text| is_wanted(&text)),
        };
        let outcomes: Vec<(FileId, Option<bool>)> = files.par_iter().map(|&file| (file, outcome(file))).collect();
        let with = |wanted| outcomes.iter().filter(|&&(_, outcome)| outcome == wanted).map(|&(file, _)| file).collect();
        Search { found: with(Some(true)), unreadable: with(None) }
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
