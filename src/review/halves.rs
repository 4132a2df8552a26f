//! Tells the commits that lead to each finding of a merge or a cherry-pick.

use anyhow::Result;
use rustc_hash::FxHashMap;

use crate::git::{Commit, Merge, Repository, Selection, Tip};
use crate::languages::Codebase;
use crate::loader::Loader;
use crate::model::{ChangeKind, Finding, RuleName, Side, SymbolChange};
use crate::query::log::{Log, Question};
use crate::query::{self, Pattern};

/// Each name and each line costs a walk through history, so only so many are traced.
const MOST_WALKS: usize = 24;

pub struct Historian<'h> {
    pub repository: &'h Repository,
    pub loader: &'h Loader,
    pub merge: &'h Merge,
    /// Both sides, and their base.
    pub inputs: [&'h Codebase; 3],
    pub result: &'h Codebase,
    pub selection: Selection,
}

/// What one side did to a declaration.
struct Half {
    sentence: String,
    /// The commit that did it is not among those picked.
    is_lacking: bool,
}

impl Historian<'_> {
    pub fn tell(&self, findings: &mut [Finding]) -> Result<()> {
        let (Merge { ours, theirs, .. }, is_pick) = (self.merge, self.merge.is_pick());
        let mut by_word: FxHashMap<String, Vec<Half>> = FxHashMap::default();
        let is_break = |finding: &&mut Finding| {
            finding.is_about_code() && finding.rule != RuleName::MergeConflict
        };
        for (nth, finding) in findings.iter_mut().filter(is_break).enumerate() {
            let word = finding.place.word().to_owned();
            if !by_word.contains_key(&word) && by_word.len() < MOST_WALKS {
                let halves: Vec<_> = [
                    self.declaring_half(&word, ours, theirs)?,
                    self.declaring_half(&word, theirs, ours)?,
                ]
                .into_iter()
                .flatten()
                .collect();
                by_word.insert(word.clone(), halves);
            }
            let halves = by_word.get(&word).map_or(&[][..], Vec::as_slice);
            finding.history = halves.iter().map(|half| half.sentence.clone()).collect();
            if finding.rule == RuleName::DanglingReference
                && halves.iter().any(|half| half.is_lacking)
            {
                (finding.message, finding.cause) =
                    (format!("'{word}' is not in {}", ours.name), None);
            }
            if nth < MOST_WALKS && !is_pick {
                for (tip, other) in [(theirs, ours), (ours, theirs)] {
                    let commit = self.repository.commit_adding(
                        &own_commits(tip, other),
                        &finding.place.site.path,
                        &finding.place.line,
                    )?;
                    finding.history.extend(commit.map(|commit| {
                        format!(
                            "{} adds this use of '{word}' ({})",
                            tip.name,
                            label(&commit)
                        )
                    }));
                }
            }
        }
        Ok(())
    }

    /// What one side last did to the declaration of a word.
    fn declaring_half(&self, word: &str, tip: &Tip, other: &Tip) -> Result<Option<Half>> {
        let Ok(pattern) = Pattern::of_word(word) else {
            return Ok(None);
        };
        let range = self.repository.range(&[own_commits(tip, other)])?;
        let question = Question {
            repository: self.repository,
            loader: self.loader,
            selection: self.selection.clone(),
            pattern: &pattern,
            kinds: &[],
        };
        let mut log = Log::new(question, &range)?.of_symbols_in(&self.inputs);
        let is_theirs = self.merge.is_pick() && tip.commit == self.merge.theirs.commit;
        // For a name that the result lacks, the commit that brought it matters, and no later one.
        let is_missing = is_theirs && !query::is_declared(self.result, &pattern);
        let brings = |symbol: &&SymbolChange| {
            symbol.name.word() == word
                && (symbol.has(ChangeKind::Added) || symbol.has(ChangeKind::Renamed))
        };
        while let Some(entry) = log.next_entry()? {
            let symbols = entry
                .symbols
                .iter()
                .filter(|symbol| !is_missing || brings(symbol));
            let Some(deed) = symbols.filter_map(deed).next() else {
                continue;
            };
            let commit = &entry.step.commit;
            let is_lacking = is_theirs && !self.merge.picked.contains(&commit.id);
            let sentence = if is_lacking {
                format!("{} lacks {}, which {deed}", other.name, label(commit))
            } else {
                format!("{} {deed} ({})", tip.name, label(commit))
            };
            return Ok(Some(Half {
                sentence,
                is_lacking,
            }));
        }
        Ok(None)
    }
}

fn own_commits(tip: &Tip, other: &Tip) -> String {
    format!("{}..{}", other.commit, tip.commit)
}

fn label(commit: &Commit) -> String {
    format!("{:.12} \"{}\"", commit.id, commit.subject)
}

/// `None` for a change that no user can notice.
fn deed(symbol: &SymbolChange) -> Option<String> {
    let (name, old) = (&symbol.name, symbol.former_name());
    let deed = match symbol.changes.iter().min()? {
        ChangeKind::Added => format!("added '{name}'"),
        ChangeKind::Removed => format!("removed '{name}'"),
        _ if symbol.has(ChangeKind::Renamed) => {
            format!("renamed '{old}' to '{}'", name.beside(old))
        }
        _ if symbol.has(ChangeKind::Signature) => format!("changed the signature of '{name}'"),
        ChangeKind::Moved => format!("moved '{name}' to {}", symbol.site_on(Side::New)?.path),
        _ => return None,
    };
    Some(deed)
}
