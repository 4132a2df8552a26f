//! Runs tree-sitter, and copies its tree into one that speaks of tokens.

use std::cell::RefCell;
use std::ops::{ControlFlow, Range};
use std::sync::LazyLock;

use tree_sitter::{Language, ParseOptions, Parser};

use super::tidy::{Origin, Rendering};

/// Nodes deeper than so many for each level of nesting are left to the word-by-word reader, which
/// bounds recursion over the tree.
const NODES_PER_LEVEL: usize = 6;

/// tree-sitter reports progress every hundred steps. Ordinary code takes under ten steps a token;
/// this many means that ambiguity or error recovery has run away.
const STEPS_PER_TOKEN: usize = 200;

static GRAMMAR: LazyLock<Language> = LazyLock::new(|| tree_sitter_cpp::LANGUAGE.into());

static KINDS: LazyLock<Vec<&'static str>> = LazyLock::new(|| {
    (0..GRAMMAR.node_kind_count() as u16).map(|id| GRAMMAR.node_kind_for_id(id).unwrap_or("")).collect()
});

static FIELDS: LazyLock<Vec<&'static str>> = LazyLock::new(|| {
    (0..=GRAMMAR.field_count() as u16).map(|id| GRAMMAR.field_name_for_id(id).unwrap_or("")).collect()
});

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new({
        let mut parser = Parser::new();
        parser.set_language(&GRAMMAR).expect("the grammar is built for this tree-sitter");
        parser
    });
}

/// The named nodes of a parse, parents before children.
pub struct Tree {
    entries: Vec<Entry>,
    /// The token at which parsing first went wrong.
    pub first_error: Option<usize>,
}

struct Entry {
    kind: &'static str,
    field: &'static str,
    first: Origin,
    last: Origin,
    /// One past its last descendant.
    end: u32,
}

#[derive(Clone, Copy)]
pub struct Node<'t> {
    entries: &'t [Entry],
    index: u32,
}

impl Tree {
    /// `None` if the parser had to be stopped.
    pub fn parse(rendering: &Rendering, nesting: usize) -> Option<Tree> {
        let mut reports_left = 100 + rendering.pieces * STEPS_PER_TOKEN / 100;
        let mut progress = |_: &_| {
            reports_left = reports_left.saturating_sub(1);
            if reports_left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let parsed = PARSER.with_borrow_mut(|parser| {
            parser.reset();
            let mut read = |offset: usize, _| rendering.text.get(offset..).unwrap_or_default();
            parser.parse_with_options(&mut read, None, Some(ParseOptions::new().progress_callback(&mut progress)))
        })?;
        Some(Tree::copy(&parsed, rendering, nesting * NODES_PER_LEVEL))
    }

    fn copy(parsed: &tree_sitter::Tree, rendering: &Rendering, max_depth: usize) -> Tree {
        let mut tree = Tree { entries: Vec::with_capacity(rendering.pieces), first_error: None };
        let has_error = parsed.root_node().has_error();
        let mut cursor = parsed.walk();
        let mut open: Vec<usize> = Vec::new();
        loop {
            let node = cursor.node();
            if has_error && tree.first_error.is_none() && (node.is_error() || node.is_missing()) {
                tree.first_error = Some(rendering.origin(node.start_byte()).token());
            }
            if node.is_named() && !(has_error && node.is_missing()) {
                let bytes = node.byte_range();
                let index = tree.entries.len();
                tree.entries.push(Entry {
                    kind: KINDS.get(usize::from(node.kind_id())).copied().unwrap_or("ERROR"),
                    field: cursor.field_id().map_or("", |id| FIELDS[usize::from(id.get())]),
                    first: rendering.origin(bytes.start),
                    last: rendering.origin(bytes.end.saturating_sub(1)),
                    end: index as u32 + 1,
                });
                if open.len() == max_depth {
                    tree.first_error.get_or_insert(tree.entries[index].first.token());
                } else if cursor.goto_first_child() {
                    open.push(index);
                    continue;
                }
            }
            while !cursor.goto_next_sibling() {
                let Some(parent) = open.pop() else { return tree };
                cursor.goto_parent();
                tree.entries[parent].end = tree.entries.len() as u32;
            }
        }
    }

    pub fn root(&self) -> Option<Node<'_>> {
        (!self.entries.is_empty()).then_some(Node { entries: &self.entries, index: 0 })
    }
}

impl<'t> Node<'t> {
    fn entry(self) -> &'t Entry {
        &self.entries[self.index as usize]
    }

    pub fn kind(self) -> &'static str {
        self.entry().kind
    }

    pub fn field_name(self) -> &'static str {
        self.entry().field
    }

    pub fn first(self) -> usize {
        self.entry().first.token()
    }

    pub fn tokens(self) -> Range<usize> {
        self.first()..self.entry().last.token() + 1
    }

    /// False if the node begins with text that tidying put in.
    pub fn is_written(self) -> bool {
        self.entry().first.is_written()
    }

    pub fn children(self) -> impl Iterator<Item = Node<'t>> {
        let (entries, end) = (self.entries, self.entry().end);
        let within = move |index: u32| (index < end).then_some(Node { entries, index });
        std::iter::successors(within(self.index + 1), move |child| within(child.entry().end))
    }

    pub fn fields(self, name: &'static str) -> impl Iterator<Item = Node<'t>> {
        self.children().filter(move |child| child.field_name() == name)
    }

    pub fn field(self, name: &'static str) -> Option<Node<'t>> {
        self.fields(name).next()
    }

    pub fn child(self, kind: &str) -> Option<Node<'t>> {
        self.children().find(|child| child.kind() == kind)
    }
}
