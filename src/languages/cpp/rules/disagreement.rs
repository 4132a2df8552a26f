//! Compares a declaration with the earlier ones of its symbol, by their exact types.

use bstr::ByteSlice;

use super::context;
use super::linkage::may_have_twins;
use super::outside::{is_built_on_linux, is_system_header};
use crate::languages::cpp::resolve::{Entity, Parent, Resolver, Truth, Ty};
use crate::languages::cpp::syntax::Traits;
use crate::model::Kind;

/// What a compiler would say against it, as the end of a sentence.
pub fn of<'a>(resolver: &Resolver<'a>, entity: Entity<'a>) -> Option<&'static str> {
    let decl = entity.decl();
    let is_plain = |one: Entity<'a>| {
        let decl = one.decl();
        decl.template_parameters.is_none()
            && decl.specialises.is_none()
            && one.unit.syntax.problem.is_none()
            && !one.is_generated()
            && !decl.is(Traits::OLD_STYLE
                | Traits::MAYBE_VARIABLE
                | Traits::FRIEND
                | Traits::MACRO_HEADED)
            && !may_have_twins(one)
    };
    if !matches!(decl.kind, Kind::Function | Kind::Variable)
        || !is_plain(entity)
        || resolver.program.macros.is_defined(decl.name, entity.file())
    {
        return None;
    }
    let parent = resolver.parent(entity);
    let siblings = resolver.siblings(entity, parent);
    if siblings.is_empty() && decl.qualifier.is_some() && matches!(parent, Parent::Namespace(_)) {
        return is_alone_in_namespace(resolver, entity)
            .then_some("matches no declaration in its namespace");
    }
    let earlier = siblings.into_iter().filter(|&other| {
        is_plain(other) && other.decl().kind == decl.kind && is_seen_before(resolver, entity, other)
    });
    earlier
        .into_iter()
        .find_map(|other| conflict(resolver, entity, other))
}

/// True if nothing in sight, not even a header outside the snapshot, may have declared it.
fn is_alone_in_namespace<'a>(resolver: &Resolver<'a>, entity: Entity<'a>) -> bool {
    let (program, file) = (resolver.program, entity.file());
    let holds_name = |&seen: &_| {
        seen != file
            && program
                .text(seen)
                .is_ok_and(|text| text.bytes().contains_str(entity.decl().name.as_str()))
    };
    let visible = program.includes.visible(file);
    let has_outside = visible.iter().any(|&seen| {
        program
            .includes
            .unanswered(seen)
            .any(|(include, is_optional)| !is_optional && !is_system_header(&include.path))
    });
    let is_declared_here = entity
        .unit
        .item
        .part
        .facts
        .skeleton
        .names
        .iter()
        .filter(|(name, _)| *name == entity.decl().name)
        .count()
        > 1;
    !program.is_header(file)
        && !has_outside
        && !is_declared_here
        && !resolver.symbol(entity).name.starts_with("std::")
        && !visible.iter().any(holds_name)
}

/// True if every build that has the entity has met the other before it.
fn is_seen_before<'a>(resolver: &Resolver<'a>, entity: Entity<'a>, other: Entity<'a>) -> bool {
    if other.file() == entity.file() {
        let skeleton = &entity.unit.item.part.facts.skeleton;
        return other.offset() < entity.offset()
            && skeleton.implies(entity.offset(), other.offset());
    }
    let is_for_linux = |one: Entity| {
        is_built_on_linux(resolver.program, one.unit, one.decl().at)
            && resolver.program.path(entity.file()).contains_str("linux")
    };
    let mut includes = resolver.program.includes.of(entity.file());
    includes.all(|(include, _)| include.at < entity.offset())
        && (!context::is_conditional(other.unit, other.decl().at)
            || (is_for_linux(entity) && is_for_linux(other)))
        && resolver
            .program
            .includes
            .always_included(entity.file())
            .contains(&other.file())
}

