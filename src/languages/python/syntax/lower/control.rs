//! Compound statements and conditions: the ways that a body may take.

use ruff_python_ast::{self as ast, Pattern, Stmt};

use super::builder::{Assignment, Builder, Loop};
use crate::languages::python::syntax::facts::*;
use crate::languages::python::syntax::flow::{FlowId, Step};
use crate::languages::python::syntax::parse::span;
use crate::model::{Interned, ReferenceRole, Span};

/// A condition that holds one of these tests Python's version.
const VERSION_WORDS: [&str; 8] = [
    "version_info",
    "hexversion",
    "PY2",
    "PY3",
    "bytes is str",
    "bytes is not str",
    "str is bytes",
    "str is not bytes",
];

impl Builder<'_> {
    /// Opens the item of a clause's head. One with no `start` is a lone keyword.
    fn clause(&mut self, start: Option<u32>, block: &[Stmt]) {
        if let Some(head) = self.end_of_head(block) {
            self.open_item(Span::new(start.unwrap_or(head.start), head.end));
        }
    }

    fn block(&mut self, statements: &[Stmt]) {
        self.depth += 1;
        self.body(statements);
        self.depth -= 1;
    }

    fn keyword_clause(&mut self, block: &[Stmt]) {
        self.clause(None, block);
        self.block(block);
    }

    pub fn if_statement(&mut self, statement: &ast::StmtIf) {
        let first = (span(statement), Some(&*statement.test), &statement.body[..]);
        let others = statement.elif_else_clauses.iter();
        let others = others.map(|clause| (span(clause), clause.test.as_ref(), &clause.body[..]));
        let (mut ends, outer) = (Vec::new(), self.guards);
        for (whole, test, block) in [first].into_iter().chain(others) {
            self.clause(Some(whole.start), block);
            let (holds, fails) = match test {
                Some(test) => self.condition(test),
                None => (self.flow, self.join([])),
            };
            let written = test.map_or("", |test| &self.text[span(test).range()]);
            if VERSION_WORDS.iter().any(|word| written.contains(word)) {
                self.guards |= Guards::VERSION;
            }
            self.flow = holds;
            self.block(block);
            ends.push(self.flow);
            self.flow = fails;
        }
        self.guards = outer;
        ends.push(self.flow);
        self.flow = self.join(ends);
    }

    pub fn while_statement(&mut self, statement: &ast::StmtWhile) {
        self.clause(Some(span(statement).start), &statement.body);
        let head = self.loop_head();
        let (holds, fails) = self.condition(&statement.test);
        self.flow = holds;
        self.rest_of_loop(head, fails, &statement.body, &statement.orelse);
    }

    pub fn for_statement(&mut self, statement: &ast::StmtFor) {
        self.clause(Some(span(statement).start), &statement.body);
        let items = self.expression(&statement.iter);
        let head = self.loop_head();
        self.assign_derived(&statement.target, Expr::Element(items));
        self.rest_of_loop(head, head, &statement.body, &statement.orelse);
    }

    pub fn loop_head(&mut self) -> FlowId {
        self.flow = self.facts.flow.add(Step::Join(vec![self.flow]));
        self.flow
    }

    fn rest_of_loop(&mut self, head: FlowId, done: FlowId, body: &[Stmt], orelse: &[Stmt]) {
        let exit = self.join([]);
        let outer = self.in_loop.replace(Loop { head, exit });
        self.block(body);
        self.in_loop = outer;
        self.facts.flow.connect(self.flow, head);
        self.flow = done;
        self.keyword_clause(orelse);
        self.flow = self.join([self.flow, exit]);
    }

    pub fn try_statement(&mut self, statement: &ast::StmtTry) {
        let handlers = statement.handlers.iter();
        let handlers = handlers.map(|ast::ExceptHandler::ExceptHandler(handler)| handler);
        let (before, first, outer) = (self.flow, self.facts.flow.end(), self.guards);
        for handler in handlers.clone() {
            self.guards |= self.guards_of(handler.type_.as_deref());
        }
        self.keyword_clause(&statement.body);
        self.guards = outer;
        let (passed, raised) = (self.flow, self.interrupted(before, first));
        let mut ends = Vec::new();
        for handler in handlers {
            self.flow = raised;
            self.clause(Some(span(handler).start), &handler.body);
            let class = self.optional(handler.type_.as_deref());
            if let (Some(class), Some(name)) = (class, &handler.name) {
                self.capture(name, Expr::InstanceOf(class));
            }
            self.block(&handler.body);
            ends.push(self.flow);
        }
        self.flow = passed;
        self.keyword_clause(&statement.orelse);
        ends.push(self.flow);
        self.flow = self.join(ends);
        if !statement.finalbody.is_empty() {
            let raised = self.interrupted(before, first);
            self.flow = self.join([self.flow, raised]);
            self.keyword_clause(&statement.finalbody);
        }
    }

    /// Where an exception in the code since the step `first` leads.
    fn interrupted(&mut self, before: FlowId, first: FlowId) -> FlowId {
        let steps: Vec<FlowId> = self.facts.flow.bindings_since(first).collect();
        self.join(steps.into_iter().chain([before]))
    }

    /// What catching some classes prepares for. Catching everything shows no intent, but around an
    /// import, or a name that only Python 2 has, it is an idiom.
    fn guards_of(&self, classes: Option<&ast::Expr>) -> Guards {
        let everything = Guards::IMPORT_ERROR | Guards::VERSION;
        let of_one = |class| match self.original_word(class) {
            "Exception" | "BaseException" => everything,
            "ImportError" | "ModuleNotFoundError" => Guards::IMPORT_ERROR,
            "NameError" | "UnboundLocalError" => Guards::NAME_ERROR,
            "AttributeError" => Guards::ATTRIBUTE_ERROR,
            "TypeError" => Guards::TYPE_ERROR,
            _ => Guards::empty(),
        };
        match classes {
            None => everything,
            Some(ast::Expr::Tuple(tuple)) => tuple.elts.iter().map(of_one).collect(),
            Some(class) => of_one(class),
        }
    }

    pub fn with_statement(&mut self, statement: &ast::StmtWith) {
        self.clause(Some(span(statement).start), &statement.body);
        let outer = self.guards;
        for item in &statement.items {
            let manager = self.expression(&item.context_expr);
            if let Some(target) = &item.optional_vars {
                self.assign_derived(target, Expr::Entered(manager));
            }
            // As in `suppress(ImportError)` and `raises(TypeError)`.
            let call = item.context_expr.as_call_expr();
            for argument in call.iter().flat_map(|call| &call.arguments.args) {
                self.guards |= self.guards_of(Some(argument));
            }
        }
        let (before, first) = (self.flow, self.facts.flow.end());
        self.block(&statement.body);
        self.guards = outer;
        // The manager may swallow what the block raises.
        if statement.body.last().is_some_and(Stmt::is_raise_stmt) {
            self.flow = self.interrupted(before, first);
        }
    }

    pub fn match_statement(&mut self, statement: &ast::StmtMatch) {
        let first = statement.cases.first();
        if let Some(head) = first.and_then(|case| self.head_before(span(case).start)) {
            self.open_item(Span::new(span(statement).start, head.end));
        }
        let subject = self.expression(&statement.subject);
        let chain = self.chain(&statement.subject);
        let (mut ends, mut untaken) = (Vec::new(), self.flow);
        for case in &statement.cases {
            self.flow = untaken;
            self.clause(Some(span(case).start), &case.body);
            self.pattern(&case.pattern, Some(subject), chain);
            if let Some(guard) = &case.guard {
                let (holds, fails) = self.condition(guard);
                (self.flow, untaken) = (holds, self.join([untaken, fails]));
            }
            self.block(&case.body);
            ends.push(self.flow);
        }
        ends.push(untaken);
        self.flow = self.join(ends);
    }

    /// Returns the class that it asks for. A pattern inside another has no `subject`.
    fn pattern(
        &mut self,
        pattern: &Pattern,
        subject: Option<ExprId>,
        chain: Option<Interned>,
    ) -> Option<ExprId> {
        let inner = |this: &mut Self, pattern: &Pattern| {
            this.deeper(span(pattern).start, |this| {
                this.pattern(pattern, None, None)
            });
        };
        match pattern {
            Pattern::MatchValue(constant) => _ = self.expression(&constant.value),
            Pattern::MatchSingleton(_) => {}
            Pattern::MatchSequence(sequence) => {
                for part in &sequence.patterns {
                    inner(self, part);
                }
            }
            Pattern::MatchMapping(mapping) => {
                for (key, part) in mapping.keys.iter().zip(&mapping.patterns) {
                    self.expression(key);
                    inner(self, part);
                }
                self.capture(mapping.rest.as_ref()?, Expr::Unknown);
            }
            Pattern::MatchStar(star) => self.capture(star.name.as_ref()?, Expr::Unknown),
            Pattern::MatchAs(named) => {
                let within = named.pattern.as_deref();
                let class = within.and_then(|within| self.pattern(within, subject, chain));
                let value = match (class, subject.filter(|_| within.is_none())) {
                    (Some(class), _) => Expr::InstanceOf(class),
                    (None, Some(subject)) => Expr::Either([subject].into()),
                    (None, None) => Expr::Unknown,
                };
                self.capture(named.name.as_ref()?, value);
            }
            Pattern::MatchOr(choices) => {
                let (before, mut ends) = (self.flow, Vec::new());
                for choice in &choices.patterns {
                    self.flow = before;
                    self.deeper(span(choice).start, |this| {
                        this.pattern(choice, subject, chain)
                    });
                    ends.push(self.flow);
                }
                self.flow = self.join(ends);
            }
            Pattern::MatchClass(instance) => {
                let class = self.expression(&instance.cls);
                let object = self.facts.add(Expr::InstanceOf(class));
                for part in &instance.arguments.patterns {
                    inner(self, part);
                }
                for keyword in &instance.arguments.keywords {
                    let member = Expr::Attribute {
                        object,
                        word: Interned::new(&keyword.attr),
                        subject: None,
                    };
                    self.add_named(member, span(keyword).start, ReferenceRole::Read);
                    inner(self, &keyword.pattern);
                }
                self.flow = chain.map_or(self.flow, |chain| self.tested(chain, class, true));
                return Some(class);
            }
        }
        None
    }

    fn capture(&mut self, name: &ast::Identifier, value: Expr) {
        let source = Source::Assigned(self.facts.add(value));
        self.bind(name, span(name).start, Assignment::new(source, span(name)));
    }

    /// Returns where the code goes on if it holds, and where if it fails.
    pub fn condition(&mut self, test: &ast::Expr) -> (FlowId, FlowId) {
        self.tested_expression(test).1
    }

    pub fn tested_expression(&mut self, test: &ast::Expr) -> (ExprId, (FlowId, FlowId)) {
        match test {
            ast::Expr::UnaryOp(not) if not.op == ast::UnaryOp::Not => {
                let ways = self.deeper(span(not).start, |this| this.condition(&not.operand));
                let (holds, fails) = ways.unwrap_or((self.flow, self.flow));
                (self.facts.add(Expr::Literal), (fails, holds))
            }
            ast::Expr::BoolOp(operation) => self
                .deeper(span(test).start, |this| this.short_circuit(operation))
                .unwrap_or_else(|| (self.facts.add(Expr::Unknown), (self.flow, self.flow))),
            _ => {
                let value = self.expression(test);
                let ways = match (self.class_test(test, value), &self.facts.expressions[value]) {
                    (Some((chain, class)), _) => (
                        self.tested(chain, class, true),
                        self.tested(chain, class, false),
                    ),
                    (None, Expr::Bool(true)) => (self.flow, self.join([])),
                    (None, _) => (self.flow, self.flow),
                };
                (value, ways)
            }
        }
    }

    fn short_circuit(&mut self, operation: &ast::ExprBoolOp) -> (ExprId, (FlowId, FlowId)) {
        let is_and = operation.op == ast::BoolOp::And;
        let (mut values, mut exits) = (Vec::new(), Vec::new());
        for operand in &operation.values {
            let (value, (holds, fails)) = self.tested_expression(operand);
            values.push(value);
            exits.push(if is_and { fails } else { holds });
            self.flow = if is_and { holds } else { fails };
        }
        let (last, early) = (self.flow, self.join(exits));
        let ways = if is_and { (last, early) } else { (early, last) };
        (self.facts.add(Expr::Either(values.into())), ways)
    }

    /// The subject and the class of `isinstance(subject, class)`.
    fn class_test(&self, test: &ast::Expr, lowered: ExprId) -> Option<(Interned, ExprId)> {
        let call = test.as_call_expr()?;
        let ([subject, _], [_, class]) = (&*call.arguments.args, self.facts.arguments(lowered))
        else {
            return None;
        };
        let subject = subject
            .as_named_expr()
            .map_or(subject, |named| &named.target);
        (self.original_word(&call.func) == "isinstance")
            .then(|| Some((self.chain(subject)?, class.value)))?
    }

    fn tested(&mut self, chain: Interned, class: ExprId, holds: bool) -> FlowId {
        self.facts.flow.add(Step::Test {
            chain,
            class,
            holds,
            before: self.flow,
        })
    }
}
