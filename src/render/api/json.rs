//! The JSON document of `api`.

use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;

use crate::model::{ApiChange, Audit, Bump, Class, Sides, Site};
use crate::render::document::{document, is_false};

#[derive(Serialize, JsonSchema)]
pub struct Api<'r> {
    #[schemars(extend("enum" = [Bump::Patch, Bump::Minor, Bump::Major].map(Bump::word)))]
    bump: &'static str,
    entries: Vec<Entry<'r>>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "ApiChange")]
struct Entry<'r> {
    name: &'r str,
    /// A symbol's kind, or `header`.
    kind: &'static str,
    #[schemars(extend("enum" = Class::ALL.map(Class::word)))]
    class: &'static str,
    reason: String,
    old: Option<&'r Site>,
    new: Option<&'r Site>,
    old_signature: Option<&'r str>,
    new_signature: Option<&'r str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    members: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'r str>,
    #[serde(skip_serializing_if = "is_false")]
    generated: bool,
    #[serde(skip_serializing_if = "is_false")]
    accepted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    commit: Option<&'r str>,
}

impl Api<'_> {
    pub fn of(report: &Audit) -> Api<'_> {
        Api {
            bump: report.bump().word(),
            entries: report.entries.iter().map(entry).collect(),
        }
    }
}

pub fn json(report: &Audit) -> String {
    document(Api::of(report), &report.skipped)
}

fn entry(entry: &ApiChange) -> Entry<'_> {
    let Sides { old, new } = entry
        .versions
        .as_ref()
        .map(|version| version.as_ref().map(|version| &version.site));
    let Sides {
        old: old_signature,
        new: new_signature,
    } = entry.signatures();
    Entry {
        name: &entry.name,
        kind: entry.kind_word(),
        class: entry.class.word(),
        reason: entry.reasons.iter().join("; "),
        old,
        new,
        old_signature,
        new_signature,
        members: Some(entry.members).filter(|&count| count > 0),
        note: entry.note.as_deref(),
        generated: entry.generator.is_some(),
        accepted: entry.accepted,
        commit: entry.commit.as_ref().map(|commit| commit.id.as_str()),
    }
}
