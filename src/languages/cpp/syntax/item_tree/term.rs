//! Types, expressions and the names in them, and what statements do with those.

use serde::{Deserialize, Serialize};

use super::{DeclId, ScopeId, TermId};
use crate::model::Interned;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Term {
    Unknown,
    Name(NameUse),
    /// The class or enum that is defined right here.
    Declared(DeclId),
    Builtin(Interned),
    /// A number, character, `true` or `false`, with its type. `sizeof` is one with no spelling.
    Literal {
        ty: Interned,
        spelling: Interned,
    },
    String {
        character: Interned,
    },
    Null,
    Auto,
    This(ScopeId),
    Const(TermId),
    /// A pointer type, or the address of a value.
    Pointer(TermId),
    Array(TermId),
    Reference {
        to: TermId,
        rvalue: bool,
    },
    Function {
        returns: TermId,
        /// The scope that declares all of them, if their types are all there is to know.
        parameters: Option<ScopeId>,
    },
    /// `decltype(x)`.
    TypeOf(TermId),
    Pack(TermId),
    /// A temporary of this type: a cast, or `T{}`.
    Make(TermId),
    Call {
        callee: TermId,
        arguments: Vec<TermId>,
    },
    Operator {
        /// `=` stands for every assignment, and `++` for `--` too.
        symbol: Interned,
        at: u32,
        left: TermId,
        right: Option<TermId>,
    },
    /// `condition ? then : otherwise`.
    Either {
        condition: TermId,
        then: TermId,
        otherwise: TermId,
    },
    List(Vec<TermId>),
    Lambda {
        returns: Option<TermId>,
    },
    /// What a range-for takes from this range.
    Element(TermId),
    /// The nth part of an aggregate, in a structured binding or a nested initialiser.
    Part(TermId, u32),
    /// The nth parameter of the function that a name calls.
    ParameterOf(TermId, u32),
}

/// One use of a name.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NameUse {
    pub word: Interned,
    pub at: u32,
    pub scope: ScopeId,
    pub base: Base,
    pub wants: Wants,
    pub template_arguments: Option<Vec<TermId>>,
    /// The call of which this is the callee.
    pub call: Option<TermId>,
    /// The call of which this is a whole argument. A macro may give it any meaning.
    pub argument_of: Option<TermId>,
    /// The call in whose argument it is the `a` of `a` or of `a.b[1].c`.
    pub starts_argument_of: Option<TermId>,
    pub handling: Handling,
    /// What it, or its address, is assigned to or initialises.
    pub stored_in: Option<TermId>,
    /// The grammar did not see it, as with a macro in a head or a word in an attribute.
    pub is_loose: bool,
}

/// What the code right around a name does with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Handling {
    Plain,
    Assigned,
    AddressTaken,
    /// As in `(*f)(x)` and `f[i](x)`. A plain call is known by `NameUse::call`.
    CalledIndirectly,
}

/// Where a name is looked up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Base {
    Plain,
    Global,
    Qualified(TermId),
    Dot(TermId),
    Arrow(TermId),
    /// A member or base in a constructor's initialiser list.
    Initialiser,
}

/// What the grammar says that a name must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Wants {
    Anything,
    /// A type or namespace, as before `::`.
    Scope,
    /// After `struct` or `enum`.
    Tag,
    Label,
    Macro,
}

impl NameUse {
    pub fn new(word: Interned, at: u32, scope: ScopeId, base: Base) -> NameUse {
        NameUse {
            word,
            at,
            scope,
            base,
            wants: Wants::Anything,
            template_arguments: None,
            call: None,
            argument_of: None,
            starts_argument_of: None,
            handling: Handling::Plain,
            stored_in: None,
            is_loose: false,
        }
    }
}

/// Something that code does with a value, and that no term says.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Action {
    /// Where its first word stands.
    pub at: u32,
    pub kind: ActionKind,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum ActionKind {
    Assign {
        target: TermId,
        value: TermId,
    },
    /// From a function, and not from a lambda.
    Return {
        function: DeclId,
        value: Option<TermId>,
    },
    /// `block` holds the labels of one `switch`.
    Case {
        block: ScopeId,
        value: TermId,
    },
    /// `new`, with the list after the type.
    New {
        ty: TermId,
        arguments: Option<TermId>,
    },
    Delete {
        pointer: TermId,
    },
    /// An entry in a constructor's list of initialisers.
    Initialise {
        member: TermId,
        arguments: TermId,
    },
}
