//! The ways in which code can depend on a symbol.

bitflags::bitflags! {
    /// One use has one of the first five. A change may affect any set of them.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Uses: u8 {
        /// A call whose result is used.
        const CALL = 1;
        const CALL_FOR_EFFECT = 1 << 1;
        const ASSIGNMENT = 1 << 2;
        /// It is read, or its address is taken, or it is a type.
        const MENTION = 1 << 3;
        const OVERRIDE = 1 << 4;
        /// It stands in no file that declares the symbol.
        const ELSEWHERE = 1 << 5;
    }
}
