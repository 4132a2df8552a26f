//! Compares how the values of a type lie in memory.

use itertools::Itertools;

use super::Verdict;
use crate::languages::cpp::api::conventions::is_filler;
use crate::languages::cpp::api::surface::{Declared, Surface};
use crate::languages::cpp::resolve::{Field, Layout};
use crate::languages::cpp::syntax::Traits;
use crate::model::Reason;

/// So many fields are named in one reason.
const NAMED: usize = 4;

pub fn judge<'s>(old: &Declared, surface: &'s Surface) -> Option<Verdict<'s>> {
    // The class that an alias stands for has an entry of its own.
    if old.body.is_none()
        && !old.targets.is_empty()
        && old.ty.meant.is_some()
        && surface
            .named(old.scope, old.word)
            .iter()
            .any(|new| new.ty.meant == old.ty.meant)
    {
        return None;
    }
    let mut namesakes = surface.named(old.scope, old.word).iter();
    let new = namesakes.find(|new| {
        new.kind.is_type()
            && new.only.is_none()
            && !new.is_forward()
            && new.specialises == old.specialises
    })?;
    let (before, after) = (old.binary.as_ref()?, new.binary.as_ref()?);
    if before.is_in_template || after.is_in_template {
        return None;
    }
    let mut reasons = data(&before.layout, &after.layout);
    reasons.extend(table(&before.layout, &after.layout, old.is(Traits::FINAL)));
    Some(Verdict {
        new: Some(new),
        reasons,
    })
}

pub fn data(old: &Layout, new: &Layout) -> Vec<Reason> {
    let unknown = old.unknown.or(new.unknown);
    let mut reasons = Vec::new();
    match unknown {
        _ if (old.size, old.align) == (new.size, new.align) => {}
        Some(name) => reasons.push(Reason::about(
            "its size may have changed, and depends on",
            name,
        )),
        None if old.size != new.size => reasons.push(Reason::about(
            "size changed",
            format!("{} → {} bytes", old.size, new.size),
        )),
        None => reasons.push(Reason::about(
            "alignment changed",
            format!("{} → {}", old.align, new.align),
        )),
    }
    let named = old
        .fields
        .iter()
        .filter(|field| !field.name.is_empty() && !is_filler(&field.name));
    // Unnamed members may repeat a name, so a field is as it was if any namesake is.
    let changed = named.filter(|field| !new.fields.contains(field));
    let pairs = changed.filter_map(|field| {
        Some((
            field,
            new.fields.iter().find(|other| other.name == field.name)?,
        ))
    });
    let (moved, kept): (Vec<_>, Vec<_>) = pairs.partition(|(old, new)| old.offset != new.offset);
    // A field may hand some of its room to new ones, as one that only keeps room does.
    let retyped = kept
        .into_iter()
        .filter(|(old, new)| old.scalar.is_some() && new.scalar.is_some())
        .collect_vec();
    for (words, fields) in [
        ("other offsets for", moved),
        ("another size or kind of value for", retyped),
    ] {
        reasons.extend((!fields.is_empty()).then(|| Reason::about(words, names(&fields))));
    }
    if old.scalar.is_some() && new.scalar.is_some() && old.scalar != new.scalar {
        reasons.push(Reason::new("now travels in other registers"));
    }
    // A larger value is passed through memory in any case.
    if old.is_passed_by_address != new.is_passed_by_address && old.size <= 16 && reasons.is_empty()
    {
        reasons.push(Reason::new("is passed to functions in another way"));
    }
    reasons
}

fn names(fields: &[(&Field, &Field)]) -> String {
    let named = fields
        .iter()
        .take(NAMED)
        .map(|(field, _)| field.name)
        .join(", ");
    match fields.len().saturating_sub(NAMED) {
        0 => named,
        more => format!("{named} and {more} more"),
    }
}

/// A call goes by a function's place in the table, and users' heirs bring tables of the old length.
fn table(old: &Layout, new: &Layout, is_final: bool) -> Option<Reason> {
    // One that only `virtual` marks may override too, as the other side shows.
    let is_own = |slot: &_| {
        [old, new]
            .iter()
            .all(|side| !side.outside_overrides.contains(slot))
    };
    let [olds, news] =
        [old, new].map(|side| side.virtuals.iter().copied().filter(is_own).collect_vec());
    let same = olds
        .iter()
        .zip(&news)
        .take_while(|(one, other)| one == other)
        .count();
    let shown = |name: &str| {
        if name == "~" {
            "the destructor".to_owned()
        } else {
            name.to_owned()
        }
    };
    match (olds.get(same), news.get(same)) {
        (Some((before, _)), Some(slot)) if !olds.contains(slot) && news.contains(&olds[same]) => {
            Some(Reason::about(
                "a virtual function was inserted:",
                format!("{}, before {}", shown(&slot.0), shown(before)),
            ))
        }
        (Some((name, _)), _) => Some(Reason::about(
            "the virtual functions differ from",
            shown(name),
        )),
        (None, Some((name, _))) if !is_final => Some(Reason::about(
            "heirs lack the new virtual function",
            shown(name),
        )),
        _ => None,
    }
}
