//! Decides which words of a head are its name and its type.

use super::{Atom, Expect, Head, Reader, has_typed_parameters};
use crate::languages::cpp::syntax::run::{Path, Run};
use crate::model::TokenKind;

/// How a word of a head looks, from the least likely to be the declared name to the most.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum NameRank {
    /// `TEST(a, b)`, `main()` with no type, or `ALIGNED(8)`.
    BareCall,
    /// A word that may be a macro or the type.
    DoubtfulWord,
    /// `int OPEN(path)`.
    ShoutedCall,
    Word,
    /// `int n(1)`. A function that follows wins, as in `void printflike(1, 2) log(char *)`.
    CallWithLiteral,
    /// `int OPEN(char *path)`.
    ShoutedFunction,
    Function,
    /// A constructor, destructor or conversion function.
    NeedsNoType,
}

/// How a word before the name looks, from the least likely to be the type to the most.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum TypeRank {
    Call,
    /// `LIB_EXPORT`.
    ShoutedWords,
    /// `DWORD`.
    ShoutedWord,
    Word,
}

impl Reader<'_, '_> {
    /// Picks the name and the type among the atoms. The other names are macros.
    pub(super) fn choose(&mut self) {
        let atoms = std::mem::take(&mut self.atoms);
        let declarator = self.choose_declarator(&atoms);
        let before = &atoms[..declarator.unwrap_or(atoms.len())];
        let keyword_type = before.iter().any(|atom| matches!(atom, Atom::Type));
        let typeless = self.expect == Expect::Declarator
            || declarator.is_some_and(|nth| self.needs_no_type(atoms[nth]));
        let named_type = (!keyword_type && !typeless)
            .then(|| self.choose_type(before))
            .flatten();
        self.head.has_type = keyword_type || named_type.is_some();

        let mut wrapper = None;
        match declarator.map(|nth| (atoms[nth], atoms.get(nth + 1))) {
            Some((Atom::Group(open), _)) => self.choose_in_group(open),
            // `int f PROTO((int))`, from the days when prototypes were optional.
            Some((Atom::Name(path, None), Some(&Atom::Name(_, Some(open)))))
                if self.is_doubled(open) =>
            {
                self.head.extras.extend([
                    open - 1..open + 1,
                    self.run.partner(open)..self.run.skip(open),
                ]);
                (self.head.name, self.head.parameters, wrapper) =
                    (Some(path), Some(open + 1), declarator.map(|nth| nth + 1));
            }
            Some((Atom::Name(path, call), _)) => {
                (self.head.name, self.head.parameters) = (Some(path), call)
            }
            _ => {}
        }
        for (nth, atom) in atoms
            .iter()
            .enumerate()
            .filter(|(nth, _)| ![declarator, wrapper].contains(&Some(*nth)))
        {
            match (*atom, named_type == Some(nth)) {
                (Atom::Name(path, call), false) => self
                    .head
                    .extras
                    .push(path.start..call.map_or(path.end, |open| self.run.skip(open))),
                (Atom::Name(_, Some(open)), true)
                    if declarator.is_some() || self.run.is_macro_shaped(open - 1) =>
                {
                    self.head.extras.push(open..self.run.skip(open))
                }
                _ => {}
            }
        }
    }

