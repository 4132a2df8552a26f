//! Where the walk stands, and the ways in which it adds to the facts.

use ruff_python_ast::token::{Token, TokenKind};
use ruff_python_ast::{self as ast, Stmt};
use rustc_hash::FxHashMap;

use crate::languages::python::syntax::facts::*;
use crate::languages::python::syntax::flow::{FlowId, Step};
use crate::languages::python::syntax::parse::span;
use crate::model::{Cause, Holds, Interned, Item, ItemId, Limits, Problem, ReferenceRole, Span};

/// A long sum nests as deeply as it has terms, so it gets more room than brackets would.
const TERMS_PER_LEVEL: usize = 16;

pub struct Builder<'t> {
    pub facts: Facts,
    pub text: &'t str,
    tokens: &'t [Token],
    pub scope: ScopeId,
    pub flow: FlowId,
    pub guards: Guards,
    /// The innermost loop of the function.
    pub in_loop: Option<Loop>,
    /// Strings are types here, and names are looked up later.
    pub in_annotation: bool,
    /// How many clauses of the module or class are open.
    pub depth: usize,
    /// The scope that `global` or `nonlocal` gives a word of another scope.
    pub redirected: FxHashMap<(ScopeId, Interned), ScopeId>,
    /// How much deeper the walk may go.
    room: usize,
}

/// Where `continue` and `break` lead.
#[derive(Clone, Copy)]
pub struct Loop {
    pub head: FlowId,
    pub exit: FlowId,
}

/// What is given to a target.
#[derive(Clone, Copy)]
pub struct Assignment {
    pub source: Source,
    pub annotation: Option<ExprId>,
    pub span: Span,
    pub value: Span,
}

impl Assignment {
    pub fn new(source: Source, span: Span) -> Assignment {
        Assignment {
            source,
            annotation: None,
            span,
            value: Span::new(span.end, span.end),
        }
    }
}

