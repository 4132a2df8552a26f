//! Picks the lines of code that a listing has room for.

use itertools::Itertools;

use super::{Depth, Entry, Part, Theme};
use crate::model::{Edit, EditKind, Side};
use crate::review::stories::{Heading, Story};

/// The lines of code in one listing, and those that tests and examples get besides.
const ROOM: usize = 100;
const ROOM_FOR_TESTS: usize = 12;

/// The bounds on one symbol's share of those.
const LEAST: usize = 6;
const MOST: usize = 30;

/// An added test is shown whole if it has at most so many lines. What is added is shown whole or
/// not at all.
const SMALL: usize = 8;

/// Up to so many lines of edits are shown with the lines around them.
const FEW: usize = 3;

/// So many forms of a mechanical edit are shown as examples.
const EXAMPLES: usize = 3;

#[derive(Default)]
pub struct Code<'c> {
    pub shown: Vec<&'c Edit>,
    /// The edits are so few that they say little without the lines around them.
    pub with_neighbours: bool,
    /// How many more lines differ, apart from mechanical edits.
    pub left_out: usize,
    /// The mechanical edits that are not shown.
    pub folded: Vec<&'c Edit>,
}

pub fn pick(entries: &mut [Entry], depth: Depth) {
    let mut parts = Vec::new();
    for entry in entries {
        match entry.theme {
            Theme::Symbol(_) => parts.extend(&mut entry.parts),
            Theme::Replaced(_) | Theme::Follows(Some(_)) => pick_examples(&mut entry.parts),
            Theme::Rehomed(_) if entry.heading == Heading::Moved => {
                pick_declarations(&mut entry.parts)
            }
            _ => {}
        }
    }
    for part in &mut parts {
        part.code = all_of(&part.story, depth);
    }
    if depth == Depth::All {
        return;
    }
    let (tests, others) = parts.into_iter().partition(|part| part.story.is_test());
    let spare = share_out(others, ROOM);
    share_out(tests, if spare == ROOM { ROOM } else { ROOM_FOR_TESTS });
}

/// The edits that a story's heading, signatures and values leave to be told.
fn all_of<'c>(story: &Story<'c>, depth: Depth) -> Code<'c> {
    let edits = &story.symbol.details.edits;
    let is_told = match story.heading {
        Heading::Removed | Heading::Declared => true,
        Heading::Added => {
            story.holds_members() || lines(edits) > if story.is_test() { SMALL } else { MOST }
        }
        _ => story.values().is_some(),
    };
    let tells_head = story.signatures().is_some();
    // An added function's prototype says nothing that its definition does not.
    let is_repeat = |edit: &Edit| {
        let is_lone = edit.lines.iter().any(Vec::is_empty) && edit.opening.is_none();
        let main = story.symbol.main_site().map(|main| main.latest());
        let is_in_main = edit.lines.new.iter().any(|line| {
            main.is_some_and(|main| {
                main.site.path == line.path && main.lines().contains(&line.number)
            })
        });
        edit.is_head && (tells_head || (is_lone && !is_in_main))
    };
    let edits = edits.iter().filter(|edit| !is_told && !is_repeat(edit));
    // A line that holds both head and body is in an edit of each.
    let edits = edits.coalesce(|one, next| {
        if covers(one, next) {
            Ok(one)
        } else if covers(next, one) {
            Ok(next)
        } else {
            Err((one, next))
        }
    });
    let is_alone = story.symbol.details.kind == Some(EditKind::Replacement);
    // In a small edit there is room for the arguments that a call has now.
    let is_small = lines(&story.symbol.details.edits) <= LEAST;
    let (shown, folded): (Vec<_>, _) = edits.partition(|edit| match edit.kind {
        Some(EditKind::FollowsSignature) if is_small => true,
        kind => kind.is_none() || is_alone || depth == Depth::All,
    });
    Code {
        with_neighbours: lines(shown.iter().copied()) <= FEW && !story.symbol.details.has_transfer,
        shown,
        left_out: 0,
        folded,
    }
}

