//! Arranges a comparison's symbols into stories: a class with its members, a rename with its updates.

mod foldable;

use itertools::Itertools;
use rustc_hash::FxHashMap;

pub use foldable::{Foldable, Sorted};

use crate::compare::{Change, NEW, OLD, SitePair, SymbolChange};

/// In the order of a listing: what can break someone comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Heading {
    Removed,
    Changed,
    Renamed,
    Moved,
    Added,
    Edited,
    /// Only a declaration came, went or moved.
    Declared,
    /// It differs only by following a rename.
    Follows,
    References,
}

impl Heading {
    fn of(symbol: &SymbolChange) -> Heading {
        let ranked = [
            (Change::Removed, Heading::Removed),
            (Change::Added, Heading::Added),
            (Change::Renamed, Heading::Renamed),
            (Change::Signature, Heading::Changed),
            (Change::Moved, Heading::Moved),
        ];
        let only_declarations = symbol.changed_sites().all(|pair| {
            !pair.is_definition && (symbol.changes.is_empty() || pair.versions.iter().any(Option::is_none))
        });
        match ranked.into_iter().find(|&(change, _)| symbol.has(change)) {
            _ if symbol.follows_rename => Heading::Follows,
            Some((_, heading)) => heading,
            None if symbol.changed_sites().next().is_none() => Heading::References,
            None if only_declarations => Heading::Declared,
            None => Heading::Edited,
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Heading::Removed => "removed",
            Heading::Changed => "changed",
            Heading::Renamed => "renamed",
            Heading::Moved => "moved",
            Heading::Added => "added",
            Heading::Edited => "edited",
            Heading::Declared => "declared",
            Heading::Follows => "updated",
            Heading::References => "references",
        }
    }
}

pub struct Story<'c> {
    pub heading: Heading,
    pub symbol: &'c SymbolChange,
    /// The members that came or went with it, or what else its macro use generates.
    pub folded: Vec<&'c SymbolChange>,
}

impl Story<'_> {
    /// The old and the new signature, if they differ.
    pub fn signatures(&self) -> Option<[String; 2]> {
        let symbol = Some(self.symbol).filter(|symbol| symbol.has(Change::Signature) && !symbol.follows_rename)?;
        let versions = symbol
            .changed_sites()
            .filter_map(|pair| Some([pair.versions[OLD].as_ref()?, pair.versions[NEW].as_ref()?]))
            .filter(|[old, new]| old.signature != new.signature)
            .min_by_key(|[old, _]| old.signature.contains("::"));
        Some(versions?.map(|version| version.signature.clone()))
    }
}

/// With `unfold`, every symbol is a story of its own.
pub fn arrange<'c>(symbols: impl IntoIterator<Item = &'c SymbolChange>, unfold: bool) -> Vec<Story<'c>> {
    let is_whole = |symbol: &SymbolChange| !unfold && (symbol.has(Change::Added) || symbol.has(Change::Removed));
    let mut stories: Vec<Story> = Vec::new();
    let mut classes: FxHashMap<(&str, Heading), usize> = FxHashMap::default();
    let mut generators = FxHashMap::default();
    // Outer classes have shorter names, so they are met before their members.
    let mut by_depth: Vec<&SymbolChange> = symbols.into_iter().filter(|symbol| symbol.is_listed()).collect();
    by_depth.sort_by_key(|symbol| symbol.name.matches("::").count());
    for symbol in by_depth {
        let heading = Heading::of(symbol);
        let class =
            symbol.name.match_indices("::").find_map(|(end, _)| classes.get(&(&symbol.name[..end], heading))).copied();
        let generator = symbol
            .main_site()
            .map(SitePair::latest)
            .filter(|_| symbol.generated && !unfold)
            .map(|version| (&version.site.path, version.item, heading));
        match class.or_else(|| generators.get(&generator?).copied()) {
            Some(story) => stories[story].folded.push(symbol),
            None => {
                if is_whole(symbol) && symbol.kind.is_some_and(|kind| kind.is_type()) {
                    classes.entry((&symbol.name, heading)).or_insert(stories.len());
                }
                generators.extend(generator.map(|generator| (generator, stories.len())));
                stories.push(Story { heading, symbol, folded: Vec::new() });
            }
        }
    }
    stories.sort_by_key(|story| (story.heading, story.symbol.site()));
    stories
}

/// Drops as much of what both texts start with as it takes to bring their difference into `room`.
pub fn around_difference(texts: &[String; 2], room: usize) -> [String; 2] {
    let shared = texts[OLD]
        .char_indices()
        .zip(texts[NEW].chars())
        .find(|((_, one), other)| one != other)
        .map_or(texts[OLD].len().min(texts[NEW].len()), |((at, _), _)| at);
    let excess = texts[OLD].len().max(texts[NEW].len()).saturating_sub(room);
    let starts =
        texts[OLD][..shared].match_indices([' ', '(']).map(|(at, _)| at + 1).filter(|&at| at + room / 5 < shared);
    let start = starts.take_while_inclusive(|&at| at <= excess).last().filter(|_| excess > 0);
    texts.each_ref().map(|text| start.map_or_else(|| text.clone(), |start| format!("…{}", &text[start..])))
}
