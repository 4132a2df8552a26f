//! One symbol's cross-references, or the candidates for a name.

use std::cmp::Reverse;

use bstr::ByteSlice;
use itertools::Itertools;

use super::grep_start;
use crate::model::ReferenceRole;
use crate::query::Located;
use crate::query::xref::{CrossReference, XrefLine};
use crate::render::count;
use crate::render::terminal::{BOLD, CYAN, DIM, Line, MAGENTA, PLAIN, Terminal, YELLOW, position};

/// However long the paths and names before it, so much of a line is shown.
const MIN_ROOM: usize = 40;

/// The widest that the column of holders grows.
const MAX_HOLDER: usize = 32;

pub fn print(terminal: &mut Terminal, symbol: &CrossReference) {
    terminal.gap();
    terminal.line(title(&symbol.named).plain(if symbol.generated {
        ", made by a macro"
    } else {
        ""
    }));
    places(terminal, symbol, "definition", &symbol.definitions);
    places(terminal, symbol, "declaration", &symbol.declarations);
    relatives(terminal, "derives from", &symbol.bases);
    relatives(terminal, "derived classes", &symbol.derived);
    relatives(terminal, "overrides", &symbol.overrides);
    relatives(terminal, "overridden by", &symbol.overridden_by);
    relatives(terminal, "functions stored in it", &symbol.stored);
    places(terminal, symbol, "reference", &symbol.references);
    places(terminal, symbol, "unsure reference", &symbol.unsure);
    let remark = if symbol.elsewhere > 0 {
        format!("{} in other paths", count(symbol.elsewhere, "reference"))
    } else if symbol.other_roles > 0 {
        format!("{} in other roles", count(symbol.other_roles, "reference"))
    } else if symbol.is_implicit {
        "calls from templates and libraries are not listed".to_owned()
    } else if !symbol.is_unreferenced() {
        return;
    } else if symbol.overrides.is_empty() {
        "unreferenced".to_owned()
    } else {
        "unreferenced, but a call of what it overrides may reach it".to_owned()
    };
    terminal.gap();
    terminal.line(Line::of(remark, YELLOW));
}

pub fn print_candidates(terminal: &mut Terminal, asked: &str, symbols: &[CrossReference]) {
    terminal.line(Line::default().plain(format!(
        "'{asked}' may mean {}:",
        count(symbols.len(), "symbol")
    )));
    terminal.gap();
    for symbol in symbols {
        let (site, sure) = (symbol.site(), symbol.references.len());
        let references = match symbol.unsure.len() {
            _ if symbol.is_unreferenced() && !symbol.overrides.is_empty() => {
                ", an override".to_owned()
            }
            _ if symbol.is_unreferenced() && !symbol.is_implicit => ", unreferenced".to_owned(),
            _ if symbol.is_unreferenced() => String::new(),
            0 if sure == 0 && symbol.elsewhere == 0 => ", referred to in other roles".to_owned(),
            0 if sure == 0 => ", referred to in other paths".to_owned(),
            0 => format!(", {}", count(sure, "reference")),
            unsure => format!(", {} and {unsure} unsure", count(sure, "reference")),
        };
        let place = Line::of(format!("{}:{}", position(site), site.column), DIM);
        terminal.spread(title(&symbol.named).plain(references), place);
    }
    terminal.gap();
    terminal.line(Line::of(
        "Choose one by its qualified name or its position, or show each with --all.",
        DIM,
    ));
}

/// Sure occurrences as they are, and unsure ones with a word that says so.
pub fn print_grep(terminal: &mut Terminal, symbol: &CrossReference, with_homes: bool) {
    let homes = symbol.definitions.iter().chain(&symbol.declarations);
    let sure = homes.filter(|_| with_homes).chain(&symbol.references);
    for (place, remark) in sure
        .map(|place| (place, ""))
        .chain(symbol.unsure.iter().map(|place| (place, "[unsure] ")))
    {
        terminal.line(
            grep_start(&place.site)
                .plain(remark)
                .plain(place.line.to_str_lossy()),
        );
    }
}

fn title(named: &Located) -> Line {
    Line::of(named.kind.word(), DIM)
        .plain(" ")
        .add(&named.name, BOLD)
}

fn places(terminal: &mut Terminal, symbol: &CrossReference, noun: &str, places: &[XrefLine]) {
    if places.is_empty() {
        return;
    }
    // The namespace that the symbol itself is in would be the same on most rows.
    let outermost = symbol.named.name.prefix();
    let holder = |place: &XrefLine| {
        let name = place.within.as_deref().unwrap_or_default();
        let name = Line::of(name.strip_prefix(outermost).unwrap_or(name), CYAN);
        let excess = name.width().saturating_sub(MAX_HOLDER);
        name.cut(excess, MAX_HOLDER)
    };
    let roles = places.iter().filter_map(|place| place.role);
    let role_width = roles.clone().map(|role| role.word().len() + 2).max();
    let start = |place: &XrefLine| {
        let role = place.role.map(role).unwrap_or_default();
        Line::default()
            .plain("  ")
            .join(role)
            .pad_to(2 + role_width.unwrap_or(0))
            .add(position(&place.site), DIM)
            .plain("  ")
    };
    let holder_column = places
        .iter()
        .map(|place| start(place).width())
        .max()
        .unwrap_or(0);
    let widest = places
        .iter()
        .map(|place| holder(place).width())
        .max()
        .unwrap_or(0);
    let source_column = holder_column + if widest == 0 { 0 } else { widest + 2 };
    terminal.gap();
    terminal.line(Line::of(count(places.len(), noun), BOLD).add(tally(roles), DIM));
    for place in places {
        let text = place.line.trim_ascii_start();
        let from = (place.site.column as usize - 1).saturating_sub(place.line.len() - text.len());
        let mark = (from..text.len().min(from + place.length), YELLOW.bold());
        let source = Line::source(
            text,
            &[mark],
            terminal.width.saturating_sub(source_column).max(MIN_ROOM),
        );
        terminal.line(
            start(place)
                .pad_to(holder_column)
                .join(holder(place))
                .pad_to(source_column)
                .join(source),
        );
    }
}

fn role(role: ReferenceRole) -> Line {
    let style = if role == ReferenceRole::Write {
        MAGENTA
    } else {
        PLAIN
    };
    Line::of(role.word(), style)
}

/// ": 60 read, 9 write", if there are several roles.
fn tally(roles: impl Iterator<Item = ReferenceRole>) -> String {
    let counts = roles.map(ReferenceRole::word).counts();
    if counts.len() < 2 {
        return String::new();
    }
    let mut parts = counts
        .into_iter()
        .sorted_by_key(|&(word, number)| (Reverse(number), word))
        .map(|(word, number)| format!("{number} {word}"));
    format!(": {}", parts.join(", "))
}

fn relatives(terminal: &mut Terminal, heading: &str, relatives: &[Located]) {
    let start = |named: &Located| {
        Line::default()
            .plain("  ")
            .add(position(&named.site), DIM)
            .plain("  ")
    };
    let Some(column) = relatives.iter().map(|named| start(named).width()).max() else {
        return;
    };
    terminal.gap();
    terminal.line(Line::of(heading, BOLD));
    for named in relatives {
        terminal.line(start(named).pad_to(column).plain(&named.name));
    }
}
