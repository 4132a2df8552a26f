//! `dangling-reference`.

mod doubts;
mod scopes;

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::sync::Arc;

use bstr::ByteSlice;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::outside::{is_named_by_build, is_system_name};
use super::standing::{Standing, Surroundings};
use super::suppliers::{Suppliers, is_missed_by_includer};
use super::visit::{self, OldFile};
use crate::languages::cpp::preprocess::{CppProgram, ItemRef};
use crate::languages::cpp::resolve::{Answer, Use};
use crate::languages::cpp::syntax::{Base, ItemKind, Term, TermId, Wants};
use crate::languages::program::Program;
use crate::languages::rules::{Change, Fault, Question, Rule, each_file, lost_names};
use crate::model::{
    ChangeKind, Explanation, FileId, Interned, Kind, Level, Name, Place, RuleName, Side,
    SymbolChange, SymbolId, Version, is_word_byte,
};
use scopes::scopes_searched;

pub const RULE: Rule = Rule {
    name: RuleName::DanglingReference,
    explanation: "A removed or renamed symbol is still referred to, in any file and any #if \
        branch. Update or remove the reference, or keep the old name. It is a warning where \
        something else may supply the name: the standard library, a base class or a newly \
        included header outside the snapshot, a new macro use that cannot be expanded, or the \
        build.",
    level: Level::Error,
    spans_files: false,
    suspects: lost_names::suspects,
    faults,
};

/// A use that means nothing.
struct Dangling {
    file: FileId,
    word: Interned,
    place: Place,
    /// The scopes that were searched for it.
    scopes: Vec<String>,
    is_member_access: bool,
    /// An unqualified call in a template, which may be looked up by its arguments when that is
    /// instantiated.
    is_late_call: bool,
    /// Every scope that was searched is fully known.
    is_absent: bool,
    doubt: Option<&'static str>,
    is_conditional: bool,
    /// The words that the `#if`s around it test.
    switches: Vec<Interned>,
    /// It stands in an `#if`.
    is_test: bool,
    is_in_macro: bool,
}

/// What a use meant in the old snapshot.
struct Meaning {
    targets: Vec<SymbolId>,
    innermost_scope: Option<String>,
    is_conditional: bool,
}

/// By the word, and by the wording of its line.
type Meanings = HashMap<(Interned, Vec<u8>), Vec<Meaning>>;

fn faults(program: &dyn Program, questions: &[Question]) -> Vec<Fault> {
    let suppliers = Arc::new(Suppliers::default());
    each_file(questions, |file, words| {
        let found = visit::uses(program.downcast(), file, words, dangling);
        let words = found.iter().map(|used| used.word).unique().collect_vec();
        let earlier = Arc::new(OldFile::new(file, &words, meanings));
        let fault = |used: Dangling| {
            let (earlier, suppliers) = (earlier.clone(), suppliers.clone());
            Fault {
                file,
                place: used.place.clone(),
                name: Name::plain(&used.word),
                detail: FxBuildHasher.hash_one((used.place.wording(), used.scopes.first())),
                is_certain: used.doubt.is_none(),
                explain: Box::new(move |change| {
                    explain(change, &used, earlier.get(change), &suppliers)
                }),
            }
        };
        found.into_iter().map(fault).collect()
    })
}

fn dangling<'a>(surroundings: &Surroundings<'_, 'a>, used: Use<'a>) -> Option<Dangling> {
    let (resolver, name) = (surroundings.resolver, used.name);
    let answer = resolver.answer(used);
    // `struct gone *p;` declares the tag anew, and every class has an assignment.
    if !answer.targets().is_empty()
        || name.word == "operator="
        || (name.wants == Wants::Tag && only_points_to(used))
    {
        return None;
    }
    let is_of_unknown_type = matches!(answer, Answer::Unknown) && name.base != Base::Plain;
    let doubt = match surroundings.standing(used) {
        Standing::NotCode => return None,
        Standing::Doubtful(why) => Some(why),
        Standing::Code => {
            is_of_unknown_type.then_some("the type that it is a member of is not known")
        }
    };
    Some(Dangling {
        file: used.unit.file(),
        word: name.word,
        place: visit::place_of_use(&used),
        scopes: scopes_searched(resolver, used),
        is_member_access: matches!(name.base, Base::Dot(_) | Base::Arrow(_)),
        is_late_call: name.call.is_some()
            && name.base == Base::Plain
            && used
                .unit
                .entities()
                .any(|entity| entity.decl().kind == Kind::TemplateParameter),
        is_absent: matches!(answer, Answer::Absent),
        doubt,
        is_conditional: is_conditional(&used),
        switches: switches(&used),
        is_test: name.wants == Wants::Macro,
        is_in_macro: used.unit.is_macro(),
    })
}

/// True for `struct tag *`, which is valid whether or not the tag is declared.
fn only_points_to(used: Use) -> bool {
    let syntax = used.unit.syntax;
    let is_it = |term: TermId| {
        term == used.term || matches!(*syntax.term(term), Term::Const(inner) if inner == used.term)
    };
    let is_alias = syntax
        .decls
        .iter()
        .any(|decl| decl.kind == Kind::Alias && decl.ty.is_some_and(is_it));
    is_alias
        || used.unit.item.get().kind == ItemKind::Words
        || syntax
            .terms
            .iter()
            .any(|term| matches!(*term, Term::Pointer(inner) | Term::Reference { to: inner, .. } if is_it(inner)))
}

fn is_conditional(used: &Use) -> bool {
    used.unit
        .item
        .part
        .file_facts()
        .skeleton
        .is_conditional(used.at)
}

