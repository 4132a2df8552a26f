//! What a comparison needs to know of one declaration.

use itertools::Itertools;

use super::resolve::{Ref, Resolver};
use super::sources::Sources;
use super::syntax::{BindingRoute, Line, ParameterKind, Source};
use crate::model::{
    Description, Extent, FileId, Interned, Span, Symbol, Token, TokenKind, on_one_line,
};

/// These stand in a body's tokens for what line ends and indentation mean.
const NEW_LINE: &[u8] = b";";
const DEEPER: &[u8] = b"{";
const SHALLOWER: &[u8] = b"}";

/// The tokens of a span, with marks for its lines and blocks. It starts `depth` blocks deep.
pub fn marked_tokens(sources: &Sources, file: FileId, span: Span, depth: usize) -> Vec<Token<'_>> {
    let mark = |text| Token {
        kind: TokenKind::Punctuation,
        text,
        at: span.start,
    };
    let mut tokens = vec![mark(DEEPER); depth];
    let mut before: Option<&Line> = None;
    for line in sources.lines(file).within(span) {
        if let Some(before) = before.replace(line) {
            let sign = if line.depth > before.depth {
                DEEPER
            } else {
                SHALLOWER
            };
            tokens.push(mark(NEW_LINE));
            tokens.extend(vec![mark(sign); line.depth.abs_diff(before.depth)]);
        }
        tokens.extend(line.tokens(sources.bytes(file), span));
    }
    tokens
}

/// As it is written, on one line, and without the sign that leads to what follows.
fn shown(sources: &Sources, file: FileId, spans: &[Span]) -> String {
    let written = |&span: &Span| sources.lines(file).written(sources.bytes(file), span);
    let mut tokens = spans.iter().flat_map(written).collect_vec();
    tokens.pop_if(|last| matches!(last.text, b":" | b"="));
    let line = on_one_line(&tokens).split_whitespace().join(" ");
    let is_list = tokens
        .iter()
        .any(|token| token.text == b"def" || token.text == b"class");
    let line = line
        .replace("[ ", "[")
        .replace(" ]", "]")
        .replace("{ ", "{")
        .replace(" }", "}");
    if is_list {
        line.replace(",)", ")")
    } else {
        line
    }
}

/// The spans of a declaration's head, and of its decorators that take arguments. Those may be
/// tables of any size, so they count as body.
fn head_and_calls(sources: &Sources, file: FileId, before_value: Span) -> (Vec<Span>, Vec<Span>) {
    let lines = sources.lines(file).within(before_value).iter();
    let lines = lines.map(|line| line.tokens(sources.bytes(file), before_value));
    let lines = lines.filter(|tokens| !tokens.is_empty()).collect_vec();
    let (mut head, mut calls) = (Vec::new(), Vec::new());
    for (nth, tokens) in lines.iter().enumerate() {
        let end = lines
            .get(nth + 1)
            .map_or(before_value.end, |next| next[0].at);
        let is_call = tokens[0].text == b"@" && tokens.iter().any(|token| token.text == b"(");
        let list = if is_call { &mut calls } else { &mut head };
        list.push(Span::new(tokens[0].at, end));
    }
    (head, calls)
}

pub fn signature(resolver: &Resolver, binding: Ref) -> String {
    let (sources, found) = (resolver.sources, resolver.binding(binding));
    let before_value = Span::new(found.span.start, found.value.start);
    shown(
        sources,
        binding.file,
        &head_and_calls(sources, binding.file, before_value).0,
    )
}

pub fn describe(resolver: &Resolver, binding: Ref, symbol: &Symbol) -> Description {
    if symbol.is_local {
        return Description::of_local(symbol);
    }
    let (sources, file) = (resolver.sources, binding.file);
    let (facts, found) = (resolver.facts(binding), resolver.binding(binding));
    let tokens = |spans: &[Span]| {
        let each = spans
            .iter()
            .map(|&span| marked_tokens(sources, file, span, 0));
        each.concat()
    };
    let (head, calls) = head_and_calls(
        sources,
        file,
        Span::new(found.span.start, found.value.start),
    );
    let depth = facts.statements[found.item as usize].depth;
    let is_class = matches!(found.source, Source::Class(_));
    // What a method or a function assigns is part of its own body.
    let has_body = found.route == BindingRoute::Direct && !is_class;
    let value = if has_body {
        found.value
    } else {
        Span::default()
    };
    let depth = if found.route == BindingRoute::Direct {
        depth
    } else {
        0
    };
    let body = [tokens(&calls), marked_tokens(sources, file, value, depth)].concat();

    let function = resolver.function_of(binding);
    let parameters = function
        .iter()
        .flat_map(|&function| &resolver.function(function).parameters);
    let parameters = parameters.map(|one| extent(resolver, binding.with(one.binding)));
    let (name, head) = (extent(resolver, binding).0.name, tokens(&head));
    let mut description = Description::new(
        symbol.kind,
        found.span,
        name,
        &head,
        &body,
        &parameters.collect_vec(),
    );
    // Callers may name the parameters, so their names are part of the signature.
    let is_receiver =
        |token: &Token| found.route == BindingRoute::Receiver && token.at < name.start;
    let others = head
        .iter()
        .filter(|token| token.at != name.start && !is_receiver(token));
    description.wording.signature = others.map(Token::word).collect();
    if is_class {
        description.wording.contents = tokens(&[found.value]).iter().map(Token::word).collect();
    }
    Description {
        signature: signature(resolver, binding),
        value: description
            .value
            .filter(|_| !value.is_empty())
            .map(|_| shown(sources, file, &[value])),
        arity: function.map(|function| arity(resolver, function)),
        is_only_site: true,
        in_class: symbol.is_member,
        is_virtual: function.is_some() && symbol.is_member,
        ..description
    }
}

fn extent(resolver: &Resolver, binding: Ref) -> (Extent, Interned) {
    let found = resolver.binding(binding);
    let extent = Extent {
        own: found.span,
        name: Span::new(found.at, found.at + found.word.len() as u32),
        value: found.value,
    };
    (extent, found.word)
}

fn arity(resolver: &Resolver, function: Ref) -> (usize, usize) {
    let signature = resolver.bound_signature(function);
    let is_open = signature.has(ParameterKind::Positions) || signature.has(ParameterKind::Keywords);
    let required = signature
        .slots
        .iter()
        .filter(|slot| slot.is_required)
        .count();
    (
        required,
        if is_open {
            usize::MAX
        } else {
            signature.slots.len()
        },
    )
}
