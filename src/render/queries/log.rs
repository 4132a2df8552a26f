//! One commit of a symbol's history.

use itertools::Itertools;

use crate::model::{ChangeKind, SymbolChange};
use crate::query::log::Entry;
use crate::render::patch;
use crate::render::terminal::{BOLD, CYAN, DIM, GREEN, Line, RED, Terminal, YELLOW};

/// Where the name starts.
const NAME_COLUMN: usize = 12;

pub fn print(terminal: &mut Terminal, entry: &Entry, patches: bool) {
    let (step, commit) = (&entry.step, &entry.step.commit);
    let heading = Line::of(format!("{:.12}", commit.id), YELLOW)
        .add(format!(" {} {}: ", step.date, step.author), DIM);
    terminal.line(heading.plain(&commit.subject));
    for symbol in &entry.symbols {
        let place = symbol.main_site().map(patch::place);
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
        patch::print_each(terminal, sites);
    }
}

fn name(symbol: &SymbolChange) -> Line {
    let Some(old) = &symbol.old_name else {
        return Line::of(&symbol.name, BOLD);
    };
    let new = symbol.name.beside(old);
    Line::of(old, BOLD).plain(" → ").add(new, BOLD)
}
