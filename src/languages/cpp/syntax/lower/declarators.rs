//! Lowers declarators: the variables, functions and parameters that a declaration introduces.

use super::Lowering;
use crate::languages::cpp::syntax::item_tree::{
    Base, Decl, DeclId, NameUse, ScopeKind, Term, TermId, Traits, Wants,
};
use crate::languages::cpp::syntax::tidy::Declared;
use crate::languages::cpp::syntax::tree::Node;
use crate::model::{Extent, Kind, Span};

/// The pointers, arrays and parameter lists around a name, outermost first, and the name.
pub fn peel(mut node: Option<Node<'_>>) -> (Vec<Node<'_>>, Option<Node<'_>>) {
    let mut layers = Vec::new();
    while let Some(layer) = node.filter(|node| {
        node.kind().ends_with("_declarator") && node.kind() != "structured_binding_declarator"
    }) {
        let is_only_child = layer.kind().contains("parenthesized")
            || layer.kind().contains("reference")
            || layer.kind() == "variadic_declarator";
        node = if is_only_child {
            layer.children().last()
        } else {
            layer.field("declarator")
        };
        if !layer.kind().contains("parenthesized") && layer.kind() != "init_declarator" {
            layers.push(layer);
        }
    }
    (layers, node)
}

impl Lowering<'_, '_, '_> {
    pub(super) fn declaration(&mut self, node: Node) {
        let template = self.template.take();
        let is_tag = node
            .field("type")
            .is_some_and(|ty| ty.field("body").is_some() || node.field("declarator").is_none());
        self.template = template.clone().filter(|_| is_tag);
        let base = self.specifiers(node);
        for declarator in node.fields("declarator") {
            let follows = |child: &Node| {
                matches!(child.field_name(), "value" | "default_value" | "declarator")
                    && child.first() >= declarator.tokens().end
            };
            let beside = node
                .children()
                .find(follows)
                .filter(|next| next.field_name() != "declarator");
            let value = declarator.field("value").or(beside);
            let declared = self.and_back(|this| this.declarator(node, declarator, base, value));
            if let Some(id) = declared {
                self.syntax.decl_mut(id).template_parameters = template.clone();
                self.hash_overload(id, declarator);
            }
        }
    }

    fn declarator(
        &mut self,
        node: Node,
        declarator: Node,
        base: Option<TermId>,
        value: Option<Node>,
    ) -> Option<DeclId> {
        let (mut layers, name) = peel(Some(declarator));
        if let Some(bindings) = name.filter(|name| name.kind() == "structured_binding_declarator") {
            let whole = value.map(|value| self.initialiser(value, None));
            self.bindings(bindings, whole);
            return None;
        }
        let parts = name.map(|name| self.parts(name));
        let Some((parts, mut decl)) = parts.and_then(|parts| {
            self.new_decl(parts.word, Kind::Variable)
                .map(|decl| (parts, decl))
        }) else {
            // Tidying made the name up, but what follows it is real.
            for rest in layers
                .iter()
                .filter_map(|layer| layer.field("parameters"))
                .chain(value)
                .chain(node.field("body"))
            {
                self.statement(rest);
            }
            return None;
        };
        let declared = self
            .draft
            .declared_at(parts.word.first())
            .cloned()
            .unwrap_or(Declared {
                tokens: node.tokens(),
                head_end: node.tokens().end,
                traits: Traits::empty(),
            });
        let own =
            declarator.first()..value.map_or(declarator.tokens().end, |value| value.tokens().end);
        decl.traits = declared.traits;
        decl.qualifier = parts.qualifier;
        decl.extent = Extent {
            own: self.run.span(own),
            name: Span::new(self.run.at(name?.first()), decl.extent.name.end),
            value: Span::default(),
        };
        if let Some(qualifier) = parts.qualifier {
            decl.inner = self.enter(
                ScopeKind::Qualified(qualifier),
                parts.word.first()..declared.tokens.end,
            );
        }
        decl.specialises = parts.arguments.map(|arguments| self.terms(arguments));

        let is_alias = node.kind() == "type_definition";
        let word = parts.word.first();
        if !is_alias
            && self.run.before(word) == b"}"
            && self.run.is_macro_shaped(word)
            && self.run.text(word + 1) == b";"
        {
            decl.traits |= Traits::MAYBE_MACRO;
            self.add(Term::Name(NameUse {
                wants: Wants::Macro,
                ..NameUse::new(decl.name, decl.at, decl.scope, Base::Plain)
            }));
        }
        let signature =
            layers.pop_if(|innermost| innermost.kind() == "function_declarator" && !is_alias);
        decl.ty = base.map(|base| {
            layers
                .into_iter()
                .fold(base, |ty, layer| self.apply(layer, ty))
        });
        let id = self.syntax.add_decl(decl);
        match signature {
            Some(signature) => self.function(id, node, signature, &declared),
            None => self.object(id, is_alias, value),
        }
        Some(id)
    }

    fn object(&mut self, id: DeclId, is_alias: bool, value: Option<Node>) {
        let in_record = self.at.in_record;
        let ty = self.syntax.decl(id).ty;
        let term = value.map(|value| self.initialiser(value, ty));
        if let (Some(ty), Some(value), Some(term)) = (ty, value, term) {
            self.constructs(ty, value, term);
        }
        let written = value.map(|value| {
            value.first() - usize::from(self.run.before(value.first()) == b"=")..value.tokens().end
        });
        // A bit-field's width is part of its type.
        let written = written
            .filter(|tokens| self.run.before(tokens.start) != b":")
            .map(|tokens| self.run.span(tokens));
        let decl = self.syntax.decl_mut(id);
        decl.kind = if is_alias {
            Kind::Alias
        } else if in_record && !decl.is(Traits::STATIC) {
            Kind::Field
        } else {
            Kind::Variable
        };
        let only_declares = value.is_none()
            && (decl.is(Traits::EXTERN)
                || (in_record
                    && decl.is(Traits::STATIC)
                    && !decl.is(Traits::INLINE | Traits::CONSTEXPR)));
        let repeats_member =
            value.is_none() && decl.qualifier.is_some() && decl.is(Traits::CONSTEXPR);
        decl.traits
            .set(Traits::DEFINITION, !only_declares && !repeats_member);
        decl.traits.remove(Traits::MAYBE_VARIABLE | Traits::CONST);
        (decl.value, decl.extent.value) = (term, written.unwrap_or_default());
    }

    fn function(&mut self, id: DeclId, node: Node, signature: Node, declared: &Declared) {
        let list = signature.field("parameters");
        if declared.traits.contains(Traits::MACRO_HEADED) {
            self.name_after_macro(id, signature.first());
        }
        let scope = self.enter(
            ScopeKind::Function(id),
            list.unwrap_or(signature).first()..declared.tokens.end,
        );
        (self.at.local, self.at.in_record) = (true, false);
        let parameters = list
            .map(|list| self.parameters(list, Kind::Parameter))
            .unwrap_or_default();
        let is_variadic = list
            .is_some_and(|list| self.run.text(list.tokens().end.wrapping_sub(2)) == b"...")
            && parameters
                .last()
                .is_none_or(|&last| !self.syntax.decl(last).is(Traits::PACK));
        let trailing = self
            .trailing_return(signature)
            .or_else(|| self.converted_type(id));
        let ty = trailing.or(self.syntax.decl(id).ty);

        self.at.function = Some((scope, ty));
        let outer_returned = self.returned.take();
        let first_local = self.syntax.decls.len();
        for child in node.children().filter(|child| {
            child.field_name() == "body"
                || matches!(child.kind(), "field_initializer_list" | "try_statement")
        }) {
            self.statement(child);
        }
        if declared.traits.contains(Traits::OLD_STYLE) {
            let outer_block = self.syntax.decls[first_local..]
                .iter_mut()
                .filter(|local| local.scope == scope + 1);
            for local in outer_block {
                local.kind = Kind::Parameter;
            }
        }

        let has_body = node.kind() == "function_definition";
        let (value, body) = (
            std::mem::replace(&mut self.returned, outer_returned),
            self.run.span(declared.head_end..declared.tokens.end),
        );
        let decl = self.syntax.decl_mut(id);
        (decl.kind, decl.inner, decl.ty, decl.value, decl.parameters) =
            (Kind::Function, scope, ty, value, Some(parameters));
        decl.traits.set(
            Traits::DEFINITION,
            has_body || decl.is(Traits::DEFAULTED | Traits::DELETED),
        );
        decl.traits |= if is_variadic {
            Traits::VARIADIC
        } else {
            Traits::empty()
        };
        if has_body || decl.is(Traits::DEFAULTED) {
            decl.extent.value = body;
        }
    }

    /// Names a body after the whole of `TEST(Suite, Name)`. The first argument may be a class whose
    /// members the body sees, as a test fixture is.
    fn name_after_macro(&mut self, id: DeclId, word: usize) {
        let (run, tokens) = (self.run, word..self.run.call_end(word));
        let name = self.add(Term::Name(NameUse::new(
            run.name(word),
            run.at(word),
            self.at.scope,
            Base::Plain,
        )));
        let call = self.add(Term::Call {
            callee: name,
            arguments: Vec::new(),
        });
        if let Some(name) = self.syntax.name_mut(name) {
            name.call = Some(call);
        }
        if run.is_word(word + 2) && matches!(run.text(word + 3), b"," | b")") {
            self.covered[word + 2] = true;
            let fixture = self.add(Term::Name(NameUse {
                wants: Wants::Scope,
                argument_of: Some(call),
                ..NameUse::new(
                    run.name(word + 2),
                    run.at(word + 2),
                    self.at.scope,
                    Base::Plain,
                )
            }));
            self.enter(ScopeKind::Qualified(fixture), tokens.end..run.len());
        }
        let decl = self.syntax.decl_mut(id);
        (decl.name, decl.extent.name) = (run.spell(tokens.clone()), run.span(tokens));
    }

    pub(super) fn trailing_return(&mut self, signature: Node) -> Option<TermId> {
        let ty = signature.child("trailing_return_type")?.children().next()?;
        Some(self.term(ty))
    }

    pub(super) fn parameters(&mut self, list: Node, kind: Kind) -> Vec<DeclId> {
        let is_void = list.tokens().len() == 3 && self.run.text(list.first() + 1) == b"void";
        list.children()
            .filter(|_| !is_void)
            .map(|node| self.and_back(|this| this.parameter(node, kind)))
            .collect()
    }

    fn parameter(&mut self, node: Node, kind: Kind) -> DeclId {
        self.at.local = true;
        let base = self.specifiers(node).filter(|_| {
            kind == Kind::Parameter
                || !matches!(self.run.text(node.first()), b"class" | b"typename")
        });
        let (layers, name) = peel(node.field("declarator"));
        let unnamed = Decl {
            local: true,
            ..Decl::new(
                Default::default(),
                self.run.at(node.first()),
                kind,
                self.at.scope,
            )
        };
        let mut decl = name
            .and_then(|name| self.new_decl(name, kind))
            .unwrap_or(unnamed);
        decl.traits.set(
            Traits::PACK,
            layers
                .iter()
                .any(|layer| layer.kind() == "variadic_declarator"),
        );
        // Tidying hides the star of `T*... pack`.
        let pack = layers
            .iter()
            .find(|layer| layer.kind() == "variadic_declarator");
        let is_pointer = pack.is_some_and(|pack| self.run.before(pack.first()) == b"*");
        let base = base.map(|base| {
            if is_pointer {
                self.add(Term::Pointer(base))
            } else {
                base
            }
        });
        decl.ty = base.map(|base| {
            layers
                .into_iter()
                .fold(base, |ty, layer| self.apply(layer, ty))
        });
        let default = node.field("default_value");
        decl.value = default.map(|value| self.term(value));

        // Hidden tokens at either end belong to it too.
        let run = self.run;
        let start = (0..node.first())
            .rev()
            .take_while(|&i| self.draft.is_hidden(i))
            .last()
            .unwrap_or(node.first());
        let end = (node.tokens().end..run.len())
            .find(|&i| !self.draft.is_hidden(i))
            .unwrap_or(run.len());
        decl.extent.own = run.span(start..end);
        decl.traits.set(Traits::OBJECT, run.is(start, "this"));
        decl.extent.value = default
            .map(|value| run.span(value.first().saturating_sub(1)..end))
            .unwrap_or_default();
        self.syntax.add_decl(decl)
    }

    /// The type that one layer of a declarator makes of `ty`.
    pub(super) fn apply(&mut self, layer: Node, ty: TermId) -> TermId {
        match layer.kind().trim_start_matches("abstract_") {
            "pointer_declarator" | "pointer_type_declarator" => {
                let pointer = self.add(Term::Pointer(ty));
                self.qualified_by(layer, pointer)
            }
            "reference_declarator" => self.add(Term::Reference {
                to: ty,
                rvalue: self.run.text(layer.first()) == b"&&",
            }),
            "array_declarator" => {
                if let Some(size) = layer.field("size") {
                    self.statement(size);
                }
                self.add(Term::Array(ty))
            }
            "function_declarator" => self.in_scope(
                ScopeKind::Block,
                layer.field("parameters").unwrap_or(layer).tokens(),
                |this| this.function_type(layer, ty),
            ),
            _ => ty,
        }
    }

    fn function_type(&mut self, layer: Node, returns: TermId) -> TermId {
        let list = layer.field("parameters");
        if let Some(list) = list {
            self.statement(list);
        }
        let returns = self.trailing_return(layer).unwrap_or(returns);
        // Terms know nothing of these, nor of a qualifier after the list.
        let is_plain = list.is_some_and(|list| {
            list.tokens()
                .all(|i| !matches!(self.run.text(i), b"..." | b"volatile"))
                && self.run.keyword(list.tokens().end).is_none()
        });
        self.add(Term::Function {
            returns,
            parameters: is_plain.then_some(self.at.scope),
        })
    }

    pub(super) fn range_for(&mut self, node: Node) {
        if let Some(initialiser) = node.field("initializer") {
            self.statement(initialiser);
        }
        let element = node
            .field("right")
            .map(|range| self.initialiser(range, None))
            .map(|range| self.add(Term::Element(range)));
        // A scope of its own keeps the loop's variable out of sight of the range.
        let body = node.field("body");
        self.enter(ScopeKind::Block, body.unwrap_or(node).tokens());
        let base = self.specifiers(node);
        let (layers, name) = peel(node.field("declarator"));
        match name {
            Some(bindings) if bindings.kind() == "structured_binding_declarator" => {
                self.bindings(bindings, element)
            }
            _ => {
                let ty = base.map(|base| {
                    layers
                        .into_iter()
                        .fold(base, |ty, layer| self.apply(layer, ty))
                });
                let decl = name.and_then(|name| self.new_decl(name, Kind::Variable));
                if let Some(decl) = decl {
                    self.syntax.add_decl(Decl {
                        ty,
                        value: element,
                        ..decl
                    });
                }
            }
        }
        if let Some(body) = body {
            self.statement(body);
        }
    }

    fn bindings(&mut self, names: Node, whole: Option<TermId>) {
        for (nth, name) in names.children().enumerate() {
            let ty = whole.map(|whole| self.add(Term::Part(whole, nth as u32)));
            if let Some(decl) = self.new_decl(name, Kind::Variable) {
                self.syntax.add_decl(Decl { ty, ..decl });
            }
        }
    }
}
