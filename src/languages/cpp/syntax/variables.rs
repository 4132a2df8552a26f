//! Guesses from a clause's tokens alone which variables it declares.

use std::ops::Range;

use super::head::{Expect, Head};
use super::run::Run;
use crate::model::{Keyword, Token};

/// How far into a declarator its name may stand, as in `* const (*name)`.
const NAME_REACH: usize = 8;

pub struct Variable<'a> {
    pub name: &'a [u8],
    /// Its type and its declarator.
    pub head: Vec<&'a [u8]>,
    /// Its type is that of a value.
    pub is_deduced: bool,
}

/// Parameters count too, and it may take `f(a * b)` for a declaration. `None` if the clause may
/// declare something else, such as a type or a using-directive.
pub fn likely_variables<'a>(source: &'a [u8], clause: &[Token<'a>]) -> Option<Vec<Variable<'a>>> {
    let run = Run::new(source, clause.to_vec());
    let defines_type = |i: usize| {
        run.keyword(i) == Some(Keyword::Tag)
            && Head::read(&run, i..run.len(), Expect::Type).tag.is_some()
    };
    if (0..run.len()).any(|i| {
        run.is(i, "using") || run.is(i, "namespace") || run.is(i, "typedef") || defines_type(i)
    }) {
        return None;
    }
    let starts =
        (0..run.len()).filter(|&i| matches!(run.before(i), b"" | b"(" | b"," | b":" | b";" | b"{"));
    Some(starts.flat_map(|start| declared_at(&run, start)).collect())
}

fn declared_at<'a>(run: &Run<'a>, start: usize) -> Vec<Variable<'a>> {
    let head = Head::read(run, start..run.len(), Expect::Parameter);
    let is_deduced =
        (start..head.end).any(|i| matches!(run.text(i), b"auto" | b"__auto_type" | b"decltype"));
    let first_word = |tokens: Range<usize>| tokens.take(NAME_REACH).find(|&i| run.is_word(i));
    let variable = |name: usize, own: Range<usize>| Variable {
        name: run.text(name),
        head: (start..head.end).chain(own).map(|i| run.text(i)).collect(),
        is_deduced,
    };
    let names: Vec<usize> = match (head.name, head.group, head.sizes.first()) {
        (Some(name), ..) => vec![name.last],
        (_, Some(group), _) => first_word(run.inside(group)).into_iter().collect(),
        (.., Some(&binding)) if is_deduced => {
            run.inside(binding).filter(|&i| run.is_word(i)).collect()
        }
        _ => Vec::new(),
    };
    let mut variables: Vec<Variable> = names.into_iter().map(|name| variable(name, 0..0)).collect();
    // After a comma of a list of parameters comes another type, not another declarator.
    let takes_declarators = run.before(start) != b","
        && (run.before(start) != b"(" || run.is(start.wrapping_sub(2), "for"));
    if takes_declarators && !variables.is_empty() {
        let rest = head.end..super::shape::statement_end(run, head.end..run.len());
        let further = run.split_at_commas(rest).into_iter().skip(1);
        variables.extend(further.filter_map(|own| Some(variable(first_word(own.clone())?, own))));
    }
    variables
}
