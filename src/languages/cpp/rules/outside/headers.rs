//! The headers outside the snapshot that one file sees.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use bstr::ByteSlice;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::build::build_files_naming;
use super::table::{Suppliers, header_number, is_system_header};
use crate::languages::cpp::known::KNOWN;
use crate::languages::cpp::preprocess::{CppProgram, is_for_other_system};
use crate::languages::cpp::syntax::Include;
use crate::model::FileId;
use crate::snapshot::Snapshot;

#[derive(Default)]
pub struct Headers {
    /// Those of the table, by their numbers: as GNU and Windows have them, and as LLVM does.
    common: BTreeSet<usize>,
    llvm: BTreeSet<usize>,
    /// All others, each with whether every build includes it.
    pub unknown: Vec<(Include, bool)>,
    /// The file is for a system whose headers the table does not cover in full.
    is_for_other_system: bool,
    /// It imports a module.
    has_import: bool,
    /// For a use that is not `Open`, and for one that is.
    may_be_generated: [OnceLock<bool>; 2],
    /// A computed include, a table that is included for its macro uses, or a file that cannot be
    /// read.
    pub has_hidden_code: bool,
}

/// How much room a place leaves for names that we cannot see.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Openness {
    /// It sees no header outside the snapshot at all.
    Sealed,
    /// It sees only headers of the table.
    Known,
    /// Every build compiles it, and only some see an unknown header.
    Ajar,
    Open,
}

/// Whether the system's headers in sight declare a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Supply {
    Yes,
    /// Only LLVM's library brings it in, by way of other headers.
    ByChance,
    No,
}

impl Headers {
    /// A header also sees what a file that includes it does.
    pub fn of(program: &CppProgram, file: FileId) -> Headers {
        let (includes, mut found) = (&program.includes, Headers::default());
        let always = includes.always_included(file);
        let leans_on_host = includes.of(file).next().is_none();
        let mut outside: FxHashMap<&str, (&Include, bool)> = FxHashMap::default();
        for &seen in includes.visible_from_hosts(file) {
            let is_always_seen = seen == file || always.contains(&seen) || leans_on_host;
            for (include, is_optional) in includes.unanswered(seen) {
                outside.entry(&include.path).or_insert((include, false)).1 |=
                    is_always_seen && !is_optional;
            }
            for (include, targets) in includes.of(seen).filter(|(_, targets)| !targets.is_empty()) {
                found.has_hidden_code |= is_table(&include.path)
                    || !targets
                        .iter()
                        .all(|&target| program.files.is_readable(target));
                // A project's file of that name may stand in for the system's only in some builds.
                if include.angled {
                    found.add_known(&include.path);
                }
            }
            found.has_hidden_code |= program.files.has_computed_include(seen);
        }
        for (path, (include, is_certain)) in outside.into_iter().sorted_by_key(|&(path, _)| path) {
            if !found.add_known(path) {
                found.unknown.push((include.clone(), is_certain));
            }
        }
        found.has_import = program
            .text(file)
            .is_ok_and(|text| text.bytes().contains_str("\nimport "));
        found.has_hidden_code |= found.has_import;
        found.is_for_other_system = is_for_other_system(program.path(file));
        found
    }

    /// False unless the table has all that the header declares.
    fn add_known(&mut self, path: &str) -> bool {
        let gnu = header_number("", path);
        self.common.extend(
            gnu.into_iter()
                .chain(header_number("windows", &path.to_lowercase())),
        );
        self.llvm.extend(header_number("llvm", path));
        gnu.is_some()
    }

    /// `is_conditional` is true for a use that a plain build on Linux may not compile.
    pub fn openness(&self, is_conditional: bool) -> Openness {
        if self.common.is_empty()
            && self.unknown.is_empty()
            && !self.has_hidden_code
            && !is_conditional
        {
            Openness::Sealed
        } else if is_conditional
            || self.is_for_other_system
            || self.unknown.iter().any(|&(_, is_certain)| is_certain)
        {
            Openness::Open
        } else if self.unknown.is_empty() && !self.has_hidden_code {
            Openness::Known
        } else {
            Openness::Ajar
        }
    }

    /// True if the two supply the same names.
    pub fn supply_alike(&self, other: &Headers) -> bool {
        (&self.common, &self.llvm) == (&other.common, &other.llvm)
    }

    /// `None` if no system has the name, or only Windows and no header of it is in sight.
    pub fn supply(&self, name: &str) -> Option<Supply> {
        let suppliers = Suppliers::of(name)?;
        let any = |headers: &BTreeSet<usize>| headers.iter().any(|&header| suppliers.has(header));
        if any(&self.common) {
            Some(Supply::Yes)
        } else if any(&self.llvm) {
            Some(Supply::ByChance)
        } else {
            suppliers.is_portable().then_some(Supply::No)
        }
    }

    /// True if the build may write a header with declarations of the project's own.
    pub fn may_be_generated(&self, snapshot: &Snapshot, openness: Openness) -> bool {
        let is_open = openness == Openness::Open;
        let may_be_written = |(include, is_certain): &(Include, bool)| {
            let is_beside =
                !include.angled && !include.path.contains('/') && !is_system_header(&include.path);
            let name = include.path.rsplit('/').next().unwrap_or_default();
            !include.path.contains("config")
                && (is_beside || is_own_folder(snapshot, &include.path))
                && (*is_certain || is_open || !build_files_naming(snapshot, name).is_empty())
        };
        *self.may_be_generated[usize::from(is_open)]
            .get_or_init(|| self.has_import || self.unknown.iter().any(may_be_written))
    }
}

fn is_table(path: &str) -> bool {
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    extension == "inc"
        || KNOWN
            .table_extensions
            .iter()
            .any(|listed| listed == extension)
}

/// True if an include names a folder in which the snapshot has source files.
pub fn is_own_folder(snapshot: &Snapshot, path: &str) -> bool {
    let Some((folder, _)) = path.trim_start_matches(['.', '/']).rsplit_once('/') else {
        return false;
    };
    let is_in_it = |file: FileId| {
        let own = snapshot
            .path(file)
            .rsplit_once_str("/")
            .map_or(&b""[..], |(own, _)| own);
        own.strip_suffix(folder.as_bytes())
            .is_some_and(|above| above.is_empty() || above.ends_with(b"/"))
    };
    !is_system_header(path)
        && snapshot
            .ids()
            .any(|file| snapshot.is_named_as_source(file) && is_in_it(file))
}
