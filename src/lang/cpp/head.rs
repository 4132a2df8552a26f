//! Reads the head of a declaration by its shape.
//!
//! A declaration has one type and one name, so any further word in its head is a macro. Which
//! words those are follows from their order and from how macros are conventionally spelled.

use std::ops::Range;

use smallvec::SmallVec;
use ustr::Ustr;

use super::run::{Path, Run};
use crate::lang::{Keyword, TokenKind};

#[derive(Debug, Default)]
pub struct Head {
    /// The `<` of each template prefix.
    pub templates: SmallVec<[usize; 1]>,
    pub has_type: bool,
    /// The type is spelled with a keyword, so this cannot be an expression.
    pub has_keyword: bool,
    pub tag: Option<Tag>,
    pub name: Option<Path>,
    /// Parentheses around the name, as in `(*name)(int)`.
    pub group: Option<usize>,
    /// The `(` of the parameters.
    pub parameters: Option<usize>,
    /// Tokens that the grammar must not see: macros, their parentheses, and constraints.
    pub extras: SmallVec<[Range<usize>; 2]>,
    /// The `[` of each array size.
    pub sizes: SmallVec<[usize; 1]>,
    pub constrained: bool,
    /// The first token that is not part of the head, such as `=`, `{` or `;`.
    pub end: usize,
}

/// A class or enum that is defined, or declared alone.
#[derive(Clone, Copy, Debug)]
pub struct Tag {
    pub keyword: usize,
    pub name: Option<Path>,
    pub body: Option<usize>,
}

#[derive(Clone, Copy)]
enum Atom {
    /// A type spelled with keywords.
    Type,
    Pointer,
    /// A name, and the `(` after it.
    Name(Path, Option<usize>),
    /// Parentheses around a declarator.
    Group(usize),
    /// An array's size, or parameters that follow no name.
    Suffix,
}

/// What a head may consist of, besides a type and a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Expect {
    /// A name is needed, and constructors of this class need no type.
    Declaration(Ustr),
    Parameter,
    /// A type with no name.
    Type,
    /// A name with no type, as after the comma of `int a, b`.
    Declarator,
}

struct Reader<'r, 'a> {
    run: &'r Run<'a>,
    limit: usize,
    expect: Expect,
    head: Head,
    atoms: SmallVec<[Atom; 8]>,
}

/// No head has this many parts. A longer series of words is not one.
const MAX_ATOMS: usize = 48;

impl Head {
    pub fn read(run: &Run, range: Range<usize>, expect: Expect) -> Head {
        let mut reader =
            Reader { run, limit: range.end.min(run.len()), expect, head: Head::default(), atoms: SmallVec::new() };
        let mut i = range.start;
        while i < reader.limit
            && reader.atoms.len() < MAX_ATOMS
            && let Some(next) = reader.step(i)
        {
            i = next;
        }
        reader.head.end = i.min(reader.limit);
        reader.choose();
        reader.head
    }

    pub fn declares_something(&self) -> bool {
        self.name.is_some() || self.group.is_some()
    }
}

