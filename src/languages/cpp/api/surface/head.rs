//! The tokens of one declaration, sorted into what they say.

use itertools::Itertools;

use crate::languages::cpp::resolve::{Entity, Unit, spelling};
use crate::languages::cpp::syntax::{
    Access, Declarators, Syntax, Term, TermId, Traits, is_macro_shaped,
};
use crate::model::{Interned, Keyword, Kind, Span, Token, TokenKind, on_one_line};

/// A value of more bytes than this is not shown.
const SHORT_VALUE: usize = 48;

pub struct Head<'a> {
    entity: Entity<'a>,
    /// Without its value and its marks.
    pub tokens: Vec<Token<'a>>,
    /// Each attribute or decorating macro, with its arguments.
    pub marks: Vec<Vec<Token<'a>>>,
    pub value: Vec<Token<'a>>,
}

/// The tokens of one item, which may declare thousands of names.
pub struct LexedItem<'a> {
    syntax: &'a Syntax,
    lacks_body: bool,
    tokens: Vec<Token<'a>>,
    declarators: Declarators,
}

impl<'a> LexedItem<'a> {
    /// Those of a declaration. `latest` spares lexing an item for each of its names.
    fn own(entity: Entity<'a>, latest: &mut Option<LexedItem<'a>>) -> Vec<Token<'a>> {
        let (decl, Unit { item, syntax }) = (entity.decl(), entity.unit);
        let lacks_body = decl.kind.is_function() || item.get().kind.is_container();
        latest.take_if(|all| !std::ptr::eq(all.syntax, syntax) || all.lacks_body != lacks_body);
        let all = latest.get_or_insert_with(|| {
            let pieces = item.get().pieces(lacks_body);
            LexedItem {
                syntax,
                lacks_body,
                tokens: pieces
                    .flat_map(|span| item.part.facts.tokens_in(span))
                    .collect(),
                declarators: Declarators::of(syntax),
            }
        });
        all.declarators.tokens_for(decl, &all.tokens)
    }
}

