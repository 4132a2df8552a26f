//! Finds the symbols that both sides have, but under another condition or with other comments.
//!
//! Both are told without parsing. Only an item that has such a change is parsed, for its names.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hash;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::comments::CommentedFile;
use super::{ConditionChange, KeptSymbol};
use crate::languages::Codebase;
use crate::model::{
    ChangedTests, Comparison, Declaration, Depth, Detail, FileId, Filter, ItemId, Kind, Sides,
};

/// The old and the new version of some items of one pair of files.
#[derive(Default)]
struct Counterparts {
    all: BTreeSet<Sides<ItemId>>,
    /// Those whose code did not change.
    unedited: BTreeSet<Sides<ItemId>>,
}

/// What changed about an item of the new side.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Difference {
    Condition(ChangedTests),
    Comments,
}

/// The changes of condition, and the symbols of which only the comments changed.
pub fn changes(
    codebases: Sides<&Codebase>,
    comparison: &Comparison,
) -> (Vec<ConditionChange>, Vec<KeptSymbol>) {
    let in_files = counterparts(comparison).into_par_iter();
    let mut found: Vec<_> = in_files
        .flat_map_iter(|(files, items)| in_file(codebases, files, &items))
        .collect();
    found.sort_by(|(_, one), (_, other)| one.site.cmp(&other.site));

    let edited = comparison
        .symbols
        .iter()
        .filter(|symbol| symbol.changed_sites().next().is_some());
    let mut otherwise_changed: FxHashSet<_> = edited.filter_map(|symbol| symbol.ids.new).collect();
    let (mut conditions, mut comments) = (Vec::new(), Vec::new());
    let once_each = found
        .into_iter()
        .unique_by(|(difference, symbol)| (difference.clone(), symbol.id));
    for (difference, symbols) in once_each.into_group_map() {
        match difference {
            Difference::Comments => comments = symbols,
            Difference::Condition(tests) => {
                otherwise_changed.extend(symbols.iter().map(|symbol| symbol.id));
                conditions.push(ConditionChange { tests, symbols });
            }
        }
    }
    conditions.sort_by_cached_key(|change| {
        (
            change.symbols[0].site.clone(),
            change.tests.iter().flatten().join(""),
        )
    });
    comments.retain(|symbol| !otherwise_changed.contains(&symbol.id));
    (conditions, comments)
}

fn counterparts(comparison: &Comparison) -> BTreeMap<Sides<FileId>, Counterparts> {
    let mut by_files: BTreeMap<Sides<FileId>, Counterparts> = BTreeMap::new();
    for sifted in &comparison.sifted {
        if let Sides {
            old: Some(old),
            new: Some(new),
        } = sifted.pair
        {
            let all: BTreeSet<_> = sifted.settled.iter().map(|&(_, items)| items).collect();
            by_files.insert(
                Sides::new(old, new),
                Counterparts {
                    unedited: all.clone(),
                    all,
                },
            );
        }
    }
    for symbol in comparison
        .symbols
        .iter()
        .chain(&comparison.unchanged)
        .filter(|symbol| !symbol.local)
    {
        for site in &symbol.sites {
            let Sides {
                old: Some(old),
                new: Some(new),
            } = &site.versions
            else {
                continue;
            };
            let counterparts = by_files.entry(Sides::new(old.file, new.file)).or_default();
            counterparts.all.insert(Sides::new(old.item, new.item));
            if symbol.changes.is_empty() {
                counterparts.unedited.insert(Sides::new(old.item, new.item));
            }
        }
    }
    by_files
}

fn in_file(
    codebases: Sides<&Codebase>,
    files: Sides<FileId>,
    items: &Counterparts,
) -> Vec<(Difference, KeptSymbol)> {
    let language = codebases.new.language(files.new);
    let conditions = if codebases.old.is_in(files.old, language.name()) {
        language.changed_conditions(
            codebases.map(|codebase| codebase.program_of(language)),
            files,
            &items.all,
        )
    } else {
        Vec::new()
    };
    let mut differences = conditions
        .into_iter()
        .map(|(item, tests)| (item, Difference::Condition(tests)))
        .collect_vec();
    let Sides {
        old: Some(old),
        new: Some(new),
    } = Sides::from_fn(|side| CommentedFile::open(codebases[side], files[side]))
    else {
        return Vec::new();
    };
    for ids in &items.unedited {
        if old.comments(ids.old).differ_from(&new.comments(ids.new)) {
            differences.push((ids.new, Difference::Comments));
        }
    }

    let filter = Filter {
        with_references: false,
        with_locals: false,
        ..Filter::new(
            differences.iter().map(|&(item, _)| item),
            Depth::Outline,
            Detail::Names,
        )
    };
    let mut kept = Vec::new();
    for ((_, difference), found) in differences.iter().zip(
        codebases
            .new
            .program(files.new)
            .occurrences(files.new, &filter),
    ) {
        for Declaration { symbol, .. } in found
            .declarations
            .iter()
            .filter(|one| one.symbol.kind != Kind::Namespace)
        {
            let (name, site) = (
                symbol.name.clone(),
                codebases.new.site(symbol.file, symbol.at),
            );
            kept.push((
                difference.clone(),
                KeptSymbol {
                    id: symbol.id,
                    name,
                    kind: symbol.kind,
                    site,
                },
            ));
        }
    }
    kept
}
