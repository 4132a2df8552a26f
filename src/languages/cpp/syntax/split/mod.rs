//! Splits a file into items.

mod asides;

use std::iter::Peekable;
use std::ops::Range;
use std::vec::IntoIter;

use bstr::ByteSlice;

use super::conditionals::{self, Aside};
use super::directives;
use super::head::Tag;
use super::run::Run;
use super::shape::{self, Declaration, Shape};
use super::skeleton::{Access, Context, ItemKind, Skeleton, SkeletonItem, USING_NAMESPACE};
use crate::model::{Cause, Interned, ItemId, Keyword, Problem, Span, Token};

/// Where the next item will stand.
#[derive(Clone, Copy)]
struct Place {
    parent: Option<ItemId>,
    context: Context,
    /// How many more containers and `#if`s may be entered.
    room: usize,
}

pub fn split(
    source: &[u8],
    tokens: Vec<Token>,
    context: Context,
    nesting: usize,
    skeleton: &mut Skeleton,
) {
    let guard = directives::include_guard(&tokens, skeleton.dialect);
    skeleton.is_guarded = guard.is_some() || tokens.iter().any(directives::is_pragma_once);
    skeleton.branches =
        conditionals::branches(&tokens, guard.map(|guard| guard.start), source.len() as u32);
    let place = Place {
        parent: None,
        context,
        room: nesting,
    };
    let unbalanced = Splitter::run(source, tokens, place, guard, skeleton);
    // A macro may open a namespace that a written brace closes.
    let after_macro = |at: u32| {
        skeleton
            .items
            .iter()
            .any(|item| matches!(item.kind, ItemKind::MacroUse { .. }) && item.span.start < at)
    };
    let closes_macro =
        |problem: &Problem| source[problem.at as usize] == b'}' && after_macro(problem.at);
    skeleton
        .problems
        .extend(unbalanced.filter(|problem| !closes_macro(problem)));
}

struct Splitter<'s, 'a> {
    source: &'a [u8],
    run: &'s Run<'a>,
    asides: Peekable<IntoIter<Aside<'a>>>,
    guard: Option<Span>,
    skeleton: &'s mut Skeleton,
}

