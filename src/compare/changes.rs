//! Says what became of each symbol.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::entries::{Declared, Entry};
use super::items::Sifted;
use super::matching::{Group, Matched};
use super::order::{self, Placed};
use super::{Change, NEW, OLD, SiteChange, SitePair, SymbolChange};
use crate::lang::{Interned, ItemId};

type Site<'e> = (&'e Entry, &'e Declared);
type Belongs<'f> = &'f dyn Fn(Site, Site) -> bool;
type Pairing<'e> = Vec<[Option<Site<'e>>; 2]>;

/// How two runs of tokens differ, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Difference {
    None,
    FollowsRename,
    Edited,
}

struct Judge<'m, 'e> {
    matched: &'m Matched<'e>,
    /// By pair of files, the items that changed places.
    reordered: FxHashSet<(usize, [ItemId; 2])>,
    moved_classes: FxHashSet<&'e str>,
}

pub fn describe(matched: &Matched, sifted: &[Sifted]) -> Vec<SymbolChange> {
    let pairings: Vec<([&Group; 2], Pairing)> = matched.pairs().map(|groups| (groups, pair_sites(groups))).collect();
    let both = || pairings.iter().flat_map(|(_, pairing)| pairing).filter_map(|&[old, new]| Some([old?, new?]));
    let mut judge = Judge { matched, reordered: reordered(both(), sifted), moved_classes: FxHashSet::default() };
    let classes = both().filter(|[(_, old), _]| old.symbol.kind.is_type() && old.is_definition);
    judge.moved_classes =
        classes.filter(|[(old, _), (new, _)]| old.pair != new.pair).map(|[_, (_, new)]| &*new.symbol.name).collect();

    let mut symbols: Vec<SymbolChange> =
        pairings.iter().map(|(groups, pairing)| judge.changed(*groups, pairing)).collect();
    for side in [OLD, NEW] {
        symbols.extend(
            matched.groups[side].iter().filter(|group| group.partner.is_none()).map(|group| on_one_side(side, group)),
        );
    }
    symbols
}

fn blank(group: &Group, ids: [Option<&Group>; 2]) -> SymbolChange {
    let main = group.main();
    let symbol = SymbolChange::new(
        main.symbol.name.clone(),
        Some(main.symbol.kind),
        ids.map(|group| group.map(|group| group.main().symbol.id)),
    );
    SymbolChange { generated: main.generated, local: main.local, is_file_local: main.symbol.is_file_local, ..symbol }
}

fn on_one_side(side: usize, group: &Group) -> SymbolChange {
    let mut symbol = blank(group, [OLD, NEW].map(|other| (other == side || group.lives_on).then_some(group)));
    let only = |site: Site<'_>| {
        site_pair(
            [OLD, NEW].map(|other| (other == side).then_some(site)),
            Some(if side == OLD { SiteChange::Removed } else { SiteChange::Added }),
        )
    };
    symbol.sites = group.sites.iter().map(|&site| only(site)).collect();
    symbol.changes.extend(match () {
        _ if !group.sites.iter().any(|(_, declared)| counts_alone(declared)) => None,
        _ if group.lives_on => Some(Change::Body),
        _ => Some(if side == OLD { Change::Removed } else { Change::Added }),
    });
    symbol
}

/// A forward declaration that comes or goes says nothing about the class.
fn counts_alone(site: &Declared) -> bool {
    site.is_definition || !site.symbol.kind.is_tag()
}

fn site_pair(sites: [Option<Site>; 2], change: Option<SiteChange>) -> SitePair {
    let is_definition = sites.iter().flatten().any(|(_, declared)| declared.is_definition);
    SitePair { is_definition, change, versions: sites.map(|site| site.map(|(_, declared)| declared.version.clone())) }
}

/// Pairs definitions with definitions and declarations with declarations, the most alike first.
fn pair_sites<'e>([old, new]: [&Group<'e>; 2]) -> Pairing<'e> {
    let same_file = |one: Site, other: Site| one.0.pair == other.0.pair;
    let same_tokens = |one: Site, other: Site| one.1.wording.tokens().eq(other.1.wording.tokens());
    let passes: [Belongs; 4] =
        [&|one, other| same_file(one, other) && same_tokens(one, other), &same_tokens, &same_file, &|_, _| true];
    let (mut olds, mut news, mut pairing) = (old.sites.clone(), new.sites.clone(), Pairing::new());
    for belongs in passes {
        olds.retain(|&one| {
            let partner =
                news.iter().position(|&other| one.1.is_definition == other.1.is_definition && belongs(one, other));
            pairing.extend(partner.map(|nth| [Some(one), Some(news.remove(nth))]));
            partner.is_none()
        });
    }
    let merged = old.merged_into(new);
    let shared_copy = |site: Site<'e>| {
        new.sites
            .iter()
            .copied()
            .find(|&other| merged.contains(&site.0.pair) && other.1.is_definition && same_tokens(site, other))
    };
    pairing.extend(
        olds.into_iter()
            .map(|site| [Some(site), shared_copy(site)])
            .chain(news.into_iter().map(|site| [None, Some(site)])),
    );
    pairing
}

