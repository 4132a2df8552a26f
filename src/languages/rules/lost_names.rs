//! What `dangling-reference` is in any language.

use super::Suspect;
use super::change::Change;
use crate::model::{ChangeKind, Explanation, Form, Kind, Side, SitePair, SymbolChange};

pub fn suspects(change: &Change) -> Vec<Suspect> {
    change
        .those(is_lost)
        .map(|symbol| change.where_seen(symbol))
        .collect()
}

/// True if some file may no longer find a symbol under its old name.
pub fn is_lost(symbol: &SymbolChange) -> bool {
    let left_its_file = |pair: &SitePair| {
        let path = |side: Side| {
            pair.versions[side]
                .as_ref()
                .map(|version| &version.site.path)
        };
        path(Side::Old).is_some() && path(Side::Old) != path(Side::New)
    };
    let is_named = !matches!(symbol.kind, Some(Kind::Constructor | Kind::Destructor))
        && symbol.name.form() != Form::MadeByMacro;
    is_named
        && (symbol.is_gone()
            || (symbol.old_name.is_none() && symbol.changed_sites().any(left_its_file)))
}

/// The lost symbols whose name ended in a word.
pub fn with_word<'c>(change: &Change<'c>, word: &str) -> impl Iterator<Item = &'c SymbolChange> {
    change
        .with_word(word)
        .iter()
        .copied()
        .filter(move |symbol| symbol.former_name().word() == word && is_lost(symbol))
}

pub fn explain(symbol: &SymbolChange, doubt: Option<String>) -> Explanation {
    let (old, word) = (symbol.former_name(), symbol.former_name().word());
    let main = symbol
        .main_site()
        .and_then(|pair| pair.versions.new.as_deref());
    let now = main
        .map(|version| &version.site)
        .or(symbol.site_on(Side::New));
    let (message, site, how) = if now.is_none() {
        (
            format!("'{old}' was removed"),
            symbol.site_on(Side::Old),
            "it was here".to_owned(),
        )
    } else if symbol.has(ChangeKind::Renamed) {
        let new = symbol.name.beside(old);
        (
            format!("'{word}' was renamed to '{new}'"),
            now,
            format!("renamed to '{new}' here"),
        )
    } else {
        (
            format!("'{word}' was moved out of this file's sight"),
            now,
            "moved here".to_owned(),
        )
    };
    Explanation::new(old, message, doubt).caused_at(site, &how)
}
