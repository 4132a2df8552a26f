//! The type of a call: of a function, of an object, or of a macro.

use super::Resolver;
use super::entity::{Entity, Unit};
use super::found::Hit;
use super::types::{Env, Truth, Ty};
use crate::languages::cpp::syntax::{NameUse, Term, TermId, Wants};
use crate::model::{Interned, Kind};

impl<'a> Resolver<'a> {
    pub(super) fn argument_types(
        &self,
        unit: Unit<'a>,
        arguments: &[TermId],
        env: Env<'a>,
    ) -> Vec<Ty<'a>> {
        self.expanded(
            unit,
            arguments,
            env,
            &|term, env| match unit.syntax.term(term) {
                Term::List(entries) => self.budget.bounded(Ty::Unknown, || {
                    Ty::Braces(self.arena.keep(&self.argument_types(unit, entries, env)))
                }),
                _ => self.type_of(unit, term, env),
            },
        )
    }

    pub(super) fn type_of_call(
        &self,
        unit: Unit<'a>,
        callee: TermId,
        arguments: &[TermId],
        env: Env<'a>,
    ) -> Ty<'a> {
        let argument_types = || self.argument_types(unit, arguments, env);
        let Some(name) = unit.syntax.name(callee) else {
            let callee_type = self.type_of(unit, callee, env);
            let is_cast = matches!(unit.syntax.term(callee), Term::Builtin(_) | Term::TypeOf(_));
            return if is_cast {
                callee_type
            } else {
                self.call_value(callee_type, &argument_types())
            };
        };
        let hits = self.candidates(unit, callee, env).hits();
        match hits.first().map(|hit| hit.entity.decl().kind) {
            None if self.is_macro(unit, name) => self.type_of_macro(unit, name, &argument_types()),
            None => Ty::Unknown,
            Some(Kind::Function) if self.kind(hits[0].entity) != Kind::Variable => {
                let is_template = hits
                    .iter()
                    .any(|hit| hit.entity.decl().template_parameters.is_some());
                self.returned(
                    hits,
                    &self.template_arguments(unit, name, env),
                    &if is_template {
                        argument_types()
                    } else {
                        Vec::new()
                    },
                )
            }
            Some(kind) if kind.is_type() || kind == Kind::TemplateParameter => {
                self.type_of(unit, callee, env)
            }
            Some(_) => self.call_value(self.type_of(unit, callee, env), &argument_types()),
        }
    }

    /// What a call of one of these functions yields, if they agree.
    pub(super) fn returned(
        &self,
        functions: &[Hit<'a>],
        written: &[Ty<'a>],
        arguments: &[Ty<'a>],
    ) -> Ty<'a> {
        let mut types = functions.iter().map(|&function| {
            self.declared_type(Hit {
                env: self.deduce(function, written, arguments).0,
                ..function
            })
        });
        let first = types.next().unwrap_or(Ty::Unknown);
        let core = |ty: Ty<'a>| {
            if let Ty::Pointer(inner) = ty.bare() {
                inner.bare()
            } else {
                ty.bare()
            }
        };
        if types.all(|other| self.same(core(first), core(other)) == Truth::Yes) {
            first
        } else {
            Ty::Unknown
        }
    }

    fn call_value(&self, callee: Ty<'a>, arguments: &[Ty<'a>]) -> Ty<'a> {
        match callee.bare() {
            Ty::Function(returns) => *returns,
            Ty::Pointer(inner) => self
                .budget
                .bounded(Ty::Unknown, || self.call_value(*inner, arguments)),
            _ => self
                .call_member(callee, "operator()", arguments)
                .unwrap_or(Ty::Unknown),
        }
    }

    /// `None` if the object has no such method.
    pub(super) fn call_member(
        &self,
        object: Ty<'a>,
        method: &str,
        arguments: &[Ty<'a>],
    ) -> Option<Ty<'a>> {
        let hits = self
            .member_of(object, Interned::new(method), Wants::Anything)
            .hits();
        let functions: Vec<Hit> = hits
            .iter()
            .filter(|hit| {
                hit.entity.decl().kind == Kind::Function && hit.entity.takes_count(arguments.len())
            })
            .copied()
            .collect();
        (!functions.is_empty()).then(|| {
            self.returned(
                &self.best(self.distinct(&functions), &[], arguments, object),
                &[],
                arguments,
            )
        })
    }

    pub(super) fn type_of_macro(
        &self,
        unit: Unit<'a>,
        name: &NameUse,
        arguments: &[Ty<'a>],
    ) -> Ty<'a> {
        let types = self
            .usual(&self.macros(unit, name), |definition| definition)
            .into_iter()
            .filter_map(|definition: Entity<'a>| {
                let bindings: Vec<_> = definition
                    .parameters()
                    .zip(arguments)
                    .map(|(parameter, &argument)| (parameter.key(), argument))
                    .collect();
                let ty = self.type_of(
                    definition.unit,
                    definition.decl().value?,
                    self.arena.keep(&bindings),
                );
                Some(
                    if name.call.is_some() && definition.decl().parameters.is_none() {
                        self.call_value(ty, arguments)
                    } else {
                        ty
                    },
                )
            });
        types
            .into_iter()
            .find(|ty| !matches!(ty, Ty::Unknown | Ty::Outside(_)))
            .unwrap_or(Ty::Unknown)
    }
}
