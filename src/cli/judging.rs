//! Runs `check` on a command's inputs, against every parent that the new side has.

use anyhow::Result;
use bstr::ByteSlice;
use itertools::Itertools;

use super::inputs::{Inputs, Origin};
use super::output;
use crate::check::left_behind::{self, WorkTree};
use crate::check::overlap::{self, Merged};
use crate::check::{self, Parent, Verdict};
use crate::compare;
use crate::git::{Merge, Pathspecs, Repository, Revision, Selection};
use crate::languages::Codebase;
use crate::model::{Comparison, Finding, RuleName, Sides, Words};
use crate::review::halves::Historian;

/// A parent other than the old side, and whether it excuses what it has broken.
type Other<'o> = (&'o Codebase, bool);

/// `comparison` is that of the two sides, if the caller has it.
pub fn judge(inputs: &Inputs<2>, comparison: Option<&Comparison>) -> Result<Verdict> {
    let new = inputs.sides().new;
    let own = comparison
        .is_none()
        .then(|| compared(inputs.sides(), inputs.selection.clone()));
    let comparison = comparison.or(own.as_ref()).expect("it is given or made");
    match (&inputs.origin, &inputs.repository) {
        (Origin::Merge(merge), Some(repository)) => {
            judge_merge(inputs, comparison, repository, merge)
        }
        (Origin::Parents(tips), Some(repository)) => {
            let load = || {
                tips.iter()
                    .map(|tip| inputs.loader.load(repository, tip.tree))
                    .collect::<Result<Vec<_>>>()
            };
            let first = judge_against(inputs, new, comparison, &[], true)?;
            if !has_suspicion(&first) {
                return Ok(first);
            }
            let others = load()?;
            look_again(
                inputs,
                comparison,
                first,
                &others.iter().map(|other| (other, false)).collect_vec(),
            )
        }
        _ => judge_against(inputs, new, comparison, &[], false),
    }
}

/// The index, with the merge that it may be in and what was left behind in the work tree.
pub fn judge_index(inputs: &Inputs<2>) -> Result<Verdict> {
    let Some(repository) = &inputs.repository else {
        return judge(inputs, None);
    };
    let merged: Vec<Codebase> = repository
        .being_merged()?
        .into_iter()
        .map(|tree| inputs.loader.load(repository, tree))
        .try_collect()?;
    let judge_as_new = |new| {
        let compare = |old| compared(Sides::new(old, new), inputs.selection.clone());
        let others = merged
            .iter()
            .map(|other| ((other, true), compare(other)))
            .collect_vec();
        judge_against(inputs, new, &compare(inputs.sides().old), &others, true)
    };
    let index = inputs.sides().new;
    let mut verdict = judge_as_new(index)?;
    if !left_behind::is_worth_a_look(&verdict) || repository.work_tree().is_none() {
        return Ok(verdict);
    }
    match inputs
        .loader
        .load(repository, Revision::WorkTreeWithUntracked)
    {
        Ok(codebase) => {
            let codebase = &*Box::leak(Box::new(codebase));
            let options = compare::Options {
                paths: everywhere(inputs)?,
                locals: true,
                references: false,
            };
            let unstaged = &compare::compare(Sides::new(index, codebase), options);
            if !unstaged.files.is_empty() {
                left_behind::add_cures(
                    &mut verdict,
                    &WorkTree {
                        index,
                        codebase,
                        unstaged,
                        verdict: &judge_as_new(codebase)?,
                        levels: &inputs.loader.settings.rules,
                    },
                );
            }
        }
        Err(error) => {
            let warning = format!("the work tree was not searched for what is missing: {error}");
            output::to_stderr(|terminal| terminal.warning(&warning));
        }
    }
    Ok(verdict)
}

