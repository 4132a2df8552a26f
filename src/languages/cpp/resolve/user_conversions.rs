//! The conversions that classes define: by constructors, by conversion functions, and from braces.

use super::Resolver;
use super::conversions::{EXACT, Fit, USER_DEFINED};
use super::entity::Entity;
use super::found::{Hit, Hits};
use super::template_arguments::is_expansion;
use super::types::{Instance, Truth, Ty};
use crate::languages::cpp::names::is_conversion_name;
use crate::languages::cpp::syntax::Traits;
use crate::model::Kind;

impl<'a> Resolver<'a> {
    pub(super) fn user_fit(&self, parameter: Ty<'a>, argument: Ty<'a>) -> Fit {
        let by_constructor = match parameter {
            Ty::Tag(class) => self.constructs(class, argument),
            Ty::Outside(_) => Truth::Maybe,
            _ => Truth::No,
        };
        let by_function = || match argument.bare() {
            Ty::Tag(class) => self.converts(class, parameter),
            Ty::Outside(_) => Truth::Maybe,
            _ => Truth::No,
        };
        let truth = if by_constructor == Truth::Yes {
            Truth::Yes
        } else {
            by_constructor.max(by_function())
        };
        Fit::if_true(truth, USER_DEFINED)
    }

    fn constructs(&self, class: &Instance<'a>, argument: Ty<'a>) -> Truth {
        let (constructors, otherwise) = self.constructors(class);
        let converting = constructors
            .into_iter()
            .filter(|hit| !hit.entity.decl().is(Traits::EXPLICIT));
        let truths = converting
            .map(|hit| self.takes(hit, &[argument], |to, from| self.standard_fit(to, from)));
        truths.fold(otherwise, Truth::max)
    }

    /// Those of a class, and whether it may have others.
    pub(super) fn constructors(&self, class: &Instance<'a>) -> (Hits<'a>, Truth) {
        let (bodies, mut found) = (self.bodies(class), Hits::new());
        let mut has_others = bodies.is_empty();
        for body in bodies {
            let own = self.declared_in_class(body.entity, body.entity.decl().name);
            found.extend(own.iter().map(|&entity| Hit { entity, ..body }));
            let inherits = |using: Entity| {
                using
                    .decl()
                    .ty
                    .is_some_and(|ty| using.unit.syntax.repeats_qualifier(ty))
            };
            has_others |=
                !body.entity.decl().bases.is_empty() && self.usings_in(body.entity).any(inherits);
        }
        (found, if has_others { Truth::Maybe } else { Truth::No })
    }

    /// Whether a constructor takes some arguments, each of which must `fit`.
    pub(super) fn takes(
        &self,
        constructor: Hit<'a>,
        arguments: &[Ty<'a>],
        fit: impl Fn(Ty<'a>, Ty<'a>) -> Fit,
    ) -> Truth {
        let entity = constructor.entity;
        if entity.decl().kind != Kind::Function || !entity.takes_count(arguments.len()) {
            return Truth::No;
        }
        let (env, deduced) = self.deduce(constructor, &[], arguments);
        let fits = entity
            .parameters()
            .zip(arguments)
            .map(|(parameter, &argument)| {
                fit(
                    self.declared_type(Hit {
                        entity: parameter,
                        env,
                    }),
                    argument,
                )
                .truth()
            });
        let enabled = std::iter::once_with(|| match entity.decl().template_parameters {
            // The description of the standard library leaves out its constraints.
            Some(_) if entity.is_builtin() => Truth::Maybe,
            _ => self.is_enabled(Hit { entity, env }),
        });
        Truth::all([deduced].into_iter().chain(fits).chain(enabled))
    }

    fn converts(&self, class: &Instance<'a>, to: Ty<'a>) -> Truth {
        // The standard library knows a project's classes only as template arguments.
        let is_projects = |ty: Ty| matches!(ty, Ty::Tag(own) if !own.entity.is_builtin());
        let is_plain = |argument: &Ty| argument.is_builtin();
        if class.entity.is_builtin() && is_projects(to) && class.arguments.iter().all(is_plain) {
            return Truth::No;
        }
        let Some(functions) = self.conversion_functions(class) else {
            return Truth::Maybe;
        };
        let gives = |function: Hit<'a>| match function.entity.decl().template_parameters {
            Some(_) => Truth::Maybe,
            None => self.standard_fit(to, self.declared_type(function)).truth(),
        };
        functions.into_iter().map(gives).fold(Truth::No, Truth::max)
    }

