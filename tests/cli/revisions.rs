//! Revisions mean what they mean to git, which is asked for each right answer.

use crate::repo::{Ran, Repo, list, text};

/// Adds a header that declares a function of its own name, so that symbols tell which files differ.
fn add(repo: &Repo, name: &str) {
    repo.write(format!("{name}.h"), format!("int {name}(void);\n"));
    repo.git(&["add", "."]);
}

/// ```text
/// a - b - c - merge - d - e   main, with a staged and an unstaged change
///     |\     /
///     | s - t                 side
///     u                       other
/// ```
fn history(flags: &[&str]) -> Option<Repo> {
    let repo = Repo::folder();
    if repo
        .try_git(&[&["init", "-q", "-b", "main"], flags].concat())
        .status
        != 0
    {
        eprintln!("not tried: git is older than 2.45");
        return None;
    }
    let commit = |names: &[&str]| {
        for name in names {
            add(&repo, name);
            repo.commit_all(&format!("add {name}... now"));
        }
    };
    commit(&["a", "b"]);
    repo.git(&["tag", "-am", "release", "v1"]);
    for (branch, names) in [("other", &["u"][..]), ("side", &["s", "t"])] {
        repo.git(&["switch", "-qc", branch, "v1"]);
        commit(names);
    }
    repo.git(&["switch", "-q", "main"]);
    commit(&["c"]);
    repo.git(&["merge", "-q", "--no-edit", "side"]);
    repo.git(&["tag", "merge"]);
    commit(&["d", "e"]);
    repo.git(&["branch", "-q", "--set-upstream-to", "other"]);
    add(&repo, "staged");
    repo.write("a.h", "long a(void);\n");
    Some(repo)
}

fn words<'w>(command: &[&'w str], form: &'w str) -> Vec<&'w str> {
    command
        .iter()
        .copied()
        .chain(form.split_whitespace())
        .collect()
}

/// `A a.h`, `D b.h` or `M c.h`, as git lists them.
fn files_by_git(repo: &Repo, command: &[&str], form: &str) -> Vec<String> {
    let listed = repo.git(&words(
        &[command, &["--name-status", "--no-renames"]].concat(),
        form,
    ));
    listed.lines().map(|line| line.replace('\t', " ")).collect()
}

fn files(repo: &Repo, command: &str, form: &str) -> Vec<String> {
    let mut files = Vec::new();
    for change in repo.changes(&words(&[command], form)) {
        let (name, word) = change.split_once(' ').unwrap();
        let letter = match word {
            "added" => 'A',
            "removed" => 'D',
            _ => 'M',
        };
        files.push(format!("{letter} {name}.h"));
    }
    files
}

const OF_DIFF: &str = "
    , HEAD~, --staged, --cached v1, v1 HEAD, HEAD v1, v1..side, v1.., other...main, main...other, ...other,
    HEAD^-, HEAD~1^-, HEAD~2^-, HEAD^^-, HEAD^^-1, main@{2}^-, @^-, merge^-, merge^-2, HEAD~2^-2, HEAD~2^2^-, v1^-,
    HEAD^@, HEAD~1^@, merge^@, --staged HEAD^@, HEAD^@ other, v1~^@, HEAD^!, HEAD~1^!, merge^2^!,
    side ^v1, ^v1 side, ^v1 ^side, ^v1, v1 ^HEAD^@, v1^{tree} HEAD:, HEAD^{/b...} side, :/now, :/e...,
    @{u}...HEAD, @{upstream}^-, main@{last.friday}^-,
    --merge-base other, --merge-base other side, --merge-base main other, --staged --merge-base other,
    v1 *.h, v1 [cd].h, v1 HEAD ?.h :!c.h, v1 :(glob)s*, v1 c.h d.h, v1 :/c.h, *.h, v1 -- c.h,
    --color HEAD~1, --color v1 side, HEAD~1 --color, --color -- a.h, --color=never HEAD~1";

#[test]
fn diff_compares_what_git_diff_does() {
    for repo in [history(&[]), history(&["--ref-format=reftable"])]
        .into_iter()
        .flatten()
    {
        for form in OF_DIFF.split(',') {
            assert_eq!(
                files(&repo, "diff", form),
                files_by_git(&repo, &["diff"], form),
                "{form}"
            );
        }
    }
}

#[test]
fn what_git_diff_refuses_is_refused() {
    let repo = history(&[]).unwrap();
    let forms = "HEAD^-2, HEAD^-0, HEAD^-x, v1~^-, v1..HEAD^-, ^^v1, ^v1..side, nosuch^!, v1 nosuch.h, a.h v1, \
                 --merge-base, --merge-base v1..side, --merge-base ^v1 side, --staged v1 side, --staged HEAD^-";
    for form in forms.split(',') {
        assert_ne!(repo.try_git(&words(&["diff"], form)).status, 0, "{form}");
        let ran = repo.run(&words(&["diff"], form));
        assert!(
            ran.status == 2 && ran.stderr.starts_with("error: "),
            "{form}: {ran}"
        );
    }
}

#[test]
fn show_and_a_commit_alone_are_against_the_first_parent() {
    let repo = history(&[]).unwrap();
    for form in [
        "",
        "HEAD~^!",
        "HEAD~^-",
        "merge",
        "merge t.h",
        "merge [s].h",
        "e.h",
        "--color v1~",
    ] {
        assert_eq!(
            files(&repo, "show", form),
            files_by_git(&repo, &["show", "--format=", "--first-parent"], form)
        );
    }
    assert_eq!(files(&repo, "diff", "merge^!"), ["A s.h", "A t.h"]);
    assert_eq!(files(&repo, "diff", "v1~^!"), ["A a.h"]);
}

