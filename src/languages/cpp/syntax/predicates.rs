//! Spells what an `#if` tests in one way, so that `#ifdef X` and `#if defined X` are the same test.

use crate::model::{Token, spell};

pub(super) type Words<'a> = [&'a [u8]];

/// `directive` is the tokens of one line, from its `#`.
pub fn of(directive: &[Token]) -> Tests {
    let Some(words) = test_words(directive) else {
        return Tests::default();
    };
    let words = without_brackets(&words);
    Tests {
        within: conjuncts(words).into_iter().map(affirmed).collect(),
        after: Some(negated(words)),
    }
}

/// What a directive tests, with each `defined` in one form. `None` for an `#else`.
pub(super) fn test_words<'a>(directive: &[Token<'a>]) -> Option<Vec<&'a [u8]>> {
    let [_, keyword, operand @ ..] = directive else {
        return None;
    };
    let prefix: &Words = match keyword.text {
        b"if" | b"elif" => &[],
        b"ifdef" | b"elifdef" => &[b"defined"],
        b"ifndef" | b"elifndef" => &[b"!", b"defined"],
        _ => return None,
    };
    let mut words = prefix.to_vec();
    for token in operand {
        if words.last().is_some_and(|last| *last == b"defined") && token.text != b"(" {
            words.extend([b"(", token.text, b")"]);
        } else {
            words.push(token.text);
        }
    }
    Some(words)
}

/// The operands of `A && B && C`, or else the whole.
fn conjuncts<'w, 'a>(words: &'w Words<'a>) -> Vec<&'w Words<'a>> {
    if has_alternatives(words) {
        return vec![words];
    }
    let (mut parts, mut start) = (Vec::new(), 0);
    for at in outside_brackets(words) {
        if words[at] == b"&&" {
            parts.push(&words[start..at]);
            start = at + 1;
        }
    }
    parts.push(&words[start..]);
    parts
}

fn affirmed(words: &Words) -> String {
    let words = without_brackets(words);
    if has_alternatives(words) {
        format!("({})", text(words))
    } else {
        text(words)
    }
}

fn negated(words: &Words) -> String {
    match words {
        [b"!", rest @ ..] if is_one_operand(rest) => affirmed(rest),
        _ if is_one_operand(words) => format!("!{}", text(words)),
        _ => format!("!({})", text(words)),
    }
}

fn text(words: &Words) -> String {
    spell(words.iter().copied())
        .replace("&&", " && ")
        .replace("||", " || ")
}

fn has_alternatives(words: &Words) -> bool {
    outside_brackets(words)
        .into_iter()
        .any(|at| matches!(words[at], b"||" | b"?"))
}

/// True for `X`, `defined(X)` and `(A || B)`.
fn is_one_operand(words: &Words) -> bool {
    match outside_brackets(words)[..] {
        [] => true,
        [only] => only == 0 && !matches!(words[0], b"!" | b"-" | b"~"),
        _ => false,
    }
}

pub(super) fn without_brackets<'w, 'a>(words: &'w Words<'a>) -> &'w Words<'a> {
    match words {
        [b"(", inner @ .., b")"] if outside_brackets(words).is_empty() => inner,
        _ => words,
    }
}

/// The places of the words that are no brackets, and stand in none.
pub(super) fn outside_brackets(words: &Words) -> Vec<usize> {
    let (mut places, mut depth) = (Vec::new(), 0);
    for (at, &word) in words.iter().enumerate() {
        match word {
            b"(" => depth += 1,
            b")" => depth -= 1,
            _ if depth == 0 => places.push(at),
            _ => {}
        }
    }
    places
}

/// The tests that the head of one branch makes, each in one spelling.
#[derive(Default)]
pub(super) struct Tests {
    /// All of these hold in the branch.
    pub within: Vec<String>,
    /// This holds in the later branches of its group.
    pub after: Option<String>,
}
