//! What the linker allows.

use crate::languages::cpp::preprocess::CppProgram;
use crate::languages::cpp::resolve::Entity;
use crate::languages::cpp::syntax::Traits;
use crate::model::Token;

/// True if the linker lets another definition replace this one, or lets there be none.
pub fn is_weak(program: &CppProgram, entity: Entity) -> bool {
    let item = entity.unit.item;
    let says_weak = |text: &[u8]| {
        text.split(|byte| !byte.is_ascii_alphabetic()).any(|part| {
            part.eq_ignore_ascii_case(b"weak") || part.eq_ignore_ascii_case(b"selectany")
        })
    };
    let head = item
        .get()
        .pieces(true)
        .flat_map(|span| item.part.facts.tokens_in(span))
        .filter(|token| token.at != entity.decl().at);
    let decorations = program
        .macros
        .decorations(item)
        .flat_map(|decoration| item.part.facts.tokens(decoration.id));
    head.chain(decorations).any(|token| says_weak(token.text))
        || program.macros.decorating_texts(item).any(says_weak)
}

/// True if an attribute lets a function have several definitions.
pub fn may_have_twins(entity: Entity) -> bool {
    let is_marked = has_attribute(
        entity,
        &[
            "gnu_inline",
            "target",
            "target_version",
            "cpu_specific",
            "cpu_dispatch",
            "overloadable",
            "enable_if",
            "device",
            "host",
        ],
    );
    is_marked || (entity.decl().is(Traits::EXTERN) && entity.decl().is(Traits::INLINE))
}

/// True if an attribute makes a declaration stand for another symbol's definition.
pub fn is_alias(entity: Entity) -> bool {
    has_attribute(entity, &["alias", "ifunc", "asm"])
}

fn has_attribute(entity: Entity, names: &[&str]) -> bool {
    let item = entity.unit.item;
    let head: Vec<_> = item
        .get()
        .pieces(true)
        .flat_map(|span| item.part.facts.tokens_in(span))
        .collect();
    let is_wanted = |token: &Token| names.contains(&token.word().trim_matches('_'));
    let starts_attribute =
        |token: &Token| token.text.starts_with(b"__") || matches!(token.text, b"[" | b"asm");
    let parameters = entity
        .parameters()
        .map(|parameter| parameter.decl().extent.own);
    let is_parameter = |token: &&Token| parameters.clone().any(|own| own.contains(token.at));
    head.iter()
        .skip_while(|token| !starts_attribute(token))
        .filter(|token| !is_parameter(token) && token.at != entity.decl().at)
        .any(is_wanted)
}
