use itertools::Itertools;

use super::{Definition, found_before};
use crate::check::change::{Change, old_name};
use crate::check::doubts::{Standing, standing};
use crate::check::{Finding, Place, scan};
use crate::compare::{Change as Word, NEW, OLD, SymbolChange};
use crate::index::{FileId, Holders, Index};
use crate::lang::Kind;
use crate::lang::qualified::{is_operator, last_part};
use crate::settings::rules::Rule;

pub const RULE: Definition = Definition {
    name: Rule::CallMismatch,
    explanation: "The number of arguments of a call fits no overload of a function, constructor or macro that the change \
touched. Update the call, or give the new parameter a default. It is a warning where a macro among the arguments may \
stand for several.",
    words: |change| reshaped(change).map(|symbol| last_part(&symbol.name).to_owned()).collect(),
    find,
};

struct Misfit {
    /// The qualified name of what is called.
    callee: String,
    given: usize,
    arities: Vec<(usize, usize)>,
    place: Place,
    doubt: Option<&'static str>,
}

/// The functions and macros that may no longer take a number of arguments that they took.
fn reshaped<'c>(change: &Change<'c>) -> impl Iterator<Item = &'c SymbolChange> + use<'c> {
    let arities = |symbol: &SymbolChange, side| {
        symbol
            .versions(side)
            .filter_map(|version| version.arity)
            .reduce(|one, other| (one.0.min(other.0), one.1.max(other.1)))
    };
    change.symbols().filter(move |symbol| match (arities(symbol, OLD), arities(symbol, NEW)) {
        _ if symbol.kind == Some(Kind::Destructor)
            || is_operator(last_part(&symbol.name))
            || symbol.name.ends_with(')') =>
        {
            false
        }
        (Some(old), Some(new)) => new.0 > old.0 || new.1 < old.1 || symbol.has(Word::Renamed),
        (Some(_), None) => symbol.has(Word::Removed),
        // A first constructor takes the implicit one away.
        (None, new) => {
            new.is_some()
                && (symbol.kind == Some(Kind::Constructor)
                    || symbol.kind == Some(Kind::Macro) && !symbol.has(Word::Added))
        }
    })
}

fn find(change: &Change, holders: &Holders) -> Vec<Finding> {
    let plan = scan::where_seen(change, holders, reshaped(change).map(|symbol| (last_part(&symbol.name), symbol)));
    scan::each_file(&plan, |file, words| {
        let now = misfits(change.new, file, words);
        let before = found_before(change, file, &now, |index, old| misfits(index, old, words));
        let is_new = |misfit: &Misfit| {
            !before.iter().any(|earlier| (&earlier.callee, earlier.given) == (&misfit.callee, misfit.given))
        };
        let report = |misfit: Misfit| {
            let symbol =
                reshaped(change).find(|symbol| *symbol.name == misfit.callee || old_name(symbol) == misfit.callee)?;
            let message = format!(
                "'{}' is called with {}, but now takes {}",
                last_part(&misfit.callee),
                arguments(misfit.given),
                describe(&misfit.arities)
            );
            let (version, how) = symbol
                .versions(NEW)
                .next()
                .map_or((symbol.versions(OLD).next(), "the overload that was here is gone"), |version| {
                    (Some(version), "changed here")
                });
            Some(
                Finding::new(
                    Rule::CallMismatch,
                    &misfit.callee,
                    misfit.place,
                    message,
                    misfit.doubt.map(str::to_owned),
                )
                .caused_by(version, how),
            )
        };
        now.into_iter().filter(is_new).filter_map(report).collect()
    })
}

fn misfits(index: &Index, file: FileId, words: &[&str]) -> Vec<Misfit> {
    scan::uses(index, file, words, |resolver, used| {
        let call = resolver.call(used)?;
        if call.arities.iter().any(|&(least, most)| (least..=most).contains(&call.given)) {
            return None;
        }
        let doubt = match standing(resolver, &used) {
            Standing::NotCode => return None,
            Standing::Doubtful(why) => Some(why),
            Standing::Code => call.doubt,
        };
        Some(Misfit {
            callee: call.callee,
            given: call.given,
            arities: call.arities,
            place: scan::place_of_use(&used),
            doubt,
        })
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
