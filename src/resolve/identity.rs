//! Gives the declarations and definitions of one symbol one name and one id.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::lookup::Hit;
use super::types::{Truth, Ty};
use super::{Entity, Parent, Reach, Resolver};
use crate::index::join;
use crate::lang::*;

/// The same from whichever file of a snapshot it is asked for. It also stays the same between
/// snapshots while the symbol keeps its name and parameters and, if file-local, its path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SymbolId(u64);

impl serde::Serialize for SymbolId {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let digits: [u8; 16] = std::array::from_fn(|nth| b"0123456789abcdef"[(self.0 >> (60 - 4 * nth)) as usize % 16]);
        serializer.serialize_str(str::from_utf8(&digits).unwrap_or_default())
    }
}

impl SymbolId {
    fn with(self, part: impl std::hash::Hash) -> SymbolId {
        // The multiplication and shift make up for how little FxHash mixes.
        let hash = FxBuildHasher.hash_one((self.0, part)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        SymbolId(hash ^ hash >> 29)
    }
}

#[derive(Clone, Copy)]
pub struct Symbol<'a> {
    pub id: SymbolId,
    /// As `id`, but the same for namesakes in unrelated headers, as a compiler that saw both would have it.
    pub(super) linkage: SymbolId,
    pub name: &'a str,
    pub kind: Kind,
    /// Other files cannot link to it.
    pub is_file_local: bool,
}

