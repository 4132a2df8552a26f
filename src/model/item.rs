//! An item is one declaration outside function bodies: the unit of parsing and of comparing.

use rustc_hash::FxHashMap;

use super::file::{FileId, FilePair};
use super::sides::Sides;
use super::text::Span;

/// An item's place among those of its file. A container comes before what it holds.
pub type ItemId = u32;

#[derive(Clone, Copy, Debug)]
pub struct Item {
    pub span: Span,
    /// What lies between the braces of a container, a function or an initialiser.
    pub body: Option<Span>,
    pub holds: Holds,
    /// One past the last item inside this one.
    pub end: ItemId,
}

/// Whether an item has other items in its body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    Nothing,
    /// It is a type, and they are its members.
    Members,
    /// It only groups them, as a namespace does.
    Declarations,
}

impl Item {
    /// Its span, or the spans on either side of its body.
    pub fn head(self) -> impl Iterator<Item = Span> {
        let gap = self.body.unwrap_or(Span::new(self.span.end, self.span.end));
        [
            Span::new(self.span.start, gap.start),
            Span::new(gap.end, self.span.end),
        ]
        .into_iter()
        .filter(|span| !span.is_empty())
    }

    /// Its text without the items inside it.
    pub fn own_spans(self) -> impl Iterator<Item = Span> {
        Item {
            body: self.body.filter(|_| self.holds != Holds::Nothing),
            ..self
        }
        .head()
    }
}

/// An item as it is compared with those of another version of its file.
pub struct ComparedItem {
    pub id: ItemId,
    /// A hash of the namespace and the classes that it stands in.
    pub scope: u64,
    /// Equal if it is the same byte for byte.
    pub hash: u64,
    pub declares: bool,
    /// It declares nothing, is no part of a class, and is not among its file's directives.
    pub is_nameless: bool,
}

/// An item that has no equal in the same place on the other side.
#[derive(Clone, Copy)]
pub struct ChangedItem {
    pub file: FileId,
    pub item: ItemId,
    /// A hash of the namespace and the classes that it stands in.
    pub scope: u64,
    /// How many settled items come before it. Two items with the same number stand in the same gap.
    pub gap: usize,
    /// It declares nothing, is no part of a class, and is not among its file's directives.
    pub is_nameless: bool,
}

pub struct Sifted {
    pub pair: FilePair,
    pub open: Sides<Vec<ChangedItem>>,
    /// The scope and the old and new place of each declaring item that stayed.
    pub settled: Vec<(u64, Sides<ItemId>)>,
}

/// The sorted spans that matter in each function of one side that need not be read whole.
pub type Focus = FxHashMap<(FileId, ItemId), Vec<Span>>;
