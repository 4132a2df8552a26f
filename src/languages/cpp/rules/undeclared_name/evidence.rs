//! Weighs whether a name that the snapshot lacks is a mistake, or comes from somewhere else.

use std::sync::Arc;

use itertools::Itertools;

use super::absence::{self, Absence, Lack};
use super::dossier::{self, Home};
use super::hiding::{is_macro_argument_in, may_be_hidden};
use crate::languages::cpp::preprocess::{CppProgram, for_different_systems};
use crate::languages::cpp::rules::outside::{
    Headers, Openness, Supply, is_named_by_build, is_system_header, is_system_prefix,
};
use crate::languages::cpp::rules::suppliers::is_missed_by_includer;
use crate::languages::cpp::rules::{context, visit};
use crate::languages::cpp::syntax::{Include, ItemKind, is_macro_shaped};
use crate::languages::program::Program;
use crate::languages::rules::Change;
use crate::model::{FileId, Kind, Side, Site, Words};
use crate::snapshot::conventions::is_outside_library;

/// A new file that lacks more names than this is a piece of something, and not compiled alone.
const MOST_MISSING_NAMES: usize = 20;
/// So is a file that was committed with more than this many lacking.
const MOST_MISSED_BEFORE: usize = 2;

/// So many names in a file's sight make a prefix the project's own.
const NAMES_PER_PREFIX: usize = 8;

pub struct Verdict {
    pub doubt: Option<&'static str>,
    /// A declaration that is out of sight.
    pub home: Option<Site>,
}

struct Inquiry<'i> {
    change: &'i Change<'i>,
    program: &'i CppProgram,
    absence: &'i Absence,
    word: &'i str,
}

/// `None` if something out of sight is likely to supply the name.
pub fn weigh(change: &Change, absence: &Absence) -> Option<Verdict> {
    let inquiry = Inquiry {
        change,
        program: change.new.downcast(),
        absence,
        word: absence.name.word(),
    };
    let certain = || Verdict {
        doubt: None,
        home: None,
    };
    let verdict = match absence.lack {
        Lack::Label => return Some(certain()),
        Lack::Member if inquiry.may_be_macro() => return None,
        Lack::Member => {
            return Some(Verdict {
                doubt: absence.is_late.then_some(context::UNINSTANTIATED),
                home: None,
            });
        }
        Lack::Definition if inquiry.was_absent() => return None,
        Lack::Definition => return inquiry.incomplete_class(),
        Lack::Include(_) | Lack::Global if inquiry.is_lost_local() => return Some(certain()),
        Lack::Include(supply) => inquiry.system_name(supply)?,
        Lack::Later => inquiry.is_only_declared_later().then(certain)?,
        Lack::InNamespace | Lack::Global => inquiry.project_name()?,
    };
    (!inquiry.may_be_lent_by_source() && !may_be_hidden(inquiry.program, absence))
        .then_some(verdict)
}

