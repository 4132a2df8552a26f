use bstr::ByteSlice;

use super::Definition;
use crate::check::change::Change;
use crate::check::doubts::is_bundled;
use crate::check::{Finding, Place, scan};
use crate::compare::{NEW, OLD};
use crate::index::{FileId, Holders};
use crate::lang::{Include, is_standard_header};
use crate::settings::rules::Rule;

pub const RULE: Definition = Definition {
    name: Rule::DanglingInclude,
    explanation: "A deleted or renamed file is still included, and no other file of the snapshot answers to that name. \
Update or remove the #include. It is a warning where the system or the build may supply the file.",
    words: |change| deleted(change).map(|file| file_name(change, file)).collect(),
    find,
};

fn deleted(change: &Change) -> impl Iterator<Item = FileId> {
    let sources = change
        .comparison
        .files
        .iter()
        .filter_map(|pair| pair.files[OLD])
        .filter(|&file| change.new.find(change.old.path(file)).is_none());
    let others =
        change.comparison.other_deleted_files.iter().copied().filter(|&file| may_be_included(change.old.path(file)));
    sources.chain(others)
}

/// Beside source files, these are what people include: tables, and headers with no extension.
fn may_be_included(path: &[u8]) -> bool {
    last_part(path).rsplit_once_str(".").is_none_or(|(_, extension)| {
        matches!(extension, b"def" | b"tbl" | b"x" | b"i" | b"in" | b"incl" | b"impl" | b"xpm")
    })
}

fn last_part(path: &[u8]) -> &[u8] {
    path.rsplit_str("/").next().unwrap_or_default()
}

fn file_name(change: &Change, old: FileId) -> String {
    last_part(change.old.path(old)).to_str_lossy().into_owned()
}

fn find(change: &Change, holders: &Holders) -> Vec<Finding> {
    let gone: Vec<(FileId, String)> = deleted(change).map(|file| (file, file_name(change, file))).collect();
    let mut plan = scan::anywhere(holders, gone.iter().map(|(_, name)| name.as_str()));
    // A file that moved may have left its own neighbours behind.
    plan.extend(
        change
            .touched()
            .filter(|&(file, old)| old.is_some_and(|old| change.old.path(old) != change.new.path(file)))
            .map(|(file, _)| (file, Vec::new())),
    );
    scan::each_file(&scan::merged(plan), |file, _| {
        let from = change.old_version(file).map_or(change.new.path(file), |old| change.old.path(old));
        let lost = change.new.includes(file).filter(|(_, targets)| targets.is_empty()).filter_map(|(include, _)| {
            let target = change
                .old
                .find_include(from, include)
                .into_iter()
                .find(|target| gone.iter().any(|(file, _)| file == target))?;
            report(change, file, include, target)
        });
        lost.collect()
    })
}

fn report(change: &Change, file: FileId, include: &Include, target: FileId) -> Option<Finding> {
    let part = change.new.read(file).ok()?;
    let (old_path, name) = (change.old.path(target), file_name(change, target));
    let message = match change
        .comparison
        .files
        .iter()
        .find(|pair| pair.files[OLD] == Some(target))
        .and_then(|pair| pair.files[NEW])
    {
        Some(new) => format!("'{old_path}' was renamed to '{}'", change.new.path(new)),
        None => format!("'{old_path}' was deleted"),
    };
    let stem = name.split('.').next().unwrap_or_default().to_owned() + ".";
    let is_template = |other: FileId| {
        let name = last_part(change.new.path(other));
        !change.new.is_source(other) && name.starts_with(stem.as_bytes()) && !name.ends_with(b".md")
    };
    let has_submodule =
        |other: FileId| change.new.is_submodule(other) && change.old.find(change.new.path(other)).is_none();
    let doubt = match change.new.files().find(|&other| is_template(other) || has_submodule(other)) {
        _ if is_standard_header(&include.path) => Some("the system has a header of that name".to_owned()),
        _ if part.facts.text.bytes().contains_str("__has_include") => {
            Some("the file tests for its headers with __has_include".to_owned())
        }
        Some(other) => Some(format!("the build may get it from {}", change.new.path(other))),
        None if is_bundled(change, old_path) => {
            Some("it was a bundled copy, and the system may have its own".to_owned())
        }
        None => change.build_file_naming(&name),
    };
    Some(Finding::new(
        Rule::DanglingInclude,
        &include.path,
        Place::of(part, include.at, include.path.len()),
        message,
        doubt,
    ))
}
