//! The JSON document of `check`.

use schemars::JsonSchema;
use serde::Serialize;

use crate::check::Verdict;
use crate::model::{Finding, Level, RuleName, Site};
use crate::render::document::document;

#[derive(Serialize, JsonSchema)]
pub struct Findings<'r> {
    findings: Vec<Entry<'r>>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Finding")]
struct Entry<'r> {
    rule: RuleName,
    level: Level,
    name: &'r str,
    #[serde(flatten)]
    site: &'r Site,
    message: &'r str,
    #[serde(skip_serializing_if = "Option::is_none")]
    doubt: Option<&'r str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<Cause<'r>>,
    /// What the work tree has that the index lacks, and the command that stages it.
    #[serde(skip_serializing_if = "Option::is_none")]
    cure: Option<&'r str>,
    /// The commits that lead to it, each told in a sentence.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    history: &'r [String],
}

#[derive(Serialize, JsonSchema)]
struct Cause<'r> {
    #[serde(flatten)]
    site: &'r Site,
    message: &'r str,
}

impl Findings<'_> {
    pub fn of(findings: &[Finding]) -> Findings<'_> {
        Findings {
            findings: findings.iter().map(entry).collect(),
        }
    }
}

fn entry(finding: &Finding) -> Entry<'_> {
    let cause = finding
        .cause
        .as_ref()
        .map(|(site, message)| Cause { site, message });
    Entry {
        rule: finding.rule,
        level: finding.level,
        name: &finding.name,
        site: &finding.place.site,
        message: &finding.message,
        doubt: finding.doubt.as_deref(),
        cause,
        cure: finding.cure.as_deref(),
        history: &finding.history,
    }
}

pub fn json(verdict: &Verdict) -> String {
    document(Findings::of(&verdict.findings), &verdict.skipped)
}
