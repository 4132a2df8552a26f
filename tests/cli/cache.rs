//! The cache changes no answer, whatever state it is in.

use std::path::PathBuf;
use std::process::Stdio;

use rayon::prelude::*;

use crate::cases;
use crate::repo::{BINARY, Ran, Repo};

const COMMANDS: [&[&str]; 4] = [
    &["show", "--all", "--impact", "all"],
    &["check", "HEAD~", "HEAD"],
    &["index"],
    &["review", "HEAD~", "HEAD"],
];

fn reports(repo: &Repo, flags: &[&str]) -> Vec<String> {
    COMMANDS
        .iter()
        .map(|command| repo.run(&[*command, flags].concat()).to_string())
        .collect()
}

fn database(repo: &Repo) -> PathBuf {
    repo.root.join(".git/symdiff/symdiff.db")
}

/// A rename that leaves one caller behind, among `count` files that have nothing to do with it.
fn project(count: usize) -> Repo {
    let others: String = (0..count)
        .map(|nth| {
            let functions: String = (0..40)
                .map(|k| format!("int f{nth}_{k}(int x) {{ return x + {k}; }}\n"))
                .collect();
            format!("== both/other{nth}.c\n{functions}")
        })
        .collect();
    Repo::with_change(&format!(
        "== old/net.h\nint shut(void);\n== new/net.h\nint finish(void);\n\
         == both/user.c\n#include \"net.h\"\nint user(void) {{ return shut(); }}\n{others}"
    ))
}

fn damage_object(repo: &Repo, revision: &str) {
    let id = repo.git(&["rev-parse", revision]);
    let path = repo.root.join(".git/objects").join(&id[..2]).join(&id[2..]);
    std::fs::remove_file(&path).unwrap();
    std::fs::write(path, "not an object").unwrap();
}

/// The same reports and statuses as with no cache. Returns the warnings.
fn assert_same_reports(repo: &Repo, run: impl Fn(&[&str]) -> Ran) -> String {
    let warnings = COMMANDS.map(|command| {
        let (wanted, ran) = (repo.run(&[command, &["--no-cache"]].concat()), run(command));
        assert_eq!(
            (&ran.stdout, ran.status),
            (&wanted.stdout, wanted.status),
            "{command:?}: {}",
            ran.stderr
        );
        assert!(
            ran.stderr.lines().all(|line| line.starts_with("warning: ")),
            "{ran}"
        );
        ran.stderr
    });
    warnings.concat()
}

#[test]
fn reports_are_equal_cold_warm_and_without_on_one_thread_and_on_many() {
    cases::all().par_iter().for_each(|(name, case)| {
        let repo = Repo::with_change(case);
        let wanted = reports(&repo, &["--no-cache", "--jobs", "1"]);
        assert!(!database(&repo).exists());
        assert_eq!(reports(&repo, &["--jobs", "8"]), wanted, "{name}, cold");
        assert!(database(&repo).exists());
        assert_eq!(reports(&repo, &["--jobs", "1"]), wanted, "{name}, warm");
    });
}

#[test]
fn its_flags_may_stand_before_the_command() {
    let repo = project(1);
    assert_eq!(
        repo.run(&["--no-cache", "-j", "2", "check", "HEAD~", "HEAD"])
            .status,
        1
    );
    assert!(!database(&repo).exists());
}

#[test]
fn a_warm_search_reads_no_file_that_lacks_the_word() {
    let repo = project(3);
    let commands: [&[&str]; 2] = [
        &["check", "HEAD~", "HEAD"],
        &["refs", "shut", "--rev", "HEAD"],
    ];
    let wanted = commands.map(|command| repo.run(command).to_string());
    damage_object(&repo, "HEAD:other1.c");
    assert_eq!(
        commands.map(|command| repo.run(command).to_string()),
        wanted
    );
    assert!(
        repo.run(&["check", "HEAD~", "HEAD", "--no-cache"])
            .stdout
            .contains("other1.c")
    );
}

