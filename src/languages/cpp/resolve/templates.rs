//! Carries template arguments: into classes, their specialisations, and calls.

use super::Resolver;
use super::entity::{Entity, Key};
use super::found::{Hit, Hits};
use super::parents::Parent;
use super::sight::Reach;
use super::types::{Category, Env, Instance, Truth, Ty, bound};
use crate::languages::cpp::syntax::{Base, NameUse, Term, TermId, Traits};

impl<'a> Resolver<'a> {
    /// The definitions that may hold an instance's members. There are several if it is open which
    /// specialisation applies.
    pub fn bodies(&self, instance: &Instance<'a>) -> Hits<'a> {
        let matches = self.specialisations(instance);
        let is_sure = |&(_, truth): &(Hit, Truth)| truth == Truth::Yes;
        match matches.iter().position(is_sure) {
            Some(sure) => matches[..=sure].iter().map(|&(hit, _)| hit).collect(),
            None => self
                .primary_bodies(instance)
                .chain(matches.into_iter().map(|(hit, _)| hit))
                .collect(),
        }
    }

    /// The definition that `A<T>` stands for in `void A<T>::f()`.
    pub(super) fn own_body(&self, instance: &Instance<'a>) -> Option<Hit<'a>> {
        let sure = self
            .specialisations(instance)
            .into_iter()
            .find(|&(_, truth)| truth == Truth::Yes);
        let primary = || {
            self.primary_bodies(instance)
                .min_by_key(|body| body.entity.file() != self.file)
        };
        sure.map(|(hit, _)| hit).or_else(primary)
    }

    fn primary_bodies(&self, instance: &Instance<'a>) -> impl Iterator<Item = Hit<'a>> {
        let Instance {
            entity,
            arguments,
            env,
        } = *instance;
        self.definitions_of(entity).iter().map(move |&entity| Hit {
            entity,
            env: if arguments.is_empty() {
                env
            } else {
                self.bind(entity, arguments, env)
            },
        })
    }

    /// The specialisations that may match, the most special first.
    fn specialisations(&self, instance: &Instance<'a>) -> Vec<(Hit<'a>, Truth)> {
        let primary = instance.entity;
        let is_current = || {
            primary
                .template_parameters()
                .zip(instance.arguments)
                .all(|(parameter, argument)| matches!(argument, Ty::Parameter(key) if *key == parameter.key()))
        };
        if instance.arguments.is_empty() || primary.decl().specialises.is_some() || is_current() {
            return Vec::new();
        }
        let namesakes = match self.parent(primary) {
            Parent::Namespace(namespace) => {
                self.declared_in(namespace, primary.decl().name, Reach::Strict)
            }
            Parent::Type(class) => self.declared_in_class(class, primary.decl().name),
            _ => &[],
        };
        let declarations: Hits = namesakes
            .iter()
            .filter(|entity| entity.decl().specialises.is_none())
            .map(|&entity| Hit {
                entity,
                env: instance.env,
            })
            .collect();
        let mut matches: Vec<(usize, Hit, Truth)> = Vec::new();
        for &entity in namesakes.iter().filter(|entity| entity.is_definition()) {
            let Some(written) = &entity.decl().specialises else {
                continue;
            };
            let patterns = self.with_defaults(
                &declarations,
                written
                    .iter()
                    .map(|&term| self.type_of(entity.unit, term, &[]))
                    .collect(),
            );
            let (free, mut bindings) = (keys(entity), Vec::new());
            let mut truth = patterns
                .iter()
                .zip(instance.arguments)
                .map(|(&pattern, &argument)| self.unify(pattern, argument, &free, &mut bindings))
                .min()
                .unwrap_or(Truth::Yes);
            if entity.decl().is(Traits::CONSTRAINED)
                || patterns.len() != instance.arguments.len()
                || written.iter().any(|&term| is_condition(entity, term))
            {
                truth = truth.min(Truth::Maybe);
            }
            let detail = patterns
                .iter()
                .flat_map(|pattern| pattern.parts().take(64))
                .filter(|part| !matches!(part, Ty::Parameter(_)))
                .count();
            matches.extend((truth != Truth::No).then(|| {
                (
                    detail,
                    Hit {
                        entity,
                        env: self.arena.extended(instance.env, &bindings),
                    },
                    truth,
                )
            }));
        }
        matches.sort_by_key(|&(detail, ..)| std::cmp::Reverse(detail));
        matches
            .into_iter()
            .map(|(_, hit, truth)| (hit, truth))
            .collect()
    }

    /// Binds a template's parameters to arguments, in order.
    pub(super) fn bind(&self, template: Entity<'a>, arguments: &[Ty<'a>], env: Env<'a>) -> Env<'a> {
        let bindings: Vec<_> = template
            .template_parameters()
            .zip(arguments)
            .map(|(parameter, &argument)| (parameter.key(), argument))
            .collect();
        self.arena.extended(env, &bindings)
    }

    /// The written arguments, and then the defaults that any of the template's declarations gives.
    pub(super) fn with_defaults(
        &self,
        declarations: &[Hit<'a>],
        mut arguments: Vec<Ty<'a>>,
    ) -> &'a [Ty<'a>] {
        let default = |hit: &Hit<'a>, arguments: &[Ty<'a>]| {
            let term = hit
                .entity
                .template_parameters()
                .nth(arguments.len())?
                .decl()
                .value?;
            Some(self.type_of(
                hit.entity.unit,
                term,
                self.bind(hit.entity, arguments, hit.env),
            ))
        };
        while let Some(next) = declarations
            .iter()
            .filter(|hit| hit.entity.decl().specialises.is_none())
            .find_map(|hit| default(hit, &arguments))
        {
            arguments.push(next);
        }
        self.arena.keep(&arguments)
    }

    /// Binds a function template's parameters for a call, and says whether they can be.
    pub(super) fn deduce(
        &self,
        function: Hit<'a>,
        written: &[Ty<'a>],
        arguments: &[Ty<'a>],
    ) -> (Env<'a>, Truth) {
        let entity = function.entity;
        if entity.decl().template_parameters.is_none() {
            return (function.env, Truth::from(written.is_empty()));
        }
        let env = self.bind(entity, written, function.env);
        let free: Vec<Key> = keys(entity).into_iter().skip(written.len()).collect();
        // The caller may be this same template, whose parameters are bound already.
        let open = self.arena.extended(
            env,
            &free
                .iter()
                .map(|&key| (key, Ty::Parameter(key)))
                .collect::<Vec<_>>(),
        );
        let (mut bindings, mut truth) = (Vec::new(), Truth::Yes);
        for (parameter, &argument) in entity
            .parameters()
            .take_while(|parameter| !parameter.decl().is(Traits::PACK))
            .zip(arguments)
        {
            let pattern = parameter
                .decl()
                .ty
                .map_or(Ty::Unknown, |ty| self.type_of(entity.unit, ty, open));
            if pattern.mentions(&|ty| matches!(ty, Ty::Parameter(key) if free.contains(&key))) {
                let is_deducible = parameter
                    .decl()
                    .ty
                    .is_some_and(|ty| !is_nested_name(entity, ty));
                truth = truth.min(if is_deducible {
                    self.deduce_from(pattern, argument, &free, &mut bindings)
                } else {
                    Truth::Yes
                });
            }
        }
        for parameter in entity.template_parameters().skip(written.len()) {
            if bound(&bindings, parameter.key()).is_none() {
                let default = parameter.decl().value.map(|term| {
                    self.type_of(entity.unit, term, self.arena.extended(env, &bindings))
                });
                bindings.push((parameter.key(), default.unwrap_or(Ty::Unknown)));
            }
        }
        let has_room = written.len() <= entity.template_parameters().count()
            || entity
                .template_parameters()
                .any(|parameter| parameter.decl().is(Traits::PACK));
        (
            self.arena.extended(env, &bindings),
            truth.min(Truth::from(has_room)),
        )
    }

    fn deduce_from(
        &self,
        pattern: Ty<'a>,
        argument: Ty<'a>,
        free: &[Key],
        bindings: &mut Vec<(Key, Ty<'a>)>,
    ) -> Truth {
        let (pattern, argument) = match pattern {
            Ty::Reference(inner @ Ty::Parameter(_), Category::Rvalue) => (
                *inner,
                if argument.is_lvalue() {
                    argument
                } else {
                    argument.decayed()
                },
            ),
            Ty::Reference(inner @ Ty::Parameter(_), _) => (*inner, argument.unreferenced()),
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
}

pub(super) fn keys(template: Entity) -> Vec<Key> {
    template.template_parameters().map(Entity::key).collect()
}

/// True for `typename A<T>::type`, from which nothing is deduced.
fn is_nested_name(entity: Entity, term: TermId) -> bool {
    match entity.unit.syntax.term(term) {
        Term::Const(inner) | Term::Pointer(inner) | Term::Reference { to: inner, .. } => {
            is_nested_name(entity, *inner)
        }
        Term::Name(NameUse {
            base: Base::Qualified(scope),
            ..
        }) => entity
            .unit
            .syntax
            .name(*scope)
            .is_some_and(|scope| scope.template_arguments.is_some()),
        _ => false,
    }
}

/// True for `enable_if_t<...>` and `void_t<...>`, whose point is that they may be no type at all.
pub(super) fn is_condition(entity: Entity, term: TermId) -> bool {
    match entity.unit.syntax.term(term) {
        Term::Name(NameUse {
            base: Base::Qualified(scope),
            ..
        }) if is_condition(entity, *scope) => true,
        Term::Name(name) => name.word.starts_with("enable_if") || name.word == "void_t",
        Term::TypeOf(_) => true,
        _ => false,
    }
}
