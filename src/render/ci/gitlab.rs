//! GitLab's Code Quality report.

use serde_json::{Value, json};

use super::{description, fingerprinted};
use crate::check::Verdict;
use crate::model::Level;
use crate::render::document::pretty;

pub fn code_quality(verdict: &Verdict) -> String {
    let issues = fingerprinted(verdict).map(|(finding, fingerprint)| {
        let severity = match finding.level {
            Level::Error => "critical",
            Level::Warning => "minor",
            Level::Note | Level::Off => "info",
        };
        json!({
            "description": description(finding),
            "check_name": finding.rule.word(),
            "fingerprint": fingerprint,
            "severity": severity,
            "location": {"path": finding.place.site.path, "lines": {"begin": finding.place.site.line}},
        })
    });
    pretty(&issues.collect::<Value>())
}
