//! Says what became of each symbol.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::entries::{Declared, Entry};
use super::matching::{Group, Matched};
use super::order::{self, Placed};
use crate::model::{
    ChangeKind, Interned, ItemId, Side, Sides, Sifted, SiteChange, SitePair, SymbolChange,
};

type GroupSite<'e> = (&'e Entry, &'e Declared);
type Belongs<'f> = &'f dyn Fn(GroupSite, GroupSite) -> bool;
type Pairing<'e> = Vec<Sides<Option<GroupSite<'e>>>>;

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
    reordered: FxHashSet<(usize, Sides<ItemId>)>,
    moved_classes: FxHashSet<&'e str>,
}

pub fn describe(matched: &Matched, sifted: &[Sifted]) -> Vec<SymbolChange> {
    let pairings = matched
        .pairs()
        .map(|groups| (groups, pair_sites(groups)))
        .collect_vec();
    let kept = || {
        pairings
            .iter()
            .flat_map(|(_, pairing)| pairing)
            .filter_map(|sites| Some(Sides::new(sites.old?, sites.new?)))
    };
    let mut moved_classes = FxHashSet::default();
    for Sides {
        old: (old, class),
        new: (new, now),
    } in kept()
    {
        if class.symbol.kind.is_type() && class.symbol.is_definition && old.pair != new.pair {
            moved_classes.insert(&*now.symbol.name);
        }
    }
    let judge = Judge {
        matched,
        reordered: reordered(kept(), sifted),
        moved_classes,
    };
    let mut symbols = pairings
        .iter()
        .map(|(groups, pairing)| judge.changed(*groups, pairing))
        .collect_vec();
    for side in Side::BOTH {
        let alone = matched.groups[side]
            .iter()
            .filter(|group| group.partner.is_none());
        symbols.extend(alone.map(|group| on_one_side(side, group)));
    }
    symbols
}

fn blank(group: &Group, ids: Sides<Option<&Group>>) -> SymbolChange {
    let symbol = &group.main().symbol;
    let ids = ids.map(|group| Some(group?.main().symbol.id));
    SymbolChange {
        local: symbol.is_local,
        ..SymbolChange::of(symbol, ids)
    }
}

fn on_one_side(side: Side, group: &Group) -> SymbolChange {
    let (site_change, change) = match side {
        Side::Old => (SiteChange::Removed, ChangeKind::Removed),
        Side::New => (SiteChange::Added, ChangeKind::Added),
    };
    let mut symbol = blank(
        group,
        Sides::from_fn(|other| (other == side || group.lives_on).then_some(group)),
    );
    symbol.sites = group
        .sites
        .iter()
        .map(|&site| site_pair(Sides::only(side, site), Some(site_change)))
        .collect();
    if group
        .sites
        .iter()
        .any(|(_, declared)| counts_alone(declared))
    {
        symbol.changes.push(if group.lives_on {
            ChangeKind::Body
        } else {
            change
        });
    }
    symbol
}

/// A forward declaration that comes or goes says nothing about the class.
fn counts_alone(site: &Declared) -> bool {
    site.symbol.is_definition || !site.symbol.kind.is_tag()
}

fn site_pair(sites: Sides<Option<GroupSite>>, change: Option<SiteChange>) -> SitePair {
    let is_definition = sites
        .iter()
        .flatten()
        .any(|(_, declared)| declared.symbol.is_definition);
    SitePair {
        is_definition,
        change,
        versions: sites.map(|site| site.map(|(_, declared)| declared.version.clone())),
    }
}

