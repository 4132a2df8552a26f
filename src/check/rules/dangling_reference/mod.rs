mod doubt;

use bstr::ByteSlice;
use itertools::Itertools;

use super::{Definition, found_before};
use crate::check::change::{Change, old_name};
use crate::check::doubts::{Standing, standing};
use crate::check::{Finding, Place, scan};
use crate::compare::{Change as Word, NEW, OLD, SymbolChange};
use crate::index::{FileId, Holders, Index, is_word_byte};
use crate::lang::qualified::{last_part, owner};
use crate::lang::{Base, Interned, Kind, Wants};
use crate::resolve::{Answer, SymbolId, Use};
use crate::settings::rules::Rule;

pub const RULE: Definition = Definition {
    name: Rule::DanglingReference,
    explanation: "A removed or renamed symbol is still referred to, in any file and any #if branch. Update or remove the \
reference, or keep the old name. It is a warning where something else may supply the name: the standard library, a base \
class or a newly included header outside the snapshot, a new macro use that cannot be expanded, or the build.",
    words: |change| gone(change).map(|symbol| last_part(old_name(symbol)).to_owned()).collect(),
    find,
};

/// A use that means nothing in the new snapshot.
#[derive(Clone)]
struct Suspect {
    word: String,
    place: Place,
    /// The scopes that were searched for it.
    scopes: Vec<String>,
    is_member_access: bool,
    /// An unqualified call in a template, which may be looked up by its arguments when that is instantiated.
    is_late_call: bool,
    /// Every scope that was searched is fully known.
    is_absent: bool,
    doubt: Option<&'static str>,
    is_conditional: bool,
    /// The words that the `#if`s around it test.
    switches: Vec<Interned>,
    /// It stands in an `#if`.
    is_test: bool,
}

/// The symbols that some file may no longer find under their old name.
fn gone<'c>(change: &Change<'c>) -> impl Iterator<Item = &'c SymbolChange> + use<'c> {
    let left_a_file = |symbol: &SymbolChange| {
        symbol.sites.iter().any(|pair| {
            pair.change.is_some()
                && pair.versions[OLD]
                    .as_ref()
                    .is_some_and(|old| pair.versions[NEW].as_ref().is_none_or(|new| new.site.path != old.site.path))
        })
    };
    let is_named = |symbol: &SymbolChange| {
        !matches!(symbol.kind, Some(Kind::Constructor | Kind::Destructor)) && !symbol.name.ends_with(')')
    };
    change.symbols().filter(move |symbol| {
        is_named(symbol)
            && !crate::lang::ir::is_intrinsic(old_name(symbol))
            && (symbol.has(Word::Removed)
                || symbol.has(Word::Renamed)
                || left_a_file(symbol) && symbol.old_name.is_none())
    })
}

fn find(change: &Change, holders: &Holders) -> Vec<Finding> {
    let by_word = gone(change).into_group_map_by(|symbol| last_part(old_name(symbol)));
    let plan = scan::where_seen(change, holders, gone(change).map(|symbol| (last_part(old_name(symbol)), symbol)));
    scan::each_file(&plan, |file, words| {
        let suspects = suspects(change, file, words);
        let words: Vec<&str> = suspects.iter().map(|suspect| suspect.word.as_str()).unique().collect();
        let before = found_before(change, file, &words, |index, old| meanings(index, old, &words));
        let finding = |suspect: &Suspect| {
            let symbols = &by_word[suspect.word.as_str()];
            let mut same_line: Vec<&Meaning> = before
                .iter()
                .filter(|meaning| meaning.word == suspect.word && meaning.line == suspect.place.wording())
                .collect();
            // Another class may have had the very same line.
            let is_in_same_scope = |meaning: &&Meaning| meaning.scopes.first() == suspect.scopes.first();
            if same_line.iter().any(is_in_same_scope) {
                same_line.retain(is_in_same_scope);
            }
            let symbol = match same_line.is_empty() {
                true => symbols.iter().find(|symbol| would_be_found(change, file, suspect, symbol)),
                false => symbols.iter().find(|symbol| {
                    same_line.iter().any(|meaning| symbol.ids[OLD].is_some_and(|id| meaning.targets.contains(&id)))
                }),
            };
            let was_conditional = suspect.is_conditional && same_line.iter().all(|meaning| meaning.is_conditional);
            let symbol = symbol.filter(|symbol| is_left_behind(change, file, suspect, symbol))?;
            Some(report(change, holders, file, &Suspect { is_conditional: was_conditional, ..suspect.clone() }, symbol))
        };
        suspects.iter().filter_map(finding).collect()
    })
}

