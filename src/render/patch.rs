//! Shows how two texts differ, with the changed words marked.

use owo_colors::Style;
use similar::{Algorithm, ChangeTag, DiffTag, TextDiff};

use super::terminal::{DIM, GREEN, Line, PLAIN, RED, Terminal};
use crate::compare::{NEW, OLD, SitePair};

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
            rest.find(|next| class(next) != class(first)).unwrap_or(rest.len())
        };
        words.push(&rest[..end]);
        rest = &rest[end..];
    }
    words
}

/// The lines of both texts. Each side's words have the first of its styles, or the second if the other side lacks them.
pub fn marked(texts: [&str; 2], styles: [[Style; 2]; 2], brackets: bool) -> [Vec<Line>; 2] {
    let words = texts.map(words);
    let operations = similar::capture_diff_slices(Algorithm::Patience, &words[OLD], &words[NEW]);
    let is_related = similar::diff_ratio(&operations, words[OLD].len(), words[NEW].len()) > 0.5;
    [OLD, NEW].map(|side| {
        let mut lines = vec![Line::default()];
        for operation in &operations {
            let text = words[side][if side == OLD { operation.old_range() } else { operation.new_range() }].concat();
            for (nth, piece) in text.split('\n').enumerate() {
                let line = if nth == 0 { lines.pop().unwrap_or_default() } else { Line::default() };
                let (start, core) = (piece.len() - piece.trim_start().len(), piece.trim());
                let [open, close] = if brackets { [["[-", "-]"], ["{+", "+}"]][side] } else { [""; 2] };
                lines.push(match operation.tag() != DiffTag::Equal && is_related && !core.is_empty() {
                    true => line
                        .add(&piece[..start], styles[side][0])
                        .add([open, core, close].concat(), styles[side][1])
                        .add(&piece[start + core.len()..], styles[side][0]),
                    false => line.add(piece, styles[side][0]),
                });
            }
        }
        lines.truncate(texts[side].lines().count());
        lines
    })
}

fn sources(pair: &SitePair) -> [&str; 2] {
    [OLD, NEW].map(|side| pair.versions[side].as_ref().map_or("", |version| version.source.as_str()))
}

fn line_diff(pair: &SitePair) -> TextDiff<'_, '_, str> {
    let [old, new] = sources(pair);
    TextDiff::configure().algorithm(Algorithm::Patience).diff_lines(old, new)
}

/// The numbers of the lines that differ, on each side.
pub fn changed_lines(pair: &SitePair) -> [Vec<u32>; 2] {
    let diff = line_diff(pair);
    [OLD, NEW].map(|side| {
        let first = pair.versions[side].as_ref().map_or(0, |version| version.first_line);
        let changed = diff.ops().iter().filter(|operation| operation.tag() != DiffTag::Equal);
        let indices =
            changed.flat_map(|operation| if side == OLD { operation.old_range() } else { operation.new_range() });
        indices.map(|index| first + index as u32).collect()
    })
}

/// How many lines went and came, leaving indentation aside.
pub fn line_counts(pair: &SitePair) -> [usize; 2] {
    let [old, new] =
        sources(pair).map(|source| source.lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>());
    let changed = similar::capture_diff_slices(Algorithm::Myers, &old, &new)
        .into_iter()
        .filter(|operation| operation.tag() != DiffTag::Equal);
    changed.fold([0, 0], |[gone, came], operation| {
        [gone + operation.old_range().len(), came + operation.new_range().len()]
    })
}

pub fn print(terminal: &mut Terminal, pair: &SitePair) {
    print_with(terminal, pair, CONTEXT);
}

pub fn print_with(terminal: &mut Terminal, pair: &SitePair, context: usize) {
    let diff = line_diff(pair);
    let number = |side: usize, index: usize| {
        pair.versions[side].as_ref().map_or(0, |version| version.first_line as usize + index)
    };
    for (nth, hunk) in diff.grouped_ops(context).iter().enumerate() {
        if nth > 0 && context > 0 {
            terminal.line(Line::of("       ⋮", DIM));
        }
        for operation in hunk {
            let text = |tag: ChangeTag| {
                diff.iter_changes(operation)
                    .filter(|change| change.tag() == tag)
                    .map(|change| change.value())
                    .collect::<String>()
            };
            let gutter = |side: usize, index: usize, sign: &str, style| {
                Line::of(format!("  {:>6} ", number(side, index)), DIM).add(sign, style).plain(" ")
            };
            for (index, line) in operation.new_range().zip(text(ChangeTag::Equal).lines()) {
                terminal.line(gutter(NEW, index, " ", PLAIN).plain(line));
            }
            let [gone, came] = marked(
                [&text(ChangeTag::Delete), &text(ChangeTag::Insert)],
                [[RED, RED.reversed()], [GREEN, GREEN.reversed()]],
                !terminal.has_colour(),
            );
            operation
                .old_range()
                .zip(gone)
                .for_each(|(index, line)| terminal.line(gutter(OLD, index, "-", RED).join(line)));
            operation
                .new_range()
                .zip(came)
                .for_each(|(index, line)| terminal.line(gutter(NEW, index, "+", GREEN).join(line)));
        }
    }
}
