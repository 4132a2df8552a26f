//! Real `git commit` and `git push` calls through the installed hooks.
#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;

use crate::check::{half_renamed, rename_in};
use crate::repo::{Ran, Repo};

fn hooked() -> Repo {
    let repo = half_renamed();
    assert_eq!(
        repo.run(&[
            "hook",
            "install",
            "pre-commit",
            "pre-merge-commit",
            "pre-push"
        ])
        .status,
        0
    );
    repo
}

#[track_caller]
pub fn assert_refused(ran: Ran) {
    assert!(
        ran.status != 0 && ran.to_string().contains("[dangling-reference]"),
        "{ran}"
    );
}

pub fn write_script(repo: &Repo, path: &str, body: &str) {
    repo.write(path, format!("#!/bin/sh\n{body}\n"));
    std::fs::set_permissions(repo.root.join(path), PermissionsExt::from_mode(0o755)).unwrap();
}

#[test]
fn a_commit_is_judged_by_what_it_will_hold() {
    let repo = hooked();
    assert_refused(repo.try_git(&["commit", "-m", "half"]));
    assert_refused(repo.try_git(&["commit", "--amend", "--no-edit"]));
    rename_in(&repo, &["win/loop.c"]);
    assert_refused(repo.try_git(&["-C", "win", "commit", "-m", "half"]));
    repo.git(&["add", "-u"]);
    assert_refused(repo.try_git(&["commit", "-m", "only these", "timer.h", "timer.c"]));
    repo.git(&["reset", "-q", "win/loop.c"]);
    let ran = repo.try_git(&["commit", "-qam", "whole"]);
    assert_eq!(ran.to_string(), "");
}

#[test]
fn a_first_commit_is_checked() {
    let repo = Repo::new();
    repo.run(&["hook", "install"]);
    repo.write(
        "a.c",
        "int f(void) { return 1; }\nint f(void) { return 2; }\n",
    );
    repo.git(&["add", "."]);
    assert!(
        repo.try_git(&["commit", "-m", "first"])
            .stderr
            .contains("[duplicate-definition]")
    );
    repo.write("a.c", "int f(void) { return 1; }\n");
    repo.git(&["commit", "-qam", "first"]);
}

#[test]
fn a_linked_work_tree_is_judged_by_its_own_index() {
    let repo = hooked();
    repo.git(&["worktree", "add", "-q", "linked"]);
    repo.git(&[
        "-C",
        "linked",
        "commit",
        "-q",
        "--allow-empty",
        "-m",
        "nothing",
    ]);
    rename_in(&repo, &["linked/timer.h", "linked/timer.c"]);
    assert_refused(repo.try_git(&["-C", "linked", "commit", "-am", "half"]));
}

/// `main` renames the function everywhere while `topic` adds a caller.
fn diverged() -> Repo {
    let repo = hooked();
    rename_in(&repo, &["win/loop.c"]);
    repo.git(&["commit", "-qam", "rename"]);
    repo.git(&["switch", "-qc", "topic", "HEAD~"]);
    repo.commit(
        "== poll.c\n#include \"timer.h\"\nint poll_time(void) { return next_timeout(1); }\n",
    );
    repo
}

#[test]
fn a_merge_is_refused_for_what_only_the_merge_breaks() {
    for (onto, other) in [("main", "topic"), ("topic", "main")] {
        let repo = diverged();
        repo.git(&["switch", "-q", onto]);
        repo.git(&["merge", "-q", "--no-commit", other]);
        assert_refused(repo.try_git(&["commit", "--no-edit"]));
        rename_in(&repo, &["poll.c"]);
        repo.git(&["commit", "-qa", "--no-edit"]);
    }
}

#[test]
fn a_merge_is_not_blamed_for_a_parent() {
    let repo = hooked();
    repo.git(&["switch", "-qc", "broken"]);
    repo.commit_all("half");
    repo.git(&["switch", "-q", "main"]);
    repo.commit("== other.c\nint other;\n");
    repo.git(&["merge", "-q", "--no-commit", "broken"]);
    repo.git(&["commit", "-q", "--no-edit"]);
}

