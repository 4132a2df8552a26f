//! The list items of a summary.

use bstr::ByteSlice;
use itertools::Itertools;

use super::Options;
use crate::compare::{ConditionChange, FileChange, FileNote, KeptSymbol};
use crate::model::{Finding, Side, Site};
use crate::query::Located;
use crate::render::markdown::{code, text};
use crate::render::reach;
use crate::render::telling::cut;
use crate::render::terminal::position;
use crate::render::{account, count, url_path};
use crate::review::Folding;
use crate::review::reach::{Reach, Test};

/// So many of the symbols whose condition changed in one way are listed.
const MOST_KEPT: usize = 20;

/// So many folded files are named. They stand in the head, which is never cut to fit.
const MOST_FOLDED: usize = 3;

/// Source text is cut after so many bytes.
pub const MOST_CODE: usize = 200;

pub fn short_code(source: &str) -> String {
    code(&cut(source.trim(), MOST_CODE))
}

pub fn link(side: Side, site: &Site, options: &Options) -> String {
    let label = code(&position(site));
    match &options.link_bases[side] {
        Some(base) => format!("[{label}]({base}/{}#L{})", url_path(&site.path), site.line),
        None => label,
    }
}

pub fn finding(finding: &Finding, options: &Options) -> String {
    let place = &finding.place;
    let mut item = format!(
        "- {}: {} ({})",
        link(Side::New, &place.site, options),
        text(&finding.message),
        finding.rule.word()
    );
    item.extend(
        (place.length > 0).then(|| format!("\n  - {}", short_code(&place.line.to_str_lossy()))),
    );
    item.extend(
        finding
            .cause
            .iter()
            .map(|(site, how)| format!("\n  - {}: {}", code(&position(site)), text(how))),
    );
    item.extend(
        finding
            .doubt
            .iter()
            .map(|doubt| format!("\n  - doubt: {}", text(doubt))),
    );
    item.extend(
        finding
            .history
            .iter()
            .map(|half| format!("\n  - {}", text(half))),
    );
    item.extend(
        finding
            .cure
            .iter()
            .map(|cure| format!("\n  - help: {}", text(cure))),
    );
    item
}

pub fn folded_files(folding: &Folding) -> Option<String> {
    let paths = folding.folded_files.iter().map(|path| code(path));
    let named = paths
        .filter(|path| path.len() <= MOST_CODE)
        .take(MOST_FOLDED)
        .collect_vec();
    let more = folding.folded_files.len() - named.len();
    let paths = named
        .into_iter()
        .chain((more > 0).then(|| format!("and {more} more")))
        .join(", ");
    Some(format!(
        "Folded: {}: {paths}. `--all` unfolds.",
        folding.sentence()?
    ))
}

pub fn condition(change: &ConditionChange, options: &Options) -> String {
    let mut item = format!("- {}", account::condition(change, short_code));
    for symbol in change.symbols.iter().take(MOST_KEPT) {
        item += &format!("\n  - {}", kept(symbol, options));
    }
    if change.symbols.len() > MOST_KEPT {
        item += &format!(
            "\n  - and {}",
            count(change.symbols.len() - MOST_KEPT, "more symbol")
        );
    }
    item
}

pub fn kept(symbol: &KeptSymbol, options: &Options) -> String {
    format!(
        "{} {}, {}",
        symbol.kind.word(),
        code(&symbol.name),
        link(Side::New, &symbol.site, options)
    )
}

pub fn file(file: &FileChange) -> String {
    format!(
        "- {}: {}",
        account::file(file, code),
        account::contents(file.contents)
    )
}

pub fn file_note(note: &FileNote) -> String {
    let verb = note.import_word.trim_start_matches('#');
    let includes = [(Side::Old, "no longer "), (Side::New, "")]
        .into_iter()
        .filter(|&(side, _)| !note.includes[side].is_empty())
        .map(|(side, when)| {
            format!(
                "{when}{verb}s {}",
                note.includes[side].iter().map(|path| code(path)).join(", ")
            )
        });
    let lines = note.lines.old.len().max(note.lines.new.len());
    let lines = (lines > 0).then(|| format!("{} changed", count(lines, "other line")));
    format!(
        "- {}: {}",
        code(&note.path),
        includes.chain(lines).join("; ")
    )
}

pub fn unreached(reach: &Reach, options: &Options) -> Vec<String> {
    let item = |function: &Located| {
        let place = link(Side::New, &function.site, options);
        format!("- {}, {place}", short_code(&function.name))
    };
    reach.unreached().into_iter().map(item).collect()
}

/// One item for each file.
pub fn tests(estimate: &Reach, _: &Options) -> Vec<String> {
    let item = |tests: Vec<&Test>| {
        let named = tests.iter().take(reach::MOST_NAMED);
        let mut names: Vec<String> = named.map(|test| short_code(&reach::name(test))).collect();
        let left = tests.len() - names.len();
        names.extend((left > 0).then(|| format!("and {left} more")));
        format!(
            "- {}: {}",
            code(&tests[0].named.site.path),
            names.join(", ")
        )
    };
    reach::by_file(estimate).into_iter().map(item).collect()
}
