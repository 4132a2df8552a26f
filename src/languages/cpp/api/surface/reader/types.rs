//! Reads the types in a declaration: its own, and those of its parameters, bases and targets.

use std::sync::Arc;

use itertools::Itertools;

use super::Reader;
use crate::languages::cpp::api::surface::declared::{BaseClass, Parameter, Scope, Type};
use crate::languages::cpp::api::surface::head::Head;
use crate::languages::cpp::resolve::Entity;
use crate::languages::cpp::syntax::{Access, TermId, Traits};
use crate::model::{Interned, Kind, Token, on_one_line};

impl<'a> Reader<'_, 'a> {
    pub(super) fn ty(&self, entity: Entity<'a>, head: &Head, tokens: &[Token]) -> Type {
        let meant = entity.decl().ty.and_then(|term| match entity.decl().kind {
            Kind::Parameter => self.resolver.meaning_of_parameter(entity.unit, term),
            _ => self.resolver.meaning_of(entity.unit, term),
        });
        // The resolver does not know `volatile`.
        let is_exact = tokens.iter().all(|token| token.text != b"volatile");
        Type {
            written: head.normalised(tokens),
            meant: meant
                .filter(|_| is_exact)
                .map(|meant| self.pools.meanings.share(meant)),
        }
    }

    pub(super) fn parameters(
        &self,
        head: &Head,
        parameters: impl Iterator<Item = Entity<'a>>,
    ) -> Arc<[Parameter]> {
        let parameter = |entity: Entity<'a>| {
            let extent = entity.decl().extent;
            let tokens: Vec<Token> = head
                .within(extent.own)
                .filter(|token| !extent.value.contains(token.at))
                .collect();
            let default = || head.normalised(&head.within(extent.value).collect::<Vec<_>>());
            Parameter {
                shown: Interned::new(&on_one_line(&tokens)),
                ty: self.ty(entity, head, &tokens),
                default: entity.decl().value.map(|_| default()),
                is_pack: entity.decl().is(Traits::PACK),
            }
        };
        self.pools
            .parameters
            .share(parameters.map(parameter).collect_vec())
    }

    pub(super) fn bases(&mut self, class: Entity<'a>, head: &Head) -> Vec<BaseClass> {
        if class.decl().bases.is_empty() {
            return Vec::new();
        }
        let resolver = self.resolver;
        let base = |(&term, (access, tokens)): (&TermId, (Access, Vec<Token>))| BaseClass {
            shown: Interned::new(&on_one_line(&tokens)),
            ty: Type {
                written: head.normalised(&tokens),
                meant: resolver
                    .meaning_of(class.unit, term)
                    .map(|meant| self.pools.meanings.share(meant)),
            },
            access,
            is_private_type: resolver
                .classes_meant(class.unit, term)
                .first()
                .is_some_and(|&base| {
                    self.privacy.hides_namespace(
                        &resolver.program.scopes.placement(base.unit.item).namespace,
                    )
                }),
            scopes: resolver
                .classes_meant(class.unit, term)
                .into_iter()
                .map(|base| self.inside(base).scope)
                .collect(),
        };
        class
            .decl()
            .bases
            .iter()
            .zip(head.bases())
            .map(base)
            .collect()
    }

    pub(super) fn targets(&mut self, entity: Entity<'a>) -> Vec<Scope> {
        let (resolver, decl) = (self.resolver, entity.decl());
        if decl.is(Traits::USING) {
            let brought = resolver.brought_by(entity).into_iter();
            return brought
                .filter_map(|other| Some(self.around(other)?.scope))
                .unique()
                .collect();
        }
        let target = decl.ty.filter(|_| decl.kind == Kind::Alias);
        let classes = target
            .map(|target| resolver.classes_meant(entity.unit, target))
            .unwrap_or_default();
        classes
            .into_iter()
            .map(|class| self.inside(class).scope)
            .collect()
    }
}
