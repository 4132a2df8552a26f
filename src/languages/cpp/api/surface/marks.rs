//! What attributes, decorating macros and comments say about a declaration.

use bstr::ByteSlice;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::deprecation;
use super::head::Head;
use crate::languages::cpp::preprocess::CppProgram;
use crate::languages::cpp::resolve::Entity;
use crate::model::{Interned, Kind, Span, Token, TokenKind, on_one_line};

/// The only strings that count as words of a mark.
const VISIBILITIES: [&str; 3] = ["\"default\"", "\"protected\"", "\"hidden\""];

/// Reads the marks of one header.
pub struct Marks<'a> {
    program: &'a CppProgram,
    /// The words that each mark stands for in any build.
    meanings: FxHashMap<String, Vec<Interned>>,
}

impl<'a> Marks<'a> {
    pub fn new(program: &'a CppProgram) -> Marks<'a> {
        Marks {
            program,
            meanings: FxHashMap::default(),
        }
    }

    /// Its own attributes and macros, and those that stand before it. Not those of its parameters.
    pub fn of(&self, entity: Entity<'a>, head: &Head<'a>) -> Vec<Vec<Token<'a>>> {
        let item = entity.unit.item;
        let before = self
            .program
            .macros
            .decorations(item)
            .filter(|_| entity.decl().kind != Kind::Macro);
        let is_own = |mark: &&Vec<Token>| {
            entity
                .parameters()
                .all(|own| !own.decl().extent.own.contains(mark[0].at))
        };
        let marks = before
            .map(|mark| item.part.facts.tokens(mark.id))
            .chain(head.marks.iter().filter(is_own).cloned());
        marks.filter(|mark| !mark.is_empty()).collect()
    }

    /// The words that some marks stand for in any build.
    pub fn meanings(&mut self, marks: &[Vec<Token<'a>>], entity: Entity<'a>) -> Vec<Interned> {
        marks
            .iter()
            .flat_map(|mark| self.meaning(mark, entity))
            .collect()
    }

    fn meaning(&mut self, mark: &[Token<'a>], entity: Entity<'a>) -> Vec<Interned> {
        let program = self.program;
        let work_out = || {
            let texts = if mark[0].is_word() && !entity.is_generated() {
                program.macros.expand(mark, entity.file())
            } else {
                Vec::new()
            };
            let texts = texts
                .iter()
                .map(|expansion| expansion.text.to_str_lossy())
                .filter(|text| !text.contains("ragma"));
            let texts: Vec<_> = texts.collect();
            let code = texts.iter().flat_map(|text| text.split('"').step_by(2));
            let words = code.flat_map(|text| {
                text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
            });
            let written = mark.iter().filter(|token| token.is_word()).map(Token::word);
            let all = on_one_line(mark) + &texts.concat();
            let visibilities = VISIBILITIES.into_iter().filter(|one| all.contains(one));
            words
                .chain(visibilities)
                .map(Interned::from)
                .chain(written)
                .collect()
        };
        self.meanings
            .entry(on_one_line(mark))
            .or_insert_with(work_out)
            .clone()
    }

    pub fn deprecation(&mut self, entity: Entity<'a>, marks: &[Vec<Token<'a>>]) -> Option<String> {
        let is_mark = |word: &Interned| deprecation::is_mark(word.as_bytes());
        let marked = marks
            .iter()
            .find(|mark| self.meaning(mark, entity).iter().any(is_mark))
            .map(|mark| {
                let from_first = mark
                    .iter()
                    .skip_while(|token| token.kind != TokenKind::String);
                let strings = from_first.take_while(|token| token.kind == TokenKind::String);
                strings
                    .map(|token| contents(&token.text.to_str_lossy()))
                    .join("")
            });
        let program = self.program;
        let written = program
            .files
            .read(entity.file())?
            .item(entity.unit.item.written_id());
        let first = program
            .macros
            .decorations(written)
            .last()
            .unwrap_or(written);
        let span = Span::new(first.get().span.start, written.get().span.end);
        let commented = deprecation::in_comments(written.part.facts.text.bytes(), span);
        marked
            .into_iter()
            .chain(commented)
            .min_by_key(String::is_empty)
    }
}

/// What stands between a string literal's quotes.
fn contents(literal: &str) -> String {
    let inside = literal
        .split_once('"')
        .and_then(|(_, rest)| rest.strip_suffix('"'));
    inside.unwrap_or(literal).replace("\\\"", "\"")
}
