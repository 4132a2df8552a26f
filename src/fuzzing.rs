//! What the targets in `fuzz/` call. In any other build this library is empty, and the crate offers no Rust item.

#![cfg(fuzzing)]
#![allow(dead_code, unused_imports, reason = "the command line is left out")]

mod api;
mod cache;
mod check;
mod compare;
mod git;
mod index;
mod lang;
mod progress;
mod query;
mod render;
mod resolve;
mod review;
mod settings;

use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use bstr::ByteSlice;

use compare::Selection;
use index::{Index, Library};
use lang::{Facts, ItemKind, Language, Limits};
use render::listing::{self, Detail};

/// With the product's stack, on one thread, so that coverage is repeatable.
fn on_product_stack(work: impl FnOnce() + Send) {
    static POOL: LazyLock<rayon::ThreadPool> = LazyLock::new(|| {
        rayon::ThreadPoolBuilder::new().num_threads(1).stack_size(Limits::STACK_BYTES).build().unwrap()
    });
    POOL.install(work);
}

pub fn lexers(input: &[u8]) {
    on_product_stack(|| {
        for language in [Language::C, Language::Cpp, Language::Header, Language::Ir] {
            let facts = Facts::read(lang::decode(input).into_owned(), language, Limits::default());
            let tokens = facts.tokens_in(facts.text.whole());
            assert!(tokens.is_sorted_by_key(|token| token.at));
            facts.statements(facts.text.whole());
            for id in facts.skeleton.ids() {
                let item = facts.skeleton.item(id);
                assert!(item.span.end <= facts.text.whole().end && item.parent.is_none_or(|parent| parent < id));
                facts.tokens(id);
            }
        }
    });
}

pub fn expander(input: &[u8]) {
    on_product_stack(|| {
        let facts = Facts::read(input.to_vec(), Language::Cpp, Limits::default());
        let (macros, others): (Vec<_>, Vec<_>) =
            facts.skeleton.ids().partition(|&id| matches!(facts.skeleton.item(id).kind, ItemKind::Macro { .. }));
        let macros: Vec<_> = macros.into_iter().filter_map(|id| facts.macro_at(id).map(Rc::new)).collect();
        let mut find = |word: &[u8]| macros.iter().find(|definition| definition.name.text == word).cloned();
        for id in others {
            if let Ok(expansion) = lang::expand(&facts.readings(id)[0], facts.limits, &mut find) {
                assert!(expansion.written.iter().all(|&(at, _)| (at as usize) < expansion.text.len()));
            }
        }
    });
}

/// The input is read as a test case is: sections named `== old/PATH`, `== new/PATH` and `== both/PATH`.
pub fn pipeline(input: &[u8]) {
    let library = Arc::new(Library::new(Default::default(), None));
    let text = [b"\n", input].concat();
    let index = |side: &[u8]| {
        let files = text.split_str("\n== ").filter_map(|section| {
            let (name, contents) = section.split_once_str("\n")?;
            Some((name.strip_prefix(side).or(name.strip_prefix(b"both/"))?, contents))
        });
        Index::new(git::Snapshot::in_memory(files.collect()), library.clone())
    };
    on_product_stack(|| run_stages([&index(b"old/"), &index(b"new/")], input.len() % 2 == 0));
}

fn run_stages(indexes @ [_, new]: [&Index; 2], locals: bool) {
    let all = || Selection { included: git::Pathspecs::from_top(&[]).unwrap(), excluded: None };
    let comparison = compare::compare(indexes, compare::Options { paths: all(), locals, references: true });
    let tracing = review::impact::Options { edited: true, most_files: usize::MAX };
    let impacts = review::impact::trace(indexes, &comparison, tracing, all());
    let verdict = check::check(indexes, &comparison, &Default::default(), all());
    let (excluded, private_namespaces, private_names, accepted) = Default::default();
    let options = api::Options { headers: Some(all().included), excluded, private_namespaces, private_names, accepted };
    let account = compare::Account::of(indexes, &comparison);
    let review =
        review::Review::new(comparison, account, impacts, Some(verdict), api::audit(indexes, &options).ok().flatten());

    let (mut terminal, foldable) = (render::Terminal::new(80, false), &Default::default());
    let options = listing::Options {
        detail: Detail::All,
        foldable,
        patches: true,
        every_impact: true,
        is_filtered: false,
        unknown: 0,
    };
    render::review::print(&mut terminal, &review, options);
    render::json::review(&review, foldable);
    render::html::review("", &review, &review::atlas::chart(indexes, &review::excerpts::of_review(&review)));
    new.take_survey();
    new.sources().for_each(|file| _ = query::rows(new, file, |row| render::rows::print(&mut terminal, &row)));
    assert!(!terminal.finish().contains(['\x1b', '\r']), "source text must stay text");
}
