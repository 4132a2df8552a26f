//! Reads the head of a declaration by its shape.
//!
//! A declaration has one type and one name, so any further word in its head is a macro. Which
//! words those are follows from their order and from how macros are conventionally spelled.

mod choice;

use std::ops::Range;

use smallvec::SmallVec;

use super::run::{Path, Run};
use crate::model::{Interned, Keyword, TokenKind};

#[derive(Debug, Default)]
pub struct Head {
    pub start: usize,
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
    /// Or a macro that stands for `struct`.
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
    Declaration(Interned),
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
        let mut reader = Reader {
            run,
            limit: range.end.min(run.len()),
            expect,
            head: Head {
                start: range.start,
                ..Head::default()
            },
            atoms: SmallVec::new(),
        };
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
            (TokenKind::Keyword(Keyword::Builtin), _)
            | (TokenKind::Keyword(_), b"auto" | b"__auto_type") => {
                Some(self.push(Atom::Type, i + 1))
            }
            (TokenKind::Keyword(Keyword::TypeOf), _) if run.text(i + 1) != b"(" => Some(i + 1),
            (TokenKind::Keyword(Keyword::TypeOf), _) => {
                let end = run.call_end(i);
                let member = (run.text(end) == b"::")
                    .then(|| run.path(end, self.limit))
                    .flatten();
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
            (TokenKind::Keyword(_), b"throw") if self.has_parameters() => {
                Some(self.extra(i..run.call_end(i)))
            }
            (TokenKind::Keyword(_), b"this")
                if self.expect == Expect::Parameter && self.atoms.is_empty() =>
            {
                Some(self.extra(i..i + 1))
            }
            (TokenKind::Word, b"override" | b"final") if self.has_parameters() => {
                Some(self.extra(i..i + 1))
            }
            (TokenKind::Punctuation, b"&" | b"&&")
                if self.has_parameters() && self.ends_qualifiers(i + 1) =>
            {
                Some(i + 1)
            }
            (TokenKind::Punctuation, b"*" | b"&" | b"&&" | b"^") => {
                Some(self.push(Atom::Pointer, i + 1))
            }
            (TokenKind::Punctuation, b"...") => Some(i + 1),
            // An embedded compiler's `@ address`.
            (TokenKind::Punctuation, b"@")
                if !self.atoms.is_empty()
                    && matches!(run.kind(i + 1), TokenKind::Number | TokenKind::String) =>
            {
                Some(self.extra(i..i + 2))
            }
            // And its `interrupt 4`.
            (TokenKind::Word, _)
                if self.has_parameters()
                    && self.expect != Expect::Type
                    && run.kind(i + 1) == TokenKind::Number =>
            {
                Some(self.extra(i..i + 2))
            }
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
                    || ((run.is_word(i + 1) || self.is_convention_group(i))
                        && run.text(run.skip(i)) == b"("
                        && !self.has_group());
                Some(self.push(
                    if is_group {
                        Atom::Group(i)
                    } else {
                        Atom::Suffix
                    },
                    run.skip(i),
                ))
            }
            (TokenKind::Word, _) if self.stands_for_struct(i) => Some(self.tag(i)),
            _ => self.name(i),
        }
    }

    /// True for the macro of `PACKED(4) point { int x; };`. No initialiser holds a `;`.
    fn stands_for_struct(&self, i: usize) -> bool {
        let run = self.run;
        let name = run.call_end(i);
        let open =
            name + 1 + usize::from(run.is(name + 1, "final") || run.is_macro_shaped(name + 1));
        self.atoms.is_empty()
            && open < self.limit
            && run.text(open) == b"{"
            && run.is_macro_shaped(i)
            && run.is_word(name)
            && run.text(run.skip(open)) == b";"
            && run.holds_semicolon(open)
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
            && !self.is_convention_group(i + 1)
            && !self.is_pointer_group(made_end)
            && !matches!(self.expect, Expect::Parameter | Expect::Type)
        {
            return Some(self.push(
                Atom::Name(
                    Path {
                        end: made_end,
                        ..path
                    },
                    Some(made_end),
                ),
                run.skip(made_end),
            ));
        }
        // The annotation in `int max GUARDED_BY(lock)` is no shield.
        let lists_parameters =
            |open: usize| run.inside(open).is_empty() || has_typed_parameters(run, open);
        let precedes_body = !self.atoms.is_empty()
            && !run.is_macro_shaped(path.last)
            && run.is_long_macro(path.end)
            && run.text(path.end + 1) == b"("
            && matches!(run.text(run.call_end(path.end)), b"const" | b"{")
            && self.expect != Expect::Parameter;
        let is_shielded =
            (run.is_shield(path.end) || precedes_body) && lists_parameters(path.end + 1);
        let open = if is_shielded {
            self.extra(path.end..path.end + 1)
        } else {
            path.end
        };
        let wraps_name = self.atoms.is_empty()
            && run.is_word(open + 1)
            && run.text(open + 2) == b")"
            && run.text(open + 3) == b"(";
        let called = run.text(open) == b"("
            && !self.is_pointer_group(open)
            && !wraps_name
            && !self.is_convention_group(open);
        Some(self.push(
            Atom::Name(path, called.then_some(open)),
            if called { run.skip(open) } else { open },
        ))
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
            || self
                .atoms
                .iter()
                .any(|atom| matches!(atom, Atom::Name(_, Some(_)) | Atom::Suffix))
    }

    fn has_group(&self) -> bool {
        self.atoms
            .iter()
            .any(|atom| matches!(atom, Atom::Group(_) | Atom::Name(_, Some(_))))
    }

    /// True unless a name follows, which would make an `&` before it part of a type.
    fn ends_qualifiers(&self, i: usize) -> bool {
        (!self.run.is_word(i) && !self.run.is(i, "operator"))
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
        let after_keyword = i == open + 1
            && matches!(self.atoms.last(), Some(Atom::Type | Atom::Pointer))
            && !run.is_word(open - 1);
        (suffixed || after_keyword)
            && run.find(run.inside(open), ",").is_none()
            && (matches!(run.text(i), b"*" | b"&" | b"^")
                || (run.text(i) == b"::" && run.text(i + 1) == b"*"))
    }

    /// `(WINAPI name)`, before parameters.
    fn is_convention_group(&self, open: usize) -> bool {
        let run = self.run;
        (run.is_macro_shaped(open + 1) || run.keyword(open + 1) == Some(Keyword::Specifier))
            && run.is_word(open + 2)
            && run.text(open + 3) == b")"
            && run.text(open + 4) == b"("
            && run.text(open + 1) != b"const"
    }

    /// Reads from `struct` to the end of the type.
    fn tag(&mut self, keyword: usize) -> usize {
        let run = self.run;
        let first = if run.is_word(keyword) {
            run.call_end(keyword)
        } else {
            keyword + 1 + usize::from(run.keyword(keyword + 1) == Some(Keyword::Tag))
        };
        let mut names: SmallVec<[(Path, usize); 3]> = SmallVec::new();
        let mut i = first;
        while names.len() < MAX_ATOMS {
            if let Some(end) = run.attribute_end(i) {
                i = end;
            } else if let Some(path) = run.path(i, self.limit) {
                i = if path.is_one_word() {
                    run.call_end(path.start)
                } else {
                    path.end
                };
                names.push((path, i));
            } else {
                break;
            }
        }
        let body = self.tag_body(keyword, i, &names);
        let alone = matches!(run.text(i), b";" | b":")
            && (names.len() == 1
                || (run.text(keyword) == b"class" && run.before(keyword) != b"typedef"))
            && self.atoms.iter().all(|atom| matches!(atom, Atom::Name(..)));
        if body.is_none() && (!alone || names.is_empty()) {
            // In `struct PACKED point p`, as in `struct point p`, the type ends at the first plain
            // name.
            let is_attribute = |nth: usize| {
                names.len() > nth + 2
                    && run.is_macro_shaped(names[nth].0.start)
                    && run.text(names[nth].0.start).starts_with(b"__")
            };
            let Some(nth) = (0..names.len()).find(|&nth| !is_attribute(nth)) else {
                return self.push(Atom::Type, first);
            };
            self.head
                .extras
                .extend(names[..nth].iter().map(|(path, end)| path.start..*end));
            return self.push(Atom::Type, names[nth].0.end);
        }
        let bare = names.iter().enumerate().filter(|(nth, (path, end))| {
            path.end == *end && (*nth == 0 || run.text(path.start) != b"final")
        });
        let name = bare
            .map(|(_, (path, _))| *path)
            .max_by_key(|path| !path.is_one_word() || !run.is_macro_shaped(path.start));
        let others = names
            .iter()
            .filter(|(path, _)| name.is_none_or(|name| name.start != path.start));
        self.head
            .extras
            .extend(others.map(|(path, end)| path.start..*end));
        self.head.tag = Some(Tag {
            keyword,
            name,
            body,
        });
        let end = body.map_or_else(
            || run.find(i..self.limit, ";").unwrap_or(i),
            |body| run.skip(body),
        );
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
        let is_function = names.len() > 1
            && names
                .last()
                .is_some_and(|(path, end)| path.end != *end && !is_enum(path));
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
            .filter(|(path, _)| {
                !run.is_macro_shaped(path.start) && run.text(path.start) != b"final"
            })
            .count();
        let is_initialiser =
            plain > 1 && run.text(keyword) != b"class" && run.find(run.inside(body), ";").is_none();
        (!is_initialiser).then_some(body)
    }
}

/// True if what these parentheses hold can only be parameters, not arguments.
pub fn has_typed_parameters(run: &Run, open: usize) -> bool {
    run.split_at_commas(run.inside(open))
        .into_iter()
        .any(|part| {
            let head = Head::read(run, part.clone(), Expect::Parameter);
            let last = run.before(head.end);
            let is_whole = head.end == part.end || run.text(head.end) == b"=";
            let is_cast = last == b")" && head.group.is_none();
            let adjacent_names = head
                .name
                .is_some_and(|name| !matches!(run.before(name.start), b"*" | b"&" | b"&&" | b"^"));
            is_whole
                && head.has_type
                && !is_cast
                && (head.has_keyword || adjacent_names || matches!(last, b"*" | b"&" | b"&&"))
        })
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
