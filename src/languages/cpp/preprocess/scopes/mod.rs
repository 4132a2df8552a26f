//! Finds the items that may declare a name.

mod placement;
mod surroundings;
mod survey;

use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use rayon::prelude::*;

use super::files::Files;
use super::includes::Includes;
use super::macros::{Effects, Generator, Macros, Slot};
use super::part::{ItemRef, Part};
use super::table::{NameHash, Table};
use crate::model::{FileId, Interned};
use crate::snapshot::{PerFile, Snapshot};
use survey::Survey;

pub struct Scopes {
    macros: Arc<Macros>,
    includes: Arc<Includes>,
    files: Arc<Files>,
    snapshot: Arc<Snapshot>,
    /// What the published files may declare.
    names: Arc<Table>,
    published: Arc<PerFile<()>>,
    survey: Arc<OnceLock<Survey>>,
}

impl Scopes {
    pub fn new(macros: Arc<Macros>) -> Scopes {
        let (includes, files) = (macros.includes.clone(), macros.includes.files.clone());
        Scopes {
            snapshot: files.snapshot.clone(),
            names: Arc::default(),
            published: Arc::new(files.per_file()),
            survey: Arc::default(),
            macros,
            includes,
            files,
        }
    }

    pub(super) fn reopen(&self, macros: Arc<Macros>) -> Scopes {
        Scopes {
            names: self.names.clone(),
            published: self.published.clone(),
            survey: self.survey.clone(),
            ..Scopes::new(macros)
        }
    }

    /// Reads and publishes all that these files can see, on all cores.
    pub fn prepare(&self, files: &[FileId]) {
        self.includes.preload(files);
        let mut seen: Vec<FileId> = files
            .par_iter()
            .flat_map_iter(|&file| self.includes.visible(file).iter().copied())
            .collect();
        seen.sort_unstable();
        seen.dedup();
        seen.par_iter()
            .with_max_len(4)
            .for_each(|&file| self.publish(&[file]));
    }

    /// Makes the names that these files declare outside classes findable with `declarers`.
    pub fn publish(&self, files: &[FileId]) {
        for &file in files {
            self.published.get_or_init(file, || {
                let written = self
                    .files
                    .digest(file)
                    .into_iter()
                    .flat_map(|digest| &digest.names)
                    .map(|&(name, _)| name);
                let made = self
                    .macros
                    .effects(file)
                    .into_iter()
                    .flat_map(|effects| &effects.names)
                    .map(|&(name, _)| name);
                self.names.add(file, written.chain(made));
            });
        }
    }

    /// The nth name that a file published.
    fn slot(&self, file: FileId, nth: usize) -> Option<Slot> {
        let written = &self.files.digest(file)?.names;
        Some(match written.get(nth) {
            Some(&(_, item)) => Slot {
                generator: None,
                item,
            },
            None => self.macros.effects(file)?.names[nth - written.len()].1,
        })
    }

    /// The items of the published files among `visible` that may declare a name outside classes,
    /// apart from namespaces.
    pub fn declarers(&self, name: Interned, visible: &[FileId]) -> Vec<ItemRef<'_>> {
        self.slots(NameHash::of(name.as_str()), visible)
            .filter_map(|(file, slot)| self.item_at(file, slot))
            .collect()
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
        let mut items = slots
            .sorted_by_key(|&(file, _)| rank(file))
            .filter_map(|(file, slot)| self.item_at(file, slot));
        items.find(|&item| self.placement(item).namespace == outer)
    }

    /// The definitions of namespaces of a name that may lie in another.
    pub fn nested_namespaces(
        &self,
        name: Interned,
        visible: &[FileId],
    ) -> impl Iterator<Item = ItemRef<'_>> {
        let slots = self
            .slots(NameHash::of_namespace(&name), visible)
            .filter(|slot| self.may_be_nested(slot));
        slots.filter_map(|(file, slot)| self.item_at(file, slot))
    }

    fn may_be_nested(&self, &(file, slot): &(FileId, Slot)) -> bool {
        slot.generator.is_some()
            || self
                .files
                .digest(file)
                .is_none_or(|digest| digest.outermost.binary_search(&slot.item).is_err())
            || self.macros.effects(file).is_some_and(Effects::has_braces)
    }

    fn slots(&self, name: NameHash, visible: &[FileId]) -> impl Iterator<Item = (FileId, Slot)> {
        let places = self.names.find(name, Some(visible)).into_iter();
        places
            .filter_map(|(file, nth)| Some((file, self.slot(file, nth as usize)?)))
            .sorted_unstable()
            .dedup()
    }

    fn item_at(&self, file: FileId, slot: Slot) -> Option<ItemRef<'_>> {
        let written = self.files.part(file)?;
        let part = match slot.generator {
            Some(Generator::Table(nth, row)) => self
                .macros
                .table_parts(self.macros.inclusions(file).get(nth as usize)?)
                .get(row as usize)?,
            Some(Generator::Use(item, alternative)) => self
                .macros
                .parts(written.item(item))
                .get(usize::from(alternative))?,
            None => written,
        };
        Some(part.item(slot.item))
    }

    /// The items that may declare a member of this name in a class or enum, generated ones
    /// included.
    pub fn members<'a>(&'a self, class: ItemRef<'a>, name: Interned) -> Vec<ItemRef<'a>> {
        let named_in =
            |part: &'a Part, items| part.facts.items_named(name, items).map(|id| part.item(id));
        let tables = self
            .macros
            .inclusions_in(class)
            .flat_map(|inclusion| self.macros.table_parts(inclusion));
        let expansions = self
            .files
            .macro_uses_in(class)
            .flat_map(|item| self.macros.parts(item))
            .chain(tables);
        let generated = expansions.flat_map(|part| named_in(part, part.facts.skeleton.ids()));
        let mut members: Vec<ItemRef> = named_in(class.part, class.id + 1..class.get().end)
            .chain(generated)
            .filter(|&item| self.files.is_member(item, class))
            .collect();
        members.dedup_by(|one, other| one.id == other.id && std::ptr::eq(one.part, other.part));
        members
    }
}
