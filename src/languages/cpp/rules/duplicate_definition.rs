//! `duplicate-definition`.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::linkage::is_weak;
use super::visit;
use crate::languages::cpp::names::qualified_name;
use crate::languages::cpp::preprocess::{CppProgram, for_different_systems};
use crate::languages::cpp::resolve::{Entity, Resolver};
use crate::languages::cpp::syntax::Traits;
use crate::languages::program::Program;
use crate::languages::rules::duplicates::{self, Address};
use crate::languages::rules::{Fault, Question, Rule, each_file};
use crate::model::{FileId, Form, Kind, Level, Name, Place, RuleName, Site, SymbolId};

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
    is_conditional: bool,
    /// The linker accepts only one of it.
    is_strong: bool,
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
    let mut faults = Vec::new();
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
    if !resolver.defines(entity) || is_tentative || matches!(decl.kind, Kind::Alias | Kind::Macro) {
        return None;
    }
    let is_shared = decl.is(Traits::INLINE | Traits::CONSTEXPR | Traits::STATIC)
        || decl.template_parameters.is_some()
        || resolver.program.is_header(entity.file())
        || is_weak(resolver.program, entity);
    let symbol = resolver.symbol(entity);
    let name = qualified_name(symbol.name);
    Some(Definition {
        id: symbol.id,
        address: (entity.file(), item.written_id()),
        at: entity.offset(),
        overload: if entity.is_c() { 0 } else { decl.overload },
        is_conditional: item
            .part
            .file_facts()
            .skeleton
            .branches_at(entity.offset())
            .next()
            .is_some(),
        is_strong: matches!(decl.kind, Kind::Function | Kind::Variable) && !is_shared,
        is_macro_headed: name.form() == Form::MadeByMacro || entity.is_generated(),
        name,
        place: visit::place_of(entity),
    })
}
