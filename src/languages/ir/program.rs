//! Answers the questions of the stages that know no language.

use std::hash::BuildHasher;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::entity;
use super::essence::essence;
use super::lexer::lines;
use super::names::respelled;
use super::resolve::Resolver;
use super::split::{Module, split};
use crate::languages::program::Program;
use crate::model::{
    ComparedItem, FileId, Filter, Item, ItemId, Occurrences, Problem, Span, Symbol, Token,
    hash_tokens,
};
use crate::snapshot::{PerFile, Snapshot};

pub struct IrProgram {
    snapshot: Arc<Snapshot>,
    modules: PerFile<Module>,
}

impl IrProgram {
    pub fn new(snapshot: Arc<Snapshot>) -> IrProgram {
        IrProgram {
            modules: PerFile::new(snapshot.ids().len()),
            snapshot,
        }
    }

    fn source(&self, file: FileId) -> &[u8] {
        self.snapshot.text(file).map_or(&[], |text| text.bytes())
    }

    fn module(&self, file: FileId) -> &Module {
        self.modules.get_or_init(file, || split(self.source(file)))
    }

    fn resolver(&self, file: FileId) -> Resolver<'_> {
        Resolver::new(
            self.module(file),
            self.source(file),
            file,
            self.snapshot.path(file),
        )
    }
}

impl Program for IrProgram {
    fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    fn items(&self, file: FileId) -> Vec<Item> {
        self.module(file).items.clone()
    }

    fn tokens(&self, file: FileId, span: Span) -> Vec<Token<'_>> {
        lines(self.source(file), span).concat()
    }

    fn statements(&self, file: FileId, span: Span) -> Vec<Vec<Token<'_>>> {
        let lines = lines(self.source(file), span).into_iter();
        lines
            .map(|line| line.into_iter().map(respelled).collect())
            .collect()
    }

    fn compared_items(&self, file: FileId) -> Vec<ComparedItem> {
        let compared = |(id, item): (ItemId, &Item)| ComparedItem {
            id,
            scope: 0,
            hash: FxBuildHasher.hash_one(&self.source(file)[item.span.range()]),
            declares: true,
            is_nameless: false,
        };
        (0..).zip(&self.module(file).items).map(compared).collect()
    }

    fn token_hash(&self, file: FileId, item: ItemId) -> u64 {
        hash_tokens(&essence(
            &self.tokens(file, self.module(file).items[item as usize].span),
        ))
    }

    fn occurrences(&self, file: FileId, filter: &Filter) -> Vec<Occurrences> {
        let mut resolver = self.resolver(file);
        filter
            .items
            .iter()
            .map(|&(item, depth)| resolver.occurrences(item, depth, filter))
            .collect()
    }

    fn has_symbols(&self, file: FileId, symbols: &[&Symbol]) -> Vec<bool> {
        let mut resolver = self.resolver(file);
        symbols
            .iter()
            .map(|symbol| {
                resolver
                    .globals(symbol.word)
                    .iter()
                    .any(|own| own.id == symbol.id)
            })
            .collect()
    }

    fn problems(&self, file: FileId, _: &[Problem]) -> Vec<Problem> {
        self.module(file).problems.clone()
    }

    fn stages(&self, file: FileId) -> Vec<(&'static str, String)> {
        let entities = self
            .module(file)
            .items
            .iter()
            .map(|&item| entity::read(self.source(file), item, true));
        vec![(
            "entities",
            format!("{:#?}", entities.flatten().collect_vec()),
        )]
    }
}
