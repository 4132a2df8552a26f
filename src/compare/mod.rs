//! Compares two snapshots symbol by symbol.
//!
//! `files` pairs the files that differ. `items` sets aside the declarations that are the same, by
//! their tokens alone, and `entries` has the rest parsed and resolved. `matching`
//! decides which old symbol is which new one, `changes` and `order` what became of it, and
//! `references` who uses it now. For a reviewer, `explain` says what differs inside each symbol,
//! and `account` adds the rest of the change.

mod account;
mod changes;
mod entries;
mod explain;
mod files;
mod items;
mod likeness;
mod matching;
mod order;
mod references;
mod statements;

pub use account::{Account, ConditionChange, FileChange, FileNote, FileStatus, KeptSymbol};
pub use explain::explain;
pub use items::sift;
pub use statements::Statements;

use itertools::Itertools;
use rayon::prelude::*;

use crate::git::Selection;
use crate::languages::{self, Codebase};
use crate::model::{Comparison, Contents, FilePair, Focus, Problem, Side, Sides, Sifted, Skipped};
use crate::snapshot::unreadable_side;

pub struct Options {
    pub paths: Selection,
    pub locals: bool,
    /// Whether references are resolved and compared. Definitions alone are quicker.
    pub references: bool,
}

pub fn compare(codebases: Sides<&Codebase>, mut options: Options) -> Comparison {
    let changed = files::changed(codebases, &mut options.paths);
    // The sides share most files. Side by side, one would only wait for the other to read each.
    for side in Side::BOTH {
        let files = changed
            .pairs
            .iter()
            .filter_map(|pair| pair[side])
            .collect_vec();
        codebases[side].by_language(&files, |program, files| program.preload(files));
    }
    let unreadable = |pair: FilePair| unreadable_side(codebases.map(|codebase| &**codebase), pair);
    let readable = changed
        .pairs
        .par_iter()
        .with_max_len(1)
        .filter(|&&pair| unreadable(pair).is_none());
    let mut sifted: Vec<Sifted> = readable.map(|&pair| items::sift(codebases, pair)).collect();
    let tables = files::unchanged_tables(codebases, &changed.pairs, &mut options.paths);
    let tables = tables.into_iter().map(|pair| items::sift(codebases, pair));
    sifted.extend(tables.filter(|table| !table.open.iter().all(Vec::is_empty)));

    let narrows = options.references && !options.locals;
    let (focus, _) = rayon::join(
        || {
            if narrows {
                focus(codebases, &sifted)
            } else {
                Sides::default()
            }
        },
        || Sides::in_parallel(|side| prepare(codebases[side], side, &sifted)),
    );
    let (entries, problems) = entries::read_all(codebases, &sifted, &focus, &options);

    let matched = matching::match_symbols(codebases, &sifted, &entries);
    let mut symbols = changes::describe(&matched, &sifted);
    references::compare(&matched, &entries, &mut symbols);
    let unchanged = symbols.extract_if(.., |symbol| !symbol.is_news()).collect();
    symbols.sort_by_cached_key(|symbol| (symbol.site().cloned(), symbol.name.clone()));
    drop(matched);
    // Freeing them one by one takes time that another core can spend.
    rayon::spawn(|| drop(entries));

    let (mut skipped, mut uncompared) = (changed.submodules, changed.uncompared);
    for &pair in &changed.pairs {
        if let Some(file) = unreadable(pair) {
            skipped.push(file);
            uncompared.push((pair, Contents::Unread));
        }
    }
    for (sifted, problems) in sifted.iter().zip(&problems) {
        skipped.extend(partly_understood(codebases, sifted.pair, problems));
    }
    skipped.sort();
    Comparison {
        symbols,
        skipped,
        files: changed.pairs,
        other_new_files: changed.others.new,
        other_deleted_files: changed.others.old,
        sifted,
        uncompared,
        unchanged,
        focus: focus.new,
    }
}

fn prepare(codebase: &Codebase, side: Side, sifted: &[Sifted]) {
    let files = sifted
        .iter()
        .filter_map(|sifted| Some(sifted.open[side].first()?.file))
        .collect_vec();
    codebase.by_language(&files, |program, files| program.prepare(files));
}

/// Lets each language narrow the functions of its own files.
fn focus(codebases: Sides<&Codebase>, sifted: &[Sifted]) -> Sides<Focus> {
    let mut all = Sides::<Focus>::default();
    for language in languages::ALL {
        let is_own = |pair: FilePair| {
            Side::BOTH.into_iter().all(|side| {
                pair[side].is_none_or(|file| codebases[side].is_in(file, language.name()))
            })
        };
        let own = sifted
            .iter()
            .filter(|sifted| is_own(sifted.pair))
            .collect_vec();
        let focus = language.focus(
            codebases.map(|codebase| codebase.program_of(language)),
            &own,
        );
        all.old.extend(focus.old);
        all.new.extend(focus.new);
    }
    all
}

fn partly_understood(
    codebases: Sides<&Codebase>,
    pair: FilePair,
    problems: &Sides<Vec<Problem>>,
) -> Option<Skipped> {
    let on = |side: Side| codebases[side].skipped(pair[side]?, &problems[side]);
    on(Side::New).or_else(|| {
        let old = on(Side::Old)?;
        Some(Skipped {
            reason: format!("{} (in the old version)", old.reason),
            ..old
        })
    })
}
