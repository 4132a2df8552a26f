//! Where some words stand in a file, and which of those places a change left as they were.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::compare::Statements;
use crate::languages::Codebase;
use crate::model::{
    Certainty, Declaration, Depth, Detail, FileId, Filter, Interned, Mention, Route, Skipped,
    SymbolId, Uses, Words,
};

pub struct Use {
    pub word: Interned,
    pub mention: Mention,
    pub meaning: Meaning,
    pub file: FileId,
    pub manner: Uses,
    is_qualified: bool,
    /// A hash of the tokens of its statement.
    statement: u64,
}

pub enum Meaning {
    /// One symbol, the candidates, or none.
    Refers(SmallVec<[SymbolId; 1]>),
    /// A member of an object whose type is not known.
    AnyMember,
    /// It declares a method that overrides others.
    Overrides {
        method: SymbolId,
        bases: Vec<SymbolId>,
    },
}

impl Use {
    pub fn may_mean(&self, symbol: SymbolId) -> bool {
        matches!(&self.meaning, Meaning::Refers(targets) if targets.contains(&symbol))
    }

    pub fn is_resolved(&self) -> bool {
        matches!(&self.meaning, Meaning::Refers(targets) if !targets.is_empty())
    }
}

/// The uses of a file, and what was not understood of the items that hold them.
pub fn find(codebase: &Codebase, file: FileId, words: &[&str]) -> (Vec<Use>, Option<Skipped>) {
    let (program, words) = (codebase.program(file), Words::new(words));
    let filter = Filter {
        word: &|word| words.has(word),
        ..Filter::new(
            program.items_with(file, &words),
            Depth::Words(&words),
            Detail::Relatives,
        )
    };
    let items = program.items(file);
    let (mut uses, mut problems) = (Vec::new(), Vec::new());
    for found in program.occurrences(file, &filter) {
        problems.extend(found.problem);
        let statements = Statements::of(codebase, file, items[found.item as usize]);
        let mut add = |word, at, within, meaning, is_qualified| {
            uses.push(Use {
                word,
                mention: codebase.mention(file, at, word, within),
                meaning,
                file,
                is_qualified,
                manner: statements
                    .around(at)
                    .map_or(!Uses::ELSEWHERE, |(tokens, nth)| {
                        codebase.language(file).manner_of_use(tokens, nth)
                    }),
                statement: statements.hash(at, 0),
            })
        };
        for reference in &found.references {
            let meaning =
                if reference.certainty == Certainty::Unknown && reference.route == Route::Object {
                    Meaning::AnyMember
                } else {
                    Meaning::Refers(reference.targets.iter().map(|target| target.id).collect())
                };
            add(
                reference.word,
                reference.at,
                found.name_of_holder(reference.at),
                meaning,
                reference.route == Route::Qualifier,
            );
        }
        for Declaration {
            symbol,
            is_qualified,
            bases,
            ..
        } in &found.declarations
        {
            if symbol.kind.is_function() && !is_qualified && !bases.is_empty() {
                let bases = bases.iter().map(|(base, _)| base.id).collect();
                add(
                    symbol.word,
                    symbol.at,
                    Some(symbol.name.clone()),
                    Meaning::Overrides {
                        method: symbol.id,
                        bases,
                    },
                    false,
                );
            }
        }
    }
    program.finish_with(file);
    (
        uses,
        codebase
            .skipped(file, &problems)
            .filter(|_| !problems.is_empty()),
    )
}

/// For each old use, the new one that it still is. Each comes with the number of its pair of files.
pub fn survivors<'s>(old: &[(usize, Use)], new: &'s [(usize, Use)]) -> Vec<Option<&'s Use>> {
    let mut pairing = Pairing {
        old,
        new,
        partners: vec![None; old.len()],
        is_taken: vec![false; new.len()],
    };
    pairing.by(|pair, used, _| Some((pair, used.mention.within.clone(), used.statement)));
    // What holds it was renamed, or it moved.
    pairing.by(|pair, used, _| Some((pair, used.statement)));
    pairing.by(|_, used, _| Some(used.statement));
    // Its statement was edited, but it keeps a name that no longer means anything.
    pairing.by(|pair, used, is_old| {
        let is_wanted = matches!(used.meaning, Meaning::Refers(_)) && used.is_resolved() == is_old;
        is_wanted.then(|| (pair, used.mention.within.clone(), used.is_qualified))
    });
    pairing
        .partners
        .into_iter()
        .map(|partner| partner.map(|nth| &new[nth].1))
        .collect()
}

struct Pairing<'s> {
    old: &'s [(usize, Use)],
    new: &'s [(usize, Use)],
    partners: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Pairing<'_> {
    /// Pairs, in order, the uses that are still alone and have the same word and key.
    fn by<K: Hash + Eq>(&mut self, key: impl Fn(usize, &Use, bool) -> Option<K>) {
        let mut waiting: FxHashMap<(Interned, K), VecDeque<usize>> = FxHashMap::default();
        for (nth, (pair, used)) in self.new.iter().enumerate() {
            if let Some(key) = key(*pair, used, false).filter(|_| !self.is_taken[nth]) {
                waiting.entry((used.word, key)).or_default().push_back(nth);
            }
        }
        for ((pair, used), partner) in self
            .old
            .iter()
            .zip(&mut self.partners)
            .filter(|(_, partner)| partner.is_none())
        {
            *partner = key(*pair, used, true)
                .and_then(|key| waiting.get_mut(&(used.word, key))?.pop_front());
            if let Some(nth) = *partner {
                self.is_taken[nth] = true;
            }
        }
    }
}
