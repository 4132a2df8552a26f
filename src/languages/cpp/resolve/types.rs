//! Types, as far as lookup needs them.

use super::Resolver;
use super::entity::{Entity, Key};
use crate::model::Interned;

/// The meaning of a type, or the type of a value. An lvalue has a reference type.
#[derive(Clone, Copy)]
pub enum Ty<'a> {
    Unknown,
    /// A template parameter that nothing binds.
    Parameter(Key),
    /// A name that the snapshot does not declare.
    Outside(Interned),
    Namespace(Interned),
    Builtin(Interned),
    /// A literal: its built-in type and its spelling.
    Constant(Interned, Interned),
    Null,
    Tag(&'a Instance<'a>),
    Pointer(&'a Ty<'a>),
    Const(&'a Ty<'a>),
    Reference(&'a Ty<'a>, Category),
    /// Anything that can be called, by what it returns.
    Function(&'a Ty<'a>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Category {
    Lvalue,
    Rvalue,
}

/// A class or enum with its template arguments.
#[derive(Clone, Copy)]
pub struct Instance<'a> {
    pub entity: Entity<'a>,
    pub arguments: &'a [Ty<'a>],
    /// The bindings of the templates around it.
    pub env: Env<'a>,
}

/// What template and macro parameters stand for. A later binding hides an earlier one.
pub type Env<'a> = &'a [(Key, Ty<'a>)];

pub fn bound<'a>(env: &[(Key, Ty<'a>)], parameter: Key) -> Option<Ty<'a>> {
    env.iter()
        .rev()
        .find(|(key, _)| *key == parameter)
        .map(|&(_, ty)| ty)
}

/// An answer that missing knowledge can leave open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Truth {
    No,
    Maybe,
    Yes,
}

impl From<bool> for Truth {
    fn from(holds: bool) -> Truth {
        if holds { Truth::Yes } else { Truth::No }
    }
}

impl<'a> Ty<'a> {
    pub fn builtin(name: &str) -> Ty<'a> {
        Ty::Builtin(Interned::new(name))
    }

    pub fn unreferenced(self) -> Ty<'a> {
        match self {
            Ty::Reference(inner, _) => *inner,
            other => other,
        }
    }

    /// Without reference and top-level `const`.
    pub fn bare(self) -> Ty<'a> {
        match self.unreferenced() {
            Ty::Const(inner) => *inner,
            other => other,
        }
    }

    /// The type of a variable that is initialised with this.
    pub fn decayed(self) -> Ty<'a> {
        match self.bare() {
            Ty::Constant(ty, _) => Ty::Builtin(ty),
            other => other,
        }
    }

    pub fn is_builtin(self) -> bool {
        matches!(self, Ty::Builtin(_))
    }

    pub fn is_void(self) -> bool {
        matches!(self.bare(), Ty::Builtin(name) if name == "void")
    }

    pub fn is_const(self) -> bool {
        matches!(self.unreferenced(), Ty::Const(_))
    }

    pub fn is_lvalue(self) -> bool {
        matches!(self, Ty::Reference(_, Category::Lvalue))
    }

    pub fn is_dependent(self) -> bool {
        self.mentions(&|ty| matches!(ty, Ty::Parameter(_)))
    }

    pub fn mentions(self, is_wanted: &dyn Fn(Ty) -> bool) -> bool {
        // Types share their parts, so a small one can stand for a huge tree.
        self.parts().take(256).any(is_wanted)
    }

    /// This type and those that it is made of.
    pub fn parts(self) -> impl Iterator<Item = Ty<'a>> {
        let mut pending = smallvec::SmallVec::<[Ty<'a>; 8]>::from_elem(self, 1);
        std::iter::from_fn(move || {
            let ty = pending.pop()?;
            match ty {
                Ty::Pointer(inner)
                | Ty::Const(inner)
                | Ty::Reference(inner, _)
                | Ty::Function(inner) => pending.push(*inner),
                Ty::Tag(instance) => pending.extend_from_slice(instance.arguments),
                _ => {}
            }
            Some(ty)
        })
    }
}

impl<'a> Resolver<'a> {
    pub fn same(&self, one: Ty<'a>, other: Ty<'a>) -> Truth {
        self.unify(one, other, &[], &mut Vec::new())
    }

    pub fn is_same_tag(&self, one: Entity<'a>, other: Entity<'a>) -> bool {
        one.key() == other.key()
            || (one.decl().name == other.decl().name
                && self.symbol(one).linkage == self.symbol(other).linkage)
    }

    /// Matches a type against a pattern, binding the pattern's `free` parameters.
    pub(super) fn unify(
        &self,
        pattern: Ty<'a>,
        actual: Ty<'a>,
        free: &[Key],
        bindings: &mut Vec<(Key, Ty<'a>)>,
    ) -> Truth {
        self.budget
            .bounded(Truth::Maybe, || match (pattern, actual) {
                (Ty::Parameter(key), _) if free.contains(&key) => match bound(bindings, key) {
                    Some(Ty::Unknown) | None => {
                        bindings.push((key, actual));
                        Truth::Yes
                    }
                    Some(earlier) => self.same(earlier, actual),
                },
                (Ty::Parameter(one), Ty::Parameter(other)) if one == other => Truth::Yes,
                (Ty::Outside(one), Ty::Outside(other)) if one == other => Truth::Yes,
                (Ty::Const(_) | Ty::Reference(..), Ty::Outside(_)) => Truth::No,
                (Ty::Tag(tag), Ty::Outside(_)) | (Ty::Outside(_), Ty::Tag(tag))
                    if !tag.entity.is_builtin() =>
                {
                    Truth::No
                }
                (Ty::Unknown | Ty::Parameter(_) | Ty::Outside(_), _)
                | (_, Ty::Unknown | Ty::Parameter(_) | Ty::Outside(_)) => Truth::Maybe,
                (Ty::Constant(_, one), Ty::Constant(_, other))
                    if !one.is_empty() && !other.is_empty() =>
                {
                    Truth::from(one == other)
                }
                (Ty::Constant(..), _) | (_, Ty::Constant(..)) => Truth::Maybe,
                (Ty::Builtin(one), Ty::Builtin(other)) => Truth::from(one == other),
                (Ty::Null, Ty::Null) => Truth::Yes,
                (Ty::Pointer(one), Ty::Pointer(other))
                | (Ty::Const(one), Ty::Const(other))
                | (Ty::Function(one), Ty::Function(other)) => {
                    self.unify(*one, *other, free, bindings)
                }
                (Ty::Reference(one, a), Ty::Reference(other, b)) if a == b => {
                    self.unify(*one, *other, free, bindings)
                }
                (Ty::Tag(one), Ty::Tag(other)) if self.is_same_tag(one.entity, other.entity) => {
                    let arguments = one.arguments.iter().zip(other.arguments);
                    arguments
                        .map(|(&one, &other)| self.unify(one, other, free, bindings))
                        .min()
                        .unwrap_or(Truth::Yes)
                }
                _ => Truth::No,
            })
    }
}
