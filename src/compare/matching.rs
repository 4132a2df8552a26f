//! Decides which old symbol is which new one, in passes from the surest down.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::entries::{Declared, Entry};
use super::likeness::Sketch;
use super::{FilePair, NEW, OLD, renames};
use crate::index::{FileId, Index};
use crate::lang::qualified::last_part;
use crate::lang::{Interned, Kind};
use crate::resolve::{SymbolId, with_resolver};

/// Each round applies the renames of the last, so this is the longest chain that is followed.
const MAX_ROUNDS: usize = 6;

/// The changed sites of one symbol on one side.
pub struct Group<'e> {
    pub sites: Vec<(&'e Entry, &'e Declared)>,
    pub partner: Option<usize>,
    /// The other side has the symbol too, at sites that did not change.
    pub lives_on: bool,
}

impl<'e> Group<'e> {
    /// Its definition if that changed, or else a declaration.
    pub fn main(&self) -> &'e Declared {
        self.sites[0].1
    }

    pub fn entry(&self) -> &'e Entry {
        self.sites[0].0
    }

    pub fn is_single(&self) -> bool {
        self.partner.is_none() && !self.lives_on
    }

    /// The qualified name of what it is a member of.
    pub fn parent(&self) -> &'e str {
        let main = self.main();
        main.symbol.name.strip_suffix(main.word.as_str()).unwrap_or_default().trim_end_matches(':')
    }

    /// The files that held a second, third or later copy of a definition that is now in one new place.
    pub fn merged_into(&self, new: &Group) -> Vec<usize> {
        let is_copy = |site: &Declared| {
            new.sites.iter().any(|(entry, other)| {
                other.is_definition && !self.is_in(entry.pair) && site.wording.tokens().eq(other.wording.tokens())
            })
        };
        let arrivals = new.sites.iter().filter(|(entry, site)| site.is_definition && !self.is_in(entry.pair)).count();
        let copies =
            self.sites.iter().filter(|(entry, site)| site.is_definition && !new.is_in(entry.pair) && is_copy(site));
        copies.skip(arrivals).map(|(entry, _)| entry.pair).collect()
    }

    fn is_in(&self, pair: usize) -> bool {
        self.sites.iter().any(|(entry, _)| entry.pair == pair)
    }

    pub fn shares_file_with(&self, other: &Group) -> bool {
        self.sites.iter().any(|(own, _)| other.is_in(own.pair))
    }
}

pub struct Matched<'e> {
    pub groups: [Vec<Group<'e>>; 2],
    /// The new qualified name of each renamed symbol, by its old one.
    pub new_names: FxHashMap<&'e str, &'e str>,
    /// The last parts of the old and new name of each renamed symbol.
    pub renamed_words: FxHashSet<(Interned, Interned)>,
    /// One new word for each old word of `renamed_words`.
    pub new_words: FxHashMap<Interned, Interned>,
}

pub fn match_symbols<'e>(indexes: [&Index; 2], files: &[&FilePair], entries: &'e [Vec<Entry>; 2]) -> Matched<'e> {
    let mut matched = Matched {
        groups: [OLD, NEW].map(|side| group(&entries[side])),
        new_names: FxHashMap::default(),
        renamed_words: FxHashSet::default(),
        new_words: FxHashMap::default(),
    };
    matched.same_id();
    matched.same_name();
    for side in [OLD, NEW] {
        matched.find_survivors(side, indexes, files);
    }
    for _ in 0..MAX_ROUNDS {
        if !renames::find(&mut matched, entries) {
            break;
        }
        matched.same_name();
    }
    matched
}

fn group(entries: &[Entry]) -> Vec<Group<'_>> {
    let mut groups: Vec<Group> = Vec::new();
    let mut places: FxHashMap<SymbolId, usize> = FxHashMap::default();
    for (entry, declared) in entries.iter().filter_map(|entry| Some((entry, entry.declared.as_ref()?))) {
        let place = *places.entry(declared.symbol.id).or_insert(groups.len());
        if place == groups.len() {
            groups.push(Group { sites: Vec::new(), partner: None, lives_on: false });
        }
        groups[place].sites.push((entry, declared));
    }
    groups.iter_mut().for_each(|group| group.sites.sort_by_key(|(_, declared)| !declared.is_definition));
    groups
}

impl<'e> Matched<'e> {
    pub fn singles(&self, side: usize) -> impl Iterator<Item = (usize, &Group<'e>)> {
        self.groups[side].iter().enumerate().filter(|(_, group)| group.is_single())
    }

    pub fn pairs(&self) -> impl Iterator<Item = [&Group<'e>; 2]> {
        self.groups[OLD].iter().filter_map(|old| Some([old, &self.groups[NEW][old.partner?]]))
    }

    /// What an old qualified name is now, given the renames so far.
    pub fn name_now(&self, name: &str) -> String {
        let ends = std::iter::once(name.len()).chain(name.rmatch_indices("::").map(|(end, _)| end));
        let renamed = ends
            .filter(|_| !self.new_names.is_empty())
            .find_map(|end| Some((self.new_names.get(&name[..end])?, &name[end..])));
        renamed.map_or_else(|| name.to_owned(), |(new, rest)| [new, rest].concat())
    }

