//! Turns one file's bytes into facts. Nothing here looks at another file, and only this stage
//! knows tree-sitter.

mod cpp;
mod ir;
mod skeleton;
mod syntax;
mod text;
mod token;

use std::sync::OnceLock;

pub use cpp::{Context, Expansion, Macro, expand, is_macro_shaped, is_standard_header, is_standard_name};
pub use skeleton::*;
pub use syntax::*;
pub use text::{Span, Text, decode};
pub use token::{Keyword, Token, TokenKind, on_one_line, spell};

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
        Some(match extension.to_ascii_lowercase().as_slice() {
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
    fn skeleton(&self, text: &Text, dialect: Option<Dialect>, context: Context) -> Skeleton;
    fn parse(&self, facts: &Facts, item: ItemId, tier: Tier) -> Syntax;
    fn tokens<'a>(&self, text: &'a Text, span: Span, dialect: Dialect) -> Vec<Token<'a>>;
    fn statements<'a>(&self, text: &'a Text, span: Span, dialect: Dialect) -> Vec<Vec<Token<'a>>>;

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

/// The facts of one text. The skeleton is read at once, and each item is parsed when it is asked for.
pub struct Facts {
    pub text: Text,
    pub skeleton: Skeleton,
    context: Context,
    outlines: Box<[OnceLock<Box<Syntax>>]>,
}

impl Facts {
    pub fn read(bytes: Vec<u8>, language: Language) -> Facts {
        let dialect = match language {
            Language::C => Some(Dialect::C),
            Language::Cpp | Language::CppHeader => Some(Dialect::Cpp),
            Language::Header => None,
            Language::Ir => Some(Dialect::Ir),
        };
        Facts::new(Text::new(bytes), dialect, Context::File)
    }

    /// The facts of what a macro use expands to, read as if it stood in `context`.
    pub fn of_expansion(bytes: Vec<u8>, dialect: Dialect, context: Context) -> Facts {
        Facts::new(Text::new(bytes), Some(dialect), context)
    }

    fn new(text: Text, dialect: Option<Dialect>, context: Context) -> Facts {
        let skeleton = front_end(dialect.unwrap_or_default()).skeleton(&text, dialect, context);
        let outlines = skeleton.items.iter().map(|_| OnceLock::new()).collect();
        Facts { text, skeleton, context, outlines }
    }

    fn front_end(&self) -> &'static dyn FrontEnd {
        front_end(self.skeleton.dialect)
    }

    /// An item with its function body or initialiser list left out.
    pub fn outline(&self, item: ItemId) -> &Syntax {
        self.outlines[item as usize].get_or_init(|| Box::new(self.front_end().parse(self, item, Tier::Outline)))
    }

    /// The whole of an item, if that is more than its outline.
    pub fn body(&self, item: ItemId) -> Option<Syntax> {
        let found = self.skeleton.item(item);
        (found.body.is_some() && !found.kind.is_container()).then(|| self.front_end().parse(self, item, Tier::Body))
    }

    /// The tokens that say what an item is, without those of the items inside it.
    pub fn tokens(&self, item: ItemId) -> Vec<Token<'_>> {
        let item = self.skeleton.item(item);
        let pieces = item.pieces(item.kind.is_container());
        self.front_end().essence(pieces.flat_map(|span| self.tokens_in(span)).collect())
    }

    /// The tokens of an item as one build sees them: no directives, and one branch of each `#if`.
    pub fn first_reading(&self, item: ItemId) -> Vec<Token<'_>> {
        cpp::first_reading(&self.text, self.skeleton.item(item).span, self.skeleton.dialect)
    }

    /// The tokens of a span, with directives split into theirs.
    pub fn tokens_in(&self, span: Span) -> Vec<Token<'_>> {
        self.front_end().tokens(&self.text, span, self.skeleton.dialect)
    }

    /// The tokens of a span, statement by statement.
    pub fn statements(&self, span: Span) -> Vec<Vec<Token<'_>>> {
        self.front_end().statements(&self.text, span, self.skeleton.dialect)
    }

    /// The definition that a macro item holds.
    pub fn macro_at(&self, item: ItemId) -> Option<Macro<'_>> {
        Macro::read(self.tokens(item))
    }

    /// What an item stands in.
    pub fn context_of(&self, item: ItemId) -> Context {
        match self.skeleton.item(item).parent.map(|parent| self.skeleton.item(parent)) {
            Some(parent) if parent.kind == ItemKind::Record => {
                Context::Record(parent.name, self.skeleton.item(item).access)
            }
            Some(parent) if parent.kind == ItemKind::Enum => Context::Enum,
            Some(_) => Context::Namespace,
            None => self.context,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tier {
    Outline,
    Body,
}

impl Item {
    /// The item's span, or the two spans on either side of its body.
    pub fn pieces(&self, without_body: bool) -> impl Iterator<Item = Span> + use<> {
        let gap = self.body.filter(|_| without_body).unwrap_or(Span::new(self.span.end, self.span.end));
        [Span::new(self.span.start, gap.start), Span::new(gap.end, self.span.end)]
            .into_iter()
            .filter(|span| !span.is_empty())
    }
}