#[test]
fn log_walks_what_git_log_does() {
    let repo = history(&[]).unwrap();
    let forms = "HEAD~1^-, HEAD^^-, main@{2}^-, merge^-2, merge^@, HEAD~^!, side ^v1, ^v1 side other, other...side, \
                 main ^merge^@, HEAD^! side^!, v1.. [cd].h, c.h, --color side";
    for form in forms.split(',') {
        let wanted = repo.git(&words(&["log", "--no-merges", "--format=%H"], form));
        let mut wanted: Vec<&str> = wanted.lines().collect();
        let report = repo.json(&words(&["log", "*"], form));
        let mut found: Vec<&str> = list(&report, "commits")
            .iter()
            .map(|commit| text(commit, "commit"))
            .collect();
        wanted.sort_unstable();
        found.sort_unstable();
        assert_eq!(found, wanted, "{form}");
    }
}

#[test]
fn api_check_and_review_take_the_same_forms() {
    let repo = history(&[]).unwrap();
    for form in [
        "HEAD~1^-",
        "merge^-2",
        "side ^v1",
        "other...side",
        "--merge-base other side",
        "v1 HEAD [cd].h",
    ] {
        let wanted = files_by_git(&repo, &["diff"], form);
        let report = repo.json(&words(&["api", "--commits"], form));
        let functions = list(&report, "entries")
            .iter()
            .filter(|entry| entry["kind"] == "function");
        let found = functions.map(|entry| format!("A {}.h", text(entry, "name")));
        assert_eq!(found.collect::<Vec<_>>(), wanted, "{form}");
        assert_eq!(files(&repo, "review", form), wanted, "{form}");
    }
    let repo = Repo::with_change(
        "== old/a.h\nint f(void);\n== both/a.c\n#include \"a.h\"\nint g(void) { return f(); }\n",
    );
    repo.commit("== b.c\nint b;\n");
    assert_eq!(
        [
            repo.run(&["check", "HEAD~^-"]).status,
            repo.run(&["check", "HEAD^-"]).status
        ],
        [1, 0]
    );
}

#[test]
fn color_takes_only_its_own_values() {
    let repo = history(&[]).unwrap();
    for (form, is_coloured) in [
        ("--color v1", true),
        ("--color always v1", true),
        ("--color never v1", false),
    ] {
        let ran = repo.run(&words(&[], form));
        assert_eq!(
            (ran.status, ran.stdout.contains('\x1b')),
            (0, is_coloured),
            "{form}: {ran}"
        );
    }
}

/// A clone, and the bare `origin` whose `pre-receive` hook is the one in the manual.
#[cfg(unix)]
fn with_server(folder: &str) -> Repo {
    use std::os::unix::fs::PermissionsExt;
    let repo =
        Repo::with("== a.h\nint f(void);\n== a.c\n#include \"a.h\"\nint g(void) { return f(); }\n");
    let server = repo.root.parent().unwrap().join(folder);
    repo.git(&[
        "init",
        "-q",
        "--bare",
        "-b",
        "main",
        server.to_str().unwrap(),
    ]);
    repo.git(&["remote", "add", "origin", server.to_str().unwrap()]);
    let manual = include_str!("../../docs/repositories.md");
    let hook = server.join("hooks/pre-receive");
    repo.write(
        &hook,
        manual[manual.find("#!/bin/sh").unwrap()..]
            .split("```")
            .next()
            .unwrap(),
    );
    std::fs::set_permissions(hook, std::fs::Permissions::from_mode(0o755)).unwrap();
    repo
}

#[cfg(unix)]
#[test]
fn a_server_judges_a_push_that_is_in_quarantine() {
    // With a colon, git quotes the path of the server's own objects. Above the limit, a push stays
    // packed.
    for (folder, unpack_limit) in [("server.git", "100"), ("a:\"b\".git", "1")] {
        let repo = with_server(folder);
        repo.git(&["config", "--global", "receive.unpackLimit", unpack_limit]);
        let push = |target: &str| repo.try_git(&["push", "-q", "origin", target]);
        let is_refused = |ran: &Ran| ran.status == 1 && ran.stderr.contains("'f' was removed");
        assert_eq!(push("main").to_string(), "");
        repo.commit("== b.c\nint b;\n");
        assert_eq!(push("main").to_string(), "");

        repo.commit("== a.h\nint other(void);\n");
        repo.commit("== c.c\nint c;\n");
        for target in ["main", "main:refs/heads/new"] {
            let ran = push(target);
            assert!(is_refused(&ran), "{target}: {ran}");
        }
        for target in ["main~2:refs/heads/old", ":old"] {
            let ran = push(target);
            assert!(
                ran.status == 0 && ran.stderr.contains("nothing is compared"),
                "{target}: {ran}"
            );
        }
    }
}

#[cfg(unix)]
#[test]
fn a_server_that_borrows_its_objects_judges_a_push_too() {
    let repo = with_server("server.git");
    repo.git(&["clone", "-q", "--bare", ".", "../pool.git"]);
    repo.write(
        "../server.git/objects/info/alternates",
        "../../pool.git/objects\n",
    );
    repo.git(&[
        "-C",
        "../server.git",
        "update-ref",
        "refs/heads/main",
        &repo.git(&["rev-parse", "HEAD"]),
    ]);
    repo.commit("== a.h\nint other(void);\n");
    let ran = repo.try_git(&["push", "-q", "origin", "main"]);
    assert!(
        ran.status == 1 && ran.stderr.contains("'f' was removed"),
        "{ran}"
    );
}
