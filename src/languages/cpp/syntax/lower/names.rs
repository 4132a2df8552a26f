//! Lowers names and types.

use super::Lowering;
use super::literals::builtin;
use crate::languages::cpp::names::is_conversion_name;
use crate::languages::cpp::syntax::item_tree::{Base, DeclId, NameUse, Term, TermId, Wants};
use crate::languages::cpp::syntax::tree::Node;
use crate::model::{Keyword, Span};

/// A declared name taken apart.
pub struct Parts<'t> {
    pub qualifier: Option<TermId>,
    pub word: Node<'t>,
    pub arguments: Option<Node<'t>>,
}

impl Lowering<'_, '_, '_> {
    /// Lowers any form of name, to be looked up in `base`.
    pub(super) fn name(&mut self, node: Node, base: Base) -> TermId {
        match node.kind() {
            "qualified_identifier" => {
                let base = self.qualifier(node, base);
                match node.field("name") {
                    Some(name) => self.name(name, base),
                    None => self.add(Term::Unknown),
                }
            }
            "nested_namespace_specifier" => {
                let mut parts = node.children();
                let first = parts.next().map(|first| self.name(first, base));
                let last = parts.fold(first, |outer, part| {
                    outer.map(|outer| self.name(part, Base::Qualified(outer)))
                });
                last.unwrap_or_else(|| self.add(Term::Unknown))
            }
            "template_type" | "template_function" | "template_method" => {
                self.template_name(node, base)
            }
            "dependent_name" => match node.children().next() {
                Some(name) => self.name(name, base),
                None => self.add(Term::Unknown),
            },
            "identifier"
            | "type_identifier"
            | "field_identifier"
            | "namespace_identifier"
            | "statement_identifier" => {
                let i = node.first();
                let Some((word, _)) = self.draft.name(i).filter(|_| node.is_written()) else {
                    return self.add(Term::Unknown);
                };
                self.covered[i] = true;
                self.add(Term::Name(NameUse::new(
                    word,
                    self.run.at(i),
                    self.at.scope,
                    base,
                )))
            }
            _ => self.term(node),
        }
    }

    /// Where the last part of a qualified name is looked up.
    fn qualifier(&mut self, node: Node, base: Base) -> Base {
        let Some(scope) = node.field("scope") else {
            return Base::Global;
        };
        // In `object.Base::member`, `Base` is an ordinary name.
        let scope = self.name(
            scope,
            if matches!(base, Base::Dot(_) | Base::Arrow(_) | Base::Initialiser) {
                Base::Plain
            } else {
                base
            },
        );
        self.want(scope, Wants::Scope);
        Base::Qualified(scope)
    }

    fn template_name(&mut self, node: Node, base: Base) -> TermId {
        let arguments = node
            .field("arguments")
            .map(|list| self.terms(list))
            .unwrap_or_default();
        match (self.run.keyword(node.first()), arguments.first()) {
            (Some(Keyword::TypeOf), Some(&operand)) => return self.add(Term::TypeOf(operand)),
            (Some(_), Some(&ty)) if self.run.text(node.first()).ends_with(b"_cast") => {
                return self.add(Term::Make(ty));
            }
            _ => {}
        }
        let term = match node.field("name") {
            Some(name) => self.name(name, base),
            None => self.add(Term::Unknown),
        };
        if let Some(name) = self.syntax.name_mut(term) {
            name.template_arguments = Some(arguments);
        }
        term
    }

    pub(super) fn want(&mut self, term: TermId, wants: Wants) {
        if let Some(name) = self.syntax.name_mut(term) {
            name.wants = wants;
        }
    }

    /// Lowers the qualifier of a name that is being declared.
    pub(super) fn parts<'t>(&mut self, mut node: Node<'t>) -> Parts<'t> {
        let mut base = Base::Plain;
        while let Some(inner) = match node.kind() {
            "qualified_identifier" => {
                base = self.qualifier(node, base);
                node.field("name")
            }
            "dependent_name" => node.children().next(),
            _ => None,
        } {
            node = inner;
        }
        let qualifier = if let Base::Qualified(term) = base {
            Some(term)
        } else {
            None
        };
        Parts {
            qualifier,
            word: node.field("name").unwrap_or(node),
            arguments: node.field("arguments"),
        }
    }

    /// The type that the specifiers of a declaration name, before any `*` or `&`.
    pub(super) fn specifiers(&mut self, node: Node) -> Option<TermId> {
        let written = node.field("type")?;
        let ty = match written.kind() {
            "class_specifier" | "struct_specifier" | "union_specifier" | "enum_specifier" => {
                self.tag(written, Some(node))
            }
            _ => self.term(written),
        };
        Some(self.qualified_by(node, ty))
    }

    pub(super) fn qualified_by(&mut self, node: Node, ty: TermId) -> TermId {
        if node
            .children()
            .any(|child| child.kind() == "type_qualifier" && child.is_written())
        {
            self.add(Term::Const(ty))
        } else {
            ty
        }
    }

    /// The type in the name of a conversion function, which the grammar does not see. `None` for
    /// any other function, and for a type with template arguments.
    pub(super) fn converted_type(&mut self, function: DeclId) -> Option<TermId> {
        let (run, decl) = (self.run, self.syntax.decl(function));
        let name = run.tokens_in(Span::new(decl.at, decl.extent.name.end));
        if !is_conversion_name(&decl.name) || run.find(name.clone(), "<").is_some() {
            return None;
        }
        let (mut ty, mut is_const) = (None, false);
        for i in name.skip(1) {
            let term = match (ty, run.text(i)) {
                (None, b"const") => {
                    is_const = true;
                    continue;
                }
                (None, _) if run.keyword(i) == Some(Keyword::Builtin) => {
                    Term::Builtin(builtin(run, i))
                }
                (_, _) if run.is_word(i) => {
                    self.covered[i] = true;
                    let base = ty
                        .filter(|_| run.before(i) == b"::")
                        .map_or(Base::Plain, Base::Qualified);
                    Term::Name(NameUse {
                        is_loose: true,
                        ..NameUse::new(run.name(i), run.at(i), self.at.scope, base)
                    })
                }
                (Some(inner), b"const") => Term::Const(inner),
                (Some(inner), mark @ (b"*" | b"&" | b"&&")) => {
                    let to = if std::mem::take(&mut is_const) {
                        self.add(Term::Const(inner))
                    } else {
                        inner
                    };
                    if mark == b"*" {
                        Term::Pointer(to)
                    } else {
                        Term::Reference {
                            to,
                            rvalue: mark == b"&&",
                        }
                    }
                }
                _ => continue,
            };
            ty = Some(self.add(term));
        }
        ty
    }

    pub(super) fn type_descriptor(&mut self, node: Node) -> TermId {
        let base = self
            .specifiers(node)
            .unwrap_or_else(|| self.add(Term::Unknown));
        let (layers, _) = super::declarators::peel(node.field("declarator"));
        layers
            .into_iter()
            .fold(base, |ty, layer| self.apply(layer, ty))
    }
}
