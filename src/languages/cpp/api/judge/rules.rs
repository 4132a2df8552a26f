//! What the differences between two declarations mean to users.

use itertools::{EitherOrBoth, Itertools};

use super::Judge;
use super::reasons::Reasons;
use super::types::{
    Fit, differs_by_class_parameters, has_private_part, is_const, is_number, is_unnameable,
};
use crate::languages::cpp::api::conventions::tells_release;
use crate::languages::cpp::api::surface::{BaseClass, Declared, OVERLOADING, Parameter, Scope};
use crate::languages::cpp::resolve::{Meaning, Value};
use crate::languages::cpp::syntax::{Access, Traits};
use crate::model::{Class, Kind, Reason};

/// An old declaration, and a new one that may have taken its place.
#[derive(Clone, Copy)]
pub struct Pair<'s> {
    pub old: &'s Declared,
    pub new: &'s Declared,
    /// The new one was reached through a base or an alias.
    pub is_inherited: bool,
}

impl Pair<'_> {
    pub fn gained(self, traits: Traits) -> bool {
        !self.old.is(traits) && self.new.is(traits)
    }

    pub fn lost(self, traits: Traits) -> bool {
        self.old.is(traits) && !self.new.is(traits)
    }

    /// Users may have overridden it, and then no change to its signature is harmless.
    pub fn is_overridable(self) -> bool {
        self.old.is_virtual() && !self.old.is(Traits::FINAL)
    }
}

