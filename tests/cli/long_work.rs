//! The progress bar, and Ctrl-C.

#![cfg(target_os = "linux")]

use std::io::Read;
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;
use std::time::Instant;

use crate::repo::{BINARY, Repo};

/// A repository whose `diff` says that it has `started`, and lasts until the file `go` exists.
fn held_up() -> Repo {
    let repo = Repo::with("== a.c\nint a;\n");
    repo.write(".gitattributes", "*.c filter=wait\n");
    let filter = "touch started; while [ -e a.c ] && [ ! -e go ]; do sleep 0.05; done; cat";
    repo.git(&["config", "filter.wait.clean", filter]);
    repo.write("a.c", "long a;\n");
    repo
}

fn wait_until_started(repo: &Repo) {
    let start = Instant::now();
    while !repo.root.join("started").exists() {
        assert!(start.elapsed().as_secs() < 600, "the filter never ran");
        std::thread::yield_now();
    }
}

#[test]
fn a_terminal_gets_a_bar_which_is_cleared_and_a_pipe_gets_none() {
    let repo = held_up();
    let piped = repo
        .command(BINARY)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    wait_until_started(&repo);
    // With no bar, it gives up and the test fails.
    let mut on_terminal = repo.command("script");
    on_terminal.env("TERM", "xterm").args([
        "-qec",
        "timeout --foreground 120 git-symdiff --no-pager",
        "/dev/null",
    ]);
    let mut on_terminal = on_terminal
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut screen, mut seen, mut byte) = (on_terminal.stdout.take().unwrap(), Vec::new(), [0]);
    while !seen.ends_with(b"steps") {
        screen.read_exact(&mut byte).expect("a bar");
        seen.extend(byte);
    }
    repo.write("go", "");
    let mut rest = String::new();
    screen.read_to_string(&mut rest).unwrap();
    let after_clearing = rest.rsplit_once("\x1b[2K").unwrap().1;
    assert!(
        after_clearing.contains("changed") && !after_clearing.contains("steps"),
        "{rest:?}"
    );
    assert!(on_terminal.wait().unwrap().success());
    assert_eq!(piped.wait_with_output().unwrap().stderr, b"");
}

#[test]
fn an_interrupt_ends_it_in_the_middle_of_its_work() {
    let repo = held_up();
    // A shell that runs the tests in the background hands down an ignored SIGINT.
    let mut run = repo
        .command("env")
        .args(["--default-signal=INT", BINARY])
        .spawn()
        .unwrap();
    wait_until_started(&repo);
    repo.command("sh")
        .args(["-c", &format!("kill -INT {}", run.id())])
        .status()
        .unwrap();
    assert_eq!(run.wait().unwrap().signal(), Some(2));
}
