//! `callers` and `callees`: the call graph from some symbols, to a depth.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::edges::{Edge, Link};
use super::graph::{Direction, Graph};
use crate::model::{Kind, Site, Skipped, Symbol};
use crate::query::Scope;
use crate::query::scan::Located;

pub struct Tree {
    pub direction: Direction,
    /// The roots come first.
    pub nodes: Vec<Node>,
    /// Pathspecs or settings leave some files out.
    pub is_narrowed: bool,
    pub skipped: Vec<Skipped>,
}

pub struct Node {
    pub named: Located,
    /// `None` for a root.
    pub branch: Option<Branch>,
    pub children: Vec<usize>,
    /// Another node has the same symbol, and its children.
    pub is_repeated: bool,
    /// How many calls it is away from its root.
    depth: usize,
}

/// All the edges between a node and its parent.
pub struct Branch {
    pub link: Link,
    pub is_sure: bool,
    pub sites: Vec<Site>,
}

impl Tree {
    /// Each symbol gets its children where it is nearest to a root.
    pub fn grow(scope: &Scope, roots: Vec<Located>, direction: Direction, depth: usize) -> Tree {
        let mut graph = Graph::new(scope.codebase);
        let mut seen = FxHashSet::default();
        let root = |named| Node {
            named,
            branch: None,
            children: Vec::new(),
            is_repeated: false,
            depth: 0,
        };
        let mut nodes = roots.into_iter().map(root).collect_vec();
        let mut pending = (0..nodes.len()).collect_vec();
        // Not every link adds to the depth, so the first way to a symbol may not be the shortest.
        while let Some(least) = pending.iter().map(|&nth| nodes[nth].depth).min() {
            let nearest = pending.extract_if(.., |nth| nodes[*nth].depth == least);
            let level = nearest
                .filter(|&nth| seen.insert(nodes[nth].named.id))
                .collect_vec();
            let symbols = level.iter().map(|&nth| nodes[nth].named.symbol.clone());
            graph.load(&symbols.collect_vec(), direction);
            for parent in level {
                let mut edges = graph.edges(&nodes[parent].named.symbol, direction);
                let is_last = nodes[parent].depth == depth;
                edges.retain(|edge| scope.holds(edge.file) && !(is_last && edge.link.is_step()));
                for (symbol, branch) in branches(scope, &edges, direction) {
                    let child = Node {
                        depth: nodes[parent].depth + usize::from(branch.link.is_step()),
                        branch: Some(branch),
                        ..root(Located::new(scope.codebase, symbol))
                    };
                    // The last call is still followed to the functions that it may run.
                    let leads_on = direction == Direction::Callees && symbol.kind != Kind::Function;
                    let nth = nodes.len();
                    if child.depth < depth || leads_on {
                        pending.push(nth);
                    }
                    nodes[parent].children.push(nth);
                    nodes.push(child);
                }
            }
        }
        let parents = nodes.iter().filter(|node| !node.children.is_empty());
        let parents: FxHashSet<_> = parents.map(|node| node.named.id).collect();
        for node in &mut nodes {
            node.is_repeated = node.children.is_empty() && parents.contains(&node.named.id);
            let mut declarations = graph.declared(node.named.word).iter();
            let definition = declarations.find(|one| one.id == node.named.id && one.is_definition);
            if let Some(definition) = definition.filter(|_| !node.named.is_definition) {
                node.named = Located::new(scope.codebase, definition);
            }
        }
        Tree {
            direction,
            nodes,
            is_narrowed: !scope.others.is_empty(),
            skipped: graph.skipped(),
        }
    }

    pub fn roots(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().take_while(|node| node.branch.is_none())
    }

    pub fn children<'t>(&'t self, node: &'t Node) -> impl ExactSizeIterator<Item = &'t Node> {
        node.children.iter().map(|&nth| &self.nodes[nth])
    }
}

/// One for each symbol at the far end of some edges, by its most direct ones. The sure come first.
fn branches<'e>(
    scope: &Scope,
    edges: &'e [Edge],
    direction: Direction,
) -> Vec<(&'e Arc<Symbol>, Branch)> {
    let far_end = |edge: &'e Edge| match direction {
        Direction::Callers => &edge.from,
        Direction::Callees => &edge.to,
    };
    // Each program's `main` is a caller of its own.
    let key = |edge: &&'e Edge| {
        let is_caller = direction == Direction::Callers && edge.link.is_step();
        (far_end(edge).id, is_caller.then_some(edge.file))
    };
    let groups = edges.iter().into_group_map_by(key);
    let branch = |first: &'e Edge| {
        let all = groups[&key(&first)].iter();
        let best = all.min_set_by_key(|edge| (!edge.is_sure(), edge.link));
        let sites = best
            .iter()
            .map(|edge| scope.codebase.site(edge.file, edge.at));
        let branch = Branch {
            link: best[0].link,
            is_sure: best[0].is_sure(),
            sites: sites.dedup().collect(),
        };
        (far_end(first), branch)
    };
    let branches = edges.iter().unique_by(key).map(branch);
    branches
        .sorted_by_key(|(_, branch)| !branch.is_sure)
        .collect()
}
