//! An audit as a section of a changelog.

use itertools::Itertools;

use super::{basis, signatures, soname, title, totals};
use crate::api::stories::{ApiStory, by_header};
use crate::model::{Audit, Class, Reason, Side, Sides, Site};
use crate::render::count;
use crate::render::markdown::{code, text};

pub fn markdown(report: &Audit, classes: &[Class], Sides { old, new }: &Sides<String>) -> String {
    let mut blocks = vec![format!(
        "## API changes from {} to {}",
        code(old),
        code(new)
    )];
    let totals = totals(report);
    blocks.push(if report.entries.is_empty() {
        format!("{totals}.")
    } else {
        let bump = report.bump().word();
        format!("{totals}. By source compatibility, this is a **{bump}** release.")
    });
    blocks.extend(soname(report).map(str::to_owned));
    for class in classes
        .iter()
        .copied()
        .filter(|&class| report.of(class).next().is_some())
    {
        blocks.push(format!("### {}", title(class)));
        for (path, stories) in by_header(report, class) {
            blocks.push(format!("#### {}", code(path)));
            blocks.push(stories.iter().map(|story| item(story, "")).join("\n"));
        }
    }
    if !report.skipped.is_empty() {
        blocks.push("### Not fully compared".to_owned());
        blocks.push(
            report
                .skipped
                .iter()
                .map(|file| format!("- {}: {}", code(&file.path), text(&file.reason)))
                .join("\n"),
        );
    }
    blocks.push(basis(report));
    blocks.join("\n\n") + "\n"
}

/// The entries of a class as list items, each with what `link` makes of its side and site.
pub fn items(report: &Audit, class: Class, link: &dyn Fn(Side, &Site) -> String) -> Vec<String> {
    let placed = |story: ApiStory| {
        let side = if story.entry.versions.new.is_some() {
            Side::New
        } else {
            Side::Old
        };
        item(&story, &format!(", {}", link(side, story.entry.site())))
    };
    by_header(report, class)
        .into_iter()
        .flat_map(|(_, stories)| stories)
        .map(placed)
        .collect()
}

fn item(story: &ApiStory, place: &str) -> String {
    let entry = story.entry;
    let members = if !entry.members.is_empty() {
        format!(", {}", count(entry.members.len(), "member"))
    } else {
        String::new()
    };
    let mut item = format!(
        "- {} ({}{members}{place})",
        code(&entry.spelled),
        entry.kind_word()
    );
    let (old, latest) = signatures(entry);
    let told = (!entry.is_plain()).then(|| entry.reasons.iter().map(reason).join("; "));
    let told = told.or(entry.note.as_deref().map(text));
    // With nothing else to say, the signature fits on the line.
    let (summary, latest) = if told.is_none() && old.is_none() {
        (latest.map(code), None)
    } else {
        (told, latest)
    };
    item.extend(summary.map(|summary| format!(": {summary}")));
    item.extend(
        entry
            .only
            .as_deref()
            .map(|only| format!(" (only {})", text(only))),
    );
    item.extend(entry.accepted.then_some(" (accepted)"));
    item.extend(
        entry
            .commit
            .as_ref()
            .map(|commit| format!(" ({:.12})", commit.id)),
    );
    item.extend(old.map(|old| format!("\n  - was {}", code(old))));
    item.extend(latest.map(|latest| {
        format!(
            "\n  - {}{}",
            if old.is_some() { "now " } else { "" },
            code(latest)
        )
    }));
    if let Some((lead, names)) = story.rest() {
        item += &format!("\n  - {lead} {}", names.into_iter().map(code).join(", "));
    }
    item
}

fn reason(reason: &Reason) -> String {
    [reason.words.to_owned()]
        .into_iter()
        .chain(reason.subject.as_deref().map(code))
        .join(" ")
        + reason.limit()
}
