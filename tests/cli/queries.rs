//! `defs` and `refs`, and what all queries share.

use insta::assert_snapshot;

use crate::repo::{Repo, list, place, text};

pub const SHAPES: &str = r#"
== include/shape.h
namespace geo {
struct Shape {
  virtual int area() const = 0;
  bool operator==(const Shape &other) const;
};
struct Square : Shape {
  int side;
  int area() const override { return side * side; }
};
struct Tile : Square {
  int area() const override;
};
struct Plot { int area() const; };
}
== src/use.cc
#include "shape.h"
#include <area.h>
using namespace geo;
// The area of both.
int total(Shape *shape, Plot plot) {
  return shape->area() + shape->area() + plot.area();
}
template <class T> int measure(T shape) { return shape.area(); }
const char *label = "area";
#if 0
int area;
#endif
"#;

const GENERATED: &str = r#"
== fields.h
#define LOOP_FIELDS int backend; int spare;
#define ERRORS(X) X(AGAIN) X(BUSY)
== loop.h
#include "fields.h"
struct loop {
  LOOP_FIELDS
};
enum code {
#define X(name) ERR_##name,
  ERRORS(X)
#undef X
};
== loop.c
#include "loop.h"
int run(struct loop *loop) { return loop->backend ? ERR_AGAIN : 0; }
"#;

/// `path:line` of each match of `defs` or `refs`.
fn matches(repo: &Repo, arguments: &[&str]) -> Vec<String> {
    list(&repo.json(arguments), "matches")
        .iter()
        .map(place)
        .collect()
}

pub fn names(repo: &Repo, arguments: &[&str]) -> Vec<String> {
    list(&repo.json(arguments), "symbols")
        .iter()
        .map(|symbol| text(symbol, "name").to_owned())
        .collect()
}

