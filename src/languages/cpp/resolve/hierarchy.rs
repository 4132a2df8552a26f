//! Bases and overrides.

use super::Resolver;
use super::entity::Entity;
use super::found::Hit;
use super::parents::Parent;
use super::types::{Truth, Ty};
use crate::languages::cpp::syntax::Traits;
use crate::model::Kind;

/// The virtual methods of its bases that a method overrides.
#[derive(Default)]
pub struct Overridden<'a> {
    /// The nearest one along each line of bases.
    pub methods: Vec<Entity<'a>>,
    /// A base or a parameter's type is not known, so there may be others.
    pub is_open: bool,
}

impl<'a> Resolver<'a> {
    /// The definitions of a class's direct bases, as far as they are in the snapshot.
    pub fn direct_bases(&self, class: Entity<'a>) -> Vec<Entity<'a>> {
        let bases = self
            .bases_of(Hit {
                entity: class,
                env: &[],
            })
            .iter()
            .filter_map(|base| {
                if let Ty::Tag(instance) = base {
                    Some(self.bodies(instance))
                } else {
                    None
                }
            });
        bases
            .flatten()
            .map(|body| body.entity)
            .filter(|base| !base.is_builtin())
            .collect()
    }

    pub fn overridden(&self, method: Entity<'a>) -> Overridden<'a> {
        let mut overridden = Overridden::default();
        let parent = self.parent(method);
        if let (Parent::Type(class), Kind::Method) = (parent, self.kind(method)) {
            let declaration = self.first_declaration(method, parent);
            if !declaration.decl().is(Traits::STATIC)
                && declaration.decl().template_parameters.is_none()
            {
                self.add_overridden(
                    declaration,
                    Hit {
                        entity: class,
                        env: &[],
                    },
                    &mut overridden,
                );
            }
        }
        overridden
    }

    pub fn is_virtual(&self, method: Entity<'a>) -> bool {
        let declaration = self.first_declaration(method, self.parent(method));
        declaration
            .decl()
            .is(Traits::VIRTUAL | Traits::OVERRIDE | Traits::FINAL)
            || self.classes.inherits_virtual.get_or(declaration.key(), || {
                self.budget
                    .bounded(false, || !self.overridden(declaration).methods.is_empty())
            })
    }

    fn add_overridden(&self, method: Entity<'a>, class: Hit<'a>, overridden: &mut Overridden<'a>) {
        for base in self.bases_of(class) {
            let bodies = if let Ty::Tag(instance) = base {
                self.bodies(instance)
            } else {
                Default::default()
            };
            overridden.is_open |= bodies.is_empty()
                || bodies
                    .iter()
                    .any(|body| body.entity.is_builtin() || self.has_unknown_members(body.entity));
            for body in bodies {
                let namesakes = self
                    .declared_in_class(body.entity, method.decl().name)
                    .iter()
                    .filter(|other| other.decl().kind == Kind::Function);
                let rated: Vec<(Truth, Entity)> = namesakes
                    .map(|&entity| {
                        (
                            self.signatures_match(
                                method,
                                Hit {
                                    entity,
                                    env: body.env,
                                },
                            ),
                            entity,
                        )
                    })
                    .collect();
                let best = rated
                    .into_iter()
                    .filter(|&(truth, other)| truth != Truth::No && self.is_virtual(other))
                    .max_by_key(|&(truth, _)| truth);
                match best {
                    Some((truth, other)) => {
                        overridden.is_open |= truth == Truth::Maybe;
                        overridden.methods.push(other);
                    }
                    None => {
                        overridden.is_open |= !self.budget.bounded(false, || {
                            self.add_overridden(method, body, overridden);
                            true
                        })
                    }
                }
            }
        }
    }
}
