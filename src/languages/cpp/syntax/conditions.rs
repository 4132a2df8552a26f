//! What must hold for a build to see a piece of code.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::facts::Facts;
use super::predicates;
use crate::model::{Interned, Span};

/// Tests that must all hold, as a place in the `Conditions` of a file. The default has none.
#[derive(Clone, Copy, Default)]
pub struct Condition {
    last: Option<usize>,
    /// Equal for the same tests, in any file.
    pub hash: u64,
}

/// The conditions of one file. Each is an earlier one and one more test, so a long chain of
/// branches stays small.
pub struct Conditions<'f> {
    facts: &'f Facts,
    steps: Vec<(Condition, Interned)>,
    /// By where the branch starts.
    of_branches: FxHashMap<u32, Condition>,
}

impl<'f> Conditions<'f> {
    pub fn new(facts: &'f Facts) -> Conditions<'f> {
        let mut conditions = Conditions {
            facts,
            steps: Vec::new(),
            of_branches: FxHashMap::default(),
        };
        let branches = &facts.skeleton.branches;
        // For each group, what holds if none of its branches so far is taken.
        let mut untaken: FxHashMap<Span, Condition> = FxHashMap::default();
        for branch in branches {
            let outer = branch
                .outer
                .map(|outer| conditions.of_branches[&branches[outer as usize].span.start]);
            let before = untaken
                .get(&branch.group)
                .copied()
                .or(outer)
                .unwrap_or_default();
            let tests = predicates::of(&facts.tokens_in(branch.head));
            let within = conditions.extend(before, &tests.within);
            conditions.of_branches.insert(branch.span.start, within);
            untaken.insert(
                branch.group,
                conditions.extend(before, tests.after.as_slice()),
            );
        }
        conditions
    }

    fn extend(&mut self, mut condition: Condition, tests: &[String]) -> Condition {
        for test in tests {
            self.steps.push((condition, Interned::new(test)));
            let hash = FxBuildHasher.hash_one((condition.hash, test));
            condition = Condition {
                last: Some(self.steps.len() - 1),
                hash,
            };
        }
        condition
    }

    /// That of the innermost branch that holds all of a span.
    pub fn of(&self, span: Span) -> Condition {
        let around = self
            .facts
            .skeleton
            .branches_at(span.start)
            .find(|branch| span.end <= branch.span.end);
        around
            .map(|branch| self.of_branches[&branch.span.start])
            .unwrap_or_default()
    }

    /// Outermost first.
    pub fn tests(&self, mut condition: Condition) -> Vec<Interned> {
        let mut tests = Vec::new();
        while let Some(last) = condition.last {
            let (earlier, test) = self.steps[last];
            tests.push(test);
            condition = earlier;
        }
        tests.reverse();
        tests
    }
}