#[test]
fn defs_lists_definitions_and_their_uses_in_the_defining_files() {
    let repo = Repo::with(SHAPES);
    assert_snapshot!(repo.run(&["defs", "shape"]), @r"
    Lines Matching defs:shape

    src/use.cc
    5 * int total(Shape *shape, Plot plot) {
    6     return shape->area() + shape->area() + plot.area();
    8 * template <class T> int measure(T shape) { return shape.area(); }

    3 lines in 1 file, 2 with a definition (*)
    ");
    assert_eq!(
        matches(&repo, &["defs", "shape", "--only"]),
        ["src/use.cc:5", "src/use.cc:8"]
    );
    assert_eq!(
        matches(&repo, &["defs", "measure::shape"]),
        ["src/use.cc:8", "src/use.cc:8"]
    );
    assert_eq!(matches(&repo, &["defs", "area"]), ["include/shape.h:8"]);
    assert_eq!(
        matches(&repo, &["defs", "S*", "--kind", "struct", "--only"]),
        ["include/shape.h:2", "include/shape.h:6"]
    );
}

#[test]
fn refs_finds_comments_strings_includes_and_dead_code_only_when_asked() {
    let repo = Repo::with(SHAPES);
    assert_snapshot!(repo.run(&["refs", "area", "--format", "grep", "--", "src"]), @r"
    src/use.cc:6:17:  return shape->area() + shape->area() + plot.area();
    src/use.cc:8:56:template <class T> int measure(T shape) { return shape.area(); }
    ");
    let ours = repo
        .run(&["refs", "-i", "--text", "AREA", "--format", "grep"])
        .stdout;
    assert_eq!(
        ours.trim_end(),
        repo.git(&["grep", "-inw", "--column", "AREA"])
    );
    assert_eq!(
        repo.run(&["refs", "-c", "area"]).stdout,
        "include/shape.h:4\nsrc/use.cc:2\n"
    );
    assert_eq!(matches(&repo, &["refs", "template"]), ["src/use.cc:8"]);
}

#[test]
fn refs_resolves_a_qualified_name() {
    let repo = Repo::with(SHAPES);
    assert_snapshot!(repo.run(&["refs", "Plot::area"]), @r"
    Lines Matching refs:Plot::area

    include/shape.h
    13 struct Plot { int area() const; };

    src/use.cc
    6   return shape->area() + shape->area() + plot.area();

    2 lines in 2 files; xref lists 1 unsure reference too
    ");
    assert_eq!(
        matches(
            &repo,
            &["refs", "--regex", "(Tile|Plot)::ar.*", "--", "include"]
        )
        .len(),
        2
    );
    assert_eq!(
        matches(&repo, &["refs", "operator=="]),
        ["include/shape.h:4"]
    );
    assert_eq!(repo.run(&["refs", "operator="]).status, 1);
}

#[test]
fn queries_read_the_work_tree_or_a_revision() {
    let repo = Repo::with("== a.c\nint before;\n");
    repo.write("a.c", "int after;\n");
    assert_eq!(matches(&repo, &["defs", "after"]), ["a.c:1"]);
    assert_eq!(
        matches(&repo, &["defs", "before", "--rev", "HEAD"]),
        ["a.c:1"]
    );
    assert_eq!(repo.run(&["defs", "before"]).status, 1);
}

#[test]
fn long_lines_are_cut_and_escapes_are_never_passed_on() {
    let padding = "1 + ".repeat(40);
    let repo = Repo::with(&format!(
        "== a.c\nint sum = {padding}needle + {padding}1;\nint needle; // \x1b[2J\n"
    ));
    assert_snapshot!(repo.run(&["refs", "needle"]), @r"
    Lines Matching refs:needle

    a.c
    1 … 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + needle + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 …
    2 int needle; // <U+001B>[2J

    2 lines in 1 file
    ");
    for command in ["defs", "refs", "xref"] {
        assert!(
            repo.run(&[command, "needle", "--format", "grep"])
                .stdout
                .contains("// <U+001B>[2J"),
            "{command}"
        );
    }
}

#[test]
fn a_miss_or_a_mistake_says_what_to_try() {
    let repo = Repo::with(SHAPES);
    let attempts: [&[&str]; 10] = [
        &["refs", "mesaure"],
        &["refs", "both"],
        &["defs", "Plot::area"],
        &["xref", "Plots::area"],
        &["xref", "total", "--kind", "macro"],
        &["refs", "area", "--", "docs"],
        &["xref", "src/use.cc:4"],
        &["xref", "src/lost.cc:1"],
        &["refs", "--regex", "a("],
        &["defs", "Shape::"],
    ];
    assert_snapshot!(attempts.map(|arguments| repo.run(arguments).to_string()).concat(), @r"
    --- stderr
    no match for 'mesaure'
    near names: measure
    --- status 1
    --- stderr
    no match for 'both' in code; refs --text finds it in comments and strings
    --- status 1
    --- stderr
    no match for 'Plot::area': it is not defined in these files; refs lists the lines that hold it
    --- status 1
    --- stderr
    no match for 'Plots::area'
    near names: geo::Plot::area, geo::Shape::area, geo::Tile::area, geo::Square::area
    --- status 1
    --- stderr
    no match for 'total' of that kind; try --kind function
    --- status 1
    --- stderr
    no match for 'area': there is no source file to search; check the pathspecs, and pass --untracked for new files
    --- status 1
    --- stderr
    no match for 'src/use.cc:4': no name stands there; lines and byte columns count from 1
    --- status 1
    --- stderr
    error: there is no file 'src/lost.cc' in this snapshot; if it is new, pass --untracked or git add it
    --- status 2
    --- stderr
    error: bad pattern 'a(': unclosed group; without --regex, only * and ? are special
    --- status 2
    --- stderr
    error: 'Shape::' is not a name; try one such as open, File::open or 'File::*'
    --- status 2
    ");
}

#[test]
fn unread_files_are_named() {
    let repo = Repo::with("== a.c\nint word;\n== b.c\n\0word\n");
    for arguments in [
        &["defs", "word"][..],
        &["refs", "word"],
        &["xref", "word"],
        &["unreferenced"],
        &["log", "word", "--all-files"],
    ] {
        assert_eq!(
            repo.json(arguments)["skipped"][0]["path"],
            "b.c",
            "{arguments:?}"
        );
        assert!(
            repo.run(arguments).stderr.contains("b.c: not read: binary"),
            "{arguments:?}"
        );
    }
}

#[test]
fn names_that_macros_make_are_found_used_or_not() {
    let repo = Repo::with(GENERATED);
    for (name, site) in [
        ("loop::backend", "loop.h:3"),
        ("loop::spare", "loop.h:3"),
        ("ERR_AGAIN", "loop.h:7"),
        ("ERR_BUSY", "loop.h:7"),
    ] {
        assert_eq!(matches(&repo, &["defs", name]), [site], "{name}");
        assert_eq!(
            matches(&repo, &["defs", name, "--", "loop.h"]),
            [site],
            "{name}"
        );
        assert_eq!(
            place(&repo.json(&["xref", name])["symbols"][0]["definitions"][0]),
            site,
            "{name}"
        );
    }
}

#[test]
fn a_position_finds_a_conversion_to_a_qualified_type() {
    let repo = Repo::with("== a.cc\nstruct Path {\n  operator std::string() const;\n};\n");
    assert_eq!(
        repo.json(&["xref", "a.cc:2"])["symbols"][0]["name"],
        "Path::operator std::string"
    );
}

#[test]
fn untracked_files_are_read_when_asked_for_unless_git_ignores_them() {
    let repo = Repo::with("== .gitignore\nbuild/\n== src/a.c\nint shared;\n");
    repo.write(".git/info/exclude", "private.c\n");
    repo.write("../.config/git/ignore", "scratch.c\n");
    for path in [
        "new/deep/b.c",
        "build/c.c",
        "private.c",
        "scratch.c",
        "nested/d.c",
    ] {
        repo.write(
            path,
            "extern int shared;\nstatic int fresh(void) { return shared; }\n",
        );
    }
    repo.git(&["init", "-q", "nested"]);
    let by_git = repo.git(&["grep", "--untracked", "-c", "shared"]);
    assert_eq!(by_git, "new/deep/b.c:2\nsrc/a.c:1");
    assert_eq!(
        repo.run_in("src", &["refs", "shared", "-c", "--untracked"])
            .stdout
            .trim_end(),
        by_git
    );

    for query in [
        &["defs", "fresh"][..],
        &["refs", "fresh"],
        &["xref", "fresh"],
        &["xref", "new/deep/b.c:2"],
    ] {
        let (without, with) = (
            repo.run(query),
            repo.run(&[query, &["--untracked"]].concat()),
        );
        assert!(
            without.status != 0 && without.stderr.contains("--untracked"),
            "{without}"
        );
        assert!(
            with.status == 0 && with.stdout.contains("new/deep/b.c"),
            "{with}"
        );
    }
    for command in ["unreferenced", "index"] {
        assert!(!repo.run(&[command]).stdout.contains("fresh"));
        assert!(repo.run(&[command, "--untracked"]).stdout.contains("fresh"));
    }
    assert!(
        repo.run(&["index", "--untracked"])
            .stderr
            .contains("nested")
    );
    assert!(
        !repo
            .run(&["refs", "fresh", "--", "src"])
            .stderr
            .contains("--untracked")
    );
    assert!(
        repo.run(&["xref", "build/c.c:2", "--untracked"])
            .stderr
            .contains("ignores")
    );
    assert_eq!(
        repo.run(&["refs", "fresh", "--untracked", "--rev", "HEAD"])
            .status,
        2
    );
}

#[test]
fn an_ir_name_is_found_in_each_of_its_spellings() {
    let repo = Repo::with(
        r#"== m.ll
@"g" = global i32 0
@"a\5Cb" = global ptr @g
@"caf\C3\A9s" = global ptr @"a\\b"
@gx = global ptr @"cafés" /* not @g */
"#,
    );
    let names = [
        ("g", 2),
        ("@g", 2),
        (r#"@"g""#, 2),
        ("m.ll:1:3", 2),
        (r#"@"a\5Cb""#, 3),
        (r#"@"cafés""#, 4),
    ];
    for (name, line) in names {
        let report = repo.json(&["xref", name]);
        let [symbol] = list(&report, "symbols") else {
            panic!("{name}: {report}")
        };
        let [definitions, references] = ["definitions", "references"]
            .map(|field| list(symbol, field).iter().map(place).collect::<Vec<_>>());
        assert_eq!(
            [definitions, references],
            [[format!("m.ll:{}", line - 1)], [format!("m.ll:{line}")]],
            "{name}"
        );
    }
    for name in ["g", "@g", r#"@"g""#] {
        assert_eq!(repo.run(&["refs", name, "-c"]).stdout, "m.ll:2\n", "{name}");
    }
}

#[test]
fn dump_shows_each_stage_of_a_file_and_is_in_no_help() {
    let repo = Repo::with(
        "== a.c\nint one;\nint two(void) { return one; }\n== b.ll\n@three = global i32 3\n",
    );
    for (path, name) in [("a.c", "two"), ("b.ll", "@three")] {
        let ran = repo.run(&["dump", path]);
        let stages: Vec<&str> = ran.stdout.split("== ").skip(1).collect();
        assert!(
            stages.len() >= 4 && stages[0].starts_with("tokens"),
            "{ran}"
        );
        assert!(stages.last().unwrap().starts_with("occurrences"), "{ran}");
        assert!(
            stages.iter().filter(|stage| stage.contains(name)).count() >= 3,
            "{ran}"
        );
    }
    assert!(!repo.run(&["-h"]).stdout.contains("dump"));
}

#[test]
fn a_use_of_a_macro_that_only_forwards_is_a_use_of_both() {
    let repo = Repo::with(
        "== log.h\nvoid lib_fail(int);\n#define fail lib_fail\n#define oops fail\n\
         == use.c\n#include \"log.h\"\nvoid f(void) { fail(1); }\nvoid g(void) { oops(2); }\n",
    );
    let references = |name| {
        let answer = repo.json(&["xref", name]);
        let sites = list(&list(&answer, "symbols")[0], "references");
        sites.iter().map(place).collect::<Vec<_>>()
    };
    assert_eq!(
        references("lib_fail"),
        ["log.h:2", "log.h:3", "use.c:2", "use.c:3"]
    );
    assert_eq!(references("oops"), ["use.c:3"]);
}
