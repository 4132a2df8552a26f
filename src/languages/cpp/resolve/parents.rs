//! What a declaration belongs to, and so what kind of symbol it is.

use super::Resolver;
use super::entity::Entity;
use super::types::Ty;
use crate::languages::cpp::preprocess::ItemRef;
use crate::languages::cpp::syntax::{ScopeKind, Term, Traits};
use crate::model::{Interned, Kind};

/// What a declaration is a member of.
#[derive(Clone, Copy)]
pub enum Parent<'a> {
    Namespace(Interned),
    Type(Entity<'a>),
    /// A function, macro, template or other declaration that it is local to.
    Block(Option<Entity<'a>>),
    /// The qualifier of `void A::f()` names nothing in the snapshot.
    Foreign,
}

impl<'a> Resolver<'a> {
    pub fn parent(&self, entity: Entity<'a>) -> Parent<'a> {
        let (decl, unit) = (entity.decl(), entity.unit);
        if decl.local {
            return local_parent(entity);
        }
        if let Some(qualifier) = decl.qualifier {
            return match self.type_of(unit, qualifier, &[]).bare() {
                Ty::Namespace(namespace) => Parent::Namespace(namespace),
                Ty::Tag(instance) => self
                    .own_body(instance)
                    .map_or(Parent::Type(instance.entity), |body| {
                        Parent::Type(body.entity)
                    }),
                _ => Parent::Foreign,
            };
        }
        let is_c_tag = decl.kind.is_tag()
            && !(decl.is(Traits::UNNAMED) && decl.kind != Kind::Enum)
            && unit.item.part.is_c;
        let holder = self
            .holder(unit.item)
            .filter(|_| !is_c_tag && !decl.is(Traits::FRIEND));
        holder.map_or_else(
            || Parent::Namespace(self.program.scopes.placement(unit.item).namespace),
            Parent::Type,
        )
    }

    /// The class or enum in whose braces an item stands.
    pub fn holder(&self, item: ItemRef<'a>) -> Option<Entity<'a>> {
        self.program
            .files
            .container(item)
            .filter(|container| container.get().kind.is_type())
            .and_then(Entity::holding)
    }

    pub fn kind(&self, entity: Entity<'a>) -> Kind {
        let decl = entity.decl();
        if decl.kind != Kind::Function {
            return decl.kind;
        }
        if decl.is(Traits::MAYBE_VARIABLE) && self.is_initialised_variable(entity) {
            return Kind::Variable;
        }
        let class = match self.parent(entity) {
            Parent::Type(class) => class.decl().name,
            Parent::Foreign => decl
                .qualifier
                .and_then(|qualifier| entity.unit.syntax.name(qualifier))
                .map(|name| name.word)
                .unwrap_or_default(),
            _ => return Kind::Function,
        };
        match decl.name {
            name if name == class => Kind::Constructor,
            name if name.starts_with('~') => Kind::Destructor,
            _ => Kind::Method,
        }
    }

    /// As `Entity::is_definition`, but right for `T x(y);` too.
    pub fn defines(&self, entity: Entity<'a>) -> bool {
        entity.is_definition()
            || (entity.decl().is(Traits::MAYBE_VARIABLE) && self.kind(entity) == Kind::Variable)
    }

    /// True for what was read as a variable, but is a macro that stands for an attribute.
    pub(super) fn is_attribute(&self, entity: Entity<'a>) -> bool {
        entity.decl().is(Traits::MAYBE_MACRO)
            && self
                .program
                .macros
                .is_defined(entity.decl().name, entity.file())
    }

    /// `T x(y);` is a variable if `y` is a value.
    fn is_initialised_variable(&self, entity: Entity<'a>) -> bool {
        let mut names = entity
            .parameters()
            .filter_map(|parameter| parameter.decl().ty)
            .map(|mut term| {
                while let Term::Function { returns: inner, .. }
                | Term::Pointer(inner)
                | Term::Array(inner)
                | Term::Reference { to: inner, .. } = *entity.unit.syntax.term(term)
                {
                    term = inner;
                }
                term
            });
        let is_value = |found: Entity| {
            matches!(
                found.decl().kind,
                Kind::Variable | Kind::Field | Kind::Enumerator | Kind::Function
            )
        };
        names.any(|term| {
            self.lookup(entity.unit, term, &[])
                .hits()
                .first()
                .is_some_and(|hit| is_value(hit.entity))
        })
    }
}

fn local_parent(entity: Entity) -> Parent {
    let (unit, decl) = (entity.unit, entity.decl());
    if let ScopeKind::Members(class) = unit.syntax.scope(decl.scope).kind {
        return Parent::Type(unit.entity(class));
    }
    let function = unit
        .syntax
        .scopes_from(decl.scope)
        .find_map(|(_, scope)| match scope.kind {
            ScopeKind::Function(function) => Some(unit.entity(function)),
            _ => None,
        });
    let has_as_parameter = |owner: &Entity| {
        owner
            .decl()
            .template_parameters
            .as_ref()
            .is_some_and(|parameters| parameters.contains(&entity.id))
    };
    let template = (decl.kind == Kind::TemplateParameter)
        .then(|| unit.entities().find(has_as_parameter))
        .flatten();
    Parent::Block(template.or(function).or_else(|| {
        unit.entities()
            .find(|owner| !owner.decl().local && owner.decl().is_symbol())
    }))
}
