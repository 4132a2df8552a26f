//! A page index as the page's script reads it.

use std::collections::BTreeMap;

use bstr::ByteSlice;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::model::{Name, Role, Side, Site};
use crate::render::terminal::visible;
use crate::review::page_index::{self, Code, Home, Line, PageIndex};

/// A line is cut after so many bytes.
const MOST_BYTES: usize = 1000;

#[derive(Serialize)]
pub struct File {
    path: String,
    old: bool,
    length: u32,
    lines: BTreeMap<u32, Vec<Piece>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Piece {
    Text(String),
    /// A word, the number of its role, and its symbols.
    Name(String, u8, Vec<usize>),
}

/// A file's number, a line, and a remark.
#[derive(Serialize)]
pub struct Row(usize, u32, String);

/// A file's number, the line to point at, and the first and last lines.
#[derive(Serialize)]
pub struct Range(pub usize, pub u32, pub u32, pub u32);

#[derive(Serialize)]
pub struct SymbolRecord {
    name: String,
    kind: &'static str,
    unreferenced: bool,
    definitions: Vec<Range>,
    declarations: Vec<Range>,
    references: Vec<Row>,
    count: usize,
    unsure: usize,
    bases: Vec<Row>,
    heirs: Vec<Row>,
}

/// Finds a file's number by its side and path.
pub struct Files<'a> {
    numbers: FxHashMap<(Side, &'a str), usize>,
    page_index: &'a PageIndex<'a>,
}

impl<'a> Files<'a> {
    pub fn of(page_index: &'a PageIndex) -> Files<'a> {
        let numbers = page_index
            .paths
            .iter()
            .enumerate()
            .map(|(nth, (&(side, _), path))| ((side, path.as_str()), nth));
        Files {
            numbers: numbers.collect(),
            page_index,
        }
    }

    pub fn range(
        &self,
        side: Side,
        site: &Site,
        lines: std::ops::RangeInclusive<u32>,
    ) -> Option<Range> {
        Some(Range(
            *self.numbers.get(&(side, &*site.path))?,
            site.line,
            *lines.start(),
            *lines.end(),
        ))
    }

    pub fn row(&self, side: Side, site: &Site, remark: &str) -> Option<Row> {
        Some(Row(
            *self.numbers.get(&(side, &*site.path))?,
            site.line,
            visible(remark),
        ))
    }

    /// The whole of what is declared at a site.
    pub fn home(&self, side: Side, site: &Site, name: &str) -> Option<Range> {
        let namesakes = self
            .page_index
            .symbols
            .iter()
            .filter(|symbol| *symbol.name == *name);
        let mut homes =
            namesakes.flat_map(|symbol| symbol.definitions.iter().chain(&symbol.declarations));
        let is_there = |home: &&Home| {
            home.line.number == site.line
                && self
                    .page_index
                    .paths
                    .get(&(side, home.line.file))
                    .is_some_and(|path| **path == *site.path)
        };
        self.range(
            side,
            site,
            homes
                .find(is_there)
                .map_or(site.line..=site.line, |home| home.extent.clone()),
        )
    }
}

pub fn files(page_index: &PageIndex) -> Vec<File> {
    let file = |(&(side, file), path): (_, &String)| {
        let lines = page_index.lines.range(
            Line {
                side,
                file,
                number: 0,
            }..=Line {
                side,
                file,
                number: u32::MAX,
            },
        );
        File {
            path: visible(path),
            old: side == Side::Old,
            length: page_index
                .lengths
                .get(&(side, file))
                .copied()
                .unwrap_or(u32::MAX),
            lines: lines
                .map(|(line, code)| (line.number, pieces(code)))
                .collect(),
        }
    };
    page_index.paths.iter().map(file).collect()
}

fn pieces(code: &Code) -> Vec<Piece> {
    let text = |range: std::ops::Range<usize>| visible(&code.text[range].to_str_lossy());
    let (end, mut from, mut pieces) = (code.text.len().min(MOST_BYTES), 0, Vec::new());
    for link in code.links.iter().filter(|link| link.columns.end <= end) {
        let role = match link.role {
            Role::Reference => 0,
            Role::Declaration => 1,
            Role::Definition => 2,
        };
        pieces.extend(
            (from < link.columns.start).then(|| Piece::Text(text(from..link.columns.start))),
        );
        pieces.push(Piece::Name(
            text(link.columns.clone()),
            role,
            link.symbols.clone(),
        ));
        from = link.columns.end;
    }
    pieces.extend((from < end).then(|| Piece::Text(text(from..end))));
    pieces.extend(
        (end < code.text.len())
            .then(|| Piece::Text(format!("… ({} more bytes)", code.text.len() - end))),
    );
    pieces
}

pub fn symbols(page_index: &PageIndex) -> Vec<SymbolRecord> {
    let numbers: FxHashMap<_, usize> = page_index
        .paths
        .keys()
        .enumerate()
        .map(|(nth, &file)| (file, nth))
        .collect();
    let number = |line: &Line| numbers.get(&(line.side, line.file)).copied();
    let ranges = |homes: &[Home]| {
        let range = |Home { line, extent }: &Home| {
            Some(Range(
                number(line)?,
                line.number,
                *extent.start(),
                *extent.end(),
            ))
        };
        homes.iter().filter_map(range).collect_vec()
    };
    let rows = |rows: &[(Line, Name)]| {
        rows.iter()
            .filter_map(|(line, remark)| Some(Row(number(line)?, line.number, visible(remark))))
            .collect_vec()
    };
    let symbol = |symbol: &page_index::PageSymbol| SymbolRecord {
        name: visible(&symbol.name),
        kind: symbol.kind.word(),
        unreferenced: symbol.is_unreferenced(),
        definitions: ranges(&symbol.definitions),
        declarations: ranges(&symbol.declarations),
        references: rows(&symbol.references),
        count: symbol.reference_count,
        unsure: symbol.unsure,
        bases: rows(&symbol.bases),
        heirs: rows(&symbol.heirs),
    };
    page_index.symbols.iter().map(symbol).collect()
}
