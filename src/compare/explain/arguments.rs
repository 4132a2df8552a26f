//! Tells the arguments that a call must change, because their parameters did, from the others.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffTag};

use crate::model::{ChangeKind, Interned, Name, Side, Sides, SymbolChange};

/// The functions whose parameters changed, by the last part of their new name.
pub struct Callees<'c>(FxHashMap<Interned, Callee<'c>>);

struct Callee<'c> {
    name: &'c Name,
    /// The positions of the parameters that the other side lacks.
    changed: Sides<Vec<usize>>,
}

/// A bracket that is open.
struct Open<'a> {
    /// `None` unless it opens the arguments of one of the callees.
    changed: Option<&'a [usize]>,
    position: usize,
}

impl<'c> Callees<'c> {
    pub fn among(symbols: impl Iterator<Item = &'c SymbolChange>) -> Callees<'c> {
        let callees = symbols.filter(|symbol| symbol.has(ChangeKind::Signature));
        let callees = callees.filter_map(|symbol| {
            let changed = changed_parameters(symbol)?;
            let name = &symbol.name;
            Some((name.word().into(), Callee { name, changed }))
        });
        Callees(callees.collect())
    }

    /// The first that a statement names.
    pub fn first_in(&self, words: &[Interned]) -> Option<&'c Name> {
        words.iter().find_map(|word| Some(self.0.get(word)?.name))
    }

    /// A statement without the arguments for changed parameters, and without the commas of those
    /// calls.
    pub fn strip(&self, words: &[Interned], side: Side) -> Vec<Interned> {
        let (mut open, mut kept) = (Vec::<Open>::new(), Vec::new());
        for (nth, &word) in words.iter().enumerate() {
            if matches!(&*word, ")" | "]" | "}") {
                open.pop();
            }
            if let Some(call) = open
                .last_mut()
                .filter(|last| last.changed.is_some() && &*word == ",")
            {
                call.position += 1;
                continue;
            }
            let is_changed =
                |call: &Open| call.changed.is_some_and(|all| all.contains(&call.position));
            kept.extend((!open.iter().any(is_changed)).then_some(word));
            if matches!(&*word, "(" | "[" | "{") {
                let callee = words[..nth].last().and_then(|before| self.0.get(before));
                open.push(Open {
                    changed: callee.map(|callee| &callee.changed[side][..]),
                    position: 0,
                });
            }
        }
        kept
    }
}

fn changed_parameters(symbol: &SymbolChange) -> Option<Sides<Vec<usize>>> {
    let versions = symbol
        .changed_sites()
        .find_map(|pair| pair.versions.both())?;
    let lists = versions.map(|version| &version.wording.parameters);
    // Names tell which of two `int`s is the new one. In lists of one length, they do not count.
    let by_name = lists.old.len() != lists.new.len();
    let Sides { old, new } = lists.map(|list| {
        let keys = list
            .iter()
            .map(|(written, name)| (written, by_name.then_some(name)));
        keys.collect_vec()
    });
    let mut changed = Sides::<Vec<usize>>::default();
    for operation in similar::capture_diff_slices(Algorithm::Myers, &old, &new) {
        if operation.tag() != DiffTag::Equal {
            changed.old.extend(operation.old_range());
            changed.new.extend(operation.new_range());
        }
    }
    Some(changed).filter(|changed| changed.iter().any(|positions| !positions.is_empty()))
}
