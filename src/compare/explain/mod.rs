//! Says what differs inside each changed symbol, statement by statement, and why.
//!
//! `passages` cuts the code up and `alignment` finds the statements that differ. `transfers` takes
//! out those that went to another function, and `mechanical` marks those that follow a pattern.

mod alignment;
mod arguments;
mod locals;
mod mechanical;
mod passages;
mod transfers;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::languages::Codebase;
use crate::model::{ChangeKind, Details, Interned, Peer, Sides, SymbolChange};
use alignment::Step;

/// The new last part of each renamed symbol's name, by its old one.
type NewWords = FxHashMap<Interned, Interned>;

/// A symbol's details in the making.
struct Draft<'c> {
    symbol: &'c SymbolChange,
    steps: Vec<Step>,
    peers: Vec<Peer>,
    has_transfer: bool,
}

pub fn explain(codebases: Sides<&Codebase>, symbols: &mut [SymbolChange]) {
    let new_words: NewWords = symbols
        .iter()
        .filter(|symbol| symbol.has(ChangeKind::Renamed) && !symbol.local)
        .map(|symbol| {
            (
                symbol.former_name().word().into(),
                symbol.name.word().into(),
            )
        })
        .collect();
    let mut drafts: Vec<Draft> = symbols
        .par_iter()
        .map(|symbol| Draft {
            symbol,
            steps: steps(codebases, symbol),
            peers: Vec::new(),
            has_transfer: false,
        })
        .collect();
    transfers::find(&mut drafts, &new_words);
    let all_details: Vec<Details> = mechanical::judge(codebases, drafts, &new_words);
    for (symbol, details) in symbols.iter_mut().zip(all_details) {
        symbol.details = details;
    }
}

fn steps(codebases: Sides<&Codebase>, symbol: &SymbolChange) -> Vec<Step> {
    // One macro use may make thousands of symbols, and its text is that of none of them.
    if symbol.generated || symbol.local {
        return Vec::new();
    }
    let mut steps = Vec::new();
    for pair in symbol.changed_sites() {
        let passages = Sides::from_fn(|side| {
            let version = pair.versions[side].as_ref();
            version.map_or(Vec::new(), |version| passages::of(codebases[side], version))
        });
        let Sides { old, new } =
            passages.map(|all| all.into_iter().partition::<Vec<_>, _>(|one| one.is_head));
        let all = alignment::align(Sides::new(old.0, new.0))
            .chain(alignment::align(Sides::new(old.1, new.1)));
        steps.extend(all.filter(|step| !alignment::is_same(step)));
    }
    steps
}
