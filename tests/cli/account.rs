//! A report accounts for all of a change: every file, and the symbols with another condition or
//! other comments.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::repo::{Repo, list, text};

const VIEWS: [&[&str]; 8] = [
    &["show"],
    &["show", "--stat"],
    &["show", "--format", "json"],
    &["show", "--format", "markdown"],
    &["show", "--format", "html"],
    &["review", "HEAD~", "HEAD"],
    &["review", "HEAD~", "HEAD", "--format", "markdown"],
    &["review", "HEAD~", "HEAD", "--format", "json"],
];

fn change(path: &str, old: &str, new: &str) -> Repo {
    Repo::with_change(&format!("== old/{path}\n{old}== new/{path}\n{new}"))
}

fn assert_every_view_has(repo: &Repo, wanted: &[&str]) {
    for view in VIEWS {
        let report = repo.run(view).stdout;
        for words in wanted {
            assert!(report.contains(words), "{view:?} lacks {words}: {report}");
        }
    }
}

/// `path status contents` for each changed file.
fn files(report: &Value) -> Vec<String> {
    let line = |file| {
        format!(
            "{} {} {}",
            text(file, "path"),
            text(file, "status"),
            text(file, "contents")
        )
    };
    list(report, "files").iter().map(line).collect()
}

fn names(symbols: &[Value]) -> String {
    symbols
        .iter()
        .map(|symbol| text(symbol, "name"))
        .collect::<Vec<_>>()
        .join(" ")
}

/// `names: old -> new` for each change of condition.
fn conditions(old: &str, new: &str) -> Vec<String> {
    let tests = |change: &Value, side| {
        list(change, side)
            .iter()
            .map(|test| test.as_str().unwrap())
            .collect::<Vec<_>>()
            .join(", ")
    };
    let line = |change| {
        format!(
            "{}: {} -> {}",
            names(list(change, "symbols")),
            tests(change, "old"),
            tests(change, "new")
        )
    };
    list(&change("a.cc", old, new).json(&["show"]), "conditions")
        .iter()
        .map(line)
        .collect()
}

#[test]
fn every_format_names_every_changed_file() {
    let repo = Repo::with(
        "== .symdiff.toml\nexclude = [\"vendor\"]\n== CMakeLists.txt\none\n== go.sh\ngo\n== notes.md\nnotes\n\
         == gone.txt\ngone\n== vendor/zip.c\nint zip;\n== before.c\nint travels;\n== edited.c\nint size = 1;\n\
         == remarked.c\n/* Old. */\nint explained;\n",
    );
    repo.git(&["mv", "before.c", "after.c"]);
    repo.git(&["mv", "notes.md", "NOTES.txt"]);
    repo.git(&["rm", "gone.txt"]);
    repo.git(&["config", "core.fileMode", "false"]);
    repo.git(&["update-index", "--chmod=+x", "go.sh"]);
    repo.commit(
        "== CMakeLists.txt\ntwo\n== vendor/zip.c\nlong zip;\n== edited.c\nint size = 2;\n== empty.c\n\
         == remarked.c\n/* New. */\nint explained;\n",
    );
    let touched = repo.git(&["diff", "--name-only", "--no-renames", "HEAD~", "HEAD"]);
    assert_every_view_has(
        &repo,
        &touched.lines().chain(["explained"]).collect::<Vec<_>>(),
    );
    assert_snapshot!(repo.run(&["show"]).stdout.split_once("\n\n").unwrap().1);
    assert_eq!(
        files(&repo.json(&["show", "--", "*.c", "go.sh"])),
        [
            "after.c renamed same",
            "edited.c modified code",
            "empty.c added code",
            "go.sh modified same",
            "remarked.c modified comments",
            "vendor/zip.c modified excluded"
        ]
    );
    assert_eq!(
        repo.run(&["show", "--exit-code", "--", ":!edited.c"])
            .status,
        0
    );
}