/// Pairs definitions with definitions and declarations with declarations, the most alike first.
fn pair_sites<'e>(Sides { old, new }: Sides<&Group<'e>>) -> Pairing<'e> {
    let same_file = |one: GroupSite, other: GroupSite| one.0.pair == other.0.pair;
    let same_tokens =
        |one: GroupSite, other: GroupSite| one.1.wording().tokens().eq(other.1.wording().tokens());
    let passes: [Belongs; 4] = [
        &|one, other| same_file(one, other) && same_tokens(one, other),
        &same_tokens,
        &same_file,
        &|_, _| true,
    ];
    let (mut olds, mut news, mut pairing) = (old.sites.clone(), new.sites.clone(), Pairing::new());
    for belongs in passes {
        olds.retain(|&one| {
            let partner = news.iter().position(|&other| {
                one.1.symbol.is_definition == other.1.symbol.is_definition && belongs(one, other)
            });
            pairing.extend(partner.map(|nth| Sides::new(Some(one), Some(news.remove(nth)))));
            partner.is_none()
        });
    }
    let merged = old.merged_into(new);
    let shared_copy = |site: GroupSite<'e>| {
        new.sites.iter().copied().find(|&other| {
            merged.contains(&site.0.pair)
                && other.1.symbol.is_definition
                && same_tokens(site, other)
        })
    };
    pairing.extend(
        olds.into_iter()
            .map(|site| Sides::new(Some(site), shared_copy(site)))
            .chain(news.into_iter().map(|site| Sides::only(Side::New, site))),
    );
    pairing
}

fn reordered<'e>(
    pairs: impl Iterator<Item = Sides<GroupSite<'e>>>,
    sifted: &[Sifted],
) -> FxHashSet<(usize, Sides<ItemId>)> {
    // Moving few items outweighs moving small ones, and what the sifting settled never moves.
    const ITEM: u64 = 1 << 20;
    let mut siblings: FxHashMap<(usize, u64), Vec<Placed>> = FxHashMap::default();
    for Sides {
        old: (old, declared),
        new: (new, _),
    } in pairs
    {
        let stays =
            declared.version.in_class || (old.pair, old.open.scope) == (new.pair, new.open.scope);
        if stays && !declared.symbol.is_local {
            let weight = ITEM + (declared.wording().tokens().count() as u64).min(ITEM >> 8);
            let places = Sides::new(old.open.item, new.open.item);
            siblings
                .entry((new.pair, new.open.scope))
                .or_default()
                .push(Placed { places, weight });
        }
    }
    for (pair, sifted) in sifted.iter().enumerate() {
        for &(scope, places) in &sifted.settled {
            if let Some(items) = siblings.get_mut(&(pair, scope)) {
                items.push(Placed {
                    places,
                    weight: ITEM << 16,
                });
            }
        }
    }
    siblings
        .into_iter()
        .flat_map(|((pair, _), items)| {
            order::out_of_order(items)
                .into_iter()
                .map(move |places| (pair, places))
        })
        .collect()
}

