//! Folds huge tables of literals while they are lexed. An embedded file has millions, which name
//! nothing, and tokens take many times the room of their text.

use crate::model::{Interned, Token, TokenKind, hash_tokens};

/// So many tokens of a table become one.
const FOLDED_TOKENS: usize = 1 << 16;

#[derive(Default)]
pub struct Tables {
    /// Where the entries start that hold only literals so far: one place for each open brace.
    starts: Vec<usize>,
}

impl Tables {
    /// Adds a token. Entries that are folded become one number, which differs if any of their
    /// tokens does.
    #[inline(always)]
    pub fn push<'a>(&mut self, tokens: &mut Vec<Token<'a>>, token: Token<'a>) {
        match (token.kind, token.text) {
            (TokenKind::Number | TokenKind::Char | TokenKind::String, _) | (_, b"-") => {}
            (_, b"{") => self.starts.push(tokens.len() + 1),
            (_, b"}") => _ = self.starts.pop(),
            (_, b",") => match self.starts.last() {
                Some(&start) if tokens.len() - start >= FOLDED_TOKENS => fold(tokens, start),
                Some(_) => {}
                None => self.starts.push(tokens.len() + 1),
            },
            _ => self.starts.clear(),
        }
        tokens.push(token);
    }
}

fn fold(tokens: &mut Vec<Token>, start: usize) {
    let hash = Interned::new(&hash_tokens(&tokens[start..]).to_string());
    let number = Token {
        kind: TokenKind::Number,
        text: hash.as_str().as_bytes(),
        at: tokens[start].at,
    };
    tokens.truncate(start);
    tokens.push(number);
}
