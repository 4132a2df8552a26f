//! Finds the files and items that hold a word, without parsing any.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::concordance::{Draft, VOLUME_BLOBS};
use super::words::{Words, core, is_plain};
use super::{FileId, Index, ItemRef};
use crate::progress;

/// The fewest files that one task reads, so that a change makes few volumes.
const LEAST_SHARE: usize = 8;

/// What was seen in a file, unless it cannot be read.
type Seen<T> = (FileId, Option<T>);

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

impl Index {
    /// Those of `files` that hold one of the words.
    pub fn search(&self, words: &Words, files: &[FileId]) -> Search {
        let Holders { by_word, unreadable } = self.search_each(words, files);
        Search { found: by_word.into_values().flatten().sorted_unstable().dedup().collect(), unreadable }
    }

    pub fn search_each(&self, words: &Words, files: &[FileId]) -> Holders {
        let files = if words.is_empty() { &[] } else { files };
        let (mut answers, unknown) = self.look_up(words, files);
        let held = |text: &[u8]| words.matches(text).into_iter().map(|(_, nth)| nth).unique().collect_vec();
        answers.extend(self.look_into(&unknown, held));
        answers.sort_unstable_by_key(|&(file, _)| file);
        let mut holders = Holders::default();
        for (file, held) in answers {
            holders.unreadable.extend(held.is_none().then_some(file));
            held.into_iter()
                .flatten()
                .for_each(|nth| holders.by_word.entry(words.words[nth].to_owned()).or_default().push(file));
        }
        holders
    }

    /// Those of `files` whose text passes a test. It reads every one of them.
    pub fn search_by(&self, files: &[FileId], is_wanted: impl Fn(&[u8]) -> bool + Sync) -> Search {
        let outcomes = self.look_into(files, is_wanted);
        let with = |wanted| outcomes.iter().filter(|&&(_, outcome)| outcome == wanted).map(|&(file, _)| file).collect();
        Search { found: with(Some(true)), unreadable: with(None) }
    }

    /// Lets later runs find the words of these files without reading them.
    pub(super) fn index_words(&self, files: &[FileId]) {
        let Some(concordance) = &self.library.concordance else { return };
        let unknown = files.iter().copied().filter(|&file| !concordance.knows(self.blob(file))).collect_vec();
        self.look_into(&unknown, |_| ());
    }

    /// The files that the cache says hold some of the words, and the files that it cannot speak for.
    fn look_up(&self, words: &Words, files: &[FileId]) -> (Vec<Seen<Vec<usize>>>, Vec<FileId>) {
        let are_plain = || !files.is_empty() && words.words.iter().all(|word| is_plain(word.as_bytes()));
        let Some(concordance) = self.library.concordance.as_ref().filter(|_| are_plain()) else {
            return (Vec::new(), files.to_vec());
        };
        let blobs =
            files.iter().map(|&file| Some(self.entry(file)).filter(|entry| entry.is_fixed()).map(|entry| entry.blob));
        let (mut known, mut unknown) = (Vec::new(), Vec::new());
        for (&file, held) in files.iter().zip(concordance.look_up(&words.words, blobs)) {
            match held {
                Some(held) if held.is_empty() => {}
                Some(_) if self.snapshot.has(self.entry(file)) => known.push((file, held)),
                _ => unknown.push(file),
            }
        }
        (known, unknown)
    }

    /// Keeps no text that was not in memory already. The cache gets the words that it lacks.
    fn look_into<T: Send>(&self, files: &[FileId], look: impl Fn(&[u8]) -> T + Sync) -> Vec<Seen<T>> {
        progress::plan(files.len());
        let look_into_some = |files: &[FileId]| {
            let concordance = self.library.concordance.as_ref().filter(|concordance| concordance.has_room());
            let mut draft = Draft::default();
            let mut outcome = |file: FileId| {
                self.with_text(file, |text| {
                    let entry = self.entry(file);
                    let is_lacking =
                        concordance.filter(|concordance| entry.is_fixed() && !concordance.knows(entry.blob));
                    if is_lacking.is_some_and(|concordance| concordance.wants(text.len())) {
                        draft.add(entry.blob, text);
                    }
                    look(text)
                })
            };
            let outcomes = files.iter().map(|&file| (file, progress::step(|| outcome(file)))).collect_vec();
            concordance.into_iter().for_each(|concordance| concordance.publish(std::mem::take(&mut draft)));
            outcomes
        };
        let share = files.len().div_ceil(4 * rayon::current_num_threads()).clamp(LEAST_SHARE, VOLUME_BLOBS);
        files.par_chunks(share).with_max_len(1).flat_map_iter(look_into_some).collect()
    }

    /// The items of a file in whose own text one of the words stands.
    pub fn items_with(&self, file: FileId, words: &Words) -> Vec<ItemRef<'_>> {
        let Ok(part) = self.read(file) else { return Vec::new() };
        let offsets: Vec<u32> = words.offsets(part.facts.text.bytes()).collect();
        let holds = |span: crate::lang::Span| {
            offsets.get(offsets.partition_point(|&at| at < span.start)).is_some_and(|&at| span.contains(at))
        };
        part.items().filter(|item| item.get().pieces(item.get().kind.is_container()).any(holds)).collect()
    }
}
