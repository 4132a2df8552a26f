//! `call-mismatch`.

use itertools::Itertools;
use rayon::prelude::*;

use super::calls::{self, Call};
use super::standing::{Standing, Surroundings};
use super::{context, undeclared_name, viability, visit};
use crate::languages::cpp::names::qualified_name;
use crate::languages::cpp::resolve::{Entity, Mentions, Use};
use crate::languages::cpp::syntax::{
    Base, NameUse, Term, TermId, is_macro_shaped, is_standard_name,
};
use crate::languages::program::Program;
use crate::languages::rules::{Change, Fault, Reach, Rule, Suspect};
use crate::model::{
    ChangeKind, Explanation, FileId, Form, Kind, Level, RuleName, Side, SitePair, SymbolChange,
    Token, Version, Words,
};

pub const RULE: Rule = Rule {
    name: RuleName::CallMismatch,
    explanation: "A call fits no overload of a function, constructor or macro: by the number of its \
        arguments, or by their types where those are known exactly. Or it fits two equally well, or \
        only a deleted one. Update the call, or give a new parameter a default. It is a warning \
        where a macro among the arguments may stand for several.",
    level: Level::Error,
    spans_files: false,
    suspects,
    faults: |program, questions| visit::faults(program, questions, test),
};

/// True if it may no longer take a number of arguments that it took.
fn is_reshaped(symbol: &SymbolChange) -> bool {
    if symbol.kind == Some(Kind::Destructor) || symbol.name.form() != Form::Word {
        return false;
    }
    let arities = |side| {
        symbol
            .versions(side)
            .filter_map(|version| version.arity)
            .reduce(|one, other| (one.0.min(other.0), one.1.max(other.1)))
    };
    match (arities(Side::Old), arities(Side::New)) {
        (Some(old), Some(new)) => new.0 > old.0 || new.1 < old.1 || symbol.has(ChangeKind::Renamed),
        (Some(_), None) => symbol.has(ChangeKind::Removed),
        // A first constructor takes the implicit one away.
        (None, Some(_)) => {
            symbol.kind == Some(Kind::Constructor)
                || (symbol.kind == Some(Kind::Macro) && !symbol.has(ChangeKind::Added))
        }
        (None, None) => false,
    }
}

fn suspects(change: &Change) -> Vec<Suspect> {
    let suspect =
        |symbol: &SymbolChange| Suspect::new(symbol.name.word(), Reach::Seen(change.homes(symbol)));
    // Untouched code cannot have used a class that was not there.
    let is_in_new_class = |symbol: &SymbolChange| {
        let word = symbol
            .name
            .parts()
            .into_iter()
            .nth_back(1)
            .unwrap_or_default();
        let is_new_owner = |other: &&SymbolChange| {
            *other.name == *symbol.name.owner()
                && other.ids.old.is_none()
                && other.kind.is_some_and(Kind::is_record)
        };
        change.with_word(word).iter().any(is_new_owner)
    };
    let changed = change
        .those(|symbol| (is_reshaped(symbol) || is_retyped(symbol)) && !is_in_new_class(symbol))
        .collect_vec();
    let functions = changed
        .iter()
        .filter(|symbol| symbol.kind == Some(Kind::Function) && symbol.ids.both().is_some());
    let forwarders = forwarders(
        change.new,
        &Words::new(functions.map(|symbol| symbol.name.word())),
    );
    changed
        .into_iter()
        .map(suspect)
        .chain(forwarders)
        .chain(undeclared_name::lost_overloads(change))
        .collect()
}

/// The macros that are other names for some functions.
fn forwarders(program: &dyn Program, words: &Words) -> Vec<Suspect> {
    let holders = program
        .search(words, program.possible_sources())
        .any()
        .found;
    let in_file = |&file: &FileId| {
        let macros = program
            .items_with(file, words)
            .into_iter()
            .filter_map(move |item| program.macro_defined_by(file, item));
        macros
            .filter(|definition| definition.forwards)
            .map(move |definition| Suspect::new(&definition.name, Reach::Seen(vec![Some(file)])))
    };
    holders.par_iter().flat_map_iter(in_file).collect()
}

/// True if a function has other parameters than it had, or is a new overload with a default
/// argument.
fn is_retyped(symbol: &SymbolChange) -> bool {
    let is_function =
        symbol.kind.is_some_and(Kind::is_function) && symbol.name.form() == Form::Word;
    let has_default = |version: &Version| {
        version
            .arity
            .is_some_and(|(least, most)| least < most && most < usize::MAX)
    };
    let is_overload = symbol.has(ChangeKind::Added) && symbol.versions(Side::New).any(has_default);
    is_function
        && (is_overload
            || (symbol.has(ChangeKind::Signature)
                && symbol.ids.old != symbol.ids.new
                && !only_gains_defaults(symbol)))
}

/// True if its old parameters stay as they were, and a call need not give the new ones.
fn only_gains_defaults(symbol: &SymbolChange) -> bool {
    let extends = |pair: &SitePair| {
        let (old, new) = (pair.versions.old.as_ref()?, pair.versions.new.as_ref()?);
        let (kept, _) = old.signature.rsplit_once(')')?;
        let added = new.signature.strip_prefix(kept)?;
        Some(added.starts_with(',') || kept.ends_with('('))
    };
    !is_reshaped(symbol)
        && symbol
            .changed_sites()
            .all(|pair| extends(pair) == Some(true))
}

