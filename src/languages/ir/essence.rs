//! Leaves out of a comparison what LLVM renumbers or respells at will.

use rustc_hash::FxHashMap;

use super::lexer::{is_label, nesting};
use super::names::respelled;
use crate::model::{Interned, Token};

/// Drops attribute groups, metadata and debug records, and numbers unnamed values by their first
/// appearance.
pub fn essence<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let mut numbers: FxHashMap<&[u8], usize> = FxHashMap::default();
    let mut kept: Vec<Token> = Vec::with_capacity(tokens.len());
    let mut rest = tokens.iter().peekable();
    while let Some(&token) = rest.next() {
        if matches!(token.text[0], b'!' | b'#') {
            kept.pop_if(|last| last.text == b",");
            // Its operands: `!{...}`, `!DIExpression(...)`, `#dbg_value(...)`.
            let mut depth = 0;
            while let Some(operand) =
                rest.next_if(|next| depth > 0 || (nesting(next) > 0 && next.at == token.end()))
            {
                depth += nesting(operand);
            }
            continue;
        }
        let digits = if is_label(&token) {
            Some(token.text)
        } else {
            token.text.strip_prefix(b"%")
        };
        kept.push(
            match digits
                .filter(|digits| !digits.is_empty() && digits.iter().all(u8::is_ascii_digit))
            {
                Some(digits) => {
                    let next = numbers.len();
                    Token {
                        text: Interned::new(&format!("%{}", numbers.entry(digits).or_insert(next)))
                            .as_str()
                            .as_bytes(),
                        ..token
                    }
                }
                None => respelled(token),
            },
        );
    }
    kept
}