#[cfg(unix)]
#[test]
fn a_link_with_another_target_is_a_changed_file() {
    let repo = Repo::new();
    let link = repo.root.join("latest");
    std::os::unix::fs::symlink("one", &link).unwrap();
    repo.commit_all("link");
    assert_eq!(repo.run(&[]).stdout, "No change.\n");
    std::fs::remove_file(&link).unwrap();
    std::os::unix::fs::symlink("second", &link).unwrap();
    assert_eq!(files(&repo.json(&["diff"])), ["latest modified not-source"]);
    repo.commit_all("another");
    assert_eq!(files(&repo.json(&["show"])), ["latest modified not-source"]);
}

#[test]
fn a_comment_belongs_to_the_symbol_that_it_is_in_above_or_beside() {
    let old = "/* Licence ONE. */\n\nint first;\n/* ONE */\nint above(void);\nint inside(void) { /* ONE */ return 1; }\n\
        struct S {\n  int beside; // ONE\n  int next;\n};\nenum E {\n  A, // ONE\n  B\n};\n#define M 1 /* ONE */\n\
        // ONE\nint edited = ONE;\n/* Same. */\nint spaced( void );\n";
    let repo = change(
        "a.cc",
        old,
        &old.replace("ONE", "TWO").replace("( void )", "(void)"),
    );
    assert_eq!(
        names(list(&repo.json(&["show"]), "comments")),
        "above inside S::beside E::A M"
    );
    assert_eq!(repo.changes(&["show"]), ["edited body"]);
    assert_eq!(
        names(list(&repo.json(&["show", "--name", "ab*"]), "comments")),
        "above"
    );
}

#[test]
fn a_new_condition_is_in_every_format_and_trips_the_gate() {
    let caller = "void caller(void) { wrapped(); }\n";
    let repo = change(
        "a.c",
        &format!("void wrapped(void) {{}}\n{caller}"),
        &format!("#ifdef _WIN32\nvoid wrapped(void) {{}}\n#endif\n{caller}"),
    );
    assert_every_view_has(&repo, &["wrapped", "defined(_WIN32)"]);
    assert_snapshot!(
        repo.run(&["show", "--stat", "--exit-code"])
            .to_string()
            .split_once("\n\n")
            .unwrap()
            .1
    );
    assert_eq!(repo.json(&["show"])["symbols"], json!([]));
    assert_eq!(
        repo.run(&["show", "--exit-code", "--name", "caller"])
            .status,
        0
    );
}

#[test]
fn one_change_of_condition_is_one_story() {
    let code = "int f;\nstruct S { int member; };\nenum { LOOSE };\n#if INNER\n#define M\n#endif\n#else\nint g;\n#endif\n";
    assert_eq!(
        conditions(&format!("#ifdef A\n{code}"), &format!("#ifndef A\n{code}")),
        [
            "f S LOOSE M: defined(A) -> !defined(A)",
            "g: !defined(A) -> defined(A)"
        ]
    );
}

#[test]
fn conditions_are_compared_by_what_they_test() {
    let under = |head: &str, code: &str| format!("{head}\n{code}\n#endif\n");
    let between = |old, new| conditions(&under(old, "int f;"), &under(new, "int f;"));
    assert_eq!(between("#ifdef A", "#if (defined  A) /* same */"), [""; 0]);
    assert_eq!(
        between("#if A && B", "#if B && A && (C || D)"),
        ["f:  -> (C || D)"]
    );
    assert_eq!(
        between("#if A\n#elif B", "#if A > 1\n#else"),
        ["f: !A, B -> !(A>1)"]
    );
    assert_eq!(
        conditions("int f = 1;\n", &under("#if A", "int f = 2;")),
        ["f:  -> A"]
    );
    assert_eq!(
        conditions(
            "struct S {\nint m;\n};\n",
            "struct S {\n#if A\nint m;\n#endif\n};\n"
        ),
        ["S::m:  -> A"]
    );
    // Another copy of a definition, another head and a guard leave the symbol where it was.
    let copy = under("#if A", "int f;");
    assert_eq!(
        conditions(&copy, &(under("#if B", "int f;") + &copy)),
        [""; 0]
    );
    assert_eq!(
        conditions(
            "int f()\n{}\n",
            "#if A\nlong f()\n#else\nint f()\n#endif\n{}\n"
        ),
        [""; 0]
    );
    assert_eq!(
        conditions("int f;\n", &under("#ifndef G\n#define G", "int f;")),
        [""; 0]
    );
}

