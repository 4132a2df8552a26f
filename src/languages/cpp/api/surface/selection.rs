//! Picks the declarations of a header that bear on its users.

use rustc_hash::FxHashSet;

use crate::languages::cpp::api::public::is_whole;
use crate::languages::cpp::names::is_operator;
use crate::languages::cpp::preprocess::{CppProgram, ItemRef, Part};
use crate::languages::cpp::resolve::{Entity, Unit};
use crate::languages::cpp::syntax::{ItemKind, Traits, USING_NAMESPACE};
use crate::model::Interned;

/// With `words`, only types and the declarations of those words.
pub fn entities<'a>(
    program: &'a CppProgram,
    part: &'a Part,
    words: Option<&FxHashSet<Interned>>,
) -> Vec<Entity<'a>> {
    let is_wanted = |item: &ItemRef| {
        let names = item.listed_names();
        let is_named = words.is_none_or(|words| {
            names
                .chain([item.get().name])
                .any(|name| words.contains(&name))
        });
        match item.get().kind {
            ItemKind::Record | ItemKind::Enum => true,
            // In `int CALLBACK(name)(int);` the expansion says what is declared.
            ItemKind::Declaration
                if program
                    .macros
                    .effect(*item)
                    .is_some_and(|effect| effect.declares) =>
            {
                false
            }
            ItemKind::Declaration | ItemKind::Enumerator => is_named,
            ItemKind::Macro { guard } => is_named && !guard && outlives_header(program, *item),
            _ => false,
        }
    };

    // The rows of a table belong to the header that includes it.
    let macros = &program.macros;
    let is_own = |&item: &ItemRef| {
        macros.rows(item).next().is_none() || macros.readers(part.file).has_plain_includer
    };
    let own = part.items().filter(is_own).flat_map(|item| {
        std::iter::once(item).chain(macros.parts(item).iter().flat_map(Part::items))
    });
    let tables = macros.inclusions(part.file).iter();
    let rows = tables
        .flat_map(|table| macros.table_parts(table))
        .flat_map(Part::items);
    own.chain(rows)
        .filter(is_wanted)
        .flat_map(|item| Unit::outline(item).entities())
        .collect()
}

/// False if the header undefines the macro, or a table that it then includes does.
fn outlives_header(program: &CppProgram, item: ItemRef) -> bool {
    let (file, this) = (item.part.file, item.get());
    let later = program
        .includes
        .of(file)
        .filter(|(include, _)| include.at > this.span.start);
    let tables = later
        .flat_map(|(_, targets)| targets)
        .filter(|&&table| !is_whole(program, table));
    let mut items = tables
        .filter_map(|&table| program.files.read(table))
        .flat_map(|table| table.items());
    program
        .macros
        .in_force(this.name, file, Some(u32::MAX), &[file])
        .iter()
        .any(|kept| kept.id == item.id)
        && !items.any(|other| other.get().kind == ItemKind::Undef && other.get().name == this.name)
}

/// False for what only repeats, defines or grants access to something that is declared elsewhere.
pub fn is_interface(entity: Entity) -> bool {
    let decl = entity.decl();
    let is_named =
        !decl.name.is_empty() && decl.name != USING_NAMESPACE && !decl.is(Traits::UNNAMED);
    let repeats = (decl.qualifier.is_some() && !decl.is(Traits::HOLDS_ITEMS))
        || (decl.kind.is_function()
            && decl.template_parameters.as_ref().is_some_and(Vec::is_empty))
        || (decl.kind.is_function() && decl.specialises.is_some());
    let only_befriends =
        decl.is(Traits::FRIEND) && !decl.is(Traits::DEFINITION) && !is_operator(&decl.name);
    is_named && !decl.local && !repeats && !only_befriends && !decl.is(Traits::MACRO_HEADED)
}
