//! Extraction, inlining and mechanical edits, as the JSON has them.

use serde_json::{Value, json};

use crate::repo::{Repo, list};

pub const EXTRACTION: &str = r#"
== both/tool.h
struct options { int prune; const char *name; };
int run(const char *name, int flags);
void die(const char *why);
int error(const char *why);
void note(int step);
== old/gc.c
#include "tool.h"
int collect(struct options options) {
  note(1);
  if (options.prune) {
    note(2);
    if (run(options.name, 4 | 8))
      die("repack");
    run("expire", options.prune);
    note(3);
  }
  return 0;
}
== new/gc.c
#include "tool.h"
static int repack(struct options options) {
  note(2);
  if (run(options.name,
          4 | 8))
    return error("repack");
  run("expire", options.prune);
  note(3);
}
int collect(struct options options) {
  note(1);
  if (options.prune) {
    repack(options);
  }
  return 0;
}
"#;

pub const NEW_PARAMETER: &str = "
== old/a.c
int dial(int host, int port);
int one(void) { return dial(1, 80); }
int two(void) { return dial(2, 80); }
int three(void) { return dial(3, 80); }
== new/a.c
int dial(int host, long wait, int port);
int one(void) { return dial(1, 5, 80); }
int two(void) { return dial(2, 6, 80); }
int three(void) { return dial(3, 5, 443); }
";

pub const REPLACEMENT: &str = "
== old/a.c
void one(char *p) { free(p); }
void two(char *q) { free(q); }
void three(char *r) { free(r); }
int four(char *s) {
  free(s);
  return 4;
}
== new/a.c
void one(char *p) { release(p); }
void two(char *q) { release(q); }
void three(char *r) { release(r); }
int four(char *s) {
  release(s);
  return -4;
}
";

/// One field of each symbol that has it, by name.
fn field(repo: &Repo, revisions: &[&str], field: &str) -> Value {
    let report = repo.json(&[&["diff"], revisions].concat());
    let symbols = list(&report, "symbols").iter();
    let having = symbols.filter_map(|symbol| {
        Some((
            symbol["name"].as_str()?.to_owned(),
            symbol.get(field)?.clone(),
        ))
    });
    Value::Object(having.collect())
}

fn of_change(case: &str, name: &str) -> Value {
    field(&Repo::with_change(case), &["HEAD~", "HEAD"], name)
}

#[test]
fn an_extraction_read_backwards_is_an_inlining() {
    let repo = Repo::with_change(EXTRACTION);
    let (forwards, backwards) = (["HEAD~", "HEAD"], ["HEAD", "HEAD~"]);
    assert_eq!(
        field(&repo, &forwards, "extracted_from"),
        json!({"repack": ["collect"]})
    );
    assert_eq!(field(&repo, &forwards, "inlined_into"), json!({}));
    assert_eq!(
        field(&repo, &backwards, "inlined_into"),
        json!({"repack": ["collect"]})
    );
    assert_eq!(repo.changes(&["show"]), ["collect body", "repack added"]);
}

#[test]
fn a_small_helper_is_known_by_its_names_and_new_code_is_no_extraction() {
    let case = "
== old/a.c
int walk(const char *source) {
  while (is_separator(*source)) source++;
  return *source;
}
== new/a.c
static const char *skip(const char *p) {
  while (is_separator(*p)) p++;
  return p;
}
static int is_valid(const char *p) { return strlen(p) < LIMIT; }
int walk(const char *source) {
  source = skip(source);
  return is_valid(source) ? *source : 0;
}
";
    assert_eq!(of_change(case, "extracted_from"), json!({"skip": ["walk"]}));
}

