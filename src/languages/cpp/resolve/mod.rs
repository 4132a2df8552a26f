//! Says what each use of a name means, and how sure that is.
//!
//! A [`Resolver`] sees what a compiler would see when it compiles one file: that file and all that
//! it includes, with every `#if` branch at once.

mod answer;
mod arena;
mod budget;
mod by_name;
mod calls;
mod constants;
mod conversions;
mod deduction;
mod directives;
mod entity;
mod exact;
mod found;
mod hierarchy;
mod identity;
mod layout;
mod lookup;
mod meaning;
mod members;
mod memo;
mod mentions;
mod mismatch;
mod namespaces;
mod overloads;
mod parents;
mod redeclarations;
mod roles;
mod sight;
pub mod spelling;
mod substitution;
mod template_arguments;
mod templates;
mod terms;
mod type_traits;
mod types;
mod unification;
mod unnamed_calls;
mod user_conversions;
mod usual_build;
mod values;

pub use answer::Answer;
pub use by_name::find_by_name;
pub use entity::{Entity, Key, Unit};
pub use found::{Found, Hit};
pub use layout::{Field, Layout};
pub use meaning::{Meaning, Placeholder};
pub use mentions::{Mentions, Use};
pub use namespaces::namespaces_around;
pub use parents::Parent;
pub use sight::{Reach, Sight};
pub use types::{Truth, Ty};
pub use values::Value;

use std::cell::{Cell, OnceCell};

use rustc_hash::FxHashSet;

use super::preprocess::{CppProgram, Part};
use super::syntax::{Syntax, TermId};
use crate::model::FileId;
use arena::Arena;
use budget::Budget;
use directives::Directives;
use identity::Identity;
use members::ClassMemos;
use memo::{Memo, once};
use namespaces::NamespaceMemos;
use redeclarations::CrowdMemo;
use types::{Env, hash_of_env};
use usual_build::UsualMacros;

pub struct Resolver<'a> {
    pub program: &'a CppProgram,
    pub sight: Sight<'a>,
    file: FileId,
    arena: &'a Arena,
    budget: Budget,
    terms: TermMemo<'a>,
    bound_lookups: BoundMemo<Found<'a>>,
    bound_types: BoundMemo<Ty<'a>>,
    usual_macros: UsualMacros<'a>,
    usual_files: OnceCell<FxHashSet<FileId>>,
    classes: ClassMemos<'a>,
    namespaces: NamespaceMemos<'a>,
    directives: Directives<'a>,
    crowds: CrowdMemo<'a>,
    identities: Memo<Key, Identity<'a>>,
}

/// Runs `work` with a resolver for one file.
pub fn with_resolver<T>(
    program: &CppProgram,
    file: FileId,
    work: impl for<'a> FnOnce(&Resolver<'a>) -> T,
) -> T {
    work(&Resolver {
        program,
        sight: Sight::new(program, file),
        file,
        arena: &Arena::default(),
        budget: Budget::default(),
        terms: Memo::default(),
        bound_lookups: Memo::default(),
        bound_types: Memo::default(),
        usual_macros: Memo::default(),
        usual_files: OnceCell::new(),
        classes: ClassMemos::default(),
        namespaces: NamespaceMemos::default(),
        directives: Directives::new(),
        crowds: Memo::default(),
        identities: Memo::default(),
    })
}

/// What has been worked out about each term of an item, outside any template's bindings.
type TermMemo<'a> = Memo<(*const Syntax, *const Part), &'a [KnownTerm<'a>]>;

/// The same under bindings, by their hash.
type BoundMemo<T> = Memo<(*const Syntax, *const Part, TermId, u64), T>;

#[derive(Default)]
struct KnownTerm<'a> {
    found: Cell<Option<Found<'a>>>,
    ty: Cell<Option<Ty<'a>>>,
}

impl<'a> Resolver<'a> {
    fn remembered_lookup(
        &self,
        unit: Unit<'a>,
        term: TermId,
        env: Env<'a>,
        look: impl FnOnce() -> Found<'a>,
    ) -> Found<'a> {
        if env.is_empty() {
            return once(&self.known(unit, term).found, || self.budget.afresh(look));
        }
        self.budget
            .remember(&self.bound_lookups, bound_key(unit, term, env), look)
    }

    fn remembered_type(
        &self,
        unit: Unit<'a>,
        term: TermId,
        env: Env<'a>,
        work_out: impl FnOnce() -> Ty<'a>,
    ) -> Ty<'a> {
        if env.is_empty() {
            return once(&self.known(unit, term).ty, || self.budget.afresh(work_out));
        }
        self.budget
            .remember(&self.bound_types, bound_key(unit, term, env), work_out)
    }

    fn known(&self, unit: Unit<'a>, term: TermId) -> &'a KnownTerm<'a> {
        let blank = || {
            &*self
                .arena
                .values
                .alloc_slice_fill_default(unit.syntax.terms.len())
        };
        &self.terms.get_or((unit.syntax, unit.item.part), blank)[term as usize]
    }
}

fn bound_key(unit: Unit, term: TermId, env: Env) -> (*const Syntax, *const Part, TermId, u64) {
    (unit.syntax, unit.item.part, term, hash_of_env(env))
}
