//! Works out the `Meaning` of a type.

use std::sync::Arc;

use itertools::Itertools;

use super::Resolver;
use super::entity::{Entity, Key, Unit};
use super::found::{Found, Hit};
use super::meaning::{Meaning, Placeholder};
use super::types::Ty;
use crate::languages::cpp::syntax::{Base, NameUse, Term, TermId, Traits};
use crate::model::{Interned, Kind};

/// Aliases can double a type at each step.
const MOST_PARTS: usize = 512;

/// Every type of every public header is asked about, so one in a recursive template gets few steps.
const ALLOWANCE: u32 = 2_000;

/// What the parameters of the alias templates on the way stand for.
type Arguments<'s> = &'s [(Key, Meaning)];

impl<'a> Resolver<'a> {
    /// `None` if a part is not known exactly, as an array's size is not.
    pub fn meaning_of(&self, unit: Unit<'a>, term: TermId) -> Option<Meaning> {
        self.briefly(|| self.spell(unit, term, &[]))
    }

    /// As `meaning_of`, but an array is the pointer that a parameter makes of it.
    pub fn meaning_of_parameter(&self, unit: Unit<'a>, term: TermId) -> Option<Meaning> {
        match *unit.syntax.term(term) {
            Term::Array(element) => Some(Meaning::Pointer(self.meaning_of(unit, element)?.into())),
            _ => self.meaning_of(unit, term),
        }
    }

