//! Reads what stands beside a file's main line of tokens: directives, and later `#if` branches.

use super::{Place, Splitter};
use crate::languages::cpp::syntax::conditionals::Aside;
use crate::languages::cpp::syntax::directives;
use crate::languages::cpp::syntax::skeleton::{Context, ItemKind};
use crate::model::{Cause, Interned, ItemId, Problem, Token};

impl<'a> Splitter<'_, 'a> {
    /// Takes the `#if` branches before an offset to be part of an item.
    pub(super) fn absorb_asides(&mut self, id: ItemId, end: u32, place: Place) {
        let (span, mut directives) = (self.skeleton.item(id).span, Vec::new());
        while let Some(aside) = self.asides.next_if(|aside| aside.at() < end) {
            match aside {
                Aside::Directive(token) => directives.push(token),
                Aside::Branch(tokens, group) => {
                    directives.extend(tokens.iter().filter(|token| token.is_directive()));
                    if group < span.start
                        || self
                            .run
                            .before(self.run.tokens.partition_point(|token| token.at < group))
                            != b";"
                    {
                        self.skeleton
                            .names
                            .extend(outermost_words(&tokens).map(|word| (word, id)));
                    }
                }
            }
        }
        for token in directives
            .into_iter()
            .filter(directives::matters_inside_code)
        {
            self.directive(token, place);
        }
    }

    pub(super) fn asides_before(&mut self, offset: u32, place: Place) {
        while let Some(aside) = self.asides.next_if(|aside| aside.at() < offset) {
            match aside {
                Aside::Directive(token) => {
                    self.directive(token, place);
                    let includes = self.skeleton.includes.last_mut();
                    if let Some(include) =
                        includes.filter(|include| token.span().contains(include.at))
                    {
                        (include.parent, include.context) = (place.parent, Some(place.context));
                    }
                }
                Aside::Branch(tokens, group) => self.branch(tokens, group, place),
            }
        }
    }

    /// Reads a later branch of an `#if` in the container where that `#if` stands.
    fn branch(&mut self, tokens: Vec<Token<'a>>, group: u32, mut place: Place) {
        while let Some(parent) = place.parent.map(|id| self.skeleton.item(id))
            && parent.body.is_some_and(|body| body.start > group)
        {
            place.parent = parent.parent;
            place.context = match parent.parent.map(|id| self.skeleton.item(id)) {
                Some(outer) if outer.kind == ItemKind::Record => {
                    Context::Record(outer.name, parent.access)
                }
                _ => Context::Namespace,
            };
        }
        if place.room == 0 {
            return self.skeleton.problems.push(Problem {
                at: group,
                cause: Cause::TooDeep,
            });
        }
        Splitter::run(
            self.source,
            tokens,
            Place {
                room: place.room - 1,
                ..place
            },
            None,
            self.skeleton,
        );
    }

    fn directive(&mut self, token: Token, place: Place) {
        let item = directives::read(token, self.guard, self.skeleton);
        if item.map_or(!directives::matters_inside_code(&token), |(kind, _)| {
            kind.is_listed_directive()
        }) {
            self.skeleton.directives.push(token.span());
        }
        if let Some((kind, name)) = item {
            let id = self.add(kind, token.span(), place);
            self.skeleton.items[id as usize].name = name;
        }
    }
}

fn outermost_words<'t>(tokens: &'t [Token]) -> impl Iterator<Item = Interned> + 't {
    let mut depth = 0;
    tokens.iter().filter_map(move |token| {
        depth += i32::from(matches!(token.text, b"(" | b"{"))
            - i32::from(matches!(token.text, b")" | b"}"));
        (depth <= 0 && token.is_word()).then(|| token.word())
    })
}
