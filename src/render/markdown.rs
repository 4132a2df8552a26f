//! Untrusted text in GitHub-flavoured Markdown, where it must stay text.

use super::terminal::{visible, without_commands};

/// A code span, on one line.
pub fn code(source: &str) -> String {
    let source = visible(source);
    let fence = fence(&source, 1);
    // A span loses one space from each end, if it has one at both.
    let needs_padding =
        source.is_empty() || source.starts_with(['`', ' ']) || source.ends_with(['`', ' ']);
    let padding = if needs_padding { " " } else { "" };
    without_commands(format!("{fence}{padding}{source}{padding}{fence}"))
}

/// A block of lines that each start with `+`, `-` or a space, inside a list item.
pub fn diff_block(lines: &[String]) -> String {
    let lines = lines
        .iter()
        .map(|line| without_commands(format!("  {}\n", visible(line))));
    let text: String = lines.collect();
    let fence = fence(&text, 3);
    format!("  {fence}diff\n{text}  {fence}")
}

/// More backticks than any run in the source has.
fn fence(source: &str, fewest: usize) -> String {
    let runs = source.split(|character| character != '`').map(str::len);
    "`".repeat(fewest.max(runs.max().unwrap_or(0) + 1))
}

/// Prose, on one line. It is safe in a table's cell too.
pub fn text(prose: &str) -> String {
    let prose = visible(prose);
    let words: Vec<String> = prose
        .split(' ')
        .filter(|word| !word.is_empty())
        .enumerate()
        .map(word)
        .collect();
    words.join(" ")
}

/// GitHub makes mentions and links even of escaped characters, but never inside a code span.
fn word((nth, word): (usize, &str)) -> String {
    let lower = word.to_ascii_lowercase();
    let is_emoji = word.split(':').skip(1).count() > 1 && !word.contains("::");
    if word.contains(['@', '#'])
        || ["://", "www.", "gh-"]
            .iter()
            .any(|sign| lower.contains(sign))
        || is_emoji
    {
        return word
            .split('|')
            .map(|part| {
                if part.is_empty() {
                    String::new()
                } else {
                    code(part)
                }
            })
            .collect::<Vec<_>>()
            .join("\\|");
    }
    let mut escaped = String::with_capacity(word.len());
    for character in word.chars() {
        let starts_block = nth == 0 && "-+=.)".contains(character);
        escaped.extend((starts_block || "\\`*_[]<>|~&$!".contains(character)).then_some('\\'));
        escaped.push(character);
    }
    escaped
}