impl Reader<'_, '_> {
    /// Takes the part at `i`, if it can belong to a head.
    fn step(&mut self, i: usize) -> Option<usize> {
        let run = self.run;
        if let Some(end) = run.attribute_end(i) {
            return Some(end);
        }
        match (run.kind(i), run.text(i)) {
            (TokenKind::Keyword(Keyword::Specifier), b"explicit") => Some(run.call_end(i)),
            (TokenKind::Keyword(Keyword::Specifier), text) => {
                self.head.has_keyword |= text != b"typename";
                Some(i + 1 + usize::from(text == b"extern" && run.kind(i + 1) == TokenKind::String))
            }
            (TokenKind::Keyword(Keyword::Builtin), _) | (TokenKind::Keyword(_), b"auto" | b"__auto_type") => {
                Some(self.push(Atom::Type, i + 1))
            }
            (TokenKind::Keyword(Keyword::TypeOf), _) if run.text(i + 1) != b"(" => Some(i + 1),
            (TokenKind::Keyword(Keyword::TypeOf), _) => {
                let end = run.call_end(i);
                let member = (run.text(end) == b"::").then(|| run.path(end, self.limit)).flatten();
                Some(self.push(Atom::Type, member.map_or(end, |path| path.end)))
            }
            (TokenKind::Keyword(Keyword::Tag), _) => Some(self.tag(i)),
            (TokenKind::Keyword(_), b"template") if run.text(i + 1) == b"<" => {
                self.head.templates.push(i + 1);
                run.angle_end(i + 1, self.limit)
            }
            (TokenKind::Keyword(_), b"requires") => {
                self.head.constrained = true;
                Some(self.extra(i..constraint_end(run, i + 1, self.limit)))
            }
            (TokenKind::Keyword(_), b"throw") if self.has_parameters() => Some(self.extra(i..run.call_end(i))),
            (TokenKind::Keyword(_), b"this") if self.expect == Expect::Parameter && self.atoms.is_empty() => {
                Some(self.extra(i..i + 1))
            }
            (TokenKind::Word, b"override" | b"final") if self.has_parameters() => Some(self.extra(i..i + 1)),
            (TokenKind::Punctuation, b"&" | b"&&") if self.has_parameters() && self.ends_qualifiers(i + 1) => {
                Some(i + 1)
            }
            (TokenKind::Punctuation, b"*" | b"&" | b"&&" | b"^") => Some(self.push(Atom::Pointer, i + 1)),
            (TokenKind::Punctuation, b"...") => Some(i + 1),
            (TokenKind::Punctuation, b"->") if self.has_parameters() => {
                let returned = Head::read(run, i + 1..self.limit, Expect::Type);
                self.head.constrained |= returned.constrained;
                self.head.extras.extend(returned.extras);
                self.limit = returned.end;
                Some(returned.end)
            }
            (TokenKind::Punctuation, b"[") if !self.atoms.is_empty() => {
                self.head.sizes.push(i);
                Some(self.push(Atom::Suffix, run.skip(i)))
            }
            (TokenKind::Punctuation, b"(") => {
                let is_group = self.is_pointer_group(i)
                    || run.is_word(i + 1) && run.text(run.skip(i)) == b"(" && !self.has_group();
                Some(self.push(if is_group { Atom::Group(i) } else { Atom::Suffix }, run.skip(i)))
            }
            _ => self.name(i),
        }
    }

    fn name(&mut self, i: usize) -> Option<usize> {
        let run = self.run;
        let path = run.path(i, self.limit)?;
        if run.text(path.end) == b"::" && run.text(path.end + 1) == b"*" {
            return Some(self.push(Atom::Pointer, path.end + 2));
        }
        // `NAME(list, add)(int x)`: a macro makes the name.
        let made_end = run.call_end(i);
        if path.is_one_word()
            && run.is_macro_shaped(i)
            && made_end > i + 1
            && run.text(made_end) == b"("
            && !self.is_pointer_group(i + 1)
            && !self.is_pointer_group(made_end)
            && !matches!(self.expect, Expect::Parameter | Expect::Type)
        {
            return Some(self.push(Atom::Name(Path { end: made_end, ..path }, Some(made_end)), run.skip(made_end)));
        }
        let open = path.end;
        let wraps_name =
            self.atoms.is_empty() && run.is_word(open + 1) && run.text(open + 2) == b")" && run.text(open + 3) == b"(";
        let called = run.text(open) == b"(" && !self.is_pointer_group(open) && !wraps_name;
        Some(self.push(Atom::Name(path, called.then_some(open)), if called { run.skip(open) } else { open }))
    }

    fn push(&mut self, atom: Atom, end: usize) -> usize {
        self.head.has_keyword |= matches!(atom, Atom::Type);
        self.atoms.push(atom);
        end
    }

    fn extra(&mut self, range: Range<usize>) -> usize {
        self.head.extras.push(range.clone());
        range.end
    }

    fn has_parameters(&self) -> bool {
        self.expect == Expect::Type
            || self.atoms.iter().any(|atom| matches!(atom, Atom::Name(_, Some(_)) | Atom::Suffix))
    }

    fn has_group(&self) -> bool {
        self.atoms.iter().any(|atom| matches!(atom, Atom::Group(_) | Atom::Name(_, Some(_))))
    }

    /// True unless a name follows, which would make an `&` before it part of a type.
    fn ends_qualifiers(&self, i: usize) -> bool {
        !self.run.is_word(i) && !self.run.is(i, "operator")
            || self.run.is_macro_shaped(i)
            || matches!(self.run.text(i), b"override" | b"final")
    }

