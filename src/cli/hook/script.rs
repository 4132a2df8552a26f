//! The text of our hooks, and how to change it without touching what a user added to it.
//!
//! A script is a `#!` line and paragraphs: a comment that marks it as ours, then those that run the
//! earlier hook, then those that check. Each is a whole command, so any other text is the user's.

use bstr::ByteSlice;
use clap::ValueEnum;

const SHEBANG: &str = "#!/bin/sh\n";

/// Every version of our scripts has a line that starts so.
const MARK: &str = "# git-symdiff hook";

/// Runs the earlier hook. It is installed beside the scripts that have one.
pub const RUNNER_NAME: &str = "symdiff-run-earlier";
pub const RUNNER: &str = include_str!("../../../hooks/symdiff-run-earlier");

/// What turns the scripts of version 0.1.0 into today's.
const UPGRADES: &[(&str, &str)] = &[
    (
        r#"[ -x "$0.before-symdiff" ]"#,
        r#"[ -x "${0%.legacy}.before-symdiff" ]"#,
    ),
    (
        r#" "$0.before-symdiff" "$@""#,
        r#" sh "$(dirname "$0")/symdiff-run-earlier" "${0%.legacy}" "$@""#,
    ),
    (
        "\"git-symdiff could not do its job",
        "\"git-symdiff is not on PATH or could not do its job",
    ),
    // These exits would skip lines that a user adds at the end.
    ("\nexit $refused\n", "\n\n[ \"$refused\" = 0 ] || exit 1\n"),
    (
        "if ! command -v git-symdiff >/dev/null 2>&1; then\n    \
         echo \"git-symdiff is not on PATH, so this commit was NOT checked.\" >&2\n    exit 0\nfi\n\n",
        "",
    ),
    (
        "if ! command -v git-symdiff >/dev/null 2>&1; then\n    \
         echo \"git-symdiff is not on PATH, so this push was NOT checked.\" >&2\n    exit 0\nfi\n\n",
        "",
    ),
];

/// The variants have the names of git's hooks. `pre-merge-commit` is often a link to `pre-commit`,
/// so it sorts first: by the time that `pre-commit` is set aside, the link has been too.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
#[expect(clippy::enum_variant_names)]
pub enum Script {
    PreMergeCommit,
    PreCommit,
    PrePush,
}

/// What is left of an installed script without our check.
pub struct Remainder {
    /// It still runs the earlier hook.
    pub chaining: Vec<u8>,
    /// Only the user's lines, if there are any, and what they need.
    pub alone: Option<Vec<u8>>,
}

struct Paragraphs {
    mark: &'static str,
    chain: Vec<&'static str>,
    check: Vec<&'static str>,
}

/// True for a [`Remainder`] that runs the earlier hook, too.
pub fn is_ours(text: &[u8]) -> bool {
    is_marked(text) || text.contains_str(format!("/{RUNNER_NAME}\""))
}

fn is_marked(text: &[u8]) -> bool {
    text.lines().any(|line| line.starts_with(MARK.as_bytes()))
}

fn upgraded(text: &[u8]) -> Vec<u8> {
    UPGRADES
        .iter()
        .fold(text.to_vec(), |text, (old, new)| text.replace(old, new))
}

fn without(text: &[u8], paragraphs: &[&str]) -> Vec<u8> {
    let mut text = text.to_vec();
    for paragraph in paragraphs {
        text = text
            .replace(format!("\n\n{paragraph}\n"), "\n")
            .replace(format!("\n{paragraph}\n"), "\n");
    }
    text
}

impl Script {
    pub fn name(self) -> &'static str {
        match self {
            Script::PreMergeCommit => "pre-merge-commit",
            Script::PreCommit => "pre-commit",
            Script::PrePush => "pre-push",
        }
    }

    pub fn text(self) -> &'static str {
        match self {
            Script::PreMergeCommit | Script::PreCommit => include_str!("../../../hooks/pre-commit"),
            Script::PrePush => include_str!("../../../hooks/pre-push"),
        }
    }

    /// The check as one line, for a hook that is not ours. It leaves the hook's input unread.
    pub fn command(self) -> &'static str {
        match self {
            Script::PreMergeCommit | Script::PreCommit => "git symdiff check --staged --quiet",
            Script::PrePush => {
                "git symdiff check --quiet \
                 \"$(git merge-base HEAD '@{push}' 2>/dev/null || git hash-object -t tree /dev/null)\" HEAD"
            }
        }
    }

    fn paragraphs(self) -> Paragraphs {
        let mut chain: Vec<&str> = self.text()[SHEBANG.len()..]
            .trim_end()
            .split("\n\n")
            .collect();
        let mark = chain.remove(0);
        let last = chain
            .iter()
            .position(|paragraph| paragraph.contains(RUNNER_NAME))
            .expect("every script chains");
        let check = chain.split_off(last + 1);
        Paragraphs { mark, chain, check }
    }

    /// Today's version of an installed script, with the user's lines where they were.
    pub fn renew(self, installed: &[u8]) -> Vec<u8> {
        let text = upgraded(installed);
        if is_marked(&text) || text.contains_str("git-symdiff check") {
            return text;
        }
        // An uninstall left this. The check goes first, as the user's lines may end in `exit`.
        let Paragraphs { mark, chain, check } = self.paragraphs();
        let first_line = text.lines_with_terminator().next().unwrap_or_default();
        let rest = without(&text, &chain).split_off(first_line.len());
        let ours = [&[mark], &chain[..], &check[..]].concat().join("\n\n");
        [first_line, ours.as_bytes(), b"\n", &rest].concat()
    }

    /// `None` if the user changed the check itself, so that it cannot be told from their lines.
    pub fn remainder(self, installed: &[u8]) -> Option<Remainder> {
        let Paragraphs { mark, chain, check } = self.paragraphs();
        let chaining = without(&without(&upgraded(installed), &check), &[mark]);
        if chaining.contains_str("NOT checked") {
            return None;
        }
        let mut alone = without(&chaining, &chain);
        // The user's lines may use the input that pre-push has read.
        if alone.contains_str("updates") {
            alone = without(&chaining, &chain[chain.len() - 1..]);
        }
        let has_lines = alone.trim() != SHEBANG.trim().as_bytes();
        Some(Remainder {
            chaining,
            alone: has_lines.then_some(alone),
        })
    }
}
