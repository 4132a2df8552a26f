//! Which headers are public, and what became of them as files.

use anyhow::Result;
use bstr::{BString, ByteSlice};
use itertools::Itertools;
use rayon::prelude::*;

use super::{Class, Entry, Options, Reason, Version};
use crate::compare::{FilePair, NEW, OLD};
use crate::git::Pathspecs;
use crate::index::{FileId, Index, Site, Skipped};
use crate::lang::ItemKind;

/// Folders of tests, examples and other people's code, in lower case and without `_`, `-` and a plural `s`.
const NOT_THE_LIBRARY: [&str; 20] = [
    "test",
    "testing",
    "unittest",
    "testsuite",
    "bench",
    "benchmark",
    "fuzz",
    "example",
    "sample",
    "demo",
    "doc",
    "vendor",
    "vendored",
    "thirdparty",
    "3rdparty",
    "external",
    "extern",
    "dep",
    "subproject",
    "contrib",
];

pub struct Headers<'i> {
    pub indexes: [&'i Index; 2],
    /// Sorted.
    public: [Vec<FileId>; 2],
}

/// A header to read, and whether it is public or only included by one that is.
#[derive(Clone, Copy)]
pub struct Header {
    pub file: FileId,
    pub is_public: bool,
}

impl<'i> Headers<'i> {
    pub fn find(indexes: [&'i Index; 2], options: &Options) -> Headers<'i> {
        Headers {
            indexes,
            public: indexes.map(|index| public_headers(index, options.headers.clone(), options.excluded.clone())),
        }
    }

    pub fn count(&self) -> usize {
        self.public[NEW].len() + self.public[OLD].iter().filter(|&&file| !self.stays_public(OLD, file)).count()
    }

    /// The public headers that differ, and nothing else.
    pub fn changed_paths(&self) -> Result<Pathspecs> {
        let changed = self.each().filter(|&(side, file)| self.differs(side, file));
        let literal =
            |(side, file): (usize, FileId)| [b":(literal)", self.indexes[side].path(file).as_bytes()].concat();
        let patterns: Vec<BString> = changed.map(literal).unique().map(BString::from).collect();
        Pathspecs::from_top(&if patterns.is_empty() { vec![":(exclude)*".into()] } else { patterns })
    }

    /// The public headers that differ or include what does, and all that those include.
    pub fn reached(&self) -> [Vec<Header>; 2] {
        let roots = self.affected().into_iter();
        let paths = roots.flat_map(|(side, file)| self.in_sight(side, file).map(move |file| (side, file)));
        self.on_both_sides(paths)
    }

    /// Those public headers that a change reaches which differ themselves or have one of these paths.
    pub fn changed_or(&self, paths: &[&str]) -> [Vec<Header>; 2] {
        let is_wanted = |&(side, file): &(usize, FileId)| {
            self.differs(side, file)
                || paths.iter().any(|path| self.indexes[side].path(file) == path)
                    && self.in_sight(side, file).any(|seen| self.differs(side, seen))
        };
        self.on_both_sides(self.each().filter(is_wanted))
    }

    /// True if code that included the old header, and still does, sees the new one. The loss of a
    /// whole header is an entry of its own.
    pub fn still_offers(&self, old: FileId, new: FileId) -> bool {
        let index = self.indexes[NEW];
        self.twin(OLD, old).is_none_or(|header| {
            header == new || index.visible(header).binary_search(&new).is_ok() || self.is_front_of(NEW, new, header)
        })
    }

    /// The headers that came, went, or no longer include another.
    pub fn entries(&self, pairs: &[FilePair]) -> Vec<Entry> {
        let mut entries = Vec::new();
        for (side, file) in self.each().filter(|&(side, file)| self.twin(side, file).is_none()) {
            let partner =
                pairs.iter().find(|pair| pair.files[side] == Some(file)).and_then(|pair| pair.files[1 - side]);
            let (class, alone, renamed) =
                [(Class::Breaking, "removed", "renamed to"), (Class::Added, "added", "renamed from")][side];
            let reason =
                partner.map_or(Reason::new(alone), |other| Reason::about(renamed, self.indexes[1 - side].path(other)));
            entries.push(self.entry(class, [OLD, NEW].map(|own| (own == side).then_some(file)), vec![reason]));
        }
        let edited = self.public[OLD].iter().filter(|&&file| self.differs(OLD, file));
        entries.extend(edited.filter_map(|&old| self.lost_includes(old, self.twin(OLD, old)?)));
        entries
    }

    /// The public headers that differ and cannot be read.
    pub fn unread(&self) -> impl Iterator<Item = Skipped> {
        let unread =
            self.each().filter(|&(side, file)| self.differs(side, file) && self.indexes[side].read(file).is_err());
        unread.filter_map(|(side, file)| self.indexes[side].skipped(file, &[]))
    }

    /// The files that differ and reach users only as a piece of a public header.
    pub fn fragments(&self) -> Vec<Skipped> {
        let index = self.indexes[NEW];
        let mut fragments = Vec::new();
        for &header in &self.public[NEW] {
            let Ok(part) = index.read(header) else { continue };
            for (include, targets) in index.includes(header) {
                let holds = |kind: fn(ItemKind) -> bool| {
                    part.items().any(|item| kind(item.get().kind) && item.get().span.contains(include.at))
                };
                let is_piece = |file: FileId| {
                    holds(ItemKind::is_type)
                        || !is_whole(index, file)
                            && self.public[NEW].binary_search(&file).is_err()
                            && !holds(|kind| kind == ItemKind::Declaration)
                };
                fragments.extend(targets.iter().filter(|&&file| self.differs(NEW, file) && is_piece(file)).map(
                    |&file| {
                        let reason = format!("not compared: it changed, and is a piece of {}", index.path(header));
                        Skipped { line: None, path: index.path(file).to_string(), reason }
                    },
                ));
            }
        }
        fragments.into_iter().unique_by(|fragment| fragment.path.clone()).collect()
    }

    /// Only a header whose job is to include others promises to.
    fn lost_includes(&self, old: FileId, new: FileId) -> Option<Entry> {
        let [before, after] = self.indexes;
        let (part, _) = (before.read(old).ok()?, after.read(new).ok()?);
        let is_lost = |&file: &FileId| {
            self.public[OLD].binary_search(&file).is_ok()
                && self.twin(OLD, file).is_some_and(|twin| {
                    after.visible(new).binary_search(&twin).is_err() && !after.included(new).contains(&twin)
                })
        };
        let lost: Vec<FileId> = before.included(old).filter(is_lost).unique().collect();
        let only_includes =
            part.items().all(|item| matches!(item.get().kind, ItemKind::Macro { guard: true } | ItemKind::Condition));
        let is_umbrella = only_includes || lost.iter().any(|&file| self.is_front_of(OLD, old, file));
        let reasons = lost.iter().map(|&file| Reason::about("no longer includes", before.path(file))).collect();
        let class = if is_umbrella { Class::Breaking } else { Class::Compatible };
        (!lost.is_empty()).then(|| self.entry(class, [Some(old), Some(new)], reasons))
    }

    /// True if `front` is a `lib.h` that includes `part`, which is in the folder `lib/` beside it.
    fn is_front_of(&self, side: usize, front: FileId, part: FileId) -> bool {
        let index = self.indexes[side];
        let stem = index.path(front).rsplit_once_str(".").map(|(stem, _)| stem);
        stem.and_then(|stem| index.path(part).strip_prefix(stem)).is_some_and(|rest| rest.starts_with(b"/"))
            && index.visible(front).binary_search(&part).is_ok()
    }

    fn entry(&self, class: Class, files: [Option<FileId>; 2], reasons: Vec<Reason>) -> Entry {
        let versions = [OLD, NEW].map(|side| {
            let site = Site { path: self.indexes[side].path(files[side]?).to_string().into(), line: 1, column: 1 };
            Some(Version { site, signature: String::new() })
        });
        let entry = Entry::new(String::new(), None, class, versions);
        Entry { name: entry.site().path.to_string(), reasons, ..entry }
    }

    fn affected(&self) -> Vec<(usize, FileId)> {
        [OLD, NEW].into_iter().for_each(|side| self.indexes[side].preload(self.public[side].iter().copied()));
        let is_affected = |&(side, file): &(usize, FileId)| {
            !self.stays_public(side, file) || self.in_sight(side, file).any(|seen| self.differs(side, seen))
        };
        self.each().collect::<Vec<_>>().into_par_iter().filter(is_affected).collect()
    }

    /// A header that one side cannot read is left out of both, so that its symbols do not seem gone or new.
    fn on_both_sides(&self, files: impl Iterator<Item = (usize, FileId)>) -> [Vec<Header>; 2] {
        let mut headers: [Vec<Header>; 2] = Default::default();
        let pairs = files
            .unique()
            .map(|(side, file)| [OLD, NEW].map(|own| if own == side { Some(file) } else { self.twin(side, file) }));
        for files in pairs.unique().sorted().filter(|&files| FilePair { files }.is_comparable(self.indexes)) {
            for side in [OLD, NEW] {
                let header = |file| Header { file, is_public: self.public[side].binary_search(&file).is_ok() };
                let is_read = |header: &Header| header.is_public || is_whole(self.indexes[side], header.file);
                headers[side].extend(files[side].map(header).filter(is_read));
            }
        }
        headers
    }

    fn each(&self) -> impl Iterator<Item = (usize, FileId)> {
        [OLD, NEW].into_iter().flat_map(|side| self.public[side].iter().map(move |&file| (side, file)))
    }

    fn in_sight(&self, side: usize, file: FileId) -> impl Iterator<Item = FileId> {
        let index = self.indexes[side];
        index.visible(file).iter().copied().filter(move |&seen| seen != index.standard_library())
    }

    /// The file of the same path on the other side.
    fn twin(&self, side: usize, file: FileId) -> Option<FileId> {
        self.indexes[1 - side].find(self.indexes[side].path(file))
    }

    fn differs(&self, side: usize, file: FileId) -> bool {
        self.twin(side, file).is_none_or(|twin| self.indexes[1 - side].blob(twin) != self.indexes[side].blob(file))
    }

    fn stays_public(&self, side: usize, file: FileId) -> bool {
        self.twin(side, file).is_some_and(|twin| self.public[1 - side].binary_search(&twin).is_ok())
    }
}

/// The headers that are `named`, or else those that convention makes public. Sorted.
pub fn public_headers(index: &Index, mut named: Option<Pathspecs>, mut excluded: Option<Pathspecs>) -> Vec<FileId> {
    let mut files: Vec<FileId> = index.sources().filter(|&file| index.is_header(file)).collect();
    files.retain(|&file| !excluded.as_mut().is_some_and(|excluded| excluded.contains(index.path(file))));
    if let Some(named) = &mut named {
        files.retain(|&file| named.contains(index.path(file)));
        return files;
    }
    files.retain(|&file| is_whole(index, file));
    let is_installed = |file: &FileId| index.path(*file).starts_with(b"include/");
    if files.iter().any(is_installed) {
        files.retain(is_installed);
    } else {
        files.retain(|&file| !index.path(file).rsplit_str("/").skip(1).any(is_not_the_library));
    }
    files
}

/// False for a table or another piece that means nothing until a header includes it.
pub fn is_whole(index: &Index, file: FileId) -> bool {
    index.is_source(file) && !index.path(file).last_chunk::<4>().is_some_and(|end| end.eq_ignore_ascii_case(b".inc"))
}

fn is_not_the_library(folder: &[u8]) -> bool {
    let name = folder.to_str_lossy().to_lowercase().replace(['_', '-'], "");
    NOT_THE_LIBRARY.contains(&name.strip_suffix('s').unwrap_or(&name))
}
