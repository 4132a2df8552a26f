//! One thing that a page lists, and the blocks that it shows.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::code::{self, Contents, List, Range, Row};
use super::diff::{Diff, Signatures};
use crate::model::{Level, Name, Side, Site, Skipped};
use crate::render::count;
use crate::render::terminal::visible;
use crate::review::excerpts::MOST_USES;

#[derive(Default, Serialize)]
pub struct Entry {
    /// What links call it. See `code::key`.
    pub key: String,
    pub group: Group,
    /// What happened to it, in a word.
    pub label: &'static str,
    pub kind: &'static str,
    /// Its name is these two together. The first gives way where there is little room.
    pub qualifier: String,
    pub word: String,
    pub place: String,
    #[serde(skip)]
    pub signature: String,
    /// The further words of the legend that hold for it.
    pub tags: Vec<&'static str>,
    /// What else the filter finds it by: old names, members and paths.
    pub terms: Vec<String>,
    /// How many lines went, and how many came.
    pub counts: (usize, usize),
    /// The number of the symbol that it is about.
    pub symbol: Option<usize>,
    pub blocks: Vec<Block>,
    /// What tells it from the other entries of its name. `finish` sets it.
    pub detail: String,
    /// A hash of what it shows, so that it counts as seen only while that stays. `finish` sets it.
    pub fingerprint: String,
}

#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Group {
    pub title: String,
    /// It starts folded.
    pub is_minor: bool,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Block {
    Note {
        text: String,
    },
    /// Lines that are no part of a file's code.
    Text {
        title: String,
        lines: Vec<String>,
    },
    Signatures(Signatures),
    Code {
        range: Range,
    },
    Diff(Diff),
    List {
        title: &'static str,
        list: List,
    },
}

impl Entry {
    pub fn named(name: &Name) -> Entry {
        Entry {
            qualifier: visible(&name[..name.len() - name.word().len()]),
            ..Entry::called(name.word())
        }
    }

    /// With a key that will do if nothing else has its name.
    pub fn called(word: &str) -> Entry {
        Entry {
            key: visible(word),
            word: visible(word),
            ..Entry::default()
        }
    }
}

impl Group {
    pub fn open(title: &str) -> Group {
        let title = title.to_owned();
        Group {
            title,
            is_minor: false,
        }
    }

    pub fn minor(title: &str) -> Group {
        let title = title.to_owned();
        Group {
            title,
            is_minor: true,
        }
    }
}

impl Block {
    pub fn note(text: impl AsRef<str>) -> Block {
        let text = visible(text.as_ref());
        Block::Note { text }
    }

    /// `None` if there are no lines.
    pub fn text(title: &str, lines: impl IntoIterator<Item = String>) -> Option<Block> {
        let lines = lines.into_iter().map(|line| visible(&line)).collect_vec();
        let title = title.to_owned();
        (!lines.is_empty()).then_some(Block::Text { title, lines })
    }

    /// The first of some sites, each with a remark. `None` if there are none.
    pub fn list<'s>(
        title: &'static str,
        side: Side,
        sites: impl IntoIterator<Item = (&'s Site, Option<&'s Name>)>,
        contents: &Contents,
    ) -> Option<Block> {
        Block::list_of(MOST_USES, title, side, sites, contents)
    }

    /// As `list`, with at most so many rows.
    pub fn list_of<'s>(
        most: usize,
        title: &'static str,
        side: Side,
        sites: impl IntoIterator<Item = (&'s Site, Option<&'s Name>)>,
        contents: &Contents,
    ) -> Option<Block> {
        let mut sites = sites.into_iter().collect_vec();
        let count = sites.len();
        sites.truncate(most);
        sites.sort_by_key(|(site, _)| contents.generated.has(&site.path));
        let row = |(site, remark): (_, Option<&Name>)| {
            contents.row(side, site, remark.map_or("", |name| name))
        };
        let rows = sites.into_iter().filter_map(row).collect();
        let list = List { rows, count };
        (count > 0).then_some(Block::List { title, list })
    }

    /// All that it shows but paths and line numbers, which other changes shift.
    fn fingerprint(&self, contents: &Contents) -> u64 {
        let text = |file: usize, line: u32| contents.line(file, line).map(|code| code.text);
        let lines = |&Range(file, _, first, last): &Range| {
            (first..=last).map(|line| text(file, line)).collect_vec()
        };
        match self {
            Block::Note { .. } => 0,
            Block::Text { lines, .. } => code::hash(lines),
            Block::Signatures(signatures) => code::hash(&signatures.sides),
            Block::Code { range } => code::hash(lines(range)),
            Block::Diff(diff) => code::hash(diff.sides.map(|side| side.as_ref().map(lines))),
            Block::List { title, list } => {
                let rows = list.rows.iter().map(|&Row(file, line, _)| text(file, line));
                code::hash((title, list.count, rows.collect_vec()))
            }
        }
    }
}

/// One entry that names some files, if there are any.
pub fn unread<'s>(name: &str, skipped: impl Iterator<Item = &'s Skipped>) -> Option<Entry> {
    let skipped = skipped.collect_vec();
    let lines = skipped
        .iter()
        .map(|file| format!("{}: {}", file.path, file.reason));
    Some(Entry {
        key: code::key("skipped", name),
        group: Group::open("Skipped"),
        label: Level::Warning.word(),
        terms: skipped.iter().map(|file| visible(&file.path)).collect(),
        blocks: vec![Block::text("Files", lines)?],
        ..Entry::called(&format!("{name}: {}", count(skipped.len(), "file")))
    })
}

/// Works out what depends on all entries, or on all blocks of one.
pub fn finish(entries: &mut [Entry], contents: &Contents) {
    let mut keys: FxHashMap<String, usize> = FxHashMap::default();
    for entry in entries.iter_mut() {
        let earlier = keys.entry(entry.key.clone()).or_default();
        *earlier += 1;
        if *earlier > 1 {
            entry.key = format!("{}-{earlier}", entry.key);
        }
        let blocks = entry.blocks.iter().map(|block| block.fingerprint(contents));
        let hash = code::hash((&entry.key, entry.label, blocks.collect_vec()));
        entry.fingerprint = format!("{hash:016x}");
    }
    let by_name = entries
        .iter_mut()
        .into_group_map_by(|entry| (entry.qualifier.clone(), entry.word.clone()));
    for mut namesakes in by_name.into_values() {
        tell_apart(&mut namesakes);
    }
}

/// Overloads are told apart by what follows their name, and others by their place.
fn tell_apart(namesakes: &mut [&mut Entry]) {
    let parameters = |entry: &Entry| match entry.signature.split_once(&entry.word) {
        Some((_, after)) => after.trim().to_owned(),
        None => entry.signature.clone(),
    };
    let known = namesakes.iter().map(|entry| parameters(entry));
    let is_overloaded = known.filter(|text| !text.is_empty()).unique().count() > 1;
    let rows = namesakes
        .iter()
        .counts_by(|entry| (entry.group.clone(), parameters(entry)));
    for entry in namesakes {
        let parameters = parameters(entry);
        let has_twin = rows[&(entry.group.clone(), parameters.clone())] > 1;
        let parts = [
            Some(parameters).filter(|text| is_overloaded && !text.is_empty()),
            Some(entry.place.clone()).filter(|_| has_twin),
        ];
        entry.detail = parts.into_iter().flatten().join(" ");
    }
}
