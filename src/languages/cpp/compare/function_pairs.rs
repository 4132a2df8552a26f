//! Pairs the edited functions that are evidently the same on both sides, before any is parsed.

use std::hash::{BuildHasher, Hash};

use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use crate::languages::cpp::preprocess::{CppProgram, ItemRef};
use crate::languages::cpp::syntax::{ItemKind, is_macro_shaped};
use crate::model::{ChangedItem, Side, Sides, Sifted};

#[derive(Clone, Copy)]
pub struct FunctionPair<'a> {
    pub items: Sides<ItemRef<'a>>,
    /// Callers cannot tell them apart.
    pub differ_only_within: bool,
}

struct Function<'a> {
    item: ItemRef<'a>,
    scope: u64,
    head: Vec<&'a [u8]>,
}

pub fn find<'a>(programs: Sides<&'a CppProgram>, sifted: &Sifted) -> Vec<FunctionPair<'a>> {
    let mut functions = Sides::from_fn(|side| {
        let function = |open: &ChangedItem| {
            let item = programs[side]
                .files
                .item(open.file, open.item)
                .filter(|&item| has_statements(item))?;
            Some(Function {
                item,
                scope: open.scope,
                head: head(item),
            })
        };
        sifted.open[side].iter().filter_map(function).collect_vec()
    });
    let by_head = take_pairs(&mut functions, |function| {
        Some(FxBuildHasher.hash_one(&function.head))
    });
    let by_name = take_pairs(&mut functions, name_and_qualifiers);
    let edited = by_head.into_iter().map(|items| FunctionPair {
        items,
        differ_only_within: !has_deduced_type(items.old),
    });
    edited
        .chain(by_name.into_iter().map(|items| FunctionPair {
            items,
            differ_only_within: false,
        }))
        .collect()
}

fn head(item: ItemRef<'_>) -> Vec<&[u8]> {
    item.get()
        .pieces(true)
        .flat_map(|span| item.part.facts.tokens_in(span))
        .map(|token| token.text)
        .collect()
}

fn has_deduced_type(item: ItemRef) -> bool {
    let head = head(item);
    head.contains(&&b"auto"[..]) && !head.contains(&&b"->"[..])
}

fn has_statements(item: ItemRef) -> bool {
    let holds_semicolon = |body| item.part.facts.text.slice(body).contains(&b';');
    item.get().kind == ItemKind::Declaration && item.get().body.is_some_and(holds_semicolon)
}

/// Takes out the functions whose key, in their scope, each side has exactly once.
fn take_pairs<'a, K: Hash + Eq>(
    functions: &mut Sides<Vec<Function<'a>>>,
    key: impl Fn(&Function) -> Option<K>,
) -> Vec<Sides<ItemRef<'a>>> {
    let Sides { old, new } = functions.as_ref().map(|side| {
        side.iter()
            .filter_map(|function| Some(((function.scope, key(function)?), function.item)))
            .into_group_map()
    });
    let pair = |(key, olds): (_, &Vec<_>)| match (&olds[..], &new.get(key)?[..]) {
        (&[old], &[new]) => Some(Sides::new(old, new)),
        _ => None,
    };
    let pairs: Vec<Sides<ItemRef>> = old.iter().filter_map(pair).collect();
    for side in Side::BOTH {
        let taken = pairs
            .iter()
            .map(|pair| pair[side].id)
            .sorted_unstable()
            .collect_vec();
        functions[side].retain(|function| taken.binary_search(&function.item.id).is_err());
    }
    pairs
}

/// A hash of the head without the parameters and the initialisers. `None` if a macro may take the
/// name in its parentheses.
fn name_and_qualifiers(function: &Function) -> Option<u64> {
    let (mut depth, mut outside) = (0, Vec::<&[u8]>::new());
    for &text in &function.head {
        match text {
            b":" if depth == 0 => break,
            b"(" if depth == 0
                && outside
                    .last()
                    .is_none_or(|name| is_macro_shaped(name) || name == b")") =>
            {
                return None;
            }
            b"(" => depth += 1,
            b")" => depth -= 1,
            _ => {}
        }
        outside.extend((depth == 0).then_some(text));
    }
    Some(FxBuildHasher.hash_one(outside))
}
