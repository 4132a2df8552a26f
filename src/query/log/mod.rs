//! `log`: the commits that changed a symbol, as a view of each commit's comparison.
//!
//! Only the files that hold the symbol are watched, and `screen` passes over the commits that leave its
//! items there alone. An edit is compared in those files. The whole commit is compared only when the
//! symbol comes, goes or moves, and that may lead to other files and names.

mod bodies;
mod screen;
mod trail;
mod words;

use std::collections::{BTreeSet, VecDeque};

use anyhow::Result;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Scope;
use super::miss::{Miss, MissReason};
use super::pattern::Pattern;
use super::scan::Scan;
use super::xref::{self, Target};
use crate::compare;
use crate::git::history::{Range, Step};
use crate::git::{Repository, Selection};
use crate::languages::Codebase;
use crate::loader::Loader;
use crate::model::{
    ChangeKind, Comparison, FilePair, Kind, Name, Sides, Skipped, SymbolChange, Words,
};
use screen::{Screen, Watched, is_watched};
use trail::{Trail, Trails};
use words::{Followed, Homes};

/// After so many commits that were compared whole, their facts are dropped.
const REMEMBERED_COMMITS: usize = 32;

/// A symbol may move in two steps: it is copied, and a later commit removes the original. Only the
/// first step shows where it came from, and so this many commits wait to be looked at again.
const HELD_BACK: usize = 64;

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

pub struct Log<'q> {
    question: Question<'q>,
    screen: Screen<'q>,
    trails: Trails,
    /// Newest first.
    held: VecDeque<(Entry, Trail)>,
    followed: Followed<'q>,
    earlier_words: BTreeSet<String>,
    watched: Watched,
    /// No snapshot had the symbol, so all files are watched until it is found.
    is_seeking: bool,
    /// The names that whole snapshots gave to followed symbols. A few files alone may give others.
    confirmed: FxHashSet<(Name, Option<Kind>)>,
    compared: usize,
    pub skipped: Vec<Skipped>,
}

