//! Expands the macro uses that stand where declarations do.

use std::rc::Rc;
use std::sync::{Arc, OnceLock};

use bstr::ByteSlice;
use rustc_hash::{FxHashMap, FxHashSet};
use ustr::Ustr;

use super::part::Origin;
use super::{FileId, Index, ItemRef, Part};
use crate::lang::{self, Context, Expansion, Facts, ItemKind, Macro, Token};

/// The most expansions of one use, each with other definitions of the macros involved.
const MAX_ALTERNATIVES: usize = 12;

/// No further alternative is tried once the earlier ones add up to this.
const MAX_ALTERNATIVE_BYTES: usize = 16 << 10;

#[derive(Default)]
pub struct Expanded {
    /// The expansions that hold whole declarations or braces.
    pub parts: Vec<Part>,
    /// The expansions that only say something about the next declaration, as `static inline` does.
    pub decorations: Vec<Vec<u8>>,
    /// False if the macro is outside the snapshot, or ran past the limits.
    pub is_known: bool,
}

impl Index {
    /// What a macro use stands for. `None` for any other item.
    pub fn expanded<'a>(&'a self, item: ItemRef<'a>) -> Option<&'a Expanded> {
        Some(item.part.expansions.get(&item.id)?.get_or_init(|| self.expand_use(item)))
    }

    /// The items that a macro use stands for.
    pub fn generated<'a>(&'a self, item: ItemRef<'a>) -> impl Iterator<Item = ItemRef<'a>> {
        self.expanded(item).into_iter().flat_map(|expanded| &expanded.parts).flat_map(Part::items)
    }

    /// The macro uses just before a declaration that belong to it, nearest first.
    pub fn decorations<'a>(&'a self, item: ItemRef<'a>) -> impl Iterator<Item = ItemRef<'a>> {
        (0..item.id).rev().map(move |id| item.part.item(id)).take_while(|&before| self.decorates_next(before))
    }

    pub fn decorates_next(&self, item: ItemRef) -> bool {
        let (facts, this) = (&item.part.facts, item.get());
        let next = facts.skeleton.items.get(item.id as usize + 1).filter(|next| next.parent == this.parent);
        let Some(next) = next.filter(|_| this.kind == ItemKind::MacroUse { prefix: true }) else { return false };
        if !matches!(next.kind, ItemKind::Declaration | ItemKind::Record | ItemKind::Enum | ItemKind::MacroUse { .. }) {
            return false;
        }
        let shares_line = || !facts.text.slice(lang::Span::new(this.span.end, next.span.start)).contains(&b'\n');
        let is_substantial =
            |text: &Vec<u8>| !text.is_empty() && !text.starts_with(b"_Pragma") && !text.starts_with(b"__pragma");
        self.expanded(item).is_none_or(|expanded| {
            expanded.parts.is_empty() && (expanded.decorations.iter().any(is_substantial) || shares_line())
        })
    }

    fn expand_use(&self, item: ItemRef) -> Expanded {
        let (part, this) = (item.part, item.get());
        if self.definitions(this.name, part.file, this.span.start).is_empty() {
            return Expanded::default();
        }
        let tokens = part.facts.first_reading(item.id);
        let at = tokens.iter().find(|token| token.text == this.name.as_bytes()).map_or(this.span.start, |name| name.at);
        let expansions = self.expand(&tokens, part.file);
        let mut expanded = Expanded { is_known: !expansions.is_empty(), ..Expanded::default() };
        let context = match part.facts.context_of(item.id) {
            Context::File => Context::Namespace,
            context => context,
        };
        for Expansion { text, written } in expansions {
            let is_whole = matches!(text.trim_ascii_end().last(), Some(b';' | b'{' | b'}'))
                || context == Context::Enum
                || this.kind == ItemKind::MacroUse { prefix: false };
            if !is_whole || text.trim_ascii() == b";" {
                expanded.decorations.push(text);
                continue;
            }
            let origin = Origin {
                written: part.facts.clone(),
                item: item.id,
                alternative: expanded.parts.len() as u8,
                at,
                arguments: written,
            };
            let facts = Arc::new(Facts::of_expansion(text, part.facts.skeleton.dialect, context));
            expanded.parts.push(Part {
                file: part.file,
                facts,
                path: part.path.clone(),
                origin: Some(origin),
                placements: OnceLock::new(),
                expansions: Default::default(),
            });
        }
        expanded
    }

    /// Expands tokens of a file until each definition of each macro involved has had its turn.
    pub fn expand<'a>(&'a self, tokens: &[Token<'a>], file: FileId) -> Vec<Expansion> {
        let at = tokens.first().map_or(0, |first| first.at);
        let mut known: FxHashMap<Ustr, Vec<Rc<Macro<'a>>>> = FxHashMap::default();
        let mut turns: FxHashMap<Ustr, usize> = FxHashMap::default();
        let mut expansions: Vec<Expansion> = Vec::new();
        for _ in 0..MAX_ALTERNATIVES {
            let mut met = FxHashSet::default();
            let expansion = lang::expand(tokens, &mut |word| {
                let name = Ustr::from_existing(word.to_str().ok()?)?;
                let definitions = known.entry(name).or_insert_with(|| {
                    self.definitions(name, file, at)
                        .iter()
                        .filter_map(|item| item.part.facts.macro_at(item.id))
                        .map(Rc::new)
                        .collect()
                });
                met.extend((definitions.len() > 1).then_some(name));
                definitions.get(turns.get(&name).copied().unwrap_or(0).min(definitions.len().checked_sub(1)?)).cloned()
            });
            let Some(expansion) = expansion else { break };
            if expansions.iter().all(|earlier| earlier.text != expansion.text) {
                expansions.push(expansion);
            }
            let size: usize = expansions.iter().map(|expansion| expansion.text.len()).sum();
            if size > MAX_ALTERNATIVE_BYTES || !take_next_turn(&met, &known, &mut turns) {
                break;
            }
        }
        expansions
    }

    fn definitions(&self, name: Ustr, file: FileId, at: u32) -> Vec<ItemRef<'_>> {
        let own = self.macros(name, file, Some(at), self.visible(file));
        let leans_on_host =
            own.is_empty() && lang::is_macro_shaped(name.as_bytes()) && self.included(file).next().is_none();
        if leans_on_host {
            self.macros(name, file, Some(at), self.visible_from_hosts(file)).to_vec()
        } else {
            own.to_vec()
        }
    }
}

/// Moves on to the next definition of the macros that were met. An outer macro waits until the
/// inner ones, which have more definitions left, are through. False if all have had their turn.
fn take_next_turn(
    met: &FxHashSet<Ustr>,
    known: &FxHashMap<Ustr, Vec<Rc<Macro>>>,
    turns: &mut FxHashMap<Ustr, usize>,
) -> bool {
    let left =
        |name: &Ustr, turns: &FxHashMap<Ustr, usize>| known[name].len() - 1 - turns.get(name).copied().unwrap_or(0);
    let most = met.iter().map(|name| left(name, turns)).max().unwrap_or(0);
    let due: Vec<Ustr> = met.iter().filter(|name| most > 0 && left(name, turns) == most).copied().collect();
    due.iter().for_each(|&name| *turns.entry(name).or_default() += 1);
    !due.is_empty()
}
