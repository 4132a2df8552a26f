//! The facts of one text, each tier made when it is first asked for.

use std::hash::{BuildHasher, Hash};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::clauses::{self, Clause};
use super::item_tree::Syntax;
use super::keywords::Dialect;
use super::macros::Macro;
use super::parse::{self, Tier};
use super::skeleton::{Context, ItemKind, Skeleton};
use super::source::ItemSource;
use super::unparsed;
use crate::model::{Interned, ItemId, Limits, Span, Text, Token};

/// A shorter function is parsed whole, as that can be kept for the next question. A fuzzer's are
/// all short.
const ABRIDGED_BYTES: usize = if cfg!(fuzzing) { 1 } else { 1000 };

/// A hash of all that an item's parse depends on, apart from its place in the text.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Fingerprint(#[serde(with = "postcard::fixint::le")] u64);

/// Somewhere to keep parses.
pub trait ParseStore: Send + Sync {
    /// What `parse` yielded before, or else what it yields now.
    fn recall_or(
        &self,
        facts: &Facts,
        item: ItemId,
        tier: Tier,
        parse: &dyn Fn() -> Syntax,
    ) -> Syntax;

    /// Stores what is new, and frees it.
    fn save(&self, facts: &Facts, tier: Tier);
}

pub struct Facts {
    pub text: Arc<Text>,
    pub skeleton: Skeleton,
    pub limits: Limits,
    pub parse_store: Option<Arc<dyn ParseStore>>,
    context: Context,
    /// Those of an earlier run, which spare reading the text. Else empty.
    fingerprints: Vec<Fingerprint>,
    outlines: Box<[OnceLock<Box<Syntax>>]>,
    /// The skeleton's names sorted by name, once a long range has been searched.
    by_name: OnceLock<Vec<(Interned, ItemId)>>,
}

impl Facts {
    /// With no `dialect`, the text itself decides.
    pub fn read(text: Arc<Text>, dialect: Option<Dialect>, limits: Limits) -> Facts {
        Facts::new(text, dialect, Context::File, limits)
    }

    /// The facts of what a macro use in this text expands to, read as if it stood in `context`.
    pub fn of_expansion(&self, bytes: Vec<u8>, dialect: Dialect, context: Context) -> Facts {
        let facts = Facts::new(
            Arc::new(Text::new(bytes)),
            Some(dialect),
            context,
            self.limits,
        );
        Facts {
            parse_store: self.parse_store.clone(),
            ..facts
        }
    }

    /// The facts of a file whose skeleton is known already.
    pub fn with_skeleton(
        text: Arc<Text>,
        skeleton: Skeleton,
        fingerprints: Vec<Fingerprint>,
        limits: Limits,
    ) -> Facts {
        Facts {
            fingerprints,
            ..Facts::assemble(text, skeleton, Context::File, limits)
        }
    }

    fn new(text: Arc<Text>, dialect: Option<Dialect>, context: Context, limits: Limits) -> Facts {
        let mut skeleton = unparsed::skeleton(&text, dialect, context, limits);
        skeleton.items.shrink_to_fit();
        skeleton.names.shrink_to_fit();
        Facts::assemble(text, skeleton, context, limits)
    }

    fn assemble(text: Arc<Text>, skeleton: Skeleton, context: Context, limits: Limits) -> Facts {
        let outlines = skeleton.items.iter().map(|_| OnceLock::new()).collect();
        Facts {
            text,
            skeleton,
            limits,
            parse_store: None,
            context,
            fingerprints: Vec::new(),
            outlines,
            by_name: OnceLock::new(),
        }
    }

    /// The items of a range that may declare a name.
    pub fn items_named(
        &self,
        name: Interned,
        items: Range<ItemId>,
    ) -> impl Iterator<Item = ItemId> {
        const SHORT: usize = 256;
        let key = |&(name, id): &(Interned, ItemId)| (name.precomputed_hash(), id);
        let among = if items.len() <= SHORT {
            self.skeleton.names_in(items)
        } else {
            let sorted = self.by_name.get_or_init(|| {
                self.skeleton
                    .names
                    .iter()
                    .copied()
                    .sorted_unstable_by_key(key)
                    .collect()
            });
            let from = |id: ItemId| sorted.partition_point(|entry| key(entry) < key(&(name, id)));
            &sorted[from(items.start)..from(items.end)]
        };
        among
            .iter()
            .filter(move |(found, _)| *found == name)
            .map(|&(_, id)| id)
    }

    /// An item with its function body or initialiser list left out.
    pub fn outline(&self, item: ItemId) -> &Syntax {
        self.outlines[item as usize]
            .get_or_init(|| Box::new(self.parse(item, Tier::Outline).shrunk()))
    }

    /// The whole of an item, if that is more than its outline.
    pub fn body(&self, item: ItemId) -> Option<Syntax> {
        let found = self.skeleton.item(item);
        (found.body.is_some() && !found.kind.is_container()).then(|| self.parse(item, Tier::Body))
    }