impl<'a> Symbol<'a> {
    fn namespace(name: &'a str) -> Symbol<'a> {
        let id = SymbolId::default().with(name);
        Symbol { id, linkage: id, name, kind: Kind::Namespace, is_file_local: false }
    }
}

impl<'a> Resolver<'a> {
    pub fn symbol(&self, entity: Entity<'a>) -> Symbol<'a> {
        self.symbols.get_or(entity.key(), || {
            let lost = Symbol { kind: entity.decl().kind, ..Symbol::namespace(entity.decl().name.as_str()) };
            self.afresh(|| self.bounded(lost, || self.identify(entity)))
        })
    }

    fn identify(&self, entity: Entity<'a>) -> Symbol<'a> {
        let (decl, item, kind) = (entity.decl(), entity.unit.item, self.kind(entity));
        if kind == Kind::Namespace {
            return Symbol::namespace(self.index.placement_inside(item).namespace.as_str());
        }
        if let Some(other) = self.stood_in_for(entity) {
            return Symbol { kind, ..self.symbol(other) };
        }
        let parent = if kind == Kind::Macro { Parent::Namespace(Default::default()) } else { self.parent(entity) };
        let outer = match parent {
            Parent::Namespace(namespace) => Symbol::namespace(namespace.as_str()),
            Parent::Type(owner) | Parent::Block(Some(owner)) => self.symbol(owner),
            Parent::Block(None) => Symbol::namespace(""),
            Parent::Foreign => Symbol::namespace(self.arena.values.alloc_str(&self.spelled_qualifier(entity))),
        };
        let shown = if decl.is(Traits::UNNAMED) && !decl.is(Traits::TYPEDEF) { "" } else { decl.name.as_str() };
        let name = self.arena.values.alloc_str(&join(outer.name, shown));

        let is_global = matches!(parent, Parent::Namespace(_));
        let (first, variant, is_file_local) = match parent {
            // Namesakes in one block are alternatives in different `#if` branches.
            Parent::Block(_) => (
                entity,
                u64::from(item.written_id()) << 32 | u64::from(entity.unit.syntax.scope(decl.scope).span.start),
                true,
            ),
            _ if kind == Kind::Macro => {
                (entity, self.index.life_of_macro(item).into(), !self.index.is_header(entity.file()))
            }
            _ => {
                let first = self.first_declaration(entity, parent);
                (first, self.overload_of(first, parent), is_global && self.is_file_local(first, kind))
            }
        };
        let own = (decl.name.as_str(), kind.family(), variant, is_file_local.then(|| self.index.path(entity.file())));
        let is_linked = matches!(kind, Kind::Function | Kind::Variable)
            && !first.decl().is(Traits::STATIC | Traits::INLINE | Traits::CONSTEXPR);
        let home =
            (is_global && !is_file_local && !is_linked).then(|| self.index.home(first.unit.item, decl.name)).flatten();
        Symbol {
            id: outer.id.with(own).with(home),
            linkage: outer.linkage.with(own),
            name,
            kind,
            is_file_local: is_file_local || outer.is_file_local,
        }
    }

    /// A macro or alias is one symbol with the function, variable or class that another branch of its `#if` declares.
    fn stood_in_for(&self, entity: Entity<'a>) -> Option<Entity<'a>> {
        let (decl, skeleton) = (entity.decl(), &entity.unit.item.part.file_facts().skeleton);
        if !matches!(decl.kind, Kind::Macro | Kind::Alias)
            || decl.local
            || skeleton.branches_at(entity.offset()).next().is_none()
        {
            return None;
        }
        let is_alternative =
            |other: &Entity| other.file() == entity.file() && skeleton.are_exclusive(entity.offset(), other.offset());
        let fits = |other: &Entity| {
            if decl.kind == Kind::Alias {
                other.decl().kind.is_tag() && !self.index.is_c(entity.unit.item.part)
            } else {
                matches!(other.decl().kind, Kind::Function | Kind::Variable)
            }
        };
        let namespace = if decl.kind == Kind::Macro {
            Default::default()
        } else {
            self.index.placement(entity.unit.item).namespace
        };
        let is_member = self.holder(entity.unit.item).is_some() && decl.kind == Kind::Alias;
        self.declared_in(namespace, decl.name, Reach::Strict)
            .iter()
            .copied()
            .find(|other| !is_member && fits(other) && is_alternative(other))
    }

    fn spelled_qualifier(&self, entity: Entity<'a>) -> String {
        let syntax = entity.unit.syntax;
        let parts =
            std::iter::successors(entity.decl().qualifier.and_then(|term| syntax.name(term)), |name| match name.base {
                Base::Qualified(outer) => syntax.name(outer),
                _ => None,
            });
        let spelled = parts.fold(String::new(), |inner, name| join(&name.word, &inner));
        join(&self.index.placement(entity.unit.item).namespace, &spelled)
    }

    /// C has no overloads, so there a function is the same whatever its parameters.
    fn overload_of(&self, first: Entity<'a>, parent: Parent<'a>) -> u64 {
        let (decl, item) = (first.decl(), first.unit.item);
        if decl.kind != Kind::Function {
            return decl.overload;
        }
        let has_c_linkage = matches!(parent, Parent::Namespace(_))
            && (decl.is(Traits::EXTERN_C) || self.index.placement(item).extern_c || self.index.is_c(item.part));
        let skeleton = &item.part.file_facts().skeleton;
        let is_overload = |other: &Entity<'a>| {
            other.file() == first.file()
                && !skeleton.are_exclusive(other.offset(), first.offset())
                && self.has_same_signature(first, *other) == Truth::No
        };
        let is_overloaded =
            || self.index.is_header(first.file()) && self.siblings(first, parent).iter().any(is_overload);
        if has_c_linkage && !is_overloaded() || self.kind(first) == Kind::Variable { 0 } else { decl.overload }
    }

    fn is_file_local(&self, first: Entity<'a>, kind: Kind) -> bool {
        let (decl, item) = (first.decl(), first.unit.item);
        if self.index.is_header(first.file()) {
            return false;
        }
        let is_constant = || {
            item.part.facts.skeleton.dialect == Dialect::Cpp
                && !decl.is(Traits::EXTERN)
                && (decl.is(Traits::CONSTEXPR) || decl.ty.is_some_and(|ty| is_const(first, ty)))
        };
        let is_marked_static = || {
            self.index
                .decorations(item)
                .filter_map(|decoration| self.index.expanded(decoration))
                .flat_map(|expanded| &expanded.decorations)
                .any(|text| text.starts_with(b"static "))
        };
        match kind {
            _ if decl.is(Traits::STATIC | Traits::MACRO_HEADED) || self.index.placement(item).anonymous => true,
            Kind::Function => decl.name == "main" || is_marked_static() || self.takes_file_local_type(first),
            Kind::Variable => is_constant() || is_marked_static(),
            // A type that a source file only declares is defined elsewhere.
            _ => {
                first.is_definition()
                    || self.siblings(first, self.parent(first)).iter().any(|other| other.is_definition())
            }
        }
    }

    /// Two source files may each define a type of one name, and an overload for it.
    fn takes_file_local_type(&self, function: Entity<'a>) -> bool {
        let is_local = |ty: Ty<'a>| matches!(ty, Ty::Tag(class) if self.symbol(class.entity).is_file_local);
        let mut types = function.parameters().map(|entity| self.declared_type(Hit { entity, env: &[] }).bare());
        !self.index.is_c(function.unit.item.part) && types.any(is_local)
    }

    /// The template that a specialisation belongs to, or else the entity itself.
    pub(super) fn primary(&self, entity: Entity<'a>) -> Entity<'a> {
        if entity.decl().specialises.is_none() {
            return entity;
        }
        let namesakes = match self.parent(entity) {
            Parent::Namespace(namespace) => self.declared_in(namespace, entity.decl().name, Reach::Strict),
            Parent::Type(class) => self.declared_in_class(class, entity.decl().name),
            _ => &[],
        };
        namesakes
            .iter()
            .copied()
            .find(|other| other.decl().specialises.is_none() && other.decl().template_parameters.is_some())
            .unwrap_or(entity)
    }
}

fn is_const(entity: Entity, ty: TermId) -> bool {
    match entity.unit.syntax.term(ty) {
        Term::Array(element) => is_const(entity, *element),
        term => matches!(term, Term::Const(_)),
    }
}
