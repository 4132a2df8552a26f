//! What a change does, in a list of a few sentences.

use std::cmp::Reverse;

use itertools::Itertools;

use super::entries::{TELLER, line_counts};
use crate::model::Sides;
use crate::render::telling::{self, Teller, few};
use crate::review::outline::{Entry, Outline};
use crate::review::stories::Heading;

/// Each sentence names so many entries.
const NAMED: usize = 3;

/// `None` if no symbol changed. It is never cut to fit, so it leaves out what `room` has no place for.
pub fn gist(outline: &Outline, room: usize) -> Option<String> {
    let sections = outline
        .entries
        .chunk_by(|one, next| one.heading == next.heading);
    let teller = Teller {
        common: outline.common,
        ..TELLER
    };
    let mut sentences = sections
        .filter_map(|section| sentence(section, &teller))
        .collect_vec();
    let each = outline
        .entries
        .iter()
        .flat_map(Entry::stories)
        .map(telling::line_counts)
        .collect_vec();
    let lines = Sides::from_fn(|side| each.iter().map(|counts| counts[side]).sum());
    sentences.extend(line_counts(lines).map(|lines| format!("Lines of code in symbols: {lines}.")));
    let mut length = 0;
    sentences.retain(|sentence| {
        length += sentence.len() + 3;
        length <= room
    });
    (!sentences.is_empty()).then(|| format!("- {}", sentences.join("\n- ")))
}

/// The largest entries lead, and tests come last.
fn sentence(section: &[Entry], teller: &Teller) -> Option<String> {
    let verb = match section[0].heading {
        Heading::Removed => "Removes",
        Heading::Changed => "Changes the signature of",
        Heading::Renamed => "Renames",
        Heading::Moved => "Moves",
        Heading::Inlined => "Inlines",
        Heading::Extracted => "Extracts",
        Heading::Added => "Adds",
        Heading::Edited => "Edits",
        Heading::Declared => "Changes a declaration of",
        Heading::Follows | Heading::References => return None,
    };
    let ranked = section.iter().sorted_by_cached_key(|entry| {
        let sizes = entry
            .stories()
            .map(|story| story.folded.len() + story.symbol.details.edits.len());
        (entry.first().is_test(), Reverse(sizes.sum::<usize>()))
    });
    Some(format!(
        "{verb} {}.",
        few(ranked.map(|entry| phrase(entry, teller)).unique(), NAMED)
    ))
}

fn phrase(entry: &Entry, teller: &Teller) -> String {
    let (story, symbol) = (entry.first(), entry.first().symbol);
    let name = teller.name(&symbol.name);
    match (teller.theme(entry), teller.peers(story), symbol.site()) {
        (Some(theme), ..) => theme,
        (_, Some(peers), _) => format!("{name} {peers}"),
        _ if story.heading == Heading::Renamed => {
            let old = symbol.former_name();
            format!(
                "{} to {}",
                teller.name(old),
                teller.name(symbol.name.beside(old))
            )
        }
        (.., Some(site)) if story.heading == Heading::Moved => {
            let paths = symbol.main_site().and_then(|main| main.versions.both());
            let is_near = paths.is_some_and(|versions| versions.old.site.path == site.path);
            format!(
                "{name} {} {}",
                if is_near { "within" } else { "to" },
                (teller.quote)(&site.path)
            )
        }
        _ => name,
    }
}
