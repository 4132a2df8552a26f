//! Says in which scope a declaration stands, and whether users can name it there.

use super::Reader;
use crate::languages::cpp::api::surface::binary::{self, Around};
use crate::languages::cpp::api::surface::declared::Scope;
use crate::languages::cpp::api::surface::head::Head;
use crate::languages::cpp::names::join;
use crate::languages::cpp::resolve::{Entity, Parent};
use crate::languages::cpp::syntax::{Access, Traits};
use crate::model::{Interned, Kind};

/// What holds for all that a namespace or class declares.
#[derive(Clone, Copy, Default)]
pub struct Inside {
    pub scope: Scope,
    /// Users may name it, if its header is public.
    pub is_nameable: bool,
    pub is_namespace: bool,
    pub binary: Around,
}

impl<'a> Reader<'_, 'a> {
    /// `None` if it belongs to nothing in the snapshot.
    pub(super) fn around(&mut self, entity: Entity<'a>) -> Option<Inside> {
        if entity.decl().kind == Kind::Macro {
            return Some(Inside {
                is_nameable: true,
                is_namespace: true,
                ..Inside::default()
            });
        }
        match self.resolver.parent(entity) {
            Parent::Namespace(scope) => {
                let befriender = self
                    .resolver
                    .holder(entity.unit.item)
                    .filter(|_| entity.decl().is(Traits::FRIEND));
                let is_nameable = !self
                    .resolver
                    .program
                    .scopes
                    .placement(entity.unit.item)
                    .anonymous
                    && !self.privacy.hides_namespace(&scope)
                    && befriender.is_none_or(|class| self.inside(class).is_nameable);
                Some(Inside {
                    scope,
                    is_nameable,
                    is_namespace: true,
                    binary: Around::default(),
                })
            }
            Parent::Type(class) => Some(self.inside(class)),
            Parent::Block(_) | Parent::Foreign => None,
        }
    }

    pub(super) fn inside(&mut self, class: Entity<'a>) -> Inside {
        let decl = class.decl();
        if let Some(&known) = self.insides.get(&std::ptr::from_ref(decl)) {
            return known;
        }
        // Qualifiers can form a cycle.
        self.insides.insert(decl, Inside::default());
        let around = self.around(class).unwrap_or_default();
        // The union of `union { ... } reserved;` goes by the name of its field.
        let is_field = is_type_of_field(class) && !decl.is(Traits::TYPEDEF);
        let kind = if is_field { Kind::Field } else { decl.kind };
        let is_nameable = around.is_nameable
            && self.access(class) != Access::Private
            && (decl.name.is_empty()
                || !self.privacy.hides(self.resolver.symbol(class).name, kind));
        let inside =
            if decl.is(Traits::UNNAMED) && !decl.is(Traits::TYPEDEF) && !is_type_of_field(class) {
                Inside {
                    is_nameable,
                    ..around
                }
            } else {
                let head = Head::of(class, &mut None);
                let arguments = decl
                    .specialises
                    .as_ref()
                    .map(|_| head.normalised(&head.arguments()))
                    .unwrap_or_default();
                let marks = if self.abi {
                    self.marks.of(class, &head)
                } else {
                    Vec::new()
                };
                Inside {
                    scope: Interned::new(&(join(&around.scope, &decl.name) + &arguments)),
                    is_nameable,
                    is_namespace: false,
                    binary: Around {
                        is_template: around.binary.is_template
                            || decl.template_parameters.is_some(),
                        is_exported: binary::is_exported(
                            &self.marks.meanings(&marks, class),
                            around.binary,
                        ),
                    },
                }
            };
        self.insides.insert(decl, inside);
        inside
    }

    pub(super) fn access(&self, entity: Entity<'a>) -> Access {
        let decl = entity.decl();
        match self.resolver.parent(entity) {
            _ if decl.kind == Kind::Macro => Access::Public,
            Parent::Type(class) if decl.qualifier.is_some() => {
                let declared = self.resolver.declared_in_class(class, decl.name).first();
                declared.map_or(Access::Public, |declared| declared.unit.item.get().access)
            }
            Parent::Type(_) => entity.unit.item.get().access,
            _ => Access::Public,
        }
    }
}

/// True for the union of `union { int slot; } node;`, whose members are reached through `node`.
pub fn is_type_of_field(class: Entity) -> bool {
    let decl = class.decl();
    decl.is(Traits::UNNAMED) && decl.kind.is_record() && !decl.name.is_empty()
}
