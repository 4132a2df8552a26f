use super::{Definition, found_before, where_declared};
use crate::check::change::{Change, old_name};
use crate::check::{Finding, Place, scan};
use crate::compare::{Change as Word, OLD, SitePair, SymbolChange};
use crate::index::{FileId, Holders, Index};
use crate::lang::Kind;
use crate::lang::qualified::last_part;
use crate::resolve::Truth;
use crate::settings::rules::Rule;

pub const RULE: Definition = Definition {
    name: Rule::SignatureMismatch,
    explanation: "The definition of a member outside its class matches no declaration in that class any more: a parameter, \
a const or the name changed on one side only. Or a C function is defined with another number of parameters than its \
prototype has. Make both the same. It is a warning where a macro or an #if may make them agree.",
    words: |change| redeclared(change).flat_map(words).map(str::to_owned).collect(),
    find,
};

struct Unmatched {
    name: String,
    overload: u64,
    place: Place,
    truth: Truth,
    is_member: bool,
}

fn redeclared<'c>(change: &Change<'c>) -> impl Iterator<Item = &'c SymbolChange> + use<'c> {
    let is_member = |symbol: &SymbolChange| {
        matches!(symbol.kind, Some(Kind::Method | Kind::Constructor | Kind::Destructor | Kind::Variable))
            && symbol.name.contains("::")
    };
    let has_lone_site =
        |symbol: &SymbolChange| symbol.sites.iter().any(|pair| pair.versions.iter().any(Option::is_none));
    // A declaration that is only added can leave no definition without one.
    let only_declares =
        |symbol: &SymbolChange| symbol.has(Word::Added) && symbol.sites.iter().all(|pair| !pair.is_definition);
    let new_index = change.new;
    let is_reshaped_in_c = move |symbol: &SymbolChange| {
        let is_reshaped = |pair: &SitePair| match &pair.versions {
            [Some(old), Some(new)] => {
                old.arity != new.arity && new_index.read(new.file).is_ok_and(|part| new_index.is_c(part))
            }
            _ => false,
        };
        symbol.kind == Some(Kind::Function) && symbol.sites.iter().any(is_reshaped)
    };
    change.symbols().filter(move |symbol| {
        is_member(symbol)
            && !only_declares(symbol)
            && (symbol.has(Word::Signature) || symbol.has(Word::Renamed) || has_lone_site(symbol))
            || is_reshaped_in_c(symbol)
    })
}

fn words(symbol: &SymbolChange) -> impl Iterator<Item = &str> {
    std::iter::once(last_part(old_name(symbol))).filter(|_| !symbol.has(Word::Added))
}

fn find(change: &Change, holders: &Holders) -> Vec<Finding> {
    // A definition outside the class also names the class.
    let mut plan = scan::where_seen(
        change,
        holders,
        redeclared(change).flat_map(|symbol| words(symbol).map(move |word| (word, symbol))),
    );
    plan.extend(where_declared(redeclared(change)));
    scan::each_file(&scan::merged(plan), |file, words| {
        let now = unmatched(change.new, file, words);
        let before = found_before(change, file, &now, |index, old| unmatched(index, old, words));
        let report = |definition: Unmatched| {
            let symbol = redeclared(change)
                .find(|symbol| *symbol.name == definition.name || old_name(symbol) == definition.name)?;
            let (fault, doubt) = match definition.is_member {
                true => ("matches no declaration in its class", "a macro in the class may declare it"),
                false => {
                    ("has another number of parameters than its prototype", "a macro or an #if may make them agree")
                }
            };
            let message = format!("this definition of '{}' {fault}", definition.name);
            let doubt = (definition.truth == Truth::Maybe).then(|| doubt.to_owned());
            let declaration = symbol.sites.iter().find(|pair| !pair.is_definition);
            let (version, how) = match declaration.map(|pair| &pair.versions) {
                Some([_, Some(new)]) => (Some(&**new), format!("now declared as '{}'", new.signature)),
                versions => {
                    (versions.and_then(|versions| versions[OLD].as_deref()), "its declaration was here".to_owned())
                }
            };
            Some(
                Finding::new(Rule::SignatureMismatch, &definition.name, definition.place, message, doubt)
                    .caused_by(version, &how),
            )
        };
        now.into_iter()
            .filter(|definition| {
                !before
                    .iter()
                    .any(|earlier| (&earlier.name, earlier.overload) == (&definition.name, definition.overload))
            })
            .filter_map(report)
            .collect()
    })
}

fn unmatched(index: &Index, file: FileId, words: &[&str]) -> Vec<Unmatched> {
    scan::declarations(index, file, words, |resolver, entity| {
        let is_member = entity.decl().qualifier.is_some();
        let truth = if is_member { resolver.lacks_declaration(entity) } else { resolver.contradicts_prototype(entity) };
        (truth != Truth::No).then(|| Unmatched {
            name: resolver.symbol(entity).name.to_owned(),
            overload: entity.decl().overload,
            place: scan::place_of(entity),
            truth,
            is_member,
        })
    })
}
