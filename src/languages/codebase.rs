//! A snapshot, with each language's view of it.

use std::ops::Deref;
use std::sync::Arc;

use itertools::Itertools;

use super::language::Language;
use super::program::Program;
use crate::model::{FileId, LanguageName, Problem, Skipped, Token};
use crate::progress;
use crate::snapshot::{BlobStore, Reopen, Rounds, Snapshot};

/// A survey reads so many files at a time.
const SURVEY_BATCH: usize = 256;

pub struct Codebase {
    snapshot: Arc<Snapshot>,
    programs: Vec<(&'static dyn Language, Box<dyn Program>)>,
}

impl Codebase {
    pub fn new(snapshot: Snapshot, languages: &[&'static dyn Language]) -> Codebase {
        let snapshot = Arc::new(snapshot);
        let programs = languages
            .iter()
            .map(|&language| (language, language.open(snapshot.clone())))
            .collect();
        Codebase { snapshot, programs }
    }

    pub fn programs(&self) -> impl Iterator<Item = &dyn Program> {
        self.programs.iter().map(|(_, program)| &**program)
    }

    pub fn program_of(&self, language: &dyn Language) -> &dyn Program {
        &*self.named(Some(language.name())).1
    }

    pub fn program(&self, file: FileId) -> &dyn Program {
        &*self
            .named(self.file_type(file).map(|file_type| file_type.language))
            .1
    }

    pub fn language(&self, file: FileId) -> &'static dyn Language {
        self.named(self.file_type(file).map(|file_type| file_type.language))
            .0
    }

    fn named(&self, name: Option<LanguageName>) -> &(&'static dyn Language, Box<dyn Program>) {
        let found = self
            .programs
            .iter()
            .find(|(language, _)| Some(language.name()) == name);
        found.unwrap_or(&self.programs[0])
    }

    /// The files that a file imports directly.
    pub fn imported(&self, file: FileId) -> impl Iterator<Item = FileId> {
        self.program(file)
            .imports(file)
            .into_iter()
            .flat_map(|import| import.targets)
            .copied()
    }

    /// The tokens of a whole file.
    pub fn tokens(&self, file: FileId) -> Vec<Token<'_>> {
        self.text(file)
            .map(|text| self.program(file).tokens(file, text.whole()))
            .unwrap_or_default()
    }

    /// Hands each language its own of some files.
    pub fn by_language(&self, files: &[FileId], work: impl Fn(&dyn Program, &[FileId])) {
        for (language, program) in &self.programs {
            let is_own = |&file: &FileId| self.language(file).name() == language.name();
            work(
                &**program,
                &files.iter().copied().filter(is_own).collect_vec(),
            );
        }
    }

    /// Reads every source file, for the questions that only a whole snapshot can answer.
    pub fn survey(&self) {
        if let Some(cache) = &self.store.cache {
            cache.keep_all();
        }
        let sources = self.sources().collect_vec();
        progress::plan(sources.len());
        let mut rounds = Rounds::of(self, sources.len());
        for batch in sources.chunks(SURVEY_BATCH) {
            rounds
                .current()
                .by_language(batch, |program, files| program.prepare_survey(files));
        }
        drop(rounds);
        self.index_words(&sources);
        for program in self.programs() {
            program.survey();
        }
    }

    /// Names a file that cannot be read, or the first of its problems.
    pub fn skipped(&self, file: FileId, met: &[Problem]) -> Option<Skipped> {
        let Ok(text) = self.text(file) else {
            return self.unreadable(file);
        };
        let problems = self.program(file).problems(file, met);
        let (first, others) = problems.split_first()?;
        let line = text.line_at(first.at);
        let mut reason = format!(
            "partly understood: line {line} has {}",
            first.cause.describe()
        );
        if !others.is_empty() {
            reason += &format!(", and {} more", others.len());
        }
        Some(Skipped {
            path: self.path(file).to_string(),
            reason,
            line: Some(line),
        })
    }
}

impl Reopen for Codebase {
    fn reopen(&self, store: &Arc<BlobStore>) -> Codebase {
        let snapshot = Arc::new(self.snapshot.reopen(store));
        let programs = self
            .programs
            .iter()
            .map(|(language, earlier)| (*language, language.reopen(&**earlier, snapshot.clone())))
            .collect();
        Codebase { snapshot, programs }
    }
}

impl Deref for Codebase {
    type Target = Snapshot;

    fn deref(&self) -> &Snapshot {
        &self.snapshot
    }
}
