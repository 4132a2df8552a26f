//! Lookup in classes.

use std::hash::Hash;

use anyhow::Result;

use super::Resolver;
use super::entity::{Entity, Key, Unit};
use super::found::{Found, Hit, Hits};
use super::memo::Memo;
use super::parents::Parent;
use super::sight::Reach;
use super::types::{Env, Instance, Truth, Ty, bound};
use crate::languages::cpp::preprocess::Part;
use crate::languages::cpp::syntax::{ItemKind, ScopeKind, Traits, Wants};
use crate::model::{Interned, Kind};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Bases {
    All,
    /// An unqualified name in a template is not looked for in bases that depend on its parameters.
    Independent,
}

#[derive(Default)]
pub(super) struct ClassMemos<'a> {
    members: Memo<(Key, Interned, Wants, Bases), Found<'a>>,
    declared: Memo<(Key, Interned), &'a [Entity<'a>]>,
    bases: Memo<Key, &'a [Ty<'a>]>,
    definitions: Memo<Key, &'a [Entity<'a>]>,
    /// By the hash of an instance.
    pub bodies: Memo<u64, &'a [Hit<'a>]>,
    pub inherits_virtual: Memo<Key, bool>,
}

impl<'a> Resolver<'a> {
    pub(super) fn member_of(&self, ty: Ty<'a>, word: Interned, wants: Wants) -> Found<'a> {
        match ty.bare() {
            Ty::Tag(instance) => self.member(instance, word, wants, Bases::All),
            Ty::Outside(_) => Found::Outside,
            _ => Found::Unknown,
        }
    }

    pub(super) fn member(
        &self,
        instance: &Instance<'a>,
        word: Interned,
        wants: Wants,
        bases: Bases,
    ) -> Found<'a> {
        let search = || self.search_class(instance, word, wants, bases);
        let is_plain = instance.is_bare && instance.env.is_empty() && !self.budget.is_climbing();
        if is_plain {
            self.classes
                .members
                .get_or((instance.entity.key(), word, wants, bases), search)
        } else {
            search()
        }
    }

