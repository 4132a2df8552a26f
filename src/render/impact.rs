//! A change's impact, in the words that all formats share.

use itertools::Itertools;

use super::count;
use super::stories::Story;
use crate::compare::Mention;
use crate::review::impact::Gap;
use crate::review::{Impact, Impacts};

/// The impact of a symbol together with that of the members that went with it.
pub fn of_story(impacts: &Impacts, story: &Story) -> Option<Impact> {
    let mut whole = impacts.of(story.symbol)?.clone();
    for part in story.folded.iter().filter_map(|member| impacts.of(member)) {
        whole.updated += part.updated;
        whole.rebound += part.rebound;
        whole.untouched.extend(part.untouched.iter().cloned());
        whole.unsure.extend(part.unsure.iter().cloned());
        whole.overriders.extend(part.overriders.iter().cloned());
        whole.gap = whole.gap.or(part.gap.filter(|gap| matches!(gap, Gap::Common { .. })));
    }
    Some(whole)
}

/// "14 references, 12 updated, 2 not". `None` if nothing used it.
pub fn sentence(impact: &Impact) -> Option<String> {
    let tally = |noun: &str, all: usize, left: usize| match (all - left, left) {
        (0, 0) => None,
        (1, 0) => Some(format!("1 {noun}, updated")),
        (0, 1) => Some(format!("1 {noun}, not updated")),
        (_, 0) => Some(format!("{}, all updated", count(all, noun))),
        (0, _) => Some(format!("{}, none updated", count(all, noun))),
        (updated, _) => Some(format!("{}, {updated} updated, {left} not", count(all, noun))),
    };
    let parts = [
        tally("reference", impact.references(), impact.untouched.len()),
        (impact.rebound > 0).then(|| format!("another symbol now answers {}", impact.rebound)),
        tally("overrider", impact.overriders.len(), impact.untouched_overriders().count()),
        (!impact.unsure.is_empty()).then(|| count(impact.unsure.len(), "unsure use")),
        impact.gap.map(gap),
    ];
    Some(parts.into_iter().flatten().join("; ")).filter(|sentence| !sentence.is_empty())
}

pub fn gap(gap: Gap) -> String {
    match gap {
        Gap::Unnamed => "its uses are not traced, as they need not name it".to_owned(),
        Gap::Common { searched, holders } => {
            format!("searched {searched} of {holders} unchanged files with its name (--impact-files)")
        }
    }
}

/// The lines that the change left alone, each with a remark if it is no plain reference.
pub fn left_alone(impact: &Impact) -> impl Iterator<Item = (&Mention, Option<&'static str>)> {
    let overriders = impact.untouched_overriders().map(|mention| (mention, Some("overrider")));
    let references = impact.untouched.iter().map(|mention| (mention, None));
    let all = overriders.chain(references).chain(impact.unsure.iter().map(|mention| (mention, Some("unsure"))));
    all.unique_by(|&(mention, _)| (&mention.site.path, mention.site.line))
}
