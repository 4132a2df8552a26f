//! Roles, calls that spell no name, `callers` and `callees`, and the tests that reach a change.

use insta::assert_snapshot;
use serde_json::Value;

use crate::repo::{Repo, list, place, text};

const FILTERS: &str = r#"
== filter.h
struct filter { const char *name; int (*open)(void); int (*send)(int); int sent; };
typedef struct filter filter_t;
void lib_fail(const char *why);
#define fail lib_fail
#define CLEAR(x) ((x) = 0)
int transmit(struct filter *filter);
== filters.c
#include "filter.h"
static int tcp_open(void) { return 0; }
static int tcp_send(int n) { fail("tcp"); return n; }
static int udp_send(int n) { return n; }
static int late_send(int n) { return n; }
static int aliased_send(int n) { return n; }
struct filter tcp = { "tcp", tcp_open, tcp_send };
struct filter udp = { .send = &udp_send };
filter_t others[] = { { "other", 0, aliased_send } };
void install(struct filter *filter) { filter->send = late_send; }
== use.c
#include "filter.h"
void lib_fail(const char *why) {}
int transmit(struct filter *filter) {
  filter->sent += 1;
  CLEAR(filter->sent);
  int *counter = &filter->sent;
  return (*filter->send)(filter->sent);
}
int main(void) { return transmit(0); }
"#;

const OBJECTS: &str = r#"
== lock.h
struct Lock { Lock(); Lock(int depth); ~Lock(); };
struct Key { Key(const char *text); Key &operator+=(int); Key operator++(int); Key &operator++(); };
bool operator==(const Key &, const Key &);
struct Table { Table(); Lock plain; Lock deep; };
struct Bare { Lock lock; };
void find(Key key);
== use.cc
#include "lock.h"
void guarded() { Lock lock(2); }
Table::Table() : deep(1) {}
void nested() { Bare bare; }
void heap() {
  Lock *lock = new Lock;
  delete lock;
}
bool same(Key a, Key b) { a += 1; a++; return a == b; }
void converted() { find("word"); }
void referred(Lock &lock, Lock *other) { Lock &again = lock; }
"#;

/// `role path:line within` of each reference of the symbol at a position, or of a name.
fn references(repo: &Repo, arguments: &[&str], field: &str) -> Vec<String> {
    let report = repo.json(&[&["xref"], arguments].concat());
    let row = |one: &Value| {
        format!(
            "{} {} {}",
            text(one, "role"),
            place(one),
            text(one, "within")
        )
    };
    list(&report["symbols"][0], field).iter().map(row).collect()
}

#[test]
fn each_reference_has_a_role_to_filter_by() {
    let repo = Repo::with(FILTERS);
    let with = |flags: &[&str]| references(&repo, &[&["sent"], flags].concat(), "references");
    let writes = ["write use.c:4 transmit", "write use.c:5 transmit"];
    assert_eq!(with(&["--role", "write"]), writes);
    assert_eq!(
        with(&[])[2..],
        ["address use.c:6 transmit", "read use.c:7 transmit"]
    );
    assert_eq!(
        references(&repo, &["lib_fail", "--role", "call"], "references"),
        ["call filters.c:3 tcp_send"]
    );
    let uses = references(&repo, &["::filter"], "references");
    assert!(
        uses.len() > 2 && uses.iter().all(|one| one.starts_with("type")),
        "{uses:?}"
    );
}

#[test]
fn overriders_are_references_when_asked_for() {
    let repo = Repo::with(
        "== a.h\nstruct A { virtual void f(); };\nstruct B : A { void f(); };\nvoid g(A &a) { a.f(); }\n",
    );
    let with = |role| references(&repo, &["A::f", "--role", role], "references");
    assert_eq!(with("override"), ["override a.h:2 B::f"]);
    assert_eq!(with("call"), ["call a.h:3 g"]);
}

#[test]
fn llvm_ir_has_roles_too() {
    let repo = Repo::with(
        "== a.ll\n@n = global i32 0\ndefine void @f() {\n  %v = load i32, ptr @n\n  store i32 %v, ptr @n\n  call void @f()\n  ret void\n}\n",
    );
    assert_eq!(
        references(&repo, &["@n"], "references"),
        ["read a.ll:3 @f", "write a.ll:4 @f"]
    );
    assert_eq!(references(&repo, &["@f"], "references"), ["call a.ll:5 @f"]);
}

