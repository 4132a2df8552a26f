//! `unreferenced`: the definitions that nothing uses.

use insta::assert_snapshot;

use crate::queries::names;
use crate::repo::{Repo, list, text};

#[test]
fn unreferenced_leaves_out_what_may_be_in_use() {
    let repo = Repo::with(
        r#"
== include/api.h
int exported();
class Widget { int hidden(); };
== src/a.cc
#define _GNU_SOURCE
#include "api.h"
#define UNUSED_LIMIT 3
#define CALL(name) handle_##name()
int exported() { return 0; }
int Widget::hidden() { return 1; }
static int spin(int n) { return spin(n - 1); }
static void handle_stop() {}
static void listed() {}
__attribute__((constructor)) static void early() {}
struct Base { virtual void run(); ~Base() {} int *begin() { return 0; } };
struct Heir : Base { void run() override {} void poke() {} void idle() {} };
struct Fixture : Unknown { void SetUp() {} };
template <class T> void use(T thing) { thing.poke(); }
static Base registrar(1);
struct Starter { Starter(); } first;
static Starter second;
enum Level { low, high };
struct Visitor { bool follow() { return true; } };
TEST(Fixture, Works) { Traversal<Visitor> traversal; }
int main() { CALL(stop); use(Heir()); return high;
#include "table.def"
}
== src/table.def
listed();
"#,
    );
    assert_snapshot!(repo.run(&["unreferenced"]), @r"
    src/a.cc
     3 macro    UNUSED_LIMIT
     6 method   Widget::hidden
     7 function spin
    12 method   Heir::idle

    4 unreferenced definitions in 1 file; --public adds 1 of the public API; --kind field,enumerator adds 1 that hold a place
    ");
    assert_eq!(
        names(&repo, &["unreferenced", "--public", "--kind", "function"]),
        ["exported", "spin"]
    );
    assert_eq!(
        names(&repo, &["unreferenced", "--kind", "enumerator"]),
        ["Level::low"]
    );
    assert_eq!(repo.run(&["unreferenced", "--", "include"]).status, 1);
}

#[test]
fn unreferenced_takes_the_namespaces_for_private_that_api_does() {
    let repo = Repo::with(
        "== include/a.h\ninline void open() {}\nnamespace details { inline void one() {} }\n\
         namespace internal_v2 { inline void two() {} }\n",
    );
    let report = repo.json(&["unreferenced"]);
    let names: Vec<_> = list(&report, "symbols")
        .iter()
        .map(|symbol| text(symbol, "name"))
        .collect();
    assert_eq!(names, ["details::one", "internal_v2::two"]);
}

#[test]
fn unreferenced_leaves_out_entry_points_and_what_other_files_mention() {
    let repo = Repo::with(
        "== .symdiff.toml\n[unreferenced]\nentry-points = [\"task_*\"]\n\
         == link.ld\nENTRY(reset)\n== bind.lua\nlib.from_lua()\n== README.md\nforgotten\n\
         == include/none.h\n\
         == a.c\nvoid reset(void) {}\nvoid from_lua(void) {}\nvoid task_blink(void) {}\n\
         void UART_IRQHandler(void) {}\n__attribute__((interrupt)) void tick(void) {}\n\
         LIB_EXPORT void offered(void) {}\nint _CRT_glob = 0;\nvoid forgotten(void) {}\n\
         enum mode { FIRST = 1, SECOND };\nenum mode used(void) { return SECOND; }\n\
         #define main app_main\nint main(void) { return used(); }\n\
         == tests/one.c\nint test_one(void) { return 0; }\nint helper(void) { return 0; }\n",
    );
    assert_eq!(names(&repo, &["unreferenced"]), ["forgotten", "helper"]);
    assert_eq!(
        names(&repo, &["unreferenced", "--all"]),
        [
            "reset",
            "from_lua",
            "task_blink",
            "forgotten",
            "test_one",
            "helper"
        ]
    );
}

#[test]
fn unreferenced_leaves_out_what_macros_and_pragmas_keep_in_use() {
    let repo = Repo::with(
        r#"
== include/none.h
== port.h
#define use_inline_stdio /* read by <stdio.h> */
#define inflateInit_ port_inflateInit_
#define BIO_ctrl BIO_CTRL
#define old_name new_name
#define locate port_locate
== a.c
#ifdef PORT
#include "port.h"
#endif
#define LETTERS "abc"
#define DIGITS "123"
#define SIGNS "+-"
#define ALPHABET LETTERS DIGITS
#define KEEP __attribute__((used))
#define SPARE __attribute__((unused))
static const char KEEP stack_size[] = "$STACK:1024";
static void forgotten(SPARE int how) {}
#pragma data_seg(".CRT$XCU")
void (*at_start)(void) = 0;
int after_it;
#ifndef locate
static int locate(const char *name) { return 0; }
#endif
int main(void) { return locate(ALPHABET); }
"#,
    );
    assert_eq!(
        names(&repo, &["unreferenced"]),
        ["SIGNS", "forgotten", "after_it", "old_name"]
    );
}
