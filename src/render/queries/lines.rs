//! "Lines Matching" listings.

use itertools::Itertools;

use crate::query::lines::{Listing, MatchRole, MatchedLine};
use crate::render::count;
use crate::render::terminal::{BOLD, DIM, GREEN, Line, MAGENTA, PLAIN, Terminal, YELLOW};

/// However narrow the terminal, so much of a line is shown.
const MIN_ROOM: usize = 20;

/// `heading` is the query, as in `defs:node`.
pub fn print(terminal: &mut Terminal, heading: &str, listing: &Listing) {
    terminal.line(Line::default().plain("Lines Matching ").add(heading, BOLD));
    let lines = || listing.files.iter().flat_map(|file| &file.lines);
    let defining = lines().filter(|line| defines(line)).count();
    for file in &listing.files {
        terminal.gap();
        terminal.line(Line::of(&file.path, MAGENTA));
        let digits = file
            .lines
            .last()
            .map_or(0, |last| last.number.to_string().len());
        for line in &file.lines {
            let sign = match (defining, defines(line)) {
                (0, _) => " ",
                (_, true) => " * ",
                (_, false) => "   ",
            };
            let gutter = Line::of(format!("{:>digits$}", line.number), DIM).add(sign, PLAIN);
            let room = terminal.width.saturating_sub(gutter.width()).max(MIN_ROOM);
            terminal.line(gutter.join(source(line, room)));
        }
    }
    terminal.gap();
    let mut summary = format!(
        "{} in {}",
        count(lines().count(), "line"),
        count(listing.files.len(), "file")
    );
    if defining > 0 {
        summary += &format!(", {defining} with a definition (*)");
    }
    if listing.unsure > 0 {
        summary += &format!(
            "; xref lists {} too",
            count(listing.unsure, "unsure reference")
        );
    }
    terminal.line(Line::of(summary, DIM));
}

/// One row for each line, with the column of its first match.
pub fn print_grep(terminal: &mut Terminal, listing: &Listing) {
    for file in &listing.files {
        for line in &file.lines {
            let column = line.matches.first().map_or(0, |(range, _)| range.start) + 1;
            let start = Line::default().plain(format!("{}:{}:{column}:", file.path, line.number));
            terminal.line(start.join(source(line, usize::MAX)));
        }
    }
}

pub fn print_counts(terminal: &mut Terminal, listing: &Listing) {
    for file in &listing.files {
        terminal.line(Line::of(&file.path, MAGENTA).plain(format!(":{}", file.lines.len())));
    }
}

fn defines(line: &MatchedLine) -> bool {
    line.matches
        .iter()
        .any(|&(_, role)| role == MatchRole::Definition)
}

fn source(line: &MatchedLine, room: usize) -> Line {
    let style = |role| match role {
        MatchRole::Definition => GREEN.bold().underline(),
        MatchRole::Text => YELLOW,
        MatchRole::Declaration | MatchRole::Reference | MatchRole::Code => YELLOW.bold(),
    };
    Line::source(
        &line.text,
        &line
            .matches
            .iter()
            .map(|(range, role)| (range.clone(), style(*role)))
            .collect_vec(),
        room,
    )
}
