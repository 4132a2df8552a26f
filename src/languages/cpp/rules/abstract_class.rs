//! `abstract-class`.

use bstr::ByteSlice;
use itertools::Itertools;
use rayon::prelude::*;

use super::standing::Surroundings;
use super::{context, visit};
use crate::languages::cpp::names::is_operator;
use crate::languages::cpp::preprocess::{CppProgram, ItemRef};
use crate::languages::cpp::resolve::{Answer, Entity, Mentions, Resolver, Use};
use crate::languages::cpp::syntax::{Base, ItemKind, Traits};
use crate::languages::rules::{Change, Fault, Reach, Rule, Suspect};
use crate::model::{FileId, Interned, Kind, Level, RuleName, Side, SymbolChange, Version, Words};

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

/// A class's word, and the file that defines it.
type Class = (FileId, Interned);

/// The classes that the change makes abstract, by a method of their own or of a base.
fn suspects(change: &Change) -> Vec<Suspect> {
    let (old, new): (&CppProgram, &CppProgram) = (change.old.downcast(), change.new.downcast());
    let (mut latest, mut methods) = (Vec::new(), Vec::new());
    for method in change.those(|symbol| may_leave_pure(new, symbol)) {
        let owner = method.name.parts().into_iter().nth_back(1);
        methods.extend([method.name.word(), method.former_name().word()]);
        let homes = change.homes(method).into_iter().flatten();
        latest.extend(homes.cartesian_product(owner.map(Interned::new)));
    }
    let mut classes: Vec<Class> = Vec::new();
    for _ in 0..=GENERATIONS {
        let unseen = latest
            .into_iter()
            .unique()
            .filter(|class| !classes.contains(class));
        let found = unseen
            .filter(|&class| is_abstract(new, class, |name| methods.contains(&name)))
            .collect_vec();
        latest = heirs(new, &found);
        classes.extend(found);
    }
    let was_abstract = |&(file, word): &Class| {
        change
            .old_version(file)
            .is_some_and(|file| is_abstract(old, (file, word), |_| true))
    };
    classes.retain(|class| !was_abstract(class));
    classes
        .iter()
        .map(|(_, word)| Suspect::new(word, Reach::Anywhere))
        .collect()
}

/// True for a pure method that is new or changed, and for a virtual one that is no longer as it was.
fn may_leave_pure(new: &CppProgram, symbol: &SymbolChange) -> bool {
    let is_pure = |version: &Version| {
        let item = new.files.item(version.file, version.item);
        item.is_some_and(|item| {
            item.outline()
                .decls
                .iter()
                .any(|decl| decl.is(Traits::PURE))
        })
    };
    let was_virtual = symbol.versions(Side::Old).any(|version| version.is_virtual);
    symbol.kind == Some(Kind::Method)
        && ((was_virtual && symbol.may_break_users())
            || (!symbol.changes.is_empty() && symbol.versions(Side::New).any(is_pure)))
}

/// Only the methods whose names pass the test count.
fn is_abstract(program: &CppProgram, (file, word): Class, counts: impl Fn(&str) -> bool) -> bool {
    let found = visit::declarations(program, file, &[word], |resolver, class| {
        (class.decl().kind.is_record() && pure_method(resolver, class, &counts).is_some())
            .then_some(())
    });
    !found.is_empty()
}

/// The classes whose heads name one of some others.
fn heirs(program: &CppProgram, bases: &[Class]) -> Vec<Class> {
    let words = Words::new(bases.iter().map(|(_, word)| word));
    let files = program
        .search(&words, program.possible_sources())
        .any()
        .found;
    let is_heir = |item: &ItemRef| {
        let names_base = |head| {
            words
                .offsets(item.part.facts.text.slice(head))
                .next()
                .is_some()
        };
        item.get().kind == ItemKind::Record
            && !item.get().name.is_empty()
            && item.get().pieces(true).take(1).any(names_base)
    };
    let heirs_in = |&file: &FileId| {
        let heirs = program.files.items(file).filter(is_heir);
        heirs.map(move |item| (file, item.get().name))
    };
    files.par_iter().flat_map_iter(heirs_in).collect()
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
        let method = pure_method(resolver, class, |_| true).filter(|_| {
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

/// `new T`, `new ns::T` or `T x;`.
fn makes_object(used: Use) -> bool {
    let text = used.unit.item.part.facts.text.bytes();
    let (before, rest) = text.split_at(used.name.at as usize);
    let is_in_word = |one: char| one.is_alphanumeric() || one == '_';
    let before = before
        .trim_end_with(|one| is_in_word(one) || one == ':')
        .trim_ascii_end();
    let after = rest.trim_start_with(is_in_word).trim_ascii_start();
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
fn pure_method<'a>(
    resolver: &Resolver<'a>,
    class: Entity<'a>,
    counts: impl Fn(&str) -> bool,
) -> Option<Entity<'a>> {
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
            && counts(&decl.name)
            && !decl.name.starts_with('~')
            && !is_operator(&decl.name)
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
