//! Types, as far as lookup needs them.

use std::hash::{BuildHasher, Hash, Hasher};

use super::entity::{Entity, Key};
use crate::model::Interned;

/// The meaning of a type, or the type of a value. An lvalue has a reference type.
#[derive(Clone, Copy, Hash)]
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
    /// Only templates tell it from a pointer, which `bare` makes of it.
    Array(&'a Ty<'a>),
    Const(&'a Ty<'a>),
    Reference(&'a Ty<'a>, Category),
    /// Anything that can be called, by what it returns.
    Function(&'a Ty<'a>),
    /// An argument in braces, by the types of its entries.
    Braces(&'a [Ty<'a>]),
    /// A template argument that is a number.
    Value(i64),
    /// What a parameter pack is bound to.
    Pack(&'a [Ty<'a>]),
    /// In a list of arguments, an unknown number of this pattern.
    Expansion(&'a Ty<'a>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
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
    /// It has no list of arguments, not even an empty one.
    pub is_bare: bool,
    /// Stands for the class and its bindings.
    pub hash: u64,
}

impl<'a> Instance<'a> {
    pub fn new(entity: Entity<'a>, arguments: &'a [Ty<'a>], env: Env<'a>) -> Instance<'a> {
        let may_be_empty = entity.decl().specialises.is_none() && entity.has_template_pack();
        Instance {
            entity,
            arguments,
            env,
            is_bare: arguments.is_empty() && !may_be_empty,
            hash: hash_of((entity.key(), arguments, env)),
        }
    }

    /// A class as its own members see it, with its parameters bound in `env` or not at all.
    pub fn from_inside(entity: Entity<'a>, env: Env<'a>) -> Instance<'a> {
        Instance {
            entity,
            arguments: &[],
            env,
            is_bare: true,
            hash: 0,
        }
    }
}

impl Hash for Instance<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.hash.hash(hasher);
    }
}

pub fn hash_of_env(env: Env) -> u64 {
    hash_of(env)
}

/// Equal hashes are taken for equal values, for which FxHash mixes too little.
fn hash_of(value: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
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

impl Truth {
    /// The least of some answers. It stops at the first "no".
    pub fn all(answers: impl IntoIterator<Item = Truth>) -> Truth {
        let mut least = Truth::Yes;
        for answer in answers {
            least = least.min(answer);
            if least == Truth::No {
                break;
            }
        }
        least
    }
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
            Ty::Array(element) => Ty::Pointer(element),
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

    /// False if it may turn out to be any type.
    pub fn is_known(self) -> bool {
        !matches!(
            self.bare(),
            Ty::Unknown | Ty::Parameter(_) | Ty::Outside(_) | Ty::Expansion(_)
        )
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
                | Ty::Array(inner)
                | Ty::Expansion(inner)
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