    fn search_class(
        &self,
        instance: &Instance<'a>,
        word: Interned,
        wants: Wants,
        bases: Bases,
    ) -> Found<'a> {
        self.budget.climb(instance.entity, Found::Unknown, || {
            let bodies = self.bodies(instance);
            let own = bodies.iter().flat_map(|&body| {
                let is_class_name = body.entity.decl().name == word
                    && !body.entity.decl().is(Traits::UNNAMED)
                    && body.entity.decl().kind != Kind::Enum
                    && !body.entity.is_c();
                let mut members = self.declared_in_class(body.entity, word);
                // A class without constructors may have a field of its own name.
                let is_field = |member: &Entity| member.decl().kind == Kind::Field;
                if is_class_name && (wants != Wants::Anything || !members.iter().any(is_field)) {
                    members = std::slice::from_ref(self.arena.boxed(body.entity));
                }
                members.iter().map(move |&entity| Hit {
                    entity,
                    env: body.env,
                })
            });
            let found = self
                .found(own.collect(), wants)
                .or(|| self.inherited(&bodies, word, wants, bases));
            found.or(|| match bodies.first() {
                _ if instance.entity.is_builtin() => Found::Outside,
                None => Found::Unknown,
                Some(body) if bases == Bases::All && self.has_unknown_members(body.entity) => {
                    Found::Outside
                }
                Some(_) => Found::Absent,
            })
        })
    }

    fn inherited(
        &self,
        bodies: &[Hit<'a>],
        word: Interned,
        wants: Wants,
        bases: Bases,
    ) -> Found<'a> {
        let (mut hits, mut otherwise) = (Hits::new(), Found::Absent);
        for base in bodies
            .iter()
            .flat_map(|&body| self.bases_of(body))
            .filter(|base| bases == Bases::All || !base.is_dependent())
        {
            match self.member_of(*base, word, wants) {
                Found::Hits(found) => {
                    let earlier = hits.len();
                    for &hit in found {
                        if hits[..earlier]
                            .iter()
                            .filter(|other| other.entity.key() == hit.entity.key())
                            .count()
                            < 2
                        {
                            hits.push(hit);
                        }
                    }
                }
                other => otherwise = otherwise.or(|| other),
            }
        }
        if hits.is_empty() {
            otherwise
        } else {
            Found::Hits(self.arena.keep(&hits))
        }
    }

    /// True if a macro that cannot be expanded, or an `#include` that cannot be read, may add members to a class.
    pub fn has_unknown_members(&self, class: Entity<'a>) -> bool {
        let item = class.unit.item;
        let is_read = |at: u32| {
            let mut tables = self.program.macros.inclusions_in(item);
            tables.any(|table| table.host.at == at && !self.program.macros.has_gaps(table))
        };
        let mut includes = item.part.facts.skeleton.includes.iter();
        let has_include = includes.any(|include| {
            include.context.is_some()
                && item.get().span.contains(include.at)
                && !is_read(include.at)
        });
        let is_unknown = |macro_use| {
            self.program
                .macros
                .effect(macro_use)
                .is_none_or(|effect| !effect.is_known)
                && !self.program.macros.decorates_next(macro_use)
        };
        class.decl().is(Traits::HOLDS_ITEMS)
            && (has_include || self.program.files.macro_uses_in(item).any(is_unknown))
    }

    /// Everything of this name in the braces of a class or enum, constructors included.
    pub fn declared_in_class(&self, class: Entity<'a>, word: Interned) -> &'a [Entity<'a>] {
        self.classes.declared.get_or((class.key(), word), || {
            let is_member = |entity: &Entity| {
                entity.decl().qualifier.is_none()
                    && !entity.decl().is(Traits::FRIEND | Traits::UNNAMED)
            };
            let members: Vec<Entity> = if class.decl().is(Traits::HOLDS_ITEMS) {
                self.program
                    .scopes
                    .members(class.unit.item, word)
                    .into_iter()
                    .flat_map(|item| Entity::named(item, word))
                    .filter(is_member)
                    .collect()
            } else {
                self.local_members(class)
                    .filter(|entity| entity.decl().name == word)
                    .filter(is_member)
                    .collect()
            };
            self.arena.keep(&members)
        })
    }

    fn local_members(&self, class: Entity<'a>) -> impl Iterator<Item = Entity<'a>> {
        let scope = class.unit.syntax.scope(class.decl().inner);
        scope
            .decls
            .iter()
            .filter(move |_| scope.kind == ScopeKind::Members(class.id))
            .map(move |&id| class.unit.entity(id))
    }

    /// The using-declarations of a class. It parses no other member.
    pub(super) fn usings_in(&self, class: Entity<'a>) -> impl Iterator<Item = Entity<'a>> {
        let item = class.unit.item;
        let inside = (item.id + 1..item.get().end).map(move |id| item.part.item(id));
        let own = inside
            .filter(move |inner| inner.get().parent == Some(item.id) && inner.get().body.is_none());
        own.filter(|inner| {
            inner.get().kind == ItemKind::Declaration && !inner.part.facts.declares(inner.id)
        })
        .flat_map(|inner| Unit::outline(inner).entities())
        .filter(|entity| entity.decl().is(Traits::USING))
    }

    /// What a class declares directly, in order, generated members included.
    pub fn all_members(&self, class: Entity<'a>) -> impl Iterator<Item = Entity<'a>> {
        let (program, item) = (self.program, class.unit.item);
        let inside = (item.id + 1..item.get().end)
            .filter(move |_| class.decl().is(Traits::HOLDS_ITEMS))
            .map(move |id| item.part.item(id));
        let items = inside.flat_map(move |member| {
            std::iter::once(member).chain(program.macros.parts(member).iter().flat_map(Part::items))
        });
        let tables = program
            .macros
            .inclusions_in(item)
            .flat_map(|table| program.macros.table_parts(table));
        let items = items.chain(tables.flat_map(Part::items));
        let declaring = items.filter(move |&member| {
            matches!(
                member.get().kind,
                ItemKind::Declaration | ItemKind::Record | ItemKind::Enum | ItemKind::Enumerator
            ) && program.files.is_member(member, item)
        });
        declaring
            .flat_map(|member| {
                Unit::outline(member)
                    .entities()
                    .filter(|entity| !entity.decl().local)
            })
            .chain(self.local_members(class))
    }

    /// The definitions of a class: one, or one for each platform, or none if it is only declared.
    pub fn definitions_of(&self, class: Entity<'a>) -> &'a [Entity<'a>] {
        self.classes.definitions.get_or(class.key(), || {
            let decl = class.decl();
            if decl.local
                || decl.is(Traits::UNNAMED)
                || (decl.qualifier.is_some() && class.is_definition())
            {
                return self.arena.keep(&[class]);
            }
            let within = |reach| -> Vec<Entity<'a>> {
                let nested = if let Parent::Type(outer) = self.parent(class) {
                    self.declared_in_class(outer, decl.name)
                } else {
                    &[]
                };
                let items = self
                    .sight
                    .declarers(decl.name, reach)
                    .into_iter()
                    .filter(|item| item.get().kind.is_type());
                let namesakes = items
                    .flat_map(|item| Entity::named(item, decl.name))
                    .chain(nested.iter().copied());
                namesakes
                    .filter(|&other| {
                        other.decl().kind.is_tag()
                            && other.is_definition()
                            && other.key() != class.key()
                            && self.is_same_tag(class, other)
                    })
                    .collect()
            };
            let mut found: Vec<Entity> = class
                .is_definition()
                .then_some(class)
                .into_iter()
                .chain(within(Reach::Strict))
                .collect();
            if found.is_empty() && self.program.is_header(self.file) {
                found = within(Reach::Lenient);
            }
            self.arena.keep(&found)
        })
    }

    pub fn bases_of(&self, body: Hit<'a>) -> &'a [Ty<'a>] {
        let bases = &body.entity.decl().bases;
        let work_out = || {
            self.arena.keep(
                &bases
                    .iter()
                    .map(|&base| self.type_of(body.entity.unit, base, body.env).bare())
                    .collect::<Vec<_>>(),
            )
        };
        match (bases.is_empty(), body.env.is_empty()) {
            (true, _) => &[],
            (false, true) => self.classes.bases.get_or(body.entity.key(), work_out),
            (false, false) => work_out(),
        }
    }

    /// The type that a class's own name has inside it.
    pub(super) fn own_type(&self, class: Entity<'a>, env: Env<'a>) -> Ty<'a> {
        let mut arguments = Vec::new();
        for parameter in self
            .template_head(class)
            .template_parameters()
            .filter(|_| class.decl().specialises.is_none())
        {
            match bound(env, parameter.key()).unwrap_or(Ty::Parameter(parameter.key())) {
                Ty::Pack(elements) => arguments.extend(elements),
                pattern if parameter.is_pack() => {
                    arguments.push(Ty::Expansion(self.arena.boxed(pattern)))
                }
                argument => arguments.push(argument),
            }
        }
        self.arena.tag(class, self.arena.keep(&arguments), env)
    }

    /// The base of `derived`, or itself, that is an instance of the class `base`, and how far up it
    /// is.
    pub(super) fn as_base(
        &self,
        derived: &'a Instance<'a>,
        base: Entity<'a>,
    ) -> Result<(&'a Instance<'a>, u8), Truth> {
        if self.is_same_tag(derived.entity, base) {
            return Ok((derived, 0));
        }
        self.budget.climb(derived.entity, Err(Truth::Maybe), || {
            let mut doubt = Truth::No;
            for &next in self
                .bodies(derived)
                .iter()
                .flat_map(|&body| self.bases_of(body))
            {
                match next {
                    Ty::Tag(next) => match self.as_base(next, base) {
                        Ok((found, distance)) => return Ok((found, distance.saturating_add(1))),
                        Err(truth) => doubt = doubt.max(truth),
                    },
                    Ty::Outside(_) if !base.is_builtin() => {}
                    _ => doubt = Truth::Maybe,
                }
            }
            Err(doubt)
        })
    }
}
