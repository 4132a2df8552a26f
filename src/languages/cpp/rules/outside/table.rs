//! The names that the headers of C, C++, Linux and Windows declare.
//!
//! `bench/system-names` writes the table, and explains its form. It is searched as it stands, so
//! that a run pays nothing to load it.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::languages::cpp::known::KNOWN;
use crate::languages::cpp::syntax::{is_standard_header, is_standard_name};

struct Table {
    /// By their system and path.
    headers: FxHashMap<(&'static str, &'static str), usize>,
    sets: Vec<&'static str>,
    names: &'static str,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut parts = include_str!("system-names.txt").splitn(3, "\n\n");
    let mut next = || parts.next().expect("the table has three parts");
    let with_system = |line: &'static str| line.split_once(':').unwrap_or(("", line));
    Table {
        headers: next().lines().map(with_system).zip(0..).collect(),
        sets: next().lines().collect(),
        names: next(),
    }
});

/// The headers that bring one name into sight.
#[derive(Clone, Copy)]
pub struct Suppliers(&'static str);

impl Suppliers {
    pub fn of(name: &str) -> Option<Suppliers> {
        let (listed, set) = row_from(name)?.split_once(' ')?;
        (listed == name).then_some(Suppliers(TABLE.sets[set.parse::<usize>().ok()?]))
    }

    pub fn has(self, header: usize) -> bool {
        let digit = self.0.as_bytes().iter().nth_back(header / 4);
        let digit = digit.and_then(|&digit| char::from(digit).to_digit(16));
        digit.is_some_and(|digit| digit >> (header % 4) & 1 == 1)
    }

    /// False for a name that only Windows has.
    pub fn is_portable(self) -> bool {
        let mut headers = TABLE.headers.iter();
        headers.any(|(&(system, _), &number)| self.has(number) && system != "windows")
    }
}

/// The first row whose name is not before this one.
fn row_from(name: &str) -> Option<&'static str> {
    let (mut rows, mut found) = (TABLE.names, None);
    while !rows.is_empty() {
        let start = rows[..rows.len() / 2]
            .rfind('\n')
            .map_or(0, |newline| newline + 1);
        let (row, later) = rows[start..].split_once('\n')?;
        if row < name {
            rows = later;
        } else {
            (rows, found) = (&rows[..start], Some(row));
        }
    }
    found
}

pub fn is_system_prefix(prefix: &str) -> bool {
    row_from(prefix).is_some_and(|row| row.starts_with(prefix))
}

/// `system` is empty for GNU's headers, or else `llvm` or `windows`.
pub fn header_number(system: &str, path: &str) -> Option<usize> {
    TABLE.headers.get(&(system, path)).copied()
}

pub fn is_system_header(path: &str) -> bool {
    is_standard_header(path)
        || ["", "windows"]
            .iter()
            .any(|system| header_number(system, &path.to_lowercase()).is_some())
}

/// True if a compiler or some system header may supply a global name.
pub fn is_system_name(word: &str) -> bool {
    word.starts_with('_')
        || Suppliers::of(word).is_some()
        || is_standard_name(word)
        || KNOWN.other_library_names.contains(word)
}
