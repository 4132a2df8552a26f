//! Which symbols have their uses traced, in which files, and which uses are theirs.

use std::cmp::Reverse;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::uses::{Meaning, Sought, Spelling, Use};
use super::{Gap, Impact, Options, Overrider};
use crate::languages::Codebase;
use crate::model::{
    ChangeKind, FileId, Form, Kind, Side, Sides, SymbolChange, SymbolId, Uses, is_called_implicitly,
};
use crate::snapshot::FilesByWord;

/// A symbol whose uses are traced.
pub struct Subject<'c> {
    pub id: SymbolId,
    pub kind: Kind,
    pub sought: Sought<'c>,
    /// The old files that are known to declare it.
    homes: Vec<FileId>,
    pub visibility: Visibility,
    pub is_removed: bool,
    /// Its id now, if only the scope around it is another.
    pub rehomed_as: Option<SymbolId>,
    affected: Uses,
}

/// Which files can use a symbol.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Visibility {
    /// Those that declare it, and the tables that they import.
    Homes,
    Includers,
    /// It links, and a declaration that the change did not touch may be anywhere.
    Anywhere,
}

pub fn subject<'c>(
    old: &Codebase,
    symbol: &'c SymbolChange,
    options: Options,
) -> Option<Subject<'c>> {
    let (kind, name) = (symbol.kind?, symbol.former_name());
    let spelling = match kind {
        Kind::Constructor => Spelling::ByClass,
        _ if is_called_implicitly(kind, name) => Spelling::Unnamed,
        _ => Spelling::Named,
    };
    // Nothing can name `TEST(Suite, Name)`.
    let is_nameless = name.form() == Form::MadeByMacro;
    let is_traced_for_body = options.edited && symbol.has(ChangeKind::Body);
    if !(symbol.may_break_users() || is_traced_for_body)
        || symbol.follows_rename
        || symbol.local
        || is_nameless
    {
        return None;
    }
    let homes = symbol
        .versions(Side::Old)
        .map(|version| version.file)
        .unique()
        .collect_vec();
    let links = (kind.is_function() || kind == Kind::Variable)
        && !symbol
            .versions(Side::Old)
            .any(|version| version.in_class || version.is_file_local);
    let is_in_header = homes.iter().any(|&home| old.is_header(home));
    let visibility =
        if links && (kind != Kind::Method || !is_in_header) && spelling == Spelling::Named {
            Visibility::Anywhere
        } else if is_in_header {
            Visibility::Includers
        } else {
            Visibility::Homes
        };
    Some(Subject {
        id: symbol.ids.old?,
        kind,
        sought: Sought {
            word: name.word(),
            spelling,
        },
        homes,
        visibility,
        is_removed: symbol.has(ChangeKind::Removed),
        rehomed_as: symbol.ids.new.filter(|_| {
            symbol.has(ChangeKind::Renamed)
                && symbol.name.word() == name.word()
                && by_signature(old, symbol, kind).is_empty()
        }),
        affected: if symbol.is_gone() || is_traced_for_body {
            Uses::all()
        } else {
            by_signature(old, symbol, kind)
        },
    })
}

/// The uses that a symbol's new signature may affect.
fn by_signature(old: &Codebase, symbol: &SymbolChange, kind: Kind) -> Uses {
    let heads = symbol
        .changed_sites()
        .filter_map(|pair| pair.versions.both());
    let differing =
        heads.filter(|Sides { old, new }| old.wording.signature != new.wording.signature);
    let each = differing.map(|versions| {
        let language = old.language(versions.old.file);
        language.affected_uses(kind, versions.map(|version| &**version))
    });
    // A declaration may have become a definition with another head.
    let otherwise = if symbol.has(ChangeKind::Signature) {
        Uses::all()
    } else {
        Uses::empty()
    };
    each.reduce(Uses::union).unwrap_or(otherwise)
}

impl Subject<'_> {
    /// What its own files import. A table among these may name it.
    pub fn imported(&self, old: &Codebase) -> impl Iterator<Item = FileId> {
        self.homes.iter().flat_map(|&home| old.imported(home))
    }

    /// The old files to look in, if only its own files can see it.
    pub fn near_files(&self, old: &Codebase, holders: &FilesByWord) -> Vec<FileId> {
        let holds = |file: &FileId| holders.of(self.sought.word).contains(file);
        let tables = self.imported(old).filter(holds);
        self.homes.iter().copied().chain(tables).collect()
    }

    /// The old files to look in otherwise. Past the bound, those whose paths are nearest to its own
    /// come first.
    pub fn far_files(
        &self,
        old: &Codebase,
        holders: &[FileId],
        changed: &FxHashMap<FileId, usize>,
        most: usize,
    ) -> (Vec<FileId>, Option<Gap>) {
        let (mut files, mut others): (Vec<FileId>, Vec<FileId>) =
            holders.iter().partition(|file| changed.contains_key(file));
        let gap = (others.len() > most).then_some(Gap::Common {
            searched: most,
            holders: others.len(),
        });
        let shared = |one, other| {
            old.path(one)
                .iter()
                .zip(old.path(other).iter())
                .take_while(|(a, b)| a == b)
                .count()
        };
        others.sort_by_cached_key(|&file| {
            Reverse(self.homes.iter().map(|&home| shared(home, file)).max())
        });
        others.truncate(most);
        // A header may lean on what its includers include.
        let may_see = |&file: &FileId| {
            self.visibility == Visibility::Anywhere
                || old.is_header(file)
                || self
                    .homes
                    .iter()
                    .any(|&home| old.program(file).sees(file, home))
        };
        files.extend(others.into_par_iter().filter(may_see).collect::<Vec<_>>());
        (files, gap)
    }

    /// From each old use of its word, with the new one that it still is.
    pub fn impact(&self, fates: &[(&Use, Option<&Use>)]) -> Impact {
        let mut impact = Impact {
            is_harmless: self.affected.is_empty(),
            ..Impact::default()
        };
        for (used, now) in fates {
            let is_sure = match &used.meaning {
                Meaning::Refers(targets) if targets.contains(&self.id) => used.is_sure,
                Meaning::AnyMember if matches!(self.kind, Kind::Method | Kind::Field) => false,
                _ => continue,
            };
            let Some(now) = now else {
                impact.updated += usize::from(is_sure);
                continue;
            };
            let is_affected = self.affected.intersects(used.manner)
                || (self.affected.contains(Uses::ELSEWHERE) && !self.homes.contains(&used.file));
            match (is_sure, is_affected) {
                (true, true) => impact.untouched.push(now.mention.clone()),
                (true, false) => impact.unaffected.push(now.mention.clone()),
                (false, true) => impact.unsure.push(now.mention.clone()),
                (false, false) => {}
            }
        }
        let (mut seen, mut pending) = (FxHashSet::from_iter([self.id]), vec![self.id]);
        while let Some(id) = pending.pop() {
            for (used, now) in fates {
                if let Meaning::Overrides { method, bases } = &used.meaning
                    && bases.contains(&id)
                    && seen.insert(*method)
                {
                    pending.push(*method);
                    impact.overriders.push(Overrider {
                        mention: now.unwrap_or(used).mention.clone(),
                        updated: now.is_none(),
                        is_affected: self.affected.contains(Uses::OVERRIDE),
                    });
                }
            }
        }
        impact
            .untouched
            .sort_by(|one, other| one.site.cmp(&other.site));
        impact
            .unsure
            .sort_by(|one, other| one.site.cmp(&other.site));
        impact
            .overriders
            .sort_by(|one, other| one.mention.site.cmp(&other.mention.site));
        impact
    }
}
