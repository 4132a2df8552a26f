//! `redeclaration`.

use rustc_hash::FxHashMap;

use super::standing::Surroundings;
use super::{context, visit};
use crate::languages::cpp::preprocess::ItemRef;
use crate::languages::cpp::resolve::{Entity, Mentions, Parent, Resolver, Unit};
use crate::languages::cpp::syntax::{ActionKind, ItemKind, ScopeKind, Term, TermId, Traits};
use crate::languages::rules::{Fault, Rule};
use crate::model::{Kind, Level, RuleName};

pub const RULE: Rule = Rule {
    name: RuleName::Redeclaration,
    explanation: "One scope declares a local, a label or a method twice; a switch has one value \
        in two cases; or a new enumerator has the name of a macro. Merges leave these behind. \
        Remove or rename one of the two. Two that are in different #if branches are fine.",
    level: Level::Error,
    spans_files: false,
    suspects: |_| Vec::new(),
    faults: |program, questions| visit::faults(program, questions, test),
};

/// An enum with more entries than this before an implicit value is not counted through.
const MOST_STEPS: u32 = 512;

pub fn test<'a>(surroundings: &Surroundings<'_, 'a>, mentions: &Mentions<'a>) -> Vec<Fault> {
    let resolver = surroundings.resolver;
    let mut faults = Vec::new();
    for &unit in &mentions.units {
        let declared = unit
            .entities()
            .filter_map(|entity| Some((entity.decl().at, clash(resolver, entity)?)));
        for (at, message) in declared.chain(repeated_cases(resolver, unit)) {
            if surroundings.is_read_plainly(unit, at) {
                let place = visit::place_at(unit, at);
                faults.push(visit::plain_fault(
                    unit,
                    place.clone(),
                    place.word(),
                    message,
                ));
            }
        }
    }
    faults
}

/// True if every build that sees the one offset of a unit sees the other, and the reverse.
fn go_together(unit: Unit, one: u32, other: u32) -> bool {
    let (part, skeleton) = (unit.item.part, &unit.item.part.file_facts().skeleton);
    let (one, other) = (part.file_offset(one), part.file_offset(other));
    one != other && skeleton.implies(one, other) && skeleton.implies(other, one)
}

fn clash<'a>(resolver: &Resolver<'a>, entity: Entity<'a>) -> Option<String> {
    let (unit, decl) = (entity.unit, entity.decl());
    let name = decl.name;
    let is_repeated = match decl.kind {
        _ if !decl.is_symbol() || name == "_" => false,
        Kind::Enumerator => {
            return is_macro(resolver, entity).then(|| format!("'{name}' is a macro already"));
        }
        Kind::Variable | Kind::Label if decl.local => {
            repeats_local(entity) && !may_be_expression(resolver, entity)
        }
        Kind::Function if !decl.local && decl.qualifier.is_none() => {
            repeats_method(resolver, entity)
        }
        _ => false,
    };
    (is_repeated && !resolver.program.macros.is_defined(name, unit.file()))
        .then(|| format!("'{name}' is declared twice in one scope"))
}

/// `a * b;` reads as a declaration, but is none if `a` is a value.
fn may_be_expression<'a>(resolver: &Resolver<'a>, local: Entity<'a>) -> bool {
    let (unit, Some(ty)) = (local.unit, local.decl().ty) else {
        return false;
    };
    let hits = resolver.lookup(unit, unit.syntax.core_of(ty), &[]).hits();
    hits.iter().any(|hit| !hit.entity.decl().kind.is_type())
}

fn repeats_local(entity: Entity) -> bool {
    let (unit, decl) = (entity.unit, entity.decl());
    let scope = unit.syntax.scope(decl.scope);
    let is_twin = |other: Entity| {
        let theirs = other.decl();
        theirs.kind == decl.kind
            && theirs.at < decl.at
            && !theirs.is(Traits::EXTERN)
            && go_together(unit, theirs.at, decl.at)
    };
    let has_own_labels = || {
        unit.item
            .part
            .facts
            .tokens(unit.item.id)
            .iter()
            .any(|token| token.text == b"__label__")
    };
    let is_block = (decl.kind == Kind::Label && !has_own_labels())
        || unit
            .item
            .part
            .facts
            .text
            .slice(scope.span)
            .starts_with(b"{");
    is_block
        && !matches!(scope.kind, ScopeKind::Members(_))
        && !decl.is(Traits::EXTERN)
        && unit
            .syntax
            .declared(scope, decl.name)
            .map(|id| unit.entity(id))
            .any(is_twin)
}

