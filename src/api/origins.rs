//! Finds the commit that made each change, by judging the commits one by one.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::headers::Headers;
use super::surface::Surface;
use super::{Entry, Options, Origin, Renames, Report, judge};
use crate::compare::{NEW, OLD};
use crate::index::Index;
use crate::lang::Interned;
use crate::lang::qualified::last_part;

/// It outweighs all other signs together.
const SAME_CLASS: usize = 16;

/// Is shown a range's commits, newest first but merges last, and gives each entry the one that explains it best.
pub struct Tracer<'r> {
    entries: &'r mut [Entry],
    options: &'r Options,
    /// How well each entry is explained so far.
    scores: Vec<usize>,
    words: FxHashSet<Interned>,
}

impl<'r> Tracer<'r> {
    pub fn new(report: &'r mut Report, options: &'r Options) -> Tracer<'r> {
        let words = report.entries.iter().map(|entry| Interned::new(last_part(&entry.name))).collect();
        Tracer { scores: vec![0; report.entries.len()], entries: &mut report.entries, options, words }
    }

    /// `indexes` are those of the commit's parent and of the commit.
    pub fn visit(&mut self, origin: &Origin, is_merge: bool, indexes: [&Index; 2]) {
        let headers = Headers::find(indexes, self.options);
        let generated = self.entries.iter().filter(|entry| entry.generator.is_some());
        let files = headers.changed_or(&generated.map(|entry| &*entry.site().path).unique().collect_vec());
        if files.iter().all(Vec::is_empty) {
            return;
        }
        let read = |side: usize| Surface::read(indexes[side], &files[side], self.options, Some(&self.words));
        let surfaces = rayon::join(|| read(OLD), || read(NEW)).into();
        let mut steps = judge::entries(&headers, &surfaces, &Renames::default());
        steps.extend(headers.entries(&[]));
        for (entry, best) in self.entries.iter_mut().zip(&mut self.scores) {
            let score = steps.iter().map(|step| score(entry, step)).max().unwrap_or(0);
            // A merge repeats the changes of its branch.
            if score > *best && !(is_merge && *best >= SAME_CLASS) {
                (*best, entry.commit) = (score, Some(origin.clone()));
            }
        }
    }
}

/// How well one commit's entry explains the release's. Zero if not at all.
fn score(entry: &Entry, step: &Entry) -> usize {
    if entry.name != step.name {
        let is_member = entry.name.strip_prefix(&step.name).is_some_and(|rest| rest.starts_with("::"));
        return usize::from(is_member && step.members > 0);
    }
    let sides = |entry: &Entry| entry.versions.each_ref().map(Option::is_some);
    let signs = [
        (entry.class == step.class, SAME_CLASS),
        (sides(entry) == sides(step), 4),
        (entry.reasons.iter().any(|reason| step.reasons.contains(reason)), 2),
        (entry.signatures()[OLD] == step.signatures()[OLD], 1),
        (entry.signatures()[NEW] == step.signatures()[NEW], 1),
    ];
    2 + signs.iter().filter(|(holds, _)| *holds).map(|(_, worth)| worth).sum::<usize>()
}
