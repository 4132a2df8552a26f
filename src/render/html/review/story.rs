//! A changed symbol, and all that is told with it, as an entry.

use itertools::Itertools;

use crate::model::{
    ChangeKind, EditKind, Mention, Name, Side, Sides, Site, SiteChange, SitePair, SymbolChange,
};
use crate::render::html::code::{self, Contents};
use crate::render::html::diff::{Diff, Signatures};
use crate::render::html::entry::{Block, Entry, Group};
use crate::render::html::legend::NOT_UPDATED;
use crate::render::impact;
use crate::render::telling::Teller;
use crate::render::terminal::{position, visible};
use crate::review::impact::{Impact, Impacts};
use crate::review::stories::{self, Heading, Story};

pub fn entry(story: &Story, impacts: &Impacts, contents: &Contents) -> Entry {
    let (symbol, impact) = (story.symbol, story.impact(impacts));
    let is_copy = |site: &Site| contents.generated.has(&site.path);
    let main = main_site(symbol, &is_copy);
    let page_symbol = main.and_then(|(side, site)| contents.symbol_at(side, site));

    let mut pairs = symbol
        .changed_sites()
        .chain(story.sites_outside())
        .collect_vec();
    pairs.sort_by_key(|pair| is_copy(&pair.latest().site));
    let originals = pairs
        .iter()
        .filter(|pair| !is_copy(&pair.latest().site))
        .count();
    let diffs = pairs.iter().map(|pair| diff(pair, contents)).collect_vec();
    let counted = if originals > 0 {
        &diffs[..originals]
    } else {
        &diffs
    };
    let counts = counted
        .iter()
        .unique_by(|diff| diff.sides)
        .map(Diff::counts);
    let counts = counts.fold((0, 0), |sum, (old, new)| (sum.0 + old, sum.1 + new));

    let mut blocks = notes(story, impact.as_ref());
    blocks.extend(signatures(story));
    blocks.extend(
        impact
            .iter()
            .flat_map(|impact| left_alone(impact, contents)),
    );
    blocks.extend(
        diffs
            .into_iter()
            .unique_by(|diff| diff.sides)
            .map(Block::Diff),
    );
    blocks.extend(changed_uses(symbol, impact.as_ref(), contents));
    let members = story
        .folded
        .iter()
        .map(|member| format!("{} {}", kind(member), member.name));
    blocks.extend(Block::text("With it", members));

    let mut tags = symbol
        .changes
        .iter()
        .map(|change| change.word())
        .collect_vec();
    tags.extend(impact.filter(Impact::leaves_something).map(|_| NOT_UPDATED));
    Entry {
        key: code::key(&symbol.name, symbol.ids.new.or(symbol.ids.old)),
        group: group(story.heading),
        label: story.heading.word(),
        kind: kind(symbol),
        place: visible(&main.map(|(_, site)| position(site)).unwrap_or_default()),
        signature: signature(symbol, page_symbol, contents),
        tags,
        terms: terms(story),
        counts,
        symbol: page_symbol,
        blocks,
        ..Entry::named(&symbol.name)
    }
}

fn group(heading: Heading) -> Group {
    let (first, rest) = heading.word().split_at(1);
    let title = first.to_uppercase() + rest;
    match heading {
        Heading::References => Group::minor("References only"),
        Heading::Follows => Group::minor(&title),
        _ => Group::open(&title),
    }
}

fn kind(symbol: &SymbolChange) -> &'static str {
    symbol.kind.map_or("external", |kind| kind.word())
}

/// As `SymbolChange::site`, but outside generated files if it can be.
fn main_site<'s>(
    symbol: &'s SymbolChange,
    is_copy: &dyn Fn(&Site) -> bool,
) -> Option<(Side, &'s Site)> {
    let pairs = symbol
        .sites
        .iter()
        .sorted_by_key(|pair| (pair.change.is_none(), !pair.is_definition));
    let declared = pairs.map(|pair| (pair.versions.latest_side(), &pair.latest().site));
    let used = symbol
        .references
        .iter()
        .map(|one| (one.mentions.latest_side(), &one.latest().site));
    let is_in_copy = |&(_, site): &(Side, &Site)| is_copy(site);
    declared
        .min_by_key(is_in_copy)
        .or_else(|| used.min_by_key(is_in_copy))
}

/// A comparison has none for a symbol that stayed as it was, so its declaring line stands in.
fn signature(symbol: &SymbolChange, page_symbol: Option<usize>, contents: &Contents) -> String {
    let declaring_line = || {
        let home = contents.index.symbols[page_symbol?].homes().last()?;
        contents.index.lines.get(&home.line).map(code::shown)
    };
    match symbol.main_site() {
        Some(pair) => visible(&pair.latest().signature),
        None => declaring_line().unwrap_or_default(),
    }
}

