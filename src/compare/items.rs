//! Sets aside the items that two versions of a file have in common, without parsing them.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::RangeInclusive;

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet, FxHasher};
use similar::{Algorithm, DiffOp};

use super::{FilePair, NEW, OLD};
use crate::index::{FileId, Index, ItemRef};
use crate::lang::{ItemId, ItemKind, Token};

/// An item that has no equal in the same place on the other side.
#[derive(Clone, Copy)]
pub struct Open {
    pub file: FileId,
    pub item: ItemId,
    /// A hash of the namespace and the classes that it stands in.
    pub scope: u64,
    /// How many settled items come before it. Two items with the same number stand in the same gap.
    pub gap: usize,
    /// It declares nothing, is no part of a class, and is not among its file's directives.
    pub is_nameless: bool,
}

impl Open {
    pub fn get(self, index: &Index) -> Option<ItemRef<'_>> {
        index.read(self.file).ok().map(|part| part.item(self.item))
    }
}

pub struct Sifted {
    pub pair: FilePair,
    pub open: [Vec<Open>; 2],
    /// The scope and the old and new place of each declaring item that stayed.
    pub settled: Vec<(u64, [ItemId; 2])>,
}

struct Hashed<'a> {
    item: ItemRef<'a>,
    scope: u64,
    hash: u64,
}

pub fn sift(indexes: [&Index; 2], pair: &FilePair) -> Sifted {
    let prints_of = |side: usize| pair.files[side].map(|file| prints(indexes[side], file)).unwrap_or_default();
    let mut prints: [Vec<Hashed>; 2] = rayon::join(|| prints_of(OLD), || prints_of(NEW)).into();
    // Most items are on both sides byte for byte. Only the others need their tokens.
    let differing = unbalanced(prints.each_ref().map(|side| side.iter().map(|print| print.hash)));
    for side in [OLD, NEW] {
        let differing = prints[side].iter_mut().filter(|print| differing.contains(&print.hash));
        differing.for_each(|print| print.hash = hash_of_tokens(indexes[side], print.item));
    }
    let mut is_open = [OLD, NEW].map(|side| vec![true; prints[side].len()]);
    let mut settled = Vec::new();
    // Only what declares something has an order that matters.
    let [old_groups, new_groups] = [OLD, NEW].map(|side| {
        let group = |print: &Hashed| (print.scope, (!declares(indexes[side], print.item)).then_some(print.hash));
        (0..prints[side].len()).into_group_map_by(|&nth| group(&prints[side][nth]))
    });
    for (key @ (scope, nameless), old) in &old_groups {
        let Some(new) = new_groups.get(key) else { continue };
        let [old_hashes, new_hashes] = [(OLD, old), (NEW, new)]
            .map(|(side, group)| group.iter().map(|&nth| prints[side][nth].hash).collect::<Vec<_>>());
        for operation in similar::capture_diff_slices(Algorithm::Myers, &old_hashes, &new_hashes) {
            let DiffOp::Equal { old_index, new_index, len } = operation else { continue };
            for (&one, &other) in old[old_index..][..len].iter().zip(&new[new_index..]) {
                (is_open[OLD][one], is_open[NEW][other]) = (false, false);
                settled.extend(
                    nameless.is_none().then(|| (*scope, [prints[OLD][one].item.id, prints[NEW][other].item.id])),
                );
            }
        }
    }
    let open = [OLD, NEW].map(|side| {
        (0..prints[side].len())
            .filter(|&nth| is_open[side][nth])
            .enumerate()
            .map(|(opened, nth)| open(indexes[side], &prints[side][nth], nth - opened))
            .collect()
    });
    Sifted { pair: *pair, open, settled }
}

fn open(index: &Index, &Hashed { item, scope, .. }: &Hashed, gap: usize) -> Open {
    let is_nameless = !declares(index, item)
        && !is_part_of_class(index, item)
        && !item.get().kind.is_listed_directive()
        && !matches!(item.get().kind, ItemKind::Namespace { .. });
    Open { file: item.part.file, item: item.id, scope, gap, is_nameless }
}

fn prints<'a>(index: &'a Index, file: FileId) -> Vec<Hashed<'a>> {
    let Ok(part) = index.read(file) else { return Vec::new() };
    let is_compared = |item: &ItemRef| {
        !matches!(item.get().kind, ItemKind::Macro { guard: true } | ItemKind::Block { .. } | ItemKind::Close)
            && !index.decorates_next(*item)
    };
    let mut scopes = FxHashMap::default();
    let print = |item: ItemRef<'a>| {
        let is_directive = matches!(item.get().kind, ItemKind::Macro { .. } | ItemKind::Undef | ItemKind::Condition);
        let place = (!is_directive).then(|| (item.get().parent, index.placement(item).namespace));
        Hashed {
            item,
            scope: *scopes.entry(place).or_insert_with(|| scope(index, item)),
            hash: hash_of_bytes(index, item),
        }
    };
    part.items().filter(is_compared).map(print).collect()
}

