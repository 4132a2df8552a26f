//! Repositories that are not a tidy clone.

use crate::repo::{Repo, list, text};

const CHANGE: &str =
    "== old/src/a.c\nint f(void) { return 1; }\n== new/src/a.c\nint f(void) { return 2; }\n== both/lib/b.c\nint b;\n";

fn changes_in(repo: &Repo, folder: &str, arguments: &[&str]) -> Vec<String> {
    crate::repo::changes(&repo.json_in(folder, arguments).1)
}

fn cloned(flags: &[&str]) -> Repo {
    let repo = Repo::with_change(CHANGE);
    repo.git(&["config", "uploadpack.allowFilter", "true"]);
    repo.git(&[&["clone", "-q"], flags, &[&format!("file://{}", repo.root.display()), "../clone"]].concat());
    repo
}

fn skipped(report: &serde_json::Value) -> Vec<String> {
    list(report, "skipped").iter().map(|file| format!("{}: {}", text(file, "path"), text(file, "reason"))).collect()
}

#[test]
fn bare() {
    let repo = cloned(&["--bare"]);
    assert_eq!(changes_in(&repo, "../clone", &["show"]), ["f body"]);
    assert!(repo.run_in("../clone", &[]).stderr.contains("bare"));
}

#[test]
fn shallow() {
    let ran = cloned(&["--depth", "1"]).run_in("../clone", &["show"]);
    assert!(ran.status == 2 && ran.stderr.contains("git fetch --deepen"), "{ran}");
}

#[test]
fn partial() {
    let report = cloned(&["--filter=blob:none"]).json_in("../clone", &["show"]).1;
    assert!(skipped(&report)[0].contains("partial clone") && list(&report, "symbols").is_empty(), "{report}");
}

#[test]
fn sparse_and_split_index() {
    for setup in [&["sparse-checkout", "set", "--sparse-index", "src"][..], &["update-index", "--split-index"]] {
        let repo = Repo::with_change(CHANGE);
        repo.git(setup);
        repo.write("src/a.c", "long f(void) { return 2; }\n");
        assert_eq!(repo.changes(&["diff", "HEAD"]), ["f signature"]);
        repo.git(&["add", "src"]);
        assert_eq!(repo.changes(&["diff", "--staged"]), ["f signature"]);
    }
}

#[test]
fn sha256() {
    let repo = Repo::folder();
    repo.git(&["init", "-q", "--object-format=sha256"]);
    repo.commit("== a.c\nint a;\n");
    repo.write("a.c", "long a;\n");
    assert_eq!(
        (repo.changes(&["show"]), repo.changes(&["diff"])),
        (vec!["a added".to_owned()], vec!["a signature".to_owned()])
    );
}

#[test]
fn unborn_branch_and_intent_to_add() {
    let repo = Repo::new();
    repo.write("a.c", "int a;\n");
    repo.write("b.c", "void b(void);\n");
    repo.git(&["add", "a.c"]);
    repo.git(&["add", "-N", "b.c"]);
    assert_eq!(repo.changes(&["diff", "--staged"]), ["a added"]);
    assert_eq!(repo.changes(&["diff"]), ["b added"]);
}

#[test]
fn unmerged_paths_and_conflict_markers_are_named() {
    let repo = Repo::with_change(CHANGE);
    repo.git(&["switch", "-qc", "other", "HEAD~"]);
    repo.commit("== src/a.c\nint f(void) { return 3; }\n");
    assert_eq!(repo.try_git(&["merge", "main"]).status, 1);
    assert!(skipped(&repo.json(&["check"]))[0].starts_with("src/a.c: not read: unmerged"));
    assert!(skipped(&repo.json(&["diff", "HEAD"]))[0].contains("line 1 has a merge conflict marker"));
}

#[test]
fn a_submodule_is_named_and_not_entered() {
    let repo = Repo::with_change(CHANGE);
    repo.git(&[
        "update-index",
        "--add",
        "--cacheinfo",
        &format!("160000,{},vendor/zip", repo.git(&["rev-parse", "HEAD"])),
    ]);
    assert_eq!(skipped(&repo.json(&["diff", "--staged"])), ["vendor/zip: not read: a submodule, which is not entered"]);
}

#[test]
fn a_missing_object_is_named() {
    let repo = Repo::with_change(CHANGE);
    let id = repo.git(&["rev-parse", "HEAD:src/a.c"]);
    std::fs::remove_file(repo.root.join(".git/objects").join(&id[..2]).join(&id[2..])).unwrap();
    assert!(skipped(&repo.json(&["show"]))[0].contains("is missing"));
}

#[cfg(target_os = "linux")]
#[test]
fn links_are_never_followed_and_any_path_is_read() {
    use std::os::unix::ffi::OsStrExt;
    let repo = Repo::with("== secret.txt\nint secret;\n");
    std::os::unix::fs::symlink("secret.txt", repo.root.join("link.c")).unwrap();
    repo.write(std::ffi::OsStr::from_bytes(b"a b\n\xff.c"), "int odd;\n");
    repo.commit_all("odd paths");
    assert_eq!(repo.changes(&["show"]), ["odd added"]);
    assert_eq!(skipped(&repo.json(&["show"])), ["link.c: not read: a symbolic link, which is never followed"]);
    assert!(repo.run(&["show"]).stdout.contains("a b<U+000A>"));
}