impl Judge<'_> {
    /// True if the two would be one symbol if they stood in one snapshot.
    pub(super) fn is_same_symbol(
        &self,
        Pair {
            old,
            new,
            is_inherited,
        }: Pair,
    ) -> bool {
        let is_same = |(old, new): (&Parameter, &Parameter)| {
            self.types.parameter(&old.ty, &new.ty, is_inherited) == Fit::Same
        };
        old.kind.family() == new.kind.family()
            && old.specialises == new.specialises
            && old.is(Traits::USING) == new.is(Traits::USING)
            && (!old.kind.is_function()
                || (old.traits & OVERLOADING == new.traits & OVERLOADING
                    && old.template.is_some() == new.template.is_some()
                    && old.parameters().len() == new.parameters().len()
                    && old.parameters().iter().zip(new.parameters()).all(is_same)))
    }

    pub(super) fn reasons(&self, pair: Pair) -> Reasons {
        let (Pair { old, new, .. }, mut found) = (pair, Reasons::default());
        match (old.access, new.access) {
            (Access::Public | Access::Protected, Access::Private) => {
                return Reasons::of(Class::Breaking, Reason::new("made private"));
            }
            _ if new.is(Traits::DELETED) => {
                return Reasons::of(Class::Breaking, Reason::new("deleted"));
            }
            (Access::Public, Access::Protected) => found.breaking_if(true, "made protected"),
            (Access::Protected, Access::Public) => found.compatible_if(true, "made public"),
            _ => {}
        }
        if !self.still_offers(pair) {
            found.add(
                true,
                Reason::about("no longer comes with", &old.version.site.path),
            );
        }
        match (old.kind.family(), new.kind.family()) {
            _ if old.is(Traits::USING) && new.is(Traits::USING) => {}
            _ if old.is(Traits::USING) => found.compatible_if(true, "now declared here"),
            _ if new.is(Traits::USING) => found.add(
                false,
                Reason::about("now comes from", new.version.signature),
            ),
            (Kind::Function, Kind::Function) => self.function(pair, &mut found),
            (Kind::Variable, Kind::Variable) => self.variable(pair, &mut found),
            (Kind::Macro, Kind::Macro) => macro_(pair, &mut found),
            _ if old.kind.is_type() && new.kind.is_type() => self.type_(pair, &mut found),
            (one, other) if one == other => value(pair, "value changed", &mut found),
            (Kind::Enumerator, Kind::Macro) if !old.in_namespace && new.is_literal => {
                found.breaking_in_cpp(
                    old.is_c,
                    Reason::new("now a macro, and no longer of its enum's type"),
                );
            }
            (Kind::Macro | Kind::Enumerator, Kind::Variable)
                if !is_constant_expression(new) && old.value.and_then(Value::number).is_some() =>
            {
                found.breaking_if(true, "now a variable, and no constant expression");
            }
            _ => {
                found.add(!is_used_alike(old, new), Reason::new(now_a(new.kind)));
                if old.value.and_then(Value::number).is_some() {
                    value(pair, "value changed", &mut found);
                }
            }
        }
        found
    }

    fn variable(&self, pair: Pair, found: &mut Reasons) {
        let Pair {
            old,
            new,
            is_inherited,
        } = pair;
        let is_constant =
            |declared: &Declared| is_const(&declared.ty) || declared.is(Traits::CONSTEXPR);
        let are_numbers = [old, new]
            .iter()
            .all(|one| one.ty.meant.as_deref().is_some_and(is_number));
        if self.types.result(&old.ty, &new.ty, is_inherited) != Fit::Same
            && (old.body.is_none() || new.body.is_none())
            && !only_spells_out_const(pair)
        {
            // Reading and assigning a number still compile. Few take a field's address.
            let is_filled_in = differs_by_class_parameters(&old.ty, &new.ty);
            found.add(
                !are_numbers && !is_filled_in && !is_unnameable(&old.ty),
                Reason::new("type changed"),
            );
        }
        width(pair, found);
        found.breaking_if(!is_constant(old) && is_constant(new), "now const");
        found.breaking_if(
            old.kind == Kind::Variable && new.kind == Kind::Field,
            "no longer static",
        );
        found.compatible_if(
            old.kind == Kind::Field && new.kind == Kind::Variable,
            "now static",
        );
        let words = if new.kind == Kind::Field {
            "default value changed"
        } else {
            "value changed"
        };
        if old.value.is_some() {
            value(pair, words, found);
        }
        template(pair, found);
    }

    fn type_(&self, pair: Pair, found: &mut Reasons) {
        let Pair { old, new, .. } = pair;
        if new.is_forward() {
            return found.breaking_if(true, "now only declared, not defined");
        }
        template(pair, found);
        match (old.body, new.body) {
            (Some(_), Some(body)) => {
                found.breaking_if(
                    (old.kind == Kind::Enum) != (new.kind == Kind::Enum)
                        && old.kind.is_tag()
                        && new.kind.is_tag(),
                    now_a(new.kind),
                );
                found.breaking_if(
                    old.kind.is_record() && old.kind != Kind::Union && new.kind == Kind::Union,
                    "now a union",
                );
                found.breaking_if(pair.gained(Traits::FINAL), "now final");
                found.compatible_if(pair.lost(Traits::FINAL), "no longer final");
                found.breaking_if(pair.gained(Traits::SCOPED), "now a scoped enum");
                found.compatible_if(pair.lost(Traits::SCOPED), "no longer a scoped enum");
                found.compatible_if(
                    old.specialises != new.specialises,
                    "specialised for other arguments",
                );
                self.bases(pair, &self.surfaces.new.ancestors(body), found);
            }
            // In C, `struct tag` cannot name a typedef.
            (Some(_), None) if old.kind.is_tag() && old.is_c => {
                found.breaking_if(true, "now only a typedef")
            }
            (Some(_), None) if matches!(new.ty.meant.as_deref(), Some(Meaning::Pointer(_))) => {
                found.breaking_if(true, "now a pointer");
            }
            (Some(_), None) => found.compatible_if(old.kind.is_tag(), "now an alias"),
            (None, Some(_)) => {
                found.add(old.targets.is_empty(), Reason::new("now a type of its own"))
            }
            (None, None) => self.alias(pair, found),
        }
    }

    fn alias(
        &self,
        Pair {
            old,
            new,
            is_inherited,
        }: Pair,
        found: &mut Reasons,
    ) {
        let is_same = self.types.same(&old.ty, &new.ty)
            || (is_inherited && self.types.result(&old.ty, &new.ty, true) == Fit::Same);
        let is_computed = [old, new].iter().any(|alias| {
            alias.ty.written.contains("decltype")
                || matches!(alias.ty.meant.as_deref(), Some(Meaning::Member(..)))
        });
        // Users could name neither of two private classes, so only their members count.
        let is_hidden = old
            .targets
            .first()
            .is_some_and(|class| self.hidden.contains(class))
            && !new.targets.is_empty();
        // Nor do they write the tag of a handle.
        let is_handle = |alias: &Declared| {
            alias.targets.is_empty() && alias.version.signature.starts_with("typedef struct")
        };
        // Nor the private arguments of a public template.
        let is_made_for_library =
            !old.targets.is_empty() && old.targets == new.targets && has_private_part(&old.ty);
        let is_hidden = is_hidden || is_made_for_library || (is_handle(old) && is_handle(new));
        if !is_same && !is_computed {
            found.add(!is_hidden, Reason::new("stands for another type"));
        }
        found.compatible_if(!is_same && is_computed, "is worked out in another way");
    }

    fn bases(&self, Pair { old, new, .. }: Pair, ancestors: &[Scope], found: &mut Reasons) {
        let is_same = |old: &BaseClass, new: &BaseClass| self.types.same(&old.ty, &new.ty);
        let [before, after] = [old, new].map(|class| {
            class
                .bases
                .iter()
                .filter(|base| base.access == Access::Public)
                .collect_vec()
        });
        for base in &before {
            let is_direct = after.iter().any(|other| is_same(base, other));
            let is_indirect = base.scopes.iter().any(|scope| {
                ancestors.contains(scope)
                    && new
                        .bases
                        .iter()
                        .all(|direct| !direct.scopes.contains(scope))
            });
            if !is_direct && !is_indirect && !base.is_private_type {
                // A template's base is mostly how it is made, and another will do as well.
                let is_replaced = old.template.is_some() && !after.is_empty();
                found.add(
                    !is_replaced,
                    Reason::about("no longer derives from", base.shown),
                );
            }
        }
        for base in after.iter().filter(|base| !base.is_private_type) {
            if !before.iter().any(|other| is_same(other, base)) {
                found.add(false, Reason::about("now derives from", base.shown));
            }
        }
    }
}

