//! Says what stands at a place where a declaration is expected, and where it ends.

use std::ops::Range;

use super::head::{Expect, Head, has_typed_parameters};
use super::objective_c;
use super::run::Run;
use super::skeleton::Access;
use crate::model::{Interned, Keyword, TokenKind};

pub enum Shape {
    Nothing,
    Close,
    /// `public:`, or a section such as Qt's `signals:` that leaves the access as it is.
    Label(Option<Access>),
    Namespace {
        keyword: usize,
        body: usize,
    },
    Block {
        extern_c: bool,
        body: usize,
    },
    MacroUse {
        name: usize,
        prefix: bool,
    },
    /// Declares nothing.
    Words,
    /// A method of Objective-C, with the `{` of its body.
    Method(usize),
    /// A using-declaration or directive, an alias or a concept, from its keyword.
    Keyworded {
        head: Head,
        keyword: usize,
    },
    Declaration(Declaration),
}

pub struct Declaration {
    pub head: Head,
    /// The `{` of a function's body or of an initialiser.
    pub body: Option<usize>,
    pub style: Style,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Plain,
    /// `TEST(Suite, Name) { }`.
    MacroHeaded,
    /// `int f(a) int a; { }`.
    KAndR,
}

/// The shape at the start of `range`, and its end. `class` is the name of the enclosing class.
pub fn read(run: &Run, range: Range<usize>, class: Option<Interned>) -> (Shape, usize) {
    let (shape, end) = by_first_token(run, range.clone(), class)
        .unwrap_or_else(|| by_head(run, range.clone(), class));
    (shape, end.clamp(range.start + 1, range.end))
}

fn by_first_token(
    run: &Run,
    range: Range<usize>,
    class: Option<Interned>,
) -> Option<(Shape, usize)> {
    if let Some((body, end)) = objective_c::declaration(run, range.clone()) {
        return Some((body.map_or(Shape::Words, Shape::Method), end));
    }
    let start = range.start;
    let statement_end = || statement_end(run, range.clone());
    let i = start
        + (start..start + 2)
            .take_while(|&i| run.is(i, "export") || run.is(i, "inline"))
            .count();
    if run.is(i, "namespace") {
        let body = run
            .outermost(i..range.end)
            .find(|&j| matches!(run.text(j), b"{" | b"=" | b";"))?;
        return Some(match run.text(body) {
            b"{" => (Shape::Namespace { keyword: i, body }, run.skip(body)),
            _ => (
                Shape::Keyworded {
                    head: Head::default(),
                    keyword: i,
                },
                statement_end(),
            ),
        });
    }
    let is_module_line = matches!(run.text(i), b"module" | b"import")
        && class.is_none()
        && (i > start
            || (!run.is_word(i + 2)
                && run.text(i + 1) != b"*"
                && !matches!(run.text(i + 2), b"(" | b"=" | b"[" | b",")));
    Some(match run.text(start) {
        b";" => (Shape::Nothing, start + 1),
        b"}" => (Shape::Close, start + 1),
        b"export" if run.text(start + 1) == b"{" => (
            Shape::Block {
                extern_c: false,
                body: start + 1,
            },
            run.skip(start + 1),
        ),
        b"extern" if run.text(start + 2) == b"{" && run.kind(start + 1) == TokenKind::String => (
            Shape::Block {
                extern_c: run.text(start + 1) == b"\"C\"",
                body: start + 2,
            },
            run.skip(start + 2),
        ),
        b"static_assert" | b"_Static_assert" => (Shape::Words, statement_end()),
        b"_Pragma" | b"__pragma" => (Shape::Words, run.call_end(start)),
        b"template" | b"extern"
            if (run.is(start, "template") && run.text(start + 1) != b"<")
                || run.is(start + 1, "template") =>
        {
            (Shape::Words, statement_end())
        }
        _ if is_module_line => (Shape::Words, statement_end()),
        _ => {
            return label(run, start)
                .filter(|_| class.is_some())
                .or_else(|| macro_before_macro(run, start, class));
        }
    })
}

fn label(run: &Run, start: usize) -> Option<(Shape, usize)> {
    let access = [Access::Public, Access::Protected, Access::Private]
        .into_iter()
        .find(|access| run.is(start, access.word()));
    let colon = start + 1 + usize::from(access.is_some() && run.is_word(start + 1));
    let is_bit_field = matches!(run.text(colon + 2), b";" | b",")
        || run.kind(colon + 1) == TokenKind::Number
        || run.text(colon + 1) == b"(";
    (run.text(colon) == b":" && (access.is_some() || (run.is_word(start) && !is_bit_field)))
        .then_some((Shape::Label(access), colon + 1))
}