fn conflict<'a>(
    resolver: &Resolver<'a>,
    entity: Entity<'a>,
    other: Entity<'a>,
) -> Option<&'static str> {
    let has_c_linkage = |one: Entity<'a>| {
        one.decl().is(Traits::EXTERN_C) || resolver.program.scopes.placement(one.unit.item).extern_c
    };
    let is_c = entity.is_c() && !resolver.program.is_header(entity.file());
    let is_one_name = entity.decl().kind == Kind::Variable
        || is_c
        || (has_c_linkage(entity)
            && has_c_linkage(other)
            && resolver.holder(other.unit.item).is_none());
    let placed = |one: Entity<'a>| resolver.program.scopes.placement(one.unit.item).anonymous;
    if (placed(entity) != placed(other) && entity.decl().qualifier.is_none())
        || !(is_one_name || resolver.has_same_signature(entity, other) == Truth::Yes)
    {
        return None;
    }
    let has_macro = [entity, other].iter().any(|one| {
        one.unit
            .syntax
            .names()
            .any(|(_, name)| name.is_loose && name.at < one.decl().at)
    }) || resolver
        .program
        .macros
        .decorations(other.unit.item)
        .next()
        .is_some();
    let is_global =
        entity.decl().qualifier.is_none() && resolver.holder(entity.unit.item).is_none();
    if is_global
        && entity.decl().is(Traits::STATIC)
        && !other.decl().is(Traits::STATIC)
        && !has_macro
        && resolver
            .siblings(entity, resolver.parent(entity))
            .iter()
            .all(|one| !one.decl().is(Traits::STATIC) || one.offset() > entity.offset())
    {
        return Some("is static, but follows a declaration that is not");
    }
    if differ(resolver, entity, other) {
        return Some(if entity.decl().kind == Kind::Variable {
            "has another type than its earlier declaration"
        } else {
            "has another return type than its earlier declaration"
        });
    }
    let is_comparable = (is_one_name && !entity.decl().is(Traits::STATIC)) || is_c;
    let mut parameters = entity.parameters().zip(other.parameters());
    (is_comparable && parameters.any(|(own, theirs)| differ(resolver, own, theirs)))
        .then_some("has other parameter types than its prototype")
}

/// True if no platform makes their declared types the same.
fn differ<'a>(resolver: &Resolver<'a>, one: Entity<'a>, other: Entity<'a>) -> bool {
    let (Some(own), Some(theirs)) = (
        resolver.exact_declared_type(one),
        resolver.exact_declared_type(other),
    ) else {
        return false;
    };
    let is_reference = |ty: Ty| matches!(ty, Ty::Reference(..));
    let has_builtin = |ty: Ty, test: fn(&str) -> bool| {
        ty.mentions(&|part| matches!(part, Ty::Builtin(name) if test(&name)))
    };
    let is_number = |ty| {
        has_builtin(ty, |name| {
            !matches!(name, "void" | "bool" | "float" | "double")
        })
    };
    let is_long = |ty| has_builtin(ty, |name| name.contains("long") || name.contains('_'));
    let is_c_enum = |ty: Ty| {
        one.is_c()
            && ty.mentions(
                &|part| matches!(part, Ty::Tag(tag) if tag.entity.decl().kind == Kind::Enum),
            )
    };
    let is_template =
        |ty: Ty| ty.mentions(&|part| matches!(part, Ty::Tag(tag) if !tag.arguments.is_empty()));
    let is_union =
        |ty: Ty| matches!(ty.bare(), Ty::Tag(tag) if tag.entity.decl().kind == Kind::Union);
    let may_agree = |a: Ty<'a>, b: Ty<'a>| {
        ((is_long(a) || is_c_enum(a)) && is_number(b))
            || (is_template(a) && is_template(b))
            || is_union(a)
    };
    // The `const` of an array's elements looks like that of a pointer's target.
    let has_array = |entity: Entity| {
        entity.decl().kind == Kind::Variable && matches!(own.bare(), Ty::Pointer(_))
    };
    !may_agree(own, theirs)
        && !may_agree(theirs, own)
        && !has_array(one)
        && (is_reference(own) != is_reference(theirs)
            || resolver.same(own.bare(), theirs.bare()) == Truth::No)
}
