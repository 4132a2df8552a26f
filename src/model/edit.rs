//! What differs inside a symbol, and why.

use std::sync::Arc;

use serde::Serialize;

use super::interned::Interned;
use super::name::Name;
use super::sides::{Side, Sides};
use super::symbol::SymbolId;

/// What a reviewer is told of a symbol besides its change words.
#[derive(Default)]
pub struct Details {
    /// Without the statements that only went from one function to another.
    pub edits: Vec<Edit>,
    /// The functions that an added one was extracted from, or that a removed one was inlined into.
    pub peers: Vec<Peer>,
    /// It has peers, or is one.
    pub has_transfer: bool,
    pub renamed_locals: Vec<Sides<Interned>>,
    /// `None` unless every difference is mechanical.
    pub kind: Option<EditKind>,
}

pub struct Peer {
    pub name: Name,
    pub ids: Sides<Option<SymbolId>>,
}

/// One statement that came, went or was rewritten.
pub struct Edit {
    /// Those of its lines that differ.
    pub lines: Sides<Vec<CodeLine>>,
    /// Its first line, if that is the same on both sides.
    pub opening: Option<CodeLine>,
    /// For one that came or went in a symbol that stays, the lines before and after it.
    pub neighbours: [Option<CodeLine>; 2],
    /// It is a signature, with nothing of a body.
    pub is_head: bool,
    /// The tokens that differ, once renames are allowed for.
    pub replacements: Vec<Replacement>,
    /// `None` unless it is mechanical.
    pub kind: Option<EditKind>,
    /// The function whose new signature it follows.
    pub callee: Option<Name>,
}

#[derive(Clone, PartialEq)]
pub struct CodeLine {
    pub path: Arc<str>,
    pub number: u32,
    pub text: String,
}

/// Some tokens in place of others. Either may be none.
pub type Replacement = Sides<Vec<Interned>>;

/// A mechanical edit. Where several kinds meet, the last of them speaks for all.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum EditKind {
    /// It has the new names of renamed symbols.
    FollowsRename,
    /// Locals or parameters have other names.
    RenamesLocals,
    /// Calls differ in just the arguments whose parameters changed.
    FollowsSignature,
    /// It makes only replacements that the change makes in many places.
    Replacement,
}

impl Edit {
    /// The new side, unless it has no line there.
    pub fn side(&self) -> Side {
        if self.lines.new.is_empty() {
            Side::Old
        } else {
            Side::New
        }
    }

    pub fn line_count(&self) -> usize {
        self.lines.old.len() + self.lines.new.len() + usize::from(self.opening.is_some())
    }
}
