//! Says how the code of a library's users fares between two snapshots.
//!
//! `headers` finds the public headers and what became of them. The comparison says which were renamed,
//! and which symbols. It sees only changed tokens, so `surface` asks the resolver what the headers
//! that a change reaches offer on each side, and `judge` weighs that. `origins` finds the commits.

mod headers;
mod judge;
mod origins;
mod report;
mod surface;

use std::path::Path;

use globset::GlobSet;
use rustc_hash::FxHashMap;

pub use headers::public_headers;
pub use origins::Tracer;
pub use report::*;
pub use surface::is_private_by_convention;

use crate::compare::{self, Change, Comparison, NEW, OLD, Selection, SymbolChange};
use crate::git::Pathspecs;
use crate::index::Index;
use crate::lang::Kind;
use crate::lang::qualified::last_part;
use headers::Headers;
use surface::Surface;

#[derive(Clone)]
pub struct Options {
    /// The public headers, if they are named. Otherwise they are looked for.
    pub headers: Option<Pathspecs>,
    pub excluded: Option<Pathspecs>,
    /// These three match qualified names.
    pub private_namespaces: GlobSet,
    pub private_names: GlobSet,
    pub accepted: GlobSet,
}

/// The new name of each renamed symbol, by its old one.
type Renames<'c> = FxHashMap<&'c str, &'c str>;

/// `None` if neither snapshot has a public header.
pub fn audit(indexes: [&Index; 2], options: &Options) -> anyhow::Result<Option<Report>> {
    let headers = Headers::find(indexes, options);
    if headers.count() == 0 {
        return Ok(None);
    }
    let paths = Selection { included: headers.changed_paths()?, excluded: None };
    let comparison = compare::compare(indexes, compare::Options { paths, locals: false, references: false });
    let reached = headers.reached();
    let surfaces = [OLD, NEW].map(|side| Surface::read(indexes[side], &reached[side], options, None));

    let mut entries = judge::entries(&headers, &surfaces, &renames(&comparison));
    entries.extend(headers.entries(&comparison.files));
    for entry in entries.iter_mut().filter(|entry| entry.class == Class::Breaking) {
        entry.accepted = matches(&options.accepted, &entry.name);
    }
    entries.sort_by_cached_key(|entry| (entry.class, entry.site().clone(), entry.kind, entry.name.clone()));

    let unread: Vec<_> = headers.unread().collect();
    let is_complete = unread.is_empty();
    let mut skipped = [comparison.skipped, unread, headers.fragments()].concat();
    skipped.sort();
    skipped.dedup();
    Ok(Some(Report { entries, headers: headers.count(), is_complete, skipped }))
}

fn renames(comparison: &Comparison) -> Renames<'_> {
    let renamed = comparison.symbols.iter().filter(|symbol| symbol.has(Change::Renamed) && is_evident(symbol));
    renamed.filter_map(|symbol| Some((symbol.old_name.as_deref()?, &*symbol.name))).collect()
}

/// Prototypes and enumerators are much alike, so one that merely took another's place is no rename to publish.
fn is_evident(renamed: &SymbolChange) -> bool {
    let names = [renamed.old_name.as_deref().unwrap_or_default(), &renamed.name];
    let [old, new] = names.map(|name| last_part(name).to_lowercase());
    let has_body = renamed.kind.is_some_and(|kind| kind.is_function() || kind.is_tag() || kind == Kind::Macro)
        && renamed.sites.iter().any(|site| site.is_definition);
    let is_respelled = || {
        renamed.kind != Some(Kind::Enumerator)
            && similar::TextDiff::from_chars(old.as_str(), new.as_str()).ratio() >= 0.8
    };
    has_body || old.contains(&new) || new.contains(&old) || is_respelled()
}

fn matches(patterns: &GlobSet, name: &str) -> bool {
    !patterns.is_empty() && patterns.is_match(Path::new(name))
}
