//! GitHub's workflow commands, which annotate the lines of a pull request.

use itertools::Itertools;

use super::{columns, description};
use crate::check::Verdict;
use crate::model::{Finding, Level};
use crate::render::findings::summary;
use crate::render::terminal::{position, visible, without_commands};

/// A step gets so many annotations of each level. GitHub drops the rest without a word.
const PER_LEVEL: usize = 10;

pub fn annotations(verdict: &Verdict) -> String {
    let mut lines = Vec::new();
    for findings in verdict
        .findings
        .chunk_by(|one, next| one.level == next.level)
    {
        let (shown, rest) = findings.split_at(if findings.len() > PER_LEVEL {
            PER_LEVEL - 1
        } else {
            findings.len()
        });
        lines.extend(shown.iter().map(annotation));
        if let Some(first) = rest.first() {
            let (command, level) = (command(first.level), first.level.word());
            lines.push(format!(
                "::{command} title=git symdiff::{} more {level}s are listed in this step's log",
                rest.len()
            ));
            lines.extend(rest.iter().map(|one| {
                logged(
                    level,
                    &format!("{}: {}", position(&one.place.site), description(one)),
                )
            }));
        }
    }
    lines.extend(
        verdict
            .unnamed()
            .iter()
            .map(|file| logged("skipped", &format!("{}: {}", file.path, file.reason))),
    );
    lines.push(summary(verdict));
    lines.join("\n") + "\n"
}

fn command(level: Level) -> &'static str {
    match level {
        Level::Error => "error",
        Level::Warning => "warning",
        Level::Note | Level::Off => "notice",
    }
}

fn annotation(finding: &Finding) -> String {
    let site = &finding.place.site;
    let mut properties = vec![
        ("file", site.path.to_string()),
        ("line", site.line.to_string()),
    ];
    if let Some([start, end]) = columns(&finding.place) {
        properties.extend([("col", start.to_string()), ("endColumn", end.to_string())]);
    }
    properties.push(("title", finding.rule.word().to_owned()));
    let properties = properties
        .iter()
        .map(|(name, value)| format!("{name}={}", property(value)))
        .join(",");
    format!(
        "::{} {properties}::{}",
        command(finding.level),
        data(&description(finding))
    )
}

fn logged(lead: &str, text: &str) -> String {
    without_commands(format!("{lead}: {}", visible(text)))
}

fn data(text: &str) -> String {
    visible(
        &text
            .replace('%', "%25")
            .replace('\r', "%0D")
            .replace('\n', "%0A"),
    )
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
