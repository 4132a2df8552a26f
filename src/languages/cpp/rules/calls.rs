//! What a call calls, and how many arguments that takes.

use crate::languages::cpp::resolve::{Answer, Entity, Found, Resolver, Ty, Use};
use crate::languages::cpp::syntax::{TermId, Traits};
use crate::model::{Kind, Span};

pub struct Call<'a> {
    pub callee: &'a str,
    pub arguments: &'a [TermId],
    /// The fewest and the most arguments of each declaration in sight.
    pub arities: Vec<(usize, usize)>,
    pub is_macro: bool,
}

/// `None` unless the use calls a function, constructor or macro of the snapshot with a known number
/// of arguments.
pub fn call<'a>(resolver: &Resolver<'a>, used: Use<'a>) -> Option<Call<'a>> {
    let (unit, name) = (used.unit, used.name);
    let arguments = resolver.arguments(unit, name)?;
    let target = *resolver.answer(used).targets().first()?;
    let macros = resolver.macros(unit, name);
    let declarations: Vec<Entity> = match target.decl().kind {
        Kind::Macro => Vec::new(),
        Kind::Function => {
            let found = [
                resolver.lookup(unit, used.term, &[]),
                resolver.overloads(unit, used.term, &[]),
            ];
            found
                .into_iter()
                .flat_map(Found::hits)
                .map(|hit| hit.entity)
                .collect()
        }
        // One argument may be a copy.
        kind if kind.is_record() && arguments.len() != 1 => constructors(resolver, used)?,
        _ => return None,
    };
    let is_callable = |entity: &Entity<'a>| {
        entity.decl().parameters.is_some() && resolver.kind(*entity) != Kind::Variable
    };
    let is_macro = !macros.is_empty();
    if !declarations.iter().chain(&macros).all(is_callable) || (is_macro && arguments.len() <= 1) {
        return None;
    }
    Some(Call {
        callee: resolver
            .symbol(*declarations.first().unwrap_or(&target))
            .name,
        arguments,
        arities: declarations
            .into_iter()
            .chain(macros)
            .map(arity_of)
            .collect(),
        is_macro,
    })
}

/// In C, `f()` says nothing about the parameters.
fn arity_of(entity: Entity) -> (usize, usize) {
    let item = entity.unit.item;
    let rest = || {
        item.part
            .facts
            .tokens_in(Span::new(entity.decl().at, item.get().span.end))
    };
    let is_unspecified = entity.decl().kind == Kind::Function
        && entity.parameters().count() == 0
        && entity.is_c()
        && rest().get(2).is_some_and(|token| token.text == b")");
    if is_unspecified {
        (0, usize::MAX)
    } else {
        entity.arity()
    }
}

/// The constructors of the class that a use names, if it declares some and can have no others.
fn constructors<'a>(resolver: &Resolver<'a>, used: Use<'a>) -> Option<Vec<Entity<'a>>> {
    let Ty::Tag(class) = resolver.type_of(used.unit, used.term, &[]) else {
        return None;
    };
    let [body] = resolver.bodies(class)[..] else {
        return None;
    };
    let inherits = (resolver.direct_bases(body.entity).len() < body.entity.decl().bases.len()
        && resolver
            .all_members(body.entity)
            .any(|member| member.decl().is(Traits::USING)))
        || resolver.direct_bases(body.entity).iter().any(|base| {
            !resolver
                .declared_in_class(body.entity, base.decl().name)
                .is_empty()
        });
    let constructors = resolver.declared_in_class(body.entity, body.entity.decl().name);
    (!constructors.is_empty() && !inherits && !resolver.has_unknown_members(body.entity))
        .then(|| constructors.to_vec())
}

/// The one constructor that a use of a class calls, going by the number of arguments.
pub fn constructor<'a>(resolver: &Resolver<'a>, used: Use<'a>) -> Option<Entity<'a>> {
    let given = resolver
        .arguments(used.unit, used.name)
        .filter(|_| matches!(resolver.answer(used), Answer::One(class) if class.decl().kind.is_record()))?
        .len();
    let mut fitting = constructors(resolver, used)?
        .into_iter()
        .filter(|constructor| (constructor.arity().0..=constructor.arity().1).contains(&given));
    fitting.next().filter(|_| fitting.next().is_none())
}
