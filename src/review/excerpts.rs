//! Picks the lines that a page shows, most important first.

use std::ops::RangeInclusive;
use std::sync::Arc;

use itertools::Itertools;

use super::Review;
use crate::compare::{Change, NEW, OLD, SymbolChange, Version};
use crate::index::Site;
use crate::query::xref;

/// So many lines are shown on each side of a finding.
pub const CONTEXT: u32 = 3;

/// Of one list of uses, a page shows so many.
pub const MOST_USES: usize = 200;

pub struct Excerpt {
    pub side: usize,
    pub path: Arc<str>,
    pub lines: RangeInclusive<u32>,
    /// It reaches to the end of what is declared on its first line.
    pub is_whole: bool,
}

fn around(side: usize, site: &Site, context: u32) -> Excerpt {
    let lines = site.line.saturating_sub(context).max(1)..=site.line + context;
    Excerpt { side, path: site.path.clone(), lines, is_whole: false }
}

pub fn lines_of(version: &Version) -> RangeInclusive<u32> {
    version.first_line..=version.first_line + version.source.lines().count().saturating_sub(1) as u32
}

pub fn of_review(review: &Review) -> Vec<Excerpt> {
    let findings = review.verdict.iter().flat_map(|verdict| &verdict.findings);
    let mut excerpts = findings.map(|finding| around(NEW, &finding.place.site, CONTEXT)).collect_vec();
    for entry in review.api.iter().flat_map(|api| &api.entries) {
        excerpts.extend(
            [OLD, NEW].into_iter().filter_map(|side| Some(around(side, &entry.versions[side].as_ref()?.site, CONTEXT))),
        );
    }
    let rank = |symbol: &&SymbolChange| {
        let breaks = [Change::Removed, Change::Renamed, Change::Signature].into_iter().any(|change| symbol.has(change));
        (!breaks, symbol.changes.is_empty())
    };
    for symbol in review.comparison.symbols.iter().filter(|symbol| symbol.is_listed()).sorted_by_key(rank) {
        for (pair, side) in symbol.changed_sites().cartesian_product([OLD, NEW]) {
            excerpts.extend(
                pair.versions[side]
                    .iter()
                    .map(|version| Excerpt { lines: lines_of(version), ..around(side, &version.site, 0) }),
            );
        }
        if let Some(impact) = review.impacts.of(symbol) {
            let uses = [&impact.untouched, &impact.unsure].into_iter().flat_map(|uses| uses.iter().take(MOST_USES));
            excerpts.extend(uses.map(|mention| around(NEW, &mention.site, 0)));
            let overriders = impact.overriders.iter().take(MOST_USES);
            excerpts.extend(overriders.map(|one| around(if one.updated { OLD } else { NEW }, &one.mention.site, 0)));
        }
        for reference in symbol.references.iter().take(MOST_USES) {
            excerpts.push(around(
                if reference.mentions[NEW].is_some() { NEW } else { OLD },
                &reference.latest().site,
                0,
            ));
        }
    }
    excerpts
}

/// The one snapshot counts as the new side.
pub fn of_xref(report: &xref::Report) -> Vec<Excerpt> {
    let mut excerpts = Vec::new();
    for symbol in &report.symbols {
        let homes = symbol.definitions.iter().chain(&symbol.declarations);
        excerpts.extend(homes.map(|place| Excerpt { is_whole: true, ..around(NEW, &place.site, 0) }));
        let uses = [&symbol.references, &symbol.unsure].into_iter().flat_map(|uses| uses.iter().take(MOST_USES));
        excerpts.extend(uses.map(|place| around(NEW, &place.site, 0)));
        let relatives = [&symbol.bases, &symbol.derived, &symbol.overrides, &symbol.overridden_by];
        excerpts.extend(relatives.into_iter().flatten().map(|named| around(NEW, &named.site, 0)));
    }
    excerpts
}
