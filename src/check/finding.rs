//! What `check` reports.

use std::sync::Arc;

use bstr::ByteSlice;

use crate::compare::Version;
use crate::index::{Part, Site, Skipped};
use crate::settings::rules::{Level, Rule};

/// A comment with this and a rule's name in parentheses allows a finding on its line or the next.
const ALLOW: &str = "symdiff: allow(";

pub struct Verdict {
    pub findings: Vec<Finding>,
    pub skipped: Vec<Skipped>,
    /// How many source files the change touches.
    pub files: usize,
}

pub struct Finding {
    pub rule: Rule,
    pub level: Level,
    pub name: String,
    /// The place to fix.
    pub place: Place,
    pub message: String,
    /// Why it is not an error.
    pub doubt: Option<String>,
    /// Where the change causes it, and how.
    pub cause: Option<(Site, String)>,
}

/// A word in a file, with the lines that show it.
#[derive(Clone)]
pub struct Place {
    pub site: Site,
    pub length: usize,
    pub line: Arc<[u8]>,
    line_before: Arc<[u8]>,
}

impl Place {
    pub fn of(part: &Part, offset: u32, length: usize) -> Place {
        let (site, text) = (part.site(offset), &part.file_facts().text);
        Place { line: text.shared_line(site.line), line_before: text.shared_line(site.line - 1), site, length }
    }

    pub fn of_file(path: &str) -> Place {
        Place {
            site: Site { path: path.into(), line: 1, column: 1 },
            length: 0,
            line: Arc::default(),
            line_before: Arc::default(),
        }
    }

    /// The line without its white space, by which it is known again in another version.
    pub(super) fn wording(&self) -> Vec<u8> {
        self.line.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect()
    }
}

impl Finding {
    /// An error, or a warning if there is a doubt.
    pub(super) fn new(rule: Rule, name: &str, place: Place, message: String, doubt: Option<String>) -> Finding {
        Finding {
            rule,
            level: if doubt.is_some() { Level::Warning } else { Level::Error },
            name: name.to_owned(),
            place,
            message,
            doubt,
            cause: None,
        }
    }

    pub(super) fn caused_by(self, version: Option<&Version>, how: &str) -> Finding {
        Finding { cause: version.map(|version| (version.site.clone(), how.to_owned())), ..self }
    }

    pub(super) fn is_allowed(&self) -> bool {
        let allows = |line: &[u8]| {
            let Some((before, rest)) = line.split_once_str(ALLOW) else { return false };
            let is_comment = before.contains_str("//") || before.contains_str("/*") || before.contains(&b';');
            let rules = rest.split_str(")").next().unwrap_or_default();
            is_comment && rules.split_str(",").any(|rule| rule.trim() == self.rule.word().as_bytes())
        };
        let stands_alone = self.place.line_before.trim_start().first().is_some_and(|first| b"/;".contains(first));
        allows(&self.place.line) || stands_alone && allows(&self.place.line_before)
    }
}
