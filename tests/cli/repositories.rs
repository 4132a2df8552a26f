//! Repositories that are not a tidy clone.

use crate::repo::{BINARY, Ran, Repo, list, text};

const CHANGE: &str = "== old/src/a.c\nint f(void) { return 1; }\n== new/src/a.c\nint f(void) { return 2; }\n== both/lib/b.c\nint b;\n";

fn changes_in(repo: &Repo, folder: &str, arguments: &[&str]) -> Vec<String> {
    crate::repo::changes(&repo.json_in(folder, arguments).1)
}

fn cloned(flags: &[&str]) -> Repo {
    let repo = Repo::with_change(CHANGE);
    repo.git(&["config", "uploadpack.allowFilter", "true"]);
    repo.git(
        &[
            &["clone", "-q"],
            flags,
            &[&format!("file://{}", repo.root.display()), "../clone"],
        ]
        .concat(),
    );
    repo
}

fn skipped(report: &serde_json::Value) -> Vec<String> {
    list(report, "skipped")
        .iter()
        .map(|file| format!("{}: {}", text(file, "path"), text(file, "reason")))
        .collect()
}

#[track_caller]
fn assert_fails(ran: Ran, parts: &[&str]) {
    assert!(
        ran.status == 2 && parts.iter().all(|part| ran.stderr.contains(part)),
        "{ran}"
    );
}

fn run_with(repo: &Repo, variables: &[(&str, &str)], arguments: &[&str]) -> Ran {
    repo.command(BINARY)
        .envs(variables.iter().copied())
        .args(arguments)
        .output()
        .unwrap()
        .into()
}

/// Runs, in the clone, the git command of a message that starts so.
fn follow_advice(repo: &Repo, message: &str, start: &str) {
    let advice = &message[message
        .find(start)
        .unwrap_or_else(|| panic!("no {start} in {message}"))..];
    let words = advice.split([',', '\n']).next().unwrap().split(' ').skip(1);
    repo.git(
        &["-C", "../clone"]
            .into_iter()
            .chain(words)
            .collect::<Vec<_>>(),
    );
}

/// Deletes the file of a loose object, and returns its path.
fn lose(repo: &Repo, object: &str) -> String {
    let id = repo.git(&["rev-parse", object]);
    let path = format!(".git/objects/{}/{}", &id[..2], &id[2..]);
    std::fs::remove_file(repo.root.join(&path)).unwrap();
    path
}

#[test]
fn bare() {
    let repo = cloned(&["--bare"]);
    assert_eq!(changes_in(&repo, "../clone", &["show"]), ["f body"]);
    assert!(repo.run_in("../clone", &[]).stderr.contains("bare"));
}

#[test]
fn shallow() {
    let repo = cloned(&["--depth", "1"]);
    assert_fails(
        repo.run_in("../clone", &["HEAD^", "HEAD"]),
        &["shallow", "git fetch --unshallow"],
    );
    follow_advice(
        &repo,
        &repo.run_in("../clone", &["show"]).stderr,
        "git fetch --deepen",
    );
    assert_eq!(changes_in(&repo, "../clone", &["show"]), ["f body"]);
}

#[test]
fn a_blob_that_a_partial_clone_lacks_is_named_and_not_fetched() {
    let repo = cloned(&["--filter=blob:none"]);
    for _ in 0..2 {
        let report = repo.json_in("../clone", &["show"]).1;
        assert!(
            skipped(&report)[0].contains("partial clone") && list(&report, "symbols").is_empty(),
            "{report}"
        );
    }
}

#[test]
fn the_advice_for_a_treeless_clone_cures_it() {
    let repo = cloned(&["--filter=tree:0", "--origin", "up"]);
    let ran = repo.run_in("../clone", &["show"]);
    follow_advice(&repo, &ran.stderr, "git cat-file");
    assert_eq!(repo.run_in("../clone", &["show"]).status, 0);
    follow_advice(&repo, &ran.stderr, "git fetch");
    assert_eq!(changes_in(&repo, "../clone", &["show"]), ["f body"]);
    assert_fails(ran, &["partial clone"]);
}

#[test]
fn check_is_not_clean_while_a_file_that_may_be_broken_is_not_there() {
    let repo = Repo::with(
        "== src/a.c\nint f(void) { return 1; }\n== lib/b.c\nint f(void);\nint g(void) { return f(); }\n",
    );
    repo.git(&["config", "uploadpack.allowFilter", "true"]);
    repo.git(&[
        "clone",
        "-q",
        "--filter=blob:none",
        "--sparse",
        &format!("file://{}", repo.root.display()),
        "../clone",
    ]);
    repo.git(&["-C", "../clone", "sparse-checkout", "set", "src"]);
    repo.git(&["-C", "../clone", "rm", "-q", "src/a.c"]);
    let ran = repo.run_in("../clone", &["check", "--quiet", "--fail-on", "warning"]);
    assert!(
        ran.status == 1
            && ran.stdout.starts_with("lib/b.c")
            && ran.stdout.contains("[unread-file]"),
        "{ran}"
    );
}

