//! Finds declarations by their qualified name, with no use to start from.

use super::Resolver;
use super::entity::{Entity, Unit};
use super::sight::Reach;
use crate::languages::cpp::names::last_part;
use crate::languages::cpp::syntax::Traits;
use crate::model::{Interned, Kind};

/// The declarations in sight of a qualified name whose last part is `word`.
pub fn find_by_name<'a>(resolver: &Resolver<'a>, name: &str, word: Interned) -> Vec<Entity<'a>> {
    let visible = resolver.sight.files(Reach::Strict);
    let macros = resolver
        .program
        .macros
        .in_force(word, resolver.file, None, visible)
        .into_iter()
        .filter_map(|item| Unit::outline(item).entities().next());
    let outside_classes = resolver
        .program
        .scopes
        .declarers(word, visible)
        .into_iter()
        .flat_map(|item| Entity::named(item, word));
    let parent = name
        .strip_suffix(word.as_str())
        .and_then(|rest| rest.strip_suffix("::"));
    let classes = parent
        .map(|parent| classes_named(resolver, parent))
        .unwrap_or_default();
    let members = classes
        .into_iter()
        .flat_map(|class| members_through_unnamed(resolver, class, word));
    macros
        .chain(outside_classes)
        .chain(members)
        .filter(|&entity| entity.decl().is_symbol() && resolver.symbol(entity).name == name)
        .collect()
}

/// The definitions in sight of the classes and enums of a qualified name.
fn classes_named<'a>(resolver: &Resolver<'a>, name: &str) -> Vec<Entity<'a>> {
    let word = Interned::new(last_part(name));
    let found = find_by_name(resolver, name, word)
        .into_iter()
        .filter(|entity| entity.decl().kind.is_tag() || entity.decl().kind == Kind::Alias);
    // A typedef names the unnamed struct beside it.
    found
        .filter_map(|entity| Entity::holding(entity.unit.item))
        .filter(|&class| resolver.symbol(class).name == name)
        .collect()
}

/// The members of an unnamed struct go by the name of the class around it.
fn members_through_unnamed<'a>(
    resolver: &Resolver<'a>,
    class: Entity<'a>,
    word: Interned,
) -> Vec<Entity<'a>> {
    let item = class.unit.item;
    let inner = item
        .part
        .facts
        .items_named(word, item.id + 1..item.get().end);
    let written = inner.flat_map(|id| Entity::named(item.part.item(id), word));
    written
        .chain(
            resolver
                .declared_in_class(class, word)
                .iter()
                .copied()
                .filter(|member| member.is_generated() && !member.decl().is(Traits::USING)),
        )
        .collect()
}
