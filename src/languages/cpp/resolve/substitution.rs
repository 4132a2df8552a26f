//! Says whether a term still makes sense once its template parameters are bound. If it does not, the
//! overload or the specialisation that it stands in is out.

use super::Resolver;
use super::entity::{Entity, Unit};
use super::found::{Found, Hit};
use super::members::Bases;
use super::type_traits::is_type_trait;
use super::types::{Env, Truth, Ty, bound};
use crate::languages::cpp::syntax::{Base, NameUse, Term, TermId, Traits};
use crate::model::{Interned, Kind};

impl<'a> Resolver<'a> {
    /// Whether a function template's signature lets it take part in a call.
    pub(super) fn is_enabled(&self, Hit { entity, env }: Hit<'a>) -> Truth {
        let unit = entity.unit;
        let hidden = if entity.decl().is(Traits::HIDES_CONSTRAINT) {
            Truth::Maybe
        } else {
            Truth::Yes
        };
        if entity.decl().template_parameters.is_none() {
            return hidden;
        }
        let in_head = entity
            .template_parameters()
            .flat_map(|parameter| [parameter.decl().ty, parameter.decl().value]);
        let in_signature = entity
            .parameters()
            .chain([entity])
            .map(|typed| typed.decl().ty);
        let truths = in_head.chain(in_signature).flatten().map(|term| {
            match self.is_well_formed(unit, term, env) {
                // Most types are written because they are wanted, and not as a test.
                Truth::Maybe if !self.is_condition(unit, term) => Truth::Yes,
                truth => truth,
            }
        });
        hidden.min(Truth::all(truths))
    }

