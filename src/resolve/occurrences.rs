//! Lists what an item declares and uses.

use super::{Entity, Resolver, Unit};
use crate::index::{ItemRef, Site, Words};
use crate::lang::*;

/// One use of a name.
#[derive(Clone, Copy)]
pub struct Use<'a> {
    pub unit: Unit<'a>,
    pub term: TermId,
    pub name: &'a Name,
    /// Its offset in its file.
    pub at: u32,
    /// It is an argument that a macro pastes, quotes or drops, so it counts only if it is a macro itself.
    pub(super) macro_only: bool,
}

impl Use<'_> {
    pub fn site(&self) -> Site {
        self.unit.item.part.site(self.name.at)
    }
}

#[derive(Default)]
pub struct Occurrences<'a> {
    /// In the order of the source, locals and generated ones included.
    pub declared: Vec<Entity<'a>>,
    pub uses: Vec<Use<'a>>,
    pub problem: Option<Problem>,
}

impl<'a> Resolver<'a> {
    /// An item parsed whole.
    pub fn whole(&self, item: ItemRef<'a>) -> Unit<'a> {
        Unit {
            item,
            syntax: item.part.facts.whole(item.id).map_or_else(|| item.outline(), |body| self.arena.bodies.alloc(body)),
        }
    }

    fn abridged(&self, item: ItemRef<'a>, wanted: &[Span]) -> Unit<'a> {
        let syntax = item.part.facts.abridged(item.id, || item.part.own_spans(wanted));
        syntax.map_or_else(|| self.whole(item), |syntax| Unit { item, syntax: self.arena.bodies.alloc(syntax) })
    }

    /// The occurrences in one item of the file, without those of the items inside it.
    pub fn occurrences(&self, item: ItemRef<'a>) -> Occurrences<'a> {
        self.occurrences_by(item, |item| self.whole(item), |_| true)
    }

    /// As `occurrences`, but with only the uses in some sorted spans, and perhaps without the locals of other places.
    pub fn occurrences_in(&self, item: ItemRef<'a>, wanted: &[Span]) -> Occurrences<'a> {
        self.occurrences_by(item, |item| self.abridged(item, wanted), |used| Span::any_contains(wanted, used.at))
    }

    /// As `occurrences`, but with only the uses of some words, and perhaps without the locals of other names.
    pub fn occurrences_of(&self, item: ItemRef<'a>, words: &Words) -> Occurrences<'a> {
        let span = item.get().span;
        let offsets = words.offsets(item.part.facts.text.slice(span)).map(|offset| span.start + offset);
        let spans: Vec<Span> = offsets.map(|at| Span::new(at, at + 1)).collect();
        self.occurrences_by(item, |item| self.abridged(item, &spans), |used| words.has(&used.name.word))
    }

    /// As `occurrences`, but without those in function bodies and initialiser lists.
    pub fn outline_occurrences(&self, item: ItemRef<'a>) -> Occurrences<'a> {
        self.occurrences_by(item, Unit::outline, |_| true)
    }

    /// The declaration outside function bodies that an offset stands in, given what its item declares.
    pub fn declaration_around(&self, item: ItemRef<'a>, declared: &[Entity<'a>], at: u32) -> Option<Entity<'a>> {
        let mut written = declared.iter().copied().filter(|entity| !entity.decl().local && !entity.is_generated());
        let own = written.clone().find(|entity| entity.decl().extent.own.contains(at));
        own.or_else(|| written.next()).or_else(|| self.holder(item))
    }

    fn occurrences_by(
        &self,
        item: ItemRef<'a>,
        parse: impl Fn(ItemRef<'a>) -> Unit<'a>,
        is_wanted: impl Fn(&Use) -> bool,
    ) -> Occurrences<'a> {
        let mut found = Occurrences::default();
        self.index.generated(item).for_each(|generated| self.add_occurrences(parse(generated), false, &mut found));
        let unit = parse(item);
        // What an argument means is known from the expansion, if there is one.
        let is_expanded = !found.declared.is_empty();
        self.add_occurrences(unit, is_expanded, &mut found);
        found.problem = unit.syntax.problem.filter(|problem| !is_expanded || problem.cause == Cause::TooManyBranches);

        found.declared.sort_by_key(|entity| entity.offset());
        let mut seen = rustc_hash::FxHashSet::default();
        found.declared.retain(|&entity| seen.insert((entity.offset(), self.symbol(entity).id)));
        let is_written_name = |at: u32| found.declared.binary_search_by_key(&at, |entity| entity.offset()).is_ok();
        found.uses.retain(is_wanted);
        found.uses.retain(|used| !used.macro_only || !is_written_name(used.at) || used.name.word == item.get().name);
        found.uses.sort_by_key(|used| used.at);
        found.uses.dedup_by_key(|used| used.at);
        found.uses.retain(|&used| {
            !used.macro_only && used.name.wants != Wants::Macro
                || !self.answer(used).targets().is_empty()
                || item.get().kind == ItemKind::Condition
        });
        found
    }

    fn add_occurrences(&self, unit: Unit<'a>, macro_only: bool, found: &mut Occurrences<'a>) {
        let part = unit.item.part;
        let is_listed = |entity: &Entity| {
            entity.decl().is_symbol()
                && (!entity.decl().local || part.written_at(entity.decl().at).is_some())
                && !macro_only
        };
        found.declared.extend(unit.entities().filter(is_listed));
        found.uses.extend(
            unit.syntax
                .names()
                .filter_map(|(term, name)| Some(Use { unit, term, name, at: part.written_at(name.at)?, macro_only })),
        );
    }
}
