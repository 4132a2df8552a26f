//! Expands the rows of a table, once for each inclusion.

use super::Macros;
use super::expansions::{Definitions, Setting};
use super::tables::{Inclusion, Rows};
use crate::languages::cpp::preprocess::part::{ItemRef, Part};
use crate::languages::cpp::syntax::{Bodies, Context, ItemKind};
use crate::model::ItemId;

impl Macros {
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
}

fn parts_of_row(parts: &[Part], row: ItemId) -> &[Part] {
    let from = |id| parts.partition_point(|part| part.row() < Some(id));
    &parts[from(row)..from(row + 1)]
}
