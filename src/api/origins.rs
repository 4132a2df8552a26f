//! Finds the commit that made each change, by judging the commits one by one.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::public_apis;
use crate::languages::{ApiOptions, Codebase};
use crate::model::{ApiChange, Audit, Interned, Origin, Sides};

/// It outweighs all other signs together.
const SAME_CLASS: usize = 16;

/// Is shown a range's commits, newest first but merges last, and gives each entry the one that
/// explains it best.
pub struct Tracer<'r> {
    entries: &'r mut [ApiChange],
    options: &'r ApiOptions,
    /// How well each entry is explained so far.
    scores: Vec<usize>,
    words: FxHashSet<Interned>,
}

impl<'r> Tracer<'r> {
    pub fn new(report: &'r mut Audit, options: &'r ApiOptions) -> Tracer<'r> {
        let words = report
            .entries
            .iter()
            .map(|entry| Interned::new(entry.name.word()))
            .collect();
        Tracer {
            scores: vec![0; report.entries.len()],
            entries: &mut report.entries,
            options,
            words,
        }
    }

    /// `codebases` are those of the commit's parent and of the commit.
    pub fn visit(&mut self, origin: &Origin, is_merge: bool, codebases: Sides<&Codebase>) {
        let generated = self
            .entries
            .iter()
            .filter(|entry| entry.generator.is_some());
        let paths = generated
            .map(|entry| &*entry.site().path)
            .unique()
            .collect_vec();
        let apis = public_apis(codebases, self.options);
        let steps = apis
            .iter()
            .flat_map(|api| api.changes_of(&self.words, &paths))
            .collect_vec();
        for (entry, best) in self.entries.iter_mut().zip(&mut self.scores) {
            let score = steps
                .iter()
                .map(|step| score(entry, step))
                .max()
                .unwrap_or(0);
            // A merge repeats the changes of its branch.
            if score > *best && !(is_merge && *best >= SAME_CLASS) {
                (*best, entry.commit) = (score, Some(origin.clone()));
            }
        }
    }
}

/// How well one commit's entry explains the release's. Zero if not at all.
fn score(entry: &ApiChange, step: &ApiChange) -> usize {
    if entry.name != step.name {
        let is_member = entry.name.owners().any(|owner| *owner == *step.name);
        return usize::from(is_member && !step.members.is_empty());
    }
    let sides = |entry: &ApiChange| entry.versions.as_ref().map(Option::is_some);
    let signs = [
        (entry.class == step.class, SAME_CLASS),
        (sides(entry) == sides(step), 4),
        (
            entry
                .reasons
                .iter()
                .any(|reason| step.reasons.contains(reason)),
            2,
        ),
        (entry.signatures().old == step.signatures().old, 1),
        (entry.signatures().new == step.signatures().new, 1),
    ];
    2 + signs
        .iter()
        .filter(|(holds, _)| *holds)
        .map(|(_, worth)| worth)
        .sum::<usize>()
}
