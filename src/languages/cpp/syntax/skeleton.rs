//! The cheapest tier of facts: where a file's declarations lie, and which names they may declare.

use std::hash::Hash;

use serde::{Deserialize, Serialize};

use super::keywords::{Dialect, is_macro_shaped};
use crate::model::{Holds, Interned, Item, ItemId, Problem, Span};

/// The name under which using-directives are listed, so that a lookup can find them like any other.
pub const USING_NAMESPACE: &str = "using namespace";

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Skeleton {
    pub dialect: Dialect,
    /// In source order; a container comes before what it holds.
    pub items: Vec<SkeletonItem>,
    /// The names that each item may declare, in the order of the items.
    pub names: Vec<(Interned, ItemId)>,
    pub includes: Vec<Include>,
    /// The directives outside declarations that are no include, and neither define nor undefine a
    /// symbol.
    pub directives: Vec<Span>,
    /// By where they start.
    pub branches: Vec<Branch>,
    pub problems: Vec<Problem>,
    /// A guard or `#pragma once` keeps it from being included twice.
    pub is_guarded: bool,
}

/// An `Item`, with all that can be told of it without parsing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SkeletonItem {
    pub kind: ItemKind,
    pub parent: Option<ItemId>,
    /// One past the last item inside this one.
    pub end: ItemId,
    pub span: Span,
    /// What lies between the braces of a container, a function or an initialiser.
    pub body: Option<Span>,
    /// The name of a container or a macro, or of the macro that an item is or is named by. Empty
    /// for others.
    pub name: Interned,
    pub access: Access,
    /// Names declared inside are visible outside, as those of an unscoped enum are.
    pub transparent: bool,
    /// What it declares may belong to the enclosing namespace, as a friend does.
    pub escapes: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ItemKind {
    Namespace {
        inline: bool,
    },
    /// `extern "C" { }` or `export { }`.
    Block {
        extern_c: bool,
    },
    Record,
    Enum,
    Enumerator,
    Declaration,
    Macro {
        guard: bool,
    },
    Undef,
    /// A macro use that may stand for declarations. A prefix may instead decorate the next item.
    MacroUse {
        prefix: bool,
    },
    /// A `}` whose `{` is in a macro.
    Close,
    /// An `#if` or another directive that can only name macros.
    Condition,
    /// Code that declares nothing, such as a `static_assert`.
    Words,
}

impl SkeletonItem {
    /// A public item at the top of a file, with nothing inside it.
    pub(super) fn new(id: ItemId, kind: ItemKind, span: Span) -> SkeletonItem {
        let (parent, body, name, transparent, escapes) = Default::default();
        SkeletonItem {
            kind,
            parent,
            end: id + 1,
            span,
            body,
            name,
            access: Access::Public,
            transparent,
            escapes,
        }
    }

    /// The item's span, or the two spans on either side of its body.
    pub fn pieces(&self, without_body: bool) -> impl Iterator<Item = Span> + use<> {
        let gap = self
            .body
            .filter(|_| without_body)
            .unwrap_or(Span::new(self.span.end, self.span.end));
        [
            Span::new(self.span.start, gap.start),
            Span::new(gap.end, self.span.end),
        ]
        .into_iter()
        .filter(|span| !span.is_empty())
    }

    /// As the stages that know no language see it.
    pub fn as_item(&self) -> Item {
        let holds = match self.kind {
            ItemKind::Record | ItemKind::Enum => Holds::Members,
            ItemKind::Namespace { .. } | ItemKind::Block { .. } => Holds::Declarations,
            _ => Holds::Nothing,
        };
        let has_body = self.kind == ItemKind::Declaration || self.kind.is_container();
        Item {
            span: self.span,
            body: self.body.filter(|_| has_body),
            holds,
            end: self.end,
        }
    }

    pub fn is_namespace_named_like_macro(&self) -> bool {
        matches!(self.kind, ItemKind::Namespace { .. }) && is_macro_shaped(self.name.as_bytes())
    }

