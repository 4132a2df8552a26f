//! The answer for one use of a name.

use itertools::Itertools;
use smallvec::SmallVec;

use super::Resolver;
use super::entity::{Entity, Unit};
use super::found::{Found, Hit};
use super::mentions::Use;
use super::parents::Parent;
use super::sight::Reach;
use super::types::Ty;
use crate::languages::cpp::syntax::{
    Base, NameUse, Term, TermId, Traits, Wants, is_offsetof, is_standard_name,
};
use crate::model::{Certainty, Kind};

#[derive(Clone, Copy)]
pub enum Answer<'a> {
    One(Entity<'a>),
    /// One of these symbols, but it is not known which.
    Candidates(&'a [Entity<'a>]),
    /// No scope of the snapshot that could hold it does. A header outside the snapshot may.
    Absent,
    /// A member of a class or namespace that is outside the snapshot.
    Outside,
    /// It is not known where to look, as when the type of the object is not.
    Unknown,
}

impl<'a> Answer<'a> {
    pub fn certainty(&self) -> Certainty {
        match self {
            Answer::One(_) => Certainty::Resolved,
            Answer::Candidates(_) => Certainty::Candidates,
            Answer::Absent | Answer::Outside => Certainty::Outside,
            Answer::Unknown => Certainty::Unknown,
        }
    }

    pub fn targets(&self) -> &[Entity<'a>] {
        match self {
            Answer::One(entity) => std::slice::from_ref(entity),
            Answer::Candidates(entities) => entities,
            _ => &[],
        }
    }
}

impl<'a> Resolver<'a> {
    pub fn answer(&self, used: Use<'a>) -> Answer<'a> {
        self.budget.bounded(Answer::Unknown, || {
            let (unit, name) = (used.unit, used.name);
            let macros = self.macros(unit, name);
            let found = if used.macro_only {
                Found::Absent
            } else {
                self.meant(used)
            };
            let is_template = name.template_arguments.is_some();
            let declared = found.hits().iter().map(|hit| {
                if is_template {
                    self.primary(hit.entity)
                } else {
                    hit.entity
                }
            });
            let is_near = found.hits().iter().any(|hit| {
                hit.entity.decl().local
                    || (matches!(self.parent(hit.entity), Parent::Type(_))
                        && hit.entity.decl().kind != Kind::Enumerator)
            });
            let mut targets: SmallVec<[Entity; 2]> = if macros
                .iter()
                .any(|&definition| self.is_certain(definition, unit, name))
            {
                macros
            } else if macros.is_empty() || is_near {
                declared.collect()
            } else {
                declared
                    .filter(|entity| !entity.is_builtin())
                    .chain(macros)
                    .collect()
            };
            if targets.len() > 1 {
                targets = targets
                    .into_iter()
                    .unique_by(|&target| self.symbol(target).linkage)
                    .collect();
            }
            match (targets.as_slice(), found) {
                ([], Found::Absent) => Answer::Absent,
                ([], Found::Unknown) => Answer::Unknown,
                (all, _) if all.iter().all(|target| target.is_builtin()) => Answer::Outside,
                (all, _)
                    if !is_near
                        && is_standard_name(&name.word)
                        && all.iter().all(|&target| self.is_stand_in(target)) =>
                {
                    Answer::Outside
                }
                (&[one], _) => Answer::One(one),
                (several, _) => Answer::Candidates(self.arena.keep(several)),
            }
        })
    }

    fn meant(
        &self,
        Use {
            unit, term, name, ..
        }: Use<'a>,
    ) -> Found<'a> {
        if let Base::Qualified(alias) = name.base
            && unit.syntax.repeats_qualifier(term)
            && unit
                .entities()
                .any(|using| using.decl().is(Traits::USING) && using.decl().ty == Some(term))
            && !matches!(self.type_of(unit, alias, &[]), Ty::Namespace(_))
        {
            return self.candidates(unit, alias, &[]);
        }
        let found = self
            .as_macro_argument(unit, term, name, true)
            .or(|| self.candidates(unit, term, &[]));
        found
            .or(|| self.as_macro_argument(unit, term, name, false))
            .or(|| self.as_opaque_tag(name, found))
    }