fn judge_merge(
    inputs: &Inputs<2>,
    comparison: &Comparison,
    repository: &Repository,
    merge: &Merge,
) -> Result<Verdict> {
    let Sides {
        old: ours,
        new: result,
    } = inputs.sides();
    let (base, theirs) = (
        inputs.loader.load(repository, merge.base)?,
        inputs.loader.load(repository, merge.theirs.tree)?,
    );
    let mut verdict = judge_against(inputs, result, comparison, &[], true)?;
    // Whether their side left a symbol unused is no matter of the merge.
    verdict
        .findings
        .retain(|finding| finding.rule != RuleName::NewlyUnreferenced);
    if has_suspicion(&verdict) {
        verdict = look_again(inputs, comparison, verdict, &[(&theirs, true)])?;
    }
    let merged = Merged {
        base: &base,
        ours,
        theirs: &theirs,
        result,
        conflicts: &merge.conflicts,
    };
    overlap::add(
        &mut verdict,
        &merged,
        &inputs.loader.settings.rules,
        everywhere(inputs)?,
    )?;
    let historian = Historian {
        repository,
        loader: &inputs.loader,
        merge,
        inputs: [ours, &theirs, &base],
        result,
        selection: everywhere(inputs)?,
    };
    historian.tell(&mut verdict.findings)?;
    Ok(verdict)
}

fn suspicions(verdict: &Verdict) -> impl Iterator<Item = &Finding> {
    verdict
        .findings
        .iter()
        .filter(|finding| finding.is_about_code())
        .chain(&verdict.hunches)
}

fn has_suspicion(verdict: &Verdict) -> bool {
    suspicions(verdict).next().is_some()
}

/// A break that needs both sides shows against one of them. The others, which may be far away, are
/// then compared only in the files that bear on it.
fn look_again(
    inputs: &Inputs<2>,
    comparison: &Comparison,
    first: Verdict,
    others: &[Other],
) -> Result<Verdict> {
    let new = inputs.sides().new;
    let words = Words::new(suspicions(&first).map(|finding| finding.place.word()));
    let mut compared_others = Vec::new();
    for &(other, excuses) in others {
        let mut paths = suspicions(&first)
            .map(|finding| finding.place.site.path.as_bytes().as_bstr())
            .collect_vec();
        for side in [other, new] {
            let differs = |&file: &_| {
                [other, new]
                    .map(|one| one.find(side.path(file)).map(|own| one.blob(own)))
                    .iter()
                    .all_unique()
            };
            let changed = side
                .ids()
                .filter(|file| differs(file) && side.is_source(*file))
                .collect_vec();
            let is_included = |&&file: &&_| {
                suspicions(&first).any(|finding| side.path(file).ends_with_str(&finding.name))
            };
            paths.extend(
                changed
                    .iter()
                    .filter(is_included)
                    .map(|&file| side.path(file)),
            );
            paths.extend(
                side.search(&words, &changed)
                    .any()
                    .found
                    .into_iter()
                    .map(|file| side.path(file)),
            );
        }
        let paths = Selection {
            included: Pathspecs::exactly(paths.into_iter().unique())?,
            ..everywhere(inputs)?
        };
        compared_others.push(((other, excuses), compared(Sides::new(other, new), paths)));
    }
    let mut verdict = judge_against(inputs, new, comparison, &compared_others, false)?;
    // A part of a comparison is no ground for notes, or for saying what else was not read.
    verdict.findings.retain(Finding::is_about_code);
    verdict.findings.extend(
        first
            .findings
            .into_iter()
            .filter(|finding| !finding.is_about_code()),
    );
    Ok(Verdict {
        findings: check::in_order(verdict.findings),
        skipped: first.skipped,
        ..verdict
    })
}

fn compared(sides: Sides<&Codebase>, paths: Selection) -> Comparison {
    compare::compare(
        sides,
        compare::Options {
            paths,
            locals: false,
            references: true,
        },
    )
}

/// Pathspecs pick the changes that are judged. What those break is reported wherever it is.
fn judge_against(
    inputs: &Inputs<2>,
    new: &Codebase,
    comparison: &Comparison,
    others: &[(Other, Comparison)],
    wants_hunches: bool,
) -> Result<Verdict> {
    let mut parents = vec![Parent {
        codebase: inputs.sides().old,
        comparison,
        wants_hunches,
        excuses: true,
    }];
    for &((codebase, excuses), ref comparison) in others {
        parents.push(Parent {
            codebase,
            comparison,
            wants_hunches,
            excuses,
        });
    }
    Ok(check::check(
        new,
        &parents,
        &inputs.loader.settings.rules,
        everywhere(inputs)?,
    ))
}

/// All paths but those that the settings exclude.
pub fn everywhere(inputs: &Inputs<2>) -> Result<Selection> {
    Ok(Selection {
        included: Pathspecs::from_top(&[])?,
        excluded: inputs.selection.excluded.clone(),
    })
}