pub fn defaults(old: &Parameter, new: &Parameter, found: &mut Reasons) {
    match (old.default, new.default) {
        (Some(_), None) if !new.is_pack => {
            found.add(true, Reason::about("no default any more for", old.shown))
        }
        (None, Some(_)) => found.add(false, Reason::about("new default for", new.shown)),
        (Some(one), Some(other)) if one != other => {
            found.add(false, Reason::about("other default for", new.shown))
        }
        _ => {}
    }
}

/// The template parameters of a class, alias or variable, which users write out.
fn template(Pair { old, new, .. }: Pair, found: &mut Reasons) {
    match (&old.template, &new.template) {
        _ if old.specialises.is_some() => {}
        (Some(_), None) => found.breaking_if(true, "no longer a template"),
        (None, Some(_)) => found.breaking_if(true, "now a template"),
        (None, None) => {}
        (Some(old), Some(new)) => {
            for both in old.iter().zip_longest(new.iter()) {
                match both {
                    EitherOrBoth::Both(old, new)
                        if old.ty.meant.is_some() != new.ty.meant.is_some() =>
                    {
                        found.add(true, Reason::about("changed template parameter", old.shown));
                    }
                    EitherOrBoth::Both(old, new) => defaults(old, new, found),
                    EitherOrBoth::Left(old) => {
                        let is_absorbed = new.last().is_some_and(|last| last.is_pack);
                        found.add(
                            !is_absorbed,
                            Reason::about("lost template parameter", old.shown),
                        );
                    }
                    EitherOrBoth::Right(new) => {
                        let is_needed = new.default.is_none() && !new.is_pack;
                        found.add(
                            is_needed,
                            Reason::about("new template parameter", new.shown),
                        );
                    }
                }
            }
        }
    }
}

