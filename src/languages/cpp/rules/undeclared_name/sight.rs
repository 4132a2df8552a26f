//! Finds the untouched code that a change leaves without the names that it used.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::languages::cpp::preprocess::CppProgram;
use crate::languages::cpp::syntax::{ItemKind, USING_NAMESPACE};
use crate::languages::rules::{Change, Reach, Suspect};
use crate::model::{
    ChangeKind, FileId, Interned, ItemId, Kind, Side, SiteChange, SymbolChange, Version,
};

/// True if a file has dropped an include, or a using-declaration or -directive.
pub fn has_lost_sight(change: &Change, file: FileId) -> bool {
    let Some(old) = change.old_version(file) else {
        return false;
    };
    let openers = |program: &CppProgram, file: FileId| -> FxHashSet<Vec<u8>> {
        let includes = program
            .includes
            .of(file)
            .map(|(include, _)| include.path.as_bytes().to_vec());
        let declarations = program.files.items(file).filter(|item| {
            item.get().kind == ItemKind::Declaration && !item.part.facts.declares(item.id)
        });
        includes
            .chain(declarations.map(|item| item.part.facts.text.slice(item.get().span).to_vec()))
            .collect()
    };
    !openers(change.old.downcast(), old).is_subset(&openers(change.new.downcast(), file))
}

pub fn suspects(change: &Change) -> Vec<Suspect> {
    let mut suspects = Vec::new();
    for (via, old) in change.files(Side::New) {
        let Some(old) = old.filter(|_| change.new.is_header(via) && has_lost_sight(change, via))
        else {
            continue;
        };
        let seen_before = change
            .old
            .downcast::<CppProgram>()
            .includes
            .visible(old)
            .iter();
        let kept = seen_before.filter_map(|&seen| change.new_version(seen));
        for lost in kept.filter(|&seen| !change.new.sees(via, seen)) {
            let names = outer_names(change.new.downcast(), lost);
            suspects.extend(
                names
                    .iter()
                    .map(|name| Suspect::new(name, Reach::CutOff { via, lost })),
            );
        }
    }
    for symbol in
        change.those(|symbol| symbol.kind.is_some_and(|kind| kind.is_tag()) && has_new_head(symbol))
    {
        let members = symbol
            .versions(Side::Old)
            .flat_map(|version| member_names(change.old.downcast(), version.file, version.item));
        suspects.extend(members.map(|name| Suspect::new(&name, Reach::Seen(change.homes(symbol)))));
    }
    suspects.extend(
        change
            .those(SymbolChange::has_new_owner)
            .map(|symbol| change.where_seen(symbol)),
    );
    let is_edited_macro =
        |symbol: &SymbolChange| symbol.kind == Some(Kind::Macro) && symbol.ids.both().is_some();
    for symbol in change.those(is_edited_macro) {
        let reach = || Reach::Seen(change.homes(symbol));
        suspects.extend(dropped_words(change, symbol).map(|word| Suspect::new(&word, reach())));
    }
    suspects
}

/// The words that a macro's body no longer has at the same depth of braces. Its uses, which may be
/// in untouched files, may have declared them.
fn dropped_words(change: &Change, symbol: &SymbolChange) -> impl Iterator<Item = Interned> {
    let words = |program: &CppProgram, version: Option<&Version>| {
        let item = version.and_then(|version| program.files.item(version.file, version.item));
        let definition = item.and_then(|item| item.part.facts.macro_at(item.id));
        let (mut words, mut depth) = (Vec::new(), 0);
        for token in definition.iter().flat_map(|definition| &definition.body) {
            depth += i32::from(token.text == b"{") - i32::from(token.text == b"}");
            words.extend(token.is_word().then(|| (token.word(), depth)));
        }
        words
    };
    let dropped = symbol.changed_sites().flat_map(move |pair| {
        let kept: FxHashSet<_> = words(change.new.downcast(), pair.versions.new.as_deref())
            .into_iter()
            .collect();
        let old = words(change.old.downcast(), pair.versions.old.as_deref());
        old.into_iter().filter(move |word| !kept.contains(word))
    });
    dropped.map(|(word, _)| word).unique()
}

/// An enum that becomes scoped takes its enumerators out of sight, and so does a class its members
/// when its definition moves.
fn has_new_head(symbol: &SymbolChange) -> bool {
    (symbol.has(ChangeKind::Signature) && symbol.kind == Some(Kind::Enum))
        || symbol.has(ChangeKind::Moved)
        || symbol
            .changed_sites()
            .any(|pair| pair.is_definition && pair.change == Some(SiteChange::Moved))
}

fn member_names(program: &CppProgram, file: FileId, item: ItemId) -> Vec<Interned> {
    let Some(class) = program.files.item(file, item) else {
        return Vec::new();
    };
    let names = class
        .part
        .facts
        .skeleton
        .names_in(item + 1..class.get().end.max(item + 1));
    names.iter().map(|&(name, _)| name).unique().collect()
}

/// What a file declares or defines outside its classes.
fn outer_names(program: &CppProgram, file: FileId) -> Vec<Interned> {
    let Some(part) = program.files.read(file) else {
        return Vec::new();
    };
    let declared = part
        .facts
        .skeleton
        .names
        .iter()
        .filter(|&&(_, id)| program.files.class_around(part.item(id)).is_none());
    let macros = part
        .items()
        .filter(|item| item.get().kind == ItemKind::Macro { guard: false });
    let names = declared
        .map(|&(name, _)| name)
        .chain(macros.map(|item| item.get().name));
    names
        .filter(|name| *name != USING_NAMESPACE && !name.starts_with("operator"))
        .unique()
        .collect()
}
