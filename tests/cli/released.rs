//! What users stored or wrote against version 0.1.0 still works. The files in `tests/released` never
//! change. Its hooks are tried in `hook_setups.rs`.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::check::half_renamed;
use crate::formats::validate;
use crate::repo::{Repo, list, place, project_files, text};
use crate::review::CHANGE;

const SETTINGS: &str = include_str!("../released/symdiff.toml");

fn findings(repo: &Repo) -> Vec<String> {
    let describe = |finding| {
        let (level, rule) = (text(finding, "level"), text(finding, "rule"));
        format!("{} {level} {rule}", text(finding, "path"))
    };
    let report = repo.json(&["check", "HEAD^"]);
    let mut findings: Vec<String> = list(&report, "findings").iter().map(describe).collect();
    findings.sort();
    findings
}

#[test]
fn settings_choose_files_languages_and_levels() {
    let call = "#include \"a.h\"\nint f(void) { return gone(); }\n";
    let large = "\n".repeat(4097);
    let repo = Repo::with_change(&format!(
        "== old/a.h\nint gone(void);\nint take(int a);\n\
         == new/a.h\nint take(int a, int b);\n\
         == both/sketch.pde\n{call}\
         == both/third_party/b.c\n{call}\
         == both/table.inc\n{call}\
         == both/query.pc\n#include \"a.h\"\nint g(void) {{ return take(1); }}\n\
         == new/large.c\n{large}\
         == both/.symdiff.toml\n{SETTINGS}"
    ));
    assert_eq!(
        findings(&repo),
        [
            "large.c note unread-file",
            "query.pc note call-mismatch",
            "sketch.pde warning dangling-reference"
        ]
    );
}

#[test]
fn settings_say_what_is_public_and_accepted() {
    let repo = Repo::with_change(&format!(
        "== old/src/lib.h\nvoid lib__start();\n\
         namespace lib {{ namespace hidden {{ void f(); }} struct Socket {{ void flush(); }}; }}\n\
         == new/src/lib.h\nnamespace lib {{ struct Socket {{}}; }}\n\
         == old/include/other.h\nvoid other();\n\
         == both/.symdiff.toml\n{SETTINGS}"
    ));
    let (status, report) = repo.json_in(".", &["api", "HEAD^", "--fail-on", "breaking"]);
    let [entry] = list(&report, "entries") else {
        panic!("{report:#}");
    };
    assert_eq!((status, text(entry, "name")), (0, "lib::Socket::flush"));
    assert_eq!(entry["accepted"], true);
}

#[test]
fn a_comment_allows_one_finding() {
    let repo = half_renamed();
    repo.write(
        "win/loop.c",
        "#include \"../timer.h\"\nvoid f(void) {\n\
         // symdiff: allow(dangling-reference)\nnext_timeout(1);\n\
         next_timeout(2); /* symdiff: allow(dangling-reference) */\n\
         next_timeout(3); // symdiff: allow(call-mismatch)\n\
         next_timeout(4); // symdiff: allow(dangling-reference)\n}\n",
    );
    let report = repo.json(&["check", "HEAD"]);
    let errors = list(&report, "findings")
        .iter()
        .filter(|finding| finding["level"] == "error");
    assert_eq!(errors.map(place).collect::<Vec<_>>(), ["win/loop.c:6"]);
}

/// The name of each field that a schema describes, at any depth.
fn fields(schema: &Value) -> BTreeSet<&str> {
    match schema {
        Value::Array(items) => items.iter().flat_map(fields).collect(),
        Value::Object(keywords) => {
            let own = schema["properties"].as_object().into_iter().flatten();
            own.map(|(name, _)| name.as_str())
                .chain(keywords.values().flat_map(fields))
                .collect()
        }
        _ => BTreeSet::new(),
    }
}

#[test]
fn json_fits_the_schemas_of_version_1() {
    let repo = Repo::with_change(&format!("{CHANGE}== new/unread.c\n\0"));
    let released = project_files("tests/released/schemas", "json");
    assert_eq!(released.len(), 9);
    for (name, schema) in released {
        let command = name.trim_end_matches(".json");
        let documents = match command {
            "index" => repo.rows(),
            "unreferenced" => vec![repo.json(&[command])],
            "defs" | "log" | "xref" => vec![repo.json(&[command, "dial"])],
            _ => vec![repo.json(&[command, "HEAD^"])],
        };
        let schema: Value = serde_json::from_str(&schema).unwrap();
        assert_eq!(validate(&documents, &schema), Ok(()), "{command}");

        // Output can fit and still have lost an optional field.
        let current: Value = serde_json::from_str(&repo.run(&["schema", command]).stdout).unwrap();
        let lost = &fields(&schema) - &fields(&current);
        assert!(lost.is_empty(), "{command} lost {lost:?}");
    }
}
