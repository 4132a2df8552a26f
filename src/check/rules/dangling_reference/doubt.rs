//! Why a use that has lost its meaning may compile after all.

use bstr::ByteSlice;

use super::Suspect;
use crate::check::change::{Change, old_name};
use crate::check::doubts::{is_bundled, is_made_with};
use crate::compare::{Change as Word, NEW, OLD, SymbolChange, Version};
use crate::index::{FileId, Holders, ItemRef};
use crate::lang::qualified::last_part;
use crate::lang::{Interned, Kind};

pub(super) fn doubt(
    change: &Change,
    holders: &Holders,
    file: FileId,
    suspect: &Suspect,
    symbol: &SymbolChange,
) -> Option<String> {
    let item = |version: &Version| change.old.read(version.file).ok().map(|part| part.item(version.item));
    let is_member = symbol.kind != Some(Kind::Macro)
        && (matches!(symbol.kind, Some(Kind::Method | Kind::Field))
            || symbol.versions(OLD).filter_map(item).any(|item| change.old.class_around(item).is_some()));
    let is_optional = |item: ItemRef| item.part.facts.skeleton.branches_at(item.get().span.start).next().is_some();
    // `#ifndef NAME` and `#if !HAVE_NAME` guard a stand-in for what the system may have.
    let is_stand_in = |item: ItemRef| {
        let facts = &item.part.facts;
        let tests = facts
            .skeleton
            .branches_at(item.get().span.start)
            .map(|branch| facts.text.line(facts.text.position(branch.group.start).0).to_ascii_uppercase());
        tests.into_iter().any(|test| test.contains_str(suspect.word.to_uppercase()))
    };
    let only_moved = !symbol.has(Word::Removed) && !symbol.has(Word::Renamed);
    let is_c = change.new.read(file).is_ok_and(|part| change.new.is_c(part));
    let is_changed_macro = |name: Interned| {
        name != suspect.word.as_str()
            && change
                .symbols()
                .any(|other| other.kind == Some(Kind::Macro) && *other.name == *name && !other.changes.is_empty())
    };
    let is_still_included = |home: FileId| {
        let path = change.old.path(home);
        let asks_for_it = |&seen: &FileId| {
            change.new.includes(seen).any(|(include, targets)| {
                targets.is_empty() && change.old.find_include(change.new.path(seen), include).contains(&home)
            })
        };
        is_bundled(change, path) && change.new.find(path).is_none() && change.new.visible(file).iter().any(asks_for_it)
    };
    let why = match () {
        _ if change
            .comparison
            .symbols
            .iter()
            .any(|other| other.has(Word::Added) && is_made_with(&other.name, &suspect.word)) =>
        {
            "a macro now makes a name out of it"
        }
        _ if suspect.switches.iter().any(|&switch| is_changed_macro(switch)) => {
            "it is under an #if whose macro changed too"
        }
        _ if symbol.versions(OLD).any(|version| is_still_included(version.file)) => {
            "it was in a bundled header, and the system may have its own"
        }
        _ if is_member && !suspect.is_absent => "a base class or a macro outside the snapshot may supply it",
        _ if is_member => return None,
        _ if suspect.is_late_call && symbol.has(Word::Renamed) && last_part(&symbol.name) == suspect.word => {
            "in a template, the call's arguments may lead to its new namespace"
        }
        _ if only_moved && symbol.versions(NEW).all(|version| change.new.is_header(version.file)) => {
            "it may still be included in a way that needs the build's flags"
        }
        _ if !suspect.is_conditional
            && symbol.versions(OLD).filter_map(item).all(is_optional)
            && symbol.sites.len() == 1 =>
        {
            "it was defined only under an #if, so other builds get it from elsewhere"
        }
        _ if symbol.versions(OLD).filter_map(item).any(is_stand_in) => {
            "it stood in for a name that the system or the build may supply"
        }
        _ if is_c
            && matches!(symbol.kind, Some(Kind::Function | Kind::Macro))
            && change.is_still_declared(holders, old_name(symbol)) =>
        {
            "it is still declared elsewhere, and older C calls a function that it cannot see"
        }
        _ if !symbol.sites.iter().any(|pair| pair.is_definition)
            && symbol.versions(OLD).all(|version| !change.old.is_header(version.file)) =>
        {
            "only a declaration went, and a header outside the snapshot may have one"
        }
        _ => return change.other_supplier(&suspect.word, Some(file), symbol.has(Word::Renamed)),
    };
    Some(why.to_owned())
}
