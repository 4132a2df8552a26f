//! Decides which old symbol is which new one, in passes from the surest down.

mod renames;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::entries::{Declared, Entry};
use super::likeness::Sketch;
use crate::languages::Codebase;
use crate::model::{FileId, Interned, Kind, Name, Side, Sides, Sifted, Symbol, SymbolId};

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

    /// The files that held a second, third or later copy of a definition that is now in one new
    /// place.
    pub fn merged_into(&self, new: &Group) -> Vec<usize> {
        let is_copy = |site: &Declared| {
            new.sites.iter().any(|(entry, other)| {
                other.symbol.is_definition
                    && !self.is_in(entry.pair)
                    && site.wording().tokens().eq(other.wording().tokens())
            })
        };
        let arrivals = new
            .sites
            .iter()
            .filter(|(entry, site)| site.symbol.is_definition && !self.is_in(entry.pair))
            .count();
        let copies = self.sites.iter().filter(|(entry, site)| {
            site.symbol.is_definition && !new.is_in(entry.pair) && is_copy(site)
        });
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
    pub groups: Sides<Vec<Group<'e>>>,
    /// The new qualified name of each renamed symbol, by its old one.
    pub new_names: FxHashMap<&'e str, &'e Name>,
    /// The last parts of the old and new name of each renamed symbol.
    pub renamed_words: FxHashSet<(Interned, Interned)>,
    /// One new word for each old word of `renamed_words`.
    pub new_words: FxHashMap<Interned, Interned>,
}

pub fn match_symbols<'e>(
    codebases: Sides<&Codebase>,
    files: &[Sifted],
    entries: &'e Sides<Vec<Entry>>,
) -> Matched<'e> {
    let mut matched = Matched {
        groups: Sides::from_fn(|side| group(&entries[side])),
        new_names: FxHashMap::default(),
        renamed_words: FxHashSet::default(),
        new_words: FxHashMap::default(),
    };
    matched.same_id();
    matched.same_name();
    for side in Side::BOTH {
        matched.find_survivors(side, codebases, files);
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
    for (entry, declared) in entries
        .iter()
        .filter_map(|entry| Some((entry, entry.declared.as_ref()?)))
    {
        let place = *places.entry(declared.symbol.id).or_insert(groups.len());
        if place == groups.len() {
            groups.push(Group {
                sites: Vec::new(),
                partner: None,
                lives_on: false,
            });
        }
        groups[place].sites.push((entry, declared));
    }
    for group in &mut groups {
        group
            .sites
            .sort_by_key(|(_, declared)| !declared.symbol.is_definition);
    }
    groups
}

impl<'e> Matched<'e> {
    pub fn singles(&self, side: Side) -> impl Iterator<Item = (usize, &Group<'e>)> {
        self.groups[side]
            .iter()
            .enumerate()
            .filter(|(_, group)| group.is_single())
    }

