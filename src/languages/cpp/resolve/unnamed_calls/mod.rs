//! The calls that spell no name: those of constructors, destructors and operators.

mod objects;
mod operators;

use rustc_hash::FxHashSet;

use super::Resolver;
use super::entity::{Entity, Unit};
use super::found::{Hit, Hits};
use super::types::{Truth, Ty};
use crate::languages::cpp::syntax::Term;
use crate::model::Interned;

pub struct UnnamedCall<'a> {
    /// Its offset in its file.
    pub at: u32,
    /// The function, or the candidates. All have one word.
    pub functions: Vec<Entity<'a>>,
    /// False too if the call may come later and elsewhere, as a destructor's does after `new`.
    pub is_sure: bool,
}

struct Finder<'r, 'a> {
    resolver: &'r Resolver<'a>,
    unit: Unit<'a>,
    is_wanted: &'r dyn Fn(Interned) -> bool,
    /// The classes whose parts were made or destroyed for the object in hand, and whether surely.
    met: FxHashSet<(u64, bool)>,
    /// How deep in that object the work is.
    nesting: usize,
    calls: Vec<UnnamedCall<'a>>,
}

impl<'a> Resolver<'a> {
    /// Those of the functions whose words are wanted.
    pub fn unnamed_calls(
        &self,
        unit: Unit<'a>,
        is_wanted: &dyn Fn(Interned) -> bool,
    ) -> Vec<UnnamedCall<'a>> {
        let mut finder = Finder {
            resolver: self,
            unit,
            is_wanted,
            met: FxHashSet::default(),
            nesting: 0,
            calls: Vec::new(),
        };
        if !unit.item.part.is_c && !unit.is_macro() {
            finder.objects();
            for term in &unit.syntax.terms {
                match *term {
                    Term::Operator {
                        symbol,
                        at,
                        left,
                        right,
                    } => finder.operator(symbol, at, left, right),
                    Term::Name(ref name) => finder.arrow(name),
                    Term::Call {
                        callee,
                        ref arguments,
                    } => finder.call_of_object(callee, arguments),
                    _ => {}
                }
            }
        }
        finder.calls
    }
}

impl<'a> Finder<'_, 'a> {
    /// The best of those functions that may take some arguments.
    fn fitting(&self, functions: &[Hit<'a>], arguments: &[Ty<'a>], object: Ty<'a>) -> Hits<'a> {
        let resolver = self.resolver;
        let fit = |to, from| resolver.fit(to, from);
        let mut functions = resolver.distinct(functions);
        functions.retain(|&mut function| resolver.takes(function, arguments, fit) != Truth::No);
        resolver.best(functions, &[], arguments, object)
    }

    fn add(&mut self, at: u32, functions: &[Hit<'a>], is_sure: bool) {
        let own = functions.iter().map(|function| function.entity);
        let own: Vec<Entity> = own.filter(|function| !function.is_builtin()).collect();
        if own
            .first()
            .is_some_and(|first| (self.is_wanted)(first.decl().name))
        {
            self.calls.push(UnnamedCall {
                at: self.unit.item.part.file_offset(at),
                is_sure: is_sure && functions.len() == 1,
                functions: own,
            });
        }
    }
}
