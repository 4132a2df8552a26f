//! Answers stay right where one name or one declaration is repeated very often.

use itertools::Itertools;
use serde_json::Value;

use crate::repo::{Repo, list};

fn repeated(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

fn named<'r>(rows: &'r [Value], field: &str, name: &str) -> Vec<&'r Value> {
    rows.iter().filter(|row| row[field] == name).collect()
}

#[test]
fn each_of_many_overloads_is_one_symbol_and_is_picked() {
    const COUNT: usize = 200;
    let declared = repeated(COUNT, |n| format!("struct T{n} {{}}; using A{n} = T{n}; int f(const T{n}&);\n"));
    let defined = repeated(COUNT, |n| format!("int f(const A{n}&) {{ return 0; }}\n"));
    let repo = Repo::with(&format!(
        "== f.hpp\n{declared}== f.cc\n#include \"f.hpp\"\n{defined}== use.cc\n#include \"f.hpp\"\nint g(T7 t) {{ return f(t); }}\n"
    ));
    let rows = repo.rows();
    let symbols = named(&rows, "name", "f").iter().map(|row| row["symbol"].clone()).collect_vec();
    assert_eq!(symbols[..COUNT], symbols[COUNT..]);
    assert_eq!(symbols.iter().unique().count(), COUNT);
    assert_eq!(list(named(&rows, "text", "f")[0], "targets"), &symbols[7..8]);
}

#[test]
fn each_use_of_a_macro_with_many_lives_finds_its_own() {
    let lives = repeated(150, |n| format!("#define X {n}\nint v{n} = X;\n#undef X\n"));
    let rows = Repo::with(&format!("== a.c\n{lives}")).rows();
    let defined = named(&rows, "name", "X").iter().map(|row| vec![row["symbol"].clone()]).collect_vec();
    let uses = named(&rows, "text", "X").into_iter().filter(|row| row["line"].as_u64().unwrap() % 3 == 2);
    assert_eq!(uses.map(|row| list(row, "targets").to_vec()).collect_vec(), defined);
    assert_eq!(defined.iter().unique().count(), 150);
}

#[test]
fn a_declarator_does_not_change_with_its_neighbours() {
    let many = repeated(40, |n| format!(",\n  v{n}({n})"));
    let repo = Repo::with_change(&format!(
        "== old/a.cc\nPair<int, char> alone;\nint first{many};\n\
         == new/a.cc\nPair<int, char> alone, second;\nint first{};\n",
        many.replace("(7)", "(70)")
    ));
    assert_eq!(repo.changes(&["show"]), ["second added", "v7 body"]);
}

#[test]
fn too_many_branches_in_one_function_are_named_even_if_a_macro_makes_its_head() {
    let branches: String = (1..20).map(|nth| format!("#elif SIZE == {nth}\n{nth}\n")).collect();
    for head in ["int size(void)", "#define TASK(name) int name\nTASK(size)\n(void)"] {
        let repo = Repo::with(&format!("== a.c\n{head} {{ return\n#if 0\n0\n{branches}#endif\n; }}\n"));
        assert!(repo.run(&["index"]).stderr.contains("too many #if branches"), "{head}");
    }
}
