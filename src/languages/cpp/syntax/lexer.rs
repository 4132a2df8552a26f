//! Splits C and C++ into tokens. Comments and `#if 0` branches yield none.

use anyhow::Result;
use logos::{Lexer, Logos};

use super::keywords::Dialect;
use super::tables::Tables;
use super::{com, keywords};
use crate::model::{Directive, Span, Token, TokenKind};

#[derive(Logos, Clone, Copy, PartialEq)]
#[logos(utf8 = false)]
#[logos(skip br"([ \t\r\n\x0B\x0C\x1A]|\\\r?\n|\xC2\xA0)+")]
enum Raw {
    // Any byte outside ASCII is a letter, apart from a no-break space.
    #[regex(br"([A-Za-z_$\x80-\xC1\xC3-\xFF]|\xC2[\xA1-\xBF])([A-Za-z0-9_$\x80-\xC1\xC3-\xFF]|\xC2[\xA1-\xBF])*")]
    Word,
    #[regex(br"\.?[0-9]([A-Za-z0-9_.]|'[A-Za-z0-9]|[eEpP][+-])*")]
    Number,
    #[regex(br#"(u8|[uUL])?"([^"\\\n]|\\\r\n|\\[\x00-\xFF])*"(_[A-Za-z0-9_]*|s|sv)?"#)]
    #[regex(br#"(u8|[uUL])?R"[^ ()\\\t\n]*\("#, raw_string)]
    String,
    #[regex(br"(u8|[uUL])?'([^'\\\n]|\\[^\n])+'")]
    Char,
    #[token(b"//", line_comment)]
    #[token(b"/*", block_comment)]
    Comment,
    #[token(b"#")]
    Hash,
    // `>>` is two tokens, as it is when it closes two templates.
    #[regex(br"::|\.\.\.|->\*?|\.\*|\+\+|--|&&|\|\||<=>|<<=?|[-+*/%&|^!=<>]=|##")]
    #[regex(br"[\x00-\x7F]", priority = 0)]
    Punctuation,
}

fn raw_string(lexer: &mut Lexer<Raw>) {
    let opening = lexer.slice();
    let delimiter =
        &opening[memchr::memchr(b'"', opening).map_or(0, |quote| quote + 1)..opening.len() - 1];
    bump_past(lexer, &[b")", delimiter, b"\""].concat());
}

fn block_comment(lexer: &mut Lexer<Raw>) {
    let rest = lexer.remainder();
    let end = memchr::memchr_iter(b'/', rest).find(|&slash| slash > 0 && rest[slash - 1] == b'*');
    lexer.bump(end.map_or(rest.len(), |slash| slash + 1));
}

fn line_comment(lexer: &mut Lexer<Raw>) {
    let rest = lexer.remainder();
    lexer.bump(line_break(rest).unwrap_or(rest.len()));
}

fn bump_past(lexer: &mut Lexer<Raw>, closer: &[u8]) {
    let rest = lexer.remainder();
    lexer.bump(memchr::memmem::find(rest, closer).map_or(rest.len(), |at| at + closer.len()));
}

/// The first line break that no backslash continues.
fn line_break(text: &[u8]) -> Option<usize> {
    memchr::memchr_iter(b'\n', text)
        .find(|&at| !text[..at].ends_with(b"\\") && !text[..at].ends_with(b"\\\r"))
}

#[derive(Default)]
pub struct Lexed<'a> {
    pub tokens: Vec<Token<'a>>,
    pub unclosed_comment: Option<u32>,
}

