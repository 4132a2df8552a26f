//! Which headers a change reaches, and what became of them as files.

use bstr::{BStr, ByteSlice};
use itertools::Itertools;
use rayon::prelude::*;

use super::public::{is_installed, is_whole, public_headers};
use crate::languages::cpp::preprocess::CppProgram;
use crate::languages::cpp::syntax::ItemKind;
use crate::languages::public_api::ApiOptions;
use crate::model::{
    ApiChange, ApiVersion, Class, FileId, FilePair, Name, Reason, Side, Sides, Site, Skipped,
};
use crate::snapshot::conventions::{is_in_private_folder, is_outside_library};
use crate::snapshot::{Rounds, unreadable_side};

/// The includes of so many headers are read at a time.
const BATCH: usize = 256;

pub struct Headers<'i> {
    pub programs: Sides<&'i CppProgram>,
    /// Sorted.
    public: Sides<Vec<FileId>>,
}

/// A header to read, and whether it is public or only included by one that is.
#[derive(Clone, Copy)]
pub struct Header {
    pub file: FileId,
    pub is_public: bool,
    /// It is private only by its folder, so what it adds to a public namespace reaches users.
    pub is_internal: bool,
}

/// The versions of one header that are to be read.
pub type HeaderPair = Sides<Option<Header>>;

