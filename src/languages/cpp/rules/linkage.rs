//! What the linker allows.

use crate::languages::cpp::preprocess::CppProgram;
use crate::languages::cpp::resolve::Entity;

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
