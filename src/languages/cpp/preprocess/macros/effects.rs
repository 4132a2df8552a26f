//! What the macro uses of a file come to, in brief.
//!
//! It depends only on the file and on the macros in its sight. So both sides of a change, and later
//! runs, share it, and expand a use again only if they need the very declarations that it makes.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use super::Macros;
use super::expansions::Definitions;
use super::tables::Inclusion;
use crate::cache::Key;
use crate::languages::cpp::preprocess::files::outer_names;
use crate::languages::cpp::preprocess::part::{Expanded, ItemRef, Part, has_braces};
use crate::languages::cpp::preprocess::table::NameHash;
use crate::languages::cpp::syntax::Dialect;
use crate::model::{Cause, FileId, Interned, ItemId, Problem};
use crate::snapshot::SharedFacts;

#[derive(Default, Serialize, Deserialize)]
pub struct Effects {
    /// In the order of the items.
    uses: Vec<(ItemId, Effect)>,
    /// What the namespaces that are named like macros are really called.
    namespaces: Vec<(ItemId, Interned)>,
    /// The names that macros may declare outside classes.
    pub names: Vec<(NameHash, Slot)>,
    pub problems: Vec<Problem>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Effect {
    /// False if the macro is outside the snapshot, or ran past the limits.
    pub is_known: bool,
    /// A hash of the whole declarations and braces that it stands for, if there are any.
    pub parts: Option<u64>,
    pub declares: bool,
    pub has_braces: bool,
    /// It says something about the next declaration, as `static inline` does.
    pub(super) decorates: bool,
}

/// By a hash of the blob and of the macros in its sight.
#[derive(Default)]
pub(super) struct SharedEffects(DashMap<Key, Arc<OnceLock<Option<Arc<Effects>>>>, FxBuildHasher>);

impl SharedFacts for SharedEffects {}

impl Effects {
    /// True if a macro opens or closes a brace around other items.
    pub fn has_braces(&self) -> bool {
        self.uses.iter().any(|(_, effect)| effect.has_braces)
    }
}

impl Effect {
    fn of(expanded: &Expanded) -> Effect {
        let parts = &expanded.parts;
        let texts: Vec<&[u8]> = parts.iter().map(|part| part.facts.text.bytes()).collect();
        let is_substantial = |text: &Vec<u8>| {
            !text.is_empty() && !text.starts_with(b"_Pragma") && !text.starts_with(b"__pragma")
        };
        Effect {
            is_known: expanded.is_known,
            parts: (!texts.is_empty()).then(|| FxBuildHasher.hash_one(texts)),
            declares: parts
                .iter()
                .flat_map(Part::items)
                .any(|item| item.part.facts.declares(item.id)),
            has_braces: parts.iter().any(has_braces),
            decorates: expanded.decorations.iter().any(is_substantial),
        }
    }
}

impl Macros {
    /// `None` unless the item is a macro use.
    pub fn effect(&self, item: ItemRef) -> Option<Effect> {
        let is_use = item.get().may_expand() && !item.part.is_generated();
        let uses = &is_use.then(|| self.effects(item.part.file))??.uses;
        uses.binary_search_by_key(&item.id, |&(id, _)| id)
            .ok()
            .map(|nth| uses[nth].1)
    }

    /// The name of a namespace, which a macro may stand for.
    pub fn namespace_name(&self, item: ItemRef) -> Interned {
        let meant = || {
            let namespaces = &self.effects(item.part.file)?.namespaces;
            namespaces
                .binary_search_by_key(&item.id, |&(id, _)| id)
                .ok()
                .map(|nth| namespaces[nth].1)
        };
        is_named_like_macro(item)
            .then(meant)
            .flatten()
            .unwrap_or(item.get().name)
    }

    pub fn effects(&self, file: FileId) -> Option<&Effects> {
        if !self.files.digest(file)?.uses_macros && self.outer_inclusions(file).next().is_none() {
            return None;
        }
        let work_out = || Some(Arc::new(self.effects_in(self.files.read(file)?)));
        let shared = || {
            if file == self.files.standard_library() {
                return work_out();
            }
            let what = ("effects", self.macros_in_sight(file));
            let cell = self
                .shared_effects
                .0
                .entry(self.snapshot.key(file, what))
                .or_default()
                .clone();
            cell.get_or_init(|| self.snapshot.remembered(file, what, work_out))
                .clone()
        };
        self.effects.get_or_init(file, shared).as_deref()
    }

    /// The macro uses of a file that ran past the limits.
    pub fn problems(&self, file: FileId) -> &[Problem] {
        self.effects(file).map_or(&[], |effects| &effects.problems)
    }

