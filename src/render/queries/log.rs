//! One commit of a symbol's history.

use itertools::Itertools;

use crate::model::{ChangeKind, Sides, SiteChange, SymbolChange};
use crate::query::log::Entry;
use crate::render::patch;
use crate::render::terminal::{
    BOLD, CYAN, DIM, GREEN, Line, RED, Terminal, YELLOW, journey, position,
};

/// Where the name starts.
const NAME_COLUMN: usize = 12;

pub fn print(terminal: &mut Terminal, entry: &Entry, patches: bool) {
    let (step, commit) = (&entry.step, &entry.step.commit);
    let heading = Line::of(format!("{:.12}", commit.id), YELLOW)
        .add(format!(" {} {}: ", step.date, step.author), DIM);
    terminal.line(heading.plain(&commit.subject));
    for symbol in &entry.symbols {
        let place = symbol.main_site().map(|main| match &main.versions {
            Sides {
                old: Some(old),
                new: Some(new),
            } if main.change == Some(SiteChange::Moved) => journey(&old.site, &new.site),
            _ => position(&main.latest().site),
        });
        let words = symbol.changes.iter().map(|change| change.word()).join(", ");
        let style = match symbol.changes.first() {
            Some(ChangeKind::Added) => GREEN,
            Some(ChangeKind::Removed) => RED,
            Some(ChangeKind::Moved) => CYAN,
            _ => YELLOW,
        };
        let title = Line::default()
            .plain("  ")
            .add(words, style)
            .plain(" ")
            .pad_to(NAME_COLUMN)
            .join(name(symbol));
        terminal.spread(title, Line::of(place.unwrap_or_default(), DIM));
        let sites = symbol
            .changed_sites()
            .filter(|_| patches)
            .sorted_by_key(|pair| !pair.is_definition);
        for (nth, pair) in sites.enumerate() {
            if nth > 0 {
                terminal.line(Line::of(
                    format!("  {}", position(&pair.latest().site)),
                    DIM,
                ));
            }
            patch::print(terminal, pair);
        }
    }
}

fn name(symbol: &SymbolChange) -> Line {
    let Some(old) = &symbol.old_name else {
        return Line::of(&symbol.name, BOLD);
    };
    let new = symbol.name.beside(old);
    Line::of(old, BOLD).plain(" → ").add(new, BOLD)
}
