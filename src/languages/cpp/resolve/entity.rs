//! One declaration.

use std::hash::Hash;

use crate::languages::cpp::preprocess::{ItemRef, Part};
use crate::languages::cpp::syntax::{Decl, DeclId, ItemKind, Syntax, TermId, Traits};
use crate::model::{FileId, Interned, Site, Token};

/// An item with one of its parses.
#[derive(Clone, Copy)]
pub struct Unit<'a> {
    pub item: ItemRef<'a>,
    pub syntax: &'a Syntax,
}

#[derive(Clone, Copy)]
pub struct Entity<'a> {
    pub unit: Unit<'a>,
    pub id: DeclId,
}

/// A place in a part. It is the same for a declaration in whichever parse it is met.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key(*const Part, u32);

impl<'a> Unit<'a> {
    pub fn outline(item: ItemRef<'a>) -> Unit<'a> {
        Unit {
            item,
            syntax: item.outline(),
        }
    }

    pub fn entity(self, id: DeclId) -> Entity<'a> {
        Entity { unit: self, id }
    }

    pub fn entities(self) -> impl Iterator<Item = Entity<'a>> {
        (0..self.syntax.decls.len() as DeclId).map(move |id| self.entity(id))
    }

    pub fn file(self) -> FileId {
        self.item.part.file
    }

    pub fn is_macro(self) -> bool {
        matches!(self.item.get().kind, ItemKind::Macro { .. })
    }
}

impl<'a> Entity<'a> {
    /// The class or enum that an item defines.
    pub fn holding(item: ItemRef<'a>) -> Option<Entity<'a>> {
        Unit::outline(item)
            .entities()
            .find(|entity| entity.decl().is(Traits::HOLDS_ITEMS))
    }

    /// What an item declares under a name, apart from locals.
    pub fn named(item: ItemRef<'a>, name: Interned) -> impl Iterator<Item = Entity<'a>> {
        Unit::outline(item).entities().filter(move |entity| {
            entity.decl().name == name && !entity.decl().local && !entity.decl().is(Traits::UNNAMED)
        })
    }

    pub fn decl(self) -> &'a Decl {
        self.unit.syntax.decl(self.id)
    }

    pub fn key(self) -> Key {
        Key(self.unit.item.part, self.decl().at)
    }

    pub fn file(self) -> FileId {
        self.unit.file()
    }

    /// Its initialiser or body.
    pub fn value_tokens(self) -> Vec<Token<'a>> {
        self.unit
            .item
            .part
            .facts
            .tokens_in(self.decl().extent.value)
    }

    /// Its offset in its file.
    pub fn offset(self) -> u32 {
        self.unit.item.part.file_offset(self.decl().at)
    }

    pub fn site(self) -> Site {
        self.unit.item.part.site(self.decl().at)
    }

    pub fn is_builtin(self) -> bool {
        self.unit.item.part.is_builtin
    }

    pub fn is_c(self) -> bool {
        self.unit.item.part.is_c
    }

    pub fn is_generated(self) -> bool {
        self.unit.item.part.is_generated()
    }

    pub fn is_definition(self) -> bool {
        self.decl().is(Traits::DEFINITION)
    }

    pub fn parameters(self) -> impl Iterator<Item = Entity<'a>> + Clone {
        self.decl()
            .parameters
            .iter()
            .flatten()
            .map(move |&id| self.unit.entity(id))
    }

    pub fn template_parameters(self) -> impl Iterator<Item = Entity<'a>> + Clone {
        self.decl()
            .template_parameters
            .iter()
            .flatten()
            .map(move |&id| self.unit.entity(id))
    }

    /// True if a term of its own item names one of its template parameters.
    pub fn names_own_parameter(self, term: TermId) -> bool {
        let is_parameter = |word| {
            self.template_parameters()
                .any(|own| own.decl().name == word)
        };
        self.unit
            .syntax
            .names_in(term)
            .any(|(_, name)| is_parameter(name.word))
    }

    pub fn has_template_pack(self) -> bool {
        self.template_parameters().any(Entity::is_pack)
    }

    pub fn is_pack(self) -> bool {
        self.decl().is(Traits::PACK)
    }

    pub fn takes_count(self, arguments: usize) -> bool {
        let (least, most) = self.arity();
        (least..=most).contains(&arguments)
    }

    /// The fewest and the most arguments that a call may have.
    pub fn arity(self) -> (usize, usize) {
        let is_open = self.decl().is(Traits::VARIADIC)
            || self
                .parameters()
                .any(|parameter| parameter.decl().is(Traits::PACK));
        let passed = self
            .parameters()
            .filter(|parameter| !parameter.decl().is(Traits::OBJECT));
        let required = passed.clone().filter(|parameter| {
            parameter.decl().value.is_none() && !parameter.decl().is(Traits::PACK)
        });
        (
            required.count(),
            if is_open { usize::MAX } else { passed.count() },
        )
    }
}
