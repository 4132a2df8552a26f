//! A tree of callers or callees: for people, for editors, for scripts and as a picture.

pub mod json;
pub mod picture;

use super::grep_start;
use crate::model::Kind;
use crate::query::calls::tree::{Branch, Node, Tree};
use crate::query::calls::{Direction, Link};
use crate::render::terminal::{BOLD, DIM, Line, PLAIN, Terminal, YELLOW, position};

pub fn print(terminal: &mut Terminal, tree: &Tree) {
    for root in tree.roots() {
        let title = Line::of(root.named.kind.word(), DIM)
            .plain(" ")
            .add(&root.named.name, BOLD);
        terminal.gap();
        terminal.spread(title, Line::of(position(&root.named.site), DIM));
        if root.children.is_empty() {
            terminal.line(Line::of(
                match (tree.direction, tree.is_narrowed) {
                    (Direction::Callers, false) => "nothing in the snapshot is known to call it",
                    (Direction::Callers, true) => "nothing in these paths is known to call it",
                    (Direction::Callees, false) => "it calls nothing in the snapshot",
                    (Direction::Callees, true) => {
                        "in these paths, it calls nothing of the snapshot"
                    }
                },
                YELLOW,
            ));
        }
        print_children(terminal, tree, root, "");
    }
    let mut branches = tree.nodes.iter().filter_map(|node| node.branch.as_ref());
    if branches.any(|branch| !branch.is_sure) {
        terminal.gap();
        terminal.line(Line::of("? marks a call that may not happen.", DIM));
    }
}

/// One line for each call, which says who calls what.
pub fn print_grep(terminal: &mut Terminal, tree: &Tree) {
    for (from, to, branch) in edges(tree) {
        let doubt = if branch.is_sure { "" } else { "[unsure] " };
        for site in &branch.sites {
            let (from, verb, to) = (&from.named.name, verb(branch.link), &to.named.name);
            terminal.line(grep_start(site).plain(format!("{doubt}{from} {verb} {to}")));
        }
    }
}

fn print_children(terminal: &mut Terminal, tree: &Tree, parent: &Node, indent: &str) {
    for (nth, node) in tree.children(parent).enumerate() {
        let Some(branch) = &node.branch else { continue };
        let is_last = nth + 1 == parent.children.len();
        let (corner, below) = if is_last {
            ("└─ ", "   ")
        } else {
            ("├─ ", "│  ")
        };
        let mut line = Line::of([indent, corner].concat(), DIM);
        if !branch.is_sure {
            line = line.add("? ", YELLOW);
        }
        if !node.named.kind.is_function() {
            line = line.add(format!("{} ", node.named.kind.word()), DIM);
        }
        line = line.add(&node.named.name, PLAIN);
        let remarks = [
            remark(branch.link, tree.direction, node.named.kind).map(str::to_owned),
            (branch.sites.len() > 1).then(|| format!("×{}", branch.sites.len())),
            node.is_repeated.then(|| "followed elsewhere".to_owned()),
        ];
        let remarks: Vec<String> = remarks.into_iter().flatten().collect();
        if !remarks.is_empty() {
            line = line.add(format!("  {}", remarks.join(", ")), DIM);
        }
        let site = match branch.link {
            Link::Dispatches => &node.named.site,
            _ => &branch.sites[0],
        };
        terminal.spread(line, Line::of(position(site), DIM));
        print_children(terminal, tree, node, &[indent, below].concat());
    }
}

/// What a node is to its parent, unless that is a plain call.
fn remark(link: Link, direction: Direction, kind: Kind) -> Option<&'static str> {
    Some(match (link, direction) {
        (Link::Calls, _) => return None,
        (Link::Forwards, Direction::Callers) => "stands for it",
        (Link::Forwards, Direction::Callees) => "by that name",
        (Link::Dispatches, Direction::Callers) => "is overridden by it",
        (Link::Dispatches, Direction::Callees) => "overrides it",
        (Link::Holds, Direction::Callers) => "holds it",
        (Link::Holds, Direction::Callees) => "is stored in it",
        (Link::Passes, Direction::Callers) => "hands it on",
        (Link::Passes, Direction::Callees) => "is handed on",
        (Link::Reads, _) if kind == Kind::Macro => "names it",
        (Link::Reads, _) => "reads it",
    })
}

fn verb(link: Link) -> &'static str {
    match link {
        Link::Calls => "calls",
        Link::Forwards => "stands for",
        Link::Dispatches => "is overridden by",
        Link::Holds => "holds",
        Link::Passes => "hands on",
        Link::Reads => "reads",
    }
}

/// Each branch with its caller and its callee.
fn edges(tree: &Tree) -> impl Iterator<Item = (&Node, &Node, &Branch)> {
    tree.nodes.iter().flat_map(move |parent| {
        tree.children(parent).filter_map(move |child| {
            let (from, to) = match tree.direction {
                Direction::Callers => (child, parent),
                Direction::Callees => (parent, child),
            };
            Some((from, to, child.branch.as_ref()?))
        })
    })
}
