//! Compares two snapshots symbol by symbol.
//!
//! `files` pairs the files that differ. `items` sets aside the declarations that are the same, by
//! their tokens alone. `focus` does the same for statements, and `entries` parses and resolves the rest.
//! `matching` and `renames` decide which old symbol is which new one, `changes` and `order` what became
//! of it, and `references` who uses it now. `account` adds the rest of the change, for a reviewer.

mod account;
mod changes;
mod entries;
mod files;
mod focus;
mod items;
mod likeness;
mod matching;
mod order;
mod references;
mod renames;
mod report;
mod twins;
mod wording;

use rayon::prelude::*;

pub use account::*;
pub use files::FilePair;
pub use report::*;

use crate::git::Pathspecs;
use crate::index::{Index, Skipped};
use crate::lang::Problem;
use crate::progress;
use entries::Entry;
use focus::Focus;
use items::Open;

/// Indices into the pairs of things that have an old and a new side.
pub const OLD: usize = 0;
pub const NEW: usize = 1;

/// About so many bytes of items are parsed by one task.
const BATCH_BYTES: usize = 8 << 10;

pub struct Options {
    pub paths: Selection,
    pub locals: bool,
    /// Whether references are resolved and compared. Definitions alone are quicker.
    pub references: bool,
}

/// The paths that a command reports on.
#[derive(Clone)]
pub struct Selection {
    pub included: Pathspecs,
    pub excluded: Option<Pathspecs>,
}

impl Selection {
    pub fn contains(&mut self, path: &bstr::BStr) -> bool {
        self.included.contains(path) && !self.excluded.as_mut().is_some_and(|excluded| excluded.contains(path))
    }
}

pub fn compare(indexes: [&Index; 2], mut options: Options) -> Comparison {
    let changed = files::changed(indexes, &mut options.paths);
    let preload = |side: usize| indexes[side].preload(changed.pairs.iter().filter_map(|pair| pair.files[side]));
    rayon::join(|| preload(OLD), || preload(NEW));
    let readable: Vec<&FilePair> = changed.pairs.par_iter().filter(|pair| pair.is_comparable(indexes)).collect();
    let sifted: Vec<items::Sifted> =
        readable.par_iter().with_max_len(1).map(|pair| items::sift(indexes, pair)).collect();

    let to_parse =
        |side: usize| sifted.iter().filter_map(|sifted| Some(sifted.open[side].first()?.file)).collect::<Vec<_>>();
    let prepare = || rayon::join(|| indexes[OLD].prepare(&to_parse(OLD)), || indexes[NEW].prepare(&to_parse(NEW)));
    let narrows = options.references && !options.locals;
    let (focus, _) = rayon::join(|| if narrows { Focus::new(indexes, &sifted) } else { Focus::default() }, prepare);
    let tasks: Vec<_> = sifted
        .iter()
        .enumerate()
        .flat_map(|(pair, sifted)| {
            [OLD, NEW]
                .into_iter()
                .flat_map(move |side| batches(indexes[side], &sifted.open[side]).map(move |items| (pair, side, items)))
        })
        .collect();
    progress::plan(tasks.len());
    let read: Vec<_> = tasks
        .into_par_iter()
        .with_max_len(1)
        .map(|(pair, side, items)| {
            (
                pair,
                side,
                progress::step(|| entries::read(indexes[side], pair, items, |open| focus.on(side, open), &options)),
            )
        })
        .collect();
    let mut entries: [Vec<Entry>; 2] = Default::default();
    let mut problems: Vec<[Vec<Problem>; 2]> = vec![Default::default(); readable.len()];
    for (pair, side, (found, met)) in read {
        entries[side].extend(found);
        problems[pair][side].extend(met);
    }

    let matched = matching::match_symbols(indexes, &readable, &entries);
    let mut symbols = changes::describe(&matched, &sifted);
    references::compare(&matched, &entries, &mut symbols);
    let unchanged = symbols.extract_if(.., |symbol| !symbol.is_news()).collect();
    symbols.sort_by_cached_key(|symbol| (symbol.site().cloned(), symbol.name.clone()));

    drop(matched);
    // Freeing them one by one takes time that another core can spend.
    rayon::spawn(|| drop(entries));

    let mut skipped: Vec<Skipped> = changed.submodules;
    let mut uncompared = changed.uncompared;
    for pair in &changed.pairs {
        if let Some(unreadable) = pair.unreadable(indexes) {
            skipped.push(unreadable);
            uncompared.push((*pair, Contents::Unread));
        }
    }
    for (pair, problems) in readable.iter().zip(&problems) {
        let on = |side: usize| indexes[side].skipped(pair.files[side]?, &problems[side]);
        skipped.extend(
            on(NEW).or_else(|| {
                on(OLD).map(|old| Skipped { reason: format!("{} (in the old version)", old.reason), ..old })
            }),
        );
    }
    skipped.sort();
    let [other_deleted_files, other_new_files] = changed.others;
    Comparison {
        symbols,
        skipped,
        files: changed.pairs,
        other_new_files,
        other_deleted_files,
        sifted,
        uncompared,
        unchanged,
    }
}

fn batches<'o>(index: &Index, items: &'o [Open]) -> impl Iterator<Item = &'o [Open]> {
    let size = |open: &Open| {
        let item = open.get(index).map(|item| item.get());
        item.map_or(0, |item| item.pieces(item.kind.is_container()).map(|span| span.range().len()).sum())
    };
    let mut bytes = 0;
    items.split_inclusive(move |open| {
        bytes += size(open);
        let is_full = bytes >= BATCH_BYTES;
        bytes = if is_full { 0 } else { bytes };
        is_full
    })
}
