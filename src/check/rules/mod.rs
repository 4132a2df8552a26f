//! The rules. Each file holds one: its explanation, the words that it needs found, and its logic.

mod broken_override;
mod call_mismatch;
mod dangling_include;
mod dangling_reference;
mod duplicate_definition;
mod missing_definition;
mod newly_unreferenced;
mod signature_mismatch;
pub(super) mod unread_file;

use super::Finding;
use super::change::Change;
use super::scan::Plan;
use crate::compare::{NEW, SymbolChange};
use crate::index::{FileId, Holders, Index};
use crate::lang::qualified::last_part;
use crate::settings::rules::Rule;

pub(super) struct Definition {
    pub name: Rule,
    explanation: &'static str,
    pub words: fn(&Change) -> Vec<String>,
    pub find: fn(&Change, &Holders) -> Vec<Finding>,
}

/// All but `unread-file`, which judges the search that these need.
pub(super) const ALL: [Definition; 8] = [
    dangling_reference::RULE,
    call_mismatch::RULE,
    missing_definition::RULE,
    signature_mismatch::RULE,
    broken_override::RULE,
    duplicate_definition::RULE,
    dangling_include::RULE,
    newly_unreferenced::RULE,
];

pub fn explain(rule: Rule) -> &'static str {
    ALL.iter()
        .find(|definition| definition.name == rule)
        .map_or(unread_file::EXPLANATION, |definition| definition.explanation)
}

/// What `look` finds in the old version of a file. That is parsed only if something was found `now`.
fn found_before<N, T>(change: &Change, file: FileId, now: &[N], look: impl Fn(&Index, FileId) -> Vec<T>) -> Vec<T> {
    change.old_version(file).filter(|_| !now.is_empty()).map(|old| look(change.old, old)).unwrap_or_default()
}

/// The changed files that now declare each symbol.
fn where_declared<'c>(symbols: impl Iterator<Item = &'c SymbolChange>) -> Plan<'c> {
    symbols
        .flat_map(|symbol| symbol.versions(NEW).map(|version| (version.file, vec![last_part(&symbol.name)])))
        .collect()
}
