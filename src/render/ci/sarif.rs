//! SARIF 2.1.0, for code scanning and editors.

use clap::ValueEnum;
use serde_json::{Value, json};

use super::{columns, description, fingerprinted};
use crate::check::{self, Verdict};
use crate::model::{Finding, RuleName};
use crate::render::document::pretty;
use crate::render::terminal::visible;
use crate::render::url_path;

/// GitHub refuses a run with more results.
const MOST_RESULTS: usize = 25_000;

pub fn log(verdict: &Verdict) -> String {
    let results: Value = fingerprinted(verdict)
        .take(MOST_RESULTS)
        .map(result)
        .collect();
    let skipped = verdict.skipped.iter().map(|file| {
        let location = json!({"physicalLocation": {"artifactLocation": artifact(&file.path)}});
        json!({"level": "warning", "message": message(&file.reason), "locations": [location]})
    });
    let cut = verdict.findings.len().checked_sub(MOST_RESULTS).filter(|&cut| cut > 0).map(|cut| {
        json!({"level": "warning", "message": message(&format!("the last {cut} findings are left out; --format json has all"))})
    });
    pretty(&json!({
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": env!("CARGO_PKG_NAME"),
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": RuleName::value_variants().iter().copied().map(rule).collect::<Value>(),
            }},
            "invocations": [{
                "executionSuccessful": true,
                "toolExecutionNotifications": skipped.chain(cut).collect::<Value>(),
            }],
            "columnKind": "utf16CodeUnits",
            "results": results,
        }],
    }))
}

fn rule(rule: RuleName) -> Value {
    let whole = check::explain(rule);
    let first_sentence = whole
        .split_inclusive(". ")
        .next()
        .unwrap_or(&whole)
        .trim_end();
    json!({
        "id": rule.word(),
        "shortDescription": {"text": first_sentence},
        "fullDescription": {"text": whole},
        "help": {"text": whole},
    })
}

fn result((finding, fingerprint): (&Finding, String)) -> Value {
    let site = &finding.place.site;
    let region = match columns(&finding.place) {
        Some([start, end]) => {
            json!({"startLine": site.line, "startColumn": start, "endColumn": end})
        }
        None => json!({"startLine": site.line}),
    };
    json!({
        "ruleId": finding.rule.word(),
        "ruleIndex": RuleName::value_variants().iter().position(|&rule| rule == finding.rule),
        "level": finding.level.word(),
        "message": message(&description(finding)),
        "locations": [{"physicalLocation": {"artifactLocation": artifact(&site.path), "region": region}}],
        "partialFingerprints": {"symdiffFinding/v1": fingerprint},
    })
}

fn artifact(path: &str) -> Value {
    json!({"uri": url_path(path), "uriBaseId": "%SRCROOT%"})
}

/// Even in plain text, square brackets make a link and braces a placeholder.
fn message(text: &str) -> Value {
    let text = visible(text)
        .replace('\\', "\\\\")
        .replace('[', "\\[")
        .replace(']', "\\]");
    json!({"text": text.replace('{', "{{").replace('}', "}}")})
}
