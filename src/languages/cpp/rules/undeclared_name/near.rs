//! Finds the name that may have been meant.

use itertools::Itertools;

use super::absence::{Absence, Lack};
use crate::languages::cpp::preprocess::CppProgram;
use crate::model::{Interned, Token};

/// One slip of the hand is allowed for so many letters.
const LETTERS_PER_SLIP: usize = 4;

pub fn name(program: &CppProgram, absence: &Absence) -> Option<Interned> {
    let (word, (file, span)) = (absence.name.word(), absence.neighbours);
    let tokens = program.files.read(file)?.facts.tokens_in(span);
    let mut words = tokens
        .iter()
        .filter(|token| token.is_word())
        .map(Token::word)
        .collect_vec();
    match absence.lack {
        Lack::Global | Lack::InNamespace => {
            for part in program
                .includes
                .visible(absence.file)
                .iter()
                .filter_map(|&seen| program.files.part(seen))
            {
                let skeleton = &part.facts.skeleton;
                words.extend(skeleton.names.iter().map(|&(name, _)| name));
                words.extend(skeleton.items.iter().map(|item| item.name));
            }
        }
        Lack::Label | Lack::Member => {}
        Lack::Definition | Lack::Include(_) | Lack::Later => return None,
    }
    let most = word.len() / LETTERS_PER_SLIP;
    let alike = words
        .into_iter()
        .filter(|other| other.len().abs_diff(word.len()) <= most && *other != word);
    let rated = alike.map(|other| (strsim::osa_distance(word, &other), other.as_str()));
    rated
        .min()
        .filter(|&(slips, _)| slips <= most)
        .map(|(_, near)| near.into())
}