fn terms(story: &Story) -> Vec<String> {
    let mut terms: Vec<&str> = Vec::new();
    terms.extend(story.folded.iter().map(|member| &*member.name));
    for symbol in [&story.symbol].into_iter().chain(&story.folded) {
        terms.extend(symbol.old_name.as_deref());
        terms.extend(symbol.details.peers.iter().map(|peer| &*peer.name));
        let versions = Side::BOTH
            .into_iter()
            .flat_map(|side| symbol.versions(side));
        terms.extend(versions.map(|version| &*version.site.path));
    }
    if story.heading == Heading::References {
        let references = story.symbol.references.iter();
        terms.extend(references.map(|reference| &*reference.latest().site.path));
    }
    terms.into_iter().unique().map(visible).collect()
}

fn notes(story: &Story, impact: Option<&Impact>) -> Vec<Block> {
    let symbol = story.symbol;
    let old_name = symbol
        .old_name
        .as_ref()
        .filter(|_| symbol.has(ChangeKind::Renamed));
    let teller = Teller {
        quote: str::to_owned,
        common: "",
    };
    let notes = [
        old_name.map(|old| format!("was {}", old.beside(&symbol.name))),
        teller
            .peers(story)
            .map(|peers| format!("{} {peers}", story.heading.word())),
        symbol.details.kind.and_then(mechanical).map(str::to_owned),
        impact.and_then(impact::sentence),
    ];
    notes.iter().flatten().map(Block::note).collect()
}

/// `None` where the heading says as much.
fn mechanical(kind: EditKind) -> Option<&'static str> {
    match kind {
        EditKind::FollowsRename => None,
        EditKind::RenamesLocals => Some("only locals have other names"),
        EditKind::FollowsSignature => Some("its calls follow a new signature"),
        EditKind::Replacement => Some("only replacements that the change makes in many places"),
    }
}

/// Its own, and those of what else its macro use makes, which no code shows.
fn signatures(story: &Story) -> Vec<Block> {
    let folded = stories::arrange(story.folded.iter().copied(), true);
    let changed = [story]
        .into_iter()
        .chain(&folded)
        .filter_map(Story::signatures);
    let block = |texts: Sides<String>| {
        Block::Signatures(Signatures::of(texts.as_ref().map(String::as_str)))
    };
    changed.unique().map(block).collect()
}

fn diff(pair: &SitePair, contents: &Contents) -> Diff {
    let range = |side| {
        let version = pair.versions[side].as_ref()?;
        contents.range(side, &version.site, version.lines())
    };
    Diff::of(Sides::from_fn(range), contents)
}

fn row(mention: &Mention) -> (&Site, Option<&Name>) {
    (&mention.site, mention.within.as_ref())
}

fn left_alone(impact: &Impact, contents: &Contents) -> Vec<Block> {
    let lists = [
        (
            "Overriders not updated",
            impact.untouched_overriders().collect_vec(),
        ),
        ("References not updated", impact.untouched.iter().collect()),
        ("Unsure uses", impact.unsure.iter().collect()),
    ];
    let list = |(title, uses): (_, Vec<_>)| {
        Block::list(title, Side::New, uses.into_iter().map(row), contents)
    };
    lists.into_iter().filter_map(list).collect()
}

fn changed_uses(symbol: &SymbolChange, impact: Option<&Impact>, contents: &Contents) -> Vec<Block> {
    let overriders = impact.iter().flat_map(|impact| &impact.overriders);
    let updated = overriders
        .filter(|one| one.updated)
        .map(|one| row(&one.mention));
    let mut blocks = Vec::from_iter(Block::list(
        "Overriders updated",
        Side::Old,
        updated,
        contents,
    ));
    let unaffected = impact.iter().flat_map(|impact| &impact.unaffected).map(row);
    blocks.extend(Block::list(
        "References not affected",
        Side::New,
        unaffected,
        contents,
    ));
    for (title, change, side) in [
        ("References removed", SiteChange::Removed, Side::Old),
        ("References moved", SiteChange::Moved, Side::New),
        ("References added", SiteChange::Added, Side::New),
    ] {
        let references = symbol.references.iter().filter(|one| one.change == change);
        blocks.extend(Block::list(
            title,
            side,
            references.map(|one| row(one.latest())),
            contents,
        ));
    }
    blocks
}
