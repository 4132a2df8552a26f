//! A parse, in terms of the tokens that its rendering stands for.

use std::ops::Range;
use std::sync::Arc;

use super::blocks;
use super::grammar::{self, Entry, Parsed};
use super::tidy::{Origin, Rendering};

pub struct Tree {
    parsed: Arc<Parsed>,
    rendering: Rendering,
}

#[derive(Clone, Copy)]
pub struct Node<'t> {
    tree: &'t Tree,
    index: u32,
}

impl Tree {
    /// `None` if the parser had to be stopped.
    pub fn parse(rendering: Rendering, nesting: usize) -> Option<Tree> {
        let parsed = match blocks::parse(&rendering.text, nesting) {
            Some(joined) => Arc::new(joined),
            None => grammar::parse(&rendering.text, rendering.pieces, nesting)?,
        };
        Some(Tree { parsed, rendering })
    }

    /// The token at which parsing first went wrong.
    pub fn first_error(&self) -> Option<usize> {
        self.parsed
            .first_error
            .map(|byte| self.rendering.origin(byte).token())
    }

    pub fn root(&self) -> Option<Node<'_>> {
        (!self.parsed.entries.is_empty()).then_some(Node {
            tree: self,
            index: 0,
        })
    }
}

impl<'t> Node<'t> {
    fn entry(self) -> &'t Entry {
        &self.tree.parsed.entries[self.index as usize]
    }

    fn origin(self, byte: u32) -> Origin {
        self.tree.rendering.origin(byte as usize)
    }

    pub fn kind(self) -> &'static str {
        self.entry().kind()
    }

    pub fn field_name(self) -> &'static str {
        self.entry().field()
    }

    pub fn first(self) -> usize {
        self.origin(self.entry().first_byte).token()
    }

    pub fn tokens(self) -> Range<usize> {
        self.first()..self.origin(self.entry().last_byte).token() + 1
    }

    /// False if the node begins with text that tidying put in.
    pub fn is_written(self) -> bool {
        self.origin(self.entry().first_byte).is_written()
    }

    pub fn children(self) -> impl Iterator<Item = Node<'t>> {
        let (tree, end) = (self.tree, self.entry().end);
        let within = move |index: u32| (index < end).then_some(Node { tree, index });
        std::iter::successors(within(self.index + 1), move |child| {
            within(child.entry().end)
        })
    }

    pub fn fields(self, name: &'static str) -> impl Iterator<Item = Node<'t>> {
        self.children()
            .filter(move |child| child.field_name() == name)
    }

    pub fn field(self, name: &'static str) -> Option<Node<'t>> {
        self.fields(name).next()
    }

    pub fn child(self, kind: &str) -> Option<Node<'t>> {
        self.children().find(|child| child.kind() == kind)
    }
}
