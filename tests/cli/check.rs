//! `check` as a user meets it. Each rule's logic is tried in `tests/cases`.

use std::process::Stdio;

use insta::assert_snapshot;

use crate::repo::{BINARY, Ran, Repo};

const BEFORE: &str = "\
== timer.h
int next_timeout(int now);
== timer.c
#include \"timer.h\"
int next_timeout(int now) { return now < 0 ? 0 : now + 16; }
== win/loop.c
#include \"../timer.h\"
int wait_time(void) { return next_timeout(0); }
";

/// A repository in whose index the function is renamed, but not its caller.
pub fn half_renamed() -> Repo {
    let repo = Repo::with(BEFORE);
    rename_in(&repo, &["timer.h", "timer.c"]);
    repo.git(&["add", "-u"]);
    repo
}

pub fn rename_in(repo: &Repo, paths: &[&str]) {
    for path in paths {
        repo.write(
            path,
            repo.read(path).replace("next_timeout", "earliest_timer"),
        );
    }
}

#[test]
fn prints_findings_as_a_compiler_does() {
    assert_snapshot!(half_renamed().run(&["check"]));
}

#[test]
fn json_gives_the_place_and_the_cause() {
    assert_snapshot!(half_renamed().run(&["check", "--format", "json"]));
}

#[test]
fn judges_the_index_whatever_the_work_tree_holds() {
    let repo = half_renamed();
    rename_in(&repo, &["win/loop.c"]);
    assert_eq!(repo.run_in("win", &["check"]).status, 1);
    repo.git(&["add", "-u"]);
    repo.write(
        "win/loop.c",
        "int broken(void) { return next_timeout(0); }\n",
    );
    assert_eq!(repo.run(&["check"]).status, 0);
}

#[test]
fn a_fault_that_was_there_before_is_not_reported() {
    let repo = half_renamed();
    repo.commit_all("break it");
    repo.write("win/loop.c", repo.read("win/loop.c") + "int other;\n");
    assert_eq!(repo.run(&["check", "HEAD"]).status, 0);
}

#[test]
fn many_findings_with_one_cause_are_counted() {
    let repo = half_renamed();
    repo.write(
        "win/loop.c",
        repo.read("win/loop.c") + "void spin(void) {\n" + &"next_timeout(1);\n".repeat(9) + "}\n",
    );
    assert!(
        repo.run(&["check", "HEAD"])
            .stdout
            .contains("… and 5 more in 1 file")
    );
    assert_eq!(
        repo.run(&["check", "HEAD", "--all"])
            .stdout
            .matches("error:")
            .count(),
        10
    );
}

#[test]
fn settings_set_levels_and_exclusions() {
    let repo = half_renamed();
    let status = |settings: &str, flags: &[&str]| {
        repo.write(".symdiff.toml", settings);
        repo.git(&["add", ".symdiff.toml"]);
        repo.run(&[&["check"], flags].concat()).status
    };
    let lowered = "[rules]\ndangling-reference = \"warning\"\n";
    assert_eq!(
        [status("", &[]), status("", &["--fail-on", "never"])],
        [1, 0]
    );
    assert_eq!(
        [
            status(lowered, &[]),
            status(lowered, &["--fail-on", "warning"])
        ],
        [0, 1]
    );
    assert_eq!(
        status(
            "[rules]\ndangling-reference = \"off\"\n",
            &["--fail-on", "warning"]
        ),
        0
    );
    assert_eq!(status("exclude = [\"win\"]\n", &[]), 0);
}

#[test]
fn bad_settings_give_the_line_and_the_cause() {
    let repo = half_renamed();
    repo.write(".symdiff.toml", "[rules]\n\ndangling = \"off\"\n");
    let ran = repo.run(&["check", "HEAD"]);
    assert!(
        ran.status == 2
            && ran
                .stderr
                .contains(".symdiff.toml:3: unknown variant `dangling`"),
        "{ran}"
    );
}

#[test]
fn a_file_that_cannot_be_read_is_never_passed_in_silence() {
    let repo = Repo::with(BEFORE);
    repo.write("timer.c", b"\0\x01\x02");
    assert_snapshot!(repo.run(&["check", "HEAD", "--quiet"]));
}

#[test]
fn the_verdict_survives_a_closed_pipe() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = half_renamed()
        .command(BINARY)
        .arg("check")
        .stdout(writer)
        .stderr(Stdio::piped())
        .output()
        .unwrap();
    assert_eq!(
        (output.status.code(), output.stderr.as_slice()),
        (Some(1), &b""[..])
    );
}

