//! `xref`: the uses of one symbol, by name or position.

use insta::assert_snapshot;
use serde_json::json;

use crate::queries::{SHAPES, names};
use crate::repo::{Repo, list, place};

#[test]
fn xref_keeps_sure_and_unsure_references_apart() {
    let repo = Repo::with(SHAPES);
    assert_snapshot!(repo.run(&["xref", "Shape::area"]), @r"
    method geo::Shape::area

    1 declaration
      include/shape.h:3  virtual int area() const = 0;

    overridden by
      include/shape.h:8   geo::Square::area
      include/shape.h:11  geo::Tile::area

    2 references
      call  src/use.cc:6  total  return shape->area() + shape->area() + plot.area();
      call  src/use.cc:6  total  return shape->area() + shape->area() + plot.area();

    1 unsure reference
      call  src/use.cc:8  measure  template <class T> int measure(T shape) { return shape.area(); }
    ");
    let within = |line, column, name| json!({"path": "src/use.cc", "line": line, "column": column, "within": name, "role": "call"});
    let symbol = &repo.json(&["xref", "Shape::area"])["symbols"][0];
    assert_eq!(
        symbol["references"],
        json!([within(6, 17, "total"), within(6, 33, "total")])
    );
    assert_eq!(
        symbol["unsure_references"],
        json!([within(8, 56, "measure")])
    );
    let square = &repo.json(&["xref", "Square"])["symbols"][0];
    assert_eq!(
        [&square["bases"], &square["derived"]],
        [&json!(["geo::Shape"]), &json!(["geo::Tile"])]
    );
    let overrides = &repo.json(&["xref", "Tile::area"])["symbols"][0]["overrides"];
    assert_eq!(overrides, &json!(["geo::Shape::area", "geo::Square::area"]));
}

#[test]
fn xref_lists_the_candidates_of_an_ambiguous_name() {
    assert_snapshot!(Repo::with(SHAPES).run(&["xref", "area"]), @r"
    'area' may mean 4 symbols:

    method geo::Shape::area, 2 references and 1 unsure                              include/shape.h:3:15
    method geo::Square::area, 0 references and 1 unsure                              include/shape.h:8:7
    method geo::Tile::area, 0 references and 1 unsure                               include/shape.h:11:7
    method geo::Plot::area, 1 reference and 1 unsure                               include/shape.h:13:19

    Choose one by its qualified name or its position, or show each with --all.
    ");
}

#[test]
fn xref_keeps_the_members_of_unrelated_namesakes_apart() {
    let repo = Repo::with(
        "== one/lock.h\nstruct Lock { int take() { return 1; } };\n\
         == two/lock.h\nstruct Lock { int take(); };\n",
    );
    assert_eq!(names(&repo, &["xref", "take"]), ["Lock::take"; 2]);
}

#[test]
fn xref_finds_the_heirs_that_a_macro_makes() {
    let repo = Repo::with(
        "== a.h\nstruct Base {};\n#define HEIR(name) struct name : Base {};\nHEIR(Made)\n",
    );
    let report = repo.json(&["xref", "Base"]);
    assert!(list(&report["symbols"][0], "derived").contains(&"Made".into()));
}

#[test]
fn xref_by_position_tells_namesakes_apart() {
    let repo = Repo::with(SHAPES);
    assert_eq!(names(&repo, &["xref", "src/use.cc:6:12"]), ["total::shape"]);
    assert_eq!(
        names(&repo, &["xref", "src/use.cc:8:50:"]),
        ["measure::shape"]
    );
    assert_eq!(
        names(&repo, &["xref", "src/use.cc:6:47"]),
        ["geo::Plot::area"]
    );
    assert_eq!(
        names(&repo, &["xref", "src/use.cc:8:56"]).len(),
        4,
        "an unsure use may mean any method of its name"
    );
    assert_eq!(
        repo.json_in("src", &["xref", "../include/shape.h:7"]).1["symbols"][0]["name"],
        "geo::Square::side"
    );
    assert_snapshot!(repo.run_in("src", &["xref", "use.cc:5"]), @r"
    function total

    1 definition
      src/use.cc:5  int total(Shape *shape, Plot plot) {

    unreferenced
    ");
}

#[test]
fn xref_says_when_a_position_means_nothing_in_the_snapshot() {
    assert_snapshot!(Repo::with("== a.c\nint f(void) { return puts(0); }\n").run(&["xref", "a.c:1:22"]), @r"
    --- stderr
    no match for 'a.c:1:22': 'puts' is outside the snapshot, or its meaning is not known; try refs puts
    --- status 1
    ");
}

#[test]
fn xref_does_not_call_a_symbol_unreferenced_for_want_of_paths() {
    let ran = Repo::with(SHAPES).run(&["xref", "Plot", "--", "include"]);
    assert!(
        ran.stdout.ends_with("\n1 reference in other paths\n"),
        "{ran}"
    );
}

#[test]
fn xref_tells_unrelated_headers_apart_and_sees_through_opaque_tags() {
    let repo = Repo::with(
        "== a/t.h\nstruct item { int a; };\ntypedef struct handle handle_t;\n\
         == a/a.c\n#include \"t.h\"\nstruct item one;\nstruct handle { int fd; };\n\
         == b/t.h\nstruct item { int b; };\n\
         == b/b.c\n#include \"t.h\"\nstruct item other;\n",
    );
    let references = |name| {
        let report = repo.json(&["xref", name]);
        let of = |symbol| {
            list(symbol, "references")
                .iter()
                .map(place)
                .collect::<Vec<_>>()
        };
        list(&report, "symbols").iter().map(of).collect::<Vec<_>>()
    };
    assert_eq!(references("item"), [["a/a.c:2"], ["b/b.c:2"]]);
    assert_eq!(references("handle"), [["a/t.h:2"]]);
    assert_eq!(references("a/t.h:2:16"), [["a/t.h:2"]]);
}
