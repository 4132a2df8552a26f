//! Bounds on the work that one piece of code may cause. None is on time, which would make answers
//! vary.

use std::hash::Hash;

#[derive(Clone, Copy, Debug, Hash)]
pub struct Limits {
    /// Of brackets, of namespaces, classes and `#if`s, and of macros within macros.
    pub nesting: usize,
    /// Past this, tree-sitter's time and memory are out of proportion.
    pub declaration_tokens: usize,
    /// All that one macro use is replaced by on its way to the result.
    pub macro_tokens: usize,
    /// A larger file is not read.
    pub file_bytes: u32,
}

impl Limits {
    pub const MOST_NESTING: usize = 4096;
    /// Room for the deepest syntax trees and lookups that any limits allow. Only what is used is
    /// ever touched.
    pub const STACK_BYTES: usize = 128 << 20;
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            nesting: 256,
            declaration_tokens: 400_000,
            macro_tokens: 2_000_000,
            file_bytes: 64 << 20,
        }
    }
}