/// `main` and `topic` have diverged since the tag `v1`, and `topic` is checked out.
fn branched(ref_format: &str) -> Option<Repo> {
    let repo = Repo::folder();
    if repo
        .try_git(&["init", "-q", "-b", "main", "--ref-format", ref_format])
        .status
        != 0
    {
        eprintln!("not tried: git is older than 2.45");
        return None;
    }
    assert_fails(repo.run(&["show"]), &["no commit yet"]);
    repo.write("a.h", "int f(void);\nint g(void);\n");
    repo.git(&["add", "."]);
    assert_eq!(repo.changes(&["diff", "--staged"]), ["f added", "g added"]);
    repo.commit_all("first");
    repo.git(&["tag", "-am", "release", "v1"]);
    repo.commit("== a.h\nlong f(void);\n");
    repo.git(&["switch", "-qc", "topic", "v1"]);
    repo.commit("== b.c\n#include \"a.h\"\nint b(void) { return g(); }\n");
    Some(repo)
}

#[test]
fn reftable_gives_the_answers_of_loose_references() {
    let (Some(files), Some(reftable)) = (branched("files"), branched("reftable")) else {
        return;
    };
    let answered = [
        "show",
        "show v1",
        "show :/first",
        "show v1..main",
        "main",
        "--staged v1",
        "v1 main",
        "v1..main",
        "..main",
        "topic...main",
        "main...",
        "main^!",
        "main^-",
        "@{1} HEAD",
        "v1 a.h",
        "check v1 main",
        "review topic...main",
        "api v1 main --commits",
        "log f main",
        "log f topic...main",
        "log f ^v1 main",
        "log f main^@",
        "xref f --rev main",
    ];
    let refused = ["nosuch", "v1..nosuch", "index --rev=--all"];
    for (runs, status) in [(&answered[..], 0), (&refused[..], 2)] {
        for run in runs {
            let [wanted, ran] =
                [&files, &reftable].map(|repo| repo.run(&run.split(' ').collect::<Vec<_>>()));
            assert_eq!(
                (ran.status, ran.to_string()),
                (status, wanted.to_string()),
                "{run}"
            );
        }
    }
}

#[cfg(unix)]
#[test]
fn reftable_under_a_hook_in_a_merge_and_in_a_linked_work_tree() {
    let Some(repo) = branched("reftable") else {
        return;
    };
    repo.run(&["hook", "install"]);
    repo.git(&["worktree", "add", "-q", "../linked", "main"]);
    repo.git(&["-C", "../linked", "merge", "-q", "--no-commit", "topic"]);
    let ran = repo.try_git(&["-C", "../linked", "commit", "--no-edit"]);
    assert!(
        ran.status == 1 && ran.stderr.contains("'g' was removed"),
        "{ran}"
    );
    assert_eq!(
        repo.try_git(&["commit", "-q", "--allow-empty", "-m", "nothing"])
            .to_string(),
        ""
    );
}

#[test]
fn a_linked_work_tree_of_a_bare_clone_has_its_own_head_index_and_files() {
    let repo = cloned(&["--bare"]);
    repo.git(&[
        "-C",
        "../clone",
        "worktree",
        "add",
        "-q",
        "--detach",
        "../linked",
        "HEAD~",
    ]);
    repo.write("../linked/src/a.c", "long f(void) { return 1; }\n");
    assert_eq!(
        changes_in(&repo, "../linked/src", &["diff", "HEAD", "--", "a.c"]),
        ["f signature"]
    );
    assert!(changes_in(&repo, "../linked", &["diff", "--staged"]).is_empty());
}

#[cfg(unix)]
#[test]
fn the_repository_of_another_user_is_read_if_git_trusts_it() {
    let repo = Repo::with_change(CHANGE);
    if std::os::unix::fs::chown(&repo.root, Some(12345), None).is_err() {
        return eprintln!("not tried: only root can give a folder away");
    }
    let root = repo.root.to_str().unwrap();
    assert_fails(
        repo.run_in("src", &["show"]),
        &["another user", &format!("--add safe.directory {root}\n")],
    );
    let as_in_ci = [
        ("GIT_CONFIG_COUNT", "1"),
        ("GIT_CONFIG_KEY_0", "safe.directory"),
        ("GIT_CONFIG_VALUE_0", "*"),
    ];
    assert!(
        run_with(&repo, &as_in_ci, &["show"])
            .stdout
            .contains("1 edited")
    );
    assert!(
        repo.git(&["-c", "safe.directory=*", "symdiff", "show"])
            .contains("1 edited")
    );
    repo.git(&["config", "--global", "--add", "safe.directory", root]);
    assert_eq!(changes_in(&repo, "src", &["show"]), ["f body"]);
}

