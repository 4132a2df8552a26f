//! Findings as a compiler prints them.

mod json;

pub use json::{Findings, json};

use bstr::ByteSlice;
use itertools::Itertools;
use owo_colors::Style;

use super::count;
use super::terminal::{BOLD, CYAN, DIM, GREEN, Line, MAGENTA, PLAIN, RED, Terminal, position};
use crate::check::Verdict;
use crate::model::{Finding, Level, Place, RuleName, Site};

/// So many findings with one cause are shown, unless all are asked for.
const PER_CAUSE: usize = 5;

fn style(level: Level) -> Style {
    match level {
        Level::Error => RED.bold(),
        Level::Warning => MAGENTA.bold(),
        Level::Note | Level::Off => CYAN.bold(),
    }
}

fn heading(site: &Site, level: Level) -> Line {
    Line::of(format!("{}:{}: ", position(site), site.column), BOLD)
        .add(level.word(), style(level))
        .plain(": ")
}

pub fn print(terminal: &mut Terminal, verdict: &Verdict, all: bool) {
    print_each(terminal, &verdict.findings.iter().collect_vec(), all);
    terminal.skipped(&verdict.unnamed());
    terminal.line(Line::of(summary(verdict), BOLD));
}

pub(super) fn print_each(terminal: &mut Terminal, findings: &[&Finding], all: bool) {
    for group in findings.chunk_by(|one, next| {
        (one.level, one.rule, &one.name) == (next.level, next.rule, &next.name)
    }) {
        let (shown, hidden) = group.split_at(if all || group.len() <= PER_CAUSE + 1 {
            group.len()
        } else {
            PER_CAUSE
        });
        for finding in shown {
            terminal.line(
                heading(&finding.place.site, finding.level)
                    .add(&finding.message, BOLD)
                    .add(format!(" [{}]", finding.rule.word()), DIM),
            );
            excerpt(terminal, &finding.place, style(finding.level));
        }
        if !hidden.is_empty() {
            let files = hidden
                .iter()
                .map(|finding| &finding.place.site.path)
                .unique()
                .count();
            terminal.line(Line::of(
                format!(
                    "… and {} more in {} (--all lists them)",
                    hidden.len(),
                    count(files, "file")
                ),
                DIM,
            ));
        }
        for (site, how) in shown
            .iter()
            .filter_map(|finding| finding.cause.as_ref())
            .unique()
        {
            terminal.line(heading(site, Level::Note).plain(how));
        }
        for doubt in shown
            .iter()
            .filter(|finding| finding.level != Level::Error)
            .filter_map(|finding| finding.doubt.as_ref())
            .unique()
        {
            terminal.line(
                Line::of("note", style(Level::Note))
                    .plain(": not an error: ")
                    .plain(doubt),
            );
        }
        for half in shown.iter().flat_map(|finding| &finding.history).unique() {
            terminal.line(Line::of("note", style(Level::Note)).plain(": ").plain(half));
        }
        for cure in shown
            .iter()
            .filter_map(|finding| finding.cure.as_ref())
            .unique()
        {
            terminal.line(Line::of("help", GREEN.bold()).plain(": ").plain(cure));
        }
        terminal.gap();
    }
}

pub fn summary(verdict: &Verdict) -> String {
    let counts = verdict
        .findings
        .iter()
        .map(|finding| finding.level)
        .dedup_with_count();
    match counts
        .map(|(number, level)| count(number, level.word()))
        .join(", ")
    {
        counts if !counts.is_empty() => counts,
        _ if !verdict.skipped.is_empty() => "Nothing is broken in what could be read.".to_owned(),
        _ if verdict.files == 0 => "Nothing is broken: no source file changed.".to_owned(),
        _ => format!(
            "Nothing is broken by the change to {}.",
            count(verdict.files, "source file")
        ),
    }
}

fn excerpt(terminal: &mut Terminal, place: &Place, style: Style) {
    if place.length == 0 {
        return;
    }
    let gutter = format!("{:>5} | ", place.site.line);
    let start = (place.site.column as usize - 1).min(place.line.len());
    let word = start..(start + place.length).min(place.line.len());
    let width = Line::of(place.line[word.clone()].to_str_lossy(), PLAIN).width();
    let line = Line::source(
        &place.line,
        &[(word, style)],
        terminal.width.saturating_sub(gutter.len()).max(60),
    );
    let caret = Line::of(format!("{:>1$}", "| ", gutter.len()), DIM)
        .pad_to(gutter.len() + line.column_of(style))
        .add(
            format!("^{}", "~".repeat(width.saturating_sub(1))),
            GREEN.bold(),
        );
    terminal.line(Line::of(gutter, DIM).join(line));
    terminal.line(caret);
}

pub fn explain(terminal: &mut Terminal, rule: RuleName, explanation: &str) {
    terminal.line(Line::of(rule.word(), BOLD));
    terminal.paragraph(4, explanation);
    terminal.gap();
}
