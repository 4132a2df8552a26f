//! The shape that `docs/architecture.md` promises, checked on the source's text.

use std::collections::{BTreeMap, BTreeSet};

use regex::Regex;

use crate::repo::project_files;

/// Each knows only those before it.
const STAGES: [&str; 15] = [
    "progress",
    "model",
    "git",
    "cache",
    "snapshot",
    "languages",
    "settings",
    "loader",
    "compare",
    "check",
    "api",
    "query",
    "review",
    "render",
    "cli",
];

/// A module's path from the top of the crate.
type Module = Vec<String>;

/// Each module in a stage, with its code.
fn modules() -> Vec<(Module, String)> {
    let mut modules = Vec::new();
    for (path, code) in project_files("src", "rs") {
        let path = path.trim_end_matches(".rs").trim_end_matches("/mod");
        if path != "main" && path != "fuzzing" {
            modules.push((path.split('/').map(str::to_owned).collect(), code));
        }
    }
    modules
}

/// The paths in some code that start with `crate` or `super`, from the top of the crate.
fn imports(module: &Module, code: &str) -> Vec<Module> {
    let path = Regex::new(r"\b((?:crate::|super::)(?:\w+::)*)(\w+|\{[^}]*\})").unwrap();
    let mut found = Vec::new();
    for captures in path.captures_iter(code) {
        for last in captures[2].trim_matches(['{', '}']).split(',') {
            let mut target = module.clone();
            for part in format!("{}{}", &captures[1], last.trim()).split("::") {
                match part {
                    "crate" => target.clear(),
                    "super" => _ = target.pop(),
                    "self" | "" => {}
                    _ => target.push(part.to_owned()),
                }
            }
            found.push(target);
        }
    }
    found
}

#[test]
fn a_stage_knows_only_those_before_it() {
    let rank = |module: &Module| {
        let position = STAGES.iter().position(|&stage| stage == module[0]);
        position.unwrap_or_else(|| panic!("{module:?} is in no stage"))
    };
    for (module, code) in modules() {
        for target in imports(&module, &code)
            .iter()
            .filter(|target| !target.is_empty())
        {
            assert!(rank(target) <= rank(&module), "{module:?} uses {target:?}");
        }
    }
}

#[test]
fn only_the_list_of_languages_names_their_folders() {
    let modules = modules();
    let homes = modules
        .iter()
        .filter(|(_, code)| code.contains("impl Language for"));
    let homes: Vec<&Module> = homes.map(|(module, _)| module).collect();
    assert!(homes.len() >= 2, "the languages were not found");
    for (module, code) in modules
        .iter()
        .filter(|(module, _)| *module != ["languages"])
    {
        for home in homes.iter().filter(|home| !module.starts_with(home)) {
            let names_it = imports(module, code)
                .iter()
                .any(|target| target.starts_with(home))
                || code.contains(&home.join("::"));
            assert!(!names_it, "{module:?} names {home:?}");
        }
    }
}

#[test]
fn no_two_files_of_a_folder_import_each_other() {
    // What each file or folder uses of its siblings.
    let mut uses: BTreeMap<Module, BTreeSet<Module>> = BTreeMap::new();
    for (module, code) in modules() {
        for target in imports(&module, &code) {
            if let Some(fork) = module
                .iter()
                .zip(&target)
                .position(|(own, other)| own != other)
            {
                uses.entry(module[..=fork].to_vec())
                    .or_default()
                    .insert(target[..=fork].to_vec());
            }
        }
    }
    assert!(uses.len() > 100, "the imports were not found");
    for start in uses.keys() {
        let (mut pending, mut seen) = (vec![start], BTreeSet::new());
        while let Some(user) = pending.pop() {
            for used in uses.get(user).into_iter().flatten() {
                assert_ne!(used, start, "{user:?} closes a cycle");
                if seen.insert(used) {
                    pending.push(used);
                }
            }
        }
    }
}