impl<'a> Splitter<'_, 'a> {
    fn run(
        source: &'a [u8],
        tokens: Vec<Token<'a>>,
        mut place: Place,
        guard: Option<Span>,
        skeleton: &mut Skeleton,
    ) -> Option<Problem> {
        let (main, asides) = conditionals::main_line(tokens);
        let run = Run::new(source, main);
        let mut splitter = Splitter {
            source,
            run: &run,
            asides: asides.into_iter().peekable(),
            guard,
            skeleton,
        };
        splitter.items(0..run.len(), &mut place);
        splitter.asides_before(u32::MAX, place);
        run.unbalanced
    }

    fn items(&mut self, range: Range<usize>, place: &mut Place) {
        if place.room == 0 {
            return self.skeleton.problems.push(Problem {
                at: self.run.at(range.start),
                cause: Cause::TooDeep,
            });
        }
        let mut i = range.start;
        while i < range.end {
            self.asides_before(self.run.at(i), *place);
            i = match place.context {
                Context::Enum => self.enumerator(i..range.end, *place),
                _ => self.item(i..range.end, place),
            };
        }
    }

    fn item(&mut self, range: Range<usize>, place: &mut Place) -> usize {
        let run = self.run;
        let (shape, end) = shape::read(run, range.clone(), place.context.class());
        let tokens = range.start..end;
        match shape {
            Shape::Nothing | Shape::Label(None) => {}
            Shape::Label(Some(access)) => {
                place.context = Context::Record(place.context.class().unwrap_or_default(), access)
            }
            Shape::Close => self.leaf(ItemKind::Close, tokens, Interned::default(), &[], *place),
            Shape::Words => self.leaf(ItemKind::Words, tokens, Interned::default(), &[], *place),
            Shape::Method(body) => {
                let id = self.skeleton.items.len();
                self.leaf(ItemKind::Words, tokens, Interned::default(), &[], *place);
                self.skeleton.items[id].body = Some(between(run, body));
            }
            Shape::MacroUse { name, prefix } => self.leaf(
                ItemKind::MacroUse { prefix },
                tokens,
                run.name(name),
                &[],
                *place,
            ),
            Shape::Keyworded { keyword, .. } => {
                let mut names = keyworded_names(run, keyword..end);
                match shape::aliased(run, keyword..end).and_then(|target| target.tag) {
                    Some(
                        tag @ Tag {
                            body: Some(body), ..
                        },
                    ) => {
                        names.splice(0..0, tag.name.map(|name| run.name(name.last)));
                        self.type_definition(tag, body, tokens, &names, *place)
                    }
                    _ => self.leaf(
                        ItemKind::Declaration,
                        tokens,
                        Interned::default(),
                        &names,
                        *place,
                    ),
                }
            }
            Shape::Namespace { keyword, body } => {
                self.namespace(range.start, keyword + 1, body, *place)
            }
            Shape::Block { extern_c, body } => {
                let id = self.add(ItemKind::Block { extern_c }, run.span(tokens), *place);
                self.fill(id, body, Context::Namespace, *place);
            }
            Shape::Declaration(declaration) => self.declaration(&declaration, tokens, *place),
        }
        end
    }

    /// `namespace a::b { }` becomes two items, one inside the other.
    fn namespace(&mut self, start: usize, from: usize, body: usize, place: Place) {
        let run = self.run;
        let mut word = from;
        while let Some(end) = run
            .attribute_end(word)
            .or_else(|| (word < body && !run.is_word(word)).then_some(word + 1))
        {
            word = end;
        }
        let inline = run.find(start..word, "inline").is_some();
        let id = self.add(
            ItemKind::Namespace { inline },
            run.span(start..run.skip(body)),
            place,
        );
        if word < body {
            self.skeleton.items[id as usize].name = run.name(word);
        }
        if word < body && run.text(word + 1) == b"::" && place.room > 1 {
            self.namespace(
                word + 2,
                word + 2,
                body,
                Place {
                    parent: Some(id),
                    room: place.room - 1,
                    ..place
                },
            );
            let end = self.skeleton.items.len() as ItemId;
            let item = &mut self.skeleton.items[id as usize];
            (item.end, item.body) = (end, Some(Span::new(run.at(word + 1), item.span.end)));
        } else {
            self.fill(id, body, Context::Namespace, place);
        }
    }

    fn declaration(&mut self, declaration: &Declaration, tokens: Range<usize>, place: Place) {
        let (run, head) = (self.run, &declaration.head);
        let further = shape::further_declarators(run, declaration, tokens.end);
        let declarators = std::iter::once(head)
            .chain(&further)
            .filter_map(|head| head.name);
        let names: Vec<Interned> = head
            .tag
            .and_then(|tag| tag.name)
            .into_iter()
            .chain(declarators)
            .map(|name| run.declared_name(name))
            .collect();
        if let Some(
            tag @ Tag {
                body: Some(body), ..
            },
        ) = head.tag
        {
            return self.type_definition(tag, body, tokens, &names, place);
        }
        let id = self.skeleton.items.len();
        let maker = head
            .name
            .filter(|&name| run.is_made_by_macro(name))
            .map(|name| run.name(name.last));
        self.leaf(
            ItemKind::Declaration,
            tokens.clone(),
            maker.unwrap_or_default(),
            &names,
            place,
        );
        let item = &mut self.skeleton.items[id];
        item.body = declaration.body.map(|body| between(run, body));
        item.escapes =
            place.context.class().is_some() && run.find(tokens.start..head.end, "friend").is_some();
    }

    fn type_definition(
        &mut self,
        tag: Tag,
        body: usize,
        tokens: Range<usize>,
        names: &[Interned],
        place: Place,
    ) {
        let run = self.run;
        let is_enum = run.text(tag.keyword) == b"enum";
        let id = self.add(
            if is_enum {
                ItemKind::Enum
            } else {
                ItemKind::Record
            },
            run.span(tokens),
            place,
        );
        self.skeleton
            .names
            .extend(names.iter().map(|&name| (name, id)));
        let item = &mut self.skeleton.items[id as usize];
        item.name = tag.name.map(|name| run.name(name.last)).unwrap_or_default();
        item.transparent = if is_enum {
            run.keyword(tag.keyword + 1) != Some(Keyword::Tag)
        } else {
            names.is_empty()
        };
        let access = if run.text(tag.keyword) == b"class" {
            Access::Private
        } else {
            Access::Public
        };
        let context = if is_enum {
            Context::Enum
        } else {
            Context::Record(item.name, access)
        };
        self.fill(id, body, context, place);
    }

    fn enumerator(&mut self, range: Range<usize>, place: Place) -> usize {
        let (run, start) = (self.run, range.start);
        if !run.is_word(start) {
            return run.skip(start);
        }
        let after = run.call_end(start);
        // Of two words with no comma between them, one is a macro: a list, or else an attribute.
        let is_attribute = |word: &[u8]| {
            word.starts_with(b"__")
                || [&b"DEPRECAT"[..], b"UNUSED", b"ATTR", b"AVAILAB"]
                    .iter()
                    .any(|part| word.contains_str(part))
        };
        let precedes_entry = run.is_word(after)
            && !is_attribute(run.text(after))
            && (run.text(after + 1) != b"(" || run.is_first_on_line(after));
        if after > start + 1 || (precedes_entry && run.is_macro_shaped(start)) {
            let end = (after..range.end)
                .find(|&i| run.text(i) == b"," || (run.is_word(i) && i == after))
                .unwrap_or(range.end);
            self.leaf(
                ItemKind::MacroUse { prefix: false },
                start..end.max(start + 1),
                run.name(start),
                &[],
                place,
            );
            return end.max(start + 1);
        }
        let mut end = start + 1;
        while end < range.end && run.text(end) != b"," {
            let past = run.skip_with_angles(end, range.end);
            end = if matches!(run.text(past), b"::" | b"(" | b",") || past == range.end {
                past
            } else {
                run.skip(end)
            };
        }
        self.leaf(
            ItemKind::Enumerator,
            start..end,
            Interned::default(),
            &[run.name(start)],
            place,
        );
        end
    }

    fn add(&mut self, kind: ItemKind, span: Span, place: Place) -> ItemId {
        let id = self.skeleton.items.len() as ItemId;
        let access = if let Context::Record(_, access) = place.context {
            access
        } else {
            Access::Public
        };
        self.skeleton.items.push(SkeletonItem {
            parent: place.parent,
            access,
            ..SkeletonItem::new(id, kind, span)
        });
        id
    }

    /// Adds an item that holds no others. The `#if` branches within it are its own.
    fn leaf(
        &mut self,
        kind: ItemKind,
        tokens: Range<usize>,
        name: Interned,
        names: &[Interned],
        place: Place,
    ) {
        let span = self.run.span(tokens);
        let id = self.add(kind, span, place);
        self.skeleton.items[id as usize].name = name;
        self.skeleton
            .names
            .extend(names.iter().map(|&name| (name, id)));
        self.absorb_asides(id, span.end, place);
    }

    fn fill(&mut self, id: ItemId, body: usize, context: Context, outer: Place) {
        let interior = between(self.run, body);
        self.skeleton.items[id as usize].body = Some(interior);
        let mut place = Place {
            parent: Some(id),
            context,
            room: outer.room - 1,
        };
        if self.skeleton.item(id).kind.is_type() {
            self.absorb_asides(id, interior.start, outer);
        }
        self.asides_before(interior.start, outer);
        self.items(self.run.inside(body), &mut place);
        self.asides_before(interior.end, place);
        self.skeleton.items[id as usize].end = self.skeleton.items.len() as ItemId;
    }
}

/// What lies between a brace and its partner.
fn between(run: &Run, open: usize) -> Span {
    let close = run.partner(open);
    Span::new(
        run.at(open) + 1,
        if run.text(close) == b"}" {
            run.at(close)
        } else {
            run.span(open..close + 1).end
        },
    )
}

/// The names that a `using`, `namespace` or `concept` line brings in.
fn keyworded_names(run: &Run, range: Range<usize>) -> Vec<Interned> {
    let first = range.start + 1;
    if run.is(first, "namespace") || run.is(first, "enum") {
        return vec![Interned::new(USING_NAMESPACE)];
    }
    let paths = run
        .split_at_commas(first..range.end)
        .into_iter()
        .filter_map(|part| {
            run.path(
                part.start + usize::from(run.is(part.start, "typename")),
                part.end,
            )
        });
    paths.map(|path| run.name(path.last)).collect()
}
