//! Macro definitions.

use crate::model::{Keyword, Token, TokenKind};

pub struct Macro<'a> {
    pub name: Token<'a>,
    /// A trailing `...` stands for `__VA_ARGS__`.
    pub parameters: Option<Vec<Token<'a>>>,
    pub variadic: bool,
    pub body: Vec<Token<'a>>,
}

impl<'a> Macro<'a> {
    /// Reads the tokens of a `#define`, from its `#`.
    pub fn read(tokens: Vec<Token<'a>>) -> Option<Macro<'a>> {
        let [_, directive, name, rest @ ..] = tokens.as_slice() else {
            return None;
        };
        if directive.text != b"define" {
            return None;
        }
        let close = rest
            .iter()
            .position(|token| token.text == b")")
            .filter(|_| rest[0].text == b"(" && rest[0].at == name.end());
        let list = close.map(|close| &rest[1..close]);
        let parameters = list.map(|list| {
            list.split(|token| token.text == b",")
                .filter_map(|part| part.first().copied())
                .collect()
        });
        let variadic = list
            .and_then(<[_]>::last)
            .is_some_and(|last| last.text == b"...");
        Some(Macro {
            name: *name,
            parameters,
            variadic,
            body: rest[close.map_or(0, |close| close + 1)..].to_vec(),
        })
    }

    /// Which parameter a word of the body stands for.
    pub fn parameter(&self, word: &[u8]) -> Option<usize> {
        let word = if word == b"__VA_ARGS__" {
            b"..."
        } else if word == b"..." {
            return None;
        } else {
            word
        };
        self.parameters
            .as_ref()?
            .iter()
            .position(|parameter| parameter.text == word)
    }

    /// True if the body hands the parameter to `offsetof` as its member.
    pub fn takes_member(&self, parameter: usize) -> bool {
        self.body
            .array_windows()
            .any(|[callee, _, _, comma, member]| {
                is_offsetof(callee.text)
                    && comma.text == b","
                    && self.parameter(member.text) == Some(parameter)
            })
    }

    /// True if the body is one name, perhaps with a tag or with qualifiers.
    pub fn is_other_name(&self) -> bool {
        let is_tag = |token: &&Token| token.kind == TokenKind::Keyword(Keyword::Tag);
        let name = &self.body[self.body.iter().take_while(is_tag).count()..];
        let mut parts = name.split(|token| token.text == b"::");
        self.parameters.is_none()
            && name.last().is_some_and(|last| last.text != self.name.text)
            && parts.all(|part| part.len() <= 1 && part.iter().all(Token::is_word))
    }

    /// True if the token of the body is pasted or turned into a string, and so names nothing
    /// itself.
    pub fn is_fragment(&self, nth: usize) -> bool {
        let text = |nth: usize| self.body.get(nth).map_or(&b""[..], |token| token.text);
        let after_comma = text(nth.wrapping_sub(2)) == b",";
        text(nth + 1) == b"##"
            || text(nth.wrapping_sub(1)) == b"#"
            || (text(nth.wrapping_sub(1)) == b"##" && !after_comma)
    }
}

pub fn is_offsetof(word: &[u8]) -> bool {
    matches!(word, b"offsetof" | b"__builtin_offsetof")
}
