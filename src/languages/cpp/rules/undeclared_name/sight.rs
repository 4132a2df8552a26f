//! Finds the untouched code that a change leaves without the names that it used.

use bstr::ByteSlice;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::languages::cpp::names::{is_operator, join};
use crate::languages::cpp::preprocess::CppProgram;
use crate::languages::cpp::rules::outside::Headers;
use crate::languages::cpp::syntax::{ItemKind, USING_NAMESPACE};
use crate::languages::rules::{Change, Reach, Suspect};
use crate::model::{
    ChangeKind, FileId, Interned, ItemId, Kind, Side, SiteChange, SymbolChange, Token, Version,
};

pub fn suspects(change: &Change) -> Vec<Suspect> {
    let edited = change
        .files(Side::New)
        .filter_map(|(file, old)| Some((file, old?)))
        .collect_vec();
    let mut suspects: Vec<Suspect> = edited
        .par_iter()
        .flat_map_iter(|&(file, old)| lost_with_openers(change, file, old))
        .collect();
    for symbol in change.those(|symbol| symbol.kind.is_some_and(|kind| kind.is_tag())) {
        suspects.extend(members_out_of_sight(change, symbol));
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

/// The words of a file whose overloads it may have lost with an include.
pub fn lost_overloads(change: &Change) -> impl Iterator<Item = Suspect> {
    let edited = change
        .files(Side::New)
        .filter_map(|(file, old)| Some((file, old?)));
    let lost = edited.flat_map(|(file, old)| lost_with_openers(change, file, old));
    lost.filter(|suspect| matches!(suspect.reach, Reach::In(_)))
}

/// What a file and its includers may lack, if it has dropped an include or a `using`.
fn lost_with_openers(change: &Change, file: FileId, old: FileId) -> Vec<Suspect> {
    let (before, now): (&CppProgram, &CppProgram) = (change.old.downcast(), change.new.downcast());
    let dropped_usings = &usings(before, old) - &usings(now, file);
    let keeps_includes = includes(before, old).is_subset(&includes(now, file));
    let Some(part) = now
        .files
        .read(file)
        .filter(|_| !(dropped_usings.is_empty() && keeps_includes))
    else {
        return Vec::new();
    };

    let (mut suspects, mut lost_names) = (Vec::new(), FxHashSet::default());
    let seen_before = before.includes.visible(old).iter();
    let kept = seen_before.filter_map(|&seen| change.new_version(seen));
    for lost in kept.filter(|&seen| !change.new.sees(file, seen)) {
        let outer = outer_names(now, lost);
        if now.is_header(file) {
            let reach = || Reach::CutOff { via: file, lost };
            suspects.extend(outer.iter().map(|name| Suspect::new(name, reach())));
        }
        let header = now.files.read(lost).into_iter();
        let all = header.flat_map(|header| &header.facts.skeleton.names);
        lost_names.extend(all.map(|&(name, _)| name).chain(outer));
    }

    let (had, has) = (Headers::of(before, old), Headers::of(now, file));
    let is_lost_from_system = |name: &str| had.supply(name) != has.supply(name);
    let keeps_system_headers = had.supply_alike(&has);
    let may_be_lost = |word: &Interned| {
        dropped_usings.iter().any(|using| brings(using, word))
            || lost_names.contains(word)
            || (!keeps_system_headers
                && (is_lost_from_system(word) || is_lost_from_system(&join("std", word))))
    };
    let tokens = part.facts.tokens_in(part.facts.text.whole());
    let words = tokens
        .iter()
        .filter(|token| token.is_word())
        .map(Token::word);
    let words = words.unique().filter(may_be_lost);
    suspects.extend(words.map(|word| Suspect::new(&word, Reach::In(file))));
    suspects
}

fn includes(program: &CppProgram, file: FileId) -> FxHashSet<&str> {
    program
        .includes
        .of(file)
        .map(|(include, _)| include.path.as_str())
        .collect()
}

/// The texts of a file's using-declarations and -directives.
fn usings(program: &CppProgram, file: FileId) -> FxHashSet<&[u8]> {
    let texts = program
        .files
        .items(file)
        .map(|item| item.part.facts.text.slice(item.get().span));
    texts
        .filter(|text| text.starts_with(b"using ") && !text.contains(&b'='))
        .collect()
}

fn brings(using: &[u8], word: &str) -> bool {
    let is_directive = using.starts_with(b"using namespace") || using.starts_with(b"using enum");
    is_directive || using.contains_str(word)
}

/// An enum that becomes scoped takes its enumerators out of sight, and so does a class its members
/// when its definition moves.
fn members_out_of_sight(change: &Change, symbol: &SymbolChange) -> Vec<Suspect> {
    let mut suspects = Vec::new();
    for pair in symbol.changed_sites().filter(|pair| pair.is_definition) {
        let (Some(old), Some(new)) = (&pair.versions.old, &pair.versions.new) else {
            continue;
        };
        let is_moved = symbol.has(ChangeKind::Moved) || pair.change == Some(SiteChange::Moved);
        let reach = match change.new_version(old.file) {
            _ if symbol.has(ChangeKind::Signature) && symbol.kind == Some(Kind::Enum) => {
                Reach::Seen(change.homes(symbol))
            }
            Some(via) if is_moved && via != new.file => Reach::CutOff {
                via,
                lost: new.file,
            },
            Some(file) if is_moved => Reach::In(file),
            _ => continue,
        };
        let members = member_names(change.old.downcast(), old.file, old.item);
        suspects.extend(members.iter().map(|name| Suspect::new(name, reach.clone())));
    }
    suspects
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
    let made = part
        .items()
        .filter(|&item| program.files.class_around(item).is_none());
    let made = made
        .flat_map(|item| program.macros.parts(item))
        .flat_map(|made| &made.facts.skeleton.names);
    let names = declared
        .chain(made)
        .map(|&(name, _)| name)
        .chain(macros.map(|item| item.get().name));
    names
        .filter(|name| *name != USING_NAMESPACE && !is_operator(name))
        .unique()
        .collect()
}