    pub(super) fn has_conversion_function(&self, class: &Instance<'a>) -> bool {
        self.conversion_functions(class)
            .is_none_or(|functions| !functions.is_empty())
    }

    /// The implicit ones of a class and its bases. `None` if they are not known.
    fn conversion_functions(&self, class: &Instance<'a>) -> Option<Hits<'a>> {
        self.budget.climb(class.entity, None, || {
            let mut found = Hits::new();
            for body in self.bodies(class) {
                let item = body.entity.unit.item;
                let names = item
                    .part
                    .facts
                    .skeleton
                    .names_in(item.id + 1..item.get().end)
                    .iter();
                let uses = self.program.files.macro_uses_in(item);
                let parts = uses.flat_map(|used| self.program.macros.parts(used));
                let own = names
                    .chain(parts.flat_map(|part| &part.facts.skeleton.names))
                    .filter(|(name, _)| is_conversion_name(name))
                    .flat_map(|&(name, _)| self.declared_in_class(body.entity, name))
                    .filter(|function| !function.decl().is(Traits::EXPLICIT));
                found.extend(own.map(|&entity| Hit { entity, ..body }));
                for base in self.bases_of(body) {
                    if let Ty::Tag(base) = base {
                        found.extend(self.conversion_functions(base)?);
                    }
                }
            }
            Some(found)
        })
    }

    /// How well `{entries}` fits a parameter.
    pub(super) fn list_fit(&self, parameter: Ty<'a>, entries: &[Ty<'a>]) -> Fit {
        let class = match (parameter.bare(), entries) {
            _ if entries.iter().any(is_expansion)
                || matches!(parameter, Ty::Reference(Ty::Array(_), _)) =>
            {
                return Fit::at_best(EXACT);
            }
            (Ty::Tag(class), _) if class.entity.decl().kind != Kind::Enum => class,
            (to, _) if !to.is_known() => return Fit::at_best(EXACT),
            (_, []) => return Fit::exactly(EXACT),
            (_, &[only]) => return self.fit(parameter, only),
            _ => return Fit::if_true(Truth::No, EXACT),
        };
        self.budget.climb(class.entity, Fit::at_best(USER_DEFINED), || {
            if let Some(element) = listed_type(Ty::Tag(class)) {
                return Fit::if_true(self.all_fit(element, entries), EXACT);
            }
            let (constructors, mut truth) = self.constructors(class);
            let is_copied = matches!(entries, &[only] if self.standard_fit(parameter, only).truth() != Truth::No);
            if constructors.is_empty() || class.entity.is_builtin() || is_copied {
                truth = Truth::Maybe;
            }
            for constructor in constructors {
                let first = constructor.entity.parameters().next();
                let listed = first.and_then(|entity| listed_type(self.declared_type(Hit { entity, ..constructor })));
                truth = truth.max(match listed {
                    Some(element) => self.all_fit(element, entries),
                    None => self.takes(constructor, entries, |to, from| self.fit(to, from)),
                });
            }
            Fit::if_true(truth, USER_DEFINED)
        })
    }

    fn all_fit(&self, parameter: Ty<'a>, entries: &[Ty<'a>]) -> Truth {
        Truth::all(
            entries
                .iter()
                .map(|&entry| self.fit(parameter, entry).truth()),
        )
    }
}

/// The `T` of `initializer_list<T>`.
fn listed_type<'a>(ty: Ty<'a>) -> Option<Ty<'a>> {
    match ty.bare() {
        Ty::Tag(class) if class.entity.decl().name == "initializer_list" => {
            class.arguments.first().copied()
        }
        _ => None,
    }
}
