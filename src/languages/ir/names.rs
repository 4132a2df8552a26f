//! Gives each name one spelling: `@g`, `@"g"` and `@"\67"` are the same to LLVM.

use bstr::ByteSlice;

use crate::model::{Interned, LanguageName, Token};

pub const LANGUAGE: LanguageName = "llvm-ir";

/// LLVM declares these itself when they are called.
pub fn is_intrinsic(name: &str) -> bool {
    name.starts_with("@llvm.") || name.starts_with("@\"llvm.")
}

/// A name with its sigil, if it has one, and with only the quotes and escapes that it needs.
pub fn respell(name: &[u8]) -> Option<String> {
    let (sigil, rest) = name.split_once_str("\"")?;
    if !matches!(sigil, b"" | b"@" | b"%" | b"$") {
        return None;
    }
    let (sigil, bytes) = (sigil.as_bstr(), unescape(rest.strip_suffix(b"\"")?));
    // `%0` is a number, and `%"0"` a name.
    let is_bare = bytes.first().is_some_and(|first| !first.is_ascii_digit())
        && bytes
            .iter()
            .all(|byte| byte.is_ascii_alphanumeric() || b"-$._".contains(byte));
    Some(if is_bare {
        format!("{sigil}{}", bytes.as_bstr())
    } else {
        format!("{sigil}\"{}\"", escape(&bytes))
    })
}

/// The name that a word stands for.
pub(super) fn name_of(word: &Token) -> Interned {
    respell(word.text).map_or_else(|| word.word(), |name| Interned::new(&name))
}

/// The name by which branches refer to the label in `label:`.
pub(super) fn name_of_label(label: &Token) -> Interned {
    if label.text.iter().all(u8::is_ascii_digit) {
        return Interned::new(&format!("%{}", label.word()));
    }
    let quoted = [
        b"%\"",
        label.text.trim_with(|character| character == '"'),
        b"\"",
    ]
    .concat();
    name_of(&Token {
        text: &quoted,
        ..*label
    })
}

/// A token as it is compared. It ends where it did, so that what follows stays next to it.
pub(super) fn respelled(token: Token) -> Token {
    if !token.is_word() || !token.text.ends_with(b"\"") {
        return token;
    }
    let text = name_of(&token).as_str().as_bytes();
    Token {
        text,
        at: token.at + token.text.len().saturating_sub(text.len()) as u32,
        ..token
    }
}

fn unescape(mut text: &[u8]) -> Vec<u8> {
    let digit = |byte: u8| char::from(byte).to_digit(16);
    let mut bytes = Vec::with_capacity(text.len());
    loop {
        let (byte, length) = match *text {
            [] => return bytes,
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] => match (digit(high), digit(low)) {
                (Some(high), Some(low)) => ((high * 16 + low) as u8, 3),
                _ => (b'\\', 1),
            },
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        text = &text[length..];
    }
}

/// As LLVM prints a name, except that letters outside ASCII stay readable.
fn escape(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '\\' => text.push_str(r"\\"),
                '"' | '\0'..='\x1F' | '\x7F' => {
                    text.push_str(&format!(r"\{:02X}", character as u8))
                }
                _ => text.push(character),
            }
        }
        text.extend(chunk.invalid().iter().map(|byte| format!(r"\{byte:02X}")));
    }
    text
}
