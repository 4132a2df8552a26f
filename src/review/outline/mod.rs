//! What a listing tells of a change, in text and in Markdown alike.
//!
//! `themes` gathers the stories that are one thing to a reviewer, `code` picks the lines that there
//! is room for, and `calls` sums up the rest.

mod calls;
mod code;
mod themes;

pub use calls::Calls;
pub use code::Code;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::impact::Impacts;
use super::stories::{self, Heading, Story};
use crate::model::{Name, Replacement, Side, Sides, SymbolChange};

pub struct Outline<'c> {
    pub entries: Vec<Entry<'c>>,
    /// The symbols of which only the references changed.
    pub referenced: Vec<&'c SymbolChange>,
    /// The outermost namespace that most names share. Short forms leave it out.
    pub common: &'c str,
}

pub struct Entry<'c> {
    pub heading: Heading,
    pub theme: Theme<'c>,
    pub parts: Vec<Part<'c>>,
}

/// One story of an entry.
pub struct Part<'c> {
    pub story: Story<'c>,
    pub code: Code<'c>,
    /// Empty if its code says it all.
    pub calls: Calls<'c>,
}

/// What the stories of an entry have in common.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Theme<'c> {
    /// The first is told in full. Any others are functions that it was extracted from or inlined
    /// into.
    Symbol(usize),
    /// Names that a macro makes, alike but for the last argument: all before that, and their file.
    Series(&'c str, &'c str),
    /// They are in another class or namespace.
    Rehomed(Sides<String>),
    /// Namesakes, such as overriders, that had the one word and have the other.
    Renamed(Sides<&'c str>),
    RenamedLocals,
    /// They follow this function's new signature, or else renames.
    Follows(Option<&'c Name>),
    /// The commonest of their replacements.
    Replaced(&'c Replacement),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// Stories are gathered, and no code is picked.
    Names,
    Normal,
    /// Each symbol is an entry, with all its edits.
    All,
}

impl<'c> Outline<'c> {
    pub fn of(symbols: &[&'c SymbolChange], impacts: &Impacts, depth: Depth) -> Outline<'c> {
        let stories = stories::arrange(symbols.iter().copied(), depth == Depth::All);
        let (referenced, stories): (Vec<_>, Vec<_>) = stories
            .into_iter()
            .partition(|story| story.heading == Heading::References);
        let mut entries = themes::gather(stories, impacts, depth);
        if depth != Depth::Names {
            code::pick(&mut entries, depth);
            calls::sum_up(&mut entries, symbols);
        }
        let referenced = referenced
            .into_iter()
            .flat_map(|story| [vec![story.symbol], story.folded].concat());
        Outline {
            entries,
            referenced: referenced.collect(),
            common: common_namespace(symbols),
        }
    }

    /// The lines that its entries show, or speak for as mechanical.
    pub fn lines_told(&self) -> FxHashSet<(&'c str, u32, Side)> {
        let parts = self.entries.iter().flat_map(|entry| &entry.parts);
        let edits = parts.flat_map(|part| part.code.shown.iter().chain(&part.code.folded));
        let lines = edits
            .cartesian_product(Side::BOTH)
            .flat_map(|(&edit, side)| {
                edit.lines[side]
                    .iter()
                    .map(move |line| (&*line.path, line.number, side))
            });
        lines.collect()
    }

    /// How many symbols stand under each heading.
    pub fn counts(&self) -> Vec<(Heading, usize)> {
        let sections = self
            .entries
            .chunk_by(|one, next| one.heading == next.heading);
        sections
            .map(|section| {
                (
                    section[0].heading,
                    section.iter().map(|entry| entry.subjects().len()).sum(),
                )
            })
            .collect()
    }
}

fn common_namespace<'c>(symbols: &[&'c SymbolChange]) -> &'c str {
    let free = symbols
        .iter()
        .filter(|symbol| symbol.name.owners().len() > 1);
    let counts = free.map(|symbol| symbol.name.prefix()).counts();
    counts
        .into_iter()
        .max_by_key(|&(name, count)| (count, name))
        .map_or("", |(name, _)| name)
}

impl<'c> Entry<'c> {
    pub fn first(&self) -> &Story<'c> {
        &self.parts[0].story
    }

    pub fn stories(&self) -> impl Iterator<Item = &Story<'c>> + Clone {
        self.parts.iter().map(|part| &part.story)
    }

    /// The symbols that it is about.
    pub fn subjects(&self) -> Vec<&'c SymbolChange> {
        let symbols = self.stories().map(|story| story.symbol);
        match self.theme {
            Theme::Symbol(_) => symbols.take(1).collect(),
            // A field that went to another struct is a removed and an added one.
            Theme::Rehomed(_) if self.heading == Heading::Moved => {
                symbols.unique_by(|symbol| symbol.name.word()).collect()
            }
            _ => symbols.collect(),
        }
    }
}
