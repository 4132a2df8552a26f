//! The parts of a listing that tell of conditions, comments and files.

use itertools::Itertools;

use super::{Detail, INDENT, Listing};
use crate::compare::{ConditionChange, FileChange, KeptSymbol};
use crate::render::account;
use crate::render::terminal::{DIM, Line, PLAIN, YELLOW, position};

/// So many symbols or files of one sort are named before the rest are counted.
const NAMED: usize = 12;

impl Listing<'_, '_> {
    pub(super) fn condition(&mut self, change: &ConditionChange) {
        let title = Line::of("condition", YELLOW)
            .pad_to(INDENT)
            .plain(account::condition(change, str::to_owned));
        let files = change
            .symbols
            .iter()
            .map(|symbol| &symbol.site.path)
            .dedup()
            .count();
        let mut place = position(&change.symbols[0].site);
        if files > 1 {
            place += &format!(" and {}", crate::render::count(files - 1, "more file"));
        }
        self.terminal.spread(title, Line::of(place, DIM));
        self.kept_symbols(Line::default().pad_to(INDENT), change.symbols.iter());
        self.end_section();
    }

    pub(super) fn comments(&mut self, symbols: &[&KeptSymbol]) {
        if !symbols.is_empty() {
            self.kept_symbols(
                Line::of("comments", DIM).pad_to(INDENT),
                symbols.iter().copied(),
            );
            self.end_section();
        }
    }

    fn kept_symbols<'s>(&mut self, lead: Line, symbols: impl Iterator<Item = &'s KeptSymbol>) {
        let mut names = symbols
            .map(|symbol| self.short(&symbol.name))
            .unique()
            .map(|name| Line::of(name, PLAIN))
            .collect();
        self.fold(&mut names, NAMED);
        self.terminal.wrapped(lead, names);
    }

    pub(super) fn files(&mut self, files: &[FileChange]) {
        for (nth, alike) in files
            .chunk_by(|one, next| one.contents == next.contents)
            .enumerate()
        {
            let mut paths = alike
                .iter()
                .map(|file| Line::of(account::file(file, str::to_owned), PLAIN))
                .collect();
            self.fold(&mut paths, NAMED);
            paths[0] = Line::of(format!("{}: ", account::contents(alike[0].contents)), DIM)
                .join(paths[0].clone());
            self.terminal.wrapped(
                Line::of(if nth == 0 { "files" } else { "" }, DIM).pad_to(INDENT),
                paths,
            );
        }
    }

    pub(super) fn end_section(&mut self) {
        if self.options.detail != Detail::Stat {
            self.terminal.gap();
        }
    }
}
