//! What parsing one item yields: its declarations, its scopes, and the names that it uses.
//!
//! Types and expressions are both [`Term`]s. C++ cannot tell them apart without knowing what the
//! names mean, so that is left to the resolver.

mod decl;
mod term;

pub use decl::{Decl, Traits};
pub use term::{Action, ActionKind, Base, Handling, NameUse, Term, Wants};

use std::sync::OnceLock;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

use crate::languages::cpp::names::join;
use crate::model::{Extent, Interned, Problem, Span};

pub type DeclId = u32;
pub type TermId = u32;
pub type ScopeId = u32;

/// The scope in which an item itself stands.
pub const ROOT_SCOPE: ScopeId = 0;

#[derive(Debug, Serialize, Deserialize)]
pub struct Syntax {
    pub decls: Vec<Decl>,
    pub terms: Vec<Term>,
    pub scopes: Vec<Scope>,
    pub actions: Vec<Action>,
    pub problem: Option<Problem>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Scope {
    pub parent: Option<ScopeId>,
    pub kind: ScopeKind,
    pub span: Span,
    pub decls: Vec<DeclId>,
    /// The same, sorted by name, once a long list has been searched.
    #[serde(skip)]
    by_name: OnceLock<Vec<DeclId>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ScopeKind {
    Block,
    Template,
    Function(DeclId),
    /// The members of a class or enum.
    Members(DeclId),
    /// After the name in `void A::f()`, where lookup goes on in `A`.
    Qualified(TermId),
}

impl Syntax {
    pub fn new(span: Span) -> Syntax {
        let root = Scope {
            parent: None,
            kind: ScopeKind::Block,
            span,
            decls: Vec::new(),
            by_name: OnceLock::new(),
        };
        Syntax {
            decls: Vec::new(),
            terms: Vec::new(),
            scopes: vec![root],
            actions: Vec::new(),
            problem: None,
        }
    }

    pub fn decl(&self, id: DeclId) -> &Decl {
        &self.decls[id as usize]
    }

    pub fn term(&self, id: TermId) -> &Term {
        &self.terms[id as usize]
    }

    pub fn scope(&self, id: ScopeId) -> &Scope {
        &self.scopes[id as usize]
    }

    pub fn name(&self, id: TermId) -> Option<&NameUse> {
        match self.term(id) {
            Term::Name(name) => Some(name),
            _ => None,
        }
    }

    pub fn names(&self) -> impl Iterator<Item = (TermId, &NameUse)> {
        (0..self.terms.len() as TermId).filter_map(|id| Some((id, self.name(id)?)))
    }

    /// The terms that a term is written with.
    pub fn operands(&self, id: TermId) -> SmallVec<[TermId; 4]> {
        match *self.term(id) {
            Term::Name(ref name) => {
                let before = match name.base {
                    Base::Qualified(term) | Base::Dot(term) | Base::Arrow(term) => Some(term),
                    _ => None,
                };
                let arguments = name.template_arguments.iter().flatten().copied();
                before.into_iter().chain(arguments).collect()
            }
            Term::Const(inner)
            | Term::Pointer(inner)
            | Term::Array(inner)
            | Term::Reference { to: inner, .. }
            | Term::TypeOf(inner)
            | Term::Pack(inner)
            | Term::Make(inner) => smallvec![inner],
            Term::Function {
                returns,
                parameters,
            } => {
                let declared = parameters.iter().flat_map(|&list| &self.scope(list).decls);
                let types = declared.filter_map(|&id| self.decl(id).ty);
                types.chain([returns]).collect()
            }
            Term::Call {
                callee,
                ref arguments,
            } => [callee].iter().chain(arguments).copied().collect(),
            Term::Operator { left, right, .. } => [left].into_iter().chain(right).collect(),
            Term::Either {
                condition,
                then,
                otherwise,
            } => smallvec![condition, then, otherwise],
            Term::List(ref entries) => entries.iter().copied().collect(),
            _ => SmallVec::new(),
        }
    }

    /// The names in a term and in its operands, at any depth.
    pub fn names_in(&self, id: TermId) -> impl Iterator<Item = (TermId, &NameUse)> {
        // Terms share their operands, so a few can stand for a huge tree.
        const MOST_TERMS: usize = 512;
        let mut pending: SmallVec<[TermId; 8]> = smallvec![id];
        let terms = std::iter::from_fn(move || {
            let term = pending.pop()?;
            pending.extend(self.operands(term));
            Some(term)
        });
        terms
            .take(MOST_TERMS)
            .filter_map(|term| Some((term, self.name(term)?)))
    }

    /// A type without its `const`, pointers, references and array bounds.
    pub fn core_of(&self, mut ty: TermId) -> TermId {
        while let Term::Const(inner)
        | Term::Pointer(inner)
        | Term::Array(inner)
        | Term::Reference { to: inner, .. } = *self.term(ty)
        {
            ty = inner;
        }
        ty
    }

    /// The `a` of `a.b[1].c`.
    pub fn start_of_path(&self, mut path: TermId) -> TermId {
        loop {
            path = match *self.term(path) {
                Term::Name(NameUse {
                    base: Base::Dot(object),
                    ..
                }) => object,
                Term::Operator { symbol, left, .. } if symbol == "[]" => left,
                _ => return path,
            };
        }
    }

    /// A name with the qualifiers that are written before it.
    pub fn with_qualifiers(&self, name: &NameUse) -> String {
        let parts = std::iter::successors(Some(name), |name| match name.base {
            Base::Qualified(outer) => self.name(outer),
            _ => None,
        });
        parts.fold(String::new(), |inner, name| join(&name.word, &inner))
    }

    /// True for the second `Base` of `Base::Base`, which names the constructors of the first.
    pub fn repeats_qualifier(&self, id: TermId) -> bool {
        self.name(id).is_some_and(|name| match name.base {
            Base::Qualified(scope) => self
                .name(scope)
                .is_some_and(|outer| outer.word == name.word),
            _ => false,
        })
    }

    /// What a scope declares under a name.
    pub fn declared<'s>(
        &'s self,
        scope: &'s Scope,
        name: Interned,
    ) -> impl Iterator<Item = DeclId> + 's {
        const SHORT: usize = 32;
        let key = |&id: &DeclId| self.decl(id).name.precomputed_hash();
        let among = if scope.decls.len() <= SHORT {
            &scope.decls[..]
        } else {
            let sorted = scope
                .by_name
                .get_or_init(|| scope.decls.iter().copied().sorted_by_key(key).collect());
            let start = sorted.partition_point(|id| key(id) < name.precomputed_hash());
            &sorted[start..sorted.partition_point(|id| key(id) <= name.precomputed_hash())]
        };
        among
            .iter()
            .copied()
            .filter(move |&id| self.decl(id).name == name)
    }

