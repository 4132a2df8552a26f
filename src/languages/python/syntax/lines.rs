//! The tokens of a text: as they are written, and as logical lines that no formatter changes.

use ruff_python_ast::StringFlags;
use ruff_python_ast::token::{Token as Lexed, TokenKind as Lexeme};

use super::brackets;
use super::parse::{as_text, discard, parse, span};
use crate::model::{Keyword, Span, Token, TokenKind};

/// Neither list has comments or docstrings.
#[derive(Default)]
pub struct Lines {
    written: Vec<(TokenKind, Span)>,
    lines: Vec<Line>,
}

/// A simple statement, or the head of a compound one.
pub struct Line {
    /// How many blocks it stands in.
    pub depth: usize,
    pieces: Vec<Piece>,
}

struct Piece {
    kind: TokenKind,
    span: Span,
    /// Its one spelling, if it has several.
    text: Option<String>,
}

impl Lines {
    pub fn of(bytes: &[u8]) -> Lines {
        let text = as_text(bytes);
        let parsed = parse(&text);
        let mut all = Lines::default();
        for (depth, tokens) in split(parsed.tokens()) {
            if !tokens.iter().all(|token| token.kind() == Lexeme::String) {
                let written = tokens.iter().map(|token| (kind(token), span(token)));
                all.written.extend(written);
                let pieces = pieces(&text, &tokens);
                all.lines
                    .extend((!pieces.is_empty()).then_some(Line { depth, pieces }));
            }
        }
        discard(parsed);
        all
    }

    pub fn written<'t>(&self, text: &'t [u8], within: Span) -> Vec<Token<'t>> {
        let first = self
            .written
            .partition_point(|(_, span)| span.start < within.start);
        let wanted = self.written[first..].iter();
        wanted
            .take_while(|(_, span)| span.end <= within.end)
            .map(|&(kind, span)| Token {
                kind,
                text: &text[span.range()],
                at: span.start,
            })
            .collect()
    }

    /// The lines that have a token in a span.
    pub fn within(&self, span: Span) -> &[Line] {
        let start = |piece: Option<&Piece>| piece.map_or(0, |piece| piece.span.start);
        let first = self
            .lines
            .partition_point(|line| start(line.pieces.last()) < span.start);
        let end = self
            .lines
            .partition_point(|line| start(line.pieces.first()) < span.end);
        &self.lines[first..end.max(first)]
    }
}

impl Line {
    pub fn tokens<'t>(&'t self, text: &'t [u8], within: Span) -> Vec<Token<'t>> {
        let token = |piece: &'t Piece| Token {
            kind: piece.kind,
            text: match &piece.text {
                Some(own) => own.as_bytes(),
                None => &text[piece.span.range()],
            },
            at: piece.span.start,
        };
        let first = self
            .pieces
            .partition_point(|piece| piece.span.start < within.start);
        let wanted = self.pieces[first..].iter();
        wanted
            .take_while(|piece| piece.span.start < within.end)
            .map(token)
            .collect()
    }
}

/// The logical lines, each with its depth. `if a: b; c` is three.
fn split(tokens: &[Lexed]) -> Vec<(usize, Vec<Lexed>)> {
    use Lexeme::*;
    let (mut lines, mut line) = (Vec::new(), Vec::<Lexed>::new());
    let (mut indents, mut inline, mut brackets, mut lambdas) = (0usize, 0, 0usize, 0);
    for &token in tokens {
        let depth = indents + inline;
        let mut is_over = false;
        match token.kind() {
            Comment | NonLogicalNewline | EndOfFile => continue,
            Indent => indents += 1,
            Dedent => indents = indents.saturating_sub(1),
            Newline => (is_over, inline, brackets, lambdas) = (true, 0, 0, 0),
            Semi => is_over = true,
            kind => {
                line.push(token);
                match kind {
                    Lpar | Lsqb | Lbrace => brackets += 1,
                    Rpar | Rsqb | Rbrace => brackets = brackets.saturating_sub(1),
                    Lambda if brackets == 0 => lambdas += 1,
                    Colon if brackets == 0 && lambdas > 0 => lambdas -= 1,
                    Colon if brackets == 0 && starts_clause(line[0].kind()) => {
                        (is_over, inline) = (true, 1);
                    }
                    _ => {}
                }
            }
        }
        if is_over && !line.is_empty() {
            lines.push((depth, std::mem::take(&mut line)));
        }
    }
    lines.push((indents + inline, line));
    lines
}

