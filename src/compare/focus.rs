//! Narrows each edited function to the statements in which a reference may have changed.
//!
//! Those are the statements that differ, and those that hold a **stirred** word: one whose declaration the change
//! touches, in the function or outside it. The others are left alone, as the functions that did not change are.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::items::{Open, Sifted, unbalanced};
use super::twins::{self, Twins};
use super::{NEW, OLD};
use crate::index::{FileId, Index, ItemRef};
use crate::lang::{ItemId, Span, Token, Variable, hash_tokens, likely_variables};

/// For each side, the spans that matter in each function that both sides have.
#[derive(Default)]
pub struct Focus([FxHashMap<(FileId, ItemId), Vec<Span>>; 2]);

type Words<'a> = FxHashSet<&'a [u8]>;

struct Statement<'a> {
    source: &'a [u8],
    tokens: Vec<Token<'a>>,
    hash: u64,
}

impl Focus {
    pub fn new(indexes: [&Index; 2], sifted: &[Sifted]) -> Focus {
        let twins: Vec<Twins> = sifted.par_iter().flat_map_iter(|sifted| twins::find(indexes, sifted)).collect();
        let globals = stirred_globals(indexes, sifted, &twins);
        let spans: Vec<_> = twins.par_iter().with_max_len(1).map(|twins| narrow(twins.items, &globals)).collect();
        let mut focus = Focus::default();
        for (twins, spans) in twins.into_iter().zip(spans) {
            for (side, spans) in spans.into_iter().enumerate() {
                focus.0[side].insert(address(twins.items[side]), spans);
            }
        }
        focus
    }

    /// Sorted. `None` if all of the item matters.
    pub fn on(&self, side: usize, open: Open) -> Option<&[Span]> {
        self.0[side].get(&(open.file, open.item)).map(Vec::as_slice)
    }
}

fn address(item: ItemRef) -> (FileId, ItemId) {
    (item.part.file, item.id)
}

/// What the changed items may declare, apart from the functions whose bodies alone changed.
fn stirred_globals<'a>(indexes: [&'a Index; 2], sifted: &[Sifted], twins: &[Twins]) -> Words<'a> {
    let mut stirred = Words::default();
    for side in [OLD, NEW] {
        let edited: FxHashSet<_> =
            twins.iter().filter(|twins| twins.have_one_head).map(|twins| address(twins.items[side])).collect();
        let changed = sifted.iter().flat_map(|sifted| &sifted.open[side]).filter_map(|open| open.get(indexes[side]));
        for written in changed.filter(|&item| !edited.contains(&address(item))) {
            stirred.extend(indexes[side].generated(written).chain([written]).flat_map(names));
        }
    }
    stirred
}

fn names(item: ItemRef<'_>) -> impl Iterator<Item = &[u8]> {
    let listed = item.part.facts.skeleton.names_in(item.id..item.id + 1).iter().map(|&(name, _)| name);
    let own = (!item.get().may_expand()).then_some(item.get().name);
    listed.chain(own).map(|name| name.as_str().as_bytes())
}

fn narrow(items: [ItemRef; 2], globals: &Words) -> [Vec<Span>; 2] {
    let statements = items.map(Statement::all_of);
    let differing = unbalanced(statements.each_ref().map(|side| side.iter().map(|statement| statement.hash)));
    let redeclared = unbalanced(statements.each_ref().map(|side| {
        let changed = side.iter().filter(|statement| differing.contains(&statement.hash));
        changed.flat_map(Statement::variables).map(|variable| (variable.name, variable.head))
    }));
    let mut locals: Words = redeclared.into_iter().map(|(name, _)| name).collect();
    let is_stirred = |word: &[u8], locals: &Words| locals.contains(word) || globals.contains(word);
    let matters = |statement: &Statement, locals: &Words| {
        differing.contains(&statement.hash)
            || statement.tokens.iter().any(|token| token.is_word() && is_stirred(token.text, locals))
    };
    // A local whose type comes from something stirred is stirred too.
    for statement in statements.iter().flatten() {
        for variable in matters(statement, &locals).then(|| statement.variables()).into_iter().flatten() {
            if variable.is_deduced || variable.head.iter().any(|word| is_stirred(word, &locals)) {
                locals.insert(variable.name);
            }
        }
    }
    let spans =
        |side: &Vec<Statement>| side.iter().filter(|one| matters(one, &locals)).filter_map(Statement::span).collect();
    statements.each_ref().map(spans)
}

impl<'a> Statement<'a> {
    fn all_of(item: ItemRef<'a>) -> Vec<Statement<'a>> {
        let facts = &item.part.facts;
        let statement =
            |tokens: Vec<Token<'a>>| Statement { source: facts.text.bytes(), hash: hash_tokens(&tokens), tokens };
        facts.statements(item.get().span).into_iter().map(statement).collect_vec()
    }

    fn variables(&self) -> Vec<Variable<'a>> {
        likely_variables(self.source, self.tokens.clone())
    }

    fn span(&self) -> Option<Span> {
        Some(Span::new(self.tokens.first()?.at, self.tokens.last()?.end()))
    }
}
