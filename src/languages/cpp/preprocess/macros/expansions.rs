//! Expands the macro uses that stand where declarations do.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Macros;
use super::tables::Inclusion;
use crate::languages::cpp::preprocess::part::{Expanded, ItemRef, Part};
use crate::languages::cpp::preprocess::table::NameHash;
use crate::languages::cpp::syntax::{
    Bodies, Context, Expansion, ItemKind, Macro, Refusal, expand, is_macro_shaped,
};
use crate::model::{FileId, ItemId, Span, Token, TokenKind, is_word_byte};

/// The most expansions of one use, each with other definitions of the macros involved.
const MAX_ALTERNATIVES: usize = 12;

/// No further alternative is tried once the earlier ones have cost so many tokens.
const MAX_ALTERNATIVE_COST: usize = 4000;

/// The macros that have been split into tokens, by where they are defined.
pub(super) type Definitions<'a> = FxHashMap<(FileId, ItemId), Option<Rc<Macro<'a>>>>;

/// Takes one of the definitions of a macro.
type Pick<'p, 'a> = &'p dyn Fn(&[ItemRef<'a>]) -> Option<ItemRef<'a>>;

/// Whose macros are in force.
#[derive(Clone, Copy)]
pub(super) enum Setting<'a> {
    File(FileId),
    Table(&'a Inclusion),
}

impl Macros {
    /// What a macro use stands for. `None` for any other item.
    pub fn expanded<'a>(&'a self, item: ItemRef<'a>) -> Option<&'a Expanded> {
        Some(
            item.part
                .expansions
                .get(&item.id)?
                .get_or_init(|| self.expand_use(item, &mut Definitions::default())),
        )
    }

    /// The items that a macro use, or a row of a table, stands for. It may search on all cores, so
    /// no lock may be held.
    pub fn generated<'a>(&'a self, item: ItemRef<'a>) -> impl Iterator<Item = ItemRef<'a>> {
        let mut rows = self.rows(item).peekable();
        let is_own = rows.peek().is_none() || self.readers(item.part.file).has_plain_includer;
        let own = if is_own { self.parts(item) } else { &[] };
        own.iter().flat_map(Part::items).chain(rows)
    }

    pub fn parts<'a>(&'a self, item: ItemRef<'a>) -> &'a [Part] {
        self.effect(item)
            .and_then(|effect| effect.parts)
            .and_then(|_| self.expanded(item))
            .map_or(&[], |expanded| &expanded.parts)
    }

    /// The macro uses just before a declaration that belong to it, nearest first.
    pub fn decorations<'a>(&'a self, item: ItemRef<'a>) -> impl Iterator<Item = ItemRef<'a>> {
        (0..item.id)
            .rev()
            .map(move |id| item.part.item(id))
            .take_while(|&before| self.decorates_next(before))
    }

    /// The first of an item's `decorations`, or else the item itself.
    pub fn first_decoration<'a>(&'a self, item: ItemRef<'a>) -> ItemRef<'a> {
        self.decorations(item).last().unwrap_or(item)
    }

    /// What the `decorations` of an item expand to.
    pub fn decorating_texts<'a>(&'a self, item: ItemRef<'a>) -> impl Iterator<Item = &'a [u8]> {
        let expansions = self
            .decorations(item)
            .filter_map(|decoration| self.expanded(decoration));
        expansions
            .flat_map(|expanded| &expanded.decorations)
            .map(Vec::as_slice)
    }

    /// True for a macro use that may stand for declarations, but cannot be expanded.
    pub fn is_opaque(&self, item: ItemRef) -> bool {
        self.effect(item).is_some_and(|effect| !effect.is_known)
    }

    pub fn decorates_next(&self, item: ItemRef) -> bool {
        let (facts, this) = (&item.part.facts, item.get());
        let next = facts
            .skeleton
            .items
            .get(item.id as usize + 1)
            .filter(|next| next.parent == this.parent);
        let Some(next) = next.filter(|_| this.kind == ItemKind::MacroUse { prefix: true }) else {
            return false;
        };
        if !matches!(
            next.kind,
            ItemKind::Declaration | ItemKind::Record | ItemKind::Enum | ItemKind::MacroUse { .. }
        ) {
            return false;
        }
        let shares_line = || {
            !facts
                .text
                .slice(Span::new(this.span.end, next.span.start))
                .contains(&b'\n')
        };
        self.effect(item)
            .is_none_or(|effect| effect.parts.is_none() && (effect.decorates || shares_line()))
    }