impl<'i> Headers<'i> {
    pub fn find(programs: Sides<&'i CppProgram>, options: &ApiOptions) -> Headers<'i> {
        Headers {
            programs,
            public: programs.map(|program| {
                let mut files =
                    public_headers(program, options.headers.clone(), options.excluded.clone());
                if !options.assumes_library && options.headers.is_none() {
                    files.retain(|&file| is_installed(program, file));
                }
                files
            }),
        }
    }

    pub fn count(&self) -> usize {
        self.public.new.len()
            + self
                .public
                .old
                .iter()
                .filter(|&&file| !self.stays_public(Side::Old, file))
                .count()
    }

    pub fn are_installed(&self) -> bool {
        self.each()
            .all(|(side, file)| is_installed(self.programs[side], file))
    }

    /// The public headers that differ, and nothing else.
    pub fn changed_paths(&self) -> Vec<&BStr> {
        let changed = self.each().filter(|&(side, file)| self.differs(side, file));
        changed
            .map(|(side, file)| self.programs[side].path(file))
            .unique()
            .collect()
    }

    /// The old public headers that differ, and those in their sight that do.
    pub fn changed_in_old_sight(&self) -> impl Iterator<Item = FileId> {
        let differs = |file: &FileId| self.differs(Side::Old, *file);
        let changed = self.public.old.iter().copied().filter(differs);
        changed
            .flat_map(|file| self.in_sight(Side::Old, file))
            .unique()
            .filter(differs)
    }

    /// The public headers that differ or include what does, and all that those include.
    pub fn reached(&self) -> Vec<HeaderPair> {
        let roots = self.affected().into_iter();
        let paths =
            roots.flat_map(|(side, file)| self.in_sight(side, file).map(move |file| (side, file)));
        self.on_both_sides(paths)
    }

    /// Those public headers that a change reaches which differ themselves or have one of these
    /// paths.
    pub fn changed_or(&self, paths: &[&str]) -> Vec<HeaderPair> {
        let is_wanted = |&(side, file): &(Side, FileId)| {
            self.differs(side, file)
                || (paths
                    .iter()
                    .any(|path| self.programs[side].path(file) == path)
                    && self
                        .in_sight(side, file)
                        .any(|seen| self.differs(side, seen)))
        };
        self.on_both_sides(self.each().filter(is_wanted))
    }

    /// True if code that included the old header, and still does, sees the new one. The loss of a
    /// whole header is an entry of its own.
    pub fn still_offers(&self, old: FileId, new: FileId) -> bool {
        let program = self.programs.new;
        self.twin(Side::Old, old).is_none_or(|header| {
            header == new
                || program.includes.sees(header, new)
                || self.is_front_of(Side::New, new, header)
        })
    }

    /// The headers that came, went, or no longer include another.
    pub fn entries(&self, pairs: &[FilePair]) -> Vec<ApiChange> {
        let mut entries = Vec::new();
        for (side, file) in self
            .each()
            .filter(|&(side, file)| self.twin(side, file).is_none())
        {
            let partner = pairs
                .iter()
                .find(|pair| pair[side] == Some(file))
                .and_then(|pair| pair[side.other()]);
            let (class, alone, renamed) = match side {
                Side::Old => (Class::Breaking, "removed", "renamed to"),
                Side::New => (Class::Added, "added", "renamed from"),
            };
            let reason = partner.map_or(Reason::new(alone), |other| {
                Reason::about(renamed, self.programs[side.other()].path(other))
            });
            entries.push(self.entry(class, Sides::only(side, file), vec![reason]));
        }
        let edited = self
            .public
            .old
            .iter()
            .filter(|&&file| self.differs(Side::Old, file));
        entries
            .extend(edited.filter_map(|&old| self.lost_includes(old, self.twin(Side::Old, old)?)));
        entries
    }

    /// The public headers that differ and cannot be read.
    pub fn unread(&self) -> Vec<Skipped> {
        let changed = self.each().filter(|&(side, file)| self.differs(side, file));
        changed
            .filter_map(|(side, file)| self.programs[side].unreadable(file))
            .collect()
    }

    /// The files that differ and reach users only as a piece of a public header, unless they are tables
    /// that could be read.
    pub fn fragments(&self) -> Vec<Skipped> {
        let program = self.programs.new;
        let mut fragments = Vec::new();
        for &header in &self.public.new {
            let Some(part) = program.files.read(header) else {
                continue;
            };
            for (include, targets) in program.includes.of(header) {
                let holds = |kind: fn(ItemKind) -> bool| {
                    part.items()
                        .any(|item| kind(item.get().kind) && item.get().span.contains(include.at))
                };
                let mut tables = program.macros.inclusions(header).iter();
                if tables
                    .any(|table| table.host.at == include.at && !program.macros.has_gaps(table))
                {
                    continue;
                }
                let is_piece = |file: FileId| {
                    holds(ItemKind::is_type)
                        || (!is_whole(program, file)
                            && self.public.new.binary_search(&file).is_err()
                            && !holds(|kind| kind == ItemKind::Declaration))
                };
                fragments.extend(
                    targets
                        .iter()
                        .filter(|&&file| self.differs(Side::New, file) && is_piece(file))
                        .map(|&file| {
                            let reason = format!(
                                "not compared: it changed, and is a piece of {}",
                                program.path(header)
                            );
                            Skipped {
                                line: None,
                                path: program.path(file).to_string(),
                                reason,
                            }
                        }),
                );
            }
        }
        fragments
            .into_iter()
            .unique_by(|fragment| fragment.path.clone())
            .collect()
    }

    /// Only a header whose job is to include others promises to.
    fn lost_includes(&self, old: FileId, new: FileId) -> Option<ApiChange> {
        let Sides {
            old: before,
            new: after,
        } = self.programs;
        let is_lost = |&file: &FileId| {
            self.public.old.binary_search(&file).is_ok()
                && self.twin(Side::Old, file).is_some_and(|twin| {
                    after.includes.visible(new).binary_search(&twin).is_err()
                        && !after.includes.included(new).contains(&twin)
                })
        };
        let lost: Vec<FileId> = before
            .includes
            .included(old)
            .filter(is_lost)
            .unique()
            .collect();
        if lost.is_empty() {
            return None;
        }
        let (part, _) = (before.files.read(old)?, after.files.read(new)?);
        let only_includes = part.items().all(|item| {
            matches!(
                item.get().kind,
                ItemKind::Macro { guard: true } | ItemKind::Condition
            )
        });
        let is_umbrella = only_includes
            || lost
                .iter()
                .any(|&file| self.is_front_of(Side::Old, old, file));
        let reasons = lost
            .iter()
            .map(|&file| Reason::about("no longer includes", before.path(file)))
            .collect();
        let class = if is_umbrella {
            Class::Breaking
        } else {
            Class::Compatible
        };
        Some(self.entry(class, Sides::new(Some(old), Some(new)), reasons))
    }

    /// True if `front` is a `lib.h` that includes `part`, which is in the folder `lib/` beside it.
    fn is_front_of(&self, side: Side, front: FileId, part: FileId) -> bool {
        let program = self.programs[side];
        let stem = program
            .path(front)
            .rsplit_once_str(".")
            .map(|(stem, _)| stem);
        stem.and_then(|stem| program.path(part).strip_prefix(stem))
            .is_some_and(|rest| rest.starts_with(b"/"))
            && program.includes.sees(front, part)
    }

    fn entry(&self, class: Class, files: Sides<Option<FileId>>, reasons: Vec<Reason>) -> ApiChange {
        let versions = Sides::from_fn(|side| {
            let site = Site {
                path: self.programs[side].path(files[side]?).to_string().into(),
                line: 1,
                column: 1,
            };
            Some(ApiVersion {
                site,
                signature: Default::default(),
            })
        });
        let name = Name::plain(&versions.latest().site.path);
        ApiChange {
            reasons,
            ..ApiChange::new(name, None, class, versions)
        }
    }

    fn affected(&self) -> Vec<(Side, FileId)> {
        for side in Side::BOTH {
            let mut rounds = Rounds::of(self.programs[side], self.public[side].len());
            for batch in self.public[side].chunks(BATCH) {
                rounds.current().includes.preload(batch);
            }
        }
        let is_affected = |&(side, file): &(Side, FileId)| {
            !self.stays_public(side, file)
                || self
                    .in_sight(side, file)
                    .any(|seen| self.differs(side, seen))
        };
        self.each()
            .collect::<Vec<_>>()
            .into_par_iter()
            .filter(is_affected)
            .collect()
    }

    /// A header that one side cannot read is left out of both, so that its symbols do not seem gone
    /// or new.
    fn on_both_sides(&self, files: impl Iterator<Item = (Side, FileId)>) -> Vec<HeaderPair> {
        let pairs = files.unique().map(|(side, file)| {
            let mut pair = FilePair::only(side, file);
            pair[side.other()] = self.twin(side, file);
            pair
        });
        let snapshots = self.programs.map(|program| &**program);
        pairs
            .unique()
            .sorted()
            .filter(|&pair| unreadable_side(snapshots, pair).is_none())
            .map(|pair| Sides::from_fn(|side| self.header(side, pair[side]?)))
            .filter(|pair| pair.iter().any(Option::is_some))
            .collect()
    }

    /// `None` for a piece that is not read by itself.
    fn header(&self, side: Side, file: FileId) -> Option<Header> {
        let (program, path) = (self.programs[side], self.programs[side].path(file));
        let is_public = self.public[side].binary_search(&file).is_ok();
        (is_public || is_whole(program, file)).then(|| Header {
            file,
            is_public,
            is_internal: is_in_private_folder(path) && !is_outside_library(path),
        })
    }

    fn each(&self) -> impl Iterator<Item = (Side, FileId)> {
        Side::BOTH
            .into_iter()
            .flat_map(|side| self.public[side].iter().map(move |&file| (side, file)))
    }

    fn in_sight(&self, side: Side, file: FileId) -> impl Iterator<Item = FileId> {
        let program = self.programs[side];
        program
            .includes
            .visible(file)
            .iter()
            .copied()
            .chain(program.includes.included(file))
            .filter(move |&seen| seen != program.files.standard_library())
    }

    /// The file of the same path on the other side.
    fn twin(&self, side: Side, file: FileId) -> Option<FileId> {
        self.programs[side.other()].find(self.programs[side].path(file))
    }

    fn differs(&self, side: Side, file: FileId) -> bool {
        self.twin(side, file).is_none_or(|twin| {
            self.programs[side.other()].blob(twin) != self.programs[side].blob(file)
        })
    }

    fn stays_public(&self, side: Side, file: FileId) -> bool {
        self.twin(side, file)
            .is_some_and(|twin| self.public[side.other()].binary_search(&twin).is_ok())
    }
}
