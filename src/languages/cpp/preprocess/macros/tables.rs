//! Reads a table where it is included: in the enum, class or namespace that the `#include` stands
//! in, and under the macros that the includer defines. Each inclusion makes its own parts.

use std::sync::OnceLock;

use smallvec::SmallVec;

use super::expansions::{Definitions, Setting};
use super::{MacroEntry, Macros};
use crate::languages::cpp::preprocess::part::{Host, ItemRef, Part};
use crate::languages::cpp::preprocess::table::NameHash;
use crate::languages::cpp::syntax::integers::integer;
use crate::languages::cpp::syntax::{Bodies, Build, Context, ItemKind, is_seen};
use crate::model::{FileId, ItemId};

/// A table that more files than this include is read as the first of them do.
const MOST_INCLUDERS: usize = 32;

/// One `#include` of a table.
pub struct Inclusion {
    pub table: FileId,
    pub host: Host,
    /// It stands in an enum, a class or a namespace, which then holds all that the table declares.
    is_enclosed: bool,
    rows: OnceLock<Rows>,
}

#[derive(Default)]
struct Rows {
    /// In the order of the table.
    parts: Vec<Part>,
    /// A macro could not be expanded, or the table includes another.
    has_gaps: bool,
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

    /// The declarations that one inclusion makes.
    pub fn table_parts<'a>(&'a self, inclusion: &'a Inclusion) -> &'a [Part] {
        inclusion
            .host
            .context
            .map_or(&[], |_| &self.rows_of(inclusion).parts)
    }

    pub fn has_gaps(&self, inclusion: &Inclusion) -> bool {
        self.rows_of(inclusion).has_gaps
    }

    /// The items that all includers make of one written item of a table. See `readers`.
    pub fn rows<'a>(&'a self, item: ItemRef<'a>) -> impl Iterator<Item = ItemRef<'a>> {
        let skeleton = &item.part.facts.skeleton;
        let inclusions = (!item.part.is_generated()).then(|| self.inclusions_of(item.part.file));
        inclusions.into_iter().flatten().flat_map(move |inclusion| {
            let outermost = skeleton
                .ancestors(item.id)
                .last()
                .filter(|_| inclusion.is_enclosed)
                .unwrap_or(item.id);
            let is_own = move |made: &ItemRef| {
                let at = made.part.file_offset(made.get().span.start);
                let holder = (outermost..skeleton.item(outermost).end)
                    .rfind(|&id| skeleton.item(id).span.contains(at));
                holder.unwrap_or(outermost) == item.id
            };
            parts_of_row(self.table_parts(inclusion), outermost)
                .iter()
                .flat_map(Part::items)
                .filter(is_own)
        })
    }

    /// What the includers that put a table inside a function or an initialiser make of its row.
    pub fn rows_in_code<'a>(&'a self, item: ItemRef<'a>) -> impl Iterator<Item = &'a Part> {
        let in_code = self
            .inclusions_of(item.part.file)
            .filter(|inclusion| inclusion.host.context.is_none());
        in_code.flat_map(move |inclusion| parts_of_row(&self.rows_of(inclusion).parts, item.id))
    }

    fn rows_of<'a>(&'a self, inclusion: &'a Inclusion) -> &'a Rows {
        inclusion.rows.get_or_init(|| {
            let Some(table) = self.files.read(inclusion.table) else {
                return Rows {
                    has_gaps: true,
                    ..Rows::default()
                };
            };
            let skeleton = &table.facts.skeleton;
            let mut rows = Rows {
                has_gaps: !skeleton.includes.is_empty() || !skeleton.problems.is_empty(),
                ..Rows::default()
            };
            let (setting, mut definitions) = (Setting::Table(inclusion), Definitions::default());
            for item in table.items().filter(|&item| self.is_row(inclusion, item)) {
                let (this, at) = (item.get(), item.get().span.start);
                if matches!(this.kind, ItemKind::MacroUse { .. })
                    && self
                        .definitions_under(inclusion, this.name.as_bytes(), at)
                        .is_empty()
                {
                    // With no arguments, it may be a plain enumerator.
                    rows.has_gaps |= inclusion.host.context != Some(Context::Enum)
                        || table.facts.text.slice(this.span).contains(&b'(');
                }
                for tokens in table.facts.readings(item.id) {
                    let (made, is_refused) =
                        self.expand_with(&tokens, setting, Bodies::Kept, &mut definitions);
                    rows.has_gaps |= is_refused;
                    let made = made
                        .into_iter()
                        .filter(|expansion| !expansion.text.is_empty());
                    rows.parts.extend(made.map(|expansion| {
                        Part::expanded(item, at, expansion, Some(inclusion.host))
                    }));
                }
            }
            rows
        })
    }

    /// True if an inclusion may make something else of an item than it seems by itself.
    fn is_row(&self, inclusion: &Inclusion, item: ItemRef) -> bool {
        let this = item.get();
        let is_outermost = this.parent.is_none() && !this.kind.is_directive();
        let is_moved = inclusion.is_enclosed || inclusion.host.context.is_none();
        (if is_moved {
            is_outermost
        } else {
            this.may_expand()
        }) && self.is_read(inclusion, item)
    }

    /// False if the includer's macros keep it from the `#if` branch of an item.
    fn is_read(&self, inclusion: &Inclusion, item: ItemRef) -> bool {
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

fn parts_of_row(parts: &[Part], row: ItemId) -> &[Part] {
    let from = |id| parts.partition_point(|part| part.row() < Some(id));
    &parts[from(row)..from(row + 1)]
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
