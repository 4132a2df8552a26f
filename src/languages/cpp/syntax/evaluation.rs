//! Works out which `#if` branches a build takes, as far as its macros are known.

use std::cmp::Reverse;

use super::facts::Facts;
use super::integers::{binary, integer, unary};
use super::keywords::Dialect;
use super::lexer::lex;
use super::predicates::{Words, outside_brackets, test_words, without_brackets};
use super::skeleton::Branch;
use crate::model::{Keyword, Span, Token, TokenKind};

/// A longer or deeper test is not worked out.
const MOST_NESTING: usize = 32;

/// What is known of the macros of one build. `None` stands for "not known".
pub trait Build {
    fn is_defined(&self, name: &str) -> Option<bool>;

    /// What a word comes to in a test, whatever its arguments.
    fn value(&self, name: &str) -> Option<i64>;

    /// Whether a word that is a test by itself is other than 0.
    fn holds(&self, name: &str) -> Option<bool> {
        self.value(name).map(|value| value != 0)
    }
}

/// Whether a build sees an offset. `None` if that is not known.
pub fn is_seen(facts: &Facts, at: u32, build: &dyn Build) -> Option<bool> {
    let mut seen = Some(true);
    for branch in facts.skeleton.branches_at(at) {
        match is_taken(facts, branch, build) {
            Some(false) => return Some(false),
            taken => seen = seen.and(taken),
        }
    }
    seen
}

/// True for a branch that is written for Doxygen. No compiler sees it, and it need not be code.
pub fn is_documentation(facts: &Facts, at: u32) -> bool {
    struct AnyCompiler;

    impl Build for AnyCompiler {
        fn is_defined(&self, name: &str) -> Option<bool> {
            name.contains("DOXYGEN").then_some(false)
        }

        fn value(&self, name: &str) -> Option<i64> {
            self.is_defined(name).map(i64::from)
        }
    }

    is_seen(facts, at, &AnyCompiler) == Some(false)
}

/// Whether a build that comes to a branch's group takes that branch.
fn is_taken(facts: &Facts, branch: &Branch, build: &dyn Build) -> Option<bool> {
    let holds = |branch: &Branch| match test_words(&facts.tokens_in(branch.head)) {
        Some(words) => test(&words, build, MOST_NESTING).map(|value| value != 0),
        None => Some(true),
    };
    let branches = &facts.skeleton.branches;
    let from = branches.partition_point(|other| other.span.start < branch.group.start);
    let earlier = branches[from..]
        .iter()
        .take_while(|other| other.span.start < branch.span.start)
        .filter(|other| other.group == branch.group);
    let mut is_sure = true;
    for other in earlier {
        match holds(other) {
            Some(true) => return Some(false),
            known => is_sure &= known.is_some(),
        }
    }
    holds(branch).filter(|&holds| is_sure || !holds)
}

/// The value of a macro's body, where a test uses the macro.
pub fn evaluate(tokens: &[Token], build: &dyn Build) -> Option<i64> {
    let words: Vec<&[u8]> = tokens.iter().map(|token| token.text).collect();
    value(&words, build, MOST_NESTING)
}

/// The value of an integer expression with no macros in it. Casts to built-in types are left out.
pub fn evaluate_text(text: &[u8], build: &dyn Build) -> Option<i64> {
    let tokens = lex(text, Span::new(0, text.len() as u32), Dialect::Cpp).tokens;
    let is_type = |token: &&Token| {
        token.kind == TokenKind::Keyword(Keyword::Builtin) || token.text.ends_with(b"_t")
    };
    let (mut rest, mut words) = (tokens.as_slice(), Vec::<&[u8]>::new());
    while let Some((first, after)) = rest.split_first() {
        let length = after.iter().take_while(is_type).count();
        let is_cast = first.text == b"("
            && length > 0
            && after.get(length).is_some_and(|close| close.text == b")")
            && words.last() != Some(&&b"sizeof"[..]);
        words.extend((!is_cast).then_some(first.text));
        rest = if is_cast { &after[length + 1..] } else { after };
    }
    value(&words, build, 4 * MOST_NESTING)
}

/// As `value`, where it matters only whether that is 0.
fn test(words: &Words, build: &dyn Build, room: usize) -> Option<i64> {
    match without_brackets(words) {
        [word] => {
            let word = str::from_utf8(word).ok()?;
            integer(word).or_else(|| build.holds(word).map(i64::from))
        }
        _ => value(words, build, room),
    }
}

fn value(words: &Words, build: &dyn Build, room: usize) -> Option<i64> {
    let (words, room) = (without_brackets(words), room.checked_sub(1)?);
    // The lexer gives `>>` as two tokens.
    if let Some(at) = words.windows(2).position(|pair| pair == [b">", b">"]) {
        let joined = [&words[..at], &[b">>"], &words[at + 2..]].concat();
        return value(&joined, build, room);
    }
    let text = |at: usize| str::from_utf8(words[at]).unwrap_or_default();
    let outside = outside_brackets(words);
    if outside.iter().any(|&at| words[at] == b"?") {
        return None;
    }
    let operators = outside
        .iter()
        .filter_map(|&at| Some((precedence(words[at])?, at)));
    let last_to_apply = operators
        .filter(|&(_, at)| at > 0)
        .min_by_key(|&(rank, at)| (rank, Reverse(at)));
    if let Some((_, at)) = last_to_apply {
        let side = if matches!(text(at), "&&" | "||") {
            test
        } else {
            value
        };
        let left = side(&words[..at], build, room);
        return binary(text(at), left, || side(&words[at + 1..], build, room));
    }
    match words {
        [b"(", .., b")"] if outside.is_empty() => value(words, build, room),
        [b"!", rest @ ..] => unary("!", test(rest, build, room)?),
        [b"-", rest @ ..] => unary("-", value(rest, build, room)?),
        [b"~", rest @ ..] => unary("~", value(rest, build, room)?),
        [b"defined", b"(", _, b")"] => build.is_defined(text(2)).map(i64::from),
        [[b'_' | b'a'..=b'z' | b'A'..=b'Z', ..], ..] if outside.len() == 1 => {
            integer(text(0)).or_else(|| build.value(text(0)))
        }
        [_] => integer(text(0)),
        _ => None,
    }
}

/// How tightly a binary operator binds.
fn precedence(word: &[u8]) -> Option<u8> {
    Some(match word {
        b"||" => 0,
        b"&&" => 1,
        b"|" => 2,
        b"^" => 3,
        b"&" => 4,
        b"==" | b"!=" => 5,
        b"<" | b">" | b"<=" | b">=" => 6,
        b"<<" | b">>" => 7,
        b"+" | b"-" => 8,
        b"*" | b"/" | b"%" => 9,
        _ => return None,
    })
}
