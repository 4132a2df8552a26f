//! Which symbols have their uses traced, in which files, and which spots are theirs.

use std::cmp::Reverse;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::impact::{Gap, Impact, Options, Overrider};
use super::spots::{Meaning, Spot};
use crate::compare::{Change, OLD, SymbolChange};
use crate::index::{FileId, Holders, Index};
use crate::lang::Kind;
use crate::lang::qualified::last_part;
use crate::query::is_called_implicitly;
use crate::resolve::SymbolId;

/// A symbol whose uses are traced.
pub struct Subject<'c> {
    pub id: SymbolId,
    kind: Kind,
    pub word: &'c str,
    /// The old files that are known to declare it.
    homes: Vec<FileId>,
    pub reach: Reach,
    pub is_unnamed: bool,
    pub is_removed: bool,
}

/// Which files can use a symbol.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Homes,
    Includers,
    /// It links, and a declaration that the change did not touch may be anywhere.
    Anywhere,
}

pub fn subject<'c>(old: &Index, symbol: &'c SymbolChange, options: Options) -> Option<Subject<'c>> {
    let breaks = [Change::Removed, Change::Renamed, Change::Signature].into_iter().any(|change| symbol.has(change));
    let (kind, name) = (symbol.kind?, symbol.old_name.as_deref().unwrap_or(&symbol.name));
    let is_unnamed = is_called_implicitly(kind, name);
    // Nothing can name `TEST(Suite, Name)`.
    let is_nameless = name.ends_with(')') && !is_unnamed;
    if !(breaks || options.edited && symbol.has(Change::Body)) || symbol.follows_rename || symbol.local || is_nameless {
        return None;
    }
    let homes = symbol.versions(OLD).map(|version| version.file).unique().collect_vec();
    let links = (kind.is_function() || kind == Kind::Variable)
        && !symbol.versions(OLD).any(|version| version.in_class || version.is_file_local);
    let reach = match () {
        _ if links && (kind != Kind::Method || !homes.iter().any(|&home| old.is_header(home))) => Reach::Anywhere,
        _ if homes.iter().any(|&home| old.is_header(home)) => Reach::Includers,
        _ => Reach::Homes,
    };
    Some(Subject {
        id: symbol.ids[OLD]?,
        kind,
        word: last_part(name),
        homes,
        reach,
        is_unnamed,
        is_removed: symbol.has(Change::Removed),
    })
}

impl Subject<'_> {
    /// The old files to look in. Past the bound, those whose paths are nearest to its own come first.
    pub fn files(
        &self,
        old: &Index,
        holders: &Holders,
        changed: &FxHashMap<FileId, usize>,
        most: usize,
    ) -> (Vec<FileId>, Option<Gap>) {
        if self.is_unnamed {
            return (Vec::new(), Some(Gap::Unnamed));
        }
        if self.reach == Reach::Homes {
            return (self.homes.clone(), None);
        }
        let (mut files, mut others): (Vec<FileId>, Vec<FileId>) =
            holders.of(self.word).iter().partition(|file| changed.contains_key(file));
        let gap = (others.len() > most).then_some(Gap::Common { searched: most, holders: others.len() });
        let shared = |one, other| old.path(one).iter().zip(old.path(other).iter()).take_while(|(a, b)| a == b).count();
        others.sort_by_cached_key(|&file| Reverse(self.homes.iter().map(|&home| shared(home, file)).max()));
        others.truncate(most);
        // A header may lean on what its includers include.
        let may_see = |&file: &FileId| {
            self.reach == Reach::Anywhere
                || old.is_header(file)
                || self.homes.iter().any(|home| old.visible(file).binary_search(home).is_ok())
        };
        files.extend(others.into_par_iter().filter(may_see).collect::<Vec<_>>());
        (files, gap)
    }

    /// From each old spot of its word, with the new one that it still is.
    pub fn impact(&self, fates: &[(&Spot, Option<&Spot>)]) -> Impact {
        let mut impact = Impact::default();
        for (spot, now) in fates {
            let now = now.map(|now| &now.mention);
            match &spot.meaning {
                Meaning::Refers(targets) if targets[..] == [self.id] => match now {
                    Some(now) => impact.untouched.push(now.clone()),
                    None => impact.updated += 1,
                },
                Meaning::Refers(targets) if targets.contains(&self.id) => impact.unsure.extend(now.cloned()),
                Meaning::AnyMember if matches!(self.kind, Kind::Method | Kind::Field) => {
                    impact.unsure.extend(now.cloned())
                }
                _ => {}
            }
        }
        let (mut seen, mut pending) = (FxHashSet::from_iter([self.id]), vec![self.id]);
        while let Some(id) = pending.pop() {
            for (spot, now) in fates {
                if let Meaning::Overrides { method, bases } = &spot.meaning
                    && bases.contains(&id)
                    && seen.insert(*method)
                {
                    pending.push(*method);
                    impact
                        .overriders
                        .push(Overrider { mention: now.unwrap_or(spot).mention.clone(), updated: now.is_none() });
                }
            }
        }
        impact.untouched.sort_by(|one, other| one.site.cmp(&other.site));
        impact.unsure.sort_by(|one, other| one.site.cmp(&other.site));
        impact.overriders.sort_by(|one, other| one.mention.site.cmp(&other.mention.site));
        impact
    }
}
