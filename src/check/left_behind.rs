//! Says which findings about the index the work tree has the cure for, and how to stage that.

use bstr::ByteSlice;

use super::Verdict;
use crate::languages::Codebase;
use crate::model::{Comparison, FileId, Finding, Level, Levels, RuleName, Side, Site};

/// The work tree with its untracked files, and how it differs from the index.
pub struct WorkTree<'w> {
    pub index: &'w Codebase,
    pub codebase: &'w Codebase,
    pub unstaged: &'w Comparison,
    /// What committing all of it would break.
    pub verdict: &'w Verdict,
    pub levels: &'w Levels,
}

/// True if looking at the work tree may add to a verdict.
pub fn is_worth_a_look(verdict: &Verdict) -> bool {
    verdict.findings.iter().any(Finding::is_about_code) || !verdict.hunches.is_empty()
}

pub fn add_cures(verdict: &mut Verdict, work_tree: &WorkTree) {
    let mut findings = std::mem::take(&mut verdict.findings);
    findings.append(&mut verdict.hunches);
    for finding in &mut findings {
        let is_the_same = |other: &Finding| {
            (other.rule, &other.name, &other.place.site.path)
                == (finding.rule, &finding.name, &finding.place.site.path)
        };
        let stays = work_tree
            .verdict
            .findings
            .iter()
            .chain(&work_tree.verdict.hunches)
            .any(is_the_same);
        if stays || !(finding.is_about_code() || finding.level == Level::Off) {
            continue;
        }
        if let Some(cure) = supplier(finding, work_tree) {
            // What the work tree has is the project's own, so nothing out of sight supplies it.
            if matches!(
                finding.rule,
                RuleName::UndeclaredName | RuleName::MissingInclude
            ) && finding.doubt.is_some()
            {
                let set = work_tree.levels.get(&finding.rule).copied();
                (finding.level, finding.doubt) = (set.unwrap_or(Level::Error), None);
            }
            finding.cure = Some(cure);
        } else {
            finding.cure = own_file(&finding.place.site, work_tree);
        }
    }
    findings.retain(|finding| finding.level != Level::Off);
    verdict.findings = super::in_order(findings);
}

/// The file or the declaration that a finding misses.
fn supplier(finding: &Finding, work_tree: &WorkTree) -> Option<String> {
    let WorkTree {
        index,
        codebase,
        unstaged,
        ..
    } = work_tree;
    let is_untracked = |file: FileId| index.find(codebase.path(file)).is_none();
    let user = codebase.find(&*finding.place.site.path);
    let imports = user.map(|file| codebase.program(file).imports(file));
    let names_it = |path: &str| {
        path == finding.name || path.split('.').any(|part| part == finding.place.word())
    };
    let named = imports
        .iter()
        .flatten()
        .filter(|import| names_it(import.path));
    let is_about_import = matches!(
        finding.rule,
        RuleName::MissingInclude | RuleName::DanglingInclude
    );
    if let Some(&file) = named
        .flat_map(|import| import.targets)
        .find(|&&file| is_untracked(file))
    {
        let path = codebase.path(file);
        return Some(format!("'{path}' is untracked: git add {}", quoted(path)));
    } else if is_about_import {
        return None;
    }
    let word = finding.place.word();
    let symbols = unstaged
        .symbols
        .iter()
        .filter(|symbol| symbol.name.word() == word);
    let versions = symbols
        .flat_map(|symbol| symbol.changed_sites())
        .filter_map(|pair| pair.versions[Side::New].as_deref());
    let home = versions
        .min_by_key(|version| {
            !user.is_some_and(|user| codebase.program(user).sees(user, version.file))
        })?
        .file;
    let path = codebase.path(home);
    let place = if is_untracked(home) {
        format!("'{path}', which is untracked")
    } else {
        format!("an unstaged hunk of '{path}'")
    };
    Some(format!(
        "'{word}' is declared in {place}: git add {}",
        quoted(path)
    ))
}

fn own_file(site: &Site, work_tree: &WorkTree) -> Option<String> {
    let WorkTree {
        codebase, unstaged, ..
    } = work_tree;
    let file = codebase.find(&*site.path)?;
    let is_edited = unstaged.files.iter().any(|pair| pair.new == Some(file));
    is_edited.then(|| {
        format!(
            "the work tree does not have this fault, and '{}' has unstaged changes: git add {}",
            site.path,
            quoted(codebase.path(file))
        )
    })
}

/// From the top of the repository, and safe to paste into a shell.
fn quoted(path: &[u8]) -> String {
    let pathspec = format!(":/{}", path.to_str_lossy());
    shlex::try_quote(&pathspec)
        .map(String::from)
        .unwrap_or(pathspec)
}