    /// A scope and those around it, innermost first.
    pub fn scopes_from(&self, id: ScopeId) -> impl Iterator<Item = (ScopeId, &Scope)> {
        std::iter::successors(Some(id), |&id| self.scope(id).parent).map(|id| (id, self.scope(id)))
    }

    /// Without the spare room, which for a short declaration is most of it.
    pub(super) fn shrunk(mut self) -> Syntax {
        self.decls.shrink_to_fit();
        self.terms.shrink_to_fit();
        self.scopes.shrink_to_fit();
        self
    }

    /// The parse of the same item, had it started at another offset.
    pub fn moved_to(mut self, start: u32) -> Syntax {
        let distance = start.wrapping_sub(self.scope(ROOT_SCOPE).span.start);
        let shift = |at: &mut u32| *at = at.wrapping_add(distance);
        // The default span stands for "none", wherever the item is.
        let shift_span = |span: &mut Span| {
            if *span != Span::default() {
                shift(&mut span.start);
                shift(&mut span.end);
            }
        };
        for Decl {
            at,
            extent: Extent { own, name, value },
            ..
        } in &mut self.decls
        {
            shift(at);
            [own, name, value].into_iter().for_each(shift_span);
        }
        for term in &mut self.terms {
            if let Term::Name(NameUse { at, .. }) | Term::Operator { at, .. } = term {
                shift(at);
            }
        }
        for scope in &mut self.scopes {
            shift_span(&mut scope.span);
        }
        for action in &mut self.actions {
            shift(&mut action.at);
        }
        if let Some(problem) = &mut self.problem {
            shift(&mut problem.at);
        }
        self
    }

    pub(super) fn add_term(&mut self, term: Term) -> TermId {
        self.terms.push(term);
        self.terms.len() as TermId - 1
    }

    pub(super) fn add_decl(&mut self, decl: Decl) -> DeclId {
        let id = self.decls.len() as DeclId;
        self.scopes[decl.scope as usize].decls.push(id);
        self.decls.push(decl);
        id
    }

    pub(super) fn add_scope(&mut self, parent: ScopeId, kind: ScopeKind, span: Span) -> ScopeId {
        self.scopes.push(Scope {
            parent: Some(parent),
            kind,
            span,
            decls: Vec::new(),
            by_name: OnceLock::new(),
        });
        self.scopes.len() as ScopeId - 1
    }

    pub(super) fn decl_mut(&mut self, id: DeclId) -> &mut Decl {
        &mut self.decls[id as usize]
    }

    pub(super) fn name_mut(&mut self, id: TermId) -> Option<&mut NameUse> {
        match &mut self.terms[id as usize] {
            Term::Name(name) => Some(name),
            _ => None,
        }
    }
}
