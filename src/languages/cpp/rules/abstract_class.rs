//! `abstract-class`.

use itertools::Itertools;

use super::standing::Surroundings;
use super::{context, visit};
use crate::languages::cpp::preprocess::CppProgram;
use crate::languages::cpp::resolve::{Answer, Entity, Mentions, Resolver, Use};
use crate::languages::cpp::syntax::{Base, ItemKind, Traits};
use crate::languages::rules::{Change, Fault, Reach, Rule, Suspect};
use crate::model::{ChangeKind, Interned, Kind, Level, RuleName, Side, SymbolChange, Words};

pub const RULE: Rule = Rule {
    name: RuleName::AbstractClass,
    explanation: "An object is made of a class that does not override every pure virtual method \
        of its bases. Override the method in that class, or give it a body in the base.",
    level: Level::Error,
    spans_files: false,
    suspects,
    faults: |program, questions| visit::faults(program, questions, test),
};

/// How many generations of derived classes are followed.
const GENERATIONS: usize = 4;

/// The classes that gain a pure method or lose a virtual one, and those derived from them.
fn suspects(change: &Change) -> Vec<Suspect> {
    let may_leave_pure = |symbol: &SymbolChange| {
        let is_pure = symbol
            .versions(Side::New)
            .any(|version| version.is_virtual && version.source.replace(' ', "").contains("=0;"));
        let was_virtual = symbol.versions(Side::Old).any(|version| version.is_virtual);
        symbol.kind == Some(Kind::Method)
            && ((is_pure && !symbol.changes.is_empty())
                || (was_virtual && symbol.has(ChangeKind::Removed)))
    };
    let owners = change
        .those(may_leave_pure)
        .filter_map(|symbol| symbol.name.parts().into_iter().nth_back(1));
    let mut classes = owners.map(Interned::new).unique().collect_vec();
    let mut latest = classes.clone();
    for _ in 0..GENERATIONS {
        latest = heirs(change.new.downcast(), &latest);
        latest.retain(|heir| !classes.contains(heir));
        classes.extend(&latest);
    }
    classes
        .iter()
        .map(|class| Suspect::new(class, Reach::Anywhere))
        .collect()
}

/// The classes whose heads name one of some others.
fn heirs(program: &CppProgram, bases: &[Interned]) -> Vec<Interned> {
    if bases.is_empty() {
        return Vec::new();
    }
    let words = Words::new(bases);
    let files = program
        .search(&words, &program.sources().collect_vec())
        .any()
        .found;
    let classes = files
        .into_iter()
        .flat_map(|file| program.files.items(file))
        .filter(|item| item.get().kind == ItemKind::Record);
    let derived = classes.filter(|item| {
        item.get().pieces(true).take(1).any(|head| {
            words
                .offsets(item.part.facts.text.slice(head))
                .next()
                .is_some()
        })
    });
    derived
        .map(|item| item.get().name)
        .filter(|name| !name.is_empty())
        .unique()
        .collect()
}

pub fn test<'a>(surroundings: &Surroundings<'_, 'a>, mentions: &Mentions<'a>) -> Vec<Fault> {
    let resolver = surroundings.resolver;
    let fault = |&used: &Use<'a>| {
        let Answer::One(class) = resolver.answer(used) else {
            return None;
        };
        if !class.decl().kind.is_record() || class.is_c() || !makes_object(used) {
            return None;
        }
        let &[class] = resolver.definitions_of(class) else {
            return None;
        };
        let method = pure_method(resolver, class).filter(|_| {
            surroundings.is_plain_code(used) && !context::is_in_template(resolver, used.unit)
        })?;
        let name = resolver.symbol(class).name;
        let message = format!(
            "'{name}' is abstract, as it does not override '{}'",
            resolver.symbol(method).name
        );
        Some(visit::plain_fault(
            used.unit,
            visit::place_of_use(&used),
            name,
            message,
        ))
    };
    mentions.uses.iter().filter_map(fault).collect()
}

/// `new T`, `T(...)` as a whole statement's value, or `T x;`.
fn makes_object(used: Use) -> bool {
    let text = used.unit.item.part.facts.text.bytes();
    let before = text[..used.name.at as usize].trim_ascii_end();
    let after = text[used.name.at as usize + used.name.word.len()..].trim_ascii_start();
    let is_allocated =
        before.ends_with(b"new") && matches!(after.first(), Some(b'(' | b';' | b'{' | b')' | b','));
    let is_variable = |entity: Entity| {
        let decl = entity.decl();
        decl.ty == Some(used.term)
            && matches!(decl.kind, Kind::Variable | Kind::Field)
            && entity.is_definition()
    };
    used.name.base != Base::Initialiser
        && used.name.template_arguments.is_none()
        && (is_allocated || used.unit.entities().any(is_variable))
}

/// One that no class below it has a method of that name for.
fn pure_method<'a>(resolver: &Resolver<'a>, class: Entity<'a>) -> Option<Entity<'a>> {
    let lineage =
        context::lineage(resolver, class).filter(|_| context::is_fully_read(resolver, class))?;
    let is_overridden = |method: Entity<'a>| {
        let mut namesakes = lineage
            .iter()
            .flat_map(|&other| resolver.declared_in_class(other, method.decl().name));
        namesakes.any(|other| {
            !other.decl().is(Traits::PURE)
                && other.parameters().count() == method.parameters().count()
        })
    };
    let is_pure = |member: &Entity| {
        let decl = member.decl();
        decl.kind == Kind::Function
            && decl.is(Traits::PURE)
            && !decl.name.starts_with('~')
            && !decl.name.starts_with("operator")
            && !context::is_conditional(member.unit, decl.at)
    };
    let has_pure = |class: &&Entity| {
        class
            .unit
            .item
            .part
            .facts
            .text
            .slice(class.unit.item.get().span)
            .contains(&b'0')
    };
    let members = lineage
        .iter()
        .filter(has_pure)
        .flat_map(|&class| resolver.all_members(class));
    members
        .filter(is_pure)
        .find(|&method| !is_overridden(method))
}
