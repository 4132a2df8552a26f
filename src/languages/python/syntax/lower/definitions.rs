//! `def`, `class`, `lambda` and `type`.

use ruff_python_ast::{self as ast, Stmt};

use super::builder::{Assignment, Builder};
use crate::languages::python::syntax::facts::*;
use crate::languages::python::syntax::parse::span;
use crate::model::{Holds, ItemId, Span};

/// A parameter whose annotation and default have been walked.
type Prepared<'p> = (&'p ast::Parameter, ParameterKind, Assignment);

impl Builder<'_> {
    pub fn function_definition(&mut self, definition: &ast::StmtFunctionDef) {
        let whole = span(definition);
        let body = self.body_span(whole, &definition.body);
        if let Some(item) = self.open_item(whole) {
            self.facts.statements[item].item.body = Some(body);
        }
        let (outer, decorators) = (self.scope, self.decorators(&definition.decorator_list));
        self.type_parameters(definition.type_params.as_deref());
        let prepared = self.prepare(&definition.parameters);
        let returns = definition.returns.as_ref().map(|one| self.annotation(one));

        let (id, inner) = (self.facts.functions.len(), self.scope);
        self.scope = outer;
        let assignment = Assignment {
            value: body,
            ..Assignment::new(Source::Function(id), whole)
        };
        let binding = self.bind(&definition.name, span(&definition.name).start, assignment);
        self.facts.functions.push(Function {
            binding,
            class: self.facts.class_of(binding),
            parameters: Vec::new(),
            decorators,
            returns,
            results: Vec::new(),
            is_async: definition.is_async,
            is_generator: false,
            deprecation: self.deprecation(&definition.decorator_list, &definition.body),
        });
        self.scope = inner;
        self.deferred(ScopeKind::Function(id), |this| {
            this.facts.functions[id].parameters = this.bind_parameters(prepared, Some(id));
            this.body(&definition.body);
        });
        self.scope = outer;
    }

    pub fn lambda(&mut self, lambda: &ast::ExprLambda) {
        let prepared = lambda.parameters.as_ref().map(|all| self.prepare(all));
        self.deferred(ScopeKind::Lambda, |this| {
            this.bind_parameters(prepared.unwrap_or_default(), None);
            this.expression(&lambda.body);
        });
    }

    pub fn class_definition(&mut self, definition: &ast::StmtClassDef) {
        let whole = span(definition);
        let mut body = self.body_span(whole, &definition.body);
        // The docstring is a comment of the class, and not of its first member.
        if let Some(Stmt::Expr(first)) = definition.body.first()
            && first.value.is_string_literal_expr()
        {
            body.start = span(first).end;
        }
        let item = self.open_item(whole);
        let (outer, decorators) = (self.scope, self.decorators(&definition.decorator_list));
        let type_parameters = self.type_parameters(definition.type_params.as_deref());
        let (mut bases, mut metaclass) = (Vec::new(), None);
        if let Some(arguments) = &definition.arguments {
            bases.extend(arguments.args.iter().map(|base| self.expression(base)));
            for keyword in &arguments.keywords {
                let value = self.expression(&keyword.value);
                if keyword.arg.as_ref().is_some_and(|word| word == "metaclass") {
                    metaclass = Some(value);
                }
            }
        }

        let (id, inner) = (self.facts.classes.len(), self.scope);
        self.scope = outer;
        let assignment = Assignment {
            value: body,
            ..Assignment::new(Source::Class(id), whole)
        };
        let binding = self.declare(&definition.name, span(&definition.name).start, assignment);
        self.scope = inner;
        let class = Class {
            binding,
            scope: self.enter_scope(ScopeKind::Class(id)),
            bases,
            metaclass,
            decorators,
            type_parameters,
            slots: Vec::new(),
            is_dynamic: false,
            deprecation: self.deprecation(&definition.decorator_list, &[]),
        };
        self.facts.classes.push(class);
        let depth = std::mem::take(&mut self.depth);
        self.body(&definition.body);
        (self.scope, self.depth) = (outer, depth);
        self.take_effect(binding);
        if let Some(id) = item {
            let end = self.facts.statements.len() as ItemId;
            let item = &mut self.facts.statements[id].item;
            (item.body, item.holds, item.end) = (Some(body), Holds::Members, end);
        }
    }

    pub fn type_alias(&mut self, alias: &ast::StmtTypeAlias) {
        let outer = self.scope;
        self.type_parameters(alias.type_params.as_deref());
        let source = Source::TypeAlias(self.annotation(&alias.value));
        self.scope = outer;
        let assignment = Assignment {
            value: self.value_span(span(alias), &alias.value),
            ..Assignment::new(source, span(alias))
        };
        self.assign(&alias.name, assignment);
    }

    fn body_span(&self, whole: Span, body: &[Stmt]) -> Span {
        let start = self.end_of_head(body).map_or(whole.end, |head| head.end);
        Span::new(start.clamp(whole.start, whole.end), whole.end)
    }

    fn decorators(&mut self, decorators: &[ast::Decorator]) -> Vec<ExprId> {
        let walk = |decorator: &ast::Decorator| self.decorator(&decorator.expression);
        decorators.iter().map(walk).collect()
    }

    /// If there are any, it enters their scope.
    fn type_parameters(&mut self, all: Option<&ast::TypeParams>) -> Vec<BindingId> {
        let Some(all) = all else { return Vec::new() };
        self.enter_scope(ScopeKind::TypeParameters);
        let bind = |parameter: &ast::TypeParam| {
            let bound = parameter.as_type_var().and_then(|one| one.bound.as_deref());
            let source = Source::TypeParameter(bound.map(|bound| self.annotation(bound)));
            if let Some(default) = parameter.default() {
                self.annotation(default);
            }
            let name = parameter.name();
            self.bind(
                name,
                span(name).start,
                Assignment::new(source, span(parameter)),
            )
        };
        all.iter().map(bind).collect()
    }

    fn prepare<'p>(&mut self, all: &'p ast::Parameters) -> Vec<Prepared<'p>> {
        let named = |list: &'p [ast::ParameterWithDefault], kind| {
            list.iter()
                .map(move |one| (&one.parameter, kind, one.default.as_deref(), span(one)))
        };
        let rest =
            |one: Option<&'p ast::Parameter>, kind| one.map(|one| (one, kind, None, span(one)));
        let listed = named(&all.posonlyargs, ParameterKind::PositionalOnly)
            .chain(named(&all.args, ParameterKind::Ordinary))
            .chain(rest(all.vararg.as_deref(), ParameterKind::Positions))
            .chain(named(&all.kwonlyargs, ParameterKind::KeywordOnly))
            .chain(rest(all.kwarg.as_deref(), ParameterKind::Keywords));
        let mut prepared = Vec::new();
        for (parameter, kind, default, whole) in listed {
            let mut assignment = Assignment::new(Source::Parameter(None), whole);
            assignment.annotation = parameter.annotation().map(|one| self.annotation(one));
            if let Some(default) = default {
                self.expression(default);
                assignment.value = self.value_span(whole, default);
            }
            prepared.push((parameter, kind, assignment));
        }
        prepared
    }

    fn bind_parameters(
        &mut self,
        prepared: Vec<Prepared>,
        function: Option<FunctionId>,
    ) -> Vec<Parameter> {
        let bind = |(parameter, kind, mut assignment): Prepared| {
            assignment.source = Source::Parameter(function);
            let binding = self.bind(&parameter.name, span(&parameter.name).start, assignment);
            Parameter { binding, kind }
        };
        prepared.into_iter().map(bind).collect()
    }

    /// What `@deprecated` says, or a `DeprecationWarning` that the body gives on every call.
    fn deprecation(&self, decorators: &[ast::Decorator], body: &[Stmt]) -> Option<String> {
        let message = |call: Option<&ast::ExprCall>| {
            let first = call.and_then(|call| call.arguments.args.first()?.as_string_literal_expr());
            first.map_or(String::new(), |text| text.value.to_string())
        };
        for decorator in decorators {
            let call = decorator.expression.as_call_expr();
            if self.original_word(call.map_or(&decorator.expression, |call| &call.func))
                == "deprecated"
            {
                return Some(message(call));
            }
        }
        let is_warning = |call: &&ast::ExprCall| {
            let keywords = call.arguments.keywords.iter().map(|keyword| &keyword.value);
            let mut arguments = call.arguments.args.iter().chain(keywords);
            self.original_word(&call.func) == "warn"
                && arguments.any(|one| self.original_word(one).contains("Deprecat"))
        };
        let mut calls = body
            .iter()
            .filter_map(|statement| statement.as_expr_stmt()?.value.as_call_expr());
        calls.find(is_warning).map(|call| message(Some(call)))
    }
}
