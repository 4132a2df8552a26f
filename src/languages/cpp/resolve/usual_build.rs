//! Picks among the types and values that a name has in different `#if` branches.
//!
//! The usual build is one for 64-bit Linux with no flags. This is a guess, good for lookup alone.

use super::Resolver;
use super::entity::Entity;
use super::memo::Memo;
use super::sight::Reach;
use crate::languages::cpp::known::KNOWN;
use crate::languages::cpp::preprocess::ItemRef;
use crate::languages::cpp::syntax::{Build, evaluate, is_seen};
use crate::model::Interned;

/// The definition that the usual build has of each macro, if it has one.
pub(super) type UsualMacros<'a> = Memo<Interned, Option<ItemRef<'a>>>;

impl<'a> Resolver<'a> {
    /// Those of some alternatives that the usual build may see, or all if it sees none.
    pub(super) fn usual<T: Copy>(&self, all: &[T], entity: impl Fn(T) -> Entity<'a>) -> Vec<T> {
        let is_usual = |&one: &T| {
            let entity = entity(one);
            is_seen(entity.unit.item.part.file_facts(), entity.offset(), self) != Some(false)
        };
        let usual: Vec<T> = all
            .iter()
            .copied()
            .filter(|one| all.len() == 1 || is_usual(one))
            .collect();
        if usual.is_empty() {
            all.to_vec()
        } else {
            usual
        }
    }

    fn usual_definition(&self, name: &str) -> Option<ItemRef<'a>> {
        let name = Interned::new(name);
        // In `#ifndef X`, `#define X`, the macro is not defined while its own test is worked out.
        self.usual_macros.get_or_meanwhile(name, None, || {
            let visible = self.sight.files(Reach::Strict);
            let definitions = self.program.macros.in_force(name, self.file, None, visible);
            definitions.into_iter().rfind(|item| {
                let seen = || is_seen(&item.part.facts, item.get().span.start, self);
                self.budget.bounded(None, seen) != Some(false)
            })
        })
    }
}

impl Build for Resolver<'_> {
    fn is_defined(&self, name: &str) -> Option<bool> {
        Some(predefined(name).is_some() || self.usual_definition(name).is_some())
    }

    fn value(&self, name: &str) -> Option<i64> {
        predefined(name).or_else(|| match self.usual_definition(name) {
            Some(item) => self.budget.bounded(None, || {
                evaluate(&item.part.facts.macro_at(item.id)?.body, self)
            }),
            None => Some(0),
        })
    }
}

fn predefined(name: &str) -> Option<i64> {
    KNOWN
        .linux_macros
        .get(name)
        .or_else(|| KNOWN.usual_macros.get(name))
        .copied()
}
