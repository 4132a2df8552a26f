//! All that is known of one text with no other file.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::flow::{Flow, FlowId};
use crate::model::{Interned, Item, ItemId, Problem, ReferenceRole, Span};

pub type BindingId = usize;
pub type ClassId = usize;
pub type ExprId = usize;
pub type FunctionId = usize;
pub type ScopeId = usize;

pub const MODULE_SCOPE: ScopeId = 0;
/// The first item has no text, and declares the module.
pub const MODULE_ITEM: ItemId = 0;

#[derive(Default)]
pub struct Facts {
    pub statements: Vec<Statement>,
    pub scopes: Vec<Scope>,
    /// Sorted by item.
    pub bindings: Vec<Binding>,
    pub expressions: Vec<Expr>,
    pub functions: Vec<Function>,
    pub classes: Vec<Class>,
    pub flow: Flow,
    /// Sorted by item, and then by offset.
    pub uses: Vec<Use>,
    pub imports: Vec<ImportedPath>,
    /// The modules of `from x import *`.
    pub stars: Vec<ExprId>,
    pub exports: Exports,
    /// The original word and the new one of each `import ... as`.
    pub aliases: Vec<(Interned, Interned)>,
    /// The strings that could be names.
    pub strings: FxHashSet<Interned>,
    /// The attributes that `hasattr` or `getattr` asks about.
    pub probed: FxHashSet<Interned>,
    /// The object and the word of each attribute that is set, by `=` or by `setattr`.
    pub stores: Vec<(ExprId, Interned)>,
    /// It may make globals whose names are not written, as through `globals()`.
    pub is_dynamic: bool,
    /// Each with what the parser says.
    pub problems: Vec<(Problem, String)>,
}

/// A statement outside functions, or the head of a clause such as `else:`.
pub struct Statement {
    pub item: Item,
    pub scope: ScopeId,
    /// How many clauses of its module or class it stands in.
    pub depth: usize,
    pub is_import: bool,
}

/// What `__all__` says.
#[derive(Default)]
pub enum Exports {
    #[default]
    Unstated,
    Listed(FxHashSet<Interned>),
    /// These, and whatever is computed.
    Partial(FxHashSet<Interned>),
}

pub struct Scope {
    pub kind: ScopeKind,
    pub parent: Option<ScopeId>,
    /// Of a class, also the attributes that its methods set.
    pub names: FxHashMap<Interned, SmallVec<[BindingId; 2]>>,
    /// The names that it declares `global`.
    pub globals: Vec<Interned>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScopeKind {
    Module,
    Class(ClassId),
    Function(FunctionId),
    Lambda,
    Comprehension,
    TypeParameters,
}

/// One place that gives a name a meaning.
pub struct Binding {
    pub word: Interned,
    pub at: u32,
    pub scope: ScopeId,
    pub item: ItemId,
    pub source: Source,
    pub annotation: Option<ExprId>,
    /// The whole statement or parameter, and its body or value.
    pub span: Span,
    pub value: Span,
    pub route: BindingRoute,
    /// False for an import, and for an assignment to what is declared elsewhere.
    pub declares: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Assigned(ExprId),
    /// `x: int`
    Annotated,
    Import(ExprId),
    Function(FunctionId),
    Class(ClassId),
    /// `None` in a lambda.
    Parameter(Option<FunctionId>),
    /// With its bound.
    TypeParameter(Option<ExprId>),
    /// `type X = ...`
    TypeAlias(ExprId),
}

/// How a binding gets into its scope.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BindingRoute {
    Direct,
    /// `self.x = ...`
    Receiver,
    /// By `global` or `nonlocal`.
    InnerScope,
}

/// An expression, as far as it bears on what names mean.
pub enum Expr {
    Name(NameExpr),
    /// Also the `b` of `from a import b`. It has a `subject` if it is a chain of names.
    Attribute {
        object: ExprId,
        word: Interned,
        subject: Option<(Interned, FlowId)>,
    },
    /// The first part of an absolute import.
    TopModule(Interned),
    /// What so many dots mean in an import. With none, it is the module itself.
    Package(usize),
    Submodule(ExprId, Interned),
    Call(ExprId, Box<[Argument]>),
    Subscript(ExprId, ExprId),
    Slice,
    Tuple(Box<[ExprId]>),
    /// A list, a set or a generator of these.
    Items(Box<[ExprId]>),
    /// Its keys and its values.
    Mapping(ExprId, ExprId),
    /// `a or b`, and `a if c else b`.
    Either(Box<[ExprId]>),
    /// `a | b`
    Union(ExprId, ExprId),
    Await(ExprId),
    /// What a `for` takes from it.
    Element(ExprId),
    /// What unpacking takes from it.
    Nth(ExprId, usize),
    /// What a `with` takes from it.
    Entered(ExprId),
    /// An object of that class, or of one of that tuple.
    InstanceOf(ExprId),
    None,
    Ellipsis,
    Bool(bool),
    Integer(usize),
    /// Any other constant.
    Literal,
    Unknown,
}

