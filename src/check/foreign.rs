//! Code that a change imports from another project, or from a generator, is not ours to refuse.

use crate::model::{Finding, Level};
use crate::snapshot::{Snapshot, is_imported};

/// Turns the findings in such files into notes.
pub fn excuse(new: &Snapshot, old: &Snapshot, findings: &mut [Finding]) {
    for finding in findings {
        if holds(new, old, finding) {
            finding.level = Level::Note;
            finding.doubt = Some("the change imports this file as vendored or generated".into());
        }
    }
}

/// True if the finding is in such a file.
pub fn holds(new: &Snapshot, old: &Snapshot, finding: &Finding) -> bool {
    new.find(&*finding.place.site.path)
        .is_some_and(|file| is_imported(old, new, file))
}
