//! Parses a function statement by statement, and puts the trees together.
//!
//! Whole functions seldom read alike, but with placeholders for names most statements do. So the
//! grammar sees a statement with its blocks emptied, and has mostly seen that before.

use std::ops::Range;

use super::grammar::{self, Entry, Parsed};

/// A statement goes on after its `;` or `}` if one of these follows.
const CONTINUATIONS: [&[u8]; 3] = [b"else", b"catch", b"while"];

/// The grammar puts all that follows one of these inside it.
const LABELS: [&[u8]; 2] = [b"case", b"default"];

/// The tree that the whole text has. `None` if it has no block, or if any part of it has a problem.
pub fn parse(text: &[u8], nesting: usize) -> Option<Parsed> {
    text.contains(&b'{').then_some(())?;
    let mut joiner = Joiner {
        text,
        partners: partners(text)?,
        nesting,
        entries: Vec::with_capacity(text.len()),
    };
    joiner.add(0..text.len(), Part::Whole, 0)?;
    Some(Parsed {
        entries: joiner.entries,
        first_error: None,
        depth: 0,
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Whole,
    Statement,
}

struct Joiner<'t> {
    text: &'t [u8],
    /// For an opening bracket, the offset of the one that closes it. For any other byte, its own.
    partners: Vec<usize>,
    nesting: usize,
    entries: Vec<Entry>,
}

/// Some text with its blocks emptied.
#[derive(Default)]
struct Shell {
    text: Vec<u8>,
    /// For each byte, its offset in the whole text.
    offsets: Vec<usize>,
    /// Where the emptied blocks open in the whole text.
    blocks: Vec<usize>,
}

impl Joiner<'_> {
    /// Adds the nodes of a part, which lies at most `depth` nodes deep.
    fn add(&mut self, range: Range<usize>, part: Part, depth: usize) -> Option<()> {
        let shell = self.shell(range, part);
        let parsed = grammar::parse(&shell.text, shell.text.len(), self.nesting)?;
        let depth = depth + parsed.depth;
        if parsed.first_error.is_some() || depth >= grammar::most_depth(self.nesting) {
            return None;
        }
        // A statement's first two nodes are the root, and the braces that it was put in.
        let own = if part == Part::Whole { 0 } else { 2 };
        let mut blocks = shell.blocks.iter().peekable();
        // For each node that is not complete: its place, and the end that it had in the shell.
        let mut open: Vec<(usize, u32)> = Vec::new();
        for (nth, entry) in (0..).zip(&parsed.entries).skip(own) {
            let first = *shell.offsets.get(entry.first_byte as usize)?;
            let last = *shell.offsets.get(entry.last_byte as usize)?;
            open.push((self.entries.len(), entry.end));
            self.entries.push(entry.moved_to(first, last));
            if entry.kind() == "compound_statement" && blocks.next_if_eq(&&first).is_some() {
                for statement in self.statements(first) {
                    self.add(statement, Part::Statement, depth)?;
                }
            }
            while let Some((place, _)) = open.pop_if(|&mut (_, end)| end == nth + 1) {
                self.entries[place].end = self.entries.len() as u32;
            }
        }
        // What is left was no block of statements, but such as the body of a local class.
        blocks.next().is_none().then_some(())
    }

    fn shell(&self, range: Range<usize>, part: Part) -> Shell {
        let mut shell = Shell::default();
        shell.text.reserve(range.len().min(256) + 2);
        shell.offsets.reserve(shell.text.capacity());
        if part == Part::Statement {
            shell.push(b'{', range.start);
        }
        let mut at = range.start;
        while at < range.end {
            shell.push(self.text[at], at);
            if self.opens_block(at) {
                shell.blocks.push(at);
                at = self.partners[at];
            } else {
                at += 1;
            }
        }
        if part == Part::Statement {
            shell.push(b'}', range.end);
        }
        shell
    }

    /// False for the braces of an initialiser, which do not end in a statement.
    fn opens_block(&self, at: usize) -> bool {
        self.text[at] == b'{' && {
            let inside = self.text[at + 1..self.partners[at]].iter();
            let mut backwards = inside.rev().skip_while(|byte| b"} ".contains(byte));
            backwards.next() == Some(&b';')
        }
    }

    /// Cuts up the inside of a block. Where a cut is in doubt, a part holds several statements.
    fn statements(&self, open: usize) -> Vec<Range<usize>> {
        let (mut parts, mut start, end) = (Vec::new(), open + 1, self.partners[open]);
        let (mut at, mut is_labelled) = (start, false);
        while at < end {
            let is_last = self.text[at] == b';' || self.opens_block(at);
            is_labelled |= self.starts_with(at, &LABELS);
            at = self.partners[at] + 1;
            let is_cut = || {
                if is_labelled {
                    self.starts_with(at, &LABELS)
                } else {
                    !self.starts_with(at, &CONTINUATIONS) && !b";,(.".contains(&self.text[at])
                }
            };
            if at == end || (is_last && is_cut()) {
                parts.push(start..at);
                start = at;
            }
        }
        parts
    }

    fn starts_with(&self, at: usize, words: &[&[u8]]) -> bool {
        words.iter().any(|word| self.text[at..].starts_with(word))
    }
}

impl Shell {
    fn push(&mut self, byte: u8, offset: usize) {
        self.text.push(byte);
        self.offsets.push(offset);
    }
}

/// `None` if the brackets do not match.
fn partners(text: &[u8]) -> Option<Vec<usize>> {
    let (mut partners, mut open): (Vec<usize>, _) = ((0..text.len()).collect(), Vec::new());
    for (at, &byte) in text.iter().enumerate() {
        match byte {
            b'(' => open.push((at, b')')),
            b'[' => open.push((at, b']')),
            b'{' => open.push((at, b'}')),
            b')' | b']' | b'}' => partners[open.pop_if(|(_, closer)| *closer == byte)?.0] = at,
            _ => {}
        }
    }
    open.is_empty().then_some(partners)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn nodes(parsed: &Parsed) -> Vec<(&str, &str, u32, u32, u32)> {
        let node = |entry: &Entry| {
            let (first, last) = (entry.first_byte, entry.last_byte);
            (entry.kind(), entry.field(), first, last, entry.end)
        };
        parsed.entries.iter().map(node).collect()
    }

    #[test]
    fn the_joined_tree_is_that_of_the_whole_text() {
        for body in [
            "x;x(x);",
            "if(x)x;else if(x){x;x;}else{x;}x;",
            "do{x;}while(x);while(x){x;}do x;while(x);",
            "for(int x = 0;x;x ++){{x;}x;}",
            "switch(x){x;case 0 : x;x;case 0 :{x;}break;default : x;x;}x;",
            "try{x;}catch(...){x;}x;",
            "x([ ](){x;return x;},x);[ ]{x;}();x;",
            "static int x [ ] ={{0},{0}};x =({x;x;});",
            "x : if(x){x;}goto x;",
        ] {
            let text = format!("int x(){{{body}}}").into_bytes();
            let whole = grammar::parse(&text, text.len(), 100).unwrap();
            assert_eq!(
                nodes(&parse(&text, 100).expect(body)),
                nodes(&whole),
                "{body}"
            );
        }
    }

    #[test]
    fn a_text_with_a_problem_or_a_local_class_is_left_whole() {
        for body in ["x;x + * /;", "x(;", "struct x{int x;};x;", "{{{{x;}}}}"] {
            let text = format!("int x(){{{body}}}").into_bytes();
            assert!(parse(&text, 2).is_none(), "{body}");
        }
    }
}
