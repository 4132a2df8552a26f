//! How far a use can be trusted to be compiled as it is written.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::outside::Headers;
use super::unknown_calls::UnknownCalls;
use crate::languages::cpp::preprocess::{CppProgram, ItemRef, Part};
use crate::languages::cpp::resolve::{Reach, Resolver, Unit, Use};
use crate::languages::cpp::syntax::{Base, ItemKind, Macro, Syntax, Traits, Wants};
use crate::model::{FileId, Interned, Keyword, Kind, Span, Token, TokenKind};

pub enum Standing {
    Code,
    Doubtful(&'static str),
    /// A macro pastes, quotes or drops it.
    NotCode,
}

/// What the uses of one item have around them. It is worked out once, as there may be thousands.
pub struct Surroundings<'r, 'a> {
    pub resolver: &'r Resolver<'a>,
    notes: RefCell<FxHashMap<*const Syntax, Rc<Notes<'a>>>>,
    headers: OnceCell<Arc<Headers>>,
}

#[derive(Default)]
struct Notes<'a> {
    discarded: OnceCell<Vec<Span>>,
    macro_locals: OnceCell<FxHashMap<Interned, u32>>,
    statements: OnceCell<Vec<Vec<Token<'a>>>>,
    unknown_calls: OnceCell<Rc<UnknownCalls>>,
}

impl<'r, 'a> Surroundings<'r, 'a> {
    pub fn new(resolver: &'r Resolver<'a>) -> Self {
        Surroundings {
            resolver,
            notes: RefCell::default(),
            headers: OnceCell::new(),
        }
    }

    /// The headers outside the snapshot that a file sees.
    pub fn headers(&self, file: FileId) -> &Arc<Headers> {
        self.headers
            .get_or_init(|| Arc::new(Headers::of(self.resolver.program, file)))
    }

    /// True if a compiler certainly reads the use as it is written, and we have read it so too.
    pub fn is_plain_code(&self, used: Use<'a>) -> bool {
        !used.macro_only
            && matches!(self.standing(used), Standing::Code)
            && self.is_read_plainly(used.unit, used.name.at)
    }

    /// False in a macro, in code that was partly understood, and in the arguments of what may be an
    /// unknown macro.
    pub fn is_read_plainly(&self, unit: Unit<'a>, at: u32) -> bool {
        let is_code = !matches!(
            unit.item.get().kind,
            ItemKind::Macro { .. }
                | ItemKind::MacroUse { .. }
                | ItemKind::Condition
                | ItemKind::Undef
                | ItemKind::Words
        );
        is_code
            && unit.syntax.problem.is_none()
            && unit.item.part.facts.skeleton.problems.is_empty()
            && unit.item.part.written_at(at).is_some()
            && !Span::any_contains(&self.unknown_calls(unit).arguments, at)
    }

    /// True if what may be an unknown macro gets the word as an argument, and so may declare it.
    pub fn is_handed_to_unknown(&self, unit: Unit<'a>, word: Interned) -> bool {
        self.unknown_calls(unit).words.contains(&word)
    }

    fn unknown_calls(&self, unit: Unit<'a>) -> Rc<UnknownCalls> {
        let notes = self.notes(unit);
        notes
            .unknown_calls
            .get_or_init(|| Rc::new(UnknownCalls::of(self.resolver, unit)))
            .clone()
    }

    pub fn standing(&self, used: Use<'a>) -> Standing {
        let (unit, name, program) = (used.unit, used.name, self.resolver.program);
        let (item, notes) = (unit.item.get(), self.notes(unit));
        // What becomes of a table's row is up to its includers.
        let is_row = || program.macros.inclusions_of(unit.file()).next().is_some();
        let is_discarded = || {
            !is_row()
                && Span::any_contains(
                    notes
                        .discarded
                        .get_or_init(|| discarded_arguments(program, unit.item)),
                    name.at,
                )
        };
        if item.kind == ItemKind::Undef || is_in_test_name(used) || is_discarded() {
            return Standing::NotCode;
        }
        let is_macro_local = || {
            let locals = notes
                .macro_locals
                .get_or_init(|| macro_locals(self.resolver, unit));
            name.base == Base::Plain && locals.get(&name.word).is_some_and(|&from| from < name.at)
        };
        let is_argument = matches!(item.kind, ItemKind::MacroUse { .. }) && item.name != name.word;
        if name.wants == Wants::Macro {
            Standing::Doubtful("an undefined macro is allowed here")
        } else if unit.is_macro() {
            Standing::Doubtful("it is in a macro, which may never be used")
        } else if is_argument
            && program.macros.is_opaque(unit.item)
            && program.macros.rows_in_code(unit.item).next().is_none()
        {
            Standing::Doubtful("it is an argument of a macro that cannot be expanded")
        } else if unit.syntax.problem.is_some()
            || !unit.item.part.facts.skeleton.problems.is_empty()
        {
            Standing::Doubtful("the code around it was only partly understood")
        } else if is_macro_local() {
            Standing::Doubtful("a macro before it declares a local of this name")
        } else {
            Standing::Code
        }
    }