/// The first of `ENTRY(a) ENTRY(b)`, which is neither the type nor the name of anything.
fn macro_before_macro(run: &Run, start: usize, class: Option<Interned>) -> Option<(Shape, usize)> {
    let next = run.call_end(start);
    let is_use = |i: usize| {
        run.is_macro_shaped(i) && class.is_none_or(|class| class.as_bytes() != run.text(i))
    };
    let stands_alone = if next > start + 1 {
        is_use(start) || (run.is_word(start) && run.text(start) == run.text(next))
    } else {
        is_use(start)
            && run.text(start).contains(&b'_')
            && (run.is_first_on_line(next) || run.is(next, "typedef"))
    };
    let next_is_call = (run.is_macro_shaped(next) || run.text(start) == run.text(next))
        && run.text(next + 1) == b"(";
    let next_is_function = next_is_call
        && next == start + 1
        && run.text(run.call_end(next)) == b"{"
        && has_typed_parameters(run, next + 1);
    // No type stands before these words, on a line of its own.
    let next_is_specifier = matches!(
        run.text(next),
        b"typedef" | b"virtual" | b"extern" | b"explicit" | b"friend"
    ) || (run.is_first_on_line(next)
        && matches!(run.text(next), b"static" | b"constexpr" | b"inline"));
    let is_followed = next_is_specifier || (next_is_call && !next_is_function);
    (stands_alone && is_followed && wrapped_declarator(run, start).is_none()).then_some((
        Shape::MacroUse {
            name: start,
            prefix: true,
        },
        next,
    ))
}

fn by_head(run: &Run, range: Range<usize>, class: Option<Interned>) -> (Shape, usize) {
    let start = range.start;
    let head_end =
        old_style_parameters(run, start, range.end).map_or(range.end, |open| run.skip(open));
    let head = Head::read(
        run,
        start..head_end,
        Expect::Declaration(class.unwrap_or_default()),
    );
    let is_constructor = |i: usize| class.is_some_and(|class| class.as_bytes() == run.text(i));
    if run.is_word(start) && !is_constructor(start) {
        let is_extra = head
            .extras
            .iter()
            .any(|extra| *extra == (start..run.call_end(start)));
        let is_cut_short = head.end >= range.end
            || matches!(run.text(head.end), b"}" | b"@")
            || run.keyword(head.end) == Some(Keyword::Other)
            || (run.text(head.end) == b":"
                && label(run, head.end - 1).is_some()
                && head.end - 1 > start
                && run.is_first_on_line(head.end - 1));
        let may_be_macro = run.is_macro_shaped(start) || run.text(start + 1) == b"(";
        let precedes_template = head.templates.first().is_some_and(|&open| open > start);
        if is_extra || (may_be_macro && ((is_cut_short && head.tag.is_none()) || precedes_template))
        {
            return (
                Shape::MacroUse {
                    name: start,
                    prefix: true,
                },
                run.call_end(start),
            );
        }
    }
    if run.is(head.end, "using") || run.is(head.end, "concept") {
        let (keyword, end) = (head.end, statement_end(run, head.end..range.end));
        return (Shape::Keyworded { head, keyword }, end);
    }
    match head.name {
        Some(name) if !head.has_type && name.is_one_word() && !is_constructor(name.start) => {
            typeless(run, head, range, class)
        }
        None if head.tag.is_none() && head.group.is_none() => {
            let end = declaration_end(run, &head, range.end).1;
            (
                if run.is_word(start) && end <= start + 2 {
                    Shape::MacroUse {
                        name: start,
                        prefix: false,
                    }
                } else {
                    Shape::Words
                },
                end,
            )
        }
        None if head.tag.is_some_and(|tag| tag.body.is_none())
            && (run.find(start..head.end, "friend").is_some()
                || head.tag.is_some_and(|tag| tag.name.is_none())) =>
        {
            (Shape::Words, statement_end(run, range))
        }
        _ => declaration(run, head, range.end, Style::Plain),
    }
}

/// `NAME(...)` with no type before it.
fn typeless(
    run: &Run,
    mut head: Head,
    range: Range<usize>,
    class: Option<Interned>,
) -> (Shape, usize) {
    let name = head.name.map_or(range.start, |name| name.start);
    let after = run.call_end(name);
    if let Some(mut inner) =
        wrapped_declarator(run, name).filter(|_| class.is_none() || run.text(after) == b"{")
    {
        inner.extras.extend([name..name + 2, after - 1..after]);
        inner.extras.append(&mut head.extras);
        inner.end = head.end;
        return declaration(run, inner, range.end, Style::Plain);
    }
    let is_function =
        !run.is_macro_shaped(name) && (run.text(name + 2) == b")" || run.text(name) == b"main");
    match run.text(head.end) {
        _ if run.find(after..head.end, "->").is_some() && run.text(head.end) == b";" => {
            (Shape::Words, head.end + 1)
        }
        _ if old_style_body(run, name + 1, range.end).is_some() => {
            declaration(run, head, range.end, Style::KAndR)
        }
        b"{" | b"try" if is_function => declaration(run, head, range.end, Style::Plain),
        b"{" | b"try" => declaration(run, head, range.end, Style::MacroHeaded),
        b";" | b"=" | b"," => (
            Shape::MacroUse {
                name,
                prefix: false,
            },
            statement_end(run, range),
        ),
        _ => (
            Shape::MacroUse {
                name,
                prefix: false,
            },
            after,
        ),
    }
}