fn starts_clause(kind: Lexeme) -> bool {
    use Lexeme::*;
    matches!(
        kind,
        If | Elif | Else | For | While | Try | Except | Finally
    ) || matches!(kind, With | Def | Class | Async | Match | Case)
}

fn kind(token: &Lexed) -> TokenKind {
    use Lexeme::*;
    match token.kind() {
        Name => TokenKind::Word,
        Int | Float | Complex => TokenKind::Number,
        String | FStringStart | FStringMiddle | FStringEnd => TokenKind::String,
        TStringStart | TStringMiddle | TStringEnd => TokenKind::String,
        kind if kind.is_keyword() => TokenKind::Keyword(Keyword::Other),
        _ => TokenKind::Punctuation,
    }
}

fn pieces(text: &str, tokens: &[Lexed]) -> Vec<Piece> {
    let kinds: Vec<Lexeme> = tokens.iter().map(Lexed::kind).collect();
    let mut pieces: Vec<Piece> = Vec::new();
    for (nth, (token, is_optional)) in tokens.iter().zip(brackets::optional(&kinds)).enumerate() {
        let written = &text[span(token).range()];
        let own = match token.kind() {
            _ if is_optional => continue,
            Lexeme::FStringStart | Lexeme::FStringEnd | Lexeme::TStringEnd => continue,
            Lexeme::Lbrace if starts_field(&kinds[..nth]) => Some("f{".to_owned()),
            Lexeme::TStringStart => Some("t".to_owned()),
            Lexeme::Int | Lexeme::Float | Lexeme::Complex => Some(number(written)),
            Lexeme::String | Lexeme::FStringMiddle | Lexeme::TStringMiddle => {
                let (prefix, contents) = string(token, written);
                // Strings that follow each other are one, if their escapes mean the same.
                let opener = format!("{prefix}\"");
                let last = pieces.last_mut().and_then(|last| last.text.as_mut());
                if let Some(last) =
                    last.filter(|last| last.starts_with(&opener) && last.ends_with('"'))
                {
                    last.insert_str(last.len() - 1, &contents);
                    continue;
                }
                Some(format!("{prefix}\"{contents}\""))
            }
            _ => None,
        };
        pieces.push(Piece {
            kind: kind(token),
            span: span(token),
            text: own,
        });
    }
    pieces
}

/// True if a `{` after these tokens starts a field of an f-string, and no set.
fn starts_field(before: &[Lexeme]) -> bool {
    use Lexeme::*;
    matches!(before.last(), Some(FStringStart | FStringMiddle | Rbrace))
}

fn number(written: &str) -> String {
    let lower = written.to_ascii_lowercase();
    let Some((whole, rest)) = lower.split_once('.') else {
        return lower.replace("e+", "e");
    };
    let zero = |digits: &str| {
        let has_digit = digits.starts_with(|first: char| first.is_ascii_digit());
        if has_digit { "" } else { "0" }
    };
    format!("{}{whole}.{}{rest}", zero(whole), zero(rest)).replace("e+", "e")
}

/// What matters of a string's prefix, and its contents without the escapes that its quotes need.
fn string(token: &Lexed, written: &str) -> (&'static str, String) {
    let flags = token.unwrap_string_flags();
    let inside = if token.kind() == Lexeme::String {
        let end = written.len().saturating_sub(flags.closer_len().into());
        let inside = written.get(flags.opener_len().into()..end);
        inside.unwrap_or(written).to_owned()
    } else {
        written.replace("{{", "{").replace("}}", "}")
    };
    let inside = inside.replace("\r\n", "\n");
    match (flags.is_raw_string(), flags.is_byte_string()) {
        (true, true) => ("rb", inside),
        (true, false) => ("r", inside),
        (false, true) => ("b", plain_escapes(&inside)),
        (false, false) => ("", plain_escapes(&inside)),
    }
}

fn plain_escapes(contents: &str) -> String {
    let (mut plain, mut letters) = (String::new(), contents.chars());
    while let Some(letter) = letters.next() {
        let Some(escaped) = (letter == '\\').then(|| letters.next()).flatten() else {
            plain.push(letter);
            continue;
        };
        if !matches!(escaped, '"' | '\'') {
            plain.push('\\');
        }
        plain.push(escaped);
        let digits = match escaped {
            'x' => 2,
            'u' => 4,
            'U' => 8,
            _ => 0,
        };
        plain.extend(
            letters
                .by_ref()
                .take(digits)
                .map(|digit| digit.to_ascii_lowercase()),
        );
    }
    plain
}
