//! `duplicate-definition`.

use std::hash::BuildHasher;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::linkage::{is_weak, may_have_twins};
use super::visit;
use crate::languages::cpp::names::qualified_name;
use crate::languages::cpp::preprocess::{CppProgram, for_different_systems};
use crate::languages::cpp::resolve::{Entity, Resolver};
use crate::languages::cpp::syntax::Traits;
use crate::languages::program::Program;
use crate::languages::rules::duplicates::{self, Address};
use crate::languages::rules::{Fault, Question, Rule, each_file};
use crate::model::{
    Explanation, FileId, Form, Kind, Level, Name, Place, RuleName, Side, Site, SymbolId,
};

pub const RULE: Rule = Rule {
    name: RuleName::DuplicateDefinition,
    explanation: "The change adds a second definition of a symbol. If one translation unit sees \
        both, that is an error. If they are in two source files it is a warning, since only the \
        build knows whether those are linked together. Definitions in different #if branches or \
        for different systems, and static, inline and weak ones, are fine.",
    level: Level::Error,
    spans_files: true,
    suspects: duplicates::suspects,
    faults,
};

struct Definition {
    id: SymbolId,
    name: Name,
    address: Address,
    at: u32,
    overload: u64,
    /// A hash of what else may tell two of one id apart.
    setting: u64,
    is_conditional: bool,
    /// The linker accepts only one of it.
    is_strong: bool,
    /// It would be, but stands in a header.
    is_strong_in_header: bool,
    /// A macro makes it, perhaps under a name of its own each time.
    is_macro_headed: bool,
    place: Place,
}

/// All definitions of one symbol, and what each one's file always includes.
struct Namesakes {
    definitions: Vec<Definition>,
    included: Vec<FxHashSet<FileId>>,
}

fn faults(program: &dyn Program, questions: &[Question]) -> Vec<Fault> {
    let program: &CppProgram = program.downcast();
    let found = each_file(questions, |file, words| {
        visit::declarations(program, file, words, definition)
    });
    let mut faults = found
        .iter()
        .filter_map(|definition| lacks_inline(program, definition))
        .collect_vec();
    for definitions in found
        .into_iter()
        .into_group_map_by(|definition| definition.id)
        .into_values()
        .filter(|all| all.len() > 1)
    {
        let included = definitions
            .iter()
            .map(|one| program.includes.always_included(one.address.0))
            .collect();
        let all = Arc::new(Namesakes {
            definitions,
            included,
        });
        for (nth, own) in all.definitions.iter().enumerate() {
            if all.clashes(program, nth).next().is_none() {
                continue;
            }
            let (shared, id, address) = (all.clone(), own.id, own.address);
            faults.push(Fault {
                file: address.0,
                place: own.place.clone(),
                name: own.name.clone(),
                detail: all.definitions.len() as u64,
                is_certain: all.clashes(program, nth).any(|(.., doubt)| doubt.is_none()),
                explain: Box::new(move |change| {
                    duplicates::explain(
                        change,
                        id,
                        address,
                        shared.clashes(change.new.downcast(), nth),
                    )
                }),
            });
        }
    }
    faults
}

/// A function in a header is defined once in every source file that includes it.
fn lacks_inline(program: &CppProgram, definition: &Definition) -> Option<Fault> {
    let (header, id, name) = (definition.address.0, definition.id, definition.name.clone());
    if !definition.is_strong_in_header || definition.is_conditional {
        return None;
    }
    let mut includers = program.includes.includers(header);
    includers.retain(|&file| !program.is_header(file));
    (includers.len() > 1).then(|| Fault {
        file: header,
        place: definition.place.clone(),
        name: name.clone(),
        detail: 0,
        is_certain: false,
        explain: Box::new(move |change| {
            change.with_id(Side::New, id)?;
            let message = format!(
                "'{name}' is not inline, so each file that includes this header defines it"
            );
            Some(Explanation::new(
                &name,
                message,
                Some("only the build knows whether those files are linked together"),
            ))
        }),
    })
}

impl Namesakes {
    fn clashes(
        &self,
        program: &CppProgram,
        own: usize,
    ) -> impl Iterator<Item = (Address, &Site, Option<&'static str>)> {
        let others = self
            .definitions
            .iter()
            .enumerate()
            .filter(move |(_, other)| other.address != self.definitions[own].address);
        others.filter_map(move |(nth, other)| match self.clash(program, own, nth) {
            Clash::None => None,
            Clash::Doubtful(why) => Some((other.address, &other.place.site, Some(why))),
            Clash::Certain => Some((other.address, &other.place.site, None)),
        })
    }