impl<'e> Judge<'_, 'e> {
    fn changed(
        &self,
        groups @ Sides { old, new }: Sides<&Group<'e>>,
        pairing: &Pairing<'e>,
    ) -> SymbolChange {
        let mut symbol = blank(new, groups.map(Some));
        let is_renamed = self.matched.expected_name(old) != symbol.name;
        symbol.old_name = Some(old.main().symbol.name.clone()).filter(|name| *name != symbol.name);
        let own = (old.main().symbol.word, new.main().symbol.word);
        let (mut signature, mut body, mut is_moved) = (Difference::None, Difference::None, false);
        for &sites in pairing {
            let change = match (sites.old, sites.new) {
                (Some(one), Some(other)) => {
                    let head = self.head_difference(one, other, new, own);
                    let rest = self
                        .difference(&one.1.wording().body, &other.1.wording().body, own)
                        .max(parameter_names(one.1, other.1));
                    let has_moved = self.has_moved(one, other, new);
                    (signature, body) = (signature.max(head), body.max(rest));
                    is_moved |= has_moved && (other.1.symbol.is_definition || other.1.is_only_site);
                    let is_modified = is_renamed || head.max(rest) != Difference::None;
                    if has_moved {
                        Some(SiteChange::Moved)
                    } else {
                        is_modified.then_some(SiteChange::Modified)
                    }
                }
                (Some(_), None) => Some(SiteChange::Removed),
                _ => Some(SiteChange::Added),
            };
            symbol.sites.push(site_pair(sites, change));
        }
        // A declaration that became the definition, or the reverse, keeps its head.
        let alone = |side: Side| {
            pairing
                .iter()
                .filter(move |sites| sites[side.other()].is_none())
                .filter_map(move |sites| sites[side])
        };
        for (one, other) in alone(Side::Old)
            .cartesian_product(alone(Side::New).collect::<Vec<_>>())
            .filter(|(one, other)| counts_alone(one.1) && counts_alone(other.1))
        {
            signature = signature.max(self.head_difference(one, other, new, own));
        }
        let is_explained = is_moved || is_renamed || signature != Difference::None;
        if alone(Side::Old)
            .chain(alone(Side::New))
            .any(|(_, site)| site.symbol.is_definition || (counts_alone(site) && !is_explained))
        {
            body = Difference::Edited;
        }
        let words = [
            (is_moved, ChangeKind::Moved),
            (is_renamed, ChangeKind::Renamed),
            (signature != Difference::None, ChangeKind::Signature),
            (body != Difference::None, ChangeKind::Body),
        ];
        symbol.changes = words
            .into_iter()
            .filter_map(|(holds, word)| holds.then_some(word))
            .collect();
        symbol.follows_rename =
            !is_moved && !is_renamed && signature.max(body) == Difference::FollowsRename;
        symbol
    }

    /// A head in a class and one outside it are written differently, so like is compared with like.
    fn head_difference(
        &self,
        old: GroupSite,
        new: GroupSite,
        group: &Group,
        own: (Interned, Interned),
    ) -> Difference {
        let like = std::iter::once(new)
            .chain(group.sites.iter().copied())
            .find(|other| {
                other.1.is_qualified == old.1.is_qualified
                    && other.1.symbol.is_generated == old.1.symbol.is_generated
            });
        like.map_or(Difference::None, |(_, new)| {
            self.difference(&old.1.wording().signature, &new.wording().signature, own)
        })
    }

    /// A symbol's own old name, where it calls itself, is no difference.
    fn difference(
        &self,
        old: &[Interned],
        new: &[Interned],
        own: (Interned, Interned),
    ) -> Difference {
        let of = |(&one, &other): (&Interned, &Interned)| match (one, other) {
            pair if one == other || pair == own => Difference::None,
            pair if self.matched.renamed_words.contains(&pair) => Difference::FollowsRename,
            _ => Difference::Edited,
        };
        if old.len() == new.len() {
            old.iter()
                .zip(new)
                .map(of)
                .max()
                .unwrap_or(Difference::None)
        } else {
            Difference::Edited
        }
    }

    fn has_moved(&self, (old, before): GroupSite, (new, after): GroupSite, group: &Group) -> bool {
        let is_reordered = self
            .reordered
            .contains(&(new.pair, Sides::new(old.open.item, new.open.item)));
        match (before.version.in_class, after.version.in_class) {
            _ if after.symbol.is_local => false,
            (true, true) => is_reordered,
            (false, false) => {
                is_reordered
                    || (old.pair != new.pair
                        && !self
                            .moved_classes
                            .contains(group.main().symbol.name.owner()))
            }
            _ => true,
        }
    }
}

/// The names of the parameters that both sides have belong to the body.
fn parameter_names(old: &Declared, new: &Declared) -> Difference {
    let (old, new) = (&old.wording().parameters, &new.wording().parameters);
    let is_kept = |parameter, among: &[(Vec<Interned>, Interned)]| {
        among.iter().any(|(_, name)| name == parameter)
    };
    let is_renamed = old
        .iter()
        .zip(new)
        .any(|((old_type, old_name), (new_type, new_name))| {
            old_type == new_type
                && old_name != new_name
                && (old.len() == new.len() || (!is_kept(old_name, new) && !is_kept(new_name, old)))
        });
    if is_renamed {
        Difference::Edited
    } else {
        Difference::None
    }
}