fn scope(index: &Index, item: ItemRef) -> u64 {
    let skeleton = &item.part.facts.skeleton;
    if matches!(item.get().kind, ItemKind::Macro { .. } | ItemKind::Undef | ItemKind::Condition) {
        return FxBuildHasher.hash_one("");
    }
    let mut hasher = FxHasher::default();
    index.placement(item).namespace.as_str().hash(&mut hasher);
    for class in skeleton.ancestors(item.id).filter(|&id| skeleton.item(id).kind.is_type()) {
        let names = skeleton.names_in(class..class + 1);
        names.first().map(|(name, _)| name.as_str()).hash(&mut hasher);
        // Specialisations share a name, and differ in the arguments after it.
        let head = item.part.facts.tokens_in(crate::lang::Span::new(
            skeleton.item(class).span.start,
            skeleton.item(class).body.map_or(0, |body| body.start),
        ));
        let after_name = head.iter().skip_while(|token| token.text != skeleton.item(class).name.as_bytes()).skip(1);
        after_name
            .take_while(|token| !matches!(token.text, b":" | b"{" | b"final"))
            .for_each(|token| token.text.hash(&mut hasher));
    }
    hasher.finish()
}

pub(super) fn hash_of_bytes(index: &Index, item: ItemRef) -> u64 {
    let (mut hasher, facts) = (FxHasher::default(), &item.part.facts);
    let (head, rest) = wording_items(index, item);
    for own in head.chain(rest).map(|id| facts.skeleton.item(id)) {
        own.pieces(own.kind.is_container()).for_each(|span| facts.text.slice(span).hash(&mut hasher));
    }
    (item.get().access, facts.skeleton.dialect, index.effect(item).and_then(|effect| effect.parts)).hash(&mut hasher);
    hasher.finish()
}

fn hash_of_tokens(index: &Index, item: ItemRef) -> u64 {
    let mut hasher = FxHasher::default();
    let [head, rest] = tokens(index, item);
    head.iter().chain(&rest).for_each(|token| token.text.hash(&mut hasher));
    item.get().access.hash(&mut hasher);
    // `#define F(x)` is not `#define F (x)`.
    (matches!(item.get().kind, ItemKind::Macro { .. }) && head.get(3).is_some_and(|token| token.at == head[2].end()))
        .hash(&mut hasher);
    index.effect(item).and_then(|effect| effect.parts).hash(&mut hasher);
    hasher.finish()
}

/// An item after the macros that decorate it; and for a class, the items in it that are no members,
/// such as a `static_assert` or a friend class.
fn wording_items(index: &Index, item: ItemRef) -> (RangeInclusive<ItemId>, impl Iterator<Item = ItemId>) {
    let first = index.decorations(item).last().map_or(item.id, |first| first.id);
    let inside = item.id + 1..if item.get().kind.is_type() { item.get().end } else { 0 };
    let is_nameless = move |inner: ItemRef| inner.get().parent == Some(item.id) && is_part_of_class(index, inner);
    (first..=item.id, inside.filter(move |&id| is_nameless(item.part.item(id))))
}

pub fn tokens<'a>(index: &'a Index, item: ItemRef<'a>) -> [Vec<Token<'a>>; 2] {
    let (head, rest) = wording_items(index, item);
    [head.map(|id| item.part.facts.tokens(id)).concat(), rest.map(|id| item.part.facts.tokens(id)).concat()]
}

fn is_part_of_class(index: &Index, item: ItemRef) -> bool {
    let is_in_class = item.get().parent.is_some_and(|parent| item.part.item(parent).get().kind.is_type());
    is_in_class
        && !matches!(item.get().kind, ItemKind::Condition | ItemKind::Undef)
        && !declares(index, item)
        && !index.decorates_next(item)
}

fn declares(index: &Index, item: ItemRef) -> bool {
    item.part.facts.declares(item.id) || index.effect(item).is_some_and(|effect| effect.declares)
}

/// The values that one side has more often than the other.
pub(super) fn unbalanced<T: Hash + Eq>(sides: [impl Iterator<Item = T>; 2]) -> FxHashSet<T> {
    let mut balance: FxHashMap<T, isize> = FxHashMap::default();
    for (values, step) in sides.into_iter().zip([1, -1]) {
        values.for_each(|value| *balance.entry(value).or_default() += step);
    }
    balance.into_iter().filter_map(|(value, balance)| (balance != 0).then_some(value)).collect()
}
