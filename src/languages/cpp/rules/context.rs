//! What stands around a piece of code: its `#if`s, its templates and its classes.

use crate::languages::cpp::preprocess::ItemRef;
use crate::languages::cpp::resolve::{Entity, Hit, Parent, Resolver, Ty, Unit, Use};
use crate::languages::cpp::syntax::{Base, Dialect, ScopeId, ScopeKind, Traits};
use crate::model::{Kind, Token};

/// No class has more bases, or lies in more classes, unless they form a cycle.
const MOST_CLASSES: usize = 64;

/// True if only some builds see an offset of a unit.
pub fn is_conditional(unit: Unit, at: u32) -> bool {
    let part = unit.item.part;
    part.file_facts()
        .skeleton
        .is_conditional(part.file_offset(at))
}

/// True if C's laxer rules may hold: in a C file, or in a header that could be C.
pub fn may_be_c(resolver: &Resolver, unit: Unit) -> bool {
    let is_c_text = unit.item.part.file_facts().skeleton.dialect == Dialect::C;
    unit.item.part.is_c || (is_c_text && resolver.program.is_header(unit.file()))
}

/// True if an `#include` stands inside an item.
pub fn has_inner_include(item: ItemRef) -> bool {
    let skeleton = &item.part.file_facts().skeleton;
    let span = skeleton.item(item.written_id()).span;
    skeleton
        .includes
        .iter()
        .any(|include| span.contains(include.at))
}

/// True if a compiler may check the unit only when it is instantiated.
pub fn is_in_template<'a>(resolver: &Resolver<'a>, unit: Unit<'a>) -> bool {
    let is_generic = |entity: Entity| {
        let decl = entity.decl();
        let takes_auto = decl.kind == Kind::Parameter
            && entity
                .unit
                .item
                .part
                .facts
                .tokens_in(decl.extent.own)
                .iter()
                .any(|token| token.text == b"auto");
        decl.kind == Kind::TemplateParameter || takes_auto
    };
    unit.entities().any(is_generic)
        || classes_around(resolver, unit, 0)
            .iter()
            .any(|class| class.template_parameters().count() > 0)
}

pub const UNINSTANTIATED: &str = "it is in a template, which may never be instantiated";

/// True if a template uses what belongs to a class template. A compiler looks only when it
/// instantiates that.
pub fn waits_for_instantiation<'a>(
    resolver: &Resolver<'a>,
    unit: Unit<'a>,
    used: Entity<'a>,
) -> bool {
    let mut owners = classes_around(resolver, used.unit, 0)
        .into_iter()
        .chain([used])
        .filter(|owner| owner.decl().kind.is_record());
    owners.any(|owner| owner.template_parameters().count() > 0) && is_in_template(resolver, unit)
}

/// True for a template in which code may be tried without an error.
pub fn may_be_tried<'a>(resolver: &Resolver<'a>, unit: Unit<'a>) -> bool {
    let tries = |token: &Token| matches!(token.text, b"decltype" | b"requires");
    is_in_template(resolver, unit) && unit.item.part.facts.tokens(unit.item.id).iter().any(tries)
}

/// The classes whose member the code at a scope is, and the classes around those.
pub fn classes_around<'a>(
    resolver: &Resolver<'a>,
    unit: Unit<'a>,
    scope: ScopeId,
) -> Vec<Entity<'a>> {
    let mut classes: Vec<Entity> = resolver.holder(unit.item).into_iter().collect();
    for (_, level) in unit.syntax.scopes_from(scope) {
        match level.kind {
            ScopeKind::Members(class) => classes.push(unit.entity(class)),
            ScopeKind::Qualified(term) => {
                if let Ty::Tag(instance) = resolver.type_of(unit, term, &[]).bare() {
                    classes.extend(resolver.bodies(instance).iter().map(|body| body.entity));
                }
            }
            _ => {}
        }
    }
    // The return type of `Inner Outer::make()` stands before the qualifier, and counts too.
    let mut members: Vec<Entity> = unit
        .entities()
        .filter(|entity| !entity.decl().local)
        .chain(classes.clone())
        .collect();
    while let Some(member) = members.pop().filter(|_| classes.len() < MOST_CLASSES) {
        if let Parent::Type(class) = resolver.parent(member)
            && classes.iter().all(|known| known.key() != class.key())
        {
            classes.push(class);
            members.push(class);
        }
    }
    classes
}

/// A class and all its bases. `None` if one of them is not a class of the snapshot.
pub fn lineage<'a>(resolver: &Resolver<'a>, class: Entity<'a>) -> Option<Vec<Entity<'a>>> {
    let (mut found, mut pending) = (
        Vec::new(),
        vec![Hit {
            entity: class,
            env: &[],
        }],
    );
    while let Some(body) = pending.pop() {
        found.push(body.entity);
        for base in resolver.bases_of(body) {
            let Ty::Tag(instance) = base else { return None };
            let [body] = resolver.bodies(instance)[..] else {
                return None;
            };
            if body.entity.is_builtin() || found.len() > MOST_CLASSES {
                return None;
            }
            pending.push(body);
        }
    }
    Some(found)
}

/// True if we know every member of a class, inherited ones too.
pub fn is_fully_read<'a>(resolver: &Resolver<'a>, class: Entity<'a>) -> bool {
    let is_read = |&class: &Entity<'a>| {
        let item = class.unit.item;
        // A macro in the head may bring a base, and one in a local class is not expanded. A
        // generated class is only one of the ways to expand its macro.
        let head_macros = class
            .unit
            .syntax
            .names()
            .filter(|(_, name)| name.is_loose && name.at > class.decl().at);

        let is_hidden =
            head_macros.count() > 0 && (class.decl().local || class.decl().is(Traits::HOLDS_ITEMS));
        class.is_definition()
            && !is_hidden
            && !item.part.is_generated()
            && !resolver.has_unknown_members(class)
            && class.unit.syntax.problem.is_none()
            && item.part.facts.skeleton.problems.is_empty()
    };
    lineage(resolver, class).is_some_and(|classes| classes.iter().all(is_read))
}

/// The class or namespace in which a name is looked for.
pub fn scope_of<'a>(resolver: &Resolver<'a>, used: Use<'a>) -> Ty<'a> {
    match (
        used.name.base,
        resolver.class_of_offset(used.unit, used.name),
    ) {
        (Base::Qualified(scope), _) | (_, Some(scope)) => {
            resolver.type_of(used.unit, scope, &[]).bare()
        }
        _ => resolver.object(used.unit, used.name, &[]).bare(),
    }
}