fn reordered<'e>(pairs: impl Iterator<Item = [Site<'e>; 2]>, sifted: &[Sifted]) -> FxHashSet<(usize, [ItemId; 2])> {
    // Moving few items outweighs moving small ones, and what the sifting settled never moves.
    const ITEM: u64 = 1 << 20;
    let mut siblings: FxHashMap<(usize, u64), Vec<Placed>> = FxHashMap::default();
    for [(old, declared), (new, _)] in pairs
        .filter(|[(old, declared), (new, _)]| !declared.local && (old.pair == new.pair || declared.version.in_class))
    {
        let weight = ITEM + (declared.wording.tokens().count() as u64).min(ITEM >> 8);
        siblings.entry((new.pair, new.open.scope)).or_default().extend(
            (old.open.scope == new.open.scope || declared.version.in_class)
                .then_some(Placed { places: [old.open.item, new.open.item], weight }),
        );
    }
    for (pair, sifted) in sifted.iter().enumerate() {
        for &(scope, places) in &sifted.settled {
            siblings.entry((pair, scope)).and_modify(|items| items.push(Placed { places, weight: ITEM << 16 }));
        }
    }
    siblings
        .into_iter()
        .flat_map(|((pair, _), items)| order::out_of_order(items).into_iter().map(move |places| (pair, places)))
        .collect()
}

impl<'e> Judge<'_, 'e> {
    fn changed(&self, groups @ [old, new]: [&Group<'e>; 2], pairing: &Pairing<'e>) -> SymbolChange {
        let mut symbol = blank(new, groups.map(Some));
        let is_renamed = self.matched.expected_name(old) != *symbol.name;
        symbol.old_name = Some(old.main().symbol.name.clone()).filter(|name| *name != symbol.name);
        let own = (old.main().word, new.main().word);
        let (mut signature, mut body, mut is_moved) = (Difference::None, Difference::None, false);
        for &sites in pairing {
            let change = match sites {
                [Some(one), Some(other)] => {
                    let head = self.head_difference(one, other, new, own);
                    let rest = self
                        .difference(&one.1.wording.body, &other.1.wording.body, own)
                        .max(parameter_names(one.1, other.1));
                    let has_moved = self.has_moved(one, other, new);
                    (signature, body) = (signature.max(head), body.max(rest));
                    is_moved |= has_moved && (other.1.is_definition || other.1.is_final);
                    let is_modified = is_renamed || head.max(rest) != Difference::None;
                    if has_moved { Some(SiteChange::Moved) } else { is_modified.then_some(SiteChange::Modified) }
                }
                [Some(_), None] => Some(SiteChange::Removed),
                _ => Some(SiteChange::Added),
            };
            symbol.sites.push(site_pair(sites, change));
        }
        // A declaration that became the definition, or the reverse, keeps its head.
        let alone = |side: usize| {
            pairing.iter().filter(move |sites| sites[1 - side].is_none()).filter_map(move |sites| sites[side])
        };
        for (one, other) in alone(OLD)
            .cartesian_product(alone(NEW).collect::<Vec<_>>())
            .filter(|(one, other)| counts_alone(one.1) && counts_alone(other.1))
        {
            signature = signature.max(self.head_difference(one, other, new, own));
        }
        let is_explained = is_moved || is_renamed || signature != Difference::None;
        if alone(OLD).chain(alone(NEW)).any(|(_, site)| site.is_definition || counts_alone(site) && !is_explained) {
            body = Difference::Edited;
        }
        let words = [
            (is_moved, Change::Moved),
            (is_renamed, Change::Renamed),
            (signature != Difference::None, Change::Signature),
            (body != Difference::None, Change::Body),
        ];
        symbol.changes = words.into_iter().filter_map(|(holds, word)| holds.then_some(word)).collect();
        symbol.follows_rename = !is_moved && !is_renamed && signature.max(body) == Difference::FollowsRename;
        symbol
    }

    /// A head in a class and one outside it are written differently, so like is compared with like.
    fn head_difference(&self, old: Site, new: Site, group: &Group, own: (Interned, Interned)) -> Difference {
        let like = std::iter::once(new)
            .chain(group.sites.iter().copied())
            .find(|other| other.1.is_qualified == old.1.is_qualified && other.1.generated == old.1.generated);
        like.map_or(Difference::None, |(_, new)| self.difference(&old.1.wording.signature, &new.wording.signature, own))
    }

    /// A symbol's own old name, where it calls itself, is no difference.
    fn difference(&self, old: &[Interned], new: &[Interned], own: (Interned, Interned)) -> Difference {
        let of = |(&one, &other): (&Interned, &Interned)| match (one, other) {
            pair if one == other || pair == own => Difference::None,
            pair if self.matched.renamed_words.contains(&pair) => Difference::FollowsRename,
            _ => Difference::Edited,
        };
        if old.len() == new.len() {
            old.iter().zip(new).map(of).max().unwrap_or(Difference::None)
        } else {
            Difference::Edited
        }
    }

    fn has_moved(&self, (old, before): Site, (new, after): Site, group: &Group) -> bool {
        let is_reordered = self.reordered.contains(&(new.pair, [old.open.item, new.open.item]));
        match (before.version.in_class, after.version.in_class) {
            _ if after.local => false,
            (true, true) => is_reordered,
            (false, false) => is_reordered || old.pair != new.pair && !self.moved_classes.contains(group.parent()),
            _ => true,
        }
    }
}

/// The names of the parameters that both sides have belong to the body.
fn parameter_names(old: &Declared, new: &Declared) -> Difference {
    let (old, new) = (&old.wording.parameters, &new.wording.parameters);
    let is_kept = |parameter, among: &[(Vec<Interned>, Interned)]| among.iter().any(|(_, name)| name == parameter);
    let is_renamed = old.iter().zip(new).any(|((old_type, old_name), (new_type, new_name))| {
        old_type == new_type
            && old_name != new_name
            && (old.len() == new.len() || !is_kept(old_name, new) && !is_kept(new_name, old))
    });
    if is_renamed { Difference::Edited } else { Difference::None }
}
