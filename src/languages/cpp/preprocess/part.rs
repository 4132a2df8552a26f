//! A text that holds items: a file as written, or what one macro use in it expands to.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use crate::languages::cpp::syntax::{
    Context, Dialect, Expansion, Facts, ItemKind, SkeletonItem, Syntax,
};
use crate::model::{FileId, Interned, ItemId, Site, Span};

pub struct Part {
    pub file: FileId,
    pub facts: Arc<Facts>,
    /// C's rules hold. A header that merely could be C follows them only in a C project.
    pub is_c: bool,
    /// It is the built-in description of the standard library.
    pub is_builtin: bool,
    pub(super) path: Arc<str>,
    pub(super) origin: Option<Origin>,
    pub(super) placements: OnceLock<Vec<Placement>>,
    pub(super) expansions: BTreeMap<ItemId, OnceLock<Expanded>>,
}

/// The macro use that a part is an expansion of.
pub(super) struct Origin {
    pub written: Arc<Facts>,
    pub item: ItemId,
    /// Where the macro's name is.
    pub at: u32,
    /// For each token of an argument, its offset in the expansion and in the file.
    pub arguments: Vec<(u32, u32)>,
    /// For a row of a table, the `#include` that it is read at.
    pub host: Option<Host>,
}

/// Where an `#include` stands.
#[derive(Clone, Copy)]
pub struct Host {
    pub file: FileId,
    pub at: u32,
    pub parent: Option<ItemId>,
    /// `None` inside a function or an initialiser.
    pub context: Option<Context>,
    pub dialect: Dialect,
    pub is_c: bool,
}

impl Part {
    pub(super) fn written(
        file: FileId,
        path: Arc<str>,
        facts: Arc<Facts>,
        is_c: bool,
        is_builtin: bool,
    ) -> Part {
        let uses = facts
            .skeleton
            .ids()
            .filter(|&id| facts.skeleton.item(id).may_expand());
        let expansions = uses.map(|id| (id, OnceLock::new())).collect();
        Part {
            file,
            facts,
            is_c,
            is_builtin,
            path,
            origin: None,
            placements: OnceLock::new(),
            expansions,
        }
    }

    /// What an item expands to. `at` is where the name of its macro stands.
    pub(super) fn expanded(
        item: ItemRef,
        at: u32,
        expansion: Expansion,
        host: Option<Host>,
    ) -> Part {
        let part = item.part;
        let context = match host
            .and_then(|host| host.context)
            .unwrap_or(part.facts.context_of(item.id))
        {
            Context::File => Context::Namespace,
            context => context,
        };
        let dialect = host.map_or(part.facts.skeleton.dialect, |host| host.dialect);
        Part {
            file: part.file,
            facts: Arc::new(part.facts.of_expansion(expansion.text, dialect, context)),
            is_c: host.map_or(part.is_c, |host| host.is_c),
            is_builtin: part.is_builtin,
            path: part.path.clone(),
            origin: Some(Origin {
                written: part.facts.clone(),
                item: item.id,
                at,
                arguments: expansion.written,
                host,
            }),
            placements: OnceLock::new(),
            expansions: Default::default(),
        }
    }

    pub fn is_generated(&self) -> bool {
        self.origin.is_some()
    }

    /// True for what an includer makes of a row of a table.
    pub fn is_row(&self) -> bool {
        self.host().is_some()
    }

    /// The written item that it is an expansion of.
    pub(super) fn row(&self) -> Option<ItemId> {
        Some(self.origin.as_ref()?.item)
    }

    pub fn host(&self) -> Option<Host> {
        self.origin.as_ref()?.host
    }

    /// The offsets in the file of the tokens that an expansion keeps as they are written.
    pub fn kept_offsets(&self) -> impl Iterator<Item = u32> {
        self.origin
            .iter()
            .flat_map(|origin| &origin.arguments)
            .map(|&(_, at)| at)
    }