#[test]
fn both_halves_of_a_function_that_is_split_come_from_it() {
    let (read, write) = (
        "int size = measure(path, 1); char *text = load(path, size, READ_ONLY); check(text, size, \"read\"); parse(text, size, STRICT);",
        "FILE *out = create(path, 0644); header(out, VERSION, \"v2\"); body(out, table, rows); finish(out, SYNC | CLOSE);",
    );
    let case = format!(
        "== old/a.c\nvoid convert(char *path) {{\n{read}\n{write}\n}}\n\
         == new/a.c\nvoid input(char *path) {{\n{read}\n}}\nvoid output(char *path) {{\n{write}\n}}\n"
    );
    assert_eq!(
        of_change(&case, "extracted_from"),
        json!({"input": ["convert"], "output": ["convert"]})
    );
}

#[test]
fn only_a_declaration_with_a_new_name_makes_a_renamed_local() {
    let case = "
== old/a.c
struct job { int rc, result; };
int renames(int n) {
  int rc = n;
  return rc;
}
int picks_another(int n, int m) {
  return n;
}
int takes_another_field(struct job job) {
  return job.rc;
}
== new/a.c
struct job { int rc, result; };
int renames(int count) {
  int result = count;
  return result;
}
int picks_another(int n, int m) {
  return m;
}
int takes_another_field(struct job job) {
  return job.result;
}
";
    let repo = Repo::with_change(case);
    assert_eq!(
        field(&repo, &["HEAD~", "HEAD"], "edit"),
        json!({"renames": "renames-locals"})
    );
    assert_eq!(
        field(&repo, &["--locals", "HEAD~", "HEAD"], "old_name"),
        json!({"renames::count": "renames::n", "renames::result": "renames::rc"})
    );
}

#[test]
fn a_call_follows_a_signature_only_if_its_other_arguments_stay() {
    assert_eq!(
        of_change(NEW_PARAMETER, "edit"),
        json!({"one": "follows-signature", "two": "follows-signature"})
    );
}

#[test]
fn a_symbol_with_a_further_edit_is_more_than_a_replacement() {
    assert_eq!(
        of_change(REPLACEMENT, "edit"),
        json!({"one": "replacement", "two": "replacement", "three": "replacement"})
    );
}

#[test]
fn first_and_last_uses_are_those_of_the_whole_snapshot() {
    let case = "
== both/lib.h
void fresh(void); void stale(void); void common(void); void lasting(void);
== both/other.c
#include \"lib.h\"
void other(void) { common(); lasting(); }
== old/a.c
#include \"lib.h\"
void f(void) { stale(); lasting(); }
== new/a.c
#include \"lib.h\"
void f(void) { fresh(); common(); }
";
    assert_eq!(
        of_change(case, "extreme"),
        json!({"fresh": "first-use", "stale": "last-use"})
    );
}

#[test]
fn a_new_wrapper_is_no_extraction_and_twins_keep_their_own_parts() {
    let wrapper = "== old/a.c\nvoid f(int n) { erase(n); }\n\
        == new/a.c\nvoid drop(int n) { erase(n); }\nvoid f(int n) { drop(n); }\n";
    assert_eq!(of_change(wrapper, "extracted_from"), json!({}));

    let body = |verb: &str| {
        format!(
            "if (!share) return INVALID;\nif (share->kinds & (1 << kind))\n\
             if (share->{verb}) share->{verb}(share->user, kind, share->data);\n\
             trace(share->log, share->name, kind);\nreturn FINE;\n"
        )
    };
    let old = ["lock", "unlock"].map(|verb| format!("int {verb}(int kind) {{\n{}}}\n", body(verb)));
    let new = ["lock", "unlock"].map(|verb| {
        let part = format!("int {verb}_it(int kind) {{\n{}}}\n", body(verb));
        format!("{part}int {verb}(int kind) {{\nreturn {verb}_it(kind);\n}}\n")
    });
    let twins = format!("== old/a.c\n{}== new/a.c\n{}", old.concat(), new.concat());
    assert_eq!(
        of_change(&twins, "extracted_from"),
        json!({"lock_it": ["lock"], "unlock_it": ["unlock"]})
    );
}
