//! The one question that all views ask of a language: what do these items declare and use?

use std::sync::Arc;

use smallvec::SmallVec;

use super::description::Description;
use super::file::{FileId, FileType, Problem, Site};
use super::interned::Interned;
use super::item::ItemId;
use super::name::Name;
use super::role::ReferenceRole;
use super::symbol::{Symbol, SymbolId};
use super::text::Span;
use super::words::Words;

/// Which occurrences of one file are wanted.
pub struct Filter<'f> {
    pub items: Vec<(ItemId, Depth<'f>)>,
    /// Picks the references and the locals. What the items declare outside functions is always
    /// told.
    pub word: &'f dyn Fn(Interned) -> bool,
    pub with_references: bool,
    pub with_locals: bool,
    /// Calls that spell no name are told too, such as those of destructors.
    pub with_unnamed: bool,
    pub detail: Detail,
}

/// How much of an item must be read. A language may read more.
#[derive(Clone, Copy)]
pub enum Depth<'f> {
    /// Not the body of a function.
    Outline,
    Whole,
    /// Enough for the references in some sorted spans. Only those are told.
    Spans(&'f [Span]),
    /// Enough for the references by some words. Only those are told.
    Words(&'f Words),
}

/// What is worked out besides the meaning of each name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Names,
    /// Bases and overridden methods, where functions are stored, and how unresolved names are written.
    Relatives,
    /// Each declaration's `Description`. The references in what decorates an item count as its own.
    Description,
    /// What bears on whether a symbol is in use.
    Usage,
    /// Each declaration's `Exposure`, which `Usage` leaves out for locals.
    Exposure,
}

impl<'f> Filter<'f> {
    /// All that some items declare and use.
    pub fn new(
        items: impl IntoIterator<Item = ItemId>,
        depth: Depth<'f>,
        detail: Detail,
    ) -> Filter<'f> {
        Filter {
            items: items.into_iter().map(|item| (item, depth)).collect(),
            word: &|_| true,
            with_references: true,
            with_locals: true,
            with_unnamed: false,
            detail,
        }
    }

    pub fn wants_declaration(&self, word: Interned, is_local: bool) -> bool {
        !is_local || (self.with_locals && (self.word)(word))
    }

    pub fn wants_reference(&self, word: Interned) -> bool {
        self.with_references && (self.word)(word)
    }
}

/// What one item declares and uses, without the items inside it. Both lists are in the order of the
/// source.
#[derive(Default)]
pub struct Occurrences {
    pub item: ItemId,
    pub declarations: Vec<Declaration>,
    pub references: Vec<Reference>,
    pub problem: Option<Problem>,
    /// The type that it stands in, if it declares nothing itself.
    pub container: Option<Arc<Symbol>>,
    /// Its name, if it is a macro.
    pub generator: Option<Interned>,
    pub hidden: HiddenUses,
}

pub struct Declaration {
    pub symbol: Arc<Symbol>,
    /// What it does not share with the other declarators of its item.
    pub own: Span,
    /// It stands outside its owner, and names it.
    pub is_qualified: bool,
    /// The classes that it derives from, or the methods that it overrides, each with its site.
    pub bases: Vec<(Arc<Symbol>, Site)>,
    pub description: Option<Box<Description>>,
    pub exposure: Exposure,
}

#[derive(Default)]
pub struct Reference {
    pub word: Interned,
    pub at: u32,
    /// One symbol, the candidates, or none.
    pub targets: SmallVec<[Arc<Symbol>; 1]>,
    pub certainty: Certainty,
    pub role: ReferenceRole,
    /// It is a call that spells no name, so `word` is not what stands at `at`.
    pub is_unnamed: bool,
    /// The field or variable that a function is put into. Only for `Detail::Relatives`.
    pub stored_in: Option<Arc<Symbol>>,
    /// No scope of the snapshot that could hold it does.
    pub is_absent: bool,
    pub could_be: CouldBe,
    pub route: Route,
    /// With the qualifiers that stand before it, if it has no target.
    pub written: Option<Name>,
    /// It is known to be a namespace, though perhaps of no file of the snapshot.
    pub is_namespace: bool,
    /// How many conditions a build must meet to see it.
    pub conditions: usize,
}

/// How sure an answer is, as reports put it.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    serde::Serialize,
    serde::Deserialize,
    schemars::JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Certainty {
    Resolved,
    Candidates,
    Outside,
    #[default]
    Unknown,
}

/// What a reference with no target could still mean.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum CouldBe {
    #[default]
    Nothing,
    /// It follows an object of unknown type.
    Member,
    /// No declaration is in sight, but one may be in a header that was not found.
    Global,
    /// A type that the file only names, and another defines.
    Tag,
    Anything,
}

impl CouldBe {
    /// True if such a reference in a file may mean a symbol of its word.
    pub fn allows(self, symbol: &Symbol, file: FileId, file_type: Option<&FileType>) -> bool {
        let is_header = file_type.is_none_or(|own| own.is_header);
        let is_in_reach = !symbol.is_file_local || file == symbol.file;
        !symbol.is_local
            && file_type.is_none_or(|own| own.language == symbol.language)
            && match self {
                CouldBe::Nothing => false,
                CouldBe::Member => symbol.is_member && (is_header || is_in_reach),
                CouldBe::Global => !symbol.is_member && is_in_reach,
                CouldBe::Tag => symbol.kind.is_tag(),
                CouldBe::Anything => is_header || is_in_reach,
            }
    }
}

/// How a reference reaches its symbol.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Route {
    #[default]
    Alone,
    Object,
    Qualifier,
}

/// What an occurrence is to its symbol.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Definition,
    Declaration,
    Reference,
}

impl Role {
    pub fn of(declared: &Symbol) -> Role {
        if declared.is_definition {
            Role::Definition
        } else {
            Role::Declaration
        }
    }
}

/// Who may use a declaration, besides the references that name it.
#[derive(Default)]
pub struct Exposure {
    /// The language, a library or the linker uses it.
    pub needs_no_reference: bool,
    /// It would be public, if its file were.
    pub is_offered: bool,
    /// It is public in any file.
    pub is_exported: bool,
    /// Removing it would move or renumber its neighbours, on which other code may rely.
    pub holds_a_place: bool,
    /// The class of a public method.
    pub class: Option<SymbolId>,
}

/// What an item uses without naming it.
#[derive(Default)]
pub struct HiddenUses {
    /// The classes around the members that it uses.
    pub owners: Vec<Arc<Symbol>>,
    /// The classes that it hands to templates outside the snapshot, which may call any public
    /// method.
    pub lent: Vec<SymbolId>,
    /// The words of its strings, if code can look a name up by one.
    pub words: Vec<Interned>,
    /// The words that it pastes before and after others.
    pub prefixes: Vec<Interned>,
    pub suffixes: Vec<Interned>,
}

impl Occurrences {
    /// The declaration outside function bodies that an offset stands in.
    pub fn holder(&self, at: u32) -> Option<&Arc<Symbol>> {
        let mut written = self
            .declarations
            .iter()
            .filter(|one| !one.symbol.is_local && !one.symbol.is_generated);
        let own = written
            .clone()
            .find(|one| one.own.contains(at))
            .or_else(|| written.next());
        own.map(|one| &one.symbol).or(self.container.as_ref())
    }

    pub fn name_of_holder(&self, at: u32) -> Option<Name> {
        Some(self.holder(at)?.name.clone())
    }
}
