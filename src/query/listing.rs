//! All that one file declares and uses, as `index` lists it and as the cache keeps it.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::cache::Shelf;
use crate::languages::Codebase;
use crate::model::{
    Certainty, Depth, Detail, FileId, Filter, Interned, ItemId, Kind, ReferenceRole, Skipped,
    Symbol, SymbolId,
};

#[derive(Serialize, Deserialize)]
pub struct Listing {
    /// Item by item: what each declares, and then what it uses.
    pub rows: Vec<Row>,
    symbols: Vec<Listed>,
    /// Places in `symbols`. Each reference has a run of them.
    targets: Vec<u32>,
    /// Why the file was not understood in full, and from which line.
    problem: Option<(String, Option<u32>)>,
}

#[derive(Serialize, Deserialize)]
pub struct Row {
    pub line: u32,
    pub column: u32,
    pub role: RowRole,
}

#[derive(Serialize, Deserialize)]
pub enum RowRole {
    Declared {
        symbol: u32,
    },
    Reference {
        word: Interned,
        targets: Range<u32>,
        certainty: Certainty,
        role: ReferenceRole,
    },
}

/// What a listing says of a `Symbol`.
#[derive(Serialize, Deserialize)]
pub struct Listed {
    pub id: SymbolId,
    pub name: String,
    pub kind: Kind,
    pub is_definition: bool,
    pub is_local: bool,
    pub is_generated: bool,
}

impl Listing {
    /// Once the snapshot is surveyed, the cache may have it.
    pub fn of(codebase: &Codebase, file: FileId) -> Listing {
        let work_out = || Listing::work_out(codebase, file);
        let cached = codebase.cache(file).and_then(|_| {
            let what = ("listing", file, codebase.program(file).surroundings(file)?);
            // A file that cannot be read now may be there next time.
            let if_readable = || codebase.text(file).is_ok().then(work_out);
            codebase.remembered_on(Shelf::Listings, file, what, if_readable)
        });
        cached.unwrap_or_else(work_out)
    }

    fn work_out(codebase: &Codebase, file: FileId) -> Listing {
        let program = codebase.program(file);
        let items = 0..program.items(file).len() as ItemId;
        let found = program.occurrences(file, &Filter::new(items, Depth::Whole, Detail::Names));
        program.finish_with(file);

        let (mut rows, mut targets, mut symbols) = (Vec::new(), Vec::new(), Symbols::default());
        let mut add_row = |at: u32, role: RowRole| {
            let (line, column) = codebase.position(file, at);
            rows.push(Row { line, column, role });
        };
        for item in &found {
            for declaration in &item.declarations {
                let symbol = symbols.place_of(&declaration.symbol);
                add_row(declaration.symbol.at, RowRole::Declared { symbol });
            }
            for reference in &item.references {
                let first = targets.len() as u32;
                targets.extend(reference.targets.iter().map(|one| symbols.place_of(one)));
                let role = RowRole::Reference {
                    word: reference.word,
                    targets: first..targets.len() as u32,
                    certainty: reference.certainty,
                    role: reference.role,
                };
                add_row(reference.at, role);
            }
        }
        let problems = found.iter().filter_map(|item| item.problem).collect_vec();
        let skipped = codebase.skipped(file, &problems);
        Listing {
            rows,
            symbols: symbols.listed,
            targets,
            problem: skipped.map(|skipped| (skipped.reason, skipped.line)),
        }
    }

    pub fn symbol(&self, place: u32) -> &Listed {
        &self.symbols[place as usize]
    }

    pub fn targets(&self, run: &Range<u32>) -> impl Iterator<Item = &Listed> {
        run.clone()
            .map(|nth| self.symbol(self.targets[nth as usize]))
    }

    /// `None` if the file at `path` was understood in full.
    pub fn skipped(&self, path: &str) -> Option<Skipped> {
        let (reason, line) = self.problem.clone()?;
        let path = path.to_owned();
        Some(Skipped { path, reason, line })
    }
}

/// Lists each symbol once.
#[derive(Default)]
struct Symbols {
    listed: Vec<Listed>,
    places: FxHashMap<*const Symbol, u32>,
}

impl Symbols {
    fn place_of(&mut self, symbol: &Arc<Symbol>) -> u32 {
        *self.places.entry(Arc::as_ptr(symbol)).or_insert_with(|| {
            self.listed.push(Listed {
                id: symbol.id,
                name: symbol.name.to_string(),
                kind: symbol.kind,
                is_definition: symbol.is_definition,
                is_local: symbol.is_local,
                is_generated: symbol.is_generated,
            });
            self.listed.len() as u32 - 1
        })
    }
}