    fn clash(&self, program: &CppProgram, first: usize, second: usize) -> Clash {
        let (one, other) = (&self.definitions[first], &self.definitions[second]);
        let (file, other_file) = (one.address.0, other.address.0);
        if one.setting != other.setting {
            return Clash::None;
        }
        let in_one_unit = if one.is_macro_headed || one.overload != other.overload {
            Clash::Doubtful("a macro or an overload may tell them apart")
        } else {
            Clash::Certain
        };
        if file == other_file {
            let Some(part) = program.files.read(file) else {
                return Clash::None;
            };
            let skeleton = &part.facts.skeleton;
            return match (
                skeleton.implies(one.at, other.at),
                skeleton.implies(other.at, one.at),
            ) {
                (true, true) => in_one_unit,
                (false, false) => Clash::None,
                _ => Clash::Doubtful("one is under an #if, which may never hold"),
            };
        }
        if one.is_conditional || other.is_conditional {
            return Clash::None;
        }
        if self.included[first].contains(&other_file) || self.included[second].contains(&file) {
            return in_one_unit;
        }
        // A third definition shows that each is for another build.
        let may_be_linked = one.is_strong
            && other.is_strong
            && self.definitions.len() == 2
            && !for_different_systems(program.path(file), program.path(other_file));
        if may_be_linked {
            Clash::Doubtful("only the build knows whether the two files are linked together")
        } else {
            Clash::None
        }
    }
}

enum Clash {
    None,
    Doubtful(&'static str),
    Certain,
}

fn definition<'a>(resolver: &Resolver<'a>, entity: Entity<'a>) -> Option<Definition> {
    let (decl, item) = (entity.decl(), entity.unit.item);
    // C's `int x;` may be repeated, and so may a member constant outside its class.
    let is_tentative = decl.kind == Kind::Variable
        && decl.value.is_none()
        && (entity.is_c() || decl.qualifier.is_some());
    if !resolver.defines(entity)
        || is_tentative
        || matches!(decl.kind, Kind::Alias | Kind::Macro)
        || may_have_twins(entity)
    {
        return None;
    }
    let is_shared = decl.is(Traits::INLINE | Traits::CONSTEXPR | Traits::STATIC)
        || decl.template_parameters.is_some()
        || is_weak(resolver.program, entity);
    let is_in_header = resolver.program.is_header(entity.file());
    let has_macro = entity.unit.syntax.names().any(|(_, name)| name.is_loose)
        || resolver.program.macros.decorations(item).next().is_some();
    let is_plain_function = decl.kind == Kind::Function
        && !has_macro
        && !entity.is_generated()
        && resolver.kind(entity) == Kind::Function
        && resolver.holder(item).is_none()
        && !decl.is(Traits::DELETED | Traits::MACRO_HEADED)
        && !resolver.program.scopes.placement(item).anonymous;
    let symbol = resolver.symbol(entity);
    let name = qualified_name(symbol.name);
    Some(Definition {
        id: symbol.id,
        address: (entity.file(), item.written_id()),
        at: entity.offset(),
        setting: setting(resolver, entity),
        overload: if entity.is_c() { 0 } else { decl.overload },
        is_conditional: item
            .part
            .file_facts()
            .skeleton
            .is_conditional(entity.offset()),
        is_strong: matches!(decl.kind, Kind::Function | Kind::Variable)
            && !is_shared
            && !is_in_header,
        is_strong_in_header: is_plain_function
            && !is_shared
            && is_in_header
            && resolver
                .siblings(entity, resolver.parent(entity))
                .is_empty(),
        is_macro_headed: name.form() == Form::MadeByMacro || entity.is_generated(),
        name,
        place: visit::place_of(entity),
    })
}

/// An unnamed namespace, the specialisation or the friend in whose braces it stands, and the
/// arguments in `A<int>::f`.
fn setting<'a>(resolver: &Resolver<'a>, entity: Entity<'a>) -> u64 {
    let (decl, item) = (entity.decl(), entity.unit.item);
    let written = item.part.facts.tokens_in(decl.extent.name);
    let is_specialised = decl.template_parameters.as_ref().is_some_and(Vec::is_empty);
    let arguments = written
        .iter()
        .map(|token| token.text)
        .skip_while(|&text| text != b"<" && !is_specialised)
        .collect_vec();
    let is_apart = |class: &Entity| {
        decl.is(Traits::FRIEND)
            || class.decl().specialises.is_some()
            || class
                .decl()
                .template_parameters
                .as_ref()
                .is_some_and(Vec::is_empty)
    };
    let class = resolver
        .holder(item)
        .filter(is_apart)
        .map(|class| (class.file(), class.offset()));
    FxBuildHasher.hash_one((
        resolver.program.scopes.placement(item).anonymous,
        class,
        arguments,
    ))
}