#[test]
fn the_options_and_variables_of_git_itself_are_followed() {
    let repo = Repo::with_change(CHANGE);
    assert!(
        repo.git(&[
            "-c",
            "a.b",
            "-c",
            "a.c=it's",
            "-c",
            "color.ui=always",
            "symdiff",
            "show"
        ])
        .contains('\x1b')
    );
    assert!(
        repo.git(&["symdiff", "show", "--", "*.c"])
            .contains("1 edited")
    );
    assert!(
        repo.git(&["--literal-pathspecs", "symdiff", "show", "--", "*.c"])
            .contains("No change")
    );
    assert!(
        run_with(&repo, &[("GIT_CEILING_DIRECTORIES", "/usr")], &["show"])
            .stdout
            .contains("1 edited")
    );
    assert_fails(
        repo.run(&["show", "--", ":(attr:text)"]),
        &["attr is not supported"],
    );
}

#[test]
fn a_relative_index_file_is_found_from_the_top() {
    let repo = Repo::with_change(CHANGE);
    let other_index = |program| {
        let mut command = repo.command(program);
        command
            .current_dir(repo.root.join("lib"))
            .env("GIT_INDEX_FILE", ".git/other");
        command
    };
    assert!(
        other_index("git")
            .args(["read-tree", "HEAD~"])
            .status()
            .unwrap()
            .success()
    );
    let ran = Ran::from(
        other_index(BINARY)
            .args(["--staged", "--stat"])
            .output()
            .unwrap(),
    );
    assert_eq!(
        ran.to_string(),
        "edited    f\nfiles     code: src/a.c\n\n1 edited\n"
    );
}

