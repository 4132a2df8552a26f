//! Turns one file's bytes into facts. Nothing here looks at another file, and only this stage
//! knows tree-sitter.

mod comments;
mod conditions;
mod cpp;
mod declarators;
mod facts;
pub mod fragments;
mod interned;
pub mod ir;
mod kind;
mod limits;
pub mod qualified;
mod skeleton;
mod syntax;
mod text;
mod token;

pub use comments::Comments;
pub use conditions::{Condition, Conditions};
pub use cpp::{
    Clause, Context, Expansion, Macro, Refusal, Variable, expand, is_macro_shaped, is_standard_header,
    is_standard_name, likely_variables,
};
pub use declarators::Declarators;
pub use facts::{Facts, Memory, Print, Tier};
pub use interned::Interned;
pub use kind::Kind;
pub use limits::Limits;
pub use skeleton::*;
pub use syntax::*;
pub use text::{Span, Text, decode};
pub use token::{Keyword, Token, TokenKind, hash_tokens, on_one_line, spell};

/// What a file's name says about its contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    C,
    Cpp,
    /// A header of either language.
    Header,
    CppHeader,
    Ir,
}

impl Language {
    pub fn of_extension(extension: &[u8]) -> Option<Language> {
        let lower: smallvec::SmallVec<[u8; 16]> = extension.iter().map(u8::to_ascii_lowercase).collect();
        Some(match lower.as_slice() {
            // `.C` is C++ on Unix and C from DOS, so its contents decide.
            b"c" if extension == b"c" => Language::C,
            b"c" | b"cc" | b"cpp" | b"cxx" | b"c++" | b"cp" | b"cu" | b"hip" | b"ino" => Language::Cpp,
            b"h" | b"inc" | b"inl" => Language::Header,
            b"hh" | b"hpp" | b"hxx" | b"h++" | b"ipp" | b"tcc" | b"tpp" | b"txx" | b"icc" | b"cuh" | b"cppm"
            | b"ixx" | b"ccm" | b"cxxm" => Language::CppHeader,
            b"ll" => Language::Ir,
            _ => return None,
        })
    }

    pub fn is_header(self) -> bool {
        matches!(self, Language::Header | Language::CppHeader)
    }
}

/// What a language must supply. All later stages see only the facts.
trait FrontEnd {
    /// With no `dialect`, the text itself decides.
    fn skeleton(&self, text: &Text, dialect: Option<Dialect>, context: Context, limits: Limits) -> Skeleton;
    fn parse(&self, facts: &Facts, item: ItemId, tier: Tier) -> Syntax;
    fn tokens<'a>(&self, text: &'a Text, span: Span, dialect: Dialect) -> Vec<Token<'a>>;
    fn statements<'a>(&self, text: &'a Text, span: Span, dialect: Dialect) -> Vec<Vec<Token<'a>>>;

    fn clauses<'a>(&self, _: &'a Facts, _: ItemId) -> Option<Vec<Clause<'a>>> {
        None
    }

    /// A function without the statements that cannot bear on `wanted`, where that can be told.
    fn parse_abridged(&self, _: &Facts, _: ItemId, _wanted: &[Span]) -> Option<Syntax> {
        None
    }

    /// What a branch tests, given the tokens of its head.
    fn tests(&self, _head: &[Token]) -> conditions::Tests {
        conditions::Tests::default()
    }

    /// An item's tokens without what may differ between two spellings of the same thing.
    fn essence<'a>(&self, tokens: Vec<Token<'a>>) -> Vec<Token<'a>> {
        tokens
    }
}

fn front_end(dialect: Dialect) -> &'static dyn FrontEnd {
    match dialect {
        Dialect::C | Dialect::Cpp => &cpp::Cpp,
        Dialect::Ir => &ir::Ir,
    }
}
