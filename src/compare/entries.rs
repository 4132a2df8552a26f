//! Parses and resolves the items that changed, into one entry for each definition or declaration.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use ustr::Ustr;

use super::items::Open;
use super::wording::{self, Wording};
use super::{Mention, Options, Version};
use crate::index::{Index, ItemRef};
use crate::lang::{Kind, Problem, Span, Token, Traits};
use crate::resolve::{Certainty, Entity, Parent, Resolver, SymbolId, Use, with_resolver};

/// Statements are told apart by so many of their first tokens.
const STATEMENT_TOKENS: usize = 256;

/// Of a longer line, a patch shows only the start.
const LINE_BYTES: usize = 4096;

pub struct Entry {
    /// Which pair of files it is in.
    pub pair: usize,
    pub open: Open,
    /// `None` for an item that declares nothing, and is here for its references.
    pub declared: Option<Declared>,
    pub references: Vec<Reference>,
}

pub struct Declared {
    pub symbol: Target,
    /// The last part of its name.
    pub word: Ustr,
    pub is_definition: bool,
    pub is_qualified: bool,
    /// It has no other home, as a pure virtual function has none.
    pub is_final: bool,
    pub generated: bool,
    pub local: bool,
    pub wording: Wording,
    pub version: Arc<Version>,
}

#[derive(Clone)]
pub struct Target {
    pub id: SymbolId,
    pub name: Arc<str>,
    pub kind: Kind,
    pub is_file_local: bool,
    pub generated: bool,
}

pub struct Reference {
    pub word: Ustr,
    pub certainty: Certainty,
    pub targets: SmallVec<[Target; 1]>,
    /// The tokens of the statement that it is in.
    pub statement: Arc<[Ustr]>,
    /// A hash of the statement before that one, and of the one after.
    pub neighbours: [u64; 2],
    /// How many `#if`s it is in.
    pub conditions: usize,
    pub mention: Mention,
}

pub fn read<'f>(
    index: &Index,
    pair: usize,
    items: &[Open],
    focus: impl Fn(Open) -> Option<&'f [Span]>,
    options: &Options,
) -> (Vec<Entry>, Vec<Problem>) {
    let Some(file) = items.first().map(|open| open.file) else { return Default::default() };
    with_resolver(index, file, |resolver| {
        let (mut entries, mut problems, mut surroundings) = (Vec::new(), Vec::new(), Surroundings::default());
        let Ok(part) = resolver.index.read(file) else { return (entries, problems) };
        for &open in items {
            let item = part.item(open.item);
            let mut found = match focus(open) {
                Some(spans) => resolver.occurrences_in(item, spans),
                None if options.references || options.locals => resolver.occurrences(item),
                None => resolver.outline_occurrences(item),
            };
            problems.extend(found.problem);
            found.declared.retain(|entity| entity.decl().kind != Kind::Namespace);
            let (locals, entities): (Vec<Entity>, Vec<Entity>) =
                found.declared.into_iter().partition(|entity| entity.decl().local);

            let first = entries.len();
            let entry = |declared| Entry { pair, open, declared, references: Vec::new() };
            entries.extend(entities.iter().map(|&entity| entry(Some(declared(resolver, entity, item)))));
            if entities.is_empty() {
                entries.push(entry(None));
            }
            if options.references {
                let decorating =
                    resolver.index.decorations(item).flat_map(|decoration| resolver.occurrences(decoration).uses);
                surroundings.enter(item);
                for used in decorating.chain(found.uses) {
                    let holder = first
                        + entities
                            .iter()
                            .position(|entity| !entity.is_generated() && entity.decl().extent.own.contains(used.at))
                            .unwrap_or(0);
                    let within = entries[holder]
                        .declared
                        .as_ref()
                        .filter(|declared| !declared.generated)
                        .map(|declared| declared.symbol.name.clone());
                    entries[holder].references.extend(reference(
                        resolver,
                        used,
                        &mut surroundings,
                        within,
                        options.locals,
                    ));
                }
            }
            entries.extend(
                locals
                    .into_iter()
                    .filter(|_| options.locals)
                    .map(|entity| entry(Some(declared(resolver, entity, item)))),
            );
        }
        (entries, problems)
    })
}

fn target<'a>(resolver: &Resolver<'a>, entity: Entity<'a>) -> Target {
    let symbol = resolver.symbol(entity);
    Target {
        id: symbol.id,
        name: symbol.name.into(),
        kind: symbol.kind,
        is_file_local: symbol.is_file_local,
        generated: entity.is_generated(),
    }
}

