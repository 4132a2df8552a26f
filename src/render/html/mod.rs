//! One page that needs nothing else. It carries its report as JSON, and `page.js` shows it.

mod code;
mod entries;

use itertools::Itertools;
use maud::{DOCTYPE, PreEscaped, html};
use serde::Serialize;

use super::count;
use super::review::headline;
use super::terminal::visible;
use crate::model::Skipped;
use crate::query::xref;
use crate::review::Review;
use crate::review::page_index::{MOST_LINES, PageIndex};
use code::Files;
use entries::Entry;

/// The page may load nothing, and send nothing.
const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; \
    base-uri 'none'; form-action 'none'";

/// The first line of the data. A line for each file follows, and then one for each symbol.
#[derive(Serialize)]
struct Head {
    entries: Vec<Entry>,
    files: usize,
}

pub fn review(title: &str, review: &Review, page_index: &PageIndex) -> String {
    let entries = entries::of_review(review, &Files::of(page_index));
    page(
        title,
        &headline(review),
        entries,
        page_index,
        &review.comparison.skipped,
    )
}

pub fn xref(asked: &str, report: &xref::Report, page_index: &PageIndex) -> String {
    let entries = entries::of_xref(report, &Files::of(page_index));
    page(
        asked,
        &format!("{}.", count(report.symbols.len(), "symbol")),
        entries,
        page_index,
        &report.skipped,
    )
}

fn page(
    title: &str,
    headline: &str,
    mut entries: Vec<Entry>,
    page_index: &PageIndex,
    skipped: &[Skipped],
) -> String {
    let others = page_index
        .skipped
        .iter()
        .filter(|file| skipped.iter().all(|known| known.path != file.path));
    entries.extend(entries::unread("Not fully read", skipped.iter()));
    entries.extend(entries::unread("May hide references", others));
    let head = record(&Head {
        entries,
        files: page_index.paths.len(),
    });
    let (files, symbols) = (code::files(page_index), code::symbols(page_index));
    let data = [head]
        .into_iter()
        .chain(files.iter().map(record))
        .chain(symbols.iter().map(record))
        .join("\n");
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (visible(title)) " · git symdiff" }
                link rel="icon" href="data:,";
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header {
                    h1 { (visible(title)) }
                    p {
                        (headline)
                        @if page_index.left_out > 0 {
                            " A page holds " (MOST_LINES) " lines, so " (count(page_index.left_out, "excerpt"))
                            " had no room; narrow it with pathspecs."
                        }
                    }
                    button #theme type="button" { "Light or dark" }
                }
                nav aria-label="Symbols" {
                    input #filter type="search" placeholder="Filter by name, kind or path" aria-label="Filter";
                    div #list {}
                }
                main #entry tabindex="-1" { noscript { "This page needs JavaScript. Try --format markdown." } }
                aside #panel tabindex="-1" aria-label="Cross-references" hidden {}
                footer #legend {
                    span { span.reference { "reference" } " or " span.declaration { "declaration" } ": click for its definition" }
                    span { span.reference.unsure { "unsure" } ": a choice" }
                    span { span.definition { "definition" } ": references, declarations, derived classes, overrides" }
                    span { span.definition.unreferenced { "unreferenced" } }
                    span {
                        kbd { "/" } " filter " kbd { "j" } kbd { "k" } " next, previous " kbd { "c" } " code "
                        kbd { "Tab" } kbd { "Enter" } " follow " kbd { "b" } " back " kbd { "Esc" } " close"
                    }
                }
                script #data type="application/jsonl" { (PreEscaped(data)) }
                script type="module" { (PreEscaped(include_str!("page.js"))) }
            }
        }
    };
    page.into_string() + "\n"
}

/// No `<` is left, so nothing in the data can end its element.
fn record(value: &impl Serialize) -> String {
    serde_json::to_string(value)
        .expect("the keys are strings and numbers")
        .replace('<', "\\u003c")
}