    /// A hash of all that expanding a macro in this file can depend on.
    pub fn macros_in_sight(&self, file: FileId) -> u64 {
        let mut hasher = Xxh3Default::new();
        let hosted = self
            .leans_on_host(file)
            .then(|| self.includes.visible_from_hosts(file));
        for files in std::iter::once(self.includes.visible(file)).chain(hosted) {
            let digests = files.iter().filter_map(|&other| self.files.digest(other));
            let definitions: Vec<u64> = digests.map(|digest| digest.definitions).collect();
            (definitions, files.binary_search(&file)).hash(&mut hasher);
        }
        for (_, inclusion) in self.outer_inclusions(file) {
            (inclusion.host.at, self.snapshot.blob(inclusion.table)).hash(&mut hasher);
        }
        hasher.finish()
    }

    /// The tables that may declare names outside classes, each with its place among all.
    fn outer_inclusions(&self, file: FileId) -> impl Iterator<Item = (u32, &Inclusion)> {
        (0..)
            .zip(self.inclusions(file))
            .filter(move |(_, inclusion)| {
                let parent = inclusion
                    .host
                    .parent
                    .and_then(|parent| Some(self.files.part(file)?.item(parent)));
                let hides =
                    |parent: ItemRef| parent.get().kind.is_type() && !parent.get().transparent;
                let is_in_class = |parent: ItemRef| {
                    hides(parent)
                        || (!parent.part.is_c && self.files.class_around(parent).is_some())
                };
                inclusion.host.context.is_some() && !parent.is_some_and(is_in_class)
            })
    }

    fn effects_in(&self, part: &Part) -> Effects {
        let (mut effects, mut definitions) = (Effects::default(), Definitions::default());
        for (&id, cell) in &part.expansions {
            let item = part.item(id);
            let expanded = self.expand_use(item, &mut definitions);
            effects.uses.push((id, Effect::of(&expanded)));
            let problem = Problem {
                at: item.get().span.start,
                cause: Cause::TooMuchExpansion,
            };
            effects
                .problems
                .extend(expanded.is_past_limits.then_some(problem));
            for (made, alternative) in expanded
                .parts
                .iter()
                .zip(0..)
                .filter(|_| self.files.class_around(item).is_none())
            {
                let slot = |item| Slot {
                    generator: Some(Generator::Use(id, alternative)),
                    item,
                };
                effects.names.extend(
                    outer_names(&made.facts.skeleton).map(|(name, item)| (name, slot(item))),
                );
            }
            // Kept for C too, the kernel's expansions would take more memory than all else.
            if part.facts.skeleton.dialect == Dialect::Cpp {
                cell.get_or_init(|| expanded);
            }
        }
        for (nth, inclusion) in self.outer_inclusions(part.file) {
            for (made, row) in self.table_parts(inclusion).iter().zip(0..) {
                let slot = |item| Slot {
                    generator: Some(Generator::Table(nth, row)),
                    item,
                };
                effects.names.extend(
                    outer_names(&made.facts.skeleton).map(|(name, item)| (name, slot(item))),
                );
            }
        }
        for item in part.items().filter(|&item| is_named_like_macro(item)) {
            let Some(meant) = self
                .expand_name(item)
                .filter(|&meant| meant != item.get().name)
            else {
                continue;
            };
            effects.namespaces.push((item.id, meant));
            let outermost = meant.split("::").next().unwrap_or_default();
            effects.names.push((
                NameHash::of_namespace(outermost),
                Slot {
                    generator: None,
                    item: item.id,
                },
            ));
        }
        effects
    }

    fn expand_name(&self, item: ItemRef) -> Option<Interned> {
        let tokens = item.part.facts.tokens(item.id);
        let name = tokens
            .into_iter()
            .find(|token| token.text == item.get().name.as_bytes())?;
        let expansions = self.expand(&[name], item.part.file).into_iter();
        let mut spellings =
            expansions.map(|expansion| String::from_utf8_lossy(&expansion.text).replace(' ', ""));
        spellings
            .find(|text| !text.is_empty())
            .map(|text| Interned::new(&text))
    }
}

fn is_named_like_macro(item: ItemRef) -> bool {
    !item.part.is_generated() && item.get().is_namespace_named_like_macro()
}

/// The address of an item within its file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Slot {
    pub generator: Option<Generator>,
    pub item: ItemId,
}

/// What made an item that is not written in the file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Generator {
    /// A macro use, and which of its expansions.
    Use(ItemId, u8),
    /// Which inclusion of a table, and which of its parts.
    Table(u32, u32),
}
