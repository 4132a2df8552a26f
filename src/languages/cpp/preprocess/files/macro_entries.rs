//! The `#define`s and `#undef`s of one file.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::languages::cpp::preprocess::table::NameHash;
use crate::languages::cpp::syntax::{ItemKind, Skeleton};
use crate::model::{Interned, ItemId};

/// How many earlier `#define`s and `#undef`s of a name, in its own file, are weighed at a place.
pub const MAX_EARLIER: usize = 64;

/// A `#define` or an `#undef`.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct MacroEntry {
    pub name: NameHash,
    pub item: ItemId,
    pub at: u32,
    pub is_definition: bool,
    /// It stands in no `#if`.
    pub is_certain: bool,
    /// The `#undef` that ends a definition, in its own file.
    pub until: Option<u32>,
    /// How many earlier lives the macro has had in this file.
    pub life: u32,
}

impl MacroEntry {
    pub fn outlives_file(&self) -> bool {
        self.is_definition && self.until.is_none()
    }
}

/// In the order of the items.
pub(super) fn entries(skeleton: &Skeleton) -> Vec<MacroEntry> {
    let undefined = skeleton
        .items
        .iter()
        .filter(|item| item.kind == ItemKind::Undef);
    let mut histories: FxHashMap<Interned, Vec<usize>> =
        undefined.map(|item| (item.name, Vec::new())).collect();
    let mut entries: Vec<MacroEntry> = Vec::new();
    for (item, id) in skeleton.items.iter().zip(0..) {
        if !matches!(item.kind, ItemKind::Macro { .. } | ItemKind::Undef) {
            continue;
        }
        let (at, is_definition, mut life) = (item.span.start, item.kind != ItemKind::Undef, 0);
        if let Some(history) = histories.get_mut(&item.name) {
            for &nth in history.iter().rev().take(MAX_EARLIER) {
                let earlier = &mut entries[nth];
                if !is_definition && earlier.outlives_file() && skeleton.implies(earlier.at, at) {
                    earlier.until = Some(at);
                }
                let has_ended = earlier.until.is_some() && !skeleton.are_exclusive(earlier.at, at);
                life = life.max(if earlier.is_definition {
                    earlier.life + u32::from(has_ended)
                } else {
                    0
                });
            }
            history.push(entries.len());
        }
        entries.push(MacroEntry {
            name: NameHash::of(item.name.as_str()),
            item: id,
            at,
            is_definition,
            is_certain: !skeleton.is_conditional(at),
            until: None,
            life,
        });
    }
    entries.shrink_to_fit();
    entries
}
