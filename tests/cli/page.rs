//! What can be told of the page without a browser. `tests/browser` has the rest.

use crate::repo::{BINARY, Ran, Repo};

fn source(value: u32) -> String {
    format!(
        "== a.h\nstruct Base {{ virtual int go(int steps); }};\n\
         == a.cc\n#include \"a.h\"\nint Base::go(int steps) {{ return steps + {value}; }}\n\
         == b.cc\n#include \"a.h\"\nint use(Base &base) {{ return base.go({value}); }}\n"
    )
}

fn three_commits() -> Repo {
    let repo = Repo::with(&source(1));
    for (value, subject) in [(2, "Go further"), (3, "Go further still")] {
        repo.commit(&source(value));
        repo.git(&["commit", "-q", "--amend", "-m", subject]);
    }
    repo
}

fn title(repo: &Repo, folder: &str, arguments: &[&str]) -> String {
    let page = repo.run_in(folder, &[arguments, &["--format", "html"]].concat());
    let (_, rest) = page.stdout.split_once("<title>").expect("a page");
    rest.split_once(" · git symdiff").unwrap().0.to_owned()
}

#[test]
fn the_title_has_a_subject_only_for_one_commit() {
    let repo = three_commits();
    repo.git(&["clone", "-q", "--bare", ".", "walker.git"]);
    for (arguments, expected) in [
        (&["show", "HEAD~"][..], "Go further"),
        (&["review", "HEAD~...HEAD"], "Go further still"),
        (&["diff", "HEAD^!"], "Go further still"),
        (&["review", "HEAD~2", "HEAD"], "HEAD~2 HEAD"),
        (&["diff", "HEAD", "HEAD~"], "HEAD HEAD~"),
        (&["xref", "Base", "--rev", "HEAD"], "Base"),
    ] {
        let title = title(&repo, "walker.git", arguments);
        assert_eq!(title, format!("{expected} · walker"));
    }
}

#[test]
fn a_linked_work_tree_has_the_name_of_its_repository() {
    let repo = three_commits();
    repo.git(&["clone", "-q", ".", "walker"]);
    repo.git(&["-C", "walker", "worktree", "add", "-q", "../other"]);
    assert_eq!(
        title(&repo, "other", &["show"]),
        "Go further still · walker"
    );
}

#[test]
fn a_page_does_not_depend_on_the_number_of_threads() {
    let repo = three_commits();
    let page = |threads: &str| {
        let mut command = repo.command(BINARY);
        command.env("RAYON_NUM_THREADS", threads);
        Ran::from(command.args(["show", "--format", "html"]).output().unwrap()).stdout
    };
    let alone = page("1");
    assert!(alone.contains("Base::go~") && alone == page("8"));
}
