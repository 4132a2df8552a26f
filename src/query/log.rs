//! `log`: the commits that changed a symbol, as a view of each commit's comparison.

use std::collections::BTreeSet;

use anyhow::Result;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Scope;
use super::miss::{Miss, MissReason};
use super::pattern::Pattern;
use super::scan::Scan;
use crate::compare;
use crate::git::history::{Range, Step};
use crate::git::{Repository, Selection};
use crate::languages::Codebase;
use crate::loader::Loader;
use crate::model::{FileId, Item, Kind, Name, Sides, Skipped, SymbolChange, Words};

/// After so many commits that had files parsed, their facts are dropped.
const REMEMBERED_COMMITS: usize = 32;

pub struct Question<'q> {
    pub repository: &'q Repository,
    pub loader: &'q Loader,
    pub selection: Selection,
    pub pattern: &'q Pattern,
    pub kinds: &'q [Kind],
}

/// One commit, with what it did to the symbols that are followed.
pub struct Entry {
    pub step: Step,
    pub symbols: Vec<SymbolChange>,
}

/// The names that renames have led to and away from, on the way to one commit.
#[derive(Clone, Default)]
struct Trail {
    earlier: BTreeSet<Name>,
    /// Before their rename, these were the names of other symbols or of none.
    later: BTreeSet<Name>,
}

pub struct Log<'q> {
    question: Question<'q>,
    steps: Box<dyn Iterator<Item = Result<Step>> + 'q>,
    /// For the commits that are still to come, by id.
    trails: FxHashMap<String, Trail>,
    /// If given, only the commits that change one of these files are read.
    homes: Option<BTreeSet<String>>,
    parsed: usize,
    pub skipped: Vec<Skipped>,
}

impl<'q> Log<'q> {
    pub fn new(question: Question<'q>, range: &'q Range) -> Result<Log<'q>> {
        let steps = Box::new(question.repository.history(range)?);
        Ok(Log {
            question,
            steps,
            trails: FxHashMap::default(),
            homes: None,
            parsed: 0,
            skipped: Vec::new(),
        })
    }

    /// Follows only the symbols that one of these snapshots has, which spares reading most commits.
    pub fn of_symbols_in(mut self, codebases: &[&Codebase]) -> Log<'q> {
        let Question {
            pattern, selection, ..
        } = &self.question;
        let no_earlier = Words::new(std::iter::empty::<&str>());
        let homes = codebases
            .iter()
            .flat_map(|codebase| Look::at(codebase, selection, pattern, &no_earlier).declaring);
        self.homes = Some(homes.collect());
        self
    }

    /// The next commit that changed the symbol, going back in time.
    pub fn next_entry(&mut self) -> Result<Option<Entry>> {
        while let Some(step) = self.steps.next().transpose()? {
            let mut trail = self.trails.remove(&step.commit.id).unwrap_or_default();
            if step.is_cut_off {
                let reason = "not read: this clone is shallow and ends here; git fetch --unshallow brings the rest";
                self.skipped.push(Skipped {
                    line: None,
                    path: format!("commit {:.12}", step.commit.id),
                    reason: reason.to_owned(),
                });
                continue;
            }
            // What a merge brings is listed with the commits that it merges.
            let symbols = if step.commit.parents.len() > 1 {
                Vec::new()
            } else {
                self.changes(&step, &mut trail)?
            };
            for parent in &step.commit.parents {
                let known = self
                    .trails
                    .entry(parent.clone())
                    .or_insert_with(|| trail.clone());
                known.earlier.extend(trail.earlier.iter().cloned());
                known.later.extend(trail.later.iter().cloned());
            }
            if !symbols.is_empty() {
                return Ok(Some(Entry { step, symbols }));
            }
        }
        Ok(None)
    }

    fn changes(&mut self, step: &Step, trail: &mut Trail) -> Result<Vec<SymbolChange>> {
        let Question {
            repository, loader, ..
        } = self.question;
        let sides = repository.sides_of(&step.commit)?;
        if let Some(homes) = &self.homes
            && !homes.iter().any(|path| repository.differs_at(sides, path))
        {
            return Ok(Vec::new());
        }
        let changed =
            Sides::from(repository.differing_files(sides)?).map(|files| loader.open(files));
        let paths = self.declaring_paths(step, &changed, trail);
        if let Some(homes) = &mut self.homes {
            // The symbol may have come from another file.
            homes.extend(paths.iter().cloned());
        }
        if paths.is_empty() {
            return Ok(Vec::new());
        }
        let (old, new) = (
            loader.load(repository, sides[0])?,
            loader.load(repository, sides[1])?,
        );
        let options = compare::Options {
            paths: self.question.selection.clone(),
            locals: false,
            references: false,
        };
        let comparison = compare::compare(Sides::new(&old, &new), options);
        for file in comparison
            .skipped
            .into_iter()
            .filter(|file| paths.contains(&file.path))
        {
            self.skip(step, file);
        }

        let mut symbols = comparison.symbols;
        symbols.retain(|symbol| self.follows(symbol, trail));
        for symbol in &symbols {
            let Some(old_name) = &symbol.old_name else {
                continue;
            };
            if !declares(&old, &symbol.name)? {
                trail.earlier.remove(&symbol.name);
                trail.later.insert(symbol.name.clone());
            }
            trail.earlier.insert(old_name.clone());
        }
        symbols.retain(|symbol| !symbol.changes.is_empty());
        Ok(symbols)
    }

    fn follows(&self, symbol: &SymbolChange, trail: &Trail) -> bool {
        let Question { pattern, kinds, .. } = self.question;
        // `Foo` means the class, and `Foo::Foo` its constructors.
        let means_class = kinds.is_empty() && pattern.plain().is_some() && !pattern.is_qualified();
        let is_asked_for = |name: &Name| {
            pattern.matches_name(name)
                && !trail.later.contains(name)
                && !(means_class && symbol.kind == Some(Kind::Constructor))
        };
        // A name that is gone has a history too, which ends with its rename.
        let is_named =
            is_asked_for(&symbol.name) || symbol.old_name.as_ref().is_some_and(is_asked_for);
        (kinds.is_empty() || symbol.kind.is_some_and(|kind| kinds.contains(&kind)))
            && (is_named || trail.earlier.contains(&symbol.name))
    }

    /// The changed files in which a followed word stands outside function bodies.
    fn declaring_paths(
        &mut self,
        step: &Step,
        changed: &Sides<Codebase>,
        trail: &Trail,
    ) -> BTreeSet<String> {
        let Question {
            pattern, selection, ..
        } = &self.question;
        let earlier = Words::new(trail.earlier.iter().map(Name::word));
        let looks =
            Sides::in_parallel(|side| Look::at(&changed[side], selection, pattern, &earlier));
        let mut paths = BTreeSet::new();
        self.parsed += usize::from(looks.iter().any(|look| look.has_parsed));
        for look in looks {
            paths.extend(look.declaring);
            for file in look.unreadable {
                self.skip(step, file);
            }
        }
        if self.parsed == REMEMBERED_COMMITS {
            self.question.loader.store.forget();
            self.parsed = 0;
        }
        paths
    }

    /// Names a file once, with the newest commit in which it was not understood.
    fn skip(&mut self, step: &Step, file: Skipped) {
        if self.skipped.iter().all(|known| known.path != file.path) {
            self.skipped.push(Skipped {
                reason: format!("{} (in {:.12})", file.reason, step.commit.id),
                ..file
            });
        }
    }
}

