//! What other files need to know of a file. Most headers are needed for no more, and are not read
//! when it is cached.

use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use super::macro_entries::{self, MacroEntry};
use crate::languages::cpp::preprocess::table::NameHash;
use crate::languages::cpp::syntax::{Dialect, Facts, Include, ItemKind, Skeleton};
use crate::model::ItemId;

#[derive(Serialize, Deserialize)]
pub struct Digest {
    /// Where its last item ends.
    pub length: u32,
    /// Each with whether it stands in an `#if`.
    pub includes: Vec<(Include, bool)>,
    /// The items that may declare a name outside classes.
    pub names: Vec<(NameHash, ItemId)>,
    /// The namespaces that are written inside no other, sorted.
    pub outermost: Vec<ItemId>,
    pub macros: Vec<MacroEntry>,
    /// A hash of all in it that decides which macros its includers get.
    pub definitions: u64,
    /// True if macros may add to what it declares, or name its namespaces.
    pub uses_macros: bool,
    /// A macro names the file of some `#include`.
    pub has_computed_include: bool,
    /// For a file with code and no guard, which each includer may read in its own way: the macros
    /// that it may expect of them, sorted.
    pub expected: Option<Vec<NameHash>>,
}

impl Digest {
    pub fn of(facts: &Facts, is_header: bool) -> Digest {
        let skeleton = &facts.skeleton;
        let is_optional = |include: &Include| skeleton.is_conditional(include.at);
        let macros = macro_entries::entries(skeleton);
        let mut definitions = Xxh3Default::new();
        for entry in &macros {
            if entry.outlives_file() || !entry.is_definition {
                let text = facts.text.slice(skeleton.item(entry.item).span);
                (text, entry.is_certain).hash(&mut definitions);
            }
        }
        for include in &skeleton.includes {
            (&include.path, include.angled, is_optional(include)).hash(&mut definitions);
        }
        let uses_macros = skeleton
            .items
            .iter()
            .any(|item| item.may_expand() || item.is_namespace_named_like_macro());
        Digest {
            length: skeleton.length(),
            includes: skeleton
                .includes
                .iter()
                .map(|include| (include.clone(), is_optional(include)))
                .collect(),
            names: outer_names(skeleton).collect(),
            outermost: namespaces(skeleton)
                .filter(|&id| skeleton.item(id).parent.is_none())
                .collect(),
            macros,
            definitions: definitions.finish(),
            uses_macros,
            expected: is_header.then(|| expected_macros(facts)).flatten(),
            has_computed_include: skeleton.ids().any(|id| facts.is_computed_include(id)),
        }
    }
}

/// The names that a text may declare outside its classes.
pub fn outer_names(skeleton: &Skeleton) -> impl Iterator<Item = (NameHash, ItemId)> {
    let is_outer = |id: ItemId| {
        let item = skeleton.item(id);
        let is_c_tag = skeleton.dialect == Dialect::C
            && (item.kind.is_type() || item.kind == ItemKind::Enumerator);
        let types = skeleton
            .ancestors(id)
            .map(|outer| skeleton.item(outer))
            .take_while(|outer| outer.kind.is_type());
        item.escapes || is_c_tag || { types }.all(|outer| outer.transparent)
    };
    let declared = skeleton.names.iter().filter(move |&&(_, id)| is_outer(id));
    let opened =
        namespaces(skeleton).map(|id| (NameHash::of_namespace(&skeleton.item(id).name), id));
    declared
        .map(|&(name, id)| (NameHash::of(name.as_str()), id))
        .chain(opened)
}

fn namespaces(skeleton: &Skeleton) -> impl Iterator<Item = ItemId> {
    skeleton
        .ids()
        .filter(|&id| matches!(skeleton.item(id).kind, ItemKind::Namespace { .. }))
}

fn expected_macros(facts: &Facts) -> Option<Vec<NameHash>> {
    let skeleton = &facts.skeleton;
    if skeleton.is_guarded || skeleton.items.iter().all(|item| item.kind.is_directive()) {
        return None;
    }
    let mut names = Vec::new();
    for id in skeleton.ids() {
        let item = skeleton.item(id);
        if item.may_expand() {
            names.push(NameHash::of(item.name.as_str()));
        } else if item.kind.is_directive() {
            names.extend(
                facts
                    .tokens(id)
                    .iter()
                    .filter(|token| token.is_word())
                    .map(|token| NameHash::of(token.text)),
            );
        }
    }
    names.sort_unstable();
    names.dedup();
    Some(names)
}
