//! `diff`, `show` and `index` as a user meets them.

use insta::assert_snapshot;

use crate::repo::{Repo, list, text};

const CHANGE: &str = "\
== old/shape.h
struct Box {
    int width;
    int area() const;
};
== new/shape.h
struct Box {
    int width;
    int area(int scale) const;
};
struct Ring {
    int radius;
    int length() const;
};
== old/shape.cc
#include <stdio.h>
#include \"shape.h\"
int Box::area() const { return width * width; }
void print(const Box &box) { puts(\"box\"); }
== new/shape.cc
#include <stdio.h>
#include \"shape.h\"
int Box::area(int scale) const { return scale * width * width; }
void print(const Box &box) {
    int size = box.area(2);
    printf(\"%d\", size);
}
";

fn show(flags: &[&str]) -> String {
    let ran = Repo::with_change(CHANGE).run(&[&["HEAD~", "HEAD"], flags].concat());
    ran.to_string()
}

#[test]
fn lists_a_change() {
    assert_snapshot!(show(&[]));
}

#[test]
fn stat_gives_names_and_totals() {
    assert_snapshot!(show(&["--stat"]));
}

#[test]
fn patches_mark_the_changed_words() {
    assert_snapshot!(show(&["-p", "--name", "area"]));
}

#[test]
fn all_unfolds_members() {
    assert!(!show(&[]).contains("Ring::radius"));
    assert!(show(&["--all"]).contains("field Ring::radius"));
}

#[test]
fn filters_pick_by_kind_and_name() {
    let repo = Repo::with_change(CHANGE);
    assert_eq!(
        repo.changes(&["show", "--kind", "field,struct"]),
        ["Ring added", "Ring::radius added"]
    );
    assert_eq!(
        repo.changes(&["show", "--name", "Ring::l*", "--name", "print"]),
        ["Ring::length added", "print body"]
    );
}

#[test]
fn locals_and_outside_names_are_listed_on_request() {
    let repo = Repo::with_change(CHANGE);
    let names = |flags: &[&str]| {
        list(&repo.json(&[&["show"], flags].concat()), "symbols")
            .iter()
            .map(|symbol| text(symbol, "name").to_owned())
            .collect::<Vec<_>>()
    };
    for (flag, name) in [
        ("--locals", "print::size"),
        ("--locals", "Box::area::scale"),
        ("--external", "puts"),
    ] {
        assert!(
            !names(&[]).contains(&name.to_owned()) && names(&[flag]).contains(&name.to_owned()),
            "{flag} {name}"
        );
    }
    assert!(
        !repo
            .changes(&["show", "--locals"])
            .iter()
            .any(|line| line.starts_with("print::box"))
    );
}

#[test]
fn json_has_sites_for_both_sides() {
    assert_snapshot!(show(&["--format", "json", "--name", "print"]));
}

#[test]
fn exit_code_tells_whether_anything_is_listed() {
    let repo = Repo::with_change(CHANGE);
    assert_eq!(repo.run(&["show", "--exit-code"]).status, 1);
    assert_eq!(repo.run(&["--exit-code"]).status, 0);
}

#[test]
fn says_why_there_is_nothing_to_list() {
    let repo = Repo::with("== a.c\nint f(void) { return 1; }\n== notes.txt\none\n");
    assert_eq!(repo.run(&[]).stdout, "No change.\n");
    repo.write("notes.txt", "two\n");
    assert_eq!(
        repo.run(&[]).stdout,
        "files     not source: notes.txt\n\nNo C, C++, Python or LLVM IR file was touched.\n"
    );
    repo.write("a.c", "/* One. */\nint f(void)\n{\n    return 1;\n}\n");
    assert!(
        repo.run(&[])
            .stdout
            .contains("only comments or white space: a.c")
    );
    repo.write("a.c", "#include <stdio.h>\nint f(void) { return 1; }\n");
    assert!(repo.run(&[]).stdout.contains("+#include stdio.h"));
}

#[test]
fn an_argument_that_a_macro_drops_is_not_called_white_space() {
    let repo =
        Repo::with("== a.c\n#define FLAG(name, help) int name;\nFLAG(verbose, \"Say more\")\n");
    repo.write(
        "a.c",
        "#define FLAG(name, help) int name;\nFLAG(verbose, \"Say all\")\n",
    );
    assert_eq!(
        repo.run(&[]).stdout,
        "files     code: a.c\n\nNo symbol changed.\n"
    );
}

#[test]
fn revisions_mean_what_they_mean_to_git() {
    let repo = Repo::with("== a.c\nint base;\n");
    repo.git(&["switch", "-qc", "topic"]);
    repo.commit("== a.c\nint base;\nvoid committed(void) {}\n");
    repo.git(&["switch", "-q", "main"]);
    repo.commit("== b.c\nchar on_main;\n");
    repo.git(&["switch", "-q", "topic"]);
    repo.write("c.c", "struct staged {};\n");
    repo.git(&["add", "c.c"]);
    repo.write("c.c", "struct staged {};\n#define UNSTAGED 1\n");
    let expect = |arguments: &[&str], wanted: &[&str]| {
        assert_eq!(
            repo.changes(&[&["diff"], arguments].concat()),
            wanted,
            "{arguments:?}"
        )
    };
    expect(&[], &["UNSTAGED added"]);
    expect(&["--staged"], &["staged added"]);
    expect(&["--cached", "HEAD~"], &["committed added", "staged added"]);
    expect(&["HEAD"], &["UNSTAGED added", "staged added"]);
    expect(&["main", "topic"], &["committed added", "on_main removed"]);
    expect(&["main..topic"], &["committed added", "on_main removed"]);
    expect(&["main...topic"], &["committed added"]);
    expect(&["HEAD^!"], &["committed added"]);
    expect(&["HEAD~", "c.c"], &["UNSTAGED added", "staged added"]);
    assert_eq!(repo.changes(&["show", "HEAD~"]), ["base added"]);
}

#[test]
fn pathspecs_start_at_the_current_folder() {
    let repo = Repo::with("== src/a.c\n== lib/b.c\n");
    repo.write("src/a.c", "int a;\n");
    repo.write("lib/b.c", "void b(void);\n");
    let from_src = |arguments: &[&str]| crate::repo::changes(&repo.json_in("src", arguments).1);
    assert_eq!(from_src(&["diff"]), ["a added", "b added"]);
    assert_eq!(from_src(&["diff", "--", "."]), ["a added"]);
    assert_eq!(from_src(&["diff", "--", "../lib"]), ["b added"]);
    assert_eq!(from_src(&["diff", "--", ":/*.c", ":!a.c"]), ["b added"]);
}

#[test]
fn no_index_compares_files_and_folders_outside_a_repository() {
    let folder = Repo::folder();
    folder.write("one/x.c", "int f(void) { return 1; }\n");
    folder.write("two/x.c", "int f(void) { return 2; }\n");
    folder.write("two/y.c", "int g;\n");
    assert_eq!(
        folder.changes(&["diff", "--no-index", "one", "two"]),
        ["f body", "g added"]
    );
    assert_eq!(
        folder.changes(&["diff", "--no-index", "one/x.c", "two/x.c"]),
        ["f body"]
    );
}

#[cfg(unix)]
#[test]
fn no_index_names_a_file_that_neither_side_can_read() {
    let folder = Repo::folder();
    // Not even root can read a socket.
    for name in ["a.c", "b.c"] {
        std::os::unix::net::UnixListener::bind(folder.root.join(name)).unwrap();
    }
    let ran = folder.run(&["diff", "--exit-code", "--no-index", "a.c", "b.c"]);
    assert!(
        ran.status == 1 && ran.to_string().contains("unreadable"),
        "{ran}"
    );
}

#[test]
fn bad_arguments_get_one_message_and_status_two() {
    let (repo, folder) = (Repo::with("== a.c\n"), Repo::folder());
    for (ran, message) in [
        (repo.run(&["nosuch"]), "unknown revision 'nosuch'"),
        (repo.run(&["show", "HEAD:a.c"]), "is not a commit"),
        (repo.run(&["index", "--rev", "v9"]), "unknown revision 'v9'"),
        (folder.run(&[]), "is not in a git repository"),
        (
            folder.run(&["--no-index", "gone", "."]),
            "cannot read 'gone'",
        ),
    ] {
        assert!(
            ran.status == 2
                && ran.stdout.is_empty()
                && ran.stderr.lines().count() == 1
                && ran.stderr.contains(message),
            "{ran}"
        );
    }
}

#[test]
fn colour_follows_the_flag_then_no_color_then_git() {
    let repo = Repo::with_change(CHANGE);
    let is_coloured = |flags: &[&str], no_color: &str| {
        repo.command(crate::repo::BINARY)
            .arg("show")
            .args(flags)
            .env("NO_COLOR", no_color)
            .output()
            .unwrap()
            .stdout
            .contains(&0x1b)
    };
    assert!(!is_coloured(&[], "") && is_coloured(&["--color", "always"], "1"));
    repo.git(&["config", "color.ui", "always"]);
    assert!(is_coloured(&[], "") && !is_coloured(&[], "1") && !is_coloured(&["--color=never"], ""));
}

#[test]
fn source_cannot_steer_the_terminal() {
    let repo = Repo::with("== a.c\nvoid say(const char *);\nvoid f(void) {}\n");
    repo.write(
        "a.c",
        "void say(const char *);\nvoid f(void) { say(\"\x1b[2J\u{202e}\u{9b}\"); }\n",
    );
    for flags in [&[][..], &["-p"], &["--format", "json"]] {
        assert!(
            !repo
                .run(flags)
                .stdout
                .contains(['\x1b', '\u{202e}', '\u{9b}']),
            "{flags:?}"
        );
    }
    assert!(repo.run(&["-p"]).stdout.contains("<U+001B>[2J<U+202E>"));
}

#[test]
fn a_chain_of_small_renames_is_followed() {
    let old = "struct Timer {\n    int ms() const { return ms_; }\n    int ms_;\n};\nint twice(Timer timer) { return timer.ms() * 2; }\n";
    let repo = Repo::with(&format!("== a.cc\n{old}"));
    repo.write("a.cc", old.replace("ms", "delay"));
    assert_eq!(
        repo.changes(&["diff"]),
        [
            "Timer::delay renamed,body",
            "Timer::delay_ renamed",
            "twice body"
        ]
    );
    let report = repo.json(&["diff", "--name", "twice"]);
    assert_eq!(list(&report, "symbols")[0]["follows_rename"], true);
}

#[test]
fn index_says_how_sure_each_reference_is() {
    let repo = Repo::with(
        "== a.cc\nvoid put(int);\nvoid put(char *);\ntemplate <class T> void f(T t) { put(t); put(1); t.go(); puts(\"\"); }\n",
    );
    assert_snapshot!(repo.run(&["index"]));
}

#[test]
fn settings_exclude_paths_and_add_extensions() {
    let repo =
        Repo::with("== .symdiff.toml\nexclude = [\"vendor\"]\n[extensions]\npde = \"c++\"\n");
    repo.commit("== vendor/z.c\nint z;\n== sketch.pde\nvoid setup() {}\n");
    assert_eq!(repo.changes(&["show"]), ["setup added"]);
}