impl<'a> Head<'a> {
    pub fn of(entity: Entity<'a>, latest: &mut Option<LexedItem<'a>>) -> Head<'a> {
        let decl = entity.decl();
        let tokens = LexedItem::own(entity, latest).into_iter();
        let (mut value, mut tokens): (Vec<Token>, Vec<Token>) =
            tokens.partition(|token| decl.extent.value.contains(token.at));
        if decl.kind == Kind::Macro {
            return Head {
                entity,
                tokens,
                marks: Vec::new(),
                value,
            };
        }
        tokens.retain(|token| {
            token.text != b";" && (decl.kind != Kind::Enumerator || token.text != b",")
        });
        value.pop_if(|last| matches!(last.text, b"," | b";"));
        let mut head = Head {
            entity,
            tokens: Vec::new(),
            marks: Vec::new(),
            value,
        };
        let mut rest = tokens.as_slice();
        while let Some(&token) = rest.first() {
            let length = head.length_of_mark(rest);
            match length {
                Some(length) => head.marks.push(rest[..length].to_vec()),
                None => head.tokens.push(token),
            }
            rest = &rest[length.unwrap_or(1)..];
        }
        head
    }

    fn length_of_mark(&self, tokens: &[Token]) -> Option<usize> {
        let (token, syntax) = (tokens[0], self.entity.unit.syntax);
        let next = tokens.get(1).map(|next| next.text);
        if token.text == b"[" && next == Some(b"[") {
            return Some(group(tokens).len());
        }
        let is_parameter_name = |before: &Token| {
            let mut parameters = syntax
                .decls
                .iter()
                .filter(|decl| decl.kind == Kind::Parameter && !decl.name.is_empty());
            parameters.any(|decl| decl.extent.name.contains(before.at))
        };
        let is_decoration = || {
            let depth: i32 = self.tokens.iter().map(|&before| nesting(before)).sum();
            is_macro_shaped(token.text)
                && (depth <= 0 || self.tokens.last().is_some_and(is_parameter_name))
                && self
                    .tokens
                    .last()
                    .is_none_or(|before| !matches!(before.text, b":" | b"::"))
                && !matches!(next, Some(b"::" | b"<"))
                && !syntax
                    .decls
                    .iter()
                    .any(|decl| decl.extent.name.contains(token.at) && !decl.name.is_empty())
                && !syntax
                    .decls
                    .iter()
                    .flat_map(|decl| decl.ty.iter().chain(&decl.bases))
                    .any(|&ty| core(syntax, ty) == Some(token.at))
        };
        let is_attribute =
            token.kind == TokenKind::Keyword(Keyword::Attribute) && token.text != b"noexcept";
        let takes_arguments =
            next == Some(b"(") && tokens.get(2).is_none_or(|first| first.text != b"*");
        (is_attribute || (token.is_word() && is_decoration())).then(|| {
            1 + if takes_arguments {
                group(&tokens[1..]).len()
            } else {
                0
            }
        })
    }

    /// The declaration on one line, with its value if that is short.
    pub fn signature(&self) -> String {
        let decl = self.entity.decl();
        let is_type = self.entity.unit.item.get().kind.is_type();
        let head = on_one_line(&self.tokens);
        let head = if is_type {
            head.replace("{ }", "{}")
        } else {
            head
        };
        let head = if decl.kind.is_tag() {
            head.replace("{}", "").trim_end().to_owned()
        } else if is_type {
            head.replace("{}", "{…}")
        } else {
            head
        };
        let value = on_one_line(&self.value[..self.value.len().min(SHORT_VALUE + 1)]);
        match value.len() {
            0 => head,
            _ if decl.kind.is_function()
                || (decl.kind == Kind::Enumerator && self.entity.is_generated()) =>
            {
                head
            }
            1..=SHORT_VALUE => format!("{head} {value}"),
            _ => format!("{head} {}…", if value.starts_with('=') { "= " } else { "" }),
        }
    }

    /// The tokens of the declared type, a function's return type or an alias's target.
    pub fn ty(&self) -> Vec<Token<'a>> {
        let decl = self.entity.decl();
        let start = if decl.template_parameters.is_some() {
            self.after_template()
        } else {
            0
        };
        let end = self.tokens.len() - self.width().map_or(0, |width| width.len() + 1);
        let tokens = self.tokens[start.min(end)..end].iter().copied();
        if !decl.kind.is_function() {
            return tokens
                .filter(|token| !decl.extent.name.contains(token.at))
                .collect();
        }
        let trailing = self
            .after_parameters()
            .iter()
            .skip_while(|token| token.text != b"->")
            .skip(1);
        let trailing: Vec<Token> = trailing
            .take_while(|token| {
                !matches!(
                    token.text,
                    b"=" | b"{" | b"override" | b"final" | b"requires"
                )
            })
            .copied()
            .collect();
        if trailing.is_empty() {
            tokens
                .take_while(|token| token.at < decl.extent.name.start)
                .collect()
        } else {
            trailing
        }
    }

    /// The width of a bit-field.
    pub fn width(&self) -> Option<&[Token<'a>]> {
        let (colon, width) = self.after_name().split_first()?;
        (self.entity.decl().kind == Kind::Field && colon.text == b":").then_some(width)
    }

    /// True if a function says that it does not throw, or does so on a condition.
    pub fn is_noexcept(&self) -> bool {
        let after = self
            .after_parameters()
            .iter()
            .map(|token| token.text)
            .collect_vec();
        (0..after.len()).any(|nth| match after[nth..] {
            [b"noexcept", b"(", b"false", b")", ..] => false,
            [b"noexcept", ..] | [b"throw", b"(", b")", ..] => true,
            _ => false,
        })
    }

    /// A function's qualifiers and trailing return type.
    fn after_parameters(&self) -> &[Token<'a>] {
        let rest = self.after_name();
        let open = rest
            .iter()
            .position(|token| token.text == b"(")
            .unwrap_or(rest.len());
        &rest[open + group(&rest[open..]).len()..]
    }

    /// The arguments of a specialisation.
    pub fn arguments(&self) -> Vec<Token<'a>> {
        let rest = self.after_name().iter();
        rest.take_while(|token| !matches!(token.text, b":" | b"{" | b"final" | b"="))
            .copied()
            .collect()
    }

    /// The access and the tokens of each base.
    pub fn bases(&self) -> Vec<(Access, Vec<Token<'a>>)> {
        let default = if self.entity.decl().kind == Kind::Class {
            Access::Private
        } else {
            Access::Public
        };
        let clause = self
            .after_name()
            .iter()
            .skip_while(|token| token.text != b":")
            .skip(1);
        let (mut bases, mut depth) = (vec![(default, Vec::new())], 0);
        for &token in clause.take_while(|token| token.text != b"{") {
            depth += nesting(token);
            let (access, tokens) = bases.last_mut().expect("it begins with one");
            match token.text {
                b"," if depth == 0 => bases.push((default, Vec::new())),
                b"public" => *access = Access::Public,
                b"protected" => *access = Access::Protected,
                b"private" => *access = Access::Private,
                b"virtual" => {}
                _ => tokens.push(token),
            }
        }
        bases
    }

    pub fn within(&self, span: Span) -> impl Iterator<Item = Token<'a>> {
        self.tokens
            .iter()
            .copied()
            .filter(move |token| span.contains(token.at))
    }

    /// A type's tokens without what only spells it: keywords that add nothing, and the names of
    /// parameters.
    pub fn normalised(&self, tokens: &[Token]) -> Interned {
        let locals = || {
            self.entity
                .unit
                .entities()
                .filter(|entity| entity.decl().local)
        };
        let has_no_name = self
            .entity
            .unit
            .entities()
            .any(|entity| entity.decl().is(Traits::UNNAMED));
        let text = |nth: usize| tokens.get(nth).map_or(&b""[..], |token| token.text);
        let word = |(nth, token): (usize, &Token)| match token.kind {
            TokenKind::Keyword(Keyword::Specifier)
                if !matches!(token.text, b"const" | b"volatile") =>
            {
                None
            }
            TokenKind::Keyword(Keyword::Tag) if !has_no_name => None,
            _ if token.text == b"using" || token.text == b"=" => None,
            _ if token.text == b"void"
                && text(nth.wrapping_sub(1)) == b"("
                && text(nth + 1) == b")" =>
            {
                None
            }
            _ if token.text == b"std"
                || (token.text == b"::" && text(nth.wrapping_sub(1)) == b"std") =>
            {
                None
            }
            _ if token.text == b">>" => Some("> >".to_owned()),
            TokenKind::Word
                if locals().any(|local| local.decl().extent.name.contains(token.at)) =>
            {
                None
            }
            _ => locals()
                .filter(|local| {
                    local.decl().name.as_bytes() == token.text && text(nth.wrapping_sub(1)) != b"::"
                })
                .find_map(spelling::placeholder)
                .map(|own| format!("${}{}", if own.of_class { 'c' } else { 't' }, own.nth))
                .or_else(|| {
                    Some(spelling::portable(&String::from_utf8_lossy(token.text)).to_owned())
                }),
        };
        // `trait<T>::type` and `trait_t<T>` are one type, as `trait<T>::value` and `trait_v<T>` are one value.
        let text = tokens.iter().enumerate().filter_map(word).join(" ") + " ";
        Interned::new(
            text.replace("> :: type ", "> ")
                .replace("> :: value ", "> ")
                .replace("_t < ", " < ")
                .replace("_v < ", " < ")
                .trim_end(),
        )
    }

    fn after_name(&self) -> &[Token<'a>] {
        &self.tokens[self
            .tokens
            .partition_point(|token| token.at < self.entity.decl().extent.name.end)..]
    }

    fn after_template(&self) -> usize {
        let last = self
            .entity
            .template_parameters()
            .last()
            .map_or(0, |last| last.decl().extent.own.end);
        let close = self
            .tokens
            .iter()
            .position(|token| token.end() > last && token.text.ends_with(b">"));
        close.map_or(0, |close| close + 1)
    }
}

/// Where the name is that a type is built on.
fn core(syntax: &Syntax, ty: TermId) -> Option<u32> {
    match *syntax.term(ty) {
        Term::Name(ref name) => Some(name.at),
        Term::Const(inner) | Term::Pointer(inner) | Term::Array(inner) | Term::Pack(inner) => {
            core(syntax, inner)
        }
        Term::Reference { to: inner, .. } | Term::Function { returns: inner, .. } => {
            core(syntax, inner)
        }
        _ => None,
    }
}

fn nesting(token: Token) -> i32 {
    match token.text {
        b"(" | b"<" | b"[" => 1,
        b")" | b">" | b"]" => -1,
        b">>" => -2,
        _ => 0,
    }
}

/// From an opening bracket to the one that closes it.
fn group<'t, 'a>(tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let mut depth = 0;
    let close = tokens.iter().position(|token| {
        depth += i32::from(matches!(token.text, b"(" | b"["))
            - i32::from(matches!(token.text, b")" | b"]"));
        depth <= 0
    });
    &tokens[..close.map_or(tokens.len(), |close| close + 1)]
}
