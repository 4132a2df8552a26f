//! What a reference does with its symbol.

use super::kind::Kind;

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    serde::Serialize,
    serde::Deserialize,
    schemars::JsonSchema,
    clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum ReferenceRole {
    Call,
    /// Any use that has no other role
    #[default]
    Read,
    /// It is assigned, stepped or initialised
    Write,
    /// Its address is taken, or a function is named and not called
    Address,
    /// It is a type or a namespace
    Type,
    /// The declaration of a method that overrides it
    Override,
    /// It is named by an import, or by a list of exports
    Import,
}

impl ReferenceRole {
    pub fn word(self) -> &'static str {
        match self {
            ReferenceRole::Call => "call",
            ReferenceRole::Read => "read",
            ReferenceRole::Write => "write",
            ReferenceRole::Address => "address",
            ReferenceRole::Type => "type",
            ReferenceRole::Override => "override",
            ReferenceRole::Import => "import",
        }
    }

    /// What a use that is written in this way does with a symbol of some kind.
    pub fn of_kind(self, kind: Kind) -> ReferenceRole {
        match (self, kind) {
            (ReferenceRole::Import, _) => ReferenceRole::Import,
            (_, Kind::Namespace | Kind::Concept) => ReferenceRole::Type,
            (_, kind) if kind.is_type() => ReferenceRole::Type,
            (ReferenceRole::Read, kind) if kind.is_function() => ReferenceRole::Address,
            (role, _) => role,
        }
    }
}
