//! Which `#if` branches a plain build on Linux takes. The table of system names is complete for it.

use crate::languages::cpp::known::KNOWN;
use crate::languages::cpp::preprocess::CppProgram;
use crate::languages::cpp::resolve::Unit;
use crate::languages::cpp::syntax::{Facts, is_taken};
use crate::model::FileId;

/// How many macros deep a condition is followed, as from `OS_LINUX` to `__linux__`.
const DEPTH: usize = 2;

/// True if that build certainly sees an offset of a unit.
pub fn is_built_on_linux(program: &CppProgram, unit: Unit, at: u32) -> bool {
    let part = unit.item.part;
    is_seen(
        program,
        part.file,
        part.file_facts(),
        part.file_offset(at),
        DEPTH,
    ) == Some(true)
}

/// `None` if it is not known. `user` is the file that is compiled.
fn is_seen(
    program: &CppProgram,
    user: FileId,
    facts: &Facts,
    at: u32,
    depth: usize,
) -> Option<bool> {
    let is_defined = |word: &str| is_defined(program, user, word, depth);
    let taken: Vec<_> = facts
        .skeleton
        .branches_at(at)
        .map(|branch| is_taken(facts, branch, &is_defined))
        .collect();
    if taken.contains(&Some(false)) {
        Some(false)
    } else {
        (!taken.contains(&None)).then_some(true)
    }
}

/// A plain build has no flags, so it has only the compiler's macros and those in sight.
fn is_defined(program: &CppProgram, user: FileId, word: &str, depth: usize) -> Option<bool> {
    if word.starts_with('_') {
        return Some(KNOWN.linux_macros.contains(word));
    }
    if !word.starts_with(char::is_alphabetic) {
        return None;
    }
    let mut is_defined = false;
    for item in program
        .macros
        .in_force(word.into(), user, None, program.includes.visible(user))
    {
        if is_seen(
            program,
            user,
            &item.part.facts,
            item.get().span.start,
            depth.checked_sub(1)?,
        )? {
            // `#if X` and `#ifdef X` agree only for these.
            let body = item.part.facts.macro_at(item.id)?.body;
            let is_flag = body.iter().all(|token| token.text == b"1");
            let is_included = item.part.file == user
                || program
                    .includes
                    .always_included(user)
                    .contains(&item.part.file);
            is_defined = (is_flag && is_included).then_some(true)?;
        }
    }
    Some(is_defined)
}
