//! The tests that reach a change, in the words that all formats share, and in the terminal.

pub mod json;

use itertools::Itertools;

use super::count;
use super::terminal::{BOLD, DIM, Line, MAGENTA, PLAIN, Terminal, YELLOW, position};
use crate::review::reach::{Reach, Test};

pub const CAVEAT: &str = "This is a static estimate from the call graph: no test was run.";

/// So many tests of a file are named, and so many files and unreached functions.
pub const MOST_NAMED: usize = 6;
const MOST_ROWS: usize = 12;

/// "12 tests in 3 files may reach the change, 4 by plain calls or as part of it."
pub fn sentence(reach: &Reach) -> String {
    if reach.tests.is_empty() {
        return "No test is known to reach the change.".to_owned();
    }
    format!(
        "{} in {} may reach the change, {} by plain calls or as part of it.",
        count(reach.tests.len(), "test"),
        count(by_file(reach).len(), "file"),
        reach.tests.iter().filter(|test| test.is_sure()).count()
    )
}

/// The files with the most sure tests come first, and so do those tests.
pub fn by_file(reach: &Reach) -> Vec<Vec<&Test>> {
    let files = reach
        .tests
        .chunk_by(|one, next| one.named.file == next.named.file);
    let files = files.map(|tests| {
        tests
            .iter()
            .sorted_by_key(|test| !test.is_sure())
            .collect_vec()
    });
    let sure = |tests: &Vec<&Test>| tests.iter().filter(|test| test.is_sure()).count();
    files
        .sorted_by_key(|tests| std::cmp::Reverse(sure(tests)))
        .collect()
}

/// With `?` after it, unless plain calls lead from it to the change.
pub fn name(test: &Test) -> String {
    let doubt = if test.is_sure() { "" } else { "?" };
    format!("{}{doubt}", test.named.word)
}

pub fn print(terminal: &mut Terminal, reach: &Reach, all: bool) {
    let most = |few: usize| if all { usize::MAX } else { few };
    let more = |left: usize, noun: &str| Line::of(format!("… {}", count(left, noun)), DIM);
    terminal.line(Line::of(sentence(reach), PLAIN));
    let files = by_file(reach);
    for tests in files.iter().take(most(MOST_ROWS)) {
        terminal.line(Line::of("  ", PLAIN).add(&tests[0].named.site.path, MAGENTA));
        let named = tests.iter().take(most(MOST_NAMED));
        let named = named.map(|test| Line::of(name(test), PLAIN));
        let left = tests.len().saturating_sub(most(MOST_NAMED));
        let rest = (left > 0).then(|| more(left, "more test"));
        terminal.wrapped(Line::of("    ", PLAIN), named.chain(rest));
    }
    if files.len() > most(MOST_ROWS) {
        terminal.line(Line::of("  ", PLAIN).join(more(files.len() - MOST_ROWS, "more file")));
    }
    let unreached = reach.unreached();
    if !unreached.is_empty() {
        let title = format!(
            "No test reaches {}",
            count(unreached.len(), "changed function")
        );
        terminal.line(Line::of(title, YELLOW));
    }
    for function in unreached.iter().take(most(MOST_ROWS)) {
        let name = Line::of("  ", PLAIN).add(&function.name, BOLD);
        terminal.spread(name, Line::of(position(&function.site), DIM));
    }
    if unreached.len() > most(MOST_ROWS) {
        let left = unreached.len() - MOST_ROWS;
        terminal.line(Line::of("  ", PLAIN).join(more(left, "more function")));
    }
    terminal.line(Line::of(CAVEAT, DIM));
}
