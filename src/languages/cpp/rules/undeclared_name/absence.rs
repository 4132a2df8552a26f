//! Finds the uses that mean nothing in one snapshot, and that no known system header explains.

use std::sync::Arc;

use bstr::ByteSlice;

use crate::languages::cpp::names::{is_operator, join, qualified_name};
use crate::languages::cpp::resolve::{Answer, Entity, Parent, Reach, Resolver, Ty, Use};
use crate::languages::cpp::rules::outside::{
    Headers, Openness, Supply, is_built_on_linux, is_system_name,
};
use crate::languages::cpp::rules::standing::Surroundings;
use crate::languages::cpp::rules::{context, visit};
use crate::languages::cpp::syntax::{
    Action, ActionKind, Base, ItemKind, Traits, USING_NAMESPACE, Wants, is_macro_shaped,
};
use crate::model::{FileId, Interned, Kind, Name, Place, Span};

pub struct Absence {
    pub file: FileId,
    pub place: Place,
    /// With its class or namespace, if it is looked for in one.
    pub name: Name,
    pub lack: Lack,
    pub openness: Openness,
    pub headers: Arc<Headers>,
    /// It is neither called nor a type.
    pub is_value: bool,
    pub is_assigned: bool,
    /// It is in a template, and is looked up only when that is instantiated.
    pub is_late: bool,
    /// The class in which it was looked for, or else the item that holds the use.
    pub neighbours: (FileId, Span),
}

/// What is missing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lack {
    Label,
    Member,
    /// The class of the object is incomplete.
    Definition,
    InNamespace,
    /// The system header that declares it.
    Include(Supply),
    /// The file declares it, but further down.
    Later,
    Global,
}

pub fn of<'a>(surroundings: &Surroundings<'_, 'a>, used: Use<'a>) -> Option<Absence> {
    let (resolver, unit, name) = (surroundings.resolver, used.unit, used.name);
    if is_operator(&name.word)
        || name.word.starts_with('~')
        || name.wants == Wants::Macro
        || (name.wants == Wants::Tag && !matches!(name.base, Base::Qualified(_)))
    {
        return None;
    }
    let answer = resolver.answer(used);
    let is_offset = resolver.class_of_offset(unit, name).is_some();
    let (lack, owner, class) = match (name.base, answer) {
        (Base::Plain, Answer::One(only)) if is_declared_later(resolver, used, only) => {
            (Lack::Later, "", None)
        }
        (_, Answer::One(_) | Answer::Candidates(_)) => return None,
        _ if name.wants == Wants::Label => (Lack::Label, "", None),
        (Base::Plain | Base::Global, Answer::Absent) if !is_offset => {
            (global_lack(surroundings, used)?, "", None)
        }
        (Base::Plain | Base::Global, _) if !is_offset => return None,
        _ => lack_in_scope(surroundings, used, answer)?,
    };
    // Of the words that the grammar does not see, only a macro must be declared.
    let is_read = (!name.is_loose
        || (lack == Lack::Global && is_macro_shaped(name.word.as_bytes())))
        && surroundings.is_plain_code(used);
    if !(is_read || is_offset || is_qualified_friend(used))
        || surroundings.is_handed_to_unknown(unit, name.word)
        || context::has_inner_include(unit.item)
        || is_declared_oddly(used)
    {
        return None;
    }
    let headers = surroundings.headers(unit.file()).clone();
    let neighbours = class.map_or(unit.item, |class| class.unit.item);
    let assigns = |action: &Action| match action.kind {
        ActionKind::Assign { target, .. } => target == used.term,
        _ => false,
    };
    Some(Absence {
        file: unit.file(),
        place: visit::place_of_use(&used),
        name: qualified_name(&join(owner, &name.word)),
        lack,
        openness: headers.openness(!is_built_on_linux(resolver.program, unit, name.at)),
        headers,
        is_value: name.call.is_none()
            && name.wants == Wants::Anything
            && name.template_arguments.is_none()
            && !is_declared_type(used),
        is_assigned: unit.syntax.actions.iter().any(assigns),
        is_late: match class {
            Some(class) => context::waits_for_instantiation(resolver, unit, class),
            None => {
                name.call.is_some()
                    && name.base == Base::Plain
                    && context::is_in_template(resolver, unit)
            }
        },
        neighbours: (
            neighbours.part.file,
            neighbours
                .part
                .file_facts()
                .skeleton
                .item(neighbours.written_id())
                .span,
        ),
    })
}