impl<'q> Log<'q> {
    /// It watches all files.
    pub fn new(question: Question<'q>, range: &'q Range) -> Result<Log<'q>> {
        let steps = question.repository.history(range)?;
        Ok(Log {
            screen: Screen::new(question.repository, question.loader, steps),
            trails: Trails::default(),
            held: VecDeque::new(),
            followed: Followed {
                pattern: question.pattern,
                earlier: Words::new(std::iter::empty::<&str>()),
            },
            question,
            earlier_words: BTreeSet::new(),
            watched: None,
            is_seeking: false,
            confirmed: FxHashSet::default(),
            compared: 0,
            skipped: Vec::new(),
        })
    }

    /// Follows only the symbols that one of these snapshots has, which spares reading most commits.
    pub fn of_symbols_in(self, codebases: &[&Codebase]) -> Log<'q> {
        let homes = |codebase: &&Codebase| self.followed.homes(codebase, &self.question.selection);
        let paths = codebases.iter().flat_map(|codebase| homes(codebase).paths);
        let paths = paths.collect();
        self.of_symbols_at(paths)
    }

    /// Follows only the symbols that these files have.
    pub fn of_symbols_at(mut self, paths: Vec<String>) -> Log<'q> {
        self.watched = Some(paths.into_iter().map(String::into_bytes).collect());
        self
    }

    /// If there are no such symbols, follows the newest that went.
    pub fn or_of_last_seen(mut self) -> Log<'q> {
        self.is_seeking = self.watched.take_if(|files| files.is_empty()).is_some();
        self
    }

    /// The next commit that changed the symbol, going back in time.
    pub fn next_entry(&mut self) -> Result<Option<Entry>> {
        loop {
            while self.held.len() <= HELD_BACK && self.read_commit()? {}
            let Some((mut entry, _)) = self.held.pop_front() else {
                return Ok(None);
            };
            entry.symbols.retain(|symbol| !symbol.changes.is_empty());
            if !entry.symbols.is_empty() {
                return Ok(Some(entry));
            }
        }
    }

    /// False if there is none left.
    fn read_commit(&mut self) -> Result<bool> {
        let Some((step, may_differ)) = self.screen.next(&self.followed, &self.watched)? else {
            return Ok(false);
        };
        let mut trail = self.trails.take(&step.commit);
        if step.is_cut_off {
            let reason = "not read: this clone is shallow and ends here; git fetch --unshallow brings the rest";
            self.skipped.push(Skipped {
                line: None,
                path: format!("commit {:.12}", step.commit.id),
                reason: reason.to_owned(),
            });
            return Ok(true);
        }
        let (own_trail, mut symbols) = (trail.clone(), Vec::new());
        if may_differ {
            let watched = self.watched.clone();
            symbols = match self.edits(&step, &trail)? {
                Some(edits) => edits,
                None => self.changes(&step, &mut trail)?,
            };
            if let (Some(before), Some(now)) = (&watched, &self.watched) {
                self.read_held_again(now - before, &mut trail)?;
            }
        }
        self.trails.hand_to_parents(&step.commit, &trail);
        self.held.push_back((Entry { step, symbols }, own_trail));
        Ok(true)
    }

    /// Looks for what the held commits did in files that were not watched then. `latest` learns of
    /// the renames among that.
    fn read_held_again(&mut self, files: BTreeSet<Vec<u8>>, latest: &mut Trail) -> Result<()> {
        if files.is_empty() {
            return Ok(());
        }
        let mut held = std::mem::take(&mut self.held);
        let steps = held.iter().map(|(entry, _)| &entry.step).collect_vec();
        let verdicts = self.screen.judge(&steps, &self.followed, &Some(files))?;
        for ((entry, trail), _) in held
            .iter_mut()
            .zip(verdicts)
            .filter(|&(_, may_differ)| may_differ)
        {
            let mut trail = trail.clone();
            entry.symbols = self.changes(&entry.step, &mut trail)?;
            latest.earlier.extend(trail.earlier);
        }
        self.held = held;
        Ok(())
    }

    /// What a commit did in the watched files. `None` if those cannot tell alone.
    fn edits(&mut self, step: &Step, trail: &Trail) -> Result<Option<Vec<SymbolChange>>> {
        if self.watched.is_none() {
            return Ok(None);
        }
        let sides = self.changed_files(step, &self.watched)?;
        let Comparison {
            mut symbols,
            skipped,
            ..
        } = self.compare(sides.as_ref());
        symbols.retain(|symbol| {
            let mut names = symbol.old_name.iter().chain([&symbol.name]);
            names.any(|name| self.followed.has_word(name.word()))
        });
        let is_edit = |symbol: &SymbolChange| {
            let stays = |change| matches!(change, &ChangeKind::Body | &ChangeKind::Signature);
            symbol.changes.iter().all(stays)
                && symbol.old_name.is_none()
                && !gains_site(symbol)
                && self.confirmed.contains(&(symbol.name.clone(), symbol.kind))
        };
        if !symbols.iter().all(is_edit) {
            return Ok(None);
        }
        self.skip(step, skipped);
        symbols.retain(|symbol| trail.follows(symbol, self.question.pattern, self.question.kinds));
        Ok(Some(symbols))
    }

    /// What a commit did in any file.
    fn changes(&mut self, step: &Step, trail: &mut Trail) -> Result<Vec<SymbolChange>> {
        let Question {
            repository, loader, ..
        } = self.question;
        let changed = self.changed_files(step, &None)?;
        let homes = changed.map(|side| self.followed.homes(&side, &self.question.selection));
        let mut paths = BTreeSet::new();
        for Homes {
            paths: own,
            unreadable,
        } in homes
        {
            paths.extend(own);
            let is_related = |file: &Skipped| is_watched(&self.watched, file.path.as_bytes());
            self.skip(step, unreadable.into_iter().filter(is_related).collect());
        }
        if paths.is_empty() {
            return Ok(Vec::new());
        }
        self.compared += 1;
        if self.compared.is_multiple_of(REMEMBERED_COMMITS) {
            loader.store.forget();
        }
        let [old, new] = repository.sides_of(&step.commit)?;
        let (old, new) = (loader.load(repository, old)?, loader.load(repository, new)?);
        let Comparison {
            mut symbols,
            mut skipped,
            files,
            ..
        } = self.compare(Sides::new(&old, &new));
        self.follow_renames(&files, Sides::new(&old, &new));
        let namesakes = symbols
            .iter()
            .filter(|symbol| self.followed.has_word(symbol.name.word()));
        self.confirmed.extend(
            namesakes
                .map(|symbol| (symbol.name.clone(), symbol.kind))
                .collect_vec(),
        );
        symbols.retain(|symbol| trail.follows(symbol, self.question.pattern, self.question.kinds));
        for symbol in &symbols {
            trail.cross(symbol, &old)?;
        }
        self.watch(&symbols, &old);
        skipped.retain(|file| {
            paths.contains(&file.path) && is_watched(&self.watched, file.path.as_bytes())
        });
        self.skip(step, skipped);
        Ok(symbols)
    }

    /// Watches the old paths of the watched files too.
    fn follow_renames(&mut self, files: &[FilePair], codebases: Sides<&Codebase>) {
        let Some(watched) = &mut self.watched else {
            return;
        };
        for pair in files.iter().filter_map(FilePair::both) {
            let (old, new) = (codebases.old.path(*pair.old), codebases.new.path(*pair.new));
            if watched.contains(&**new) && watched.insert(old.to_vec()) {
                self.screen.look_again();
            }
        }
    }

    /// Watches the files and the names that some symbols came from too. `old` is the snapshot before.
    fn watch(&mut self, symbols: &[SymbolChange], old: &Codebase) {
        if !symbols.is_empty() && std::mem::take(&mut self.is_seeking) {
            self.watched = Some(BTreeSet::new());
        }
        let size = |log: &Log| {
            (
                log.earlier_words.len(),
                log.watched.as_ref().map(BTreeSet::len),
            )
        };
        let before = size(self);
        let old_names = symbols.iter().filter_map(|symbol| symbol.old_name.as_ref());
        self.earlier_words
            .extend(old_names.map(|name| name.word().to_owned()));
        self.followed.earlier = Words::new(&self.earlier_words);
        if let Some(files) = &mut self.watched {
            let sites = symbols.iter().flat_map(|symbol| &symbol.sites);
            let versions = sites.flat_map(|pair| pair.versions.iter().flatten());
            files.extend(versions.map(|version| version.site.path.as_bytes().to_vec()));
            if symbols
                .iter()
                .any(|symbol| gains_site(symbol) || symbol.is_gone())
            {
                let homes = self.followed.homes(old, &self.question.selection);
                files.extend(homes.paths.into_iter().map(String::into_bytes));
            }
        }
        if size(self) != before {
            self.screen.look_again();
        }
    }

    /// Snapshots of only those of the watched files that a commit changes.
    fn changed_files(&self, step: &Step, watched: &Watched) -> Result<Sides<Codebase>> {
        let Question {
            repository, loader, ..
        } = self.question;
        let mut lists =
            repository.changed_files(&[&step.commit], &|path| is_watched(watched, path))?;
        let store = loader.scratch_store();
        Ok(Sides::from(lists.remove(0)).map(|list| loader.open_in(&store, list)))
    }

    fn compare(&self, codebases: Sides<&Codebase>) -> Comparison {
        let options = compare::Options {
            paths: self.question.selection.clone(),
            locals: false,
            references: false,
        };
        compare::compare(codebases, options)
    }

    /// Names each file once, with the newest commit in which it was not understood.
    fn skip(&mut self, step: &Step, files: Vec<Skipped>) {
        for file in files {
            if self.skipped.iter().all(|known| known.path != file.path) {
                self.skipped.push(Skipped {
                    reason: format!("{} (in {:.12})", file.reason, step.commit.id),
                    ..file
                });
            }
        }
    }
}

