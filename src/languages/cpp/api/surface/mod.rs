//! What the headers of one snapshot offer, in terms that another snapshot's can be compared with.

mod deprecation;
mod head;
mod marks;
mod reader;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::headers::Header;
use crate::languages::cpp::preprocess::CppProgram;
use crate::languages::cpp::syntax::{Access, Traits};
use crate::languages::public_api::ApiOptions;
use crate::model::{ApiVersion, FileId, Interned, Kind};

/// The words under which constructors and destructors are filed, whatever their class is called.
pub const CONSTRUCTOR: &str = "(constructor)";
const DESTRUCTOR: &str = "(destructor)";

/// What tells apart two overloads with the same parameters.
pub const OVERLOADING: Traits = Traits::CONST
    .union(Traits::LVALUE)
    .union(Traits::RVALUE)
    .union(Traits::VARIADIC);

/// A namespace's name, or a class's with the arguments of any specialisations in it.
pub type Scope = Interned;

pub type Members = FxHashMap<Interned, Vec<Declared>>;

#[derive(Default)]
pub struct Surface {
    /// Private declarations too: a public one may have become one, or inherit from one.
    scopes: FxHashMap<Scope, Members>,
    pub namespaces: FxHashSet<Scope>,
    /// For each class with bases, the scopes of the public ones.
    bases: FxHashMap<Scope, Vec<Scope>>,
    /// The enums whose enumerators can be named without them, by the scope around.
    open_enums: FxHashMap<Scope, Vec<Scope>>,
}

pub struct Declared {
    pub name: String,
    pub scope: Scope,
    pub word: Interned,
    pub kind: Kind,
    pub traits: Traits,
    pub is_noexcept: bool,
    pub access: Access,
    /// Its header, its name and all that is around it are public. Its own access may not be.
    pub is_exposed: bool,
    pub in_namespace: bool,
    pub is_qualified: bool,
    pub file: FileId,
    pub version: ApiVersion,
    pub generator: Option<Interned>,
    /// What its deprecation says, which may be nothing.
    pub deprecation: Option<String>,
    /// The declared type, a function's return type, or an alias's target.
    pub ty: Type,
    /// How a bit-field's width is written.
    pub width: Option<Interned>,
    /// A hash of its initialiser or replacement text.
    pub value: Option<u64>,
    pub parameters: Option<Vec<Parameter>>,
    pub template: Option<Vec<Parameter>>,
    /// The arguments of a specialisation.
    pub specialises: Option<Interned>,
    pub bases: Vec<BaseClass>,
    /// The scope of the members in its own braces.
    pub body: Option<Scope>,
    /// The classes that an alias stands for, or the scopes from which a using-declaration takes its
    /// name.
    pub targets: Vec<Scope>,
}

/// Both spellings have a space between their parts.
#[derive(Clone, Copy, Default)]
pub struct Type {
    pub written: Interned,
    /// See `Resolver::spelling`.
    pub meant: Option<Interned>,
}

pub struct Parameter {
    /// As it is written, without its default.
    pub shown: Interned,
    pub ty: Type,
    pub default: Option<Interned>,
    pub is_pack: bool,
}

pub struct BaseClass {
    pub shown: Interned,
    pub ty: Type,
    pub access: Access,
    /// Users cannot name it, so only the members that it brings matter.
    pub is_private_type: bool,
    /// Empty if it is outside the snapshot.
    pub scopes: Vec<Scope>,
}

impl Surface {
    /// With `words`, only types and the declarations of those words are read.
    pub fn read(
        program: &CppProgram,
        headers: &[Header],
        options: &ApiOptions,
        words: Option<&FxHashSet<Interned>>,
    ) -> Surface {
        let read = |&header: &Header| reader::read(program, header, options, words);
        let mut surface = Surface::default();
        for batch in headers.chunks(256) {
            let found: Vec<Vec<Declared>> = batch.par_iter().with_max_len(1).map(read).collect();
            for declared in found.into_iter().flatten() {
                surface.add(declared);
            }
        }
        surface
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

    /// How many public members a type has, with theirs.
    pub fn size_of(&self, declared: &Declared) -> usize {
        let members = declared
            .body
            .into_iter()
            .flat_map(|body| self.members(body));
        let own = members.filter(|member| member.is_offered() && member.file == declared.file);
        own.map(|member| 1 + self.size_of(member)).sum()
    }
}

impl Declared {
    pub fn is(&self, traits: Traits) -> bool {
        self.traits.intersects(traits)
    }

    /// True if users may rely on it. A forward declaration offers nothing.
    pub fn is_offered(&self) -> bool {
        self.is_exposed && self.is_usable() && !self.is_forward()
    }

    pub fn is_usable(&self) -> bool {
        self.access != Access::Private && !self.is(Traits::DELETED)
    }

    pub fn is_forward(&self) -> bool {
        self.kind.is_tag() && self.body.is_none()
    }

    pub fn is_virtual(&self) -> bool {
        self.is(Traits::VIRTUAL | Traits::OVERRIDE | Traits::PURE)
    }

    pub fn parameters(&self) -> &[Parameter] {
        self.parameters.as_deref().unwrap_or_default()
    }

    pub fn is_enum(&self) -> bool {
        self.kind == Kind::Enum || (self.body.is_some() && self.ty.written.starts_with("enum"))
    }

    /// True if a later declaration in the same header is of the same function or class.
    fn is_repeated_by(&self, later: &Declared) -> bool {
        let qualifiers = OVERLOADING | Traits::DELETED;
        let types = |declared: &Declared| {
            declared
                .parameters()
                .iter()
                .map(|own| own.ty.written)
                .collect::<Vec<_>>()
        };
        let is_same_function = || {
            self.kind.is_function()
                && self.traits & qualifiers == later.traits & qualifiers
                && (self.ty.written, self.access) == (later.ty.written, later.access)
                && self.template.is_some() == later.template.is_some()
                && types(self) == types(later)
        };
        (self.file, self.kind.family(), self.specialises)
            == (later.file, later.kind.family(), later.specialises)
            && (self.is_forward() || later.is_forward() || is_same_function())
    }

    /// Defaults and attributes add up over the declarations of one symbol.
    fn absorb(&mut self, mut other: Declared) {
        if self.is_forward() && !other.is_forward() {
            std::mem::swap(self, &mut other);
        }
        self.deprecation = self.deprecation.take().or(other.deprecation);
        for (own, theirs) in [
            (&mut self.parameters, other.parameters),
            (&mut self.template, other.template),
        ] {
            let both = own.iter_mut().flatten().zip(theirs.into_iter().flatten());
            for (own, theirs) in both {
                own.default = own.default.or(theirs.default);
            }
        }
    }
}
