//! Splits a module into its functions, globals and named types.

use super::lexer::{UNCLOSED_COMMENT, lines, nesting, starts_with_label};
use super::names::name_of;
use crate::lang::{Cause, Dialect, Item, ItemId, ItemKind, Problem, Skeleton, Span, Token};

pub fn split(source: &[u8]) -> Skeleton {
    let mut skeleton = Skeleton { dialect: Dialect::Ir, ..Skeleton::default() };
    let mut entity: Vec<Token> = Vec::new();
    let mut depth = 0;
    for mut line in lines(source, Span::new(0, source.len() as u32)) {
        if let Some(comment) = line.pop_if(|last| last.text == UNCLOSED_COMMENT) {
            skeleton.problems.push(Problem { at: comment.at, cause: Cause::Unclosed });
        }
        if line.is_empty() {
            continue;
        }
        // Nothing inside a function starts so, which keeps one missing bracket from swallowing the rest.
        let is_function = matches!(line[0].text, b"define" | b"declare");
        if !starts_with_label(&line) && (is_function || (depth <= 0 && starts_entity(&line))) {
            add(&mut skeleton, &std::mem::take(&mut entity), std::mem::take(&mut depth));
        }
        if line[0].text == b"<" && source[line[0].at as usize..].starts_with(b"<<<<<<< ") {
            skeleton.problems.push(Problem { at: line[0].at, cause: Cause::ConflictMarker });
        }
        depth += line.iter().map(nesting).sum::<i32>();
        entity.extend(line);
    }
    add(&mut skeleton, &entity, depth);
    skeleton
}

fn starts_entity(line: &[Token]) -> bool {
    let is_assignment = line.get(1).is_some_and(|second| second.text == b"=");
    is_assignment
        || matches!(line[0].text, b"attributes" | b"target" | b"module" | b"uselistorder" | b"uselistorder_bb" | b"^")
}

fn add(skeleton: &mut Skeleton, tokens: &[Token], depth: i32) {
    let (Some(first), Some(last)) = (tokens.first(), tokens.last()) else { return };
    if depth != 0 {
        skeleton
            .problems
            .push(Problem { at: first.at, cause: if depth > 0 { Cause::Unclosed } else { Cause::Unopened } });
    }
    let name = match first.text {
        b"define" | b"declare" => tokens.iter().find(|token| token.text.starts_with(b"@")),
        [b'@' | b'%', ..] => Some(first),
        [b'!' | b'$' | b'^', ..]
        | b"attributes"
        | b"target"
        | b"source_filename"
        | b"module"
        | b"deplibs"
        | b"uselistorder"
        | b"uselistorder_bb" => return,
        _ => None,
    };
    let Some(name) = name else { return skeleton.problems.push(Problem { at: first.at, cause: Cause::Syntax }) };
    let id = skeleton.items.len() as ItemId;
    let body = (first.text == b"define").then(|| body(tokens)).flatten();
    skeleton.names.push((name_of(name), id));
    let span = Span::new(first.at, last.end());
    skeleton.items.push(Item { body, ..Item::new(id, ItemKind::Declaration, span) });
}

/// What the last outermost braces hold. Earlier ones are struct types.
fn body(tokens: &[Token]) -> Option<Span> {
    let mut depth = 0;
    let outermost = tokens.iter().filter(|token| {
        depth += nesting(token);
        depth == 1 && token.text == b"{"
    });
    let (open, last) = (outermost.last()?, tokens.last()?);
    Some(Span::new(open.end(), if last.text == b"}" { last.at } else { last.end() }))
}
