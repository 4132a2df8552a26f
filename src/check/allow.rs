//! The comments that allow a finding.

use bstr::ByteSlice;

use crate::languages;
use crate::model::{Finding, Place};

/// A comment with this and a rule's name in parentheses allows a finding on its line or the next.
const ALLOW: &str = "symdiff: allow(";

/// The comment marks of any language count in any file.
pub fn is_allowed(finding: &Finding) -> bool {
    let marks = || {
        languages::ALL
            .iter()
            .flat_map(|language| language.notation().comment_marks)
    };
    let allows = |line: &[u8]| {
        let Some((before, rest)) = line.split_once_str(ALLOW) else {
            return false;
        };
        let mut rules = rest
            .split_str(")")
            .next()
            .unwrap_or_default()
            .split_str(",");
        marks().any(|mark| before.contains_str(mark))
            && rules.any(|rule| rule.trim() == finding.rule.word().as_bytes())
    };
    let Place {
        line, line_before, ..
    } = &finding.place;
    // A `#` that starts a directive has more code than the comment after it.
    let lead = line_before.split_str(ALLOW).next().unwrap_or_default();
    let starts = |mark: &&str| {
        let rest = lead.trim_start().strip_prefix(mark.as_bytes());
        rest.is_some_and(|rest| {
            !is_directive_mark(mark)
                || !marks().any(|other| other != mark && rest.contains_str(other))
        })
    };
    let stands_alone = marks().any(starts);
    allows(line) || (stands_alone && allows(line_before))
}

fn is_directive_mark(mark: &str) -> bool {
    let mut notations = languages::ALL.iter().map(|language| language.notation());
    notations.any(|notation| notation.directive_mark == Some(mark))
}