#[test]
fn sparse_and_split_index() {
    for setup in [
        &["sparse-checkout", "set", "--sparse-index", "src"][..],
        &["update-index", "--split-index"],
    ] {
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
    assert!(
        skipped(&repo.json(&["diff", "HEAD"]))[0].contains("line 1 has a merge conflict marker")
    );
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
    assert_eq!(
        skipped(&repo.json(&["diff", "--staged"])),
        ["vendor/zip: not read: a submodule, which is not entered"]
    );
}

#[test]
fn a_missing_or_corrupt_blob_is_named() {
    let repo = Repo::with_change(CHANGE);
    let path = lose(&repo, "HEAD:src/a.c");
    assert!(skipped(&repo.json(&["show"]))[0].contains("is missing"));
    for junk in ["", "junk"] {
        repo.write(&path, junk);
        assert!(skipped(&repo.json(&["show"]))[0].contains("is corrupt"));
        assert_eq!(
            text(
                &list(&repo.json(&["check", "HEAD~", "HEAD"]), "findings")[0],
                "rule"
            ),
            "unread-file"
        );
    }
}

#[test]
fn a_missing_or_corrupt_tree_or_commit_stops_the_run() {
    for object in ["HEAD~:src", "HEAD~^{tree}", "HEAD~"] {
        let repo = Repo::with_change(CHANGE);
        let path = lose(&repo, object);
        assert_fails(repo.run(&["show"]), &["git fsck"]);
        repo.write(path, "junk");
        for run in [&["show"][..], &["check", "HEAD^", "HEAD"], &["log", "f"]] {
            assert_fails(repo.run(run), &["git fsck"]);
        }
    }
}

#[test]
fn a_corrupt_index_branch_or_config_stops_the_run() {
    for (path, part) in [
        (".git/index", "cannot read the index"),
        (".git/refs/heads/main", "HEAD"),
        (".git/config", "line 1"),
    ] {
        let repo = Repo::with_change(CHANGE);
        repo.write(path, "[[junk");
        assert_fails(repo.run(&["check"]), &[part]);
    }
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
    assert_eq!(
        skipped(&repo.json(&["show"])),
        ["link.c: not read: a symbolic link, which is never followed"]
    );
    assert!(repo.run(&["show"]).stdout.contains("a b<U+000A>"));
}

#[test]
fn the_advice_for_a_blobless_clone_cures_it() {
    for (filter, cure) in [
        ("blob:none", "git cat-file"),
        ("blob:none", "git fetch"),
        ("tree:1", "git fetch"),
    ] {
        let repo = cloned(&[&format!("--filter={filter}")]);
        follow_advice(&repo, &repo.run_in("../clone", &["show"]).to_string(), cure);
        assert_eq!(changes_in(&repo, "../clone", &["show"]), ["f body"]);
    }
}

#[test]
fn settings_that_cannot_be_read_are_not_passed_over() {
    let repo = Repo::with("== .symdiff.toml\nexclude = [\"x\"]\n");
    lose(&repo, "HEAD:.symdiff.toml");
    assert_fails(repo.run(&["check"]), &[".symdiff.toml", "is missing"]);
}

#[cfg(unix)]
#[test]
fn a_folder_that_became_a_link_is_not_followed() {
    let repo = Repo::with_change(CHANGE);
    std::fs::rename(repo.root.join("src"), repo.root.join("elsewhere")).unwrap();
    std::os::unix::fs::symlink("elsewhere", repo.root.join("src")).unwrap();
    assert_eq!(repo.changes(&["diff"]), ["f removed"]);
}

#[cfg(unix)]
#[test]
fn a_link_that_became_a_file_is_read_unless_links_are_checked_out_as_files() {
    let repo = Repo::with("== other.txt\n");
    std::os::unix::fs::symlink("other.txt", repo.root.join("a.c")).unwrap();
    repo.commit_all("a link");
    // An index that is no newer than a file says nothing of it.
    let index = std::fs::File::open(repo.root.join(".git/index")).unwrap();
    index
        .set_modified(std::time::SystemTime::now() + std::time::Duration::from_secs(10))
        .unwrap();
    std::fs::remove_file(repo.root.join("a.c")).unwrap();
    repo.write("a.c", "int a;\n");
    assert_eq!(repo.run(&["diff", "--exit-code"]).status, 1);
    assert_eq!(repo.run(&["defs", "a"]).status, 0);
    repo.git(&["config", "core.symlinks", "false"]);
    repo.write("a.c", "other.txt");
    assert_eq!(repo.run(&["diff", "--exit-code"]).status, 0);
}

#[test]
fn with_git_dir_alone_the_current_folder_is_the_work_tree() {
    for folder in ["elsewhere/.git", "elsewhere.git"] {
        let repo = Repo::with("== lib/a.c\nint a;\n");
        repo.write("lib/a.c", "int a, b;\n");
        std::fs::create_dir(repo.root.join("elsewhere")).unwrap();
        std::fs::rename(repo.root.join(".git"), repo.root.join(folder)).unwrap();
        let ran = run_with(&repo, &[("GIT_DIR", folder)], &["diff", "--format", "json"]);
        assert_eq!(
            crate::repo::changes(&serde_json::from_str(&ran.stdout).unwrap()),
            ["b added"],
            "{folder}"
        );
    }
}

#[test]
fn object_folders_are_found_from_the_top_and_a_wrong_one_is_named() {
    let repo = Repo::with_change(CHANGE);
    std::fs::rename(repo.root.join(".git/objects"), repo.root.join("kept")).unwrap();
    std::fs::create_dir(repo.root.join(".git/objects")).unwrap();
    for variable in [
        ("GIT_OBJECT_DIRECTORY", "kept"),
        ("GIT_ALTERNATE_OBJECT_DIRECTORIES", "gone::kept"),
    ] {
        let mut command = repo.command(BINARY);
        let ran = Ran::from(
            command
                .current_dir(repo.root.join("lib"))
                .envs([variable])
                .arg("show")
                .output()
                .unwrap(),
        );
        assert!(ran.stdout.contains("1 edited"), "{ran}");
    }
    assert_fails(
        run_with(&repo, &[("GIT_OBJECT_DIRECTORY", "gone")], &["show"]),
        &["GIT_OBJECT_DIRECTORY", "unset"],
    );
}

#[cfg(target_os = "linux")]
#[test]
fn colour_and_pager_are_as_configured_with_no_repository_open() {
    for (repo, scope) in [
        (Repo::folder(), "--global"),
        (Repo::new(), "--global"),
        (Repo::new(), "--local"),
    ] {
        repo.write("old.c", "int a;\n");
        repo.write("new.c", "int b(void);\n");
        let on_terminal = |arguments: &str| {
            let mut script = repo.command("script");
            script.env("TERM", "xterm").args([
                "-qec",
                &format!("git symdiff {arguments}"),
                "/dev/null",
            ]);
            Ran::from(script.output().unwrap()).stdout
        };
        repo.git(&["config", scope, "color.ui", "always"]);
        repo.git(&["config", scope, "core.pager", "sed s/^/paged:/"]);
        for arguments in ["--no-index old.c new.c", "check --explain"] {
            let words: Vec<&str> = arguments.split(' ').collect();
            assert!(
                repo.run(&words).stdout.contains('\x1b'),
                "{scope} {arguments}"
            );
            assert!(
                !repo
                    .git(&[&["-c", "color.ui=never", "symdiff"], &words[..]].concat())
                    .contains('\x1b')
            );
            assert!(
                on_terminal(arguments).contains("paged:"),
                "{scope} {arguments}"
            );
        }
        repo.git(&["config", scope, "color.ui", "never"]);
        assert!(on_terminal("--no-index old.c gone.c").contains("error: cannot read"));
    }
}
