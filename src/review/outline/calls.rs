//! Sums up code that is not shown by the functions that it now calls, and no longer does.

use itertools::Itertools;

use super::{Entry, Theme};
use crate::model::{Form, Interned, Kind, Mention, Name, Side, Sides, SymbolChange};
use crate::review::stories::Heading;

/// For each side, what only that side's version calls, in the order of the code.
pub type Calls<'c> = Sides<Vec<&'c Name>>;

pub fn sum_up<'c>(entries: &mut [Entry<'c>], symbols: &[&'c SymbolChange]) {
    let by_holder = Sides::from_fn(|side| {
        let calls = symbols.iter().flat_map(|&callee| {
            let mentions = callee
                .references
                .iter()
                .filter_map(move |one| one.mentions[side].as_ref());
            mentions
                .filter(move |mention| is_call(callee, mention))
                .map(move |mention| (mention, callee))
        });
        let calls = calls.sorted_by_key(|(mention, _)| &mention.site);
        calls.into_group_map_by(|(mention, _)| mention.within.as_ref())
    });
    let told_in_full = entries
        .iter_mut()
        .filter(|entry| matches!(entry.theme, Theme::Symbol(_)));
    for part in told_in_full.flat_map(|entry| &mut entry.parts) {
        let (symbol, code) = (part.story.symbol, &part.code);
        let is_summed_up = match part.story.heading {
            Heading::Added => code.shown.is_empty() && symbol.name.form() != Form::MadeByMacro,
            Heading::Removed | Heading::Extracted | Heading::Inlined => false,
            _ => code.left_out > 0,
        };
        if !is_summed_up {
            continue;
        }
        part.calls = Sides::from_fn(|side| {
            let name = Sides::new(symbol.former_name(), &symbol.name)[side];
            let calls = by_holder[side].get(&Some(name)).into_iter().flatten();
            let own = calls.filter(|(mention, callee)| is_only_on(side, symbol, mention, callee));
            own.map(|(_, callee)| &callee.name).unique().collect()
        });
    }
}

/// Short names, such as gettext's `_`, say nothing of what the code does.
fn is_call(callee: &SymbolChange, mention: &Mention) -> bool {
    let after = mention
        .line
        .get(mention.site.column as usize - 1 + mention.length..);
    let takes_arguments = after.is_some_and(|rest| rest.starts_with(b"("));
    let is_callable = |kind: Kind| kind.is_function() || (kind == Kind::Macro && takes_arguments);
    callee.kind.is_some_and(is_callable) && callee.name.word().len() > 2
}

/// True if the mention is in one of its statements that differ, and the other side has no such word.
fn is_only_on(side: Side, holder: &SymbolChange, mention: &Mention, callee: &SymbolChange) -> bool {
    let word = Interned::new(callee.name.word());
    let mut lines = holder
        .details
        .edits
        .iter()
        .flat_map(|edit| &edit.lines[side]);
    lines.any(|line| line.number == mention.site.line && line.path == mention.site.path)
        && !holder
            .versions(side.other())
            .any(|version| version.wording.body.contains(&word))
}
