//! Gathers the stories that are one thing to a reviewer.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Depth, Entry, Part, Theme};
use crate::model::{
    ChangeKind, EditKind, Kind, Name, Replacement, Side, Sides, SiteChange, SymbolChange, SymbolId,
};
use crate::review::impact::Impacts;
use crate::review::stories::{Heading, Story};

type Ids = Sides<Option<SymbolId>>;

/// What is known of all stories together.
struct Grouping<'c> {
    /// For each function that gave or took statements, the last story of that.
    transfers: FxHashMap<Ids, usize>,
    /// The old and the new owner of each removed or added member that only went from one to another.
    rehomed: FxHashMap<Ids, Sides<String>>,
    frequencies: std::collections::HashMap<&'c Replacement, usize>,
}

pub fn gather<'c>(stories: Vec<Story<'c>>, impacts: &Impacts, depth: Depth) -> Vec<Entry<'c>> {
    let grouping = Grouping::of(&stories);
    let mut keys = Vec::new();
    for (nth, story) in stories.iter().enumerate() {
        // What leaves a use behind is the exception, and stands alone.
        let leaves_uses = story
            .impact(impacts)
            .is_some_and(|impact| impact.leaves_something());
        let shared = grouping
            .key(story, &stories)
            .filter(|_| depth != Depth::All && !leaves_uses);
        keys.push(shared.unwrap_or((story.heading, Theme::Symbol(nth))));
    }
    let sizes = keys.iter().cloned().counts();

    let (mut entries, mut places) = (Vec::<Entry>::new(), FxHashMap::default());
    for (nth, (story, mut key)) in stories.into_iter().zip(keys).enumerate() {
        if sizes[&key] < fewest(&key) {
            key = (story.heading, Theme::Symbol(nth));
        }
        let place = *places.entry(key.clone()).or_insert(entries.len());
        let (heading, theme) = key;
        let is_first = theme == Theme::Symbol(nth);
        entries.extend((place == entries.len()).then(|| Entry {
            heading,
            theme,
            parts: Vec::new(),
        }));
        let parts = &mut entries[place].parts;
        let part = Part {
            story,
            code: Default::default(),
            calls: Default::default(),
        };
        parts.insert(if is_first { 0 } else { parts.len() }, part);
    }
    entries.sort_by_key(|entry| entry.heading);
    entries
}

/// With fewer stories than this, each is told as well alone.
fn fewest((heading, theme): &(Heading, Theme)) -> usize {
    match theme {
        Theme::Rehomed(_) | Theme::Renamed(_) if *heading == Heading::Renamed => 3,
        Theme::Series(..) | Theme::Replaced(_) => 2,
        _ => 1,
    }
}

impl<'c> Grouping<'c> {
    fn of(stories: &[Story<'c>]) -> Grouping<'c> {
        let peers = stories.iter().enumerate().flat_map(|(nth, story)| {
            story
                .symbol
                .details
                .peers
                .iter()
                .map(move |peer| (peer.ids, nth))
        });
        let symbols = stories
            .iter()
            .flat_map(|story| story.folded.iter().copied().chain([story.symbol]));
        Grouping {
            transfers: peers.collect(),
            rehomed: rehomed_members(symbols),
            frequencies: stories
                .iter()
                .flat_map(|story| replacements(story.symbol))
                .counts(),
        }
    }

    /// The heading and the theme of the entry that a story joins.
    fn key(&self, story: &Story<'c>, all: &[Story]) -> Option<(Heading, Theme<'c>)> {
        let (symbol, heading) = (story.symbol, story.heading);
        if let Some(&nth) = self.transfers.get(&symbol.ids)
            && matches!(heading, Heading::Edited | Heading::Removed | Heading::Added)
        {
            return Some((all[nth].heading, Theme::Symbol(nth)));
        }
        if let Some(owners) = self
            .rehomed
            .get(&symbol.ids)
            .filter(|_| story.folded.is_empty())
        {
            return Some((Heading::Moved, Theme::Rehomed(owners.clone())));
        }
        let edits = &symbol.details.edits;
        let theme = match (heading, symbol.details.kind) {
            (Heading::Added | Heading::Removed, _) => {
                Theme::Series(symbol.name.split_last_argument()?.0, &symbol.site()?.path)
            }
            (Heading::Renamed, _) => {
                let names = Sides::new(symbol.former_name(), &symbol.name);
                if edits.iter().any(|edit| edit.kind.is_none()) {
                    return None;
                }
                scopes(names).map_or(Theme::Renamed(names.map(Name::word)), Theme::Rehomed)
            }
            (Heading::Follows, _) => {
                Theme::Follows(edits.iter().find_map(|edit| edit.callee.as_ref()))
            }
            (_, Some(EditKind::RenamesLocals)) => Theme::RenamedLocals,
            (_, Some(EditKind::Replacement)) => Theme::Replaced(
                replacements(symbol).max_by_key(|&one| (self.frequencies[one], one))?,
            ),
            _ => return None,
        };
        Some((heading, theme))
    }
}

fn replacements(symbol: &SymbolChange) -> impl Iterator<Item = &Replacement> {
    let edits = symbol.details.edits.iter();
    edits
        .filter(|edit| edit.kind == Some(EditKind::Replacement))
        .flat_map(|edit| &edit.replacements)
}

/// What is left of two names without the parts that both end in. `None` if there are none.
fn scopes(names: Sides<&Name>) -> Option<Sides<String>> {
    let parts = names.map(Name::parts);
    let pairs = parts.old.iter().rev().zip(parts.new.iter().rev());
    let shared = pairs.take_while(|(one, other)| one == other).count();
    let scope = |side: Side| {
        names[side]
            .owners()
            .rev()
            .nth(shared - 1)
            .unwrap_or_default()
            .to_owned()
    };
    (shared > 0).then(|| Sides::from_fn(scope))
}

/// Small members look alike, so a comparison calls them removed and added. To a reviewer they are
/// one, if they have one word and their uses went from the one to the other.
fn rehomed_members<'c>(
    symbols: impl Iterator<Item = &'c SymbolChange>,
) -> FxHashMap<Ids, Sides<String>> {
    let is_data = |symbol: &&SymbolChange| {
        matches!(
            symbol.kind,
            Some(Kind::Field | Kind::Variable | Kind::Enumerator)
        ) && (symbol.has(ChangeKind::Removed) || symbol.has(ChangeKind::Added))
    };
    let mut rehomed = FxHashMap::default();
    for namesakes in symbols
        .filter(is_data)
        .into_group_map_by(|symbol| symbol.name.word())
        .values()
    {
        let (old, new): (Vec<_>, Vec<_>) = namesakes
            .iter()
            .copied()
            .partition(|symbol| symbol.has(ChangeKind::Removed));
        let pairs = match (&old[..], &new[..]) {
            (&[old], &[new]) => Sides::new(old, new),
            _ => continue,
        };
        if pairs.old.name != pairs.new.name && shares_user(pairs) {
            let owners = pairs.map(|symbol| symbol.name.owner().to_owned());
            rehomed.extend(pairs.iter().map(|symbol| (symbol.ids, owners.clone())));
        }
    }
    rehomed
}

fn shares_user(symbols: Sides<&SymbolChange>) -> bool {
    let users = |side: Side, change: SiteChange| {
        let references = symbols[side]
            .references
            .iter()
            .filter(move |one| one.change == change);
        references
            .filter_map(|one| one.latest().within.as_ref())
            .collect_vec()
    };
    let (old, new) = (
        users(Side::Old, SiteChange::Removed),
        users(Side::New, SiteChange::Added),
    );
    old.iter().any(|user| new.contains(user))
}
