//! Turns the occurrences of the items that changed into one entry for each declaration.

use std::cell::LazyCell;
use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;
use smallvec::SmallVec;

use super::Options;
use super::statements::Statements;
use crate::languages::Codebase;
use crate::model::{
    Certainty, ChangedItem, Declaration, Depth, Detail, Filter, Focus, Interned, Item, ItemId,
    Kind, Mention, Occurrences, Problem, Reference, Side, Sides, Sifted, Span, Symbol, Version,
    Wording,
};
use crate::progress;

/// About so many bytes of items are parsed by one task.
const BATCH_BYTES: usize = 8 << 10;

pub struct Entry {
    /// Which pair of files it is in.
    pub pair: usize,
    pub open: ChangedItem,
    /// `None` for an item that declares nothing, and is here for its references.
    pub declared: Option<Declared>,
    pub references: Vec<HeldReference>,
}

pub struct Declared {
    pub symbol: Arc<Symbol>,
    pub is_qualified: bool,
    /// It has no other home, as a pure virtual function has none.
    pub is_only_site: bool,
    pub version: Arc<Version>,
}

impl Declared {
    pub fn wording(&self) -> &Wording {
        &self.version.wording
    }
}

/// A reference, with what is needed to know it again on the other side.
pub struct HeldReference {
    pub word: Interned,
    pub certainty: Certainty,
    pub targets: SmallVec<[Arc<Symbol>; 1]>,
    /// The tokens of the statement that it is in.
    pub statement: Arc<[Interned]>,
    /// A hash of the statement before that one, and of the one after.
    pub neighbours: [u64; 2],
    /// How many conditions a build must meet to see it.
    pub conditions: usize,
    pub mention: Mention,
}

/// Some changed items of one file.
struct Batch<'b> {
    side: Side,
    pair: usize,
    items: &'b [ChangedItem],
    /// All items of the file.
    all: &'b [Item],
}

/// The entries of each side, and the problems that were met in each pair of files.
pub fn read_all(
    codebases: Sides<&Codebase>,
    sifted: &[Sifted],
    focus: &Sides<Focus>,
    options: &Options,
) -> (Sides<Vec<Entry>>, Vec<Sides<Vec<Problem>>>) {
    let items_of = |sifted: &Sifted| {
        Sides::from_fn(|side| {
            let file = sifted.open[side].first().map(|open| open.file);
            file.map(|file| codebases[side].program(file).items(file))
                .unwrap_or_default()
        })
    };
    let items = sifted.iter().map(items_of).collect_vec();
    let mut batches = Vec::new();
    for (pair, side) in (0..sifted.len()).cartesian_product(Side::BOTH) {
        let all = &items[pair][side];
        batches.extend(cut(&sifted[pair].open[side], all).map(|items| Batch {
            side,
            pair,
            items,
            all,
        }));
    }

    progress::plan(batches.len());
    let read = |batch: &Batch| {
        progress::step(|| read(codebases[batch.side], batch, &focus[batch.side], options))
    };
    let results: Vec<_> = batches.par_iter().with_max_len(1).map(read).collect();
    let mut entries = Sides::<Vec<Entry>>::default();
    let mut problems = vec![Sides::<Vec<Problem>>::default(); sifted.len()];
    for (batch, (found, met)) in batches.iter().zip(results) {
        entries[batch.side].extend(found);
        problems[batch.pair][batch.side].extend(met);
    }
    (entries, problems)
}

fn cut<'o>(changed: &'o [ChangedItem], all: &[Item]) -> impl Iterator<Item = &'o [ChangedItem]> {
    let mut bytes = 0;
    changed.split_inclusive(move |open| {
        bytes += all[open.item as usize]
            .own_spans()
            .map(|span| span.range().len())
            .sum::<usize>();
        let is_full = bytes >= BATCH_BYTES;
        if is_full {
            bytes = 0;
        }
        is_full
    })
}

