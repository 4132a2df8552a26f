//! What a comparison needs to know of one declaration.

use serde::{Deserialize, Serialize};

use super::interned::Interned;
use super::kind::Kind;
use super::symbol::Symbol;
use super::text::Span;
use super::token::{Token, on_one_line};

pub struct Description {
    pub wording: Wording,
    /// Its head on one line.
    pub signature: String,
    /// Its value on one line, if it has a short one.
    pub value: Option<String>,
    /// The text that a patch shows of it.
    pub span: Span,
    /// The fewest and the most arguments of a function or macro.
    pub arity: Option<(usize, usize)>,
    /// It has no other home, as a pure virtual function has none.
    pub is_only_site: bool,
    /// It stands in the braces of its class.
    pub in_class: bool,
    pub is_virtual: bool,
}

/// Where the parts of a declaration are written.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Extent {
    /// What it does not share with the other declarators of `int a = 1, b;`.
    pub own: Span,
    /// The name with its qualifier.
    pub name: Span,
    /// The body, initialiser or replacement text.
    pub value: Span,
}

/// A value of more tokens than this is not shown on one line.
const SHORT_VALUE: usize = 16;

#[derive(Clone, Default)]
pub struct Wording {
    /// Without its name and the names of its parameters.
    pub signature: Vec<Interned>,
    pub body: Vec<Interned>,
    /// Each parameter's type and name.
    pub parameters: Vec<(Vec<Interned>, Interned)>,
    /// For a class or enum, all that its braces hold.
    pub contents: Vec<Interned>,
}

impl Wording {
    /// All that says what it is, whatever it is called.
    pub fn tokens(&self) -> impl Iterator<Item = Interned> + Clone {
        self.signature
            .iter()
            .chain(if self.contents.is_empty() {
                &self.body
            } else {
                &self.contents
            })
            .copied()
    }
}

impl Description {
    /// From the tokens of a declaration's head and body. `name` is where the head has its name.
    pub fn new(
        kind: Kind,
        span: Span,
        name: Span,
        head: &[Token],
        body: &[Token],
        parameters: &[(Extent, Interned)],
    ) -> Description {
        let words = |is_wanted: &dyn Fn(u32) -> bool| {
            head.iter()
                .filter(|token| is_wanted(token.at))
                .map(Token::word)
                .collect()
        };
        let is_parameter_name = |at| {
            parameters
                .iter()
                .any(|(extent, _)| extent.name.contains(at))
        };
        let type_of = |extent: &Extent| {
            words(&|at| {
                extent.own.contains(at) && !extent.name.contains(at) && !extent.value.contains(at)
            })
        };
        let wording = Wording {
            signature: words(&|at| !name.contains(at) && !is_parameter_name(at)),
            body: body.iter().map(Token::word).collect(),
            parameters: parameters
                .iter()
                .map(|(extent, name)| (type_of(extent), *name))
                .collect(),
            contents: Vec::new(),
        };
        let is_short = !kind.is_function() && (1..=SHORT_VALUE).contains(&body.len());
        Description {
            wording,
            signature: on_one_line(head),
            value: is_short.then(|| on_one_line(body)),
            span,
            arity: None,
            is_only_site: false,
            in_class: false,
            is_virtual: false,
        }
    }

    /// A local is known by its word alone.
    pub fn of_local(symbol: &Symbol) -> Description {
        let span = Span::new(symbol.at, symbol.at + 1);
        Description {
            signature: symbol.word.to_string(),
            ..Description::new(symbol.kind, span, span, &[], &[], &[])
        }
    }
}
