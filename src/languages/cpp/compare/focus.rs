//! Narrows each edited function to the clauses in which a reference may have changed.
//!
//! Those are the clauses that differ, and those that hold a **affected** word: one whose
//! declaration the change touches, in the function or outside it. The others are left alone, as the
//! functions that did not change are. Where a change may reach further than words can be followed,
//! nothing is narrowed.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use similar::{Algorithm, DiffTag};

use super::function_pairs::{self, FunctionPair};
use crate::languages::cpp::preprocess::{CppProgram, ItemRef};
use crate::languages::cpp::syntax::{
    Clause, ItemKind, USING_NAMESPACE, Variable, likely_variables,
};
use crate::model::{FileId, Focus, ItemId, Side, Sides, Sifted, Span, Token, hash_tokens};

type WordSet<'a> = FxHashSet<&'a [u8]>;

pub fn narrow_all(programs: Sides<&CppProgram>, sifted: &[&Sifted]) -> Sides<Focus> {
    let pairs: Vec<FunctionPair> = sifted
        .par_iter()
        .flat_map_iter(|sifted| function_pairs::find(programs, sifted))
        .collect();
    let mut focus = Sides::<Focus>::default();
    let Some(globals) = affected_globals(programs, sifted, &pairs) else {
        return focus;
    };
    let in_same_sight = pairs
        .par_iter()
        .with_max_len(1)
        .filter(|pair| keeps_includes(programs, pair.items));
    let narrowed =
        in_same_sight.filter_map(|pair| Some((pair.items, narrow(pair.items, &globals)?)));
    for (items, spans) in narrowed.collect::<Vec<_>>() {
        focus.old.insert(address(items.old), spans.old);
        focus.new.insert(address(items.new), spans.new);
    }
    focus
}

fn address(item: ItemRef) -> (FileId, ItemId) {
    (item.part.file, item.id)
}

fn keeps_includes(programs: Sides<&CppProgram>, items: Sides<ItemRef>) -> bool {
    let includes = |side: Side| {
        programs[side]
            .includes
            .of(items[side].part.file)
            .map(|(include, _)| &include.path)
    };
    let kept: FxHashSet<_> = includes(Side::New).collect();
    includes(Side::Old).all(|path| kept.contains(path))
}

/// What the changed items may declare, apart from the functions whose bodies alone changed. `None`
/// if a type or a using-directive changed, which may be felt where none of its words stands.
fn affected_globals<'a>(
    programs: Sides<&'a CppProgram>,
    sifted: &[&Sifted],
    functions: &[FunctionPair],
) -> Option<WordSet<'a>> {
    let changed = Sides::from_fn(|side| {
        let edited: FxHashSet<_> = functions
            .iter()
            .filter(|pair| pair.differ_only_within)
            .map(|pair| address(pair.items[side]))
            .collect();
        let open = sifted
            .iter()
            .flat_map(|sifted| &sifted.open[side])
            .filter_map(|open| programs[side].files.item(open.file, open.item));
        let written = open.filter(|&item| !edited.contains(&address(item)));
        written
            .flat_map(|item| programs[side].macros.generated(item).chain([item]))
            .collect_vec()
    });
    let is_far_reaching = changes_a_type(&changed) || changes_a_directive(programs, sifted);
    (!is_far_reaching).then(|| changed.into_iter().flatten().flat_map(names).collect())
}

fn changes_a_type(changed: &Sides<Vec<ItemRef>>) -> bool {
    let types = changed.as_ref().map(|items| {
        let heads = items
            .iter()
            .filter_map(|&item| Some((item, type_head(item)?)));
        heads
            .flat_map(|(item, head)| names(item).map(move |name| (name, head)))
            .collect::<FxHashSet<_>>()
    });
    let new_names: WordSet = types.new.iter().map(|&(name, _)| name).collect();
    types
        .old
        .difference(&types.new)
        .any(|(name, _)| new_names.contains(name))
}

