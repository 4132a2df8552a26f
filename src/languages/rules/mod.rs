//! What a rule is, and the parts of rules that languages share.
//!
//! A rule names the `Suspect`s of a change, and finds the `Fault`s of one snapshot. It never asks
//! whether something was broken before: `check` does that for all rules alike.

mod change;
pub mod duplicates;
pub mod lost_names;
pub mod newly_unreferenced;

pub use change::Change;

use std::collections::BTreeMap;

use itertools::Itertools;
use rayon::prelude::*;

use super::program::Program;
use crate::model::{Explanation, FileId, Interned, Level, Name, Place, RuleName, SymbolId};
use crate::progress;

/// The doubt of a finding that is told only if the work tree bears it out.
pub const HUNCH: &str = "a library is likely to supply it";

pub struct Rule {
    pub name: RuleName,
    /// For `check --explain`.
    pub explanation: &'static str,
    /// That of a finding with no doubt. One with a doubt is a warning.
    pub level: Level,
    /// True if a fault depends on other files than its own and those that this imports.
    pub spans_files: bool,
    /// The words whose meaning the change may have broken.
    pub suspects: fn(&Change) -> Vec<Suspect>,
    /// What is wrong about some words in one snapshot.
    pub faults: fn(&dyn Program, &[Question]) -> Vec<Fault>,
}

#[derive(Clone)]
pub struct Suspect {
    pub word: Interned,
    pub reach: Reach,
    /// For a rule that asks only about some of the symbols of that word.
    pub symbol: Option<SymbolId>,
}

/// In which files of the new snapshot a word is looked for.
#[derive(Clone)]
pub enum Reach {
    /// Those that can see a declaration in one of these. `None` stands for a deleted file.
    Seen(Vec<Option<FileId>>),
    /// Those that see the file `via`, and no longer the file `lost` that it used to import.
    CutOff {
        via: FileId,
        lost: FileId,
    },
    Anywhere,
    /// Anywhere, unless more files than this hold it.
    Rare(usize),
    In(FileId),
}

/// All the suspects of one word.
#[derive(Clone)]
pub struct Question {
    pub word: Interned,
    pub symbols: Vec<SymbolId>,
    /// The changed ones come first.
    pub files: Vec<FileId>,
}

pub struct Fault {
    pub file: FileId,
    pub place: Place,
    /// With `detail`, the key by which it is known in another snapshot. So neither may depend on
    /// its line number.
    pub name: Name,
    pub detail: u64,
    /// False if something out of the snapshot's sight could make the code right.
    pub is_certain: bool,
    pub explain: Explain,
}

/// Says how a change caused a fault. `None` if it did not.
pub type Explain = Box<dyn Fn(&Change) -> Option<Explanation> + Send + Sync>;

impl Suspect {
    pub fn new(word: &str, reach: Reach) -> Suspect {
        Suspect {
            word: Interned::new(word),
            reach,
            symbol: None,
        }
    }
}

/// Looks into each file of some questions once, on all cores, in the order of the files.
pub fn each_file<T: Send>(
    questions: &[Question],
    look: impl Fn(FileId, &[Interned]) -> Vec<T> + Sync,
) -> Vec<T> {
    let mut words: BTreeMap<FileId, Vec<Interned>> = BTreeMap::new();
    for question in questions {
        for &file in &question.files {
            words.entry(file).or_default().push(question.word);
        }
    }
    progress::plan(words.len());
    let files = words
        .into_iter()
        .collect_vec()
        .into_par_iter()
        .with_max_len(1);
    files
        .flat_map_iter(|(file, words)| progress::step(|| look(file, &words)))
        .collect()
}

/// The faults that a change explains, in order. Those of one word are explained one after another,
/// so that they share what the first finds out, which may take a search of the snapshot.
pub fn explain_all<'f>(
    change: &Change,
    faults: impl Iterator<Item = &'f Fault>,
) -> Vec<(&'f Fault, Explanation)> {
    let by_word = faults
        .enumerate()
        .into_group_map_by(|&(_, fault)| fault.place.word());
    let explain = |(nth, fault): (usize, &'f Fault)| Some((nth, (fault, (fault.explain)(change)?)));
    let mut explained: Vec<_> = by_word
        .into_par_iter()
        .flat_map_iter(|(_, faults)| faults.into_iter().filter_map(explain))
        .collect();
    explained.sort_unstable_by_key(|&(nth, _)| nth);
    explained.into_iter().map(|(_, pair)| pair).collect()
}