/// The head inside `UNUSED(static int f(void))`.
fn wrapped_declarator(run: &Run, name: usize) -> Option<Head> {
    let inside = run.inside(name + 1);
    let head = Head::read(
        run,
        inside.clone(),
        Expect::Declaration(Interned::default()),
    );
    (head.has_type
        && head.parameters.is_some()
        && head.end == inside.end
        && matches!(run.text(inside.end + 1), b"{" | b";"))
    .then_some(head)
}

fn declaration(run: &Run, mut head: Head, limit: usize, style: Style) -> (Shape, usize) {
    if let Some(parameters) = head.parameters.filter(|_| style != Style::MacroHeaded)
        && let Some(body) = old_style_body(run, parameters, limit)
    {
        head.end = run.skip(parameters);
        return (
            Shape::Declaration(Declaration {
                head,
                body: Some(body),
                style: Style::KAndR,
            }),
            run.skip(body),
        );
    }
    let (body, end) = declaration_end(run, &head, limit);
    (Shape::Declaration(Declaration { head, body, style }), end)
}

/// The `(` of a bare list of names that declarations of those names follow.
fn old_style_parameters(run: &Run, start: usize, limit: usize) -> Option<usize> {
    let open = (start..limit.min(start + 12))
        .take_while(|&i| !matches!(run.text(i), b";" | b"{" | b"="))
        .find(|&i| run.text(i) == b"(")?;
    (run.is_word(open.wrapping_sub(1)) && old_style_body(run, open, limit).is_some())
        .then_some(open)
}

fn old_style_body(run: &Run, open: usize, limit: usize) -> Option<usize> {
    let (names, mut i) = (run.inside(open), run.skip(open));
    let is_name_list = !names.is_empty()
        && names.clone().enumerate().all(|(nth, i)| {
            if nth % 2 == 0 {
                run.is_word(i)
            } else {
                run.text(i) == b","
            }
        });
    if !is_name_list || run.kind(i) == TokenKind::Punctuation {
        return None;
    }
    for _ in 0..names.len() {
        let end = run
            .outermost(i..limit)
            .take(64)
            .find(|&j| matches!(run.text(j), b";" | b"{"))
            .filter(|&j| run.text(j) == b";")?;
        (i..end)
            .find(|&j| run.is_word(j) && names.clone().any(|name| run.text(name) == run.text(j)))?;
        i = end + 1;
        if run.text(i) == b"{" {
            return Some(i);
        }
    }
    None
}

/// The `{` of the body or initialiser, and the end of the whole declaration.
fn declaration_end(run: &Run, head: &Head, limit: usize) -> (Option<usize>, usize) {
    let is_initialised = matches!(run.text(head.end), b"=" | b",")
        || (head.parameters.is_none() && head.declares_something());
    let mut body = None;
    for i in run.outermost(head.end..limit) {
        match run.text(i) {
            b";" => return (body, i + 1),
            b"}" => return (body, i),
            b"{" if is_initialised
                && matches!(
                    run.text(run.skip(i)),
                    b";" | b"," | b"(" | b"." | b"}" | b""
                ) =>
            {
                body = body.or(Some(i))
            }
            b"{" if is_initialised && run.kind(run.skip(i)) == TokenKind::Punctuation => {}
            b"{" if i > head.end && matches!(run.text(run.skip(i)), b"," | b"{" | b"...") => {}
            b"{" => {
                let mut end = run.skip(i);
                while run.is(end, "catch") {
                    end = run.skip(run.call_end(end));
                }
                return (Some(i), end);
            }
            _ if i > head.end && run.is(i, "namespace") => return (body, i),
            _ => {}
        }
    }
    (body, limit)
}

/// The type in `using A = type;`.
pub fn aliased(run: &Run, statement: Range<usize>) -> Option<Head> {
    let equals = run
        .find(statement.clone(), "=")
        .filter(|_| run.is(statement.start, "using"))?;
    Some(Head::read(run, equals + 1..statement.end, Expect::Type))
}

/// The token after the next `;`.
pub fn statement_end(run: &Run, range: Range<usize>) -> usize {
    run.find(range.clone(), ";")
        .map_or(range.end, |semicolon| semicolon + 1)
}

/// The head of each declarator after the first, as `*b` in `int a, *b;`.
pub fn further_declarators(run: &Run, declaration: &Declaration, end: usize) -> Vec<Head> {
    let start = declaration.head.end;
    if (declaration.head.parameters.is_some() && run.text(start) != b",") || start >= end {
        return Vec::new();
    }
    run.split_at_commas(start..end)
        .into_iter()
        .skip(1)
        .map(|part| Head::read(run, part, Expect::Declarator))
        .collect()
}