/// Two bodies are left to `duplicate-definition`.
fn repeats_method<'a>(resolver: &Resolver<'a>, method: Entity<'a>) -> bool {
    let Parent::Type(class) = resolver.parent(method) else {
        return false;
    };
    let wording = |entity: Entity<'a>| {
        let item = entity.unit.item;
        let head = item
            .get()
            .pieces(true)
            .flat_map(|span| item.part.facts.tokens_in(span));
        head.map(|token| token.text)
            .filter(|&text| text != b";")
            .collect::<Vec<_>>()
    };
    let is_twin = |&other: &Entity<'a>| {
        let skeleton = &method.unit.item.part.file_facts().skeleton;
        other.offset() != method.offset()
            && other.decl().overload == method.decl().overload
            && !(other.is_definition() && method.is_definition())
            && !other.is_generated()
            && skeleton.implies(other.offset(), method.offset())
            && skeleton.implies(method.offset(), other.offset())
            && resolver
                .program
                .macros
                .decorations(other.unit.item)
                .chain(resolver.program.macros.decorations(method.unit.item))
                .next()
                .is_none()
            && wording(other) == wording(method)
    };
    resolver
        .declared_in_class(class, method.decl().name)
        .iter()
        .any(is_twin)
}

/// True if every build has a macro of the enumerator's name that stands for a number.
fn is_macro<'a>(resolver: &Resolver<'a>, enumerator: Entity<'a>) -> bool {
    let (program, file) = (resolver.program, enumerator.file());
    let definitions = program.macros.in_force(
        enumerator.decl().name,
        file,
        Some(enumerator.offset()),
        program.includes.visible(file),
    );
    let is_certain = |item: &ItemRef<'a>| {
        let unit = Unit::outline(*item);
        let is_number = item.part.facts.macro_at(item.id).is_some_and(|definition| {
            definition.parameters.is_none()
                && definition
                    .body
                    .first()
                    .is_some_and(|first| !first.is_word())
        });
        let is_included = || {
            let includes = program.includes.of(file);
            includes
                .filter(|(include, _)| include.at < enumerator.offset())
                .any(|(_, targets)| targets == [item.part.file])
                && program
                    .includes
                    .always_included(file)
                    .contains(&item.part.file)
                && !program.includes.sees(item.part.file, file)
        };
        is_number
            && !context::is_conditional(unit, item.get().span.start)
            && (item.part.file == file || is_included())
    };
    let is_undefined = || {
        program
            .includes
            .visible(file)
            .iter()
            .flat_map(|&seen| program.files.items(seen))
            .any(|item| {
                item.get().kind == ItemKind::Undef && item.get().name == enumerator.decl().name
            })
    };
    !context::is_conditional(enumerator.unit, enumerator.decl().at)
        && definitions.iter().any(is_certain)
        && !is_undefined()
}

fn repeated_cases<'a>(resolver: &Resolver<'a>, unit: Unit<'a>) -> Vec<(u32, String)> {
    let (mut firsts, mut repeated) = (FxHashMap::default(), Vec::new());
    for action in &unit.syntax.actions {
        let ActionKind::Case { block, value } = action.kind else {
            continue;
        };
        let Some(number) = constant(resolver, unit, value, 0) else {
            continue;
        };
        let first = *firsts.entry((block, number)).or_insert(action.at);
        if go_together(unit, first, action.at) {
            repeated.push((
                action.at,
                format!("an earlier case of this switch has the value {number} too"),
            ));
        }
    }
    repeated
}

/// The value of a number, or of an enumerator that counts on from one.
fn constant<'a>(resolver: &Resolver<'a>, unit: Unit<'a>, term: TermId, depth: u32) -> Option<i64> {
    if let Term::Literal { spelling, .. } = unit.syntax.term(term) {
        if let &[b'\'', letter, b'\''] = spelling.as_bytes() {
            return Some(letter.into());
        }
        return spelling
            .parse()
            .ok()
            .filter(|_| *spelling == "0" || !spelling.starts_with('0'));
    }
    let name = unit
        .syntax
        .name(term)
        .filter(|name| depth < 8 && resolver.macros(unit, name).is_empty())?;
    let &[hit] = resolver.lookup(unit, term, &[]).hits() else {
        return None;
    };
    let item = hit.entity.unit.item;
    if hit.entity.decl().kind != Kind::Enumerator
        || hit.entity.decl().local
        || item.part.is_generated()
        || !resolver.is_sure_of_scope(unit, name)
    {
        return None;
    }
    let holder = item.get().parent?;
    let span = item.part.item(holder).get().span;
    if context::has_inner_include(item.part.item(holder))
        || item
            .part
            .facts
            .skeleton
            .branches
            .iter()
            .any(|branch| span.contains(branch.span.start))
    {
        return None;
    }
    for (steps, id) in (0..MOST_STEPS).zip((holder + 1..=item.id).rev()) {
        let earlier = Unit::outline(item.part.item(id));
        let entry = earlier
            .entities()
            .next()
            .filter(|entry| entry.decl().kind == Kind::Enumerator)?;
        match entry.decl().value {
            Some(value) => {
                return Some(constant(resolver, earlier, value, depth + 1)? + i64::from(steps));
            }
            None if id == holder + 1 => return Some(steps.into()),
            None => {}
        }
    }
    None
}
