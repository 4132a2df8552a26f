//! The constructors and destructors of the objects that code makes.

use std::cell::LazyCell;

use super::Finder;
use crate::languages::cpp::known::KNOWN;
use crate::languages::cpp::resolve::entity::Entity;
use crate::languages::cpp::resolve::found::Hit;
use crate::languages::cpp::resolve::parents::Parent;
use crate::languages::cpp::resolve::types::{Instance, Truth, Ty};
use crate::languages::cpp::syntax::{ActionKind, NameUse, Term, TermId, Traits, Wants};
use crate::model::{Interned, Kind};

/// Parts of parts are followed so deep.
const MOST_NESTING: usize = 12;

impl<'a> Finder<'_, 'a> {
    pub(super) fn objects(&mut self) {
        let (resolver, unit) = (self.resolver, self.unit);
        // These types have an object already, so they make no temporary.
        let mut told = Vec::new();
        for entity in unit.entities().filter(|&entity| resolver.defines(entity)) {
            match resolver.kind(entity) {
                Kind::Variable => {
                    told.extend(entity.decl().ty);
                    self.variable(entity);
                }
                Kind::Constructor | Kind::Destructor => self.special_member(entity),
                _ if entity.decl().is(Traits::MACRO_HEADED) => self.fixture(entity),
                _ => {}
            }
        }
        for action in &unit.syntax.actions {
            if let ActionKind::New { ty, .. } = action.kind {
                told.push(ty);
            }
            self.action(action.at, action.kind);
        }
        told.sort_unstable();
        for (term, name) in unit.syntax.names() {
            if told.binary_search(&term).is_err() {
                self.call(term, name);
            }
        }
    }

    fn variable(&mut self, entity: Entity<'a>) {
        let (resolver, decl) = (self.resolver, entity.decl());
        let ty = resolver.declared_type(Hit { entity, env: &[] });
        if class_of(ty).is_none() {
            return;
        }
        let arguments = match &decl.parameters {
            // `T x(y);` was read as a function.
            Some(parameters) => vec![Ty::Unknown; parameters.len()],
            None => self.arguments(decl.value),
        };
        self.construct(decl.at, ty, &arguments, true);
        self.destroy(decl.at, ty, true);
    }

    /// A constructor makes the bases and fields that it does not name, and a destructor ends them all.
    fn special_member(&mut self, function: Entity<'a>) {
        let (resolver, decl) = (self.resolver, function.decl());
        let Parent::Type(entity) = resolver.parent(function) else {
            return;
        };
        let syntax = self.unit.syntax;
        let named = syntax
            .actions
            .iter()
            .filter_map(|action| match action.kind {
                ActionKind::Initialise { member, .. } => Some(syntax.name(member)?.word),
                _ => None,
            });
        let named: Vec<Interned> = named.collect();
        let is_copy = decl.is(Traits::DEFAULTED) && function.arity().0 > 0;
        if is_copy || decl.is(Traits::DELETED) || named.contains(&decl.name) {
            return;
        }
        for (word, ty) in self.parts(Hit { entity, env: &[] }) {
            if decl.name.starts_with('~') {
                self.destroy(decl.at, ty, true);
            } else if !named.contains(&word) {
                self.construct(decl.at, ty, &[], true);
            }
        }
    }

    /// `TEST_F(Fixture, Name) { }` runs in an object of the class, between its set-up and tear-down.
    fn fixture(&mut self, test: Entity<'a>) {
        let (resolver, decl) = (self.resolver, test.decl());
        let ty = resolver.this(self.unit, decl.inner, &[]).bare();
        self.construct(decl.at, ty, &[], false);
        self.destroy(decl.at, ty, false);
        for word in KNOWN
            .fixture_methods
            .iter()
            .filter(|_| class_of(ty).is_some())
        {
            let methods = resolver.member_of(ty, word.as_str().into(), Wants::Anything);
            self.add(decl.at, &resolver.distinct(methods.hits()), false);
        }
    }

    fn action(&mut self, at: u32, action: ActionKind) {
        let (resolver, unit) = (self.resolver, self.unit);
        let type_of = |term| resolver.type_of(unit, term, &[]);
        match action {
            ActionKind::New { ty, arguments } => {
                self.construct(at, type_of(ty), &self.arguments(arguments), true);
                self.destroy(at, type_of(ty), false);
            }
            ActionKind::Delete { pointer } => {
                self.destroy(at, resolver.pointee(type_of(pointer)).bare(), true);
            }
            ActionKind::Initialise { member, arguments } => {
                let ty = match resolver.lookup(unit, member, &[]).hits() {
                    [field] if field.entity.decl().kind == Kind::Field => {
                        resolver.declared_type(*field)
                    }
                    _ => type_of(member),
                };
                self.construct(at, ty, &self.arguments(Some(arguments)), true);
            }
            ActionKind::Return {
                function,
                value: Some(value),
            } => {
                let entity = unit.entity(function);
                let returned = resolver.declared_type(Hit { entity, env: &[] });
                self.convert(at, returned, || Some(type_of(value)));
            }
            _ => {}
        }
    }

    /// `T(x)`, `make_unique<T>(x)`, or a call whose arguments are converted.
    fn call(&mut self, term: TermId, name: &'a NameUse) {
        let (resolver, unit) = (self.resolver, self.unit);
        let Some(arguments) = resolver.arguments(unit, name) else {
            return;
        };
        let arguments = LazyCell::new(|| resolver.argument_types(unit, arguments, &[]));
        let is_factory = KNOWN.factories.contains(name.word.as_str());
        let made = match resolver.candidates(unit, term, &[]).hits() {
            _ if is_factory => resolver
                .template_arguments(unit, name, &[])
                .first()
                .copied(),
            [function] if function.entity.decl().kind == Kind::Function => {
                for (nth, entity) in function.entity.parameters().enumerate() {
                    let parameter = Hit {
                        entity,
                        ..*function
                    };
                    self.convert(name.at, resolver.declared_type(parameter), || {
                        arguments.get(nth).copied()
                    });
                }
                return;
            }
            _ => Some(resolver.type_of(unit, term, &[])),
        };
        if let Some(ty) = made.filter(|&ty| class_of(ty).is_some()) {
            self.construct(name.at, ty, &arguments, true);
            self.destroy(name.at, ty, !is_factory);
        }
    }

    fn convert(&mut self, at: u32, to: Ty<'a>, from: impl FnOnce() -> Option<Ty<'a>>) {
        if class_of(to.bare()).is_some_and(|class| (self.is_wanted)(class.entity.decl().name))
            && let Some(from) = from().filter(|from| from.is_known())
            && self.resolver.standard_fit(to, from).truth() == Truth::No
        {
            self.construct(at, to.bare(), &[from], true);
        }
    }

    fn construct(&mut self, at: u32, ty: Ty<'a>, arguments: &[Ty<'a>], is_sure: bool) {
        let resolver = self.resolver;
        let Some(class) = class_of(ty).filter(|class| !class.entity.is_builtin()) else {
            return;
        };
        // An object that is made from a temporary of its own class is that temporary.
        if matches!(arguments, [only] if class_of(*only).is_some_and(|own| own.hash == class.hash))
        {
            return;
        }
        let (constructors, _) = resolver.constructors(class);
        let constructors = self.fitting(&constructors, arguments, Ty::Unknown);
        let are_known = arguments.iter().all(|ty| ty.is_known());
        self.add(at, &constructors, is_sure && are_known);
        if constructors.is_empty() && arguments.is_empty() {
            self.each_part(class, is_sure, |this, part| {
                this.construct(at, part, &[], is_sure)
            });
        }
    }

    fn destroy(&mut self, at: u32, ty: Ty<'a>, is_sure: bool) {
        let resolver = self.resolver;
        let Some(class) = class_of(ty) else {
            return;
        };
        // A container or a smart pointer destroys what it holds, if it holds any.
        if class.entity.is_builtin() {
            return self.descend(class, false, |this| {
                for &held in class.arguments {
                    this.destroy(at, held, false);
                }
            });
        }
        let word = Interned::new(&format!("~{}", class.entity.decl().name));
        let mut destructors = Vec::new();
        for body in resolver.bodies(class) {
            let own = resolver.declared_in_class(body.entity, word).iter();
            destructors.extend(own.map(|&entity| Hit { entity, ..body }));
        }
        self.add(at, &resolver.distinct(&destructors), is_sure);
        if destructors.is_empty() {
            self.each_part(class, is_sure, |this, part| this.destroy(at, part, is_sure));
        }
    }

    fn each_part(&mut self, class: &Instance<'a>, is_sure: bool, work: impl Fn(&mut Self, Ty<'a>)) {
        self.descend(class, is_sure, |this| {
            for body in this.resolver.bodies(class) {
                for (_, part) in this.parts(body) {
                    work(this, part);
                }
            }
        });
    }

    /// Looks into a class, unless the object in hand has led there before.
    fn descend(&mut self, class: &Instance<'a>, is_sure: bool, work: impl FnOnce(&mut Self)) {
        if self.nesting == 0 {
            self.met.clear();
        }
        if self.nesting < MOST_NESTING && self.met.insert((class.hash, is_sure)) {
            self.nesting += 1;
            // A template can hold ever new instances of itself, so all parts share one allowance.
            self.resolver.budget.bounded((), || work(self));
            self.nesting -= 1;
        }
    }

    /// The bases and fields of a class, each with its word.
    fn parts(&self, class: Hit<'a>) -> Vec<(Interned, Ty<'a>)> {
        let resolver = self.resolver;
        let bases = resolver.bases_of(class).iter();
        let bases = bases.filter_map(|&ty| Some((class_of(ty)?.entity.decl().name, ty)));
        let fields = resolver
            .all_members(class.entity)
            .filter(|member| member.decl().kind == Kind::Field)
            .map(|entity| {
                let ty = resolver.declared_type(Hit { entity, ..class });
                (entity.decl().name, ty)
            });
        bases.chain(fields).collect()
    }

    /// The types of what an initialiser holds.
    fn arguments(&self, initialiser: Option<TermId>) -> Vec<Ty<'a>> {
        let terms = match initialiser.map(|term| self.unit.syntax.term(term)) {
            Some(Term::List(entries)) => entries,
            _ => initialiser.as_slice(),
        };
        self.resolver.argument_types(self.unit, terms, &[])
    }
}

/// The class of an object or of an array's elements. A reference has none.
fn class_of(ty: Ty<'_>) -> Option<&Instance<'_>> {
    match ty {
        Ty::Const(inner) | Ty::Array(inner) => class_of(*inner),
        Ty::Tag(class) if class.entity.decl().kind.is_record() => Some(class),
        _ => None,
    }
}