    /// The definitions that may hold the members of a type.
    pub fn classes_meant(&self, unit: Unit<'a>, term: TermId) -> Vec<Entity<'a>> {
        let bodies = self.briefly(|| match self.type_of(unit, term, &[]).bare() {
            Ty::Tag(instance) => Some(self.bodies(instance)),
            _ => None,
        });
        let bodies = bodies.into_iter().flatten().map(|body| body.entity);
        bodies.filter(|class| !class.is_builtin()).collect()
    }

    /// What a using-declaration makes visible, as far as that is in the snapshot.
    pub fn brought_by(&self, using: Entity<'a>) -> Vec<Entity<'a>> {
        let hits = self
            .briefly(|| Some(self.lookup(using.unit, using.decl().ty?, &[]).hits()))
            .unwrap_or_default();
        hits.iter()
            .map(|hit| hit.entity)
            .filter(|entity| !entity.is_builtin())
            .collect()
    }

    fn briefly<T>(&self, question: impl FnOnce() -> Option<T>) -> Option<T> {
        self.budget.within(ALLOWANCE, question)
    }

    fn spell(&self, unit: Unit<'a>, term: TermId, bound: Arguments) -> Option<Meaning> {
        let meaning = self.budget.bounded(None, || {
            let of = |inner| self.spell(unit, inner, bound);
            Some(match *unit.syntax.term(term) {
                Term::Name(ref name) => self.spell_name(unit, term, name, bound)?,
                Term::Declared(id)
                    if unit.syntax.decl(id).is_symbol()
                        || unit.syntax.decl(id).is(Traits::TYPEDEF) =>
                {
                    Meaning::Named(self.symbol(unit.entity(id)).name.into(), Arc::default())
                }
                Term::Builtin(name) => Meaning::Builtin(name),
                Term::Literal { spelling, .. } if !spelling.is_empty() => {
                    Meaning::Literal(spelling)
                }
                Term::Auto => Meaning::Auto,
                Term::Const(inner) => of(inner)?.constant(),
                Term::Pointer(inner) => Meaning::Pointer(of(inner)?.into()),
                Term::Reference { to, rvalue: true } => Meaning::RvalueReference(of(to)?.into()),
                Term::Reference { to, .. } => Meaning::Reference(of(to)?.into()),
                Term::Pack(inner) => Meaning::Pack(of(inner)?.into()),
                Term::Function {
                    returns,
                    parameters,
                } => {
                    let declared = unit.syntax.scope(parameters?).decls.iter();
                    let types =
                        declared.map(|&id| Some(of(unit.syntax.decl(id).ty?)?.mutable().clone()));
                    Meaning::Function(of(returns)?.into(), types.collect::<Option<_>>()?)
                }
                _ => return None,
            })
        });
        meaning.filter(|meaning| meaning.parts().nth(MOST_PARTS).is_none())
    }

    fn spell_name(
        &self,
        unit: Unit<'a>,
        term: TermId,
        name: &NameUse,
        bound: Arguments,
    ) -> Option<Meaning> {
        let arguments = self.spell_arguments(unit, term, bound)?;
        let qualifier = if let Base::Qualified(outer) = name.base {
            Some(outer)
        } else {
            None
        };
        // The members of `A<T>` depend on `T`.
        let instance = qualifier.filter(|&outer| {
            unit.syntax
                .name(outer)
                .is_some_and(|outer| outer.template_arguments.is_some())
        });
        // Finding any other member would take a walk through specialisations and bases.
        let found = match instance {
            Some(instance) if !self.has_own_member(unit, instance, name.word) => Found::Absent,
            _ => self.lookup(unit, term, &[]),
        };
        let hits = found.hits();
        // The standard typedefs stay as they are: what they stand for differs between platforms.
        let own = hits
            .first()
            .map(|hit| hit.entity)
            .filter(|entity| !entity.is_builtin());
        let target = || {
            let alias = own.filter(|entity| entity.decl().kind == Kind::Alias)?;
            self.spell_alias(
                hits,
                &arguments,
                &self.bindings(unit, instance, alias, bound)?,
            )
        };
        if let Some(target) = target() {
            return Some(target);
        }
        // A name from outside is the same in `std` and where a using-declaration passes it on.
        let only_passes_on = |&outer: &TermId| {
            let is_namespace = |hit: &Hit| hit.entity.decl().kind == Kind::Namespace;
            let name = unit.syntax.name(outer);
            name.is_some_and(|outer| outer.word == "std")
                || (matches!(found, Found::Hits(_) | Found::Outside)
                    && self
                        .lookup(unit, outer, &[])
                        .hits()
                        .iter()
                        .any(is_namespace))
        };
        if let Some(entity) = own.filter(|_| instance.is_none()) {
            return self.spell_declared(entity, name, arguments, bound);
        }
        Some(match qualifier.filter(|outer| !only_passes_on(outer)) {
            Some(outer) => Meaning::Member(
                self.spell(unit, outer, bound)?.into(),
                name.word,
                arguments.into(),
            ),
            None if portable(&name.word) != &*name.word => {
                Meaning::Builtin(portable(&name.word).into())
            }
            None => Meaning::Named(name.word, arguments.into()),
        })
    }

    /// A name that means a template parameter or a type of the snapshot.
    fn spell_declared(
        &self,
        entity: Entity<'a>,
        name: &NameUse,
        mut arguments: Vec<Meaning>,
        bound: Arguments,
    ) -> Option<Meaning> {
        if entity.decl().kind == Kind::TemplateParameter {
            let argument = bound.iter().find(|(key, _)| *key == entity.key());
            let own = argument.map(|(_, meaning)| meaning.clone());
            let own = own.or_else(|| placeholder(entity).map(Meaning::Parameter))?;
            return Some(if arguments.is_empty() {
                own
            } else {
                Meaning::Member(own.into(), Interned::default(), arguments.into())
            });
        }
        if name.template_arguments.is_none() && entity.decl().kind.is_tag() {
            let own = entity.template_parameters().filter_map(placeholder);
            arguments.extend(own.map(Meaning::Parameter));
        }
        Some(Meaning::Named(
            self.symbol(entity).name.into(),
            arguments.into(),
        ))
    }

    /// True if the template that a term names declares a member itself.
    fn has_own_member(&self, unit: Unit<'a>, instance: TermId, word: Interned) -> bool {
        let named = self.lookup(unit, instance, &[]).hits().iter();
        let classes = named.filter(|hit| hit.entity.decl().kind.is_tag());
        classes
            .flat_map(|hit| self.definitions_of(hit.entity))
            .any(|&class| !self.declared_in_class(class, word).is_empty())
    }

    /// The template arguments of a name: those that are written, and then the defaults.
    fn spell_arguments(
        &self,
        unit: Unit<'a>,
        term: TermId,
        bound: Arguments,
    ) -> Option<Vec<Meaning>> {
        let Some(written) = &unit.syntax.name(term)?.template_arguments else {
            return Some(Vec::new());
        };
        let mut arguments: Vec<Meaning> = written
            .iter()
            .map(|&term| self.spell(unit, term, bound))
            .collect::<Option<_>>()?;
        let default = |template: Entity<'a>, arguments: &[Meaning]| {
            let term = template
                .template_parameters()
                .nth(arguments.len())?
                .decl()
                .value?;
            let arguments = if template.names_own_parameter(term) {
                arguments
            } else {
                &[]
            };
            self.spell(template.unit, term, &bind(template, arguments))
        };
        let templates = self
            .lookup(unit, term, &[])
            .hits()
            .iter()
            .map(|hit| hit.entity);
        let templates = templates.filter(|template| !template.is_builtin());
        while let Some(next) = templates
            .clone()
            .find_map(|template| default(template, &arguments))
        {
            arguments.push(next);
        }
        Some(arguments)
    }

    /// What the parameters of a member's class stand for. `None` if it is inherited or in a
    /// specialisation.
    fn bindings(
        &self,
        unit: Unit<'a>,
        instance: Option<TermId>,
        member: Entity<'a>,
        bound: Arguments,
    ) -> Option<Vec<(Key, Meaning)>> {
        let Some(instance) = instance else {
            return Some(bound.to_vec());
        };
        let class = self.holder(member.unit.item)?;
        let is_own = class.decl().specialises.is_none()
            && unit.syntax.name(instance)?.word == class.decl().name;
        Some(bind(
            class,
            &self
                .spell_arguments(unit, instance, bound)
                .filter(|_| is_own)?,
        ))
    }

    /// The target of an alias, if every platform gives it the same.
    fn spell_alias(
        &self,
        hits: &[Hit<'a>],
        arguments: &[Meaning],
        outer: Arguments,
    ) -> Option<Meaning> {
        let target = |&Hit { entity, .. }: &Hit<'a>| {
            let is_whole = entity.decl().kind == Kind::Alias
                && entity.template_parameters().count() == arguments.len();
            let target = entity.decl().ty.filter(|_| is_whole)?;
            let mut bound = bind(entity, arguments);
            bound.extend_from_slice(outer);
            self.spell(entity.unit, target, &bound)
        };
        hits.iter().map(target).all_equal_value().ok()?
    }
}

fn bind(template: Entity, arguments: &[Meaning]) -> Vec<(Key, Meaning)> {
    template
        .template_parameters()
        .map(Entity::key)
        .zip(arguments.iter().cloned())
        .collect()
}

/// The built-in type that a standard typedef is on every hosted platform, or else the word itself.
pub fn portable(word: &str) -> &str {
    match word {
        "int8_t" => "signed char",
        "uint8_t" => "unsigned char",
        "int16_t" => "short",
        "uint16_t" => "unsigned short",
        "int32_t" => "int",
        "uint32_t" => "unsigned int",
        _ => word,
    }
}

pub fn placeholder(parameter: Entity) -> Option<Placeholder> {
    parameter.unit.entities().find_map(|template| {
        Some(Placeholder {
            of_class: template.decl().kind.is_tag(),
            nth: template
                .template_parameters()
                .position(|own| own.id == parameter.id)?,
        })
    })
}