fn suspects(change: &Change, file: FileId, words: &[&str]) -> Vec<Suspect> {
    scan::uses(change.new, file, words, |resolver, used| {
        let answer = resolver.answer(used);
        // `struct gone *p;` declares the tag anew.
        if !answer.targets().is_empty() || used.name.wants == Wants::Tag && resolver.only_points_to(used) {
            return None;
        }
        let doubt = match (standing(resolver, &used), answer) {
            (Standing::NotCode, _) => return None,
            (Standing::Doubtful(why), _) => Some(why),
            (_, Answer::Unknown) if used.name.base != Base::Plain => {
                Some("the type that it is a member of is not known")
            }
            _ => None,
        };
        Some(Suspect {
            word: used.name.word.to_string(),
            place: scan::place_of_use(&used),
            scopes: resolver.scopes_searched(used),
            is_member_access: matches!(used.name.base, Base::Dot(_) | Base::Arrow(_)),
            is_late_call: used.name.call.is_some()
                && used.name.base == Base::Plain
                && used.unit.entities().any(|entity| entity.decl().kind == Kind::TemplateParameter),
            is_absent: matches!(answer, Answer::Absent),
            doubt,
            is_conditional: is_conditional(&used),
            switches: switches(&used),
            is_test: used.name.wants == Wants::Macro,
        })
    })
}

fn is_conditional(used: &Use) -> bool {
    used.unit.item.part.file_facts().skeleton.branches_at(used.at).next().is_some()
}

fn switches(used: &Use) -> Vec<Interned> {
    let facts = used.unit.item.part.file_facts();
    let tests = facts.skeleton.branches_at(used.at).flat_map(|branch| [branch.group.start, branch.span.start]);
    let lines = tests.map(|at| facts.text.line(facts.text.position(at).0));
    lines
        .flat_map(|line| line.split(|&byte| !is_word_byte(byte)))
        .filter_map(|word| Interned::existing(word.to_str().ok()?))
        .collect()
}

/// What a use meant in the old snapshot.
struct Meaning {
    word: String,
    line: Vec<u8>,
    targets: Vec<SymbolId>,
    scopes: Vec<String>,
    is_conditional: bool,
}

fn meanings(index: &Index, old: FileId, words: &[&str]) -> Vec<Meaning> {
    scan::uses(index, old, words, |resolver, used| {
        let targets = resolver.answer(used).targets().iter().map(|&target| resolver.symbol(target).id).collect();
        Some(Meaning {
            word: used.name.word.to_string(),
            line: scan::place_of_use(&used).wording(),
            targets,
            scopes: resolver.scopes_searched(used),
            is_conditional: is_conditional(&used),
        })
    })
}

/// For a line that the change wrote: true if the symbol, had it stayed, is what the use would mean.
fn would_be_found(change: &Change, file: FileId, suspect: &Suspect, symbol: &SymbolChange) -> bool {
    let home = owner(old_name(symbol));
    let owners = [home, if symbol.kind == Some(Kind::Enumerator) { owner(home) } else { home }];
    let is_searched = symbol.kind == Some(Kind::Macro) && !suspect.is_member_access
        || suspect.scopes.iter().any(|scope| owners.contains(&scope.as_str()));
    let saw =
        |home: FileId| change.old_version(file).is_some_and(|old| change.old.visible(old).binary_search(&home).is_ok());
    let sees = |home: &Option<FileId>| home.is_some_and(|home| change.new.visible(file).binary_search(&home).is_ok());
    is_searched && (change.homes(symbol).iter().any(sees) || symbol.versions(OLD).any(|version| saw(version.file)))
}

/// False where the change gave the use another meaning on purpose.
fn is_left_behind(change: &Change, file: FileId, suspect: &Suspect, symbol: &SymbolChange) -> bool {
    let is_other_class = suspect.is_member_access
        && !suspect.is_absent
        && !suspect.scopes.iter().any(|scope| scope == owner(&symbol.name));
    let is_default = || !change.new.macros(suspect.word.as_str().into(), file, None, &[file]).is_empty();
    let is_switch = suspect.is_test && (!symbol.has(Word::Removed) && !symbol.has(Word::Renamed) || is_default());
    !is_other_class && !is_switch
}

fn report(change: &Change, holders: &Holders, file: FileId, suspect: &Suspect, symbol: &SymbolChange) -> Finding {
    let (old, name) = (old_name(symbol), &suspect.word);
    let now = symbol.main_site().and_then(|pair| pair.versions[NEW].as_deref()).or(symbol.versions(NEW).next());
    let (message, version, how) = match now {
        Some(_) if symbol.has(Word::Renamed) => {
            let new = if owner(old) == owner(&symbol.name) { last_part(&symbol.name) } else { &symbol.name };
            (format!("'{name}' was renamed to '{new}'"), now, format!("renamed to '{new}' here"))
        }
        Some(_) => (format!("'{name}' was moved out of this file's sight"), now, "moved here".to_owned()),
        None => (format!("'{old}' was removed"), symbol.versions(OLD).next(), "it was here".to_owned()),
    };
    let doubt = suspect.doubt.map(str::to_owned).or_else(|| doubt::doubt(change, holders, file, suspect, symbol));
    Finding::new(Rule::DanglingReference, old, suspect.place.clone(), message, doubt).caused_by(version, &how)
}
