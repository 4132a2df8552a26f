//! How the text and the Markdown tell of a change.

use insta::assert_snapshot;

use crate::repo::Repo;
use crate::stories::{EXTRACTION, NEW_PARAMETER, REPLACEMENT};

fn listing(case: &str, flags: &[&str]) -> String {
    Repo::with_change(case)
        .run(&[&["HEAD~", "HEAD"], flags].concat())
        .to_string()
}

#[test]
fn an_extraction_shows_the_lines_that_differ() {
    assert_snapshot!(listing(EXTRACTION, &[]));
}

#[test]
fn markdown_leads_with_what_the_change_does() {
    assert_snapshot!(listing(EXTRACTION, &["--format", "markdown"]));
}

#[test]
fn the_patch_of_an_extraction_does_not_repeat_what_only_moved() {
    let patch = listing(EXTRACTION, &["-p"]);
    assert!(
        patch.contains("error") && !patch.contains("expire"),
        "{patch}"
    );
}

#[test]
fn mechanical_edits_are_folded_around_their_exception() {
    assert_snapshot!(listing(NEW_PARAMETER, &[]) + "\n" + &listing(REPLACEMENT, &[]));
}

#[test]
fn a_new_namespace_and_a_field_in_another_struct_are_one_entry_each() {
    let case = "
== old/a.h
inline int one() { return 1; }
inline int two() { return 2; }
inline int three() { return 3; }
struct Limits { int low; };
struct Job { int depth; Limits limits; };
inline int deep(Job job) { return job.depth; }
== new/a.h
namespace tiny {
inline int one() { return 1; }
inline int two() { return 2; }
inline int three() { return 3; }
}
using namespace tiny;
struct Limits { int low; int depth; };
struct Job { Limits limits; };
inline int deep(Job job) { return job.limits.depth; }
== both/b.cc
#include \"a.h\"
int sum() { return one() + two(); }
";
    assert_snapshot!(listing(case, &[]));
}

#[test]
fn a_long_signature_shows_all_of_the_part_that_changed() {
    let others = (1..=9)
        .map(|nth| format!("const char *argument_{nth}, "))
        .collect::<String>();
    let long = "struct_with_a_name_".repeat(7);
    let text = listing(
        &format!(
            "== old/a.h\nvoid f({others}int last);\n== new/a.h\nvoid f({others}{long} last);\n"
        ),
        &[],
    );
    assert!(text.contains("void f(…, int last)"), "{text}");
    assert!(
        text.contains(&format!("→ void f(…, {long} last)")),
        "{text}"
    );
}

#[test]
fn an_edit_that_is_too_long_to_show_is_summed_up_by_its_calls() {
    let steps = (0..40)
        .map(|nth| format!("  total += {nth} * step_{nth};\n"))
        .collect::<String>();
    let text = listing(
        &format!(
            "== both/a.h\nvoid lock(void); void unlock(void); void trace(void);\n\
             == old/a.c\n#include \"a.h\"\nvoid f(void) {{\n  lock();\n  unlock();\n}}\n\
             == new/a.c\n#include \"a.h\"\nvoid f(void) {{\n  lock();\n{steps}  trace();\n}}\n"
        ),
        &[],
    );
    for told in ["more lines", "now calls trace", "no longer calls unlock"] {
        assert!(text.contains(told), "{told}: {text}");
    }
}

#[test]
fn a_call_that_changes_to_the_namesake_of_a_renamed_method_is_shown() {
    let text = listing(
        "
== old/a.cc
struct Env { void erase(int); void drop(int); };
struct Edit { void erase(int n) { list.push(n * 2 + 1); } void run() { erase(1); } };
void clean(Env env) { env.erase(3); }
== new/a.cc
struct Env { void erase(int); void drop(int); };
struct Edit { void drop(int n) { list.push(n * 2 + 1); } void run() { drop(1); } };
void clean(Env env) { env.drop(3); }
",
        &[],
    );
    assert!(
        text.contains("env.{+drop+}(3)") && !text.contains("{+drop+}(1)"),
        "{text}"
    );
}

#[test]
fn a_line_that_holds_both_head_and_body_is_shown_once() {
    let repo = Repo::with(
        "== a.c\nint f(int a,\n int b) { return 1; }\nint g(void) { return f(1,\n 2); }\n",
    );
    let listing = repo.run(&["show"]).stdout;
    for line in ["int b) { return 1; }", "{ return f(1,"] {
        assert_eq!(listing.matches(line).count(), 1, "{listing}");
    }
}
