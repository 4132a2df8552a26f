//! Says how programs that were compiled against the old headers fare with the new library.
//!
//! It judges the usual build alone. A declaration is matched by its name, and a function by its
//! linker name, as a loader would.

mod layouts;
mod linking;

use itertools::Itertools;

use super::conventions::tells_release;
use super::entry::entry;
use super::surface::{Declared, Surface};
use crate::languages::cpp::names::last_part;
use crate::languages::cpp::resolve::Value;
use crate::languages::cpp::syntax::Traits;
use crate::model::{ApiChange, Class, Kind, Reason, Sides};

pub fn entries(surfaces: &Sides<Surface>) -> Vec<ApiChange> {
    let olds = surfaces
        .old
        .all()
        .filter(|old| old.only.is_none() && is_compiled_in(old, &surfaces.old));
    let olds = olds.sorted_by_key(|old| (&old.version.site, &old.name));
    let judged = olds.filter_map(|old| {
        let Verdict { new, reasons } = match old.kind {
            Kind::Enumerator | Kind::Macro => constant(old, &surfaces.new)?,
            Kind::Variable if old.value.is_some() => constant(old, &surfaces.new)?,
            Kind::Field => return None,
            kind if kind.is_type() => layouts::judge(old, &surfaces.new)?,
            _ => linking::judge(old, surfaces)?,
        };
        (!reasons.is_empty()).then(|| entry(Class::Abi, reasons, Sides::new(Some(old), new)))
    });
    judged
        .unique_by(|entry| {
            (
                entry.name.clone(),
                entry.reasons.clone(),
                entry.signatures().old.map(str::to_owned),
            )
        })
        .collect()
}

/// True for what users name, and for what the functions in the headers do for them.
fn is_compiled_in(declared: &Declared, surface: &Surface) -> bool {
    let is_named = |word| surface.words_in_bodies.contains(&word);
    let is_used_inline = match declared.kind {
        Kind::Macro | Kind::Enumerator => false,
        Kind::Constructor | Kind::Destructor => is_named(last_part(&declared.scope).into()),
        _ => {
            let mut members = declared
                .body
                .into_iter()
                .flat_map(|body| surface.members(body));
            is_named(declared.word)
                || members.any(|member| member.kind == Kind::Field && is_named(member.word))
        }
    };
    !declared.is(Traits::USING)
        && !declared.is_forward()
        && (declared.is_offered() || is_used_inline)
}

/// What became of an old declaration.
struct Verdict<'s> {
    /// The one that takes its place.
    new: Option<&'s Declared>,
    /// Why programs break. None if they do not.
    reasons: Vec<Reason>,
}

/// A program holds the old value.
fn constant<'s>(old: &Declared, new: &'s Surface) -> Option<Verdict<'s>> {
    // An enumerator may have left its enum, and a macro may have become one.
    let outer = old.scope.rsplit_once("::").map_or("", |(outer, _)| outer);
    let scopes = [old.scope]
        .into_iter()
        .chain((old.kind == Kind::Enumerator).then(|| outer.into()));
    let mut namesakes = scopes.flat_map(|scope| {
        new.named(scope, old.word)
            .iter()
            .chain(new.enumerators(scope, old.word))
    });
    let new = namesakes.find(|new| new.only.is_none() && new.parameters.is_none())?;
    let reason = match (old.value?, new.value?) {
        (one, other) if one == other || old.parameters.is_some() || tells_release(&old.word) => {
            return None;
        }
        (Value::Number(old), Value::Number(new)) => {
            Reason::about("value changed", format!("{old} → {new}"))
        }
        _ if old.kind == Kind::Enumerator => {
            Reason::new("its value is written in another way, and cannot be worked out")
        }
        _ => return None,
    };
    Some(Verdict {
        new: Some(new),
        reasons: vec![reason],
    })
}
