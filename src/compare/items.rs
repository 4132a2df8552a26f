//! Sets aside the items that two versions of a file have in common, without parsing them.

use itertools::Itertools;
use similar::{Algorithm, DiffOp};

use crate::languages::Codebase;
use crate::model::{ChangedItem, ComparedItem, FilePair, Side, Sides, Sifted};

pub fn sift(codebases: Sides<&Codebase>, pair: FilePair) -> Sifted {
    let mut items = Sides::in_parallel(|side| {
        pair[side]
            .map(|file| codebases[side].program(file).compared_items(file))
            .unwrap_or_default()
    });
    // Most items are on both sides byte for byte. Only the others need their tokens.
    let differing = items
        .as_ref()
        .map(|side| side.iter().map(|item| item.hash))
        .unbalanced();
    for side in Side::BOTH {
        let Some(file) = pair[side] else { continue };
        for item in items[side]
            .iter_mut()
            .filter(|item| differing.contains(&item.hash))
        {
            item.hash = codebases[side].program(file).token_hash(file, item.id);
        }
    }

    let mut is_open = items.as_ref().map(|side| vec![true; side.len()]);
    let mut settled = Vec::new();
    // Only what declares something has an order that matters.
    let group = |item: &ComparedItem| (item.scope, (!item.declares).then_some(item.hash));
    let groups = items
        .as_ref()
        .map(|side| (0..side.len()).into_group_map_by(|&nth| group(&side[nth])));
    for (key, old) in &groups.old {
        let Some(new) = groups.new.get(key) else {
            continue;
        };
        let hashes = |side: Side, group: &[usize]| {
            group.iter().map(|&nth| items[side][nth].hash).collect_vec()
        };
        for operation in similar::capture_diff_slices(
            Algorithm::Myers,
            &hashes(Side::Old, old),
            &hashes(Side::New, new),
        ) {
            let DiffOp::Equal {
                old_index,
                new_index,
                len,
            } = operation
            else {
                continue;
            };
            for (&one, &other) in old[old_index..][..len].iter().zip(&new[new_index..]) {
                (is_open.old[one], is_open.new[other]) = (false, false);
                let (one, other) = (&items.old[one], &items.new[other]);
                if one.declares {
                    settled.push((one.scope, Sides::new(one.id, other.id)));
                }
            }
        }
    }

    let open = Sides::from_fn(|side| {
        let Some(file) = pair[side] else {
            return Vec::new();
        };
        let mut open = Vec::new();
        for (nth, item) in items[side]
            .iter()
            .enumerate()
            .filter(|&(nth, _)| is_open[side][nth])
        {
            open.push(ChangedItem {
                file,
                item: item.id,
                scope: item.scope,
                gap: nth - open.len(),
                is_nameless: item.is_nameless,
            });
        }
        open
    });
    Sifted {
        pair,
        open,
        settled,
    }
}
