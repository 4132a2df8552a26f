//! Turns a parse tree into [`Syntax`]. The grammar's node names are known only in this folder, and
//! in `blocks`.

mod declarations;
mod declarators;
mod expressions;
mod initialisers;
mod literals;
mod names;
mod overloads;

use std::ops::Range;

use super::item_tree::{
    Action, ActionKind, Base, Decl, DeclId, ROOT_SCOPE, ScopeId, ScopeKind, Syntax, Term, TermId,
    Traits, Wants,
};
use super::run::Run;
use super::tidy::Draft;
use super::tree::{Node, Tree};
use crate::model::Kind;

#[derive(Clone, Copy)]
pub enum Mode {
    Declarations { in_record: bool },
    Enumerator,
    Statements,
    MacroBody(ScopeId),
}

struct Lowering<'l, 'r, 'a> {
    draft: &'l Draft<'r, 'a>,
    run: &'r Run<'a>,
    syntax: &'l mut Syntax,
    /// The words that were read as part of the tree.
    covered: Vec<bool>,
    at: Position,
    /// The parameters of the template prefix that the next declaration takes.
    template: Option<Vec<DeclId>>,
    /// The first value that the enclosing function returns.
    returned: Option<TermId>,
}

/// Where the lowering stands.
#[derive(Clone, Copy)]
struct Position {
    scope: ScopeId,
    local: bool,
    in_record: bool,
    /// The scope and the return type of the enclosing function.
    function: Option<(ScopeId, Option<TermId>)>,
}

/// Returns which tokens were read.
pub fn lower(tree: &Tree, draft: &Draft, mode: Mode, syntax: &mut Syntax) -> Vec<bool> {
    let top = Position {
        scope: ROOT_SCOPE,
        local: false,
        in_record: false,
        function: None,
    };
    let at = match mode {
        Mode::Declarations { in_record } => Position { in_record, ..top },
        Mode::Enumerator => top,
        Mode::Statements => Position { local: true, ..top },
        Mode::MacroBody(scope) => Position {
            scope,
            local: true,
            ..top
        },
    };
    let mut lowering = Lowering {
        draft,
        run: draft.run,
        syntax,
        covered: vec![false; draft.run.len()],
        at,
        template: None,
        returned: None,
    };
    match (tree.root(), mode) {
        (Some(root), Mode::Enumerator) => {
            for list in root.children().filter_map(|child| child.field("body")) {
                lowering.enumerators(list, None);
            }
        }
        (Some(root), Mode::MacroBody(_)) => {
            lowering.syntax.decl_mut(0).value = lowering.value_of_block(root)
        }
        (Some(root), _) => lowering.children(root),
        (None, _) => {}
    }
    lowering.covered
}