    /// `(*name)`, `(CALLBACK *name)` or `(T::*name)`, before parameters or an array's size.
    fn is_pointer_group(&self, open: usize) -> bool {
        let run = self.run;
        let suffixed = matches!(run.text(run.skip(open)), b"(" | b"[");
        let mut i = open + 1;
        while let Some(end) = run
            .attribute_end(i)
            .or_else(|| run.path(i, self.limit).map(|path| path.end))
            .or_else(|| (run.keyword(i) == Some(Keyword::Specifier)).then_some(i + 1))
        {
            i = end;
        }
        let after_keyword =
            i == open + 1 && matches!(self.atoms.last(), Some(Atom::Type | Atom::Pointer)) && !run.is_word(open - 1);
        (suffixed || after_keyword)
            && run.find(run.inside(open), ",").is_none()
            && (matches!(run.text(i), b"*" | b"&" | b"^") || run.text(i) == b"::" && run.text(i + 1) == b"*")
    }

    /// Reads from `struct` to the end of the type.
    fn tag(&mut self, keyword: usize) -> usize {
        let run = self.run;
        let first = keyword + 1 + usize::from(run.keyword(keyword + 1) == Some(Keyword::Tag));
        let mut names: SmallVec<[(Path, usize); 3]> = SmallVec::new();
        let mut i = first;
        while names.len() < MAX_ATOMS {
            if let Some(end) = run.attribute_end(i) {
                i = end;
            } else if let Some(path) = run.path(i, self.limit) {
                i = if path.is_one_word() { run.call_end(path.start) } else { path.end };
                names.push((path, i));
            } else {
                break;
            }
        }
        let body = self.tag_body(keyword, i, &names);
        let alone = matches!(run.text(i), b";" | b":")
            && (names.len() == 1 || run.text(keyword) == b"class")
            && self.atoms.iter().all(|atom| matches!(atom, Atom::Name(..)));
        if body.is_none() && (!alone || names.is_empty()) {
            // In `struct PACKED point p`, as in `struct point p`, the type ends at the first plain name.
            let is_attribute = |nth: usize| {
                names.len() > nth + 2
                    && run.is_macro_shaped(names[nth].0.start)
                    && run.text(names[nth].0.start).starts_with(b"__")
            };
            let Some(nth) = (0..names.len()).find(|&nth| !is_attribute(nth)) else {
                return self.push(Atom::Type, first);
            };
            self.head.extras.extend(names[..nth].iter().map(|(path, end)| path.start..*end));
            return self.push(Atom::Type, names[nth].0.end);
        }
        let bare = names
            .iter()
            .enumerate()
            .filter(|(nth, (path, end))| path.end == *end && (*nth == 0 || run.text(path.start) != b"final"));
        let name =
            bare.map(|(_, (path, _))| *path).max_by_key(|path| !path.is_one_word() || !run.is_macro_shaped(path.start));
        let others = names.iter().filter(|(path, _)| name.is_none_or(|name| name.start != path.start));
        self.head.extras.extend(others.map(|(path, end)| path.start..*end));
        self.head.tag = Some(Tag { keyword, name, body });
        let end = body.map_or_else(|| run.find(i..self.limit, ";").unwrap_or(i), |body| run.skip(body));
        self.push(Atom::Type, end)
    }

    /// The `{` of a definition whose names end at `after`.
    fn tag_body(&self, keyword: usize, after: usize, names: &[(Path, usize)]) -> Option<usize> {
        let run = self.run;
        // In `enum e UNDERLYING(char) { a, b }` the braces hold no statement.
        let is_enum = |last: &Path| {
            run.text(keyword) == b"enum"
                && run.is_macro_shaped(last.start)
                && run.text(after) == b"{"
                && run.find(run.inside(after), ";").is_none()
        };
        let is_function = names.len() > 1 && names.last().is_some_and(|(path, end)| path.end != *end && !is_enum(path));
        let body = match run.text(after) {
            _ if is_function || after >= self.limit => return None,
            b"{" => after,
            b":" => {
                let mut i = after;
                while i < self.limit && !matches!(run.text(i), b"{" | b";") {
                    i = run.skip_with_angles(i, self.limit);
                }
                return (run.text(i) == b"{").then_some(i);
            }
            _ => return None,
        };
        let plain = names
            .iter()
            .filter(|(path, _)| !run.is_macro_shaped(path.start) && run.text(path.start) != b"final")
            .count();
        let is_initialiser = plain > 1 && run.text(keyword) != b"class" && run.find(run.inside(body), ";").is_none();
        (!is_initialiser).then_some(body)
    }

