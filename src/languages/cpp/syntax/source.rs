//! One item's text, with all that its parse depends on.

use itertools::Itertools;

use super::keywords::Dialect;
use super::skeleton::{Context, SkeletonItem};
use super::unparsed;
use crate::model::{Limits, Text, Token};

#[derive(Clone, Copy)]
pub(super) struct ItemSource<'s> {
    /// That of the whole file.
    pub text: &'s Text,
    pub item: &'s SkeletonItem,
    pub dialect: Dialect,
    pub context: Context,
    pub limits: Limits,
}

impl<'s> ItemSource<'s> {
    /// Without those of the items inside it.
    pub fn tokens(self) -> Vec<Token<'s>> {
        let pieces = self.item.pieces(self.item.kind.is_container());
        pieces
            .map(|span| unparsed::tokens(self.text, span, self.dialect))
            .concat()
    }
}