/// Which files of a snapshot may declare the followed words.
struct Look {
    declaring: Vec<String>,
    unreadable: Vec<Skipped>,
    has_parsed: bool,
}

impl Look {
    fn at(codebase: &Codebase, selection: &Selection, pattern: &Pattern, earlier: &Words) -> Look {
        let mut selection = selection.clone();
        let files = codebase
            .possible_sources()
            .iter()
            .copied()
            .filter(|&file| selection.contains(codebase.path(file)))
            .collect_vec();
        let search = pattern.search(codebase, &files);
        let holding = search
            .found
            .into_iter()
            .chain(codebase.search(earlier, &files).any().found)
            .sorted()
            .dedup();
        let may_declare = |&file: &FileId| {
            let Ok(text) = codebase.text(file) else {
                return false;
            };
            let items = codebase.program(file).items(file);
            let heads = items.into_iter().flat_map(Item::head);
            heads.map(|span| text.slice(span)).any(|head| {
                pattern.spans(head).next().is_some() || earlier.offsets(head).next().is_some()
            })
        };
        Look {
            has_parsed: holding.clone().next().is_some(),
            declaring: holding
                .filter(may_declare)
                .map(|file| codebase.path(file).to_string())
                .collect(),
            unreadable: search
                .unreadable
                .iter()
                .filter_map(|&file| codebase.unreadable(file))
                .collect(),
        }
    }
}

/// Why no commit was found. `scope` is that of the newest snapshot.
pub fn miss(scope: &Scope, pattern: &Pattern) -> Miss {
    let miss = Miss::of(
        scope,
        pattern,
        &Scan::of(scope.codebase, pattern, &scope.files),
        false,
    );
    match miss.reason {
        MissReason::NotDefined => Miss::because(MissReason::Unchanged),
        _ => miss,
    }
}

/// True if a snapshot has a symbol of this name, such as an overload that was not renamed.
fn declares(codebase: &Codebase, name: &Name) -> Result<bool> {
    let scan = Scan::of(
        codebase,
        &Pattern::of_word(name.word())?,
        codebase.possible_sources(),
    );
    Ok(scan.symbols().any(|symbol| symbol.name == *name))
}
