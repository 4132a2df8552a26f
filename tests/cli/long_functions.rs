//! Of a long function only the statements that matter are read. That changes no answer.

use itertools::Itertools;

use crate::repo::{Repo, list, place, text};

const TYPES: &str =
    "struct A { void run(); A next(); };\nstruct B { void run(); B next(); };\nvoid idle(int);\n";

/// Statements that make a function long, on one line.
fn filler() -> String {
    (0..100).map(|nth| format!("idle({nth}); ")).collect()
}

/// `name change` for each reference to a `run` that the change from `old` to `new` lists.
fn rebound(source: &str, [old, new]: [&str; 2]) -> Vec<String> {
    let side = |varying, edit| {
        format!("{TYPES}{source}\n")
            .replace('@', varying)
            .replace('%', &format!("{} idle({edit});", filler()))
    };
    let repo = Repo::with_change(&format!(
        "== old/a.cc\n{}== new/a.cc\n{}",
        side(old, "-1"),
        side(new, "-2")
    ));
    let report = repo.json(&["show"]);
    let runs = list(&report, "symbols")
        .iter()
        .filter(|symbol| text(symbol, "name").ends_with("run"));
    let changes = runs.flat_map(|symbol| {
        list(symbol, "references")
            .iter()
            .map(|reference| format!("{} {}", text(symbol, "name"), text(reference, "change")))
    });
    changes.sorted().collect()
}

#[test]
fn a_statement_that_did_not_change_is_listed_if_its_meaning_did() {
    for source in [
        "void f() { @ x; % x.run(); }",
        "void f() { @ w, *x; % x->run(); }",
        "void f() { @ x; % auto y = x.next(); auto& z = y; % z.run(); }",
        "void f() { % for (@ x : all) { % x.run(); } }",
        "void f(int n, const Box<int, char>& box, @& x) { % x.run(); }",
        "struct S { @ field; void f() { % field.run(); } };",
        "using Kind = @;\nvoid f() { Kind x; % x.run(); }",
        "@ make();\nvoid f() { auto x = make(); % x.run(); }",
        "void f() { A x; % { @ x; % x.run(); } }",
        "void f() { % @{}.run(); }",
        "void f() { @ w{}, x{}; % x.run(); }",
        "void f() { A in_A; B in_B; auto x{in_@}; % x.run(); }",
        "void f() { using Kind = @; Kind x; % x.run(); }",
        "void f() { struct Local : @ {}; Local x; % x.run(); }",
        "struct D : @ { void f(); };\nvoid D::f() { % run(); }",
        "typedef @ Kind;\nKind x;\nvoid f() { % x.run(); }",
        "namespace ns_A { A x; } namespace ns_B { B x; }\nusing namespace ns_@;\nvoid f() { % x.run(); }",
        "namespace ns_A { A x; } namespace ns_B { B x; }\nvoid f() { using namespace ns_@; % x.run(); }",
        "auto make() { return @(); }\nvoid f() { % make().run(); }",
    ] {
        assert_eq!(
            rebound(source, ["A", "B"]),
            ["A::run removed", "B::run added"],
            "{source}"
        );
    }
    assert_eq!(
        rebound("void f() { A x; % { @ % x.run(); } }", ["", "B x;"]),
        ["A::run removed", "B::run added"]
    );
    let across = ["{ A x; x.run(); } { B x; }", "{ A x; } { B x; x.run(); }"];
    assert_eq!(
        rebound("void f() { % @ }", across),
        ["A::run removed", "B::run added"]
    );
    let counted_on = [
        "{ A x; x.run(1); } { B x; x.run(2); }",
        "{ A x; x.run(2); } { B x; x.run(3); }",
    ];
    assert!(rebound("void f() { % @ }", counted_on).is_empty());
    assert!(rebound("void f() { A x; @ other; % x.run(); }", ["A", "B"]).is_empty());
}

/// In each body the last line calls `A::run`, and the global `x` is a `B`.
#[test]
fn a_search_finds_the_declarations_that_a_use_depends_on() {
    let bodies = [
        "A x; %\nx.run();",
        "A w, x = w; %\nx.run();",
        "A w; % auto v = w.next(); % auto x = v; %\nx.run();",
        "A (*x)(); %\nx().run();",
        "typedef A Kind; % Kind x; %\nx.run();",
        "using Kind = A; % Kind x; %\nx.run();",
        "struct Local { A inner; }; % Local x; %\nx.inner.run();",
        "LOCK(guard) A x; %\nx.run();",
        "switch (n) { case 1: A x; % break; default: %\nx.run(); }",
        "if (A* x = nullptr) { % } else if (n) idle(1); else { %\nx->run(); }",
        "do { B x; % } while (n); A x; do idle(1); while (n);\nx.run();",
        "try { % } catch (B& x) { % } catch (A& x) { %\nx.run(); }",
        "A x; again: % FOR_EACH(n) { % if (n) goto again;\nx.run(); }",
        "A x; { B x; % x.run(); } auto f = [&] { %\nx.run(); };",
        "using namespace inside; %\ny.run();",
    ];
    let functions: String = bodies
        .iter()
        .enumerate()
        .map(|(nth, body)| format!("void f{nth}(int n) {{ {body} }}\n"))
        .collect();
    let user = format!(
        "#include \"types.hpp\"\nB x; namespace inside {{ A y; }}\n{}",
        functions.replace('%', &filler())
    );
    let renamed = TYPES.replacen("run", "walk", 1);
    let repo = Repo::with_change(&format!(
        "== old/types.hpp\n{TYPES}== new/types.hpp\n{renamed}== both/user.cc\n{user}"
    ));
    let verdict = repo.json(&["check", "HEAD~", "HEAD"]);
    let wanted = (0..bodies.len())
        .map(|nth| format!("user.cc:{}", 4 + 2 * nth))
        .collect_vec();
    assert_eq!(
        list(&verdict, "findings").iter().map(place).collect_vec(),
        wanted
    );
    assert!(list(&verdict, "skipped").is_empty());
}

#[test]
fn code_that_does_not_parse_is_named_where_it_was_edited() {
    let side = |edit| format!("void f() {{ {}\n{edit} }}\n", filler());
    let repo = Repo::with_change(&format!(
        "== old/a.cc\n{}== new/a.cc\n{}",
        side("idle(1);"),
        side("idle(1 +* / 2);")
    ));
    assert_eq!(list(&repo.json(&["show"]), "skipped")[0]["line"], 2);
}

#[test]
fn a_finding_is_doubted_for_code_anywhere_in_its_function() {
    let user = format!(
        "#include \"a.h\"\nvoid f(int c) {{ if (c AND c) c++; {} idle(gone); }}\n",
        filler()
    );
    let repo = Repo::with_change(&format!(
        "== old/a.h\nint gone;\n== new/a.h\n\n== both/a.cc\n{user}"
    ));
    let (status, verdict) = repo.json_in(".", &["check", "HEAD~", "HEAD"]);
    assert_eq!(
        (status, text(&list(&verdict, "findings")[0], "level")),
        (0, "warning")
    );
}
