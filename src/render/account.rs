//! The words for a change's files and conditions, which all formats share.

use itertools::Itertools;

use super::count;
use crate::compare::{ConditionChange, FileChange, FileStatus};
use crate::model::{Contents, Sides};
use crate::review::Folding;

/// How a format marks off untrusted text.
pub type Quote = fn(&str) -> String;

pub fn contents(contents: Contents) -> &'static str {
    match contents {
        Contents::Code => "code",
        Contents::Comments => "only comments or white space",
        Contents::Same => "same contents",
        Contents::NotSource => "not source",
        Contents::Excluded => "excluded by the settings",
        Contents::Unread => "not read",
    }
}

/// "run.sh (renamed from go.sh, now executable)".
pub fn file(file: &FileChange, quote: Quote) -> String {
    let status = match file.status {
        FileStatus::Added => Some("added".to_owned()),
        FileStatus::Removed => Some("removed".to_owned()),
        FileStatus::Renamed => file
            .old_path
            .as_ref()
            .map(|old| format!("renamed from {}", quote(old))),
        FileStatus::Modified => None,
    };
    let mode = file.executable.map(|is_now| {
        if is_now {
            "now executable"
        } else {
            "no longer executable"
        }
    });
    let remarks = status.as_deref().into_iter().chain(mode).join(", ");
    if remarks.is_empty() {
        quote(&file.path)
    } else {
        format!("{} ({remarks})", quote(&file.path))
    }
}

/// "now only if defined(_WIN32)".
pub fn condition(change: &ConditionChange, quote: Quote) -> String {
    let Sides { old, new } = change
        .tests
        .as_ref()
        .map(|tests| tests.iter().map(|test| quote(test)).join(" and "));
    if old.is_empty() {
        format!("now only if {new}")
    } else if new.is_empty() {
        format!("no longer only if {old}")
    } else {
        format!("was only if {old}, now only if {new}")
    }
}

impl Folding<'_> {
    /// "12 symbols in 2 generated or vendored files". `None` if nothing is folded.
    pub fn sentence(&self) -> Option<String> {
        let files = count(self.folded_files.len(), "generated or vendored file");
        (!self.folded_files.is_empty())
            .then(|| format!("{} in {files}", count(self.folded_symbols, "symbol")))
    }
}
