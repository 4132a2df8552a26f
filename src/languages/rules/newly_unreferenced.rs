//! `newly-unreferenced`, which needs only occurrences and so serves any language.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::change::Change;
use super::{Fault, Question, Reach, Rule, Suspect};
use crate::languages::program::Program;
use crate::model::{
    ChangeKind, Declaration, Depth, Detail, Explanation, Filter, Form, Kind, Level, RuleName, Side,
    SiteChange, SymbolChange, SymbolId, Words,
};

/// A word that more files hold is taken to be in use, since proving otherwise would cost more than
/// a note is worth.
const MAX_FILES: usize = 8;

pub const RULE: Rule = Rule {
    name: RuleName::NewlyUnreferenced,
    explanation: "The change removes the last reference to a symbol, which may now be dead code. \
        It is a note. Macros and virtual methods are left out, and so is a name that stands in \
        more than eight files.",
    level: Level::Note,
    spans_files: true,
    suspects,
    faults,
};

fn is_abandoned(symbol: &SymbolChange) -> bool {
    !symbol.references.is_empty()
        && symbol
            .references
            .iter()
            .all(|reference| reference.change == SiteChange::Removed)
        && symbol.updated.is_empty()
        && !symbol.has(ChangeKind::Removed)
        && !symbol.generated
        && symbol.kind != Some(Kind::Macro)
        && symbol.name.form() != Form::MadeByMacro
}

fn suspects(change: &Change) -> Vec<Suspect> {
    let mut suspects = Vec::new();
    for symbol in change.those(is_abandoned) {
        let suspect = |reach| Suspect {
            symbol: symbol.ids.new,
            ..Suspect::new(symbol.name.word(), reach)
        };
        if symbol.is_file_local {
            let files = symbol
                .references
                .iter()
                .filter_map(|lost| change.new.find(&*lost.latest().site.path));
            suspects.extend(files.map(|file| suspect(Reach::In(file))));
        } else {
            suspects.push(suspect(Reach::Rare(MAX_FILES)));
        }
    }
    suspects
}

fn faults(program: &dyn Program, questions: &[Question]) -> Vec<Fault> {
    questions
        .par_iter()
        .flat_map_iter(|question| unreferenced(program, question))
        .collect()
}

fn unreferenced(program: &dyn Program, question: &Question) -> Vec<Fault> {
    let words = Words::new([question.word]);
    let mut unused: FxHashSet<SymbolId> = question.symbols.iter().copied().collect();
    for &file in &question.files {
        let filter = Filter::new(
            program.items_with(file, &words),
            Depth::Words(&words),
            Detail::Names,
        );
        for reference in program
            .occurrences(file, &filter)
            .iter()
            .flat_map(|found| &found.references)
        {
            if reference.targets.is_empty() {
                return Vec::new();
            }
            for target in &reference.targets {
                unused.remove(&target.id);
            }
        }
        if unused.is_empty() {
            return Vec::new();
        }
    }

    let mut faults = Vec::new();
    for &file in question.files.iter().sorted() {
        let filter = Filter {
            with_references: false,
            ..Filter::new(
                program.items_with(file, &words),
                Depth::Outline,
                Detail::Description,
            )
        };
        for Declaration {
            symbol,
            description,
            ..
        } in program
            .occurrences(file, &filter)
            .into_iter()
            .flat_map(|found| found.declarations)
        {
            let is_virtual = description.is_some_and(|description| description.is_virtual);
            if symbol.is_definition && !is_virtual && unused.remove(&symbol.id) {
                faults.push(Fault {
                    file,
                    place: program.place(file, symbol.at, symbol.word.len()),
                    name: symbol.name.clone(),
                    detail: 0,
                    is_certain: true,
                    explain: Box::new(move |change| explain(change.with_id(Side::New, symbol.id)?)),
                });
            }
        }
    }
    faults
}

fn explain(symbol: &SymbolChange) -> Option<Explanation> {
    let lost = &symbol.references.first()?.latest().site;
    let message = format!("'{}' is no longer referred to", symbol.name);
    Some(
        Explanation::new(&symbol.name, message, None::<String>)
            .caused_at(Some(lost), "the last reference was here"),
    )
}