impl Lowering<'_, '_, '_> {
    /// Lowers any node for what it declares and uses.
    fn statement(&mut self, node: Node) {
        match node.kind() {
            "declaration" | "field_declaration" | "function_definition" | "type_definition" => {
                self.declaration(node)
            }
            "class_specifier" | "struct_specifier" | "union_specifier" | "enum_specifier" => {
                _ = self.tag(node, None)
            }
            "template_declaration" => self.template(node),
            "alias_declaration" | "namespace_alias_definition" | "concept_definition" => {
                self.alias(node)
            }
            "using_declaration" => self.using(node),
            "compound_statement" | "if_statement" | "for_statement" | "while_statement"
            | "switch_statement" | "catch_clause" => {
                self.in_scope(ScopeKind::Block, node.tokens(), |this| this.children(node))
            }
            "for_range_loop" => {
                self.in_scope(ScopeKind::Block, node.tokens(), |this| this.range_for(node))
            }
            "parameter_list" => _ = self.parameters(node, Kind::Parameter),
            "labeled_statement" => self.label(node),
            "goto_statement" => {
                let label = node
                    .field("label")
                    .map(|label| self.name(label, Base::Plain));
                if let Some(label) = label {
                    self.want(label, Wants::Label);
                }
            }
            "return_statement" => {
                let target = self.at.function.and_then(|(_, returns)| returns);
                let value = node
                    .children()
                    .next()
                    .map(|value| self.initialiser(value, target));
                self.returned = self.returned.or(value);
                let scope = self
                    .at
                    .function
                    .map(|(scope, _)| self.syntax.scope(scope).kind);
                if let Some(ScopeKind::Function(function)) = scope
                    && self.run.is(node.first(), "return")
                {
                    self.act(node, ActionKind::Return { function, value });
                }
            }
            "case_statement" => self.case(node),
            "field_initializer" => self.member_initialiser(node),
            "expression_statement"
            | "condition_clause"
            | "else_clause"
            | "init_statement"
            | "field_initializer_list"
            | "try_statement"
            | "do_statement"
            | "ERROR" => self.children(node),
            _ => _ = self.term(node),
        }
    }

    fn children(&mut self, node: Node) {
        for child in node.children() {
            self.statement(child);
        }
    }

    /// Lowers statements, and returns the value of the last, as a GNU `({ ... })` does.
    fn value_of_block(&mut self, node: Node) -> Option<TermId> {
        node.children().fold(None, |_, child| {
            match child
                .children()
                .next()
                .filter(|_| child.kind() == "expression_statement")
            {
                Some(value) => Some(self.term(value)),
                None => {
                    self.statement(child);
                    None
                }
            }
        })
    }

    fn case(&mut self, node: Node) {
        for child in node.children() {
            if child.field_name() == "value" {
                let (block, value) = (self.at.scope, self.term(child));
                // Tidying shows the range `1 ... 5` as a subtraction.
                if self.run.find(child.tokens(), "...").is_none() {
                    self.act(node, ActionKind::Case { block, value });
                }
            } else {
                self.statement(child);
            }
        }
    }

    fn act(&mut self, node: Node, kind: ActionKind) {
        let is_name = |&i: &usize| self.run.is_word(i) || self.run.keyword(i).is_some();
        if let Some(word) = node.tokens().find(is_name) {
            self.syntax.actions.push(Action {
                at: self.run.at(word),
                kind,
            });
        }
    }

    fn label(&mut self, node: Node) {
        if let Some(mut decl) = node
            .field("label")
            .and_then(|label| self.new_decl(label, Kind::Label))
        {
            decl.traits |= Traits::HOISTED;
            decl.scope = self.at.function.map_or(decl.scope, |(scope, _)| scope);
            self.syntax.add_decl(decl);
        }
        for child in node
            .children()
            .filter(|child| child.field_name() != "label")
        {
            self.statement(child);
        }
    }

    fn enter(&mut self, kind: ScopeKind, tokens: Range<usize>) -> ScopeId {
        self.at.scope = self
            .syntax
            .add_scope(self.at.scope, kind, self.run.span(tokens));
        self.at.scope
    }

    /// Runs `inside`, and then returns to where the lowering stood.
    fn and_back<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let outside = self.at;
        let result = inside(self);
        self.at = outside;
        result
    }

    fn in_scope<T>(
        &mut self,
        kind: ScopeKind,
        tokens: Range<usize>,
        inside: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.and_back(|this| {
            this.enter(kind, tokens);
            (this.at.local, this.at.in_record) = (true, false);
            inside(this)
        })
    }

    /// A declaration of the name that a node holds, unless tidying made that name up.
    fn new_decl(&mut self, name: Node, kind: Kind) -> Option<Decl> {
        let i = name.first();
        let (word, end) = self.draft.name(i).filter(|_| name.is_written())?;
        self.covered[i] = end == i + 1;
        // A template's parameters have a scope of their own, but its name does not.
        let home = self.syntax.scopes_from(self.at.scope).find(|(_, scope)| {
            scope.kind != ScopeKind::Template || kind == Kind::TemplateParameter
        });
        let mut decl = Decl::new(
            word,
            self.run.at(i),
            kind,
            home.map_or(ROOT_SCOPE, |(id, _)| id),
        );
        (decl.local, decl.inner, decl.extent.name) =
            (self.at.local, self.at.scope, self.run.span(i..end));
        Some(decl)
    }

    fn add(&mut self, term: Term) -> TermId {
        self.syntax.add_term(term)
    }
}