    /// True for a macro use, and for `NAME(list, add)(int x) { }`, whose name a macro makes.
    pub fn may_expand(&self) -> bool {
        matches!(self.kind, ItemKind::MacroUse { .. })
            || (self.kind == ItemKind::Declaration && !self.name.is_empty())
    }
}

impl ItemKind {
    pub fn is_container(self) -> bool {
        matches!(
            self,
            Self::Namespace { .. } | Self::Block { .. } | Self::Record | Self::Enum
        )
    }

    pub fn is_directive(self) -> bool {
        matches!(self, Self::Macro { .. } | Self::Undef | Self::Condition)
    }

    /// True if it stands for one of the skeleton's `directives`.
    pub fn is_listed_directive(self) -> bool {
        matches!(self, Self::Condition | Self::Macro { guard: true })
    }

    pub fn is_type(self) -> bool {
        matches!(self, Self::Record | Self::Enum)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Access {
    Public,
    Protected,
    Private,
}

impl Access {
    pub fn word(self) -> &'static str {
        match self {
            Access::Public => "public",
            Access::Protected => "protected",
            Access::Private => "private",
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Include {
    pub path: String,
    pub angled: bool,
    pub at: u32,
    /// The container that it stands in.
    pub parent: Option<ItemId>,
    /// `None` if it stands inside a function or an initialiser.
    pub context: Option<Context>,
}

/// One branch of an `#if`. An include guard is none.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Branch {
    pub span: Span,
    /// The directive that opens it.
    pub head: Span,
    /// From the `#if` to the `#endif`.
    pub group: Span,
    /// The branch that it lies in.
    pub outer: Option<u32>,
}

impl Skeleton {
    pub fn item(&self, id: ItemId) -> &SkeletonItem {
        &self.items[id as usize]
    }

    pub fn ids(&self) -> std::ops::Range<ItemId> {
        0..self.items.len() as ItemId
    }

    /// Where its last item ends.
    pub fn length(&self) -> u32 {
        self.items.last().map_or(0, |last| last.span.end)
    }

    /// The names that a range of items may declare.
    pub fn names_in(&self, items: std::ops::Range<ItemId>) -> &[(Interned, ItemId)] {
        let from = |id| self.names.partition_point(|&(_, item)| item < id);
        &self.names[from(items.start)..from(items.end)]
    }

    /// The containers around an item, innermost first.
    pub fn ancestors(&self, id: ItemId) -> impl Iterator<Item = ItemId> {
        std::iter::successors(self.item(id).parent, |&parent| self.item(parent).parent)
    }

    /// The `#if` branches around an offset.
    pub fn branches_at(&self, offset: u32) -> impl Iterator<Item = &Branch> {
        let latest = self.branches[..self
            .branches
            .partition_point(|branch| branch.span.start <= offset)]
            .last();
        let outwards = std::iter::successors(latest, |branch| {
            branch.outer.map(|outer| &self.branches[outer as usize])
        });
        outwards.filter(move |branch| branch.span.contains(offset))
    }

    /// True if only some builds see an offset.
    pub fn is_conditional(&self, offset: u32) -> bool {
        self.branches_at(offset).next().is_some()
    }

    pub fn starts_branch_in(&self, span: Span) -> bool {
        let next = self.branches.get(
            self.branches
                .partition_point(|branch| branch.span.start < span.start),
        );
        next.is_some_and(|branch| span.contains(branch.span.start))
    }

    /// True if the offsets lie in different branches of one `#if`, so no build sees both.
    pub fn are_exclusive(&self, one: u32, other: u32) -> bool {
        self.branches_at(one)
            .any(|branch| branch.group.contains(other) && !branch.span.contains(other))
    }

    /// True if every build that sees `one` also sees `other`.
    pub fn implies(&self, one: u32, other: u32) -> bool {
        self.branches_at(other)
            .all(|branch| branch.span.contains(one))
    }
}

/// What a declaration stands in, which decides what its shape means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Context {
    File,
    Namespace,
    Record(Interned, Access),
    Enum,
}

impl Context {
    pub(super) fn class(self) -> Option<Interned> {
        match self {
            Context::Record(name, _) => Some(name),
            _ => None,
        }
    }
}