#[test]
fn a_file_that_the_cache_knew_is_still_named_if_it_cannot_be_read() {
    let repo = project(1);
    assert_eq!(repo.run(&["check", "HEAD~", "HEAD"]).status, 1);
    damage_object(&repo, "HEAD:user.c");
    let ran = repo.run(&["check", "HEAD~", "HEAD"]);
    assert!(
        ran.stdout.contains("user.c") && ran.stdout.contains("unread-file"),
        "{ran}"
    );
}

#[test]
fn what_a_macro_makes_follows_its_definition() {
    let repo = Repo::with(
        "== make.h\n#define MAKE(x) int x##_old;\n#define NS one\n\
         == made.h\n#include \"make.h\"\nnamespace NS { MAKE(a) }\n\
         == user.cc\n#include \"made.h\"\nint f() { return one::a_old + two::a_new; }\n",
    );
    assert!(repo.run(&["index"]).stdout.contains("a_old → one::a_old"));
    repo.commit("== make.h\n#define MAKE(x) int x##_new;\n#define NS two\n");
    assert!(repo.run(&["index"]).stdout.contains("a_new → two::a_new"));
    assert_same_reports(&repo, |command| repo.run(command));
}

#[test]
fn a_listing_follows_every_file_that_bears_on_it() {
    let repo = Repo::with(
        "== a/size.h\nstruct size { int w; };\n\
         == a/user.c\n#include \"size.h\"\nint f(struct size *s) { return s->w + s->h; }\n\
         == b/size.h\nint other;\n\
         == both.c\nint both;\n#include <stdio.h>\n\
         == handle.h\n#pragma once\ntypedef struct handle handle;\n\
         == handle.c\n#include \"handle.h\"\n\
         == part.h\n#pragma once\nint g(void) { return lent; }\n\
         == part.c\nint unlent;\n#include \"part.h\"\n",
    );
    let index = |flags: &[&str]| {
        let ran = repo.run(&[&["index", "--format", "jsonl"], flags].concat());
        ran.stdout
    };
    let mut before = index(&[]);
    for (edit, follower) in [
        ("== a/size.h\nstruct size { int w, h; };\n", "a/user.c"),
        // A namesake in an unrelated header gives it another id, until one file includes both.
        ("== b/size.h\nstruct size { int d; };\n", "a/user.c"),
        (
            "== both.c\n#include \"a/size.h\"\n#include \"b/size.h\"\n",
            "a/user.c",
        ),
        (
            "== handle.c\n#include \"handle.h\"\nstruct handle { int fd; };\n",
            "handle.h",
        ),
        ("== part.c\nint lent;\n#include \"part.h\"\n", "part.h"),
    ] {
        repo.commit(edit);
        let after = index(&[]);
        assert_eq!(after, index(&["--no-cache"]), "{edit}");
        let path = format!("\"path\":\"{follower}\"");
        let rows = |all: &str| {
            all.lines()
                .filter(|row| row.contains(&path))
                .collect::<String>()
        };
        assert_ne!(rows(&after), rows(&before), "{edit}");
        before = after;
    }
}

#[test]
fn a_file_that_is_no_source_changes_no_id_by_being_read() {
    let repo = Repo::with(
        "== version.h\n#pragma once\n#define VERSION 1\n\
         == version.tmpl\n// Becomes version.h.\n#define VERSION 2\n",
    );
    let index = ["index", "--format", "jsonl"];
    let wanted = repo.run(&[&index[..], &["--no-cache"]].concat()).stdout;
    assert!(wanted.contains("VERSION"));
    assert_eq!(repo.run(&index).stdout, wanted);
}

#[test]
fn an_edit_to_one_source_file_spares_reading_the_others() {
    let repo = project(2);
    repo.run(&["index", "--rev", "HEAD"]);
    repo.commit("== other0.c\nint edited;\n");
    let wanted = repo.run(&["index", "--rev", "HEAD", "--no-cache"]);
    damage_object(&repo, "HEAD:other1.c");
    let ran = repo.run(&["index", "--rev", "HEAD"]);
    assert_eq!(ran.to_string(), wanted.to_string());
}

#[test]
fn a_database_with_fewer_shelves_gets_the_others() {
    let repo = project(1);
    repo.run(&["index"]);
    let earlier = rusqlite::Connection::open(database(&repo)).unwrap();
    earlier
        .execute_batch("DROP TABLE Listings; PRAGMA user_version = 1")
        .unwrap();
    drop(earlier);
    assert_eq!(assert_same_reports(&repo, |command| repo.run(command)), "");
}