fn read(
    codebase: &Codebase,
    batch: &Batch,
    focus: &Focus,
    options: &Options,
) -> (Vec<Entry>, Vec<Problem>) {
    let file = batch.items[0].file;
    let depth = |item: ItemId| match focus.get(&(file, item)) {
        Some(spans) => Depth::Spans(spans),
        None if options.references || options.locals => Depth::Whole,
        None => Depth::Outline,
    };
    let filter = Filter {
        items: batch
            .items
            .iter()
            .map(|open| (open.item, depth(open.item)))
            .collect(),
        word: &|_| true,
        with_references: options.references,
        with_locals: options.locals,
        with_unnamed: false,
        detail: Detail::Description,
    };
    let (mut entries, mut problems) = (Vec::new(), Vec::new());
    for (&open, found) in batch
        .items
        .iter()
        .zip(codebase.program(file).occurrences(file, &filter))
    {
        problems.extend(found.problem);
        entries.extend(of_item(codebase, batch, open, found));
    }
    (entries, problems)
}

/// What an item declares, each with the references that it holds.
fn of_item(
    codebase: &Codebase,
    batch: &Batch,
    open: ChangedItem,
    found: Occurrences,
) -> Vec<Entry> {
    let item = batch.all[open.item as usize];
    let entry = |declared| Entry {
        pair: batch.pair,
        open,
        declared,
        references: Vec::new(),
    };
    let listed = found
        .declarations
        .into_iter()
        .filter(|one| one.symbol.kind != Kind::Namespace);
    let (locals, outer): (Vec<_>, Vec<_>) = listed.partition(|one| one.symbol.is_local);
    let spans = outer
        .iter()
        .map(|one| {
            if one.symbol.is_generated {
                Span::default()
            } else {
                one.own
            }
        })
        .collect_vec();
    let mut entries = outer
        .into_iter()
        .map(|one| entry(declared(codebase, open.item, item, one)))
        .collect_vec();
    if entries.is_empty() {
        entries.push(entry(None));
    }

    let statements = LazyCell::new(|| Statements::of(codebase, open.file, item));
    for reference in found
        .references
        .into_iter()
        .filter(|reference| !reference.is_namespace)
    {
        let Reference {
            word,
            at,
            targets,
            certainty,
            conditions,
            role,
            ..
        } = reference;
        let holder = &mut entries[spans.iter().position(|own| own.contains(at)).unwrap_or(0)];
        let within = holder
            .declared
            .as_ref()
            .filter(|holder| !holder.symbol.is_generated)
            .map(|holder| holder.symbol.name.clone());
        holder.references.push(HeldReference {
            word,
            certainty,
            targets,
            statement: statements.words(at),
            neighbours: [statements.hash(at, -1), statements.hash(at, 1)],
            conditions,
            mention: codebase.mention(open.file, at, word, role, within),
        });
    }
    entries.extend(
        locals
            .into_iter()
            .map(|one| entry(declared(codebase, open.item, item, one))),
    );
    entries
}

fn declared(
    codebase: &Codebase,
    id: ItemId,
    item: Item,
    declaration: Declaration,
) -> Option<Declared> {
    let (symbol, description) = (declaration.symbol, *declaration.description?);
    let text = codebase.text(symbol.file).ok()?;
    let lines = text.lines_of(description.span);
    let source = lines.clone().map(|number| text.shown_line(number) + "\n");
    let source: String = source.collect();
    let version = Version {
        site: codebase.site(symbol.file, symbol.at),
        file: symbol.file,
        item: id,
        is_file_local: symbol.is_file_local,
        in_class: description.in_class,
        is_virtual: description.is_virtual,
        arity: description.arity,
        signature: description.signature,
        value: description.value,
        wording: description.wording,
        span: description.span,
        body: item.body.map(|body| (body, item.holds)),
        source,
        first_line: *lines.start(),
    };
    Some(Declared {
        symbol,
        is_qualified: declaration.is_qualified,
        is_only_site: description.is_only_site,
        version: Arc::new(version),
    })
}
