//! Splits LLVM IR into lines of tokens. Names are words; all that LLVM reserves is a keyword.

use bstr::ByteSlice;
use logos::{Lexer, Logos};

use crate::model::{Keyword, Span, Token, TokenKind};

#[derive(Logos, PartialEq)]
#[logos(utf8 = false)]
#[logos(skip br"[ \t\r\x0C]+")]
#[logos(skip(br";[^\n]*", allow_greedy = true))]
enum Raw {
    #[regex(br#"[@%!$]([-A-Za-z$._0-9\\\x80-\xFF]+)|[@%$]"[^"\n]*""#)]
    Name,
    #[regex(br"[-A-Za-z$._0-9]+", priority = 3)]
    #[regex(br"#[A-Za-z_0-9]+")]
    Bare,
    #[regex(br#"c?"[^"]*""#)]
    String,
    #[token(b"/*", skip_to_end_of_comment)]
    Comment,
    #[token(b"\n")]
    Break,
    #[regex(br"[\x00-\xFF]", priority = 0)]
    Punctuation,
}

/// Stands for a comment that is never closed, and so takes the rest of the text.
pub const UNCLOSED_COMMENT: &[u8] = b"/*";

fn skip_to_end_of_comment(lexer: &mut Lexer<Raw>) {
    let rest = lexer.remainder();
    lexer.bump(rest.find("*/").map_or(rest.len(), |at| at + 2));
}

/// The lines of a span that hold any token.
pub fn lines(source: &[u8], span: Span) -> Vec<Vec<Token<'_>>> {
    let text = &source[span.range()];
    let (mut lines, mut line) = (Vec::new(), Vec::new());
    for (raw, mut range) in Raw::lexer(text).spanned() {
        let is_label = line.is_empty() && text.get(range.end) == Some(&b':');
        let kind = match raw {
            Ok(Raw::Comment) if !text[range.start + 2..range.end].ends_with(b"*/") => {
                range.end = range.start + UNCLOSED_COMMENT.len();
                TokenKind::Punctuation
            }
            Ok(Raw::Break | Raw::Comment) => {
                if !line.is_empty() && text[range].contains(&b'\n') {
                    lines.push(std::mem::take(&mut line));
                }
                continue;
            }
            Ok(Raw::Name) => TokenKind::Word,
            Ok(Raw::Bare | Raw::String) if is_label => TokenKind::Word,
            Ok(Raw::Bare) if matches!(text[range.start], b'0'..=b'9' | b'-') => TokenKind::Number,
            Ok(Raw::Bare) => TokenKind::Keyword(Keyword::Other),
            Ok(Raw::String) => TokenKind::String,
            _ => TokenKind::Punctuation,
        };
        line.push(Token {
            kind,
            at: span.start + range.start as u32,
            text: &text[range],
        });
    }
    lines.extend((!line.is_empty()).then_some(line));
    lines
}

/// How a token changes the depth of brackets.
pub fn nesting(token: &Token) -> i32 {
    i32::from(matches!(token.text, b"(" | b"[" | b"{"))
        - i32::from(matches!(token.text, b")" | b"]" | b"}"))
}

/// True for `name:`, where the name may be any keyword too.
pub fn starts_with_label(line: &[Token]) -> bool {
    matches!(line, [name, colon, ..] if name.is_word() && colon.text == b":")
}

/// True for the name in `name:`.
pub fn is_label(token: &Token) -> bool {
    token.is_word() && !matches!(token.text[0], b'@' | b'%' | b'!' | b'$')
}
