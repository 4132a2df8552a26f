//! The rules for LLVM IR. A module declares all that it uses, so they need little doubt.

use std::hash::BuildHasher;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::names::is_intrinsic;
use crate::languages::program::Program;
use crate::languages::rules::{Fault, Rule, duplicates, each_file, lost_names, newly_unreferenced};
use crate::model::{
    Depth, Detail, FileId, Filter, Interned, ItemId, Level, Name, Reference, RuleName, Side, Site,
    SymbolChange, Words,
};

pub const ALL: [Rule; 3] = [
    Rule {
        name: RuleName::DanglingReference,
        explanation: "In LLVM IR, an intrinsic needs no declaration.",
        level: Level::Error,
        spans_files: false,
        suspects: lost_names::suspects,
        faults: |program, questions| {
            each_file(questions, |file, words| undeclared(program, file, words))
        },
    },
    Rule {
        name: RuleName::DuplicateDefinition,
        explanation: "In LLVM IR, only two definitions in one file clash.",
        level: Level::Error,
        spans_files: false,
        suspects: duplicates::suspects,
        faults: |program, questions| {
            each_file(questions, |file, words| redefined(program, file, words))
        },
    },
    newly_unreferenced::RULE,
];

fn undeclared(program: &dyn Program, file: FileId, words: &[Interned]) -> Vec<Fault> {
    let words = Words::new(words);
    let filter = Filter::new(
        program.items_with(file, &words),
        Depth::Words(&words),
        Detail::Names,
    );
    let is_certain = program.problems(file, &[]).is_empty();
    let mut faults = Vec::new();
    for Reference {
        word, at, targets, ..
    } in program
        .occurrences(file, &filter)
        .into_iter()
        .flat_map(|found| found.references)
    {
        if !targets.is_empty() || is_intrinsic(&word) {
            continue;
        }
        let place = program.place(file, at, word.len());
        faults.push(Fault {
            file,
            name: Name::plain(&word),
            detail: FxBuildHasher.hash_one(place.wording()),
            place,
            is_certain,
            explain: Box::new(move |change| {
                let old = change.old_version(file)?;
                let was_here = |symbol: &&SymbolChange| {
                    symbol
                        .versions(Side::Old)
                        .any(|version| version.file == old)
                };
                let symbol = lost_names::with_word(change, &word).find(was_here)?;
                let doubt = (!is_certain)
                    .then(|| "the code around it was only partly understood".to_owned());
                Some(lost_names::explain(symbol, doubt))
            }),
        });
    }
    faults
}

fn redefined(program: &dyn Program, file: FileId, words: &[Interned]) -> Vec<Fault> {
    let words = Words::new(words);
    let filter = Filter {
        with_references: false,
        with_locals: false,
        ..Filter::new(
            program.items_with(file, &words),
            Depth::Outline,
            Detail::Names,
        )
    };
    let found = program.occurrences(file, &filter);
    let declared = found
        .iter()
        .filter_map(|found| Some((found.item, &found.declarations.first()?.symbol)));
    let defined = declared.filter(|(_, symbol)| symbol.is_definition && words.has(symbol.word));
    let mut faults = Vec::new();
    for (id, all) in defined
        .into_group_map_by(|(_, symbol)| symbol.id)
        .into_iter()
        .filter(|(_, all)| all.len() > 1)
    {
        let sites: Arc<[(ItemId, Site)]> = all
            .iter()
            .map(|(item, symbol)| (*item, program.site(file, symbol.at)))
            .collect();
        for (own, symbol) in all {
            let sites = sites.clone();
            faults.push(Fault {
                file,
                place: program.place(file, symbol.at, symbol.word.len()),
                name: symbol.name.clone(),
                detail: sites.len() as u64,
                is_certain: true,
                explain: Box::new(move |change| {
                    let others = sites.iter().filter(|(item, _)| *item != own);
                    duplicates::explain(
                        change,
                        id,
                        (file, own),
                        others.map(|(item, site)| ((file, *item), site, None)),
                    )
                }),
            });
        }
    }
    faults
}
