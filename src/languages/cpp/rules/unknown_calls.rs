//! The calls of what may be macros from outside the snapshot, whose arguments may mean anything.

use rustc_hash::{FxHashMap, FxHashSet};

use super::outside::is_system_name;
use crate::languages::cpp::known::KNOWN;
use crate::languages::cpp::resolve::{Entity, Resolver, Unit};
use crate::languages::cpp::syntax::{Base, NameUse, TermId, is_macro_shaped};
use crate::model::{Interned, Keyword, Span, TokenKind};

#[derive(Default)]
pub struct UnknownCalls {
    /// Sorted. Attributes and `asm` count too.
    pub arguments: Vec<Span>,
    /// The words in the arguments of those that are spelled like macros, or that head a block.
    pub words: FxHashSet<Interned>,
}

impl UnknownCalls {
    pub fn of<'a>(resolver: &Resolver<'a>, unit: Unit<'a>) -> UnknownCalls {
        let names: FxHashMap<u32, (TermId, &NameUse)> = unit
            .syntax
            .names()
            .map(|(term, name)| (name.at, (term, name)))
            .collect();
        let is_unknown = |&(term, name): &(TermId, &NameUse)| {
            let is_library_function = is_system_name(&name.word)
                && !is_macro_shaped(name.word.as_bytes())
                && !KNOWN.word_taking_macros.contains(name.word.as_str());
            // A macro that the function itself defines is not expanded with the function.
            let span = unit
                .item
                .part
                .file_facts()
                .skeleton
                .item(unit.item.written_id())
                .span;
            let is_inner = |definition: &Entity| {
                definition.file() == unit.file() && span.contains(definition.offset())
            };
            name.base == Base::Plain
                && !is_library_function
                && resolver.lookup(unit, term, &[]).hits().is_empty()
                && resolver.macros(unit, name).iter().all(is_inner)
        };
        let tokens = unit.item.part.facts.tokens(unit.item.id);
        let (mut found, mut i) = (UnknownCalls::default(), 0);
        while let [callee, open, ..] = tokens[i..] {
            i += 1;
            let is_opaque = || {
                callee.kind == TokenKind::Keyword(Keyword::Attribute)
                    || names.get(&callee.at).is_some_and(is_unknown)
            };
            if open.text != b"(" || !is_opaque() {
                continue;
            }
            let mut depth = 0;
            let inside = tokens[i..].iter().take_while(|token| {
                depth += i32::from(token.text == b"(") - i32::from(token.text == b")");
                depth > 0
            });
            let inside = &tokens[i..i + inside.count()];
            i += inside.len();
            found
                .arguments
                .push(Span::new(open.at, tokens[i - 1].end()));
            let heads_block = tokens
                .get(i + 1)
                .is_some_and(|next| next.text == b"{" || next.is_word());
            if is_macro_shaped(callee.text) || heads_block {
                found.words.extend(
                    inside
                        .iter()
                        .filter(|token| token.is_word())
                        .map(|token| token.word()),
                );
            }
        }
        found
    }
}