    /// As `body`; and a macro too, of which there may be millions that nothing looks up. The caller
    /// keeps it.
    pub fn whole(&self, item: ItemId) -> Option<Syntax> {
        let is_macro = matches!(self.skeleton.item(item).kind, ItemKind::Macro { .. });
        if is_macro {
            Some(self.parse(item, Tier::Body))
        } else {
            self.body(item)
        }
    }

    /// Enough of a long function to say what the names in some sorted spans mean.
    pub fn abridged(&self, item: ItemId, wanted: impl FnOnce() -> Vec<Span>) -> Option<Syntax> {
        let is_long = self.skeleton.item(item).span.range().len() >= ABRIDGED_BYTES;
        is_long.then(|| parse::parse_abridged(self.source(item), &wanted()))?
    }

    fn parse(&self, item: ItemId, tier: Tier) -> Syntax {
        let parse = || parse::parse(self.source(item), tier);
        self.parse_store
            .as_ref()
            .map_or_else(parse, |store| store.recall_or(self, item, tier, &parse))
    }

    /// Hands the parses of a tier to the store.
    pub fn save(&self, tier: Tier) {
        if let Some(store) = &self.parse_store {
            store.save(self, tier);
        }
    }

    pub fn fingerprint(&self, id: ItemId) -> Fingerprint {
        self.fingerprints
            .get(id as usize)
            .copied()
            .unwrap_or_else(|| {
                let (item, class) = (
                    self.skeleton.item(id),
                    self.context_of(id).class().map(|name| name.as_str()),
                );
                let body = item
                    .body
                    .map(|body| (body.start - item.span.start, body.end - item.span.start));
                let setting = (
                    self.skeleton.dialect,
                    self.limits,
                    item.kind,
                    item.name.as_str(),
                    class,
                    body,
                    item.span.start == 0,
                );
                // The byte before it says whether it starts at the margin.
                let text = self
                    .text
                    .slice(Span::new(item.span.start.saturating_sub(1), item.span.end));
                Fingerprint(xxh3_64_with_seed(text, FxBuildHasher.hash_one(setting)))
            })
    }

    /// False for a using-declaration, a macro use, and all else that brings no symbol of its own.
    pub fn declares(&self, item: ItemId) -> bool {
        let item = self.skeleton.item(item);
        match item.kind {
            ItemKind::Declaration => self
                .text
                .slice(item.span)
                .strip_prefix(b"using")
                .is_none_or(|rest| {
                    !((rest.first().is_some_and(u8::is_ascii_whitespace) && !rest.contains(&b'='))
                        || rest.ends_with(b"=;"))
                }),
            kind => matches!(
                kind,
                ItemKind::Record | ItemKind::Enum | ItemKind::Enumerator | ItemKind::Macro { .. }
            ),
        }
    }

    /// The tokens that say what an item is, without those of the items inside it.
    pub fn tokens(&self, item: ItemId) -> Vec<Token<'_>> {
        self.source(item).tokens()
    }

    fn source(&self, item: ItemId) -> ItemSource<'_> {
        ItemSource {
            text: &self.text,
            item: self.skeleton.item(item),
            dialect: self.skeleton.dialect,
            context: self.context_of(item),
            limits: self.limits,
        }
    }

    /// The tokens of an item as builds see them: each with no directives, and together with every
    /// branch of its `#if`s.
    pub fn readings(&self, item: ItemId) -> Vec<Vec<Token<'_>>> {
        unparsed::readings(
            &self.text,
            self.skeleton.item(item).span,
            self.skeleton.dialect,
        )
    }

    /// The tokens of a span, with directives split into theirs.
    pub fn tokens_in(&self, span: Span) -> Vec<Token<'_>> {
        unparsed::tokens(&self.text, span, self.skeleton.dialect)
    }

    /// The tokens of a span, statement by statement.
    pub fn statements(&self, span: Span) -> Vec<Vec<Token<'_>>> {
        unparsed::statements(&self.text, span, self.skeleton.dialect)
    }

    /// The tokens of a function, cut up without parsing it, if they can be.
    pub fn clauses(&self, item: ItemId) -> Option<Vec<Clause<'_>>> {
        clauses::of(self.source(item))
    }

    /// True for `#include NAME`.
    pub fn is_computed_include(&self, item: ItemId) -> bool {
        let item = self.skeleton.item(item);
        item.kind == ItemKind::Condition
            && self.text.slice(item.span)[1..]
                .trim_ascii_start()
                .starts_with(b"include")
    }

    /// The definition that a macro item holds.
    pub fn macro_at(&self, item: ItemId) -> Option<Macro<'_>> {
        Macro::read(self.tokens(item))
    }

    /// What an item stands in.
    pub fn context_of(&self, item: ItemId) -> Context {
        match self
            .skeleton
            .item(item)
            .parent
            .map(|parent| self.skeleton.item(parent))
        {
            Some(parent) if parent.kind == ItemKind::Record => {
                Context::Record(parent.name, self.skeleton.item(item).access)
            }
            Some(parent) if parent.kind == ItemKind::Enum => Context::Enum,
            Some(_) => Context::Namespace,
            None => self.context,
        }
    }
}
