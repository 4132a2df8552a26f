//! Where some words stand in a file, and which of those places a change left as they were.

use std::collections::VecDeque;
use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::compare::Mention;
use crate::index::{FileId, Index, ItemRef, Skipped, Words};
use crate::lang::{Base, Interned, Kind, hash_tokens};
use crate::resolve::{Answer, Entity, SymbolId, with_resolver};

pub struct Spot {
    pub word: Interned,
    pub mention: Mention,
    pub meaning: Meaning,
    /// A hash of the tokens of its statement.
    statement: u64,
}

pub enum Meaning {
    /// One symbol, the candidates, or none.
    Refers(SmallVec<[SymbolId; 1]>),
    /// A member of an object whose type is not known.
    AnyMember,
    /// It declares a method that overrides others.
    Overrides { method: SymbolId, bases: Vec<SymbolId> },
}

impl Spot {
    pub fn is_resolved(&self) -> bool {
        matches!(&self.meaning, Meaning::Refers(targets) if !targets.is_empty())
    }
}

/// The spots of a file, and what was not understood of the items that hold them.
pub fn find(index: &Index, file: FileId, words: &[&str]) -> (Vec<Spot>, Option<Skipped>) {
    let (mut spots, mut problems) = (Vec::new(), Vec::new());
    let words = Words::new(words.iter().copied());
    with_resolver(index, file, |resolver| {
        for item in resolver.index.items_with(file, &words) {
            let found = resolver.occurrences_of(item, &words);
            problems.extend(found.problem);
            let statements = statements(item);
            let mut add = |word: Interned, at: u32, within: Option<Arc<str>>, meaning| {
                let site = item.part.site(at);
                let line = item.part.facts.text.shared_line(site.line);
                let mention = Mention { site, length: word.len(), within, line };
                let nth = statements.partition_point(|&(end, _)| end <= at);
                spots.push(Spot {
                    word,
                    mention,
                    meaning,
                    statement: statements.get(nth).map_or(0, |&(_, hash)| hash),
                });
            };
            for &used in &found.uses {
                let meaning = match (resolver.answer(used), used.name.base) {
                    (Answer::Unknown, Base::Dot(_) | Base::Arrow(_)) => Meaning::AnyMember,
                    (answer, _) => Meaning::Refers(answer.targets().iter().map(|&to| resolver.symbol(to).id).collect()),
                };
                let holder = resolver.declaration_around(item, &found.declared, used.at);
                add(used.name.word, used.at, holder.map(|holder| resolver.symbol(holder).name.into()), meaning);
            }
            let is_method = |entity: &&Entity| {
                let decl = entity.decl();
                decl.kind == Kind::Function && decl.qualifier.is_none() && words.has(&decl.name)
            };
            for &entity in found.declared.iter().filter(is_method) {
                let bases: Vec<_> =
                    resolver.overridden(entity).methods.iter().map(|&base| resolver.symbol(base).id).collect();
                if !bases.is_empty() {
                    let symbol = resolver.symbol(entity);
                    let meaning = Meaning::Overrides { method: symbol.id, bases };
                    add(entity.decl().name, entity.offset(), Some(symbol.name.into()), meaning);
                }
            }
        }
    });
    index.finish_with(file);
    (spots, index.skipped(file, &problems).filter(|_| !problems.is_empty()))
}

/// Where each statement of an item ends, and its hash.
fn statements(item: ItemRef) -> Vec<(u32, u64)> {
    let pieces = item.get().pieces(item.get().kind.is_container());
    let statements = pieces.flat_map(|span| item.part.facts.statements(span));
    statements.filter_map(|tokens| Some((tokens.last()?.end(), hash_tokens(&tokens)))).collect()
}

/// For each old spot, the new one that it still is. Each comes with the number of its pair of files.
pub fn survivors<'s>(old: &[(usize, Spot)], new: &'s [(usize, Spot)]) -> Vec<Option<&'s Spot>> {
    let mut pairing = Pairing { old, new, partners: vec![None; old.len()], is_taken: vec![false; new.len()] };
    pairing.by(|pair, spot, _| Some((pair, spot.mention.within.clone(), spot.statement)));
    // What holds it was renamed, or it moved.
    pairing.by(|pair, spot, _| Some((pair, spot.statement)));
    pairing.by(|_, spot, _| Some(spot.statement));
    // Its statement was edited, but it keeps a name that no longer means anything.
    pairing.by(|pair, spot, is_old| {
        let is_wanted = matches!(spot.meaning, Meaning::Refers(_)) && spot.is_resolved() == is_old;
        is_wanted.then(|| (pair, spot.mention.within.clone()))
    });
    pairing.partners.into_iter().map(|partner| partner.map(|nth| &new[nth].1)).collect()
}

struct Pairing<'s> {
    old: &'s [(usize, Spot)],
    new: &'s [(usize, Spot)],
    partners: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Pairing<'_> {
    /// Pairs, in order, the spots that are still alone and have the same word and key.
    fn by<K: Hash + Eq>(&mut self, key: impl Fn(usize, &Spot, bool) -> Option<K>) {
        let mut waiting: FxHashMap<(Interned, K), VecDeque<usize>> = FxHashMap::default();
        for (nth, (pair, spot)) in self.new.iter().enumerate() {
            if let Some(key) = key(*pair, spot, false).filter(|_| !self.is_taken[nth]) {
                waiting.entry((spot.word, key)).or_default().push_back(nth);
            }
        }
        for ((pair, spot), partner) in self.old.iter().zip(&mut self.partners).filter(|(_, partner)| partner.is_none())
        {
            *partner = key(*pair, spot, true).and_then(|key| waiting.get_mut(&(spot.word, key))?.pop_front());
            partner.iter().for_each(|&nth| self.is_taken[nth] = true);
        }
    }
}