    /// The name that an old symbol would have now if only the classes around it were renamed.
    pub fn expected_name(&self, old: &Group) -> String {
        let (parent, main) = (self.name_now(old.parent()), old.main());
        let class = last_part(&parent);
        match main.symbol.kind {
            Kind::Constructor => format!("{parent}::{class}"),
            Kind::Destructor => format!("{parent}::~{class}"),
            _ => crate::index::join(&parent, &main.word),
        }
    }

    /// A symbol's tokens with renamed words replaced and its own name left blank.
    pub fn sketch(&self, side: usize, group: &Group) -> Sketch {
        let main = group.main();
        let now = |token: Interned| {
            if token == main.word {
                Interned::default()
            } else {
                self.new_words.get(&token).filter(|_| side == OLD).copied().unwrap_or(token)
            }
        };
        Sketch::of(main.wording.tokens().map(now))
    }

    /// Joins the best-scored pairs of symbols that are still single. True if it joined any.
    pub fn join_best(&mut self, mut scored: Vec<(f32, [usize; 2])>) -> bool {
        scored.sort_by(|one, other| other.0.total_cmp(&one.0).then(one.1.cmp(&other.1)));
        let mut joined = false;
        for (_, [old, new]) in scored {
            if self.groups[OLD][old].is_single() && self.groups[NEW][new].is_single() {
                (self.groups[OLD][old].partner, self.groups[NEW][new].partner) = (Some(new), Some(old));
                self.note_rename([old, new]);
                joined = true;
            }
        }
        joined
    }

    fn note_rename(&mut self, [old, new]: [usize; 2]) {
        let (old, new) = (self.groups[OLD][old].main(), self.groups[NEW][new].main());
        if old.symbol.name != new.symbol.name {
            self.new_names.insert(&old.symbol.name, &new.symbol.name);
        }
        if old.word != new.word {
            self.renamed_words.insert((old.word, new.word));
            self.new_words.insert(old.word, new.word);
        }
    }

    fn same_id(&mut self) {
        let new: FxHashMap<SymbolId, usize> =
            self.singles(NEW).map(|(nth, group)| (group.main().symbol.id, nth)).collect();
        let pairs = self
            .singles(OLD)
            .filter_map(|(old, group)| Some((1.0, [old, *new.get(&group.main().symbol.id)?])))
            .collect();
        self.join_best(pairs);
    }

    /// Overloads whose parameters changed, and file-local symbols whose file did.
    fn same_name(&mut self) {
        let old = self
            .singles(OLD)
            .into_group_map_by(|(_, group)| (self.expected_name(group), group.main().symbol.kind.family()));
        let new = self
            .singles(NEW)
            .into_group_map_by(|(_, group)| (group.main().symbol.name.to_string(), group.main().symbol.kind.family()));
        let mut scored = Vec::new();
        for (olds, news) in old.iter().filter_map(|(key, olds)| Some((olds, new.get(key)?))) {
            let sketches = [(OLD, olds), (NEW, news)]
                .map(|(side, groups)| groups.iter().map(|(_, group)| self.sketch(side, group)).collect::<Vec<_>>());
            for ((&(one, old), old_sketch), (&(other, new), new_sketch)) in
                olds.iter().zip(&sketches[OLD]).cartesian_product(news.iter().zip(&sketches[NEW]).collect::<Vec<_>>())
            {
                let (likeness, is_near) = (old_sketch.likeness(new_sketch), old.shares_file_with(new));
                let are_strangers = !is_near && (old.main().symbol.is_file_local || new.main().symbol.is_file_local);
                let needed = if are_strangers {
                    0.5
                } else if olds.len() + news.len() > 2 {
                    0.3
                } else {
                    0.0
                };
                scored
                    .extend((likeness >= needed).then_some((likeness + if is_near { 0.5 } else { 0.0 }, [one, other])));
            }
        }
        self.join_best(scored);
    }

    /// Marks the symbols that lost or gained a site, but that the other side has as well.
    fn find_survivors(&mut self, side: usize, indexes: [&Index; 2], files: &[&FilePair]) {
        let other = indexes[1 - side];
        let mut questions: FxHashMap<FileId, Vec<usize>> = FxHashMap::default();
        for (nth, group) in self.singles(side).filter(|(_, group)| !group.main().local) {
            // A file that came or went has no other version, but what it includes may.
            let places = group.sites.iter().flat_map(|(entry, declared)| match files[entry.pair].files[1 - side] {
                Some(file) => vec![file],
                None if declared.symbol.is_file_local => Vec::new(),
                None => indexes[side]
                    .included(entry.open.file)
                    .filter_map(|file| other.find(indexes[side].path(file)))
                    .collect(),
            });
            places.unique().for_each(|file| questions.entry(file).or_default().push(nth));
        }
        let groups = &self.groups[side];
        let ask = |(file, asked): (FileId, Vec<usize>)| {
            with_resolver(other, file, |resolver| {
                let is_there = |group: &Group| {
                    resolver
                        .find_by_name(&group.main().symbol.name, group.main().word)
                        .into_iter()
                        .any(|entity| resolver.symbol(entity).id == group.main().symbol.id)
                };
                asked.into_iter().filter(|&nth| is_there(&groups[nth])).collect::<Vec<_>>()
            })
        };
        let survivors: Vec<usize> =
            questions.into_iter().collect_vec().into_par_iter().with_max_len(1).flat_map_iter(ask).collect();
        survivors.into_iter().for_each(|nth| self.groups[side][nth].lives_on = true);
    }
}