    /// Picks the name and the type among the atoms. The other names are macros.
    fn choose(&mut self) {
        let atoms = std::mem::take(&mut self.atoms);
        let declarator = self.choose_declarator(&atoms);
        let before = &atoms[..declarator.unwrap_or(atoms.len())];
        let keyword_type = before.iter().any(|atom| matches!(atom, Atom::Type));
        let typeless =
            self.expect == Expect::Declarator || declarator.is_some_and(|nth| self.needs_no_type(atoms[nth]));
        let named_type = (!keyword_type && !typeless).then(|| self.choose_type(before)).flatten();
        self.head.has_type = keyword_type || named_type.is_some();

        let mut wrapper = None;
        match declarator.map(|nth| (atoms[nth], atoms.get(nth + 1))) {
            Some((Atom::Group(open), _)) => self.choose_in_group(open),
            // `int f PROTO((int))`, from the days when prototypes were optional.
            Some((Atom::Name(path, None), Some(&Atom::Name(_, Some(open))))) if self.is_doubled(open) => {
                self.head.extras.extend([open - 1..open + 1, self.run.partner(open)..self.run.skip(open)]);
                (self.head.name, self.head.parameters, wrapper) =
                    (Some(path), Some(open + 1), declarator.map(|nth| nth + 1));
            }
            Some((Atom::Name(path, call), _)) => (self.head.name, self.head.parameters) = (Some(path), call),
            _ => {}
        }
        for (nth, atom) in atoms.iter().enumerate().filter(|(nth, _)| ![declarator, wrapper].contains(&Some(*nth))) {
            match (*atom, named_type == Some(nth)) {
                (Atom::Name(path, call), false) => {
                    self.head.extras.push(path.start..call.map_or(path.end, |open| self.run.skip(open)))
                }
                (Atom::Name(_, Some(open)), true) if declarator.is_some() || self.run.is_macro_shaped(open - 1) => {
                    self.head.extras.push(open..self.run.skip(open))
                }
                _ => {}
            }
        }
    }

    fn choose_in_group(&mut self, open: usize) {
        let inner = Head::read(self.run, self.run.inside(open), Expect::Declarator);
        (self.head.group, self.head.name) = (Some(open), inner.name);
        let after = self.run.skip(open);
        let is_bare = inner.name.is_some_and(|name| name.start == open + 1) && self.run.text(after) == b"(";
        self.head.parameters = inner.parameters.or(is_bare.then_some(after));
        self.head.extras.extend(inner.extras);
        self.head.sizes.extend(inner.sizes);
    }

    fn choose_declarator(&self, atoms: &[Atom]) -> Option<usize> {
        if let Some(group) = atoms.iter().position(|atom| matches!(atom, Atom::Group(_))) {
            return Some(group);
        }
        if self.expect == Expect::Type {
            return None;
        }
        let end = atoms.iter().position(|atom| matches!(atom, Atom::Suffix)).unwrap_or(atoms.len());
        let start =
            atoms[..end].iter().rposition(|atom| matches!(atom, Atom::Type | Atom::Pointer)).map_or(0, |last| last + 1);
        let has_type = |nth: usize| nth > 0 || self.expect == Expect::Declarator;
        let rank = |nth: usize| {
            let Atom::Name(path, call) = atoms[nth] else { return None };
            let early = usize::MAX - nth;
            Some(match (self.is_macro(path), call) {
                _ if self.needs_no_type(atoms[nth]) => (7, early),
                // The only candidate of `TEST(a, b)` or `main()`.
                (_, Some(_)) if !has_type(nth) && matches!(self.expect, Expect::Declaration(_)) => (0, early),
                _ if !has_type(nth) => return None,
                (_, Some(open)) if self.is_doubled(open) && nth > start => return None,
                // A variable, as in `int n(1)`, unless a function follows, as in `void printflike(1, 2) log(char *)`.
                (false, Some(open)) if has_literal_argument(self.run, open) => (4, early),
                (false, Some(_)) => (6, early),
                (true, Some(open)) if has_typed_parameters(self.run, open) => (5, early),
                (false, None) if nth == start || start > 0 || !self.precedes_shouted_name(atoms, nth) => (3, nth),
                (true, Some(open))
                    if self.run.is_word(open + 1) && !self.run.text(path.start).starts_with(b"__")
                        || self.run.text(open + 1) == b")" =>
                {
                    (2, early)
                }
                (_, None) => (1, early),
                (true, Some(_)) => (0, early),
            })
        };
        (start..end).filter_map(|nth| Some((rank(nth)?, nth))).max().map(|(_, nth)| nth)
    }

