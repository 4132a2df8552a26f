//! Runs `tests/cases/*.case`. The README there explains the format.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::path::Path;

use rayon::prelude::*;
use serde_json::Value;

use crate::repo::{self, Repo, list, place, sections, text};

/// The name and text of each case.
pub fn all() -> Vec<(String, String)> {
    let paths = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let cases = paths.filter(|path| path.extension().is_some_and(|extension| extension == "case"));
    let cases: Vec<_> = cases
        .map(|path| (path.file_name().unwrap().display().to_string(), std::fs::read_to_string(path).unwrap()))
        .collect();
    assert!(cases.len() > 40, "the cases are missing");
    cases
}

#[test]
fn every_case_holds() {
    let failed =
        |(name, case): (String, String)| failures(&case).into_iter().map(move |failure| format!("{name}: {failure}"));
    let failures: Vec<String> = all().into_par_iter().flat_map_iter(failed).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_wrong_expectation_fails() {
    let case = "== old/a.c\nint f(void) { return 1; }\n== new/a.c\nint f(void) { return 2; }\n== expect\nchange f signature\ndef g function a.c:1\nnodef f\n";
    assert_eq!(failures(case).len(), 3);
}

/// The expectations of a case that do not hold.
fn failures(case: &str) -> Vec<String> {
    let repo = Repo::with_change(case);
    let expected = sections(case).into_iter().find(|(name, _)| *name == "expect").expect("a case expects something").1;
    let lines: Vec<(&str, &str)> = expected.lines().filter_map(|line| line.split_once(' ')).collect();
    let ask = |command| {
        LazyCell::new(Box::new({
            let repo = &repo;
            move || repo.json_in(".", &[command, "HEAD~", "HEAD"])
        }) as Box<dyn Fn() -> (i32, Value)>)
    };
    let (diff, check, api, rows) = (ask("diff"), ask("check"), ask("api"), LazyCell::new(|| repo.rows()));
    let mut targets = HashMap::new();

    let mut holds = |verb: &str, rest: &str| match (verb, rest) {
        ("change", _) => true,
        ("ref", "none") => list(&diff.1, "symbols").iter().all(|symbol| list(symbol, "references").is_empty()),
        ("ref", _) => references(&diff.1).contains(&rest.to_owned()),
        ("check", "pass") => check.0 == 0,
        ("check" | "warn", _) => {
            let is_it = |finding: &Value| {
                format!("{} {}", text(finding, "rule"), text(finding, "name")) == rest
                    && (finding["level"] == "error") == (verb == "check")
            };
            list(&check.1, "findings").iter().any(is_it) && check.0 == i32::from(verb == "check")
        }
        ("quiet", _) => list(&check.1, "findings").iter().all(|finding| finding["rule"] != rest),
        ("api", _) => match rest.strip_prefix("not ") {
            Some(name) => list(&api.1, "entries").iter().all(|entry| entry["name"] != name),
            None => list(&api.1, "entries")
                .iter()
                .any(|entry| format!("{} {}", text(entry, "name"), text(entry, "class")) == rest),
        },
        ("def" | "decl", _) => declared(&rows).any(|row| {
            text(row, "role").starts_with(verb)
                && format!("{} {} {}", text(row, "name"), text(row, "kind"), place(row)) == rest
        }),
        ("nodef", _) => declared(&rows).all(|row| text(row, "name").rsplit("::").next() != Some(rest)),
        ("resolve", _) => {
            let (word, target) = rest.split_once(' ').unwrap();
            let [symbol] = list(reference(&repo, &rows, word), "targets") else { return false };
            let homes: Vec<&Value> = declared(&rows).filter(|row| row["symbol"] == *symbol).collect();
            let definitions =
                homes.iter().filter(|row| row["role"] == "definition" && row["kind"] != "namespace").count();
            // One id may not stand for several things.
            let is_own = *targets.entry(symbol.to_string()).or_insert(target.to_owned()) == target
                && (definitions < 2 || case.contains("#el"));
            is_own && homes.iter().any(|row| place(row) == target)
        }
        ("unsure", _) => list(reference(&repo, &rows, rest), "targets").len() != 1,
        ("understood", "all") => list(&diff.1, "skipped").is_empty(),
        _ => panic!("unknown expectation {verb}"),
    };
    let mut failures: Vec<String> =
        lines.iter().filter(|(verb, rest)| !holds(verb, rest)).map(|(verb, rest)| format!("{verb} {rest}")).collect();
    if lines.iter().any(|(verb, _)| *verb == "change") {
        let mut wanted: Vec<&str> =
            lines.iter().filter(|&&(verb, rest)| verb == "change" && rest != "none").map(|&(_, rest)| rest).collect();
        wanted.sort_unstable();
        let found = repo::changes(&diff.1);
        failures.extend((found != wanted).then(|| format!("the changes are {found:?}, not {wanted:?}")));
    }
    failures
}

fn declared(rows: &[Value]) -> impl Iterator<Item = &Value> {
    rows.iter().filter(|row| row["role"] != "reference")
}

/// `NAME CHANGE PATH:LINE` for each reference change.
fn references(report: &Value) -> Vec<String> {
    let line = |symbol: &Value, reference: &Value| {
        format!(
            "{} {} {}",
            text(symbol, "name"),
            text(reference, "change"),
            place(&reference[if reference["new"].is_null() { "old" } else { "new" }])
        )
    };
    list(report, "symbols")
        .iter()
        .flat_map(|symbol| list(symbol, "references").iter().map(move |reference| line(symbol, reference)))
        .collect()
}

/// The row of `PATH:LINE:WORD[#N]`.
fn reference<'r>(repo: &Repo, rows: &'r [Value], address: &str) -> &'r Value {
    let [path, line, word] = address.splitn(3, ':').collect::<Vec<_>>()[..] else { panic!("bad address {address}") };
    let (word, nth) = word.split_once('#').map_or((word, 1), |(word, nth)| (word, nth.parse().unwrap()));
    let source = repo.read(path);
    let source = source.lines().nth(line.parse::<usize>().unwrap() - 1).unwrap().as_bytes();
    let is_edge = |at: usize| source.get(at).is_none_or(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_');
    let mut starts = (0..source.len()).filter(|&at| {
        source[at..].starts_with(word.as_bytes()) && is_edge(at.wrapping_sub(1)) && is_edge(at + word.len())
    });
    let column = starts.nth(nth - 1).unwrap_or_else(|| panic!("no word at {address}")) + 1;
    let is_it =
        |row: &&Value| row["role"] == "reference" && place(row) == format!("{path}:{line}") && row["column"] == column;
    rows.iter().find(is_it).unwrap_or_else(|| panic!("no reference at {address}"))
}