#[derive(Clone, Copy)]
pub struct NameExpr {
    pub word: Interned,
    pub scope: ScopeId,
    /// `None` if it may be looked up at any later time, as in an annotation.
    pub flow: Option<FlowId>,
}

#[derive(Clone, Copy)]
pub struct Argument {
    pub passing: Passing,
    pub value: ExprId,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passing {
    Position,
    Keyword(Interned),
    /// `*args`
    Positions,
    /// `**kwargs`
    Keywords,
}

pub struct Function {
    pub binding: BindingId,
    /// The class in whose body it stands.
    pub class: Option<ClassId>,
    pub parameters: Vec<Parameter>,
    pub decorators: Vec<ExprId>,
    pub returns: Option<ExprId>,
    /// What its `return` statements give.
    pub results: Vec<ExprId>,
    pub is_async: bool,
    pub is_generator: bool,
    /// What its decorator or its own warning says, if it is deprecated.
    pub deprecation: Option<String>,
}

#[derive(Clone, Copy)]
pub struct Parameter {
    pub binding: BindingId,
    pub kind: ParameterKind,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ParameterKind {
    PositionalOnly,
    Ordinary,
    KeywordOnly,
    /// `*args`
    Positions,
    /// `**kwargs`
    Keywords,
}

pub struct Class {
    pub binding: BindingId,
    pub scope: ScopeId,
    pub bases: Vec<ExprId>,
    pub metaclass: Option<ExprId>,
    pub decorators: Vec<ExprId>,
    pub type_parameters: Vec<BindingId>,
    pub slots: Vec<Interned>,
    /// It may make attributes whose names are not written, as through `setattr`.
    pub is_dynamic: bool,
    pub deprecation: Option<String>,
}

/// One word that refers to something.
pub struct Use {
    pub word: Interned,
    pub at: u32,
    pub item: ItemId,
    pub what: Used,
    pub role: ReferenceRole,
    /// The call whose callee it is.
    pub call: Option<ExprId>,
    pub guards: Guards,
}

#[derive(Clone, Copy)]
pub enum Used {
    Expression(ExprId),
    /// The keyword of an argument of this call.
    Keyword(ExprId),
}

bitflags::bitflags! {
    /// What the code around a use is prepared for.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub struct Guards: u8 {
        const IMPORT_ERROR = 1;
        const NAME_ERROR = 1 << 1;
        const ATTRIBUTE_ERROR = 1 << 2;
        const TYPE_ERROR = 1 << 3;
        /// It stands under a test of Python's version, or in a `try` that may serve as one.
        const VERSION = 1 << 4;
    }
}

/// One name of an import statement.
pub struct ImportedPath {
    /// `.core.Group` for `from .core import Group`.
    pub path: String,
    pub at: u32,
    pub expression: ExprId,
}

impl Facts {
    pub fn named(&self, scope: ScopeId, word: Interned) -> &[BindingId] {
        let names = self.scopes.get(scope).map(|scope| &scope.names);
        names
            .and_then(|names| names.get(&word))
            .map_or(&[], |found| found)
    }

    /// The names that the module binds, imports included.
    pub fn module_words(&self) -> impl Iterator<Item = Interned> {
        self.scopes[MODULE_SCOPE].names.keys().copied()
    }

