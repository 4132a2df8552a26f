//! Hashes the spelling that tells a declaration from its overloads and specialisations.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use rustc_hash::FxHasher;

use super::Lowering;
use crate::languages::cpp::syntax::item_tree::{Decl, DeclId, Traits};
use crate::languages::cpp::syntax::tree::Node;
use crate::model::Keyword;

impl Lowering<'_, '_, '_> {
    /// Overloads differ in their parameters' types and qualifiers; templates, in any part of their
    /// head.
    pub(super) fn hash_overload(&mut self, id: DeclId, declarator: Node) {
        let decl = self.syntax.decl(id);
        let parameters = || {
            decl.parameters
                .iter()
                .flatten()
                .map(|&parameter| self.syntax.decl(parameter))
        };
        let is_overloadable = decl.parameters.is_some() || decl.specialises.is_some();
        let tokens = match self
            .draft
            .declared_at(declarator.first())
            .filter(|_| decl.template_parameters.is_some())
        {
            _ if !is_overloadable => return,
            Some(declared) => declared.tokens.start..declared.head_end,
            None => declarator.tokens(),
        };
        let counts = |at: u32| {
            let parameter = parameters().find(|parameter| parameter.extent.own.contains(at));
            let is_type = |parameter: &Decl| {
                !parameter.extent.name.contains(at) && !parameter.extent.value.contains(at)
            };
            parameter.map_or(
                decl.template_parameters.is_some() && !decl.extent.name.contains(at),
                is_type,
            )
        };
        let mut hasher = self.hash_tokens(tokens, counts);
        (decl.traits
            & (Traits::CONST
                | Traits::VOLATILE
                | Traits::LVALUE
                | Traits::RVALUE
                | Traits::VARIADIC))
            .bits()
            .hash(&mut hasher);
        parameters().count().hash(&mut hasher);
        self.syntax.decl_mut(id).overload = hasher.finish();
    }

    pub(super) fn hash_tokens(
        &self,
        tokens: Range<usize>,
        counts: impl Fn(u32) -> bool,
    ) -> FxHasher {
        let mut hasher = FxHasher::default();
        let is_typed = |&i: &usize| {
            self.run.keyword(i) != Some(Keyword::Specifier)
                || matches!(self.run.text(i), b"const" | b"volatile")
        };
        for i in tokens.filter(is_typed).filter(|&i| counts(self.run.at(i))) {
            self.run.text(i).hash(&mut hasher);
        }
        hasher
    }
}
