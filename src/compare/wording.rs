//! Divides a declaration's tokens into its name, its signature and its body.

use ustr::Ustr;

use crate::lang::{Kind, Span, Token, Traits, on_one_line};
use crate::resolve::{Entity, Resolver};

/// A value of more tokens than this is not shown on one line.
const SHORT_VALUE: usize = 16;

#[derive(Default)]
pub struct Wording {
    /// Without its name and the names of its parameters.
    pub signature: Vec<Ustr>,
    pub body: Vec<Ustr>,
    /// Each parameter's type and name.
    pub parameters: Vec<(Vec<Ustr>, Ustr)>,
    /// For a class or enum, all that its braces hold.
    pub contents: Vec<Ustr>,
}

impl Wording {
    /// All that says what it is, whatever it is called.
    pub fn tokens(&self) -> impl Iterator<Item = Ustr> + Clone {
        self.signature.iter().chain(if self.contents.is_empty() { &self.body } else { &self.contents }).copied()
    }
}

/// The wording of a declaration, and its head and short value as people read them.
pub fn of<'a>(resolver: &Resolver<'a>, entity: Entity<'a>) -> (Wording, String, Option<String>) {
    let (decl, item) = (entity.decl(), entity.unit.item);
    if decl.local {
        return (Wording::default(), decl.name.to_string(), None);
    }
    let [tokens, nameless] = super::items::tokens(resolver.index, item);
    let others = entity
        .unit
        .entities()
        .filter(|other| !other.decl().local && other.decl().at != decl.at && !other.decl().is(Traits::UNNAMED));
    // In `struct a { } b;` the struct is the type of `b`, and `b` is no part of the struct.
    let mut foreign: Vec<Span> = others
        .filter(|other| !other.decl().kind.is_tag())
        .map(|other| other.decl().extent.own)
        .filter(|own| !own.contains(decl.at))
        .collect();
    foreign.sort_unstable_by_key(|span| span.start);
    let is_foreign = |at: u32| {
        foreign[..foreign.partition_point(|span| span.start <= at)].last().is_some_and(|span| span.contains(at))
    };
    let is_own = |token: &&Token| {
        !is_foreign(token.at) && (foreign.is_empty() || !decl.kind.is_tag() || decl.extent.own.contains(token.at))
    };
    let is_separator = |token: &Token| token.text == b"," && !foreign.is_empty() && !decl.extent.own.contains(token.at);
    let (body, mut head): (Vec<Token>, Vec<Token>) = tokens
        .iter()
        .filter(is_own)
        .filter(|token| !is_separator(token))
        .partition(|token| decl.extent.value.contains(token.at));
    head.retain(|token| token.text != b";" && !(item.get().kind.is_type() && matches!(token.text, b"{" | b"}")));

    let is_macro = decl.kind == Kind::Macro;
    let is_parameter_name = |token: &Token| {
        !is_macro && entity.parameters().any(|parameter| parameter.decl().extent.name.contains(token.at))
    };
    let is_signature = |token: &&Token| !decl.extent.name.contains(token.at) && !is_parameter_name(token);
    let mut wording = Wording {
        signature: head.iter().filter(is_signature).map(Token::word).collect(),
        body: body.iter().map(Token::word).collect(),
        ..Wording::default()
    };
    if resolver.holder(item).is_some() && !is_macro && !decl.is(Traits::FRIEND) {
        wording.signature.push(Ustr::from(item.get().access.word()));
    }
    for parameter in entity.parameters().map(Entity::decl).filter(|_| !is_macro) {
        let is_type = |token: &&Token| {
            parameter.extent.own.contains(token.at)
                && !parameter.extent.name.contains(token.at)
                && !parameter.extent.value.contains(token.at)
        };
        wording.parameters.push((head.iter().filter(is_type).map(Token::word).collect(), parameter.name));
    }
    let names_class =
        entity.unit.entities().any(|class| class.decl().is(Traits::TYPEDEF) && class.decl().name == decl.name);
    if decl.is(Traits::HOLDS_ITEMS) || names_class {
        wording.body.extend(nameless.iter().map(Token::word));
        wording.contents = item
            .get()
            .body
            .map(|body| item.part.facts.tokens_in(body))
            .unwrap_or_default()
            .iter()
            .map(Token::word)
            .collect();
    }
    let is_short = !decl.kind.is_function() && (1..=SHORT_VALUE).contains(&body.len());
    (wording, on_one_line(&head), is_short.then(|| on_one_line(&body)))
}
