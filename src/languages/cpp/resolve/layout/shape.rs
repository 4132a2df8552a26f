//! How values lie in memory, in terms that outlive a resolver.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::sync::LazyLock;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::model::Interned;

#[derive(Clone, Default, PartialEq)]
pub struct Layout {
    /// In bytes.
    pub size: u64,
    pub align: u64,
    pub scalar: Option<Scalar>,
    /// Its own and those of its unnamed members, with each base as one.
    pub fields: Vec<Field>,
    /// In the order of its table. Each has its number of parameters.
    pub virtuals: Vec<(Interned, usize)>,
    /// Those that say that they override, though the base that has them is not known.
    pub outside_overrides: Vec<(Interned, usize)>,
    /// It has a destructor or copy constructor of its own, so calls pass it through memory.
    pub is_passed_by_address: bool,
    /// What its size depends on that is not known. That size is then made up, but is the same for
    /// the same name.
    pub unknown: Option<Interned>,
}

/// Which registers carry a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scalar {
    Integer,
    Float,
}

#[derive(Clone, PartialEq)]
pub struct Field {
    pub name: Interned,
    /// In bits.
    pub offset: u64,
    pub size: u64,
    pub scalar: Option<Scalar>,
}

static KNOWN_SIZES: LazyLock<FxHashMap<String, Layout>> = LazyLock::new(|| {
    let groups: BTreeMap<String, BTreeMap<u64, Vec<String>>> =
        toml::from_str(include_str!("sizes.toml")).expect("a valid table");
    let mut known = FxHashMap::default();
    for (group, sizes) in groups {
        for (size, names) in sizes {
            let layout = match group.as_str() {
                "integers" => Layout::scalar(size, Scalar::Integer),
                "floats" => Layout::scalar(size, Scalar::Float),
                "classes" => Layout::block(size, 8),
                _ => Layout::block(size, 4),
            };
            known.extend(names.into_iter().map(|name| (name, layout.clone())));
        }
    }
    known
});

impl Layout {
    pub fn pointer() -> Layout {
        Layout::scalar(8, Scalar::Integer)
    }

    pub fn scalar(size: u64, scalar: Scalar) -> Layout {
        Layout {
            scalar: Some(scalar),
            ..Layout::block(size, size)
        }
    }

    pub fn block(size: u64, align: u64) -> Layout {
        Layout {
            size,
            align,
            ..Layout::default()
        }
    }

    /// For a built-in type, or one of the system or the standard library.
    pub fn of_known(name: &str) -> Option<Layout> {
        KNOWN_SIZES.get(name).cloned()
    }

    /// `key` tells it from other types of that name.
    pub fn of_unknown(name: Interned, key: u64) -> Layout {
        let words = 1 + FxBuildHasher.hash_one((name.as_str(), key)) % 65_521;
        Layout {
            unknown: Some(name),
            ..Layout::block(8 * words, 8)
        }
    }

    pub fn is_empty(&self) -> bool {
        self.fields.is_empty()
            && self.virtuals.is_empty()
            && self.size <= 1
            && self.scalar.is_none()
    }
}

/// Places the fields of a class one after another.
#[derive(Default)]
pub struct Builder {
    pub layout: Layout,
    pub is_union: bool,
    /// No field is aligned to more bytes than this.
    pub packing: Option<u64>,
    /// In bits.
    end: u64,
}

impl Builder {
    /// With no name, the member's own fields become the class's.
    pub fn add(&mut self, name: Option<Interned>, member: Layout, width: Option<u64>) {
        let align = member.align.min(self.packing.unwrap_or(u64::MAX)).max(1);
        let (whole, start) = (
            member.size.saturating_mul(8),
            if self.is_union { 0 } else { self.end },
        );
        let shares_unit = |width: u64| {
            width > 0 && (self.packing == Some(1) || start % (8 * align) + width <= whole)
        };
        let offset = match width {
            Some(width) if shares_unit(width) => start,
            _ => start.checked_next_multiple_of(8 * align).unwrap_or(start),
        };
        let size = width.unwrap_or(whole);
        self.end = self.end.max(offset.saturating_add(size));
        let own = &mut self.layout;
        own.align = own.align.max(align);
        own.unknown = own.unknown.or(member.unknown);
        own.is_passed_by_address |= member.is_passed_by_address;
        match name {
            Some(name) => own.fields.push(Field {
                name,
                offset,
                size,
                scalar: member.scalar,
            }),
            None => own
                .fields
                .extend(member.fields.into_iter().map(|field| Field {
                    offset: offset.saturating_add(field.offset),
                    ..field
                })),
        }
    }

    pub fn finish(mut self) -> Layout {
        self.layout.align = self.layout.align.max(1);
        self.layout.size = self
            .end
            .div_ceil(8)
            .max(1)
            .next_multiple_of(self.layout.align);
        self.layout
    }
}
