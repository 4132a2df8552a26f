//! Puts qualified names together, and takes them apart.

use crate::model::{Form, Name};

/// Cuts a name at each `::` that is not inside a part, as it is in `operator std::string`.
pub fn parts(name: &str) -> Vec<&str> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for (at, _) in name.match_indices(':') {
        if at < start || !name[at..].starts_with("::") {
            continue;
        }
        let part = &name[start..at];
        let count = |wanted: u8| part.bytes().filter(|&byte| byte == wanted).count();
        let is_open = count(b'(') > count(b')') || count(b'"') % 2 == 1;
        if !is_open && !part.starts_with("operator ") {
            parts.push(part);
            start = at + 2;
        }
    }
    parts.push(&name[start..]);
    parts
}

pub fn last_part(name: &str) -> &str {
    if name.contains(':') {
        parts(name).pop().unwrap_or(name)
    } else {
        name
    }
}

/// A name, and then each one around it.
pub fn outwards(name: &str) -> impl Iterator<Item = &str> {
    let ends = name.rmatch_indices("::").map(|(end, _)| end);
    [name.len()]
        .into_iter()
        .chain(ends)
        .map(|end| &name[..end])
        .filter(|outer| !outer.is_empty())
}

/// True for `operator==` and `operator bool`, but not for `operator_count`.
pub fn is_operator(word: &str) -> bool {
    let rest = word.strip_prefix("operator");
    rest.is_some_and(|rest| {
        rest.starts_with(|first: char| !first.is_alphanumeric() && first != '_')
    })
}

pub fn join(outer: &str, name: &str) -> String {
    if outer.is_empty() || name.is_empty() {
        [outer, name].concat()
    } else {
        [outer, "::", name].concat()
    }
}

pub fn qualified_name(text: &str) -> Name {
    let parts = parts(text);
    let word = parts[parts.len() - 1];
    let form = if is_operator(word) {
        Form::Operator
    } else if word.ends_with(')') {
        Form::MadeByMacro
    } else {
        Form::Word
    };
    Name::new(&parts, "::", form)
}

/// True for `operator bool` and `operator T*`.
pub fn is_conversion_name(word: &str) -> bool {
    let converted = word
        .strip_prefix("operator ")
        .map(|rest| rest.trim_end_matches("[]"));
    converted.is_some_and(|rest| !matches!(rest, "new" | "delete" | "co_await"))
}
