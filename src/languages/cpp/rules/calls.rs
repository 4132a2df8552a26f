//! What a call calls, and how many arguments that takes.

use super::context;
use super::outside::is_system_name;
use super::standing::Surroundings;
use crate::languages::cpp::names::{is_operator, join};
use crate::languages::cpp::resolve::{Answer, Entity, Found, Parent, Reach, Resolver, Ty, Use};
use crate::languages::cpp::syntax::{Base, Decl, ItemKind, TermId, Traits};
use crate::model::{Kind, Span};

pub struct Call<'a> {
    pub callee: &'a str,
    pub arguments: &'a [TermId],
    /// The fewest and the most arguments of each declaration in sight.
    pub arities: Vec<(usize, usize)>,
    /// The functions or constructors among them.
    pub declarations: Vec<Entity<'a>>,
    pub is_macro: bool,
}

/// `None` unless the use calls a function, constructor or macro of the snapshot with a known number
/// of arguments.
pub fn call<'a>(resolver: &Resolver<'a>, used: Use<'a>) -> Option<Call<'a>> {
    let (unit, name) = (used.unit, used.name);
    let arguments = resolver.arguments(unit, name)?;
    // After `using std::swap;` the overloads are the library's.
    let is_brought_in = |decl: &Decl| decl.is(Traits::USING) && decl.name == name.word;
    if (name.is_loose
        && unit.syntax.problem.is_none()
        && unit.item.get().kind == ItemKind::Declaration)
        || unit.syntax.decls.iter().any(is_brought_in)
    {
        return None;
    }
    // The head `TEST(Suite, Name)` is noted as a call with no arguments.
    if unit
        .syntax
        .decls
        .iter()
        .any(|decl| decl.is(Traits::MACRO_HEADED) && decl.at == name.at)
    {
        return None;
    }
    let target = *resolver.answer(used).targets().first()?;
    let macros = resolver.macros(unit, name);
    if let [forwarder] = macros[..]
        && forwarder.decl().parameters.is_none()
    {
        return forwarded(resolver, used, forwarder, arguments);
    }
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
        kind if kind.is_record() && !may_be_copy(resolver, used, arguments) => {
            constructors(resolver, used)?
        }
        Kind::Field | Kind::Variable | Kind::Parameter if macros.is_empty() => {
            return through_pointer(resolver, used, arguments);
        }
        _ => return None,
    };
    let is_callable = |entity: &Entity<'a>| {
        entity.decl().parameters.is_some() && resolver.kind(*entity) != Kind::Variable
    };
    let is_macro = !macros.is_empty();
    if !declarations.iter().chain(&macros).all(is_callable)
        || (is_macro && arguments.len() <= 1 && macros.iter().any(|one| one.arity().0 <= 1))
    {
        return None;
    }
    Some(Call {
        callee: resolver
            .symbol(*declarations.first().unwrap_or(&target))
            .name,
        arguments,
        arities: declarations
            .iter()
            .chain(&macros)
            .map(|&one| arity_of(resolver, one))
            .chain(with_later_defaults(used))
            .collect(),
        declarations,
        is_macro,
    })
}

/// The call of a macro that is another name for a function.
fn forwarded<'a>(
    resolver: &Resolver<'a>,
    used: Use<'a>,
    forwarder: Entity<'a>,
    arguments: &'a [TermId],
) -> Option<Call<'a>> {
    let (unit, meant) = (forwarder.unit, forwarder.decl().value?);
    let is_sure = used.name.base == Base::Plain
        && !context::is_conditional(unit, forwarder.decl().at)
        && resolver.lookup(used.unit, used.term, &[]).hits().is_empty()
        && resolver.macros(unit, unit.syntax.name(meant)?).is_empty()
        // In C++ the name could mean another function in the caller's scope.
        && used.unit.item.part.is_c;
    let declarations: Vec<Entity> = resolver
        .lookup(unit, meant, &[])
        .hits()
        .iter()
        .map(|hit| hit.entity)
        .collect();
    let are_functions = declarations
        .iter()
        .all(|&one| resolver.kind(one) == Kind::Function && !one.is_builtin());
    Some(Call {
        callee: resolver
            .symbol(*declarations.first().filter(|_| is_sure && are_functions)?)
            .name,
        arguments,
        arities: declarations
            .iter()
            .map(|&one| arity_of(resolver, one))
            .collect(),
        declarations,
        is_macro: false,
    })
}

/// A definition outside its class may give a method more default arguments.
fn with_later_defaults(used: Use) -> impl Iterator<Item = (usize, usize)> {
    let (facts, word) = (used.unit.item.part.file_facts(), used.name.word);
    facts
        .items_named(word, facts.skeleton.ids())
        .map(|id| facts.outline(id))
        .flat_map(move |syntax| {
            let definitions = syntax
                .decls
                .iter()
                .filter(move |decl| decl.name == word && decl.qualifier.is_some());
            definitions.filter_map(move |decl| {
                let parameters = decl.parameters.as_ref()?;
                Some((
                    parameters
                        .iter()
                        .position(|&id| syntax.decl(id).value.is_some())?,
                    parameters.len(),
                ))
            })
        })
}

