//! Tells the macros with which a library builds itself from those that it offers to users.

use std::cell::OnceCell;

use bstr::ByteSlice;
use rustc_hash::FxHashSet;

use crate::languages::cpp::api::conventions::tells_release;
use crate::languages::cpp::api::headers::Headers;
use crate::languages::cpp::api::surface::{Declared, Scope, Surface};
use crate::languages::cpp::known::KNOWN;
use crate::languages::cpp::preprocess::{CppProgram, ItemRef, Part};
use crate::languages::cpp::syntax::ItemKind;
use crate::model::{
    ApiChange, Class, FileId, Interned, Keyword, Kind, Reason, Span, Token, TokenKind,
};

/// A macro is followed through at most so many others.
const MOST_STEPS: usize = 4;

/// Answers for the old snapshot.
pub struct Helpers<'s> {
    headers: &'s Headers<'s>,
    surface: &'s Surface,
    uses: OnceCell<Uses>,
}

/// What the library's own headers do with each word.
#[derive(Default)]
struct Uses {
    /// An `#if` asks about it, and not just to give it a default.
    tested: FxHashSet<Interned>,
    /// It stands in code, or in another macro.
    written: FxHashSet<Interned>,
}

impl<'s> Helpers<'s> {
    pub fn new(headers: &'s Headers<'s>, surface: &'s Surface) -> Helpers<'s> {
        Helpers {
            headers,
            surface,
            uses: OnceCell::new(),
        }
    }

    /// What became of a helper stays listed, but breaks no ordinary user.
    pub fn excuse(&self, entry: &mut ApiChange) {
        if entry.class != Class::Breaking || entry.kind != Some(Kind::Macro) {
            return;
        }
        let namesakes = self
            .surface
            .named(Scope::default(), Interned::new(&entry.spelled));
        let mut macros = namesakes.iter().filter(|one| one.kind == Kind::Macro);
        if let Some(job) = macros.next().and_then(|first| self.job(first)) {
            entry.class = Class::Compatible;
            entry.reasons.push(Reason::new(job));
        }
    }

    /// `None` if it may be meant for users.
    fn job(&self, &Declared { word, file, .. }: &Declared) -> Option<&'static str> {
        let shapes = Shapes {
            program: self.headers.programs.old,
            file,
        };
        let definitions = shapes.definitions(word);
        let has_part = |words: &FxHashSet<String>| word.split('_').any(|part| words.contains(part));
        let varies = definitions.iter().all(|item| item.is_conditional());
        if shapes.is_switch(word, MOST_STEPS)
            && (varies || !tells_release(&word))
            && (self.uses().tested.contains(&word) || (has_part(&KNOWN.switch_words) && varies))
        {
            return Some("it was a switch for #if");
        }
        let job = if shapes.is_spelling(word, MOST_STEPS) {
            "it only spelled keywords or attributes for the library"
        } else if KNOWN.helper_endings.iter().any(|end| word.ends_with(end)) {
            "it only served the library's own code"
        } else {
            return None;
        };
        let is_documented = |item: &ItemRef| is_in_comment_line(item.part, word);
        (self.uses().written.contains(&word) && !definitions.iter().any(is_documented))
            .then_some(job)
    }

    /// Whatever used a macro that is gone had to change with it, so no other header is read.
    fn uses(&self) -> &Uses {
        self.uses.get_or_init(|| {
            let (mut uses, files) = (Uses::default(), &self.headers.programs.old.files);
            for file in self.headers.changed_in_old_sight() {
                if let Some(part) = files.read(file) {
                    uses.add(part);
                }
            }
            uses
        })
    }
}

impl Uses {
    fn add(&mut self, part: &Part) {
        let facts = &part.facts;
        let macros = part.items().map(|item| item.get());
        let macros = macros.filter(|item| matches!(item.kind, ItemKind::Macro { .. }));
        let macros: Vec<_> = macros.collect();
        let mut in_conditions = FxHashSet::default();
        for branch in &facts.skeleton.branches {
            let first = macros.partition_point(|item| item.span.start < branch.group.start);
            let defines = |word: Interned| {
                macros[first..]
                    .iter()
                    .take_while(|item| item.span.start < branch.group.end)
                    .any(|item| item.name == word)
            };
            for (before, token) in words(&facts.tokens_in(branch.head)) {
                in_conditions.insert(token.at);
                // In `#if LEVEL >= DEBUG` the second word is a constant.
                let is_compared_with =
                    matches!(before, b"==" | b"!=" | b"<" | b"<=" | b">" | b">=");
                if !is_compared_with && !defines(token.word()) {
                    self.tested.insert(token.word());
                }
            }
        }
        let whole = Span::new(0, facts.text.bytes().len() as u32);
        for (before, token) in words(&facts.tokens_in(whole)) {
            if !matches!(before, b"define" | b"undef") && !in_conditions.contains(&token.at) {
                self.written.insert(token.word());
            }
        }
    }
}

