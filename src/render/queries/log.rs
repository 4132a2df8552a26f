//! One commit of a symbol's history.

use itertools::Itertools;

use crate::compare::{Change, SiteChange, SymbolChange};
use crate::lang::qualified::{last_part, owner};
use crate::query::log::Entry;
use crate::render::patch;
use crate::render::terminal::*;

/// Where the name starts.
const NAME_COLUMN: usize = 12;

pub fn print(terminal: &mut Terminal, entry: &Entry, patches: bool) {
    let (step, commit) = (&entry.step, &entry.step.commit);
    let heading = Line::of(format!("{:.12}", commit.id), YELLOW).add(format!(" {} {}: ", step.date, step.author), DIM);
    terminal.line(heading.plain(&commit.subject));
    for symbol in &entry.symbols {
        let place = symbol.main_site().map(|main| match &main.versions {
            [Some(old), Some(new)] if main.change == Some(SiteChange::Moved) => journey(&old.site, &new.site),
            _ => position(&main.latest().site),
        });
        let words = symbol.changes.iter().map(|change| change.word()).join(", ");
        let style = match symbol.changes.first() {
            Some(Change::Added) => GREEN,
            Some(Change::Removed) => RED,
            Some(Change::Moved) => CYAN,
            _ => YELLOW,
        };
        let title = Line::default().plain("  ").add(words, style).plain(" ").pad_to(NAME_COLUMN).join(name(symbol));
        terminal.spread(title, Line::of(place.unwrap_or_default(), DIM));
        let sites = symbol.changed_sites().filter(|_| patches).sorted_by_key(|pair| !pair.is_definition);
        for (nth, pair) in sites.enumerate() {
            if nth > 0 {
                terminal.line(Line::of(format!("  {}", position(&pair.latest().site)), DIM));
            }
            patch::print(terminal, pair);
        }
    }
}

fn name(symbol: &SymbolChange) -> Line {
    let Some(old) = &symbol.old_name else { return Line::of(&symbol.name, BOLD) };
    let new = if owner(old) == owner(&symbol.name) { last_part(&symbol.name) } else { &symbol.name };
    Line::of(old, BOLD).plain(" → ").add(new, BOLD)
}
