//! What `check` says of a staged change whose other half is still in the work tree.

use insta::assert_snapshot;

use crate::repo::{Repo, list, text};

const BEFORE: &str = "== pool.h\nint pool_take(void);\n\
    == job.c\n#include <zlib.h>\n#include \"pool.h\"\nint job(void) { return pool_take(); }\n";

/// `job.c` is staged with a new body.
fn staged(includes: &str, body: &str) -> Repo {
    let repo = Repo::with(BEFORE);
    repo.write(
        "job.c",
        format!("#include <zlib.h>\n#include \"pool.h\"\n{includes}int job(void) {{ {body} }}\n"),
    );
    repo.git(&["add", "job.c"]);
    repo
}

/// Runs the command that ends the cure of the first finding.
fn follow_advice(repo: &Repo) {
    let report = repo.json(&["check"]);
    let (_, command) = text(&list(&report, "findings")[0], "cure")
        .split_once(": git add")
        .unwrap();
    let status = repo
        .command("sh")
        .args(["-c", &format!("git add{command}")])
        .status()
        .unwrap();
    assert!(status.success());
}

#[test]
fn an_unstaged_declaration_turns_a_likely_library_name_into_an_error() {
    let repo = staged("", "return pool_flush();");
    assert_eq!(repo.run(&["check", "--quiet"]).to_string(), "");
    repo.write("pool.h", "int pool_take(void);\nint pool_flush(void);\n");
    assert_snapshot!(repo.run(&["check"]));
    follow_advice(&repo);
    assert_eq!(repo.run(&["check", "--quiet"]).to_string(), "");
}

#[test]
fn an_untracked_header_is_named_with_a_command_that_is_safe_to_paste() {
    let repo = staged("#include \"it's $(here).h\"\n", "return 0;");
    assert_eq!(repo.run(&["check"]).status, 0);
    repo.write("it's $(here).h", "int quota(void);\n");
    let ran = repo.run(&["check"]);
    assert!(
        ran.status == 1 && ran.stdout.contains("is untracked"),
        "{ran}"
    );
    follow_advice(&repo);
    assert_eq!(repo.run(&["check", "--quiet"]).to_string(), "");
}

#[test]
fn a_fault_that_the_work_tree_shares_has_no_cure() {
    let repo = staged("", "return pool_take(1);");
    repo.write("pool.h", "int pool_take(void);\nint other;\n");
    let report = repo.json(&["check"]);
    assert_eq!(list(&report, "findings")[0].get("cure"), None, "{report}");
}

#[test]
fn a_fault_that_was_mended_but_not_staged_says_so() {
    let repo = staged("", "return pool_take(1);");
    repo.write(
        "job.c",
        "#include \"pool.h\"\nint job(void) { return pool_take() + 1; }\n",
    );
    follow_advice(&repo);
    assert_eq!(repo.run(&["check"]).status, 0);
}

#[test]
fn a_near_name_is_suggested() {
    let repo = Repo::with("== a.c\nint pool_flush(void);\n");
    repo.write(
        "a.c",
        "int pool_flush(void);\nint job(void) { return pool_flsuh(); }\n",
    );
    let ran = repo.run(&["check", "HEAD"]);
    assert!(ran.stdout.contains("did you mean 'pool_flush'?"), "{ran}");
}

#[test]
fn a_level_in_the_settings_holds_for_what_was_left_behind() {
    let repo = staged("#include \"quota.h\"\n", "return 0;");
    repo.write("quota.h", "int quota(void);\n");
    assert_eq!(repo.run(&["check"]).status, 1);
    repo.write(".symdiff.toml", "[rules]\nmissing-include = \"warning\"\n");
    repo.git(&["add", ".symdiff.toml"]);
    let (status, report) = repo.json_in(".", &["check"]);
    assert_eq!(
        (status, text(&list(&report, "findings")[0], "level")),
        (0, "warning")
    );
}

#[test]
fn vendored_code_is_not_refused_for_what_was_left_behind() {
    for (path, status) in [("src/v.c", 1), ("vendor/v.c", 0)] {
        let repo = Repo::with(BEFORE);
        repo.write(path, "#include <lib/new.h>\nint v;\n");
        repo.git(&["add", path]);
        repo.write("lib/new.h", "int fresh;\n");
        assert_eq!(repo.run(&["check"]).status, status, "{path}");
    }
}

#[test]
fn a_path_needs_no_dashes_before_it() {
    let repo = staged("", "return pool_take(1);");
    for flags in [&["check"][..], &["check", "--staged"]] {
        let bare = repo.run(&[flags, &["job.c"]].concat());
        assert_eq!(bare.status, 1, "{bare}");
        assert_eq!(
            bare.to_string(),
            repo.run(&[flags, &["--", "job.c"]].concat()).to_string()
        );
    }
}
