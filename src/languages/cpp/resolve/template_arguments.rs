//! Works out template arguments, expands packs among them, and binds parameters to them.

use super::Resolver;
use super::entity::{Entity, Key, Unit};
use super::found::Hit;
use super::type_traits::is_type_trait;
use super::types::{Env, Ty, bound};
use crate::languages::cpp::syntax::{Base, NameUse, Term, TermId};
use crate::model::Kind;

impl<'a> Resolver<'a> {
    pub(super) fn template_arguments(
        &self,
        unit: Unit<'a>,
        name: &NameUse,
        env: Env<'a>,
    ) -> Vec<Ty<'a>> {
        self.argument_list(
            unit,
            name.template_arguments.as_deref().unwrap_or_default(),
            env,
        )
    }

    pub(super) fn argument_list(
        &self,
        unit: Unit<'a>,
        terms: &[TermId],
        env: Env<'a>,
    ) -> Vec<Ty<'a>> {
        self.expanded(unit, terms, env, &|term, env| {
            self.template_argument(unit, term, env)
        })
    }

    /// A type, or else a value.
    pub(super) fn template_argument(&self, unit: Unit<'a>, term: TermId, env: Env<'a>) -> Ty<'a> {
        let value = || {
            self.value_of(unit, term, env)
                .map_or(Ty::Unknown, Ty::Value)
        };
        match *unit.syntax.term(term) {
            // `R(A)` reads as a call, but here it is a function type.
            Term::Call { callee, .. } if self.names_type(unit, callee, env) => {
                Ty::Function(self.arena.boxed(self.type_of(unit, callee, env)))
            }
            Term::Operator { .. } | Term::Call { .. } | Term::Either { .. } | Term::Make(_) => {
                value()
            }
            // And a call may read as a function type.
            Term::Function { returns, .. } if !self.names_type(unit, returns, env) => Ty::Unknown,
            Term::Name(_) if !self.names_type(unit, term, env) => value(),
            _ => match self.type_of(unit, term, env) {
                Ty::Constant(..) => value(),
                ty => ty,
            },
        }
    }

    /// False if the term is known to be a value.
    pub(super) fn names_type(&self, unit: Unit<'a>, term: TermId, env: Env<'a>) -> bool {
        let is_value = |hit: &Hit| {
            matches!(
                hit.entity.decl().kind,
                Kind::Variable
                    | Kind::Field
                    | Kind::Parameter
                    | Kind::Function
                    | Kind::Enumerator
                    | Kind::Concept
            ) && !hit.entity.unit.is_macro()
        };
        let is_bound_to_value =
            |hit: &Hit| matches!(bound(hit.env, hit.entity.key()), Some(Ty::Value(_)));
        !self
            .lookup(unit, term, env)
            .hits()
            .iter()
            .any(|hit| is_value(hit) || is_bound_to_value(hit))
            && unit
                .syntax
                .name(term)
                .is_none_or(|name| !is_type_trait(&name.word))
    }

    /// What `of` makes of each term, and of each element of the packs among them.
    pub(super) fn expanded(
        &self,
        unit: Unit<'a>,
        terms: &[TermId],
        env: Env<'a>,
        of: &dyn Fn(TermId, Env<'a>) -> Ty<'a>,
    ) -> Vec<Ty<'a>> {
        let mut types = Vec::with_capacity(terms.len());
        for &term in terms {
            let Term::Pack(pattern) = *unit.syntax.term(term) else {
                types.push(of(term, env));
                continue;
            };
            match self.turns(unit, pattern, env) {
                Some(turns) => types.extend(turns.into_iter().map(|env| of(pattern, env))),
                None => types.push(Ty::Expansion(self.arena.boxed(of(pattern, env)))),
            }
        }
        types
    }

    /// The bindings under which `pattern...` is read, once for each element of its packs. `None` if
    /// their length is not known.
    pub(super) fn turns(
        &self,
        unit: Unit<'a>,
        pattern: TermId,
        env: Env<'a>,
    ) -> Option<Vec<Env<'a>>> {
        /// A template that doubles its pack at each step must come to an end.
        const MOST_ELEMENTS: usize = 32;
        if !env.iter().any(|(_, ty)| matches!(ty, Ty::Pack(_))) {
            return None;
        }
        let elements = |pack: Key| match bound(env, pack)? {
            Ty::Pack(elements) => Some((pack, elements)),
            _ => None,
        };
        let packs: Vec<_> = self
            .packs_in(unit, pattern)
            .into_iter()
            .map(elements)
            .collect::<Option<_>>()?;
        let length = Some(packs.first()?.1.len()).filter(|&length| length <= MOST_ELEMENTS)?;
        let turn = |nth: usize| {
            let each = packs
                .iter()
                .map(|&(pack, elements)| Some((pack, *elements.get(nth)?)));
            Some(self.arena.extended(env, &each.collect::<Option<Vec<_>>>()?))
        };
        (0..length).map(turn).collect()
    }

    /// The template parameter packs that a term names, itself or by the type of a parameter.
    fn packs_in(&self, unit: Unit<'a>, term: TermId) -> Vec<Key> {
        let mut packs = Vec::new();
        for (named, _) in unit
            .syntax
            .names_in(term)
            .filter(|(_, name)| name.base == Base::Plain)
        {
            let hits = self.lookup(unit, named, &[]).hits();
            for pack in hits
                .iter()
                .map(|hit| hit.entity)
                .filter(|entity| entity.is_pack())
            {
                match pack
                    .decl()
                    .ty
                    .filter(|_| pack.decl().kind == Kind::Parameter)
                {
                    Some(ty) => packs.extend(
                        self.budget
                            .bounded(Vec::new(), || self.packs_in(pack.unit, ty)),
                    ),
                    None => packs.push(pack.key()),
                }
            }
        }
        packs
    }

    /// What a pack is bound to. One of unknown length is bound to what all its elements are.
    pub(super) fn pack(&self, elements: &[Ty<'a>]) -> Ty<'a> {
        match elements {
            [Ty::Expansion(pattern)] => **pattern,
            _ if elements.iter().any(is_expansion) => Ty::Unknown,
            _ => Ty::Pack(self.arena.keep(elements)),
        }
    }

    /// Binds a template's parameters to arguments, in order.
    pub(super) fn bind(&self, template: Entity<'a>, arguments: &[Ty<'a>], env: Env<'a>) -> Env<'a> {
        let mut bindings = Vec::new();
        for (nth, parameter) in template.template_parameters().enumerate() {
            let (before, rest) = arguments.split_at(nth.min(arguments.len()));
            let ty = match rest {
                _ if before.iter().any(is_expansion) => Ty::Unknown,
                _ if parameter.is_pack() && before.len() == nth => self.pack(rest),
                [Ty::Expansion(_), ..] => Ty::Unknown,
                [first, ..] => *first,
                [] => break,
            };
            bindings.push((parameter.key(), ty));
        }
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
            // Of fifty defaults, most name no earlier parameter, and are the same for all instances.
            let env = if hit.entity.names_own_parameter(term) {
                self.bind(hit.entity, arguments, hit.env)
            } else {
                hit.env
            };
            Some(self.template_argument(hit.entity.unit, term, env))
        };
        while !arguments.iter().any(is_expansion)
            && let Some(next) = declarations
                .iter()
                .filter(|hit| hit.entity.decl().specialises.is_none())
                .find_map(|hit| default(hit, &arguments))
        {
            arguments.push(next);
        }
        self.arena.keep(&arguments)
    }
}

pub(super) fn is_expansion(ty: &Ty) -> bool {
    matches!(ty, Ty::Expansion(_))
}
