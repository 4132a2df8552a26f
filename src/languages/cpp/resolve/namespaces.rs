//! Lookup in namespaces.

use itertools::Itertools;

use super::Resolver;
use super::entity::{Entity, Unit};
use super::found::{Found, Hit, Hits, Query};
use super::members::Bases;
use super::memo::Memo;
use super::parents::Parent;
use super::sight::Reach;
use super::types::Ty;
use crate::languages::cpp::preprocess::ItemRef;
use crate::languages::cpp::syntax::{Traits, Wants};
use crate::model::{Interned, Kind};

/// The items that may declare a name, sorted by their namespaces.
type Placed<'a> = &'a [(Interned, ItemRef<'a>)];

#[derive(Default)]
pub(super) struct NamespaceMemos<'a> {
    placed: Memo<(Interned, Reach), Placed<'a>>,
    homes: Memo<(Interned, Reach), &'a [Interned]>,
    declared: Memo<(Interned, Interned, Reach), &'a [Entity<'a>]>,
}

/// A namespace and those around it, innermost first.
pub fn namespaces_around(namespace: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(namespace), |inner| {
        (!inner.is_empty()).then(|| inner.rsplit_once("::").map_or("", |(outer, _)| outer))
    })
}

fn encloses(outer: &str, inner: &str) -> bool {
    outer.is_empty()
        || inner
            .strip_prefix(outer)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}

