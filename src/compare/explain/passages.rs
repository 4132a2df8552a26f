//! Cuts a declaration into passages: whole lines that hold a statement, or a row of a table.

use std::ops::RangeInclusive;
use std::sync::Arc;

use itertools::Itertools;
use similar::{Algorithm, DiffTag};

use crate::languages::Codebase;
use crate::model::{
    CodeLine, Holds, Interned, Side, Sides, Span, Token, TokenKind, Version, hash_tokens,
};

/// A statement of more lines than this is cut, so that an edit to a long list stays small.
const MOST_LINES: u32 = 12;

#[derive(Clone)]
pub struct Passage {
    pub version: Arc<Version>,
    pub lines: RangeInclusive<u32>,
    /// The nearest line of code before it in its declaration, and the nearest after.
    neighbours: [Option<u32>; 2],
    pub words: Vec<Interned>,
    /// Where each of the words stands.
    pub offsets: Vec<u32>,
    /// Those of the words that are names or strings.
    pub names: Vec<Interned>,
    pub hash: u64,
    /// It is a signature, with nothing of a body.
    pub is_head: bool,
    /// It is more than brackets.
    pub has_words: bool,
}

pub fn of(codebase: &Codebase, version: &Arc<Version>) -> Vec<Passage> {
    let (program, Ok(text)) = (codebase.program(version.file), codebase.text(version.file)) else {
        return Vec::new();
    };
    // The members of a class are symbols of their own.
    let is_member = |token: &Token| matches!(version.body, Some((body, Holds::Members)) if body.contains(token.at));
    let mut tokens = program.tokens(version.file, version.span);
    tokens.retain(|token| !is_member(token));
    let lines_of =
        |tokens: &[Token]| text.lines_of(Span::new(tokens[0].at, tokens[tokens.len() - 1].end()));

    let is_name = |token: &&Token| matches!(token.kind, TokenKind::Word | TokenKind::String);
    let is_function = version.arity.is_some();
    let (mut passages, mut start, mut depth) = (Vec::new(), 0, 0usize);
    for (nth, token) in tokens.iter().enumerate() {
        match token.text {
            b"(" | b"[" => depth += 1,
            b")" | b"]" => depth = depth.saturating_sub(1),
            _ => {}
        }
        let so_far = &tokens[start..=nth];
        let lines = lines_of(so_far);
        let is_before_body = |token: &Token| {
            version
                .body
                .is_some_and(|(body, _)| token.end() <= body.start)
        };
        let is_over = tokens.get(nth + 1).is_none_or(|next| {
            let ends_line = text.line_at(next.at) > *lines.end();
            (is_function && is_before_body(token) && !is_before_body(next))
                || (ends_line
                    && (ends_statement(token, depth) || lines.end() - lines.start() >= MOST_LINES))
        });
        if is_over {
            passages.push(Passage {
                version: version.clone(),
                lines,
                neighbours: [None; 2],
                words: so_far.iter().map(Token::word).collect(),
                offsets: so_far.iter().map(|token| token.at).collect(),
                names: so_far.iter().filter(is_name).map(Token::word).collect(),
                hash: hash_tokens(so_far),
                is_head: is_before_body(token) || version.wording.body.is_empty(),
                has_words: so_far
                    .iter()
                    .any(|token| token.kind != TokenKind::Punctuation),
            });
            (start, depth) = (nth + 1, 0);
        }
    }
    for nth in 1..passages.len() {
        passages[nth].neighbours[0] = Some(*passages[nth - 1].lines.end());
        passages[nth - 1].neighbours[1] = Some(*passages[nth].lines.start());
    }
    passages
}

/// For the last token of a line, inside so many brackets.
fn ends_statement(last: &Token, depth: usize) -> bool {
    match last.text {
        b"{" => true,
        _ if depth > 0 => false,
        b";" | b"}" | b")" | b"," | b":" => true,
        _ => last.kind != TokenKind::Punctuation,
    }
}

impl Passage {
    fn line(&self, codebase: &Codebase, number: u32) -> CodeLine {
        let text = codebase.text(self.version.file);
        CodeLine {
            path: self.version.site.path.clone(),
            number,
            text: text.map(|text| text.shown_line(number)).unwrap_or_default(),
        }
    }

    fn code(&self, codebase: &Codebase) -> Vec<CodeLine> {
        self.lines
            .clone()
            .map(|number| self.line(codebase, number))
            .collect()
    }

    pub fn neighbours(&self, codebase: &Codebase) -> [Option<CodeLine>; 2] {
        self.neighbours
            .map(|number| Some(self.line(codebase, number?)))
    }
}

/// The lines that differ, and the first line if that does not.
pub fn differing_lines(
    codebases: Sides<&Codebase>,
    passages: &Sides<Option<Passage>>,
) -> (Sides<Vec<CodeLine>>, Option<CodeLine>) {
    let all = Sides::from_fn(|side| {
        let passage = passages[side].as_ref();
        passage.map_or(Vec::new(), |passage| passage.code(codebases[side]))
    });
    let Sides { old, new } = all.as_ref().map(|lines| {
        let texts = lines
            .iter()
            .map(|line| line.text.trim_end_matches('\\').trim());
        texts.collect_vec()
    });
    let (mut lines, mut opening) = (Sides::<Vec<CodeLine>>::default(), None);
    for operation in similar::capture_diff_slices(Algorithm::Myers, &old, &new) {
        let (tag, gone, came) = operation.as_tag_tuple();
        if tag != DiffTag::Equal {
            lines[Side::Old].extend_from_slice(&all.old[gone]);
            lines[Side::New].extend_from_slice(&all.new[came]);
        } else if (gone.start, came.start) == (0, 0) {
            opening = all.new.first().cloned();
        }
    }
    (lines, opening)
}
