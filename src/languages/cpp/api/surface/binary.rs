//! Reads what a compiled program knows of a declaration.

use super::declared::Binary;
use crate::languages::cpp::resolve::{Entity, Layout, Resolver};
use crate::languages::cpp::syntax::Traits;
use crate::model::{Interned, Kind};

/// Those that make a difference on x86-64.
const CALLING_CONVENTIONS: [&str; 6] = [
    "ms_abi",
    "sysv_abi",
    "vectorcall",
    "regcall",
    "preserve_most",
    "preserve_all",
];

/// What holds for all members of a class.
#[derive(Clone, Copy, Default)]
pub struct Around {
    pub is_template: bool,
    pub is_exported: bool,
}

/// `words` are those that its marks stand for. A member goes by its class, unless they hide it.
pub fn is_exported(words: &[Interned], around: Around) -> bool {
    let has = |wanted: &str| words.iter().any(|word| word.trim_matches('_') == wanted);
    let is_marked = has("dllexport") || has("\"default\"") || has("\"protected\"");
    is_marked || (around.is_exported && !has("\"hidden\""))
}

pub fn read<'a>(
    resolver: &Resolver<'a>,
    entity: Entity<'a>,
    words: &[Interned],
    around: Around,
) -> Binary {
    let decl = entity.decl();
    let placement = resolver.program.scopes.placement(entity.unit.item);
    let is_in_template = around.is_template || decl.template_parameters.is_some();
    let has_layout =
        !is_in_template && !matches!(decl.kind, Kind::Macro | Kind::Enumerator | Kind::Field);
    let is_member = resolver.holder(entity.unit.item).is_some();
    let convention = words
        .iter()
        .find(|word| CALLING_CONVENTIONS.contains(&word.trim_matches('_')));
    Binary {
        id: resolver.symbol(entity).id,
        layout: if has_layout {
            resolver.layout(entity)
        } else {
            Layout::default()
        },
        parameters: entity
            .parameters()
            .filter(|_| has_layout)
            .map(|own| resolver.layout(own))
            .collect(),
        is_extern_c: !is_member
            && (entity.is_c() || placement.extern_c || decl.is(Traits::EXTERN_C)),
        inline_namespaces: placement.inlines,
        is_in_template,
        is_exported: is_exported(words, around),
        calling_convention: convention.copied(),
    }
}
