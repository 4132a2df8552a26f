//! Reads the code that a change adds or edits once, with the tests of all rules that judge code.
//!
//! It only names suspects. Each rule then takes a closer look at those, on both sides.

use bstr::ByteSlice;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::standing::Surroundings;
use super::visit::Test;
use super::{
    abstract_class, call_mismatch, inaccessible_member, redeclaration, type_mismatch,
    undeclared_name,
};
use crate::languages::cpp::preprocess::{CppProgram, ItemRef};
use crate::languages::cpp::resolve::{Resolver, Use, with_resolver};
use crate::languages::cpp::syntax::{ItemKind, Term};
use crate::languages::rules::{Change, Fault, Reach, Suspect, explain_all};
use crate::model::{ChangedItem, Depth, FileId, RuleName, Side, Span};
use crate::snapshot::is_imported;

const TESTS: [(RuleName, Test); 6] = [
    (RuleName::UndeclaredName, undeclared_name::test),
    (RuleName::CallMismatch, call_mismatch::test),
    (RuleName::Redeclaration, redeclaration::test),
    (RuleName::TypeMismatch, type_mismatch::test),
    (RuleName::InaccessibleMember, inaccessible_member::test),
    (RuleName::AbstractClass, abstract_class::test),
];

pub fn screen(change: &Change) -> Vec<(RuleName, Suspect)> {
    let files = change.comparison.sifted.par_iter().with_max_len(1);
    let files = files.filter_map(|sifted| Some((sifted.pair.new?, &sifted.open.new)));
    let own = files.filter(|&(file, _)| {
        change.touches(Side::New, file) && !is_imported(change.old, change.new, file)
    });
    let leads: Vec<Lead> = own
        .flat_map_iter(|(file, items)| screen_file(change, file, items))
        .collect();

    let mut suspects = Vec::new();
    for (rule, _) in TESTS {
        // To explain may take a search of the snapshot, and expanding a macro often clears the word.
        let (handed, plain): (Vec<_>, Vec<_>) = leads
            .iter()
            .filter(|lead| lead.rule == rule)
            .partition(|lead| lead.is_macro_argument);
        let explained = explain_all(change, plain.into_iter().map(|lead| &lead.fault));
        let faults = explained
            .into_iter()
            .map(|(fault, _)| fault)
            .chain(handed.into_iter().map(|lead| &lead.fault));
        suspects.extend(faults.map(|fault| {
            (
                rule,
                Suspect::new(fault.place.word(), Reach::In(fault.file)),
            )
        }));
    }
    suspects
}

/// A fault at first sight.
struct Lead {
    rule: RuleName,
    fault: Fault,
    is_macro_argument: bool,
}

fn screen_file(change: &Change, file: FileId, items: &[ChangedItem]) -> Vec<Lead> {
    let program: &CppProgram = change.new.downcast();
    let mut macro_arguments = FxHashSet::default();
    let faults = with_resolver(program, file, |resolver| {
        let Some(part) = resolver.program.files.read(file) else {
            return Vec::new();
        };
        let (mut faults, surroundings) = (Vec::new(), Surroundings::new(resolver));
        let items = items.iter().map(|changed| part.item(changed.item));
        for item in items.filter(|item| {
            !matches!(
                item.get().kind,
                ItemKind::Macro { .. } | ItemKind::Condition
            )
        }) {
            let spans = change.comparison.focus.get(&(file, item.id));
            let spans = spans.filter(|spans| !reaches_further(item, spans));
            let mentions = resolver.mentions(
                item,
                spans.map_or(Depth::Whole, |spans| Depth::Spans(spans)),
            );
            let handed = mentions
                .uses
                .iter()
                .filter(|used| is_macro_argument(resolver, used));
            macro_arguments.extend(handed.map(|used| used.name.word));
            for (rule, test) in TESTS {
                faults.extend(
                    test(&surroundings, &mentions)
                        .into_iter()
                        .map(|fault| (rule, fault)),
                );
            }
        }
        faults
    });
    let distinct = faults
        .into_iter()
        .unique_by(|(rule, fault)| (*rule, fault.name.clone(), fault.detail));
    let lead = |(rule, fault): (RuleName, Fault)| Lead {
        is_macro_argument: macro_arguments.contains(&fault.place.word().into()),
        rule,
        fault,
    };
    distinct.map(lead).collect()
}

fn is_macro_argument<'a>(resolver: &Resolver<'a>, used: &Use<'a>) -> bool {
    let syntax = used.unit.syntax;
    let Some(Term::Call { callee, .. }) = used.name.argument_of.map(|call| syntax.term(call))
    else {
        return false;
    };
    let callee = syntax.name(*callee);
    callee.is_some_and(|callee| !resolver.macros(used.unit, callee).is_empty())
}

/// An edited head bears on every `return`, a `case` on the others of its `switch`, and a label
/// that went on any `goto`.
fn reaches_further(item: ItemRef, spans: &[Span]) -> bool {
    let body = item.get().body.unwrap_or_default();
    item.part.facts.text.slice(body).contains_str("goto ")
        || spans
            .iter()
            .any(|&span| span.end < body.start || item.part.facts.text.slice(span) == b"case")
}
