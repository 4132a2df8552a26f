//! The kinds of symbol.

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
    schemars::JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Namespace,
    Class,
    Struct,
    Union,
    Enum,
    Enumerator,
    Function,
    Method,
    Constructor,
    Destructor,
    Field,
    Variable,
    Parameter,
    Alias,
    Concept,
    Macro,
    Label,
    TemplateParameter,
}

impl Kind {
    pub const ALL: [Kind; 18] = {
        use Kind::*;
        [
            Namespace,
            Class,
            Struct,
            Union,
            Enum,
            Enumerator,
            Function,
            Method,
            Constructor,
            Destructor,
            Field,
            Variable,
            Parameter,
            Alias,
            Concept,
            Macro,
            Label,
            TemplateParameter,
        ]
    };

    pub fn word(self) -> &'static str {
        match self {
            Kind::Namespace => "namespace",
            Kind::Class => "class",
            Kind::Struct => "struct",
            Kind::Union => "union",
            Kind::Enum => "enum",
            Kind::Enumerator => "enumerator",
            Kind::Function => "function",
            Kind::Method => "method",
            Kind::Constructor => "constructor",
            Kind::Destructor => "destructor",
            Kind::Field => "field",
            Kind::Variable => "variable",
            Kind::Parameter => "parameter",
            Kind::Alias => "alias",
            Kind::Concept => "concept",
            Kind::Macro => "macro",
            Kind::Label => "label",
            Kind::TemplateParameter => "template-parameter",
        }
    }

    pub fn is_record(self) -> bool {
        matches!(self, Kind::Class | Kind::Struct | Kind::Union)
    }

    pub fn is_tag(self) -> bool {
        self.is_record() || self == Kind::Enum
    }

    pub fn is_type(self) -> bool {
        self.is_tag() || self == Kind::Alias
    }

    pub fn is_function(self) -> bool {
        matches!(
            self,
            Kind::Function | Kind::Method | Kind::Constructor | Kind::Destructor
        )
    }

    /// One kind for all that a symbol can turn into and stay the same symbol.
    pub fn family(self) -> Kind {
        match self {
            Kind::Field | Kind::Parameter => Kind::Variable,
            kind if kind.is_record() => Kind::Class,
            kind if kind.is_function() => Kind::Function,
            kind => kind,
        }
    }
}