    /// A scope, and then those around it.
    pub fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&inner| self.scopes[inner].parent)
    }

    /// The function or class that a scope is the body of.
    pub fn owner(&self, scope: ScopeId) -> Option<BindingId> {
        match self.scopes[scope].kind {
            ScopeKind::Class(class) => Some(self.classes[class].binding),
            ScopeKind::Function(function) => Some(self.functions[function].binding),
            _ => None,
        }
    }

    /// The class whose member a binding is.
    pub fn class_of(&self, binding: BindingId) -> Option<ClassId> {
        match self.scopes[self.bindings[binding].scope].kind {
            ScopeKind::Class(class) => Some(class),
            _ => None,
        }
    }

    /// True unless other modules can name what the scope holds.
    pub fn is_local(&self, scope: ScopeId) -> bool {
        match self.scopes[scope].kind {
            ScopeKind::Module => false,
            ScopeKind::Class(class) => {
                self.is_local(self.bindings[self.classes[class].binding].scope)
            }
            _ => true,
        }
    }

    /// The words of the functions and classes around a binding, and its own.
    pub fn path(&self, binding: BindingId) -> Vec<Interned> {
        let Binding { word, scope, .. } = self.bindings[binding];
        let owners = self.outwards(scope).filter_map(|scope| self.owner(scope));
        let mut words: Vec<_> = owners.map(|owner| self.bindings[owner].word).collect();
        words.reverse();
        words.push(word);
        words
    }

    /// The binding that declares what this one binds, if any does.
    pub fn declaration(&self, binding: BindingId) -> BindingId {
        let Binding { word, scope, .. } = self.bindings[binding];
        let mut namesakes = [binding]
            .into_iter()
            .chain(self.named(scope, word).iter().copied());
        namesakes
            .find(|&other| self.bindings[other].declares)
            .unwrap_or(binding)
    }

    pub fn bindings_in(&self, item: ItemId) -> Range<BindingId> {
        self.bindings.partition_point(|one| one.item < item)
            ..self.bindings.partition_point(|one| one.item <= item)
    }

    pub fn uses_in(&self, item: ItemId) -> &[Use] {
        &self.uses[self.uses.partition_point(|one| one.item < item)
            ..self.uses.partition_point(|one| one.item <= item)]
    }

    /// The word that an expression ends in, or that it calls or subscripts.
    pub fn last_word(&self, expression: ExprId) -> Option<Interned> {
        match self.expressions[expression] {
            Expr::Name(NameExpr { word, .. })
            | Expr::Attribute { word, .. }
            | Expr::TopModule(word)
            | Expr::Submodule(_, word) => Some(word),
            Expr::Call(inner, _) | Expr::Subscript(inner, _) => self.last_word(inner),
            _ => None,
        }
    }

    /// The arguments of a call. Anything else has none.
    pub fn arguments(&self, call: ExprId) -> &[Argument] {
        match &self.expressions[call] {
            Expr::Call(_, arguments) => arguments,
            _ => &[],
        }
    }

    pub fn keyword(&self, call: ExprId, word: &str) -> Option<ExprId> {
        let is_it = |one: &&Argument| matches!(one.passing, Passing::Keyword(own) if own == word);
        Some(self.arguments(call).iter().find(is_it)?.value)
    }

    /// The value of an argument such as `init=False`.
    pub fn flag(&self, call: ExprId, word: &str) -> Option<bool> {
        match self.expressions[self.keyword(call, word)?] {
            Expr::Bool(value) => Some(value),
            _ => None,
        }
    }

    /// The elements of a tuple, or else the expression itself.
    pub fn elements(&self, expression: ExprId) -> Vec<ExprId> {
        match &self.expressions[expression] {
            Expr::Tuple(elements) => elements.to_vec(),
            _ => vec![expression],
        }
    }

    pub fn add(&mut self, expression: Expr) -> ExprId {
        self.expressions.push(expression);
        self.expressions.len() - 1
    }

    /// Adds the uses of a string such as `pkg.mod:Class.method`, which starts at an offset.
    pub fn add_dotted(&mut self, text: &str, mut at: u32, item: ItemId, guards: Guards) {
        if !text.split(['.', ':']).all(is_identifier) {
            return;
        }
        let mut object = None;
        for part in text.split(['.', ':']) {
            let word = Interned::new(part);
            let expression = self.add(match object {
                None => Expr::TopModule(word),
                Some(object) => Expr::Attribute {
                    object,
                    word,
                    subject: None,
                },
            });
            self.uses.push(Use {
                word,
                at,
                item,
                what: Used::Expression(expression),
                role: ReferenceRole::Read,
                call: None,
                guards,
            });
            object = Some(expression);
            at += part.len() as u32 + 1;
        }
    }
}

impl Exports {
    pub fn lists(&self, word: Interned) -> bool {
        matches!(self, Exports::Listed(words) | Exports::Partial(words) if words.contains(&word))
    }

    /// True if `import *` takes the word, or may.
    pub fn allows(&self, word: Interned) -> bool {
        self.lists(word) || !(matches!(self, Exports::Listed(_)) || word.starts_with('_'))
    }
}

impl Binding {
    pub fn is_import(&self) -> bool {
        matches!(self.source, Source::Import(_))
    }
}

impl ParameterKind {
    pub fn takes_position(self) -> bool {
        matches!(self, Self::PositionalOnly | Self::Ordinary)
    }

    pub fn takes_keyword(self) -> bool {
        matches!(self, Self::Ordinary | Self::KeywordOnly)
    }
}

pub fn is_identifier(text: &str) -> bool {
    let is_part = |letter: char| letter == '_' || letter.is_alphanumeric();
    text.starts_with(|first: char| !first.is_numeric()) && text.chars().all(is_part)
}

/// True for a name such as `__len__`.
pub fn is_special(word: &str) -> bool {
    word.starts_with("__") && word.ends_with("__")
}