impl<'t> Builder<'t> {
    pub fn new(text: &'t str, tokens: &'t [Token], limits: Limits) -> Builder<'t> {
        let mut facts = Facts::default();
        facts.scopes.push(Scope {
            kind: ScopeKind::Module,
            parent: None,
            names: FxHashMap::default(),
            globals: Vec::new(),
        });
        let mut builder = Builder {
            flow: facts.flow.add(Step::Start),
            facts,
            text,
            tokens,
            scope: MODULE_SCOPE,
            guards: Guards::empty(),
            in_loop: None,
            in_annotation: false,
            depth: 0,
            redirected: FxHashMap::default(),
            room: (limits.nesting * TERMS_PER_LEVEL).min(Limits::MOST_NESTING),
        };
        builder.open_item(Span::default());
        builder
    }

    pub fn finish(mut self) -> Facts {
        let Facts {
            scopes, bindings, ..
        } = &mut self.facts;
        for scope in scopes {
            let has_items = matches!(scope.kind, ScopeKind::Module | ScopeKind::Class(_));
            for namesakes in scope.names.values() {
                mark_declarations(bindings, namesakes, has_items);
            }
        }
        self.facts.uses.sort_by_key(|one| (one.item, one.at));
        self.facts.problems.sort();
        self.facts
    }

    pub fn problem(&mut self, at: u32, cause: Cause, message: &str) {
        if self
            .facts
            .problems
            .iter()
            .all(|(one, _)| one.cause != cause)
        {
            let problem = (Problem { at, cause }, message.to_owned());
            self.facts.problems.push(problem);
        }
    }

    /// `None` if the code nests too deeply.
    pub fn deeper<T>(&mut self, at: u32, walk: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.room == 0 {
            self.problem(at, Cause::TooDeep, "");
            return None;
        }
        self.room -= 1;
        let result = walk(self);
        self.room += 1;
        Some(result)
    }

    pub fn item(&self) -> ItemId {
        self.facts.statements.len() as ItemId - 1
    }

    /// `None` inside a function, whose statements are no items.
    pub fn open_item(&mut self, span: Span) -> Option<usize> {
        if self.facts.is_local(self.scope) {
            return None;
        }
        let id = self.facts.statements.len();
        self.facts.statements.push(Statement {
            item: Item {
                span,
                body: None,
                holds: Holds::Nothing,
                end: id as ItemId + 1,
            },
            scope: self.scope,
            depth: self.depth,
            is_import: false,
        });
        Some(id)
    }

    /// From the token before the colon that leads into a block, to the end of the colon.
    pub fn end_of_head(&self, block: &[Stmt]) -> Option<Span> {
        self.head_before(span(block.first()?).start)
    }

    pub fn head_before(&self, at: u32) -> Option<Span> {
        let before = &self.tokens[..self.tokens.partition_point(|token| span(token).start < at)];
        let is_code = |token: &Token| {
            let kind = token.kind();
            !kind.is_trivia() && !matches!(kind, TokenKind::Newline | TokenKind::Indent)
        };
        let mut code = before.iter().rev().filter(|token| is_code(token));
        let colon = code.next().filter(|last| last.kind() == TokenKind::Colon)?;
        Some(Span::new(span(code.next()?).start, span(colon).end))
    }

    pub fn enter_scope(&mut self, kind: ScopeKind) -> ScopeId {
        self.facts.scopes.push(Scope {
            kind,
            parent: Some(self.scope),
            names: FxHashMap::default(),
            globals: Vec::new(),
        });
        self.scope = self.facts.scopes.len() - 1;
        self.scope
    }

    /// Walks the body of a function or a lambda, which runs at some later time.
    pub fn deferred(&mut self, kind: ScopeKind, walk: impl FnOnce(&mut Self)) {
        let outer = (self.scope, self.flow, self.in_loop.take());
        self.enter_scope(kind);
        self.flow = self.facts.flow.add(Step::Start);
        walk(self);
        (self.scope, self.flow, self.in_loop) = outer;
    }

    /// The function whose body is being walked.
    pub fn function(&self) -> Option<FunctionId> {
        match self.facts.scopes[self.scope].kind {
            ScopeKind::Function(function) => Some(function),
            _ => None,
        }
    }

    /// Binds a name in the current scope.
    pub fn bind(&mut self, word: &str, at: u32, assignment: Assignment) -> BindingId {
        let binding = self.declare(word, at, assignment);
        if assignment.source != Source::Annotated {
            self.take_effect(binding);
        }
        binding
    }

    /// Makes a binding that is not in force yet, as a class's is while its body runs.
    pub fn declare(&mut self, word: &str, at: u32, assignment: Assignment) -> BindingId {
        let word = Interned::new(word);
        let (scope, route) = match self.redirected.get(&(self.scope, word)) {
            Some(&outer) => (outer, BindingRoute::InnerScope),
            None => (self.scope, BindingRoute::Direct),
        };
        self.add_binding(word, at, scope, route, assignment)
    }

    pub fn take_effect(&mut self, binding: BindingId) {
        let Binding { word, scope, .. } = self.facts.bindings[binding];
        self.flow = self.facts.flow.add(Step::Bind {
            word,
            scope,
            binding,
            before: self.flow,
        });
    }

    pub fn add_binding(
        &mut self,
        word: Interned,
        at: u32,
        scope: ScopeId,
        route: BindingRoute,
        assignment: Assignment,
    ) -> BindingId {
        let id = self.facts.bindings.len();
        self.facts.bindings.push(Binding {
            word,
            at,
            scope,
            item: self.item(),
            source: assignment.source,
            annotation: assignment.annotation,
            span: assignment.span,
            value: assignment.value,
            route,
            declares: false,
        });
        let names = &mut self.facts.scopes[scope].names;
        names.entry(word).or_default().push(id);
        id
    }

    pub fn refer(&mut self, word: Interned, at: u32, what: Used, role: ReferenceRole) {
        self.facts.uses.push(Use {
            word,
            at,
            item: self.item(),
            what,
            role,
            call: None,
            guards: self.guards,
        });
    }

    /// Adds an expression that ends in a word, and the use of that word.
    pub fn add_named(&mut self, expression: Expr, at: u32, role: ReferenceRole) -> ExprId {
        let id = self.facts.add(expression);
        if let Some(word) = self.facts.last_word(id) {
            self.refer(word, at, Used::Expression(id), role);
        }
        id
    }

    pub fn join(&mut self, ways: impl IntoIterator<Item = FlowId>) -> FlowId {
        let flow = &self.facts.flow;
        let open = ways.into_iter().filter(|&way| !flow.is_dead_end(way));
        match open.collect::<Vec<_>>() {
            ways if ways.len() == 1 => ways[0],
            ways => self.facts.flow.add(Step::Join(ways)),
        }
    }

    /// The word that an expression ends in, as it was before any `import ... as`.
    pub fn original_word<'e>(&self, expression: &'e ast::Expr) -> &'e str {
        match expression {
            ast::Expr::Name(name) => {
                let mut aliases = self.facts.aliases.iter();
                let alias = aliases.find(|(_, new)| *new == name.id.as_str());
                alias.map_or(name.id.as_str(), |(old, _)| old.as_str())
            }
            ast::Expr::Attribute(attribute) => attribute.attr.as_str(),
            _ => "",
        }
    }
}

/// Every `def` and `class` declares, and so does each assignment that is an item. If there is none,
/// the first assignment does.
fn mark_declarations(bindings: &mut [Binding], namesakes: &[BindingId], has_items: bool) {
    for &id in namesakes {
        let binding = &mut bindings[id];
        binding.declares = match binding.source {
            Source::Import(_) => false,
            Source::Function(_) | Source::Class(_) => true,
            _ => has_items && binding.route == BindingRoute::Direct,
        };
    }
    let mut own = namesakes.iter().filter(|&&id| !bindings[id].is_import());
    let first = own
        .next()
        .filter(|_| !has_items || namesakes.iter().all(|&id| !bindings[id].declares));
    if let Some(&first) = first {
        bindings[first].declares = true;
    }
}
