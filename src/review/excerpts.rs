//! Picks the lines that a page shows, most important first.

use std::ops::RangeInclusive;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Foldable, Review};
use crate::model::{ApiChange, Side, Site, SymbolChange, Version};
use crate::query::xref;

/// So many lines are shown on each side of a finding.
const CONTEXT: u32 = 3;

/// Of one list of uses, a page shows so many.
pub const MOST_USES: usize = 200;

pub struct Excerpt {
    pub side: Side,
    pub site: Site,
    pub coverage: Coverage,
}

/// Which lines around its site an excerpt has.
pub enum Coverage {
    /// One line in a list, which leads to the lines around it.
    Row,
    Lines(RangeInclusive<u32>),
    /// All of what is declared there.
    Whole,
}

fn excerpt(side: Side, site: &Site, coverage: Coverage) -> Excerpt {
    let site = site.clone();
    Excerpt {
        side,
        site,
        coverage,
    }
}

/// The lines that show a finding.
pub fn around(site: &Site) -> RangeInclusive<u32> {
    site.line.saturating_sub(CONTEXT).max(1)..=site.line + CONTEXT
}

/// For each declaration in a generated file, the one that it is a copy of.
pub struct Originals<'r>(FxHashMap<(Side, &'r Site), &'r Site>);

impl<'r> Originals<'r> {
    pub fn of(review: &'r Review, generated: &Foldable) -> Originals<'r> {
        let mut originals = FxHashMap::default();
        for (symbol, side) in review
            .comparison
            .symbols
            .iter()
            .cartesian_product(Side::BOTH)
        {
            let (copies, others): (Vec<&Version>, Vec<&Version>) = symbol
                .versions(side)
                .partition(|version| generated.has(&version.site.path));
            for copy in copies {
                if let Some(original) = others.iter().find(|one| one.signature == copy.signature) {
                    originals.insert((side, &copy.site), &original.site);
                }
            }
        }
        Originals(originals)
    }

    /// Where the code of an API entry is best read.
    pub fn site(&self, entry: &'r ApiChange, side: Side) -> Option<&'r Site> {
        let site = &entry.versions[side].as_ref()?.site;
        Some(self.0.get(&(side, site)).copied().unwrap_or(site))
    }
}

pub fn of_review(review: &Review, generated: &Foldable) -> Vec<Excerpt> {
    let mut excerpts = Vec::new();
    for finding in review.verdict.iter().flat_map(|verdict| &verdict.findings) {
        let site = &finding.place.site;
        excerpts.push(excerpt(Side::New, site, Coverage::Lines(around(site))));
    }
    let originals = Originals::of(review, generated);
    let api = review.api.iter().flat_map(|api| &api.entries);
    let declarations = api.filter(|entry| entry.kind.is_some());
    for (entry, side) in declarations.cartesian_product(Side::BOTH) {
        let site = originals.site(entry, side);
        excerpts.extend(site.map(|site| excerpt(side, site, Coverage::Whole)));
    }
    let rank = |symbol: &&SymbolChange| (!symbol.may_break_users(), symbol.changes.is_empty());
    let symbols = review.comparison.symbols.iter();
    for symbol in symbols.filter(|one| one.is_listed()).sorted_by_key(rank) {
        add_symbol(&mut excerpts, symbol, review);
    }
    let conditional = review.account.conditions.iter();
    let kept = conditional
        .flat_map(|change| &change.symbols)
        .chain(&review.account.comments);
    excerpts.extend(kept.map(|symbol| excerpt(Side::New, &symbol.site, Coverage::Row)));
    excerpts.sort_by_key(|excerpt| generated.has(&excerpt.site.path));
    excerpts
}

fn add_symbol(excerpts: &mut Vec<Excerpt>, symbol: &SymbolChange, review: &Review) {
    for (pair, side) in symbol.changed_sites().cartesian_product(Side::BOTH) {
        if let Some(version) = &pair.versions[side] {
            excerpts.push(excerpt(
                side,
                &version.site,
                Coverage::Lines(version.lines()),
            ));
        }
    }
    if let Some(impact) = review.impacts.of(symbol) {
        for uses in [&impact.untouched, &impact.unsure, &impact.unaffected] {
            let uses = uses.iter().take(MOST_USES);
            excerpts.extend(uses.map(|mention| excerpt(Side::New, &mention.site, Coverage::Row)));
        }
        for one in impact.overriders.iter().take(MOST_USES) {
            let side = if one.updated { Side::Old } else { Side::New };
            excerpts.push(excerpt(side, &one.mention.site, Coverage::Row));
        }
    }
    let by_change = symbol.references.iter().sorted_by_key(|one| one.change);
    for (_, references) in &by_change.chunk_by(|one| one.change) {
        for reference in references.take(MOST_USES) {
            let side = reference.mentions.latest_side();
            excerpts.push(excerpt(side, &reference.latest().site, Coverage::Row));
        }
    }
}

/// The one snapshot counts as the new side.
pub fn of_xref(report: &xref::Report) -> Vec<Excerpt> {
    let mut excerpts = Vec::new();
    for symbol in &report.symbols {
        let homes = symbol.definitions.iter().chain(&symbol.declarations);
        excerpts.extend(homes.map(|place| excerpt(Side::New, &place.site, Coverage::Whole)));
        let uses = [&symbol.references, &symbol.unsure]
            .into_iter()
            .flat_map(|uses| uses.iter().take(MOST_USES).map(|place| &place.site));
        let relatives = [
            &symbol.stored,
            &symbol.bases,
            &symbol.derived,
            &symbol.overrides,
            &symbol.overridden_by,
        ];
        let relatives = relatives.into_iter().flatten().map(|named| &named.site);
        let rows = uses.chain(relatives);
        excerpts.extend(rows.map(|site| excerpt(Side::New, site, Coverage::Row)));
    }
    excerpts
}
