//! How a new function takes calls away from the old ones of its name.

use super::rules::Pair;
use super::types::{Fit, is_number};
use super::{Judge, ScopePair};
use crate::languages::cpp::api::surface::{Declared, OVERLOADING, Parameter, Special};
use crate::languages::cpp::syntax::{Access, Traits};
use crate::model::{Kind, Reason, Side, Sides};

impl<'s> Judge<'s> {
    /// `None` if the calls that compiled still do. `namesakes` are those of its own scope.
    pub(super) fn shadows(
        &self,
        place: ScopePair<'s>,
        new: &'s Declared,
        namesakes: Sides<&[&'s Declared]>,
    ) -> Option<Reason> {
        if !new.kind.is_function()
            || new.is(Traits::USING)
            || new.is_c
            || Special::of(new).is_some_and(|own| own != Special::Default)
        {
            return None;
        }
        let pair = |old, new| Pair {
            old,
            new,
            is_inherited: false,
        };
        let is_kept = |&&other: &&&'s Declared| {
            let was_there =
                |&old: &&'s Declared| old.is_offered() && self.is_same_symbol(pair(old, other));
            !std::ptr::eq(other, new)
                && other.only == new.only
                && namesakes.old.iter().any(was_there)
        };
        for old in namesakes.new.iter().filter(is_kept) {
            if self.is_ambiguous(old, new) {
                return Some(Reason::about(
                    "makes calls ambiguous with",
                    old.version.signature,
                ));
            }
            if new.is(Traits::DELETED) && self.attracts(old, new) {
                return Some(Reason::about(
                    "is deleted, and takes calls from",
                    old.version.signature,
                ));
            }
        }
        let is_brought_back = namesakes.new.iter().any(|other| other.is(Traits::USING));
        if !namesakes.old.is_empty()
            || is_brought_back
            || new.kind != Kind::Method
            || new.template.is_some()
        {
            return None;
        }
        let is_hidden = |&old: &&'s Declared| {
            let is_served = |&other: &&'s Declared| {
                let calls = |count| other.arity().contains(&count);
                let mut parameters = old.parameters().iter().zip(other.parameters());
                other.access == Access::Public
                    && calls(old.parameters().len())
                    && parameters.all(|(old, new)| {
                        self.types.parameter(&old.ty, &new.ty, true) <= Fit::Serves
                            || old.ty.meant.is_none()
                    })
            };
            old.kind == Kind::Method
                && old.access == Access::Public
                && old.is_offered()
                && !new.is_virtual()
                && !namesakes.new.iter().any(is_served)
        };
        let hidden = self
            .indirect(place, Side::Old, new.word, &[])
            .into_iter()
            .find(is_hidden)?;
        Some(Reason::about("hides", hidden.name))
    }

    /// True if some number of arguments fits both, with the same types.
    fn is_ambiguous(&self, old: &Declared, new: &Declared) -> bool {
        let count = *old.arity().start().max(new.arity().start());
        let is_same = |(old, new): (&Parameter, &Parameter)| {
            self.types.parameter(&old.ty, &new.ty, false) == Fit::Same
        };
        [old, new].iter().all(|one| {
            one.template.is_none()
                && !one.is(Traits::VARIADIC | Traits::USING)
                && one.arity().contains(&count)
        }) && old.traits & OVERLOADING == new.traits & OVERLOADING
            && old
                .parameters()
                .iter()
                .zip(new.parameters())
                .take(count)
                .all(is_same)
    }

    /// True if the old one took the arguments that the new one is an exact match for.
    fn attracts(&self, old: &Declared, new: &Declared) -> bool {
        let took = |(old, new): (&Parameter, &Parameter)| {
            let both = old.ty.meant.as_deref().zip(new.ty.meant.as_deref());
            both.is_some_and(|(old, new)| {
                (is_number(old) && is_number(new)) || self.types.argument(new, old) <= Fit::Serves
            })
        };
        old.arity().contains(&new.parameters().len())
            && old.parameters().iter().zip(new.parameters()).all(took)
    }
}
