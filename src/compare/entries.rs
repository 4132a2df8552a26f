//! Parses and resolves the items that changed, into one entry for each definition or declaration.

use std::cell::OnceCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::items::Open;
use super::wording::{self, ItemTokens, Wording};
use super::{Mention, Options, Version};
use crate::index::{Index, ItemRef};
use crate::lang::{Interned, Kind, Problem, Span, Token, Traits, hash_tokens};
use crate::resolve::{Certainty, Entity, Occurrences, Parent, Resolver, SymbolId, Use, with_resolver};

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
    pub word: Interned,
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
    pub word: Interned,
    pub certainty: Certainty,
    pub targets: SmallVec<[Target; 1]>,
    /// The tokens of the statement that it is in.
    pub statement: Arc<[Interned]>,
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
        let (mut entries, mut problems) = (Vec::new(), Vec::new());
        for (open, item) in items.iter().filter_map(|&open| Some((open, open.get(resolver.index)?))) {
            let found = match focus(open) {
                Some(spans) => resolver.occurrences_in(item, spans),
                None if options.references || options.locals => resolver.occurrences(item),
                None => resolver.outline_occurrences(item),
            };
            problems.extend(found.problem);
            let entry = |(declared, references)| Entry { pair, open, declared, references };
            entries.extend(contents(resolver, item, found, options).into_iter().map(entry));
        }
        (entries, problems)
    })
}

/// What an item declares, each with the references that it holds.
fn contents<'a>(
    resolver: &Resolver<'a>,
    item: ItemRef<'a>,
    found: Occurrences<'a>,
    options: &Options,
) -> Vec<(Option<Declared>, Vec<Reference>)> {
    let symbols = found.declared.into_iter().filter(|entity| entity.decl().kind != Kind::Namespace);
    let (locals, entities): (Vec<Entity>, Vec<Entity>) = symbols.partition(|entity| entity.decl().local);
    let mut tokens = FxHashMap::default();
    let mut declare = |entity: &Entity<'a>| {
        let tokens = tokens
            .entry(std::ptr::from_ref(entity.unit.syntax))
            .or_insert_with(|| ItemTokens::of(resolver.index, entity.unit));
        (Some(declared(resolver, *entity, item, tokens)), Vec::new())
    };
    let mut contents: Vec<_> = entities.iter().map(&mut declare).collect();
    if contents.is_empty() {
        contents.push((None, Vec::new()));
    }
    if options.references {
        let decorating = resolver.index.decorations(item).flat_map(|decoration| resolver.occurrences(decoration).uses);
        let surroundings = Surroundings::of(item);
        for used in decorating.chain(found.uses) {
            let holds = |entity: &Entity| !entity.is_generated() && entity.decl().extent.own.contains(used.at);
            let (holder, references) = &mut contents[entities.iter().position(holds).unwrap_or(0)];
            let within = holder.as_ref().filter(|holder| !holder.generated).map(|holder| holder.symbol.name.clone());
            references.extend(reference(resolver, used, &surroundings, within, options.locals));
        }
    }
    contents.extend(locals.iter().filter(|_| options.locals).map(declare));
    contents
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

fn declared<'a>(resolver: &Resolver<'a>, entity: Entity<'a>, written: ItemRef<'a>, tokens: &ItemTokens) -> Declared {
    let decl = entity.decl();
    let (wording, signature, value) = wording::of(resolver, entity, tokens);
    let text = &written.part.facts.text;
    let span = match written.get() {
        _ if decl.local => Span::new(entity.offset(), entity.offset() + 1),
        item if item.kind.is_type() && decl.is(Traits::HOLDS_ITEMS) => item.span,
        item if item.kind.is_type() || tokens.is_crowded() && !entity.is_generated() => decl.extent.own,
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
    surroundings: &Surroundings,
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
            statement: surroundings.words(used.at),
            conditions: used.unit.item.part.file_facts().skeleton.branches_at(used.at).count(),
            neighbours: [-1, 1].map(|step| surroundings.hash(used.at, step)),
            mention: Mention { site, length: used.name.word.len(), within, line },
        }
    })
}

/// The statements of an item. A statement may be huge, so its references share what is kept of it.
struct Surroundings<'a>(Vec<Statement<'a>>);

struct Statement<'a> {
    tokens: Vec<Token<'a>>,
    words: OnceCell<Arc<[Interned]>>,
    hash: OnceCell<u64>,
}

impl<'a> Surroundings<'a> {
    fn of(item: ItemRef<'a>) -> Surroundings<'a> {
        let statements =
            item.get().pieces(item.get().kind.is_container()).flat_map(|span| item.part.facts.statements(span));
        Surroundings(
            statements.map(|tokens| Statement { tokens, words: OnceCell::new(), hash: OnceCell::new() }).collect(),
        )
    }

    /// The statement `step` places after the one at an offset.
    fn at(&self, offset: u32, step: isize) -> Option<&Statement<'a>> {
        let is_before = |statement: &Statement| statement.tokens.last().is_none_or(|last| last.end() <= offset);
        self.0.get(self.0.partition_point(is_before).wrapping_add_signed(step))
    }

    fn words(&self, offset: u32) -> Arc<[Interned]> {
        let words = |Statement { tokens, words, .. }: &Statement| {
            words.get_or_init(|| tokens.iter().take(STATEMENT_TOKENS).map(Token::word).collect()).clone()
        };
        self.at(offset, 0).map(words).unwrap_or_default()
    }

    fn hash(&self, offset: u32, step: isize) -> u64 {
        self.at(offset, step).map_or(0, |statement| *statement.hash.get_or_init(|| hash_tokens(&statement.tokens)))
    }
}
