//! Splits LLVM IR into lines of tokens. Names are words; all that LLVM reserves is a keyword.

use logos::Logos;

use crate::lang::{Keyword, Span, Token, TokenKind};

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
    #[token(b"\n")]
    Break,
    #[regex(br"[\x00-\xFF]", priority = 0)]
    Punctuation,
}

/// The lines of a span that hold any token.
pub fn lines(source: &[u8], span: Span) -> Vec<Vec<Token<'_>>> {
    let text = &source[span.range()];
    let (mut lines, mut line) = (Vec::new(), Vec::new());
    for (raw, range) in Raw::lexer(text).spanned() {
        let is_label = line.is_empty() && text.get(range.end) == Some(&b':');
        let kind = match raw {
            Ok(Raw::Break) => {
                lines.extend((!line.is_empty()).then(|| std::mem::take(&mut line)));
                continue;
            }
            Ok(Raw::Name) => TokenKind::Word,
            Ok(Raw::Bare | Raw::String) if is_label => TokenKind::Word,
            Ok(Raw::Bare) if matches!(text[range.start], b'0'..=b'9' | b'-') => TokenKind::Number,
            Ok(Raw::Bare) => TokenKind::Keyword(Keyword::Other),
            Ok(Raw::String) => TokenKind::String,
            _ => TokenKind::Punctuation,
        };
        line.push(Token { kind, at: span.start + range.start as u32, text: &text[range] });
    }
    lines.extend((!line.is_empty()).then_some(line));
    lines
}

/// How a token changes the depth of brackets.
pub fn nesting(token: &Token) -> i32 {
    i32::from(matches!(token.text, b"(" | b"[" | b"{")) - i32::from(matches!(token.text, b")" | b"]" | b"}"))
}

/// True for the name in `name:`.
pub fn is_label(token: &Token) -> bool {
    token.is_word() && !matches!(token.text[0], b'@' | b'%' | b'!' | b'$')
}
