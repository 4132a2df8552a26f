//! Finds the files that hold a word, without parsing any.

use itertools::Itertools;
use rayon::prelude::*;
use regex::bytes::Regex;
use rustc_hash::FxHashMap;

use super::Snapshot;
use super::word_index::{Draft, VOLUME_BLOBS, Wanted};
use crate::model::{FileId, Words, is_plain, searched_part};
use crate::progress;

/// The fewest files that one task reads, so that a change makes few volumes.
const LEAST_SHARE: usize = 8;

/// What was seen in a file, unless it cannot be read.
type Seen<T> = (FileId, Option<T>);

/// The outcome of a search. Both lists are sorted.
#[derive(Default)]
pub struct Search {
    pub found: Vec<FileId>,
    /// These may hold anything. `Snapshot::unreadable` says why.
    pub unreadable: Vec<FileId>,
}

/// The files that hold each of some words.
#[derive(Default)]
pub struct FilesByWord {
    by_word: FxHashMap<&'static str, Vec<FileId>>,
    /// These may hold anything. `Snapshot::unreadable` says why.
    pub unreadable: Vec<FileId>,
}

impl FilesByWord {
    /// Sorted.
    pub fn of(&self, name: &str) -> &[FileId] {
        self.by_word
            .get(searched_part(name))
            .map_or(&[], Vec::as_slice)
    }

    /// The files that hold any of the words.
    pub fn any(self) -> Search {
        Search {
            found: self
                .by_word
                .into_values()
                .flatten()
                .sorted_unstable()
                .dedup()
                .collect(),
            unreadable: self.unreadable,
        }
    }
}

impl Snapshot {
    /// Which of the source files among `files` hold each of the words.
    pub fn search(&self, words: &Words, files: &[FileId]) -> FilesByWord {
        let mut holders = self.search_any(words, files);
        for files in holders.by_word.values_mut() {
            files.retain(|&file| self.is_source(file));
        }
        holders
            .unreadable
            .retain(|&file| self.is_named_as_source(file));
        holders
    }

    /// As `search`, whether they are source or not.
    pub fn search_any(&self, words: &Words, files: &[FileId]) -> FilesByWord {
        let files = if words.is_empty() { &[] } else { files };
        let (mut answers, unknown) = self.look_up(Wanted::Words(&words.words), files);
        let held = |text: &[u8]| {
            words
                .matches(text)
                .into_iter()
                .map(|(_, nth)| nth)
                .unique()
                .collect_vec()
        };
        answers.extend(self.look_into(&unknown, held));
        answers.sort_unstable_by_key(|&(file, _)| file);
        let mut holders = FilesByWord::default();
        for (file, held) in answers {
            let Some(held) = held else {
                holders.unreadable.push(file);
                continue;
            };
            for nth in held {
                holders
                    .by_word
                    .entry(words.words[nth])
                    .or_default()
                    .push(file);
            }
        }
        holders
    }

    /// Those of `files` in one of whose words `part` may match. It reads none of them.
    pub fn sieve(&self, part: &Regex, files: &[FileId]) -> Vec<FileId> {
        self.not_ruled_out(Wanted::Part(part), files)
    }

    /// As `sieve`, for whole words.
    pub(super) fn possible_holders(&self, words: &Words, files: &[FileId]) -> Vec<FileId> {
        self.not_ruled_out(Wanted::Words(&words.words), files)
    }

    fn not_ruled_out(&self, wanted: Wanted, files: &[FileId]) -> Vec<FileId> {
        let (holders, mut files) = self.look_up(wanted, files);
        files.extend(holders.into_iter().map(|(file, _)| file));
        files.sort_unstable();
        files
    }

    /// The source files among `files` whose text passes a test. It reads every one of them.
    pub fn search_by(&self, files: &[FileId], is_wanted: impl Fn(&[u8]) -> bool + Sync) -> Search {
        let outcomes = self.look_into(files, is_wanted);
        let with = |wanted| {
            outcomes
                .iter()
                .filter(|&&(_, outcome)| outcome == wanted)
                .map(|&(file, _)| file)
                .collect()
        };
        let (mut found, mut unreadable): (Vec<FileId>, Vec<FileId>) =
            (with(Some(true)), with(None));
        found.retain(|&file| self.is_source(file));
        unreadable.retain(|&file| self.is_named_as_source(file));
        Search { found, unreadable }
    }

    /// Lets later runs find the words of these files without reading them.
    pub fn index_words(&self, files: &[FileId]) {
        let Some(word_index) = &self.store.word_index else {
            return;
        };
        let unknown = files
            .iter()
            .copied()
            .filter(|&file| !word_index.knows(self.blob(file)))
            .collect_vec();
        self.look_into(&unknown, |_| ());
    }

    /// The files that the cache says hold some of the words, and the files that it cannot speak
    /// for.
    fn look_up(&self, wanted: Wanted, files: &[FileId]) -> (Vec<Seen<Vec<usize>>>, Vec<FileId>) {
        let is_indexed = match wanted {
            Wanted::Words(words) => words.iter().all(|word| is_plain(word.as_bytes())),
            Wanted::Part(_) => true,
        };
        let word_index = self.store.word_index.as_ref();
        let Some(word_index) = word_index.filter(|_| is_indexed && !files.is_empty()) else {
            return (Vec::new(), files.to_vec());
        };
        let blobs = files.iter().map(|&file| {
            Some(self.entry(file))
                .filter(|entry| entry.is_fixed())
                .map(|entry| entry.blob)
        });
        let (mut known, mut unknown) = (Vec::new(), Vec::new());
        for (&file, held) in files.iter().zip(word_index.look_up(wanted, blobs)) {
            match held {
                Some(held) if held.is_empty() => {}
                Some(_) if self.list.has(self.entry(file)) => {
                    self.rely_on_cache(file);
                    known.push((file, held));
                }
                _ => unknown.push(file),
            }
        }
        (known, unknown)
    }

    /// The cache gets the words that it lacks.
    fn look_into<T: Send>(
        &self,
        files: &[FileId],
        look: impl Fn(&[u8]) -> T + Sync,
    ) -> Vec<Seen<T>> {
        progress::plan(files.len());
        let look_into_some = |files: &[FileId]| {
            let word_index = self
                .store
                .word_index
                .as_ref()
                .filter(|word_index| word_index.has_room());
            let mut draft = Draft::default();
            let mut outcome = |file: FileId| {
                self.with_text(file, |text| {
                    let entry = self.entry(file);
                    let is_lacking = word_index
                        .filter(|word_index| entry.is_fixed() && !word_index.knows(entry.blob));
                    if is_lacking.is_some_and(|word_index| word_index.wants(entry.blob, text.len()))
                    {
                        draft.add(entry.blob, text);
                    }
                    look(text)
                })
            };
            let outcomes = files
                .iter()
                .map(|&file| (file, progress::step(|| outcome(file))))
                .collect_vec();
            if let Some(word_index) = word_index {
                word_index.publish(draft);
            }
            outcomes
        };
        let share = files
            .len()
            .div_ceil(4 * rayon::current_num_threads())
            .clamp(LEAST_SHARE, VOLUME_BLOBS);
        files
            .par_chunks(share)
            .with_max_len(1)
            .flat_map_iter(look_into_some)
            .collect()
    }
}
