//! Shortens an old and a new signature to the part that changed.

use similar::{Algorithm, DiffTag};

use crate::model::{Side, Sides};

/// Puts `…` for the parameters that both have, unless both fit in `room` as they are. Nothing that
/// differs is left out, however long it is.
pub fn around_difference(texts: &Sides<String>, room: usize) -> Sides<String> {
    if texts.iter().all(|text| text.len() <= room) {
        return texts.clone();
    }
    let pieces = texts.as_ref().map(|text| pieces(text));
    let Sides { old, new } = pieces.as_ref().map(|all| {
        let bare = all.iter().map(|piece| piece.trim_end_matches([',', ' ']));
        bare.collect::<Vec<_>>()
    });
    let operations = similar::capture_diff_slices(Algorithm::Myers, &old, &new);
    Sides::from_fn(|side: Side| {
        let mut text = String::new();
        for operation in &operations {
            let range = Sides::new(operation.old_range(), operation.new_range())[side].clone();
            let mut has_gap = false;
            for nth in range {
                let piece = pieces[side][nth];
                let is_frame = nth == 0 || piece.starts_with(')');
                if operation.tag() != DiffTag::Equal || is_frame {
                    text += piece;
                } else if !std::mem::replace(&mut has_gap, true) {
                    text += "…, ";
                }
            }
        }
        text.replace("…, )", "…)")
    })
}

/// All up to the first parenthesis, each parameter with its comma, and the rest.
fn pieces(text: &str) -> Vec<&str> {
    let (mut pieces, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, character) in text.char_indices() {
        let end = match (character, depth) {
            ('(', 0) => at + 1,
            (',', 1) if text[at..].starts_with(", ") => at + 2,
            (')', 1) => at,
            _ => start,
        };
        depth += i32::from(character == '(') - i32::from(character == ')');
        if end > start {
            pieces.push(&text[start..end]);
            start = end;
        }
    }
    pieces.push(&text[start..]);
    pieces
}
