//! The listing of a comparison, for people.

mod account;
mod code;
mod entry;
mod patches;
mod references;

use itertools::Itertools;
use owo_colors::Style;
use rustc_hash::FxHashSet;

use super::count;
use super::telling::Teller;
use super::terminal::{BOLD, CYAN, DIM, GREEN, Line, MAGENTA, PLAIN, RED, Terminal, YELLOW};
use crate::compare::FileNote;
use crate::model::{Contents, Side};
use crate::review::impact::Impacts;
use crate::review::outline::{Depth, Entry, Outline};
use crate::review::stories::Heading;
use crate::review::{Foldable, Folding, Review};

/// Where the text after a heading starts.
const INDENT: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Stat,
    Normal,
    /// Nothing is folded.
    All,
}

#[derive(Clone, Copy)]
pub struct Options<'f> {
    pub detail: Detail,
    pub foldable: &'f Foldable,
    pub patches: bool,
    /// A symbol's impact is told even if all its uses were updated.
    pub every_impact: bool,
    /// Filters have taken symbols out.
    pub is_filtered: bool,
    /// How many references are left out because it is not known what they mean.
    pub unknown: usize,
}

struct Listing<'t, 'c> {
    terminal: &'t mut Terminal,
    options: Options<'c>,
    impacts: &'c Impacts,
    /// The outermost namespace that all names share. Short forms leave it out.
    common: &'c str,
    /// What titles leave out: `common`, if room is short.
    left_out: &'c str,
    /// The lines of source that are shown somewhere.
    shown: FxHashSet<(&'c str, u32, Side)>,
    has_folded: bool,
}

pub fn print(terminal: &mut Terminal, review: &Review, options: Options) {
    let folding = options.foldable.split(review);
    let depth = match options.detail {
        Detail::All => Depth::All,
        Detail::Normal if !options.patches => Depth::Normal,
        _ => Depth::Names,
    };
    let outline = Outline::of(&folding.symbols, &review.impacts, depth);
    let common = outline.common;
    let is_wide = |entry: &Entry| {
        let symbol = entry.first().symbol;
        symbol
            .site()
            .is_some_and(|site| symbol.name.len() + site.path.len() + 4 * INDENT > terminal.width)
    };
    let left_out = if outline.entries.iter().any(is_wide) {
        common
    } else {
        ""
    };
    let mut listing = Listing {
        terminal,
        options,
        impacts: &review.impacts,
        common,
        left_out,
        shown: outline.lines_told(),
        has_folded: false,
    };
    for change in &folding.conditions {
        listing.condition(change);
    }
    for section in outline
        .entries
        .chunk_by(|one, next| one.heading == next.heading)
    {
        listing.section(section);
    }
    if options.detail != Detail::Stat {
        listing.references_only(&outline.referenced);
    }
    listing.comments(&folding.comments);
    if options.detail != Detail::Stat && !options.is_filtered {
        for note in &folding.notes {
            listing.file_note(note);
        }
    }
    listing.folded_files(&folding);
    if !options.is_filtered {
        listing.files(&review.account.files);
    }
    listing.terminal.gap();
    listing.terminal.skipped(&review.comparison.skipped);
    listing.summary(review, &outline, &folding);
}

pub fn print_commit(terminal: &mut Terminal, id: &str, subject: &str) {
    terminal.line(
        Line::of(format!("commit {id:.12}"), YELLOW)
            .plain(" ")
            .add(subject, BOLD),
    );
    terminal.gap();
}

fn style(heading: Heading) -> Style {
    match heading {
        Heading::Removed => RED,
        Heading::Added => GREEN,
        Heading::Moved | Heading::Renamed | Heading::Inlined | Heading::Extracted => CYAN,
        Heading::Changed | Heading::Edited => YELLOW,
        Heading::Declared | Heading::Follows | Heading::References => MAGENTA,
    }
}

fn lead(heading: Heading) -> Line {
    Line::of(heading.word(), style(heading)).pad_to(INDENT)
}

/// `+2 -1 ~3`, without the counts that are zero.
fn tally(added: usize, removed: usize, moved: usize) -> Line {
    let parts = [("+", added, GREEN), ("-", removed, RED), ("~", moved, CYAN)]
        .into_iter()
        .filter(|&(_, number, _)| number > 0);
    parts.fold(Line::default(), |line, (sign, number, style)| {
        line.plain(" ").add(format!("{sign}{number}"), style)
    })
}

impl<'c> Listing<'_, 'c> {
    fn short<'n>(&self, name: &'n str) -> &'n str {
        name.strip_prefix(self.common).unwrap_or(name)
    }

    fn teller(&self) -> Teller<'c> {
        Teller {
            quote: str::to_owned,
            common: self.common,
        }
    }

    /// The entries under one heading.
    fn section(&mut self, entries: &[Entry<'c>]) {
        if self.options.detail == Detail::Stat {
            let symbols = entries.iter().flat_map(Entry::subjects);
            let names = symbols.map(|symbol| self.short(&symbol.name)).unique();
            let mut names = names.map(|name| Line::of(name, PLAIN)).collect();
            self.fold(&mut names, 8);
            return self.terminal.wrapped(lead(entries[0].heading), names);
        }
        for entry in entries {
            if self.options.patches {
                self.patches(entry);
            } else {
                self.entry(entry);
            }
        }
        self.end_section();
    }

    /// Puts a count in place of the entries past `limit`, unless that saves nothing.
    fn fold(&mut self, entries: &mut Vec<Line>, limit: usize) {
        if self.options.detail != Detail::All && entries.len() > limit.saturating_add(1) {
            let hidden = entries.split_off(limit).len();
            entries.push(Line::of(format!("… {hidden} more"), DIM));
            self.has_folded = true;
        }
    }

    fn file_note(&mut self, note: &FileNote) {
        let includes = [(Side::Old, "-", RED), (Side::New, "+", GREEN)]
            .into_iter()
            .flat_map(|(side, sign, style)| {
                note.includes[side]
                    .iter()
                    .map(move |path| Line::of(format!("{sign}{} {path}", note.import_word), style))
            });
        let mut entries: Vec<Line> = includes.collect();
        self.fold(&mut entries, 4);
        let title = Line::of("file", DIM).pad_to(INDENT).plain(&note.path);
        self.terminal.wrapped(
            if entries.is_empty() {
                title
            } else {
                title.plain(": ")
            },
            entries,
        );
        let room = self.terminal.width.saturating_sub(INDENT + 8).max(40);
        let row = |sign: &str, style, (number, text): &(u32, Vec<u8>)| {
            Line::of(format!("{sign} {number:<5} "), style).join(Line::source(text, &[], room))
        };
        let mut rows: Vec<Line> = note
            .lines
            .old
            .iter()
            .map(|line| row("-", RED, line))
            .chain(note.lines.new.iter().map(|line| row("+", GREEN, line)))
            .collect();
        self.fold(&mut rows, 3);
        for row in rows {
            self.terminal.line(Line::of("    ", PLAIN).join(row));
        }
    }

    fn folded_files(&mut self, folding: &Folding) {
        let Some(sentence) = folding.sentence() else {
            return;
        };
        let mut paths: Vec<Line> = folding
            .folded_files
            .iter()
            .map(|&path| Line::of(path, PLAIN))
            .collect();
        self.fold(&mut paths, 4);
        paths[0] = Line::of(format!("{sentence}: "), PLAIN).join(std::mem::take(&mut paths[0]));
        self.terminal
            .wrapped(Line::of("folded", DIM).pad_to(INDENT), paths);
        self.has_folded = true;
    }

    fn summary(&mut self, review: &Review, outline: &Outline, folding: &Folding) {
        let counts = outline.counts().into_iter();
        let mut counts = counts
            .map(|(heading, number)| (number, heading.word()))
            .collect_vec();
        counts.push((
            folding
                .conditions
                .iter()
                .map(|change| change.symbols.len())
                .sum(),
            "under another condition",
        ));
        counts.push((folding.folded_symbols, "folded"));
        counts.retain(|&(number, _)| number > 0);
        let symbols = counts
            .iter()
            .map(|(number, word)| format!("{number} {word}"))
            .join(", ");
        let references = references::tally_of(
            review
                .comparison
                .symbols
                .iter()
                .flat_map(|symbol| &symbol.references),
        );
        let mut line = Line::of(&symbols, BOLD);
        if references.width() > 0 {
            line = line
                .add(
                    if symbols.is_empty() {
                        "references"
                    } else {
                        "; references"
                    },
                    BOLD,
                )
                .join(references);
        }
        if line.width() == 0 {
            line = Line::of(self.why_nothing(review), PLAIN);
        }
        let unknown = (self.options.unknown > 0).then(|| {
            format!(
                "--external lists {} of unknown meaning",
                count(self.options.unknown, "more reference")
            )
        });
        let hints = (self.has_folded && self.options.detail == Detail::Normal)
            .then(|| "--all unfolds".to_owned())
            .into_iter()
            .chain(unknown)
            .join("; ");
        self.terminal.line(if hints.is_empty() {
            line
        } else {
            line.add(format!("  ({hints})"), DIM)
        });
    }

    fn why_nothing(&self, review: &Review) -> &'static str {
        let files = &review.account.files;
        if files.is_empty() && review.comparison.skipped.is_empty() {
            "No change."
        } else if files
            .iter()
            .all(|file| file.contents == Contents::NotSource)
        {
            "No C, C++, Python or LLVM IR file was touched."
        } else if self.options.is_filtered {
            "No changed symbol passes the filters."
        } else if !review.comparison.skipped.is_empty() {
            "No symbol changed in what could be read."
        } else if files.iter().all(|file| file.contents == Contents::Comments) {
            "No symbol changed: only white space or comments differ."
        } else if files.iter().any(|file| file.contents == Contents::Excluded) {
            "No symbol changed outside the excluded files."
        } else {
            "No symbol changed."
        }
    }
}