#[test]
fn a_changed_directive_is_never_only_white_space() {
    for (old, new, shown) in [
        (
            "#if A\nint f;\n#endif\n",
            "#if A\nint f;\n",
            "- 3     #endif",
        ),
        (
            "#pragma pack(1)\nint f;\n",
            "#pragma pack(2)\nint f;\n",
            "+ 1     #pragma pack(2)",
        ),
        ("int f;\n", "#error no\nint f;\n", "+ 1     #error no"),
        (
            "#include <a.h>\n#include <b.h>\n",
            "#include <b.h>\n#include <a.h>\n",
            "code: a.c",
        ),
    ] {
        let report = change("a.c", old, new).run(&["show"]).stdout;
        assert!(
            report.contains(shown) && !report.contains("white space"),
            "{report}"
        );
    }
}

#[test]
fn no_line_is_both_removed_and_added() {
    let old = "static_assert(sizeof(int) == 4,\n  \"old\");\n";
    let report = change("a.cc", old, &old.replace("old", "new"))
        .run(&["show"])
        .stdout;
    assert!(
        report.contains("+ 2     \"new\");") && !report.contains("sizeof"),
        "{report}"
    );
}

#[test]
fn a_fragment_in_another_language_is_not_read_as_c() {
    for (path, start) in [
        ("Makefile.inc", "include common\n"),
        ("recipe.inc", "# A comment\n"),
        ("page.inc", "<?php\n"),
        ("boot.inc", "; Assembly\n"),
    ] {
        let repo = change(path, start, &format!("{start}int word;\n"));
        assert_eq!(
            files(&repo.json(&["show"])),
            [format!("{path} modified not-source")]
        );
        assert_eq!(repo.run(&["defs", "word"]).status, 1, "{path}");
        repo.write(".symdiff.toml", "[extensions]\ninc = \"header\"\n");
        assert_eq!(
            files(&repo.json(&["show"])),
            [format!("{path} modified code")]
        );
    }
    for start in ["", "# define A\n", "/* C. */\n"] {
        assert_eq!(
            change("table.inc", start, &format!("{start}int word;\n")).changes(&["show"]),
            ["word added"]
        );
    }
}

#[test]
fn an_lfs_pointer_is_named_and_not_read() {
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a21\nsize 12345\n";
    let repo = change("big.c", "int table;\n", pointer);
    assert_every_view_has(&repo, &["big.c", "not read: a Git LFS pointer"]);
    assert_eq!(repo.changes(&["show"]), [""; 0]);
}

#[cfg(unix)]
#[test]
fn no_line_of_text_is_a_workflow_command() {
    let repo = Repo::with("== a.h\nint gone(const char *);\n");
    let code =
        "#include \"a.h\"\nint f(void) { return gone(\"##[error]x ##vso[task.complete]\"); }\n";
    for path in [
        "::notice::z.c",
        " \u{a0}::notice::y.c",
        "##vso[task.complete].c",
    ] {
        repo.write(path, code);
    }
    repo.write("##[error]binary.c", "\0");
    repo.commit_all("##[warning]subject");
    repo.write("a.h", "");
    for command in [
        "show",
        "review",
        "check HEAD",
        "check HEAD --format markdown",
        "check HEAD --format github",
        "refs gone",
        "xref f",
        "index",
    ] {
        let ran = repo.run(&command.split(' ').collect::<Vec<_>>());
        assert!(ran.stdout.contains("notice"), "{command}: {ran}");
        let is_own = |line: &&str| {
            command.ends_with("github") && line.starts_with("::") && line.contains(" file=")
        };
        for line in ran.to_string().lines().filter(|line| !is_own(line)) {
            let is_command = line.trim_start().starts_with("::")
                || line.contains("##[")
                || line.contains("##vso[");
            assert!(!is_command, "{command}: {line}");
        }
    }
}
