//! The operators that an expression calls.

use super::Finder;
use crate::languages::cpp::resolve::types::Ty;
use crate::languages::cpp::syntax::{Base, NameUse, TermId, Wants};
use crate::model::{Interned, Span};

/// `<<=` is the longest.
const LONGEST_OPERATOR: u32 = 3;

impl<'a> Finder<'_, 'a> {
    pub(super) fn operator(
        &mut self,
        symbol: Interned,
        at: u32,
        left: TermId,
        right: Option<TermId>,
    ) {
        let (resolver, unit) = (self.resolver, self.unit);
        let mut written = symbol;
        if symbol == "=" || symbol == "++" {
            let facts = &unit.item.part.facts;
            let end = facts.text.whole().end.min(at + LONGEST_OPERATOR);
            let tokens = facts.tokens_in(Span::new(at, end));
            written = tokens.first().map_or(symbol, |token| token.word());
        }
        let Some(word) = self.wanted_operator(&written) else {
            return;
        };
        let terms: Vec<TermId> = std::iter::once(left).chain(right).collect();
        let mut operands = resolver.argument_types(unit, &terms, &[]);
        if !operands.iter().any(|ty| matches!(ty.bare(), Ty::Tag(_))) {
            return;
        }
        let is_postfix = symbol == "++" && unit.syntax.names_in(left).any(|(_, name)| name.at < at);
        operands.extend(is_postfix.then(|| Ty::builtin("int")));
        self.overloaded(at, word, &operands);
    }

    /// `pointer->member`, where the pointer is an object.
    pub(super) fn arrow(&mut self, member: &NameUse) {
        if let Base::Arrow(pointer) = member.base
            && let Some(word) = self.wanted_operator("->")
        {
            let pointer = self.resolver.type_of(self.unit, pointer, &[]);
            self.overloaded(member.at, word, &[pointer]);
        }
    }

    /// `object(arguments)`.
    pub(super) fn call_of_object(&mut self, callee: TermId, arguments: &[TermId]) {
        let (resolver, unit) = (self.resolver, self.unit);
        let Some(word) = self.wanted_operator("()") else {
            return;
        };
        let object = resolver.type_of(unit, callee, &[]);
        if let Some(name) = unit.syntax.name(callee).filter(|_| object.is_lvalue()) {
            let operands = [vec![object], resolver.argument_types(unit, arguments, &[])].concat();
            self.overloaded(name.at, word, &operands);
        }
    }

    fn wanted_operator(&self, symbol: &str) -> Option<Interned> {
        Some(Interned::new(&["operator", symbol].concat())).filter(|&word| (self.is_wanted)(word))
    }

    fn overloaded(&mut self, at: u32, word: Interned, operands: &[Ty<'a>]) {
        let resolver = self.resolver;
        let Some((&object, arguments)) = operands.split_first() else {
            return;
        };
        let members = resolver.member_of(object, word, Wants::Anything).hits();
        let mut functions = self.fitting(members, arguments, object);
        if functions.is_empty() {
            let free = resolver.by_arguments(word, operands);
            functions = self.fitting(&free, operands, Ty::Unknown);
        }
        self.add(at, &functions, operands.iter().all(|ty| ty.is_known()));
    }
}
