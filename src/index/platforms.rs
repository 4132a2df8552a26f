//! Which operating systems a file is for, as far as its path says.

/// Sets of systems, by the words that projects conventionally name files and folders with.
const SYSTEMS: [(&[&[u8]], u8); 7] = [
    (&[b"win", b"win32", b"win64", b"windows"], 1),
    (&[b"unix", b"posix"], !1),
    (&[b"linux", b"android"], 1 << 1),
    (&[b"bsd", b"freebsd", b"netbsd", b"openbsd", b"darwin", b"macos", b"macosx", b"osx"], 1 << 2),
    (&[b"sunos", b"solaris", b"illumos"], 1 << 3),
    (&[b"aix", b"ibmi"], 1 << 4),
    (&[b"os390", b"zos"], 1 << 5),
];

#[derive(Clone, Copy)]
pub struct Systems(u8);

impl Systems {
    pub const ALL: Systems = Systems(u8::MAX);

    pub fn of(path: &[u8]) -> Systems {
        let words = path.split(|byte| !byte.is_ascii_alphanumeric());
        let named = words.filter_map(|word| {
            SYSTEMS.iter().find(|(names, _)| names.iter().any(|name| name.eq_ignore_ascii_case(word)))
        });
        Systems(named.fold(u8::MAX, |systems, &(_, named)| if systems & named == 0 { named } else { systems & named }))
    }

    pub fn overlap(self, other: Systems) -> bool {
        self.0 & other.0 != 0
    }
}

/// True for `src/unix/io.c` and `include/win.h`: no build compiles the one with the other.
pub fn for_different_systems(one: &[u8], other: &[u8]) -> bool {
    !Systems::of(one).overlap(Systems::of(other))
}

/// Lower for a path that names a more common platform.
pub fn rarity(path: &[u8]) -> usize {
    const COMMON: [&[u8]; 7] = [b"x86", b"amd64", b"x64", b"linux", b"posix", b"arm64", b"arm"];
    let words = path.split(|byte| !byte.is_ascii_alphanumeric());
    words.filter_map(|word| COMMON.iter().position(|common| *common == word)).min().unwrap_or(COMMON.len())
}
