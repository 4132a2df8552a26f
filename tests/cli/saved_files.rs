//! Files as people save them.

use insta::assert_snapshot;

use crate::repo::{Repo, list, text};

const CLEAN: &str =
    "#define TWICE(x) \\\n    ((x) * 2)\n// naïve\nint größe(int n)\n{\n    return TWICE(n);\n}\n";

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(order).collect()
}

#[test]
fn another_way_of_saving_a_file_is_no_change() {
    let marked =
        [u16::to_le_bytes, u16::to_be_bytes].map(|order| utf16(&format!("\u{feff}{CLEAN}"), order));
    let latin1_comment = [b"/* \xe9 */".as_slice(), CLEAN.as_bytes()].concat();
    let texts = [
        CLEAN.replace('\n', "\r\n"),
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace("int ", "int\u{a0}"),
        CLEAN.replace("    ", "\t"),
        CLEAN.replace("int g", "\x0cint \\\ng"),
        CLEAN.trim_end().to_owned(),
    ];
    let repo = Repo::with(&format!("== A.CPP\n{CLEAN}"));
    assert_eq!(repo.changes(&["show"]), ["TWICE added", "größe added"]);
    for bytes in texts
        .map(String::into_bytes)
        .into_iter()
        .chain(marked)
        .chain([latin1_comment])
    {
        repo.write("A.CPP", &bytes);
        assert!(
            repo.run(&[])
                .stdout
                .contains("No symbol changed: only white space"),
            "{}",
            String::from_utf8_lossy(&bytes)
        );
    }
}

#[test]
fn a_latin1_letter_in_a_string_is_a_change() {
    let repo = Repo::new();
    repo.write("a.c", b"char *name = \"\xe9\";\n");
    repo.commit_all("one");
    repo.write("a.c", b"char *name = \"\xe8\";\n");
    assert_eq!(repo.changes(&["diff"]), ["name body"]);
}

#[test]
fn line_ends_that_git_converts_are_no_change() {
    for (attributes, autocrlf) in [
        ("", "true"),
        ("", "input"),
        ("* text eol=crlf", "false"),
        ("* text=auto", "false"),
    ] {
        let repo = Repo::with(&format!(
            "== .gitattributes\n{attributes}\n== a.cc\n{CLEAN}"
        ));
        repo.git(&["config", "core.autocrlf", autocrlf]);
        // This stops `git add` at one of the two endings, but not `git diff`.
        repo.git(&["config", "core.safecrlf", "true"]);
        for ending in ["\r\n", "\n"] {
            repo.write("a.cc", CLEAN.replace('\n', ending));
            assert_eq!(
                repo.run(&[]).to_string(),
                "No change.\n",
                "{attributes} {autocrlf} {ending:?}"
            );
            repo.write("a.cc", CLEAN.replace("* 2", "* 3").replace('\n', ending));
            assert_eq!(repo.changes(&["diff"]), ["TWICE body"]);
        }
    }
}

#[test]
fn a_working_tree_encoding_is_undone() {
    type Encode = fn(&str) -> Vec<u8>;
    let encodings: [(&str, Encode); 5] = [
        ("UTF-16LE", |text| utf16(text, u16::to_le_bytes)),
        ("UTF-16BE", |text| utf16(text, u16::to_be_bytes)),
        ("UTF-16LE-BOM", |text| {
            utf16(&format!("\u{feff}{text}"), u16::to_le_bytes)
        }),
        ("UTF-16", |text| {
            utf16(&format!("\u{feff}{text}"), u16::to_be_bytes)
        }),
        ("ISO-8859-1", |text| {
            text.chars().map(|letter| letter as u8).collect()
        }),
    ];
    for (name, encode) in encodings {
        let repo = Repo::with(&format!(
            "== .gitattributes\n*.cc text eol=crlf working-tree-encoding={name}\n"
        ));
        let saved = CLEAN.replace('\n', "\r\n");
        repo.write("a.cc", encode(&saved));
        repo.commit_all(name);
        assert_eq!(
            repo.changes(&["show"]),
            ["TWICE added", "größe added"],
            "{name}"
        );
        repo.write("a.cc", encode(&saved.replace("(n)", "(n + 1)")));
        assert_eq!(repo.changes(&["diff"]), ["größe body"], "{name}");
    }
}

