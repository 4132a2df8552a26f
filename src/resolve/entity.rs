//! One declaration, and what it belongs to.

use super::Resolver;
use super::types::Ty;
use crate::index::{FileId, ItemRef, Part, Site};
use crate::lang::*;

/// An item with one of its parses.
#[derive(Clone, Copy)]
pub struct Unit<'a> {
    pub item: ItemRef<'a>,
    pub syntax: &'a Syntax,
}

#[derive(Clone, Copy)]
pub struct Entity<'a> {
    pub unit: Unit<'a>,
    pub id: DeclId,
}

/// A place in a part. It is the same for a declaration in whichever parse it is met.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key(*const Part, u32);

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

impl<'a> Unit<'a> {
    pub fn outline(item: ItemRef<'a>) -> Unit<'a> {
        Unit { item, syntax: item.outline() }
    }

    pub fn entity(self, id: DeclId) -> Entity<'a> {
        Entity { unit: self, id }
    }

    pub fn entities(self) -> impl Iterator<Item = Entity<'a>> {
        (0..self.syntax.decls.len() as DeclId).map(move |id| self.entity(id))
    }

    pub fn file(self) -> FileId {
        self.item.part.file
    }

    pub fn is_macro(self) -> bool {
        matches!(self.item.get().kind, ItemKind::Macro { .. })
    }
}

impl<'a> Entity<'a> {
    /// The class or enum that an item defines.
    pub fn holding(item: ItemRef<'a>) -> Option<Entity<'a>> {
        Unit::outline(item).entities().find(|entity| entity.decl().is(Traits::HOLDS_ITEMS))
    }

    /// What an item declares under a name, apart from locals.
    pub fn named(item: ItemRef<'a>, name: Interned) -> impl Iterator<Item = Entity<'a>> {
        Unit::outline(item).entities().filter(move |entity| {
            entity.decl().name == name && !entity.decl().local && !entity.decl().is(Traits::UNNAMED)
        })
    }

    pub fn decl(self) -> &'a Decl {
        self.unit.syntax.decl(self.id)
    }

    pub fn key(self) -> Key {
        Key(self.unit.item.part, self.decl().at)
    }

    pub fn file(self) -> FileId {
        self.unit.file()
    }

    /// Its offset in its file.
    pub fn offset(self) -> u32 {
        self.unit.item.part.file_offset(self.decl().at)
    }

    pub fn site(self) -> Site {
        self.unit.item.part.site(self.decl().at)
    }

    pub fn is_generated(self) -> bool {
        self.unit.item.part.is_generated()
    }

    pub fn is_definition(self) -> bool {
        self.decl().is(Traits::DEFINITION)
    }

    pub fn parameters(self) -> impl Iterator<Item = Entity<'a>> + Clone {
        self.decl().parameters.iter().flatten().map(move |&id| self.unit.entity(id))
    }

    pub fn template_parameters(self) -> impl Iterator<Item = Entity<'a>> + Clone {
        self.decl().template_parameters.iter().flatten().map(move |&id| self.unit.entity(id))
    }

    /// The fewest and the most arguments that a call may have.
    pub fn arity(self) -> (usize, usize) {
        let is_open =
            self.decl().is(Traits::VARIADIC) || self.parameters().any(|parameter| parameter.decl().is(Traits::PACK));
        let required = self
            .parameters()
            .filter(|parameter| parameter.decl().value.is_none() && !parameter.decl().is(Traits::PACK));
        (required.count(), if is_open { usize::MAX } else { self.parameters().count() })
    }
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
                Ty::Tag(instance) => {
                    self.own_body(instance).map_or(Parent::Type(instance.entity), |body| Parent::Type(body.entity))
                }
                _ => Parent::Foreign,
            };
        }
        let is_c_tag = decl.kind.is_tag()
            && !(decl.is(Traits::UNNAMED) && decl.kind != Kind::Enum)
            && self.index.is_c(unit.item.part);
        let holder = self.holder(unit.item).filter(|_| !is_c_tag && !decl.is(Traits::FRIEND));
        holder.map_or_else(|| Parent::Namespace(self.index.placement(unit.item).namespace), Parent::Type)
    }

    /// The class or enum in whose braces an item stands.
    pub fn holder(&self, item: ItemRef<'a>) -> Option<Entity<'a>> {
        self.index.container(item).filter(|container| container.get().kind.is_type()).and_then(Entity::holding)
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
        entity.is_definition() || entity.decl().is(Traits::MAYBE_VARIABLE) && self.kind(entity) == Kind::Variable
    }

    /// `T x(y);` is a variable if `y` is a value.
    fn is_initialised_variable(&self, entity: Entity<'a>) -> bool {
        let mut names = entity.parameters().filter_map(|parameter| parameter.decl().ty).map(|mut term| {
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
            matches!(found.decl().kind, Kind::Variable | Kind::Field | Kind::Enumerator | Kind::Function)
        };
        names.any(|term| self.lookup(entity.unit, term, &[]).hits().first().is_some_and(|hit| is_value(hit.entity)))
    }
}

fn local_parent(entity: Entity) -> Parent {
    let (unit, decl) = (entity.unit, entity.decl());
    if let ScopeKind::Members(class) = unit.syntax.scope(decl.scope).kind {
        return Parent::Type(unit.entity(class));
    }
    let function = unit.syntax.scopes_from(decl.scope).find_map(|(_, scope)| match scope.kind {
        ScopeKind::Function(function) => Some(unit.entity(function)),
        _ => None,
    });
    let has_as_parameter = |owner: &Entity| {
        owner.decl().template_parameters.as_ref().is_some_and(|parameters| parameters.contains(&entity.id))
    };
    let template = (decl.kind == Kind::TemplateParameter).then(|| unit.entities().find(has_as_parameter)).flatten();
    Parent::Block(
        template.or(function).or_else(|| unit.entities().find(|owner| !owner.decl().local && owner.decl().is_symbol())),
    )
}
