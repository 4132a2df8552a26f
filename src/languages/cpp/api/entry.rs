//! Makes the entry for a declaration.

use super::surface::Declared;
use crate::languages::cpp::names::{parts, qualified_name};
use crate::model::{ApiChange, Class, Kind, Reason, Sides};

pub fn entry(class: Class, reasons: Vec<Reason>, sides: Sides<Option<&Declared>>) -> ApiChange {
    let named = sides.old.unwrap_or_else(|| sides.latest());
    let versions = sides.map(|side| side.map(|declared| declared.version.clone()));
    ApiChange {
        reasons,
        generator: named.generator.map(|name| name.to_string()),
        only: named.only.map(|condition| format!("where {condition}")),
        spelled: spelled(named),
        ..ApiChange::new(
            qualified_name(&named.name),
            Some(named.kind),
            class,
            versions,
        )
    }
}

/// A name as its users write it. C has no `::`.
pub fn spelled(declared: &Declared) -> String {
    match declared.kind {
        _ if !declared.is_c => declared.name.to_string(),
        Kind::Field => parts(&declared.scope)
            .into_iter()
            .chain([&*declared.word])
            .collect::<Vec<_>>()
            .join("."),
        _ => declared.word.to_string(),
    }
}
