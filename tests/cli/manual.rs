//! `--help`, `man` and `completions`.

use crate::repo::{Ran, Repo};

/// The words that name each command, none for the outermost, with its `-h`.
pub fn helps() -> Vec<(Vec<String>, String)> {
    let repo = Repo::folder();
    let (mut helps, mut pending) = (Vec::new(), vec![Vec::<String>::new()]);
    while let Some(path) = pending.pop() {
        let help = repo
            .run(
                &path
                    .iter()
                    .map(String::as_str)
                    .chain(["-h"])
                    .collect::<Vec<_>>(),
            )
            .stdout;
        let listed = help
            .lines()
            .skip_while(|line| *line != "Commands:")
            .skip(1)
            .take_while(|line| !line.is_empty());
        let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
        let inner = names.filter(|name| !["", "help"].contains(name));
        pending.extend(inner.map(|name| [&path[..], &[name.to_owned()]].concat()));
        helps.push((path, help));
    }
    assert!(
        helps.iter().any(|(path, _)| *path == ["hook", "install"]),
        "the commands were not found"
    );
    helps
}

/// The lines under a help's last heading.
pub fn examples(help: &str) -> Vec<&str> {
    help.split_once("\nExamples:\n")
        .map_or(Vec::new(), |(_, examples)| {
            examples.lines().map(str::trim).collect()
        })
}

#[test]
fn every_help_ends_with_examples_of_its_command() {
    for (path, help) in helps() {
        let (own, examples) = (format!("git symdiff {}", path.join(" ")), examples(&help));
        assert!(examples.iter().any(|line| line.starts_with(&own)), "{help}");
        assert!(
            examples.iter().all(|line| line.starts_with("git symdiff")),
            "a line is too long: {help}"
        );
    }
}

#[test]
fn the_page_has_every_command_with_its_flags_and_examples() {
    let page = Repo::folder()
        .run(&["man"])
        .stdout
        .replace("\\-", "-")
        .replace("\\*(Aq", "'")
        .replace('"', "");
    for section in ["NAME", "SYNOPSIS", "EXIT STATUS", "ENVIRONMENT", "FILES"] {
        assert!(page.contains(&format!("\n.SH {section}\n")), "{section}");
    }
    assert!(page.contains("SYMDIFF_CACHE_DIR") && page.contains(".symdiff.toml"));
    let part = |heading: &str| {
        let rest = page.split_once(&format!("\n{heading}\n")).expect(heading).1;
        rest.split("\n.S").next().unwrap()
    };
    for (path, help) in helps().iter().filter(|(path, _)| !path.is_empty()) {
        let own = part(&format!(".SS {}", path.join(" ")));
        let flags = help
            .split([' ', '\n'])
            .take_while(|word| *word != "Examples:");
        for flag in flags.filter(|word| word.starts_with("--") && *word != "--help") {
            let flag = flag.trim_end_matches([']', ',']);
            assert!(
                own.contains(flag) || part(".SH OPTIONS").contains(flag),
                "{path:?} lacks {flag}"
            );
        }
        assert!(
            examples(help)
                .iter()
                .all(|line| own.contains(line.split("   ").next().unwrap())),
            "{own}"
        );
    }
}

/// What bash offers for the last of some words. Those after `git` are passed on as git's completion
/// does it.
fn offered(repo: &Repo, words: &[&str]) -> Vec<String> {
    let script = r#"
        source <(git-symdiff completions bash)
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        [[ $1 == git ]] && words=("$@") cword=$COMP_CWORD __git_cmd_idx=2
        _git_symdiff
        echo "${COMPREPLY[@]}""#;
    let ran = Ran::from(
        repo.command("bash")
            .args(["-c", script, "bash"])
            .args(words)
            .output()
            .unwrap(),
    );
    assert_eq!(ran.stderr, "");
    ran.stdout.split_whitespace().map(str::to_owned).collect()
}

#[test]
fn bash_completes_with_a_hyphen_and_after_git() {
    let repo = Repo::with("== a.c\n");
    let cases: [(&[&str], &[&str]); 10] = [
        (&["unr"], &["unreferenced"]),
        (&["--sta"], &["--staged", "--stat"]),
        (&["--format", "m"], &["markdown"]),
        (&["check", "--fa"], &["--fail-on"]),
        (&["check", "--format", "g"], &["github", "gitlab"]),
        (&["hook", "install", "pre-p"], &["pre-push"]),
        (&["review", "HEAD...ma"], &["HEAD...main"]),
        (&["xref", "--rev", "ma"], &["main"]),
        (&["xref", "ma"], &[]),
        (&["check", "--", "ma"], &[]),
    ];
    for (typed, expected) in cases {
        for start in [&["git-symdiff"][..], &["git", "--no-pager", "symdiff"]] {
            let mut found = offered(&repo, &[start, typed].concat());
            found.sort();
            assert_eq!(found, expected, "{start:?} {typed:?}");
        }
    }
    assert_eq!(
        offered(&repo, &["git-symdiff", "check", "--format", "=", "s"]),
        ["sarif"]
    );
    assert_eq!(
        offered(
            &repo,
            &["git", "--no-pager", "symdiff", "check", "--format=s"]
        ),
        ["sarif"]
    );
}

#[test]
fn zsh_and_fish_get_scripts_under_the_name_that_git_looks_for() {
    let script = |shell| Repo::folder().run(&["completions", shell]).stdout;
    let zsh = script("zsh");
    assert!(zsh.starts_with("#compdef git-symdiff\n"));
    let first_choice = zsh
        .lines()
        .find(|line| line.trim().starts_with("case $line["));
    assert_eq!(
        first_choice.map(str::trim),
        Some("case $line[1] in"),
        "the command is the first word"
    );
    assert!(zsh.contains("\n'*:revisions"), "flags may follow revisions");
    assert_eq!(
        zsh.matches("_arguments -A").count(),
        1,
        "the default command's flags end at a command"
    );
    assert!(script("fish").contains("complete -c git-symdiff"));
}