#[test]
fn a_field_lists_the_functions_that_are_stored_in_it() {
    let report = Repo::with(FILTERS).json(&["xref", "filter::send"]);
    let stored = list(&report["symbols"][0], "stored").iter();
    let names: Vec<&str> = stored.map(|one| text(one, "name")).collect();
    assert_eq!(names, ["tcp_send", "udp_send", "aliased_send", "late_send"]);
}

#[test]
fn a_function_and_the_macro_of_its_name_are_shown_together() {
    let repo = Repo::with(
        "== a.c\nint (set)(int n) { return n; }\n#define set(n) set((int)n)\nint f() { return set(1); }\n",
    );
    let shown = repo.run(&["xref", "set"]).stdout;
    assert!(
        shown.contains("function set\n") && shown.contains("macro set\n"),
        "{shown}"
    );
}

#[test]
fn calls_that_spell_no_name_are_references() {
    let repo = Repo::with(OBJECTS);
    let of = |position| references(&repo, &[position], "references");
    assert_eq!(
        of("lock.h:1:15"),
        [
            "call use.cc:3 Table::Table",
            "call use.cc:4 nested",
            "call use.cc:6 heap"
        ]
    );
    assert_eq!(
        of("lock.h:1:23"),
        ["call use.cc:2 guarded", "call use.cc:3 Table::Table"]
    );
    assert_eq!(
        of("~Lock"),
        [
            "call use.cc:2 guarded",
            "call use.cc:4 nested",
            "call use.cc:7 heap"
        ]
    );
    assert_eq!(
        references(&repo, &["~Lock"], "unsure_references"),
        ["call use.cc:6 heap"]
    );
    assert_eq!(of("Key::Key"), ["call use.cc:10 converted"]);
    for operator in ["operator==", "operator+=", "lock.h:2:63"] {
        assert_eq!(of(operator), ["call use.cc:9 same"], "{operator}");
    }
    assert_eq!(of("lock.h:2:85"), [""; 0]);
}

#[test]
fn trees_go_through_macros_fields_and_overrides() {
    let repo = Repo::with(FILTERS);
    repo.commit(
        "== shape.cc\nstruct Shape { virtual int area() = 0; };\nint side() { return 2; }\n\
         struct Square : Shape { int area() override { return side() * side(); } };\n\
         int total(Shape &shape) { return shape.area(); }\nint loop(int n) { return loop(n) + side(); }\n",
    );
    let runs = [
        "callers -d 3 lib_fail",
        "callees -d 1 transmit",
        "callers side",
        "callees total",
        "callers side --format grep",
        "callees total --format mermaid",
        "callees total --format dot",
        "callers main",
    ];
    let shown =
        runs.map(|run| format!("$ {run}\n{}", repo.run(&run.split(' ').collect::<Vec<_>>())));
    assert_snapshot!(shown.join("\n"));

    let report = repo.json(&["callers", "tcp_send"]);
    let field = &report["symbols"][0]["children"][0];
    assert_eq!(
        (text(field, "name"), text(&field["edge"], "link")),
        ("filter::send", "holds")
    );
    assert_eq!(field["edge"]["sure"], false);
    assert_eq!(place(&field["children"][0]["edge"]["sites"][0]), "use.c:7");
}

#[test]
fn a_name_in_a_picture_is_no_markup() {
    let repo = Repo::with("== a_test.cc\nvoid f();\nTEST_CASE(\"a \\\"]; <b> `x`\") { f(); }\n");
    for format in ["mermaid", "dot"] {
        let picture = repo.run(&["callers", "f", "--format", format]).stdout;
        let label = picture
            .lines()
            .find(|line| line.contains("TEST_CASE"))
            .unwrap();
        assert!(
            label.matches('"').count() == 2 && !label.contains(['<', '`', '\\']),
            "{label}"
        );
    }
}

#[test]
fn a_new_write_to_a_field_or_a_global_gets_a_line() {
    let repo = Repo::with_change(
        "== both/a.h\nstruct job { int state; int size; };\nextern int count;\n\
         == old/a.c\n#include \"a.h\"\nint run(struct job *job) { job->size = 1; return job->state; }\n\
         == new/a.c\n#include \"a.h\"\nint run(struct job *job) { job->size = 2; job->state = 0; return count; }\n",
    );
    let shown = repo.run(&["show"]).stdout;
    assert_eq!(shown.matches("new write").count(), 1, "{shown}");
    assert!(shown.contains("job::state, new write"), "{shown}");
}

