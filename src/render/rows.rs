//! The occurrences of `index`, one a line.

use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;

use super::json::escape_unsafe;
use super::terminal::*;
use crate::lang::Kind;
use crate::query::{Role, Row};
use crate::resolve::{Certainty, SymbolId};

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
    targets: &'r [(SymbolId, &'r str)],
    certainty: Certainty,
}

fn ids<S: serde::Serializer>(targets: &[(SymbolId, &str)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(targets.iter().map(|(id, _)| id))
}

fn role(is_definition: bool) -> &'static str {
    if is_definition { "definition" } else { "declaration" }
}

/// Rows of JSON, in pieces small enough for their memory to be used again.
#[derive(Default)]
pub struct JsonLines(Vec<Vec<u8>>);

const PIECE_BYTES: usize = 32 << 10;

impl JsonLines {
    pub fn add(&mut self, row: &Row) {
        let mut piece =
            self.0.pop_if(|piece| piece.len() < PIECE_BYTES * 7 / 8).unwrap_or_else(|| Vec::with_capacity(PIECE_BYTES));
        serde_json::to_writer(&mut piece, &occurrence(row)).expect("rows have only string keys");
        piece.push(b'\n');
        self.0.push(piece);
    }

    pub fn finish(self) -> Vec<String> {
        self.0.into_iter().map(|piece| escape_unsafe(String::from_utf8(piece).expect("JSON is UTF-8"))).collect()
    }
}

fn occurrence<'r>(row: &'r Row) -> Occurrence<'r> {
    let (path, line, column) = (&*row.site.path, row.site.line, row.site.column);
    match row.role {
        Role::Declared { is_definition, symbol, name, kind, local, generated } => Occurrence::Declared(Declared {
            role: role(is_definition),
            path,
            line,
            column,
            symbol,
            name,
            kind,
            local,
            generated,
        }),
        Role::Reference { text, ref targets, certainty } => Occurrence::Reference(Reference {
            role: "reference",
            path,
            line,
            column,
            text: text.as_str(),
            targets,
            certainty,
        }),
    }
}

pub fn print(terminal: &mut Terminal, row: &Row) {
    let line = Line::of(format!("{}:{}: ", position(&row.site), row.site.column), DIM);
    terminal.line(match &row.role {
        Role::Declared { is_definition, name, kind, .. } => {
            line.add(role(*is_definition), GREEN).plain(format!(" {} ", kind.word())).add(name, BOLD)
        }
        Role::Reference { text, targets, certainty } => {
            let line = line.add("reference ", CYAN).add(text, BOLD).plain(" → ");
            match certainty {
                Certainty::Resolved => line.plain(targets[0].1),
                Certainty::Candidates => line
                    .add(format!("one of {}: ", targets.len()), YELLOW)
                    .plain(targets.iter().map(|&(_, name)| name).unique().join(", ")),
                Certainty::Outside => line.add("outside the snapshot", DIM),
                Certainty::Unknown => line.add("unknown", YELLOW),
            }
        }
    });
}