fn declared<'a>(resolver: &Resolver<'a>, entity: Entity<'a>, written: ItemRef<'a>) -> Declared {
    let decl = entity.decl();
    let (wording, signature, value) = wording::of(resolver, entity);
    let text = &written.part.facts.text;
    let span = match written.get() {
        _ if decl.local => Span::new(entity.offset(), entity.offset() + 1),
        item if item.kind.is_type() && decl.is(Traits::HOLDS_ITEMS) => item.span,
        item if item.kind.is_type() => decl.extent.own,
        item => Span::new(
            resolver.index.decorations(written).last().map_or(item.span.start, |first| first.get().span.start),
            item.span.end,
        ),
    };
    let lines = text.position(span.start).0..=text.position(span.end.saturating_sub(1).max(span.start)).0;
    let source = lines
        .clone()
        .flat_map(|line| {
            let line = text.line(line);
            [
                String::from_utf8_lossy(&line[..line.len().min(LINE_BYTES)]),
                if line.len() > LINE_BYTES { "…\n" } else { "\n" }.into(),
            ]
        })
        .collect();
    Declared {
        symbol: target(resolver, entity),
        word: decl.name,
        is_definition: resolver.defines(entity),
        is_qualified: decl.qualifier.is_some(),
        is_final: decl.is(Traits::PURE),
        generated: entity.is_generated(),
        local: decl.local,
        wording,
        version: Arc::new(Version {
            site: entity.site(),
            file: entity.file(),
            item: written.id,
            is_file_local: resolver.symbol(entity).is_file_local,
            in_class: decl.kind != Kind::Macro
                && decl.qualifier.is_none()
                && matches!(resolver.parent(entity), Parent::Type(_)),
            is_virtual: resolver.kind(entity) == Kind::Method && resolver.is_virtual(entity),
            arity: decl.parameters.as_ref().map(|_| entity.arity()),
            signature,
            value,
            source,
            first_line: *lines.start(),
        }),
    }
}

fn reference<'a>(
    resolver: &Resolver<'a>,
    used: Use<'a>,
    surroundings: &mut Surroundings,
    within: Option<Arc<str>>,
    with_locals: bool,
) -> Option<Reference> {
    let answer = resolver.answer(used);
    let is_listed = |entity: &Entity| entity.decl().kind != Kind::Namespace && (with_locals || !entity.decl().local);
    let names_namespace = used.name.word == "std";
    (answer.targets().iter().all(is_listed) && !names_namespace).then(|| {
        let site = used.site();
        let line = used.unit.item.part.file_facts().text.shared_line(site.line);
        Reference {
            word: used.name.word,
            certainty: Certainty::of(&answer),
            targets: answer.targets().iter().map(|&entity| target(resolver, entity)).collect(),
            statement: surroundings.statement(used.at, 0).0,
            conditions: used.unit.item.part.file_facts().skeleton.branches_at(used.at).count(),
            neighbours: [-1, 1].map(|step| surroundings.statement(used.at, step).1),
            mention: Mention { site, length: used.name.word.len(), within, line },
        }
    })
}

/// What references have in common, kept once: a statement may be huge.
#[derive(Default)]
struct Surroundings {
    /// Each statement of the item in hand, with the offset at which it ends and its hash.
    statements: Vec<(u32, Arc<[Ustr]>, u64)>,
}

impl Surroundings {
    fn enter(&mut self, item: ItemRef) {
        let statements =
            item.get().pieces(item.get().kind.is_container()).flat_map(|span| item.part.facts.statements(span));
        let keep = |tokens: Vec<Token>| {
            let words: Arc<[Ustr]> = tokens.iter().take(STATEMENT_TOKENS).map(Token::word).collect();
            Some((tokens.last()?.end(), words.clone(), FxBuildHasher.hash_one(words)))
        };
        self.statements = statements.filter_map(keep).collect();
    }

    /// The statement `step` places after the one at an offset.
    fn statement(&self, offset: u32, step: isize) -> (Arc<[Ustr]>, u64) {
        let nth = self.statements.partition_point(|&(end, ..)| end <= offset).wrapping_add_signed(step);
        self.statements.get(nth).map(|(_, words, hash)| (words.clone(), *hash)).unwrap_or_default()
    }
}
