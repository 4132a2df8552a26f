//! Spells types so that two snapshots can be compared: through aliases, with whole names, and with
//! template parameters by their place.

use itertools::Itertools;

use super::entity::Key;
use super::lookup::Hit;
use super::types::Ty;
use super::{Entity, Resolver, Unit};
use crate::lang::*;

/// How the nth parameter of a class template, and that of any other template, begins.
pub const CLASS_PARAMETER: &str = "$c";
pub const OWN_PARAMETER: &str = "$t";

/// Aliases can double a type at each step.
const MAX_LENGTH: usize = 4096;

/// What the parameters of the alias templates on the way stand for.
type Arguments<'s> = &'s [(Key, String)];

impl<'a> Resolver<'a> {
    /// The parts of a type, innermost first and with a space between them: `char const *`. `None` if
    /// a part is not known exactly, as an array's size and a function type's parameters are not.
    pub fn spelling(&self, unit: Unit<'a>, term: TermId) -> Option<String> {
        self.spell(unit, term, &[])
    }

    /// As `spelling`, but an array is the pointer that a parameter makes of it.
    pub fn parameter_spelling(&self, unit: Unit<'a>, term: TermId) -> Option<String> {
        match *unit.syntax.term(term) {
            Term::Array(element) => Some(self.spelling(unit, element)? + " *"),
            _ => self.spelling(unit, term),
        }
    }

    /// The definitions that may hold the members of a type.
    pub fn classes_meant(&self, unit: Unit<'a>, term: TermId) -> Vec<Entity<'a>> {
        let Ty::Tag(instance) = self.type_of(unit, term, &[]).bare() else { return Vec::new() };
        let bodies = self.bodies(instance).into_iter().map(|body| body.entity);
        bodies.filter(|class| class.file() != self.index.standard_library()).collect()
    }

    /// What a using-declaration makes visible, as far as that is in the snapshot.
    pub fn brought_by(&self, using: Entity<'a>) -> Vec<Entity<'a>> {
        let hits = using.decl().ty.map(|target| self.lookup(using.unit, target, &[]).hits()).unwrap_or_default();
        hits.iter().map(|hit| hit.entity).filter(|entity| entity.file() != self.index.standard_library()).collect()
    }

    fn spell(&self, unit: Unit<'a>, term: TermId, bound: Arguments) -> Option<String> {
        let spelled = self.bounded(None, || {
            let of = |inner| self.spell(unit, inner, bound);
            Some(match *unit.syntax.term(term) {
                Term::Name(ref name) => self.spell_name(unit, term, name, bound)?,
                Term::Declared(id) if unit.syntax.decl(id).is_symbol() || unit.syntax.decl(id).is(Traits::TYPEDEF) => {
                    self.symbol(unit.entity(id)).name.to_owned()
                }
                Term::Builtin(name) => name.to_string(),
                Term::Literal { spelling, .. } if !spelling.is_empty() => spelling.to_string(),
                Term::Auto => "auto".to_owned(),
                Term::Const(inner) => of(inner)?.trim_end_matches(" const").to_owned() + " const",
                Term::Pointer(inner) => of(inner)? + " *",
                Term::Reference { to, rvalue } => of(to)? + if rvalue { " &&" } else { " &" },
                Term::Pack(inner) => of(inner)? + " ...",
                _ => return None,
            })
        });
        spelled.filter(|text| text.len() <= MAX_LENGTH)
    }

    fn spell_name(&self, unit: Unit<'a>, term: TermId, name: &Name, bound: Arguments) -> Option<String> {
        let written = name.template_arguments.iter().flatten();
        let mut arguments: Vec<String> = written.map(|&term| self.spell(unit, term, bound)).collect::<Option<_>>()?;
        let hits = self.lookup(unit, term, &[]).hits();
        let qualifier = if let Base::Qualified(outer) = name.base { Some(outer) } else { None };
        // The members of `A<T>` depend on `T`.
        let is_in_instance =
            qualifier.and_then(|outer| unit.syntax.name(outer)).is_some_and(|outer| outer.template_arguments.is_some());
        // The standard typedefs stay as they are: what they stand for differs between platforms.
        let own = hits.first().filter(|hit| hit.entity.file() != self.index.standard_library() && !is_in_instance);
        let head = match own.map(|hit| hit.entity) {
            None => match qualifier {
                Some(outer) if unit.syntax.name(outer).is_none_or(|outer| outer.word != "std") => {
                    format!("{} :: {}", self.spell(unit, outer, bound)?, name.word)
                }
                _ => name.word.to_string(),
            },
            Some(entity) if entity.decl().kind == Kind::TemplateParameter => {
                let argument = bound.iter().find(|(key, _)| *key == entity.key());
                argument.map(|(_, text)| text.clone()).or_else(|| placeholder(entity))?
            }
            Some(entity) => {
                if let Some(target) = self.spell_alias(hits, &arguments) {
                    return Some(target);
                }
                if name.template_arguments.is_none() && entity.decl().kind.is_tag() {
                    arguments.extend(entity.template_parameters().filter_map(placeholder));
                }
                self.symbol(entity).name.to_owned()
            }
        };
        Some(if arguments.is_empty() { head } else { format!("{head} < {} >", arguments.join(" , ")) })
    }

    /// The target of an alias, if every platform gives it the same.
    fn spell_alias(&self, hits: &[Hit<'a>], arguments: &[String]) -> Option<String> {
        let target = |&Hit { entity, .. }: &Hit<'a>| {
            let is_whole = entity.decl().kind == Kind::Alias && entity.template_parameters().count() == arguments.len();
            let bound: Vec<_> = entity.template_parameters().map(Entity::key).zip(arguments.to_vec()).collect();
            self.spell(entity.unit, entity.decl().ty.filter(|_| is_whole)?, &bound)
        };
        hits.iter().map(target).all_equal_value().ok()?
    }
}

/// What a template parameter is called, whatever its name.
pub fn placeholder(parameter: Entity) -> Option<String> {
    parameter.unit.entities().find_map(|template| {
        let nth = template.template_parameters().position(|own| own.id == parameter.id)?;
        Some(format!("{}{nth}", if template.decl().kind.is_tag() { CLASS_PARAMETER } else { OWN_PARAMETER }))
    })
}
