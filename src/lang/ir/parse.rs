//! Reads one function, global or named type.

use rustc_hash::FxHashSet;

use super::lexer::{lines, nesting, starts_with_label};
use super::names::{name_of, name_of_label};
use crate::lang::*;

pub(super) fn parse(facts: &Facts, id: ItemId, tier: Tier) -> Syntax {
    let item = facts.skeleton.item(id);
    let mut syntax = Syntax::new(item.span);
    let head =
        lines(facts.text.bytes(), Span::new(item.span.start, item.body.map_or(item.span.end, |body| body.start)))
            .concat();
    let is_function = head.first().is_some_and(|first| !first.is_word());
    let Some(nth) = head.iter().position(|token| !is_function || token.text.starts_with(b"@")) else { return syntax };

    let mut decl = Decl::new(name_of(&head[nth]), head[nth].at, kind(&head), ROOT_SCOPE);
    decl.extent.name = head[nth].span();
    // Each module has names of its own.
    decl.traits = Traits::STATIC | Traits::HOISTED;
    decl.traits.set(
        Traits::DEFINITION,
        !head.iter().take(3).any(|token| matches!(token.text, b"declare" | b"external" | b"extern_weak")),
    );
    decl.extent.own = item.span;
    decl.extent.value = match decl.kind {
        Kind::Function => item.body.map(|body| Span::new(body.start - 1, item.span.end)),
        Kind::Variable => initialiser(&head).map(|first| Span::new(first.at, item.span.end)),
        Kind::Struct => head.get(3).map(|first| Span::new(first.at, item.span.end)),
        _ => None,
    }
    .unwrap_or_default();
    let scope = syntax.add_scope(ROOT_SCOPE, ScopeKind::Function(0), item.span);
    decl.inner = scope;
    syntax.add_decl(decl);

    if is_function {
        let parameters = parameters(&head[nth + 1..], scope, &mut syntax);
        syntax.decl_mut(0).parameters = Some(parameters);
    }
    let body = item.body.filter(|_| tier == Tier::Body).map(|body| lines(facts.text.bytes(), body)).unwrap_or_default();
    body.iter().for_each(|line| declare_local(line, scope, &mut syntax));
    add_uses(head.iter().chain(body.iter().flatten()), scope, &mut syntax);
    syntax
}

fn kind(head: &[Token]) -> Kind {
    match head[0].text {
        b"define" | b"declare" => Kind::Function,
        [b'%', ..] => Kind::Struct,
        _ if head.iter().any(|token| matches!(token.text, b"alias" | b"ifunc")) => Kind::Alias,
        _ => Kind::Variable,
    }
}

/// The first token after the type in `@x = global TYPE VALUE`.
fn initialiser<'t, 'a>(head: &'t [Token<'a>]) -> Option<&'t Token<'a>> {
    let ty = &head[head.iter().position(|token| matches!(token.text, b"global" | b"constant"))? + 1..];
    let mut depth = 0;
    let ends_type = |pair: &[Token]| {
        depth += nesting(&pair[0]) + i32::from(pair[0].text == b"<") - i32::from(pair[0].text == b">");
        depth == 0 && !matches!(pair[1].text, b"*" | b"(" | b"addrspace")
    };
    ty.windows(2).position(ends_type).map(|last| &ty[last + 1]).filter(|first| first.text != b",")
}

fn local(name: Interned, written: Span, kind: Kind, scope: ScopeId) -> Decl {
    let mut decl = Decl::new(name, written.start, kind, scope);
    decl.extent.name = written;
    Decl { local: true, traits: Traits::DEFINITION | Traits::HOISTED, ..decl }
}

/// `tokens` starts at the `(`.
fn parameters(tokens: &[Token], scope: ScopeId, syntax: &mut Syntax) -> Vec<DeclId> {
    let mut depth = 0;
    let close = tokens.iter().position(|token| {
        depth += nesting(token);
        depth == 0
    });
    let list = tokens.get(1..close.unwrap_or(0)).unwrap_or_default().split(|token| {
        depth += nesting(token);
        depth == 0 && token.text == b","
    });
    let declare = |parameter: &[Token]| {
        let (first, last) = (parameter.first()?, parameter.last()?);
        let name = Some(last).filter(|last| parameter.len() > 1 && last.text.starts_with(b"%"));
        let written = name.map_or(Span::new(first.at, first.at), Token::span);
        let mut decl = local(name.map(name_of).unwrap_or_default(), written, Kind::Parameter, scope);
        decl.extent.own = Span::new(first.at, last.end());
        Some(syntax.add_decl(decl))
    };
    list.filter_map(declare).collect()
}

fn declare_local(line: &[Token], scope: ScopeId, syntax: &mut Syntax) {
    if starts_with_label(line) {
        syntax.add_decl(local(name_of_label(&line[0]), line[0].span(), Kind::Label, scope));
    }
    for pair in line.windows(2).filter(|pair| pair[0].text.starts_with(b"%") && pair[1].text == b"=") {
        syntax.add_decl(local(name_of(&pair[0]), pair[0].span(), Kind::Variable, scope));
    }
}

fn add_uses<'t, 'a: 't>(tokens: impl Iterator<Item = &'t Token<'a>>, scope: ScopeId, syntax: &mut Syntax) {
    let declared: FxHashSet<u32> =
        syntax.decls.iter().filter(|decl| !decl.name.is_empty()).map(|decl| decl.at).collect();
    let labels: FxHashSet<Interned> =
        syntax.decls.iter().filter(|decl| decl.kind == Kind::Label).map(|decl| decl.name).collect();
    for token in
        tokens.filter(|token| token.is_word() && matches!(token.text[0], b'@' | b'%') && !declared.contains(&token.at))
    {
        let name = name_of(token);
        let wants = if labels.contains(&name) { Wants::Label } else { Wants::Anything };
        syntax.add_term(Term::Name(Name { wants, ..Name::new(name, token.at, scope, Base::Plain) }));
    }
}
