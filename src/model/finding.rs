//! What `check` says about one place.

use std::sync::Arc;

use super::file::Site;
use super::rules::{Level, RuleName};
use super::text::Text;

pub struct Finding {
    pub rule: RuleName,
    pub level: Level,
    pub name: String,
    /// The place to fix.
    pub place: Place,
    pub message: String,
    /// Why it is not an error.
    pub doubt: Option<String>,
    /// Where the change causes it, and how.
    pub cause: Option<(Site, String)>,
    /// The line that the change wrote at the cause, if it left the finding's own line alone.
    pub edit: Option<Site>,
    /// What the work tree has that the index lacks, and the command that stages it.
    pub cure: Option<String>,
    /// The commits that lead to it, each told in a sentence.
    pub history: Vec<String>,
}

impl Finding {
    /// One that shows no line of code.
    pub fn at(rule: RuleName, level: Level, name: &str, site: Site, message: String) -> Finding {
        Finding {
            rule,
            level,
            name: name.to_owned(),
            place: Place {
                site,
                ..Place::default()
            },
            message,
            doubt: None,
            cause: None,
            edit: None,
            cure: None,
            history: Vec::new(),
        }
    }

    /// True for a warning or an error about the code itself.
    pub fn is_about_code(&self) -> bool {
        self.level >= Level::Warning && self.rule != RuleName::UnreadFile
    }
}

/// A word in a file, with the lines that show it.
#[derive(Clone, Default)]
pub struct Place {
    pub site: Site,
    pub length: usize,
    pub line: Arc<[u8]>,
    pub line_before: Arc<[u8]>,
}

impl Place {
    pub fn new(text: &Text, site: Site, length: usize) -> Place {
        Place {
            line: text.shared_line(site.line),
            line_before: text.shared_line(site.line - 1),
            site,
            length,
        }
    }

    pub fn word(&self) -> &str {
        let start = self.site.column as usize - 1;
        let word = self
            .line
            .get(start..start + self.length)
            .unwrap_or_default();
        str::from_utf8(word).unwrap_or_default()
    }

    /// The line without its white space, by which it is known again in another version.
    pub fn wording(&self) -> Vec<u8> {
        self.line
            .iter()
            .copied()
            .filter(|byte| !byte.is_ascii_whitespace())
            .collect()
    }
}

/// What a rule says of a fault that a change caused.
pub struct Explanation {
    /// The symbol or file that it is about.
    pub name: String,
    pub message: String,
    /// Why it is not an error.
    pub doubt: Option<String>,
    /// Where the change causes it, and how.
    pub cause: Option<(Site, String)>,
}

impl Explanation {
    pub fn new(name: &str, message: String, doubt: Option<impl Into<String>>) -> Explanation {
        Explanation {
            name: name.to_owned(),
            message,
            doubt: doubt.map(Into::into),
            cause: None,
        }
    }

    pub fn caused_at(self, site: Option<&Site>, how: &str) -> Explanation {
        Explanation {
            cause: site.map(|site| (site.clone(), how.to_owned())),
            ..self
        }
    }
}