fn macro_(pair @ Pair { old, new, .. }: Pair, found: &mut Reasons) {
    let count = |declared: &Declared| declared.parameters.as_deref().map(<[_]>::len);
    let is_same = count(old) == count(new) && !pair.lost(Traits::VARIADIC);
    // `#define open open64` still takes whatever follows it.
    let is_wider = (new.is(Traits::VARIADIC)
        && count(old) >= count(new).map(|count| count.saturating_sub(1)))
        || (old.parameters.is_some() && new.parameters.is_none() && new.value.is_some());
    if !is_same {
        found.add(!is_wider, Reason::new("parameters changed"));
    }
    let words = if new.parameters.is_some() {
        "definition changed"
    } else {
        "value changed"
    };
    if is_same {
        value(pair, words, found);
    }
}

fn value(Pair { old, new, .. }: Pair, words: &'static str, found: &mut Reasons) {
    if old.value == new.value || tells_release(&old.word) {
        return;
    }
    found.add(
        false,
        match [old, new].map(|one| one.value.and_then(Value::number)) {
            [Some(old), Some(new)] => Reason::about(words, format!("{old} → {new}")),
            _ => Reason::new(words),
        },
    );
}

/// `constexpr` makes an array `const`, whether it says so or not.
fn only_spells_out_const(Pair { old, new, .. }: Pair) -> bool {
    let [before, after] = [old, new].map(|one| one.ty.written.as_str());
    let is_const =
        |one: &Declared| one.is(Traits::CONSTEXPR) || one.ty.written.starts_with("const ");
    is_const(old)
        && is_const(new)
        && !before.contains(['*', '&'])
        && before.trim_start_matches("const ") == after.trim_start_matches("const ")
}

/// C takes no variable for one, however constant it is.
fn is_constant_expression(variable: &Declared) -> bool {
    variable.value.is_some()
        && (variable.is(Traits::CONSTEXPR) || (is_const(&variable.ty) && !variable.is_c))
}

/// True if two symbols of different kinds are written alike where they are used.
fn is_used_alike(old: &Declared, new: &Declared) -> bool {
    let is_value = |declared: &Declared| matches!(declared.kind, Kind::Variable | Kind::Enumerator);
    match (&old.parameters, &new.parameters) {
        _ if old.kind != Kind::Macro && new.kind != Kind::Macro => is_value(old) && is_value(new),
        (Some(old), Some(new)) => old.len() == new.len(),
        (None, Some(_)) => new.kind != Kind::Macro,
        (Some(_), None) => new.kind == Kind::Macro,
        (None, None) => true,
    }
}

fn now_a(kind: Kind) -> &'static str {
    match kind.family() {
        Kind::Function => "now a function",
        Kind::Variable => "now a variable",
        Kind::Macro => "now a macro",
        Kind::Enumerator => "now an enumerator",
        Kind::Enum => "now an enum",
        Kind::Alias => "now an alias",
        Kind::Concept => "now a concept",
        _ => "now a class",
    }
}

/// Users may take the address of a whole field, and count on the values that a bit-field holds.
fn width(Pair { old, new, .. }: Pair, found: &mut Reasons) {
    match (old.width, new.width) {
        (None, Some(_)) => found.breaking_if(true, "now a bit-field"),
        (Some(_), None) => found.compatible_if(true, "no longer a bit-field"),
        (Some(old), Some(new)) => match (old.parse::<u32>(), new.parse::<u32>()) {
            (Ok(old), Ok(new)) if new < old => found.breaking_if(true, "now has fewer bits"),
            _ => found.compatible_if(old != new, "width changed"),
        },
        (None, None) => {}
    }
}