/// The call of a variable that points to a function.
fn through_pointer<'a>(
    resolver: &Resolver<'a>,
    used: Use<'a>,
    arguments: &'a [TermId],
) -> Option<Call<'a>> {
    let &[pointer] = resolver.lookup(used.unit, used.term, &[]).hits() else {
        return None;
    };
    let count = resolver.parameter_count(pointer.entity).filter(|_| {
        resolver.is_sure_of_scope(used.unit, used.name) && used.name.base != Base::Initialiser
    })?;
    Some(Call {
        callee: resolver.symbol(pointer.entity).name,
        arguments,
        arities: vec![(count, count)],
        declarations: vec![pointer.entity],
        is_macro: false,
    })
}

fn may_be_copy<'a>(resolver: &Resolver<'a>, used: Use<'a>, arguments: &[TermId]) -> bool {
    let is_scalar = |ty: Ty| matches!(ty.decayed(), Ty::Builtin(_) | Ty::Pointer(_));
    matches!(*arguments, [only] if !resolver.exact_type(used.unit, only).is_some_and(is_scalar))
}

/// In C, `f()` says nothing about the parameters. A macro among them may stand for none or several.
fn arity_of<'a>(resolver: &Resolver<'a>, entity: Entity<'a>) -> (usize, usize) {
    let is_macro = |parameter: Entity<'a>| {
        let Some(name) = parameter
            .decl()
            .ty
            .and_then(|ty| entity.unit.syntax.name(ty))
        else {
            return false;
        };
        let may_be_alias = || {
            !resolver
                .lookup(entity.unit, parameter.decl().ty.unwrap_or_default(), &[])
                .hits()
                .is_empty()
        };
        let is_unnamed = parameter.decl().name.is_empty();
        is_unnamed && (!resolver.macros(entity.unit, name).is_empty() || !may_be_alias())
    };
    let hides_default = entity.unit.syntax.names().any(|(_, name)| {
        name.is_loose
            && entity.parameters().any(|parameter| {
                let own = parameter.decl().extent.own;
                own.contains(name.at)
                    && name.at > parameter.decl().at
                    && resolver.macros(entity.unit, name).iter().all(|one| {
                        one.unit
                            .item
                            .part
                            .facts
                            .text
                            .slice(one.decl().extent.value)
                            .contains(&b'=')
                    })
            })
    });
    if entity.decl().kind == Kind::Function
        && (entity.parameters().any(is_macro)
            || hides_default
            || entity.unit.syntax.problem.is_some())
    {
        return (0, usize::MAX);
    }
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
    let inherits = resolver
        .all_members(body.entity)
        .any(|member| member.decl().is(Traits::USING));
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
        .filter(|constructor| constructor.takes_count(given));
    fitting.next().filter(|_| fitting.next().is_none())
}

/// False where a compiler may find further overloads: in a system header, or among what macros
/// declare.
pub fn sees_all_overloads<'a>(
    surroundings: &Surroundings<'_, 'a>,
    used: Use<'a>,
    call: &Call<'a>,
) -> bool {
    let (resolver, unit, name) = (surroundings.resolver, used.unit, used.name);
    let Some(&first) = call.declarations.first() else {
        // Another build may have another macro of that name.
        return resolver
            .macros(unit, name)
            .iter()
            .all(|one| !context::is_conditional(one.unit, one.decl().at))
            && !is_system_name(&name.word);
    };
    let is_conditional = call
        .declarations
        .iter()
        .all(|one| context::is_conditional(one.unit, one.decl().at));
    if call.is_macro
        || first.is_builtin()
        || is_operator(&name.word)
        || !resolver.is_sure_of_scope(unit, name)
    {
        return false;
    }
    if first.decl().kind != Kind::Function {
        return true;
    }
    match resolver.parent(first) {
        Parent::Type(class) => {
            // `TEST(Suite, Name)` may or may not be a method of a class `Suite`.
            let is_guess = name.base == Base::Plain
                && unit
                    .entities()
                    .any(|entity| entity.decl().is(Traits::MACRO_HEADED));
            !is_guess
                && context::is_fully_read(resolver, class)
                && resolver.all_members(class).all(|member| {
                    !member.decl().is(Traits::USING) || member.decl().name != name.word
                })
        }
        _ => {
            let is_standard = is_system_name(&name.word)
                || surroundings
                    .headers(unit.file())
                    .supply(&join("std", &name.word))
                    .is_some();

            // A function with no parameters is often declared only to stop lookup, and leave the
            // rest to the arguments.
            let is_late = name.base == Base::Plain
                && context::is_in_template(resolver, unit)
                && (first.arity().1 == 0 || context::may_be_tried(resolver, unit));
            let declarers = resolver.sight.declarers(name.word, Reach::Strict);
            let is_misread = declarers.iter().any(|item| {
                item.outline()
                    .decls
                    .iter()
                    .any(|decl| decl.name == name.word && decl.is(Traits::USING | Traits::FRIEND))
            });
            let may_lean = resolver.program.is_header(unit.file())
                && !resolver.program.includes.sees(unit.file(), first.file());
            let is_optional = is_conditional && first.file() != unit.file();
            let has_others = is_standard || is_late || is_misread || may_lean || is_optional;
            !has_others
                && context::classes_around(resolver, unit, name.scope)
                    .iter()
                    .all(|&class| context::is_fully_read(resolver, class))
        }
    }
}
