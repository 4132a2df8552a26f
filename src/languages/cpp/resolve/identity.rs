//! Gives the declarations and definitions of one symbol one name and one id.

use super::Resolver;
use super::entity::Entity;
use super::found::Hit;
use super::parents::Parent;
use super::sight::Reach;
use super::types::{Truth, Ty};
use crate::languages::cpp::names::join;
use crate::languages::cpp::syntax::{Dialect, Term, TermId, Traits};
use crate::model::{Kind, SymbolId};

#[derive(Clone, Copy)]
pub struct Identity<'a> {
    pub id: SymbolId,
    /// As `id`, but the same for namesakes in unrelated headers, as a compiler that saw both would
    /// have it.
    pub(super) linkage: SymbolId,
    pub name: &'a str,
    pub kind: Kind,
    /// Other files cannot link to it.
    pub is_file_local: bool,
}

impl<'a> Identity<'a> {
    fn namespace(name: &'a str) -> Identity<'a> {
        let id = SymbolId::of_namespace(name);
        Identity {
            id,
            linkage: id,
            name,
            kind: Kind::Namespace,
            is_file_local: false,
        }
    }
}

impl<'a> Resolver<'a> {
    pub fn symbol(&self, entity: Entity<'a>) -> Identity<'a> {
        self.identities.get_or(entity.key(), || {
            let lost = Identity {
                kind: entity.decl().kind,
                ..Identity::namespace(entity.decl().name.as_str())
            };
            self.budget
                .afresh(|| self.budget.bounded(lost, || self.identify(entity)))
        })
    }

    fn identify(&self, entity: Entity<'a>) -> Identity<'a> {
        let (decl, item, kind) = (entity.decl(), entity.unit.item, self.kind(entity));
        if kind == Kind::Namespace {
            return Identity::namespace(
                self.program
                    .scopes
                    .placement_inside(item)
                    .namespace
                    .as_str(),
            );
        }
        if let Some(other) = self.stood_in_for(entity) {
            return Identity {
                kind,
                ..self.symbol(other)
            };
        }
        let parent = if kind == Kind::Macro {
            Parent::Namespace(Default::default())
        } else {
            self.parent(entity)
        };
        let outer = match parent {
            Parent::Namespace(namespace) => Identity::namespace(namespace.as_str()),
            Parent::Type(owner) | Parent::Block(Some(owner)) => self.symbol(owner),
            Parent::Block(None) => Identity::namespace(""),
            Parent::Foreign => {
                Identity::namespace(self.arena.values.alloc_str(&self.spelled_qualifier(entity)))
            }
        };
        let shown = if decl.is(Traits::UNNAMED) && !decl.is(Traits::TYPEDEF) {
            ""
        } else {
            decl.name.as_str()
        };
        let name = self.arena.values.alloc_str(&join(outer.name, shown));

        let is_global = matches!(parent, Parent::Namespace(_));
        let (first, variant, is_file_local) = match parent {
            // Namesakes in one block are alternatives in different `#if` branches.
            Parent::Block(_) => (
                entity,
                u64::from(item.written_id()) << 32
                    | u64::from(entity.unit.syntax.scope(decl.scope).span.start),
                true,
            ),
            _ if kind == Kind::Macro => (
                entity,
                self.program.macros.life_of_macro(item).into(),
                !self.program.is_header(entity.file()),
            ),
            _ => {
                let first = self.first_declaration(entity, parent);
                (
                    first,
                    self.overload_of(first, parent),
                    is_global && self.is_file_local(first, kind),
                )
            }
        };
        let own = (
            decl.name.as_str(),
            kind.family(),
            variant,
            is_file_local.then(|| self.program.path(entity.file())),
        );
        let is_linked = matches!(kind, Kind::Function | Kind::Variable)
            && !first
                .decl()
                .is(Traits::STATIC | Traits::INLINE | Traits::CONSTEXPR);
        let home = (is_global && !is_file_local && !is_linked)
            .then(|| self.program.scopes.home(first.unit.item, decl.name))
            .flatten();
        Identity {
            id: outer.id.with(own).with(home),
            linkage: outer.linkage.with(own),
            name,
            kind,
            is_file_local: is_file_local || outer.is_file_local,
        }
    }

    /// A macro or alias is one symbol with the function, variable or class that another branch of
    /// its `#if` declares.
    fn stood_in_for(&self, entity: Entity<'a>) -> Option<Entity<'a>> {
        let (decl, skeleton) = (entity.decl(), &entity.unit.item.part.file_facts().skeleton);
        if !matches!(decl.kind, Kind::Macro | Kind::Alias)
            || decl.local
            || !skeleton.is_conditional(entity.offset())
        {
            return None;
        }
        let is_alternative = |other: &Entity| {
            other.file() == entity.file() && skeleton.are_exclusive(entity.offset(), other.offset())
        };
        let fits = |other: &Entity| {
            if decl.kind == Kind::Alias {
                other.decl().kind.is_tag() && !entity.is_c()
            } else {
                matches!(other.decl().kind, Kind::Function | Kind::Variable)
            }
        };
        let namespace = if decl.kind == Kind::Macro {
            Default::default()
        } else {
            self.program.scopes.placement(entity.unit.item).namespace
        };
        let is_member = self.holder(entity.unit.item).is_some() && decl.kind == Kind::Alias;
        self.declared_in(namespace, decl.name, Reach::Strict)
            .iter()
            .copied()
            .find(|other| !is_member && fits(other) && is_alternative(other))
    }

    fn spelled_qualifier(&self, entity: Entity<'a>) -> String {
        let syntax = entity.unit.syntax;
        let qualifier = entity.decl().qualifier.and_then(|term| syntax.name(term));
        let spelled = qualifier
            .map(|name| syntax.with_qualifiers(name))
            .unwrap_or_default();
        join(
            &self.program.scopes.placement(entity.unit.item).namespace,
            &spelled,
        )
    }

    /// C has no overloads, so there a function is the same whatever its parameters.
    fn overload_of(&self, first: Entity<'a>, parent: Parent<'a>) -> u64 {
        let (decl, item) = (first.decl(), first.unit.item);
        if decl.kind != Kind::Function {
            return decl.overload;
        }
        let has_c_linkage = matches!(parent, Parent::Namespace(_))
            && (decl.is(Traits::EXTERN_C)
                || self.program.scopes.placement(item).extern_c
                || item.part.is_c);
        let skeleton = &item.part.file_facts().skeleton;
        let is_overload = |other: &Entity<'a>| {
            other.file() == first.file()
                && !skeleton.are_exclusive(other.offset(), first.offset())
                && self.has_same_signature(first, *other) == Truth::No
        };
        let is_overloaded = || {
            self.program.is_header(first.file())
                && self.siblings(first, parent).iter().any(is_overload)
        };
        if (has_c_linkage && !is_overloaded()) || self.kind(first) == Kind::Variable {
            0
        } else {
            decl.overload
        }
    }

    fn is_file_local(&self, first: Entity<'a>, kind: Kind) -> bool {
        let (decl, item) = (first.decl(), first.unit.item);
        if self.program.is_header(first.file()) {
            return false;
        }
        let is_constant = || {
            item.part.facts.skeleton.dialect == Dialect::Cpp
                && !decl.is(Traits::EXTERN)
                && (decl.is(Traits::CONSTEXPR) || decl.ty.is_some_and(|ty| is_const(first, ty)))
        };
        let is_marked_static = || {
            self.program
                .macros
                .decorating_texts(item)
                .any(|text| text.starts_with(b"static "))
        };
        match kind {
            _ if decl.is(Traits::STATIC | Traits::MACRO_HEADED)
                || self.program.scopes.placement(item).anonymous =>
            {
                true
            }
            Kind::Function => {
                decl.name == "main" || is_marked_static() || self.takes_file_local_type(first)
            }
            Kind::Variable => is_constant() || is_marked_static(),
            // A type that a source file only declares is defined elsewhere.
            _ => {
                first.is_definition()
                    || self
                        .siblings(first, self.parent(first))
                        .iter()
                        .any(|other| other.is_definition())
            }
        }
    }

    /// Two source files may each define a type of one name, and an overload for it.
    fn takes_file_local_type(&self, function: Entity<'a>) -> bool {
        let is_local =
            |ty: Ty<'a>| matches!(ty, Ty::Tag(class) if self.symbol(class.entity).is_file_local);
        let mut types = function
            .parameters()
            .map(|entity| self.declared_type(Hit { entity, env: &[] }).bare());
        !function.is_c() && types.any(is_local)
    }

    /// The template that a specialisation belongs to, or else the entity itself.
    pub(super) fn primary(&self, entity: Entity<'a>) -> Entity<'a> {
        if entity.decl().specialises.is_none() {
            return entity;
        }
        let namesakes = match self.parent(entity) {
            Parent::Namespace(namespace) => {
                self.declared_in(namespace, entity.decl().name, Reach::Strict)
            }
            Parent::Type(class) => self.declared_in_class(class, entity.decl().name),
            _ => &[],
        };
        namesakes
            .iter()
            .copied()
            .find(|other| {
                other.decl().specialises.is_none() && other.decl().template_parameters.is_some()
            })
            .unwrap_or(entity)
    }
}

fn is_const(entity: Entity, ty: TermId) -> bool {
    match entity.unit.syntax.term(ty) {
        Term::Array(element) => is_const(entity, *element),
        term => matches!(term, Term::Const(_)),
    }
}
