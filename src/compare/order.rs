//! Finds the fewest items whose moving explains a new order.

use crate::model::{ItemId, Sides};

/// An item with its old and new place.
#[derive(Clone, Copy)]
pub struct Placed {
    pub places: Sides<ItemId>,
    /// What it costs to say that this one moved.
    pub weight: u64,
}

/// The places of the items that are left out of the heaviest run that keeps its order.
pub fn out_of_order(mut items: Vec<Placed>) -> Vec<Sides<ItemId>> {
    items.sort_unstable_by_key(|item| item.places);
    items.dedup_by_key(|item| item.places);
    // The best run so far that ends at each new place. Its weights rise with the places.
    let mut ends: std::collections::BTreeMap<ItemId, (u64, usize)> = Default::default();
    let mut previous: Vec<Option<usize>> = Vec::with_capacity(items.len());
    for (nth, item) in items.iter().enumerate() {
        let place = item.places.new;
        let before = ends.range(..=place).next_back().map(|(_, &end)| end);
        let weight = before.map_or(0, |(weight, _)| weight) + item.weight;
        previous.push(before.map(|(_, nth)| nth));
        while let Some((&later, _)) = ends
            .range(place..)
            .next()
            .filter(|(_, (lighter, _))| *lighter <= weight)
        {
            ends.remove(&later);
        }
        ends.insert(place, (weight, nth));
    }
    let mut stays = vec![false; items.len()];
    let last = ends.values().next_back().map(|&(_, nth)| nth);
    for nth in std::iter::successors(last, |&nth| previous[nth]) {
        stays[nth] = true;
    }
    items
        .iter()
        .zip(stays)
        .filter(|(_, stays)| !stays)
        .map(|(item, _)| item.places)
        .collect()
}
