//! The values of constants, as the usual build has them, for a comparison of two snapshots.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Resolver;
use super::by_name::find_by_name;
use super::entity::{Entity, Unit};
use super::found::Hit;
use crate::languages::cpp::syntax::{Build, ItemKind, evaluate_text};
use crate::model::{Interned, Token};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Value {
    Number(i64),
    /// A hash of its tokens, with macros expanded and without brackets.
    Other(u64),
}

/// The names in a value, once its macros are expanded.
struct Names<'n, 'a> {
    resolver: &'n Resolver<'a>,
    unit: Unit<'a>,
    /// The earlier enumerators of the same enum.
    earlier: &'n FxHashMap<Interned, Value>,
}

impl Value {
    pub fn number(self) -> Option<i64> {
        match self {
            Value::Number(number) => Some(number),
            Value::Other(_) => None,
        }
    }

    fn next(self) -> Value {
        match self {
            Value::Number(number) => Value::Number(number.wrapping_add(1)),
            Value::Other(hash) => Value::Other(FxBuildHasher.hash_one(hash)),
        }
    }
}

impl<'a> Resolver<'a> {
    /// That of a macro or a variable, or the written one of an enumerator. `None` if it has none.
    pub fn constant(&self, entity: Entity<'a>) -> Option<Value> {
        self.written_value(entity, &FxHashMap::default())
    }

    /// Empty if the enum includes a table.
    pub fn enumerator_values(&self, enumeration: Entity<'a>) -> FxHashMap<Interned, Value> {
        let (mut values, mut next) = (FxHashMap::default(), Value::Number(0));
        let items = self.usual_items(enumeration.unit.item).unwrap_or_default();
        for item in items {
            let declared = Unit::outline(item).entities().next();
            let value = match declared.filter(|_| item.get().kind == ItemKind::Enumerator) {
                Some(enumerator) => {
                    let value = self.written_value(enumerator, &values).unwrap_or(next);
                    values.insert(enumerator.decl().name, value);
                    value
                }
                // A macro that is not known stands for an unknown number of them.
                None if matches!(item.get().kind, ItemKind::MacroUse { .. }) => {
                    Value::Other(FxBuildHasher.hash_one((next, item.get().name)))
                }
                None => continue,
            };
            next = value.next();
        }
        values
    }

    fn written_value(
        &self,
        entity: Entity<'a>,
        earlier: &FxHashMap<Interned, Value>,
    ) -> Option<Value> {
        let (unit, decl) = (entity.unit, entity.decl());
        let tokens = unit.item.part.facts.tokens_in(decl.extent.value);
        let mut tokens = tokens.as_slice();
        if let [first, rest @ ..] = tokens
            && first.text == b"="
        {
            tokens = rest;
        }
        if let [rest @ .., last] = tokens
            && matches!(last.text, b"," | b";")
        {
            tokens = rest;
        }
        if let [first, rest @ .., _] = tokens
            && first.text == b"{"
        {
            tokens = rest;
        }
        let by_term = || decl.value.and_then(|term| self.value_of(unit, term, &[]));
        (!decl.extent.value.is_empty()).then(|| match self.value_of_tokens(unit, tokens, earlier) {
            other @ Value::Other(_) if decl.parameters.is_none() => {
                by_term().map_or(other, Value::Number)
            }
            value => value,
        })
    }

    pub(super) fn value_of_tokens(
        &self,
        unit: Unit<'a>,
        tokens: &[Token<'a>],
        earlier: &FxHashMap<Interned, Value>,
    ) -> Value {
        let written = || {
            tokens
                .iter()
                .map(|token| token.text)
                .collect::<Vec<_>>()
                .join(&b' ')
        };
        // A macro's parameters would be taken for other macros, and an expansion has none left.
        let is_final = unit.item.part.is_generated()
            || (unit.is_macro() && unit.entity(0).decl().parameters.is_some());
        let expanded = (!is_final)
            .then(|| self.usual_text(tokens, unit.file()))
            .flatten();
        let mut text = expanded.unwrap_or_else(written);
        evaluate_text(
            &text,
            &Names {
                resolver: self,
                unit,
                earlier,
            },
        )
        .map_or_else(
            || {
                text.retain(|byte| !byte.is_ascii_whitespace() && !b"()".contains(byte));
                Value::Other(FxBuildHasher.hash_one(text))
            },
            Value::Number,
        )
    }
}

impl Build for Names<'_, '_> {
    fn is_defined(&self, _: &str) -> Option<bool> {
        None
    }

    fn value(&self, name: &str) -> Option<i64> {
        let Names {
            resolver,
            unit,
            earlier,
        } = *self;
        let word = Interned::new(name);
        if let Some(value) = earlier.get(&word) {
            return value.number();
        }
        match unit.syntax.names().find(|(_, used)| used.word == word) {
            Some((term, used)) if used.call.is_none() => resolver.value_of(unit, term, &[]),
            Some(_) => None,
            None => {
                let entity = *find_by_name(resolver, name, word).first()?;
                resolver.value_of_declared(Hit { entity, env: &[] })
            }
        }
    }
}
