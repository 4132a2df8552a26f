//! Answers the questions of the stages that know no language.

use bstr::ByteSlice;
use itertools::Itertools;

use super::api::public_headers;
use super::preprocess::CppProgram;
use super::resolve::{Reach, Sight, find_by_name, with_resolver};
use super::syntax::{ItemKind, is_documentation};
use super::{compare, occurrences};
use crate::git::Pathspecs;
use crate::languages::program::{Import, MacroDefinition, Program};
use crate::model::{
    Cause, ComparedItem, FileId, Filter, Item, ItemId, Occurrences, Problem, Span, Symbol, Token,
};
use crate::snapshot::Snapshot;

impl Program for CppProgram {
    fn snapshot(&self) -> &Snapshot {
        self
    }

    fn items(&self, file: FileId) -> Vec<Item> {
        self.files
            .items(file)
            .map(|item| item.get().as_item())
            .collect()
    }

    fn tokens(&self, file: FileId, span: Span) -> Vec<Token<'_>> {
        self.files
            .read(file)
            .map(|part| part.facts.tokens_in(span))
            .unwrap_or_default()
    }

    fn statements(&self, file: FileId, span: Span) -> Vec<Vec<Token<'_>>> {
        self.files
            .read(file)
            .map(|part| part.facts.statements(span))
            .unwrap_or_default()
    }

    fn compared_items(&self, file: FileId) -> Vec<ComparedItem> {
        compare::items::compared(self, file)
    }

    fn token_hash(&self, file: FileId, item: ItemId) -> u64 {
        self.files
            .item(file, item)
            .map_or(0, |item| compare::items::hash_of_tokens(self, item))
    }

    fn occurrences(&self, file: FileId, filter: &Filter) -> Vec<Occurrences> {
        occurrences::find(self, file, filter)
    }

    fn has_symbols(&self, file: FileId, symbols: &[&Symbol]) -> Vec<bool> {
        with_resolver(self, file, |resolver| {
            let is_there = |symbol: &&Symbol| {
                let namesakes = find_by_name(resolver, &symbol.name, symbol.word);
                namesakes
                    .into_iter()
                    .any(|entity| resolver.symbol(entity).id == symbol.id)
            };
            symbols.iter().map(is_there).collect()
        })
    }

    fn problems(&self, file: FileId, met: &[Problem]) -> Vec<Problem> {
        let Some(part) = self.files.read(file) else {
            return Vec::new();
        };
        let mut problems = [
            &part.facts.skeleton.problems,
            met,
            self.macros.problems(file),
        ]
        .concat();
        problems.retain(|problem| {
            problem.cause != Cause::Syntax || !is_documentation(&part.facts, problem.at)
        });
        problems
    }

    fn stages(&self, file: FileId) -> Vec<(&'static str, String)> {
        let Some(part) = self.files.read(file) else {
            return Vec::new();
        };
        let (mut expansions, mut trees) = (String::new(), String::new());
        for item in part.items() {
            for made in self.macros.parts(item) {
                expansions += &format!("{}: {}\n", item.id, made.facts.text.bytes().as_bstr());
            }
            let body = part.facts.whole(item.id);
            trees += &format!(
                "{}: {:#?}\n",
                item.id,
                body.as_ref().unwrap_or(item.outline())
            );
        }
        let visible = self
            .includes
            .visible(file)
            .iter()
            .map(|&seen| self.path(seen))
            .join("\n");
        vec![
            ("skeleton", format!("{:#?}", part.facts.skeleton)),
            ("visible files", visible),
            ("expansions", expansions),
            ("item trees", trees),
        ]
    }

    fn imports(&self, file: FileId) -> Vec<Import<'_>> {
        self.includes
            .of(file)
            .map(|(include, targets)| Import {
                path: &include.path,
                at: include.at,
                targets,
            })
            .collect()
    }

    fn sees(&self, file: FileId, other: FileId) -> bool {
        self.includes.sees(file, other)
    }

    fn tables(&self, file: FileId) -> Vec<FileId> {
        let declaring = self
            .macros
            .inclusions(file)
            .iter()
            .filter(|inclusion| inclusion.host.context.is_some());
        declaring.map(|inclusion| inclusion.table).collect()
    }

    fn directives(&self, file: FileId) -> &[Span] {
        self.files
            .read(file)
            .map_or(&[], |part| &part.facts.skeleton.directives)
    }

    fn first_decoration(&self, file: FileId, item: ItemId) -> ItemId {
        self.files
            .item(file, item)
            .map_or(item, |item| self.macros.first_decoration(item).id)
    }

    fn may_declare(&self, file: FileId, item: ItemId, is_wanted: &dyn Fn(&str) -> bool) -> bool {
        let Some(item) = self.files.item(file, item) else {
            return false;
        };
        if matches!(
            item.get().kind,
            ItemKind::Macro { .. } | ItemKind::MacroUse { .. }
        ) {
            return true;
        }
        let body = item.part.facts.body(item.id);
        let syntax = body.as_ref().unwrap_or_else(|| item.outline());
        syntax.decls.iter().any(|decl| is_wanted(&decl.name))
    }

    fn macro_defined_by(&self, file: FileId, item: ItemId) -> Option<MacroDefinition> {
        let item = self
            .files
            .item(file, item)
            .filter(|item| matches!(item.get().kind, ItemKind::Macro { .. }))?;
        let pastes = item
            .part
            .facts
            .text
            .slice(item.get().span)
            .contains_str("##");
        Some(MacroDefinition {
            name: item.get().name,
            pastes,
            forwards: item.part.facts.macro_at(item.id)?.is_other_name(),
        })
    }

    fn is_macro_use(&self, file: FileId, item: ItemId) -> bool {
        self.files
            .item(file, item)
            .is_some_and(|item| matches!(item.get().kind, ItemKind::MacroUse { .. }))
    }

    fn public_files(&self, named: Option<Pathspecs>, excluded: Option<Pathspecs>) -> Vec<FileId> {
        public_headers(self, named, excluded)
    }

    fn preload(&self, files: &[FileId]) {
        self.includes.preload(files);
    }

    fn prepare(&self, files: &[FileId]) {
        self.scopes.prepare(files);
    }

    fn prepare_survey(&self, files: &[FileId]) {
        self.scopes.prepare_survey(files);
    }

    fn survey(&self) {
        self.scopes.take_survey();
    }

    fn surroundings(&self, file: FileId) -> Option<u64> {
        let sight = Sight::new(self, file);
        self.scopes.surroundings(file, sight.files(Reach::Lenient))
    }

    fn weight(&self, file: FileId) -> u32 {
        self.files.length(file)
    }

    fn finish_with(&self, file: FileId) {
        self.files.finish_with(file);
    }
}
