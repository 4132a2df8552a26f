//! The rules of `check`, and the levels that settings can give them.

use std::collections::BTreeMap;
use std::hash::Hash;

use serde::{Deserialize, Serialize};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    clap::ValueEnum,
    schemars::JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "Rule")]
pub enum RuleName {
    DanglingReference,
    CallMismatch,
    MissingDefinition,
    SignatureMismatch,
    BrokenOverride,
    DuplicateDefinition,
    DanglingInclude,
    BrokenSyntax,
    MissingInclude,
    UndeclaredName,
    Redeclaration,
    TypeMismatch,
    InaccessibleMember,
    AbstractClass,
    MergeConflict,
    EditedOnBothSides,
    NewlyUnreferenced,
    UnreadFile,
}

impl RuleName {
    pub fn word(self) -> &'static str {
        match self {
            RuleName::DanglingReference => "dangling-reference",
            RuleName::CallMismatch => "call-mismatch",
            RuleName::MissingDefinition => "missing-definition",
            RuleName::SignatureMismatch => "signature-mismatch",
            RuleName::BrokenOverride => "broken-override",
            RuleName::DuplicateDefinition => "duplicate-definition",
            RuleName::DanglingInclude => "dangling-include",
            RuleName::BrokenSyntax => "broken-syntax",
            RuleName::MissingInclude => "missing-include",
            RuleName::UndeclaredName => "undeclared-name",
            RuleName::Redeclaration => "redeclaration",
            RuleName::TypeMismatch => "type-mismatch",
            RuleName::InaccessibleMember => "inaccessible-member",
            RuleName::AbstractClass => "abstract-class",
            RuleName::MergeConflict => "merge-conflict",
            RuleName::EditedOnBothSides => "edited-on-both-sides",
            RuleName::NewlyUnreferenced => "newly-unreferenced",
            RuleName::UnreadFile => "unread-file",
        }
    }
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    schemars::JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// Only settings have this level. No finding does.
    Off,
    Note,
    Warning,
    Error,
}

impl Level {
    pub fn word(self) -> &'static str {
        match self {
            Level::Off => "off",
            Level::Note => "note",
            Level::Warning => "warning",
            Level::Error => "error",
        }
    }
}

pub type Levels = BTreeMap<RuleName, Level>;
