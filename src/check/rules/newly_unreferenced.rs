use rayon::prelude::*;

use super::Definition;
use crate::check::change::Change;
use crate::check::{Finding, scan};
use crate::compare::{Change as Word, NEW, SiteChange, SymbolChange};
use crate::index::{FileId, Holders};
use crate::lang::qualified::last_part;
use crate::lang::{Kind, Traits};
use crate::resolve::Answer;
use crate::settings::rules::{Level, Rule};

/// A word that more files hold is taken to be in use, since proving otherwise would cost more than a note is worth.
const MAX_FILES: usize = 8;

pub const RULE: Definition = Definition {
    name: Rule::NewlyUnreferenced,
    explanation: "The change removes the last reference to a symbol, which may now be dead code. It is a note. Virtual \
methods are left out, and so is a name that stands in more than eight files.",
    words: |change| abandoned(change).map(|symbol| last_part(&symbol.name).to_owned()).collect(),
    find,
};

fn abandoned<'c>(change: &Change<'c>) -> impl Iterator<Item = &'c SymbolChange> + use<'c> {
    let only_lost = |symbol: &SymbolChange| {
        !symbol.references.is_empty()
            && symbol.references.iter().all(|reference| reference.change == SiteChange::Removed)
    };
    change.symbols().filter(move |symbol| {
        only_lost(symbol)
            && !symbol.has(Word::Removed)
            && !symbol.generated
            && !symbol.name.ends_with(')')
            && symbol.updated.is_empty()
    })
}

fn find(change: &Change, holders: &Holders) -> Vec<Finding> {
    let symbols: Vec<_> = abandoned(change).collect();
    symbols.into_par_iter().filter_map(|symbol| judge(change, holders, symbol)).collect()
}

fn judge(change: &Change, holders: &Holders, symbol: &SymbolChange) -> Option<Finding> {
    let (id, words) = (symbol.ids[NEW]?, [last_part(&symbol.name)]);
    let all = holders.of(words[0]);
    let own: Vec<FileId> = all
        .iter()
        .copied()
        .filter(|&file| {
            symbol.references.iter().any(|reference| change.new.path(file) == &*reference.latest().site.path)
        })
        .collect();
    let files = if symbol.is_file_local { &own } else { Some(all).filter(|all| all.len() <= MAX_FILES)? };
    let is_used_in = |&file: &FileId| {
        let uses = scan::uses(change.new, file, &words, |resolver, used| match resolver.answer(used) {
            Answer::Unknown | Answer::Absent | Answer::Outside => Some(()),
            answer => answer.targets().iter().any(|&target| resolver.symbol(target).id == id).then_some(()),
        });
        !uses.is_empty()
    };
    if own.iter().any(is_used_in) || files.iter().filter(|file| !own.contains(file)).any(is_used_in) {
        return None;
    }
    let mut sites = files.iter().flat_map(|&file| {
        scan::declarations(change.new, file, &words, |resolver, entity| {
            let is_called_otherwise = entity.decl().is(Traits::VIRTUAL)
                || resolver.kind(entity) == Kind::Method && resolver.is_virtual(entity);
            (resolver.symbol(entity).id == id && resolver.defines(entity) && !is_called_otherwise)
                .then(|| scan::place_of(entity))
        })
    });
    let lost = &symbol.references.first()?.latest().site;
    let finding = Finding::new(
        Rule::NewlyUnreferenced,
        &symbol.name,
        sites.next()?,
        format!("'{}' is no longer referred to", symbol.name),
        None,
    );
    Some(Finding {
        level: Level::Note,
        cause: Some((lost.clone(), "the last reference was here".to_owned())),
        ..finding
    })
}
