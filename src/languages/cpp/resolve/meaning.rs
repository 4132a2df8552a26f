//! A type that outlives its resolver, so that two snapshots can be compared: through aliases, with
//! whole names, and with template parameters by their place.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::model::Interned;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Meaning {
    Builtin(Interned),
    /// A class or enum by its whole name, or a name from outside, with its template arguments.
    Named(Interned, Arc<[Meaning]>),
    /// A name in a type that is not known yet.
    Member(Arc<Meaning>, Interned, Arc<[Meaning]>),
    /// A template argument that is a number.
    Literal(Interned),
    Parameter(Placeholder),
    Auto,
    Const(Arc<Meaning>),
    Pointer(Arc<Meaning>),
    Reference(Arc<Meaning>),
    RvalueReference(Arc<Meaning>),
    Pack(Arc<Meaning>),
    /// Its result and its parameters.
    Function(Arc<Meaning>, Arc<[Meaning]>),
}

/// A template parameter, whatever its name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Placeholder {
    /// It is a class template's, and not that of the function or alias itself.
    pub of_class: bool,
    pub nth: usize,
}

impl Meaning {
    pub fn constant(self) -> Meaning {
        Meaning::Const(Arc::new(self.mutable().clone()))
    }

    pub fn is_const(&self) -> bool {
        matches!(self, Meaning::Const(_))
    }

    /// Without its outermost `const`.
    pub fn mutable(&self) -> &Meaning {
        match self {
            Meaning::Const(inner) => inner,
            other => other,
        }
    }

    /// `T`, for `T` and for `const T&`.
    pub fn value(&self) -> &Meaning {
        match self {
            Meaning::Reference(to) if to.is_const() => to.mutable(),
            other => other.mutable(),
        }
    }

    /// The name of the class or enum that it is, or that it is a reference to.
    pub fn name(&self) -> Option<Interned> {
        match self {
            Meaning::Named(name, _) => Some(*name),
            Meaning::Const(inner) | Meaning::Reference(inner) | Meaning::RvalueReference(inner) => {
                inner.name()
            }
            _ => None,
        }
    }

    pub fn is_void(&self) -> bool {
        matches!(self.mutable(), Meaning::Builtin(name) if *name == "void")
    }

    /// The types that it is made of directly.
    pub fn operands(&self) -> impl Iterator<Item = &Meaning> {
        let (first, rest): (Option<&Meaning>, &[Meaning]) = match self {
            Meaning::Named(_, arguments) => (None, arguments),
            Meaning::Member(first, _, rest) | Meaning::Function(first, rest) => (Some(first), rest),
            Meaning::Const(inner)
            | Meaning::Pointer(inner)
            | Meaning::Reference(inner)
            | Meaning::RvalueReference(inner)
            | Meaning::Pack(inner) => (Some(inner), &[]),
            Meaning::Builtin(_) | Meaning::Literal(_) | Meaning::Parameter(_) | Meaning::Auto => {
                (None, &[])
            }
        };
        first.into_iter().chain(rest)
    }

    /// This type and all that it is made of.
    pub fn parts(&self) -> impl Iterator<Item = &Meaning> {
        let mut pending = SmallVec::<[_; 16]>::from_elem(self, 1);
        std::iter::from_fn(move || {
            let part = pending.pop()?;
            pending.extend(part.operands());
            Some(part)
        })
    }

    /// The same type with each part that `replace` knows replaced, innermost first.
    pub fn replaced(&self, replace: &dyn Fn(&Meaning) -> Option<Meaning>) -> Meaning {
        let one = |inner: &Meaning| Arc::new(inner.replaced(replace));
        let each = |all: &[Meaning]| all.iter().map(|one| one.replaced(replace)).collect();
        let rebuilt = match self {
            Meaning::Named(name, arguments) => Meaning::Named(*name, each(arguments)),
            Meaning::Member(of, word, arguments) => {
                Meaning::Member(one(of), *word, each(arguments))
            }
            Meaning::Function(result, parameters) => {
                Meaning::Function(one(result), each(parameters))
            }
            Meaning::Const(inner) => Meaning::Const(one(inner)),
            Meaning::Pointer(inner) => Meaning::Pointer(one(inner)),
            Meaning::Reference(inner) => Meaning::Reference(one(inner)),
            Meaning::RvalueReference(inner) => Meaning::RvalueReference(one(inner)),
            Meaning::Pack(inner) => Meaning::Pack(one(inner)),
            leaf => leaf.clone(),
        };
        replace(&rebuilt).unwrap_or(rebuilt)
    }

    /// True if the two differ at most in their `operands`.
    pub fn has_form_of(&self, other: &Meaning) -> bool {
        let is_alike = match (self, other) {
            (Meaning::Named(one, _), Meaning::Named(other, _))
            | (Meaning::Member(_, one, _), Meaning::Member(_, other, _)) => one == other,
            _ if self.operands().next().is_none() => self == other,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        };
        is_alike && self.operands().count() == other.operands().count()
    }
}
