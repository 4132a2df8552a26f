//! `broken-syntax`.

use bstr::ByteSlice;

use super::visit;
use crate::languages::cpp::preprocess::{CppProgram, Part};
use crate::languages::cpp::resolve::Unit;
use crate::languages::cpp::syntax::ItemKind;
use crate::languages::program::Program;
use crate::languages::rules::{Change, Fault, Question, Reach, Rule, Suspect, each_file};
use crate::model::{Cause, Explanation, FileId, Level, Name, Problem, RuleName, Side, Token};

pub const RULE: Rule = Rule {
    name: RuleName::BrokenSyntax,
    explanation: "The change leaves a conflict marker, or a bracket, comment or #if that has no \
        partner. It is a warning where macros or #if branches may pair the brackets, and where a \
        declaration that parsed before the change no longer does.",
    level: Level::Error,
    spans_files: false,
    suspects,
    faults,
};

fn suspects(change: &Change) -> Vec<Suspect> {
    let troubled = change
        .comparison
        .skipped
        .iter()
        .filter(|file| file.line.is_some());
    let files = troubled
        .filter_map(|file| change.new.find(&file.path))
        .filter(|&file| change.touches(Side::New, file));
    files
        .map(|file| Suspect::new("", Reach::In(file)))
        .collect()
}

fn faults(program: &dyn Program, questions: &[Question]) -> Vec<Fault> {
    let program: &CppProgram = program.downcast();
    each_file(questions, |file, _| {
        let Some(part) = program.files.read(file) else {
            return Vec::new();
        };
        let is_unpaired =
            |problem: &&Problem| !matches!(problem.cause, Cause::TooDeep | Cause::Syntax);
        // One lost partner puts all after it out of step, so only the first is told.
        match part.facts.skeleton.problems.iter().find(is_unpaired) {
            Some(&problem) => vec![unpaired(program, part, problem)],
            None => unparsed(part),
        }
    })
}

fn unpaired(program: &CppProgram, part: &Part, problem: Problem) -> Fault {
    let is_bracket = matches!(problem.cause, Cause::Unclosed | Cause::Unopened);
    let doubt = (is_bracket && may_pair_otherwise(program, part))
        .then_some("macros or #if branches may pair the brackets");
    let (file, is_header) = (part.file, program.is_header(part.file));
    Fault {
        file,
        place: program.place(file, problem.at, 1),
        name: Name::plain(""),
        detail: u64::from(is_bracket),
        is_certain: doubt.is_none(),
        explain: Box::new(move |change| {
            // A new header may be a piece of something, or in another language.
            let is_odd = is_header && is_bracket && change.old_version(file).is_none();
            let message = format!("this is {}", problem.cause.describe());
            (!is_odd)
                .then(|| Explanation::new(&change.new.path(file).to_str_lossy(), message, doubt))
        }),
    }
}

fn may_pair_otherwise(program: &CppProgram, part: &Part) -> bool {
    let is_uneven = |tokens: &[Token]| {
        let count = |texts: [&[u8]; 3]| {
            tokens
                .iter()
                .filter(|token| texts.contains(&token.text))
                .count()
        };
        count([b"(", b"[", b"{"]) != count([b")", b"]", b"}"])
    };
    let (facts, file) = (&part.facts, part.file);
    let is_uneven_macro = |word: &Token| {
        let definitions =
            program
                .macros
                .in_force(word.word(), file, None, program.includes.visible(file));
        definitions
            .iter()
            .any(|item| is_uneven(&item.part.facts.tokens(item.id)))
    };
    // The guard of `extern "C" {` has its partner at the other end of the file.
    let mut branches = facts
        .skeleton
        .branches
        .iter()
        .filter(|branch| !facts.text.slice(branch.head).contains_str("__cplusplus"));
    branches.any(|branch| is_uneven(&facts.tokens_in(branch.span)))
        || facts
            .tokens_in(facts.text.whole())
            .iter()
            .filter(|token| token.is_word())
            .any(is_uneven_macro)
        || part.items().any(|item| {
            program.macros.is_opaque(item)
                && item.get().body.is_none()
                && !facts.text.slice(item.get().span).contains(&b'(')
        })
}

/// The declarations that the grammar rejects.
fn unparsed(part: &Part) -> Vec<Fault> {
    let mut faults = Vec::new();
    for item in part
        .items()
        .filter(|item| item.get().kind == ItemKind::Declaration)
    {
        let body = part.facts.body(item.id);
        let unit = Unit {
            item,
            syntax: body.as_ref().unwrap_or(item.outline()),
        };
        let (Some(problem), Some(&(name, _))) = (
            unit.syntax.problem,
            part.facts.skeleton.names_in(item.id..item.id + 1).first(),
        ) else {
            continue;
        };
        let file = part.file;
        faults.extend((problem.cause == Cause::Syntax).then(|| Fault {
            file,
            place: visit::place_at(unit, problem.at),
            name: Name::plain(&name),
            detail: 0,
            is_certain: false,
            explain: Box::new(move |change| {
                let doubt = "it may use a macro or an extension that is not understood";
                was_declared(change, file, &name).then(|| {
                    Explanation::new(&name, format!("'{name}' no longer parses"), Some(doubt))
                })
            }),
        }));
    }
    faults
}

fn was_declared(change: &Change, file: FileId, name: &str) -> bool {
    let old = change
        .old_version(file)
        .and_then(|old| change.old.downcast::<CppProgram>().files.read(old));
    old.is_some_and(|old| {
        old.facts
            .skeleton
            .names
            .iter()
            .any(|(declared, _)| *declared == name)
    })
}
