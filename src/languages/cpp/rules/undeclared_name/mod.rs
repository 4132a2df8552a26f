//! `undeclared-name`.
//!
//! `absence` finds the uses that mean nothing in the snapshot. `evidence` weighs whether a header
//! outside it, or the build, may supply the name, with the help of `dossier` and `hiding`.
//! `sight` finds the code that a dropped include
//! leaves without its names.

mod absence;
mod dossier;
mod evidence;
mod hiding;
mod near;
mod sight;

use super::standing::Surroundings;
use super::visit;
use crate::languages::cpp::resolve::Mentions;
use crate::languages::rules::{Change, Fault, HUNCH, Rule};
use crate::model::{Explanation, Level, RuleName, Words};
use absence::{Absence, Lack};
use evidence::Verdict;
pub use sight::lost_overloads;

pub const RULE: Rule = Rule {
    name: RuleName::UndeclaredName,
    explanation: "New or edited code uses a variable, function, type, member, label or macro that \
        nothing in its file's sight declares, or the change takes away an include that other code \
        relied on. Declare the name, include its header, or correct the spelling. It is a warning \
        where a header outside the snapshot may declare it, and is not reported where that is likely.",
    level: Level::Error,
    spans_files: false,
    suspects: sight::suspects,
    faults: |program, questions| visit::faults(program, questions, test),
};

pub fn test<'a>(surroundings: &Surroundings<'_, 'a>, mentions: &Mentions<'a>) -> Vec<Fault> {
    let absences = mentions
        .uses
        .iter()
        .filter_map(|&used| absence::of(surroundings, used));
    let fault = |absence: Absence| Fault {
        file: absence.file,
        place: absence.place.clone(),
        name: absence.name.clone(),
        detail: 0,
        is_certain: true,
        explain: Box::new(move |change| explain(change, &absence)),
    };
    absences.map(fault).collect()
}

fn explain(change: &Change, absence: &Absence) -> Option<Explanation> {
    let Verdict { doubt, home } =
        evidence::weigh(change, absence).or_else(|| hunch(change, absence))?;
    let (name, word) = (&absence.name, absence.name.word());
    let mut message = match absence.lack {
        Lack::Label => format!("this function has no label '{word}'"),
        Lack::Member | Lack::InNamespace => format!("'{}' has no member '{word}'", name.owner()),
        Lack::Definition => format!(
            "'{}' is only declared here, so its member '{word}' is not in sight",
            name.owner()
        ),
        Lack::Include(_) => format!("no header that this file includes declares '{name}'"),
        Lack::Later => format!("'{word}' is used before it is declared"),
        Lack::Global if home.is_some() => format!("'{word}' is not in this file's sight"),
        Lack::Global => format!("'{word}' is not declared"),
    };
    if home.is_none()
        && doubt != Some(HUNCH)
        && let Some(near) = near::name(change.new.downcast(), absence)
    {
        message += &format!("; did you mean '{near}'?");
    }
    Some(Explanation::new(name, message, doubt).caused_at(home.as_ref(), "it is declared here"))
}

/// A name that is new to its file may be declared in what was not staged.
fn hunch(change: &Change, absence: &Absence) -> Option<Verdict> {
    let is_old = |old| {
        !change
            .old
            .items_with(old, &Words::new([absence.name.word()]))
            .is_empty()
    };
    let is_worth_asking = change.wants_hunches
        && matches!(absence.lack, Lack::Global | Lack::InNamespace)
        && !change.old_version(absence.file).is_some_and(is_old);
    is_worth_asking.then_some(Verdict {
        doubt: Some(HUNCH),
        home: None,
    })
}
