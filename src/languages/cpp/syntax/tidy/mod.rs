//! Rewrites a declaration's tokens into text that the grammar takes and reads rightly.
//!
//! Names and literals are reduced to placeholders, since lowering reads the real tokens. That also
//! lets one grammar serve C, where `new` and `class` are names. Whatever is hidden from the grammar
//! is still read word by word afterwards.

mod angles;
mod apple;
mod declarations;
mod expressions;
mod parameters;
mod spelling;
mod statements;
mod traits;

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::item_tree::Traits;
use super::run::Run;
use crate::model::Interned;

pub struct Draft<'r, 'a> {
    pub run: &'r Run<'a>,
    /// An `#include` stands among the tokens.
    pub has_include: bool,
    /// What the grammar sees of each token; empty if it is hidden.
    shown: Vec<&'a [u8]>,
    /// Whether what is shown for a token only stands in for it and for others.
    is_stand_in: Vec<bool>,
    readings: Vec<Reading>,
    insertions: Vec<Insertion>,
    /// Names of several tokens, such as `operator==`, by the token that stands for them.
    long_names: FxHashMap<usize, (Interned, usize)>,
    declared: Vec<Declared>,
    /// The brackets that may be met twice, as part of a type and of an expression, and were met.
    tidied: FxHashSet<usize>,
}

/// What a word may be, if it ends up being read by itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    Anything,
    MacroOnly,
    Never,
}

/// What tidying learned about a declaration before it hid the evidence.
#[derive(Clone)]
pub struct Declared {
    pub tokens: Range<usize>,
    pub head_end: usize,
    pub traits: Traits,
}

/// Where a declaration stands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Block,
    Class,
    Namespace,
}

struct Insertion {
    before: usize,
    /// Closers come first, the latest first; then openers, the earliest first.
    order: isize,
    text: &'static str,
}

pub struct Rendering {
    pub text: Vec<u8>,
    pub pieces: usize,
    origins: Vec<Origin>,
}

/// The token that a byte of the rendering stands for, or was put in beside.
#[derive(Clone, Copy, Default)]
pub struct Origin(u32);

impl Origin {
    fn new(token: usize, is_written: bool) -> Origin {
        Origin((token as u32) << 1 | u32::from(is_written))
    }

    pub fn token(self) -> usize {
        self.0 as usize >> 1
    }

    pub fn is_written(self) -> bool {
        self.0 & 1 == 1
    }
}

impl Rendering {
    pub fn origin(&self, byte: usize) -> Origin {
        self.origins
            .get(byte)
            .or(self.origins.last())
            .copied()
            .unwrap_or_default()
    }

    fn push(&mut self, text: &[u8], origin: Origin, space_after: bool) {
        // The grammar's lexer takes a step for each space, so there is none where no two tokens
        // could merge.
        let stands_alone =
            |byte: Option<&u8>| matches!(byte, Some(b'(' | b')' | b'{' | b'}' | b',' | b';'));
        if stands_alone(text.first()) && self.text.pop_if(|last| *last == b' ').is_some() {
            self.origins.pop();
        }
        self.text.extend_from_slice(text);
        self.text
            .extend((space_after && !stands_alone(text.last())).then_some(b' '));
        self.origins.resize(self.text.len(), origin);
        self.pieces += 1;
    }
}

impl<'r, 'a> Draft<'r, 'a> {
    pub fn new(run: &'r Run<'a>) -> Draft<'r, 'a> {
        let shown = run.tokens.iter().map(|token| token.text).collect();
        let mut draft = Draft {
            run,
            has_include: false,
            shown,
            is_stand_in: vec![false; run.len()],
            readings: vec![Reading::Anything; run.len()],
            insertions: Vec::new(),
            long_names: FxHashMap::default(),
            declared: Vec::new(),
            tidied: FxHashSet::default(),
        };
        draft.respell();
        draft
    }

    pub fn render(&mut self) -> Rendering {
        self.declared.sort_by_key(|declared| declared.tokens.start);
        self.insertions
            .sort_by_key(|insertion| (insertion.before, insertion.order));
        let mut rendering = Rendering {
            text: Vec::with_capacity(self.shown.len() * 3),
            pieces: 0,
            origins: Vec::with_capacity(self.shown.len() * 3),
        };
        let mut insertions = self.insertions.iter().peekable();
        for i in 0..=self.shown.len() {
            while let Some(insertion) = insertions.next_if(|insertion| insertion.before <= i) {
                let beside = i.saturating_sub(usize::from(insertion.order < 0));
                rendering.push(insertion.text.as_bytes(), Origin::new(beside, false), true);
            }
            if let Some(&shown) = self.shown.get(i).filter(|shown| !shown.is_empty()) {
                let is_shift = shown == b">"
                    && self.run.touches_next(i)
                    && self.shown[i + 1].starts_with(b">");
                rendering.push(shown, Origin::new(i, !self.is_stand_in[i]), !is_shift);
            }
        }
        rendering
    }

    pub fn reading(&self, i: usize) -> Reading {
        self.readings[i]
    }

    pub fn is_hidden(&self, i: usize) -> bool {
        self.shown
            .get(i)
            .is_none_or(|shown| shown.is_empty() || self.is_stand_in[i])
    }

    /// The name that a token stands for, and the token after it.
    pub fn name(&self, i: usize) -> Option<(Interned, usize)> {
        let word = || {
            (self.run.is_word(i) && self.readings[i] != Reading::Never)
                .then(|| (self.run.name(i), i + 1))
        };
        self.long_names.get(&i).copied().or_else(word)
    }

    /// The innermost declaration around a token.
    pub fn declared_at(&self, i: usize) -> Option<&Declared> {
        let started = self
            .declared
            .partition_point(|declared| declared.tokens.start <= i);
        self.declared[..started]
            .iter()
            .rev()
            .take(64)
            .find(|declared| declared.tokens.contains(&i))
    }

    fn hide(&mut self, tokens: Range<usize>) {
        let end = tokens.end.min(self.shown.len());
        self.shown[tokens.start.min(end)..end].fill(b"");
    }

    fn show(&mut self, i: usize, text: &'static str) {
        if let Some(shown) = self.shown.get_mut(i) {
            *shown = text.as_bytes();
            self.is_stand_in[i] = false;
        }
    }

    /// Shows one piece of text in place of several tokens, or of none.
    fn replace(&mut self, tokens: Range<usize>, text: &'static str) {
        if tokens.is_empty() || tokens.start >= self.shown.len() {
            return self.open(tokens.start, text);
        }
        self.hide(tokens.clone());
        self.show(tokens.start, text);
        self.is_stand_in[tokens.start] = true;
    }

    fn open(&mut self, before: usize, text: &'static str) {
        self.insertions.push(Insertion {
            before,
            order: self.insertions.len() as isize,
            text,
        });
    }

    fn close(&mut self, before: usize, text: &'static str) {
        self.insertions.push(Insertion {
            before,
            order: -1 - self.insertions.len() as isize,
            text,
        });
    }

    /// Makes a type or an expression fit where an expression is expected.
    fn wrap(&mut self, tokens: Range<usize>) {
        self.open(tokens.start, "sizeof(");
        self.close(tokens.end, ")");
    }

    fn mark(&mut self, tokens: Range<usize>, reading: Reading) {
        let end = tokens.end.min(self.readings.len());
        self.readings[tokens.start.min(end)..end].fill(reading);
    }

    fn name_as_one(&mut self, tokens: Range<usize>, name: Interned) {
        self.hide(tokens.clone());
        self.show(tokens.start, "x");
        self.long_names.insert(tokens.start, (name, tokens.end));
    }
}
