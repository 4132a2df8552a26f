//! Arranges a comparison's symbols into stories: a class with its members, a rename with its
//! updates.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::impact::{Gap, Impact, Impacts};
use crate::model::{ChangeKind, EditKind, Form, Sides, Site, SitePair, SymbolChange};
use crate::snapshot::conventions::is_outside_library;

/// In the order of a listing: what can break someone comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Heading {
    Removed,
    Changed,
    Renamed,
    Moved,
    /// It is removed, and its statements are in other functions.
    Inlined,
    /// It is added, and its statements were in other functions.
    Extracted,
    Added,
    Edited,
    /// Only a declaration came, went or moved.
    Declared,
    /// It differs only by following a rename or a new signature.
    Follows,
    References,
}

impl Heading {
    fn of(symbol: &SymbolChange) -> Heading {
        let ranked = [
            (ChangeKind::Removed, Heading::Removed),
            (ChangeKind::Added, Heading::Added),
            (ChangeKind::Renamed, Heading::Renamed),
            (ChangeKind::Signature, Heading::Changed),
            (ChangeKind::Moved, Heading::Moved),
        ];
        let only_declarations = symbol.changed_sites().all(|pair| {
            !pair.is_definition
                && (symbol.changes.is_empty() || pair.versions.iter().any(Option::is_none))
        });
        let has_peers = !symbol.details.peers.is_empty();
        match ranked.into_iter().find(|&(change, _)| symbol.has(change)) {
            _ if symbol.follows_rename => Heading::Follows,
            None if symbol.details.kind == Some(EditKind::FollowsSignature) => Heading::Follows,
            Some((_, Heading::Added)) if has_peers => Heading::Extracted,
            Some((_, Heading::Removed)) if has_peers => Heading::Inlined,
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
            Heading::Inlined => "inlined",
            Heading::Extracted => "extracted",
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
    /// The impact of its symbol together with that of the members that went with it.
    pub fn impact(&self, impacts: &Impacts) -> Option<Impact> {
        let mut whole = impacts.of(self.symbol)?.clone();
        for part in self.folded.iter().filter_map(|member| impacts.of(member)) {
            whole.updated += part.updated;
            whole.rebound += part.rebound;
            whole.untouched.extend(part.untouched.iter().cloned());
            whole.unaffected.extend(part.unaffected.iter().cloned());
            whole.unsure.extend(part.unsure.iter().cloned());
            whole.overriders.extend(part.overriders.iter().cloned());
            whole.gap = whole
                .gap
                .or(part.gap.filter(|gap| matches!(gap, Gap::Common { .. })));
        }
        Some(whole)
    }

    /// The changed sites of its members that the text of its own sites does not show.
    pub fn sites_outside(&self) -> impl Iterator<Item = &SitePair> {
        let is_inside = |Site { path, line, .. }: &Site| {
            self.symbol
                .sites
                .iter()
                .map(SitePair::latest)
                .any(|class| class.site.path == *path && class.lines().contains(line))
        };
        self.folded
            .iter()
            .flat_map(|member| member.changed_sites())
            .filter(move |pair| !is_inside(&pair.latest().site))
    }

    /// True if what is folded into it are its members, and not what else its macro use makes.
    pub fn holds_members(&self) -> bool {
        self.folded
            .first()
            .is_some_and(|first| first.name.owners().any(|owner| *owner == *self.symbol.name))
    }

    /// True for a test or an example, and whatever else a macro names as it does a test.
    pub fn is_test(&self) -> bool {
        let is_outside = |site: &Site| is_outside_library(site.path.as_bytes());
        self.symbol.name.form() == Form::MadeByMacro || self.symbol.site().is_some_and(is_outside)
    }

    /// The old and the new value, if they are short and differ.
    pub fn values(&self) -> Option<Sides<String>> {
        let Sides { old, new } = self.symbol.main_site()?.versions.both()?;
        let values = Sides::new(old.value.clone()?, new.value.clone()?);
        (values.old != values.new && !self.symbol.follows_rename).then_some(values)
    }

    /// The old and the new signature, if they differ.
    pub fn signatures(&self) -> Option<Sides<String>> {
        let symbol = Some(self.symbol)
            .filter(|symbol| symbol.has(ChangeKind::Signature) && !symbol.follows_rename)?;
        let versions = symbol
            .changed_sites()
            .filter_map(|pair| pair.versions.both())
            .filter(|Sides { old, new }| old.signature != new.signature)
            .min_by_key(|versions| versions.old.signature.contains("::"));
        Some(versions?.map(|version| version.signature.clone()))
    }
}

/// With `unfold`, every symbol is a story of its own.
pub fn arrange<'c>(
    symbols: impl IntoIterator<Item = &'c SymbolChange>,
    unfold: bool,
) -> Vec<Story<'c>> {
    let is_whole = |symbol: &SymbolChange| {
        !unfold && (symbol.has(ChangeKind::Added) || symbol.has(ChangeKind::Removed))
    };
    let mut stories: Vec<Story> = Vec::new();
    let mut classes: FxHashMap<(&str, Heading), usize> = FxHashMap::default();
    let mut generators = FxHashMap::default();
    // Outer classes have shorter names, so they are met before their members.
    let mut by_depth: Vec<&SymbolChange> = symbols
        .into_iter()
        .filter(|symbol| symbol.is_listed())
        .collect();
    by_depth.sort_by_key(|symbol| symbol.name.owners().len());
    for symbol in by_depth {
        let heading = Heading::of(symbol);
        let class = symbol
            .name
            .owners()
            .find_map(|owner| classes.get(&(owner, heading)))
            .copied();
        let generator = symbol
            .main_site()
            .map(SitePair::latest)
            .filter(|_| symbol.generated && !unfold)
            .map(|version| (&version.site.path, version.item, heading));
        match class.or_else(|| generators.get(&generator?).copied()) {
            Some(story) => stories[story].folded.push(symbol),
            None => {
                if is_whole(symbol) && symbol.kind.is_some_and(|kind| kind.is_type()) {
                    classes
                        .entry((&symbol.name, heading))
                        .or_insert(stories.len());
                }
                generators.extend(generator.map(|generator| (generator, stories.len())));
                stories.push(Story {
                    heading,
                    symbol,
                    folded: Vec::new(),
                });
            }
        }
    }
    stories.sort_by_key(|story| (story.heading, story.symbol.site()));
    stories
}
