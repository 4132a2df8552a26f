//! What the tokens of a declaration say of its layout, and its terms do not.

use bstr::ByteSlice;
use itertools::Itertools;

use crate::languages::cpp::preprocess::ItemRef;
use crate::languages::cpp::resolve::entity::Entity;
use crate::languages::cpp::syntax::Declarators;
use crate::model::{Span, Token};

#[derive(Default)]
pub struct Suffix<'a> {
    /// What stands in each `[]` after the name.
    pub bounds: Vec<Vec<Token<'a>>>,
    /// That of a bit-field.
    pub width: Option<Vec<Token<'a>>>,
    /// The type after the `:` of an enum.
    pub underlying: Vec<Token<'a>>,
    pub alignment: Option<Vec<Token<'a>>>,
    pub is_packed: bool,
}

impl<'a> Suffix<'a> {
    pub fn of(entity: Entity<'a>) -> Suffix<'a> {
        let (decl, item) = (entity.decl(), entity.unit.item);
        let own = Declarators::of(entity.unit.syntax).spans_for(decl);
        let pieces = item
            .get()
            .pieces(item.get().kind.is_container() || decl.kind.is_function());
        let mut tokens: Vec<Token> = pieces
            .flat_map(|span| item.part.facts.tokens_in(span))
            .collect();
        tokens.retain(|token| {
            (decl.kind.is_tag() || own.iter().any(|span| span.contains(token.at)))
                && !decl.extent.value.contains(token.at)
        });
        let after = |start: usize, open: &[u8], close: &[u8]| {
            let mut depth = 1;
            let inside = tokens[start..].iter().copied().take_while(|token| {
                depth += i32::from(token.text == open) - i32::from(token.text == close);
                depth > 0
            });
            inside.collect::<Vec<_>>()
        };
        let mut suffix = Suffix::default();
        for (nth, token) in tokens.iter().enumerate() {
            let is_after_name = token.at >= decl.extent.name.end;
            let is_attribute =
                |other: usize| tokens.get(other).is_some_and(|other| other.text == b"[");
            let rest = || {
                tokens[nth + 1..]
                    .iter()
                    .copied()
                    .take_while(|token| !matches!(token.text, b";" | b"," | b"{" | b"="))
            };
            match token.text {
                b"[" if is_after_name
                    && !is_attribute(nth + 1)
                    && !is_attribute(nth.wrapping_sub(1)) =>
                {
                    suffix.bounds.push(after(nth + 1, b"[", b"]"));
                }
                b":" if decl.kind.is_tag() => suffix.underlying = rest().collect(),
                b":" if is_after_name => suffix.width = Some(rest().collect()),
                b"alignas" | b"_Alignas" | b"aligned" | b"__aligned__"
                    if nth + 2 < tokens.len() =>
                {
                    suffix.alignment = Some(after(nth + 2, b"(", b")"));
                }
                // The attribute itself, or the macro that stands for it.
                word => {
                    suffix.is_packed |= !decl.extent.name.contains(token.at)
                        && word
                            .split_str("_")
                            .any(|part| part.eq_ignore_ascii_case(b"packed"))
                }
            }
        }
        suffix
    }
}

/// What the `#pragma pack`s before an item in its file come to.
pub fn packing_at(item: ItemRef) -> Option<u64> {
    let facts = item.part.file_facts();
    let start = item.part.file_offset(item.get().span.start);
    let (mut stack, mut packing) = (Vec::new(), None);
    // Each class asks, so the other directives are not lexed.
    let may_pack =
        |line: &&Span| line.start < start && facts.text.slice(**line).contains_str("pack");
    for &line in facts.skeleton.directives.iter().filter(may_pack) {
        let tokens = facts.tokens_in(line);
        let words = tokens.iter().map(|token| token.text).collect_vec();
        let [b"#", b"pragma", b"pack", arguments @ ..] = &words[..] else {
            continue;
        };
        let number = arguments
            .iter()
            .find_map(|word| word.to_str().ok()?.parse().ok());
        let has = |word: &[u8]| arguments.contains(&word);
        if has(b"pop") {
            packing = stack.pop().flatten();
        } else if has(b"push") {
            stack.push(packing);
            packing = number.or(packing);
        } else {
            packing = number;
        }
    }
    packing
}