/// True if it has a definition or a declaration that it did not have before.
fn gains_site(symbol: &SymbolChange) -> bool {
    symbol.sites.iter().any(|pair| pair.versions.old.is_none())
}

/// The name of the first symbol at a position, and the files that declare it.
pub fn at_position(scope: &Scope, target: &Target) -> Result<Result<(Pattern, Vec<String>), Miss>> {
    let symbol = match xref::symbols(scope, target)? {
        Ok(mut symbols) => symbols.swap_remove(0),
        Err(miss) => return Ok(Err(miss)),
    };
    let pattern = Pattern::of_name(&symbol.name)?;
    let scan = Scan::of(scope.codebase, &pattern, &scope.files);
    let homes = scan.symbols().filter(|one| one.id == symbol.id);
    let homes = homes
        .map(|one| one.site.path.to_string())
        .unique()
        .collect();
    Ok(Ok((pattern, homes)))
}

/// Why no commit was found. `scope` is that of the newest snapshot.
pub fn miss(scope: &Scope, pattern: &Pattern) -> Miss {
    let scan = Scan::of(scope.codebase, pattern, &scope.files);
    let miss = Miss::of(scope, pattern, &scan, &[]);
    match miss.reason {
        MissReason::NotDefined => Miss::because(MissReason::Unchanged),
        _ => miss,
    }
}
