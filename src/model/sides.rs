//! The old and the new side of a change.

use std::hash::Hash;
use std::ops::{Index, IndexMut};

use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    Old,
    New,
}

impl Side {
    pub const BOTH: [Side; 2] = [Side::Old, Side::New];

    pub fn other(self) -> Side {
        Sides::new(Side::New, Side::Old)[self]
    }
}

/// One value for each side.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Sides<T> {
    pub old: T,
    pub new: T,
}

impl<T> Sides<T> {
    pub fn new(old: T, new: T) -> Self {
        Sides { old, new }
    }

    pub fn from_fn(mut make: impl FnMut(Side) -> T) -> Self {
        Sides::new(make(Side::Old), make(Side::New))
    }

    /// As `from_fn`, on two cores.
    pub fn in_parallel(make: impl Fn(Side) -> T + Sync) -> Self
    where
        T: Send,
    {
        let (old, new) = rayon::join(|| make(Side::Old), || make(Side::New));
        Sides { old, new }
    }

    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Sides<U> {
        Sides::new(convert(self.old), convert(self.new))
    }

    pub fn as_ref(&self) -> Sides<&T> {
        Sides::new(&self.old, &self.new)
    }

    pub fn iter(&self) -> std::array::IntoIter<&T, 2> {
        self.as_ref().into_iter()
    }
}

impl<T> Sides<Option<T>> {
    /// A value that the other side lacks.
    pub fn only(side: Side, value: T) -> Self {
        let mut sides = Sides::new(None, None);
        sides[side] = Some(value);
        sides
    }

    /// `None` unless each side has a value.
    pub fn both(&self) -> Option<Sides<&T>> {
        Some(Sides::new(self.old.as_ref()?, self.new.as_ref()?))
    }

    /// The new side, unless only the old one has a value.
    pub fn latest_side(&self) -> Side {
        if self.new.is_some() {
            Side::New
        } else {
            Side::Old
        }
    }

    pub fn latest(&self) -> &T {
        self[self.latest_side()]
            .as_ref()
            .expect("a change has at least one side")
    }
}

impl<T: IntoIterator<Item: Hash + Eq>> Sides<T> {
    /// The values that one side has more often than the other.
    pub fn unbalanced(self) -> FxHashSet<T::Item> {
        let mut balance: FxHashMap<T::Item, isize> = FxHashMap::default();
        for (values, step) in [(self.old, 1), (self.new, -1)] {
            for value in values {
                *balance.entry(value).or_default() += step;
            }
        }
        balance.retain(|_, balance| *balance != 0);
        balance.into_keys().collect()
    }
}

impl<T> From<[T; 2]> for Sides<T> {
    fn from([old, new]: [T; 2]) -> Self {
        Sides { old, new }
    }
}

impl<T> Index<Side> for Sides<T> {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        match side {
            Side::Old => &self.old,
            Side::New => &self.new,
        }
    }
}

impl<T> IndexMut<Side> for Sides<T> {
    fn index_mut(&mut self, side: Side) -> &mut T {
        match side {
            Side::Old => &mut self.old,
            Side::New => &mut self.new,
        }
    }
}

impl<T> IntoIterator for Sides<T> {
    type Item = T;
    type IntoIter = std::array::IntoIter<T, 2>;

    fn into_iter(self) -> Self::IntoIter {
        [self.old, self.new].into_iter()
    }
}
