//! Describes a declaration for a comparison: its name, its signature and its body.

use itertools::Itertools;

use crate::languages::cpp::compare::items;
use crate::languages::cpp::preprocess::{CppProgram, ItemRef, Part};
use crate::languages::cpp::resolve::{Entity, Parent, Resolver, Unit};
use crate::languages::cpp::syntax::{Declarators, Traits};
use crate::model::{Description, Interned, Kind, Span, Token};

/// More declarators than this are too many to show with each of them.
const CROWD: usize = 16;

/// What the declarations of one item have in common, worked out once: `int a, b, c` may go on for
/// thousands.
pub struct ItemTokens<'a> {
    tokens: Vec<Token<'a>>,
    nameless: Vec<Token<'a>>,
    declarators: Declarators,
}

impl<'a> ItemTokens<'a> {
    pub fn of(program: &'a CppProgram, unit: Unit<'a>) -> ItemTokens<'a> {
        let [tokens, nameless] = items::tokens(program, unit.item);
        ItemTokens {
            tokens,
            nameless,
            declarators: Declarators::of(unit.syntax),
        }
    }
}

/// `written` is the item of the file that holds or generates the declaration.
pub fn describe<'a>(
    resolver: &Resolver<'a>,
    entity: Entity<'a>,
    written: ItemRef<'a>,
    of_item: &ItemTokens,
) -> Description {
    let (decl, item) = (entity.decl(), entity.unit.item);
    let own = of_item.declarators.tokens_for(decl, &of_item.tokens);
    let branches = branches_as_written(item.part, &own);
    let (body, mut head): (Vec<Token>, Vec<Token>) = own
        .into_iter()
        .partition(|token| decl.extent.value.contains(token.at));
    head.retain(|token| {
        token.text != b";" && !(item.get().kind.is_type() && matches!(token.text, b"{" | b"}"))
    });

    let is_macro = decl.kind == Kind::Macro;
    let parameters = entity
        .parameters()
        .map(Entity::decl)
        .filter(|_| !is_macro)
        .map(|parameter| (parameter.extent, parameter.name))
        .collect_vec();
    let span = shown_span(resolver.program, entity, written, of_item);
    let mut description = Description {
        arity: decl.parameters.as_ref().map(|_| entity.arity()),
        is_only_site: decl.is(Traits::PURE),
        in_class: !is_macro
            && decl.qualifier.is_none()
            && matches!(resolver.parent(entity), Parent::Type(_)),
        is_virtual: resolver.kind(entity) == Kind::Method && resolver.is_virtual(entity),
        ..Description::new(decl.kind, span, decl.extent.name, &head, &body, &parameters)
    };

    let wording = &mut description.wording;
    wording.body.extend(branches.iter().map(Token::word));
    if resolver.holder(item).is_some() && !is_macro && !decl.is(Traits::FRIEND) {
        wording
            .signature
            .push(Interned::new(item.get().access.word()));
    }
    let is_its_class =
        |class: Entity| class.decl().is(Traits::TYPEDEF) && class.decl().name == decl.name;
    if decl.is(Traits::HOLDS_ITEMS)
        || (decl.kind == Kind::Alias && entity.unit.entities().any(is_its_class))
    {
        wording
            .body
            .extend(of_item.nameless.iter().map(Token::word));
        if let Some(body) = item.get().body {
            wording.contents = item
                .part
                .facts
                .tokens_in(body)
                .iter()
                .map(Token::word)
                .collect();
        }
    }
    description
}

/// The text that a patch shows of a declaration.
fn shown_span(
    program: &CppProgram,
    entity: Entity,
    written: ItemRef,
    of_item: &ItemTokens,
) -> Span {
    let (decl, item) = (entity.decl(), written.get());
    let is_crowded = of_item.declarators.count() > CROWD && !entity.is_generated();
    if item.kind.is_type() && decl.is(Traits::HOLDS_ITEMS) {
        item.span
    } else if item.kind.is_type() || is_crowded {
        decl.extent.own
    } else {
        Span::new(
            program.macros.first_decoration(written).get().span.start,
            item.span.end,
        )
    }
}

/// An expansion holds one branch of each `#if` in its use. This is the code as it is written, if it
/// has any.
fn branches_as_written<'a>(part: &'a Part, made: &[Token]) -> Vec<Token<'a>> {
    let offsets = made
        .iter()
        .filter(|_| part.is_generated())
        .filter_map(|token| part.written_at(token.at));
    let Some((first, last)) = offsets.minmax().into_option() else {
        return Vec::new();
    };
    let facts = part.file_facts();
    let span = Span::new(first, last);
    if facts.skeleton.starts_branch_in(span) {
        facts.tokens_in(span)
    } else {
        Vec::new()
    }
}
