//! Runs tree-sitter on a rendering.
//!
//! With placeholders for names, most declarations read the same as an earlier one, so recent parses
//! are kept.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::sync::{Arc, LazyLock};

use quick_cache::sync::Cache;
use tree_sitter::{Language, ParseOptions, Parser};
use xxhash_rust::xxh3::xxh3_128_with_seed;

/// Nodes deeper than so many for each level of nesting are left to the word-by-word reader, which
/// bounds recursion over the tree.
const NODES_PER_LEVEL: usize = 6;

/// tree-sitter reports progress every hundred steps. Ordinary code takes under ten steps a token;
/// this many means that ambiguity or error recovery has run away.
const STEPS_PER_TOKEN: usize = 200;

const KEPT_NODES: u64 = 1 << 20;
const USUAL_NODES: u64 = 32;

static GRAMMAR: LazyLock<Language> = LazyLock::new(|| tree_sitter_cpp::LANGUAGE.into());

static KINDS: LazyLock<Vec<&'static str>> = LazyLock::new(|| {
    (0..GRAMMAR.node_kind_count() as u16)
        .map(|id| GRAMMAR.node_kind_for_id(id).unwrap_or(""))
        .collect()
});

static FIELDS: LazyLock<Vec<&'static str>> = LazyLock::new(|| {
    (0..=GRAMMAR.field_count() as u16)
        .map(|id| GRAMMAR.field_name_for_id(id).unwrap_or(""))
        .collect()
});

/// By a hash of all that a parse depends on.
static RECENT: LazyLock<Cache<u128, Arc<Parsed>, ByNodes>> = LazyLock::new(|| {
    Cache::with_weighter((KEPT_NODES / USUAL_NODES) as usize, KEPT_NODES, ByNodes)
});

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new({
        let mut parser = Parser::new();
        parser.set_language(&GRAMMAR).expect("the grammar is built for this tree-sitter");
        parser
    });
}

pub struct Parsed {
    /// The named nodes, parents before children.
    pub entries: Vec<Entry>,
    /// The byte at which parsing first went wrong.
    pub first_error: Option<usize>,
    /// The most nodes that lie around one.
    pub depth: usize,
}

#[derive(Clone, Copy)]
pub struct Entry {
    kind: u16,
    field: u16,
    pub first_byte: u32,
    pub last_byte: u32,
    /// One past its last descendant.
    pub end: u32,
}

impl Entry {
    pub fn kind(&self) -> &'static str {
        KINDS
            .get(usize::from(self.kind))
            .copied()
            .unwrap_or("ERROR")
    }

    pub fn moved_to(self, first_byte: usize, last_byte: usize) -> Entry {
        Entry {
            first_byte: first_byte as u32,
            last_byte: last_byte as u32,
            ..self
        }
    }

    pub fn field(&self) -> &'static str {
        FIELDS[usize::from(self.field)]
    }
}

#[derive(Clone)]
struct ByNodes;

impl quick_cache::Weighter<u128, Arc<Parsed>> for ByNodes {
    fn weight(&self, _: &u128, parsed: &Arc<Parsed>) -> u64 {
        parsed.entries.capacity() as u64 + 1
    }
}

/// `None` if the parser had to be stopped.
pub fn parse(text: &[u8], tokens: usize, nesting: usize) -> Option<Arc<Parsed>> {
    let key = xxh3_128_with_seed(text, (tokens as u64) << 32 | nesting as u64);
    RECENT.get(&key).or_else(|| {
        let parsed = Arc::new(copy(&run(text, tokens)?, tokens, most_depth(nesting)));
        RECENT.insert(key, parsed.clone());
        Some(parsed)
    })
}

pub fn most_depth(nesting: usize) -> usize {
    nesting * NODES_PER_LEVEL
}

fn run(text: &[u8], tokens: usize) -> Option<tree_sitter::Tree> {
    let mut reports_left = 100 + tokens * STEPS_PER_TOKEN / 100;
    let mut progress = |_: &_| {
        reports_left = reports_left.saturating_sub(1);
        if reports_left == 0 {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    PARSER.with_borrow_mut(|parser| {
        parser.reset();
        let mut read = |offset: usize, _| text.get(offset..).unwrap_or_default();
        parser.parse_with_options(
            &mut read,
            None,
            Some(ParseOptions::new().progress_callback(&mut progress)),
        )
    })
}

fn copy(tree: &tree_sitter::Tree, tokens: usize, max_depth: usize) -> Parsed {
    let (mut entries, mut first_error) = (Vec::with_capacity(tokens), None);
    let has_error = tree.root_node().has_error();
    let mut cursor = tree.walk();
    let (mut open, mut depth): (Vec<usize>, _) = (Vec::new(), 0);
    loop {
        let node = cursor.node();
        if has_error && (node.is_error() || node.is_missing()) {
            first_error.get_or_insert(node.start_byte());
        }
        if node.is_named() && !(has_error && node.is_missing()) {
            let (bytes, index) = (node.byte_range(), entries.len());
            entries.push(Entry {
                kind: node.kind_id(),
                field: cursor.field_id().map_or(0, |id| id.get()),
                first_byte: bytes.start as u32,
                last_byte: bytes.end.saturating_sub(1) as u32,
                end: index as u32 + 1,
            });
            depth = depth.max(open.len());
            if open.len() == max_depth {
                first_error.get_or_insert(bytes.start);
            } else if cursor.goto_first_child() {
                open.push(index);
                continue;
            }
        }
        while !cursor.goto_next_sibling() {
            let Some(parent) = open.pop() else {
                return Parsed {
                    entries,
                    first_error,
                    depth,
                };
            };
            cursor.goto_parent();
            entries[parent].end = entries.len() as u32;
        }
    }
}
