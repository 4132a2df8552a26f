//! The definitions that are in use although nothing names them.

use crate::lang::qualified::{is_operator, last_part};
use crate::lang::{Include, ItemKind, Keyword, Kind, Span, Term, Token, TokenKind, Traits};
use crate::resolve::{Entity, Parent, Resolver};

/// What a C runtime, a loader or a fuzzer calls.
const ENTRY_POINTS: &str =
    "main wmain _tmain WinMain wWinMain DllMain _start LLVMFuzzerTestOneInput LLVMFuzzerInitialize";

/// The functions that the language and the standard library look for in a type, or beside it.
const PROTOCOL_FUNCTIONS: &str = "begin end get swap lock unlock try_lock lock_shared unlock_shared allocate \
    deallocate construct destroy push_back push_front min max make_error_code make_error_condition await_ready \
    await_suspend await_resume await_transform get_return_object initial_suspend final_suspend return_void \
    return_value yield_value unhandled_exception";

/// The member types that they look for.
const PROTOCOL_TYPES: &str = "value_type difference_type size_type pointer const_pointer reference const_reference \
    iterator const_iterator iterator_category iterator_concept is_transparent result_type element_type \
    allocator_type container_type rebind other promise_type";

/// The attributes by which a definition is kept, or is known to have no use.
const KEEPING_ATTRIBUTES: &str = "constructor destructor used unused maybe_unused retain section weak dllexport";

fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|listed| listed == word)
}

pub fn is_entry_point(word: &str) -> bool {
    is_among(ENTRY_POINTS, word.trim_start_matches('@'))
}

/// True for what is called with no use of its name, which may be qualified.
pub fn is_called_implicitly(kind: Kind, name: &str) -> bool {
    matches!(kind, Kind::Constructor | Kind::Destructor) || kind.is_function() && is_operator(last_part(name))
}

/// True if this definition or declaration shows that its symbol needs no reference.
pub(super) fn needs_no_reference<'a>(resolver: &Resolver<'a>, entity: Entity<'a>) -> bool {
    let (decl, kind) = (entity.decl(), resolver.kind(entity));
    let is_cpp = || !resolver.index.is_c(entity.unit.item.part);
    let is_special = match kind {
        Kind::Namespace => true,
        Kind::Macro => return entity.is_generated() || speaks_to_outside(entity),
        Kind::Function if is_entry_point(&decl.name) => true,
        Kind::Function => is_among(PROTOCOL_FUNCTIONS, &decl.name) && is_cpp(),
        Kind::Method => is_among(PROTOCOL_FUNCTIONS, &decl.name) || may_override(resolver, entity),
        Kind::Variable => is_cpp() && (runs_code(entity) || has_constructor(resolver, entity)),
        _ if kind.is_type() => is_among(PROTOCOL_TYPES, &decl.name) || declares_more(entity),
        _ => false,
    };
    is_special
        || entity.is_generated()
        || decl.is(Traits::MACRO_HEADED | Traits::DELETED)
        || is_called_implicitly(kind, &decl.name)
        || owners(resolver, entity).any(|owner| owner.decl().specialises.is_some())
        || matches!(resolver.parent(entity), Parent::Foreign)
        || is_kept_by_attribute(entity)
}

/// True if removing it would move or renumber its neighbours, on which other code may rely.
pub(super) fn holds_a_place<'a>(resolver: &Resolver<'a>, entity: Entity<'a>) -> bool {
    let is_in_union = || owners(resolver, entity).any(|owner| owner.decl().kind == Kind::Union);
    match entity.decl().kind {
        Kind::Field => resolver.index.is_c(entity.unit.item.part) || is_in_union(),
        Kind::Enumerator => entity.decl().extent.value.is_empty(),
        _ => false,
    }
}

