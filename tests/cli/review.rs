//! Impact, and `review`.

use serde_json::{Value, json};

use crate::repo::{Repo, list, place, text};

pub const CHANGE: &str = "\
== old/include/net.h
int dial(int host);
int retry(int host);
struct Sink { virtual void put(int); };
== new/include/net.h
int dial(int host, int timeout = 0);
struct Sink { virtual void put(long); };
== old/a.cc
#include \"include/net.h\"
int wrapped() { return dial(
  1
); }
int reformatted() { return dial(2); }
struct File : Sink { void put(int) override; };
== new/a.cc
#include \"include/net.h\"
int wrapped() { return dial(
  1, 30
); }

int reformatted() {
  return dial( 2 );
}
struct File : Sink { void put(long) override; };
== both/b.cc
#include \"include/net.h\"
struct Phone { int dial(int); };
int far(Phone phone) { return dial(3) + phone.dial(4) + retry(5); }
struct Pipe : Sink { void put(int) override; };
struct Tee : Pipe { void put(int) override; };
== both/c.cc
#include \"include/net.h\"
int farther() { return dial(6); }
";

fn impact(repo: &Repo, name: &str, flags: &[&str]) -> Value {
    let report = repo.json(&[&["show"], flags].concat());
    list(&report, "symbols")
        .iter()
        .find(|symbol| symbol["name"] == name)
        .expect(name)["impact"]
        .clone()
}

fn untouched(impact: &Value) -> Vec<String> {
    list(impact, "untouched").iter().map(place).collect()
}

#[test]
fn a_reference_is_untouched_while_its_statement_is() {
    let dial = impact(&Repo::with_change(CHANGE), "dial", &[]);
    assert_eq!([&dial["references"], &dial["updated"]], [4, 1]);
    assert_eq!(untouched(&dial), ["a.cc:7", "b.cc:3", "c.cc:2"]);
}

#[test]
fn overriders_are_followed_through_any_number_of_classes() {
    let put = impact(&Repo::with_change(CHANGE), "Sink::put", &[]);
    let overriders: Value = list(&put, "overriders")
        .iter()
        .map(|one| json!([one["name"], one["updated"]]))
        .collect();
    assert_eq!(
        overriders,
        json!([
            ["File::put", true],
            ["Pipe::put", false],
            ["Tee::put", false]
        ])
    );
}

#[test]
fn moving_a_use_or_editing_around_an_old_name_updates_nothing() {
    let repo = Repo::with_change(
        "\
== old/a.h
inline int shut(int code) { return code * 3 + 1; }
== new/a.h
inline int stop(int code) { return code * 3 + 1; }
== old/a.cc
#include \"a.h\"
int followed() { return shut(1); }
int edited() { return shut(2); }
int moved() { return shut(3); }
== new/a.cc
#include \"a.h\"
int followed() { return stop(1); }
int edited() { return shut(2) + 1; }
== new/b.cc
#include \"a.h\"
int moved() { return shut(3); }
",
    );
    let stop = impact(&repo, "stop", &[]);
    assert_eq!(stop["updated"], 1);
    assert_eq!(untouched(&stop), ["a.cc:3", "b.cc:2"]);
}

#[test]
fn edited_symbols_are_traced_on_request_as_far_as_they_link() {
    let repo = Repo::with_change(
        "\
== old/a.c
static int own(void) { return 1; }
int shared(void) { return own(); }
== new/a.c
static int own(void) { return 2; }
int shared(void) { return own() + 1; }
== both/b.c
int shared(void);
static int own(void) { return shared(); }
int main(void) { return own(); }
",
    );
    assert_eq!(impact(&repo, "shared", &[]), Value::Null);
    assert_eq!(
        untouched(&impact(&repo, "shared", &["--impact", "all"])),
        ["b.c:2"]
    );
    assert_eq!(impact(&repo, "own", &["--impact", "all"])["references"], 1);
}

#[test]
fn a_bounded_search_says_so_and_impact_can_be_turned_off() {
    let repo = Repo::with_change(CHANGE);
    let dial = impact(&repo, "dial", &["--impact-files", "1"]);
    assert_eq!(untouched(&dial).len(), 2);
    assert!(
        text(&dial, "incomplete").starts_with("searched 1 of 2 unchanged files"),
        "{dial}"
    );
    assert_eq!(impact(&repo, "dial", &["--impact", "none"]), Value::Null);
}

#[test]
fn constructors_and_operators_are_traced_to_their_unnamed_calls() {
    let repo = Repo::with_change(
        "== old/a.h\nstruct A { A(int); bool operator<(A) const; };\n\
         == new/a.h\nstruct A { A(long); int operator<(A &) const; };\n\
         == both/make.cc\n#include \"a.h\"\nvoid make() { A one(1); }\n\
         == both/b.h\n#include \"a.h\"\nextern A first, last;\n\
         == both/less.cc\n#include \"b.h\"\nbool less() { return first < last; }\n",
    );
    for (name, site) in [("A::A", "make.cc:2"), ("A::operator<", "less.cc:2")] {
        let impact = impact(&repo, name, &[]);
        assert_eq!(place(&impact["untouched"][0]), site, "{impact}");
        assert!(text(&impact, "incomplete").contains("may be missing"));
    }
}

#[test]
fn a_review_leads_with_what_breaks() {
    let ran = Repo::with_change(CHANGE).run(&["review", "HEAD^", "HEAD"]);
    let parts = [
        "'retry' was removed",
        "Public API",
        "Symbols",
        "4 references, 1 updated, 3 not",
        "! c.cc:2",
    ];
    let offsets = parts.map(|part| {
        ran.stdout
            .find(part)
            .unwrap_or_else(|| panic!("{part}: {ran}"))
    });
    assert!(
        offsets.is_sorted() && ran.status == 0 && ran.stderr.is_empty(),
        "{ran}"
    );
}

