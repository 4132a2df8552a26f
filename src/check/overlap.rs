//! `merge-conflict` and `edited-on-both-sides`: where the two sides of a merge touch the same code.

use bstr::{BString, ByteSlice};
use itertools::Itertools;

use super::{Verdict, in_order};
use crate::compare;
use crate::git::{Pathspecs, Selection};
use crate::languages::Codebase;
use crate::model::{Finding, Level, Levels, RuleName, Side, Sides, Site, SymbolChange, Words};

pub const CONFLICT: &str = "With --merge or --onto, git would stop at a conflict in this file. The \
    symbols that both sides touched are named. The rest of the result is judged, with our side's \
    text in the conflicting places. It is a warning.";

pub const BOTH_SIDES: &str = "With --merge or --onto, both sides edit one symbol, and the text \
    merges cleanly. Nobody has read the two edits together. It is a note.";

pub struct Merged<'m> {
    pub base: &'m Codebase,
    pub ours: &'m Codebase,
    pub theirs: &'m Codebase,
    pub result: &'m Codebase,
    pub conflicts: &'m [BString],
}

/// Adds these findings, and takes back what may only be due to a conflict.
pub fn add(
    verdict: &mut Verdict,
    merged: &Merged,
    levels: &Levels,
    mut reported: Selection,
) -> anyhow::Result<()> {
    let is_conflicted = |path: &str| merged.conflicts.iter().any(|own| own == path);
    verdict
        .findings
        .retain(|finding| !is_conflicted(&finding.place.site.path));
    for finding in verdict
        .findings
        .iter_mut()
        .filter(|finding| finding.level == Level::Error)
    {
        if is_in_conflicted_file(merged, finding.place.word()) {
            finding.level = Level::Warning;
            finding.doubt = Some("the name stands in a file whose conflict is not resolved".into());
        }
    }

    let shared = edited_by_both(merged)?;
    let mut found = Vec::new();
    for path in merged.conflicts.iter().map(|path| path.to_str_lossy()) {
        let names = shared
            .iter()
            .filter(|(_, site)| *site.path == *path)
            .map(|(name, _)| format!("'{name}'"))
            .join(", ");
        let message = if names.is_empty() {
            "the two sides conflict in this file".to_owned()
        } else {
            format!("the two sides conflict in this file, where both touch {names}")
        };
        let site = Site {
            path: (*path).into(),
            line: 1,
            column: 1,
        };
        found.push(Finding::at(
            RuleName::MergeConflict,
            Level::Warning,
            &path,
            site,
            message,
        ));
    }
    for (name, site) in shared
        .into_iter()
        .filter(|(_, site)| !is_conflicted(&site.path))
    {
        let message = format!("both sides edit '{name}'");
        found.push(Finding::at(
            RuleName::EditedOnBothSides,
            Level::Note,
            &name,
            site,
            message,
        ));
    }
    for mut finding in found {
        finding.level = levels.get(&finding.rule).copied().unwrap_or(finding.level);
        if finding.level != Level::Off
            && reported.contains(finding.place.site.path.as_bytes().as_bstr())
        {
            verdict.findings.push(finding);
        }
    }
    verdict.findings = in_order(std::mem::take(&mut verdict.findings));
    Ok(())
}

fn is_in_conflicted_file(merged: &Merged, word: &str) -> bool {
    [merged.base, merged.ours, merged.theirs]
        .into_iter()
        .any(|side| {
            let files = merged
                .conflicts
                .iter()
                .filter_map(|path| side.find(path))
                .collect_vec();
            !side
                .search(&Words::new([word]), &files)
                .any()
                .found
                .is_empty()
        })
}

/// The name of each symbol that the sides edit in different ways, and where the result has it.
fn edited_by_both(merged: &Merged) -> anyhow::Result<Vec<(String, Site)>> {
    let Merged {
        base,
        ours,
        theirs,
        result,
        conflicts,
    } = *merged;
    let blob = |side: &Codebase, file| side.find(base.path(file)).map(|own| side.blob(own));
    let is_shared = |&file: &_| {
        [Some(base.blob(file)), blob(ours, file), blob(theirs, file)]
            .iter()
            .all_unique()
    };
    let mut files = base
        .ids()
        .filter(|file| is_shared(file) && base.is_source(*file))
        .map(|file| base.path(file))
        .peekable();
    if files.peek().is_none() {
        return Ok(Vec::new());
    }
    let paths = Selection {
        included: Pathspecs::exactly(files)?,
        excluded: None,
    };
    let changes = |new| {
        let options = compare::Options {
            paths: paths.clone(),
            locals: false,
            references: false,
        };
        compare::compare(Sides::new(base, new), options).symbols
    };
    let (own, (other, merged)) =
        rayon::join(|| changes(ours), || (changes(theirs), changes(result)));
    let texts = |symbol: &SymbolChange| {
        symbol
            .versions(Side::New)
            .map(|version| version.source.clone())
            .collect_vec()
    };
    let mut shared = Vec::new();
    for symbol in own
        .iter()
        .filter(|symbol| symbol.ids.old.is_some() && !symbol.changes.is_empty())
    {
        let is_it =
            |other: &&SymbolChange| other.ids.old == symbol.ids.old && !other.changes.is_empty();
        if other
            .iter()
            .find(is_it)
            .is_some_and(|other| texts(other) != texts(symbol))
        {
            let latest = merged.iter().find(is_it).unwrap_or(symbol);
            let site = latest.site().filter(|site| {
                latest.site_on(Side::New).is_some()
                    || conflicts.iter().any(|path| *path == *site.path)
            });
            shared.extend(site.map(|site| (latest.name.to_string(), site.clone())));
        }
    }
    Ok(shared)
}