#[test]
fn a_long_function_is_right_wherever_it_moves() {
    let body: String = (0..80)
        .map(|nth| format!("    int v{nth} = g(x), w{nth} = v{nth};\n"))
        .collect();
    let long = format!("int f(int x) {{\n{body}    return 1 +* / 2;\n}}\n");
    let repo = Repo::with(&format!("== a.cc\n// one\n{long}"));
    repo.run(&["index"]);
    repo.commit(&format!(
        "== a.cc\nint g(int);\n\n{long}== b.cc\n{long}struct s {{\n{long}}};\n"
    ));
    assert_eq!(reports(&repo, &[]), reports(&repo, &["--no-cache"]));
}

#[test]
fn settings_count_as_soon_as_they_change() {
    let repo = project(1);
    let before = reports(&repo, &[]);
    for settings in [
        "max-file-size = 100",
        "max-nesting = 1",
        "[extensions]\nc = 'llvm-ir'",
    ] {
        repo.write(".symdiff.toml", settings);
        repo.write("deep.h", "int deep(void) { { return (1); } }\n");
        repo.git(&["add", "deep.h"]);
        assert_eq!(
            reports(&repo, &[]),
            reports(&repo, &["--no-cache"]),
            "{settings}"
        );
        assert_ne!(reports(&repo, &[]), before);
    }
}

#[test]
fn a_damaged_cache_is_survived_and_mended() {
    let damages: [fn(&mut Vec<u8>); 5] = [
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes.truncate(50),
        |bytes| bytes.fill(b'x'),
        |bytes| {
            for byte in bytes.iter_mut().skip(200).step_by(997) {
                *byte ^= 0x55;
            }
        },
        // Another version's tables.
        |bytes| *bytes = bstr::ByteSlice::replace(&bytes[..], "Facts", "Tales"),
    ];
    for damage in damages {
        let repo = project(8);
        reports(&repo, &[]);
        let mut bytes = std::fs::read(database(&repo)).unwrap();
        damage(&mut bytes);
        std::fs::write(database(&repo), bytes).unwrap();
        assert_same_reports(&repo, |command| repo.run(command));
        assert_eq!(assert_same_reports(&repo, |command| repo.run(command)), "");
    }
}

#[test]
fn a_cache_that_cannot_be_written_gives_a_warning() {
    let repo = project(1);
    // A file in the folder's place stops root too, which permissions do not.
    repo.write(".git/symdiff", "");
    assert!(assert_same_reports(&repo, |command| repo.run(command)).contains("--no-cache"));
}

#[cfg(unix)]
#[test]
fn a_full_disk_gives_a_warning() {
    let repo = project(8);
    let script = "trap '' XFSZ; ulimit -f 160; exec git-symdiff \"$@\"";
    let on_full_disk = |command: &[&str]| {
        repo.command("sh")
            .args(["-c", script, "sh"])
            .args(command)
            .output()
            .unwrap()
            .into()
    };
    assert!(assert_same_reports(&repo, on_full_disk).contains("cannot use the cache"));
    assert_same_reports(&repo, |command| repo.run(command));
}

#[test]
fn a_run_that_is_killed_as_it_writes_does_no_harm() {
    let repo = project(100);
    let mut run = repo
        .command(BINARY)
        .arg("index")
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let log = database(&repo).with_extension("db-wal");
    while run.try_wait().unwrap().is_none() && log.metadata().map_or(0, |file| file.len()) < 200_000
    {
        std::thread::yield_now();
    }
    run.kill().unwrap();
    run.wait().unwrap();
    assert_same_reports(&repo, |command| repo.run(command));
}

#[test]
fn eight_processes_share_it() {
    let repo = project(8);
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| assert_same_reports(&repo, |command| repo.run(command)));
        }
    });
}

