//! One declaration that a header offers, in terms that outlive its resolver.

use std::sync::Arc;

use crate::languages::cpp::resolve::{Layout, Meaning, Value};
use crate::languages::cpp::syntax::{Access, Traits};
use crate::model::{ApiVersion, FileId, Interned, Kind, SymbolId};

/// The words under which constructors and destructors are filed, whatever their class is called.
pub const CONSTRUCTOR: &str = "(constructor)";
pub const DESTRUCTOR: &str = "(destructor)";

/// What tells apart two overloads with the same parameters.
pub const OVERLOADING: Traits = Traits::CONST
    .union(Traits::LVALUE)
    .union(Traits::RVALUE)
    .union(Traits::VARIADIC);

/// A namespace's name, or a class's with the arguments of any specialisations in it.
pub type Scope = Interned;

pub struct Declared {
    pub name: Interned,
    pub scope: Scope,
    pub word: Interned,
    pub kind: Kind,
    pub traits: Traits,
    pub is_noexcept: bool,
    pub access: Access,
    /// Its header, its name and all that is around it are public. Its own access may not be.
    pub is_exposed: bool,
    /// It would be exposed, if its header were public.
    pub is_internal: bool,
    /// Its own name, or that of the macro that makes it, is private.
    pub has_private_name: bool,
    /// A parameter's class is in a private namespace, so only the library has an argument for it.
    pub takes_private_type: bool,
    /// What must hold for a build to have it. `None` if the usual build does.
    pub only: Option<Interned>,
    pub is_c: bool,
    /// `None` unless compiled programs are judged.
    pub binary: Option<Box<Binary>>,
    pub in_namespace: bool,
    pub is_qualified: bool,
    pub file: FileId,
    pub version: ApiVersion,
    pub generator: Option<Interned>,
    /// What its deprecation says, which may be nothing.
    pub deprecation: Option<Interned>,
    /// The declared type, a function's return type, or an alias's target.
    pub ty: Type,
    /// How a bit-field's width is written.
    pub width: Option<Interned>,
    /// What its initialiser or replacement text comes to. An enumerator may have one by its place.
    pub value: Option<Value>,
    /// Its value is written with no name in it.
    pub is_literal: bool,
    pub parameters: Option<Arc<[Parameter]>>,
    pub template: Option<Arc<[Parameter]>>,
    /// The arguments of a specialisation.
    pub specialises: Option<Interned>,
    pub bases: Box<[BaseClass]>,
    /// The scope of the members in its own braces.
    pub body: Option<Scope>,
    /// The classes that an alias stands for, or the scopes from which a using-declaration takes its
    /// name.
    pub targets: Box<[Scope]>,
}

/// What a compiled program knows of a declaration.
pub struct Binary {
    pub id: SymbolId,
    /// That of a class, of a variable, or of a function's result.
    pub layout: Layout,
    pub parameters: Vec<Layout>,
    /// Its linker name is its plain word.
    pub is_extern_c: bool,
    pub inline_namespaces: Interned,
    /// Its class is a template, so the library holds no code for it.
    pub is_in_template: bool,
    /// It, or its class, is marked to be visible outside a shared library.
    pub is_exported: bool,
    pub calling_convention: Option<Interned>,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Type {
    /// With a space between its parts.
    pub written: Interned,
    pub meant: Option<Arc<Meaning>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Parameter {
    /// As it is written, without its default.
    pub shown: Interned,
    pub ty: Type,
    pub default: Option<Interned>,
    pub is_pack: bool,
}

pub struct BaseClass {
    pub shown: Interned,
    pub ty: Type,
    pub access: Access,
    /// Users cannot name it, so only the members that it brings matter.
    pub is_private_type: bool,
    /// Empty if it is outside the snapshot.
    pub scopes: Vec<Scope>,
}

impl Declared {
    pub fn is(&self, traits: Traits) -> bool {
        self.traits.intersects(traits)
    }

    /// True if users may rely on it. A forward declaration offers nothing.
    pub fn is_offered(&self) -> bool {
        self.is_exposed && self.is_usable() && !self.is_forward()
    }

    pub fn is_usable(&self) -> bool {
        // Users override a private virtual function, though they cannot call it.
        let is_hook = self.kind == Kind::Method
            && self.is(Traits::VIRTUAL)
            && !self.is(Traits::OVERRIDE | Traits::FINAL);
        (self.access != Access::Private || is_hook) && !self.is(Traits::DELETED)
    }

    pub fn is_forward(&self) -> bool {
        self.kind.is_tag() && self.body.is_none()
    }

    pub fn is_virtual(&self) -> bool {
        self.is(Traits::VIRTUAL | Traits::OVERRIDE | Traits::PURE)
    }

    pub fn parameters(&self) -> &[Parameter] {
        self.parameters.as_deref().unwrap_or_default()
    }

    /// The fewest and the most arguments of a call.
    pub fn arity(&self) -> std::ops::RangeInclusive<usize> {
        let parameters = self.parameters();
        let needed = parameters
            .iter()
            .filter(|own| own.default.is_none() && !own.is_pack);
        let is_open = self.is(Traits::VARIADIC) || parameters.iter().any(|own| own.is_pack);
        needed.count()..=if is_open {
            usize::MAX
        } else {
            parameters.len()
        }
    }

    pub fn is_enum(&self) -> bool {
        self.kind == Kind::Enum || (self.body.is_some() && self.ty.written.starts_with("enum"))
    }

    /// True if a later declaration in the same header is of the same function or class.
    pub(super) fn is_repeated_by(&self, later: &Declared) -> bool {
        let qualifiers = OVERLOADING | Traits::DELETED;
        let types = |declared: &Declared| {
            declared
                .parameters()
                .iter()
                .map(|own| own.ty.written)
                .collect::<Vec<_>>()
        };
        let is_same_function = || {
            self.kind.is_function()
                && self.traits & qualifiers == later.traits & qualifiers
                && (self.ty.written, self.access) == (later.ty.written, later.access)
                && self.template.is_some() == later.template.is_some()
                && types(self) == types(later)
        };
        (self.file, self.kind.family(), self.specialises)
            == (later.file, later.kind.family(), later.specialises)
            && (self.is_forward() || later.is_forward() || is_same_function())
    }

    /// Defaults and attributes add up over the declarations of one symbol.
    pub(super) fn absorb(&mut self, mut other: Declared) {
        if self.is_forward() && !other.is_forward() {
            std::mem::swap(self, &mut other);
        }
        self.only = self.only.filter(|_| other.only.is_some());
        self.traits |= other.traits & (Traits::DEFINITION | Traits::INLINE);
        self.deprecation = self.deprecation.or(other.deprecation);
        for (own, theirs) in [
            (&mut self.parameters, other.parameters),
            (&mut self.template, other.template),
        ] {
            if let (Some(own), Some(theirs)) = (own, theirs)
                && theirs.iter().any(|parameter| parameter.default.is_some())
            {
                for (own, theirs) in Arc::make_mut(own).iter_mut().zip(theirs.iter()) {
                    own.default = own.default.or(theirs.default);
                }
            }
        }
    }
}
