//! What the usual ways of naming say about whether something is meant for users.

use bstr::ByteSlice;

use crate::languages::cpp::known::KNOWN;
use crate::languages::cpp::names::is_operator;
use crate::model::Kind;

/// `_x`, `lib__x`, `LIB_INTERNAL_X`, and a field that only keeps room.
pub fn is_private_word(word: &str, kind: Kind) -> bool {
    let is_shouted = !word.contains(char::is_lowercase);
    // The first or last part is often a plain word, as in `CURLE_INTERNAL` or `PRIVATE_KEY`.
    let parts: Vec<&str> = word.split('_').collect();
    let inner = parts.get(1..parts.len() - 1).unwrap_or_default();
    let is_marked = inner
        .iter()
        .any(|part| KNOWN.private_words.contains(&part.to_ascii_lowercase()));
    (word.starts_with('_') && !word[1..].bytes().all(|byte| byte.is_ascii_digit()))
        || (word.contains("__") && !is_operator(word))
        || (is_shouted && is_marked && kind == Kind::Macro)
        || (kind == Kind::Field && is_filler(word))
}

/// True for a field such as `reserved2` or `f_spare`.
pub fn is_filler(word: &str) -> bool {
    let stem = word.trim_end_matches(|last: char| last == '_' || last.is_ascii_digit());
    stem.rsplit('_')
        .next()
        .is_some_and(|last| KNOWN.filler_fields.contains(last))
}

/// True for `LibInternalSleep` in a header under `lib/`.
pub fn is_projects_internal(word: &str, path: &[u8]) -> bool {
    let Some((project, _)) = word.split_once("Internal") else {
        return false;
    };
    path.split_str("/")
        .any(|folder| folder.eq_ignore_ascii_case(project.as_bytes()))
}

/// True for `LIB_VERSION_MINOR` and `kMinorVersion`, whose values change with every release.
pub fn tells_release(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    let mut endings = KNOWN.version_words.iter().chain(&KNOWN.version_endings);
    KNOWN.version_words.iter().any(|sign| word.contains(sign))
        && endings.any(|ending| word.ends_with(ending))
}
