//! Every definition, declaration and reference of a snapshot.

use smallvec::SmallVec;

use crate::index::{FileId, Index, Site, Skipped};
use crate::lang::{Interned, Kind};
use crate::resolve::{Certainty, SymbolId, with_resolver};

pub struct Row<'a> {
    pub site: Site,
    pub role: Role<'a>,
}

pub enum Role<'a> {
    Declared { is_definition: bool, symbol: SymbolId, name: &'a str, kind: Kind, local: bool, generated: bool },
    Reference { text: Interned, targets: SmallVec<[(SymbolId, &'a str); 2]>, certainty: Certainty },
}

/// Hands each occurrence of a file to `take`, item by item.
pub fn rows(index: &Index, file: FileId, mut take: impl FnMut(Row)) -> Option<Skipped> {
    let mut problems = Vec::new();
    with_resolver(index, file, |resolver| {
        for item in resolver.index.read(file).into_iter().flat_map(|part| part.items()) {
            let found = resolver.occurrences(item);
            problems.extend(found.problem);
            for entity in found.declared {
                let symbol = resolver.symbol(entity);
                let is_definition = resolver.defines(entity);
                let role = Role::Declared {
                    is_definition,
                    symbol: symbol.id,
                    name: symbol.name,
                    kind: symbol.kind,
                    local: entity.decl().local,
                    generated: entity.is_generated(),
                };
                take(Row { site: entity.site(), role });
            }
            for used in found.uses {
                let answer = resolver.answer(used);
                let targets = answer
                    .targets()
                    .iter()
                    .map(|&target| resolver.symbol(target))
                    .map(|symbol| (symbol.id, symbol.name))
                    .collect();
                take(Row {
                    site: used.site(),
                    role: Role::Reference { text: used.name.word, targets, certainty: Certainty::of(&answer) },
                });
            }
        }
    });
    index.finish_with(file);
    index.skipped(file, &problems)
}
