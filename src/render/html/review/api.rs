//! A change of the public API as an entry.

use itertools::Itertools;

use crate::model::{ApiChange, Sides};
use crate::render::html::code::{self, Contents};
use crate::render::html::diff::{Diff, Signatures};
use crate::render::html::entry::{Block, Entry};
use crate::render::terminal::{position, visible};
use crate::review::excerpts::Originals;
use crate::review::stories::Heading;

pub fn entry<'r>(change: &'r ApiChange, originals: &Originals<'r>, contents: &Contents) -> Entry {
    let sites = Sides::from_fn(|side| originals.site(change, side));
    let (side, site) = (sites.latest_side(), *sites.latest());
    let signatures = change.signatures();
    let signature = signatures[side].unwrap_or_default();

    let reasons = change.reasons.iter().map(ToString::to_string).collect_vec();
    let notes = [
        Some(reasons.join("; ")).filter(|_| !change.is_plain()),
        change.note.clone(),
        change.accepted.then(|| "accepted".to_owned()),
        change
            .generator
            .as_ref()
            .map(|name| format!("made by {name}")),
    ];
    let mut blocks = notes.iter().flatten().map(Block::note).collect_vec();
    match signatures.both() {
        Some(both) if both.old != both.new => {
            blocks.push(Block::Signatures(Signatures::of(both.map(|text| *text))))
        }
        // The code shows only the macro's use.
        _ if change.generator.is_some() => {
            blocks.extend(Block::text("Signature", [signature.to_owned()]))
        }
        _ => {}
    }
    if change.kind.is_some() {
        let ranges = Sides::from_fn(|side| contents.whole(side, sites[side]?));
        blocks.push(Block::Diff(Diff::of(ranges, contents)));
    }

    let is_reason = |word: &&str| {
        change
            .reasons
            .iter()
            .any(|reason| reason.words.starts_with(word))
    };
    let tags = [Heading::Removed, Heading::Renamed, Heading::Moved].map(Heading::word);
    let subjects = change
        .reasons
        .iter()
        .filter_map(|reason| reason.subject.as_deref());
    let paths = sites.iter().flatten().map(|site| &*site.path);
    let terms = subjects.chain(paths).chain([&*change.site().path]);
    Entry {
        key: code::key(&format!("api:{}", change.name), (change.class, signature)),
        label: change.class.word(),
        kind: change.kind_word(),
        place: visible(&position(site)),
        signature: visible(signature),
        tags: tags.into_iter().filter(is_reason).collect(),
        terms: terms.unique().map(visible).collect(),
        symbol: contents.symbol_at(side, site),
        blocks,
        ..Entry::named(&change.name)
    }
}
