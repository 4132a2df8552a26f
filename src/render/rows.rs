//! The occurrences of `index`, one a line.

use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;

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
    targets: Vec<SymbolId>,
    certainty: Certainty,
}

fn role(is_definition: bool) -> &'static str {
    if is_definition { "definition" } else { "declaration" }
}

pub fn json_line(row: &Row) -> String {
    let (path, line, column) = (&*row.site.path, row.site.line, row.site.column);
    let occurrence = match row.role {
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
            targets: targets.iter().map(|&(id, _)| id).collect(),
            certainty,
        }),
    };
    super::json::escape_unsafe(serde_json::to_string(&occurrence).expect("rows have only string keys")) + "\n"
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