const TESTED: &str = r#"
== both/.symdiff.toml
[tests]
names = ["check_*"]
== both/db.h
struct Store { virtual int get() = 0; };
struct Disk : Store { int get() override; };
int parse(); int prepare(); int orphan(); int stable();
== old/db.cc
#include "db.h"
int Disk::get() { return 1; }
int parse() { return 1; }
int prepare() { return 1; }
int orphan() { return 1; }
== new/db.cc
#include "db.h"
int Disk::get() { return 2; }
int parse() { return 2; }
int prepare() { return 2; }
int orphan() { return 2; }
== both/db_test.cc
#include "db.h"
struct DbTest { void SetUp() { prepare(); } };
static int helper() { return parse(); }
TEST(Parser, Parses) { helper(); }
TEST_F(DbTest, Starts) {}
TEST(Stores, Get) { Store *store = nullptr; store->get(); }
TEST(Other, Stays) { stable(); }
== both/tests/run.c
int parse();
int main() { return parse(); }
== both/selfcheck.cc
#include "db.h"
int check_parser() { return parse(); }
"#;

#[test]
fn a_review_estimates_which_tests_reach_the_change() {
    let repo = Repo::with_change(TESTED);
    let report = repo.json(&["review", "--tests", "HEAD^"]);
    let row = |test: &Value| {
        format!(
            "{} {} {}",
            text(test, "name"),
            test["sure"],
            test["reaches"]
        )
    };
    let tests: Vec<String> = list(&report["reach"], "tests").iter().map(row).collect();
    assert_eq!(
        tests,
        [
            r#"TEST(Parser, Parses) true ["parse"]"#,
            r#"TEST_F(DbTest, Starts) false ["prepare"]"#,
            r#"TEST(Stores, Get) false ["Disk::get"]"#,
            r#"check_parser true ["parse"]"#,
            r#"main true ["parse"]"#,
        ]
    );
    let unreached = list(&report["reach"], "unreached");
    assert_eq!(unreached.iter().map(place).collect::<Vec<_>>(), ["db.cc:5"]);
    for format in ["text", "markdown", "html"] {
        let shown = repo
            .run(&["review", "--tests", "HEAD^", "--format", format])
            .stdout;
        assert!(
            shown.contains("static estimate") && shown.contains("Starts)?"),
            "{shown}"
        );
    }
    assert_eq!(repo.json(&["review", "HEAD^"]).get("reach"), None);
}

#[test]
fn the_impact_of_an_operator_reads_no_prose_as_code() {
    let repo = Repo::with_change(
        "== old/key.h
struct Key { bool operator==(Key); };
== new/key.h
struct Key { bool operator==(Key, int); };
== both/use.cc
#include \"key.h\"
bool same(Key a, Key b) { return a == b; }
== both/TERMS
Take it (or leave it); we don't say that = is ==, { nor that it works.
",
    );
    let report = repo.run(&["show"]).to_string();
    assert!(
        report.contains("use.cc") && !report.contains("TERMS"),
        "{report}"
    );
}

#[test]
fn depth_counts_the_shortest_way_to_a_caller() {
    let repo = Repo::with(
        "== a.c
int leaf(void) { return 1; }
int mid(void) { return leaf(); }
#define ALIAS leaf
int top(void) { return mid() + ALIAS(); }
int main(void) { return top(); }
== b.c
int other;
",
    );
    let tree = repo.run(&["callers", "leaf", "--depth", "2"]).stdout;
    assert!(tree.contains("main"), "{tree}");
    let narrowed = repo.run(&["callers", "mid", "--", "b.c"]).to_string();
    assert!(!narrowed.contains("in the snapshot"), "{narrowed}");
}

#[test]
fn a_role_that_no_reference_has_is_not_blamed_on_paths() {
    let file = "static int n;\nstatic int get(void) { return n; }\n";
    let repo = Repo::with(&format!("== a.c\n{file}== b.c\n{file}"));
    let choice = repo.run(&["xref", "n", "--role", "write"]).to_string();
    assert!(choice.contains("referred to in other roles"), "{choice}");
}

#[test]
fn a_name_that_is_nowhere_is_not_said_to_be_in_comments() {
    let repo = Repo::with("== a.cc\nstruct T { bool operator==(T); };\n// operator-\n");
    let hints = |command, name| repo.run(&[command, name]).to_string().contains("comments");
    for command in ["refs", "defs", "xref"] {
        assert!(
            !hints(command, "operator+") && !hints(command, "~T"),
            "{command}"
        );
        assert!(hints(command, "operator-"), "{command}");
    }
}
