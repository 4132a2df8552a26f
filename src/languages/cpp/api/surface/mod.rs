//! What the headers of one snapshot offer, in terms that another snapshot's can be compared with.

mod binary;
mod declared;
mod deprecation;
mod gather;
mod head;
mod marks;
mod pool;
mod privacy;
mod reader;
mod selection;
mod special;

pub use declared::{BaseClass, CONSTRUCTOR, Declared, OVERLOADING, Parameter, Scope, Type};
pub use gather::read;
pub use special::Special;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::languages::cpp::syntax::{Access, Traits};
use crate::model::{Interned, Kind, SymbolId};

pub type Members = FxHashMap<Interned, Vec<Declared>>;

#[derive(Default)]
pub struct Surface {
    /// Private declarations too: a public one may have become one, or inherit from one.
    scopes: FxHashMap<Scope, Members>,
    pub namespaces: FxHashSet<Scope>,
    /// For each class with bases, the scopes of the public and protected ones.
    bases: FxHashMap<Scope, Vec<Scope>>,
    /// The same with the other bases too.
    all_bases: FxHashMap<Scope, Vec<Scope>>,
    /// The functions that some header defines.
    pub defined: FxHashSet<SymbolId>,
    /// What those name. Their code is compiled into users' programs.
    pub words_in_bodies: FxHashSet<Interned>,
    /// The enums whose enumerators can be named without them, by the scope around.
    open_enums: FxHashMap<Scope, Vec<Scope>>,
}

impl Surface {
    pub fn all(&self) -> impl Iterator<Item = &Declared> {
        self.scopes.values().flat_map(Members::values).flatten()
    }

    fn all_mut(&mut self) -> impl Iterator<Item = &mut Declared> {
        self.scopes
            .values_mut()
            .flat_map(Members::values_mut)
            .flatten()
    }

    /// Users reach the members of a private class through a public alias of it, and what an internal
    /// header adds to a public namespace.
    fn expose_what_is_reached(&mut self) {
        let exposed = self
            .all()
            .filter(|declared| declared.is_exposed && declared.in_namespace);
        let public: FxHashSet<Scope> = exposed
            .map(|declared| declared.scope)
            .filter(|scope| !scope.is_empty())
            .collect();
        let mut pending = Vec::new();
        for declared in self.all_mut() {
            if declared.is_internal && declared.in_namespace && public.contains(&declared.scope) {
                declared.is_exposed = true;
                pending.extend(declared.body);
            }
            let is_alias = declared.kind == Kind::Alias
                && declared.is_offered()
                && !declared.is(Traits::USING);
            pending.extend(declared.targets.iter().filter(|_| is_alias));
        }
        let mut seen = FxHashSet::default();
        while let Some(scope) = pending.pop() {
            let members = self.scopes.get_mut(&scope).filter(|_| seen.insert(scope));
            for member in members.into_iter().flat_map(Members::values_mut).flatten() {
                member.is_exposed |= !member.has_private_name && !member.takes_private_type;
                pending.extend(member.body.filter(|_| member.is_offered()));
            }
        }
    }

    fn add(&mut self, declared: Declared) {
        self.namespaces
            .extend(declared.in_namespace.then_some(declared.scope));
        if let Some(body) = declared.body {
            for base in declared
                .bases
                .iter()
                .filter(|base| base.access != Access::Private)
            {
                self.bases.entry(body).or_default().extend(&base.scopes);
            }
            let all = declared.bases.iter().flat_map(|base| &base.scopes);
            self.all_bases.entry(body).or_default().extend(all);
            if declared.is_enum() && !declared.is(Traits::SCOPED) {
                self.open_enums
                    .entry(declared.scope)
                    .or_default()
                    .push(body);
            }
        }
        let namesakes = self
            .scopes
            .entry(declared.scope)
            .or_default()
            .entry(declared.word)
            .or_default();
        match namesakes
            .iter_mut()
            .find(|earlier| earlier.is_repeated_by(&declared))
        {
            Some(earlier) => earlier.absorb(declared),
            None => {
                namesakes.reserve_exact(1);
                namesakes.push(declared);
            }
        }
    }

    pub fn members(&self, scope: Scope) -> impl Iterator<Item = &Declared> {
        self.scopes
            .get(&scope)
            .into_iter()
            .flat_map(Members::values)
            .flatten()
    }

    pub fn named(&self, scope: Scope, word: Interned) -> &[Declared] {
        self.scopes
            .get(&scope)
            .and_then(|members| members.get(&word))
            .map_or(&[], Vec::as_slice)
    }

    /// The enumerators that can be named as if they stood in a scope.
    pub fn enumerators(&self, scope: Scope, word: Interned) -> impl Iterator<Item = &Declared> {
        self.open_enums
            .get(&scope)
            .into_iter()
            .flatten()
            .flat_map(move |&inner| self.named(inner, word))
    }

    /// The macros and enumerators that a bare word names.
    pub fn global_constants(&self, word: Interned) -> impl Iterator<Item = &Declared> {
        let global = Scope::default();
        let macros = self
            .named(global, word)
            .iter()
            .filter(|one| one.kind == Kind::Macro);
        macros.chain(self.enumerators(global, word))
    }

    /// The bases of a class that users can reach, direct or not, nearest first.
    pub fn ancestors(&self, class: Scope) -> Vec<Scope> {
        let mut found = vec![class];
        let mut next = 0;
        while let Some(scope) = found.get(next) {
            for base in self.bases.get(scope).into_iter().flatten() {
                if !found.contains(base) {
                    found.push(*base);
                }
            }
            next += 1;
        }
        found.split_off(1)
    }

    pub fn direct_bases(&self, class: Scope) -> &[Scope] {
        self.all_bases.get(&class).map_or(&[], Vec::as_slice)
    }

    /// The public members of a type, with theirs, in the order of the header.
    pub fn members_of<'s>(&'s self, declared: &'s Declared) -> Vec<&'s Declared> {
        let members = declared
            .body
            .into_iter()
            .flat_map(|body| self.members(body));
        let own = members.filter(|member| member.is_offered() && member.file == declared.file);
        let mut all: Vec<_> = own
            .flat_map(|member| [vec![member], self.members_of(member)].concat())
            .collect();
        all.sort_by_key(|member| (&member.version.site, &member.name));
        all
    }
}
