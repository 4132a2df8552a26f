//! Bounds the work of one question. Cyclic aliases, bases and templates run into a bound, and the
//! answer is then "unknown".

use std::cell::{Cell, RefCell};

use std::hash::Hash;

use super::entity::{Entity, Key};
use super::memo::Memo;

const MAX_DEPTH: u32 = 200;
const MAX_STEPS: u32 = 10_000;
const MAX_SELF_DERIVATIONS: usize = 3;

#[derive(Default)]
pub struct Budget {
    depth: Cell<u32>,
    steps: Cell<u32>,
    /// How often a bound has cut work short.
    refusals: Cell<u32>,
    /// The classes whose bases are being searched.
    climbing: RefCell<Vec<Key>>,
}

impl Budget {
    /// Runs a step that may recurse, unless the question in hand has used up its allowance.
    pub fn bounded<T>(&self, give_up: T, step: impl FnOnce() -> T) -> T {
        let depth = self.depth.get();
        self.steps
            .set(if depth == 0 { 0 } else { self.steps.get() + 1 });
        if depth > MAX_DEPTH || self.steps.get() > MAX_STEPS {
            self.refusals.set(self.refusals.get().wrapping_add(1));
            return give_up;
        }
        self.depth.set(depth + 1);
        let result = step();
        self.depth.set(depth);
        result
    }

    /// Runs work that is done only once, with an allowance of its own. What is kept must not depend
    /// on who asked first.
    pub fn afresh<T>(&self, work: impl FnOnce() -> T) -> T {
        let steps = self.steps.replace(0);
        let result = work();
        self.steps.set(steps);
        result
    }

    /// Remembers what `work` yields, unless a bound cut it short.
    pub fn remember<K: Hash + Eq, V: Copy>(
        &self,
        memo: &Memo<K, V>,
        key: K,
        work: impl FnOnce() -> V,
    ) -> V {
        memo.get(&key).unwrap_or_else(|| {
            let refusals = self.refusals.get();
            let value = work();
            if self.refusals.get() == refusals {
                memo.set(key, value);
            }
            value
        })
    }

    /// `None` if a question takes more than so many steps.
    pub fn within<T>(&self, steps: u32, question: impl FnOnce() -> Option<T>) -> Option<T> {
        self.bounded(None, || {
            self.steps.set(MAX_STEPS - steps);
            question().filter(|_| self.steps.get() <= MAX_STEPS)
        })
    }

    /// Runs a search of a class's bases, unless it is a template that keeps deriving from itself.
    pub fn climb<T>(&self, class: Entity, give_up: T, search: impl FnOnce() -> T) -> T {
        if self
            .climbing
            .borrow()
            .iter()
            .filter(|&&key| key == class.key())
            .count()
            >= MAX_SELF_DERIVATIONS
        {
            self.refusals.set(self.refusals.get().wrapping_add(1));
            return give_up;
        }
        self.climbing.borrow_mut().push(class.key());
        let result = self.bounded(give_up, search);
        self.climbing.borrow_mut().pop();
        result
    }

    pub fn is_climbing(&self) -> bool {
        !self.climbing.borrow().is_empty()
    }
}