    /// `typedef struct handle handle;` in a header means the struct that some source file defines.
    fn as_opaque_tag(&self, name: &NameUse, found: Found<'a>) -> Found<'a> {
        let Some(survey) = self.program.scopes.survey().filter(|_| {
            name.wants == Wants::Tag
                && matches!(found, Found::Absent)
                && self.program.is_header(self.file)
        }) else {
            return Found::Absent;
        };
        let items = self
            .program
            .scopes
            .declarers(name.word, survey.includers(self.file));
        let tags = items
            .into_iter()
            .flat_map(|item| Entity::named(item, name.word))
            .filter(|entity| entity.decl().kind.is_tag());
        self.found(
            tags.map(|entity| Hit { entity, env: &[] }).collect(),
            Wants::Scope,
        )
    }

    /// True for a global of a header that only some builds include, in a project that has a
    /// standard library.
    fn is_stand_in(&self, target: Entity<'a>) -> bool {
        target.file() != self.file
            && !self.symbol(target).name.contains("::")
            && self.sight.is_optional(target.file())
    }

    /// True if every build that sees the use has the macro.
    fn is_certain(&self, definition: Entity<'a>, unit: Unit<'a>, name: &NameUse) -> bool {
        let skeleton = &definition.unit.item.part.facts.skeleton;
        let is_own_parameter = unit.is_macro()
            && unit
                .entity(0)
                .parameters()
                .any(|parameter| parameter.decl().name == name.word);
        let used = if definition.file() == unit.file() {
            unit.item.part.file_offset(name.at)
        } else {
            u32::MAX
        };
        !is_own_parameter && skeleton.implies(used, definition.offset())
    }

    pub(super) fn is_macro(&self, unit: Unit<'a>, name: &NameUse) -> bool {
        !self.macros_within(unit, name, Reach::Strict).is_empty()
    }

    /// The macros that a word may be a use of.
    pub fn macros(&self, unit: Unit<'a>, name: &NameUse) -> SmallVec<[Entity<'a>; 2]> {
        let found = self.macros_within(unit, name, Reach::Strict);
        let may_lean_on_host = found.is_empty()
            && self.program.is_header(self.file)
            && name.wants != Wants::Macro
            && !is_standard_name(&name.word);
        let is_declared = || {
            self.sight.declarer_count(name.word) > 0
                || name.base != Base::Plain
                || unit.syntax.decls.iter().any(|decl| decl.name == name.word)
        };
        if may_lean_on_host && !is_declared() {
            self.macros_within(unit, name, Reach::Lenient)
        } else {
            found
        }
    }

    fn macros_within(
        &self,
        unit: Unit<'a>,
        name: &NameUse,
        reach: Reach,
    ) -> SmallVec<[Entity<'a>; 2]> {
        let at = (!unit.is_macro()).then(|| unit.item.part.file_offset(name.at));
        let macros = &self.program.macros;
        let mut items = macros.in_force(name.word, unit.file(), at, self.sight.files(reach));
        if unit.file() == self.file && !unit.is_macro() && self.sight.is_table() {
            let given = macros.inclusions_of(self.file).flat_map(|inclusion| {
                macros.definitions_under(inclusion, name.word.as_bytes(), at.unwrap_or_default())
            });
            let given: SmallVec<_> = given.unique_by(|item| (item.part.file, item.id)).collect();
            if !given.is_empty() {
                items = given;
            }
        }
        let is_own_name = unit.is_macro() && unit.item.get().name == name.word;
        let is_named_alone = name.wants == Wants::Macro
            || (name.argument_of.is_some() && !self.is_declared_at(unit, name))
            || unit.is_macro();
        let definitions = items
            .into_iter()
            .filter(|_| !is_own_name)
            .filter_map(|item| Unit::outline(item).entities().next());
        definitions
            .filter(|definition| {
                definition.decl().parameters.is_none()
                    || name.call.is_some()
                    || is_named_alone
                    || is_called(unit, name)
            })
            .collect()
    }

    fn is_declared_at(&self, unit: Unit<'a>, name: &NameUse) -> bool {
        unit.syntax.decls.iter().any(|decl| decl.name == name.word)
            || self.sight.declarer_count(name.word) > 0
    }

    /// The class before `member` in `offsetof(type, member)`, or in a macro that is built on that.
    pub fn class_of_offset(&self, unit: Unit<'a>, name: &NameUse) -> Option<TermId> {
        let Term::Call { callee, arguments } = unit.syntax.term(name.starts_argument_of?) else {
            return None;
        };
        let is_it = |&argument: &TermId| {
            unit.syntax
                .name(unit.syntax.start_of_path(argument))
                .is_some_and(|own| own.at == name.at)
        };
        let position = arguments.iter().position(is_it)?;
        let (before, callee) = (
            arguments[position.checked_sub(1)?],
            unit.syntax.name(*callee)?,
        );
        let takes_member = |definition: &Entity| {
            let item = definition.unit.item;
            let definition = item.part.facts.macro_at(item.id);
            definition.is_some_and(|definition| definition.takes_member(position))
        };
        let is_member = name.base == Base::Plain
            && !unit.is_macro()
            && (is_offsetof(callee.word.as_bytes())
                || self.macros(unit, callee).iter().any(takes_member));
        (is_member && matches!(self.type_of(unit, before, &[]), Ty::Tag(_))).then_some(before)
    }

    /// In a macro's arguments, a bare word may be a member of the type before it, or of what an
    /// earlier argument points to.
    fn as_macro_argument(
        &self,
        unit: Unit<'a>,
        term: TermId,
        name: &NameUse,
        types_only: bool,
    ) -> Found<'a> {
        let Some(Term::Call { callee, arguments }) = name
            .argument_of
            .map(|call| unit.syntax.term(call))
            .filter(|_| name.base == Base::Plain)
        else {
            return Found::Absent;
        };
        if !self.lookup(unit, *callee, &[]).hits().is_empty() {
            return Found::Absent;
        }
        let position = arguments
            .iter()
            .position(|&argument| argument == term)
            .unwrap_or(0);
        let is_type = |argument: TermId| {
            self.lookup(unit, argument, &[])
                .hits()
                .first()
                .is_some_and(|hit| hit.entity.decl().kind.is_type())
        };
        let earlier = arguments[..position]
            .iter()
            .enumerate()
            .filter(|&(nth, &argument)| !types_only || (nth + 1 == position && is_type(argument)));
        let earlier = earlier.map(|(_, &argument)| self.type_of(unit, argument, &[]));
        let members = earlier.map(|ty| {
            self.member_of(
                if let Ty::Pointer(inner) = ty.bare() {
                    *inner
                } else {
                    ty
                },
                name.word,
                Wants::Anything,
            )
        });
        members
            .into_iter()
            .find(|found| !found.hits().is_empty())
            .unwrap_or(Found::Absent)
    }
}

/// True if a `(` follows the word, even where it was not read as a call.
fn is_called(unit: Unit, name: &NameUse) -> bool {
    let after = unit
        .item
        .part
        .facts
        .text
        .bytes()
        .get(name.at as usize + name.word.len()..)
        .unwrap_or_default();
    after.trim_ascii_start().starts_with(b"(")
}
