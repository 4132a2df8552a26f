//! Keeps equal types once. The two sides of an audit have most of theirs in common.

use std::hash::Hash;
use std::sync::Arc;

use dashmap::DashSet;
use rustc_hash::FxBuildHasher;

use super::declared::Parameter;
use crate::languages::cpp::resolve::Meaning;

#[derive(Default)]
pub struct Pools {
    pub meanings: Pool<Meaning>,
    pub parameters: Pool<[Parameter]>,
}

pub struct Pool<T: ?Sized>(DashSet<Arc<T>, FxBuildHasher>);

impl<T: ?Sized + Eq + Hash> Default for Pool<T> {
    fn default() -> Self {
        Pool(DashSet::default())
    }
}

impl<T: ?Sized + Eq + Hash> Pool<T> {
    /// An equal value that is kept already, or else this one.
    pub fn share(&self, value: impl Into<Arc<T>>) -> Arc<T> {
        let value = value.into();
        let kept = self.0.get(&value).map(|kept| kept.clone());
        kept.unwrap_or_else(|| {
            self.0.insert(value.clone());
            value
        })
    }
}
