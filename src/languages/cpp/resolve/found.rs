//! The question that a lookup asks, and its outcome.

use smallvec::SmallVec;

use super::entity::{Entity, Unit};
use super::sight::Reach;
use super::types::Env;
use crate::languages::cpp::syntax::NameUse;

/// A name, and where it is used.
#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub unit: Unit<'a>,
    pub name: &'a NameUse,
    pub reach: Reach,
}

/// A declaration, with the bindings of the templates that it was reached through.
#[derive(Clone, Copy)]
pub struct Hit<'a> {
    pub entity: Entity<'a>,
    pub env: Env<'a>,
}

pub type Hits<'a> = SmallVec<[Hit<'a>; 2]>;

#[derive(Clone, Copy)]
pub enum Found<'a> {
    /// Never empty.
    Hits(&'a [Hit<'a>]),
    /// Every scope that could hold it is in the snapshot, and none does.
    Absent,
    /// It may be in a scope that is outside the snapshot.
    Outside,
    /// It is not known where to look.
    Unknown,
}

impl<'a> Found<'a> {
    pub fn hits(self) -> &'a [Hit<'a>] {
        match self {
            Found::Hits(hits) => hits,
            _ => &[],
        }
    }

    /// The outcome of looking in two places, the first of which hides the second.
    pub fn or(self, other: impl FnOnce() -> Found<'a>) -> Found<'a> {
        if let Found::Hits(_) = self {
            return self;
        }
        match (self, other()) {
            (_, found @ Found::Hits(_)) | (Found::Absent, found) | (_, found @ Found::Unknown) => {
                found
            }
            _ => self,
        }
    }
}