#[test]
fn it_stays_within_its_bound() {
    let repo = project(200);
    let bounded = |command: &[&str]| {
        repo.command(BINARY)
            .env("SYMDIFF_CACHE_MIB", "1")
            .args(command)
            .output()
            .unwrap()
            .into()
    };
    assert_same_reports(&repo, bounded);
    assert!(database(&repo).metadata().unwrap().len() <= 1 << 20);
    repo.run(&["index"]);
    assert!(database(&repo).metadata().unwrap().len() > 1 << 20);
    bounded(&["show", "HEAD~"]);
    assert!(!database(&repo).exists());
}

#[test]
fn linked_work_trees_share_it_and_it_can_be_cleared() {
    let repo = project(1);
    repo.git(&["worktree", "add", "-q", "../linked"]);
    assert!(
        repo.run(&["cache"])
            .stdout
            .starts_with("0 B of at most 2.00 GiB in ")
    );
    repo.run_in("../linked", &["show"]);
    assert!(
        repo.run(&["cache", "size"])
            .stdout
            .contains(" KiB of at most")
    );
    assert!(
        repo.run_in("../linked", &["cache", "clear"])
            .stdout
            .starts_with("Cleared ")
    );
    assert!(!database(&repo).exists());
}

#[test]
fn a_named_folder_is_used_and_its_other_files_are_left() {
    let repo = project(1);
    repo.write("../elsewhere/notes", "mine");
    let run = |command: &[&str]| {
        repo.command(BINARY)
            .env("SYMDIFF_CACHE_DIR", "../elsewhere")
            .args(command)
            .output()
            .unwrap()
    };
    run(&["show"]);
    assert!(repo.root.join("../elsewhere/symdiff.db").exists() && !database(&repo).exists());
    run(&["cache", "clear"]);
    assert_eq!(
        std::fs::read_dir(repo.root.join("../elsewhere"))
            .unwrap()
            .count(),
        1
    );
}

#[test]
fn a_bad_size_is_an_error_only_where_the_cache_is_used() {
    let repo = project(0);
    let status = |flags: &[&str]| {
        repo.command(BINARY)
            .arg("show")
            .args(flags)
            .env("SYMDIFF_CACHE_MIB", "lots")
            .output()
            .unwrap()
            .status
            .code()
    };
    assert_eq!((status(&[]), status(&["--no-cache"])), (Some(2), Some(0)));
}

#[test]
fn parses_are_right_in_every_version_of_a_file() {
    let repo = project(0);
    let members = |count: usize| {
        (0..count)
            .map(|nth| format!("    int m{nth}(int x) {{ return x + {nth}; }}\n"))
            .collect::<String>()
    };
    // The file shifts, grows past the size of one record, is renamed inside, and shrinks.
    for (lead, class, count) in [
        ("", "A", 9),
        ("// note\n", "A", 9),
        ("", "A", 900),
        ("", "m3", 900),
        ("", "A", 9),
    ] {
        repo.commit(&format!(
            "== a.cc\n{lead}struct {class} {{\n{}    m3(int);\n}};\n",
            members(count)
        ));
        assert_eq!(
            assert_same_reports(&repo, |command| repo.run(command))
                .matches("cache")
                .count(),
            0
        );
    }
}

#[cfg(unix)]
mod shared {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;
    use std::path::Path;

    use super::*;

    fn index_under(repo: &Repo, umask: &str) {
        let script = format!("umask {umask}; git-symdiff index");
        let ran = Ran::from(repo.command("sh").args(["-c", &script]).output().unwrap());
        assert_eq!((ran.status, ran.stderr.as_str()), (0, ""));
    }

    /// SQLite's other files exist while this is kept.
    fn hold_open(repo: &Repo) -> rusqlite::Connection {
        let connection = rusqlite::Connection::open(database(repo)).unwrap();
        connection
            .query_row("SELECT count(*) FROM Facts", [], |_| Ok(()))
            .unwrap();
        connection
    }

    fn mode(path: &Path) -> u32 {
        path.metadata().unwrap().mode() & 0o777
    }

