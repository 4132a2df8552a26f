//! Says which items are compared, and when two are the same.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::RangeInclusive;

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHasher};

use crate::languages::cpp::preprocess::{CppProgram, ItemRef};
use crate::languages::cpp::syntax::ItemKind;
use crate::model::{ComparedItem, FileId, ItemId, Span, Token};

pub fn compared(program: &CppProgram, file: FileId) -> Vec<ComparedItem> {
    let mut scopes = FxHashMap::default();
    let mut compared = Vec::new();
    for item in program.files.items(file) {
        let kind = item.get().kind;
        if matches!(
            kind,
            ItemKind::Macro { guard: true } | ItemKind::Block { .. } | ItemKind::Close
        ) || (program.macros.decorates_next(item) && program.macros.rows(item).next().is_none())
        {
            continue;
        }
        let is_directive = kind.is_directive();
        let place =
            (!is_directive).then(|| (item.get().parent, program.scopes.placement(item).namespace));
        let declares = declares(program, item);
        compared.push(ComparedItem {
            id: item.id,
            scope: *scopes.entry(place).or_insert_with(|| scope(program, item)),
            hash: hash_of_bytes(program, item),
            declares,
            is_nameless: !declares
                && !is_part_of_class(program, item)
                && !kind.is_listed_directive()
                && !matches!(kind, ItemKind::Namespace { .. }),
        });
    }
    compared
}

fn scope(program: &CppProgram, item: ItemRef) -> u64 {
    let skeleton = &item.part.facts.skeleton;
    if item.get().kind.is_directive() {
        return FxBuildHasher.hash_one("");
    }
    let mut hasher = FxHasher::default();
    program
        .scopes
        .placement(item)
        .namespace
        .as_str()
        .hash(&mut hasher);
    for class in skeleton
        .ancestors(item.id)
        .filter(|&id| skeleton.item(id).kind.is_type())
    {
        let names = skeleton.names_in(class..class + 1);
        names
            .first()
            .map(|(name, _)| name.as_str())
            .hash(&mut hasher);
        // Specialisations share a name, and differ in the arguments after it.
        let head = item.part.facts.tokens_in(Span::new(
            skeleton.item(class).span.start,
            skeleton.item(class).body.map_or(0, |body| body.start),
        ));
        let after_name = head
            .iter()
            .skip_while(|token| token.text != skeleton.item(class).name.as_bytes())
            .skip(1);
        for token in after_name.take_while(|token| !matches!(token.text, b":" | b"{" | b"final")) {
            token.text.hash(&mut hasher);
        }
    }
    hasher.finish()
}

pub(super) fn hash_of_bytes(program: &CppProgram, item: ItemRef) -> u64 {
    let (mut hasher, facts) = (FxHasher::default(), &item.part.facts);
    let (head, rest) = wording_items(program, item);
    for own in head.chain(rest).map(|id| facts.skeleton.item(id)) {
        for span in own.pieces(own.kind.is_container()) {
            facts.text.slice(span).hash(&mut hasher);
        }
    }
    (item.get().access, facts.skeleton.dialect).hash(&mut hasher);
    hash_expansions(program, item, &mut hasher);
    hasher.finish()
}

pub fn hash_of_tokens(program: &CppProgram, item: ItemRef) -> u64 {
    let mut hasher = FxHasher::default();
    let [head, rest] = tokens(program, item);
    for token in head.iter().chain(&rest) {
        token.text.hash(&mut hasher);
    }
    item.get().access.hash(&mut hasher);
    // `#define F(x)` is not `#define F (x)`.
    (matches!(item.get().kind, ItemKind::Macro { .. })
        && head.get(3).is_some_and(|token| token.at == head[2].end()))
    .hash(&mut hasher);
    hash_expansions(program, item, &mut hasher);
    hasher.finish()
}

/// What a macro use comes to, and what the includers of a table make of its row, and where.
fn hash_expansions(program: &CppProgram, item: ItemRef, hasher: &mut FxHasher) {
    program
        .macros
        .effect(item)
        .and_then(|effect| effect.parts)
        .hash(hasher);
    for made in program.macros.rows(item) {
        for token in made.part.facts.tokens(made.id) {
            token.text.hash(hasher);
        }
        let container = program.files.container(made);
        container
            .map(|container| (scope(program, container), container.get().name.as_str()))
            .hash(hasher);
    }
}

/// An item after the macros that decorate it; and for a class, the items in it that are no members,
/// such as a `static_assert` or a friend class.
fn wording_items(
    program: &CppProgram,
    item: ItemRef,
) -> (RangeInclusive<ItemId>, impl Iterator<Item = ItemId>) {
    let first = program.macros.first_decoration(item).id;
    let inside = item.id + 1..if item.get().kind.is_type() {
        item.get().end
    } else {
        0
    };
    let is_nameless = move |inner: ItemRef| {
        inner.get().parent == Some(item.id) && is_part_of_class(program, inner)
    };
    (
        first..=item.id,
        inside.filter(move |&id| is_nameless(item.part.item(id))),
    )
}

/// The tokens of each of the two groups of `wording_items`.
pub fn tokens<'a>(program: &'a CppProgram, item: ItemRef<'a>) -> [Vec<Token<'a>>; 2] {
    let (head, rest) = wording_items(program, item);
    [
        head.map(|id| item.part.facts.tokens(id)).concat(),
        rest.map(|id| item.part.facts.tokens(id)).concat(),
    ]
}

fn is_part_of_class(program: &CppProgram, item: ItemRef) -> bool {
    let is_in_class = item
        .get()
        .parent
        .is_some_and(|parent| item.part.item(parent).get().kind.is_type());
    is_in_class
        && !matches!(item.get().kind, ItemKind::Condition | ItemKind::Undef)
        && !declares(program, item)
        && !program.macros.decorates_next(item)
}

fn declares(program: &CppProgram, item: ItemRef) -> bool {
    item.part.facts.declares(item.id)
        || program
            .macros
            .rows(item)
            .any(|made| made.part.facts.declares(made.id))
        || program
            .macros
            .effect(item)
            .is_some_and(|effect| effect.declares)
}