    pub(super) fn expand_use<'a>(
        &'a self,
        item: ItemRef<'a>,
        definitions: &mut Definitions<'a>,
    ) -> Expanded {
        let (part, this) = (item.part, item.get());
        if self
            .definitions(this.name.as_bytes(), part.file, this.span.start)
            .is_empty()
        {
            return Expanded::default();
        }
        let readings = part.facts.readings(item.id);
        let name = readings
            .iter()
            .flatten()
            .find(|token| token.text == this.name.as_bytes());
        let at = name.map_or(this.span.start, |name| name.at);
        let (mut expansions, mut is_past_limits) = (Vec::new(), false);
        for tokens in &readings {
            let (made, is_refused) =
                self.expand_with(tokens, Setting::File(part.file), Bodies::Kept, definitions);
            expansions.extend(made);
            is_past_limits |= is_refused;
        }
        let mut expanded = Expanded {
            is_known: !expansions.is_empty(),
            is_past_limits,
            ..Expanded::default()
        };
        let context = part.facts.context_of(item.id);
        for expansion in expansions {
            let text = &expansion.text;
            let is_whole = matches!(text.trim_ascii_end().last(), Some(b';' | b'{' | b'}'))
                || context == Context::Enum
                || this.kind == ItemKind::MacroUse { prefix: false };
            if !is_whole || text.trim_ascii() == b";" {
                expanded.template_head = expanded
                    .template_head
                    .or_else(|| template_head(item, at, text));
                expanded.decorations.push(expansion.text);
                continue;
            }
            expanded
                .parts
                .push(Part::expanded(item, at, expansion, None));
        }
        // Only a build that gives the namespace a name has it.
        if expanded.decorations.iter().any(Vec::is_empty) {
            expanded.parts.retain(|part| {
                !part
                    .items()
                    .any(|made| made.get().is_namespace_named_like_macro())
            });
        }
        expanded
    }

    /// A written item as a compiler reads it, with the macros in its body expanded too: one part
    /// for each choice of definitions and of `#if` branches. Empty if that runs past the limits.
    pub fn expand_fully(&self, item: ItemRef) -> Vec<Part> {
        let (mut parts, mut definitions) = (Vec::new(), Definitions::default());
        let own = item.outline().decls.iter().filter(|decl| !decl.local);
        let own_names: Vec<_> = own.map(|decl| decl.name).collect();
        let inclusions = self
            .inclusions_of(item.part.file)
            .filter(|_| item.get().parent.is_none());
        let mut settings: Vec<_> = inclusions
            .map(|inclusion| (Setting::Table(inclusion), Some(inclusion.host)))
            .collect();
        if settings.is_empty() {
            settings.push((Setting::File(item.part.file), None));
        }
        for mut tokens in item.part.facts.readings(item.id) {
            // A macro of the function's own name stands in for it in the builds that do not compile
            // it.
            for token in &mut tokens {
                if own_names.iter().any(|name| token.text == name.as_bytes()) {
                    token.kind = TokenKind::Punctuation;
                }
            }
            for &(setting, host) in &settings {
                let (made, _) =
                    self.expand_with(&tokens, setting, Bodies::Expanded, &mut definitions);
                if made.is_empty() {
                    return Vec::new();
                }
                let made = made
                    .into_iter()
                    .filter(|expansion| host.is_none() || !expansion.text.is_empty());
                parts.extend(
                    made.map(|expansion| {
                        Part::expanded(item, item.get().span.start, expansion, host)
                    }),
                );
            }
        }
        parts
    }

    /// Expands tokens of a file until each definition of each macro involved has had its turn.
    pub fn expand<'a>(&'a self, tokens: &[Token<'a>], file: FileId) -> Vec<Expansion> {
        self.expand_with(
            tokens,
            Setting::File(file),
            Bodies::Kept,
            &mut Definitions::default(),
        )
        .0
    }

    /// Expands tokens of a file once, with the definition of each macro that `pick` takes.
    pub fn expand_as<'a>(
        &'a self,
        tokens: &[Token<'a>],
        file: FileId,
        pick: Pick<'_, 'a>,
    ) -> Option<Expansion> {
        let at = tokens.first().map_or(0, |first| first.at);
        let mut find = |word: &[u8]| {
            let ItemRef { part, id } = pick(&self.definitions(word, file, at))?;
            part.facts.macro_at(id).map(Rc::new)
        };
        expand(
            tokens,
            self.snapshot.store.limits,
            Bodies::Expanded,
            &mut find,
        )
        .ok()
    }

    /// What a written macro use stands for, with the definitions that `pick` takes.
    pub fn part_as<'a>(&'a self, item: ItemRef<'a>, pick: Pick<'_, 'a>) -> Option<Part> {
        if item.part.is_generated() || self.decorates_next(item) {
            return None;
        }
        let expansion = self.expand_as(
            item.part.facts.readings(item.id).first()?,
            item.part.file,
            pick,
        )?;
        Some(Part::expanded(item, item.get().span.start, expansion, None))
    }

    /// Also says whether the limits kept it from making any.
    pub(super) fn expand_with<'a>(
        &'a self,
        tokens: &[Token<'a>],
        setting: Setting,
        bodies: Bodies,
        read: &mut Definitions<'a>,
    ) -> (Vec<Expansion>, bool) {
        let at = tokens.first().map_or(0, |first| first.at);
        let mut choices: FxHashMap<NameHash, Choice> = FxHashMap::default();
        let (mut expansions, mut cost): (Vec<Expansion>, usize) = Default::default();
        for _ in 0..MAX_ALTERNATIVES {
            let mut met = FxHashSet::default();
            let expansion = expand(tokens, self.snapshot.store.limits, bodies, &mut |word| {
                let name = NameHash::of(word);
                let choice = choices.entry(name).or_insert_with(|| {
                    let items = match setting {
                        Setting::File(file) => self.definitions(word, file, at),
                        Setting::Table(inclusion) => self.definitions_under(inclusion, word, at),
                    };
                    let definitions = items.into_iter().filter_map(|ItemRef { part, id }| {
                        read.entry((part.file, id))
                            .or_insert_with(|| part.facts.macro_at(id).map(Rc::new))
                            .clone()
                    });
                    Choice {
                        definitions: definitions.collect(),
                        turn: 0,
                    }
                });
                met.extend((choice.left() > 0).then_some(name));
                choice.definitions.get(choice.turn).cloned()
            });
            cost += expansion.as_ref().map_or(0, |expansion| expansion.cost);
            match expansion {
                Ok(expansion)
                    if expansions
                        .iter()
                        .all(|earlier| earlier.text != expansion.text) =>
                {
                    expansions.push(expansion)
                }
                Ok(_) => {}
                Err(Refusal::PastLimits) if expansions.is_empty() => return (expansions, true),
                Err(_) => break,
            }

            // An outer macro waits until the inner ones, which have more definitions left, are
            // through.
            let most_left = met.iter().map(|name| choices[name].left()).max();
            if cost > MAX_ALTERNATIVE_COST || most_left.is_none() {
                break;
            }
            for name in met {
                choices.entry(name).and_modify(|choice| {
                    choice.turn += usize::from(Some(choice.left()) == most_left)
                });
            }
        }
        (expansions, false)
    }

    fn definitions(&self, word: &[u8], file: FileId, at: u32) -> SmallVec<[ItemRef<'_>; 1]> {
        let within = |visible| self.macros_by_hash(NameHash::of(word), file, Some(at), visible);
        let mut own = within(self.includes.visible(file));
        if own.is_empty() && is_macro_shaped(word) && self.leans_on_host(file) {
            own = within(self.includes.visible_from_hosts(file));
        }
        if own.len() > 1 {
            own.retain(|&mut definition| !pastes_by_comment(definition));
        }
        own
    }

    /// A file that includes no other of the snapshot gets its macros from whoever includes it.
    pub(super) fn leans_on_host(&self, file: FileId) -> bool {
        self.includes.included(file).next().is_none()
    }
}

/// Before ISO C, `a/**/b` made one word. No compiler of today takes such a definition.
fn pastes_by_comment(definition: ItemRef) -> bool {
    let text = definition.part.facts.text.slice(definition.get().span);
    let is_paste =
        |six: &[u8]| is_word_byte(six[0]) && &six[1..5] == b"/**/" && is_word_byte(six[5]);
    text.windows(6).any(is_paste)
}

fn template_head(item: ItemRef, at: u32, text: &[u8]) -> Option<Part> {
    let next = item.part.facts.skeleton.items.get(item.id as usize + 1);
    let class =
        next.filter(|next| next.kind == ItemKind::Record && text.starts_with(b"template"))?;
    let text = [text, b" struct ", class.name.as_bytes(), b";"].concat();
    Some(Part::expanded(
        item,
        at,
        Expansion {
            text,
            written: Vec::new(),
            cost: 0,
        },
        None,
    ))
}

/// The definitions of one macro, and the one that is in use.
struct Choice<'a> {
    definitions: SmallVec<[Rc<Macro<'a>>; 2]>,
    turn: usize,
}

impl Choice<'_> {
    fn left(&self) -> usize {
        self.definitions.len().saturating_sub(self.turn + 1)
    }
}
