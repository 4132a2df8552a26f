//! Says where a table is included: in which enum, class or namespace, and under which macros.

use std::sync::OnceLock;

use smallvec::SmallVec;

use super::{MacroEntry, Macros};
use crate::languages::cpp::preprocess::part::{Host, ItemRef, Part};
use crate::languages::cpp::preprocess::table::NameHash;
use crate::languages::cpp::syntax::integers::integer;
use crate::languages::cpp::syntax::{Build, ItemKind, is_seen};
use crate::model::FileId;

/// A table that more files than this include is read as the first of them do.
const MOST_INCLUDERS: usize = 32;

/// One `#include` of a table.
pub struct Inclusion {
    pub table: FileId,
    pub host: Host,
    /// It stands in an enum, a class or a namespace, which then holds all that the table declares.
    pub(super) is_enclosed: bool,
    pub(super) rows: OnceLock<Rows>,
}

#[derive(Default)]
pub(super) struct Rows {
    /// In the order of the table.
    pub parts: Vec<Part>,
    /// A macro could not be expanded, or the table includes another.
    pub has_gaps: bool,
}

/// Who includes a file that has no guard.
#[derive(Default)]
pub struct Readers {
    pub includers: Vec<FileId>,
    /// What it and they can see, sorted.
    pub visible: Box<[FileId]>,
    /// Some file takes it as it is written.
    pub has_plain_includer: bool,
}

impl Macros {
    /// The tables that a file includes.
    pub fn inclusions(&self, file: FileId) -> &[Inclusion] {
        self.inclusions.get_or_init(file, || {
            let own_macros = self
                .files
                .digest(file)
                .map_or(&[][..], |digest| &digest.macros);
            let mut inclusions = Vec::new();
            for (include, targets) in self.includes.of(file) {
                let &[table] = targets else { continue };
                let Some(expected) = self
                    .files
                    .digest(table)
                    .and_then(|digest| digest.expected.as_ref())
                else {
                    continue;
                };
                let is_expected = |entry: &MacroEntry| {
                    entry.is_definition
                        && entry.at < include.at
                        && expected.binary_search(&entry.name).is_ok()
                };
                let parent = include
                    .parent
                    .and_then(|parent| Some(self.files.part(file)?.item(parent)));
                let is_enclosed = parent
                    .is_some_and(|parent| !matches!(parent.get().kind, ItemKind::Block { .. }));
                let is_table =
                    is_enclosed || include.context.is_none() || own_macros.iter().any(is_expected);
                if let Some(part) = is_table.then(|| self.files.part(file)).flatten() {
                    let host = Host {
                        file,
                        at: include.at,
                        parent: include.parent,
                        context: include.context,
                        dialect: part.facts.skeleton.dialect,
                        is_c: part.is_c,
                    };
                    inclusions.push(Inclusion {
                        table,
                        host,
                        is_enclosed,
                        rows: OnceLock::new(),
                    });
                }
            }
            inclusions
        })
    }

    /// Nobody, unless the file is a header with code and no guard. It may search on all cores, so
    /// no lock may be held.
    pub fn readers(&self, file: FileId) -> &Readers {
        if let Some(known) = self.readers.get(file) {
            return known;
        }
        let mut readers = Readers::default();
        if self
            .files
            .digest(file)
            .is_some_and(|digest| digest.expected.is_some())
        {
            readers.includers = self.includes.includers(file);
            readers.includers.truncate(MOST_INCLUDERS);
            readers.visible = self.includes.visible_through(file, &readers.includers);
            let is_plain = |&includer: &FileId| {
                self.inclusions(includer)
                    .iter()
                    .all(|inclusion| inclusion.table != file)
            };
            readers.has_plain_includer = readers.includers.iter().any(is_plain);
        }
        self.readers.get_or_init(file, || readers)
    }

    /// Wherever a table is included as one. See `readers`.
    pub fn inclusions_of(&self, table: FileId) -> impl Iterator<Item = &Inclusion> {
        let all = self
            .readers(table)
            .includers
            .iter()
            .flat_map(|&includer| self.inclusions(includer));
        all.filter(move |inclusion| inclusion.table == table)
    }

