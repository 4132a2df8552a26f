//! Lowers classes, enums, templates, aliases and using-declarations.

use std::hash::Hasher;

use super::Lowering;
use super::declarators::peel;
use crate::languages::cpp::syntax::item_tree::{
    Base, Decl, DeclId, ScopeKind, Term, TermId, Traits, Wants,
};
use crate::languages::cpp::syntax::skeleton::USING_NAMESPACE;
use crate::languages::cpp::syntax::tree::Node;
use crate::model::{Interned, Keyword, Kind};

impl Lowering<'_, '_, '_> {
    pub(super) fn template(&mut self, node: Node) {
        self.and_back(|this| {
            let end = this
                .draft
                .declared_at(node.first())
                .map_or(node.tokens().end, |declared| declared.tokens.end);
            this.enter(ScopeKind::Template, node.first()..end);
            this.template = node
                .field("parameters")
                .map(|list| this.parameters(list, Kind::TemplateParameter));
            for child in node
                .children()
                .filter(|child| child.field_name() != "parameters")
            {
                this.statement(child);
            }
            this.template = None;
        });
    }

    /// Lowers `struct X`, which defines, declares or only names `X`. `within` is the declaration
    /// that it is the type of.
    pub(super) fn tag(&mut self, node: Node, within: Option<Node>) -> TermId {
        let declarator = within.and_then(|within| within.field("declarator"));
        let stands_alone = declarator.is_none()
            && within.is_none_or(|within| {
                within.kind().ends_with("declaration") && !within.kind().contains("parameter")
            });
        match (node.field("body"), node.field("name")) {
            (None, Some(name)) if !stands_alone => {
                let term = self.name(name, Base::Plain);
                self.want(term, Wants::Tag);
                term
            }
            _ => {
                let id = self.and_back(|this| this.declare_tag(node, within));
                self.add(Term::Declared(id))
            }
        }
    }

    fn declare_tag(&mut self, node: Node, within: Option<Node>) -> DeclId {
        let kind = match node.kind() {
            "class_specifier" => Kind::Class,
            "struct_specifier" => Kind::Struct,
            "union_specifier" => Kind::Union,
            _ => Kind::Enum,
        };
        let (name, body) = (node.field("name"), node.field("body"));
        let template = self.template.take();
        let mut decl = name
            .and_then(|name| self.named_tag(name, node, kind))
            .unwrap_or_else(|| self.unnamed_tag(node, within, kind));
        decl.traits |= self
            .draft
            .declared_at(node.first())
            .map_or(Traits::empty(), |declared| {
                declared.traits & (Traits::FINAL | Traits::CONSTRAINED | Traits::HIDES_CONSTRAINT)
            });
        decl.traits.set(Traits::DEFINITION, body.is_some());
        decl.traits
            .set(Traits::HOLDS_ITEMS, body.is_some() && !self.at.local);
        decl.traits.set(
            Traits::SCOPED,
            kind == Kind::Enum && self.run.keyword(node.first() + 1) == Some(Keyword::Tag),
        );
        decl.extent.own = self.run.span(node.tokens());
        decl.template_parameters = template;
        decl.bases = node
            .child("base_class_clause")
            .map(|clause| self.bases(clause))
            .unwrap_or_default();
        let is_transparent = if kind == Kind::Enum {
            !decl.is(Traits::SCOPED)
        } else {
            decl.name.is_empty()
        };
        let outer = decl.scope;
        let id = self.syntax.add_decl(decl);
        if let Some(body) = body {
            let members = self.enter(ScopeKind::Members(id), body.tokens());
            self.syntax.decl_mut(id).inner = members;
            self.at.in_record = true;
            if kind == Kind::Enum {
                self.enumerators(body, Some(id))
            } else {
                self.children(body)
            }
            if is_transparent {
                let visible = self.syntax.scope(members).decls.clone();
                self.syntax.scopes[outer as usize].decls.extend(visible);
            }
        }
        id
    }

    fn named_tag(&mut self, name: Node, node: Node, kind: Kind) -> Option<Decl> {
        let parts = self.parts(name);
        let mut decl = self.new_decl(parts.word, kind)?;
        decl.extent.name.start = self.run.at(name.first());
        decl.qualifier = parts.qualifier;
        if let Some(qualifier) = parts.qualifier {
            decl.inner = self.enter(
                ScopeKind::Qualified(qualifier),
                parts.word.first()..node.tokens().end,
            );
        }
        if let Some(arguments) = parts.arguments {
            decl.specialises = Some(self.terms(arguments));
            let start = self
                .draft
                .declared_at(node.first())
                .map_or(node.first(), |declared| declared.tokens.start);
            let is_prefix_or_argument =
                |at: u32| at < self.run.at(node.first()) || at >= self.run.at(arguments.first());
            decl.overload = self
                .hash_tokens(start..arguments.tokens().end, is_prefix_or_argument)
                .finish();
        }
        Some(decl)
    }

    /// An unnamed type goes by the first name that is declared with it.
    fn unnamed_tag(&mut self, node: Node, within: Option<Node>, kind: Kind) -> Decl {
        let (layers, declarator) = peel(within.and_then(|within| within.field("declarator")));
        let alias = node
            .first()
            .checked_sub(2)
            .filter(|&name| name > 0 && self.run.is(name - 1, "using"));
        let name = declarator
            .map(Node::first)
            .or(alias)
            .and_then(|name| self.draft.name(name))
            .map(|(name, _)| name);
        let mut decl = Decl::new(
            name.unwrap_or_default(),
            self.run.at(node.first()),
            kind,
            self.at.scope,
        );
        decl.local = self.at.local;
        decl.traits |= Traits::UNNAMED;
        let is_typedef =
            layers.is_empty() && within.is_some_and(|within| within.kind() == "type_definition");
        decl.traits.set(
            Traits::TYPEDEF,
            is_typedef || (alias.is_some() && self.run.text(node.tokens().end) == b";"),
        );
        decl
    }

    fn bases(&mut self, clause: Node) -> Vec<TermId> {
        let names = clause
            .children()
            .filter(|child| child.kind() != "access_specifier");
        let bases: Vec<TermId> = names.map(|base| self.term(base)).collect();
        for &base in &bases {
            self.want(base, Wants::Scope);
        }
        bases
    }

    pub(super) fn enumerators(&mut self, list: Node, owner: Option<DeclId>) {
        for node in list.children() {
            let value = node.field("value");
            let term = value.map(|value| self.term(value));
            let Some(mut decl) = node
                .field("name")
                .and_then(|name| self.new_decl(name, Kind::Enumerator))
            else {
                continue;
            };
            (decl.ty, decl.value) = (owner.map(|owner| self.add(Term::Declared(owner))), term);
            decl.extent.value = value
                .map(|value| {
                    self.run
                        .span(value.first().saturating_sub(1)..self.run.len())
                })
                .unwrap_or_default();
            self.syntax.add_decl(decl);
        }
    }

    /// `using A = B;`, `namespace a = b;` and `concept C = e;`.
    pub(super) fn alias(&mut self, node: Node) {
        let template = self.template.take();
        let is_concept = node.kind() == "concept_definition";
        let target = node
            .children()
            .last()
            .filter(|target| target.field_name() != "name");
        let term = target.map(|target| self.name(target, Base::Plain));
        let Some(mut decl) = node.field("name").and_then(|name| {
            self.new_decl(
                name,
                if is_concept {
                    Kind::Concept
                } else {
                    Kind::Alias
                },
            )
        }) else {
            return;
        };
        decl.template_parameters = template;
        if is_concept {
            decl.extent.value = target
                .map(|target| self.run.span(target.tokens()))
                .unwrap_or_default();
        } else {
            decl.ty = term;
        }
        self.syntax.add_decl(decl);
    }

    pub(super) fn using(&mut self, node: Node) {
        let Some(target) = node.children().next() else {
            return;
        };
        let term = self.name(target, Base::Plain);
        let is_directive = matches!(self.run.text(node.first() + 1), b"namespace" | b"enum");
        let Some(name) = self.syntax.name(term).map(|name| name.word) else {
            return;
        };
        if is_directive {
            self.want(term, Wants::Scope);
        }
        // It takes effect at its end, so that it does not find itself.
        let mut decl = Decl::new(
            if is_directive {
                Interned::new(USING_NAMESPACE)
            } else {
                name
            },
            self.run.span(target.tokens()).end,
            Kind::Alias,
            self.at.scope,
        );
        (decl.traits, decl.local, decl.ty) = (Traits::USING, self.at.local, Some(term));
        self.syntax.add_decl(decl);
    }
}