/// A declaration, and the classes around it.
pub(super) fn owners<'a>(resolver: &Resolver<'a>, entity: Entity<'a>) -> impl Iterator<Item = Entity<'a>> {
    // A class that names itself as its qualifier would be its own owner for ever.
    const MAX_NESTING: usize = 32;
    let owner = |&inner: &Entity<'a>| if let Parent::Type(owner) = resolver.parent(inner) { Some(owner) } else { None };
    std::iter::successors(Some(entity), owner).take(MAX_NESTING)
}

fn may_override<'a>(resolver: &Resolver<'a>, method: Entity<'a>) -> bool {
    let overridden = resolver.overridden(method);
    method.decl().is(Traits::OVERRIDE | Traits::FINAL) || overridden.is_open || !overridden.methods.is_empty()
}

/// `Registrar registrar("name");` is there for what its constructor does.
fn runs_code(variable: Entity) -> bool {
    let (decl, text) = (variable.decl(), &variable.unit.item.part.facts.text);
    let after_name = text.bytes().get(decl.extent.name.end as usize..decl.extent.own.end as usize).unwrap_or_default();
    !decl.is(Traits::CONSTEXPR) && (after_name.contains(&b'(') || after_name.trim_ascii_start().starts_with(b"{"))
}

/// True for an object, not a pointer or a constant, whose class has a constructor of its own.
fn has_constructor<'a>(resolver: &Resolver<'a>, variable: Entity<'a>) -> bool {
    let classes = match variable.decl().ty.map(|ty| variable.unit.syntax.term(ty)) {
        Some(&Term::Declared(class)) => vec![variable.unit.entity(class)],
        Some(Term::Name(name)) => {
            let uses = resolver.outline_occurrences(variable.unit.item).uses.into_iter();
            uses.filter(|used| used.at == name.at).flat_map(|used| resolver.answer(used).targets().to_vec()).collect()
        }
        _ => Vec::new(),
    };
    let mut bodies = classes
        .into_iter()
        .filter(|class| class.decl().kind.is_record())
        .flat_map(|class| resolver.definitions_of(class));
    bodies.any(|&body| {
        resolver.declared_in_class(body, body.decl().name).iter().any(|member| member.decl().kind == Kind::Function)
    })
}

/// In `struct point { ... } origin;` the tag is in use.
fn declares_more(tag: Entity) -> bool {
    tag.decl().kind.is_tag()
        && tag.unit.entities().any(|other| other.id != tag.id && !other.decl().local && other.decl().is_symbol())
}

/// An include guard, or a switch such as `_GNU_SOURCE` or `NOMINMAX` that is set for the headers after it.
fn speaks_to_outside(definition: Entity) -> bool {
    let (decl, item) = (definition.decl(), definition.unit.item);
    let facts = &item.part.facts;
    let is_reserved =
        decl.name.strip_prefix('_').is_some_and(|rest| rest.starts_with(|next: char| !next.is_lowercase()));
    let is_switch =
        decl.parameters.is_none() && matches!(facts.text.slice(decl.extent.value).trim_ascii(), b"" | b"0" | b"1");
    let branch = facts.skeleton.branches_at(decl.at).max_by_key(|branch| branch.span.start);
    let is_for = |include: &Include| {
        include.at > decl.at
            && (is_switch || include.angled && branch.is_some_and(|branch| branch.span.contains(include.at)))
    };
    item.get().kind == ItemKind::Macro { guard: true } || is_reserved || facts.skeleton.includes.iter().any(is_for)
}

fn is_kept_by_attribute(entity: Entity) -> bool {
    let (item, facts) = (entity.unit.item.get(), &entity.unit.item.part.facts);
    let tokens = facts.tokens_in(Span::new(item.span.start, item.body.map_or(item.span.end, |body| body.start)));
    let opens = |pair: &[Token]| {
        pair[0].kind == TokenKind::Keyword(Keyword::Attribute) || pair[0].text == b"[" && pair[1].text == b"["
    };
    let after = tokens.windows(2).position(opens).map_or(&[][..], |start| &tokens[start..]);
    after.iter().any(|token| token.is_word() && is_among(KEEPING_ATTRIBUTES, token.word().trim_matches('_')))
}