/// What the namespace or class lacks in which a name is looked for, that scope's name, and the class.
fn lack_in_scope<'a>(
    surroundings: &Surroundings<'_, 'a>,
    used: Use<'a>,
    answer: Answer<'a>,
) -> Option<(Lack, &'a str, Option<Entity<'a>>)> {
    let (resolver, unit, name) = (surroundings.resolver, used.unit, used.name);
    match context::scope_of(resolver, used) {
        Ty::Namespace(namespace) if namespace == "std" => {
            let supply = surroundings
                .headers(unit.file())
                .supply(&join("std", &name.word))?;
            (supply != Supply::Yes).then_some((Lack::Include(supply), "std", None))
        }
        Ty::Namespace(namespace) if matches!(answer, Answer::Absent) => {
            Some((Lack::InNamespace, namespace.as_str(), None))
        }
        Ty::Tag(instance) => {
            let class = resolver
                .bodies(instance)
                .first()
                .map_or(instance.entity, |body| body.entity);
            let lack = member_lack(resolver, used, answer, class)?;
            Some((lack, resolver.symbol(class).name, Some(class)))
        }
        Ty::Outside(tag)
            if matches!(name.base, Base::Dot(_) | Base::Arrow(_))
                && !is_system_name(&tag)
                && is_checked_now(resolver, used)
                && resolver.is_sure_of_scope(unit, name) =>
        {
            Some((Lack::Definition, tag.as_str(), None))
        }
        _ => None,
    }
}

/// True for the words of `friend class a::B;`, which unlike `friend class B;` declares nothing.
fn is_qualified_friend(used: Use) -> bool {
    let item = used.unit.item;
    if item.get().kind != ItemKind::Words || item.part.is_generated() {
        return false;
    }
    let tokens = item.part.facts.tokens(item.id);
    let [friend, _, path @ .., _] = tokens.as_slice() else {
        return false;
    };
    friend.text == b"friend"
        && path.iter().any(|token| token.text == b"::")
        && path
            .iter()
            .all(|token| token.is_word() || token.text == b"::")
}

/// True if a declaration has the name for its type, or for what that points to.
fn is_declared_type(used: Use) -> bool {
    let syntax = used.unit.syntax;

    syntax
        .decls
        .iter()
        .filter_map(|decl| decl.ty)
        .any(|ty| syntax.core_of(ty) == used.term)
}

/// A header or a template may be compiled where more is in sight.
fn is_checked_now<'a>(resolver: &Resolver<'a>, used: Use<'a>) -> bool {
    !resolver.program.is_header(used.unit.file()) && !context::is_in_template(resolver, used.unit)
}

/// True if the item declares the word in a way that lookup does not follow: as a label whose
/// address is taken, or as a pointer to a member.
fn is_declared_oddly(used: Use) -> bool {
    let (word, item) = (used.name.word, used.unit.item);
    let is_label = used
        .unit
        .syntax
        .decls
        .iter()
        .any(|decl| decl.kind == Kind::Label && decl.name == word);
    let text = item.part.facts.text.slice(item.get().span);
    is_label || text.contains_str(format!("::*{word}")) || text.contains_str(format!("]] {word})"))
}

