//! Finds the other declarations of what one declaration declares.

use std::hash::Hash;

use itertools::Itertools;
use smallvec::{SmallVec, smallvec};

use super::Resolver;
use super::entity::Entity;
use super::found::Hit;
use super::memo::Memo;
use super::parents::Parent;
use super::sight::Reach;
use super::types::{Truth, Ty};
use crate::languages::cpp::syntax::Traits;
use crate::model::Kind;

/// More namesakes than this are sorted, so that each is not compared with all the others.
const CROWD: usize = 16;

/// What narrows a crowd of namesakes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Mark {
    Spelling,
    /// The name of the class that the first parameter is, or points or refers to. `NO_MARK` if that
    /// is none.
    FirstClass,
}

const NO_MARK: u64 = 0;

/// Each list of namesakes, sorted by a mark.
pub(super) type CrowdMemo<'a> = Memo<(*const Entity<'a>, Mark), &'a [(u64, Entity<'a>)]>;

impl<'a> Resolver<'a> {
    /// What is declared under the same name in the same scope, as far as the entity's own file
    /// sees.
    pub fn siblings(&self, entity: Entity<'a>, parent: Parent<'a>) -> Vec<Entity<'a>> {
        self.siblings_among(
            entity,
            self.namesakes(entity, parent)
                .into_iter()
                .flatten()
                .copied(),
        )
    }

    /// As `siblings`, perhaps without those that have another mark.
    fn siblings_by(&self, mark: Mark, entity: Entity<'a>, parent: Parent<'a>) -> Vec<Entity<'a>> {
        let mut found = Vec::new();
        for namesakes in self.namesakes(entity, parent) {
            let Some(own) = (namesakes.len() > CROWD)
                .then(|| self.mark(mark, entity))
                .filter(|&own| own != NO_MARK || mark == Mark::Spelling)
            else {
                found.extend(namesakes);
                continue;
            };
            let crowd = self.crowds.get_or((namesakes.as_ptr(), mark), || {
                let marked = namesakes
                    .iter()
                    .map(|&other| (self.budget.afresh(|| self.mark(mark, other)), other));
                self.arena
                    .keep(&marked.sorted_by_key(|&(mark, _)| mark).collect_vec())
            });
            for wanted in [own, NO_MARK].into_iter().dedup() {
                let from = &crowd[crowd.partition_point(|&(mark, _)| mark < wanted)..];
                found.extend(
                    from.iter()
                        .take_while(|&&(mark, _)| mark == wanted)
                        .map(|&(_, other)| other),
                );
            }
        }
        self.siblings_among(entity, found.into_iter())
    }

    fn mark(&self, mark: Mark, entity: Entity<'a>) -> u64 {
        let class = |parameter| match self
            .declared_type(Hit {
                entity: parameter,
                env: &[],
            })
            .bare()
        {
            Ty::Pointer(to) => to.bare(),
            other => other,
        };
        match mark {
            Mark::Spelling => entity.decl().overload,
            Mark::FirstClass => match entity.parameters().next().map(class) {
                Some(Ty::Tag(class)) => class.entity.decl().name.precomputed_hash(),
                _ => NO_MARK,
            },
        }
    }

    fn namesakes(&self, entity: Entity<'a>, parent: Parent<'a>) -> SmallVec<[&'a [Entity<'a>]; 1]> {
        let decl = entity.decl();
        match parent {
            Parent::Namespace(namespace) => {
                smallvec![self.declared_in(namespace, decl.name, Reach::Strict)]
            }
            Parent::Type(class) if decl.qualifier.is_some() => self
                .definitions_of(class)
                .iter()
                .map(|&body| self.declared_in_class(body, decl.name))
                .collect(),
            _ => SmallVec::new(),
        }
    }

    fn siblings_among(
        &self,
        entity: Entity<'a>,
        namesakes: impl Iterator<Item = Entity<'a>>,
    ) -> Vec<Entity<'a>> {
        let decl = entity.decl();
        let is_seen = |other: &Entity| {
            other.file() == entity.file()
                || decl.qualifier.is_some()
                || self.program.includes.sees(entity.file(), other.file())
        };
        let is_alike = |other: &Entity<'a>| {
            other.decl().kind.family() == decl.kind.family()
                || ((decl.is(Traits::MAYBE_VARIABLE) || other.decl().is(Traits::MAYBE_VARIABLE))
                    && self.kind(*other).family() == self.kind(entity).family())
        };
        namesakes
            .filter(|other| {
                other.key() != entity.key()
                    && !other.decl().is(Traits::USING)
                    && !other.is_builtin()
                    && is_alike(other)
                    && is_seen(other)
            })
            .collect()
    }

    /// The declaration that speaks for a symbol: one in a header if there is any, else the
    /// earliest.
    pub fn first_declaration(&self, entity: Entity<'a>, parent: Parent<'a>) -> Entity<'a> {
        let kind = self.kind(entity);
        let is_c_function =
            kind.is_function() && !self.program.is_header(entity.file()) && entity.is_c();
        let mut same = if kind == Kind::Variable || is_c_function {
            self.siblings(entity, parent)
        } else {
            let mut alike = self.siblings_by(Mark::Spelling, entity, parent);
            alike.retain(|other| other.decl().overload == entity.decl().overload);
            if alike.is_empty() && kind.is_function() && entity.decl().specialises.is_none() {
                self.respelled(entity, parent)
            } else {
                alike
            }
        };
        if entity.decl().qualifier.is_none() {
            same.push(entity);
        }
        same.into_iter()
            .min_by_key(|other| {
                (
                    !self.program.is_header(other.file()),
                    other.is_definition(),
                    other.file(),
                    other.offset(),
                )
            })
            .unwrap_or(entity)
    }

    /// The surest group of the siblings that declare the same function in other words.
    fn respelled(&self, function: Entity<'a>, parent: Parent<'a>) -> Vec<Entity<'a>> {
        let decl = function.decl();
        // Two definitions that are spelled differently are two functions.
        let rivals = self
            .siblings_by(Mark::FirstClass, function, parent)
            .into_iter()
            .filter(|other| !(other.is_definition() && function.is_definition()))
            // So are two declared templates, whose conditions may be all that tells them apart.
            .filter(|other| {
                decl.template_parameters.is_none()
                    || [*other, function]
                        .iter()
                        .any(|one| one.is_definition() || one.decl().is(Traits::FRIEND))
            });
        let rated: Vec<_> = rivals
            .map(|other| (self.has_same_signature(function, other), other))
            .collect();
        let best = rated.iter().map(|&(likeness, _)| likeness).max();
        let must_be_declared = decl.qualifier.is_some();
        let group: Vec<Entity> = rated
            .into_iter()
            .filter(|&(likeness, _)| Some(likeness) == best)
            .map(|(_, other)| other)
            .collect();
        let is_one_symbol = group
            .iter()
            .all(|other| other.decl().overload == group[0].decl().overload);
        match best {
            Some(Truth::Yes) if is_one_symbol || decl.template_parameters.is_none() => group,
            Some(Truth::Maybe)
                if is_one_symbol
                    && (must_be_declared
                        || (function.is_definition() && !group[0].is_definition())) =>
            {
                group
            }
            _ => Vec::new(),
        }
    }

    /// Compares parameter types and qualifiers, through aliases.
    pub fn has_same_signature(&self, one: Entity<'a>, other: Entity<'a>) -> Truth {
        let class_env = match one
            .decl()
            .qualifier
            .map(|qualifier| self.type_of(one.unit, qualifier, &[]))
        {
            Some(Ty::Tag(class)) => self.own_body(class).map_or(&[][..], |body| body.env),
            _ => &[],
        };
        self.signatures_match(
            one,
            Hit {
                entity: other,
                env: class_env,
            },
        )
    }

    pub(super) fn signatures_match(
        &self,
        one: Entity<'a>,
        Hit {
            entity: other,
            env: class_env,
        }: Hit<'a>,
    ) -> Truth {
        let qualifiers =
            Traits::CONST | Traits::VOLATILE | Traits::LVALUE | Traits::RVALUE | Traits::VARIADIC;
        let (own_templates, their_templates) = (
            one.template_parameters().count(),
            other.template_parameters().count(),
        );
        let is_member = one.decl().qualifier.is_some()
            || other.decl().qualifier.is_some()
            || self.holder(one.unit.item).is_some();
        if one.decl().traits & qualifiers != other.decl().traits & qualifiers
            || one.parameters().count() != other.parameters().count()
            || (!is_member && own_templates != their_templates)
        {
            return Truth::No;
        }
        let renamed: Vec<_> = other
            .template_parameters()
            .zip(one.template_parameters())
            .map(|(theirs, own)| (theirs.key(), Ty::Parameter(own.key())))
            .collect();
        let env = self.arena.extended(class_env, &renamed);
        let ty = |entity, env| match self.declared_type(Hit { entity, env }) {
            ty @ (Ty::Const(_) | Ty::Array(_)) => ty.bare(),
            function @ Ty::Function(_) => self.arena.pointer(function),
            other => other,
        };
        let compare = |(own, theirs)| match (ty(own, &[]), ty(theirs, env)) {
            (own, theirs)
                if matches!(own.bare(), Ty::Parameter(_))
                    != matches!(theirs.bare(), Ty::Parameter(_))
                    && !is_member =>
            {
                Truth::No
            }
            (own, theirs) => self.same(own, theirs),
        };
        one.parameters()
            .zip(other.parameters())
            .map(compare)
            .min()
            .unwrap_or(Truth::Yes)
    }
}
