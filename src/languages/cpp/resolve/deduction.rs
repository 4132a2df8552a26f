//! Deduces the template arguments of a call.

use super::Resolver;
use super::entity::{Entity, Key, Unit};
use super::found::Hit;
use super::template_arguments::is_expansion;
use super::types::{Category, Env, Truth, Ty, bound};
use super::unification::Bindings;
use crate::languages::cpp::syntax::{Base, Term, TermId, Traits};
use crate::model::Kind;

impl<'a> Resolver<'a> {
    /// Binds a function template's parameters for a call, and says whether they can be.
    pub(super) fn deduce(
        &self,
        function: Hit<'a>,
        written: &[Ty<'a>],
        arguments: &[Ty<'a>],
    ) -> (Env<'a>, Truth) {
        let entity = function.entity;
        // A last pack may be empty.
        let is_open_ended = written.iter().any(is_expansion);
        let written = written.split(is_expansion).next().unwrap_or_default();
        if entity.decl().template_parameters.is_none() {
            return (function.env, Truth::from(written.is_empty()));
        }
        let first_pack = entity.template_parameters().position(Entity::is_pack);
        let given = first_pack.map_or(written.len(), |pack| written.len().min(pack + 1));
        let rest = entity.template_parameters().skip(given);
        let free: Vec<Key> = rest.clone().map(Entity::key).collect();
        // The caller may be this same template, whose parameters are bound already.
        let unbound: Bindings = free.iter().map(|&key| (key, Ty::Parameter(key))).collect();
        let open = self
            .arena
            .extended(self.bind(entity, written, function.env), &unbound);

        let mut bindings = Vec::new();
        let mut truth =
            self.deduce_from_all(Hit { entity, env: open }, arguments, &free, &mut bindings);
        for parameter in rest {
            if bound(&bindings, parameter.key()).is_some() {
                continue;
            }
            let is_deduced = is_open_ended || is_in_parameters(entity, parameter);
            let ty = match parameter.decl().value {
                Some(default) if !(is_deduced && truth == Truth::Maybe) => self.template_argument(
                    entity.unit,
                    default,
                    self.arena.extended(open, &bindings),
                ),
                _ if is_deduced => Ty::Unknown,
                _ if parameter.is_pack() => Ty::Pack(&[]),
                _ => {
                    truth = truth.min(Truth::from(parameter.decl().name.is_empty()));
                    Ty::Unknown
                }
            };
            bindings.push((parameter.key(), ty));
        }
        (
            self.arena.extended(open, &bindings),
            truth.min(Truth::from(takes(entity, written))),
        )
    }

    fn deduce_from_all(
        &self,
        Hit { entity, env }: Hit<'a>,
        arguments: &[Ty<'a>],
        free: &[Key],
        bindings: &mut Bindings<'a>,
    ) -> Truth {
        let mut truth = Truth::Yes;
        for (nth, parameter) in entity.parameters().enumerate() {
            let deducible = parameter
                .decl()
                .ty
                .filter(|&ty| self.is_deducible(entity.unit, ty));
            let pattern = deducible.map_or(Ty::Unknown, |ty| self.type_of(entity.unit, ty, env));
            if !pattern.mentions(&|ty| matches!(ty, Ty::Parameter(key) if free.contains(&key))) {
                continue;
            }
            let deduce = |argument, bindings: &mut Bindings<'a>| {
                self.deduce_from(pattern, argument, free, bindings)
            };
            truth = truth.min(match arguments.get(nth..) {
                Some(rest) if parameter.is_pack() => {
                    self.unify_pack(pattern, rest, free, bindings, deduce)
                }
                Some([Ty::Expansion(_), ..]) => return truth.min(Truth::Maybe),
                Some(&[argument, ..]) => deduce(argument, bindings),
                _ => break,
            });
        }
        truth
    }

    fn deduce_from(
        &self,
        pattern: Ty<'a>,
        argument: Ty<'a>,
        free: &[Key],
        bindings: &mut Bindings<'a>,
    ) -> Truth {
        let (pattern, argument) = match (pattern, argument.unreferenced()) {
            (_, Ty::Braces(_)) => return Truth::Maybe,
            (Ty::Reference(inner @ Ty::Parameter(_), Category::Rvalue), _) => (
                *inner,
                if argument.is_lvalue() {
                    argument
                } else {
                    argument.decayed()
                },
            ),
            (Ty::Reference(inner @ Ty::Parameter(_), _), whole) => (*inner, whole),
            (Ty::Reference(Ty::Const(inner @ Ty::Parameter(_)), _), whole @ Ty::Array(_)) => {
                (**inner, whole)
            }
            (Ty::Reference(Ty::Array(_), _), Ty::Pointer(_) | Ty::Const(Ty::Pointer(_))) => {
                return Truth::No;
            }
            _ => (pattern.bare(), argument.decayed()),
        };
        // The parameter may add `const` to what it points to, or name a base of the argument.
        let (pattern, argument) = match (pattern, argument) {
            (Ty::Pointer(pattern), Ty::Pointer(argument))
                if pattern.is_const() || matches!(pattern, Ty::Tag(_)) =>
            {
                (pattern.bare(), argument.bare())
            }
            other => other,
        };
        match (pattern, argument) {
            (Ty::Tag(base), Ty::Tag(derived)) => self.as_base(derived, base.entity).map_or_else(
                |doubt| doubt,
                |(found, _)| self.unify(pattern, Ty::Tag(found), free, bindings),
            ),
            _ => self.unify(pattern, argument, free, bindings),
        }
    }

    /// False for `typename A<T>::type`, an alias of that, and an expression.
    pub(super) fn is_deducible(&self, unit: Unit<'a>, term: TermId) -> bool {
        let core = unit.syntax.core_of(term);
        self.budget
            .bounded(false, || match *unit.syntax.term(core) {
                Term::Pack(pattern) => self.is_deducible(unit, pattern),
                Term::Name(ref name) => {
                    if let Base::Qualified(scope) = name.base
                        && !matches!(self.type_of(unit, scope, &[]), Ty::Namespace(_))
                    {
                        return !self.names_parameter(unit, scope);
                    }
                    let alias = self
                        .lookup(unit, core, &[])
                        .hits()
                        .first()
                        .map(|hit| hit.entity);
                    let alias = alias.filter(|alias| {
                        alias.decl().kind == Kind::Alias && name.template_arguments.is_some()
                    });
                    alias.is_none_or(|alias| {
                        let is_kept = |parameter: Entity| {
                            alias
                                .decl()
                                .ty
                                .is_some_and(|ty| names(alias.unit, ty, parameter))
                        };
                        alias.template_parameters().all(is_kept)
                            && alias
                                .decl()
                                .ty
                                .is_some_and(|ty| self.is_deducible(alias.unit, ty))
                    })
                }
                Term::TypeOf(_) | Term::Operator { .. } | Term::Either { .. } | Term::Make(_) => {
                    false
                }
                _ => true,
            })
    }

    fn names_parameter(&self, unit: Unit<'a>, term: TermId) -> bool {
        let mut parameters = unit
            .entities()
            .filter(|entity| entity.decl().kind == Kind::TemplateParameter);
        parameters.any(|parameter| names(unit, term, parameter))
    }
}

fn names(unit: Unit, term: TermId, parameter: Entity) -> bool {
    let mut used = unit.syntax.names_in(term);
    used.any(|(_, name)| name.word == parameter.decl().name)
}

/// True if a template parameter is written in the function's list of parameters.
fn is_in_parameters(function: Entity, parameter: Entity) -> bool {
    let is_within = |at: u32| {
        function
            .parameters()
            .any(|own| own.decl().extent.own.contains(at))
    };
    let mut used = function.unit.syntax.names();
    function.unit.syntax.problem.is_some()
        || function.parameters().any(|own| own.decl().ty.is_none())
        || used.any(|(_, name)| name.word == parameter.decl().name && is_within(name.at))
}

/// False if too many arguments are written, or a number for a type.
fn takes(template: Entity, written: &[Ty]) -> bool {
    let is_misplaced = |(parameter, argument): (Entity, &Ty)| {
        parameter.decl().ty.is_none() && matches!(argument, Ty::Value(_))
    };
    (written.len() <= template.template_parameters().count() || template.has_template_pack())
        && (template.decl().is(Traits::HIDES_CONSTRAINT)
            || !template
                .template_parameters()
                .zip(written)
                .any(is_misplaced))
}
