//! What the words on a page mean. The filter takes each of them as a whole word.

use crate::model::{ChangeKind, Class, Level};
use crate::review::stories::Heading;

pub const NOT_UPDATED: &str = "not updated";

const HEADINGS: [Heading; 11] = [
    Heading::Removed,
    Heading::Changed,
    Heading::Renamed,
    Heading::Moved,
    Heading::Inlined,
    Heading::Extracted,
    Heading::Added,
    Heading::Edited,
    Heading::Declared,
    Heading::Follows,
    Heading::References,
];

fn meaning(heading: Heading) -> &'static str {
    match heading {
        Heading::Removed => "Only the old side has it.",
        Heading::Changed => "Its signature differs: parameters, type, qualifiers or bases.",
        Heading::Renamed => "It has another name.",
        Heading::Moved => "It is in another file, or in another order.",
        Heading::Inlined => "It is removed, and its statements are in other functions.",
        Heading::Extracted => "It is added, and its statements were in other functions.",
        Heading::Added => "Only the new side has it.",
        Heading::Edited => "Its body or value differs, and its signature does not.",
        Heading::Declared => "Only a declaration came, went or moved.",
        Heading::Follows => "It differs only by following a rename or a new signature.",
        Heading::References => "It is as it was, but uses of it came, went or moved.",
    }
}

pub fn all() -> Vec<(&'static str, &'static str)> {
    let mut legend = vec![
        (Level::Error.word(), "The change breaks the build here."),
        (
            Level::Warning.word(),
            "Something may be wrong here, or could not be read.",
        ),
        (Level::Note.word(), "Worth knowing, but no fault."),
        (
            Class::Breaking.word(),
            "Code that uses the public API may no longer compile.",
        ),
        (
            Class::Deprecated.word(),
            "A public symbol is newly marked as deprecated.",
        ),
        (
            Class::Compatible.word(),
            "A public symbol differs, but its users still compile.",
        ),
        (
            NOT_UPDATED,
            "The change left some uses or overriders of it as they were.",
        ),
    ];
    legend.extend(HEADINGS.map(|heading| (heading.word(), meaning(heading))));
    legend.push((
        ChangeKind::Signature.word(),
        "Its signature differs, whatever else does.",
    ));
    legend
}
