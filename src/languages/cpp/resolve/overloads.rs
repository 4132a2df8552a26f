//! Picks among overloads. One is picked only if it wins whatever the unknown types turn out to be.

use rustc_hash::FxHashMap;

use super::Resolver;
use super::conversions::{ELLIPSIS, Fit, IMPOSSIBLE};
use super::entity::{Entity, Unit};
use super::found::{Found, Hit, Hits};
use super::parents::Parent;
use super::template_arguments::is_expansion;
use super::templates::keys;
use super::types::{Env, Truth, Ty};
use crate::languages::cpp::syntax::{Base, Dialect, NameUse, Term, TermId, Traits};
use crate::model::Kind;

struct Candidate<'a> {
    hit: Hit<'a>,
    /// For each argument, the parameter's type and how the argument fits it.
    fits: Vec<(Ty<'a>, Fit)>,
    /// How the object fits a method's qualifiers.
    object: Fit,
    /// A constraint may rule it out.
    is_conditional: bool,
}

impl<'a> Resolver<'a> {
    /// What a name may mean where it stands: one declaration for each symbol, after overload
    /// resolution.
    pub(super) fn candidates(&self, unit: Unit<'a>, term: TermId, env: Env<'a>) -> Found<'a> {
        let found = self.overloads(unit, term, env);
        let Some(name) = unit.syntax.name(term).filter(|_| found.hits().len() > 1) else {
            return found;
        };
        let hits = Hits::from_slice(found.hits());
        let are_functions = hits
            .iter()
            .all(|hit| hit.entity.decl().kind == Kind::Function);
        let Some(types) = are_functions
            .then(|| self.types_passed(unit, name, env))
            .flatten()
        else {
            return found;
        };
        let object = if matches!(name.base, Base::Qualified(_)) {
            Ty::Unknown
        } else {
            self.object(unit, name, env)
        };
        let written = self.template_arguments(unit, name, env);
        // The members of different specialisations are no overloads of each other.
        let groups = hits.chunk_by(|one, next| !self.are_in_alternatives(one.entity, next.entity));
        let best: Hits = groups
            .flat_map(|group| self.best(Hits::from_slice(group), &written, &types, object))
            .collect();
        Found::Hits(self.arena.keep(&best))
    }

    fn are_in_alternatives(&self, one: Entity<'a>, other: Entity<'a>) -> bool {
        self.holder(one.unit.item)
            .zip(self.holder(other.unit.item))
            .is_some_and(|(one, other)| {
                one.key() != other.key()
                    && one.decl().name == other.decl().name
                    && (one.decl().specialises.is_some() || other.decl().specialises.is_some())
            })
    }

    /// One declaration for each symbol that lookup finds, by the types of a call's arguments too.
    pub fn overloads(&self, unit: Unit<'a>, term: TermId, env: Env<'a>) -> Found<'a> {
        let found = self.lookup(unit, term, env);
        let is_free_function = |hit: &Hit<'a>| {
            hit.entity.decl().kind == Kind::Function
                && !hit.entity.decl().local
                && matches!(self.parent(hit.entity), Parent::Namespace(_))
        };
        let call = unit.syntax.name(term).filter(|name| {
            name.call.is_some()
                && name.base == Base::Plain
                && unit.item.part.facts.skeleton.dialect == Dialect::Cpp
                && found.hits().iter().all(is_free_function)
        });
        if call.is_none() && found.hits().len() <= 1 {
            return found;
        }
        let mut hits = Hits::from_slice(found.hits());
        if let Some(name) = call
            && self.sight.declarer_count(name.word) > hits.len()
            && let Some(types) = self.types_passed(unit, name, env)
        {
            hits.extend(self.by_arguments(name.word, &types));
        }
        match hits.len() {
            0 => found,
            1 if !found.hits().is_empty() => found,
            _ => Found::Hits(self.arena.keep(&self.distinct(&hits))),
        }
    }

    /// A call's arguments, unless a pack makes their number unknown, or it may be no call: the
    /// `Result()` of `function<Result()>` is a type.
    pub fn arguments(&self, unit: Unit<'a>, callee: &NameUse) -> Option<&'a [TermId]> {
        let Term::Call { arguments, .. } = unit.syntax.term(callee.call?) else {
            return None;
        };
        let has_pack = arguments
            .iter()
            .any(|&argument| matches!(unit.syntax.term(argument), Term::Pack(_)));
        let is_template_argument = || {
            let lists = unit
                .syntax
                .names()
                .filter_map(|(_, name)| name.template_arguments.as_ref());
            lists
                .flatten()
                .any(|&argument| Some(argument) == callee.call)
        };
        let may_be_type =
            arguments.is_empty() && callee.template_arguments.is_some() && is_template_argument();
        (!has_pack && !may_be_type).then_some(arguments)
    }

    /// The types of a call's arguments, unless their number is unknown.
    fn types_passed(&self, unit: Unit<'a>, callee: &NameUse, env: Env<'a>) -> Option<Vec<Ty<'a>>> {
        let Term::Call { arguments, .. } = unit.syntax.term(callee.call?) else {
            return None;
        };
        Some(self.argument_types(unit, arguments, env))
            .filter(|types| !types.iter().any(is_expansion))
    }

    /// Whether some overload takes a call's arguments.
    pub(super) fn is_callable(&self, unit: Unit<'a>, callee: TermId, env: Env<'a>) -> Truth {
        let hits = self.overloads(unit, callee, env).hits();
        let are_functions = !hits.is_empty()
            && hits
                .iter()
                .all(|hit| hit.entity.decl().kind == Kind::Function);
        let name = unit.syntax.name(callee).filter(|_| are_functions);
        let Some((name, types)) =
            name.and_then(|name| Some((name, self.types_passed(unit, name, env)?)))
        else {
            return Truth::Maybe;
        };
        let written = self.template_arguments(unit, name, env);
        let is_member = matches!(name.base, Base::Dot(_) | Base::Arrow(_));
        let object = if is_member {
            self.object(unit, name, env)
        } else {
            Ty::Unknown
        };
        let fitting = hits
            .iter()
            .filter(|hit| hit.entity.takes_count(types.len()));
        let truths = fitting
            .filter_map(|&hit| self.candidate(hit, &written, &types, object))
            .map(|candidate| {
                let is_sure = !candidate.is_conditional
                    && !candidate.hit.entity.decl().is(Traits::DELETED)
                    && candidate.fits.iter().all(|(_, fit)| fit.worst < IMPOSSIBLE);
                if is_sure { Truth::Yes } else { Truth::Maybe }
            });
        // The standard library has more overloads than are described.
        let are_all_known =
            hits.iter().all(|hit| !hit.entity.is_builtin()) && name.base != Base::Plain;
        truths.max().unwrap_or(if are_all_known {
            Truth::No
        } else {
            Truth::Maybe
        })
    }

    /// Keeps the most telling declaration of each symbol, and no specialisation beside its
    /// template.
    pub(super) fn distinct(&self, hits: &[Hit<'a>]) -> Hits<'a> {
        let has_primary = hits.iter().any(|hit| {
            hit.entity.decl().specialises.is_none() && !is_explicit_specialisation(hit.entity)
        });
        let (mut kept, mut places) = (Hits::new(), FxHashMap::default());
        for &hit in hits.iter().filter(|hit| {
            !has_primary
                || (hit.entity.decl().specialises.is_none()
                    && !is_explicit_specialisation(hit.entity))
        }) {
            let id = self.symbol(hit.entity).linkage;
            let worth = |hit: &Hit| {
                (
                    std::cmp::Reverse(hit.entity.arity().0),
                    hit.entity
                        .template_parameters()
                        .any(|parameter| parameter.decl().value.is_some()),
                    hit.entity.is_definition(),
                )
            };
            let place = *places.entry(id).or_insert(kept.len());
            match kept.get_mut(place) {
                Some(earlier) if worth(&hit) > worth(earlier) => *earlier = hit,
                Some(_) => {}
                None => kept.push(hit),
            }
        }
        kept
    }

    /// The functions that no other is sure to beat. All of them if none fits.
    pub(super) fn best(
        &self,
        functions: Hits<'a>,
        written: &[Ty<'a>],
        arguments: &[Ty<'a>],
        object: Ty<'a>,
    ) -> Hits<'a> {
        let by_count: Hits = functions
            .iter()
            .copied()
            .filter(|hit| hit.entity.takes_count(arguments.len()))
            .collect();
        if by_count.len() <= 1 {
            return if by_count.is_empty() {
                functions
            } else {
                by_count
            };
        }
        let viable: Vec<Candidate> = by_count
            .iter()
            .filter_map(|&hit| self.candidate(hit, written, arguments, object))
            .collect();
        let unbeaten: Hits = viable
            .iter()
            .filter(|one| {
                !viable.iter().any(|other| {
                    other.hit.entity.key() != one.hit.entity.key() && self.beats(other, one)
                })
            })
            .map(|one| one.hit)
            .collect();
        if unbeaten.is_empty() {
            by_count
        } else {
            unbeaten
        }
    }

    fn candidate(
        &self,
        hit: Hit<'a>,
        written: &[Ty<'a>],
        arguments: &[Ty<'a>],
        object: Ty<'a>,
    ) -> Option<Candidate<'a>> {
        let (entity, decl) = (hit.entity, hit.entity.decl());
        let (env, deduced) = self.deduce(hit, written, arguments);
        let mut parameters = entity.parameters().peekable();
        parameters.next_if(|first| first.decl().is(Traits::OBJECT));
        let fits: Vec<(Ty, Fit)> = arguments
            .iter()
            .map(|&argument| {
                match parameters.next_if(|parameter| !parameter.decl().is(Traits::PACK)) {
                    Some(entity) => {
                        let ty = self.declared_type(Hit { entity, env });
                        (ty, self.fit(ty, argument))
                    }
                    None => (
                        Ty::Null,
                        Fit::exactly(if decl.is(Traits::VARIADIC) {
                            ELLIPSIS
                        } else {
                            0
                        }),
                    ),
                }
            })
            .collect();
        let object = match object.bare() {
            Ty::Tag(_)
                if object.is_const()
                    && !decl.is(Traits::CONST | Traits::STATIC)
                    && self.kind(entity) == Kind::Method =>
            {
                Fit::exactly(IMPOSSIBLE)
            }
            Ty::Tag(_)
                if decl.is(if object.is_lvalue() {
                    Traits::RVALUE
                } else {
                    Traits::LVALUE
                }) && !decl.is(Traits::CONST) =>
            {
                Fit::exactly(IMPOSSIBLE)
            }
            Ty::Tag(_) => Fit::exactly(u8::from(decl.is(Traits::CONST) && !object.is_const())),
            _ => Fit {
                best: 0,
                worst: u8::from(decl.is(Traits::CONST)),
            },
        };
        let is_possible = deduced != Truth::No
            && object.best < IMPOSSIBLE
            && fits.iter().all(|(_, fit)| fit.best < IMPOSSIBLE);
        let enabled = is_possible.then(|| deduced.min(self.is_enabled(Hit { entity, env })))?;
        (enabled != Truth::No).then_some(Candidate {
            hit,
            fits,
            object,
            is_conditional: enabled == Truth::Maybe,
        })
    }

    fn beats(&self, one: &Candidate<'a>, other: &Candidate<'a>) -> bool {
        // If another plain function fitted as exactly, the call would not compile.
        let is_plain =
            |candidate: &Candidate| candidate.hit.entity.decl().template_parameters.is_none();
        let is_exact = |candidate: &Candidate| {
            candidate.fits.iter().all(|(_, fit)| fit.worst <= 1) && candidate.object.worst == 0
        };
        let is_open = |candidate: &Candidate| {
            candidate
                .fits
                .iter()
                .any(|(_, fit)| fit.worst == IMPOSSIBLE)
        };
        if is_plain(one) && is_plain(other) && is_exact(one) && is_open(other) {
            return true;
        }
        let mut is_better = one.object.worst < other.object.best;
        for (&(own_type, own), &(their_type, theirs)) in one.fits.iter().zip(&other.fits) {
            if self.same(own_type, their_type) == Truth::Yes && own.worst == theirs.worst {
                continue;
            }
            // By value and by `const&` are equally good; only two references are told apart by
            // `const`.
            let slack = u8::from(
                matches!(own_type, Ty::Reference(..)) != matches!(their_type, Ty::Reference(..)),
            );
            if own.worst > theirs.best.saturating_add(slack) {
                return false;
            }
            is_better |= own.worst.saturating_add(slack) < theirs.best;
        }
        !one.is_conditional
            && one.object.worst <= other.object.best
            && (is_better || self.is_more_special(one.hit.entity, other.hit.entity))
    }

    /// Breaks a tie: a plain function beats a template, a template one that takes more, and a
    /// method the one of a base that it hides.
    fn is_more_special(&self, one: Entity<'a>, other: Entity<'a>) -> bool {
        match (
            one.decl().template_parameters.is_some(),
            other.decl().template_parameters.is_some(),
        ) {
            (true, true) => {
                self.accepts(other, one)
                    && (!self.accepts(one, other) || self.is_more_qualified(one, other))
            }
            (false, false) => match (self.parent(one), self.parent(other)) {
                (Parent::Type(derived), Parent::Type(base)) => {
                    matches!(self.own_type(derived, &[]), Ty::Tag(derived) if matches!(self.as_base(derived, base), Ok((_, 1..))))
                }
                _ => false,
            },
            (is_template, _) => !is_template,
        }
    }

    /// True if a template takes `const T&` where another takes `T&` or `T&&`.
    fn is_more_qualified(&self, one: Entity<'a>, other: Entity<'a>) -> bool {
        let ty = |entity| self.declared_type(Hit { entity, env: &[] });
        let references = one.parameters().map(ty).zip(other.parameters().map(ty));
        let mut differing = references.filter(|&(own, theirs)| {
            matches!((own, theirs), (Ty::Reference(..), Ty::Reference(..)))
                && own.is_const() != theirs.is_const()
        });
        differing.next().is_some_and(|(own, _)| own.is_const())
            && differing.all(|(own, _)| own.is_const())
    }

    /// True if a template can be called with the parameters of another.
    fn accepts(&self, general: Entity<'a>, special: Entity<'a>) -> bool {
        let (free, mut bindings) = (keys(general), Vec::new());
        let ty = |entity: Entity<'a>| self.declared_type(Hit { entity, env: &[] }).bare();
        let has_pack = |function: Entity| {
            function
                .parameters()
                .any(|parameter| parameter.decl().is(Traits::PACK))
        };
        let mut pairs = general
            .parameters()
            .take_while(|parameter| !parameter.decl().is(Traits::PACK))
            .zip(special.parameters());
        (has_pack(general) || !has_pack(special))
            && pairs.all(|(pattern, actual)| {
                (!ty(pattern).is_dependent() && !ty(actual).is_dependent())
                    || self.unify(ty(pattern), ty(actual), &free, &mut bindings) == Truth::Yes
            })
    }
}

fn is_explicit_specialisation(entity: Entity) -> bool {
    entity
        .decl()
        .template_parameters
        .as_ref()
        .is_some_and(Vec::is_empty)
}
