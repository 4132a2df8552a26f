//! One language's view of one snapshot.

use std::any::Any;
use std::ops::Deref;

use crate::git::Pathspecs;
use crate::model::{
    ComparedItem, FileId, Filter, Interned, Item, ItemId, Occurrences, Problem, Span, Symbol,
    Token, Words,
};
use crate::snapshot::Snapshot;

/// It works out only what it is asked. A file that cannot be read has no items and no tokens.
pub trait Program: Any + Send + Sync {
    fn snapshot(&self) -> &Snapshot;

    /// In the order of their ids.
    fn items(&self, file: FileId) -> Vec<Item>;

    fn tokens(&self, file: FileId, span: Span) -> Vec<Token<'_>>;

    /// The tokens of a span, statement by statement.
    fn statements(&self, file: FileId, span: Span) -> Vec<Vec<Token<'_>>>;

    /// How many blocks a statement stands in, for a language that shows that by indentation alone.
    fn depth_at(&self, _: FileId, _at: u32) -> usize {
        0
    }

    /// The items that a comparison looks at. Nothing is parsed for this.
    fn compared_items(&self, file: FileId) -> Vec<ComparedItem>;

    /// Equal for two items that differ only in what a reviewer need not see, such as white space.
    fn token_hash(&self, file: FileId, item: ItemId) -> u64;

    /// What some items declare and use, with every name resolved. One for each item of the filter.
    fn occurrences(&self, file: FileId, filter: &Filter) -> Vec<Occurrences>;

    /// Whether a file sees each of some symbols of another snapshot.
    fn has_symbols(&self, file: FileId, symbols: &[&Symbol]) -> Vec<bool>;

    /// All that is not understood in a file, given the problems `met` in its occurrences.
    fn problems(&self, file: FileId, met: &[Problem]) -> Vec<Problem>;

    /// What each stage makes of a file, for whoever debugs the language.
    fn stages(&self, file: FileId) -> Vec<(&'static str, String)>;

    fn imports(&self, _: FileId) -> Vec<Import<'_>> {
        Vec::new()
    }

    /// True if a file can use the names of another, through any number of imports.
    fn sees(&self, file: FileId, other: FileId) -> bool {
        file == other
    }

    /// The words that a file imports under other words, each with that other.
    fn aliases(&self, _: FileId) -> &[(Interned, Interned)] {
        &[]
    }

    /// The files whose declarations depend on how this one imports them.
    fn tables(&self, _: FileId) -> Vec<FileId> {
        Vec::new()
    }

    /// The lines outside declarations that steer a build, and are no imports.
    fn directives(&self, _: FileId) -> &[Span] {
        &[]
    }

    /// The first of the items just before this one that only decorate it, or else the item itself.
    fn first_decoration(&self, _: FileId, item: ItemId) -> ItemId {
        item
    }

    /// False if an item only uses the words. It saves resolving the item.
    fn may_declare(&self, _: FileId, _: ItemId, _: &dyn Fn(&str) -> bool) -> bool {
        true
    }

    /// `None` unless the item defines a macro.
    fn macro_defined_by(&self, _: FileId, _: ItemId) -> Option<MacroDefinition> {
        None
    }

    /// True if the item is a macro use that may stand for declarations.
    fn is_macro_use(&self, _: FileId, _: ItemId) -> bool {
        false
    }

    /// The files that users of the library see: those that are `named`, or else by convention.
    fn public_files(&self, _named: Option<Pathspecs>, _excluded: Option<Pathspecs>) -> Vec<FileId> {
        Vec::new()
    }

    /// Reads some files and all that they import, on all cores.
    fn preload(&self, _: &[FileId]) {}

    /// As `preload`, for files whose occurrences will be asked for.
    fn prepare(&self, _: &[FileId]) {}

    /// Notes what `survey` will need of some files.
    fn prepare_survey(&self, _: &[FileId]) {}

    /// Learns what only all files together can say. Ids may then tell more namesakes apart.
    fn survey(&self) {}

    /// A hash of all that a file's occurrences depend on besides its own text. `None` if that is not
    /// known, as before the `survey`.
    fn surroundings(&self, _: FileId) -> Option<u64> {
        None
    }

    /// About how much work a file's occurrences are.
    fn weight(&self, _: FileId) -> u32 {
        0
    }

    /// Frees what was parsed of a file that is unlikely to be asked for again.
    fn finish_with(&self, _: FileId) {}
}

pub struct Import<'p> {
    /// As it is written.
    pub path: &'p str,
    pub at: u32,
    /// The files that it may mean. None if it is outside the snapshot.
    pub targets: &'p [FileId],
}

pub struct MacroDefinition {
    pub name: Interned,
    /// It joins words to make new ones.
    pub pastes: bool,
    /// It is only another name for something, so a use of it is a use of that too.
    pub forwards: bool,
}

impl dyn Program {
    /// For a language that is handed back a program that it opened.
    pub fn downcast<P: Program>(&self) -> &P {
        (self as &dyn Any)
            .downcast_ref()
            .expect("a language gets only its own programs")
    }

    /// The items in whose own text one of the words stands, or an alias of it.
    pub fn items_with(&self, file: FileId, words: &Words) -> Vec<ItemId> {
        let Ok(text) = self.text(file) else {
            return Vec::new();
        };
        let mut items = words.items_in(text.bytes(), self.items(file));
        for &(_, alias) in self
            .aliases(file)
            .iter()
            .filter(|(word, _)| words.has(*word))
        {
            items.extend(Words::new([alias]).items_in(text.bytes(), self.items(file)));
            items.sort_unstable();
            items.dedup();
        }
        items
    }
}

impl Deref for dyn Program {
    type Target = Snapshot;

    fn deref(&self) -> &Snapshot {
        self.snapshot()
    }
}