impl Inquiry<'_> {
    fn may_be_generated(&self) -> bool {
        self.absence
            .headers
            .may_be_generated(self.program, self.absence.openness)
    }

    /// A header that we cannot see may rename a member, and so may the build.
    fn may_be_macro(&self) -> bool {
        is_macro_shaped(self.word.as_bytes())
            && (self.absence.headers.has_hidden_code || is_named_by_build(self.program, self.word))
    }

    fn is_only_declared_later(&self) -> bool {
        let file = self.absence.file;
        let is_only_home = || self.homes().iter().all(|home| home.file == file);
        !self.may_be_generated()
            && self.absence.openness < Openness::Open
            && (!self.program.is_header(file) || is_only_home())
    }

    fn incomplete_class(&self) -> Option<Verdict> {
        let class = self.absence.name.owner().rsplit("::").next()?;
        let homes = dossier::homes(self.change, class);
        let defines = |home: &&Home| {
            self.program
                .files
                .items(home.file)
                .any(|item| item.get().kind == ItemKind::Record && item.get().name == class)
        };
        let home = homes
            .iter()
            .filter(|home| !home.is_conditional)
            .find(defines)?;
        let is_sure = self.absence.openness < Openness::Open
            && !self.may_be_generated()
            && !self.is_included_by_source();
        is_sure.then(|| Verdict {
            doubt: None,
            home: Some(home.site.clone()),
        })
    }

    fn system_name(&self, supply: Supply) -> Option<Verdict> {
        let Absence {
            file,
            openness,
            name,
            ..
        } = self.absence;
        // A file that includes nothing, and any header, may lean on what its includer brings.
        if matches!(openness, Openness::Open) || self.may_be_generated() {
            return None;
        }
        let old = self.change.old_version(*file);

        let had_it = old.is_some_and(|old| {
            let before: &CppProgram = self.change.old.downcast();
            before.includes.of(old).next().is_some()
                && Headers::of(before, old).supply(name) == Some(Supply::Yes)
        });
        let doubt = if supply == Supply::ByChance {
            Some("LLVM's standard library brings it in by way of other headers, but GNU's does not")
        } else if had_it
            || (*openness != Openness::Sealed
                && !self.program.is_header(*file)
                && self.is_self_contained())
        {
            None
        } else if self.program.is_header(*file) && self.program.includes.of(*file).next().is_none()
        {
            return None;
        } else {
            Some(
                "another system's headers, the build, or a file that includes this one may bring it in",
            )
        };
        Some(Verdict { doubt, home: None })
    }

    fn project_name(&self) -> Option<Verdict> {
        let Absence { file, openness, .. } = *self.absence;
        let is_shouted = is_macro_shaped(self.word.as_bytes());
        let may_be_generated = self.may_be_generated();
        let is_own = !may_be_generated && (self.is_in_own_namespace() || self.has_own_prefix());
        if (openness == Openness::Open && !is_own && !self.has_lost_header()) || self.was_absent() {
            return None;
        }

        if self.leans_on_includer() {
            return None;
        }

        let homes = self.homes();
        let is_here = |home: &&Home| {
            home.name.ends_with(&*self.absence.name)
                && !for_different_systems(self.program.path(file), self.program.path(home.file))
        };
        let home = homes
            .iter()
            .filter(is_here)
            .min_by_key(|home| (home.is_conditional, !self.program.is_header(home.file)));
        if self.may_be_seen(&homes)
            || self.may_be_lent(&homes)
            || (is_shouted && self.absence.headers.has_hidden_code && home.is_none())
        {
            return None;
        }
        let has_own_home = home.is_some_and(|home| {
            !home.is_conditional && !is_outside_library(self.program.path(home.file))
        });
        let is_certain =
            is_own || (has_own_home && !may_be_generated) || self.has_no_other_source();
        if (!is_certain && openness > Openness::Known)
            || self.is_a_piece()
            || is_named_by_build(self.program, self.word)
        {
            return None;
        }
        let doubt = (!is_certain)
            .then_some("the build's flags, or another system's headers, may supply it");
        Some(Verdict {
            doubt,
            home: home.map(|home| home.site.clone()),
        })
    }

    /// What is in sight and was not found is under another `#if`, or in a namespace that we misread.
    fn may_be_seen(&self, homes: &[Home]) -> bool {
        homes.iter().any(|home| {
            self.program.sees(self.absence.file, home.file)
                && (home.name == *self.absence.name
                    || (home.is_function && self.absence.lack == Lack::Global))
        })
    }

    /// True if whoever includes the file, or instantiates the template, may see a declaration.
    fn may_be_lent(&self, homes: &[Home]) -> bool {
        let (file, homes) = (
            self.absence.file,
            homes.iter().map(|home| home.file).collect_vec(),
        );
        !homes.is_empty()
            && (self.absence.is_late
                || (self.program.is_header(file)
                    && !is_missed_by_includer(self.program, file, &homes)))
    }

    /// True if neither the build nor a header outside the snapshot is likely to supply the name.
    fn has_no_other_source(&self) -> bool {
        let (file, is_shouted) = (self.absence.file, is_macro_shaped(self.word.as_bytes()));
        match self.absence.openness {
            Openness::Sealed => {
                let stands_alone = !self.program.is_header(file)
                    || self.program.includes.of(file).next().is_some();
                !is_shouted && (stands_alone || self.is_self_contained())
            }
            Openness::Known => {
                self.is_self_contained() || (!is_shouted && self.word.contains(char::is_uppercase))
            }
            Openness::Ajar => {
                let may_be_theirs = self.has_prefix_of_unknown_header()
                    || (is_shouted && self.is_named_by_unknown_header("config"));
                !self.may_be_generated() && !may_be_theirs && self.is_self_contained()
            }
            Openness::Open => false,
        }
    }

    /// True for a variable that no library would export: the file has a local of that name, or it
    /// is a plain word that new code assigns to.
    fn is_lost_local(&self) -> bool {
        let old = self.change.old_version(self.absence.file);
        let is_new = || {
            old.is_some_and(|old| {
                self.change
                    .old
                    .items_with(old, &Words::new([self.word]))
                    .is_empty()
            })
        };
        let is_plain = !self.word.trim_end_matches('_').contains('_')
            && !self.word.starts_with("yy")
            && self.absence.lack == Lack::Global;
        self.absence.is_value
            && !is_macro_shaped(self.word.as_bytes())
            && ((self.absence.is_assigned && is_plain && is_new()) || self.was_variable(old))
    }

    /// True for a source file that includes nothing and always lacked names. That is quicker to
    /// see than who includes it.
    fn leans_on_includer(&self) -> bool {
        let file = self.absence.file;
        let lacks_many = |earlier: Arc<[Absence]>| earlier.len() > MOST_MISSED_BEFORE;
        !self.program.is_header(file)
            && self.program.includes.of(file).next().is_none()
            && self.unexplained_before().is_some_and(lacks_many)
    }

    /// True if the file lacked the name before the change. That spares a search of the snapshot.
    fn was_absent(&self) -> bool {
        self.change
            .old_version(self.absence.file)
            .is_some_and(|old| {
                let earlier = visit::uses(
                    self.change.old.downcast(),
                    old,
                    &[self.word.into()],
                    absence::of,
                );
                earlier.iter().any(|other| other.name == self.absence.name)
            })
    }

    /// True if the file no longer sees a header of the snapshot that it did.
    fn has_lost_header(&self) -> bool {
        let Some(old) = self.change.old_version(self.absence.file) else {
            return false;
        };
        let seen = self
            .change
            .old
            .downcast::<CppProgram>()
            .includes
            .visible(old)
            .iter();
        seen.filter_map(|&seen| self.change.new_version(seen))
            .any(|header| !self.program.sees(self.absence.file, header))
    }

    /// True if the file, on either side, has a local or a parameter of that name, which no library
    /// would export.
    fn was_variable(&self, old: Option<FileId>) -> bool {
        let declares = |program: &dyn Program, file: FileId| {
            let items = program.items_with(file, &Words::new([self.word]));
            let mut items = items
                .into_iter()
                .filter_map(|id| program.downcast::<CppProgram>().files.item(file, id));
            items.any(|item| {
                let body = item.part.facts.body(item.id);
                let mut decls = body.as_ref().unwrap_or(item.outline()).decls.iter();
                item.get().kind == ItemKind::Declaration
                    && decls.any(|decl| {
                        decl.name == self.word
                            && decl.local
                            && matches!(decl.kind, Kind::Variable | Kind::Parameter)
                    })
            })
        };
        let is_in_function =
            self.program.files.items(self.absence.file).any(|item| {
                item.get().span == self.absence.neighbours.1 && item.get().body.is_some()
            });
        let may_be_global = || {
            self.absence.headers.has_hidden_code
                || self.may_be_generated()
                || (self.program.is_header(self.absence.file) && !self.homes().is_empty())
        };
        is_in_function
            && (old.is_some() || !may_be_global())
            && (old.is_some_and(|old| declares(self.change.old, old))
                || declares(self.change.new, self.absence.file))
    }

    fn is_in_own_namespace(&self) -> bool {
        let outermost = self.absence.name.parts()[0].to_lowercase();
        self.absence.lack == Lack::InNamespace
            && !self.is_named_by_unknown_header(&outermost)
            && !self.absence.headers.has_hidden_code
            && (self.absence.openness < Openness::Open || self.absence.name.owners().len() > 1)
    }

    fn is_named_by_unknown_header(&self, stem: &str) -> bool {
        self.absence
            .headers
            .unknown
            .iter()
            .any(|(include, _)| include.path.to_lowercase().contains(stem))
    }

    /// True for `SSL_read` with `<openssl/ssl.h>` in sight.
    fn has_prefix_of_unknown_header(&self) -> bool {
        let header = |(stem, _): (&str, &str)| format!("{}.h", stem.to_lowercase());
        let header = self.word.split_once('_').map(header);
        header.is_some_and(|header| self.is_named_by_unknown_header(&header))
    }

    /// True if many names in sight start as this one does, and no outside name did.
    fn has_own_prefix(&self) -> bool {
        let Some((stem, _)) = self
            .word
            .split_once('_')
            .filter(|(stem, rest)| stem.len() > 1 && !rest.is_empty())
        else {
            return false;
        };
        let prefix = format!("{stem}_");
        let has_it = |other: &Absence| other.name.starts_with(&prefix);
        !is_system_prefix(&prefix)
            && !self.is_named_by_unknown_header(&stem.to_lowercase())
            && dossier::names_with_prefix(self.change, self.absence.file, &prefix)
                >= NAMES_PER_PREFIX
            && !self
                .unexplained_before()
                .is_some_and(|earlier| earlier.iter().any(has_it))
    }

    /// True if what every build compiled of the file needed no unknown name, and it has gained no
    /// unknown header.
    fn is_self_contained(&self) -> bool {
        let Some(old) = self.change.old_version(self.absence.file) else {
            return false;
        };
        let (before, file): (&CppProgram, _) = (self.change.old.downcast(), self.absence.file);
        let was_there = |path: &str| {
            before
                .includes
                .of(old)
                .any(|(include, _)| include.path == path)
        };
        let is_known = |(include, _): &(Include, bool)| {
            is_system_header(&include.path) || was_there(&include.path)
        };
        let is_harmless = |other: &Absence| {
            other.openness == Openness::Open
                || (is_macro_shaped(other.name.as_bytes())
                    && !is_macro_shaped(self.word.as_bytes()))
                || before
                    .files
                    .read(old)
                    .is_some_and(|part| is_macro_argument_in(before, part, &other.name))
        };
        self.program.includes.unanswered(file).all(is_known)
            && dossier::unexplained(self.change, Side::Old, old)
                .iter()
                .all(is_harmless)
    }

    /// `None` if the file is new.
    fn unexplained_before(&self) -> Option<Arc<[Absence]>> {
        let old = self.change.old_version(self.absence.file)?;
        Some(dossier::unexplained(self.change, Side::Old, old))
    }

    fn homes(&self) -> Arc<[Home]> {
        dossier::homes(self.change, self.word)
    }

    /// True for a file that a generator or another file completes: it lacks many of the project's
    /// names, or lacked some before the change.
    fn is_a_piece(&self) -> bool {
        let is_own = |other: &&Absence| {
            !dossier::homes(self.change, &other.name).is_empty()
                && other.openness == self.absence.openness
        };
        let (lacking, most) = match self.unexplained_before() {
            Some(earlier) => (earlier, MOST_MISSED_BEFORE),
            None => (
                dossier::unexplained(self.change, Side::New, self.absence.file),
                MOST_MISSING_NAMES,
            ),
        };
        lacking.len() > most && lacking.iter().filter(is_own).nth(most).is_some()
    }

    fn may_be_lent_by_source(&self) -> bool {
        let is_nowhere = || self.has_own_prefix() && self.homes().is_empty();
        // An amalgamation includes files that are also compiled alone.
        self.is_included_by_source() && !is_nowhere() && !self.is_self_contained()
    }

    /// A source file that another includes gets names from that one.
    fn is_included_by_source(&self) -> bool {
        !self.program.is_header(self.absence.file)
            && !self
                .program
                .includes
                .includers(self.absence.file)
                .is_empty()
    }
}
