//! Merges, backports and rewritten branches that nobody has checked out.

use insta::assert_snapshot;
use serde_json::Value;

use crate::repo::{Repo, list, text};

const BASE: &str = "== net.h\n#include <zlib.h>\nint shut(int fd);\n\
    == net.c\n#include \"net.h\"\nint shut(int fd) { return fd < 0 ? -1 : fd * 2 + 1; }\n\
    == main.c\n#include \"net.h\"\nint main(void) {\n  int a = 1;\n\n\n\n\n  int b = 2;\n  return a + b;\n}\n";
const RENAME: &str = "== net.h\n#include <zlib.h>\nint close_fd(int fd);\n\
    == net.c\n#include \"net.h\"\nint close_fd(int fd) { return fd < 0 ? -1 : fd * 2 + 1; }\n";
const CALL: &str = "== job.c\n#include \"net.h\"\nint job(void) { return shut(3); }\n";

/// `main` and `topic`, each with one commit of its own.
fn forked(on_main: &str, on_topic: &str) -> Repo {
    let repo = Repo::with(BASE);
    repo.git(&["switch", "-qc", "topic"]);
    repo.commit(on_topic);
    repo.git(&["switch", "-q", "main"]);
    repo.commit(on_main);
    repo
}

fn main_with(old: &str, new: &str) -> String {
    BASE[BASE.find("== main.c").unwrap()..].replace(old, new)
}

/// `level rule name` of each finding.
fn findings(report: &Value) -> Vec<String> {
    let line = |finding| {
        ["level", "rule", "name"]
            .map(|field| text(finding, field))
            .join(" ")
    };
    list(report, "findings").iter().map(line).collect()
}

#[test]
fn a_rename_and_a_new_call_break_the_merge_and_both_commits_are_named() {
    let repo = forked(RENAME, CALL);
    let objects = repo.git(&["count-objects"]);
    assert_snapshot!(repo.run(&["check", "--merge", "main", "topic"]));
    assert_eq!(repo.run(&["check", "--merge", "topic", "main"]).status, 1);
    assert_eq!(repo.run(&["check", "--merge", "topic"]).status, 1);
    assert_eq!(
        repo.run(&["review", "--merge", "main", "topic", "--fail-on", "error"])
            .status,
        1
    );
    assert_eq!(
        repo.changes(&["diff", "--merge", "main", "topic"]),
        ["job added"]
    );
    assert_eq!(repo.git(&["count-objects"]), objects);
}

#[test]
fn it_works_in_a_bare_repository_and_follows_a_renamed_file() {
    let repo = forked(RENAME, &main_with("a + b", "shut(a + b)"));
    repo.git(&["mv", "main.c", "start.c"]);
    repo.commit_all("move");
    repo.git(&["clone", "-q", "--bare", ".", "bare.git"]);
    let (status, report) = repo.json_in("bare.git", &["check", "--merge", "main", "topic"]);
    assert_eq!(
        (status, text(&list(&report, "findings")[0], "path")),
        (1, "start.c")
    );
}

#[test]
fn what_one_side_broke_alone_is_not_the_merges() {
    let repo = forked(
        "== other.c\nint other;\n",
        &CALL.replace("shut(3)", "shut(3, 4)"),
    );
    assert_eq!(repo.run(&["check", "--merge", "main", "topic"]).status, 0);
    // A merge commit still brings it into main.
    repo.git(&["merge", "-q", "--no-edit", "topic"]);
    assert_eq!(repo.run(&["check", "HEAD^", "HEAD"]).status, 1);
}

#[test]
fn a_merge_commit_is_judged_against_both_parents() {
    let repo = forked(RENAME, CALL);
    repo.git(&["merge", "-q", "--no-edit", "topic"]);
    let report = repo.json(&["check", "HEAD^", "HEAD"]);
    assert_eq!(findings(&report), ["error dangling-reference shut"]);
    repo.commit("== later.c\nint later;\n");
    assert_eq!(repo.run(&["check", "HEAD~2", "HEAD"]).status, 1);
}

#[test]
fn a_conflict_is_named_with_its_symbols_and_the_rest_is_judged() {
    let repo = forked(
        &(main_with("a = 1", "a = 5") + RENAME),
        &(main_with("a = 1", "a = 6") + CALL),
    );
    let report = repo.json(&["check", "--merge", "main", "topic"]);
    assert_eq!(
        findings(&report),
        [
            "error dangling-reference shut",
            "warning merge-conflict main.c"
        ]
    );
    assert!(
        text(&list(&report, "findings")[1], "message").contains("'main'"),
        "{report}"
    );
}

#[test]
fn a_symbol_that_both_sides_edit_cleanly_is_a_note() {
    let repo = forked(&main_with("a = 1", "a = 5"), &main_with("b = 2", "b = 6"));
    let report = repo.json(&["check", "--merge", "main", "topic"]);
    assert_eq!(findings(&report), ["note edited-on-both-sides main"]);
}