#[test]
fn a_file_that_is_not_in_its_declared_encoding_is_named() {
    let repo = Repo::with(&format!("== a.cc\n{CLEAN}"));
    repo.write(".gitattributes", "*.cc working-tree-encoding=UTF-16LE\n");
    repo.write("a.cc", utf16(&format!("\u{feff}{CLEAN}"), u16::to_le_bytes));
    assert!(
        text(&list(&repo.json(&["diff"]), "skipped")[0], "reason").contains("BOM is prohibited")
    );
}

const REGENERATED: &str = "\
== both/.gitattributes
[attr]made linguist-generated -diff
*.pb.* made
vendor/** linguist-vendored=true
vendor/ours.c linguist-vendored=false
== both/vendor/patched/.gitattributes
*.c -linguist-vendored
== old/a.pb.h
int size(void);
== new/a.pb.h
#include <stddef.h>
int size(void);
int parse(void);
== new/vendor/zip.c
int inflate(void) { return 1; }
== new/vendor/ours.c
int ours;
== new/vendor/patched/fix.c
int fix;
== old/old/.gitattributes
* linguist-generated
== old/old/table.c
char table[] = \"abc\";
";

#[test]
fn generated_and_vendored_files_are_folded() {
    let repo = Repo::with_change(REGENERATED);
    repo.git(&["clone", "-q", "--bare", ".", "../bare"]);
    assert_snapshot!(repo.run_in("../bare", &["HEAD~", "HEAD"]), @"
    added     variable ours                                                              vendor/ours.c:1
          1 + int ours;
    added     variable fix                                                        vendor/patched/fix.c:1
          1 + int fix;

    folded    3 symbols in 3 generated or vendored files: a.pb.h, old/table.c, vendor/zip.c
    files     code: a.pb.h, old/table.c (removed), vendor/ours.c (added), vendor/patched/fix.c (added),
              vendor/zip.c (added)
              not source: old/.gitattributes (removed)

    2 added, 3 folded  (--all unfolds)
    ");
    let line = "Folded: 3 symbols in 3 generated or vendored files: `a.pb.h`, `old/table.c`, `vendor/zip.c`.";
    for command in ["diff", "review"] {
        let print = |flags: &[&str]| {
            repo.run(&[&[command, "HEAD~", "HEAD"], flags].concat())
                .stdout
        };
        assert!(print(&["--format", "markdown"]).contains(line));
        for format in ["text", "markdown"] {
            assert!(!print(&["--format", format]).contains("inflate"));
            let all = print(&["--format", format, "--all"]);
            assert!(
                all.contains("inflate") && !all.contains("generated or vendored"),
                "{all}"
            );
        }
    }
    assert!(
        repo.run(&["show", "--name", "inflate"])
            .stdout
            .contains("function inflate")
    );
    let report = repo.json(&["show"]);
    let flagged = list(&report, "symbols")
        .iter()
        .filter(|symbol| symbol["linguist"] == true);
    assert_eq!(
        flagged
            .map(|symbol| text(symbol, "name"))
            .collect::<Vec<_>>(),
        ["parse", "table", "inflate"]
    );
}

#[test]
fn folded_files_still_count() {
    let repo = Repo::with(
        "== .gitattributes\ngen/* linguist-generated\n== gen/a.h\nint made(void);\nint inner(void);\n\
         == gen/a.c\n#include \"../own.h\"\nint use(void) { return own() + inner(); }\n\
         == own.h\n#include \"gen/a.h\"\nint own(void);\n== own.c\n#include \"own.h\"\nint run(void) { return made(); }\n",
    );
    assert!(repo.run(&["xref", "own"]).stdout.contains("gen/a.c"));
    repo.write("gen/a.h", "");
    let listing = repo.run(&[]).stdout;
    assert!(
        listing.contains("function made") && !listing.contains("inner"),
        "{listing}"
    );
    let report = repo.json(&["check", "HEAD"]);
    let findings = list(&report, "findings").iter().map(crate::repo::place);
    assert_eq!(findings.collect::<Vec<_>>(), ["gen/a.c:2", "own.c:2"]);
}
