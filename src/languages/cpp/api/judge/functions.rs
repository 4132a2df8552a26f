//! What the differences between two functions mean to those who call or override them.

use itertools::{EitherOrBoth, Itertools};

use super::Judge;
use super::reasons::Reasons;
use super::rules::{Pair, defaults};
use super::types::{Fit, is_deduced};
use crate::languages::cpp::api::surface::Parameter;
use crate::languages::cpp::syntax::Traits;
use crate::model::{Kind, Reason};

impl Judge<'_> {
    pub(super) fn function(&self, pair: Pair, found: &mut Reasons) {
        let Pair {
            old,
            new,
            is_inherited,
        } = pair;
        self.parameters(pair, found);
        match self.types.result(&old.ty, &new.ty, is_inherited) {
            Fit::Same => {}
            Fit::ServesC => found.breaking_in_cpp(old.is_c, Reason::new("return type changed")),
            fit => found.add(
                (fit == Fit::Differs && !is_deduced(&old.ty)) || pair.is_overridable(),
                Reason::new("return type changed"),
            ),
        }
        if let (Some(parameters), None) = (&old.template, &new.template) {
            // Users write out only the template arguments that a call cannot deduce.
            let is_written = |(nth, own): (usize, &Parameter)| {
                let placeholder = format!("$t{nth}");
                own.default.is_none()
                    && !own.shown.contains('(')
                    && !old
                        .parameters()
                        .iter()
                        .any(|one| one.ty.written.contains(&placeholder))
            };
            found.add(
                parameters.iter().enumerate().any(is_written),
                Reason::new("no longer a template"),
            );
        }
        found.compatible_if(
            old.template.is_none() && new.template.is_some(),
            "now a template",
        );
        let is_member = old.kind == Kind::Method;
        found.breaking_if(
            pair.lost(Traits::CONST) && !new.is(Traits::STATIC),
            "no longer const",
        );
        if pair.gained(Traits::CONST) {
            found.add(pair.is_overridable(), Reason::new("now const"));
        }
        found.breaking_if(is_member && pair.lost(Traits::STATIC), "no longer static");
        found.compatible_if(is_member && pair.gained(Traits::STATIC), "now static");
        found.breaking_if(
            pair.gained(Traits::LVALUE) || pair.gained(Traits::RVALUE),
            "now has a ref-qualifier",
        );
        found.breaking_if(pair.gained(Traits::EXPLICIT), "now explicit");
        found.compatible_if(pair.lost(Traits::EXPLICIT), "no longer explicit");
        found.breaking_if(pair.lost(Traits::VARIADIC), "no longer variadic");
        found.compatible_if(pair.gained(Traits::VARIADIC), "now variadic");
        found.breaking_if(
            pair.lost(Traits::CONSTEXPR) && !new.is(Traits::DEFAULTED),
            "no longer constexpr",
        );
        found.breaking_if(
            pair.is_overridable() && pair.gained(Traits::FINAL),
            "now final",
        );
        found.breaking_if(pair.gained(Traits::PURE), "now pure virtual");
        found.compatible_if(pair.lost(Traits::PURE), "no longer pure virtual");
        found.breaking_if(
            pair.is_overridable() && !self.is_still_virtual(new),
            "no longer virtual",
        );
        if old.kind != Kind::Destructor && !new.is(Traits::DEFAULTED) {
            found.breaking_if(
                pair.is_overridable() && !old.is_noexcept && new.is_noexcept,
                "now noexcept",
            );
            found.compatible_if(old.is_noexcept && !new.is_noexcept, "no longer noexcept");
        }
    }

    /// True if another overload takes the calls that left the defaults out.
    fn has_shorter_overload(&self, Pair { old, new, .. }: Pair) -> bool {
        let fewest = *old.arity().start();
        self.surfaces
            .new
            .named(new.scope, new.word)
            .iter()
            .any(|other| {
                let mut parameters = old.parameters().iter().zip(other.parameters()).take(fewest);
                other.is_usable()
                    && other.arity().contains(&fewest)
                    && parameters.all(|(old, new)| {
                        self.types.parameter(&old.ty, &new.ty, false) <= Fit::Serves
                    })
            })
    }

    fn parameters(&self, pair: Pair, found: &mut Reasons) {
        let (old, new) = (pair.old.parameters(), pair.new.parameters());
        let fit = |old: &Parameter, new: &Parameter| {
            match self.types.parameter(&old.ty, &new.ty, pair.is_inherited) {
                // What users passed for any type is not known, and is likely what the new type takes.
                Fit::Differs if is_deduced(&old.ty) => Fit::Serves,
                fit => fit,
            }
        };
        // After a parameter that came or went in the middle, positions say nothing.
        let differing = old
            .iter()
            .zip(new)
            .filter(|(old, new)| fit(old, new) == Fit::Differs)
            .count();
        if differing > usize::from(old.len() == new.len()) {
            return found.breaking_if(true, "parameters changed");
        }
        for both in old.iter().zip_longest(new) {
            match both {
                EitherOrBoth::Both(old, new) => {
                    let reason = Reason::about("changed type of parameter", old.shown);
                    match fit(old, new) {
                        Fit::Same => {}
                        Fit::ServesC => found.breaking_in_cpp(pair.old.is_c, reason),
                        fit => found.add(fit == Fit::Differs || pair.is_overridable(), reason),
                    }
                    if old.default.is_none()
                        || new.default.is_some()
                        || !self.has_shorter_overload(pair)
                    {
                        defaults(old, new, found);
                    }
                }
                EitherOrBoth::Left(old) => {
                    let is_absorbed = pair.new.is(Traits::VARIADIC)
                        || new.last().is_some_and(|last| last.is_pack);
                    found.add(!is_absorbed, Reason::about("lost parameter", old.shown));
                }
                EitherOrBoth::Right(new) if new.default.is_none() && !new.is_pack => {
                    found.add(true, Reason::about("new parameter", new.shown));
                }
                EitherOrBoth::Right(new) if pair.is_overridable() => {
                    found.add(
                        true,
                        Reason::about("overrides need the new parameter", new.shown),
                    );
                }
                EitherOrBoth::Right(new) => {
                    found.add(false, Reason::about("new optional parameter", new.shown))
                }
            }
        }
    }
}
