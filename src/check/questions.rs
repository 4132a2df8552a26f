//! Picks the files in which a rule looks for each word.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::languages::rules::{Change, Fault, Question, Reach, Rule, Suspect};
use crate::model::{FileId, Interned, Side, Words};

/// The questions about the new snapshot. There is one for each word, however many symbols share it.
pub fn about_new(change: &Change, suspects: &[Suspect]) -> Vec<Question> {
    let by_word = suspects.iter().into_group_map_by(|suspect| suspect.word);
    let by_word = by_word
        .into_iter()
        .sorted_by_key(|&(word, _)| word)
        .collect_vec();
    by_word
        .into_par_iter()
        .map(|(word, suspects)| question(change, word, &suspects))
        .collect()
}

fn question(change: &Change, word: Interned, suspects: &[&Suspect]) -> Question {
    let holders = change.holders.of(&word);
    let (mut files, mut symbols) = (Vec::new(), Vec::new());
    let (mut homes, mut is_anywhere) = (FxHashSet::default(), false);
    for suspect in suspects {
        match &suspect.reach {
            Reach::Rare(most) if holders.len() > *most => continue,
            Reach::Rare(_) | Reach::Anywhere => is_anywhere = true,
            Reach::Seen(own) => homes.extend(own),
            Reach::In(file) => files.push(*file),
            &Reach::CutOff { via, lost } => {
                let is_cut_off =
                    |&file: &FileId| change.new.sees(file, via) && !change.new.sees(file, lost);
                files.par_extend(holders.par_iter().copied().filter(is_cut_off));
            }
        }
        symbols.extend(suspect.symbol);
    }
    if is_anywhere || homes.contains(&None) {
        files.extend(holders);
    } else if !homes.is_empty() {
        files.extend(those_that_see(change, holders, &homes));
    }
    files.sort_unstable_by_key(|&file| (!change.touches(Side::New, file), file));
    files.dedup();
    Question {
        word,
        symbols,
        files,
    }
}

/// Leaves out the files that certainly cannot see any of the `homes`, which saves parsing them.
fn those_that_see(
    change: &Change,
    files: &[FileId],
    homes: &FxHashSet<Option<FileId>>,
) -> Vec<FileId> {
    let new = change.new;
    let headers = homes
        .iter()
        .flatten()
        .copied()
        .filter(|&home| new.is_header(home))
        .collect_vec();
    // A header may lean on what its includers include.
    let sees = |file: FileId, header: FileId| new.is_header(file) || new.sees(file, header);
    let may_see = |&file: &FileId| {
        change.touches(Side::New, file)
            || homes.contains(&Some(file))
            || headers.iter().any(|&header| sees(file, header))
            // A table is read in the place where its includer names it.
            || (new.is_header(file) && homes.iter().flatten().any(|&home| new.sees(home, file)))
    };
    files.par_iter().copied().filter(may_see).collect()
}

/// The questions that would show some faults in the old snapshot of a change, if it has them too.
pub fn about_old(
    change: &Change,
    rule: &Rule,
    asked: &[Question],
    faults: &[&Fault],
) -> Vec<Question> {
    let words: FxHashSet<&str> = faults.iter().map(|fault| fault.name.word()).collect();
    let files: FxHashSet<FileId> = faults.iter().map(|fault| fault.file).collect();
    let mut questions = Vec::new();
    for question in asked
        .iter()
        .filter(|question| !rule.spans_files || words.contains(question.word.as_str()))
    {
        let relevant = question
            .files
            .iter()
            .filter(|file| rule.spans_files || files.contains(file));
        let files = relevant
            .filter_map(|&file| change.old_version(file))
            .collect_vec();
        let former_words = change
            .with_word(&question.word)
            .iter()
            .map(|symbol| symbol.former_name().word().into());
        for word in former_words.chain([question.word]).unique() {
            questions.push(Question {
                word,
                symbols: question.symbols.clone(),
                files: files.clone(),
            });
        }
    }
    if rule.spans_files {
        add_changed_files(change, &mut questions);
    }
    questions
}

/// A changed file may have held a word that it no longer does.
fn add_changed_files(change: &Change, questions: &mut [Question]) {
    let changed = change.files(Side::Old).map(|(file, _)| file).collect_vec();
    let holders = change.old.search(
        &Words::new(questions.iter().map(|question| question.word)),
        &changed,
    );
    for question in questions {
        question.files = holders
            .of(&question.word)
            .iter()
            .chain(&question.files)
            .copied()
            .unique()
            .collect();
    }
}