fn changes_a_directive(programs: Sides<&CppProgram>, sifted: &[&Sifted]) -> bool {
    // The directives of a file that came or went bear on no function that both sides have.
    let kept_files = sifted.iter().filter(|sifted| {
        !sifted.settled.is_empty() || sifted.open.iter().all(|open| !open.is_empty())
    });
    let mut in_kept_files = kept_files
        .cartesian_product(Side::BOTH)
        .flat_map(|(sifted, side)| {
            sifted.open[side]
                .iter()
                .filter_map(move |open| programs[side].files.item(open.file, open.item))
        });
    in_kept_files.any(|item| names(item).contains(USING_NAMESPACE.as_bytes()))
}

/// A hash of an alias, or of a class without its members.
fn type_head(item: ItemRef) -> Option<u64> {
    let is_plain = item.get().kind == ItemKind::Declaration && item.get().body.is_none();
    let tokens =
        (is_plain || item.get().kind.is_type()).then(|| item.part.facts.tokens(item.id))?;
    (!is_plain
        || tokens
            .iter()
            .any(|token| matches!(token.text, b"typedef" | b"using")))
    .then(|| hash_tokens(&tokens))
}

fn names(item: ItemRef<'_>) -> impl Iterator<Item = &[u8]> {
    let listed = item.listed_names();
    let own = (!item.get().may_expand()).then_some(item.get().name);
    listed
        .chain(own)
        .filter(|name| !name.is_empty())
        .map(|name| name.as_str().as_bytes())
}

fn narrow<'a>(items: Sides<ItemRef<'a>>, globals: &WordSet<'a>) -> Option<Sides<Vec<Span>>> {
    let Sides { old, new } = items.map(|item| item.part.facts.clauses(item.id));
    let clauses = Sides::new(old?, new?);
    let key = |clause: &Clause| (clause.depth, hash_tokens(&clause.tokens));
    let Sides { old, new } = clauses
        .as_ref()
        .map(|side| side.iter().map(key).collect_vec());
    let sources = items.map(|item| item.part.facts.text.bytes());
    let mut narrowing = Narrowing {
        sources,
        globals,
        locals: WordSet::default(),
        spans: Default::default(),
    };
    for operation in similar::capture_diff_slices(Algorithm::Myers, &old, &new) {
        let (olds, news) = (
            &clauses.old[operation.old_range()],
            &clauses.new[operation.new_range()],
        );
        if operation.tag() != DiffTag::Equal {
            narrowing.take(Sides::new(olds, news))?;
            continue;
        }
        for (old, new) in olds.iter().zip(news) {
            if old
                .tokens
                .iter()
                .any(|token| token.is_word() && narrowing.is_affected(token.text))
            {
                narrowing.take(Sides::new(old, new).map(std::slice::from_ref))?;
            }
        }
    }
    for side in Side::BOTH {
        narrowing.spans[side].sort_unstable_by_key(|span| span.start);
    }
    Some(narrowing.spans)
}

/// Goes through both versions of a function in step.
struct Narrowing<'g, 'a> {
    sources: Sides<&'a [u8]>,
    globals: &'g WordSet<'a>,
    locals: WordSet<'a>,
    spans: Sides<Vec<Span>>,
}

impl<'a> Narrowing<'_, 'a> {
    fn is_affected(&self, word: &[u8]) -> bool {
        self.locals.contains(word) || self.globals.contains(word)
    }

    /// Takes clauses that stand in one place, and marks as affected each variable that is not
    /// declared there as it was.
    fn take(&mut self, clauses: Sides<&[Clause<'a>]>) -> Option<()> {
        let mut declared: Sides<Vec<_>> = Default::default();
        for (side, clause) in Side::BOTH
            .into_iter()
            .flat_map(|side| clauses[side].iter().map(move |clause| (side, clause)))
        {
            self.spans[side].extend(clause.tokens.iter().map(Token::span));
            for Variable {
                name,
                head,
                is_deduced,
            } in likely_variables(self.sources[side], &clause.tokens)?
            {
                if is_deduced || head.iter().any(|word| self.is_affected(word)) {
                    self.locals.insert(name);
                }
                declared[side].push((name, head, clause.depth));
            }
        }
        self.locals
            .extend(declared.unbalanced().into_iter().map(|(name, ..)| name));
        Some(())
    }
}
