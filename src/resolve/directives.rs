//! The using-directives outside functions, and which namespaces they let a lookup see into.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::lookup::Query;
use super::types::Ty;
use super::{Entity, Reach, Resolver};
use crate::lang::Interned;

/// For each namespace that directives name: the namespaces that they stand in, each with its directives.
pub(super) type Directives<'a> = FxHashMap<Interned, Vec<(Interned, Vec<Entity<'a>>)>>;

impl<'a> Resolver<'a> {
    pub(super) fn has_directives(&self) -> bool {
        self.read_directives();
        self.directives.borrow().as_ref().is_some_and(|directives| !directives.is_empty())
    }

    /// The namespaces from which directives in sight lead to `target`, directly or through others.
    pub(super) fn nominators(&self, target: Interned, query: Query<'a>) -> Vec<Interned> {
        self.read_directives();
        let directives = self.directives.borrow();
        let (mut nominators, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), VecDeque::from([target]));
        while let Some(named) = pending.pop_front() {
            for (within, written) in directives.iter().flat_map(|directives| directives.get(&named)).flatten() {
                if written.iter().any(|&directive| self.is_in_sight(directive, query)) && seen.insert(*within) {
                    nominators.push(*within);
                    pending.push_back(*within);
                }
            }
        }
        nominators
    }

    /// The namespaces that any of them names.
    pub(super) fn nominated_anywhere(&self) -> Vec<String> {
        self.read_directives();
        self.directives.borrow().iter().flat_map(Directives::keys).map(Interned::to_string).collect()
    }

    /// Resolves them in order, each with the help of those before it.
    fn read_directives(&self) {
        if self.directives.borrow().is_some() {
            return;
        }
        self.directives.replace(Some(Directives::default()));
        let word = self.using_namespace;
        let mut items = self.index.declarers(word, self.visible(Reach::Strict));
        items.sort_by_key(|item| item.part.file == self.file);
        for entity in items.into_iter().flat_map(|item| Entity::named(item, word)) {
            let target = entity.decl().ty.map(|target| self.afresh(|| self.type_of(entity.unit, target, &[])));
            let Some(Ty::Namespace(target)) = target else { continue };
            let within = self.index.placement(entity.unit.item).namespace;
            let mut directives = self.directives.borrow_mut();
            let nominators = directives.get_or_insert_default().entry(target).or_default();
            match nominators.last_mut().filter(|(last, _)| *last == within) {
                Some((_, written)) => written.push(entity),
                None => nominators.push((within, vec![entity])),
            }
        }
    }
}
