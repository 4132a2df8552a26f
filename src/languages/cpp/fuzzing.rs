//! What the fuzzer of the macro expander calls.

use std::rc::Rc;
use std::sync::Arc;

use bstr::ByteSlice;

use super::syntax::{Bodies, Dialect, Facts, ItemKind, expand};
use crate::model::{Limits, Text};

pub fn expand_all_uses(input: &[u8]) {
    let facts = Facts::read(
        Arc::new(Text::new(input.to_vec())),
        Some(Dialect::Cpp),
        Limits::default(),
    );
    let (macros, others): (Vec<_>, Vec<_>) = facts
        .skeleton
        .ids()
        .partition(|&id| matches!(facts.skeleton.item(id).kind, ItemKind::Macro { .. }));
    let macros: Vec<_> = macros
        .into_iter()
        .filter_map(|id| facts.macro_at(id).map(Rc::new))
        .collect();
    let mut find = |word: &[u8]| {
        macros
            .iter()
            .find(|definition| definition.name.text == word)
            .cloned()
    };
    for id in others {
        if let Ok(expansion) = expand(
            &facts.readings(id)[0],
            facts.limits,
            Bodies::Expanded,
            &mut find,
        ) {
            assert!(
                expansion
                    .written
                    .iter()
                    .all(|&(at, _)| (at as usize) < expansion.text.len())
            );
        }
    }
}
