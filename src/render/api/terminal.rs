//! An audit as a listing.

use itertools::Itertools;
use owo_colors::Style;

use super::{basis, signatures, soname, title, totals};
use crate::api::stories::{ApiStory, by_header};
use crate::model::{Audit, Class};
use crate::render::count;
use crate::render::terminal::{
    BOLD, CYAN, DIM, GREEN, Line, PLAIN, RED, Terminal, YELLOW, position,
};

pub fn print(terminal: &mut Terminal, report: &Audit, classes: &[Class]) {
    print_classes(terminal, report, classes);
    if let Some(soname) = soname(report) {
        terminal.line(Line::of(soname, PLAIN));
    }
    terminal.line(Line::of(basis(report), DIM));
}

/// The entries of some classes, and the totals of all.
pub fn print_classes(terminal: &mut Terminal, report: &Audit, classes: &[Class]) {
    for class in classes
        .iter()
        .copied()
        .filter(|&class| report.of(class).next().is_some())
    {
        terminal.line(Line::of(title(class), style(class).bold()));
        for (_, stories) in by_header(report, class) {
            for story in &stories {
                print_story(terminal, story);
            }
            terminal.gap();
        }
    }
    let totals = Line::of(totals(report), PLAIN);
    let bump = Line::of("; this calls for a ", PLAIN)
        .add(report.bump().word(), BOLD)
        .plain(" release");
    terminal.line(if report.entries.is_empty() {
        totals
    } else {
        totals.join(bump)
    });
}

fn style(class: Class) -> Style {
    match class {
        Class::Breaking | Class::Abi => RED,
        Class::Deprecated => YELLOW,
        Class::Added => GREEN,
        Class::Compatible => CYAN,
    }
}

fn print_story(terminal: &mut Terminal, story: &ApiStory) {
    let entry = story.entry;
    let mut head = Line::of(format!("  {} ", entry.kind_word()), PLAIN).add(&entry.spelled, BOLD);
    if !entry.members.is_empty() {
        head = head.plain(format!(", {}", count(entry.members.len(), "member")));
    }
    if !entry.is_plain() {
        head = head
            .plain(": ")
            .add(entry.reasons.iter().join("; "), style(entry.class));
    }
    if let Some(note) = &entry.note {
        head = head.plain(": ").plain(note);
    }
    if let Some(only) = &entry.only {
        head = head.add(format!(" (only {only})"), DIM);
    }
    let place = entry
        .kind
        .map(|_| position(entry.site()))
        .unwrap_or_default();
    terminal.spread(
        head.plain(if entry.accepted { " (accepted)" } else { "" }),
        Line::of(place, DIM),
    );
    let (old, latest) = signatures(entry);
    if let Some(old) = old {
        terminal.line(Line::of("      ", PLAIN).plain(old));
    }
    let lead = if old.is_some() { "    → " } else { "      " };
    if let Some(latest) = latest {
        terminal.line(Line::of(lead, PLAIN).plain(latest));
    }
    if let Some((lead, names)) = story.rest() {
        terminal.wrapped(
            Line::of(format!("      {lead} "), DIM),
            names.into_iter().map(|name| Line::of(name, PLAIN)),
        );
    }
    if let Some(commit) = &entry.commit {
        terminal.line(Line::of(
            format!("      {:.12} {}", commit.id, commit.subject),
            DIM,
        ));
    }
}