    /// True for a term whose point is that it may be no type at all.
    fn is_condition(&self, unit: Unit<'a>, term: TermId) -> bool {
        let is_test = |(named, name): (TermId, &NameUse)| {
            let is_through = |hit: &Hit<'a>| match (hit.entity.decl().kind, hit.entity.decl().ty) {
                (Kind::Alias, Some(ty)) if name.template_arguments.is_some() => {
                    self.is_condition(hit.entity.unit, ty)
                }
                (kind, _) => kind == Kind::Concept,
            };
            name.word.starts_with("enable_if")
                || name.word == "void_t"
                || self.lookup(unit, named, &[]).hits().iter().any(is_through)
        };
        self.budget.bounded(true, || {
            matches!(unit.syntax.term(unit.syntax.core_of(term)), Term::TypeOf(_))
                || unit.syntax.names_in(term).any(is_test)
        })
    }

    pub(super) fn is_well_formed(&self, unit: Unit<'a>, term: TermId, env: Env<'a>) -> Truth {
        self.budget.bounded(Truth::Maybe, || {
            if let Term::Pack(pattern) = *unit.syntax.term(term) {
                let turns = self.turns(unit, pattern, env).unwrap_or_else(|| vec![env]);
                return Truth::all(
                    turns
                        .into_iter()
                        .map(|env| self.is_well_formed(unit, pattern, env)),
                );
            }
            let operands = unit.syntax.operands(term).into_iter();
            let inner = Truth::all(operands.map(|operand| self.is_well_formed(unit, operand, env)));
            if inner == Truth::No {
                return inner;
            }
            let sure_if = |is_sure: bool| if is_sure { Truth::Yes } else { Truth::Maybe };
            inner.min(match *unit.syntax.term(term) {
                Term::Name(ref name) => self.is_well_formed_name(unit, term, name, env),
                Term::Call { callee, .. }
                    if matches!(unit.syntax.term(callee), Term::Builtin(_)) =>
                {
                    Truth::Yes
                }
                Term::Operator { symbol, .. } if symbol == "," => Truth::Yes,
                Term::Call { .. } | Term::Operator { .. } | Term::Make(_)
                    if self.value_of(unit, term, env).is_some() =>
                {
                    Truth::Yes
                }
                Term::Call { callee, .. } => self.is_callable(unit, callee, env),
                ref other => sure_if(!matches!(
                    other,
                    Term::Unknown | Term::Operator { .. } | Term::Make(_)
                )),
            })
        })
    }

    fn is_well_formed_name(
        &self,
        unit: Unit<'a>,
        term: TermId,
        name: &NameUse,
        env: Env<'a>,
    ) -> Truth {
        let scope = match name.base {
            Base::Qualified(scope) => self.type_of(unit, scope, env),
            Base::Dot(_) | Base::Arrow(_) => self.object(unit, name, env),
            _ => Ty::Namespace(Interned::default()),
        };
        let found = match scope.bare() {
            Ty::Namespace(_) => self.lookup(unit, term, env),
            other => match self.settled_member(other, name) {
                Found::Absent => return Truth::No,
                found => found,
            },
        };
        match found.hits() {
            [hit, ..]
                if hit.entity.decl().kind == Kind::Alias && name.template_arguments.is_some() =>
            {
                self.is_well_formed_alias(*hit, self.template_arguments(unit, name, env))
            }
            [hit, ..] if hit.entity.decl().kind == Kind::Concept => Truth::Maybe,
            [hit]
                if hit.entity.decl().kind == Kind::TemplateParameter
                    && name.template_arguments.is_some() =>
            {
                match bound(hit.env, hit.entity.key()) {
                    Some(Ty::Tag(alias)) if alias.entity.decl().kind == Kind::Alias => self
                        .is_well_formed_alias(
                            Hit {
                                entity: alias.entity,
                                env: alias.env,
                            },
                            self.template_arguments(unit, name, env),
                        ),
                    Some(Ty::Tag(_)) => Truth::Yes,
                    _ => Truth::Maybe,
                }
            }
            [] if is_type_trait(&name.word) => Truth::Yes,
            [] => Truth::Maybe,
            _ => Truth::Yes,
        }
    }

    fn is_well_formed_alias(&self, alias: Hit<'a>, written: Vec<Ty<'a>>) -> Truth {
        let entity: Entity = alias.entity;
        let defaults = entity
            .template_parameters()
            .skip(written.len())
            .map(|parameter| parameter.decl().value);
        let env = self.bind(entity, self.with_defaults(&[alias], written), alias.env);
        let terms = defaults.chain([entity.decl().ty]).flatten();
        Truth::all(terms.map(|term| self.is_well_formed(entity.unit, term, env)))
    }

    /// A member, if no doubt about a specialisation or a base is on the way to it.
    pub(super) fn settled_member(&self, ty: Ty<'a>, name: &NameUse) -> Found<'a> {
        let instance = match ty.bare() {
            Ty::Tag(instance) => instance,
            Ty::Builtin(_) | Ty::Pointer(_) | Ty::Null if !name.word.starts_with('~') => {
                return Found::Absent;
            }
            _ => return Found::Unknown,
        };
        let [body] = self.bodies(instance)[..] else {
            return Found::Unknown;
        };
        let class = body.entity;
        if class.decl().name == name.word || !self.declared_in_class(class, name.word).is_empty() {
            return self.member(instance, name.word, name.wants, Bases::All);
        }
        // The standard library is described in part, apart from its empty classes.
        let is_empty = class.decl().bases.is_empty() && self.all_members(class).next().is_none();
        let is_implicit = name.word.starts_with('~') || name.word == "operator=";
        let is_open =
            is_implicit || self.has_unknown_members(class) || (class.is_builtin() && !is_empty);
        let in_base = |found: Found<'a>, &base: &Ty<'a>| {
            found.or(|| {
                self.budget
                    .bounded(Found::Unknown, || self.settled_member(base, name))
            })
        };
        self.bases_of(body).iter().fold(
            if is_open {
                Found::Unknown
            } else {
                Found::Absent
            },
            in_base,
        )
    }
}
