//! Splits a module into its functions, globals and named types.

use rustc_hash::FxHashMap;

use super::lexer::{UNCLOSED_COMMENT, lines, nesting, starts_with_label};
use super::names::name_of;
use crate::model::{Cause, Holds, Interned, Item, ItemId, Problem, Span, Token};

#[derive(Debug, Default)]
pub struct Module {
    pub items: Vec<Item>,
    /// The items that declare each name.
    pub by_name: FxHashMap<Interned, Vec<ItemId>>,
    pub problems: Vec<Problem>,
}

pub fn split(source: &[u8]) -> Module {
    let mut module = Module::default();
    let mut entity: Vec<Token> = Vec::new();
    let mut depth = 0;
    for mut line in lines(source, Span::new(0, source.len() as u32)) {
        if let Some(comment) = line.pop_if(|last| last.text == UNCLOSED_COMMENT) {
            module.problems.push(Problem {
                at: comment.at,
                cause: Cause::UnclosedComment,
            });
        }
        if line.is_empty() {
            continue;
        }
        // Nothing inside a function starts so, which keeps one missing bracket from swallowing the
        // rest.
        let is_function = matches!(line[0].text, b"define" | b"declare");
        if !starts_with_label(&line) && (is_function || (depth <= 0 && starts_entity(&line))) {
            add(
                &mut module,
                &std::mem::take(&mut entity),
                std::mem::take(&mut depth),
            );
        }
        if line[0].text == b"<" && source[line[0].at as usize..].starts_with(b"<<<<<<< ") {
            module.problems.push(Problem {
                at: line[0].at,
                cause: Cause::ConflictMarker,
            });
        }
        depth += line.iter().map(nesting).sum::<i32>();
        entity.extend(line);
    }
    add(&mut module, &entity, depth);
    module
}

fn starts_entity(line: &[Token]) -> bool {
    let is_assignment = line.get(1).is_some_and(|second| second.text == b"=");
    is_assignment
        || matches!(
            line[0].text,
            b"attributes" | b"target" | b"module" | b"uselistorder" | b"uselistorder_bb" | b"^"
        )
}

fn add(module: &mut Module, tokens: &[Token], depth: i32) {
    let (Some(first), Some(last)) = (tokens.first(), tokens.last()) else {
        return;
    };
    if depth != 0 {
        module.problems.push(Problem {
            at: first.at,
            cause: if depth > 0 {
                Cause::Unclosed
            } else {
                Cause::Unopened
            },
        });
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
    let Some(name) = name else {
        return module.problems.push(Problem {
            at: first.at,
            cause: Cause::Syntax,
        });
    };
    let id = module.items.len() as ItemId;
    let body = (first.text == b"define").then(|| body(tokens)).flatten();
    module.by_name.entry(name_of(name)).or_default().push(id);
    let span = Span::new(first.at, last.end());
    module.items.push(Item {
        span,
        body,
        holds: Holds::Nothing,
        end: id + 1,
    });
}

/// What the last outermost braces hold. Earlier ones are struct types.
fn body(tokens: &[Token]) -> Option<Span> {
    let mut depth = 0;
    let outermost = tokens.iter().filter(|token| {
        depth += nesting(token);
        depth == 1 && token.text == b"{"
    });
    let (open, last) = (outermost.last()?, tokens.last()?);
    Some(Span::new(
        open.end(),
        if last.text == b"}" {
            last.at
        } else {
            last.end()
        },
    ))
}
