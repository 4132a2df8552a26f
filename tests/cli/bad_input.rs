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
    let reasons: Vec<&str> = list(&report, "skipped")
        .iter()
        .map(|file| text(file, "reason"))
        .collect();
    let wanted = [
        "binary",
        "line 1 has code that does not parse",
        "too large",
        "line 3 has a bracket that is never closed",
    ];
    assert!(
        reasons.len() == 4
            && reasons
                .iter()
                .zip(wanted)
                .all(|(reason, part)| reason.contains(part)),
        "{reasons:?}"
    );
    assert_eq!(
        crate::repo::changes(&report),
        ["fine added", "first added", "second added", "third added"]
    );
}

#[test]
fn hostile_shapes_end_with_the_next_file_still_read() {
    let nested = |open: &str, close: &str| open.repeat(20_000) + &close.repeat(20_000);
    let doubling: String = (1..40)
        .map(|n| format!("#define M{n} M{0} M{0}\n", n - 1))
        .collect();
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
        assert!(
            repo.changes(&["show"]).contains(&"after added".to_owned()),
            "{shape:.40}"
        );
    }
}

#[test]
fn each_limit_is_named_when_it_is_passed_and_can_be_raised() {
    let doubling: String = (1..11)
        .map(|n| format!("#define M{n} M{0} M{0}\n", n - 1))
        .collect();
    let inputs = [
        (
            "max-nesting",
            256,
            format!("int x = {}y{};", "(".repeat(300), ")".repeat(300)),
        ),
        (
            "max-nesting",
            256,
            format!("{}int x;{}", "namespace n {".repeat(300), "}".repeat(300)),
        ),
        (
            "max-declaration-tokens",
            100,
            format!("void f() {{ {} }}", "g(); ".repeat(100)),
        ),
        (
            "max-macro-tokens",
            1000,
            format!("#define M0 int x;\n{doubling}struct s {{ M10 }};"),
        ),
    ];
    for (key, limit, source) in inputs {
        let repo = Repo::with(&format!(
            "== a.cc\n{source}\n== .symdiff.toml\n{key} = {limit}\n"
        ));
        assert!(text(&list(&repo.json(&["show"]), "skipped")[0], "reason").contains(key));
        repo.write(".symdiff.toml", format!("{key} = {}", limit * 16));
        assert!(list(&repo.json(&["show"]), "skipped").is_empty(), "{key}");
    }
}

#[test]
fn nesting_cannot_be_set_past_what_the_stack_holds() {
    let nested = |open: &str, close: &str| open.repeat(4090) + &close.repeat(4090);
    let source = format!(
        "int x = {};\nvoid f() {}\n{}",
        nested("(-", "1)"),
        nested("{", "}"),
        nested("struct s {", "};")
    );
    let repo = Repo::with(&format!(
        "== a.cc\n{source}\n== .symdiff.toml\nmax-nesting = 4096\n"
    ));
    assert_eq!(repo.run(&["show", "--stat"]).status, 0);
    repo.write(".symdiff.toml", "max-nesting = 4097");
    assert!(repo.run(&["show"]).stderr.contains("from 1 to 4096"));
}

#[test]
fn an_ir_comment_that_is_never_closed_is_named() {
    let repo = Repo::with("== m.ll\n@before = global i32 0\n/*/\n@after = global i32 0\n");
    let report = repo.json(&["show"]);
    assert!(
        text(&list(&report, "skipped")[0], "reason").contains("line 2 has a comment that is never")
    );
    assert_eq!(crate::repo::changes(&report), ["@before added"]);
}

#[test]
fn a_class_whose_name_is_not_utf_8_is_checked() {
    let repo = Repo::new();
    repo.write("a.cc", b"struct A\xe9\xe9 {};\nA\xe9\xe9 x;\n");
    repo.git(&["add", "."]);
    let ran = repo.run(&["check"]);
    assert_eq!(ran.status, 0, "{ran}");
}

#[test]
fn a_com_macro_may_end_a_file() {
    for text in ["STDMETHOD()", "struct I { STDMETHOD(})"] {
        let repo = Repo::with(&format!("== a.cc\n{text}"));
        let ran = repo.run(&["index"]);
        assert_eq!(ran.status, 0, "{ran}");
    }
}
