//! The names in some items of a file, as a page needs them.

use std::ops::RangeInclusive;

use smallvec::SmallVec;

use crate::index::{FileId, Index, ItemRef, Skipped};
use crate::lang::{Interned, Kind};
use crate::resolve::{Answer, Entity, Resolver, SymbolId, with_resolver};

/// A line of a file on one side.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Line {
    pub side: usize,
    pub file: FileId,
    pub number: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Definition,
    Declaration,
    Reference,
}

pub struct Sighting {
    pub line: Line,
    /// In bytes, from 0.
    pub column: u32,
    pub word: Interned,
    pub role: Role,
    /// None for a use whose meaning is not known.
    pub targets: SmallVec<[Target; 1]>,
    /// The symbol that holds a use.
    pub within: Option<Interned>,
    /// The lines of a definition or declaration.
    pub extent: RangeInclusive<u32>,
    /// The classes that it derives from, or the methods that it overrides.
    pub bases: Vec<(Target, Line)>,
}

#[derive(Clone, Copy)]
pub struct Target {
    pub id: SymbolId,
    pub name: Interned,
    pub word: Interned,
    pub kind: Kind,
    pub local: bool,
}

pub struct Wanted<'w> {
    pub item: &'w (dyn Fn(ItemRef) -> bool + Sync),
    pub word: &'w (dyn Fn(Interned) -> bool + Sync),
}

/// The lines of an item. Those of a namespace end with its head.
pub fn lines_of(item: ItemRef) -> RangeInclusive<u32> {
    let (text, span) = (&item.part.facts.text, item.get().span);
    let first = text.position(span.start).0;
    let holds_others = item.get().kind.is_container() && !item.get().kind.is_type();
    first..=if holds_others { first } else { text.position(span.end.saturating_sub(1).max(span.start)).0 }
}

pub fn find(index: &Index, side: usize, file: FileId, wanted: &Wanted) -> (Vec<Sighting>, Option<Skipped>) {
    let (mut sightings, mut problems) = (Vec::new(), Vec::new());
    with_resolver(index, file, |resolver| {
        let items = resolver.index.read(file).into_iter().flat_map(|part| part.items());
        for item in items.filter(|&item| (wanted.item)(item)) {
            let found = resolver.occurrences(item);
            problems.extend(found.problem);
            let at = |offset: u32, word: Interned, role: Role| {
                let (number, column) = item.part.facts.text.position(offset);
                let line = Line { side, file, number };
                let (targets, bases) = Default::default();
                Sighting { line, column: column - 1, word, role, targets, within: None, extent: number..=number, bases }
            };
            for &entity in found.declared.iter().filter(|entity| entity.decl().kind != Kind::Namespace) {
                let decl = entity.decl();
                let bases = match decl.kind {
                    Kind::Function if (wanted.word)(decl.name) => resolver.overridden(entity).methods,
                    _ if !decl.bases.is_empty() => resolver.direct_bases(entity),
                    _ if (wanted.word)(decl.name) => Vec::new(),
                    _ => continue,
                };
                let role = if resolver.defines(entity) { Role::Definition } else { Role::Declaration };
                let mut sighting = at(entity.offset(), decl.name, role);
                sighting.targets.push(target(resolver, entity));
                let line = |base: Entity| Line { side, file: base.file(), number: base.site().line };
                sighting.bases = bases.into_iter().map(|base| (target(resolver, base), line(base))).collect();
                if !decl.local {
                    sighting.extent = lines_of(item);
                }
                sightings.push(sighting);
            }
            for &used in found.uses.iter().filter(|used| (wanted.word)(used.name.word)) {
                let answer = resolver.answer(used);
                let is_linked =
                    |to: &&Entity| to.decl().kind != Kind::Namespace && to.file() != index.standard_library();
                let targets: SmallVec<_> =
                    answer.targets().iter().filter(is_linked).map(|&to| target(resolver, to)).collect();
                if !targets.is_empty() || matches!(answer, Answer::Unknown | Answer::Absent) {
                    let within = resolver
                        .declaration_around(item, &found.declared, used.at)
                        .map(|one| resolver.symbol(one).name.into());
                    sightings.push(Sighting { targets, within, ..at(used.at, used.name.word, Role::Reference) });
                }
            }
        }
    });
    (sightings, index.skipped(file, &problems).filter(|_| !problems.is_empty()))
}

fn target<'a>(resolver: &Resolver<'a>, entity: Entity<'a>) -> Target {
    let (symbol, decl) = (resolver.symbol(entity), entity.decl());
    Target { id: symbol.id, name: symbol.name.into(), word: decl.name, kind: symbol.kind, local: decl.local }
}
