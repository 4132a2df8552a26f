//! Narrows each edited function to the clauses in which a reference may have changed.
//!
//! Those are the clauses that differ, and those that hold a **stirred** word: one whose declaration the change touches,
//! in the function or outside it. The others are left alone, as the functions that did not change are. Where a change
//! may reach further than words can be followed, nothing is narrowed.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use similar::{Algorithm, DiffTag};

use super::items::{Open, Sifted, unbalanced};
use super::twins::{self, Twins};
use super::{NEW, OLD};
use crate::index::{FileId, Index, ItemRef};
use crate::lang::{Clause, ItemId, ItemKind, Span, Token, USING_NAMESPACE, Variable, hash_tokens, likely_variables};

/// For each side, the spans that matter in each function that both sides have.
#[derive(Default)]
pub struct Focus([FxHashMap<(FileId, ItemId), Vec<Span>>; 2]);

type Words<'a> = FxHashSet<&'a [u8]>;

impl Focus {
    pub fn new(indexes: [&Index; 2], sifted: &[Sifted]) -> Focus {
        let twins: Vec<Twins> = sifted.par_iter().flat_map_iter(|sifted| twins::find(indexes, sifted)).collect();
        let mut focus = Focus::default();
        let Some(globals) = stirred_globals(indexes, sifted, &twins) else { return focus };
        let in_same_sight = twins.par_iter().with_max_len(1).filter(|twins| keeps_includes(indexes, twins.items));
        let narrowed = in_same_sight.filter_map(|twins| Some((twins.items, narrow(twins.items, &globals)?)));
        for (items, spans) in narrowed.collect::<Vec<_>>() {
            for (side, spans) in spans.into_iter().enumerate() {
                focus.0[side].insert(address(items[side]), spans);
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

fn keeps_includes(indexes: [&Index; 2], items: [ItemRef; 2]) -> bool {
    let includes = |side: usize| indexes[side].includes(items[side].part.file).map(|(include, _)| &include.path);
    let kept: FxHashSet<_> = includes(NEW).collect();
    includes(OLD).all(|path| kept.contains(path))
}

/// What the changed items may declare, apart from the functions whose bodies alone changed. `None` if a type or a
/// using-directive changed, which may be felt where none of its words stands.
fn stirred_globals<'a>(indexes: [&'a Index; 2], sifted: &[Sifted], twins: &[Twins]) -> Option<Words<'a>> {
    let changed = [OLD, NEW].map(|side| {
        let edited: FxHashSet<_> =
            twins.iter().filter(|twins| twins.differ_only_within).map(|twins| address(twins.items[side])).collect();
        let open = sifted.iter().flat_map(|sifted| &sifted.open[side]).filter_map(|open| open.get(indexes[side]));
        let written = open.filter(|&item| !edited.contains(&address(item)));
        written.flat_map(|item| indexes[side].generated(item).chain([item])).collect_vec()
    });
    let is_far_reaching = changes_a_type(&changed) || changes_a_directive(indexes, sifted);
    (!is_far_reaching).then(|| changed.into_iter().flatten().flat_map(names).collect())
}

fn changes_a_type(changed: &[Vec<ItemRef>; 2]) -> bool {
    let types = changed.each_ref().map(|items| {
        let heads = items.iter().filter_map(|&item| Some((item, type_head(item)?)));
        heads.flat_map(|(item, head)| names(item).map(move |name| (name, head))).collect::<FxHashSet<_>>()
    });
    let new_names: Words = types[NEW].iter().map(|&(name, _)| name).collect();
    types[OLD].difference(&types[NEW]).any(|(name, _)| new_names.contains(name))
}

fn changes_a_directive(indexes: [&Index; 2], sifted: &[Sifted]) -> bool {
    // The directives of a file that came or went bear on no function that both sides have.
    let kept_files =
        sifted.iter().filter(|sifted| !sifted.settled.is_empty() || sifted.open.iter().all(|open| !open.is_empty()));
    let mut in_kept_files = kept_files
        .cartesian_product([OLD, NEW])
        .flat_map(|(sifted, side)| sifted.open[side].iter().filter_map(move |open| open.get(indexes[side])));
    in_kept_files.any(|item| names(item).contains(USING_NAMESPACE.as_bytes()))
}

/// A hash of an alias, or of a class without its members.
fn type_head(item: ItemRef) -> Option<u64> {
    let is_plain = item.get().kind == ItemKind::Declaration && item.get().body.is_none();
    let tokens = (is_plain || item.get().kind.is_type()).then(|| item.part.facts.tokens(item.id))?;
    (!is_plain || tokens.iter().any(|token| matches!(token.text, b"typedef" | b"using"))).then(|| hash_tokens(&tokens))
}

fn names(item: ItemRef<'_>) -> impl Iterator<Item = &[u8]> {
    let listed = item.part.facts.skeleton.names_in(item.id..item.id + 1).iter().map(|&(name, _)| name);
    let own = (!item.get().may_expand()).then_some(item.get().name);
    listed.chain(own).filter(|name| !name.is_empty()).map(|name| name.as_str().as_bytes())
}

fn narrow<'a>(items: [ItemRef<'a>; 2], globals: &Words<'a>) -> Option<[Vec<Span>; 2]> {
    let [old, new] = items.map(|item| item.part.facts.clauses(item.id));
    let clauses = [old?, new?];
    let key = |clause: &Clause| (clause.depth, hash_tokens(&clause.tokens));
    let [old, new] = clauses.each_ref().map(|side| side.iter().map(key).collect_vec());
    let sources = items.map(|item| item.part.facts.text.bytes());
    let mut narrowing = Narrowing { sources, globals, locals: Words::default(), spans: Default::default() };
    for operation in similar::capture_diff_slices(Algorithm::Myers, &old, &new) {
        let (olds, news) = (&clauses[OLD][operation.old_range()], &clauses[NEW][operation.new_range()]);
        if operation.tag() != DiffTag::Equal {
            narrowing.take([olds, news])?;
            continue;
        }
        for (old, new) in olds.iter().zip(news) {
            if old.tokens.iter().any(|token| token.is_word() && narrowing.is_stirred(token.text)) {
                narrowing.take([old, new].map(std::slice::from_ref))?;
            }
        }
    }
    narrowing.spans.iter_mut().for_each(|spans| spans.sort_unstable_by_key(|span| span.start));
    Some(narrowing.spans)
}