    fn choose_in_group(&mut self, open: usize) {
        let mut inside = self.run.inside(open);
        if self.is_convention_group(open) {
            self.head.extras.push(inside.start..inside.start + 1);
            inside.start += 1;
        }
        let start = inside.start;
        let inner = Head::read(self.run, inside, Expect::Declarator);
        (self.head.group, self.head.name) = (Some(open), inner.name);
        let after = self.run.skip(open);
        let is_bare =
            inner.name.is_some_and(|name| name.start == start) && self.run.text(after) == b"(";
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
        let end = atoms
            .iter()
            .position(|atom| matches!(atom, Atom::Suffix))
            .unwrap_or(atoms.len());
        let start = atoms[..end]
            .iter()
            .rposition(|atom| matches!(atom, Atom::Type | Atom::Pointer))
            .map_or(0, |last| last + 1);
        let has_type = |nth: usize| nth > 0 || self.expect == Expect::Declarator;
        let rank = |nth: usize| {
            let Atom::Name(path, call) = atoms[nth] else {
                return None;
            };
            let early = usize::MAX - nth;
            Some(match (self.is_macro(path), call) {
                _ if self.needs_no_type(atoms[nth]) => (NameRank::NeedsNoType, early),
                (_, Some(_)) if !has_type(nth) && matches!(self.expect, Expect::Declaration(_)) => {
                    (NameRank::BareCall, early)
                }
                _ if !has_type(nth) => return None,
                (_, Some(open)) if self.is_doubled(open) && nth > start => return None,
                (false, Some(open)) if has_literal_argument(self.run, open) => {
                    (NameRank::CallWithLiteral, early)
                }
                (false, Some(_)) => (NameRank::Function, early),
                (true, Some(open)) if has_typed_parameters(self.run, open) => {
                    (NameRank::ShoutedFunction, early)
                }
                (false, None)
                    if nth == start || start > 0 || !self.precedes_shouted_name(atoms, nth) =>
                {
                    (NameRank::Word, nth)
                }
                (true, Some(open))
                    if (self.run.is_word(open + 1)
                        && !self.run.text(path.start).starts_with(b"__"))
                        || self.run.text(open + 1) == b")" =>
                {
                    (NameRank::ShoutedCall, early)
                }
                // The type in `EXTERN_C const GUID NAME`.
                (true, None)
                    if nth + 1 < end
                        && !self.run.is_long_macro(path.start)
                        && self.are_decorations(&atoms[..nth])
                        && self.is_linkage_word(atoms[0]) =>
                {
                    return None;
                }
                (_, None) => (NameRank::DoubtfulWord, early),
                (true, Some(_)) => (NameRank::BareCall, early),
            })
        };
        (start..end)
            .filter_map(|nth| Some((rank(nth)?, nth)))
            .max()
            .map(|(_, nth)| nth)
    }

    /// In `API Colour RED` the plain word is the type; in `DWORD flags UNUSED` it is the name.
    fn precedes_shouted_name(&self, atoms: &[Atom], nth: usize) -> bool {
        let Atom::Name(path, _) = atoms[nth] else {
            return false;
        };
        let word = self.run.text(path.start);
        let looks_like_type =
            !path.is_one_word() || word[0].is_ascii_uppercase() || word.ends_with(b"_t");
        nth + 1 < atoms.len() && looks_like_type && self.are_decorations(&atoms[..nth])
    }

    fn are_decorations(&self, atoms: &[Atom]) -> bool {
        let is_decoration = |atom: &Atom| {
            let Atom::Name(path, _) = *atom else {
                return false;
            };
            let word = self.run.text(path.start);
            self.is_macro(path) && word[1..].contains(&b'_') && !word.starts_with(b"__")
        };
        atoms.iter().all(is_decoration)
    }

    fn is_linkage_word(&self, atom: Atom) -> bool {
        let says_so = |word: &[u8]| {
            word.split(|&byte| byte == b'_')
                .any(|part| matches!(part, b"EXTERN" | b"API" | b"EXPORT"))
        };
        matches!(atom, Atom::Name(path, _) if says_so(self.run.text(path.start)))
    }

    fn choose_type(&self, atoms: &[Atom]) -> Option<usize> {
        let end = atoms
            .iter()
            .position(|atom| !matches!(atom, Atom::Name(..)))
            .unwrap_or(atoms.len());
        (0..end).max_by_key(|&nth| match atoms[nth] {
            Atom::Name(path, None) if !self.is_macro(path) => (TypeRank::Word, nth),
            Atom::Name(path, None) if !self.run.text(path.start).contains(&b'_') => {
                (TypeRank::ShoutedWord, usize::MAX - nth)
            }
            Atom::Name(_, None) => (TypeRank::ShoutedWords, nth),
            _ => (TypeRank::Call, nth),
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
        let (Atom::Name(path, Some(_)), Expect::Declaration(class)) = (atom, self.expect) else {
            return false;
        };
        let (run, last) = (self.run, self.run.text(path.last));
        if run.is(path.last, "operator") {
            return !matches!(
                run.kind(path.last + 1),
                TokenKind::Punctuation | TokenKind::String
            ) && !matches!(run.text(path.last + 1), b"new" | b"delete" | b"co_await");
        }
        let qualifier = || {
            run.outermost_with_angles(path.start..path.last)
                .filter(|&i| run.is_word(i))
                .last()
        };
        last == b"~"
            || if path.last == path.start {
                last == class.as_bytes()
            } else {
                qualifier().is_some_and(|word| run.text(word) == last)
            }
    }
}

fn has_literal_argument(run: &Run, open: usize) -> bool {
    let is_literal = |i: usize| matches!(run.kind(i), TokenKind::Number | TokenKind::String);
    run.outermost(run.inside(open))
        .any(|i| is_literal(i) && matches!(run.before(i), b"(" | b","))
}
