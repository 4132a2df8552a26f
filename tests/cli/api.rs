//! `api`: its formats, settings, gate and errors. What counts as a break is in `tests/cases/api`.

use insta::assert_snapshot;

use crate::repo::{Repo, list, text};

const RELEASE: &str = r#"
== old/include/net.h
namespace net {
int connect(const char *host, int port = 80);
int listen(int backlog);
void shut(int fd);
}
== new/include/net.h
namespace net {
int connect(const char *host, int port);
int listen(int backlog, bool reuse = true);
[[deprecated("ask @admin, see #12 <b>*now*</b> a|b")]] void shut(int fd);
class Pool { public: void grow(); int size() const; private: int n; };
}
"#;

/// `name class` for each entry.
fn entries(repo: &Repo, arguments: &[&str]) -> Vec<String> {
    let report = repo.json(&[&["api"], arguments].concat());
    list(&report, "entries")
        .iter()
        .map(|entry| format!("{} {}", text(entry, "name"), text(entry, "class")))
        .collect()
}

#[test]
fn text_is_grouped_by_class() {
    assert_snapshot!(Repo::with_change(RELEASE).run(&["api", "HEAD~"]), @r"
    Breaking
      function net::connect: no default any more for int port                            include/net.h:2
          int connect(const char *host, int port = 80)
        → int connect(const char *host, int port)

    Deprecated
      function net::shut: ask @admin, see #12 <b>*now*</b> a|b                           include/net.h:4
          void shut(int fd)

    Added
      class net::Pool, 2 members                                                         include/net.h:5
          with grow, size

    Compatible
      function net::listen: new optional parameter bool reuse                            include/net.h:3
          int listen(int backlog)
        → int listen(int backlog, bool reuse = true)

    1 breaking, 1 deprecated, 1 added, 1 compatible; this calls for a major release
    Taken as public: 1 header under include/, without what is named as internal.
    ");
}

#[test]
fn markdown_keeps_source_text_as_text() {
    assert_snapshot!(Repo::with_change(RELEASE).run(&["api", "HEAD~..HEAD", "--format", "markdown"]), @r"
    ## API changes from `HEAD~` to `HEAD`

    1 breaking, 1 deprecated, 1 added, 1 compatible. By source compatibility, this is a **major** release.

    ### Breaking

    #### `include/net.h`

    - `net::connect` (function): no default any more for `int port`
      - was `int connect(const char *host, int port = 80)`
      - now `int connect(const char *host, int port)`

    ### Deprecated

    #### `include/net.h`

    - `net::shut` (function): ask `@admin,` see `#12` \<b\>\*now\*\</b\> a\|b
      - `void shut(int fd)`

    ### Added

    #### `include/net.h`

    - `net::Pool` (class, 2 members)
      - with `grow`, `size`

    ### Compatible

    #### `include/net.h`

    - `net::listen` (function): new optional parameter `bool reuse`
      - was `int listen(int backlog)`
      - now `int listen(int backlog, bool reuse = true)`

    Taken as public: 1 header under include/, without what is named as internal.
    ");
}

#[test]
fn backticks_and_control_characters_stay_inside_a_code_span() {
    let repo = Repo::with("== include/a.h\n");
    repo.commit("== include/a.h\n#define TICK \"`\u{202e}\x1b\"\n");
    let ran = repo.run(&["api", "HEAD~", "--format", "markdown"]);
    assert!(
        ran.stdout
            .contains("``#define TICK \"`<U+202E><U+001B>\"``"),
        "{ran}"
    );
}

#[test]
fn json_has_places_signatures_and_the_bump() {
    let report = Repo::with_change(RELEASE).json(&["api", "HEAD~"]);
    let site = serde_json::json!({"path": "include/net.h", "line": 2, "column": 5});
    let first = serde_json::json!({
        "name": "net::connect", "kind": "function", "class": "breaking", "reason": "no default any more for int port",
        "old": site, "new": site,
        "old_signature": "int connect(const char *host, int port = 80)",
        "new_signature": "int connect(const char *host, int port)",
    });
    assert_eq!(
        (text(&report, "bump"), &list(&report, "entries")[0]),
        ("major", &first)
    );
}

#[test]
fn a_release_does_not_differ_from_itself() {
    let ran = Repo::with_change(RELEASE).run(&["api", "HEAD", "--fail-on", "breaking,added"]);
    assert_snapshot!(ran, @r"
    No API change found in 1 public header
    Taken as public: 1 header under include/, without what is named as internal.
    ");
}

#[test]
fn the_gate_lets_an_accepted_break_pass() {
    let repo = Repo::with_change(RELEASE);
    let gate = ["api", "HEAD~", "--fail-on", "breaking"];
    assert_eq!(repo.run(&gate).status, 1);
    repo.write(".symdiff.toml", "[api]\naccept = [\"net::connect\"]\n");
    let (status, report) = repo.json_in(".", &gate);
    assert_eq!((status, text(&report, "bump")), (0, "minor"));
    assert_eq!(list(&report, "entries")[0]["accepted"], true);
}

#[test]
fn an_unreadable_header_is_named_and_trips_the_gate() {
    let repo = Repo::with("== include/a.h\nint f(void);\n");
    repo.commit("== include/a.h\n\0\n");
    assert_snapshot!(repo.run(&["api", "HEAD~", "--fail-on", "breaking"]), @r"
    No API change found in 1 public header
    Taken as public: 1 header under include/, without what is named as internal.
    --- stderr
    warning: include/a.h: not read: binary
    --- status 1
    ");
}

#[test]
fn a_changed_table_that_cannot_be_expanded_is_named() {
    let repo = Repo::with(
        "== include/a.h\nenum op {\n#include \"ops.def\"\n};\n== include/ops.def\nOP(ADD)\n",
    );
    repo.commit("== include/ops.def\nOP(SUB)\n");
    assert_eq!(
        text(&list(&repo.json(&["api", "HEAD~"]), "skipped")[0], "path"),
        "include/ops.def"
    );
}

#[test]
fn a_constant_in_another_form_is_not_new() {
    let repo = Repo::with("== include/a.h\nenum code { E_OLD, E_LAST };\n#define E_NEXT E_OLD\n");
    repo.commit("== include/a.h\nenum code { E_NEXT, E_LAST, E_NEW };\n#define E_OLD E_NEXT\n");
    assert_eq!(
        entries(&repo, &["HEAD~", "--only", "added"]),
        ["code::E_NEW added"]
    );
}

#[test]
fn public_headers_are_found_or_named() {
    let repo = Repo::with("== README\n");
    repo.commit("== src/a.h\nint a();\n== src/b.h\nint b();\n== tests/t.h\nint t();\n== third_party/v.h\nint v();\n");
    assert_eq!(
        entries(&repo, &["HEAD~"]),
        ["src/a.h added", "a added", "src/b.h added", "b added"]
    );
    repo.write(".symdiff.toml", "[api]\nheaders = [\"src/b.h\"]\n");
    assert_eq!(entries(&repo, &["HEAD~"]), ["src/b.h added", "b added"]);
    assert_eq!(
        entries(&repo, &["HEAD~", "--", "tests"]),
        ["tests/t.h added", "t added"]
    );
}

#[test]
fn settings_name_what_is_private() {
    let repo = Repo::with("== include/a.h\n");
    repo.commit(
        "== include/a.h\nnamespace lib { namespace impl { int x(); } int lib__y(); int z(); }\n",
    );
    repo.write(
        ".symdiff.toml",
        "[api]\nprivate-namespaces = [\"impl\"]\nprivate-names = [\"lib__*\"]\n",
    );
    assert_eq!(entries(&repo, &["HEAD~"]), ["lib::z added"]);
}

#[test]
fn no_public_header_is_an_error() {
    let repo = Repo::with("== main.c\nint main(void) { return 0; }\n");
    assert_snapshot!(repo.run(&["api", "HEAD"]), @r#"
    --- stderr
    error: no public header found in either release, and no Python package; name them after --, as in -- 'src/*.h', or with headers = ["src/*.h"] under [api] in .symdiff.toml
    --- status 2
    "#);
    assert_eq!(
        Repo::with_change(RELEASE)
            .run(&["api", "HEAD~", "--", "nowhere"])
            .status,
        2
    );
}

#[test]
fn each_entry_gets_the_commit_that_made_it() {
    let repo = Repo::with("== include/a.h\nint f(int);\nint g(int);\n");
    let commits = [
        "int f(char *);\nint g(int);\n",
        "int f(char *);\n/// @deprecated\nint g(int);\n",
        "int f(char *n);\n/// @deprecated\nint g(int n);\n",
    ]
    .map(|header| {
        repo.commit(&format!("== include/a.h\n{header}"));
        repo.git(&["rev-parse", "HEAD"])
    });
    let report = repo.json(&["api", "HEAD~3", "--commits"]);
    assert_eq!(
        list(&report, "entries")
            .iter()
            .map(|entry| text(entry, "commit"))
            .collect::<Vec<_>>(),
        commits[..2]
    );
}

#[test]
fn folders_need_no_repository() {
    let repo = Repo::folder();
    repo.write("one/a.h", "int f(int);\n");
    repo.write("two/a.h", "int g(void);\n");
    assert_eq!(
        entries(&repo, &["--no-index", "one", "two"]),
        ["f breaking", "g added"]
    );
}

#[test]
fn a_removed_header_and_a_repeated_field_are_told_once() {
    let repo = Repo::with_change(
        "== old/include/gone.h\nint f(void);\nint g(void);\n\
         == old/include/list.h\n#define FIELDS int id;\n\
         == new/include/list.h\n#define FIELDS int id; int tag;\n\
         == both/include/types.h\n#include \"list.h\"\nstruct a { FIELDS };\nstruct b { FIELDS };\n",
    );
    let ran = repo.run(&["api", "HEAD~", "--format", "markdown"]);
    assert!(
        ran.stdout
            .contains("- `include/gone.h` (header): removed\n  - with `f`, `g`\n"),
        "{ran}"
    );
    assert!(
        ran.stdout
            .contains("- `a::tag` (field): `int tag`\n  - also in `b`\n"),
        "{ran}"
    );
}

#[test]
fn a_name_that_merely_holds_the_word_operator_is_no_operator() {
    let repo = Repo::with_change(
        "== old/include/a.h\nint get_operator(int);\nstruct S { friend void operator_test(S); };\n\
         == new/include/a.h\nint get_operator(int, int);\nstruct S {};\n",
    );
    assert_eq!(entries(&repo, &["HEAD~"]), ["get_operator breaking"]);
    assert_eq!(
        repo.json(&["api", "HEAD~", "--commits"])["entries"][0]["commit"],
        repo.git(&["rev-parse", "HEAD"])
    );
}

#[test]
fn an_exception_specification_counts_for_what_it_means() {
    let repo = Repo::with_change(
        "== old/include/a.h\nstruct S {\n  virtual void same() throw();\n  virtual void throwing();\n\
         virtual void stricter() noexcept(false);\n  virtual void looser() noexcept;\n};\n\
         == new/include/a.h\nstruct S {\n  virtual void same() noexcept;\n  virtual void throwing() noexcept(false);\n\
         virtual void stricter() noexcept;\n  virtual void looser() noexcept(false);\n};\n",
    );
    assert_eq!(
        entries(&repo, &["HEAD~"]),
        ["S::stricter breaking", "S::looser compatible"]
    );
}

#[test]
fn a_deprecation_may_end_in_a_quote() {
    let repo = Repo::with_change(
        r#"
== old/include/a.h
void f();
== new/include/a.h
[[deprecated("use " "\"g\"")]] void f();
"#,
    );
    assert_eq!(
        repo.json(&["api", "HEAD~"])["entries"][0]["note"],
        r#"use "g""#
    );
}

#[test]
fn a_table_is_no_header_in_upper_case_either() {
    let repo = Repo::with_change(
        "== both/include/a.h\nvoid f();\n== old/include/T.INC\nint one;\n== new/include/T.INC\nint two;\n",
    );
    assert_eq!(entries(&repo, &["HEAD~"]), [""; 0]);
}

const SHIFTED: &str = "
== old/include/lib.h
enum level { LOW, HIGH };
int lib__tick(void);
#ifdef _WIN32
int wake(void);
#endif
== new/include/lib.h
enum level { LOW, MID, HIGH };
enum mode { FAST, SAFE };
== both/lib.c
int main(void);
";

#[test]
fn the_abi_gate_says_when_the_soname_must_change() {
    let repo = Repo::with_change(SHIFTED);
    let gated = repo.run(&["api", "HEAD~", "--fail-on", "abi"]);
    assert_eq!(gated.status, 1);
    for told in ["value changed 1 → 2", "the soname must change"] {
        assert!(gated.stdout.contains(told), "{}", gated.stdout);
    }
    assert_eq!(
        repo.json(&["api", "HEAD", "--abi"])["soname_must_change"],
        false
    );
    assert!(
        repo.json(&["api", "HEAD~"])
            .get("soname_must_change")
            .is_none()
    );
}

#[test]
fn entries_name_their_members_and_their_platform() {
    let repo = Repo::with_change(SHIFTED);
    let entries = |class| list(&repo.json(&["api", "HEAD~", "--only", class]), "entries").to_vec();
    assert_eq!(
        entries("added")[1]["member_names"],
        serde_json::json!(["FAST", "SAFE"])
    );
    let [removed] = &entries("breaking")[..] else {
        panic!("lib__tick is private");
    };
    assert_eq!(removed["only"], "where defined(_WIN32)");
}

#[test]
fn each_setting_has_a_flag() {
    let repo = Repo::with_change(SHIFTED);
    let status = |flags: &[&str]| {
        repo.run(&[&["api", "HEAD~", "--fail-on", "breaking"], flags].concat())
            .status
    };
    assert_eq!(status(&[]), 1);
    assert_eq!(status(&["--accept", "wake"]), 0);
    assert_eq!(status(&["--private-name", "wake"]), 0);
    assert_eq!(
        status(&["--private-name", "wake", "--public-name", "lib__*"]),
        1
    );
}

#[test]
fn renames_are_found_among_many_changed_headers() {
    let edited: String = (0..520)
        .map(|nth| format!("== old/include/h{nth}.h\nint f{nth}();\n== new/include/h{nth}.h\nint f{nth}(); // Edited.\n"))
        .collect();
    let body = "{ int sum = 0; while (n > 0) sum += n--; return sum; }";
    let repo = Repo::with_change(&format!(
        "{edited}== old/include/a.h\nint first();\nint second();\n\
         == new/include/z.h\nint first();\nint second();\n\
         == old/include/sum.h\ninline int total(int n) {body}\n\
         == new/include/sum.h\ninline int sum_to(int n) {body}\n"
    ));
    let report = repo.json(&["api", "HEAD~"]);
    let breaking = list(&report, "entries")
        .iter()
        .filter(|entry| text(entry, "class") == "breaking");
    let reasons: Vec<_> = breaking.map(|entry| text(entry, "reason")).collect();
    assert_eq!(reasons, ["renamed to include/z.h", "renamed to sum_to"]);
}
