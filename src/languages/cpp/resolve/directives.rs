//! The using-directives outside functions, and which namespaces they let a lookup see into.

use std::cell::RefCell;
use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Resolver;
use super::entity::Entity;
use super::found::Query;
use super::sight::Reach;
use super::types::Ty;
use crate::languages::cpp::syntax::USING_NAMESPACE;
use crate::model::Interned;

pub(super) struct Directives<'a> {
    /// The name under which they are listed.
    pub word: Interned,
    /// `None` until they are first needed.
    by_target: RefCell<Option<FxHashMap<Interned, Nominators<'a>>>>,
}

/// The namespaces in which the directives for one target stand, each with its directives.
type Nominators<'a> = Vec<(Interned, Vec<Entity<'a>>)>;

impl Directives<'_> {
    pub fn new() -> Self {
        Directives {
            word: Interned::new(USING_NAMESPACE),
            by_target: RefCell::new(None),
        }
    }
}

impl<'a> Resolver<'a> {
    pub(super) fn has_directives(&self) -> bool {
        self.read_directives();
        self.directives
            .by_target
            .borrow()
            .as_ref()
            .is_some_and(|directives| !directives.is_empty())
    }

    /// The namespaces from which directives in sight lead to `target`, directly or through others.
    pub(super) fn nominators(&self, target: Interned, query: Query<'a>) -> Vec<Interned> {
        self.read_directives();
        let directives = self.directives.by_target.borrow();
        let (mut nominators, mut seen, mut pending) =
            (Vec::new(), FxHashSet::default(), VecDeque::from([target]));
        while let Some(named) = pending.pop_front() {
            for (within, written) in directives
                .iter()
                .flat_map(|directives| directives.get(&named))
                .flatten()
            {
                if written
                    .iter()
                    .any(|&directive| self.is_in_sight(directive, query))
                    && seen.insert(*within)
                {
                    nominators.push(*within);
                    pending.push_back(*within);
                }
            }
        }
        nominators
    }

    /// The namespaces that any of them names.
    pub fn nominated_anywhere(&self) -> Vec<String> {
        self.read_directives();
        self.directives
            .by_target
            .borrow()
            .iter()
            .flat_map(FxHashMap::keys)
            .map(Interned::to_string)
            .collect()
    }

    /// Resolves them in order, each with the help of those before it.
    fn read_directives(&self) {
        if self.directives.by_target.borrow().is_some() {
            return;
        }
        self.directives
            .by_target
            .replace(Some(FxHashMap::default()));
        let word = self.directives.word;
        let mut items = self.sight.declarers(word, Reach::Strict);
        items.sort_by_key(|item| item.part.file == self.file);
        for entity in items.into_iter().flat_map(|item| Entity::named(item, word)) {
            let target = entity.decl().ty.map(|target| {
                self.budget
                    .afresh(|| self.type_of(entity.unit, target, &[]))
            });
            let Some(Ty::Namespace(target)) = target else {
                continue;
            };
            let within = self.program.scopes.placement(entity.unit.item).namespace;
            let mut directives = self.directives.by_target.borrow_mut();
            let nominators = directives
                .get_or_insert_default()
                .entry(target)
                .or_default();
            match nominators.last_mut().filter(|(last, _)| *last == within) {
                Some((_, written)) => written.push(entity),
                None => nominators.push((within, vec![entity])),
            }
        }
    }
}
