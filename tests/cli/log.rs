//! `log`: the commits that changed a symbol.

use insta::assert_snapshot;
use serde_json::json;

use crate::repo::{Repo, list, text};

/// `subject name words` for each entry of `log`.
fn history(repo: &Repo, arguments: &[&str]) -> Vec<String> {
    let entry = |entry| {
        format!(
            "{} {} {}",
            text(entry, "subject"),
            text(entry, "name"),
            entry["changes"]
        )
    };
    list(&repo.json(arguments), "commits")
        .iter()
        .map(|commit| entry(commit).replace('"', ""))
        .collect()
}

/// A method that is edited, renamed, put in a renamed class and a renamed file, and edited again.
fn repo_with_history() -> Repo {
    let repo = Repo::new();
    let class = |class: &str, method: &str, limit: u32| {
        format!(
            "struct {class} {{\n  int fd;\n  int port;\n  int {method}(int how) {{\n    \
             if (how > {limit}) return -1;\n    return finish(fd, how, port);\n  }}\n}};\n"
        )
    };
    for (subject, path, contents) in [
        ("add", "a.h", class("Sock", "shut", 1)),
        ("edit", "a.h", class("Sock", "shut", 2)),
        (
            "use",
            "use.cc",
            "#include \"a.h\"\nint quit(Sock s) { return s.shut(0); }\n".to_owned(),
        ),
        ("rename", "a.h", class("Sock", "close", 2)),
        ("class", "a.h", class("Socket", "close", 2)),
    ] {
        repo.write(path, contents);
        repo.commit_all(subject);
    }
    repo.git(&["mv", "a.h", "socket.h"]);
    repo.commit_all("file");
    repo.write("socket.h", class("Socket", "close", 3));
    repo.commit_all("again");
    repo
}

