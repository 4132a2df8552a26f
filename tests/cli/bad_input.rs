//! Files that no one should save.

use crate::repo::{Repo, list, text};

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
