use bstr::ByteSlice;

use crate::check::change::Change;
use crate::check::{Finding, Place};
use crate::index::Skipped;
use crate::settings::rules::{Level, Rule};

pub const EXPLANATION: &str = "A source file that matters to the verdict was skipped or only partly understood, so a fault in \
it may have been missed. It is a warning. The message says why; a file that is not really source can be excluded in the \
settings.";

pub fn findings<'s>(change: &'s Change, skipped: &'s [Skipped]) -> impl Iterator<Item = Finding> + 's {
    let is_submodule = |file: &Skipped| {
        [change.old, change.new]
            .iter()
            .any(|index| index.find(file.path.as_bytes().as_bstr()).is_some_and(|file| index.is_submodule(file)))
    };
    skipped.iter().filter(move |file| !is_submodule(file)).map(|file| {
        let mut place = Place::of_file(&file.path);
        place.site.line = file.line.unwrap_or(1);
        Finding {
            level: Level::Warning,
            ..Finding::new(Rule::UnreadFile, &file.path, place, file.reason.clone(), None)
        }
    })
}
