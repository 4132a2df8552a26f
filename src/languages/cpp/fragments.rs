//! Tells C from the other languages that use one of its extensions, as makefiles do `.inc`.

use bstr::ByteSlice;

use super::syntax::is_standard_header;

const DIRECTIVES: &str = "define elif else embed endif error if ifdef ifndef import include include_next line pragma undef warning";

/// True if the name, or the way that the text begins, is that of another language. In doubt it is
/// C.
pub fn is_other_language(path: &[u8], text: &[u8]) -> bool {
    let name = path
        .rsplit_str("/")
        .next()
        .unwrap_or(path)
        .to_ascii_lowercase();
    if name
        .split_str(".")
        .any(|part| matches!(part, b"makefile" | b"gnumakefile" | b"mk" | b"cmake"))
    {
        return true;
    }
    // A file called `version` or `list` is not what `#include <version>` means.
    if is_standard_header(&name.to_str_lossy()) && text.find_byteset("#;,").is_none() {
        return true;
    }
    let Some(line) = text
        .lines()
        .map(<[u8]>::trim_ascii)
        .find(|line| !line.is_empty())
    else {
        return false;
    };
    match line {
        [b'#', rest @ ..] => !is_directive(rest.trim_ascii_start()),
        [b'<', ..] | [b'{', b'$', ..] | [b';' | b'%' | b'@', ..] => true,
        // `.macro` is assembly, but `.field = 1` is C.
        [b'.', ..] => !line.contains(&b'=') && !line.contains(&b'('),
        _ => is_assignment(line) && !text.contains(&b';') && !text.contains(&b','),
    }
}

/// MATLAB and Mathematica use `.m` too, and troff `.mm`.
pub fn is_no_objective_c(_path: &[u8], text: &[u8]) -> bool {
    let marks = ["#import", "#include", "@interface", "@implementation"];
    !text
        .lines()
        .any(|line| marks.iter().any(|mark| line.starts_with_str(mark)))
}

/// `rest` follows a `#`. A number marks a line in the output of a preprocessor.
fn is_directive(rest: &[u8]) -> bool {
    let word = first_word(rest);
    DIRECTIVES
        .split(' ')
        .any(|directive| directive.as_bytes() == word)
        || word.first().is_some_and(u8::is_ascii_digit)
}

fn is_assignment(line: &[u8]) -> bool {
    let rest = line[first_word(line).len()..].trim_ascii_start();
    ["=", ":=", "?=", "+="]
        .iter()
        .any(|operator| rest.starts_with_str(operator))
}

fn first_word(text: &[u8]) -> &[u8] {
    let length = text
        .iter()
        .take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_')
        .count();
    &text[..length]
}

/// The paths in the lines that look like an `#include`.
pub fn included_paths(text: &[u8]) -> Vec<&[u8]> {
    let path = |hash: usize| {
        let line = text[hash + 1..].lines().next()?.trim_ascii_start();
        let rest = line
            .strip_prefix(b"include")
            .or(line.strip_prefix(b"import"))?;
        rest.split(|byte| b"<>\"".contains(byte)).nth(1)
    };
    text.find_iter("#").filter_map(path).collect()
}