pub fn test<'a>(surroundings: &Surroundings<'_, 'a>, mentions: &Mentions<'a>) -> Vec<Fault> {
    mentions
        .uses
        .iter()
        .filter_map(|&used| misfit(surroundings, used))
        .collect()
}

fn misfit<'a>(surroundings: &Surroundings<'_, 'a>, used: Use<'a>) -> Option<Fault> {
    let resolver = surroundings.resolver;
    let call = calls::call(resolver, used)?;
    let (given, callee) = (call.arguments.len(), qualified_name(call.callee));
    let is_miscounted = !call
        .arities
        .iter()
        .any(|&(least, most)| (least..=most).contains(&given));
    let complaint = if is_miscounted {
        format!("is called with {}", arguments(given))
    } else {
        viability::complaint(resolver, used, &call)?
    };
    let doubt = match surroundings.standing(used) {
        Standing::NotCode => return None,
        Standing::Doubtful(why) => Some(why),
        Standing::Code
            if call
                .declarations
                .iter()
                .any(|&callee| context::waits_for_instantiation(resolver, used.unit, callee)) =>
        {
            Some(context::UNINSTANTIATED)
        }
        Standing::Code => may_be_miscounted(surroundings, used, &call)
            .then_some("a macro among the arguments may stand for several"),
    };
    // Unless the callee changed, the call is judged only where nothing else can be meant.
    let is_plain = doubt.is_none()
        && !used.name.is_loose
        && surroundings.is_plain_code(used)
        && calls::sees_all_overloads(surroundings, used, &call);
    if !is_miscounted && !is_plain {
        return None;
    }
    let takes = is_miscounted.then(|| describe(&call.arities));
    let declared = call
        .declarations
        .first()
        .map(|declaration| declaration.site());
    Some(Fault {
        file: used.unit.file(),
        place: visit::place_of_use(&used),
        name: callee.clone(),
        detail: given as u64,
        is_certain: doubt.is_none(),
        explain: Box::new(move |change| {
            let reshaped = change.named(&callee).find(|symbol| is_reshaped(symbol));
            let mut message = format!("'{}' {complaint}", callee.word());
            if let Some(takes) = &takes {
                message += &format!(
                    ", but {}takes {takes}",
                    if reshaped.is_some() { "now " } else { "" }
                );
            }
            let explanation = Explanation::new(&callee, message, doubt);
            let Some(symbol) = reshaped else {
                return is_plain
                    .then(|| explanation.caused_at(declared.as_ref(), "it is declared here"));
            };
            Some(match symbol.site_on(Side::New) {
                Some(site) => explanation.caused_at(Some(site), "changed here"),
                None => explanation.caused_at(
                    symbol.site_on(Side::Old),
                    "the overload that was here is gone",
                ),
            })
        }),
    })
}

fn may_be_miscounted<'a>(surroundings: &Surroundings<'_, 'a>, used: Use<'a>, call: &Call) -> bool {
    let (resolver, unit) = (surroundings.resolver, used.unit);
    let leading_name = |&argument: &TermId| match unit.syntax.term(argument) {
        Term::Call { callee, .. } => unit.syntax.name(*callee),
        _ => unit.syntax.name(argument),
    };
    let is_list = |argument: &NameUse| {
        let definitions = resolver.macros(unit, argument);
        let is_unknown = definitions.is_empty()
            && is_macro_shaped(argument.word.as_bytes())
            && !is_standard_name(&argument.word)
            && resolver.sight.declarer_count(argument.word) == 0
            && argument.base == Base::Plain;
        is_unknown || definitions.into_iter().any(has_outer_comma)
    };
    let is_odd = |pair: &[Token]| {
        (pair[0].is_word() && pair[1].is_word())
            || pair[0].text.starts_with(b"__VA_")
            || (call.is_macro && pair[0].text == b"<")
    };
    call.arguments.iter().filter_map(leading_name).any(is_list)
        || surroundings.rest_of_statement(used).windows(2).any(is_odd)
}

/// True if a macro's body may be several arguments, or none.
fn has_outer_comma(definition: Entity) -> bool {
    let body = definition.value_tokens();
    let mut depth = 0;
    body.is_empty()
        || body.iter().any(|token| {
            depth += i32::from(matches!(token.text, b"(" | b"{"))
                - i32::from(matches!(token.text, b")" | b"}"));
            depth == 0 && (token.text == b"," || (token.is_word() && is_macro_shaped(token.text)))
        })
}

fn arguments(count: usize) -> String {
    format!("{count} argument{}", if count == 1 { "" } else { "s" })
}

fn describe(arities: &[(usize, usize)]) -> String {
    let one = |&(least, most): &(usize, usize)| match most {
        _ if least == most => least.to_string(),
        usize::MAX => format!("at least {least}"),
        _ => format!("{least} to {most}"),
    };
    arities.iter().sorted().dedup().map(one).join(" or ")
}
