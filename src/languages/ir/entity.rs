//! Reads one function, global or named type.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::lexer::{lines, nesting, starts_with_label};
use super::names::{name_of, name_of_label};
use crate::model::{Extent, Interned, Item, Kind, Span, Token};

#[derive(Debug)]
pub struct Entity {
    pub name: Interned,
    pub kind: Kind,
    pub is_definition: bool,
    pub extent: Extent,
    /// Only for a function. An unnamed one has an empty name.
    pub parameters: Option<Vec<(Extent, Interned)>>,
    /// Its named parameters, labels and values.
    pub locals: Vec<(Interned, u32, Kind)>,
    /// The names that it uses.
    pub uses: Vec<(Interned, u32)>,
}

/// Without `with_body`, only the head of a function is read.
pub fn read(source: &[u8], item: Item, with_body: bool) -> Option<Entity> {
    let head = lines(
        source,
        Span::new(
            item.span.start,
            item.body.map_or(item.span.end, |body| body.start),
        ),
    )
    .concat();
    let is_function = !head.first()?.is_word();
    let nth = head
        .iter()
        .position(|token| !is_function || token.text.starts_with(b"@"))?;
    let kind = kind(&head);
    let value = match kind {
        Kind::Function => item.body.map(|body| body.start - 1),
        Kind::Variable => initialiser(&head).map(|first| first.at),
        Kind::Struct => head.get(3).map(|first| first.at),
        _ => None,
    };
    let parameters = is_function.then(|| parameters(&head[nth + 1..]));

    let named = parameters
        .iter()
        .flatten()
        .filter(|(_, name)| !name.is_empty());
    let mut locals = named
        .map(|&(extent, name)| (name, extent.name.start, Kind::Parameter))
        .collect_vec();
    let body = item
        .body
        .filter(|_| with_body)
        .map(|body| lines(source, body))
        .unwrap_or_default();
    for line in &body {
        if starts_with_label(line) {
            locals.push((name_of_label(&line[0]), line[0].at, Kind::Label));
        }
        for pair in line
            .windows(2)
            .filter(|pair| pair[0].text.starts_with(b"%") && pair[1].text == b"=")
        {
            locals.push((name_of(&pair[0]), pair[0].at, Kind::Variable));
        }
    }

    let declared: FxHashSet<u32> = locals
        .iter()
        .map(|&(_, at, _)| at)
        .chain([head[nth].at])
        .collect();
    let is_use = |token: &&Token| {
        token.is_word() && matches!(token.text[0], b'@' | b'%') && !declared.contains(&token.at)
    };
    let uses = head.iter().chain(body.iter().flatten()).filter(is_use);
    Some(Entity {
        name: name_of(&head[nth]),
        kind,
        is_definition: !head
            .iter()
            .take(3)
            .any(|token| matches!(token.text, b"declare" | b"external" | b"extern_weak")),
        extent: Extent {
            own: item.span,
            name: head[nth].span(),
            value: value
                .map(|start| Span::new(start, item.span.end))
                .unwrap_or_default(),
        },
        parameters,
        locals,
        uses: uses.map(|token| (name_of(token), token.at)).collect(),
    })
}

fn kind(head: &[Token]) -> Kind {
    match head[0].text {
        b"define" | b"declare" => Kind::Function,
        [b'%', ..] => Kind::Struct,
        _ if head
            .iter()
            .any(|token| matches!(token.text, b"alias" | b"ifunc")) =>
        {
            Kind::Alias
        }
        _ => Kind::Variable,
    }
}

/// The first token after the type in `@x = global TYPE VALUE`.
fn initialiser<'t, 'a>(head: &'t [Token<'a>]) -> Option<&'t Token<'a>> {
    let ty = &head[head
        .iter()
        .position(|token| matches!(token.text, b"global" | b"constant"))?
        + 1..];
    let mut depth = 0;
    let ends_type = |pair: &[Token]| {
        depth +=
            nesting(&pair[0]) + i32::from(pair[0].text == b"<") - i32::from(pair[0].text == b">");
        depth == 0 && !matches!(pair[1].text, b"*" | b"(" | b"addrspace")
    };
    ty.windows(2)
        .position(ends_type)
        .map(|last| &ty[last + 1])
        .filter(|first| first.text != b",")
}

/// `tokens` starts at the `(`.
fn parameters(tokens: &[Token]) -> Vec<(Extent, Interned)> {
    let mut depth = 0;
    let close = tokens.iter().position(|token| {
        depth += nesting(token);
        depth == 0
    });
    let list = tokens
        .get(1..close.unwrap_or(0))
        .unwrap_or_default()
        .split(|token| {
            depth += nesting(token);
            depth == 0 && token.text == b","
        });
    let read = |parameter: &[Token]| {
        let (first, last) = (parameter.first()?, parameter.last()?);
        let name = Some(last).filter(|last| parameter.len() > 1 && last.text.starts_with(b"%"));
        let extent = Extent {
            own: Span::new(first.at, last.end()),
            name: name.map(Token::span).unwrap_or_default(),
            value: Span::default(),
        };
        Some((extent, name.map(name_of).unwrap_or_default()))
    };
    list.filter_map(read).collect()
}
