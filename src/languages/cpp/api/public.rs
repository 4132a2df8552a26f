//! Which headers are public.

use crate::git::Pathspecs;
use crate::languages::cpp::file_types;
use crate::languages::cpp::preprocess::CppProgram;
use crate::model::FileId;
use crate::snapshot::conventions::{
    is_amalgamation, is_in_private_folder, is_outside_library, is_test_file, is_vendored,
};

/// The headers that are `named`, or else those that convention makes public. Sorted.
pub fn public_headers(
    program: &CppProgram,
    mut named: Option<Pathspecs>,
    mut excluded: Option<Pathspecs>,
) -> Vec<FileId> {
    // Whether a file is source is asked last, as it may take a search.
    let mut files: Vec<FileId> = program
        .ids()
        .filter(|&file| program.is_in(file, file_types::LANGUAGE) && program.is_header(file))
        .collect();
    files.retain(|&file| {
        !excluded
            .as_mut()
            .is_some_and(|excluded| excluded.contains(program.path(file)))
    });
    if let Some(named) = &mut named {
        files.retain(|&file| named.contains(program.path(file)) && program.is_source(file));
        return files;
    }
    files.retain(|&file| {
        let path = program.path(file);
        !is_in_private_folder(path) && !is_vendored(path) && !is_amalgamation(path)
    });
    let has_installed = files
        .iter()
        .any(|&file| is_installed(program, file) && is_whole(program, file));
    files.retain(|&file| {
        let path = program.path(file);
        let is_in_place = if has_installed {
            is_installed(program, file)
        } else {
            !is_outside_library(path) && !is_test_file(path)
        };
        is_in_place && is_whole(program, file)
    });
    files
}

pub fn is_installed(program: &CppProgram, file: FileId) -> bool {
    program.path(file).starts_with(b"include/")
}

/// False for a table or another piece that means nothing until a header includes it.
pub fn is_whole(program: &CppProgram, file: FileId) -> bool {
    program.is_source(file)
        && !program
            .path(file)
            .last_chunk::<4>()
            .is_some_and(|end| end.eq_ignore_ascii_case(b".inc"))
}
