use rustc_hash::FxHashMap;

use super::{Definition, found_before, where_declared};
use crate::check::change::{Change, old_name};
use crate::check::{Finding, Place, scan};
use crate::compare::{Change as Word, NEW, OLD, SymbolChange};
use crate::index::{FileId, Holders, Index};
use crate::lang::qualified::last_part;
use crate::lang::{Kind, Traits};
use crate::resolve::SymbolId;
use crate::settings::rules::Rule;

pub const RULE: Definition = Definition {
    name: Rule::BrokenOverride,
    explanation: "A method no longer overrides the virtual method of a base. With `override` it does not compile, which is \
an error. Without it the code compiles but the method is no longer called through the base, which is a warning. Change \
both alike.",
    words: |change| virtuals(change).map(|symbol| last_part(old_name(symbol)).to_owned()).collect(),
    find,
};

struct Method {
    id: SymbolId,
    name: String,
    /// The ids and names of what it overrides.
    overrides: Vec<(SymbolId, String)>,
    is_open: bool,
    has_bases: bool,
    says_override: bool,
    place: Place,
}

fn changed<'c>(change: &Change<'c>) -> impl Iterator<Item = &'c SymbolChange> + use<'c> {
    change.symbols().filter(|symbol| {
        symbol.kind == Some(Kind::Method)
            && [Word::Signature, Word::Renamed, Word::Removed, Word::Added].into_iter().any(|word| symbol.has(word))
    })
}

/// The changed methods that others may have overridden.
fn virtuals<'c>(change: &Change<'c>) -> impl Iterator<Item = &'c SymbolChange> + use<'c> {
    changed(change).filter(|symbol| symbol.versions(OLD).any(|version| version.is_virtual))
}

fn find(change: &Change, holders: &Holders) -> Vec<Finding> {
    let mut plan =
        scan::where_seen(change, holders, virtuals(change).map(|symbol| (last_part(old_name(symbol)), symbol)));
    plan.extend(where_declared(changed(change)));
    let by_id = [OLD, NEW].map(|side| changed(change).filter_map(|symbol| Some((symbol.ids[side]?, symbol))).collect());
    scan::each_file(&scan::merged(plan), |file, words| {
        let mut now = methods(change.new, file, words);
        now.retain(|method| method.overrides.is_empty());
        let before = found_before(change, file, &now, |index, old| methods(index, old, words));
        let before = before.iter().rev().map(|method| (method.id, method)).collect();
        now.into_iter().filter_map(|method| judge(method, &by_id, &before)).collect()
    })
}

fn judge(
    method: Method,
    changed: &[FxHashMap<SymbolId, &SymbolChange>; 2],
    before: &FxHashMap<SymbolId, &Method>,
) -> Option<Finding> {
    let own_change = changed[NEW].get(&method.id);
    let old_id = own_change.map_or(Some(method.id), |symbol| symbol.ids[OLD]);
    let earlier = old_id.and_then(|id| before.get(&id));
    let lost = earlier.and_then(|earlier| earlier.overrides.first());
    let base_change = lost.and_then(|(id, _)| changed[OLD].get(id));
    let is_newly_wrong = method.says_override
        && !method.is_open
        && own_change.is_some()
        && earlier.is_none_or(|earlier| !earlier.says_override);
    // A method that is changed along with its base, and loses `override`, is meant to stand alone.
    let is_meant = own_change.is_some()
        && !method.says_override
        && (base_change.is_some() || !method.has_bases || earlier.is_some_and(|earlier| earlier.says_override));
    if lost.is_none() && !is_newly_wrong || is_meant {
        return None;
    }
    let message = match lost {
        Some((_, base)) => format!("'{}' no longer overrides '{base}'", method.name),
        None => format!("'{}' is marked override, but no base has such a virtual method", method.name),
    };
    let doubt = match () {
        _ if !method.says_override => Some("it still compiles, but calls through the base no longer reach it"),
        _ => method.is_open.then_some("a base that is not fully known may have such a method"),
    };
    let version = base_change.and_then(|symbol| symbol.versions(NEW).next());
    let how = version
        .map_or("the base's method was here".to_owned(), |version| format!("now declared as '{}'", version.signature));
    Some(
        Finding::new(Rule::BrokenOverride, &method.name, method.place, message, doubt.map(str::to_owned))
            .caused_by(version.or(base_change.and_then(|symbol| symbol.versions(OLD).next())), &how),
    )
}

fn methods(index: &Index, file: FileId, words: &[&str]) -> Vec<Method> {
    scan::declarations(index, file, words, |resolver, entity| {
        let class = resolver
            .holder(entity.unit.item)
            .filter(|_| resolver.kind(entity) == Kind::Method && entity.decl().qualifier.is_none())?;
        let (symbol, overridden) = (resolver.symbol(entity), resolver.overridden(entity));
        let overrides = overridden
            .methods
            .iter()
            .map(|&base| resolver.symbol(base))
            .map(|base| (base.id, base.name.to_owned()))
            .collect();
        // Each `#if` reading of the class's head may have other bases.
        let has_other_bases = class.unit.entities().filter(|other| other.decl().is(Traits::HOLDS_ITEMS)).count() > 1
            || class.unit.syntax.problem.is_some();
        let is_open = overridden.is_open || has_other_bases || entity.unit.syntax.problem.is_some();
        Some(Method {
            id: symbol.id,
            name: symbol.name.to_owned(),
            overrides,
            is_open,
            has_bases: !class.decl().bases.is_empty(),
            says_override: entity.decl().is(Traits::OVERRIDE),
            place: scan::place_of(entity),
        })
    })
}