    /// True inside `sizeof(...)`, `decltype(...)` and their like.
    pub fn is_unevaluated(&self, Use { unit, name, .. }: Use<'a>) -> bool {
        let tokens = unit
            .item
            .part
            .facts
            .tokens_in(Span::new(unit.item.get().span.start, name.at));
        let mut depth = 0;
        tokens.windows(2).rev().any(|pair| {
            let is_around = pair[1].text == b"(" && depth == 0;
            depth =
                (depth + i32::from(pair[1].text == b")") - i32::from(pair[1].text == b"(")).max(0);
            is_around
                && (pair[0].kind == TokenKind::Keyword(Keyword::TypeOf)
                    || matches!(pair[0].text, b"sizeof" | b"alignof" | b"noexcept"))
        })
    }

    /// The tokens of a use's statement that follow it.
    pub fn rest_of_statement(&self, Use { unit, name, .. }: Use<'a>) -> Vec<Token<'a>> {
        let notes = self.notes(unit);
        let statements = notes
            .statements
            .get_or_init(|| unit.item.part.facts.statements(unit.item.get().span));
        let nth = statements
            .partition_point(|statement| statement.last().is_none_or(|last| last.at < name.at));
        statements
            .get(nth)
            .into_iter()
            .flatten()
            .copied()
            .filter(|token| token.at > name.at)
            .collect()
    }

    fn notes(&self, unit: Unit<'a>) -> Rc<Notes<'a>> {
        self.notes
            .borrow_mut()
            .entry(unit.syntax)
            .or_default()
            .clone()
    }
}

/// True for the words in `TEST(Suite, Name)`.
fn is_in_test_name(used: Use) -> bool {
    let is_in_head = used
        .unit
        .item
        .get()
        .body
        .is_none_or(|body| used.name.at < body.start);
    is_in_head
        && used.unit.syntax.decls.iter().any(|decl| {
            decl.is(Traits::MACRO_HEADED)
                && decl.extent.name.contains(used.name.at)
                && decl.at != used.name.at
        })
}

/// The arguments that every definition of their macro leaves out of the code. Sorted.
fn discarded_arguments(program: &CppProgram, item: ItemRef) -> Vec<Span> {
    let tokens = item.part.facts.tokens(item.id);
    // For each open parenthesis: the word before it, and which argument starts where.
    let mut calls: Vec<(Option<Token>, usize, u32)> = Vec::new();
    let mut discarded: Vec<Span> = Vec::new();
    for (nth, token) in tokens.iter().enumerate() {
        if token.text == b"(" {
            calls.push((
                tokens[..nth].last().copied().filter(Token::is_word),
                0,
                token.end(),
            ));
        } else if matches!(token.text, b"," | b")")
            && let Some((callee, argument, start)) = calls.pop()
        {
            if callee.is_some_and(|callee| discards(program, item.part, callee, argument)) {
                discarded.truncate(discarded.partition_point(|inner| inner.start < start));
                discarded.push(Span::new(start, token.at));
            }
            if token.text == b"," {
                calls.push((callee, argument + 1, token.end()));
            }
        }
    }
    discarded
}

fn discards(program: &CppProgram, part: &Part, callee: Token, argument: usize) -> bool {
    let drops_it = |definition: Macro| {
        let Some(count) = definition.parameters.as_ref().map(Vec::len) else {
            return false;
        };
        let parameter = if definition.variadic {
            argument.min(count - 1)
        } else {
            argument
        };
        (0..definition.body.len()).all(|nth| {
            definition.parameter(definition.body[nth].text) != Some(parameter)
                || definition.is_fragment(nth)
        })
    };
    let at = Some(part.file_offset(callee.at));
    let definitions = program.macros.in_force(
        callee.word(),
        part.file,
        at,
        program.includes.visible(part.file),
    );
    !definitions.is_empty()
        && definitions
            .iter()
            .all(|item| item.part.facts.macro_at(item.id).is_some_and(drops_it))
}

/// Macros in function bodies are not expanded. These are the locals that they declare, themselves
/// or through other macros, each with the first use that does.
fn macro_locals<'a>(resolver: &Resolver<'a>, unit: Unit<'a>) -> FxHashMap<Interned, u32> {
    let (mut locals, mut seen) = (FxHashMap::default(), FxHashSet::default());
    for (_, name) in unit.syntax.names().sorted_by_key(|(_, name)| name.at) {
        let mut pending = vec![name.word];
        while let Some(word) = pending.pop() {
            if !seen.insert(word) {
                continue;
            }
            for definition in resolver.program.macros.in_force(
                word,
                unit.file(),
                None,
                resolver.sight.files(Reach::Strict),
            ) {
                let body = definition.outline();
                for local in body
                    .decls
                    .iter()
                    .filter(|decl| decl.local && decl.kind != Kind::Parameter)
                {
                    locals.entry(local.name).or_insert(name.at);
                }
                pending.extend(body.names().map(|(_, inner)| inner.word));
            }
        }
    }
    locals
}