#[test]
fn a_merge_with_no_conflict_is_checked_by_default() {
    let repo = diverged();
    repo.run(&["hook", "uninstall"]);
    repo.run(&["hook", "install"]);
    repo.git(&["switch", "-q", "main"]);
    assert_refused(repo.try_git(&["merge", "--no-edit", "topic"]));
}

#[test]
fn installing_where_hooks_are_turned_off_names_the_setting() {
    let repo = Repo::new();
    repo.git(&["config", "core.hooksPath", "/dev/null"]);
    let ran = repo.run(&["hook", "install"]);
    assert!(
        ran.status == 2 && ran.stderr.contains("core.hooksPath"),
        "{ran}"
    );
}

#[test]
fn a_commit_in_a_rebase_is_judged_against_the_one_before_it() {
    let repo = diverged();
    repo.git(&[
        "-c",
        "sequence.editor=sed -i.orig s/^pick/edit/",
        "rebase",
        "-qi",
        "main",
    ]);
    repo.write("timer.h", "");
    repo.write("timer.c", "");
    assert_refused(repo.try_git(&["commit", "-am", "drop"]));
    repo.git(&["checkout", "-q", "."]);
    rename_in(&repo, &["poll.c"]);
    repo.git(&["commit", "-qa", "--amend", "--no-edit"]);
    repo.git(&["rebase", "--continue"]);
}

#[test]
fn pushes_of_old_new_and_deleted_branches() {
    let repo = hooked();
    repo.git(&["init", "-q", "--bare", "../remote"]);
    repo.git(&["remote", "add", "origin", "../remote"]);
    repo.git(&["push", "-q", "origin", "main", "main:spare"]);
    repo.commit_all("half");
    assert_refused(repo.try_git(&["push", "origin", "main"]));
    assert_refused(repo.try_git(&["push", "origin", "main:fresh"]));
    repo.git(&["push", "-q", "origin", ":spare", "HEAD~:refs/heads/earlier"]);
    rename_in(&repo, &["win/loop.c"]);
    repo.commit_all("the rest");
    assert_eq!(
        repo.try_git(&["push", "-q", "origin", "main", "main:fresh"])
            .to_string(),
        ""
    );
}

#[test]
fn an_earlier_hook_is_kept_run_and_put_back() {
    let repo = half_renamed();
    repo.git(&["config", "core.hooksPath", "my hooks"]);
    write_script(&repo, "my hooks/pre-commit", "echo earlier hook");
    let earlier = repo.read("my hooks/pre-commit");
    for _ in 0..2 {
        assert_eq!(repo.run_in("win", &["hook", "install"]).status, 0);
    }
    let ran = repo.try_git(&["commit", "-m", "half"]);
    assert_eq!(ran.stderr.matches("earlier hook").count(), 1);
    assert_refused(ran);
    for _ in 0..2 {
        assert_eq!(repo.run(&["hook", "uninstall"]).status, 0);
        assert_eq!(repo.read("my hooks/pre-commit"), earlier);
    }
}

#[test]
fn installing_never_overwrites_another_hook() {
    let repo = half_renamed();
    write_script(&repo, ".git/hooks/pre-commit", "echo one");
    repo.run(&["hook", "install"]);
    write_script(&repo, ".git/hooks/pre-commit", "echo two");
    assert_eq!(repo.run(&["hook", "install"]).status, 2);
    assert!(
        repo.read(".git/hooks/pre-commit").contains("two")
            && repo
                .read(".git/hooks/pre-commit.before-symdiff")
                .contains("one")
    );
}

#[test]
fn a_hook_that_cannot_check_says_so_and_blocks_nothing() {
    let repo = hooked();
    repo.write(".symdiff.toml", "nonsense");
    repo.git(&["add", "."]);
    let ran = repo.try_git(&["commit", "-m", "half"]);
    assert!(
        ran.status == 0 && ran.stderr.contains("NOT checked"),
        "{ran}"
    );
}
