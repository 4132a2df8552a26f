//! The lines of some edits, moved to the left margin.

use super::terminal::visible;
use crate::model::{CodeLine, Edit, Side, Sides};

/// An edit's lines as they are shown.
pub struct Outdented {
    /// Unchanged lines before and after.
    pub context: [Option<CodeLine>; 2],
    pub lines: Sides<Vec<CodeLine>>,
}

/// Lines keep their indentation relative to each other. A rewritten statement's old lines are put
/// where its new ones are, so that the eye can compare them.
pub fn outdented(edits: &[&Edit], with_neighbours: bool) -> Vec<Outdented> {
    let contexts = contexts(edits, with_neighbours);
    let leading = edits.iter().flat_map(|edit| &edit.lines[edit.side()]);
    let all = leading.chain(contexts.iter().flatten().flatten().copied());
    let margin = all.filter_map(indentation).min().unwrap_or(0);
    let outdent = |(edit, context): (&&Edit, [Option<&CodeLine>; 2])| {
        let first = edit
            .lines
            .as_ref()
            .map(|lines| lines.first().and_then(indentation));
        let deeper = first
            .both()
            .map_or(0, |first| first.old.saturating_sub(*first.new));
        let all = |lines: &[CodeLine], by| lines.iter().map(|line| shifted(line, by)).collect();
        Outdented {
            context: context.map(|line| Some(shifted(line?, margin))),
            lines: Sides::new(
                all(&edit.lines.old, margin + deeper),
                all(&edit.lines.new, margin),
            ),
        }
    };
    edits.iter().zip(contexts).map(outdent).collect()
}

/// For each edit, the lines around it that no edit has, and that are not shown already.
fn contexts<'e>(edits: &[&'e Edit], with_neighbours: bool) -> Vec<[Option<&'e CodeLine>; 2]> {
    let edited = |side: Side| edits.iter().flat_map(move |edit| &edit.lines[side]);
    let mut last: Option<&str> = None;
    let context = |edit: &&'e Edit| {
        let [before, after] = edit.neighbours.each_ref().map(|line| {
            line.as_ref()
                .filter(|line| with_neighbours && !edited(edit.side()).any(|other| other == *line))
        });
        let before = before.filter(|line| last != Some(&line.text));
        last = after.map(|line| line.text.as_str());
        [edit.opening.as_ref().or(before), after]
    };
    edits.iter().map(context).collect()
}

/// `None` for a blank line, or a directive at the margin, which says nothing of the code around it.
fn indentation(line: &CodeLine) -> Option<usize> {
    let text = visible(&line.text);
    text.find(|character| character != ' ')
        .filter(|_| !text.starts_with('#'))
}

fn shifted(line: &CodeLine, by: usize) -> CodeLine {
    let by = by.min(indentation(line).unwrap_or(0));
    CodeLine {
        text: visible(&line.text)[by..].trim_end().to_owned(),
        ..line.clone()
    }
}
