//! Guesses from a statement's tokens alone which variables it declares.

use super::head::{Expect, Head};
use super::run::Run;
use crate::lang::Token;

/// How far into a declarator its name may stand, as in `* const (*name)`.
const NAME_REACH: usize = 8;

pub struct Variable<'a> {
    pub name: &'a [u8],
    /// The declaration up to this name.
    pub head: Vec<&'a [u8]>,
    /// Its type is that of a value.
    pub is_deduced: bool,
}

/// Parameters count too. It may take `f(a * b)` for a declaration.
pub fn likely_variables<'a>(source: &'a [u8], statement: Vec<Token<'a>>) -> Vec<Variable<'a>> {
    let run = Run::new(source, statement);
    let texts = |head: &std::ops::Range<usize>| head.clone().map(|i| run.text(i));
    let mut variables = Vec::new();
    let mut first: Option<(std::ops::Range<usize>, bool)> = None;
    for start in (0..run.len()).filter(|&i| i == 0 || matches!(run.before(i), b"(" | b"," | b":")) {
        let head = Head::read(&run, start..run.len(), Expect::Parameter);
        let is_deduced = (start..head.end).any(|i| matches!(run.text(i), b"auto" | b"__auto_type" | b"decltype"));
        let word_from = |i: usize| (i..run.len()).take(NAME_REACH).find(|&i| run.is_word(i));
        let names: Vec<usize> = match (head.name, head.group, head.sizes.first()) {
            (Some(name), ..) => vec![name.last],
            (_, Some(group), _) => word_from(group).into_iter().collect(),
            (.., Some(&binding)) if is_deduced => run.inside(binding).filter(|&i| run.is_word(i)).collect(),
            _ => Vec::new(),
        };
        let variable = |i| Variable { name: run.text(i), head: texts(&(start..i)).collect(), is_deduced };
        variables.extend(names.iter().copied().map(variable));
        if start == 0 && !names.is_empty() {
            first = Some((start..head.end, is_deduced));
        }
    }
    if let Some((head, is_deduced)) = first {
        for declarator in run.split_at_commas(head.end..run.len()).into_iter().skip(1) {
            let name = declarator.clone().take(NAME_REACH).find(|&i| run.is_word(i));
            let head = |name| texts(&head).chain(texts(&(declarator.start..name))).collect();
            variables.extend(name.map(|name| Variable { name: run.text(name), head: head(name), is_deduced }));
        }
    }
    variables
}
