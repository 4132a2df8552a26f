//! Picks the specialisation that an instance of a template is made from.

use std::cmp::Reverse;

use super::Resolver;
use super::entity::{Entity, Key};
use super::found::{Hit, Hits};
use super::parents::Parent;
use super::sight::Reach;
use super::types::{Instance, Truth, Ty, bound};
use crate::languages::cpp::preprocess::ItemRef;
use crate::languages::cpp::syntax::{ItemKind, TermId, Traits};

impl<'a> Resolver<'a> {
    /// The definitions that may hold an instance's members. There are several if it is open which
    /// specialisation applies.
    pub fn bodies(&self, instance: &Instance<'a>) -> Hits<'a> {
        if instance.is_bare {
            return self.primary_bodies(instance).collect();
        }
        let work_out = || {
            let matches = self.specialisations(instance);
            let bodies: Hits = match matches.iter().position(|&(_, truth)| truth == Truth::Yes) {
                Some(sure) => matches[..=sure].iter().map(|&(hit, _)| hit).collect(),
                None => self
                    .primary_bodies(instance)
                    .chain(matches.into_iter().map(|(hit, _)| hit))
                    .collect(),
            };
            self.arena.keep(&bodies)
        };
        Hits::from_slice(
            self.budget
                .remember(&self.classes.bodies, instance.hash, work_out),
        )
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
            ..
        } = *instance;
        self.definitions_of(entity).iter().map(move |&entity| Hit {
            entity,
            env: if instance.is_bare {
                env
            } else {
                self.bind(self.template_head(entity), arguments, env)
            },
        })
    }

    /// The declaration that has a class's template parameters: its own, unless a macro supplies them.
    pub(super) fn template_head(&self, class: Entity<'a>) -> Entity<'a> {
        let decl = class.decl();
        let may_lack_it = decl.is(Traits::HOLDS_ITEMS)
            && decl.template_parameters.is_none()
            && decl.specialises.is_none();
        may_lack_it
            .then(|| self.made_head(class.unit.item))
            .flatten()
            .unwrap_or(class)
    }

    pub(super) fn made_head(&self, class: ItemRef<'a>) -> Option<Entity<'a>> {
        let macros = &self.program.macros;
        let decorations =
            (class.get().kind == ItemKind::Record).then(|| macros.decorations(class))?;
        let mut heads =
            decorations.filter_map(|before| macros.expanded(before)?.template_head.as_ref());
        Entity::named(heads.next()?.items().next()?, class.get().name).next()
    }

    /// The specialisations that may match, the most special first.
    fn specialisations(&self, instance: &Instance<'a>) -> Vec<(Hit<'a>, Truth)> {
        let primary = instance.entity;
        if instance.is_bare || primary.decl().specialises.is_some() || is_current(instance) {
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
            let patterns = self.with_defaults(&declarations, self.patterns(entity, written));
            let (hit, truth) = self.specialised(entity, patterns, instance);
            matches.extend((truth != Truth::No).then(|| (detail(patterns), hit, truth)));
        }
        matches.sort_by_key(|&(detail, ..)| Reverse(detail));
        matches
            .into_iter()
            .map(|(_, hit, truth)| (hit, truth))
            .collect()
    }

    /// The arguments of a specialisation. Those from which nothing is deduced are unknown.
    fn patterns(&self, specialisation: Entity<'a>, written: &[TermId]) -> Vec<Ty<'a>> {
        let unit = specialisation.unit;
        let is_partial = specialisation.template_parameters().next().is_some();
        self.expanded(unit, written, &[], &|term, env| {
            if is_partial && !self.is_deducible(unit, term) {
                Ty::Unknown
            } else {
                self.template_argument(unit, term, env)
            }
        })
    }

    /// Deduces a specialisation's parameters, and then sees whether its arguments come out as the
    /// instance's.
    fn specialised(
        &self,
        entity: Entity<'a>,
        patterns: &[Ty<'a>],
        instance: &Instance<'a>,
    ) -> (Hit<'a>, Truth) {
        let (free, mut bindings) = (keys(entity), Vec::new());
        let mut truth = self.unify_arguments(patterns, instance, &free, &mut bindings);
        for &key in &free {
            bindings.extend(
                bound(&bindings, key)
                    .is_none()
                    .then_some((key, Ty::Unknown)),
            );
        }
        let env = self.arena.extended(instance.env, &bindings);
        let written = entity.decl().specialises.as_deref().unwrap_or_default();
        if truth == Truth::Maybe
            && written
                .iter()
                .any(|&term| !self.is_deducible(entity.unit, term))
        {
            truth = Truth::all(
                written
                    .iter()
                    .map(|&term| self.is_well_formed(entity.unit, term, env)),
            );
            if truth != Truth::No {
                let substituted = self.argument_list(entity.unit, written, env);
                truth =
                    truth.min(self.unify_arguments(&substituted, instance, &[], &mut Vec::new()));
            }
        }
        let is_uncounted =
            patterns.len() != instance.arguments.len() && !instance.entity.has_template_pack();
        if entity.decl().is(Traits::CONSTRAINED) || is_uncounted {
            truth = truth.min(Truth::Maybe);
        }
        (Hit { entity, env }, truth)
    }
}

pub(super) fn keys(template: Entity) -> Vec<Key> {
    template.template_parameters().map(Entity::key).collect()
}

/// True for a template with its own parameters as its arguments.
fn is_current(instance: &Instance) -> bool {
    let is_own = |(parameter, argument): (Entity, &Ty)| match *argument {
        Ty::Parameter(key) | Ty::Expansion(&Ty::Parameter(key)) => key == parameter.key(),
        _ => false,
    };
    !instance.arguments.is_empty()
        && instance
            .entity
            .template_parameters()
            .zip(instance.arguments)
            .all(is_own)
}

/// Of two specialisations that match, the one whose patterns say more is taken to be more special.
fn detail(patterns: &[Ty]) -> usize {
    let parts = patterns.iter().flat_map(|pattern| pattern.parts().take(64));
    let said =
        parts.filter(|part| !matches!(part, Ty::Parameter(_) | Ty::Expansion(_) | Ty::Unknown));
    let fixed = patterns
        .iter()
        .filter(|pattern| !matches!(pattern, Ty::Expansion(_)))
        .count();
    2 * (said.count() + fixed) + usize::from(fixed == patterns.len())
}
