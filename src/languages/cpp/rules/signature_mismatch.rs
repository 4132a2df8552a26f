//! `signature-mismatch`.

use super::{disagreement, visit};
use crate::languages::cpp::names::qualified_name;

use crate::languages::cpp::resolve::{Entity, Parent, Reach, Resolver, Truth};
use crate::languages::cpp::syntax::{Traits, is_macro_shaped};
use crate::languages::program::Program;
use crate::languages::rules::{Change, Fault, Question, Rule, Suspect, each_file};
use crate::model::{
    ChangeKind, Explanation, Form, Kind, Level, Name, RuleName, Side, SymbolChange, Token,
};

pub const RULE: Rule = Rule {
    name: RuleName::SignatureMismatch,
    explanation: "Two declarations of one thing disagree. The definition of a member outside its \
        class matches no declaration in that class: a parameter, a const, the return type or the \
        name changed on one side only. Or a C function or a variable has other types than its \
        prototype, or is static after a declaration that is not. Make both the same. It is a \
        warning where a macro or an #if may make them agree.",
    level: Level::Error,
    spans_files: false,
    suspects,
    faults,
};

/// True if its declaration and its definition may have drifted apart.
fn is_redeclared(symbol: &SymbolChange) -> bool {
    if matches!(symbol.kind, Some(Kind::Function | Kind::Variable))
        && (symbol.has(ChangeKind::Signature)
            || symbol.sites.iter().any(|pair| pair.versions.old.is_none()))
        && symbol.name.form() == Form::Word
    {
        return true;
    }
    let is_member = matches!(
        symbol.kind,
        Some(Kind::Method | Kind::Constructor | Kind::Destructor | Kind::Variable)
    ) && !symbol.name.owner().is_empty();
    // A declaration that is only added can leave no definition without one.
    let only_declares =
        symbol.has(ChangeKind::Added) && symbol.sites.iter().all(|pair| !pair.is_definition);
    let has_lone_site = symbol
        .sites
        .iter()
        .any(|pair| pair.versions.both().is_none());
    is_member
        && !only_declares
        && (symbol.has(ChangeKind::Signature) || symbol.has(ChangeKind::Renamed) || has_lone_site)
}

fn suspects(change: &Change) -> Vec<Suspect> {
    let mut suspects = Vec::new();
    for symbol in change.those(is_redeclared) {
        suspects.extend(change.where_declared(symbol));
        if symbol.versions(Side::Old).next().is_some() {
            suspects.push(change.where_seen(symbol));
        }
    }
    suspects
}

fn faults(program: &dyn Program, questions: &[Question]) -> Vec<Fault> {
    each_file(questions, |file, words| {
        visit::declarations(program.downcast(), file, words, unmatched)
    })
}

fn unmatched<'a>(resolver: &Resolver<'a>, definition: Entity<'a>) -> Option<Fault> {
    let (truth, fault, doubt) = if definition.decl().qualifier.is_some() {
        (
            lacks_declaration(resolver, definition),
            "matches no declaration in its class",
            "a macro in the class may declare it",
        )
    } else {
        (
            contradicts_prototype(resolver, definition),
            "has another number of parameters than its prototype",
            "a macro or an #if may make them agree",
        )
    };
    let (truth, fault) = match truth {
        Truth::No => (Truth::Yes, disagreement::of(resolver, definition)?),
        _ => (truth, fault),
    };
    let role = if definition.is_definition() {
        "definition"
    } else {
        "declaration"
    };
    let name = qualified_name(resolver.symbol(definition).name);
    let doubt = (truth == Truth::Maybe).then_some(doubt);
    Some(Fault {
        file: definition.file(),
        place: visit::place_of(definition),
        name: name.clone(),
        detail: definition.decl().overload,
        is_certain: doubt.is_none(),
        explain: Box::new(move |change| {
            explain(
                change,
                &name,
                format!("this {role} of '{name}' {fault}"),
                doubt,
            )
        }),
    })
}

fn explain(
    change: &Change,
    name: &Name,
    message: String,
    doubt: Option<&str>,
) -> Option<Explanation> {
    let symbol = change.named(name).find(|symbol| is_redeclared(symbol))?;
    let explanation = Explanation::new(name, message, doubt);
    let Some(declaration) = symbol.sites.iter().find(|pair| !pair.is_definition) else {
        return Some(explanation);
    };
    let how = match &declaration.versions.new {
        Some(now) => format!("now declared as '{}'", now.signature),
        None => "its declaration was here".to_owned(),
    };
    Some(explanation.caused_at(Some(&declaration.latest().site), &how))
}

