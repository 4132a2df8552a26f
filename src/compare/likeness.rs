//! How alike two runs of tokens are.

use std::hash::BuildHasher;

use itertools::{EitherOrBoth, Itertools};
use rustc_hash::FxBuildHasher;

use crate::model::Interned;

/// The sorted hashes of each token and of each pair of neighbours.
pub struct Sketch {
    hashes: Vec<u64>,
    pub tokens: usize,
    /// A hash of all the tokens in order.
    pub whole: u64,
}

impl Sketch {
    pub fn of(tokens: impl Iterator<Item = Interned>) -> Sketch {
        let tokens: Vec<Interned> = tokens.collect();
        let hash = |token: &Interned| token.precomputed_hash();
        // Punctuation is much the same everywhere, so it counts only beside a word.
        let is_word = |token: &Interned| {
            token.starts_with(|first: char| {
                !first.is_ascii_punctuation() || first == '_' || first == '"'
            })
        };
        let pairs = tokens
            .windows(2)
            .filter(|pair| pair.iter().any(is_word))
            .map(|pair| FxBuildHasher.hash_one((hash(&pair[0]), hash(&pair[1]))));
        let hashes = tokens
            .iter()
            .filter(|token| is_word(token))
            .map(hash)
            .chain(pairs)
            .sorted_unstable()
            .collect();
        Sketch {
            hashes,
            tokens: tokens.len(),
            whole: FxBuildHasher.hash_one(tokens.iter().map(hash).collect::<Vec<_>>()),
        }
    }

    /// From 0 for nothing in common to 1 for the same tokens.
    pub fn likeness(&self, other: &Sketch) -> f32 {
        if self.whole == other.whole {
            return 1.0;
        }
        (2.0 * self.shared(other) as f32 / (self.size() + other.size()).max(1) as f32).min(0.99)
    }

    pub fn size(&self) -> usize {
        self.hashes.len()
    }

    /// How much of its `size` the other has too.
    pub fn shared(&self, other: &Sketch) -> usize {
        let merged = self.hashes.iter().merge_join_by(&other.hashes, Ord::cmp);
        merged.filter(EitherOrBoth::is_both).count()
    }

    /// What is left when all that the other has is taken out.
    pub fn without(self, other: &Sketch) -> Sketch {
        let merged = self.hashes.iter().merge_join_by(&other.hashes, Ord::cmp);
        let own = merged.filter(|one| !one.has_right());
        Sketch {
            hashes: own.filter_map(EitherOrBoth::left).copied().collect(),
            ..self
        }
    }

    /// An upper bound of `likeness`, from the sizes alone.
    pub fn at_most(&self, other: &Sketch) -> f32 {
        let (one, other) = (self.hashes.len(), other.hashes.len());
        2.0 * one.min(other).max(1) as f32 / (one + other).max(1) as f32
    }
}
