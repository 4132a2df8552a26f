//! Whether the calls that fitted an old signature fit a new one.

use itertools::Itertools;

use crate::languages::python::describe::marked_tokens;
use crate::languages::python::resolve::{Resolver, Signature, Slot};
use crate::languages::python::syntax::{ParameterKind, is_special};
use crate::model::{Class, Reason, Side, Sides, hash_tokens};

pub fn changes(resolvers: Sides<&Resolver>, signatures: Sides<&Signature>) -> Vec<(Class, Reason)> {
    let Sides { old, new } = signatures;
    // Python passes the arguments of `__getitem__` and its like by position.
    let word = resolvers.old.binding(old.owner).word;
    let by_position = is_special(&word) && !matches!(&*word, "__init__" | "__new__" | "__call__");
    let (mut changes, mut kept) = (Vec::new(), Vec::new());
    for slot in &old.slots {
        let heir = successor(signatures, slot);
        kept.extend(heir.map(|heir| heir.word));
        changes.extend(
            fate(signatures, slot, heir, by_position).map(|reason| (Class::Breaking, reason)),
        );
        if let Some(heir) = heir.filter(|heir| !heir.is_required && !slot.is_required) {
            let defaults = Sides::from_fn(|side| {
                let binding = Sides::new(slot, heir)[side].binding;
                let resolver = resolvers[side];
                hash_tokens(&marked_tokens(
                    resolver.sources,
                    binding.file,
                    resolver.binding(binding).value,
                    0,
                ))
            });
            if defaults[Side::Old] != defaults[Side::New] {
                changes.push((
                    Class::Compatible,
                    Reason::about("new default for", slot.word),
                ));
            }
        }
    }
    for slot in new.slots.iter().filter(|slot| !kept.contains(&slot.word)) {
        changes.push(if slot.is_required {
            (
                Class::Breaking,
                Reason::about("new required parameter", slot.word),
            )
        } else {
            (
                Class::Compatible,
                Reason::about("new optional parameter", slot.word),
            )
        });
    }
    changes
}

fn place(signature: &Signature, slot: &Slot) -> Option<usize> {
    signature.positional().position(|one| one.word == slot.word)
}

/// The new parameter that an old one became: that of its name, or a new one in its place.
fn successor<'s>(Sides { old, new }: Sides<&'s Signature>, slot: &Slot) -> Option<&'s Slot> {
    let is_rest = |slot: &Slot| {
        matches!(
            slot.kind,
            ParameterKind::Positions | ParameterKind::Keywords
        )
    };
    if is_rest(slot) {
        return new.slots.iter().find(|one| one.kind == slot.kind);
    }
    let namesake = new
        .slots
        .iter()
        .find(|one| one.word == slot.word && !is_rest(one));
    let is_new = |one: &&Slot| !old.slots.iter().map(|slot| slot.word).contains(&one.word);
    namesake.or_else(|| new.positional().nth(place(old, slot)?).filter(is_new))
}

/// What breaks for those who passed an old parameter.
fn fate(
    Sides { old, new }: Sides<&Signature>,
    slot: &Slot,
    heir: Option<&Slot>,
    by_position: bool,
) -> Option<Reason> {
    let word = slot.word;
    // A leading underscore tells callers not to pass it, or not by name.
    let is_private = word.starts_with('_');
    let was_named = slot.kind.takes_keyword() && !by_position && !is_private;
    let Some(heir) = heir else {
        let is_absorbed = (!slot.kind.takes_position() || new.has(ParameterKind::Positions))
            && (!was_named || new.has(ParameterKind::Keywords))
            && (slot.kind.takes_position() || slot.kind.takes_keyword());
        let is_unused = is_private && !slot.is_required;
        return (!is_absorbed && !is_unused).then(|| Reason::about("lost parameter", word));
    };
    let places = Sides::new(place(old, slot), place(new, heir));
    if heir.word != word && was_named && (heir.is_required || !new.has(ParameterKind::Keywords)) {
        Some(Reason::about(
            "replaced parameter",
            format!("{word} with {}", heir.word),
        ))
    } else if places.old.is_some() && places.new.is_none() {
        Some(Reason::about("takes only by keyword", word))
    } else if was_named && !heir.kind.takes_keyword() {
        Some(Reason::about("takes only by position", word))
    } else if places.old.is_some() && places.old != places.new {
        Some(Reason::about("moved parameter", word))
    } else if heir.is_required && !slot.is_required {
        Some(Reason::about("now requires", word))
    } else {
        None
    }
}
