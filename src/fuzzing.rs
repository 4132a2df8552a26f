//! What the targets in `fuzz/` call. In any other build this library is empty, and the crate offers
//! no Rust item.

#![cfg(fuzzing)]
#![allow(dead_code, unused_imports, reason = "the command line is left out")]

mod api;
mod cache;
mod check;
mod compare;
mod git;
mod languages;
mod loader;
mod model;
mod progress;
mod query;
mod render;
mod review;
mod settings;
mod snapshot;

use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use bstr::ByteSlice;
use itertools::Itertools;

use crate::git::{FileList, Selection};
use crate::languages::{ApiOptions, Codebase};
use crate::loader::Loader;
use crate::model::{Limits, Sides};
use crate::render::listing::{self, Detail};
use crate::settings::Settings;

/// With the product's stack, on one thread, so that coverage is repeatable.
fn on_product_stack(work: impl FnOnce() + Send) {
    static POOL: LazyLock<rayon::ThreadPool> = LazyLock::new(|| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(1)
            .stack_size(Limits::STACK_BYTES)
            .build()
            .unwrap()
    });
    POOL.install(work);
}

pub fn lexers(input: &[u8]) {
    let loader = Loader::new(Settings::default(), Default::default(), None);
    let files = [&b"a.c"[..], b"a.cpp", b"a.h", b"a.ll"].map(|path| (path, input));
    let codebase = loader.open(FileList::in_memory(files.into()));
    on_product_stack(|| {
        for file in codebase.ids() {
            let Ok(text) = codebase.text(file) else {
                continue;
            };
            let program = codebase.program(file);
            assert!(codebase.tokens(file).is_sorted_by_key(|token| token.at));
            program.statements(file, text.whole());
            for (id, item) in (0..).zip(program.items(file)) {
                assert!(item.span.end <= text.whole().end && id < item.end);
                program.token_hash(file, id);
            }
        }
    });
}

pub fn expander(input: &[u8]) {
    on_product_stack(|| languages::expand_all_uses(input));
}

/// The input is read as a test case is: sections named `== old/PATH`, `== new/PATH` and `==
/// both/PATH`.
pub fn pipeline(input: &[u8]) {
    let loader = Loader::new(Settings::default(), Default::default(), None);
    let text = [b"\n", input].concat();
    let open = |side: &[u8]| {
        let files = text.split_str("\n== ").filter_map(|section| {
            let (name, contents) = section.split_once_str("\n")?;
            Some((
                name.strip_prefix(side).or(name.strip_prefix(b"both/"))?,
                contents,
            ))
        });
        loader.open(FileList::in_memory(files.collect()))
    };
    on_product_stack(|| {
        run_stages(
            Sides::new(&open(b"old/"), &open(b"new/")),
            input.len() % 2 == 0,
        )
    });
}

fn run_stages(codebases @ Sides { old, new }: Sides<&Codebase>, locals: bool) {
    let all = || Selection {
        included: git::Pathspecs::from_top(&[]).unwrap(),
        excluded: None,
    };
    let comparison = compare::compare(
        codebases,
        compare::Options {
            paths: all(),
            locals,
            references: true,
        },
    );
    let tracing = review::impact::Options {
        edited: true,
        most_files: usize::MAX,
    };
    let impacts = review::impact::trace(codebases, &comparison, tracing, all());
    let verdict = check::check(
        new,
        &[check::Parent {
            codebase: old,
            comparison: &comparison,
            wants_hunches: false,
            excuses: true,
        }],
        &Default::default(),
        all(),
    );
    let (excluded, public_names, private_namespaces, private_names, accepted) = Default::default();
    let options = ApiOptions {
        abi: true,
        assumes_library: true,
        public_names,
        headers: Some(all().included),
        excluded,
        private_namespaces,
        private_names,
        accepted,
    };
    let account = compare::Account::of(codebases, &comparison);
    let review = review::Review::new(
        comparison,
        account,
        impacts,
        Some(verdict),
        api::audit(codebases, &options).ok().flatten(),
    );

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
    let excerpts = review::excerpts::of_review(&review, foldable);
    let page_index = review::page_index::build(codebases, &excerpts, all(), foldable);
    render::html::review(&Default::default(), &review, foldable, &page_index);
    new.survey();
    for file in new.sources() {
        let listing = query::listing::Listing::of(new, file);
        render::rows::print(&mut terminal, &new.path(file).to_string(), &listing);
    }
    assert!(
        !terminal.finish().contains(['\x1b', '\r']),
        "source text must stay text"
    );
}
