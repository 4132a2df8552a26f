//! The tokens that every language's lexer yields.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::interned::Interned;
use super::text::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    Keyword(Keyword),
    Number,
    String,
    Char,
    Punctuation,
    /// A whole preprocessor line.
    Directive(Directive),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyword {
    /// `int`, `unsigned`: part of a built-in type's name.
    Builtin,
    /// `static`, `volatile`: says something about a declaration, but is not its type.
    Specifier,
    /// `struct`, `enum`.
    Tag,
    /// `__attribute__`, `alignas`: takes parentheses, and declares nothing.
    Attribute,
    /// `decltype`, `typeof`: takes parentheses, and is a type.
    TypeOf,
    /// `if`, `return`: can only begin a statement.
    Statement,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Directive {
    If,
    /// `#else` and every form of `#elif`.
    Else,
    EndIf,
    Define,
    Undef,
    Include,
    Other,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a [u8],
    pub at: u32,
}

impl Token<'_> {
    pub fn end(&self) -> u32 {
        self.at + self.text.len() as u32
    }

    pub fn span(&self) -> Span {
        Span::new(self.at, self.end())
    }

    pub fn is_word(&self) -> bool {
        self.kind == TokenKind::Word
    }

    pub fn is_directive(&self) -> bool {
        matches!(self.kind, TokenKind::Directive(_))
    }

    /// Bytes that are not UTF-8 are escaped, so that different tokens stay different.
    pub fn word(&self) -> Interned {
        str::from_utf8(self.text).map_or_else(
            |_| Interned::new(&self.text.escape_ascii().to_string()),
            Interned::from,
        )
    }
}

/// Joins tokens in one canonical spelling, whatever white space the source had.
pub fn spell<'a>(tokens: impl IntoIterator<Item = &'a [u8]>) -> String {
    let wordy = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii();
    let mut text: Vec<u8> = Vec::new();
    for token in tokens {
        if let (Some(&last), Some(&first)) = (text.last(), token.first())
            && (last == b',' || (wordy(last) && wordy(first)))
        {
            text.push(b' ');
        }
        text.extend_from_slice(token);
    }
    String::from_utf8_lossy(&text).into_owned()
}

/// Tokens spaced as they are written, but on one line.
pub fn on_one_line(tokens: &[Token]) -> String {
    let mut text = Vec::new();
    for (nth, token) in tokens.iter().enumerate() {
        let is_apart = |before: &Token| {
            before.end() < token.at
                && !matches!(before.text, b"(" | b"#" | b"::")
                && !matches!(token.text, b")" | b",")
        };
        text.extend(tokens[..nth].last().is_some_and(is_apart).then_some(b' '));
        text.extend_from_slice(token.text);
    }
    String::from_utf8_lossy(&text).into_owned()
}

/// The same for the same tokens, wherever they stand.
pub fn hash_tokens(tokens: &[Token]) -> u64 {
    tokens
        .iter()
        .fold(0, |hash, token| FxBuildHasher.hash_one((hash, token.text)))
}
