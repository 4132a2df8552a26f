//! What a reviewer needs besides the comparison.
//!
//! `impact` says which uses of a changed symbol the change left alone, from the `spots` where its
//! word stands on each side. A `Review` puts that next to the findings and the API changes. For a
//! page, `excerpts` picks the code to show and `atlas` says what its names mean.

pub mod atlas;
pub mod excerpts;
pub mod impact;
mod sightings;
mod spots;
mod subject;

pub use impact::{Impact, Impacts};

use crate::api;
use crate::check::Verdict;
use crate::compare::{Account, Comparison};
use crate::index::Skipped;

/// A change, with as many views of it as the command asks for.
pub struct Review {
    pub comparison: Comparison,
    pub account: Account,
    pub impacts: Impacts,
    pub verdict: Option<Verdict>,
    /// `None` too if there is no public header.
    pub api: Option<api::Report>,
}

impl Review {
    /// Gathers what any view skipped in the comparison's list, each file once.
    pub fn new(
        mut comparison: Comparison,
        account: Account,
        impacts: Impacts,
        verdict: Option<Verdict>,
        api: Option<api::Report>,
    ) -> Review {
        let of_verdict = verdict.iter().flat_map(|verdict| &verdict.skipped);
        let of_api = api.iter().flat_map(|api| &api.skipped);
        comparison.skipped.extend(of_verdict.chain(of_api).chain(&impacts.skipped).cloned());
        once_each(&mut comparison.skipped);
        Review { comparison, account, impacts, verdict, api }
    }
}

/// Keeps the first reason for each file.
fn once_each(skipped: &mut Vec<Skipped>) {
    skipped.sort_by(|one, other| one.path.cmp(&other.path));
    skipped.dedup_by(|one, other| one.path == other.path);
}