impl<'a> Resolver<'a> {
    fn placed(&self, word: Interned, reach: Reach) -> Placed<'a> {
        self.namespaces.placed.get_or((word, reach), || {
            let items = self.sight.declarers(word, reach).into_iter();
            let mut placed = items
                .map(|item| (self.program.scopes.placement(item).namespace, item))
                .collect_vec();
            placed.sort_by_key(|&(namespace, _)| namespace);
            self.arena.keep(&placed)
        })
    }

    /// The namespaces that may declare a name, if a directive could name them.
    fn homes(&self, Query { name, reach, .. }: Query<'a>) -> &'a [Interned] {
        self.namespaces.homes.get_or((name.word, reach), || {
            let around = self
                .program
                .scopes
                .nested_namespaces(name.word, self.sight.files(reach))
                .map(|item| self.program.scopes.placement(item).namespace);
            let homes = self
                .placed(name.word, reach)
                .iter()
                .map(|&(namespace, _)| namespace)
                .chain(around);
            self.arena
                .keep(&homes.filter(|home| !home.is_empty()).unique().collect_vec())
        })
    }

    /// Everything of this name that is declared directly in a namespace.
    pub(super) fn declared_in(
        &self,
        namespace: Interned,
        word: Interned,
        reach: Reach,
    ) -> &'a [Entity<'a>] {
        self.namespaces
            .declared
            .get_or((namespace, word, reach), || {
                let (program, visible) = (self.program, self.sight.files(reach));
                let placed = self.placed(word, reach);
                let placed = &placed[placed.partition_point(|&(home, _)| home < namespace)..];
                let items = placed
                    .iter()
                    .take_while(|&&(home, _)| home == namespace)
                    .map(|&(_, item)| item);
                // Any one of a namespace's many definitions stands for it.
                let inner = program.scopes.namespace(namespace, word, visible, |file| {
                    (file == self.file, file != program.files.standard_library())
                });
                let is_declared_here = |entity: &Entity<'a>| {
                    entity.decl().qualifier.is_none()
                        && !self.is_attribute(*entity)
                        && (self.program.files.class_around(entity.unit.item).is_none()
                            || self.has_escaped(*entity))
                };
                let entities = items
                    .flat_map(|item| Entity::named(item, word))
                    .filter(is_declared_here);
                self.arena.keep(
                    &inner
                        .into_iter()
                        .flat_map(|item| Unit::outline(item).entities())
                        .chain(entities)
                        .collect::<Vec<_>>(),
                )
            })
    }

    /// True for what stands in a class but belongs outside it: a friend, or a C tag or enumerator.
    fn has_escaped(&self, entity: Entity<'a>) -> bool {
        match self.parent(entity) {
            Parent::Namespace(_) => true,
            _ => entity.decl().kind == Kind::Enumerator && entity.is_c(),
        }
    }

    /// False if the declaration comes after the use, or is in a branch that excludes it.
    pub(super) fn is_in_sight(&self, entity: Entity<'a>, query: Query<'a>) -> bool {
        let (part, kind) = (query.unit.item.part, entity.decl().kind);
        if query.unit.is_macro() || kind == Kind::Namespace {
            return true;
        }
        if entity.file() != part.file {
            return entity.file() != self.file || query.reach == Reach::Lenient;
        }
        let (declared, used) = (entity.offset(), part.file_offset(query.name.at));
        let is_early = declared <= used
            || entity.decl().is(Traits::HOISTED)
            || query.name.wants == Wants::Tag
            || query.reach == Reach::Lenient;
        is_early && !part.file_facts().skeleton.are_exclusive(declared, used)
    }

    fn hits_in(&self, namespace: Interned, query: Query<'a>) -> impl Iterator<Item = Hit<'a>> {
        let declared = self
            .declared_in(namespace, query.name.word, query.reach)
            .iter();
        declared
            .filter(move |&&entity| self.is_in_sight(entity, query))
            .map(|&entity| Hit { entity, env: &[] })
    }

    pub(super) fn qualified_by_namespace(
        &self,
        namespace: Interned,
        query: Query<'a>,
    ) -> Found<'a> {
        let found = self
            .found(self.hits_in(namespace, query).collect(), query.name.wants)
            .or(|| {
                let nominated = self
                    .nominated(query, &[])
                    .into_iter()
                    .filter(|&(within, _)| within == Some(namespace));
                self.found(
                    nominated
                        .flat_map(|(_, to)| self.hits_in(to, query))
                        .collect(),
                    query.name.wants,
                )
            });
        found.or(|| {
            if encloses("std", &namespace) {
                Found::Outside
            } else {
                Found::Absent
            }
        })
    }

    /// Unqualified lookup from a namespace outwards. `in_blocks` are the targets of
    /// using-directives in the blocks on the way.
    pub(super) fn in_namespaces_from(
        &self,
        start: Interned,
        in_blocks: &[Ty<'a>],
        query: Query<'a>,
    ) -> Found<'a> {
        let mut local = Vec::new();
        for target in in_blocks {
            match *target {
                Ty::Namespace(to) => local.push(to),
                Ty::Tag(enumeration) => {
                    if let found @ Found::Hits(_) =
                        self.member(enumeration, query.name.word, query.name.wants, Bases::All)
                    {
                        return found;
                    }
                }
                _ => {}
            }
        }
        let nominated = self
            .nominated(query, &local)
            .into_iter()
            .map(|(within, to)| (within.unwrap_or(start), to));
        let nominated = nominated
            .filter(|(within, _)| encloses(within, &start))
            .collect_vec();
        namespaces_around(&start).fold(Found::Absent, |outcome, level| {
            outcome.or(|| {
                // A directive makes names appear in the nearest namespace that encloses both its
                // ends.
                let appears_here = |(within, to): &&(Interned, Interned)| {
                    namespaces_around(within).find(|outer| encloses(outer, to)) == Some(level)
                };
                let namespaces = std::iter::once(Interned::new(level))
                    .chain(nominated.iter().filter(appears_here).map(|&(_, to)| to));
                self.found(
                    namespaces
                        .flat_map(|namespace| self.hits_in(namespace, query))
                        .collect::<Hits>(),
                    query.name.wants,
                )
            })
        })
    }

    /// The namespaces that may declare the name and that directives lead to, each with where such a
    /// directive stands. That is `None` for a block, whose directives name `in_blocks`.
    fn nominated(
        &self,
        query: Query<'a>,
        in_blocks: &[Interned],
    ) -> Vec<(Option<Interned>, Interned)> {
        if in_blocks.is_empty() && !self.has_directives() {
            return Vec::new();
        }
        let mut nominated = Vec::new();
        for &home in self.homes(query) {
            let nominators = self.nominators(home, query);
            let is_from_block = in_blocks
                .iter()
                .any(|named| *named == home || nominators.contains(named));
            nominated.extend(is_from_block.then_some((None, home)));
            nominated.extend(nominators.into_iter().map(|within| (Some(within), home)));
        }
        nominated
    }

    /// The functions of this name in the namespaces of a call's arguments.
    pub(super) fn by_arguments(&self, word: Interned, arguments: &[Ty<'a>]) -> Hits<'a> {
        let mut classes: Vec<Ty> = arguments
            .iter()
            .flat_map(|argument| argument.parts().take(16))
            .filter(|ty| matches!(ty, Ty::Tag(_)))
            .collect();
        let mut namespaces: Vec<Interned> = Vec::new();
        let (mut visited, mut associated) = (0, Hits::new());
        while let Some(class) = classes.pop().filter(|_| visited < 32) {
            let Ty::Tag(instance) = class else { continue };
            visited += 1;
            let namespace = self
                .program
                .scopes
                .placement(instance.entity.unit.item)
                .namespace;
            if !namespaces.contains(&namespace) && !instance.entity.is_builtin() {
                namespaces.push(namespace);
            }
            for body in self.bodies(instance) {
                classes.extend(self.bases_of(body));
                associated.push(body);
            }
        }
        let declared = namespaces
            .into_iter()
            .flat_map(|namespace| self.declared_in(namespace, word, Reach::Strict));
        // A friend that a template defines is found only through that class, and with its bindings.
        let found = |&entity: &Entity<'a>| match self.holder(entity.unit.item) {
            Some(class) if class.decl().template_parameters.is_some() => {
                let body = associated
                    .iter()
                    .find(|body| body.entity.key() == class.key())?;
                Some(Hit {
                    entity,
                    env: body.env,
                })
            }
            _ => Some(Hit { entity, env: &[] }),
        };
        declared
            .filter(|entity| entity.decl().kind == Kind::Function)
            .filter_map(found)
            .collect()
    }
}