fn covers(one: &Edit, other: &Edit) -> bool {
    let has_all = |side: Side| {
        other.lines[side]
            .iter()
            .all(|line| one.lines[side].contains(line))
    };
    one.kind == other.kind && Side::BOTH.into_iter().all(has_all)
}

fn lines<'e>(edits: impl IntoIterator<Item = &'e Edit>) -> usize {
    edits.into_iter().map(Edit::line_count).sum()
}

/// The smallest come first, and what they do not need goes to the others. Returns what is spare.
fn share_out(mut parts: Vec<&mut Part>, mut room: usize) -> usize {
    parts.retain(|part| !part.code.shown.is_empty());
    parts.sort_by_key(|part| {
        (
            part.story.heading == Heading::Added,
            lines(part.code.shown.iter().copied()),
        )
    });
    // What is added comes last, and gets what the edits leave.
    let edited = parts
        .iter()
        .filter(|part| part.story.heading != Heading::Added)
        .count();
    for (nth, part) in parts.into_iter().enumerate() {
        let share = (room / edited.saturating_sub(nth).max(1)).clamp(LEAST, MOST);
        cut(part, share.min(room));
        room -= lines(part.code.shown.iter().copied());
    }
    room
}

fn cut(Part { story, code, .. }: &mut Part, mut share: usize) {
    let whole = lines(code.shown.iter().copied());
    if whole <= share {
        return;
    }
    if story.heading == Heading::Added {
        return code.shown.clear();
    }
    // Of what went to another function, the statements that were rewritten on the way matter most.
    let is_transfer = matches!(story.heading, Heading::Extracted | Heading::Inlined);
    let is_lesser = |edit: &Edit| is_transfer && edit.lines.iter().any(Vec::is_empty);
    let ranked = code
        .shown
        .iter()
        .copied()
        .enumerate()
        .sorted_by_key(|(_, edit)| is_lesser(edit));
    let fitting = ranked.take_while(|(_, edit)| {
        let rest = share.checked_sub(edit.line_count());
        rest.inspect(|&rest| share = rest).is_some()
    });
    code.shown = fitting
        .sorted_by_key(|&(nth, _)| nth)
        .map(|(_, edit)| edit)
        .collect();
    code.left_out = whole - lines(code.shown.iter().copied());
}

/// A field that went to another struct may have another type or value there.
fn pick_declarations(parts: &mut [Part]) {
    for part in parts.iter_mut().take(LEAST) {
        let edits = part.story.symbol.details.edits.iter().take(1);
        part.code
            .shown
            .extend(edits.filter(|edit| edit.line_count() == 1));
    }
}

/// The commonest form of the edit, and then the rarest, which are the likeliest to be slips.
fn pick_examples(parts: &mut [Part]) {
    let edits = parts.iter().enumerate().flat_map(|(nth, part)| {
        let edits = part.story.symbol.details.edits.iter();
        edits
            .filter(|edit| edit.kind >= Some(EditKind::FollowsSignature))
            .map(move |edit| (nth, edit))
    });
    let mut forms = edits
        .into_group_map_by(|(_, edit)| &edit.replacements)
        .into_iter()
        .collect_vec();
    forms.sort_by_key(|(form, alike)| (alike.len(), *form));
    let commonest = forms.pop();
    for (rank, (_, mut alike)) in commonest.into_iter().chain(forms).enumerate() {
        alike.sort_by_key(|(_, edit)| edit.line_count());
        for (place, (nth, edit)) in alike.into_iter().enumerate() {
            let code = &mut parts[nth].code;
            if rank < EXAMPLES && place == 0 && edit.line_count() <= LEAST {
                code.shown.push(edit);
            } else {
                code.folded.push(edit);
            }
        }
    }
}
