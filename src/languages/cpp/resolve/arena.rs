//! Holds what a resolver works out, for as long as its answers are in use.

use bumpalo::Bump;

use super::entity::{Entity, Key};
use super::types::{Category, Env, Instance, Ty, bound};
use crate::languages::cpp::preprocess::Part;
use crate::languages::cpp::syntax::Syntax;

#[derive(Default)]
pub struct Arena {
    pub values: Bump,
    pub bodies: typed_arena::Arena<Syntax>,
    pub parts: typed_arena::Arena<Part>,
}

impl Arena {
    pub fn keep<T: Copy>(&self, values: &[T]) -> &[T] {
        self.values.alloc_slice_copy(values)
    }

    pub fn boxed<T: Copy>(&self, value: T) -> &T {
        self.values.alloc(value)
    }

    pub fn constant<'a>(&'a self, ty: Ty<'a>) -> Ty<'a> {
        match ty {
            Ty::Const(_) | Ty::Reference(..) | Ty::Unknown => ty,
            Ty::Array(element) => Ty::Array(self.boxed(self.constant(*element))),
            _ => Ty::Const(self.boxed(ty)),
        }
    }

    pub fn pointer<'a>(&'a self, ty: Ty<'a>) -> Ty<'a> {
        Ty::Pointer(self.boxed(ty.unreferenced()))
    }

    pub fn reference<'a>(&'a self, ty: Ty<'a>, category: Category) -> Ty<'a> {
        match ty {
            Ty::Unknown | Ty::Reference(_, Category::Lvalue) => ty,
            _ => Ty::Reference(self.boxed(ty.unreferenced()), category),
        }
    }

    pub fn lvalue<'a>(&'a self, ty: Ty<'a>) -> Ty<'a> {
        self.reference(ty, Category::Lvalue)
    }

    pub fn tag<'a>(&'a self, entity: Entity<'a>, arguments: &'a [Ty<'a>], env: Env<'a>) -> Ty<'a> {
        Ty::Tag(self.boxed(Instance::new(entity, arguments, env)))
    }

    pub fn extended<'a>(&'a self, env: Env<'a>, more: &[(Key, Ty<'a>)]) -> Env<'a> {
        let kept = env.iter().filter(|(key, _)| bound(more, *key).is_none());
        if more.is_empty() {
            env
        } else {
            self.keep(&kept.chain(more).copied().collect::<Vec<_>>())
        }
    }
}