    /// In `API Colour RED` the plain word is the type; in `DWORD flags UNUSED` it is the name.
    fn precedes_shouted_name(&self, atoms: &[Atom], nth: usize) -> bool {
        let is_decoration = |atom: &Atom| matches!(atom, Atom::Name(path, _) if self.is_macro(*path) && self.run.text(path.start)[1..].contains(&b'_') && !self.run.text(path.start).starts_with(b"__"));
        let is_capitalised = matches!(atoms[nth], Atom::Name(path, _) if !path.is_one_word() || self.run.text(path.start)[0].is_ascii_uppercase() || self.run.text(path.start).ends_with(b"_t"));
        nth + 1 < atoms.len() && is_capitalised && atoms[..nth].iter().all(is_decoration)
    }

    fn choose_type(&self, atoms: &[Atom]) -> Option<usize> {
        let end = atoms.iter().position(|atom| !matches!(atom, Atom::Name(..))).unwrap_or(atoms.len());
        (0..end).max_by_key(|&nth| match atoms[nth] {
            Atom::Name(path, None) if !self.is_macro(path) => (3, nth),
            Atom::Name(path, None) if !self.run.text(path.start).contains(&b'_') => (2, usize::MAX - nth),
            Atom::Name(_, None) => (1, nth),
            _ => (0, nth),
        })
    }

    fn is_macro(&self, path: Path) -> bool {
        path.is_one_word() && self.run.is_macro_shaped(path.start)
    }

    fn is_doubled(&self, open: usize) -> bool {
        self.run.text(open + 1) == b"(" && self.run.partner(open + 1) + 1 == self.run.partner(open)
    }

    /// True for constructors, destructors and conversion functions.
    fn needs_no_type(&self, atom: Atom) -> bool {
        let (Atom::Name(path, Some(_)), Expect::Declaration(class)) = (atom, self.expect) else { return false };
        let (run, last) = (self.run, self.run.text(path.last));
        if run.is(path.last, "operator") {
            return !matches!(run.kind(path.last + 1), TokenKind::Punctuation | TokenKind::String)
                && !matches!(run.text(path.last + 1), b"new" | b"delete" | b"co_await");
        }
        let qualifier = || {
            let parts = std::iter::successors(Some(path.start), |&i| Some(run.skip_with_angles(i, path.last)));
            parts.take_while(|&i| i < path.last).filter(|&i| run.is_word(i)).last()
        };
        last == b"~"
            || if path.last == path.start {
                last == class.as_bytes()
            } else {
                qualifier().is_some_and(|word| run.text(word) == last)
            }
    }
}

/// True if what these parentheses hold can only be parameters, not arguments.
pub fn has_typed_parameters(run: &Run, open: usize) -> bool {
    run.split_at_commas(run.inside(open)).into_iter().any(|part| {
        let head = Head::read(run, part.clone(), Expect::Parameter);
        let last = run.before(head.end);
        let is_whole = head.end == part.end || run.text(head.end) == b"=";
        let is_cast = last == b")" && head.group.is_none();
        let adjacent_names =
            head.name.is_some_and(|name| !matches!(run.before(name.start), b"*" | b"&" | b"&&" | b"^"));
        is_whole
            && head.has_type
            && !is_cast
            && (head.has_keyword || adjacent_names || matches!(last, b"*" | b"&" | b"&&"))
    })
}

fn has_literal_argument(run: &Run, open: usize) -> bool {
    let is_literal = |i: usize| matches!(run.kind(i), TokenKind::Number | TokenKind::String);
    run.outermost(run.inside(open)).any(|i| is_literal(i) && matches!(run.before(i), b"(" | b","))
}

/// The end of the constraint after `requires`.
fn constraint_end(run: &Run, mut i: usize, limit: usize) -> usize {
    loop {
        i += usize::from(matches!(run.text(i), b"!" | b"not"));
        i = match run.path(i, limit) {
            _ if run.is(i, "requires") => run.skip(run.call_end(i)),
            Some(path) => path.end,
            None => run.skip(i),
        };
        if i >= limit || !matches!(run.text(i), b"&&" | b"||" | b"and" | b"or") {
            return i.min(limit);
        }
        i += 1;
    }
}
