//! One declared name.

use serde::{Deserialize, Serialize};

use super::{DeclId, ScopeId, TermId};
use crate::model::{Extent, Interned, Kind, Span};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub struct Traits: u64 {
        const DEFINITION = 1;
        const STATIC = 1 << 1;
        const EXTERN = 1 << 2;
        const EXTERN_C = 1 << 3;
        const INLINE = 1 << 4;
        const CONSTEXPR = 1 << 5;
        const VIRTUAL = 1 << 6;
        const PURE = 1 << 7;
        const OVERRIDE = 1 << 8;
        const FINAL = 1 << 9;
        const EXPLICIT = 1 << 10;
        const FRIEND = 1 << 11;
        const DELETED = 1 << 12;
        const DEFAULTED = 1 << 13;
        /// The qualifiers of a method: `const`, `&` and `&&`.
        const CONST = 1 << 14;
        const LVALUE = 1 << 15;
        const RVALUE = 1 << 16;
        /// Takes any number of further arguments.
        const VARIADIC = 1 << 17;
        const PACK = 1 << 18;
        const SCOPED = 1 << 19;
        /// `T x(y);`, which is a variable unless `y` is a type.
        const MAYBE_VARIABLE = 1 << 20;
        /// An old-style C definition.
        const OLD_STYLE = 1 << 21;
        /// `TEST(Suite, Name) { }`.
        const MACRO_HEADED = 1 << 22;
        /// Its members are the items inside its item.
        const HOLDS_ITEMS = 1 << 23;
        /// A using-declaration or using-directive: it makes names visible, and is no symbol.
        const USING = 1 << 24;
        /// A template that a `requires` clause, a macro or a default argument may rule out.
        const CONSTRAINED = 1 << 25;
        /// A type with no name of its own. Its `name`, if any, is that of the declarator after it.
        const UNNAMED = 1 << 26;
        /// An unnamed type that a typedef names.
        const TYPEDEF = 1 << 27;
        const MUTABLE = 1 << 28;
        /// It can be used before the place where it is declared, as a label can.
        const HOISTED = 1 << 29;
        /// The `this` of `void f(this S &self)`.
        const OBJECT = 1 << 30;
        /// A `volatile` method.
        const VOLATILE = 1 << 31;
        /// Constrained by something that no term stands for.
        const HIDES_CONSTRAINT = 1 << 32;
        /// The `PACKED` of `struct s { } PACKED;`, which is a variable unless it is a macro.
        const MAYBE_MACRO = 1 << 33;
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Decl {
    /// The last part of the name. Empty for an unnamed parameter.
    pub name: Interned,
    pub at: u32,
    /// Any function is a `Function` here: only the resolver knows whether `A::f` is a method.
    pub kind: Kind,
    pub traits: Traits,
    pub local: bool,
    /// The scope that it is declared in.
    pub scope: ScopeId,
    /// The innermost scope that it opens, or else `scope`.
    pub inner: ScopeId,
    pub qualifier: Option<TermId>,
    /// The declared type, a function's return type, or an alias's target.
    pub ty: Option<TermId>,
    /// The initialiser, or the default argument.
    pub value: Option<TermId>,
    pub parameters: Option<Vec<DeclId>>,
    pub template_parameters: Option<Vec<DeclId>>,
    /// The arguments of a specialisation.
    pub specialises: Option<Vec<TermId>>,
    pub bases: Vec<TermId>,
    /// A hash of the spelling that tells it from its overloads and specialisations.
    pub overload: u64,
    pub extent: Extent,
}

impl Decl {
    pub fn new(name: Interned, at: u32, kind: Kind, scope: ScopeId) -> Decl {
        let name_span = Span::new(at, at + name.len() as u32);
        Decl {
            name,
            at,
            kind,
            traits: Traits::DEFINITION,
            local: false,
            scope,
            inner: scope,
            qualifier: None,
            ty: None,
            value: None,
            parameters: None,
            template_parameters: None,
            specialises: None,
            bases: Vec::new(),
            overload: 0,
            extent: Extent {
                name: name_span,
                ..Extent::default()
            },
        }
    }

    pub fn is(&self, traits: Traits) -> bool {
        self.traits.intersects(traits)
    }

    /// False for what only helps lookup: using-declarations, unnamed types and unnamed parameters.
    pub fn is_symbol(&self) -> bool {
        !self.name.is_empty() && !self.is(Traits::USING | Traits::UNNAMED)
    }
}
