//! One page that needs nothing else. It carries its report as JSON, and its script shows it.
//!
//! `review` and `xref` make the entries that a page lists, out of the blocks of `entry` and `diff`.
//! `code` writes the files and the symbols. `script/data.js` has the types of all these.

mod assets;
mod code;
mod diff;
mod entry;
mod legend;
mod review;
mod xref;

use itertools::Itertools;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde::Serialize;

use super::count;
use super::review::headline;
use super::terminal::visible;
use crate::model::Skipped;
use crate::query::xref::Report;
use crate::review::page_index::{MOST_LINES, PageIndex};
use crate::review::{Foldable, Review};
use code::Contents;
use entry::Entry;

/// The page may load nothing, and send nothing.
const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; \
    base-uri 'none'; form-action 'none'";

#[derive(Default)]
pub struct Title {
    pub repository: Option<String>,
    /// If the page is of one commit.
    pub commit: Option<String>,
    /// That commit's subject, or else what was asked for.
    pub subject: String,
}

/// The first line of the data. A line for each file follows, and then one for each symbol.
#[derive(Serialize)]
struct Head {
    repository: String,
    headline: String,
    /// What the page had no room for.
    cut: Option<String>,
    /// It opens at its first entry, and not at the overview.
    opens_entry: bool,
    legend: Vec<(&'static str, &'static str)>,
    entries: Vec<Entry>,
    /// What links call each file and each symbol.
    files: Vec<String>,
    symbols: Vec<String>,
}

/// What changed only in `generated` files is set aside.
pub fn review(title: &Title, review: &Review, generated: &Foldable, index: &PageIndex) -> String {
    let contents = Contents::of(index, generated);
    let entries = review::entries(review, &contents);
    let head = head(
        title,
        headline(review),
        entries,
        &contents,
        &review.comparison.skipped,
    );
    page(title, &head, &contents)
}

pub fn xref(title: &Title, report: &Report, index: &PageIndex) -> String {
    let generated = Foldable::default();
    let contents = Contents::of(index, &generated);
    let headline = format!("{}.", count(report.symbols.len(), "symbol"));
    let entries = xref::entries(report, &contents);
    let head = Head {
        opens_entry: report.symbols.len() == 1,
        ..head(title, headline, entries, &contents, &report.skipped)
    };
    page(title, &head, &contents)
}

fn head(
    title: &Title,
    headline: String,
    mut entries: Vec<Entry>,
    contents: &Contents,
    skipped: &[Skipped],
) -> Head {
    let index = contents.index;
    let is_news = |file: &&Skipped| skipped.iter().all(|known| known.path != file.path);
    entries.extend(entry::unread("Not fully read", skipped.iter()));
    entries.extend(entry::unread(
        "May hide references",
        index.skipped.iter().filter(is_news),
    ));
    entry::finish(&mut entries, contents);
    let cut = (index.left_out > 0).then(|| {
        let excerpts = count(index.left_out, "excerpt");
        format!(
            "A page holds {MOST_LINES} lines, so {excerpts} had no room; narrow it with pathspecs."
        )
    });
    Head {
        repository: visible(title.repository.as_deref().unwrap_or_default()),
        headline,
        cut,
        opens_entry: false,
        legend: legend::all(),
        entries,
        files: contents.file_keys(),
        symbols: contents.symbol_keys(),
    }
}

fn page(title: &Title, head: &Head, contents: &Contents) -> String {
    let data = [record(head)]
        .into_iter()
        .chain(contents.files().map(|file| record(&file)))
        .chain(contents.symbols().map(|symbol| record(&symbol)))
        .join("\n");
    let tab = [&title.subject]
        .into_iter()
        .chain(&title.repository)
        .join(" · ");
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (visible(&tab)) " · git symdiff" }
                link rel="icon" href="data:,";
                style { (PreEscaped(assets::STYLE)) }
            }
            body {
                (frame(title))
                script #data type="application/jsonl" { (PreEscaped(data)) }
                script type="module" { (PreEscaped(assets::script())) }
            }
        }
    };
    page.into_string() + "\n"
}

/// The parts that the script fills.
fn frame(title: &Title) -> Markup {
    html! {
        header {
            h1 {
                a href="#overview" title="Overview" {
                    @if let Some(repository) = &title.repository {
                        span.repository { (visible(repository)) } " "
                    }
                    span #subject { (visible(&title.subject)) }
                }
            }
            @if let Some(commit) = &title.commit { span #commit { (visible(commit)) } }
            span #progress role="status" {}
            a.button href="#overview" { "Overview" }
            a #to-legend .button href="#legend" { "Legend" }
            a #to-list .button href="#list" { "List" }
            button #theme .button type="button" aria-label="Light or dark" title="Light or dark" { "◐" }
        }
        nav aria-label="Entries" {
            input #filter type="search" placeholder="Filter by name, change or path" aria-label="Filter";
            div #list tabindex="-1" {}
        }
        main #entry tabindex="-1" { noscript { "This page needs JavaScript. Try --format markdown." } }
        aside #panel tabindex="-1" aria-label="Cross-references" hidden {}
        footer #keys {}
    }
}

/// No `<` is left, so nothing in the data can end its element.
fn record(value: &impl Serialize) -> String {
    serde_json::to_string(value)
        .expect("the keys are strings and numbers")
        .replace('<', "\\u003c")
}
