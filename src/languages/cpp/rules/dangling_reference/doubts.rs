//! Why a use that has lost its meaning may compile after all.

use bstr::ByteSlice;

use super::Dangling;
use crate::languages::cpp::preprocess::{CppProgram, ItemRef};
use crate::languages::cpp::rules::outside::{Headers, Openness};
use crate::languages::cpp::rules::suppliers::{Suppliers, is_bundled, is_made_with};
use crate::languages::cpp::syntax::Facts;
use crate::languages::rules::Change;
use crate::model::{ChangeKind, FileId, Kind, Side, SymbolChange};

/// A use, and the symbol that it lost.
struct Loss<'l> {
    change: &'l Change<'l>,
    old: &'l CppProgram,
    new: &'l CppProgram,
    used: &'l Dangling,
    /// The use stands in an `#if`, and did before.
    is_conditional: bool,
    symbol: &'l SymbolChange,
    suppliers: &'l Suppliers,
}

/// A test, and the reason that a warning gives if it holds. The first that holds is given.
type Doubt = (fn(&Loss) -> bool, &'static str);

const FOR_ANY: [Doubt; 3] = [
    (is_in_new_name, "a macro now makes a name out of it"),
    (
        is_under_changed_switch,
        "it is under an #if whose macro changed too",
    ),
    (
        was_bundled,
        "it was in a bundled header, and the system may have its own",
    ),
];

const FOR_NON_MEMBERS: [Doubt; 4] = [
    (
        may_be_found_late,
        "in a template, the call's arguments may lead to its new namespace",
    ),
    (
        was_optional,
        "it was defined only under an #if, so other builds get it from elsewhere",
    ),
    (
        was_a_stand_in,
        "it stood in for a name that the system or the build may supply",
    ),
    (
        was_only_declared,
        "only a declaration went, and a header outside the snapshot may have one",
    ),
];

pub(super) fn find(
    change: &Change,
    used: &Dangling,
    is_conditional: bool,
    symbol: &SymbolChange,
    suppliers: &Suppliers,
) -> Option<String> {
    let loss = Loss {
        change,
        old: change.old.downcast(),
        new: change.new.downcast(),
        used,
        is_conditional,
        symbol,
        suppliers,
    };
    let first_of = |doubts: &[Doubt]| {
        doubts
            .iter()
            .find(|(holds, _)| holds(&loss))
            .map(|&(_, why)| why.to_owned())
    };
    if let Some(why) = first_of(&FOR_ANY) {
        return Some(why);
    }
    if was_a_member(&loss) {
        return (!used.is_absent)
            .then(|| "a base class or a macro outside the snapshot may supply it".to_owned());
    }
    if !symbol.is_gone() && may_be_included_unseen(&loss) {
        return Some(
            "it may still be included by a header that the build writes or chooses".to_owned(),
        );
    }
    first_of(&FOR_NON_MEMBERS).or_else(|| {
        suppliers.of(
            change,
            &used.word,
            Some(used.file),
            symbol.has(ChangeKind::Renamed),
        )
    })
}

impl Loss<'_> {
    fn old_items(&self) -> impl Iterator<Item = ItemRef<'_>> {
        self.symbol
            .versions(Side::Old)
            .filter_map(|version| self.old.files.item(version.file, version.item))
    }
}

fn was_a_member(loss: &Loss) -> bool {
    match loss.symbol.kind {
        Some(Kind::Macro) => false,
        Some(Kind::Method | Kind::Field) => true,
        _ => loss
            .old_items()
            .any(|item| loss.old.files.class_around(item).is_some()),
    }
}

fn is_in_new_name(loss: &Loss) -> bool {
    loss.suppliers
        .made_names(loss.change)
        .iter()
        .any(|name| is_made_with(name, &loss.used.word))
}

fn is_under_changed_switch(loss: &Loss) -> bool {
    let switches = loss
        .used
        .switches
        .iter()
        .filter(|&&switch| switch != loss.used.word);
    switches.into_iter().any(|switch| {
        loss.change.with_word(switch).iter().any(|other| {
            other.kind == Some(Kind::Macro) && *other.name == **switch && !other.changes.is_empty()
        })
    })
}

/// It was in another project's header, which is gone but still included.
fn was_bundled(loss: &Loss) -> bool {
    let Loss { old, new, .. } = loss;
    let includes = |file: FileId, home: FileId| {
        new.includes.of(file).any(|(include, targets)| {
            targets.is_empty()
                && old
                    .includes
                    .find_include(new.path(file), include)
                    .contains(&home)
        })
    };
    loss.symbol
        .versions(Side::Old)
        .map(|version| version.file)
        .any(|home| {
            new.find(old.path(home)).is_none()
                && is_bundled(loss.change, old.path(home))
                && new
                    .includes
                    .visible(loss.used.file)
                    .iter()
                    .any(|&seen| includes(seen, home))
        })
}

fn may_be_found_late(Loss { used, symbol, .. }: &Loss) -> bool {
    used.is_late_call && symbol.has(ChangeKind::Renamed) && used.word == symbol.name.word()
}

fn may_be_included_unseen(Loss { new, used, .. }: &Loss) -> bool {
    new.files.has_computed_include(used.file)
        || Headers::of(new, used.file).may_be_generated(new, Openness::Known)
}

fn was_optional(loss: &Loss) -> bool {
    !loss.is_conditional
        && loss.symbol.sites.len() == 1
        && loss.old_items().all(ItemRef::is_conditional)
}

/// `#ifndef NAME` and `#if !HAVE_NAME` guard a stand-in for what the system may have.
fn was_a_stand_in(loss: &Loss) -> bool {
    loss.old_items().any(|item| {
        let Facts { skeleton, text, .. } = &*item.part.facts;
        let mut tests = skeleton
            .branches_at(item.get().span.start)
            .map(|branch| text.line(text.line_at(branch.group.start)));
        tests.any(|test| {
            test.to_ascii_uppercase()
                .contains_str(loss.used.word.to_uppercase())
        })
    })
}

fn was_only_declared(Loss { old, symbol, .. }: &Loss) -> bool {
    symbol.sites.iter().all(|pair| !pair.is_definition)
        && symbol
            .versions(Side::Old)
            .all(|version| !old.is_header(version.file))
}