/// Whether a definition outside its class matches nothing that the class declares.
fn lacks_declaration<'a>(resolver: &Resolver<'a>, definition: Entity<'a>) -> Truth {
    let decl = definition.decl();
    let parent = resolver.parent(definition);
    let (Parent::Type(class), Some(_)) = (parent, decl.qualifier) else {
        return Truth::No;
    };
    // Templates are told apart by more than their parameters, and a conversion's name can be
    // respelled.
    let is_plain = decl
        .template_parameters
        .as_ref()
        .is_none_or(|parameters| !parameters.is_empty())
        && decl.specialises.is_none()
        && !decl.name.starts_with("operator ");
    let is_of_unknown_specialisation = class.template_parameters().count() > 0
        && !definition
            .unit
            .syntax
            .decls
            .iter()
            .any(|decl| decl.kind == Kind::TemplateParameter);
    if is_of_unknown_specialisation
        || !definition.is_definition()
        || !class.is_definition()
        || !is_plain
        || decl.kind.is_tag()
        || definition.unit.syntax.problem.is_some()
    {
        return Truth::No;
    }
    let readings = || {
        definition
            .unit
            .entities()
            .filter(|other| other.decl().name == decl.name && !other.decl().local)
    };
    let is_function = resolver.kind(definition).is_function();
    let matches = |member: &Entity<'a>| {
        !is_function
            || member.unit.syntax.problem.is_some()
            || readings().any(|reading| {
                reading.decl().overload == member.decl().overload
                    || resolver.has_same_signature(reading, *member) != Truth::No
            })
    };
    let is_renamed_by_macro = !resolver
        .program
        .macros
        .in_force(
            decl.name,
            definition.file(),
            None,
            resolver.sight.files(Reach::Strict),
        )
        .is_empty();
    if is_renamed_by_macro || resolver.siblings(definition, parent).iter().any(matches) {
        Truth::No
    } else if resolver.has_unknown_members(class)
        || !class.unit.item.part.facts.skeleton.problems.is_empty()
    {
        Truth::Maybe
    } else {
        Truth::Yes
    }
}

/// Whether a C function is defined with another number of parameters than every prototype in sight
/// has.
fn contradicts_prototype<'a>(resolver: &Resolver<'a>, definition: Entity<'a>) -> Truth {
    let (decl, file) = (definition.decl(), definition.file());
    let is_c = !resolver.program.is_header(file) && definition.is_c();
    let is_macro = || resolver.program.macros.is_defined(decl.name, file);
    if !is_c
        || decl.kind != Kind::Function
        || !definition.is_definition()
        || decl.is(Traits::OLD_STYLE)
        || is_macro()
    {
        return Truth::No;
    }
    let list = |function: Entity<'a>| {
        let (item, name) = (function.unit.item, function.decl().extent.name);
        let head = item
            .get()
            .pieces(true)
            .flat_map(move |span| item.part.facts.tokens_in(span));
        head.filter(move |token| token.at >= name.end)
            .collect::<Vec<_>>()
    };
    let shape = |function: Entity<'a>| {
        (
            function.parameters().count(),
            function.decl().is(Traits::VARIADIC),
        )
    };
    // `int f();` says nothing about the parameters.
    let is_prototype = |other: &Entity<'a>| {
        !other.is_definition() && list(*other).get(1).is_some_and(|token| token.text != b")")
    };
    let prototypes: Vec<_> = resolver
        .siblings(definition, resolver.parent(definition))
        .into_iter()
        .filter(is_prototype)
        .collect();
    let is_plain = |function: Entity<'a>| {
        let is_macro = |token: &Token| {
            token.text == b"#"
                || (token.is_word()
                    && (is_macro_shaped(token.text)
                        || resolver.program.macros.is_defined(token.word(), file)))
        };
        let is_unconditional = !function
            .unit
            .item
            .part
            .file_facts()
            .skeleton
            .is_conditional(function.offset());
        is_unconditional
            && function.unit.syntax.problem.is_none()
            && !list(function).iter().any(is_macro)
    };
    let is_certain = |&other: &Entity<'a>| {
        is_plain(other)
            && (other.file() == file
                || resolver
                    .program
                    .includes
                    .always_included(file)
                    .contains(&other.file()))
    };
    if prototypes.is_empty()
        || prototypes
            .iter()
            .any(|&other| shape(other) == shape(definition))
    {
        Truth::No
    } else if is_plain(definition) && prototypes.iter().any(is_certain) {
        Truth::Yes
    } else {
        Truth::Maybe
    }
}
