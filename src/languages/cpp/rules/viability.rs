//! Judges a call by the types of its arguments, where those are exact.

use itertools::Itertools;

use super::calls::Call;
use super::context;
use crate::languages::cpp::resolve::{Entity, Resolver, Truth, Use};
use crate::languages::cpp::syntax::Traits;
use crate::model::Kind;

/// What is wrong with a call that has a right number of arguments.
pub fn complaint<'a>(resolver: &Resolver<'a>, used: Use<'a>, call: &Call<'a>) -> Option<String> {
    let given = call.arguments.len();
    let fits = |(_, (least, most)): &(&Entity, &(usize, usize))| (*least..=*most).contains(&given);
    let fitting = call
        .declarations
        .iter()
        .zip(&call.arities)
        .filter(fits)
        .collect_vec();
    let is_uncounted = fitting.iter().any(|(one, arity)| {
        one.arity() != **arity
            || one
                .parameters()
                .any(|first| first.decl().is(Traits::OBJECT | Traits::PACK))
    });
    let fitting = fitting.into_iter().map(|(&one, _)| one).collect_vec();
    if call.is_macro
        || fitting.iter().any(|one| one.decl().kind != Kind::Function)
        || call.arities.len() > call.declarations.len()
        || is_uncounted
        || fitting.is_empty()
        || context::may_be_tried(resolver, used.unit)
    {
        return None;
    }
    let objections = fitting
        .iter()
        .map(|&one| objection(resolver, used, call, one))
        .collect_vec();
    if objections.iter().all(Option::is_some) {
        return objections.into_iter().next()?;
    }
    if fitting.iter().all(|one| one.decl().is(Traits::DELETED)) {
        return Some("is deleted".to_owned());
    }
    let [one, other] = fitting
        .into_iter()
        .unique_by(|&one| resolver.symbol(one).id)
        .collect_vec()[..]
    else {
        return None;
    };
    are_equally_good(resolver, one, other, given)
        .then(|| "has two overloads that fit this call equally well".to_owned())
}

/// The first argument that a function certainly does not take.
fn objection<'a>(
    resolver: &Resolver<'a>,
    used: Use<'a>,
    call: &Call<'a>,
    function: Entity<'a>,
) -> Option<String> {
    let is_c = context::may_be_c(resolver, used.unit);
    function
        .parameters()
        .zip(call.arguments)
        .zip(1..)
        .find_map(|((parameter, &argument), nth)| {
            let (from, to) = (
                resolver.exact_type(used.unit, argument)?,
                resolver.exact_declared_type(parameter)?,
            );
            resolver.cannot_convert(from, to, is_c).then(|| {
                format!(
                    "gets a '{}' as argument {nth}, but takes a '{}'",
                    resolver.spell_type(from.unreferenced()),
                    resolver.spell_type(to)
                )
            })
        })
}

/// True for two plain overloads that differ only in the parameters that a call leaves to their
/// defaults.
fn are_equally_good<'a>(
    resolver: &Resolver<'a>,
    one: Entity<'a>,
    other: Entity<'a>,
    given: usize,
) -> bool {
    let qualifiers =
        Traits::CONST | Traits::VOLATILE | Traits::LVALUE | Traits::RVALUE | Traits::VARIADIC;
    let is_plain = |function: Entity<'a>| {
        let has_macro = function.unit.syntax.names().any(|(_, name)| name.is_loose)
            || resolver
                .program
                .macros
                .decorations(function.unit.item)
                .next()
                .is_some();
        function.decl().template_parameters.is_none()
            && !function.decl().is(Traits::CONSTRAINED)
            && !has_macro
            && !context::is_conditional(function.unit, function.decl().at)
    };
    let is_same = |(own, theirs)| {
        let types = resolver
            .exact_declared_type(own)
            .zip(resolver.exact_declared_type(theirs));
        types.is_some_and(|(own, theirs)| resolver.same(own, theirs) == Truth::Yes)
    };
    let owner = |function: Entity<'a>| resolver.symbol(function).name;
    is_plain(one)
        && is_plain(other)
        && !one.is_c()
        && one.file() == other.file()
        && owner(one) == owner(other)
        && one.parameters().count() != other.parameters().count()
        && one.decl().traits & qualifiers == other.decl().traits & qualifiers
        && one
            .parameters()
            .zip(other.parameters())
            .take(given)
            .all(is_same)
}
