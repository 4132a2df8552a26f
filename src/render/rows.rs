//! The occurrences of `index`, one a line.

use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;
use smallvec::SmallVec;

use super::document::escape_unsafe;
use super::terminal::{BOLD, CYAN, DIM, GREEN, Line, Terminal, YELLOW, position};
use crate::model::{Certainty, Kind, ReferenceRole, Site, SymbolId};
use crate::query::listing::{Listing, Row, RowRole};

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Occurrence<'r> {
    Declared(Declared<'r>),
    Reference(Reference<'r>),
}

#[derive(Serialize, JsonSchema)]
pub struct Declared<'r> {
    #[schemars(extend("enum" = [role(true), role(false)]))]
    role: &'static str,
    path: &'r str,
    line: u32,
    column: u32,
    #[schemars(with = "String")]
    symbol: SymbolId,
    name: &'r str,
    kind: Kind,
    local: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    generated: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Reference<'r> {
    #[schemars(extend("const" = "reference"))]
    role: &'static str,
    path: &'r str,
    line: u32,
    column: u32,
    text: &'r str,
    #[schemars(with = "Vec<String>")]
    #[serde(serialize_with = "ids")]
    targets: Targets,
    certainty: Certainty,
    /// What it does with its target, if it has one.
    #[serde(rename = "use", skip_serializing_if = "Option::is_none")]
    use_: Option<ReferenceRole>,
}

type Targets = SmallVec<[SymbolId; 2]>;

fn ids<S: serde::Serializer>(targets: &Targets, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(targets)
}

fn role(is_definition: bool) -> &'static str {
    if is_definition {
        "definition"
    } else {
        "declaration"
    }
}

/// Rows are written in pieces small enough for their memory to be used again.
const PIECE_ROWS: usize = 256;

/// What a row of JSON mostly fits in.
const ROW_BYTES: usize = 224;

pub fn json_lines(path: &str, listing: &Listing) -> Vec<String> {
    let piece = |rows: &[Row]| {
        let mut piece = Vec::with_capacity(rows.len() * ROW_BYTES);
        for row in rows {
            serde_json::to_writer(&mut piece, &occurrence(path, listing, row))
                .expect("rows have only string keys");
            piece.push(b'\n');
        }
        escape_unsafe(String::from_utf8(piece).expect("JSON is UTF-8"))
    };
    listing.rows.chunks(PIECE_ROWS).map(piece).collect()
}

fn occurrence<'r>(path: &'r str, listing: &'r Listing, row: &Row) -> Occurrence<'r> {
    let Row { line, column, .. } = *row;
    match row.role {
        RowRole::Declared { symbol } => {
            let symbol = listing.symbol(symbol);
            Occurrence::Declared(Declared {
                role: role(symbol.is_definition),
                path,
                line,
                column,
                symbol: symbol.id,
                name: &symbol.name,
                kind: symbol.kind,
                local: symbol.is_local,
                generated: symbol.is_generated,
            })
        }
        RowRole::Reference {
            word,
            ref targets,
            certainty,
            role,
        } => Occurrence::Reference(Reference {
            role: "reference",
            path,
            line,
            column,
            text: word.as_str(),
            targets: listing.targets(targets).map(|target| target.id).collect(),
            certainty,
            use_: (!targets.is_empty()).then_some(role),
        }),
    }
}

pub fn print(terminal: &mut Terminal, path: &str, listing: &Listing) {
    let mut site = Site {
        path: path.into(),
        ..Site::default()
    };
    for row in &listing.rows {
        site.line = row.line;
        let start = Line::of(format!("{}:{}: ", position(&site), row.column), DIM);
        terminal.line(described(start, listing, &row.role));
    }
}

fn described(line: Line, listing: &Listing, row: &RowRole) -> Line {
    match *row {
        RowRole::Declared { symbol } => {
            let symbol = listing.symbol(symbol);
            line.add(role(symbol.is_definition), GREEN)
                .plain(format!(" {} ", symbol.kind.word()))
                .add(&symbol.name, BOLD)
        }
        RowRole::Reference {
            word,
            ref targets,
            certainty,
            ..
        } => {
            let line = line.add("reference ", CYAN).add(word, BOLD).plain(" → ");
            let names = listing.targets(targets).map(|target| &target.name);
            let names = names.unique().join(", ");
            match certainty {
                Certainty::Resolved => line.plain(names),
                Certainty::Candidates => line
                    .add(format!("one of {}: ", targets.len()), YELLOW)
                    .plain(names),
                Certainty::Outside => line.add("outside the snapshot", DIM),
                Certainty::Unknown => line.add("unknown", YELLOW),
            }
        }
    }
}