#[test]
fn the_pre_commit_framework_names_the_range() {
    let repo = half_renamed();
    repo.commit_all("break it");
    assert_eq!(repo.run(&["check"]).status, 0);
    let output = repo
        .command(BINARY)
        .arg("check")
        .env("PRE_COMMIT_FROM_REF", "HEAD~")
        .env("PRE_COMMIT_TO_REF", "HEAD")
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn a_push_of_the_first_commit_is_judged_whole() {
    let repo = Repo::with("== a.c\nint twice(void) { return 1; }\nint twice(void) { return 2; }\n");
    let status = |flags: &[&str]| {
        repo.command(BINARY)
            .arg("check")
            .args(flags)
            .env("PRE_COMMIT_LOCAL_BRANCH", "main")
            .output()
            .unwrap()
            .status
            .code()
    };
    assert_eq!((status(&[]), status(&["--staged"])), (Some(1), Some(0)));
}

#[test]
fn with_nothing_staged_it_says_so_and_how_to_judge_the_work_tree() {
    let repo = half_renamed();
    repo.git(&["reset", "-q"]);
    let told = "Nothing is staged in any source file, so nothing was checked.\n\
        To judge the work tree: git symdiff check HEAD\n";
    assert_eq!(repo.run(&["check"]).to_string(), told);
    assert_eq!(
        repo.run(&["check", "--format", "markdown"]).to_string(),
        told
    );
    assert_eq!(repo.run(&["check", "--format", "json"]).stderr, told);
    assert_eq!(repo.run(&["check", "--quiet"]).to_string(), "");
    assert_eq!(repo.run(&["check", "HEAD"]).status, 1);
}

/// `check` as the pre-commit framework starts it.
fn under_framework(repo: &Repo, variables: &[(&str, &str)]) -> Ran {
    repo.command(BINARY)
        .arg("check")
        .env("PRE_COMMIT", "1")
        .envs(variables.iter().copied())
        .output()
        .unwrap()
        .into()
}

#[test]
fn the_framework_outside_a_commit_gets_the_latest_change_judged() {
    let repo = half_renamed();
    let judges = |what: &str, status: i32| {
        let ran = under_framework(&repo, &[]);
        assert!(ran.status == status && ran.stderr.contains(what), "{ran}");
    };
    assert_eq!(
        under_framework(&repo, &[]).to_string(),
        repo.run(&["check"]).to_string()
    );
    repo.git(&["reset", "-q"]);
    judges("the work tree", 1);
    repo.commit_all("break it");
    judges("the last commit", 1);
    // A commit that only rewords the last one is not to blame for it.
    assert_eq!(
        under_framework(&repo, &[("GIT_INDEX_FILE", ".git/index")]).status,
        0
    );
    rename_in(&repo, &["win/loop.c"]);
    repo.commit_all("mend it");
    judges("the last commit", 0);
    repo.commit("== README\nwords\n");
    judges("all files", 0);
}

#[test]
fn the_framework_in_a_clone_of_one_commit_gets_all_files_judged() {
    let (origin, repo) = (Repo::with(BEFORE), Repo::folder());
    origin.commit("== a.c\nint twice(void) { return 1; }\nint twice(void) { return 2; }\n");
    repo.git(&[
        "clone",
        "-q",
        "--depth=1",
        &format!("file://{}", origin.root.display()),
        ".",
    ]);
    let ran = under_framework(&repo, &[]);
    assert!(
        ran.stderr.contains("all files") && ran.stdout.contains("[duplicate-definition]"),
        "{ran}"
    );
}

#[test]
fn with_no_old_side_a_mismatch_is_an_error_too() {
    let repo = Repo::with("== a.cc\nstruct S { int f(int a); };\nint S::f() { return 0; }\n");
    let ran = under_framework(&repo, &[]);
    assert!(
        ran.status == 1 && ran.stdout.contains("error: this definition of 'S::f'"),
        "{ran}"
    );
}

#[test]
fn a_pushed_range_with_no_common_ancestor_is_judged() {
    let repo = half_renamed();
    repo.git(&["checkout", "-q", "--orphan", "rewritten"]);
    let status = || {
        repo.commit_all("anew");
        under_framework(
            &repo,
            &[
                ("PRE_COMMIT_FROM_REF", "main"),
                ("PRE_COMMIT_TO_REF", "HEAD"),
            ],
        )
        .status
    };
    assert_eq!(status(), 1);
    rename_in(&repo, &["win/loop.c"]);
    assert_eq!(status(), 0);
}

#[test]
fn every_rule_is_explained_here_and_in_the_manual() {
    let all = Repo::folder().run(&["check", "--explain"]).stdout;
    let rules: Vec<&str> = all
        .lines()
        .filter(|line| line.starts_with(|first: char| first.is_alphabetic()))
        .collect();
    assert_eq!(rules.len(), 18);
    assert!(
        rules
            .iter()
            .all(|rule| include_str!("../../docs/check.md").contains(&format!("| `{rule}` |")))
    );
    assert!(
        all.contains(
            Repo::folder()
                .run(&["check", "--explain", "call-mismatch"])
                .stdout
                .trim_end()
        )
    );
}
