//! Finds the items that may declare a name.

use rayon::prelude::*;
use ustr::Ustr;

use super::{FileId, Index, ItemRef, Part};
use crate::lang::{Dialect, ItemId, ItemKind};

/// The address of an item.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Slot {
    file: FileId,
    /// The macro use that generated it, and which of its expansions.
    generator: Option<(ItemId, u8)>,
    item: ItemId,
}

impl Index {
    /// Reads and publishes all that these files can see, on all cores.
    pub fn prepare(&self, files: &[FileId]) {
        self.preload(files.iter().copied());
        let mut seen: Vec<FileId> =
            files.par_iter().flat_map_iter(|&file| self.visible(file).iter().copied()).collect();
        seen.sort_unstable();
        seen.dedup();
        seen.par_iter().for_each(|&file| self.publish(&[file]));
    }

    /// Makes the names that these files declare outside classes findable with `declarers`.
    pub fn publish(&self, files: &[FileId]) {
        for file in files.iter().filter_map(|&file| self.file(file).ok()) {
            file.published.get_or_init(|| {
                self.publish_part(&file.part);
                let uses = file
                    .part
                    .expansions
                    .keys()
                    .map(|&id| file.part.item(id))
                    .filter(|&item| self.class_around(item).is_none());
                uses.filter_map(|item| self.expanded(item))
                    .flat_map(|expanded| &expanded.parts)
                    .for_each(|part| self.publish_part(part));
            });
        }
    }

    fn publish_part(&self, part: &Part) {
        let generator = part.origin.as_ref().map(|origin| (origin.item, origin.alternative));
        let add = |name: Ustr, item: ItemId| {
            self.names.entry(name).or_default().push(Slot { file: part.file, generator, item })
        };
        let skeleton = &part.facts.skeleton;
        for &(name, id) in &skeleton.names {
            let item = skeleton.item(id);
            let is_c_tag = skeleton.dialect == Dialect::C && (item.kind.is_type() || item.kind == ItemKind::Enumerator);
            if item.escapes || is_c_tag || self.class_around(part.item(id)).is_none() {
                add(name, id);
            }
        }
        for item in part.items().filter(|item| matches!(item.get().kind, ItemKind::Namespace { .. })) {
            let (written, meant) = (item.get().name, self.namespace_name(item));
            add(written, item.id);
            if meant != written {
                add(Ustr::from(meant.split("::").next().unwrap_or_default()), item.id);
            }
        }
    }

    /// The nearest class or enum around an item that keeps its members to itself.
    pub fn class_around<'a>(&'a self, item: ItemRef<'a>) -> Option<ItemRef<'a>> {
        let containers = std::iter::successors(self.container(item), |&inner| self.container(inner));
        containers.take_while(|container| container.get().kind.is_type()).find(|container| !container.get().transparent)
    }

    /// The items of the published files among `visible` that may declare a name outside classes.
    pub fn declarers(&self, name: Ustr, visible: &[FileId]) -> Vec<ItemRef<'_>> {
        self.declarers_where(name, |file| visible.binary_search(&file).is_ok())
    }

    pub(super) fn declarers_where(&self, name: Ustr, is_wanted: impl Fn(FileId) -> bool) -> Vec<ItemRef<'_>> {
        let is_visible = |slot: &&Slot| is_wanted(slot.file);
        let mut slots: Vec<Slot> =
            self.names.get(&name).map(|slots| slots.iter().filter(is_visible).copied().collect()).unwrap_or_default();
        slots.sort_unstable();
        slots.dedup();
        slots.into_iter().filter_map(|slot| self.item_at(slot)).collect()
    }

    fn item_at(&self, slot: Slot) -> Option<ItemRef<'_>> {
        let written = self.read(slot.file).ok()?;
        let part = match slot.generator {
            Some((item, alternative)) => self.expanded(written.item(item))?.parts.get(usize::from(alternative))?,
            None => written,
        };
        Some(part.item(slot.item))
    }

    /// The items that may declare a member of this name in a class or enum, generated ones included.
    pub fn members<'a>(&'a self, class: ItemRef<'a>, name: Ustr) -> Vec<ItemRef<'a>> {
        let named_in = |part: &'a Part, items| part.facts.items_named(name, items).map(|id| part.item(id));
        let expansions =
            self.macro_uses_in(class).filter_map(|item| self.expanded(item)).flat_map(|expanded| &expanded.parts);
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
