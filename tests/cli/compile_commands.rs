//! `--compile-commands` and its setting.

use serde_json::json;

use crate::repo::{Repo, list, place};

/// Without flags, `include/config.h` answers.
const TWO_HEADERS: &str = r#"
== include/config.h
#define LIMIT 1
== far/away/config.h

enum { LIMIT = 2 };
== src/main.c
#include "config.h"
int limit(void) { return LIMIT; }
"#;

fn with_database(command: &str) -> Repo {
    let repo = Repo::with(TWO_HEADERS);
    let database = json!([{"directory": ".", "file": "../src/main.c", "command": command}]);
    repo.write("build/compile_commands.json", database.to_string());
    repo
}

/// Where the `LIMIT` that `main.c` uses is defined.
fn definition(repo: &Repo, flags: &[&str]) -> String {
    let answer = repo.json(&[&["xref", "src/main.c:2:26"], flags].concat());
    place(&list(&list(&answer, "symbols")[0], "definitions")[0])
}

#[test]
fn the_flag_and_the_setting_give_the_include_folders() {
    let repo = with_database("cc -I ../far/away -c ../src/main.c");
    assert_eq!(definition(&repo, &[]), "include/config.h:1");
    let flag = ["--compile-commands", "build/compile_commands.json"];
    assert_eq!(definition(&repo, &flag), "far/away/config.h:2");
    repo.write(
        ".symdiff.toml",
        "compile-commands = 'build/compile_commands.json'\n",
    );
    assert_eq!(definition(&repo, &[]), "far/away/config.h:2");
}

#[test]
fn a_definition_is_expanded_as_a_macro_is() {
    let repo = with_database("cc -DSPACE=net -c ../src/main.c");
    repo.commit("== dial.cc\nnamespace SPACE { int dial(); }\n");
    let name = |flags: &[&str]| {
        repo.json(&[&["xref", "dial"], flags].concat())["symbols"][0]["name"].clone()
    };
    assert_eq!(name(&[]), "SPACE::dial");
    assert_eq!(
        name(&["--compile-commands", "build/compile_commands.json"]),
        "net::dial"
    );
}

#[test]
fn a_missing_file_stops_the_flag_but_not_the_setting() {
    let repo = Repo::with(TWO_HEADERS);
    let given = repo.run(&["check", "--compile-commands", "none.json"]);
    assert_eq!(given.status, 2);
    assert!(given.stderr.contains("cannot use none.json"));

    repo.commit("== .symdiff.toml\ncompile-commands = 'none.json'\n");
    let set = repo.run(&["xref", "limit"]);
    assert_eq!(set.status, 0);
    assert!(set.stderr.contains("none.json"), "{}", set.stderr);
}
