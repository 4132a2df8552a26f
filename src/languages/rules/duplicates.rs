//! What `duplicate-definition` is in any language.

use rustc_hash::FxHashSet;

use super::change::Change;
use super::{Reach, Suspect};
use crate::model::{
    Explanation, FileId, ItemId, Kind, Side, Site, SitePair, SymbolChange, SymbolId, Version,
};

/// A file, and the item of it that holds a definition.
pub type Address = (FileId, ItemId);

pub fn suspects(change: &Change) -> Vec<Suspect> {
    let mut suspects = Vec::new();
    for symbol in &change.symbols {
        for version in arrivals(symbol) {
            suspects.push(Suspect::new(symbol.name.word(), Reach::In(version.file)));
            // A file-local definition can clash only in its file, and one in a class in that class.
            if !version.is_file_local && !version.in_class {
                suspects.push(Suspect::new(symbol.name.word(), Reach::Anywhere));
            }
        }
    }
    suspects
}

/// The definitions that are new under their name.
fn arrivals(symbol: &SymbolChange) -> impl Iterator<Item = &Version> {
    let may_repeat = matches!(symbol.kind, Some(Kind::Macro | Kind::Alias));
    let is_new = |pair: &&SitePair| pair.versions.old.is_none() || symbol.ids.old != symbol.ids.new;
    let definitions = symbol
        .sites
        .iter()
        .filter(move |pair| pair.is_definition && !may_repeat);
    definitions
        .filter(is_new)
        .filter_map(|pair| pair.versions.new.as_deref())
}

/// `clashes` are the other definitions, each with the reason why the two may live together.
pub fn explain<'c>(
    change: &Change,
    id: SymbolId,
    own: Address,
    clashes: impl Iterator<Item = (Address, &'c Site, Option<&'static str>)>,
) -> Option<Explanation> {
    let address = |version: &Version| (version.file, version.item);
    let symbol = change.with_id(Side::New, id)?;
    arrivals(symbol).find(|version| address(version) == own)?;
    let added = symbol
        .sites
        .iter()
        .filter(|pair| pair.versions.old.is_none());
    let added: FxHashSet<Address> = added.map(|pair| address(pair.latest())).collect();
    // Of two that both arrive, the later is the duplicate.
    let earlier = clashes.filter(|&(other, ..)| other < own || !added.contains(&other));
    let (_, site, doubt) = earlier.min_by_key(|(.., doubt)| doubt.is_some())?;
    let message = format!("'{}' is now defined twice", symbol.name);
    Some(
        Explanation::new(&symbol.name, message, doubt)
            .caused_at(Some(site), "the other definition is here"),
    )
}
