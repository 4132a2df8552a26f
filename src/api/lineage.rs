//! Finds the public files and symbols that were renamed.

use anyhow::Result;
use bstr::BStr;

use crate::compare;
use crate::git::{Pathspecs, Selection};
use crate::languages::{Codebase, Renames};
use crate::model::{ChangeKind, FilePair, Interned, Kind, Sides, Skipped, SymbolChange};
use crate::snapshot::Reopen;

/// More files are compared in groups of this size, each in copies of the snapshots that are then freed.
const MANY_FILES: usize = 500;

#[derive(Default)]
pub struct Lineage {
    pub renames: Renames<'static>,
    /// The changed files, with the renamed ones paired.
    pub files: Vec<FilePair>,
    pub skipped: Vec<Skipped>,
}

impl Lineage {
    /// `paths` are those of the files that differ.
    pub fn of(codebases: Sides<&Codebase>, paths: &[&BStr]) -> Result<Lineage> {
        let mut lineage = Lineage::default();
        if paths.len() <= MANY_FILES {
            lineage.add(codebases, paths)?;
            return Ok(lineage);
        }
        // The files that came or went stay together, as any two of them may be one.
        let is_on_both = |path: &&BStr| codebases.iter().all(|side| side.find(path).is_some());
        let (edited, alone): (Vec<&BStr>, Vec<&BStr>) = paths.iter().copied().partition(is_on_both);
        for group in edited.chunks(MANY_FILES).chain([alone.as_slice()]) {
            let store = codebases.new.store.reopen();
            let copies = codebases.map(|codebase| codebase.reopen(&store));
            lineage.add(copies.as_ref(), group)?;
        }
        Ok(lineage)
    }

    fn add(&mut self, codebases: Sides<&Codebase>, paths: &[&BStr]) -> Result<()> {
        let options = compare::Options {
            paths: Selection {
                included: Pathspecs::exactly(paths.iter().copied())?,
                excluded: None,
            },
            locals: false,
            references: false,
        };
        let comparison = compare::compare(codebases, options);
        let kept = |name: &str| Interned::new(name).as_str();
        for symbol in &comparison.symbols {
            if let Some(old_name) = &symbol.old_name
                && symbol.has(ChangeKind::Renamed)
                && is_evident(symbol)
            {
                self.renames.insert(kept(old_name), kept(&symbol.name));
            }
        }
        self.files.extend(comparison.files);
        self.skipped.extend(comparison.skipped);
        Ok(())
    }
}

/// Prototypes and enumerators are much alike, so one that merely took another's place is no rename
/// to publish.
fn is_evident(renamed: &SymbolChange) -> bool {
    let (old, new) = (
        renamed.former_name().word().to_lowercase(),
        renamed.name.word().to_lowercase(),
    );
    let has_body = renamed
        .kind
        .is_some_and(|kind| kind.is_function() || kind.is_tag() || kind == Kind::Macro)
        && renamed.sites.iter().any(|site| site.is_definition);
    let is_respelled = || {
        renamed.kind != Some(Kind::Enumerator)
            && similar::TextDiff::from_chars(old.as_str(), new.as_str()).ratio() >= 0.8
    };
    has_body || old.contains(&new) || new.contains(&old) || is_respelled()
}
