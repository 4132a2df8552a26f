//! A throwaway repository, sealed off from the machine's git settings.

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_git-symdiff");

pub struct Repo {
    home: TempDir,
    pub root: PathBuf,
}

/// What a command printed, and its exit status.
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Ran {
        let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
        Ran {
            status: output.status.code().expect("killed by a signal"),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

/// All three in one text, so that a stray warning shows up in a snapshot.
impl fmt::Display for Ran {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.stdout)?;
        if !self.stderr.is_empty() {
            write!(out, "--- stderr\n{}", self.stderr)?;
        }
        if self.status != 0 {
            writeln!(out, "--- status {}", self.status)
        } else {
            Ok(())
        }
    }
}

/// The files of this project with some extension, in and below a folder: each one's path from that
/// folder, and its text.
pub fn project_files(folder: &str, extension: &str) -> Vec<(String, String)> {
    let top = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(&top).sort_by_file_name() {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|own| own == extension) {
            let name = path.strip_prefix(&top).unwrap().display().to_string();
            files.push((name, std::fs::read_to_string(path).unwrap()));
        }
    }
    files
}

/// The `== name` sections of a text.
pub fn sections(text: &str) -> Vec<(&str, String)> {
    let mut sections: Vec<(&str, String)> = Vec::new();
    for line in text.split_inclusive('\n') {
        match (line.strip_prefix("== "), sections.last_mut()) {
            (Some(name), _) => sections.push((name.trim_end(), String::new())),
            (None, Some((_, contents))) => contents.push_str(line),
            (None, None) => {}
        }
    }
    sections
}

impl Repo {
    /// A folder that is no repository yet.
    pub fn folder() -> Repo {
        let home = TempDir::new().unwrap();
        let root = home.path().canonicalize().unwrap().join("repo");
        std::fs::create_dir(&root).unwrap();
        Repo { home, root }
    }

    pub fn new() -> Repo {
        let repo = Repo::folder();
        repo.git(&["init", "-q", "-b", "main"]);
        repo
    }

    /// One commit of the `== path` sections of a text.
    pub fn with(files: &str) -> Repo {
        let repo = Repo::new();
        repo.commit(files);
        repo
    }

    /// Two commits, of the `== old/path` and `== new/path` sections. `== both/path` is in each.
    pub fn with_change(case: &str) -> Repo {
        let repo = Repo::new();
        for side in ["old", "new"] {
            repo.git(&["rm", "-rq", "--ignore-unmatch", "."]);
            for (name, contents) in sections(case) {
                for (_, path) in name
                    .split_once('/')
                    .into_iter()
                    .filter(|(part, _)| [side, "both"].contains(part))
                {
                    repo.write(path, &contents);
                }
            }
            repo.commit_all(side);
        }
        repo
    }

    pub fn write(&self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.root.join(path)).unwrap()
    }

    /// Writes the `== path` sections of a text, and commits.
    pub fn commit(&self, files: &str) {
        for (path, contents) in sections(files) {
            self.write(path, contents);
        }
        self.commit_all("change");
    }

    pub fn commit_all(&self, message: &str) {
        self.git(&["add", "-A"]);
        self.git(&[
            "commit",
            "-q",
            "--allow-empty",
            "--no-verify",
            "-m",
            message,
        ]);
    }

    /// A command that runs at the top of the repository, with the binary on its `PATH`.
    pub fn command(&self, program: &str) -> Command {
        let inherited = std::env::var_os("PATH").unwrap();
        let path = std::iter::once(Path::new(BINARY).parent().unwrap().to_owned())
            .chain(std::env::split_paths(&inherited));
        let mut command = Command::new(program);
        command
            .current_dir(&self.root)
            .env_clear()
            .env("PATH", std::env::join_paths(path).unwrap());
        command
            .env("HOME", self.home.path())
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("GIT_CEILING_DIRECTORIES", self.root.parent().unwrap());
        for role in ["AUTHOR", "COMMITTER"] {
            command
                .env(format!("GIT_{role}_NAME"), "Test")
                .env(format!("GIT_{role}_EMAIL"), "test@example.invalid")
                .env(format!("GIT_{role}_DATE"), "2020-01-01T00:00:00Z");
        }
        command
    }

    pub fn try_git(&self, arguments: &[&str]) -> Ran {
        self.command("git").args(arguments).output().unwrap().into()
    }

    pub fn git(&self, arguments: &[&str]) -> String {
        let ran = self.try_git(arguments);
        assert_eq!(ran.status, 0, "git {arguments:?}: {ran}");
        ran.stdout.trim_end().to_owned()
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        self.run_in(".", arguments)
    }

    pub fn run_in(&self, folder: &str, arguments: &[&str]) -> Ran {
        self.command(BINARY)
            .current_dir(self.root.join(folder))
            .args(arguments)
            .output()
            .unwrap()
            .into()
    }

    /// The exit status and the JSON document of a command, whose name comes first.
    pub fn json_in(&self, folder: &str, arguments: &[&str]) -> (i32, Value) {
        let ran = self.run_in(
            folder,
            &[&arguments[..1], &["--format", "json"], &arguments[1..]].concat(),
        );
        (
            ran.status,
            serde_json::from_str(&ran.stdout)
                .unwrap_or_else(|error| panic!("{arguments:?}: {error}: {ran}")),
        )
    }

    pub fn json(&self, arguments: &[&str]) -> Value {
        self.json_in(".", arguments).1
    }

    /// `name word,word` for each symbol that a `diff` or `show` gives change words.
    pub fn changes(&self, arguments: &[&str]) -> Vec<String> {
        changes(&self.json(arguments))
    }

    /// The rows of `index`.
    pub fn rows(&self) -> Vec<Value> {
        let ran = self.run(&["index", "--format", "jsonl"]);
        assert_eq!(ran.status, 0, "{ran}");
        ran.stdout
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }
}

pub fn list<'v>(document: &'v Value, field: &str) -> &'v [Value] {
    document[field]
        .as_array()
        .unwrap_or_else(|| panic!("no list {field} in {document}"))
}

pub fn text<'v>(document: &'v Value, field: &str) -> &'v str {
    document[field]
        .as_str()
        .unwrap_or_else(|| panic!("no text {field} in {document}"))
}

/// `path:line`.
pub fn place(site: &Value) -> String {
    format!("{}:{}", text(site, "path"), site["line"])
}

pub fn changes(report: &Value) -> Vec<String> {
    let words = |symbol: &Value| {
        list(symbol, "changes")
            .iter()
            .map(|word| word.as_str().unwrap())
            .collect::<Vec<_>>()
            .join(",")
    };
    let changed = list(report, "symbols")
        .iter()
        .filter(|symbol| !words(symbol).is_empty());
    let mut lines: Vec<String> = changed
        .map(|symbol| format!("{} {}", text(symbol, "name"), words(symbol)))
        .collect();
    lines.sort();
    lines
}
