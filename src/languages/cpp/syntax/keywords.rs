//! Which words are reserved, and which language a header is in.

use serde::{Deserialize, Serialize};

use crate::model::{Keyword, Token, TokenKind};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Dialect {
    C,
    #[default]
    Cpp,
}

pub fn classify(word: &[u8], dialect: Dialect) -> TokenKind {
    let keyword = common(word).or_else(|| match dialect {
        Dialect::C => (word == b"restrict").then_some(Keyword::Specifier),
        _ => cpp_only(word),
    });
    keyword.map_or(TokenKind::Word, TokenKind::Keyword)
}

fn common(word: &[u8]) -> Option<Keyword> {
    Some(match word {
        b"void" | b"char" | b"short" | b"int" | b"long" | b"float" | b"double" | b"signed"
        | b"unsigned" | b"bool" | b"_Bool" | b"_Complex" | b"__int64" | b"__int128"
        | b"__signed__" => Keyword::Builtin,
        b"const" | b"volatile" | b"static" | b"extern" | b"inline" | b"register" | b"typedef"
        | b"constexpr" | b"thread_local" | b"_Thread_local" | b"__thread" | b"_Noreturn"
        | b"__restrict" | b"__restrict__" | b"__inline" | b"__inline__" | b"__forceinline"
        | b"__volatile__" | b"__extension__" | b"__cdecl" | b"__stdcall" | b"__fastcall"
        | b"_Nullable" | b"_Nonnull" => Keyword::Specifier,
        b"struct" | b"union" | b"enum" => Keyword::Tag,
        b"__attribute__" | b"__attribute" | b"__declspec" | b"alignas" | b"_Alignas"
        | b"_Pragma" | b"__pragma" | b"asm" | b"__asm" | b"__asm__" => Keyword::Attribute,
        b"typeof" | b"__typeof" | b"__typeof__" | b"typeof_unqual" | b"_Atomic" | b"_BitInt" => {
            Keyword::TypeOf
        }
        b"if" | b"else" | b"for" | b"while" | b"do" | b"switch" | b"case" | b"default"
        | b"return" | b"break" | b"continue" | b"goto" => Keyword::Statement,
        b"auto" | b"__auto_type" | b"sizeof" | b"alignof" | b"_Alignof" | b"__alignof"
        | b"__alignof__" | b"static_assert" | b"_Static_assert" | b"_Generic" | b"true"
        | b"false" | b"nullptr" => Keyword::Other,
        _ => return None,
    })
}

fn cpp_only(word: &[u8]) -> Option<Keyword> {
    Some(match word {
        b"wchar_t" | b"char8_t" | b"char16_t" | b"char32_t" => Keyword::Builtin,
        b"virtual" | b"explicit" | b"friend" | b"mutable" | b"consteval" | b"constinit"
        | b"typename" | b"export" => Keyword::Specifier,
        b"class" => Keyword::Tag,
        b"noexcept" => Keyword::Attribute,
        b"decltype" => Keyword::TypeOf,
        b"try" | b"catch" | b"co_return" => Keyword::Statement,
        b"namespace" | b"using" | b"template" | b"operator" | b"public" | b"protected"
        | b"private" | b"this" | b"new" | b"delete" | b"throw" | b"typeid" | b"co_await"
        | b"co_yield" | b"static_cast" | b"dynamic_cast" | b"const_cast" | b"reinterpret_cast"
        | b"concept" | b"requires" | b"and" | b"or" | b"not" | b"xor" | b"bitand" | b"bitor"
        | b"compl" | b"not_eq" => Keyword::Other,
        _ => return None,
    })
}

/// A header is C unless it holds a pair of tokens that only C++ allows.
pub fn dialect_of(tokens: &[Token]) -> Dialect {
    let is_cpp =
        tokens.windows(3).any(
            |three| match [three[0].text, three[1].text, three[2].text] {
                [b"template", b"<", _]
                | [b"namespace", b"{", _]
                | [b"public" | b"private" | b"protected", b":", _] => {
                    three[2].kind != TokenKind::Number
                }
                [
                    b"class" | b"namespace" | b"using" | b"virtual" | b"explicit" | b"friend",
                    ..,
                ] => three[1].kind != TokenKind::Punctuation && !three[1].text.starts_with(b"__"),
                [b"operator", ..] => {
                    three[2].text == b"(" || (three[1].text == b"(" && three[2].text == b")")
                }
                [b")", b"const", b"{" | b";"] | [b"struct", _, b":"] => true,
                [_, b"::", _] => three[0].is_word() && three[2].is_word(),
                _ => false,
            },
        );
    if is_cpp { Dialect::Cpp } else { Dialect::C }
}

/// By convention a macro is in capitals or begins with an underscore and a capital or two
/// underscores.
pub fn is_macro_shaped(word: &[u8]) -> bool {
    let shouting = word.len() > 1
        && !word.iter().any(u8::is_ascii_lowercase)
        && word.iter().any(u8::is_ascii_uppercase);
    shouting || matches!(word, [b'_', b'_' | b'A'..=b'Z', ..])
}
