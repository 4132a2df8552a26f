//! `broken-override`.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::visit::{self, OldFile};
use crate::languages::cpp::names::qualified_name;
use crate::languages::cpp::preprocess::CppProgram;
use crate::languages::cpp::syntax::Traits;
use crate::languages::program::Program;
use crate::languages::rules::{Change, Fault, Question, Rule, Suspect, each_file};
use crate::model::{
    ChangeKind, Explanation, FileId, Interned, Kind, Level, Name, Place, RuleName, Side,
    SymbolChange, SymbolId,
};

pub const RULE: Rule = Rule {
    name: RuleName::BrokenOverride,
    explanation: "A method no longer overrides the virtual method of a base. With `override` it \
        does not compile, which is an error. Without it the code compiles but the method is no \
        longer called through the base, which is a warning. Change both alike.",
    level: Level::Error,
    spans_files: false,
    suspects,
    faults,
};

struct Method {
    id: SymbolId,
    name: Name,
    overload: u64,
    /// The id and name of the first method that it overrides.
    overrides: Option<(SymbolId, String)>,
    /// A base is not fully known, so it may override others.
    is_open: bool,
    has_bases: bool,
    says_override: bool,
    place: Place,
}

fn is_changed(symbol: &SymbolChange) -> bool {
    symbol.kind == Some(Kind::Method) && (symbol.may_break_users() || symbol.has(ChangeKind::Added))
}

fn suspects(change: &Change) -> Vec<Suspect> {
    let mut suspects = Vec::new();
    for symbol in change.those(is_changed) {
        suspects.extend(change.where_declared(symbol));
        if symbol.versions(Side::Old).any(|version| version.is_virtual) {
            suspects.push(change.where_seen(symbol));
        }
    }
    suspects
}

/// The methods that override nothing. Unless one says `override`, only a change can make that
/// wrong.
fn faults(program: &dyn Program, questions: &[Question]) -> Vec<Fault> {
    each_file(questions, |file, words| {
        let earlier = Arc::new(OldFile::new(file, words, methods_by_id));
        let lone = methods(program.downcast(), file, words)
            .into_iter()
            .filter(|method| method.overrides.is_none());
        lone.map(|method| {
            let (earlier, is_certain) = (earlier.clone(), method.says_override && !method.is_open);
            Fault {
                file,
                place: method.place.clone(),
                name: method.name.clone(),
                detail: if is_certain { 0 } else { method.overload },
                is_certain,
                explain: Box::new(move |change| explain(change, &method, earlier.get(change))),
            }
        })
        .collect()
    })
}

fn explain(
    change: &Change,
    method: &Method,
    earlier: &FxHashMap<SymbolId, Method>,
) -> Option<Explanation> {
    let changed = |side, id| change.with_id(side, id).filter(|symbol| is_changed(symbol));
    let own_change = changed(Side::New, method.id);
    let old_id = own_change.map_or(Some(method.id), |symbol| symbol.ids.old);
    let earlier = old_id.and_then(|id| earlier.get(&id));
    let Some((base, base_name)) = earlier.and_then(|earlier| earlier.overrides.as_ref()) else {
        let message = format!(
            "'{}' is marked override, but no base has such a virtual method",
            method.name
        );
        let is_wrong = own_change.is_some() && method.says_override && !method.is_open;
        return is_wrong.then(|| Explanation::new(&method.name, message, None::<String>));
    };
    let base_change = changed(Side::Old, *base);
    // A method that is changed along with its base, or loses `override`, is meant to stand alone.
    let stands_alone = base_change.is_some() || !method.has_bases || earlier?.says_override;
    if own_change.is_some() && !method.says_override && stands_alone {
        return None;
    }
    let doubt = if method.says_override {
        method
            .is_open
            .then_some("a base that is not fully known may have such a method")
    } else {
        Some("it still compiles, but calls through the base no longer reach it")
    };
    let explanation = Explanation::new(
        &method.name,
        format!("'{}' no longer overrides '{base_name}'", method.name),
        doubt,
    );
    Some(
        match base_change.and_then(|symbol| symbol.versions(Side::New).next()) {
            Some(now) => explanation.caused_at(
                Some(&now.site),
                &format!("now declared as '{}'", now.signature),
            ),
            None => explanation.caused_at(
                base_change.and_then(|symbol| symbol.site_on(Side::Old)),
                "the base's method was here",
            ),
        },
    )
}

fn methods(program: &CppProgram, file: FileId, words: &[Interned]) -> Vec<Method> {
    visit::declarations(program, file, words, |resolver, entity| {
        let is_method = resolver.kind(entity) == Kind::Method && entity.decl().qualifier.is_none();
        let class = resolver.holder(entity.unit.item).filter(|_| is_method)?;
        let (symbol, overridden) = (resolver.symbol(entity), resolver.overridden(entity));
        let base = overridden
            .methods
            .first()
            .map(|&base| resolver.symbol(base));
        // Each `#if` reading of the class's head may have other bases.
        let readings = class
            .unit
            .entities()
            .filter(|other| other.decl().is(Traits::HOLDS_ITEMS))
            .count();
        Some(Method {
            id: symbol.id,
            name: qualified_name(symbol.name),
            overload: entity.decl().overload,
            overrides: base.map(|base| (base.id, base.name.to_owned())),
            is_open: overridden.is_open
                || readings > 1
                || class.unit.syntax.problem.is_some()
                || entity.unit.syntax.problem.is_some(),
            has_bases: !class.decl().bases.is_empty(),
            says_override: entity.decl().is(Traits::OVERRIDE)
                || (entity.decl().is(Traits::FINAL) && !entity.decl().is(Traits::VIRTUAL)),
            place: visit::place_of(entity),
        })
    })
}

/// The first declaration of each method.
fn methods_by_id(
    program: &CppProgram,
    file: FileId,
    words: &[Interned],
) -> FxHashMap<SymbolId, Method> {
    methods(program, file, words)
        .into_iter()
        .rev()
        .map(|method| (method.id, method))
        .collect()
}
