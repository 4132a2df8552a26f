//! A finding of `check` as an entry.

use crate::model::{Finding, Level, RuleName, Side};
use crate::render::html::code::{self, Contents};
use crate::render::html::entry::{Block, Entry};
use crate::render::terminal::{position, visible};
use crate::review::{Foldable, excerpts};

pub fn entry(finding: &Finding, contents: &Contents) -> Entry {
    let site = &finding.place.site;
    let cause = finding
        .cause
        .iter()
        .map(|(site, how)| format!("{}: {how}", position(site)));
    let doubt = finding.doubt.iter().map(|doubt| format!("Doubt: {doubt}"));
    let notes = [finding.message.clone()]
        .into_iter()
        .chain(cause)
        .chain(doubt)
        .chain(finding.history.clone());
    let range = contents.range(Side::New, site, excerpts::around(site));
    let name = format!("{}:{}", finding.rule.word(), finding.name);
    Entry {
        key: code::key(&name, (&site.path, finding.place.wording())),
        label: finding.level.word(),
        kind: finding.rule.word(),
        place: visible(&position(site)),
        blocks: notes
            .map(Block::note)
            .chain(range.map(|range| Block::Code { range }))
            .collect(),
        ..Entry::called(&finding.name)
    }
}

/// True for a warning that says no more than that a generated file repeats a definition.
pub fn is_about_a_copy(finding: &Finding, generated: &Foldable) -> bool {
    let other = finding.cause.iter().map(|(site, _)| site);
    finding.rule == RuleName::DuplicateDefinition
        && finding.level != Level::Error
        && other
            .chain([&finding.place.site])
            .any(|site| generated.has(&site.path))
}
