use super::Definition;
use crate::check::change::{Change, old_name};
use crate::check::doubts::{Standing, standing};
use crate::check::{Finding, Place, scan};
use crate::compare::{NEW, OLD, SymbolChange};
use crate::index::Holders;
use crate::lang::qualified::last_part;
use crate::lang::{Kind, Traits};
use crate::resolve::{Answer, SymbolId};
use crate::settings::rules::Rule;

pub const RULE: Definition = Definition {
    name: Rule::MissingDefinition,
    explanation: "The last definition of a function or variable is gone, while its declaration stays and is used, so \
linking fails. Restore the definition, or remove the declaration and its uses. It is a warning where the uses are only in \
headers, or where a library, a macro or the build may supply the definition.",
    words: |change| undefined(change).map(|symbol| last_part(old_name(symbol)).to_owned()).collect(),
    find,
};

/// A declaration or definition in the new snapshot.
struct Found {
    id: SymbolId,
    name: String,
    is_definition: bool,
    /// It needs no definition, or is a function that a differently spelled declaration may mean.
    is_excused: bool,
    parameters: usize,
    place: Place,
}

/// The symbols whose old self lost a definition.
fn undefined<'c>(change: &Change<'c>) -> impl Iterator<Item = &'c SymbolChange> + use<'c> {
    change.symbols().filter(|symbol| {
        let defines = |side: usize| symbol.sites.iter().any(|pair| pair.is_definition && pair.versions[side].is_some());
        // If a declaration changed along with it, the old one is not left behind.
        let is_apart = symbol.ids[OLD] != symbol.ids[NEW] && symbol.sites.iter().all(|pair| pair.is_definition);
        symbol.kind.is_some_and(|kind| kind.is_function() || kind == Kind::Variable)
            && !symbol.name.ends_with(')')
            && defines(OLD)
            && (!defines(NEW) || is_apart)
    })
}

fn find(change: &Change, holders: &Holders) -> Vec<Finding> {
    let is_linked = |symbol: &&SymbolChange| symbol.versions(OLD).any(|version| !version.is_file_local);
    let mut plan =
        scan::anywhere(holders, undefined(change).filter(is_linked).map(|symbol| last_part(old_name(symbol))));
    plan.extend(scan::where_seen(
        change,
        holders,
        undefined(change).filter(|symbol| !is_linked(symbol)).map(|symbol| (last_part(old_name(symbol)), symbol)),
    ));
    let found = scan::each_file(&plan, |file, words| {
        scan::declarations(change.new, file, words, |resolver, entity| {
            let (symbol, decl, item) = (resolver.symbol(entity), entity.decl(), entity.unit.item);
            let is_excused = decl.is(Traits::PURE) || resolver.is_weak(entity);
            let is_stray = entity.is_definition()
                && !symbol.is_file_local
                && decl.qualifier.is_none()
                && resolver.siblings(entity, resolver.parent(entity)).is_empty()
                && item.get().parent.is_none();
            Some(Found {
                id: symbol.id,
                name: symbol.name.to_owned(),
                is_definition: resolver.defines(entity),
                is_excused: is_excused || is_stray,
                parameters: entity.parameters().count(),
                place: scan::place_of(entity),
            })
        })
    });
    undefined(change).filter_map(|symbol| judge(change, holders, symbol, &found)).collect()
}

fn judge(change: &Change, holders: &Holders, symbol: &SymbolChange, found: &[Found]) -> Option<Finding> {
    let (id, name) = (symbol.ids[OLD]?, old_name(symbol));
    let declaration = found.iter().find(|found| found.id == id)?;
    let stands_in = |other: &Found| {
        other.id == id && (other.is_definition || other.is_excused)
            || other.is_excused && other.name == name && other.parameters == declaration.parameters
    };
    if found.iter().any(stands_in) || change.is_in_made_name(holders, last_part(name)) {
        return None;
    }
    let uses = scan::each_file(&scan::anywhere(holders, std::iter::once(last_part(name))), |file, words| {
        scan::uses(change.new, file, words, |resolver, used| {
            let is_it = matches!(resolver.answer(used), Answer::One(target) if resolver.symbol(target).id == id)
                || resolver.constructor(used).is_some_and(|target| resolver.symbol(target).id == id);
            is_it.then(|| {
                (matches!(standing(resolver, &used), Standing::Code) && !resolver.index.is_header(file), used.site())
            })
        })
    });
    let (is_compiled, site) = uses.iter().max_by_key(|(is_compiled, _)| *is_compiled)?;
    let doubt = (!is_compiled)
        .then(|| "it is used only in headers or macros, which may not need it".to_owned())
        .or_else(|| change.other_supplier(last_part(name), None, false));
    let message =
        format!("'{name}' is no longer defined, but is still declared here and used at {}:{}", site.path, site.line);
    Some(
        Finding::new(Rule::MissingDefinition, name, declaration.place.clone(), message, doubt)
            .caused_by(symbol.versions(OLD).next(), "its definition was here"),
    )
}
