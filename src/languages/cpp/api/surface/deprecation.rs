//! Whether a declaration is marked as deprecated, and what the mark says.

use std::sync::LazyLock;

use bstr::ByteSlice;
use itertools::Itertools;
use regex::Regex;

use crate::model::Span;

/// A comment that speaks of its own declaration, and not merely of something deprecated.
static IN_COMMENT: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        r"[@\\]deprecated\b",
        r"(?:^|[.:] )[\[(*]*DEPRECATED\b",
        r"^[\[(*]*(?i:deprecated)(?:$|\s*[:.,;!\])*-])",
        r"^(?i:deprecated) (?P<when>since|in|as of|use)\b",
        r"\bThis (?:\w+ ){0,2}(?:is|has been) (?:now )?(?i:deprecated)\b",
    ];
    Regex::new(&format!("(?m){}", forms.join("|"))).expect("the pattern is valid")
});

/// An attribute, or a macro that is named for one. Not one that silences or forbids it.
pub fn is_mark(word: &[u8]) -> bool {
    const OPPOSITES: [&str; 11] = [
        "no", "not", "non", "suppress", "ignore", "disable", "allow", "push", "pop", "begin", "end",
    ];
    let word = word.to_ascii_lowercase();
    let parts = || word.split_str("_");
    parts().any(|part| part.starts_with(b"deprecate"))
        && !parts().any(|part| OPPOSITES.iter().any(|opposite| opposite.as_bytes() == part))
}

/// What follows the mark in the comment above a declaration, or in the one that ends its line.
pub fn in_comments(text: &[u8], declaration: Span) -> Option<String> {
    let comments = [
        comment_above(text, declaration.start as usize),
        comment_after(text, declaration.end as usize),
    ];
    let mut telling = comments
        .into_iter()
        .filter(|text| text.contains_str("eprecated") || text.contains_str("EPRECATED"));
    telling.find_map(|comment| {
        let comment = comment.to_str_lossy();
        let prose = comment.lines().map(without_frame).join("\n");
        let found = IN_COMMENT.captures(&prose)?;
        let rest = &prose[found
            .name("when")
            .map_or(found.get(0)?.end(), |when| when.start())..];
        let paragraph = rest.lines().enumerate().take_while(|&(nth, line)| {
            nth == 0 || (!line.is_empty() && !line.starts_with(['@', '\\']))
        });
        let note = paragraph.map(|(_, line)| line).join(" ");
        let note = note.trim_start_matches(|character| " :.,;!])*-".contains(character));
        Some(
            note.split(". ")
                .next()
                .unwrap_or_default()
                .trim_end_matches([' ', '.'])
                .to_owned(),
        )
    })
}

fn without_frame(line: &str) -> &str {
    line.trim()
        .trim_end_matches("*/")
        .trim_start_matches(['/', '*', '!', '<'])
        .trim()
}

/// The comments that stand on lines of their own, with no empty line between them and the offset.
fn comment_above(text: &[u8], offset: usize) -> &[u8] {
    let line_start = |at: usize| {
        text[..at]
            .rfind_byte(b'\n')
            .map_or(0, |newline| newline + 1)
    };
    let mut start = offset;
    loop {
        let end = text[..start].trim_ascii_end().len();
        let opening = if text[..end].ends_with(b"*/") {
            text[..end].rfind("/*")
        } else {
            Some(line_start(end)).filter(|&at| text[at..end].trim_ascii_start().starts_with(b"//"))
        };
        let is_attached = text[end..start].find_iter("\n").count() <= 1;
        match opening.filter(|&at| is_attached && text[line_start(at)..at].trim_ascii().is_empty())
        {
            Some(at) => start = at,
            None => return &text[start..offset],
        }
    }
}

fn comment_after(text: &[u8], offset: usize) -> &[u8] {
    let gap = text[offset..]
        .iter()
        .take_while(|byte| b" \t,;".contains(byte))
        .count();
    let rest = &text[offset + gap..];
    if rest.starts_with(b"//") || rest.starts_with(b"/*") {
        rest.lines().next().unwrap_or_default()
    } else {
        &[]
    }
}