    pub fn item(&self, id: ItemId) -> ItemRef<'_> {
        ItemRef { part: self, id }
    }

    pub fn items(&self) -> impl Iterator<Item = ItemRef<'_>> {
        self.facts.skeleton.ids().map(|id| self.item(id))
    }

    /// The facts of the file itself.
    pub fn file_facts(&self) -> &Facts {
        self.origin
            .as_ref()
            .map_or(&self.facts, |origin| &origin.written)
    }

    /// Where in the file a token of this part is written, unless a macro's body supplied it.
    pub fn written_at(&self, offset: u32) -> Option<u32> {
        let Some(origin) = &self.origin else {
            return Some(offset);
        };
        origin
            .arguments
            .binary_search_by_key(&offset, |&(at, _)| at)
            .ok()
            .map(|nth| origin.arguments[nth].1)
    }

    /// Where this part has the tokens that are written in some sorted spans of the file.
    pub fn own_spans(&self, written: &[Span]) -> Vec<Span> {
        let Some(origin) = &self.origin else {
            return written.to_vec();
        };
        let wanted = origin
            .arguments
            .iter()
            .filter(|&&(_, at)| Span::any_contains(written, at));
        wanted.map(|&(at, _)| Span::new(at, at + 1)).collect()
    }

    /// Where in the file a token of this part stands: where it is written, or at the macro's use.
    pub fn file_offset(&self, offset: u32) -> u32 {
        self.written_at(offset)
            .or(self.origin.as_ref().map(|origin| origin.at))
            .unwrap_or(offset)
    }

    /// Where the tokens of an expansion stand that are written in the file.
    pub fn written_sites(&self) -> impl Iterator<Item = Site> {
        let written = self.origin.iter().flat_map(|origin| &origin.arguments);
        written.map(|&(offset, _)| self.site(offset))
    }

    pub fn site(&self, offset: u32) -> Site {
        let (line, column) = self.file_facts().text.position(self.file_offset(offset));
        Site {
            path: self.path.clone(),
            line,
            column,
        }
    }
}

#[derive(Clone, Copy)]
pub struct ItemRef<'a> {
    pub part: &'a Part,
    pub id: ItemId,
}

impl<'a> ItemRef<'a> {
    pub fn outline(self) -> &'a Syntax {
        self.part.facts.outline(self.id)
    }

    /// True if it stands in an `#if` of its own text.
    pub fn is_conditional(self) -> bool {
        self.part
            .facts
            .skeleton
            .is_conditional(self.get().span.start)
    }

    /// The item of the file itself that this is, or was generated by.
    pub fn written_id(self) -> ItemId {
        self.part
            .origin
            .as_ref()
            .map_or(self.id, |origin| origin.item)
    }

    /// The names that the skeleton lists for it.
    pub fn listed_names(self) -> impl Iterator<Item = Interned> {
        let names = self.part.facts.skeleton.names_in(self.id..self.id + 1);
        names.iter().map(|&(name, _)| name)
    }

    pub fn get(self) -> &'a SkeletonItem {
        self.part.facts.skeleton.item(self.id)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Placement {
    /// The qualified name, without inline and anonymous namespaces.
    pub namespace: Interned,
    /// The inline namespaces around it, which only a linker name has.
    pub inlines: Interned,
    pub anonymous: bool,
    pub extern_c: bool,
}

/// True if an expansion leaves a brace open, or closes one.
pub(super) fn has_braces(part: &Part) -> bool {
    part.items()
        .any(|item| is_unclosed(item) || item.get().kind == ItemKind::Close)
}

pub(super) fn is_unclosed(generated: ItemRef) -> bool {
    let (item, text) = (generated.get(), generated.part.facts.text.bytes());
    item.kind.is_container()
        && item
            .body
            .is_some_and(|body| text.get(body.end as usize) != Some(&b'}'))
}

/// What a macro use stands for.
#[derive(Default)]
pub struct Expanded {
    /// The expansions that hold whole declarations or braces.
    pub parts: Vec<Part>,
    /// The expansions that only say something about the next declaration, as `static inline` does.
    pub decorations: Vec<Vec<u8>>,
    /// If it is the `template <...>` before a class, a declaration of that class with it.
    pub template_head: Option<Part>,
    pub(super) is_known: bool,
    pub(super) is_past_limits: bool,
}
