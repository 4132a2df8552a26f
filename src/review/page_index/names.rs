//! The names in some items of a file, as a page needs them.

use std::hash::Hash;
use std::ops::RangeInclusive;
use std::sync::Arc;

use smallvec::SmallVec;

use crate::languages::Codebase;
use crate::model::{
    Certainty, Declaration, Depth, Detail, FileId, Filter, Holds, Interned, Item, ItemId, Kind,
    Name, Role, Side, Skipped, Symbol, Text,
};

/// A line of a file on one side.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Line {
    pub side: Side,
    pub file: FileId,
    pub number: u32,
}

pub struct NameOnPage {
    pub line: Line,
    /// In bytes, from 0.
    pub column: u32,
    pub word: Interned,
    pub role: Role,
    /// None for a use whose meaning is not known.
    pub targets: SmallVec<[Arc<Symbol>; 1]>,
    /// The symbol that holds a use.
    pub within: Option<Name>,
    /// The lines of a definition or declaration.
    pub extent: RangeInclusive<u32>,
    /// The classes that it derives from, or the methods that it overrides.
    pub bases: Vec<(Arc<Symbol>, Line)>,
}

/// The lines of an item. Those of a namespace end with its head.
pub fn lines_of(text: &Text, item: Item) -> RangeInclusive<u32> {
    let lines = text.lines_of(item.span);
    if item.holds == Holds::Declarations {
        *lines.start()..=*lines.start()
    } else {
        lines
    }
}

pub fn find(
    codebase: &Codebase,
    side: Side,
    file: FileId,
    items: Vec<ItemId>,
    is_wanted: &dyn Fn(Interned) -> bool,
) -> (Vec<NameOnPage>, Option<Skipped>) {
    let Ok(text) = codebase.text(file) else {
        return Default::default();
    };
    let program = codebase.program(file);
    let at = |offset: u32, word: Interned, role: Role| {
        let (number, column) = text.position(offset);
        let (targets, bases) = Default::default();
        NameOnPage {
            line: Line { side, file, number },
            column: column - 1,
            word,
            role,
            targets,
            within: None,
            extent: number..=number,
            bases,
        }
    };
    let all_items = program.items(file);
    let filter = Filter {
        word: is_wanted,
        ..Filter::new(items, Depth::Whole, Detail::Relatives)
    };
    let (mut names, mut problems) = (Vec::new(), Vec::new());
    for found in program.occurrences(file, &filter) {
        problems.extend(found.problem);
        for Declaration { symbol, bases, .. } in &found.declarations {
            if symbol.kind == Kind::Namespace || (bases.is_empty() && !is_wanted(symbol.word)) {
                continue;
            }
            let mut name = at(symbol.at, symbol.word, Role::of(symbol));
            name.targets.push(symbol.clone());
            name.bases = bases
                .iter()
                .map(|(base, site)| {
                    (
                        base.clone(),
                        Line {
                            side,
                            file: base.file,
                            number: site.line,
                        },
                    )
                })
                .collect();
            if !symbol.is_local {
                name.extent = lines_of(text, all_items[found.item as usize]);
            }
            names.push(name);
        }
        for reference in &found.references {
            let linked = reference
                .targets
                .iter()
                .filter(|to| to.kind != Kind::Namespace && !to.is_builtin);
            let targets: SmallVec<_> = linked.cloned().collect();
            if !targets.is_empty()
                || reference.is_absent
                || reference.certainty == Certainty::Unknown
            {
                names.push(NameOnPage {
                    targets,
                    within: found.name_of_holder(reference.at),
                    ..at(reference.at, reference.word, Role::Reference)
                });
            }
        }
    }
    (
        names,
        codebase
            .skipped(file, &problems)
            .filter(|_| !problems.is_empty()),
    )
}