    /// Those that add members to a class or an enum.
    pub fn inclusions_in<'a>(&'a self, class: ItemRef<'a>) -> impl Iterator<Item = &'a Inclusion> {
        let has_any = class
            .part
            .facts
            .skeleton
            .includes
            .iter()
            .any(|include| class.get().span.contains(include.at));
        let all = if has_any && !class.part.is_generated() {
            self.inclusions(class.part.file)
        } else {
            &[]
        };
        all.iter().filter(move |inclusion| {
            let is_inside = |parent| {
                parent == class.id
                    || (class.part.item(parent).get().transparent
                        && self.files.is_member(class.part.item(parent), class))
            };
            inclusion.host.parent.is_some_and(is_inside)
        })
    }

    /// False if the includer's macros keep it from the `#if` branch of an item.
    pub(super) fn is_read(&self, inclusion: &Inclusion, item: ItemRef) -> bool {
        is_seen(
            &item.part.facts,
            item.get().span.start,
            &Includer {
                macros: self,
                inclusion,
            },
        ) != Some(false)
    }

    /// The definitions of a macro at an offset of an included table.
    pub fn definitions_under(
        &self,
        inclusion: &Inclusion,
        word: &[u8],
        at: u32,
    ) -> SmallVec<[ItemRef<'_>; 1]> {
        let mut own = self.macros_by_hash(
            NameHash::of(word),
            inclusion.table,
            Some(at),
            &[inclusion.table],
        );
        own.retain(|&mut item| self.is_read(inclusion, item));
        if own.is_empty() {
            self.given(inclusion, NameHash::of(word))
        } else {
            own
        }
    }

    /// Those that are in force at the `#include`.
    fn given(&self, inclusion: &Inclusion, name: NameHash) -> SmallVec<[ItemRef<'_>; 1]> {
        let Host { file, at, .. } = inclusion.host;
        let mut given = self.macros_by_hash(name, file, Some(at), self.includes.visible(file));
        // A table often ends by taking back the macros that it was given.
        let is_taken_back = |definition: ItemRef| {
            let mut between = self
                .inclusions(file)
                .iter()
                .filter(|other| (definition.get().span.start..at).contains(&other.host.at));
            definition.part.file == file
                && between.any(|other| {
                    self.entries(other.table, name)
                        .any(|entry| !entry.is_definition)
                })
        };
        given.retain(|&mut definition| {
            definition.part.file != inclusion.table && !is_taken_back(definition)
        });
        given
    }

    pub(super) fn entries(
        &self,
        file: FileId,
        name: NameHash,
    ) -> impl Iterator<Item = &MacroEntry> {
        let places = self.files.macro_table.find(name, Some(&[file]));
        places
            .into_iter()
            .filter_map(|place| self.macro_entry(place))
    }
}

/// What the `#if`s of a table can learn from one includer.
struct Includer<'a> {
    macros: &'a Macros,
    inclusion: &'a Inclusion,
}

impl Build for Includer<'_> {
    fn is_defined(&self, name: &str) -> Option<bool> {
        let Includer { macros, inclusion } = *self;
        let name = NameHash::of(name);
        if !macros.given(inclusion, name).is_empty() {
            return Some(true);
        }
        // A macro that the two files handle between them is none of the build's.
        let is_theirs = |file| macros.entries(file, name).next().is_some();
        (is_theirs(inclusion.table) || is_theirs(inclusion.host.file)).then_some(false)
    }

    fn value(&self, name: &str) -> Option<i64> {
        match self.macros.given(self.inclusion, NameHash::of(name))[..] {
            [only] => match only.part.facts.macro_at(only.id)?.body[..] {
                [token] => integer(str::from_utf8(token.text).ok()?),
                _ => None,
            },
            _ => self
                .is_defined(name)
                .filter(|is_defined| !is_defined)
                .map(i64::from),
        }
    }
}
