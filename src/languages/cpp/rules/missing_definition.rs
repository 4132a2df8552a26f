//! `missing-definition`.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::linkage::{is_alias, is_weak};
use super::standing::{Standing, Surroundings};
use super::suppliers::{Suppliers, is_made_with};
use super::{calls, visit};
use crate::languages::cpp::names::qualified_name;
use crate::languages::cpp::preprocess::CppProgram;
use crate::languages::cpp::resolve::{Answer, Entity, Resolver, Use};
use crate::languages::cpp::syntax::Traits;
use crate::languages::program::Program;
use crate::languages::rules::{Change, Fault, Question, Reach, Rule, Suspect, each_file};
use crate::model::{
    Explanation, FileId, Form, Kind, Level, Place, RuleName, Side, Site, SymbolChange, SymbolId,
};

pub const RULE: Rule = Rule {
    name: RuleName::MissingDefinition,
    explanation: "The last definition of a function or variable is gone, while its declaration \
        stays and is used, so linking fails. Restore the definition, or remove the declaration \
        and its uses. It is a warning where the uses are only in headers, or where a library, a \
        macro or the build may supply the definition.",
    level: Level::Error,
    spans_files: true,
    suspects,
    faults,
};

/// A declaration or a definition.
struct Declared {
    id: SymbolId,
    name: String,
    file: FileId,
    is_definition: bool,
    /// It needs no definition, or is a function that a differently spelled declaration may mean.
    is_excused: bool,
    parameters: usize,
    place: Place,
}

/// True if its old self lost its last definition.
fn is_undefined(symbol: &SymbolChange) -> bool {
    let defines = |side: Side| {
        symbol
            .sites
            .iter()
            .any(|pair| pair.is_definition && pair.versions[side].is_some())
    };
    // If a declaration changed along with it, the old one is not left behind.
    let is_apart =
        symbol.ids.old != symbol.ids.new && symbol.sites.iter().all(|pair| pair.is_definition);
    symbol
        .kind
        .is_some_and(|kind| kind.is_function() || kind == Kind::Variable)
        && symbol.name.form() != Form::MadeByMacro
        && defines(Side::Old)
        && (!defines(Side::New) || is_apart)
}

fn suspects(change: &Change) -> Vec<Suspect> {
    let suspect = |symbol: &SymbolChange| {
        let is_linked = symbol
            .versions(Side::Old)
            .any(|version| !version.is_file_local);
        let reach = if is_linked {
            Reach::Anywhere
        } else {
            Reach::Seen(change.homes(symbol))
        };
        Suspect {
            symbol: symbol.ids.old,
            ..Suspect::new(symbol.former_name().word(), reach)
        }
    };
    change.those(is_undefined).map(suspect).collect()
}

fn faults(program: &dyn Program, questions: &[Question]) -> Vec<Fault> {
    let program: &CppProgram = program.downcast();
    let found = each_file(questions, |file, words| {
        visit::declarations(program, file, words, declared)
    });
    let by_id = found.iter().into_group_map_by(|declared| declared.id);
    let excused: FxHashSet<_> = found
        .iter()
        .filter(|one| one.is_excused)
        .map(|one| (&one.name, one.parameters))
        .collect();
    let lacks_definition = |id: &SymbolId| {
        by_id.get(id).is_some_and(|all| {
            all.iter().all(|one| !one.is_definition && !one.is_excused)
                && !excused.contains(&(&all[0].name, all[0].parameters))
        })
    };

    let mut open = questions.to_vec();
    for question in &mut open {
        question.symbols.retain(lacks_definition);
    }
    open.retain(|question| !question.symbols.is_empty());
    let undefined: FxHashSet<SymbolId> = open
        .iter()
        .flat_map(|question| &question.symbols)
        .copied()
        .collect();
    let uses = each_file(&open, |file, words| {
        visit::uses(program, file, words, |surroundings, used| {
            need(surroundings, used, &undefined)
        })
    });
    let surest = uses
        .into_iter()
        .into_grouping_map()
        .max_by_key(|_, need| need.is_compiled);

    let suppliers = Arc::new(Suppliers::default());
    let fault = |(id, need): (SymbolId, Need)| {
        let (declaration, suppliers) = (by_id[&id][0], suppliers.clone());
        Fault {
            file: declaration.file,
            place: declaration.place.clone(),
            name: qualified_name(&declaration.name),
            detail: declaration.parameters as u64,
            is_certain: need.is_compiled,
            explain: Box::new(move |change| {
                explain(change, change.with_id(Side::Old, id)?, &need, &suppliers)
            }),
        }
    };
    surest.into_iter().map(fault).collect()
}

/// A use that needs a definition.
struct Need {
    site: Site,
    /// It is no part of a header or a macro.
    is_compiled: bool,
}

fn need<'a>(
    surroundings: &Surroundings<'_, 'a>,
    used: Use<'a>,
    undefined: &FxHashSet<SymbolId>,
) -> Option<(SymbolId, Need)> {
    let resolver = surroundings.resolver;
    let Answer::One(target) = resolver.answer(used) else {
        return None;
    };
    if surroundings.is_unevaluated(used) {
        return None;
    }
    let targets = [target]
        .into_iter()
        .chain(calls::constructor(resolver, used));
    let id = targets
        .map(|target| resolver.symbol(target).id)
        .find(|id| undefined.contains(id))?;
    let is_compiled = !resolver.program.is_header(used.unit.file())
        && matches!(surroundings.standing(used), Standing::Code);
    Some((
        id,
        Need {
            site: visit::place_of_use(&used).site,
            is_compiled,
        },
    ))
}

fn explain(
    change: &Change,
    symbol: &SymbolChange,
    need: &Need,
    suppliers: &Suppliers,
) -> Option<Explanation> {
    let name = symbol.former_name();
    if is_in_made_name(change, name.word()) {
        return None;
    }
    let doubt = if need.is_compiled {
        suppliers.of(change, name.word(), None, false)
    } else {
        Some("it is used only in headers or macros, which may not need it".to_owned())
    };
    let Site { path, line, .. } = &need.site;
    let message = format!(
        "'{name}' is no longer defined, but is still declared here and used at {path}:{line}"
    );
    Some(
        Explanation::new(name, message, doubt)
            .caused_at(symbol.site_on(Side::Old), "its definition was here"),
    )
}

/// True if a macro makes some definition's name out of the word, as in `DEFINE(int, word)(int x)`.
fn is_in_made_name(change: &Change, word: &str) -> bool {
    let program: &CppProgram = change.new.downcast();
    let parts = change
        .holders
        .of(word)
        .iter()
        .filter_map(|&file| program.files.read(file));
    parts
        .flat_map(|part| &part.facts.skeleton.names)
        .any(|(name, _)| is_made_with(name, word))
}

fn declared<'a>(resolver: &Resolver<'a>, entity: Entity<'a>) -> Option<Declared> {
    let (symbol, decl) = (resolver.symbol(entity), entity.decl());
    let is_stray = entity.is_definition()
        && !symbol.is_file_local
        && decl.qualifier.is_none()
        && entity.unit.item.get().parent.is_none()
        && resolver
            .siblings(entity, resolver.parent(entity))
            .is_empty();
    Some(Declared {
        id: symbol.id,
        name: symbol.name.to_owned(),
        file: entity.file(),
        is_definition: resolver.defines(entity),
        is_excused: is_stray
            || decl.is(Traits::PURE)
            || is_weak(resolver.program, entity)
            || is_alias(entity),
        parameters: entity.parameters().count(),
        place: visit::place_of(entity),
    })
}
