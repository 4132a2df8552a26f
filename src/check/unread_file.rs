//! `unread-file`. It judges the search that the other rules need, so it belongs to no language.

use crate::languages::Codebase;
use crate::model::{Finding, Level, RuleName, Sides, Site, Skipped};

pub const EXPLANATION: &str = "A source file that matters to the verdict was skipped or only \
    partly understood, so a fault in it may have been missed. It is a warning. The message says \
    why; a file that is not really source can be excluded in the settings.";

pub fn findings(codebases: Sides<&Codebase>, skipped: &[Skipped]) -> Vec<Finding> {
    let is_submodule = |file: &Skipped| {
        codebases.iter().any(|codebase| {
            codebase
                .find(&file.path)
                .is_some_and(|file| codebase.is_submodule(file))
        })
    };
    let finding = |file: &Skipped| {
        let site = Site {
            path: file.path.as_str().into(),
            line: file.line.unwrap_or(1),
            column: 1,
        };
        Finding::at(
            RuleName::UnreadFile,
            Level::Warning,
            &file.path,
            site,
            file.reason.clone(),
        )
    };
    skipped
        .iter()
        .filter(|file| !is_submodule(file))
        .map(finding)
        .collect()
}
