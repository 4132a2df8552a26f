//! Takes qualified names apart.

/// Cuts a name at each `::` that is not inside a part, as it is in `operator std::string`.
pub fn parts(name: &str) -> Vec<&str> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for (at, _) in name.match_indices("::") {
        let part = &name[start..at];
        let is_open = part.matches('(').count() > part.matches(')').count() || part.matches('"').count() % 2 == 1;
        if !is_open && !part.starts_with("operator ") {
            parts.push(part);
            start = at + 2;
        }
    }
    parts.push(&name[start..]);
    parts
}

pub fn last_part(name: &str) -> &str {
    if name.contains(':') { parts(name).pop().unwrap_or(name) } else { name }
}

/// All but the last part. Empty for a global name.
pub fn owner(name: &str) -> &str {
    name[..name.len() - last_part(name).len()].trim_end_matches("::")
}

/// A name, and then each one around it.
pub fn outwards(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(name), |inner| Some(owner(inner))).take_while(|outer| !outer.is_empty())
}

/// True for `operator==` and `operator bool`, but not for `operator_count`.
pub fn is_operator(word: &str) -> bool {
    let rest = word.strip_prefix("operator");
    rest.is_some_and(|rest| rest.starts_with(|first: char| !first.is_alphanumeric() && first != '_'))
}
