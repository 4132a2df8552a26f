//! Reads the words that the grammar never saw or could not place, so that no use is lost.
//!
//! It follows `a::b` and `a.b()->c`, and nothing more.

use super::item_tree::{Base, NameUse, ROOT_SCOPE, ScopeId, Syntax, Term, TermId, Wants};
use super::tidy::{Draft, Reading};
use crate::model::Keyword;

pub fn read(draft: &Draft, covered: &[bool], syntax: &mut Syntax) {
    let run = draft.run;
    let is_loose = |i: usize| run.is_word(i) && !covered[i] && draft.reading(i) != Reading::Never;
    if !(0..run.len()).any(is_loose) {
        return;
    }
    let scopes = scope_of_tokens(draft, syntax);
    // The term that ends at each token.
    let mut ends: Vec<Option<TermId>> = vec![None; run.len() + 1];
    for i in (0..run.len()).filter(|&i| is_loose(i)) {
        let link = i.wrapping_sub(1 + usize::from(run.is(i.wrapping_sub(1), "template")));
        let mut before = || match ends.get(link.wrapping_sub(1)) {
            Some(&Some(term)) => term,
            _ => syntax.add_term(if run.before(link) == b"this" {
                Term::This(scopes[i])
            } else {
                Term::Unknown
            }),
        };
        let base = match run.text(link) {
            b"." => Base::Dot(before()),
            b"->" => Base::Arrow(before()),
            b"::"
                if run.is_word(link.wrapping_sub(1)) || matches!(run.before(link), b">" | b")") =>
            {
                Base::Qualified(before())
            }
            b"::" => Base::Global,
            _ => Base::Plain,
        };
        let angles = (run.text(i + 1) == b"<")
            .then(|| run.angle_end(i + 1, run.len()))
            .flatten();
        let end = angles
            .filter(|&end| matches!(run.text(end), b"::" | b"("))
            .unwrap_or(i + 1);
        let wants = if draft.reading(i) == Reading::MacroOnly {
            Wants::Macro
        } else if run.text(end) == b"::" {
            Wants::Scope
        } else if run.keyword(i.wrapping_sub(1)) == Some(Keyword::Tag) {
            Wants::Tag
        } else {
            Wants::Anything
        };
        let name = syntax.add_term(Term::Name(NameUse {
            wants,
            is_loose: true,
            ..NameUse::new(run.name(i), run.at(i), scopes[i], base)
        }));
        ends[end - 1] = Some(name);
        let unknown_for_each = |range, syntax: &mut Syntax| {
            vec![syntax.add_term(Term::Unknown); run.split_at_commas(range).len()]
        };
        let template_arguments = (end > i + 1).then(|| unknown_for_each(i + 2..end - 1, syntax));
        let call = (run.text(end) == b"(").then(|| {
            let arguments = unknown_for_each(run.inside(end), syntax);
            *ends[run.partner(end)].insert(syntax.add_term(Term::Call {
                callee: name,
                arguments,
            }))
        });
        if let Some(name) = syntax.name_mut(name) {
            (name.template_arguments, name.call) = (template_arguments, call);
        }
    }
}

/// The innermost scope around each token. A scope is added after those that hold it.
fn scope_of_tokens(draft: &Draft, syntax: &Syntax) -> Vec<ScopeId> {
    let mut scopes = vec![ROOT_SCOPE; draft.run.len()];
    for (id, scope) in syntax.scopes.iter().enumerate() {
        scopes[draft.run.tokens_in(scope.span)].fill(id as ScopeId);
    }
    scopes
}