/// The tokens of a span. Each directive is one token.
pub fn lex(source: &[u8], span: Span, dialect: Dialect) -> Lexed<'_> {
    let text = &source[span.range()];
    let mut lexer = Raw::lexer(text);
    let mut lexed = Lexed {
        tokens: Vec::with_capacity(text.len().min(1 << 20) / 5),
        unclosed_comment: None,
    };
    let mut dead = DeadCode::default();
    let mut tables = Tables::default();
    while let Some(raw) = lexer.next() {
        let start = lexer.span().start;
        let at = span.start + start as u32;
        match raw {
            Ok(Raw::Comment)
                if lexer.slice().starts_with(b"/*") && !lexer.slice()[2..].ends_with(b"*/") =>
            {
                lexed.unclosed_comment = Some(at)
            }
            Ok(Raw::Comment) => {}
            Ok(Raw::Hash) => {
                let (directive, is_false, length) = directive(&text[start..]);
                lexer.bump(length - 1);
                if let Some(directive) = dead.pass(directive, is_false) {
                    let line = Token {
                        kind: TokenKind::Directive(directive),
                        text: &text[start..start + length],
                        at,
                    };
                    tables.push(&mut lexed.tokens, line);
                }
            }
            _ if dead.depth > 0 => {}
            _ => tables.push(&mut lexed.tokens, token(raw, lexer.slice(), at, dialect)),
        }
    }
    com::rewrite(text, &mut lexed.tokens, dialect);
    lexed
}

/// The tokens inside a directive, from its `#`.
pub fn lex_directive<'a>(directive: Token<'a>, dialect: Dialect) -> Vec<Token<'a>> {
    let pieces = Raw::lexer(directive.text)
        .spanned()
        .filter(|(raw, _)| *raw != Ok(Raw::Comment));
    pieces
        .map(|(raw, range)| {
            token(
                raw,
                &directive.text[range.clone()],
                directive.at + range.start as u32,
                dialect,
            )
        })
        .collect()
}

fn token(raw: Result<Raw, ()>, text: &[u8], at: u32, dialect: Dialect) -> Token<'_> {
    let kind = match raw {
        Ok(Raw::Word) => keywords::classify(text, dialect),
        Ok(Raw::Number) => TokenKind::Number,
        Ok(Raw::String) => TokenKind::String,
        Ok(Raw::Char) => TokenKind::Char,
        _ => TokenKind::Punctuation,
    };
    Token { kind, text, at }
}

/// The kind of the directive that `text` starts with, whether its condition is `0`, and its length.
fn directive(text: &[u8]) -> (Directive, bool, usize) {
    let mut lexer = Raw::lexer(&text[1..]);
    let (mut words, mut count) = ([&b""[..]; 2], 0);
    let (mut scanned, mut end) = (0, 0);
    loop {
        // Looking ahead for the break keeps the lexer from reading a long token of the next line.
        let rest = lexer.remainder();
        let blank = rest
            .iter()
            .take_while(|byte| byte.is_ascii_whitespace() || **byte == b'\\')
            .count();
        if line_break(&rest[..blank]).is_some() {
            break;
        }
        let Some(raw) = lexer.next() else { break };
        if raw != Ok(Raw::Comment) {
            if count < 2 {
                words[count] = lexer.slice();
            }
            count += 1;
            end = lexer.span().end;
        } else if lexer.slice().starts_with(b"/*") {
            scanned = lexer.span().end;
        }
    }
    let kind = match words[0] {
        b"if" | b"ifdef" | b"ifndef" => Directive::If,
        b"else" | b"elif" | b"elifdef" | b"elifndef" => Directive::Else,
        b"endif" => Directive::EndIf,
        b"define" => Directive::Define,
        b"undef" => Directive::Undef,
        b"include" | b"include_next" | b"import" => Directive::Include,
        _ => Directive::Other,
    };
    (kind, count == 2 && words[1] == b"0", 1 + end.max(scanned))
}

/// Tracks `#if 0` and `#elif 0`.
#[derive(Default)]
struct DeadCode {
    depth: u32,
    /// The dead branch opened its group, so whatever follows it must open the group instead.
    first_branch: bool,
}

impl DeadCode {
    fn pass(&mut self, directive: Directive, is_false: bool) -> Option<Directive> {
        match (self.depth, directive) {
            (0, Directive::If | Directive::Else) if is_false => {
                *self = DeadCode {
                    depth: 1,
                    first_branch: directive == Directive::If,
                }
            }
            (0, _) => return Some(directive),
            (1, Directive::Else) if !is_false => {
                self.depth = 0;
                return Some(if self.first_branch {
                    Directive::If
                } else {
                    Directive::Else
                });
            }
            (_, Directive::EndIf) => {
                self.depth -= 1;
                return (self.depth == 0 && !self.first_branch).then_some(directive);
            }
            (_, Directive::If) => self.depth += 1,
            _ => {}
        }
        None
    }
}
