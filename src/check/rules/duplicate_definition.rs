use itertools::Itertools;

use super::Definition;
use crate::check::change::Change;
use crate::check::{Finding, Place, scan};
use crate::compare::{NEW, OLD, SitePair, SymbolChange, Version};
use crate::index::{FileId, Holders, for_different_systems};
use crate::lang::qualified::last_part;
use crate::lang::{ItemId, Kind, Traits};
use crate::resolve::SymbolId;
use crate::settings::rules::Rule;

pub const RULE: Definition = Definition {
    name: Rule::DuplicateDefinition,
    explanation: "The change adds a second definition of a symbol. If one translation unit sees both, that is an error. If \
they are in two source files it is a warning, since only the build knows whether those are linked together. Definitions in \
different #if branches or for different systems, and static, inline and weak ones, are fine.",
    words: |change| {
        arrivals(change)
            .filter(|(_, version)| may_clash_elsewhere(version))
            .map(|(symbol, _)| last_part(&symbol.name).to_owned())
            .collect()
    },
    find,
};

struct Defined {
    id: SymbolId,
    file: FileId,
    item: ItemId,
    at: u32,
    overload: u64,
    is_conditional: bool,
    /// The linker accepts only one of it.
    is_strong: bool,
    /// A macro that cannot be expanded makes it, perhaps under a name of its own each time.
    is_macro_headed: bool,
    place: Place,
}

/// The definitions that are new under their name.
fn arrivals<'c>(change: &Change<'c>) -> impl Iterator<Item = (&'c SymbolChange, &'c Version)> + use<'c> {
    let symbols = change.symbols().filter(|symbol| !matches!(symbol.kind, Some(Kind::Macro | Kind::Alias)));
    symbols.flat_map(|symbol| {
        let is_new = move |pair: &&SitePair| {
            pair.is_definition && (pair.versions[OLD].is_none() || symbol.ids[OLD] != symbol.ids[NEW])
        };
        symbol.sites.iter().filter(is_new).filter_map(move |pair| Some((symbol, pair.versions[NEW].as_deref()?)))
    })
}

/// A file-local definition can clash only in its own file, and one in a class only in that class.
fn may_clash_elsewhere(version: &Version) -> bool {
    !version.is_file_local && !version.in_class
}

fn find(change: &Change, holders: &Holders) -> Vec<Finding> {
    let mut plan = scan::anywhere(
        holders,
        arrivals(change).filter(|(_, version)| may_clash_elsewhere(version)).map(|(symbol, _)| last_part(&symbol.name)),
    );
    plan.extend(arrivals(change).map(|(symbol, version)| (version.file, vec![last_part(&symbol.name)])));
    let found = scan::each_file(&scan::merged(plan), |file, words| definitions(change, file, words));
    let by_id = found.iter().into_group_map_by(|defined| defined.id);
    let report = |(symbol, version): (&SymbolChange, &Version)| {
        let all = by_id.get(&symbol.ids[NEW]?)?;
        let own = all.iter().find(|defined| (defined.file, defined.item) == (version.file, version.item))?;
        let is_arrival = |other: &Defined| {
            symbol.sites.iter().any(|pair| {
                pair.versions[OLD].is_none()
                    && pair.versions[NEW]
                        .as_ref()
                        .is_some_and(|version| (version.file, version.item) == (other.file, other.item))
            })
        };
        // Of two that both arrive, the later is the duplicate.
        let others = all.iter().filter(|other| {
            (other.file, other.item) != (own.file, own.item)
                && (!is_arrival(other) || (other.file, other.at) < (own.file, own.at))
        });
        let (doubt, other) = others
            .filter_map(|other| Some((clash(change, own, other, all.len())?, other)))
            .min_by_key(|(doubt, _)| doubt.is_some())?;
        let finding = Finding::new(
            Rule::DuplicateDefinition,
            &symbol.name,
            own.place.clone(),
            format!("'{}' is now defined twice", symbol.name),
            doubt.map(str::to_owned),
        );
        Some(Finding { cause: Some((other.place.site.clone(), "the other definition is here".to_owned())), ..finding })
    };
    arrivals(change).filter_map(report).collect()
}

/// `None` if two definitions can live together, and else why that is not certain.
fn clash(change: &Change, one: &Defined, other: &Defined, count: usize) -> Option<Option<&'static str>> {
    let index = change.new;
    let skeleton = &index.read(one.file).ok()?.facts.skeleton;
    let includes = |from: &Defined, to: &Defined| index.always_included(from.file).contains(&to.file);
    let doubt =
        (one.is_macro_headed || one.overload != other.overload).then_some("a macro or an overload may tell them apart");
    match () {
        _ if one.file == other.file => match (skeleton.implies(one.at, other.at), skeleton.implies(other.at, one.at)) {
            (true, true) => Some(doubt),
            (false, false) => None,
            _ => Some(Some("one is under an #if, which may never hold")),
        },
        _ if one.is_conditional || other.is_conditional => None,
        _ if includes(one, other) || includes(other, one) => Some(doubt),
        // A third definition shows that each is for another build.
        _ if !one.is_strong
            || !other.is_strong
            || count > 2
            || for_different_systems(index.path(one.file), index.path(other.file)) =>
        {
            None
        }
        _ => Some(Some("only the build knows whether the two files are linked together")),
    }
}

fn definitions(change: &Change, file: FileId, words: &[&str]) -> Vec<Defined> {
    scan::declarations(change.new, file, words, |resolver, entity| {
        let (decl, part) = (entity.decl(), entity.unit.item.part);
        // C's `int x;` may be repeated, and so may a member constant outside its class.
        let is_tentative = decl.kind == Kind::Variable
            && decl.value.is_none()
            && (resolver.index.is_c(part) || decl.qualifier.is_some());
        if !resolver.defines(entity) || is_tentative || matches!(decl.kind, Kind::Alias | Kind::Macro) {
            return None;
        }
        let is_shared = decl.is(Traits::INLINE | Traits::CONSTEXPR | Traits::STATIC)
            || decl.template_parameters.is_some()
            || resolver.index.is_header(file)
            || resolver.is_weak(entity);
        Some(Defined {
            id: resolver.symbol(entity).id,
            file,
            item: entity.unit.item.written_id(),
            at: entity.offset(),
            overload: if resolver.index.is_c(part) { 0 } else { decl.overload },
            is_conditional: part.file_facts().skeleton.branches_at(entity.offset()).next().is_some(),
            is_strong: matches!(decl.kind, Kind::Function | Kind::Variable) && !is_shared,
            is_macro_headed: decl.name.ends_with(')') && decl.name != "operator()" || entity.is_generated(),
            place: scan::place_of(entity),
        })
    })
}
