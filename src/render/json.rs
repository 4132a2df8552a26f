//! The JSON documents. They have types of their own, so that no refactoring changes them by accident.

use serde::Serialize;

use crate::compare::{self, Change, Comparison, NEW, OLD, SiteChange};
use crate::index::{Site, Skipped};
use crate::lang::Kind;
use crate::resolve::Certainty;

const VERSION: u32 = 1;

#[derive(Serialize)]
struct Document<'r, T> {
    version: u32,
    #[serde(flatten)]
    report: T,
    skipped: &'r [Skipped],
}

pub(super) fn document(report: impl Serialize, skipped: &[Skipped]) -> String {
    let text = serde_json::to_string_pretty(&Document { version: VERSION, report, skipped })
        .expect("reports have only string keys");
    escape_unsafe(text) + "\n"
}

/// JSON allows raw characters that a terminal would act on. They occur only inside strings.
pub(super) fn escape_unsafe(text: String) -> String {
    let needs_escape = |character: char| character >= '\x7f' && super::terminal::is_unsafe(character);
    if text.is_ascii() && !text.contains('\x7f') {
        return text;
    }
    text.chars()
        .map(
            |character| {
                if needs_escape(character) { format!("\\u{:04x}", u32::from(character)) } else { character.to_string() }
            },
        )
        .collect()
}

pub(super) fn is_false(flag: &bool) -> bool {
    !flag
}

#[derive(Serialize)]
struct Diff<'r> {
    symbols: Vec<Symbol<'r>>,
}

#[derive(Serialize)]
struct Symbol<'r> {
    name: &'r str,
    #[serde(skip_serializing_if = "Option::is_none")]
    old_name: Option<&'r str>,
    kind: Option<Kind>,
    changes: &'r [Change],
    #[serde(skip_serializing_if = "is_false")]
    follows_rename: bool,
    #[serde(skip_serializing_if = "is_false")]
    generated: bool,
    #[serde(skip_serializing_if = "is_false")]
    external: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    references_updated: Option<usize>,
    definitions: Vec<Declaration<'r>>,
    declarations: Vec<Declaration<'r>>,
    references: Vec<Reference<'r>>,
}

#[derive(Serialize)]
struct Declaration<'r> {
    change: SiteChange,
    old: Option<&'r Site>,
    new: Option<&'r Site>,
    old_signature: Option<&'r str>,
    new_signature: Option<&'r str>,
}

#[derive(Serialize)]
struct Reference<'r> {
    change: SiteChange,
    old: Option<&'r Site>,
    new: Option<&'r Site>,
    within: Option<&'r str>,
    certainty: Certainty,
}

pub fn diff(comparison: &Comparison) -> String {
    document(
        Diff { symbols: comparison.symbols.iter().filter(|symbol| symbol.is_listed()).map(symbol).collect() },
        &comparison.skipped,
    )
}

fn symbol(symbol: &compare::SymbolChange) -> Symbol<'_> {
    let sites = |definitions: bool| {
        symbol.sites.iter().filter(|pair| pair.is_definition == definitions).filter_map(declaration).collect()
    };
    Symbol {
        name: &symbol.name,
        old_name: symbol.old_name.as_deref().filter(|_| symbol.has(Change::Renamed)),
        kind: symbol.kind,
        changes: &symbol.changes,
        follows_rename: symbol.follows_rename,
        generated: symbol.generated,
        external: symbol.kind.is_none(),
        references_updated: Some(symbol.updated.len()).filter(|_| symbol.has(Change::Renamed)),
        definitions: sites(true),
        declarations: sites(false),
        references: symbol.references.iter().map(reference).collect(),
    }
}

fn declaration(pair: &compare::SitePair) -> Option<Declaration<'_>> {
    let [old, new] = [OLD, NEW].map(|side| pair.versions[side].as_ref().map(|version| &version.site));
    let [old_signature, new_signature] =
        [OLD, NEW].map(|side| pair.versions[side].as_ref().map(|version| version.signature.as_str()));
    Some(Declaration { change: pair.change?, old, new, old_signature, new_signature })
}

fn reference(reference: &compare::ReferenceChange) -> Reference<'_> {
    let [old, new] = [OLD, NEW].map(|side| reference.mentions[side].as_ref().map(|mention| &mention.site));
    Reference {
        change: reference.change,
        old,
        new,
        within: reference.latest().within.as_deref(),
        certainty: reference.certainty,
    }
}
