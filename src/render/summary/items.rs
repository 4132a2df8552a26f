//! The list items of a summary.

use bstr::ByteSlice;
use itertools::Itertools;

use super::Options;
use crate::compare::{ConditionChange, FileChange, FileNote, KeptSymbol};
use crate::model::{ChangeKind, Finding, Side, Sides, Site, SiteChange};
use crate::render::markdown::{code, text};
use crate::render::patch::around_difference;
use crate::render::terminal::{position, visible};
use crate::render::{account, count, impact, url_path};
use crate::review::Folding;
use crate::review::impact::Impact;
use crate::review::stories::{Heading, Story};

/// So many of a symbol's untouched uses are listed.
const MOST_USES: usize = 5;

/// So many of the symbols whose condition changed in one way are listed.
const MOST_KEPT: usize = 20;

/// So many folded files are named. They stand in the head, which is never cut to fit.
const MOST_FOLDED: usize = 3;

/// Source text is cut after so many bytes.
const MOST_CODE: usize = 200;

pub fn short_code(source: &str) -> String {
    let source = source.trim();
    let shown = visible(source);
    if shown.len() > MOST_CODE {
        code(&format!(
            "{}…",
            &shown[..shown.floor_char_boundary(MOST_CODE)]
        ))
    } else {
        code(source)
    }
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

pub fn story(story: &Story, impact: Option<&Impact>, options: &Options) -> String {
    let symbol = story.symbol;
    let mut item = match story.heading {
        Heading::References => "-".to_owned(),
        heading => format!("- **{}**", heading.word()),
    };
    item.extend(symbol.kind.map(|kind| format!(" {}", kind.word())));
    item.extend(
        symbol
            .old_name
            .iter()
            .filter(|_| symbol.has(ChangeKind::Renamed))
            .map(|old| format!(" {} →", code(old))),
    );
    item += &format!(" {}", code(&symbol.name));
    item.extend(
        (!story.folded.is_empty())
            .then(|| format!(" with {}", count(story.folded.len(), "more symbol"))),
    );
    if let Some(main) = symbol.main_site() {
        let side = main.versions.latest_side();
        let from = main
            .versions
            .old
            .iter()
            .filter(|_| main.change == Some(SiteChange::Moved));
        item += ", ";
        item.extend(from.map(|old| format!("{} → ", link(Side::Old, &old.site, options))));
        item += &link(side, &main.latest().site, options);
    }
    item.extend(
        impact
            .and_then(impact::sentence)
            .or_else(|| references(story))
            .map(|told| format!(": {told}")),
    );
    if let Some(signatures) = story.signatures() {
        let Sides { old, new } = around_difference(&signatures, MOST_CODE);
        item += &format!(
            "\n  - was {}\n  - now {}",
            short_code(&old),
            short_code(&new)
        );
    }
    let uses = impact
        .into_iter()
        .flat_map(Impact::left_alone)
        .collect_vec();
    for (mention, remark) in uses.iter().take(MOST_USES) {
        let (place, line) = (
            link(Side::New, &mention.site, options),
            short_code(&mention.line.to_str_lossy()),
        );
        item += &format!("\n  - {}: {place} {line}", remark.unwrap_or("not updated"));
    }
    item.extend(
        (uses.len() > MOST_USES)
            .then(|| format!("\n  - and {}", count(uses.len() - MOST_USES, "more line"))),
    );
    item
}

/// "2 references added, 1 reference removed".
fn references(story: &Story) -> Option<String> {
    let counts = story
        .symbol
        .references
        .iter()
        .counts_by(|reference| reference.change);
    let words = [
        (SiteChange::Added, "added"),
        (SiteChange::Removed, "removed"),
        (SiteChange::Moved, "moved"),
    ];
    let told = words.iter().filter_map(|(change, word)| {
        Some(format!(
            "{} {word}",
            count(*counts.get(change)?, "reference")
        ))
    });
    (!counts.is_empty()).then(|| told.collect_vec().join(", "))
}

pub fn folded_files(sorted: &Folding) -> Option<String> {
    let paths = sorted.folded_files.iter().map(|path| code(path));
    let named = paths
        .filter(|path| path.len() <= MOST_CODE)
        .take(MOST_FOLDED)
        .collect_vec();
    let more = sorted.folded_files.len() - named.len();
    let paths = named
        .into_iter()
        .chain((more > 0).then(|| format!("and {more} more")))
        .join(", ");
    Some(format!(
        "Folded: {}: {paths}. `--all` unfolds.",
        sorted.sentence()?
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
    let includes = [(Side::Old, "no longer includes"), (Side::New, "includes")]
        .into_iter()
        .filter(|&(side, _)| !note.includes[side].is_empty())
        .map(|(side, verb)| {
            format!(
                "{verb} {}",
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