#[test]
fn several_merge_bases_are_merged_first() {
    let repo = forked(&main_with("a = 1", "a = 5"), &main_with("b = 2", "b = 6"));
    repo.git(&["merge", "-q", "--no-edit", "topic"]);
    repo.commit(&main_with("a = 1", "a = 7").replace("b = 2", "b = 6"));
    repo.git(&["switch", "-q", "topic"]);
    repo.git(&["merge", "-q", "--no-edit", "main~2"]);
    repo.commit(&main_with("a = 1", "a = 5").replace("b = 2", "b = 8"));
    assert_eq!(
        repo.git(&["merge-base", "--all", "main", "topic"])
            .lines()
            .count(),
        2
    );
    let report = repo.json(&["check", "--merge", "main", "topic"]);
    assert_eq!(findings(&report), ["note edited-on-both-sides main"]);
}

#[test]
fn a_merge_driver_is_never_run() {
    let repo = forked(&main_with("a = 1", "a = 5"), &main_with("b = 2", "b = 6"));
    repo.commit("== .gitattributes\n*.c merge=own\n");
    repo.git(&["config", "merge.own.driver", "touch ran"]);
    assert_eq!(repo.run(&["check", "--merge", "main", "topic"]).status, 0);
    assert_eq!(repo.git(&["status", "--short"]), "");
}

#[test]
fn no_common_ancestor_is_one_message_with_the_cure() {
    let repo = forked(RENAME, CALL);
    repo.git(&[
        "clone",
        "-q",
        "--depth=1",
        "--no-single-branch",
        &format!("file://{}", repo.root.display()),
        "shallow",
    ]);
    let ran = repo.run_in("shallow", &["check", "--merge", "main", "origin/topic"]);
    assert!(
        ran.status == 2 && ran.stderr.lines().count() == 1 && ran.stderr.contains("--unshallow"),
        "{ran}"
    );
}

#[test]
fn a_backport_names_the_commit_that_it_lacks() {
    let repo = Repo::with(BASE);
    repo.git(&["tag", "v1"]);
    repo.commit(RENAME);
    repo.commit(&CALL.replace("shut", "close_fd"));
    assert_snapshot!(repo.run(&["check", "--onto", "v1", "HEAD"]));
    assert_eq!(repo.run(&["check", "--onto", "v1", "v1..HEAD"]).status, 0);
}

#[test]
fn each_commit_of_a_series_is_shown_and_judged() {
    let repo = Repo::with(BASE);
    repo.commit(&CALL.replace("shut(3)", "shut(3, 4)"));
    repo.commit(CALL);
    assert_eq!(repo.run(&["check", "HEAD~2..HEAD"]).status, 0);
    let ran = repo.run(&["check", "--each", "HEAD~2..HEAD"]);
    assert!(
        ran.status == 1
            && ran
                .stdout
                .contains(&repo.git(&["rev-parse", "--short=12", "HEAD~"])),
        "{ran}"
    );
    let shown = repo.run(&["show", "HEAD~2..HEAD"]).stdout;
    assert_eq!(
        shown,
        format!("{}\n{}", repo.run(&["show", "HEAD~"]), repo.run(&["show"]))
    );
}

#[test]
fn remerge_diff_lists_only_what_the_resolution_changed() {
    let repo = forked(RENAME, &format!("{CALL}int other;\n"));
    repo.git(&["merge", "-q", "--no-commit", "topic"]);
    repo.commit(&format!("{}int other;\n", CALL.replace("shut", "close_fd")));
    assert_eq!(repo.changes(&["show"]), ["job added", "other added"]);
    assert_eq!(repo.changes(&["show", "--remerge-diff"]), ["job body"]);
}

#[test]
fn interdiff_leaves_out_what_a_rebase_brought() {
    let repo = forked("== other.c\nint other;\n", CALL);
    repo.git(&["switch", "-q", "topic"]);
    repo.git(&["tag", "v1"]);
    repo.git(&["rebase", "-q", "main"]);
    repo.write(
        "job.c",
        "#include \"net.h\"\nint job(void) { return shut(4); }\n",
    );
    repo.git(&["commit", "-qa", "--amend", "--no-edit"]);
    assert_eq!(
        repo.changes(&["diff", "v1", "topic"]),
        ["job body", "other added"]
    );
    assert_eq!(
        repo.changes(&["interdiff", "v1", "topic", "--base", "main"]),
        ["job body"]
    );
    repo.git(&["branch", "-m", "main", "trunk"]);
    assert!(
        repo.run(&["interdiff", "v1", "topic"])
            .stderr
            .contains("--base")
    );
    repo.git(&["branch", "--set-upstream-to", "trunk"]);
    assert_eq!(
        repo.changes(&["interdiff", "topic@{2}", "topic"]),
        ["job body"]
    );
}
