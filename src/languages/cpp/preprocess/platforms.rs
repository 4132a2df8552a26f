//! Which operating systems a file is for, as far as its path says.

use crate::languages::cpp::known::KNOWN;

/// A set of the families in `known.toml`.
#[derive(Clone, Copy)]
pub struct Systems(u8);

impl Systems {
    pub const ALL: Systems = Systems(u8::MAX);

    pub fn of(path: &[u8]) -> Systems {
        let mut systems = Systems::ALL;
        for named in words(path).filter_map(Systems::named) {
            systems.0 = if systems.overlap(named) {
                systems.0 & named.0
            } else {
                named.0
            };
        }
        systems
    }

    fn named(word: &[u8]) -> Option<Systems> {
        let is_among = |names: &Vec<String>| {
            names
                .iter()
                .any(|name| name.as_bytes().eq_ignore_ascii_case(word))
        };
        if is_among(&KNOWN.portable_systems) {
            return Some(Systems(!1));
        }
        KNOWN
            .systems
            .iter()
            .position(is_among)
            .map(|nth| Systems(1 << nth))
    }

    pub fn overlap(self, other: Systems) -> bool {
        self.0 & other.0 != 0
    }
}

/// True for `src/unix/io.c` and `include/win.h`: no build compiles the one with the other.
pub fn for_different_systems(one: &[u8], other: &[u8]) -> bool {
    !Systems::of(one).overlap(Systems::of(other))
}

/// True if a path names a system other than Linux, whose headers we know little of.
pub fn is_for_other_system(path: &[u8]) -> bool {
    for_different_systems(path, b"linux")
}

/// Lower for a path that names a more common platform.
pub fn rarity(path: &[u8]) -> usize {
    let rank = |word: &[u8]| {
        KNOWN
            .common_platforms
            .iter()
            .position(|common| common.as_bytes() == word)
    };
    words(path).filter_map(rank).min().unwrap_or(usize::MAX)
}

fn words(path: &[u8]) -> impl Iterator<Item = &[u8]> {
    path.split(|byte| !byte.is_ascii_alphanumeric())
}
