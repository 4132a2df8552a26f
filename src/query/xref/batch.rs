//! `xref` for many symbols, in one pass over the snapshot.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Report, describe_each, needs_survey};
use crate::model::{Symbol, Words};
use crate::query::Scope;
use crate::query::pattern::Pattern;
use crate::query::scan::{Located, Scan};

pub struct Batch<'s, 'q> {
    scope: &'s Scope<'q>,
    chosen: Vec<Located>,
    scan: Scan,
}

impl<'s, 'q> Batch<'s, 'q> {
    /// Finds those of `symbols` that the snapshot has. Only the locals must be its own.
    pub fn find(scope: &'s Scope<'q>, symbols: &[&Symbol]) -> Batch<'s, 'q> {
        let codebase = scope.codebase;
        let (locals, others): (Vec<&Symbol>, Vec<&Symbol>) =
            symbols.iter().partition(|symbol| symbol.is_local);
        let words_of = |symbols: &[&Symbol]| {
            Pattern::of_words(Words::new(symbols.iter().map(|symbol| symbol.word)))
        };
        let mut scan = Scan::default();
        if !others.is_empty() {
            let pattern = words_of(&others);
            scan = Scan::of(codebase, &pattern, codebase.possible_sources())
                .with_generated(scope, &pattern)
                .with_forwarded(scope);
        }
        if !locals.is_empty() {
            let files = locals.iter().map(|local| local.file).sorted().dedup();
            scan = scan.with([Scan::of(codebase, &words_of(&locals), &files.collect_vec())]);
        }
        let mut wanted: FxHashSet<_> = symbols.iter().map(|symbol| symbol.id).collect();
        let chosen = scan.symbols().filter(|symbol| wanted.remove(&symbol.id));
        Batch {
            scope,
            chosen: chosen.cloned().collect(),
            scan,
        }
    }

    /// True if one of the ids may stand for several symbols, which `Codebase::survey` tells apart.
    pub fn needs_survey(&self) -> bool {
        needs_survey(self.scope.codebase, &self.chosen, &self.scan)
    }

    pub fn report(self) -> Report<'q> {
        Report {
            symbols: describe_each(self.scope, self.chosen, &self.scan),
            miss: None,
            skipped: self.scan.skipped,
        }
    }
}