    #[test]
    fn its_permissions_are_those_that_git_gives_its_own_files() {
        let values = [
            "umask",
            "false",
            "0",
            "group",
            "true",
            "1",
            "all",
            "world",
            "everybody",
            "2",
            "0640",
            "0666",
        ];
        for (value, umask) in values
            .into_iter()
            .flat_map(|value| [(value, "077"), (value, "002")])
        {
            let repo = Repo::with("== a.c\nint a;\n");
            repo.git(&["config", "core.sharedRepository", value]);
            let branch = format!("umask {umask}; git branch folder/file");
            assert!(
                repo.command("sh")
                    .args(["-c", &branch])
                    .status()
                    .unwrap()
                    .success()
            );
            index_under(&repo, umask);
            let (git, _open) = (repo.root.join(".git"), hold_open(&repo));
            assert_eq!(
                mode(&git.join("symdiff")),
                mode(&git.join("refs/heads/folder")),
                "{value} {umask}"
            );
            for file in ["symdiff.db", "symdiff.db-wal", "symdiff.db-shm"] {
                let wanted = mode(&git.join("refs/heads/folder/file"));
                assert_eq!(
                    mode(&git.join("symdiff").join(file)),
                    wanted,
                    "{value} {umask} {file}"
                );
            }
        }
    }

    #[test]
    fn an_earlier_cache_is_opened_up_but_not_a_named_one() {
        let repo = Repo::with("== a.c\nint a;\n");
        index_under(&repo, "077");
        repo.git(&["config", "core.sharedRepository", "group"]);
        index_under(&repo, "077");
        assert_eq!(mode(&database(&repo)), 0o660);

        let named = repo.root.join("named");
        let script = "umask 077; SYMDIFF_CACHE_DIR=named git-symdiff index";
        assert!(
            repo.command("sh")
                .args(["-c", script])
                .output()
                .unwrap()
                .status
                .success()
        );
        assert_eq!(
            [mode(&named), mode(&named.join("symdiff.db"))],
            [0o700, 0o600]
        );
    }

    #[test]
    fn a_second_user_writes_it() {
        const GROUP: u32 = 12345;
        let repo = Repo::folder();
        if std::os::unix::fs::chown(&repo.root, None, Some(GROUP)).is_err() {
            return eprintln!("not tried: only root can act as other users");
        }
        let home = repo.root.parent().unwrap();
        for folder in [home, &repo.root] {
            std::fs::set_permissions(folder, std::fs::Permissions::from_mode(0o2755)).unwrap();
        }
        repo.git(&["init", "-q", "--shared=group"]);
        repo.git(&["config", "--global", "safe.directory", "*"]);
        // The build's own folder may be closed to other users.
        assert!(
            repo.command("cp")
                .arg(BINARY)
                .arg(home)
                .status()
                .unwrap()
                .success()
        );
        let mut sizes = Vec::new();
        for user in [12346, 12347] {
            let functions: String = (0..500)
                .map(|nth| format!("int f{user}_{nth}(void);\n"))
                .collect();
            repo.commit(&format!("== a{user}.h\n{functions}"));
            let mut command = repo.command(home.join("git-symdiff").to_str().unwrap());
            let ran = Ran::from(
                command
                    .uid(user)
                    .gid(GROUP)
                    .args(["index", "--rev", "HEAD"])
                    .output()
                    .unwrap(),
            );
            assert_eq!((ran.status, ran.stderr.as_str()), (0, ""));
            sizes.push(database(&repo).metadata().unwrap().len());
        }
        assert!(sizes[0] < sizes[1], "{sizes:?}");
    }
}

#[test]
fn a_warm_search_for_part_of_a_word_reads_only_the_files_that_have_it() {
    let repo = project(3);
    repo.commit(
        "== more.c\nint Caf\u{e9}_Shut64(void);\nint more(void) { return Caf\u{e9}_Shut64(); }\n",
    );
    let searches: [&[&str]; 4] = [&["-i", "SHUT"], &["sh?t"], &["Caf?_*"], &["-i", "*SHUT64"]];
    let find = |search: &[&str], flags: &[&str]| {
        let ran = repo.run(&[&["refs", "--rev", "HEAD"], search, flags].concat());
        assert!(ran.stdout.contains("return"), "{search:?}: {ran}");
        ran.to_string()
    };
    let wanted = searches.map(|search| find(search, &["--no-cache"]));
    repo.run(&["index"]);
    damage_object(&repo, "HEAD:other1.c");
    assert_eq!(searches.map(|search| find(search, &[])), wanted);
}
