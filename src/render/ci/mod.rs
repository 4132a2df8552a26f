//! Findings in the formats that CI services read.

pub mod github;
pub mod gitlab;
pub mod sarif;

use bstr::ByteSlice;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use super::terminal::{position, visible};
use crate::check::Verdict;
use crate::model::{Finding, Level, Place};

/// Each finding with a name that stays while its line keeps its text, wherever that line shifts to.
fn fingerprinted(verdict: &Verdict) -> impl Iterator<Item = (&Finding, String)> {
    let mut twins: FxHashMap<Vec<u8>, u32> = FxHashMap::default();
    verdict.findings.iter().map(move |finding| {
        let line = finding
            .place
            .line
            .iter()
            .copied()
            .filter(|byte| !byte.is_ascii_whitespace())
            .collect_vec();
        let parts = [
            finding.rule.word().as_bytes(),
            finding.name.as_bytes(),
            finding.place.site.path.as_bytes(),
            &line,
        ];
        let identity = bstr::join(b"\0", parts);
        let nth = twins
            .entry(identity.clone())
            .and_modify(|nth| *nth += 1)
            .or_default();
        let digest = Sha256::new()
            .chain_update(identity)
            .chain_update(nth.to_be_bytes())
            .finalize();
        (
            finding,
            digest[..16]
                .iter()
                .map(|byte| format!("{byte:02x}"))
                .join(""),
        )
    })
}

/// The message with its cause and its doubt, on one line.
fn description(finding: &Finding) -> String {
    let cause = finding
        .cause
        .iter()
        .map(|(site, how)| format!("{}: {how}", position(site)));
    let doubt = finding
        .doubt
        .iter()
        .filter(|_| finding.level != Level::Error)
        .map(|doubt| format!("not an error: {doubt}"));
    visible(
        &std::iter::once(finding.message.clone())
            .chain(cause)
            .chain(doubt)
            .chain(finding.history.clone())
            .chain(finding.cure.clone())
            .join("; "),
    )
}

/// The columns of a place's first character and of the one after it, in UTF-16 code units from 1.
fn columns(place: &Place) -> Option<[usize; 2]> {
    let start = place.site.column as usize - 1;
    let column = |end: usize| {
        place.line[..end.min(place.line.len())]
            .to_str_lossy()
            .encode_utf16()
            .count()
            + 1
    };
    (place.length > 0).then(|| [column(start), column(start + place.length)])
}
