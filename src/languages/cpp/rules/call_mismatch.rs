//! `call-mismatch`.

use itertools::Itertools;

use super::calls::{self, Call};
use super::standing::{Standing, Surroundings};
use super::visit;
use crate::languages::cpp::names::qualified_name;
use crate::languages::cpp::resolve::{Entity, Use};
use crate::languages::cpp::syntax::{
    Base, NameUse, Term, TermId, is_macro_shaped, is_standard_name,
};
use crate::languages::program::Program;
use crate::languages::rules::{Change, Fault, Question, Reach, Rule, Suspect, each_file};
use crate::model::{
    ChangeKind, Explanation, Form, Kind, Level, RuleName, Side, SymbolChange, Token,
};

pub const RULE: Rule = Rule {
    name: RuleName::CallMismatch,
    explanation: "The number of arguments of a call fits no overload of a function, constructor \
        or macro that the change touched. Update the call, or give the new parameter a default. \
        It is a warning where a macro among the arguments may stand for several.",
    level: Level::Error,
    spans_files: false,
    suspects,
    faults,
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
    change.those(is_reshaped).map(suspect).collect()
}

fn faults(program: &dyn Program, questions: &[Question]) -> Vec<Fault> {
    each_file(questions, |file, words| {
        visit::uses(program.downcast(), file, words, misfit)
    })
}

fn misfit<'a>(surroundings: &Surroundings<'_, 'a>, used: Use<'a>) -> Option<Fault> {
    let call = calls::call(surroundings.resolver, used)?;
    let given = call.arguments.len();
    if call
        .arities
        .iter()
        .any(|&(least, most)| (least..=most).contains(&given))
    {
        return None;
    }
    let doubt = match surroundings.standing(used) {
        Standing::NotCode => return None,
        Standing::Doubtful(why) => Some(why),
        Standing::Code => may_be_miscounted(surroundings, used, &call)
            .then_some("a macro among the arguments may stand for several"),
    };
    let callee = qualified_name(call.callee);
    let message = format!(
        "'{}' is called with {}, but now takes {}",
        callee.word(),
        arguments(given),
        describe(&call.arities)
    );
    Some(Fault {
        file: used.unit.file(),
        place: visit::place_of_use(&used),
        name: callee.clone(),
        detail: given as u64,
        is_certain: doubt.is_none(),
        explain: Box::new(move |change| {
            let symbol = change.named(&callee).find(|symbol| is_reshaped(symbol))?;
            let explanation = Explanation::new(&callee, message.clone(), doubt);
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
    let body = definition
        .unit
        .item
        .part
        .facts
        .tokens_in(definition.decl().extent.value);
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
