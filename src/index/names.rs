//! Finds the items that may declare a name.

use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::digest::NameHash;
use super::effects::Effects;
use super::{FileId, Index, ItemRef, Part};
use crate::lang::{Interned, ItemId};

/// The address of an item within its file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Slot {
    /// The macro use that generated it, and which of its expansions.
    pub generator: Option<(ItemId, u8)>,
    pub item: ItemId,
}

impl Index {
    /// Reads and publishes all that these files can see, on all cores.
    pub fn prepare(&self, files: &[FileId]) {
        self.preload(files.iter().copied());
        let mut seen: Vec<FileId> =
            files.par_iter().flat_map_iter(|&file| self.visible(file).iter().copied()).collect();
        seen.sort_unstable();
        seen.dedup();
        seen.par_iter().with_max_len(4).for_each(|&file| self.publish(&[file]));
    }

    /// Makes the names that these files declare outside classes findable with `declarers`.
    pub fn publish(&self, files: &[FileId]) {
        for (id, file) in files.iter().filter_map(|&id| Some((id, self.file(id)?))) {
            file.published.get_or_init(|| {
                let made = self.effects(id).into_iter().flat_map(|effects| &effects.names).map(|&(name, _)| name);
                self.names.add(id, file.digest.names.iter().map(|&(name, _)| name).chain(made));
            });
        }
    }

    /// The nth name that a file published.
    fn slot(&self, file: FileId, nth: usize) -> Option<Slot> {
        let written = &self.file(file)?.digest.names;
        Some(match written.get(nth) {
            Some(&(_, item)) => Slot { generator: None, item },
            None => self.effects(file)?.names[nth - written.len()].1,
        })
    }

    /// The nearest class or enum around an item that keeps its members to itself.
    pub fn class_around<'a>(&'a self, item: ItemRef<'a>) -> Option<ItemRef<'a>> {
        let containers = std::iter::successors(self.container(item), |&inner| self.container(inner));
        containers.take_while(|container| container.get().kind.is_type()).find(|container| !container.get().transparent)
    }

    /// The items of the published files among `visible` that may declare a name outside classes, apart from namespaces.
    pub fn declarers(&self, name: Interned, visible: &[FileId]) -> Vec<ItemRef<'_>> {
        self.slots(NameHash::of(name.as_str()), visible).filter_map(|(file, slot)| self.item_at(file, slot)).collect()
    }

    /// How many `declarers` and namespaces have a name. It reads none of them.
    pub fn declarer_count(&self, name: Interned, visible: &[FileId]) -> usize {
        [NameHash::of(name.as_str()), NameHash::of_namespace(&name)]
            .map(|name| self.slots(name, visible).count())
            .iter()
            .sum()
    }

    /// The definition of the namespace `outer::name` in the file of the least `rank`.
    pub fn namespace<R: Ord>(
        &self,
        outer: Interned,
        name: Interned,
        visible: &[FileId],
        rank: impl Fn(FileId) -> R,
    ) -> Option<ItemRef<'_>> {
        let slots = self
            .slots(NameHash::of_namespace(&name), visible)
            .filter(|slot| outer.is_empty() || self.may_be_nested(slot));
        let mut items =
            slots.sorted_by_key(|&(file, _)| rank(file)).filter_map(|(file, slot)| self.item_at(file, slot));
        items.find(|&item| self.placement(item).namespace == outer)
    }

    /// The definitions of namespaces of a name that may lie in another.
    pub fn nested_namespaces(&self, name: Interned, visible: &[FileId]) -> impl Iterator<Item = ItemRef<'_>> {
        let slots = self.slots(NameHash::of_namespace(&name), visible).filter(|slot| self.may_be_nested(slot));
        slots.filter_map(|(file, slot)| self.item_at(file, slot))
    }

    fn may_be_nested(&self, &(file, slot): &(FileId, Slot)) -> bool {
        slot.generator.is_some()
            || self.file(file).is_none_or(|file| file.digest.outermost.binary_search(&slot.item).is_err())
            || self.effects(file).is_some_and(Effects::has_braces)
    }

    fn slots(&self, name: NameHash, visible: &[FileId]) -> impl Iterator<Item = (FileId, Slot)> {
        let places = self.names.find(name, Some(visible)).into_iter();
        places.filter_map(|(file, nth)| Some((file, self.slot(file, nth as usize)?))).sorted_unstable().dedup()
    }

    fn item_at(&self, file: FileId, slot: Slot) -> Option<ItemRef<'_>> {
        let written = self.part(file)?;
        let part = match slot.generator {
            Some((item, alternative)) => self.parts(written.item(item)).get(usize::from(alternative))?,
            None => written,
        };
        Some(part.item(slot.item))
    }

    /// The items that may declare a member of this name in a class or enum, generated ones included.
    pub fn members<'a>(&'a self, class: ItemRef<'a>, name: Interned) -> Vec<ItemRef<'a>> {
        let named_in = |part: &'a Part, items| part.facts.items_named(name, items).map(|id| part.item(id));
        let expansions = self.macro_uses_in(class).flat_map(|item| self.parts(item));
        let generated = expansions.flat_map(|part| named_in(part, part.facts.skeleton.ids()));
        let mut members: Vec<ItemRef> = named_in(class.part, class.id + 1..class.get().end)
            .chain(generated)
            .filter(|&item| self.is_member(item, class))
            .collect();
        members.dedup_by(|one, other| one.id == other.id && std::ptr::eq(one.part, other.part));
        members
    }

    pub fn macro_uses_in<'a>(&'a self, class: ItemRef<'a>) -> impl Iterator<Item = ItemRef<'a>> {
        let inside =
            class.part.expansions.range(class.id + 1..class.get().end).map(move |(&id, _)| class.part.item(id));
        inside.filter(move |&item| self.is_member(item, class))
    }

    pub fn is_member(&self, item: ItemRef, class: ItemRef) -> bool {
        let is_class = |container: &ItemRef| container.id == class.id && std::ptr::eq(container.part, class.part);
        let containers = std::iter::successors(self.container(item), |&inner| self.container(inner));
        containers
            .into_iter()
            .find(|container| is_class(container) || !container.get().transparent)
            .is_some_and(|container| is_class(&container))
    }
}