fn switches(used: &Use) -> Vec<Interned> {
    let facts = used.unit.item.part.file_facts();
    let tests = facts
        .skeleton
        .branches_at(used.at)
        .flat_map(|branch| [branch.group.start, branch.span.start]);
    let lines = tests.map(|at| facts.text.line(facts.text.line_at(at)));
    lines
        .flat_map(|line| line.split(|&byte| !is_word_byte(byte)))
        .filter_map(|word| Interned::existing(word.to_str().ok()?))
        .collect()
}

fn meanings(program: &CppProgram, file: FileId, words: &[Interned]) -> Meanings {
    let found = visit::uses(program, file, words, |surroundings, used| {
        let resolver = surroundings.resolver;
        let meaning = Meaning {
            targets: resolver
                .answer(used)
                .targets()
                .iter()
                .map(|&target| resolver.symbol(target).id)
                .collect(),
            innermost_scope: scopes_searched(resolver, used).into_iter().next(),
            is_conditional: is_conditional(&used),
        };
        Some((
            (used.name.word, visit::place_of_use(&used).wording()),
            meaning,
        ))
    });
    found.into_iter().into_group_map()
}

/// Finds the lost symbol that a use meant, or was meant to.
fn explain(
    change: &Change,
    used: &Dangling,
    earlier: &Meanings,
    suppliers: &Suppliers,
) -> Option<Explanation> {
    let mut same_line = earlier
        .get(&(used.word, used.place.wording()))
        .into_iter()
        .flatten()
        .collect_vec();
    // Another class may have had the very same line.
    let is_in_same_scope =
        |meaning: &&Meaning| meaning.innermost_scope.as_ref() == used.scopes.first();
    if same_line.iter().any(is_in_same_scope) {
        same_line.retain(is_in_same_scope);
    }
    let symbol = if same_line.is_empty() {
        lost_names::with_word(change, &used.word)
            .find(|symbol| would_be_found(change, used, symbol))?
    } else {
        let meant = same_line
            .iter()
            .flat_map(|meaning| &meaning.targets)
            .filter_map(|&id| change.with_id(Side::Old, id));
        meant
            .filter(|symbol| lost_names::is_lost(symbol))
            .min_by_key(|symbol| symbol.site())?
    };
    if !is_left_behind(change, used, symbol) || needs_no_action(change, used, symbol) {
        return None;
    }
    let is_conditional =
        used.is_conditional && same_line.iter().all(|meaning| meaning.is_conditional);
    let doubt = used
        .doubt
        .map(str::to_owned)
        .or_else(|| doubts::find(change, used, is_conditional, symbol, suppliers));
    Some(lost_names::explain(symbol, doubt))
}

/// For a line that the change wrote: true if the symbol, had it stayed, is what the use would mean.
fn would_be_found(change: &Change, used: &Dangling, symbol: &SymbolChange) -> bool {
    // An enumerator may be found in the scope around its enum.
    let owners = symbol
        .former_name()
        .owners()
        .rev()
        .chain([""])
        .take(if symbol.kind == Some(Kind::Enumerator) {
            2
        } else {
            1
        })
        .collect_vec();
    let is_searched = (symbol.kind == Some(Kind::Macro) && !used.is_member_access)
        || used
            .scopes
            .iter()
            .any(|scope| owners.contains(&scope.as_str()));
    let saw = |home: FileId| {
        change
            .old_version(used.file)
            .is_some_and(|old| change.old.sees(old, home))
    };
    let sees = |home: FileId| change.new.sees(used.file, home);
    is_searched
        && (change.homes(symbol).into_iter().flatten().any(sees)
            || symbol.versions(Side::Old).any(|version| saw(version.file)))
}

/// False where the change gave the use another meaning on purpose.
fn is_left_behind(change: &Change, used: &Dangling, symbol: &SymbolChange) -> bool {
    let is_other_class = used.is_member_access
        && !used.is_absent
        && !used.scopes.iter().any(|scope| scope == symbol.name.owner());
    let program: &CppProgram = change.new.downcast();
    let has_default = || {
        !program
            .macros
            .in_force(used.word, used.file, None, &[used.file])
            .is_empty()
    };
    let is_switch = used.is_test && (!symbol.is_gone() || has_default());
    !is_other_class && !is_switch
}

/// True where the code is all but certain to work as its author meant.
fn needs_no_action(change: &Change, used: &Dangling, symbol: &SymbolChange) -> bool {
    let (old, new): (&CppProgram, &CppProgram) = (change.old.downcast(), change.new.downcast());
    let is_optional = |version: &Version| {
        old.files
            .item(version.file, version.item)
            .is_some_and(ItemRef::is_conditional)
    };
    let was_optional = symbol.versions(Side::Old).all(is_optional);
    let was_stand_in =
        was_optional && symbol.former_name().owner().is_empty() && is_system_name(&used.word);
    if !symbol.is_gone() {
        // A macro's body and a header are compiled with what their users see.
        let homes = symbol
            .versions(Side::New)
            .map(|version| version.file)
            .collect_vec();
        return used.is_in_macro
            || was_stand_in
            || (is_system_name(&used.word) && homes.iter().any(|&home| new.sees(used.file, home)))
            || (new.is_header(used.file) && !is_missed_by_includer(new, used.file, &homes));
    }
    if symbol.has(ChangeKind::Renamed) || !symbol.former_name().owner().is_empty() {
        return false;
    }
    let is_switch = used.is_test && (was_optional || is_named_by_build(new, &used.word));
    is_switch || was_stand_in
}
