//! Picks the lines that a page shows, most important first.

use std::ops::RangeInclusive;
use std::sync::Arc;

use itertools::Itertools;

use super::Review;
use crate::model::{Side, Site, SymbolChange};
use crate::query::xref;

/// So many lines are shown on each side of a finding.
pub const CONTEXT: u32 = 3;

/// Of one list of uses, a page shows so many.
pub const MOST_USES: usize = 200;

pub struct Excerpt {
    pub side: Side,
    pub path: Arc<str>,
    pub lines: RangeInclusive<u32>,
    /// It reaches to the end of what is declared on its first line.
    pub is_whole: bool,
}

fn around(side: Side, site: &Site, context: u32) -> Excerpt {
    let lines = site.line.saturating_sub(context).max(1)..=site.line + context;
    Excerpt {
        side,
        path: site.path.clone(),
        lines,
        is_whole: false,
    }
}

pub fn of_review(review: &Review) -> Vec<Excerpt> {
    let findings = review.verdict.iter().flat_map(|verdict| &verdict.findings);
    let mut excerpts = findings
        .map(|finding| around(Side::New, &finding.place.site, CONTEXT))
        .collect_vec();
    for entry in review.api.iter().flat_map(|api| &api.entries) {
        excerpts.extend(
            Side::BOTH.into_iter().filter_map(|side| {
                Some(around(side, &entry.versions[side].as_ref()?.site, CONTEXT))
            }),
        );
    }
    let rank = |symbol: &&SymbolChange| (!symbol.may_break_users(), symbol.changes.is_empty());
    for symbol in review
        .comparison
        .symbols
        .iter()
        .filter(|symbol| symbol.is_listed())
        .sorted_by_key(rank)
    {
        for (pair, side) in symbol.changed_sites().cartesian_product(Side::BOTH) {
            excerpts.extend(pair.versions[side].iter().map(|version| Excerpt {
                lines: version.lines(),
                ..around(side, &version.site, 0)
            }));
        }
        if let Some(impact) = review.impacts.of(symbol) {
            let uses = [&impact.untouched, &impact.unsure]
                .into_iter()
                .flat_map(|uses| uses.iter().take(MOST_USES));
            excerpts.extend(uses.map(|mention| around(Side::New, &mention.site, 0)));
            let overriders = impact.overriders.iter().take(MOST_USES);
            excerpts.extend(overriders.map(|one| {
                around(
                    if one.updated { Side::Old } else { Side::New },
                    &one.mention.site,
                    0,
                )
            }));
        }
        for reference in symbol.references.iter().take(MOST_USES) {
            excerpts.push(around(
                reference.mentions.latest_side(),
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
        excerpts.extend(homes.map(|place| Excerpt {
            is_whole: true,
            ..around(Side::New, &place.site, 0)
        }));
        let uses = [&symbol.references, &symbol.unsure]
            .into_iter()
            .flat_map(|uses| uses.iter().take(MOST_USES));
        excerpts.extend(uses.map(|place| around(Side::New, &place.site, 0)));
        let relatives = [
            &symbol.bases,
            &symbol.derived,
            &symbol.overrides,
            &symbol.overridden_by,
        ];
        excerpts.extend(
            relatives
                .into_iter()
                .flatten()
                .map(|named| around(Side::New, &named.site, 0)),
        );
    }
    excerpts
}
