//! The LLVM IR front end. IR is regular enough for a lexer alone.

mod lexer;
mod names;
mod parse;
mod split;
mod wording;

pub use names::{is_intrinsic, respell};

use super::{Context, Dialect, Facts, FrontEnd, ItemId, Limits, Skeleton, Span, Syntax, Text, Tier, Token};

pub(super) struct Ir;

impl FrontEnd for Ir {
    fn skeleton(&self, text: &Text, _: Option<Dialect>, _: Context, _: Limits) -> Skeleton {
        split::split(text.bytes())
    }

    fn parse(&self, facts: &Facts, item: ItemId, tier: Tier) -> Syntax {
        parse::parse(facts, item, tier)
    }

    fn tokens<'a>(&self, text: &'a Text, span: Span, _: Dialect) -> Vec<Token<'a>> {
        lexer::lines(text.bytes(), span).concat()
    }

    fn statements<'a>(&self, text: &'a Text, span: Span, _: Dialect) -> Vec<Vec<Token<'a>>> {
        let lines = lexer::lines(text.bytes(), span).into_iter();
        lines.map(|line| line.into_iter().map(names::respelled).collect()).collect()
    }

    fn essence<'a>(&self, tokens: Vec<Token<'a>>) -> Vec<Token<'a>> {
        wording::essence(&tokens)
    }
}
