//! The ways in which code in a file's sight may declare a name without our seeing it.

use bstr::ByteSlice;

use super::absence::Absence;
use crate::languages::cpp::preprocess::{CppProgram, Part};
use crate::languages::cpp::syntax::{ItemKind, is_macro_shaped};
use crate::languages::program::Program;
use crate::model::{Token, Words, is_word_byte};

pub fn may_be_hidden(program: &CppProgram, absence: &Absence) -> bool {
    let (word, is_c) = (absence.name.word(), program.files.is_c(absence.file));
    let hides = |part: &Part| {
        let is_half_read =
            !part.facts.skeleton.problems.is_empty() || !program.is_named_as_source(part.file);
        let holds_word = !part.is_builtin && part.facts.text.bytes().contains_str(word);
        (holds_word
            && (is_half_read
                || is_macro_argument_in(program, part, word)
                || (!is_c && is_tag_in(part, word))))
            || (absence.headers.has_hidden_code && may_paste(part, word))
            || may_be_made_by_unknown(program, part, word)
    };
    let visible = program.includes.visible(absence.file).iter();
    visible
        .filter_map(|&seen| program.files.read(seen))
        .any(hides)
}

/// In C++, `void f(struct S*);` declares `S`.
fn is_tag_in(part: &Part, word: &str) -> bool {
    let mentions = |three: &[Token]| {
        matches!(three[0].text, b"struct" | b"class" | b"union")
            && three[1].text == word.as_bytes()
            && matches!(three[2].text, b"*" | b"&")
    };
    part.facts
        .tokens_in(part.facts.text.whole())
        .windows(3)
        .any(mentions)
}

/// True if a macro that cannot be expanded gets a piece of the word.
fn may_be_made_by_unknown(program: &CppProgram, part: &Part, word: &str) -> bool {
    let opaque = part
        .items()
        .filter(|&item| program.macros.is_opaque(item) && !program.macros.decorates_next(item));
    let mut tokens = opaque.flat_map(|item| {
        part.facts
            .tokens_in(item.get().pieces(true).next().unwrap_or_default())
    });
    tokens.any(|token| {
        token.is_word() && token.text.len() > 2 && word.as_bytes().contains_str(token.text)
    })
}

/// True if the word is an argument of a macro outside all bodies, where macros make declarations.
pub fn is_macro_argument_in(program: &CppProgram, part: &Part, word: &str) -> bool {
    let items = (program as &dyn Program).items_with(part.file, &Words::new([word]));
    let heads = items
        .into_iter()
        .map(|id| part.item(id))
        .filter(|item| !matches!(item.get().kind, ItemKind::Macro { .. }));
    heads.flat_map(|item| item.get().pieces(true)).any(|span| {
        let tokens = part.facts.tokens_in(span);
        let head = tokens
            .split(|token| token.text == b"=")
            .next()
            .unwrap_or_default();
        let mut calls = head.split_inclusive(|token| token.text == b")");
        calls.any(|call| {
            let open = call
                .windows(2)
                .position(|pair| is_macro_shaped(pair[0].text) && pair[1].text == b"(");
            open.is_some_and(|open| {
                call[open + 1..]
                    .iter()
                    .any(|token| token.text == word.as_bytes())
            })
        })
    })
}

/// True if a macro of the file pastes something to the start of the word.
fn may_paste(part: &Part, word: &str) -> bool {
    let text = part.facts.text.bytes();
    text.find_iter("##").any(|at| {
        let start = text[..at]
            .trim_ascii_end()
            .rsplit(|&byte| !is_word_byte(byte))
            .next()
            .unwrap_or_default();
        start.len() > 2 && word.as_bytes().starts_with(start)
    })
}