#[test]
fn a_review_agrees_with_the_commands_that_it_sums_up() {
    let repo = Repo::with_change(CHANGE);
    let of = |command| repo.json(&[command, "HEAD^", "HEAD"]);
    let review = of("review");
    assert_eq!(review["findings"], of("check")["findings"]);
    assert_eq!(review["api"]["entries"], of("api")["entries"]);
    assert_eq!(review["symbols"], of("diff")["symbols"]);
    assert_eq!(
        repo.run(&["review", "HEAD^", "HEAD", "--fail-on", "error"])
            .status,
        1
    );
    assert_eq!(
        repo.json(&["review", "HEAD^", "HEAD", "--", "a.cc"])["api"]["entries"],
        json!([])
    );
}

#[test]
fn a_review_needs_no_public_header() {
    let repo = Repo::with_change("== old/a.c\nint a;\n== new/a.c\nlong a;\n");
    let (status, review) = repo.json_in(".", &["review", "HEAD^", "HEAD"]);
    assert_eq!(
        (status, &review["api"], list(&review, "symbols").len()),
        (0, &Value::Null, 1)
    );
}

#[test]
fn a_use_that_another_symbol_takes_over_is_told_from_one_left_dangling() {
    let repo = Repo::with_change(
        "\
== old/a.h
void log(int);
void log(double);
== new/a.h
void log(double);
== both/a.cc
#include \"a.h\"
void f() { log(1); }
",
    );
    assert!(
        repo.run(&["show"])
            .stdout
            .contains("1 reference, not updated; another symbol now answers 1")
    );
    assert_eq!(
        impact(&Repo::with_change(CHANGE), "retry", &[])["rebound"],
        0
    );
}

#[test]
fn a_row_of_an_included_table_is_a_use_that_was_not_updated() {
    let repo = Repo::with_change(include_str!("../cases/check/handler-renamed-row-left.case"));
    let listing = repo.run(&["show"]).stdout;
    assert!(listing.contains("! cmds.def:4"), "{listing}");
}

/// The lines of `use.cc` that get a `!` when a declaration changes.
fn alarms(old: &str, new: &str, uses: &str) -> Vec<u32> {
    let repo = Repo::with_change(&format!(
        "== old/a.h\n{old}\n== new/a.h\n{new}\n== both/use.cc\n#include \"a.h\"\n{uses}\n"
    ));
    let listing = repo.run(&["show", "--all"]).stdout;
    let rest = listing
        .lines()
        .filter_map(|line| line.strip_prefix("    ! use.cc:"));
    rest.map(|rest| rest.split(' ').next().unwrap().parse().unwrap())
        .collect()
}

#[test]
fn only_the_uses_that_a_new_signature_may_affect_are_alarms() {
    let uses = "void drops(char *p) { f(p); if (p) (void)f(p); }\n\
        int takes(char *p) { return f(p); }\n\
        auto pointer = f;";
    for (old, new, expected) in [
        ("static int f(char *);", "int f(char *);", &[][..]),
        ("int f(char *);", "constexpr int f(char *);", &[]),
        ("int f(char *);", "API int f(char *p UNUSED);", &[]),
        ("int f(char *);", "int f(const char *);", &[4]),
        ("int f(char *);", "long f(char *);", &[3, 4]),
        ("int f(char *);", "[[nodiscard]] int f(char *);", &[2]),
        ("int f(char *);", "int f(void *);", &[2, 3, 4]),
    ] {
        assert_eq!(alarms(old, new, uses), expected, "{new}");
    }
    let uses = "int reads() { return n; }\nvoid writes() { n += 1; }";
    assert_eq!(alarms("extern int n;", "extern const int n;", uses), [3]);
}

#[test]
fn a_use_that_is_not_affected_is_still_untouched_in_json() {
    let repo = Repo::with_change(
        "== old/a.c\nstatic int f(void);\nint g(void) { return f(); }\n\
         == new/a.c\nint f(void);\nint g(void) { return f(); }\n",
    );
    let f = impact(&repo, "f", &[]);
    assert_eq!(untouched(&f), ["a.c:2"]);
    assert_eq!(f["untouched"][0]["unaffected"], true);
}

#[test]
fn qualifying_a_use_of_a_removed_name_updates_it() {
    let repo = Repo::with_change(
        "== old/a.cc\nstatic int isdigit(char c) { return c; }\nint g() { return isdigit('1'); }\n\
         == new/a.cc\nint g() { return std::isdigit('1'); }\n",
    );
    assert_eq!(impact(&repo, "isdigit", &[])["updated"], 1);
}

#[test]
fn a_program_has_no_public_api_unless_it_says_so() {
    let repo = Repo::with_change(
        "== old/util.h\nint a(void);\nint b(void);\n== new/util.h\nint a(void);\n",
    );
    let api = || repo.json(&["review", "HEAD~", "HEAD"])["api"].clone();
    assert_eq!(api(), Value::Null);
    repo.write(".symdiff.toml", "[api]\nheaders = ['util.h']\n");
    assert_eq!(api()["entries"][0]["name"], "b");
}

#[test]
fn a_step_before_a_name_writes_to_it() {
    let repo = Repo::with(
        "== n.h\nextern int n;\n== a.c\n#include \"n.h\"\nint f(void) { return ++n; }\nint g(void) { return n; }\n",
    );
    repo.commit("== n.h\nextern const int n;\n");
    let listing = repo.run(&["show"]).stdout;
    assert!(
        listing.contains("++n") && !listing.contains("return n;"),
        "{listing}"
    );
}