/// Each word, with the text of the token before it.
fn words<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = (&'a [u8], &'t Token<'a>)> {
    let before = std::iter::once(&b""[..]).chain(tokens.iter().map(|token| token.text));
    before.zip(tokens).filter(|(_, token)| token.is_word())
}

/// A comment after code, as in `#endif // NAME`, documents nothing.
fn is_in_comment_line(part: &Part, word: Interned) -> bool {
    let lines = part.facts.text.bytes().lines();
    lines
        .filter(|line| matches!(line.trim_ascii_start(), [b'/', ..] | [b'*', b' ', ..]))
        .flat_map(|line| line.split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_'))
        .any(|other| other == word.as_bytes())
}

/// What the macros that one header sees stand for, in all builds.
struct Shapes<'p> {
    program: &'p CppProgram,
    file: FileId,
}

impl<'p> Shapes<'p> {
    fn definitions(&self, word: Interned) -> Vec<ItemRef<'p>> {
        let visible = self.program.includes.visible(self.file);
        let macros = &self.program.macros;
        macros.in_force(word, self.file, None, visible).into_vec()
    }

    /// The bodies of its definitions, and whether any takes parameters. `None` if it is no macro.
    fn bodies(&self, word: Interned) -> Option<(Vec<Vec<Token<'p>>>, bool)> {
        let definitions = self.definitions(word).into_iter();
        let all: Vec<_> = definitions
            .filter_map(|item| item.part.facts.macro_at(item.id))
            .collect();
        let has_parameters = all.iter().any(|one| one.parameters.is_some());
        let bodies: Vec<_> = all.into_iter().map(|one| one.body).collect();
        (!bodies.is_empty()).then_some((bodies, has_parameters))
    }

    /// True if it is empty, says "off", "on" or "detect", or passes on what the compiler says of itself.
    fn is_switch(&self, word: Interned, steps: usize) -> bool {
        let is_from_compiler = |token: &Token| {
            token.is_word()
                && (matches!(token.text, [b'_', b'_' | b'A'..=b'Z', ..])
                    || (steps > 0 && self.is_switch(token.word(), steps - 1)))
        };
        let is_setting = |body: &Vec<Token>| match body.as_slice() {
            [] => true,
            [one] if one.kind == TokenKind::Number => matches!(one.text, b"0" | b"1" | b"2"),
            _ => {
                let is_name = |token: &&Token| {
                    !matches!(token.kind, TokenKind::Number | TokenKind::Punctuation)
                };
                let mut names = body.iter().filter(is_name).peekable();
                names.peek().is_some() && names.all(is_from_compiler)
            }
        };
        self.bodies(word).is_some_and(|(bodies, has_parameters)| {
            !has_parameters && bodies.iter().all(is_setting)
        })
    }

    /// True if it stands for no value, type or statement.
    fn is_spelling(&self, word: Interned, steps: usize) -> bool {
        let Some((bodies, has_parameters)) = self.bodies(word) else {
            return false;
        };
        // Users repeat a calling convention on their callbacks.
        let is_convention = |token: &Token| {
            let bare = token.text.trim_with(|letter| letter == '_');
            bare.ends_with(b"call") || bare == b"cdecl"
        };
        // What one build does without is no more than a mark in the others, if it names nothing.
        let is_optional = !has_parameters && bodies.iter().any(Vec::is_empty);
        let is_mark = |body: &Vec<Token>| {
            self.only_marks(body, steps) || (is_optional && !body.iter().any(Token::is_word))
        };
        !bodies.iter().flatten().any(is_convention) && bodies.iter().all(is_mark)
    }

    fn only_marks(&self, body: &[Token], steps: usize) -> bool {
        let mut depth = 0;
        body.iter().enumerate().all(|(nth, token)| {
            depth += i32::from(matches!(token.text, b"(" | b"["));
            let is_bracketed = depth > 0;
            depth -= i32::from(matches!(token.text, b")" | b"]"));
            match (token.kind, token.text) {
                // Parentheses that follow no mark hold an expression.
                (_, b"(") => nth > 0,
                _ if is_bracketed => true,
                (_, b"typedef") => false,
                (TokenKind::Keyword(Keyword::Specifier | Keyword::Attribute), _) => true,
                (_, b"override" | b"final" | b"namespace" | b"}") => true,
                (_, b"{") => nth > 0,
                (_, b"throw") => matches!(&body[nth + 1..], [_, close] if close.text == b")"),
                (TokenKind::Word, _) => {
                    (nth > 0 && body[nth - 1].text == b"namespace")
                        || (steps > 0 && self.is_spelling(token.word(), steps - 1))
                }
                _ => false,
            }
        })
    }
}
