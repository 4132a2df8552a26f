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

    /// With what each `__VA_OPT__(...)` holds in its place if the last parameter `is_given`, and
    /// otherwise nothing. `None` if it has no such option.
    pub fn with_options_settled(&self, is_given: impl Fn(usize) -> bool) -> Option<Macro<'a>> {
        let is_option = |token: &Token| token.text == b"__VA_OPT__";
        if !self.variadic || !self.body.iter().any(is_option) {
            return None;
        }
        let has_rest = is_given(self.parameters.as_ref()?.len().checked_sub(1)?);
        let (mut body, mut tokens) = (Vec::new(), self.body.iter().copied().peekable());
        while let Some(token) = tokens.next() {
            if !is_option(&token) || tokens.next_if(|next| next.text == b"(").is_none() {
                body.push(token);
                continue;
            }
            let mut depth = 1;
            let inside = tokens.by_ref().take_while(|token| {
                depth += i32::from(token.text == b"(") - i32::from(token.text == b")");
                depth > 0
            });
            let inside: Vec<Token> = inside.collect();
            if has_rest {
                body.extend(inside);
            } else if body.pop_if(|last| last.text == b"##").is_none() {
                // Nothing is left to paste.
                tokens.next_if(|next| next.text == b"##");
            }
        }
        Some(Macro {
            parameters: self.parameters.clone(),
            body,
            ..*self
        })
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
