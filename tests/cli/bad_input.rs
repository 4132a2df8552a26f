//! Files as people save them, and files that no one should.

use crate::repo::{Repo, list, text};

const CLEAN: &str = "#define TWICE(x) \\\n    ((x) * 2)\n// naïve\nint größe(int n)\n{\n    return TWICE(n);\n}\n";

#[test]
fn another_way_of_saving_a_file_is_no_change() {
    let utf16: Vec<u8> = "\u{feff}".encode_utf16().chain(CLEAN.encode_utf16()).flat_map(u16::to_le_bytes).collect();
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
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16, latin1_comment]) {
        repo.write("A.CPP", &bytes);
        assert!(
            repo.run(&[]).stdout.starts_with("No symbol changed: only white space"),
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
fn what_cannot_be_read_is_named_and_the_rest_is_done() {
    let repo = Repo::with("== .symdiff.toml\nmax-file-size = 200\n");
    repo.write("binary.c", b"\x7fELF\0\0");
    repo.write("large.c", "int large;\n".repeat(20));
    repo.write(
        "typing.c",
        "int first(void)\n{\n    if (ready) {\n        go();\n}\n\nint second(void) { return 2; }\n",
    );
    repo.commit("== fine.c\nint fine;\n== garbled.c\nint third(void) { return 1 +* / 2; }\n");
    let report = repo.json(&["show"]);
    let reasons: Vec<&str> = list(&report, "skipped").iter().map(|file| text(file, "reason")).collect();
    let wanted = [
        "binary",
        "line 1 has code that does not parse",
        "too large",
        "line 3 has a bracket or comment that is never closed",
    ];
    assert!(
        reasons.len() == 4 && reasons.iter().zip(wanted).all(|(reason, part)| reason.contains(part)),
        "{reasons:?}"
    );
    assert_eq!(crate::repo::changes(&report), ["fine added", "first added", "second added", "third added"]);
}

#[test]
fn hostile_shapes_end_with_the_next_file_still_read() {
    let nested = |open: &str, close: &str| open.repeat(20_000) + &close.repeat(20_000);
    let doubling: String = (1..40).map(|n| format!("#define M{n} M{0} M{0}\n", n - 1)).collect();
    let shapes = [
        format!("int x = {};", nested("(", ")")),
        format!("void f() {}", nested("{", "}")),
        nested("namespace n {", "}"),
        nested("struct s {", "};"),
        nested("#if A\n#else\n", "#endif\n"),
        format!("{}> x;", "a<".repeat(20_000)),
        format!("int y = 1{};", " + z".repeat(20_000)),
        format!("int data[] = {{{}}};", "1, ".repeat(200_000)),
        "/* ".repeat(20_000),
        format!("#define M0 int x;\n{doubling}struct s {{ M39 }};"),
    ];
    for shape in shapes {
        let repo = Repo::with(&format!("== a.cc\n{shape}\n== b.cc\nint after;\n"));
        assert!(repo.changes(&["show"]).contains(&"after added".to_owned()), "{shape:.40}");
    }
}
