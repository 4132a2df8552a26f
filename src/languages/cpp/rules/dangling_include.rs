//! `dangling-include`.

use bstr::ByteSlice;

use super::suppliers::{build_file_naming, is_bundled};
use crate::languages::cpp::known::KNOWN;
use crate::languages::cpp::preprocess::CppProgram;
use crate::languages::cpp::syntax::{Include, is_standard_header};
use crate::languages::program::Program;
use crate::languages::rules::{Change, Fault, Question, Reach, Rule, Suspect, each_file};
use crate::model::{Explanation, FileId, Level, Name, RuleName, Side};

pub const RULE: Rule = Rule {
    name: RuleName::DanglingInclude,
    explanation: "A deleted or renamed file is still included, and no other file of the snapshot \
        answers to that name. Update or remove the #include. It is a warning where the system or \
        the build may supply the file.",
    level: Level::Error,
    spans_files: false,
    suspects,
    faults,
};

/// The old files that people may include, and whose paths are gone.
fn deleted(change: &Change) -> impl Iterator<Item = FileId> {
    let sources = change.files(Side::Old).map(|(file, _)| file);
    let others = change.comparison.other_deleted_files.iter().copied();
    sources
        .chain(others)
        .filter(|&file| is_deleted(change, file))
}

fn is_deleted(change: &Change, old: FileId) -> bool {
    let path = change.old.path(old);
    let extension = file_name(path)
        .rsplit_once_str(".")
        .map(|(_, extension)| extension);
    let is_table = extension.is_none_or(|extension| {
        KNOWN
            .table_extensions
            .iter()
            .any(|listed| listed.as_bytes() == extension)
    });
    let is_changed = change.touches(Side::Old, old)
        || (is_table
            && change
                .comparison
                .other_deleted_files
                .binary_search(&old)
                .is_ok());
    is_changed && change.new.find(path).is_none()
}

fn file_name(path: &[u8]) -> &[u8] {
    path.rsplit_str("/").next().unwrap_or_default()
}

fn suspects(change: &Change) -> Vec<Suspect> {
    let names = deleted(change).map(|file| file_name(change.old.path(file)).to_str_lossy());
    names
        .map(|name| Suspect::new(&name, Reach::Anywhere))
        .collect()
}

/// The includes that no file of the snapshot answers to.
fn faults(program: &dyn Program, questions: &[Question]) -> Vec<Fault> {
    let program: &CppProgram = program.downcast();
    each_file(questions, |file, _| {
        let unanswered = program
            .includes
            .of(file)
            .filter(|(_, targets)| targets.is_empty());
        unanswered
            .map(|(include, _)| include.clone())
            .map(|include| Fault {
                file,
                place: program.place(file, include.at, include.path.len()),
                name: Name::plain(&include.path),
                detail: 0,
                is_certain: true,
                explain: Box::new(move |change| explain(change, file, &include)),
            })
            .collect()
    })
}

fn explain(change: &Change, file: FileId, include: &Include) -> Option<Explanation> {
    let from = change
        .old_version(file)
        .map_or(change.new.path(file), |old| change.old.path(old));
    let targets = change
        .old
        .downcast::<CppProgram>()
        .includes
        .find_include(from, include);
    let target = targets
        .into_iter()
        .find(|&target| is_deleted(change, target))?;
    let old_path = change.old.path(target);
    let message = match change.new_version(target) {
        Some(new) => format!("'{old_path}' was renamed to '{}'", change.new.path(new)),
        None => format!("'{old_path}' was deleted"),
    };
    Some(Explanation::new(
        &include.path,
        message,
        doubt(change, file, include, old_path),
    ))
}

fn doubt(change: &Change, file: FileId, include: &Include, old_path: &[u8]) -> Option<String> {
    if is_standard_header(&include.path) {
        return Some("the system has a header of that name".to_owned());
    }
    if change
        .new
        .with_text(file, |text| text.contains_str("__has_include"))
        == Some(true)
    {
        return Some("the file tests for its headers with __has_include".to_owned());
    }
    let name = file_name(old_path).to_str_lossy();
    let stem = format!("{}.", name.split('.').next().unwrap_or_default());
    let is_template = |other: FileId| {
        let name = file_name(change.new.path(other));
        name.starts_with_str(&stem) && !name.ends_with(b".md") && !change.new.is_source(other)
    };
    let is_new_submodule = |other: FileId| {
        change.new.is_submodule(other) && change.old.find(change.new.path(other)).is_none()
    };
    if let Some(other) = change
        .new
        .ids()
        .find(|&other| is_template(other) || is_new_submodule(other))
    {
        return Some(format!(
            "the build may get it from {}",
            change.new.path(other)
        ));
    }
    if is_bundled(change, old_path) {
        return Some("it was a bundled copy, and the system may have its own".to_owned());
    }
    build_file_naming(change, &name)
}
