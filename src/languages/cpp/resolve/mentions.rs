//! Lists the declarations and the uses of names that are written in an item.

use itertools::Itertools;

use super::Resolver;
use super::entity::{Entity, Unit};
use crate::languages::cpp::preprocess::{ItemRef, Part};
use crate::languages::cpp::syntax::{ItemKind, NameUse, TermId, Wants};
use crate::model::{Cause, Depth, Problem, Span};

/// One use of a name.
#[derive(Clone, Copy)]
pub struct Use<'a> {
    pub unit: Unit<'a>,
    pub term: TermId,
    pub name: &'a NameUse,
    /// Its offset in its file.
    pub at: u32,
    /// It is an argument that a macro pastes, quotes or drops, so it counts only if it is a macro
    /// itself.
    pub macro_only: bool,
}

#[derive(Default)]
pub struct Mentions<'a> {
    /// In the order of the source, locals and generated ones included.
    pub declared: Vec<Entity<'a>>,
    pub uses: Vec<Use<'a>>,
    /// The parses that they come from.
    pub units: Vec<Unit<'a>>,
    pub problem: Option<Problem>,
}

impl<'a> Resolver<'a> {
    /// An item parsed whole.
    fn whole(&self, item: ItemRef<'a>) -> Unit<'a> {
        Unit {
            item,
            syntax: item
                .part
                .facts
                .whole(item.id)
                .map_or_else(|| item.outline(), |body| self.arena.bodies.alloc(body)),
        }
    }

    fn abridged(&self, item: ItemRef<'a>, wanted: &[Span]) -> Unit<'a> {
        let syntax = item
            .part
            .facts
            .abridged(item.id, || item.part.own_spans(wanted));
        syntax.map_or_else(
            || self.whole(item),
            |syntax| Unit {
                item,
                syntax: self.arena.bodies.alloc(syntax),
            },
        )
    }

    /// Those in one item of the file, without those of the items inside it.
    pub fn mentions(&self, item: ItemRef<'a>, depth: Depth) -> Mentions<'a> {
        match depth {
            Depth::Outline => self.mentions_by(item, Unit::outline, |_| true),
            Depth::Whole => self.mentions_by(item, |item| self.whole(item), |_| true),
            Depth::Spans(spans) => self.mentions_by(
                item,
                |item| self.abridged(item, spans),
                |used| Span::any_contains(spans, used.at),
            ),
            Depth::Words(words) => {
                let span = item.get().span;
                let offsets = words
                    .offsets(item.part.facts.text.slice(span))
                    .map(|offset| span.start + offset);
                let spans = offsets.map(|at| Span::new(at, at + 1)).collect_vec();
                self.mentions_by(
                    item,
                    |item| self.abridged(item, &spans),
                    |used| words.has(used.name.word),
                )
            }
        }
    }

    /// Those in each of the texts that a compiler may make of an item by expanding its macros.
    pub fn mentions_when_expanded(&self, item: ItemRef<'a>) -> Vec<Mentions<'a>> {
        let parts = self
            .arena
            .parts
            .alloc_extend(self.program.macros.expand_fully(item));
        let mentions = |part: &'a Part| {
            let mut found = Mentions::default();
            for made in part.items() {
                self.add_mentions(self.whole(made), false, &mut found);
            }
            found
        };
        parts.iter().map(mentions).collect()
    }

    fn mentions_by(
        &self,
        item: ItemRef<'a>,
        parse: impl Fn(ItemRef<'a>) -> Unit<'a>,
        is_wanted: impl Fn(&Use) -> bool,
    ) -> Mentions<'a> {
        let mut found = Mentions::default();
        for generated in self.program.macros.generated(item) {
            self.add_mentions(parse(generated), false, &mut found);
        }
        let unit = parse(item);
        // What an argument means is known from the expansion, if there is one.
        let is_expanded = !found.declared.is_empty();
        let macros = &self.program.macros;
        let in_code: Vec<&Part> = macros.rows_in_code(item).collect();
        let is_row =
            macros.inclusions_of(item.part.file).next().is_some() && item.get().may_expand();
        let is_also_plain =
            !item.get().may_expand() && macros.readers(item.part.file).has_plain_includer;
        let is_expanded = (is_expanded || (is_row && !in_code.is_empty())) && !is_also_plain;
        let first_written = found.uses.len();
        self.add_mentions(unit, is_expanded, &mut found);
        // What a function or an initialiser makes of a table's row is read as it is written.
        let kept: Vec<u32> = in_code
            .iter()
            .flat_map(|part| part.kept_offsets())
            .sorted_unstable()
            .collect();
        for used in found.uses[first_written..]
            .iter_mut()
            .filter(|used| kept.binary_search(&used.at).is_ok())
        {
            used.macro_only &= found
                .declared
                .iter()
                .any(|entity| entity.offset() == used.at);
        }
        found.problem = unit.syntax.problem.filter(|problem| {
            (!is_expanded && in_code.is_empty()) || problem.cause == Cause::TooManyBranches
        });

        found.declared.sort_by_key(|entity| entity.offset());
        let mut seen = rustc_hash::FxHashSet::default();
        found
            .declared
            .retain(|&entity| seen.insert((entity.offset(), self.symbol(entity).id)));
        let is_written_name = |at: u32| {
            found
                .declared
                .binary_search_by_key(&at, |entity| entity.offset())
                .is_ok()
        };
        found.uses.retain(is_wanted);
        found.uses.retain(|used| {
            !used.macro_only || !is_written_name(used.at) || used.name.word == item.get().name
        });
        found.uses.sort_by_key(|used| used.at);
        found.uses.dedup_by_key(|used| used.at);
        found.uses.retain(|&used| {
            (!used.macro_only && used.name.wants != Wants::Macro)
                || !self.answer(used).targets().is_empty()
                || item.get().kind == ItemKind::Condition
        });
        found
    }

    fn add_mentions(&self, unit: Unit<'a>, macro_only: bool, found: &mut Mentions<'a>) {
        let part = unit.item.part;
        found.units.extend((!macro_only).then_some(unit));
        let is_listed = |entity: &Entity<'a>| {
            entity.decl().is_symbol()
                && (!entity.decl().local || part.written_at(entity.decl().at).is_some())
                && !macro_only
                && !self.is_attribute(*entity)
        };
        found.declared.extend(unit.entities().filter(is_listed));
        found
            .uses
            .extend(unit.syntax.names().filter_map(|(term, name)| {
                Some(Use {
                    unit,
                    term,
                    name,
                    at: part.written_at(name.at)?,
                    macro_only,
                })
            }));
    }
}