    pub fn pairs(&self) -> impl Iterator<Item = Sides<&Group<'e>>> {
        self.groups
            .old
            .iter()
            .filter_map(|old| Some(Sides::new(old, &self.groups.new[old.partner?])))
    }

    /// What an old qualified name is now, given the renames so far.
    pub fn name_now(&self, name: &Name) -> Name {
        if self.new_names.is_empty() {
            return name.clone();
        }
        match self.new_names.get(&**name) {
            Some(&new) => new.clone(),
            None => name.with_parts(&[self.owner_now(name), vec![name.word()]].concat()),
        }
    }

    /// The parts of what the owner of an old name is called now.
    fn owner_now<'n>(&'n self, name: &'n Name) -> Vec<&'n str> {
        let mut parts = name.parts();
        parts.pop();
        let mut owners = name.owners().enumerate().rev();
        if let Some((depth, new)) =
            owners.find_map(|(depth, owner)| Some((depth, self.new_names.get(owner)?)))
        {
            parts.splice(..=depth, new.parts());
        }
        parts
    }

    /// The name that an old symbol would have now if only the classes around it were renamed.
    pub fn expected_name(&self, old: &Group) -> Name {
        let Symbol { name, kind, .. } = &*old.main().symbol;
        if self.new_names.is_empty() {
            return name.clone();
        }
        let owner = self.owner_now(name);
        // A constructor and a destructor are named after their class.
        let word = match (kind, name.parts().iter().nth_back(1), owner.last()) {
            (Kind::Constructor | Kind::Destructor, Some(old_class), Some(class)) => {
                name.word().replace(old_class, class)
            }
            _ => name.word().to_owned(),
        };
        name.with_parts(&[owner, vec![&word]].concat())
    }

    /// A symbol's tokens with renamed words replaced and its own name left blank.
    pub fn sketch(&self, side: Side, group: &Group) -> Sketch {
        let main = group.main();
        let now = |token: Interned| {
            if token == main.symbol.word {
                Interned::default()
            } else {
                self.new_words
                    .get(&token)
                    .filter(|_| side == Side::Old)
                    .copied()
                    .unwrap_or(token)
            }
        };
        Sketch::of(main.wording().tokens().map(now))
    }

    /// Joins the best-scored pairs of symbols that are still single. True if it joined any.
    pub fn join_best(&mut self, mut scored: Vec<(f32, Sides<usize>)>) -> bool {
        scored.sort_by(|one, other| other.0.total_cmp(&one.0).then(one.1.cmp(&other.1)));
        let mut joined = false;
        for (_, Sides { old, new }) in scored {
            if self.groups.old[old].is_single() && self.groups.new[new].is_single() {
                (self.groups.old[old].partner, self.groups.new[new].partner) =
                    (Some(new), Some(old));
                self.note_rename(old, new);
                joined = true;
            }
        }
        joined
    }

    fn note_rename(&mut self, old: usize, new: usize) {
        let (old, new) = (self.groups.old[old].main(), self.groups.new[new].main());
        if old.symbol.name != new.symbol.name {
            self.new_names.insert(&old.symbol.name, &new.symbol.name);
        }
        if old.symbol.word != new.symbol.word {
            self.renamed_words
                .insert((old.symbol.word, new.symbol.word));
            self.new_words.insert(old.symbol.word, new.symbol.word);
        }
    }

    fn same_id(&mut self) {
        let new: FxHashMap<SymbolId, usize> = self
            .singles(Side::New)
            .map(|(nth, group)| (group.main().symbol.id, nth))
            .collect();
        let pairs = self
            .singles(Side::Old)
            .filter_map(|(old, group)| {
                Some((1.0, Sides::new(old, *new.get(&group.main().symbol.id)?)))
            })
            .collect();
        self.join_best(pairs);
    }

    /// Overloads whose parameters changed, and file-local symbols whose file did.
    fn same_name(&mut self) {
        let old = self.singles(Side::Old).into_group_map_by(|(_, group)| {
            (self.expected_name(group), group.main().symbol.kind.family())
        });
        let new = self.singles(Side::New).into_group_map_by(|(_, group)| {
            (
                group.main().symbol.name.clone(),
                group.main().symbol.kind.family(),
            )
        });
        let mut scored = Vec::new();
        for (olds, news) in old
            .iter()
            .filter_map(|(key, olds)| Some((olds, new.get(key)?)))
        {
            let sketches =
                Sides::new((Side::Old, olds), (Side::New, news)).map(|(side, groups)| {
                    groups
                        .iter()
                        .map(|(_, group)| self.sketch(side, group))
                        .collect::<Vec<_>>()
                });
            for ((&(one, old), old_sketch), (&(other, new), new_sketch)) in olds
                .iter()
                .zip(&sketches.old)
                .cartesian_product(news.iter().zip(&sketches.new).collect::<Vec<_>>())
            {
                let (likeness, is_near) =
                    (old_sketch.likeness(new_sketch), old.shares_file_with(new));
                let are_strangers = !is_near
                    && (old.main().symbol.is_file_local || new.main().symbol.is_file_local);
                let needed = if are_strangers {
                    0.5
                } else if olds.len() + news.len() > 2 {
                    0.3
                } else {
                    0.0
                };
                scored.extend((likeness >= needed).then_some((
                    likeness + if is_near { 0.5 } else { 0.0 },
                    Sides::new(one, other),
                )));
            }
        }
        self.join_best(scored);
    }

    /// Marks the symbols that lost or gained a site, but that the other side has as well.
    fn find_survivors(&mut self, side: Side, codebases: Sides<&Codebase>, files: &[Sifted]) {
        let other = codebases[side.other()];
        let mut questions: FxHashMap<FileId, Vec<usize>> = FxHashMap::default();
        for (nth, group) in self
            .singles(side)
            .filter(|(_, group)| !group.main().symbol.is_local)
        {
            // A file that came or went has no other version, but what it includes may.
            let places = group.sites.iter().flat_map(|(entry, declared)| {
                match files[entry.pair].pair[side.other()] {
                    Some(file) => vec![file],
                    None if declared.symbol.is_file_local => Vec::new(),
                    None => codebases[side]
                        .imported(entry.open.file)
                        .filter_map(|file| other.find(codebases[side].path(file)))
                        .collect(),
                }
            });
            for file in places.unique() {
                questions.entry(file).or_default().push(nth);
            }
        }
        let groups = &self.groups[side];
        let ask = |(file, asked): (FileId, Vec<usize>)| {
            let symbols = asked
                .iter()
                .map(|&nth| &*groups[nth].main().symbol)
                .collect_vec();
            let answers = other.program(file).has_symbols(file, &symbols);
            asked
                .into_iter()
                .zip(answers)
                .filter_map(|(nth, is_there)| is_there.then_some(nth))
        };
        let survivors: Vec<usize> = questions
            .into_iter()
            .collect_vec()
            .into_par_iter()
            .with_max_len(1)
            .flat_map_iter(ask)
            .collect();
        for nth in survivors {
            self.groups[side][nth].lives_on = true;
        }
    }
}
