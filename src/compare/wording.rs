//! Divides a declaration's tokens into its name, its signature and its body.

use itertools::Itertools;

use crate::index::{Index, Part};
use crate::lang::{Declarators, Interned, Kind, Span, Token, Traits, on_one_line};
use crate::resolve::{Entity, Resolver, Unit};

/// A value of more tokens than this is not shown on one line.
const SHORT_VALUE: usize = 16;

/// More declarators than this are too many to show with each of them.
const CROWD: usize = 16;

#[derive(Default)]
pub struct Wording {
    /// Without its name and the names of its parameters.
    pub signature: Vec<Interned>,
    pub body: Vec<Interned>,
    /// Each parameter's type and name.
    pub parameters: Vec<(Vec<Interned>, Interned)>,
    /// For a class or enum, all that its braces hold.
    pub contents: Vec<Interned>,
}

impl Wording {
    /// All that says what it is, whatever it is called.
    pub fn tokens(&self) -> impl Iterator<Item = Interned> + Clone {
        self.signature.iter().chain(if self.contents.is_empty() { &self.body } else { &self.contents }).copied()
    }
}

/// What the declarations of one item have in common, worked out once: `int a, b, c` may go on for thousands.
pub struct ItemTokens<'a> {
    tokens: Vec<Token<'a>>,
    nameless: Vec<Token<'a>>,
    declarators: Declarators,
}

impl<'a> ItemTokens<'a> {
    pub fn is_crowded(&self) -> bool {
        self.declarators.count() > CROWD
    }

    pub fn of(index: &'a Index, unit: Unit<'a>) -> ItemTokens<'a> {
        let [tokens, nameless] = super::items::tokens(index, unit.item);
        ItemTokens { tokens, nameless, declarators: Declarators::of(unit.syntax) }
    }
}

/// The wording of a declaration, and its head and short value as people read them.
pub fn of<'a>(resolver: &Resolver<'a>, entity: Entity<'a>, of_item: &ItemTokens) -> (Wording, String, Option<String>) {
    let (decl, item) = (entity.decl(), entity.unit.item);
    if decl.local {
        return (Wording::default(), decl.name.to_string(), None);
    }
    let ItemTokens { tokens, nameless, declarators } = of_item;
    let within = |span: Span| {
        &tokens
            [tokens.partition_point(|token| token.at < span.start)..tokens.partition_point(|token| token.at < span.end)]
    };
    let own = declarators.spans_for(decl).map(within).concat();
    let branches = branches_as_written(item.part, &own);
    let (body, mut head): (Vec<Token>, Vec<Token>) =
        own.into_iter().partition(|token| decl.extent.value.contains(token.at));
    head.retain(|token| token.text != b";" && !(item.get().kind.is_type() && matches!(token.text, b"{" | b"}")));

    let is_macro = decl.kind == Kind::Macro;
    let is_parameter_name = |token: &Token| {
        !is_macro && entity.parameters().any(|parameter| parameter.decl().extent.name.contains(token.at))
    };
    let is_signature = |token: &&Token| !decl.extent.name.contains(token.at) && !is_parameter_name(token);
    let mut wording = Wording {
        signature: head.iter().filter(is_signature).map(Token::word).collect(),
        body: body.iter().chain(&branches).map(Token::word).collect(),
        ..Wording::default()
    };
    if resolver.holder(item).is_some() && !is_macro && !decl.is(Traits::FRIEND) {
        wording.signature.push(Interned::new(item.get().access.word()));
    }
    for parameter in entity.parameters().map(Entity::decl).filter(|_| !is_macro) {
        let is_type = |token: &&Token| {
            parameter.extent.own.contains(token.at)
                && !parameter.extent.name.contains(token.at)
                && !parameter.extent.value.contains(token.at)
        };
        wording.parameters.push((head.iter().filter(is_type).map(Token::word).collect(), parameter.name));
    }
    let names_class = decl.kind == Kind::Alias
        && entity.unit.entities().any(|class| class.decl().is(Traits::TYPEDEF) && class.decl().name == decl.name);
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

/// An expansion holds one branch of each `#if` in its use. This is the code as it is written, if it has any.
fn branches_as_written<'a>(part: &'a Part, made: &[Token]) -> Vec<Token<'a>> {
    let offsets = made.iter().filter(|_| part.is_generated()).filter_map(|token| part.written_at(token.at));
    let Some((first, last)) = offsets.minmax().into_option() else { return Vec::new() };
    let facts = part.file_facts();
    let span = Span::new(first, last);
    if facts.skeleton.starts_branch_in(span) { facts.tokens_in(span) } else { Vec::new() }
}
