//! The rules of `check`, and the levels that settings can give them.

use std::collections::BTreeMap;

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
pub enum Rule {
    DanglingReference,
    CallMismatch,
    MissingDefinition,
    SignatureMismatch,
    BrokenOverride,
    DuplicateDefinition,
    DanglingInclude,
    NewlyUnreferenced,
    UnreadFile,
}

impl Rule {
    pub fn word(self) -> &'static str {
        match self {
            Rule::DanglingReference => "dangling-reference",
            Rule::CallMismatch => "call-mismatch",
            Rule::MissingDefinition => "missing-definition",
            Rule::SignatureMismatch => "signature-mismatch",
            Rule::BrokenOverride => "broken-override",
            Rule::DuplicateDefinition => "duplicate-definition",
            Rule::DanglingInclude => "dangling-include",
            Rule::NewlyUnreferenced => "newly-unreferenced",
            Rule::UnreadFile => "unread-file",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, schemars::JsonSchema)]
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

pub type Levels = BTreeMap<Rule, Level>;