#[test]
fn log_follows_renames_of_the_symbol_its_class_and_its_file() {
    let repo = repo_with_history();
    let all = [
        "again Socket::close [body]",
        "rename Sock::close [renamed]",
        "edit Sock::shut [body]",
        "add Sock::shut [added]",
    ];
    assert_eq!(history(&repo, &["log", "Socket::close"]), all);
    assert_eq!(
        history(&repo, &["log", "Socket::close", "-n", "2"]),
        all[..2]
    );
    assert_eq!(
        history(&repo, &["log", "close", "HEAD~6..HEAD~1"]),
        all[1..3]
    );
    assert_eq!(history(&repo, &["log", "shut"]), all[1..]);
    assert_snapshot!(repo.run(&["log", "-p", "-n2", "close"]), @r"
    66b81376b4ab 2020-01-01 Test: again
      body      Socket::close                                                                 socket.h:4
           4     int close(int how) {
           5 -     if (how > [-2-]) return -1;
           5 +     if (how > {+3+}) return -1;
           6       return finish(fd, how, port);
           7     }

    11de164548ff 2020-01-01 Test: rename
      renamed   Sock::shut → close                                                                 a.h:4
           4 -   int [-shut-](int how) {
           4 +   int {+close+}(int how) {
           5       if (how > 2) return -1;
           6       return finish(fd, how, port);
    ");
    assert_snapshot!(repo.run(&["log", "Socket::fd", "HEAD~2..HEAD"]), @r"
    --- stderr
    no match for 'Socket::fd': none of these commits changes it; locals and outside symbols have no log
    --- status 1
    ");
}

#[test]
fn log_goes_through_merges_and_leaves_an_earlier_bearer_of_the_name() {
    let repo = Repo::with("== a.c\nint next(void) { return 7; }\n");
    let commit = |subject, path, contents: &str| {
        repo.write(path, contents);
        repo.commit_all(subject);
    };
    let step =
        |name, by| format!("long {name}(long n) {{ if (n < 0) abort(); return n * n + {by}; }}\n");
    commit("drop", "a.c", "");
    commit("add", "a.c", &step("step", 1));
    repo.git(&["checkout", "-qb", "side"]);
    commit("edit", "a.c", &step("step", 2));
    repo.git(&["checkout", "-q", "main"]);
    commit("other", "b.c", "int other;\n");
    repo.git(&["merge", "-q", "--no-edit", "side"]);
    commit("rename", "a.c", &step("next", 2));
    assert_eq!(
        history(&repo, &["log", "next"]),
        [
            "rename next [renamed]",
            "edit step [body]",
            "add step [added]"
        ]
    );
}

#[test]
fn log_says_where_a_shallow_clone_ends() {
    let repo = repo_with_history();
    repo.git(&[
        "clone",
        "-q",
        "--depth=2",
        &format!("file://{}", repo.root.display()),
        "shallow",
    ]);
    let (status, report) = repo.json_in("shallow", &["log", "close"]);
    assert_eq!((status, list(&report, "commits").len()), (0, 1));
    assert!(
        text(&report["skipped"][0], "reason").contains("shallow"),
        "{report}"
    );
}

#[test]
fn log_reads_packed_history_as_it_reads_loose() {
    let repo = Repo::new();
    let filler: String = (0..50).map(|nth| format!("int other{nth};\n")).collect();
    for nth in 0..12 {
        // In a tree, the folder `lib` sorts between these.
        repo.write(format!("lib{}{nth}.c", ["-", "_"][nth % 2]), "\n");
        let run = format!("{filler}int run(void) {{ return {}; }}\n", nth / 2);
        repo.write("lib/a.c", &run);
        repo.commit_all(&format!("step{nth}"));
    }
    let loose = history(&repo, &["log", "run"]);
    assert_eq!(loose.len(), 6);
    for by_offset in [true, false] {
        let setting = format!("repack.useDeltaBaseOffset={by_offset}");
        repo.git(&["-c", &setting, "repack", "-adfq"]);
        assert_eq!(history(&repo, &["log", "run", "--no-cache"]), loose);
    }
    // An object that `git replace` stands in for is not taken from its pack.
    let blob = |revision: &str| repo.git(&["rev-parse", &format!("{revision}:lib/a.c")]);
    repo.git(&["replace", &blob("HEAD~2"), &blob("HEAD~4")]);
    assert_eq!(history(&repo, &["log", "run", "--no-cache"]).len(), 5);
}

#[test]
fn log_tells_long_bodies_apart_that_it_has_seen_before() {
    let repo = Repo::new();
    let body = |last: u32| format!("{{\n{}  return {last};\n}}\n", "  work(1, 2);\n".repeat(9));
    for (subject, scope, run, other) in [
        ("add", "a", 1, 2),
        ("other", "a", 1, 3),
        ("swap", "a", 3, 1),
        ("back", "a", 1, 1),
        ("other", "a", 1, 2),
        ("scope", "b", 1, 2),
        ("other", "b", 1, 3),
    ] {
        let (run, other) = (body(run), body(other));
        let text = format!("namespace {scope} {{\nint run() {run}long other(int) {other}}}\n");
        repo.write("a.cc", &text);
        repo.commit_all(subject);
    }
    let watched = history(&repo, &["log", "run"]);
    assert_eq!(watched, history(&repo, &["log", "run", "--all-files"]));
    let subjects = watched.iter().filter_map(|entry| entry.split(' ').next());
    assert_eq!(
        subjects.collect::<Vec<_>>(),
        ["scope", "back", "swap", "add"]
    );
}

#[test]
fn log_follows_a_file_that_is_renamed_and_not_edited() {
    let repo = Repo::new();
    repo.write("a.c", "int run(void) { return 1; }\n");
    repo.commit_all("add");
    repo.git(&["mv", "a.c", "b.c"]);
    repo.commit_all("rename");
    repo.write("b.c", "int run(void) { return 2; }\n");
    repo.commit_all("edit");
    assert_eq!(
        history(&repo, &["log", "run"]),
        ["edit run [body]", "add run [added]"]
    );
}

#[test]
fn log_follows_a_move_in_two_steps_and_warns_of_no_other_file() {
    let repo = Repo::new();
    let step = |subject: &str, path: &str, contents: &str| {
        repo.write(path, contents);
        repo.commit_all(subject);
    };
    step(
        "namesake",
        "gone.c",
        "static int run(long n) { return n; }\n",
    );
    step("drop", "gone.c", "\n");
    step("add", "old.c", "int run(void) { return 1; }\n");
    step("edit", "old.c", "int run(void) { return 2; }\n");
    step("copy", "new.c", "int run(void) { return 2; }\n");
    step("remove", "old.c", "\n");
    repo.write("binary.c", "\0");
    step(
        "again",
        "new.c",
        "int run(void) { return 3; }\nstatic int other;\n",
    );
    let subjects = |arguments: &[&str]| {
        let entries = history(&repo, arguments).into_iter();
        entries
            .map(|entry| entry.split(' ').next().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    let own = ["again", "remove", "copy", "edit", "add"];
    assert_eq!(subjects(&["log", "run"]), own);
    assert_eq!(subjects(&["log", "new.c:1"]), own);
    assert_eq!(
        subjects(&["log", "run", "--all-files"])[5..],
        ["drop", "namesake"]
    );
    assert_eq!(repo.json(&["log", "run"])["skipped"], json!([]));
    assert_eq!(repo.run(&["log", "new.c:9"]).status, 1);
}