fn member_lack<'a>(
    resolver: &Resolver<'a>,
    used: Use<'a>,
    answer: Answer,
    class: Entity<'a>,
) -> Option<Lack> {
    let is_stand_in = is_system_name(&class.decl().name)
        && matches!(resolver.parent(class), Parent::Namespace(name) if name.is_empty());
    // `using Base::Base` names the constructors, whatever the class is called.
    let is_inherited = used
        .unit
        .entities()
        .any(|entity| entity.decl().is(Traits::USING) && entity.decl().ty == Some(used.term));
    let item = class.unit.item;
    let is_misread = item
        .part
        .facts
        .items_named(used.name.word, item.id + 1..item.get().end)
        .any(|id| resolver.program.files.is_member(item.part.item(id), item));
    if class.is_builtin()
        || is_inherited
        || is_misread
        || is_stand_in
        || class.unit.syntax.problem.is_some()
        || !resolver.is_sure_of_scope(used.unit, used.name)
    {
        return None;
    }
    if !class.is_definition() {
        return is_checked_now(resolver, used).then_some(Lack::Definition);
    }
    (matches!(answer, Answer::Absent) && context::is_fully_read(resolver, class))
        .then_some(Lack::Member)
}

fn global_lack<'a>(surroundings: &Surroundings<'_, 'a>, used: Use<'a>) -> Option<Lack> {
    let (resolver, word) = (surroundings.resolver, used.name.word);
    if word == "std" || word.starts_with('_') {
        return None;
    }
    let headers = surroundings.headers(used.unit.file());
    let supply = headers.supply(&word);
    if supply == Some(Supply::Yes) {
        return None;
    }
    let classes = context::classes_around(resolver, used.unit, used.name.scope);
    if !classes
        .iter()
        .all(|&class| context::is_fully_read(resolver, class))
    {
        return None;
    }

    let directives = outside_directives(resolver, used);
    // A call also finds the functions in the namespaces of its arguments.
    let may_be_standard = !used.unit.item.part.is_c
        && ((used.name.call.is_some() && !is_declared_type(used)) || !directives.is_empty());
    let standard = headers
        .supply(&join("std", &word))
        .filter(|_| may_be_standard);
    if standard.is_some() || directives.iter().any(|&target| target != "std") {
        return None;
    }
    match supply {
        Some(supply) => Some(Lack::Include(supply)),
        None => (!is_system_name(&word)).then_some(Lack::Global),
    }
}

/// The last words of the using-directives in sight that name no namespace of the snapshot.
fn outside_directives<'a>(resolver: &Resolver<'a>, used: Use<'a>) -> Vec<Interned> {
    let word = Interned::new(USING_NAMESPACE);
    let items = resolver.sight.declarers(word, Reach::Lenient).into_iter();
    let global = items.flat_map(|item| Entity::named(item, word));
    let local = used
        .unit
        .entities()
        .filter(|entity| entity.decl().name == word);
    let target = |directive: Entity<'a>| {
        let term = directive.decl().ty?;
        let is_later = directive.file() == used.unit.file() && directive.offset() > used.at;
        let is_own = match resolver.type_of(directive.unit, term, &[]) {
            Ty::Namespace(name) => name != "std" && !name.starts_with("std::"),
            _ => false,
        };
        Some(directive.unit.syntax.name(term)?.word).filter(|_| !is_later && !is_own)
    };
    global.chain(local).filter_map(target).collect()
}

/// True if all that a file sees of a global name is declared after the use.
fn is_declared_later<'a>(resolver: &Resolver<'a>, used: Use<'a>, target: Entity<'a>) -> bool {
    let is_later = |entity: Entity<'a>| {
        entity.file() == used.unit.file()
            && entity.offset() > used.at
            && !entity.decl().local
            && entity.unit.item.written_id() != used.unit.item.written_id()
            && !entity.decl().is(Traits::FRIEND)
            && matches!(
                entity.decl().kind,
                Kind::Function | Kind::Variable | Kind::Alias | Kind::Class | Kind::Struct
            )
            && matches!(resolver.parent(entity), Parent::Namespace(_))
    };
    is_later(target)
        && resolver
            .lookup(used.unit, used.term, &[])
            .hits()
            .iter()
            .all(|hit| is_later(hit.entity))
        && !is_system_name(&used.name.word)
        && !context::is_in_template(resolver, used.unit)
        && resolver
            .sight
            .declarers(used.name.word, Reach::Strict)
            .iter()
            .all(|item| {
                item.part.file == target.file() && item.written_id() > used.unit.item.written_id()
            })
        && context::classes_around(resolver, used.unit, used.name.scope)
            .iter()
            .all(|&class| context::is_fully_read(resolver, class))
}
