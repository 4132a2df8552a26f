//! `inaccessible-member`.

use bstr::ByteSlice;

use super::standing::Surroundings;
use super::{calls, context, visit};
use crate::languages::cpp::names::is_operator;
use crate::languages::cpp::preprocess::{CppProgram, ItemRef};
use crate::languages::cpp::resolve::{Entity, Mentions, Parent, Resolver, Ty, Unit, Use};
use crate::languages::cpp::syntax::{Access, Base, ItemKind, Traits};
use crate::languages::rules::{Change, Fault, Rule, Suspect};
use crate::model::{Kind, Level, RuleName, Side, SymbolChange};

pub const RULE: Rule = Rule {
    name: RuleName::InaccessibleMember,
    explanation: "A private or protected member is used by code that is no member, no friend and, \
        for a protected one, in no derived class. Use the class's public interface, or make the \
        member public.",
    level: Level::Error,
    spans_files: false,
    suspects,
    faults: |program, questions| visit::faults(program, questions, test),
};

fn suspects(change: &Change) -> Vec<Suspect> {
    let strictest = |program: &CppProgram, symbol: &SymbolChange, side: Side| {
        let members = symbol.versions(side).filter(|version| version.in_class);
        members
            .filter_map(|version| {
                Some(program.files.item(version.file, version.item)?.get().access)
            })
            .max()
    };
    let is_hidden = |symbol: &SymbolChange| {
        let old = strictest(change.old.downcast(), symbol, Side::Old);
        old.is_some() && old < strictest(change.new.downcast(), symbol, Side::New)
    };
    change
        .those(is_hidden)
        .map(|symbol| change.where_seen(symbol))
        .collect()
}

pub fn test<'a>(surroundings: &Surroundings<'_, 'a>, mentions: &Mentions<'a>) -> Vec<Fault> {
    mentions
        .uses
        .iter()
        .filter_map(|&used| denied(surroundings, used))
        .collect()
}

fn denied<'a>(surroundings: &Surroundings<'_, 'a>, used: Use<'a>) -> Option<Fault> {
    let (resolver, unit) = (surroundings.resolver, used.unit);
    if unit.item.part.is_c || used.name.is_loose {
        return None;
    }
    let members = meant_members(resolver, used)?;
    let access = members
        .iter()
        .map(|member| member.unit.item.get().access)
        .min()?;
    let member = members[0];
    if access == Access::Public
        || member.decl().local
        || member.is_builtin()
        || !resolver.macros(unit, used.name).is_empty()
    {
        return None;
    }
    let Parent::Type(class) = resolver.parent(member) else {
        return None;
    };
    let around = context::classes_around(resolver, unit, used.name.scope);
    let is_inside = around.iter().any(|&own| {
        resolver.is_same_tag(own, class)
            || (access == Access::Protected && !own.decl().bases.is_empty())
    });
    // Nothing that begins with `template` is judged, which also spares an explicit instantiation,
    // as that may name anything. A macro may make a function a friend or a member.
    let is_exempt = unit
        .item
        .part
        .facts
        .text
        .slice(unit.item.get().span)
        .starts_with(b"template")
        || unit.entities().any(|entity| {
            entity.decl().is(Traits::MACRO_HEADED | Traits::FRIEND)
                || matches!(resolver.parent(entity), Parent::Foreign)
        });
    if is_inside
        || is_exempt
        || !is_named_in(resolver, used, class)
        || !surroundings.is_plain_code(used)
        || may_let_in(resolver, class, used, &around)
    {
        return None;
    }
    let name = resolver.symbol(member).name;
    Some(visit::plain_fault(
        unit,
        visit::place_of_use(&used),
        name,
        format!("'{name}' is {}", access.word()),
    ))
}

/// The members of which a use means one: overloads, or the constructors of a class that it calls.
fn meant_members<'a>(resolver: &Resolver<'a>, used: Use<'a>) -> Option<Vec<Entity<'a>>> {
    let hits = resolver.lookup(used.unit, used.term, &[]).hits();
    let found = if hits.first()?.entity.decl().kind.is_record() && used.name.call.is_some() {
        calls::call(resolver, used)?.declarations
    } else if matches!(
        used.name.base,
        Base::Dot(_) | Base::Arrow(_) | Base::Qualified(_)
    ) {
        hits.iter().map(|hit| hit.entity).collect()
    } else {
        return None;
    };
    let given = resolver.arguments(used.unit, used.name).map(<[_]>::len);
    let fits = |member: &Entity| {
        member.decl().parameters.is_none() || given.is_none_or(|given| member.takes_count(given))
    };
    Some(found.into_iter().filter(fits).collect())
}

/// False where a derived class stands between, which may have made the member public or have
/// friends.
fn is_named_in<'a>(resolver: &Resolver<'a>, used: Use<'a>, class: Entity<'a>) -> bool {
    let is_constructed = used.name.word == class.decl().name;
    let scope = context::scope_of(resolver, used);
    is_constructed
        || (matches!(scope, Ty::Tag(named) if resolver.is_same_tag(named.entity, class))
            && resolver.is_sure_of_scope(used.unit, used.name))
}

/// True if a friend declaration names the user, or if macros or `#if`s may change who has access.
fn may_let_in<'a>(
    resolver: &Resolver<'a>,
    class: Entity<'a>,
    used: Use<'a>,
    around: &[Entity<'a>],
) -> bool {
    let (program, item) = (resolver.program, class.unit.item);
    let users = used
        .unit
        .entities()
        .filter(|entity| !entity.decl().local)
        .chain(around.iter().copied());
    let names: Vec<&str> = users.map(|user| user.decl().name.as_str()).collect();
    let lets_in = |inner: ItemRef<'a>| {
        let text = inner.part.facts.text.slice(inner.get().span);
        let is_friend = text.contains_str("friend") && inner.get().kind != ItemKind::Record;
        let is_alias = || {
            inner.outline().names().any(|(term, _)| {
                let hits = resolver.lookup(Unit::outline(inner), term, &[]).hits();
                hits.iter().any(|hit| {
                    !hit.entity.decl().kind.is_tag() && hit.entity.decl().kind != Kind::Namespace
                }) && !text.contains(&b'(')
            })
        };
        let is_open_macro = matches!(inner.get().kind, ItemKind::MacroUse { .. })
            && !program.macros.decorates_next(inner);
        is_open_macro
            || (is_friend
                && (names.iter().any(|name| text.contains_str(name))
                    || names.iter().any(|name| is_operator(name))
                    || is_alias()))
    };
    let span = item.get().span;
    let mut branches = item
        .part
        .facts
        .skeleton
        .branches
        .iter()
        .filter(|branch| span.contains(branch.span.start));
    let has_optional_label = branches.any(|branch| {
        item.part
            .facts
            .text
            .slice(branch.span)
            .contains_str("public")
    });
    let has_macro_label = item.part.facts.tokens_in(span).windows(3).any(|three| {
        matches!(three[0].text, b";" | b"{" | b"}" | b"public")
            && three[1].is_word()
            && three[2].text == b":"
    });
    has_optional_label
        || has_macro_label
        || item.part.is_generated()
        || program
            .macros
            .is_defined("private".into(), used.unit.file())
        || program
            .macros
            .is_defined("protected".into(), used.unit.file())
        || (item.id + 1..item.get().end)
            .map(|id| item.part.item(id))
            .any(lets_in)
}
