//! Which `#if` branches a plain build on Linux takes. The table of system names is complete for it.

use crate::languages::cpp::known::KNOWN;
use crate::languages::cpp::preprocess::CppProgram;
use crate::languages::cpp::resolve::Unit;
use crate::languages::cpp::syntax::{Build, is_seen};
use crate::model::FileId;

/// How many macros deep a condition is followed, as from `OS_LINUX` to `__linux__`.
const DEPTH: usize = 2;

/// True if that build certainly sees an offset of a unit.
pub fn is_built_on_linux(program: &CppProgram, unit: Unit, at: u32) -> bool {
    let part = unit.item.part;
    let build = PlainBuild {
        program,
        user: part.file,
        depth: DEPTH,
    };
    is_seen(part.file_facts(), part.file_offset(at), &build) == Some(true)
}

/// A plain build has no flags, so it has only the compiler's macros and those in sight.
#[derive(Clone, Copy)]
struct PlainBuild<'p> {
    program: &'p CppProgram,
    /// The file that is compiled.
    user: FileId,
    depth: usize,
}

impl Build for PlainBuild<'_> {
    fn is_defined(&self, name: &str) -> Option<bool> {
        if name.starts_with('_') {
            return Some(KNOWN.linux_macros.contains_key(name));
        }
        let PlainBuild { program, user, .. } = *self;
        let mut is_defined = false;
        for item in program
            .macros
            .in_force(name.into(), user, None, program.includes.visible(user))
        {
            let deeper = PlainBuild {
                depth: self.depth.checked_sub(1)?,
                ..*self
            };
            if is_seen(&item.part.facts, item.get().span.start, &deeper)? {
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

    /// Versions differ from build to build, and a library may define a number.
    fn value(&self, _: &str) -> Option<i64> {
        None
    }

    fn holds(&self, name: &str) -> Option<bool> {
        self.is_defined(name)
    }
}
