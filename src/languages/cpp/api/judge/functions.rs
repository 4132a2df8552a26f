//! What the differences between two functions mean to those who call or override them.

use itertools::{EitherOrBoth, Itertools};

use super::Judge;
use super::reasons::Reasons;
use super::rules::{Pair, defaults};
use super::types::Fit;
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
        match self.types.result(old.ty, new.ty, is_inherited) {
            Fit::Same => {}
            fit => found.add(
                fit == Fit::Differs || pair.is_overridable(),
                Reason::new("return type changed"),
            ),
        }
        found.breaking_if(
            old.template.is_some() && new.template.is_none(),
            "no longer a template",
        );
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

    fn parameters(&self, pair: Pair, found: &mut Reasons) {
        let (old, new) = (pair.old.parameters(), pair.new.parameters());
        let fit = |old: &Parameter, new: &Parameter| {
            self.types.parameter(old.ty, new.ty, pair.is_inherited)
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
                    if let fit @ (Fit::Serves | Fit::Differs) = fit(old, new) {
                        let breaks = fit == Fit::Differs || pair.is_overridable();
                        found.add(
                            breaks,
                            Reason::about("changed type of parameter", old.shown),
                        );
                    }
                    defaults(old, new, found);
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
