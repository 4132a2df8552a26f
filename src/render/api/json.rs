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
    /// Only with `--abi`: whether programs that were compiled against the old release break.
    #[serde(skip_serializing_if = "Option::is_none")]
    soname_must_change: Option<bool>,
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
    /// Those members, as users write them.
    #[serde(skip_serializing_if = "<[String]>::is_empty")]
    member_names: &'r [String],
    /// Which builds it holds for, if not a plain one on 64-bit Linux.
    #[serde(skip_serializing_if = "Option::is_none")]
    only: Option<&'r str>,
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
    pub fn of<'r>(report: &'r Audit, classes: &[Class]) -> Api<'r> {
        Api {
            bump: report.bump().word(),
            soname_must_change: report.breaks_binaries,
            entries: classes
                .iter()
                .flat_map(|&class| report.of(class))
                .map(entry)
                .collect(),
        }
    }
}

pub fn json(report: &Audit, classes: &[Class]) -> String {
    document(Api::of(report, classes), &report.skipped)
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
        members: Some(entry.members.len()).filter(|&count| count > 0),
        member_names: &entry.members,
        only: entry.only.as_deref(),
        note: entry.note.as_deref(),
        generated: entry.generator.is_some(),
        accepted: entry.accepted,
        commit: entry.commit.as_ref().map(|commit| commit.id.as_str()),
    }
}
