//! Says what each use of a name means, and how sure that is.
//!
//! A [`Resolver`] sees what a compiler would see when it compiles one file: that file and all that
//! it includes, with every `#if` branch at once.

mod answer;
mod by_name;
mod conversions;
mod directives;
mod entity;
mod faults;
mod hierarchy;
mod identity;
mod lookup;
mod members;
mod namespaces;
mod occurrences;
mod overloads;
mod redeclarations;
pub mod spelling;
mod templates;
mod terms;
mod types;

use std::cell::{Cell, OnceCell, RefCell};
use std::hash::Hash;

use bumpalo::Bump;
use rustc_hash::FxHashMap;

pub use answer::{Answer, Certainty};
pub use entity::{Entity, Parent, Unit};
pub use identity::{Symbol, SymbolId};
pub use occurrences::{Occurrences, Use};

use crate::index::{FileId, Index, Part};
use crate::lang::{Interned, Syntax, TermId, Wants};
use entity::Key;
use lookup::Found;
pub use types::Truth;
use types::Ty;

/// Cyclic aliases, bases and templates run into one of these, and the answer is "unknown".
const MAX_DEPTH: u32 = 200;
const MAX_STEPS: u32 = 10_000;
const MAX_SELF_DERIVATIONS: usize = 3;

/// Holds what a resolver works out, for as long as its answers are in use.
#[derive(Default)]
struct Arena {
    values: Bump,
    bodies: typed_arena::Arena<Syntax>,
}

pub struct Resolver<'a> {
    pub index: &'a Index,
    file: FileId,
    arena: &'a Arena,
    /// The name of using-directives, interned once.
    using_namespace: Interned,
    depth: Cell<u32>,
    steps: Cell<u32>,
    /// The classes whose bases are being searched.
    climbing: RefCell<Vec<Key>>,
    visible: OnceCell<&'a [FileId]>,
    visible_from_hosts: OnceCell<&'a [FileId]>,
    directives: RefCell<Option<directives::Directives<'a>>>,
    terms: Memo<(*const Syntax, *const Part), &'a [Known<'a>]>,
    members: Memo<(Key, Interned, Wants, members::Bases), Found<'a>>,
    placed: Memo<(Interned, Reach), namespaces::Placed<'a>>,
    homes: Memo<(Interned, Reach), &'a [Interned]>,
    in_namespace: Memo<(Interned, Interned, Reach), &'a [Entity<'a>]>,
    in_class: Memo<(Key, Interned), &'a [Entity<'a>]>,
    crowds: Memo<(*const Entity<'a>, redeclarations::Mark), redeclarations::Crowd<'a>>,
    bases: Memo<Key, &'a [Ty<'a>]>,
    definitions: Memo<Key, &'a [Entity<'a>]>,
    symbols: Memo<Key, Symbol<'a>>,
    declarer_counts: Memo<Interned, usize>,
    inherits_virtual: Memo<Key, bool>,
    optional_headers: OnceCell<Vec<FileId>>,
}

/// What has been worked out about one term, outside any template's bindings.
#[derive(Default)]
struct Known<'a> {
    found: Cell<Option<Found<'a>>>,
    ty: Cell<Option<Ty<'a>>>,
}

fn once<T: Copy>(cell: &Cell<Option<T>>, work_out: impl FnOnce() -> T) -> T {
    let value = cell.get().unwrap_or_else(work_out);
    cell.set(Some(value));
    value
}

/// How far a lookup looks.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Reach {
    /// What is declared before the use, in the file or in what it includes.
    Strict,
    /// Also what is declared later, or by a file that includes this header.
    Lenient,
}

struct Memo<K, V>(RefCell<FxHashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Memo(RefCell::default())
    }
}

impl<K: Hash + Eq, V: Copy> Memo<K, V> {
    fn get_or(&self, key: K, work_out: impl FnOnce() -> V) -> V {
        if let Some(&known) = self.0.borrow().get(&key) {
            return known;
        }
        let value = work_out();
        self.0.borrow_mut().insert(key, value);
        value
    }
}

/// Runs `work` with a resolver for one file.
pub fn with_resolver<T>(index: &Index, file: FileId, work: impl for<'a> FnOnce(&Resolver<'a>) -> T) -> T {
    let arena = Arena::default();
    work(&Resolver {
        index,
        file,
        arena: &arena,
        using_namespace: Interned::new(crate::lang::USING_NAMESPACE),
        depth: Cell::new(0),
        steps: Cell::new(0),
        climbing: RefCell::default(),
        visible: OnceCell::new(),
        visible_from_hosts: OnceCell::new(),
        directives: RefCell::new(None),
        terms: Memo::default(),
        members: Memo::default(),
        placed: Memo::default(),
        homes: Memo::default(),
        in_namespace: Memo::default(),
        in_class: Memo::default(),
        crowds: Memo::default(),
        bases: Memo::default(),
        definitions: Memo::default(),
        symbols: Memo::default(),
        declarer_counts: Memo::default(),
        inherits_virtual: Memo::default(),
        optional_headers: OnceCell::new(),
    })
}

impl<'a> Resolver<'a> {
    fn visible(&self, reach: Reach) -> &'a [FileId] {
        let published = |files| {
            self.index.publish(files);
            files
        };
        match reach {
            Reach::Strict => self.visible.get_or_init(|| published(self.index.visible(self.file))),
            Reach::Lenient => {
                self.visible_from_hosts.get_or_init(|| published(self.index.visible_from_hosts(self.file)))
            }
        }
    }

    /// How many items in sight may declare a name outside classes.
    fn declarer_count(&self, word: Interned) -> usize {
        self.declarer_counts.get_or(word, || self.index.declarer_count(word, self.visible(Reach::Strict)))
    }

    fn known(&self, unit: Unit<'a>, term: TermId) -> &'a Known<'a> {
        let blank = || &*self.arena.values.alloc_slice_fill_default(unit.syntax.terms.len());
        &self.terms.get_or((unit.syntax, unit.item.part), blank)[term as usize]
    }

    /// Runs a step that may recurse, unless the question in hand has used up its allowance.
    fn bounded<T>(&self, give_up: T, step: impl FnOnce() -> T) -> T {
        let depth = self.depth.get();
        self.steps.set(if depth == 0 { 0 } else { self.steps.get() + 1 });
        if depth > MAX_DEPTH || self.steps.get() > MAX_STEPS {
            return give_up;
        }
        self.depth.set(depth + 1);
        let result = step();
        self.depth.set(depth);
        result
    }

    /// Runs work that is done only once, with an allowance of its own. What is kept must not depend on who asked first.
    fn afresh<T>(&self, work: impl FnOnce() -> T) -> T {
        let steps = self.steps.replace(0);
        let result = work();
        self.steps.set(steps);
        result
    }

    /// Runs a search of a class's bases, unless it is a template that keeps deriving from itself.
    fn climb<T>(&self, class: Entity<'a>, give_up: T, search: impl FnOnce() -> T) -> T {
        if self.climbing.borrow().iter().filter(|&&key| key == class.key()).count() >= MAX_SELF_DERIVATIONS {
            return give_up;
        }
        self.climbing.borrow_mut().push(class.key());
        let result = self.bounded(give_up, search);
        self.climbing.borrow_mut().pop();
        result
    }

    fn keep<T: Copy>(&self, values: &[T]) -> &'a [T] {
        self.arena.values.alloc_slice_copy(values)
    }

    fn boxed<T: Copy>(&self, value: T) -> &'a T {
        self.arena.values.alloc(value)
    }
}