/// Goes through both versions of a function in step.
struct Narrowing<'g, 'a> {
    sources: [&'a [u8]; 2],
    globals: &'g Words<'a>,
    locals: Words<'a>,
    spans: [Vec<Span>; 2],
}

impl<'a> Narrowing<'_, 'a> {
    fn is_stirred(&self, word: &[u8]) -> bool {
        self.locals.contains(word) || self.globals.contains(word)
    }

    /// Takes clauses that stand in one place, and stirs each variable that is not declared there as it was.
    fn take(&mut self, clauses: [&[Clause<'a>]; 2]) -> Option<()> {
        let mut declared: [Vec<_>; 2] = Default::default();
        for (side, clause) in
            [OLD, NEW].into_iter().flat_map(|side| clauses[side].iter().map(move |clause| (side, clause)))
        {
            self.spans[side].extend(clause.tokens.iter().map(Token::span));
            for Variable { name, head, is_deduced } in likely_variables(self.sources[side], &clause.tokens)? {
                if is_deduced || head.iter().any(|word| self.is_stirred(word)) {
                    self.locals.insert(name);
                }
                declared[side].push((name, head, clause.depth));
            }
        }
        self.locals.extend(unbalanced(declared.map(Vec::into_iter)).into_iter().map(|(name, ..)| name));
        Some(())
    }
}
