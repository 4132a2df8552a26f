//! Shows how two texts differ, with the changed words marked.

use owo_colors::Style;
use similar::{Algorithm, ChangeTag, DiffTag, TextDiff};

use super::terminal::{DIM, GREEN, Line, PLAIN, RED, Terminal, journey, position};
use crate::model::{Side, Sides, SiteChange, SitePair};

const CONTEXT: usize = 2;

/// Words, runs of white space, and single other characters.
fn words(text: &str) -> Vec<&str> {
    let class = |character: char| {
        if character.is_alphanumeric() || character == '_' {
            1
        } else {
            2 * u8::from(character.is_whitespace() && character != '\n')
        }
    };
    let mut words = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let end = if class(first) == 0 {
            first.len_utf8()
        } else {
            rest.find(|next| class(next) != class(first))
                .unwrap_or(rest.len())
        };
        words.push(&rest[..end]);
        rest = &rest[end..];
    }
    words
}

/// Both texts in pieces, each with whether the other side lacks it. Texts that have little in
/// common have no such piece.
pub fn word_diff(texts: Sides<&str>) -> Sides<Vec<(String, bool)>> {
    let words = texts.map(words);
    let operations = similar::capture_diff_slices(Algorithm::Patience, &words.old, &words.new);
    let is_related = similar::diff_ratio(&operations, words.old.len(), words.new.len()) > 0.5;
    Sides::from_fn(|side| {
        let piece = |operation: &similar::DiffOp| {
            let ranges = Sides::new(operation.old_range(), operation.new_range());
            let is_changed = operation.tag() != DiffTag::Equal && is_related;
            (words[side][ranges[side].clone()].concat(), is_changed)
        };
        operations.iter().map(piece).collect()
    })
}

/// The lines of both texts. Each side's words have the first of its styles, or the second if the
/// other side lacks them.
pub fn marked(texts: Sides<&str>, styles: Sides<[Style; 2]>, brackets: bool) -> Sides<Vec<Line>> {
    let pieces = word_diff(texts);
    Sides::from_fn(|side| {
        let mut lines = vec![Line::default()];
        for (text, is_changed) in &pieces[side] {
            for (nth, piece) in text.split('\n').enumerate() {
                let line = if nth == 0 {
                    lines.pop().unwrap_or_default()
                } else {
                    Line::default()
                };
                let (start, core) = (piece.len() - piece.trim_start().len(), piece.trim());
                let [open, close] = if brackets {
                    Sides::new(["[-", "-]"], ["{+", "+}"])[side]
                } else {
                    [""; 2]
                };
                let [same, changed] = styles[side];
                lines.push(if *is_changed && !core.is_empty() {
                    line.add(&piece[..start], same)
                        .add([open, core, close].concat(), changed)
                        .add(&piece[start + core.len()..], same)
                } else {
                    line.add(piece, same)
                });
            }
        }
        lines.truncate(texts[side].lines().count());
        lines
    })
}

fn sources(pair: &SitePair) -> Sides<&str> {
    Sides::from_fn(|side| {
        pair.versions[side]
            .as_ref()
            .map_or("", |version| version.source.as_str())
    })
}

fn line_diff(pair: &SitePair) -> TextDiff<'_, '_, str> {
    let Sides { old, new } = sources(pair);
    TextDiff::configure()
        .algorithm(Algorithm::Patience)
        .diff_lines(old, new)
}

/// Where it is, and where it was if it moved.
pub fn place(pair: &SitePair) -> String {
    match pair.versions.both() {
        Some(Sides { old, new }) if pair.change == Some(SiteChange::Moved) => {
            journey(&old.site, &new.site)
        }
        _ => position(&pair.latest().site),
    }
}

/// Each but the first is headed by its place.
pub fn print_each<'p>(terminal: &mut Terminal, pairs: impl Iterator<Item = &'p SitePair>) {
    for (nth, pair) in pairs.enumerate() {
        if nth > 0 {
            terminal.line(Line::of(
                format!("  {}", position(&pair.latest().site)),
                DIM,
            ));
        }
        print(terminal, pair);
    }
}

fn print(terminal: &mut Terminal, pair: &SitePair) {
    let diff = line_diff(pair);
    let number = |side: Side, index: usize| {
        pair.versions[side]
            .as_ref()
            .map_or(0, |version| version.first_line as usize + index)
    };
    for (nth, hunk) in diff.grouped_ops(CONTEXT).iter().enumerate() {
        if nth > 0 {
            terminal.line(Line::of("       ⋮", DIM));
        }
        for operation in hunk {
            let text = |tag: ChangeTag| {
                diff.iter_changes(operation)
                    .filter(|change| change.tag() == tag)
                    .map(|change| change.value())
                    .collect::<String>()
            };
            let gutter = |side: Side, index: usize, sign: &str, style| {
                Line::of(format!("  {:>6} ", number(side, index)), DIM)
                    .add(sign, style)
                    .plain(" ")
            };
            for (index, line) in operation.new_range().zip(text(ChangeTag::Equal).lines()) {
                terminal.line(gutter(Side::New, index, " ", PLAIN).plain(line));
            }
            let Sides {
                old: gone,
                new: came,
            } = marked(
                Sides::new(&text(ChangeTag::Delete), &text(ChangeTag::Insert)),
                Sides::new([RED, RED.reversed()], [GREEN, GREEN.reversed()]),
                !terminal.has_colour(),
            );
            for (index, line) in operation.old_range().zip(gone) {
                terminal.line(gutter(Side::Old, index, "-", RED).join(line));
            }
            for (index, line) in operation.new_range().zip(came) {
                terminal.line(gutter(Side::New, index, "+", GREEN).join(line));
            }
        }
    }
}
